package page

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// pollEvery is how often the scores and the map's revision are asked for.
const pollEvery = 500 * time.Millisecond

// watch views one universe for all the pages that show it. Universe 0 is none: only the lobby.
type watch struct {
	server *Server
	id     uint16
	pages  int // the server's lock guards it
	stop   context.CancelFunc
	nudged chan struct{}

	traffic traffic // only the connection's reader touches it

	mu      sync.Mutex
	lobby   *lobby
	opened  int // counts the times that the universe has been announced
	shown   shown
	frames  []*frame      // the newest that spectators may see, and all after it
	changed chan struct{} // closed and replaced at each change
}

// shown is what pages are sent but for frames. Each part is nil until it is known.
type shown struct {
	universes, scores *message
	sheets            []*message // by galaxy
}

// watch returns the one of a universe, which lasts until all that asked have released it.
func (s *Server) watch(id uint16) (*watch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	if w == nil {
		if len(s.watches) == maxWatches {
			return nil, errors.New("too many universes are on show")
		}
		ctx, stop := context.WithCancel(s.ctx)
		w = &watch{server: s, id: id, stop: stop, nudged: make(chan struct{}, 1), changed: make(chan struct{})}
		s.watches[id] = w
		s.running.Go(func() { w.run(ctx) })
	}
	w.pages++
	return w, nil
}

func (w *watch) release() {
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	if w.pages--; w.pages == 0 {
		delete(w.server.watches, w.id)
		w.stop()
	}
}

// refresh has the pages of a universe shown an edit at once.
func (s *Server) refresh(id uint16) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.watches[id]; w != nil {
		w.nudge()
	}
}

func (w *watch) nudge() {
	select {
	case w.nudged <- struct{}{}:
	default:
	}
}

// run connects again if the proxy drops it for being slow, as in a match that runs flat out.
func (w *watch) run(ctx context.Context) {
	for ctx.Err() == nil {
		w.traffic.movers, w.lobby = map[string]*mover{}, newLobby()
		if c, err := w.server.connect(ctx, spectator, w.event); err == nil {
			w.poll(c)
			c.close()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

func (w *watch) event(p *wire.Packet) {
	if p.Command >= wire.Heartbeat {
		if f := w.traffic.take(p, time.Now); f != nil {
			w.update(func() { w.add(f) })
		}
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lobby.take(p); p.Command != wire.UniverseInfo {
		return
	}
	if w.nudge(); p.Base != w.id {
		return
	}
	if w.opened++; !w.online() {
		clear(w.traffic.movers)
		w.frames = nil
	}
}

func (w *watch) online() bool {
	u := w.lobby.universes[w.id]
	return u != nil && u.Status != wire.Offline
}

func (w *watch) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	close(w.changed)
	w.changed = make(chan struct{})
}

func (w *watch) add(f *frame) {
	w.frames = append(w.frames, f)
	w.frames = slices.Delete(w.frames, 0, max(0, w.due(f.at.Add(-w.server.options.Audience.Delay))-1))
}

// due counts the frames that were made by a time.
func (w *watch) due(by time.Time) int {
	return sort.Search(len(w.frames), func(i int) bool { return w.frames[i].at.After(by) })
}

// look returns what a page should show now, which holds until changed is closed or wait, unless it is 0, has passed.
func (w *watch) look(delay time.Duration) (s shown, f *frame, changed <-chan struct{}, wait time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	by := time.Now().Add(-delay)
	n := w.due(by)
	if n > 0 {
		f = w.frames[n-1]
	}
	if n < len(w.frames) {
		wait = w.frames[n].at.Sub(by)
	}
	return w.shown, f, w.changed, wait
}

// show replaces a message, unless the new one says the same.
func (w *watch) show(at **message, kind string, body func() any) {
	w.update(func() {
		if m := newMessage(kind, body()); *at == nil || !bytes.Equal(m.json, (*at).json) {
			*at = m
		}
	})
}

// poll asks for what no event tells, until the connection ends. What fails is tried again in the next round.
func (w *watch) poll(c *client) {
	clock := time.NewTicker(pollEvery)
	defer clock.Stop()
	for viewing, revision := 0, uint32(0); c.ctx.Err() == nil; {
		var opened int
		w.show(&w.shown.universes, "universes", func() any {
			if w.online() {
				opened = w.opened
			}
			return w.lobby.list()
		})
		if opened != 0 {
			if piece, err := c.mapPiece(w.id, nil); err == nil && (opened != viewing || piece.Revision != revision) {
				if fetched, err := w.view(c, opened != viewing); err == nil {
					viewing, revision = opened, fetched
				}
			}
			if standings, err := c.standings(w.id); err == nil {
				w.show(&w.shown.scores, "scores", func() any { return w.lobby.table(w.id, standings) })
			}
		}
		select {
		case <-c.ctx.Done():
		case <-clock.C:
		case <-w.nudged:
		}
	}
}

// view fetches the map, and starts to view its galaxies if asked to.
func (w *watch) view(c *client, start bool) (revision uint32, err error) {
	file, revision, err := c.mapFile(w.id)
	if err != nil {
		return 0, err
	}
	m, err := chart.Parse("the map", file)
	if err != nil {
		return 0, err
	}
	list := sheets(m)
	w.update(func() {
		for i, old := range w.shown.sheets[:min(len(list), len(w.shown.sheets))] {
			if bytes.Equal(old.json, list[i].json) {
				list[i] = old
			}
		}
		w.shown.sheets = list
	})
	for i := 0; start && i < len(list); i++ {
		_, err := c.ask(wire.Packet{Command: wire.StartViewing, Base: w.id, Sub: uint8(i)})
		if already := new(wire.Exception); err != nil && (!errors.As(err, &already) || already.Code != wire.WrongState) {
			return 0, err
		}
	}
	return revision, nil
}
