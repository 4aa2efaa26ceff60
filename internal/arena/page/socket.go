package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/jsonapi"
)

// Limits of a socket.
const (
	maxRequest  = 1024 // bytes
	requestRate = 200  // a second
	window      = 8    // frames that a page has not yet confirmed; while it has that many, it loses frames
	checkEvery  = 5 * time.Second
)

// choice is what a page wants to see. With no universe, it changes only whom the page follows.
// An empty message, in place of a choice, confirms a frame.
type choice struct {
	Universe *uint16 `json:"universe"`
	Galaxy   uint8   `json:"galaxy"`
	Follow   string  `json:"follow"` // the galaxy changes with this ship's
}

// hello is a socket's first message.
type hello struct {
	Admin      string   `json:"admin"` // who is signed in
	AdminsOnly bool     `json:"adminsOnly"`
	Delay      float64  `json:"delay"` // s
	Replay     bool     `json:"replay"`
	Private    bool     `json:"private"`
	HTTPS      bool     `json:"https"`
	Join       []string `json:"join"`
}

// socket is one open page. It has three goroutines: read, write and check.
type socket struct {
	*Server
	request  *http.Request
	conn     *websocket.Conn
	admin    string
	audience Audience
	choices  chan choice
	credit   chan struct{}

	// The rest is write's.
	choice
	watch                    *watch
	universes, scores, sheet *message // as last sent
	frame                    *frame
	named                    uint32 // the highest id of a ship whose name was sent
	buffer                   []byte
}

func (s *Server) countPage(by int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages += by
	return s.pages
}

func (s *Server) live(w http.ResponseWriter, r *http.Request) {
	defer s.countPage(-1)
	if s.countPage(1) > maxPages {
		refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("%d pages are open already", maxPages))
		return
	}
	k := &socket{Server: s, request: r, audience: s.options.Audience, choices: make(chan choice), credit: make(chan struct{}, window)}
	if name, err := s.admin(r.Context(), r); err == nil {
		k.admin, k.audience = name, Audience{}
	}
	var err error
	if k.conn, err = websocket.Accept(w, r, nil); err != nil { // Accept has answered
		return
	}
	k.conn.SetReadLimit(maxRequest)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var tasks sync.WaitGroup
	for _, task := range []func(context.Context) error{k.read, k.write, k.check} {
		tasks.Go(func() {
			defer cancel()
			_ = task(ctx) // whatever ended it, the page connects again
		})
	}
	tasks.Wait()
	_ = k.conn.CloseNow() // it may be closed already
}

func (k *socket) read(ctx context.Context) error {
	allowance := rate.NewLimiter(requestRate, requestRate)
	for {
		_, data, err := k.conn.Read(ctx)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			select {
			case <-k.credit:
			default:
			}
			if err := allowance.Wait(ctx); err != nil {
				return err
			}
			continue
		}
		var c choice
		if err := jsonapi.Decode(data, &c, `{"universe": 1}`); err != nil {
			return k.conn.Close(websocket.StatusPolicyViolation, `send {"universe": 1, "galaxy": 0}, or nothing to confirm a frame`)
		}
		if err := allowance.WaitN(ctx, requestRate/10); err != nil { // a choice can cost a whole map
			return err
		}
		select {
		case k.choices <- c:
		case <-ctx.Done():
		}
	}
}

// check ends the socket of a page that has died, or whose admin is one no more.
func (k *socket) check(ctx context.Context) error {
	clock := time.NewTicker(checkEvery)
	defer clock.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-clock.C:
		}
		limited, cancel := context.WithTimeout(ctx, 3*patience)
		err := k.conn.Ping(limited)
		if cancel(); err == nil && k.admin != "" {
			_, err = k.Server.admin(ctx, k.request)
		}
		if err != nil {
			return err
		}
	}
}

func (k *socket) send(ctx context.Context, kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	return k.conn.Write(ctx, kind, data)
}

// offer sends a message, unless it is nil or the page has it.
func (k *socket) offer(ctx context.Context, has **message, m *message) error {
	if m == nil || m == *has {
		return nil
	}
	*has = m
	return k.send(ctx, websocket.MessageText, m.json)
}

func (k *socket) write(ctx context.Context) error {
	defer func() {
		if k.watch != nil {
			k.watch.release()
		}
	}()
	err := k.send(ctx, websocket.MessageText, newMessage("hello", hello{
		Admin: k.admin, AdminsOnly: k.audience.AdminsOnly, Delay: k.audience.Delay.Seconds(), Replay: k.options.Replay,
		Private: private(k.request), HTTPS: k.options.TLS != nil, Join: append([]string{}, k.options.Join...),
	}).json)
	for err == nil {
		var changed <-chan struct{}
		var due <-chan time.Time
		if k.watch != nil {
			s, f, change, wait := k.watch.look(k.audience.Delay)
			if changed = change; wait > 0 {
				due = time.After(wait)
			}
			if err := k.show(ctx, s, f); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-due:
		case c := <-k.choices:
			err = k.choose(ctx, c)
		}
	}
	return err
}

// choose confirms a choice of universe and then sends all of it, so the page can drop whatever came before.
func (k *socket) choose(ctx context.Context, c choice) error {
	if k.Follow = c.Follow; c.Universe == nil {
		return nil
	}
	next, err := k.Server.watch(*c.Universe)
	if err != nil {
		return k.conn.Close(websocket.StatusTryAgainLater, err.Error())
	}
	if k.watch != nil {
		k.watch.release()
	}
	k.watch, k.scores = next, nil
	k.enter(c.Galaxy)
	return k.send(ctx, websocket.MessageText, newMessage("chosen", c).json)
}

func (k *socket) enter(galaxy uint8) { k.Galaxy, k.sheet, k.frame, k.named = galaxy, nil, nil, 0 }

func (k *socket) show(ctx context.Context, s shown, f *frame) error {
	err := errors.Join(k.offer(ctx, &k.universes, s.universes), k.offer(ctx, &k.scores, s.scores))
	if err != nil || k.audience.AdminsOnly {
		return err
	}
	if f != nil && k.Follow != "" {
		k.follow(f)
	}
	if int(k.Galaxy) >= len(s.sheets) {
		return nil
	}
	if err := k.offer(ctx, &k.sheet, s.sheets[k.Galaxy]); err != nil || f == nil || f == k.frame {
		return err
	}
	select {
	case k.credit <- struct{}{}:
		return k.sendFrame(ctx, f)
	default:
		return nil
	}
}

func (k *socket) follow(f *frame) {
	if int(k.Galaxy) < len(f.galaxies) && f.galaxies[k.Galaxy].has(k.Follow) {
		return
	}
	for i := range f.galaxies {
		if f.galaxies[i].has(k.Follow) {
			k.enter(uint8(i))
			return
		}
	}
}

func (k *socket) sendFrame(ctx context.Context, f *frame) error {
	var here plane
	if k.frame = f; int(k.Galaxy) < len(f.galaxies) {
		here = f.galaxies[k.Galaxy]
	}
	var names []label
	known := k.named
	for _, s := range here.ships {
		if s.ID > known {
			names, k.named = append(names, s), max(k.named, s.ID)
		}
	}
	if names != nil {
		if err := k.send(ctx, websocket.MessageText, newMessage("names", names).json); err != nil {
			return err
		}
	}
	k.buffer = append(append(k.buffer[:0], f.header[:]...), here.records...)
	return k.send(ctx, websocket.MessageBinary, k.buffer)
}
