package record

import (
	"errors"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/save/savetest"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// writeSample has every kind of message: 22 s of a probe with leaps, a revert, and 2 s with its lights on.
func writeSample(t *testing.T, path string) {
	w := world("probe")
	start := take(w)
	r := must(Create(path, w, Options{Scenario: save.Scenario{Name: "probe"}, Every: 1}))
	check(t, errors.Join(r.Observe(), w.Apply(set("sim.warp", "1000"))))
	r.run(1100)
	check(t, w.Apply(set("sim.warp", "1"), set(sim.Revert, "true")))
	w.Become(must(start.Restore()))
	check(t, w.Apply(sim.Command{Name: "control.lights", Value: signal.Flag(true)}, sim.Command{Name: "control.throttle", Value: signal.Num(0.5)}))
	r.run(100)
	check(t, r.Close())
}

// Later physics may well give other digests, so the samples are flown without them.
func TestFrozenSamples(t *testing.T) {
	for _, path := range savetest.Samples(t, "v%d.mcap", Version, func(path string) { writeSample(t, path) }) {
		r, err := Open(t.Context(), path, func(float64) {})
		check(t, err)
		defer r.Close()
		if r.CutShort || r.Length != 24 {
			t.Errorf("%s: cut short %v, with %g s", path, r.CutShort, r.Length)
		}
		p := toEnd(t, must(r.player(storedAndFlown)))
		check(t, p.inexact)
		for name, want := range map[string]signal.Value{
			"time": signal.Num(2), "control.lights": signal.Flag(true), "control.throttle": signal.Num(0.5), "vessel.situation": signal.Str("orbiting"),
		} {
			if stored, flown := p.StoredValue(name), must(p.World.View().Read(sim.Active, name)); stored != want || flown != want {
				t.Errorf("%s: %s is stored as %v and flown as %v; want %v", path, name, stored, flown, want)
			}
		}
		reverted := slices.ContainsFunc(p.Log(), func(l sim.LogLine) bool { return l.Text == "Back to the start" && l.Time == 22 })
		if !reverted || p.Scenario.Name != "probe" || must(p.StoredInfo("flight.altitude")).Unit != "m" {
			t.Errorf("%s: the log, the scenario's name or a unit is missing", path)
		}
	}
}
