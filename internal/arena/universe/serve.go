package universe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	// saveEvery is how many ticks pass before the tick alone is stored. It places the orbiting units after a crash.
	saveEvery = 5 * wire.TickRate
	slowRate  = 18 // ticks a second
	warnEvery = time.Minute
)

// Live is a universe that runs by the clock, and outlasts its proxy and its process.
type Live struct {
	Options
	Store Store
	// Company, unless it is nil, is told whether anyone is playing or watching but the Extras, which
	// are accounts' names. It must not wait.
	Company func(present bool)
	Extras  []string
}

type server struct {
	core
	company  func(present bool)
	extras   []string
	visitors map[uint16]visitor
	guests   int // visitors that are company

	lap, warned time.Time // lap is when the tick was last stored, in this run of the clock
}

// visitor is why the game knows a player.
type visitor struct {
	joined, extra bool
	viewing       int // galaxies
}

func (v visitor) guest() bool { return v.joined && !v.extra || v.viewing > 0 }

// Run serves until ctx ends, the store fails, or the proxy refuses the universe for good.
func (l *Live) Run(ctx context.Context) error {
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s := &server{core: core{Options: l.Options, keeper: newKeeper(l.Store, fail)}, company: l.Company, extras: l.Extras, visitors: map[uint16]visitor{}}
	err := s.run(running)
	if s.keeper.add(s.Game.Tick(), nil); running.Err() != nil {
		err = nil
	}
	return errors.Join(err, s.keeper.close())
}

func (s *server) run(ctx context.Context) error {
	for {
		if err := s.connect(ctx); err != nil {
			return err
		}
		err := s.play(ctx)
		if s.disconnect(); ctx.Err() != nil {
			return nil
		}
		if final(err) {
			return fmt.Errorf("the proxy dropped universe %d: %w", s.Slot, err)
		}
		s.notify("Lost the proxy: %v", err)
		s.dropAll()
		select { // a proxy that takes the login and then hangs up must not make this a busy loop
		case <-ctx.Done():
		case <-time.After(firstRetry):
		}
	}
}

// play serves one connection. The clock runs only while someone is in the game.
func (s *server) play(ctx context.Context) error {
	clock, running := time.NewTicker(tickTime), true
	defer clock.Stop()
	for s.lap = (time.Time{}); ; {
		if s.flush(); running == s.Game.Idle() {
			if running = !running; running {
				clock.Reset(tickTime)
				s.lap = time.Time{}
			} else {
				clock.Stop()
				s.rest()
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-clock.C:
			s.tick()
		case batch, open := <-s.link.in:
			if !open {
				return s.link.err
			}
			s.each(batch, s.take)
		}
	}
}

// tick steps. One that is missed is not made up, so a busy machine slows the game; the host is told.
func (s *server) tick() {
	if s.step(); s.Game.Tick()%saveEvery != 0 {
		return
	}
	s.flush()
	s.keeper.add(s.Game.Tick(), nil)
	now := time.Now()
	rate := saveEvery / now.Sub(s.lap).Seconds()
	if !s.lap.IsZero() && rate < slowRate && now.Sub(s.warned) > warnEvery {
		s.warned = now
		s.notify("warning: the game is running at %.0f ticks a second, not %d; this machine or the proxy's is too busy", rate, wire.TickRate)
	}
	s.lap = now
}

// rest brings the store and the recording up to date, since no tick will.
func (s *server) rest() {
	s.keeper.add(s.Game.Tick(), nil)
	s.Recorder.Check()
}

func (s *server) take(p *wire.Packet) {
	if p.Command == wire.Heartbeat { // only a match waits for these
		return
	}
	output := s.handle(p)
	v := s.visitors[p.Base]
	switch {
	case p.Command == wire.PlayerRemoved:
		v = visitor{}
	case p.Command == wire.NewPlayer && !refused(output):
		name := wire.Read(p.Payload)
		v.joined, v.extra = true, slices.Contains(s.extras, name.Text())
	case p.Command == wire.StartViewing && !refused(output):
		v.viewing++
	case p.Command == wire.StopViewing && !refused(output):
		v.viewing = max(0, v.viewing-1)
	default:
		return
	}
	s.note(p.Base, v)
}

func (s *server) note(id uint16, v visitor) {
	had := s.guests > 0
	if s.visitors[id].guest() {
		s.guests--
	}
	if v.guest() {
		s.guests++
	}
	if s.visitors[id] = v; v == (visitor{}) {
		delete(s.visitors, id)
	}
	if has := s.guests > 0; has != had && s.company != nil {
		s.company(has)
	}
}

// dropAll parts every player, and plays out their ships' last ticks at once: the next proxy will use their ids for others.
func (s *server) dropAll() {
	for _, id := range slices.Sorted(maps.Keys(s.visitors)) {
		s.take(&wire.Packet{Command: wire.PlayerRemoved, Base: id})
	}
	for s.flush(); !s.Game.Idle(); s.flush() {
		s.step()
	}
	s.rest()
}
