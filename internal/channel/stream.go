package channel

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/channel/scenery"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The limits of a stream. docs/channel.md lists them: change both together.
const (
	maxPages    = 16
	maxRequest  = 1024 // bytes in a page's message
	messageRate = 2000 // a second from one page, and the most in one burst
	maxWishes   = 64   // tiles and props that a page has asked for and not yet been sent
	maxUnseen   = 16   // frames that a page has not acknowledged; it loses those that come meanwhile

	shortestFrame = 7 * time.Millisecond
	pingInterval  = 10 * time.Second
	stallTimeout  = 30 * time.Second // for a write or a ping
)

// A page is one client of the stream. It has four goroutines: read, film, build and ping.
type page struct {
	*Channel
	conn   *websocket.Conn
	peer   monitor.Name
	waker  chan struct{}
	wishes chan wish

	// The channel's lock guards these.
	seen    uint32   // frames acknowledged
	camera  geom.Vec // where its camera is; zero until it says
	follow  ig.ID
	serial  uint32 // counts the worlds that it has been sent
	scenery *scenery.Scenery
}

// A request is a message from a page.
type request struct {
	Type string `json:"type"`
	// "seen"
	Frames uint32     `json:"frames"`
	Camera [3]float64 `json:"camera"`
	Follow ig.ID      `json:"follow"`
	// "tile" and "prop"
	World uint32 `json:"world"`
	Tile  [4]int `json:"tile"`
	Prop  int    `json:"prop"`
}

// A wish is a tile to build, or else a prop.
type wish struct {
	scenery *scenery.Scenery
	world   uint32
	tile    *scenery.Key
	prop    int
}

func (c *Channel) stream(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		c.refuse(w, http.StatusUpgradeRequired, r.URL.Path+" is a WebSocket")
		return
	}
	defer c.pages.Add(-1)
	if c.pages.Add(1) > maxPages {
		c.refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("%d pages show this channel already: close one", maxPages))
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil { // Accept has answered
		c.Fault("badRequest", err.Error())
		return
	}
	defer func() { _ = conn.CloseNow() }() // it may be closed already
	conn.SetReadLimit(maxRequest)
	p := &page{Channel: c, conn: conn, peer: monitor.Name(r.RemoteAddr), waker: make(chan struct{}, 1), wishes: make(chan wish, maxWishes)}
	c.mu.Lock()
	c.wakers[p.waker] = true
	c.mu.Unlock()

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var tasks sync.WaitGroup
	for _, task := range []func(context.Context){p.read, p.film, p.build, p.ping} {
		tasks.Go(func() {
			defer cancel()
			task(ctx)
		})
	}
	tasks.Wait()
	c.mu.Lock()
	delete(c.wakers, p.waker)
	c.mu.Unlock()
}

func (p *page) read(ctx context.Context) {
	allowance := rate.NewLimiter(messageRate, messageRate)
	for {
		_, data, err := p.conn.Read(ctx)
		if err != nil {
			return
		}
		p.Received(p.peer, data)
		cause, problem := "overLimit", "too many messages a second"
		if allowance.Allow() {
			cause, problem = "badRequest", p.obey(data)
		}
		if problem != "" {
			p.Fault(cause, problem)
			_ = p.conn.Close(websocket.StatusPolicyViolation, problem) // the stream ends either way
			return
		}
	}
}

// obey carries out a page's message, or says what is wrong with it.
func (p *page) obey(data []byte) (problem string) {
	var r request
	if json.Unmarshal(data, &r) != nil {
		return "a message is not the JSON of a request"
	}
	if p.Decoding() {
		p.Message(monitor.In, p.peer, "%+v", r)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w := wish{scenery: p.scenery, world: r.World, prop: r.Prop}
	switch {
	case r.Type == "seen":
		camera := geom.V(r.Camera[0], r.Camera[1], r.Camera[2])
		if camera.Dot(camera) >= farthest*farthest {
			camera = geom.Vec{}
		}
		p.seen, p.camera, p.follow = r.Frames, camera, r.Follow
		return ""
	case r.Type != "tile" && r.Type != "prop":
		return "a message's type is not seen, tile or prop"
	case r.World != p.serial || p.scenery == nil: // it will hear of the new world
		return ""
	case r.Type == "tile":
		if w.tile = (&scenery.Key{Face: r.Tile[0], Level: r.Tile[1], X: r.Tile[2], Y: r.Tile[3]}); !p.scenery.Has(*w.tile) {
			return "there is no such tile"
		}
	case r.Prop < 0 || r.Prop >= p.scenery.Props():
		return "there is no such prop"
	}
	select {
	case p.wishes <- w:
		return ""
	default:
		return fmt.Sprintf("over %d tiles and props were asked for at once", maxWishes)
	}
}

// build answers wishes, in order.
func (p *page) build(ctx context.Context) {
	var builder scenery.Builder
	var b []byte
	for {
		select {
		case <-ctx.Done():
			return
		case w := <-p.wishes:
			b = w.grant(b[:0], &builder)
			if p.send(ctx, websocket.MessageBinary, b) != nil {
				return
			}
		}
	}
}

func (w wish) grant(b []byte, builder *scenery.Builder) []byte {
	if k := w.tile; k != nil {
		b = appendWords(b, tileMessage, w.world, uint32(k.Face), uint32(k.Level), uint32(k.X), uint32(k.Y))
		return builder.AppendTile(b, w.scenery, *k)
	}
	return w.scenery.AppendProp(appendWords(b, propMessage, w.world, uint32(w.prop), 0), w.prop)
}

// ping ends the stream of a page that has vanished, so that a window's world stops being filmed.
func (p *page) ping(ctx context.Context) {
	for pause(ctx, pingInterval) {
		patient, cancel := context.WithTimeout(ctx, stallTimeout)
		err := p.conn.Ping(patient)
		if cancel(); err != nil {
			return
		}
	}
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (p *page) send(ctx context.Context, kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	if p.Sent(p.peer, data); p.Decoding() {
		if kind == websocket.MessageText {
			p.Message(monitor.Out, p.peer, "%.200s", data)
		} else {
			p.Message(monitor.Out, p.peer, "%s, %d bytes", messageNames[data[0]], len(data))
		}
	}
	return p.conn.Write(ctx, kind, data)
}
