package gamedata

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestGameSave(t *testing.T) {
	c := must(Load())
	w := must(c.Open("testdata/game.sfs"))
	mentions(t, c.Warnings, "placeholder", "absent.tank, flag", "Snacks")
	probe, flag := w.Find(sim.Active), w.Find("old-flag")
	angle := 30*geom.Degree + 0.5 + 1000*math.Sqrt(3.5316e12/(8e5*8e5*8e5))
	near(t, "distance from where it should be", probe.Pos.Sub(geom.V(math.Cos(angle), math.Sin(angle), 0).Scale(800000)).Len(), 0, 1e-3)
	near(t, "longitude", read(w, probe.ID, "flight.longitude").Num, math.Remainder(angle/geom.Degree-90-360*100000/21549.42518, 360), 1e-5)
	nearVec(t, "nose", probe.Attitude.Rotate(geom.V(1, 0, 0)), geom.V(0, 0, 1))
	near(t, "mass", probe.Mass.Total, must(c.Part("gantry-pod")).FullMass()+must(c.Part("gantry-engine-main")).FullMass()+250+500, 1e-9)
	mun := flag.Body.StateAt(0).Pos
	near(t, "the Mun's place", math.Atan2(mun.Y, mun.X), math.Remainder(1.7+100000*math.Sqrt(3.5316e12/(12e6*12e6*12e6)), 2*math.Pi), 1e-6)
	if probe.NextStage() != -1 || read(w, probe.ID, "control.sas").Num != 1 || probe.ID != "probe-1" {
		t.Errorf("%s: next stage %d, controls %+v", probe.ID, probe.NextStage(), probe.Controls)
	}

	w = must(sim.Restore(must(w.Snapshot()), module.Types()))
	_ = w.Step(sim.Command{Name: "control.throttle", Value: signal.Num(1)})
	for range 200 {
		w.Advance(1)
	}
	if read(w, "probe-1", "vessel.thrust").Num == 0 || read(w, "probe-1", "resource.LiquidFuel.amount").Num >= 45 || read(w, "probe-1", "part.3.ModuleEngines.thrustPercentage").Num != 50 {
		t.Error("the engine was saved alight at 50 %, and should burn the placeholder's fuel")
	}
	near(t, "the flag's pitch", read(w, "old-flag", "flight.pitch").Num, 90, 1e-3)
	near(t, "the flag's longitude", read(w, "old-flag", "flight.longitude").Num, 90, 1e-3)
	near(t, "the flag's height", read(w, "old-flag", "flight.radarAltitude").Num, 0, 0.5)
}

func TestFaultsInAGameSave(t *testing.T) {
	for _, c := range []struct {
		old, now, cause string
		vessels         int
	}{
		{"REF = 2", "REF = 17", "stock bodies", 1},
		{"SMA = 800000", "SMA = NaN", `"Probe 1" is left out`, 1},
		{"parent = 1", "parent = 7", "game.sfs:90", 1},
		{"thrustPercentage = 50", "thrustPercentage = NaN", "starts afresh", 2},
		{"Old Flag", "Probe 1", "placeholder", 2},
		{"activeVessel = 1", "activeVessel = -1", "placeholder", 2},
	} {
		catalog := must(Load())
		w := must(catalog.Open(save(t, t.TempDir(), "game.sfs", strings.Replace(sample("game.sfs"), c.old, c.now, 1))))
		if mentions(t, catalog.Warnings, c.cause); len(w.Vessels) != c.vessels || c.vessels == 2 && len(w.Find(sim.Active).Parts) != 3 {
			t.Errorf("%s: %d vessels; the active one is %s", c.now, len(w.Vessels), w.Find(sim.Active).Name)
		}
	}
	_, err := must(Load()).Open(save(t, t.TempDir(), "game.sfs", "GAME { FLIGHTSTATE { UT = 1 } }"))
	mentions(t, err, "no vessel")
}

// The game also wrote each vessel's latitude, longitude and altitude, which Gantry does not read for one
// in orbit. They are fresh for a vessel whose orbit is: then the two must agree.
func TestPublishedSaves(t *testing.T) {
	for file, count := range map[string]int{"KML/RealSchneidaDockSameVesselFixed.sfs": 6, "krpc/krpctest.sfs": 3} {
		path := outside.Path(t, "ksp", "saves", file)
		c, root := must(Load()), must(ReadDir(path))[0].Root
		s := must(c.Scenario(path))
		w, compared := must(c.World(s)), 0
		near(t, file+" vessels", float64(len(w.Vessels)), float64(count), 0)
		for _, n := range flightState(root).Children("VESSEL") {
			v, o := w.Vessels[slices.IndexFunc(s.Vessels, func(v Vessel) bool { return v.Pos == n.Pos })], n.Child("ORBIT")
			near(t, v.ID+" mass", v.Mass.Total, savedMass(c, n), 1e-3)
			if !v.Landed {
				conic := v.Conic()
				near(t, v.ID+" semi-major axis", 1/conic.Alpha/numberOr(o, "SMA", 0), 1, 1e-9)
				near(t, v.ID+" inclination", conic.Inclination()/geom.Degree, numberOr(o, "INC", 0), 1e-6)
			}
			if age := numberOr(flightState(root), "UT", 0) - numberOr(o, "EPH", 0); v.Landed || age < 2 {
				compared++
				near(t, v.ID+" latitude", read(w, v.ID, "flight.latitude").Num, numberOr(n, "lat", 0), 0.3) // 2 s of its orbit
				near(t, v.ID+" longitude", read(w, v.ID, "flight.longitude").Num, math.Remainder(numberOr(n, "lon", 0), 360), 0.3)
			}
		}
		if err := flyBriefly(w); err != nil || compared == 0 || slices.ContainsFunc(w.Vessels, (*sim.Vessel).Destroyed) {
			t.Errorf("%s: %d compared; %v", file, compared, err)
		}
	}
}

func savedMass(c *Catalog, vessel *cfg.Node) (kg float64) {
	for _, p := range vessel.Children("PART") {
		kg += 1000 * numberOr(p, "mass", 0)
		for _, r := range p.Children("RESOURCE") {
			kg += numberOr(r, "amount", 0) * c.Library.Resources[r.Get("name")].Density
		}
	}
	return kg
}

func fuzzWorld(t *testing.T, text string, open func(*Catalog, *cfg.Node) (*Scenario, error)) {
	if _, fault := (target{open: open}).try(text); fault != nil {
		t.Error(fault)
	}
}

func FuzzGameSave(f *testing.F) {
	f.Add(sample("game.sfs"))
	f.Fuzz(func(t *testing.T, text string) { fuzzWorld(t, text, (*Catalog).gameSave) })
}

func FuzzSubtypes(f *testing.F) {
	f.Add(sample("switches.txt") + strings.ReplaceAll(fmt.Sprint("CRAFT { PART { part = tank;", choose("fuel", "Ore"), "} }"), ";", "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		fuzzWorld(t, text, func(c *Catalog, root *cfg.Node) (*Scenario, error) { return around(c.craftIn(root)) })
	})
}
