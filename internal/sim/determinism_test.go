package sim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// fleet has vessels that climb, stage, crash, land and coast.
func fleet(tb testing.TB, rate string, each int) rig {
	var b strings.Builder
	for i := range each {
		fmt.Fprintf(&b, `VESSEL { craft = albatross; latitude = %d; pilot = ascent } VESSEL { craft = plover; body = Mun; altitude = %d; pitch = 70 }
			VESSEL { craft = wren; yawRate = 9; ORBIT { semiMajorAxis = 7e5; inclination = %[1]d } } VESSEL { craft = heron; altitude = 3000; speed = %[2]d }
			VESSEL { craft = gull; pilot = circuit }`, i, 10+40*i)
	}
	return launch(tb, rate+"; WIND { speed = 5; turbulence = 1 }"+b.String())
}

// meddle sends a random command, which may well be refused.
func meddle(w *sim.World, random *rand.Rand) {
	v := w.Vessels[random.IntN(len(w.Vessels))]
	var controls []*sim.Signal
	ofPart := random.IntN(2) == 0
	for _, s := range w.Catalog(v) {
		if s.Control && s.OfPart() == ofPart {
			controls = append(controls, s)
		}
	}
	if controls == nil {
		return
	}
	s := controls[random.IntN(len(controls))]
	value := signal.Flag(random.IntN(4) > 0)
	switch s.Kind {
	case signal.Number:
		value = signal.Num(s.Min + (min(s.Max, 1000)-s.Min)*random.Float64())
	case signal.Text:
		if s.Choices != nil {
			value = signal.Str(s.Choices[random.IntN(len(s.Choices))])
		} else if len(v.Parts) > 0 { // it serves as a name too
			value = signal.Str("90 LiquidFuel from " + v.Parts[random.IntN(len(v.Parts))].ID)
		}
	default:
	}
	_ = w.Apply(sim.Command{Vessel: v.ID, Name: s.Name, Value: value})
}

func sameText(t *testing.T, what, got, want string) {
	t.Helper()
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("%s: line %d is %q; want %q, after:\n%s", what, i+1, a[i], b[i], strings.Join(a[max(0, i-12):i], "\n"))
		}
	}
	if len(a) != len(b) {
		t.Fatalf("%s: %d lines; want %d", what, len(a), len(b))
	}
}

func TestSameBitsOnAnyNumberOfWorkers(t *testing.T) {
	if testing.Short() { // enough for the race detector
		r, random := fleet(t, "", 7), rand.New(rand.NewPCG(1, 2))
		r.Workers = 2
		for range 20 {
			meddle(r.World, random)
			r.run(0.5)
		}
		t.Skip("two workers ran, and were not compared")
	}
	end := func(workers int) string {
		r, random := fleet(t, "", 13), rand.New(rand.NewPCG(1, 2))
		r.Workers = workers
		for range 120 {
			meddle(r.World, random)
			r.run(0.5)
		}
		if len(r.Vessels) < 100 {
			t.Fatalf("only %d vessels: too little happened", len(r.Vessels))
		}
		return r.text()
	}
	first := end(1)
	sameText(t, "a second run", end(1), first)
	sameText(t, "four workers", end(4), first)
}

func (r rig) reloaded() rig {
	r.tb.Helper()
	root, _, err := cfg.Parse("snapshot", []byte(r.text()))
	if err != nil {
		r.tb.Fatal(err)
	}
	w, err := sim.Restore(root, module.Types())
	if err != nil {
		r.tb.Fatal(err)
	}
	return rig{w, r.tb}
}

// One world is written out as text and read back again and again; the other is left alone.
func TestRestoredWorldGoesOnBitForBit(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		for seed := range uint64(3) {
			kept, restored := fleet(t, rate, 1), fleet(t, rate, 1)
			a, b := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 0))
			for i := range 40 {
				for range seed * 2 {
					meddle(kept.World, a)
					meddle(restored.World, b)
				}
				restored = restored.reloaded()
				kept.run(7.3)
				restored.run(7.3)
				sameText(t, fmt.Sprintf("seed %d, leg %d", seed, i), restored.text(), kept.text())
			}
		}
	})
}

func FuzzRestore(f *testing.F) {
	r := place(f, "system = void", adrift+"; pilot = ascent", "wren")
	r.run(1)
	f.Add(r.text())
	f.Fuzz(goOnFrom)
}

func goOnFrom(t *testing.T, text string) {
	root, _, err := cfg.Parse("snapshot", []byte(text))
	if err != nil {
		return
	}
	w, err := sim.Restore(root, module.Types())
	if err != nil {
		return
	}
	for range 5 {
		w.Advance(10)
	}
	if _, err := w.View().Signals(sim.Active); err != nil {
		t.Error(err)
	}
}

func TestWorldThatBecameAnotherObeysAsBefore(t *testing.T) {
	kept, replaced := steady(t, ""), place(t, "", "", "heron")
	replaced.Become(kept.reloaded().World)
	for _, r := range []rig{kept, replaced} {
		r.set("wind.speed=20", "fault.leak")
		r.run(5)
	}
	replaced.is("wind.speed", "20")
	replaced.near("flight.ias", kept.num("flight.ias"), 0)
	replaced.near("vessel.mass", kept.num("vessel.mass"), 0)
}
