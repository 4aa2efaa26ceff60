package page

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/proxy"
	"github.com/gantry-sim/gantry/internal/arena/store"
	cosmos "github.com/gantry-sim/gantry/internal/arena/universe"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var dart = sync.OnceValues(func() (*part.Blueprint, error) {
	c, err := gamedata.Load()
	if err != nil {
		return nil, err
	}
	return c.Craft("dart")
})

const secretWords = "correct horse"

// mapWith has a ship start at (1000, 0), give or take 1.
func mapWith(inside string) string {
	return `<Universe Name="Test"><Team Name="Red" Color="#FF0000"/><Galaxy Name="Home">
<Region ID="0" Left="999" Top="-1" Right="1001" Bottom="1" Spawn="true"/>` + inside + `</Galaxy><Galaxy Name="Away" Spawn="false"/></Universe>`
}

// rig is a real proxy and universe, with the accounts boss (an admin) and ada.
type rig struct {
	*Server
	t        *testing.T
	accounts *accounts.Store
	proxy    *proxy.Proxy
	company  chan bool
	url      string
	browser  *http.Client
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start serves on loopback. If afar is set, the server takes its visitors to be on another machine.
func start(t *testing.T, xml string, o Options, afar bool) *rig {
	t.Helper()
	g := &rig{t: t, company: make(chan bool, 64)}
	var err error
	g.accounts, err = accounts.Open("")
	must(t, err)
	t.Cleanup(func() { g.accounts.Close() })
	g.accounts.Cost = accounts.Cost{KiB: 8, Passes: 1}
	for name, role := range map[string]wire.Role{"boss": wire.AdminRole, "ada": wire.PlayerRole} {
		_, err := g.accounts.Add(t.Context(), name, secretWords, role)
		must(t, err)
	}
	g.proxy, err = proxy.New(proxy.Options{Accounts: g.accounts, Secret: secretWords + secretWords, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { g.proxy.Close() })
	g.runUniverse(xml)

	o.Proxy = g.proxy
	g.serve(o, afar)
	jar, _ := cookiejar.New(nil)
	g.browser = &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	for _, body := g.do("", ""); !strings.Contains(body, `"online":true`); {
		_, body = g.do("", "")
	}
	return g
}

func (g *rig) serve(o Options, afar bool) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(g.t, err)
	if g.url = "http://" + l.Addr().String() + api; afar {
		l = distant{l}
	}
	g.Server = Serve(l, o)
	g.t.Cleanup(g.Close)
}

func (g *rig) runUniverse(xml string) {
	m, err := chart.Parse("test.xml", []byte(xml))
	must(g.t, err)
	craft, err := dart()
	must(g.t, err)
	world, err := game.New(game.Setup{Map: m, Ship: craft})
	must(g.t, err)
	st, err := store.Open("", 1)
	must(g.t, err)
	must(g.t, st.Import(m))
	dial := func(context.Context) (net.Conn, error) { return g.proxy.Pipe(), nil }
	live := &cosmos.Live{Options: cosmos.Options{Dial: dial, Slot: 1, Game: world}, Store: st, Company: func(has bool) { g.company <- has }}
	var running sync.WaitGroup
	running.Go(func() { _ = live.Run(g.t.Context()) })
	g.t.Cleanup(func() {
		running.Wait()
		st.Close()
	})
}

// distant gives loopback connections the address of another machine. Nothing is sent there.
type distant struct{ net.Listener }

type distantConn struct{ net.Conn }

func (l distant) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	return distantConn{c}, err
}

func (distantConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1} }

// do posts a body, or gets if there is none.
func (g *rig) do(path, body string) (status int, answer string) {
	g.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, g.url+path, strings.NewReader(body))
	must(g.t, err)
	response, err := g.browser.Do(request)
	must(g.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(g.t, err)
	var fault struct{ Error string }
	if json.Unmarshal(data, &fault) == nil && fault.Error != "" {
		return response.StatusCode, fault.Error
	}
	return response.StatusCode, string(data)
}

func (g *rig) expect(path, body string, status int, words string) {
	g.t.Helper()
	if got, answer := g.do(path, body); got != status || !strings.Contains(answer, words) {
		g.t.Errorf("%s %.100s: got %d %.300s; want %d with %q", path, body, got, answer, status, words)
	}
}

func passwordOf(name string) string {
	return `{"name": "` + name + `", "password": "` + secretWords + `"}`
}

// launch has ada join and start a ship.
func (g *rig) launch() {
	c, err := g.connect(g.t.Context(), wire.Credentials{Name: "ada"}, func(*wire.Packet) {})
	must(g.t, err)
	g.t.Cleanup(c.close)
	for _, p := range []wire.Packet{{Command: wire.Join, Base: 1}, {Command: wire.RegisterShip, Payload: wire.AppendString(nil, "One")}, {Command: wire.ContinueShip}} {
		_, err := c.ask(p)
		must(g.t, err)
	}
}

type tab struct {
	*websocket.Conn
	t     *testing.T
	heard string // all the text so far
}

func (g *rig) open(choice string) *tab {
	conn, _, err := websocket.Dial(g.t.Context(), g.url+"/live", &websocket.DialOptions{HTTPClient: g.browser})
	must(g.t, err)
	g.t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	b := &tab{Conn: conn, t: g.t}
	b.say(choice)
	return b
}

func (b *tab) say(text string) {
	must(b.t, b.Write(b.t.Context(), websocket.MessageText, []byte(text)))
}

// next returns a frame, or nil for text. It confirms nothing.
func (b *tab) next() []byte {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), 3*patience)
	defer cancel()
	kind, data, err := b.Read(ctx)
	if must(b.t, err); kind == websocket.MessageBinary {
		return data
	}
	b.heard += string(data)
	return nil
}

// until reads up to some words, and counts the frames on the way.
func (b *tab) until(words string) (frames int) {
	b.t.Helper()
	for !strings.Contains(b.heard, words) {
		if b.next() != nil {
			frames++
		}
	}
	return frames
}

// ship confirms frames until one has a record, and returns that.
func (b *tab) ship() []byte {
	b.t.Helper()
	for {
		if f := b.next(); f != nil {
			if b.say(""); len(f) > frameHeader {
				return f[frameHeader:]
			}
		}
	}
}
