package channel

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/gantry-sim/gantry/internal/channel/scenery"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/model"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// serve returns the address of a channel's server. With a token it behaves as it would on a network.
func serve(t *testing.T, c *Channel, token string) string {
	t.Helper()
	s, err := Listen(c, ServerOptions{Addr: "127.0.0.1:0", Links: func() []monitor.Status { return []monitor.Status{{Name: "viewpoint"}} }})
	if err != nil {
		t.Fatal(err)
	}
	address := strings.TrimSuffix(s.URLs()[0], "/")
	s.door.Token = token
	ended := make(chan error)
	go func() { ended <- s.Run(t.Context()) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return address
}

func TestRoutes(t *testing.T) {
	c := open(t, Options{ID: 4})
	address := serve(t, c, "SESAME")
	const bearer = "Authorization: Bearer SESAME"
	check := func(request, header string, status int, text string) {
		t.Helper()
		method, path, _ := strings.Cut(request, " ")
		r, _ := http.NewRequest(method, address+path, nil)
		for line := range strings.Lines(header) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			r.Header.Set(name, value)
		}
		res, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		if got, _ := io.ReadAll(res.Body); res.StatusCode != status || !strings.Contains(string(got), text) {
			t.Errorf("%s: got %d %.200s; want %d with %s", request, res.StatusCode, got, status, text)
		}
	}
	check("GET /healthz", "", 200, "ok")
	check("GET /", "", 401, "token")
	check("POST /api/v1/channel/start", bearer+"\nOrigin: http://other.example", 403, "another origin")
	check("GET /", bearer, 200, "Gantry visual channel")
	check("GET /nothing", bearer, 404, "/api/v1/channel")
	check("GET /api/v1/channel", bearer, 200, `"id":4,"mode":"dashboard"`)
	check("GET /api/v1/channel/stream", bearer, 426, "WebSocket")
	check("GET /api/v1/links", bearer, 200, `"name":"viewpoint"`)
	check("GET /api/v1/links", bearer, 200, `"forbidden":2`)
	check("POST /api/v1/channel/start", bearer, 200, `"mode":"stealth"`)
	check("POST /api/v1/channel/stop", bearer, 200, `"mode":"dashboard"`)
	c.Couple()
	check("POST /api/v1/channel/start", bearer, 409, "a host has started")
	check("POST /api/v1/channel/stop", bearer, 409, "a host has started")
}

// viewer stands in for a page.
type viewer struct {
	*websocket.Conn
	t     *testing.T
	ctx   context.Context
	notes []string // their types, so far
	looks int
}

func watch(t *testing.T, address string) *viewer {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, address+api+"/stream", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	return &viewer{Conn: conn, t: t, ctx: ctx}
}

func word(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[4*i:]) }

// next returns the next binary message of a kind.
func (v *viewer) next(kind uint32) []byte {
	v.t.Helper()
	for {
		form, data, err := v.Read(v.ctx)
		if err != nil {
			v.t.Fatal(err)
		}
		var n struct{ Type string }
		switch {
		case form == websocket.MessageText && json.Unmarshal(data, &n) == nil:
			v.notes = append(v.notes, n.Type)
		case word(data, 0) == kind:
			return data
		case word(data, 0) == lookMessage:
			v.looks++
		}
	}
}

func (v *viewer) say(format string, args ...any) {
	v.t.Helper()
	if err := v.Write(v.ctx, websocket.MessageText, fmt.Appendf(nil, format, args...)); err != nil {
		v.t.Fatal(err)
	}
}

func crowd(n int) (models []ig.Model) {
	for i := n; i > 0; i-- {
		models = append(models, ig.Model{ID: ig.ID(i), Type: ig.AircraftType, Motion: over(30*float64(i), 50)})
	}
	return models
}

// ids are those of a frame's models.
func ids(frame []byte) map[uint32]bool {
	found := map[uint32]bool{}
	for rest := frame[248:]; len(rest) > 0; rest = rest[80+4*(word(rest, 3)+word(rest, 3)%2):] {
		found[word(rest, 0)] = true
	}
	return found
}

func TestAPageIsSentTheNearestModelsAndEachLookOnce(t *testing.T) {
	c := open(t, Options{Window: true})
	if c.Watching() {
		t.Error("it wants frames with no page")
	}
	s := scene(crowd(10000)...)
	s.Own = 9999
	c.Show(s)
	v := watch(t, serve(t, c, ""))
	shown := ids(v.next(frameMessage))
	if len(shown) != maxShown || !shown[1] || !shown[maxShown-1] || !shown[9999] || !c.Watching() {
		t.Errorf("%d models, with the nearest %v and its own %v", len(shown), shown[1], shown[9999])
	}
	if got := strings.Join(v.notes, " "); got != "effects world state" {
		t.Errorf("before the first frame: %s", got)
	}
	for range 3 {
		c.Show(s)
		v.next(frameMessage)
	}
	if v.looks < 1 || v.looks > 2 { // a stand-in may come first
		t.Errorf("%d looks were sent", v.looks)
	}
}

func TestAStealthViewerIsSentWhatIsNearItsCameraAndWhatItFollows(t *testing.T) {
	c := open(t, Options{})
	c.AddSource(fixed(crowd(10000)))
	c.Start()
	v := watch(t, serve(t, c, ""))
	far, frame := over(150000, 50).Pos, v.next(frameMessage)
	for !ids(frame)[5000] {
		v.say(`{"type":"seen","frames":%d,"camera":[%f,%f,%f],"follow":7}`, word(frame, 1), far.X, far.Y, far.Z)
		frame = v.next(frameMessage)
	}
	if shown := ids(frame); !shown[7] || shown[8] {
		t.Errorf("the followed model is shown: %v; its neighbour: %v", shown[7], shown[8])
	}
}

func TestASlowPageLosesOldFrames(t *testing.T) {
	c := open(t, Options{Window: true})
	s := scene()
	c.Show(s)
	v := watch(t, serve(t, c, ""))
	for word(v.next(frameMessage), 1) < maxUnseen {
		c.Show(s)
	}
	for i := range 1000 {
		s.Sky.Visibility = float64(i)
		c.Show(s)
	}
	v.say(`{"type":"seen","frames":%d}`, maxUnseen)
	frame := v.next(frameMessage)
	if visibility := math.Float64frombits(binary.LittleEndian.Uint64(frame[40+8*24:])); word(frame, 1) != maxUnseen+1 || visibility != 999 {
		t.Errorf("frame %d was the host's %g", word(frame, 1), visibility)
	}
}

func TestOnlyAViewInsideItsOwnModelHidesIt(t *testing.T) {
	c := open(t, Options{Window: true})
	v := watch(t, serve(t, c, ""))
	for want, eye := range []ig.Motion{over(0, 52.5), over(1, 51)} {
		s := scene(cube(1, over(0, 50)))
		s.Eye, s.Sky.Fog = eye, ig.Color(want)
		c.Show(s)
		frame := v.next(frameMessage)
		for word(frame, 8) != uint32(want) {
			frame = v.next(frameMessage)
		}
		if word(frame, 9) != uint32(want) {
			t.Errorf("inside is %d; want %d", word(frame, 9), want)
		}
	}
}

func TestAPageGetsTheSceneryThatExists(t *testing.T) {
	c := open(t, Options{})
	c.Start()
	address := serve(t, c, "")
	for i, bad := range []string{
		`{"type":"tile","world":1,"tile":[6,0,0,0]}`, `{"type":"tile","world":1,"tile":[0,63,0,0]}`, `{"type":"tile","world":1,"tile":[0,2,4,0]}`,
		`{"type":"prop","world":1,"prop":-1}`, `{"type":"fly"}`, `[`,
	} {
		v := watch(t, address)
		v.next(frameMessage)
		v.say(`{"type":"tile","world":0,"tile":[1,1,1,1]}`) // of a world that has gone
		v.say(`{"type":"tile","world":1,"tile":[3,2,1,0]}`)
		if tile := v.next(tileMessage); word(tile, 2) != 3 || word(tile, 3) != 2 || len(tile) != 80+16*33*37+8*65*65 {
			t.Fatalf("got %d bytes of face %d, level %d", len(tile), word(tile, 2), word(tile, 3))
		}
		v.say("%s", bad)
		var err error
		for err == nil {
			_, _, err = v.Read(v.ctx)
		}
		if websocket.CloseStatus(err) != websocket.StatusPolicyViolation || c.Status().Errors["badRequest"] != uint64(i+1) {
			t.Errorf("%s: %v; errors %v", bad, err, c.Status().Errors)
		}
	}
}

func TestPagesAreBounded(t *testing.T) {
	address := serve(t, open(t, Options{}), "")
	for range maxPages {
		watch(t, address)
	}
	if _, res, err := websocket.Dial(t.Context(), address+api+"/stream", nil); err == nil || res.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("one page too many: %v", err)
	}
}

func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		`{"type":"seen","frames":4,"camera":[1e300,0,0],"follow":7}`, `{"type":"tile","world":1,"tile":[5,13,8191,0]}`, `{"type":"prop","world":1,"prop":1}`,
	} {
		f.Add([]byte(seed))
	}
	c := open(f, Options{Window: true})
	c.Show(scene(cube(1, over(0, 50))))
	ground, builder := scenery.New(kerbin()), new(scenery.Builder)
	f.Fuzz(func(_ *testing.T, data []byte) {
		p := &page{Channel: c, serial: 1, scenery: ground, wishes: make(chan wish, 1)}
		p.obey(data)
		p.shoot(&reel{world: kerbin(), looks: map[*model.Look]*sentLook{}})
		select {
		case w := <-p.wishes:
			w.grant(nil, builder)
		default:
		}
	})
}

// BenchmarkFrame is the whole of a channel's work for one frame of 10,000 entities and one page.
func BenchmarkFrame(b *testing.B) {
	c := open(b, Options{Window: true})
	s := scene(crowd(10000)...)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(s.Models), func(i, j int) { s.Models[i], s.Models[j] = s.Models[j], s.Models[i] })
	p, r := &page{Channel: c}, &reel{world: kerbin(), looks: map[*model.Look]*sentLook{}}
	b.ReportAllocs()
	for b.Loop() {
		s.Time += 0.02
		c.Show(s)
		p.seen = r.frames
		p.shoot(r)
	}
	b.ReportMetric(float64(len(r.frame)), "B/frame")
}
