package krpc

import (
	"bytes"
	"context"
	"errors"
	"math"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// eventGrace keeps an event's first update from overtaking the answer to the call that starts it,
// which deadlocks the Python client.
const eventGrace = 20 * time.Millisecond

// streamTurn is how long one client's streams may keep the world locked. The rest wait for its next turn.
const streamTurn = 50 * time.Millisecond

// stream is a call, or an event's condition, that is made again for every frame.
type stream struct {
	id   uint64
	key  string // the same for equal calls; empty for an event
	kind wire.Type
	read func(c *service.Call, buffer []byte) (wire.Result, error)

	started, sent bool
	last          wire.Result
	tick          int64   // at which it was last sent
	period, due   float64 // s
}

// streams are one client's. The world's lock guards them.
type streams struct {
	list   []*stream // by id
	lastID uint64
	next   uint64 // where an update that ran out of time goes on
	value  []byte

	connected, pulled, closed bool
	quietUntil                time.Time
	wake                      chan struct{}
}

func (s *Session) addStream(t *stream) (*stream, error) {
	all := &s.streams
	if !all.connected && !all.pulled {
		return nil, service.InvalidOperation("this client has no stream connection: it must connect to port %d too", s.link.Addr().Port()+1)
	}
	if i := slices.IndexFunc(all.list, func(other *stream) bool { return t.key != "" && other.key == t.key }); i >= 0 {
		return all.list[i], nil
	}
	if len(all.list) == maxStreams {
		return nil, service.InvalidOperation("this client has %d streams and events, which is the limit; remove those that it has done with", maxStreams)
	}
	all.lastID++
	t.id, all.list = all.lastID, append(all.list, t)
	s.streamCount.Add(1)
	return t, nil
}

func (s *Session) stream(id uint64) (*stream, error) {
	if i := slices.IndexFunc(s.streams.list, func(t *stream) bool { return t.id == id }); i >= 0 {
		return s.streams.list[i], nil
	}
	return nil, service.InvalidOperation("this client has no stream with the id %d", id)
}

func (s *Session) removeStreams(gone func(*stream) bool) {
	s.streams.list = slices.DeleteFunc(s.streams.list, gone)
	s.streamCount.Store(int32(len(s.streams.list)))
}

// start also has a running stream sent again, since its client waits for a value.
func (s *Session) start(t *stream) {
	t.started, t.sent, t.due = true, false, math.Inf(-1)
	if t.key == "" {
		s.streams.quietUntil = time.Now().Add(eventGrace)
	}
	s.wake()
}

func (s *Session) wake() {
	select {
	case s.streams.wake <- struct{}{}:
	default:
	}
}

// Streaming reports whether the client has started a stream. The world must be locked.
func (s *Session) Streaming() bool {
	return slices.ContainsFunc(s.streams.list, func(t *stream) bool { return t.started })
}

// Pull stops the updates on the client's stream connection, and leaves them to Collect. The world must be locked.
func (s *Session) Pull() { s.streams.pulled = true }

// Collect reads the started streams that are due, and appends a StreamUpdate of those that have
// changed, or nothing. Rates go by the world's time in lock-step, and else by the wall's.
func (s *Session) Collect(v sim.View, update []byte) []byte {
	l, now := s.link, v.Time()
	if !l.host.Lockstep() {
		now = time.Since(l.meter.began).Seconds()
	}
	c := &service.Call{View: v, Client: &s.Client, Context: s.ctx, World: l.host, Passive: true}
	first, began, read := s.streams.next, time.Now(), 0
	if s.streams.next = 0; s.streams.pulled {
		first = 0
	}
	s.removeStreams(func(t *stream) (failed bool) {
		if !t.started || t.id < first || s.streams.next != 0 {
			return false
		}
		if read++; read > 1 && !s.streams.pulled && time.Since(began) > streamTurn {
			s.streams.next = t.id
			return false
		}
		if !t.isDue(now) {
			return false
		}
		l.streamCalls.Add(1)
		result, err := t.read(c, s.streams.value[:0])
		if err != nil {
			result = l.fail(err)
		} else if s.streams.value = result.Value; !t.isNews(result, v) {
			return false
		}
		update = wire.AppendUpdate(update, t.id, result)
		if l.Decoding() {
			l.Message(monitor.Out, s, "stream %d: %s", t.id, showResult(t.kind, result))
		}
		return err != nil
	})
	if first != 0 || s.streams.next != 0 { // some were passed over
		s.wake()
	}
	return update
}

func (t *stream) isDue(now float64) bool {
	const slack = 1e-9                                               // for sums of periods
	if wait := t.due - now; wait > slack && wait <= t.period+slack { // a longer wait means a quickload
		return false
	}
	if t.due += t.period; t.due <= now || t.due > now+t.period+slack {
		t.due = now + t.period
	}
	return true
}

// isNews reports whether to send a result, and if so remembers it. An event is news on every tick
// on which it holds.
func (t *stream) isNews(r wire.Result, v sim.View) bool {
	if t.key == "" {
		if r.Value[0] == 0 || t.sent && t.tick == v.Tick() && !v.Borrow().Paused {
			return false
		}
	} else if t.sent && r.Null == t.last.Null && bytes.Equal(r.Value, t.last.Value) {
		return false
	}
	t.sent, t.tick, t.last = true, v.Tick(), wire.Result{Value: append(t.last.Value[:0], r.Value...), Null: r.Null}
	return true
}

// serveStreams sends updates until either connection ends. A client that reads slowly gets fewer.
func (s *Session) serveStreams(socket net.Conn, accept func(id []byte) (pipe, error)) error {
	h := s.link.host
	frames, err := h.Subscribe(sim.Active)
	if err != nil {
		return err
	}
	defer frames.Close()
	var taken bool
	h.View(func(sim.View) { taken, s.streams.connected = s.streams.connected || s.streams.closed, true })
	if taken {
		return errors.New("that client has a stream connection already")
	}
	defer h.View(func(sim.View) {
		if s.streams.connected = false; !s.streams.pulled {
			s.removeStreams(func(*stream) bool { return true })
		}
	})
	p, err := accept(nil)
	if err != nil {
		return nil // it has had its answer
	}
	var group sync.WaitGroup
	defer group.Wait()
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	group.Go(func() { // a client sends nothing here, but this answers pings and sees it go
		for {
			if _, err := p.read(nil, maxHello); err != nil {
				stop()
				return
			}
		}
	})
	s.push(ctx, p, frames.Ready())
	return nil
}

func (s *Session) push(ctx context.Context, p pipe, frames <-chan struct{}) {
	var update []byte
	var later <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-frames:
		case <-s.streams.wake:
		case <-later:
		}
		if update = update[:0]; s.streamCount.Load() == 0 {
			continue
		}
		s.link.host.View(func(v sim.View) {
			if wait := time.Until(s.streams.quietUntil); wait > 0 {
				later = time.After(wait)
			} else if !s.streams.pulled {
				update = s.Collect(v, update)
			}
		})
		if len(update) > 0 && s.link.send(p, s, update) != nil {
			return
		}
	}
}
