package save_test

import (
	"testing"

	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/save/savetest"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Each sample is the scenario "mun" five seconds after lift-off, under its autopilot.
func TestFrozenSamples(t *testing.T) {
	for _, path := range savetest.Samples(t, "v%d.cfg", save.Version, func(path string) { check(t, take(flown("mun", 5)).Write(path)) }) {
		s, err := save.Read(path)
		check(t, err)
		w, err := s.Restore()
		check(t, err)
		if s.Edited || s.Scenario != (save.Scenario{Name: "test", Until: "time > 5"}) || w.Time() != 5 {
			t.Errorf("%s: edited %v, %+v, at %g s", path, s.Edited, s.Scenario, w.Time())
		}
		if lost := savetest.Lost(s.World, take(w).World); lost != "" {
			t.Errorf("%s: loading it loses %s", path, lost)
		}
		v := w.Find(sim.Active)
		altitude, mass := v.Altitude, v.Mass.Total
		if fly(w, 10); v.Destroyed() || !(v.Altitude > altitude+10) || !(v.Mass.Total < mass) {
			t.Errorf("%s: it went from %g m and %g kg to %g m and %g kg", path, altitude, mass, v.Altitude, v.Mass.Total)
		}
	}
}

// The sample is a locomotive and a van at 15 m/s, 2 s into a service application, before a switch that diverges.
func TestFrozenTrain(t *testing.T) {
	s, err := save.Read("testdata/train-v1.cfg")
	check(t, err)
	w, err := s.Restore()
	check(t, err)
	if lost := savetest.Lost(s.World, take(w).World); lost != "" || s.Edited {
		t.Errorf("loading it loses %s; edited %v", lost, s.Edited)
	}
	fly(w, 60)
	if van := w.Find("van").Car(); van.Speed != 0 || w.Railway().Tracks[van.Track].ID != "siding" || van.Front.Vehicle != "loco" {
		t.Errorf("the van ended as %+v", van.State)
	}
}
