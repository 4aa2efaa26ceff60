package sandbox

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Engine is a Module that is a part.Propulsor. Only Burn calls the guest: anyone may ask the rest at any time.
type Engine struct {
	Module
	module.Exhaust
	engineState
}

type engineState struct {
	Failed bool    `cfg:"failed" field:",persist,control" gui:"Failed" category:"Faults"`
	Lit    bool    `cfg:"lit" field:",persist" gui:"Lit" category:"Engine"`
	Thrust float64 `cfg:"thrust" field:",persist" unit:"N" gui:"Thrust" format:"N0" category:"Engine"`
	Full   float64 `cfg:"fullThrust" field:",persist" unit:"N"`

	nozzleName  string
	propellants []*resource.Tap
}

func (e *Engine) push(record []byte) {
	record[atLit] = bit(e.Lit)
	putNumber(record, atFullThrust, e.Full)
}

func (e *Engine) collect(record *[recordSize]byte, pushing bool) {
	e.Lit, e.Full = record[atLit] != 0, getNumber(record[:], atFullThrust)
	if !pushing {
		return
	}
	if e.Thrust = getNumber(record[:], atThrust); e.Failed {
		e.Thrust = 0
	}
}

// FixedUpdate applies the thrust in the engine's own place among the modules. Forces then add up in
// the same order, and to the same bits, as with a built-in engine.
func (e *Engine) FixedUpdate(float64) {
	if e.Thrust > 0 {
		e.Push(e.Part, e.Thrust)
	}
}

// OnStart lists the propellants.
func (e *Engine) OnStart(state part.StartState) {
	e.Module.OnStart(state)
	for _, t := range e.taps {
		if t.rate > 0 {
			e.propellants = append(e.propellants, t.Tap)
		}
	}
}

// needed reports whether a propellant counts. With free set, charge and the like do not.
func (t *tap) needed(free bool) bool { return t.rate > 0 && (!free || t.def.Density > 0) }

// take draws amount times each rate, or as much of that as the scarcest allows, and returns that share.
func (e *Engine) take(amount float64) float64 {
	if e.Failed {
		return 0
	}
	share, free := 1.0, e.Part.Flight().Estimating
	for i := range e.taps {
		if t := &e.taps[i]; t.needed(free) {
			if k := t.Share(t.rate * amount); k < share {
				share = k
			}
		}
	}
	for i := range e.taps {
		if t := &e.taps[i]; t.needed(free) {
			t.Request(t.rate * amount * share)
		}
	}
	return share
}

// Burn implements part.Propulsor, for delta-v. In flight the guest burns as part of its tick.
func (e *Engine) Burn(dt float64) {
	e.dt = dt
	e.runner.invoke(&e.Module, flying, hookBurn, 0, nil)
	e.dt = 0
	e.FixedUpdate(dt)
}

// Burning implements part.Propulsor.
func (e *Engine) Burning() bool {
	if !e.Lit || e.Failed || e.Full <= 0 || e.runner == nil || e.runner.stopped != "" {
		return false
	}
	free := e.Thrust > 0 || e.Part.Flight().Estimating
	for i := range e.taps {
		if t := &e.taps[i]; t.needed(free) && t.Share(resource.Trace) < 1 {
			return false
		}
	}
	return true
}

// FullThrust implements part.Propulsor.
func (e *Engine) FullThrust() float64 { return e.Full }

// Taps implements part.Propulsor.
func (e *Engine) Taps() []*resource.Tap { return e.propellants }

// Fault implements part.Faulty.
func (e *Engine) Fault() (kind string, failed *bool) { return "engine", &e.Failed }

// Arrows shows its thrust.
func (e *Engine) Arrows() []part.Arrow { return e.ThrustArrows(e.Part, e.Thrust) }

// Flame is its share of full thrust.
func (e *Engine) Flame() float64 { return geom.Clamp(e.Thrust/max(e.Full, 1e-9), 0, 1) }
