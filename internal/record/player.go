package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/suggest"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// mode is what a Player does with the messages.
type mode struct {
	flying   bool // there is a world, and it takes the commands
	checking bool // digests are compared
	showing  bool // the stored signals and log are what is read
}

var (
	verifying      = mode{flying: true, checking: true}
	exact          = mode{flying: true}
	storedOnly     = mode{showing: true}
	storedAndFlown = mode{flying: true, showing: true}
)

// maxUnread bounds the log lines that wait for a reader who may never come.
const maxUnread = 1000

// Player goes through a recording once. It always rests after all that happened at a tick.
type Player struct {
	// World is nil while only stored signals play. It stays the same World through a quickload.
	World    *sim.World
	Scenario save.Scenario

	mode
	recording  *Recording
	reader     *mcap.Reader
	identified bool
	next       item
	cutShort   bool

	timeline timeline
	tick     int64
	stored   stored
	samples  int
	lines    []sim.LogLine // stored ones that Log has yet to return
	logged   uint64        // the last of the world's that it has
	matched  int64         // the tick of the last digest that matched, or −1
	inexact  error         // the first sign that the world is not the recorded one
}

func (r *Recording) player(m mode) (*Player, error) {
	p := &Player{mode: m, recording: r, matched: -1}
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, err)
	}
	return p, nil
}

func (p *Player) start() (err error) {
	if p.reader, err = mcap.NewReader(p.recording.data, p.recording.size); errors.Is(err, mcap.ErrNotMCAP) {
		return fmt.Errorf("%w: it is not an MCAP file", errNotOurs)
	} else if err != nil {
		return err
	}
	if err := p.readNext(0); err != nil {
		return err
	}
	first, ok := p.next.body.(*worldMessage)
	switch {
	case p.cutShort:
		return errNoStart
	case !ok:
		return fmt.Errorf("%w: it does not start with a world", mcap.ErrDamaged)
	}
	p.tick, p.timeline = first.Tick, timeline{rate: first.Rate, tick: first.Tick}
	return p.catchUp()
}

// Elapsed is the simulated seconds that have been played. Unlike the world's time it never goes back.
func (p *Player) Elapsed() float64 { return float64(p.timeline.timeAt(p.tick)) / 1e9 }

// Advance plays one tick or one leap, or with no world up to the next stored sample, and returns the
// ticks that passed. At the end it returns io.EOF.
func (p *Player) Advance() (ticks int64, err error) {
	if p.next.body == nil {
		return 0, io.EOF
	}
	for samples := p.samples; ; {
		step := p.move()
		p.tick, ticks = p.tick+step, ticks+step
		if err := p.catchUp(); err != nil {
			return ticks, fmt.Errorf("%s: %w", p.recording.name, err)
		}
		if p.flying || p.samples > samples || p.next.body == nil {
			return ticks, nil
		}
	}
}

// move takes the world on as it went, and returns by how many ticks.
func (p *Player) move() int64 {
	if p.next.tick > p.tick {
		if !p.flying {
			return p.next.tick - p.tick
		}
		_ = p.World.Step() // it has no commands to refuse
		return 1
	}
	l := p.next.body.(*leapsMessage) // catchUp leaves nothing else at this tick
	if p.flying && p.World.Leap(l.Ticks) != l.Ticks {
		p.differ("the world cannot leap at tick %d as it did", p.tick)
		p.flying = false
	}
	l.Count--
	p.next.tick += l.Ticks
	return l.Ticks
}

// catchUp acts on the messages of the present tick, up to any leap.
func (p *Player) catchUp() error {
	for p.next.body != nil && p.next.tick == p.tick {
		switch m := p.next.body.(type) {
		case *leapsMessage:
			if m.Count > 0 {
				return nil
			}
		case *worldMessage:
			p.replace(m)
		case *commandsMessage:
			p.apply(m)
		case *checkMessage:
			p.check(m)
		case *sim.LogLine:
			if p.showing && len(p.lines) < maxUnread {
				p.lines = append(p.lines, *m)
			}
		case json.RawMessage:
			if p.samples++; p.showing {
				p.stored.set(m)
			}
		}
		if err := p.readNext(p.tick); err != nil {
			return err
		}
	}
	return nil
}

// differ notes that the world is not the recorded one, which ends a check's flying.
func (p *Player) differ(format string, args ...any) {
	if p.inexact == nil {
		p.inexact = fmt.Errorf(format, args...)
	}
	p.flying = p.flying && !p.checking
}

func (p *Player) replace(m *worldMessage) {
	p.timeline, p.tick = timeline{m.Rate, m.Start, p.timeline.timeAt(p.tick)}, m.Start
	if !p.flying {
		return
	}
	s, err := save.Decode("", []byte(m.Save))
	var w *sim.World
	if err == nil {
		w, err = s.Restore()
	}
	switch {
	case err != nil:
		p.differ("its world does not load in this build (%w)", err)
		p.flying = false
	case p.World == nil:
		p.World, p.Scenario, w.Workers = w, s.Scenario, runtime.GOMAXPROCS(0)
		p.logged = w.LastLogged()
	default:
		p.World.Become(w)
	}
}

func (p *Player) apply(m *commandsMessage) {
	if !p.flying {
		return
	}
	commands := make([]sim.Command, len(m.Commands))
	for i := range commands {
		commands[i] = m.Commands[i].sim()
	}
	if err := p.World.Apply(commands...); err != nil {
		p.differ("a command of tick %d is refused (%w)", p.tick, err)
	}
}

func (p *Player) check(m *checkMessage) {
	if !p.flying || !p.checking {
		return
	}
	switch {
	case m.matches(p.World):
		p.matched = p.tick
	case p.matched < 0:
		p.differ("the state differs at the first check, at tick %d", p.tick)
	default:
		p.differ("the state first differs at tick %d (%g s in); the check at tick %d passed", p.tick, p.Elapsed(), p.matched)
	}
}

// Log returns the lines of the flight log that are new since the last call.
func (p *Player) Log() (lines []sim.LogLine) {
	if p.showing {
		lines, p.lines = p.lines, nil
	} else if lines = p.World.Log(p.logged); len(lines) > 0 {
		p.logged = lines[len(lines)-1].Seq
	}
	return lines
}

// Stored reports whether stored signals play, in place of a world's.
func (p *Player) Stored() bool { return p.showing }

// StoredNames lists the stored signals.
func (p *Player) StoredNames() []string { return slices.Sorted(maps.Keys(p.stored.infos)) }

// StoredValue reads a signal of the last sample: None if it is not among them.
func (p *Player) StoredValue(name string) signal.Value { return p.stored.read(name) }

// StoredInfo describes a stored signal.
func (p *Player) StoredInfo(name string) (*signal.Info, error) {
	if info := p.stored.infos[name]; info != nil {
		return info, nil
	}
	return nil, fmt.Errorf("%q is not among the stored signals%s", name, suggest.Hint(name, p.StoredNames()))
}
