// Package sim is Gantry's core: a world of vessels that advances by fixed ticks.
//
// It does no I/O, reads no clock and has no global state. The same start and the same commands give
// the same bits, on any number of workers. Units are SI and angles radians; only signals show degrees.
// A World is for one goroutine at a time.
package sim

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Limits and defaults of a world.
const (
	DefaultRate = 50 // ticks a second
	MinRate     = 1
	MaxRate     = 10000
	MaxWarp     = 100000
	MaxVessels  = 200000
)

// Active names the active vessel wherever an id is asked for.
const Active = "active"

// ErrNoVessel is the error for an id that names no vessel.
var ErrNoVessel = errors.New("no such vessel")

// World is a star system and the vessels in it.
type World struct {
	System  *body.System
	Library *part.Library
	Vessels []*Vessel
	// Arbiter decides who may command what. It may be replaced between ticks.
	Arbiter Arbiter
	// Workers is how many goroutines may share a tick. It does not affect the result.
	Workers int
	// Witness, if set, is told all that a replay would need.
	Witness Witness

	clock
	active  *Vessel
	byID    map[string]*Vessel
	parts   map[string]*part.Part // ids are unique in a world, so that docking need rename nothing
	journal journal
	blasts  blasts
	wind    *body.Wind // shared with the vessels
	railway *railway   // nil unless it has one
	rack    *part.Rack
	berths  []berth // scratch

	navigating bool // some vessel has a Navigation

	marks []mark // scratch
}

// Witness hears of everything that changes a world, other than plain ticks. A snapshot and these
// calls are enough to fly it again, bit for bit.
type Witness interface {
	// Applied is called when a batch has been accepted at a tick's edge, before it acts.
	Applied(tick int64, commands []Command)
	// Leapt is called before the world leaps from a tick by some ticks.
	Leapt(tick, ticks int64)
}

// clock is the world's own state.
type clock struct {
	Rate   float64 `cfg:"tickRate,required" range:"1,10000"`
	Tick   int64   `cfg:"tick" range:"0,"`
	Warp   float64 `cfg:"warp" range:"1,100000"` // for whoever paces the world
	Paused bool    `cfg:"paused"`                // likewise
	// A warp to a time ends at the tick WarpEnd, and leaves WarpAfter.
	WarpEnd   int64   `cfg:"warpEnd,omitempty" range:"0,"`
	WarpAfter float64 `cfg:"warpAfter,omitempty" range:"0,100000"`
	Pieces    int     `cfg:"pieces" range:"0,"` // vessels that have split off so far
}

// NewWorld returns a world with no vessels, at time 0.
func NewWorld(system *body.System, lib *part.Library, rate float64) *World {
	w := &World{
		System: system, Library: lib, Arbiter: FreeForAll{}, Workers: 1, wind: new(body.Wind), rack: new(part.Rack),
		clock: clock{Rate: rate, Warp: 1}, byID: map[string]*Vessel{}, parts: map[string]*part.Part{},
	}
	w.wind.Update()
	return w
}

// SetWind changes the wind of every atmosphere.
func (w *World) SetWind(wind body.Wind) {
	*w.wind = wind
	w.wind.Update()
	for _, v := range w.Vessels {
		if v.located = (stamp{}); v.car != nil {
			continue
		}
		if v.Sense(); v.Landed && !v.Destroyed() {
			v.Wake()
		}
	}
}

// Time is in seconds since the start.
func (w *World) Time() float64 { return float64(w.Tick) / w.Rate }

// TickAt is the first tick at or after a time.
func (w *World) TickAt(seconds float64) int64 { return int64(math.Ceil(seconds*w.Rate - 1e-6)) }

// Find returns the vessel with an id, or nil. Active, or no id, is the active vessel.
func (w *World) Find(id string) *Vessel {
	v := w.active
	if id != "" && id != Active {
		v = w.byID[id]
	}
	if v != nil {
		v.locate()
	}
	return v
}

// Vessel is Find with an error that wraps ErrNoVessel.
func (w *World) Vessel(id string) (*Vessel, error) {
	if v := w.Find(id); v != nil {
		return v, nil
	}
	var ids []string
	for _, v := range w.Vessels[:min(len(w.Vessels), 1000)] {
		ids = append(ids, v.ID)
	}
	return nil, fmt.Errorf("%w: %q%s", ErrNoVessel, id, suggest.Hint(id, ids))
}

// Step applies the commands and advances one tick. If it refuses one, it applies none, and still advances.
func (w *World) Step(commands ...Command) error {
	err := w.Apply(commands...)
	if w.navigating {
		w.guide()
	}
	marks := w.fly(w.Time(), 1/w.Rate)
	if w.railway != nil {
		w.roll(1 / w.Rate)
	}
	w.Tick++
	if marks&unsettled != 0 {
		w.settle(w.marks)
	}
	if len(w.Vessels) > 1 && marks&hasPorts != 0 {
		w.dock()
	}
	w.easeWarp()
	return err
}

// settle does, in the vessels' order, all that changes the world's lists: staging, splitting and the
// log. It passes over those that have a mark without unsettled.
func (w *World) settle(marks []mark) {
	lost := false
	for i := 0; i < len(w.Vessels); i++ { // splitting appends
		if i < len(marks) && marks[i]&unsettled == 0 {
			continue
		}
		v := w.Vessels[i]
		w.settleVessel(v)
		lost = lost || v.Destroyed() && v.Debris
	}
	if lost {
		w.Vessels = slices.DeleteFunc(w.Vessels, w.forget)
	}
}

func (w *World) settleVessel(v *Vessel) {
	if v.pressed {
		v.pressed = false
		v.stage()
	}
	if v.Breaking() {
		w.split(v)
	}
	v.Refresh()
	if len(v.Notes) > 0 {
		w.journal.collect(w.Time(), v)
	}
}

// forget drops destroyed debris. A vessel that a user named stays, so that its fate can be read.
func (w *World) forget(v *Vessel) bool {
	gone := v.Destroyed() && v.Debris && v != w.active
	if gone {
		delete(w.byID, v.ID)
	}
	return gone
}

func (w *World) enter(v *Vessel) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(v.ID)) // a hash never fails
	v.world, v.Flight.Place, v.stream = w, v, name.Sum64()
	w.Vessels, w.byID[v.ID] = append(w.Vessels, v), v
	for _, p := range v.Parts {
		w.parts[p.ID] = p
	}
	w.navigating = w.navigating || v.Nav != nil
	if v.Plugged {
		v.Rehouse(w.rack, v.startState())
	}
	if w.active == nil {
		w.active = v
	}
}

// longestLeap keeps charge and shadow sensible under warp, in s.
const longestLeap = 10

// Leap advances up to limit ticks at once, and returns how many. It returns 0, and does nothing,
// unless every vessel is parked or coasting with idle controls. Attitudes hold still during a leap.
func (w *World) Leap(limit int64) int64 {
	t, seconds := w.Time(), float64(longestLeap)
	for _, v := range w.Vessels {
		if seconds = min(seconds, v.horizon(t)); seconds == 0 {
			return 0
		}
	}
	ticks := min(limit, int64(seconds*w.Rate))
	if w.WarpEnd != 0 {
		ticks = min(ticks, w.WarpEnd-w.Tick)
	}
	if ticks < 2 || w.portsAreNear() {
		return 0
	}
	if w.Witness != nil {
		w.Witness.Leapt(w.Tick, ticks)
	}
	for _, v := range w.Vessels {
		v.leap(t, float64(ticks)/w.Rate)
	}
	w.Tick += ticks
	w.settle(nil)
	w.easeWarp()
	return ticks
}

// LeapWarp is the warp above which the world leaps where it can. Up to it, every tick is flown.
const LeapWarp = 100

// Advance moves on by at least one tick and at most limit, leaping if the warp calls for it.
func (w *World) Advance(limit int64) {
	if w.Warp <= LeapWarp || w.Leap(limit) == 0 {
		_ = w.Step() // it has no commands to refuse
	}
}
