package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const g0 = 9.80665

// A system with a nearly weightless body, where a burn's change of speed is all its own.
const void = `SYSTEM { name = void; home = Speck
	BODY { name = Speck; gravParameter = 1; radius = 1 } }`

const adrift = "altitude = 1e7"

// rig is a world under test.
type rig struct {
	*sim.World
	tb testing.TB
}

// catalog reads config text, in which a semicolon ends a line and § is a real one, over the built-in content.
func catalog(tb testing.TB, text string) *gamedata.Catalog {
	tb.Helper()
	c, err := gamedata.Load()
	if err != nil {
		tb.Fatal(err)
	}
	root, warnings, err := cfg.Parse("test.cfg", []byte(strings.NewReplacer(";", "\n", "§", ";").Replace(void+text)))
	if err != nil || len(warnings) > 0 {
		tb.Fatal(err, warnings)
	}
	c.Add(gamedata.File{Root: root})
	return c
}

// launch makes a world from the body of a SCENARIO and any other nodes.
func launch(tb testing.TB, scenario string, more ...string) rig {
	tb.Helper()
	w, err := catalog(tb, "SCENARIO { name = test;"+scenario+"}"+strings.Join(more, "\n")).Open("test")
	if err != nil {
		tb.Fatal(err)
	}
	return rig{w, tb}
}

// inVoid sets a craft adrift. parts is the body of a CRAFT, or the name of a built-in one.
func inVoid(tb testing.TB, parts string, more ...string) rig {
	tb.Helper()
	return place(tb, "system = void", adrift, parts, more...)
}

func place(tb testing.TB, world, start, parts string, more ...string) rig {
	tb.Helper()
	name := parts
	if strings.Contains(parts, "{") {
		name, more = "rig", append(more, "CRAFT { name = rig;"+parts+"}")
	}
	return launch(tb, fmt.Sprintf("%s; VESSEL { id = v; craft = %s; %s }", world, name, start), more...)
}

func (r rig) v() *sim.Vessel { return r.Find(sim.Active) }

func command(setting string) sim.Command {
	name, value, found := strings.Cut(setting, "=")
	if !found {
		value = "true"
	}
	return sim.Command{Name: name, Value: signal.Str(value)}
}

// set applies NAME=VALUE settings; a bare name is set to true.
func (r rig) set(settings ...string) {
	r.tb.Helper()
	for _, s := range settings {
		if err := r.Apply(command(s)); err != nil {
			r.tb.Fatal(err)
		}
	}
}

func (r rig) read(name string) signal.Value {
	r.tb.Helper()
	v, err := r.View().Read(sim.Active, name)
	if err != nil {
		r.tb.Fatal(err)
	}
	return v
}

func (r rig) num(name string) float64 { r.tb.Helper(); return r.read(name).Num }

func (r rig) run(seconds float64) {
	for end := r.Tick + r.TickAt(seconds); r.Tick < end; {
		r.Advance(end - r.Tick)
	}
}

// until flies to a condition, which must come within a time.
func (r rig) until(seconds float64, done func() bool) {
	r.tb.Helper()
	for end := r.Tick + r.TickAt(seconds); !done(); r.Advance(end - r.Tick) {
		if r.Tick >= end {
			r.tb.Fatalf("not done after %g s: %s at %.0f m; log: %v", seconds, r.v().Situation(), r.v().Altitude, r.Log(0))
		}
	}
}

// near checks a value to a tolerance, relative unless want is 0.
func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	miss := math.Abs(got - want)
	if want != 0 {
		miss /= math.Abs(want)
	}
	if !(miss <= tolerance) {
		tb.Errorf("%s = %.10g; want %.10g within %g (off by %.2g)", what, got, want, tolerance, miss)
	} else {
		tb.Logf("%s is off by %.2g", what, miss)
	}
}

func (r rig) near(name string, want, tolerance float64) {
	r.tb.Helper()
	near(r.tb, name, r.num(name), want, tolerance)
}

func (r rig) is(name, want string) {
	r.tb.Helper()
	if got := r.read(name).String(); got != want {
		r.tb.Errorf("%s = %q; want %q", name, got, want)
	}
}

// momenta totals the linear momentum, and the angular momentum about a point, of every vessel.
func (r rig) momenta(about geom.Vec) (linear, angular geom.Vec) {
	for _, v := range r.Vessels {
		p := v.Vel.Scale(v.Mass.Total)
		linear = linear.Add(p)
		angular = angular.Add(v.Pos.Sub(about).Cross(p)).Add(v.Attitude.Rotate(v.Mass.Inertia.Apply(v.Spin)))
	}
	return linear, angular
}

func (r rig) text() string {
	r.tb.Helper()
	n, err := r.Snapshot()
	if err != nil {
		r.tb.Fatal(err)
	}
	return string(n.Append(nil))
}

// atRates runs a test at the usual tick rate and at the arena's.
func atRates(t *testing.T, test func(t *testing.T, world string)) {
	for _, rate := range []string{"50", "20"} {
		t.Run(rate+"Hz", func(t *testing.T) { test(t, "tickRate = "+rate) })
	}
}

// brick has three different moments of inertia, and no drag.
const brick = `PART { name = brick; mass = 1; dragModelType = none; SHAPE { length = 3; width = 2; depth = 1 } }`
