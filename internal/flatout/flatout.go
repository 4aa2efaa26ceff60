// Package flatout flies a world as fast as it will go, on a script of timed commands, and judges the result.
package flatout

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Limits of a run, in simulated seconds.
const (
	// DefaultLength is how long a run lasts when nothing says when to stop.
	DefaultLength = 600
	// Patience is how long a run waits for a condition when it has no length of its own.
	Patience  = 6 * 3600
	MaxLength = 1e10
)

// PilotLetsGo is the condition that ends a flight under an autopilot.
const PilotLetsGo = `control.pilot == "none"`

// Cue is a command at a time, in seconds from the start of the run.
type Cue struct {
	Time float64
	sim.Command
}

// ParseCue reads SECONDS:NAME=VALUE. An event needs no value.
func ParseCue(text string) (Cue, error) {
	when, setting, found := strings.Cut(unquote(text), ":")
	seconds, err := strconv.ParseFloat(strings.TrimSpace(when), 64)
	if !found || err != nil || !(seconds >= 0 && seconds <= MaxLength) {
		return Cue{}, fmt.Errorf("%q should be SECONDS:NAME=VALUE, such as \"10:control.throttle=0.5\"", text)
	}
	name, value, found := strings.Cut(setting, "=")
	if !found {
		value = "true"
	}
	return Cue{seconds, sim.Command{Name: strings.TrimSpace(name), Value: signal.Str(unquote(value)), Source: "cue"}}, nil
}

// unquote drops the quotes that Windows' command prompt leaves round an argument.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '\'' || s[0] == '"') {
		return s[1 : len(s)-1]
	}
	return s
}

// Condition compiles an expression on the signals of whichever vessel is active.
func Condition(w *sim.World, source string) (*expression.Condition, error) {
	return Flown(w).Condition(source)
}

// Run is one flight.
type Run struct {
	World *sim.World
	// Player makes it a replay, which takes no cues. World is then the player's, and may be nil.
	Player *record.Player
	Length float64               // s; negative if none was given
	Until  *expression.Condition // may be nil
	Cues   []Cue
	// Sample, if set, is called at the start, every Every seconds (0: every tick) and at the end.
	Sample func() error
	Every  float64
	// Log is told each line of the flight log, and Progress the seconds flown, now and then.
	Log      func(sim.LogLine)
	Progress func(seconds float64)
	// Observe, if set, is called at every step. Unlike Sample it never shortens a leap.
	Observe func() error

	logged   uint64
	extremes []*extreme
}

// Ending says why a run stopped.
type Ending int

// The endings.
const (
	TimeUp    Ending = iota
	Reached          // Until came true
	Destroyed        // the active vessel was lost, in a run with no length of its own
	GaveUp           // Until did not come true within Patience
	RanOut           // the recording ended
	Finished         // the script that flew it ended
)

// Source gives the run's signals.
func (r *Run) Source() Source {
	if r.World == nil {
		return r.withExtremes(Stored(r.Player))
	}
	return r.withExtremes(Flown(r.World))
}

// Check refuses, before anything is flown, a cue that could never be carried out.
func (r *Run) Check() error {
	for _, c := range r.Cues {
		s, err := r.World.Resolve(c.Name)
		if err == nil {
			_, err = s.Accept(c.Value)
		}
		if err != nil {
			return err
		}
		if s.Name == "sim.paused" {
			return fmt.Errorf("sim.paused has no meaning in a run that has no clock")
		}
		if c.ForHost() {
			return fmt.Errorf("%s works only in a served world; use --save, and fly the save", c.Name)
		}
	}
	return nil
}

// Fly runs to the end.
func (r *Run) Fly(ctx context.Context) (Ending, error) {
	if r.Player != nil {
		return r.replay(ctx)
	}
	for c := r.Begin(); ; r.World.Advance(c.Room()) {
		if ending, over, err := c.Visit(ctx); over {
			return ending, err
		}
	}
}

// deadline is in ticks from the start.
func (r *Run) deadline() (int64, Ending) {
	last := 0.0
	if len(r.Cues) > 0 {
		last = r.Cues[len(r.Cues)-1].Time
	}
	switch {
	case r.Length >= 0:
		return r.World.TickAt(r.Length), TimeUp
	case r.Until != nil:
		return r.World.TickAt(last + Patience), GaveUp
	}
	return r.World.TickAt(math.Max(DefaultLength, last)), TimeUp
}

func (r *Run) judge(late bool, outOfTime Ending) (ending Ending, over bool, err error) {
	lost := r.Length < 0 && r.World.Find(sim.Active).Destroyed()
	// A wreck has no autopilot, but that is not the autopilot letting go.
	if r.Until != nil && (!lost || r.Until.String() != PilotLetsGo) {
		if met, err := r.Until.Eval(); met || err != nil {
			return Reached, true, err
		}
	}
	if lost {
		return Destroyed, true, nil
	}
	return outOfTime, late, nil
}

func (r *Run) observe() error {
	for _, e := range r.extremes {
		e.update()
	}
	if r.Observe == nil {
		return nil
	}
	return r.Observe()
}

func (r *Run) relay() {
	for _, line := range r.World.Log(r.logged) {
		if r.logged = line.Seq; r.Log != nil {
			r.Log(line)
		}
	}
}
