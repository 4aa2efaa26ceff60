package gamedata

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The game wrote each part's dry mass and tanks into the save.
func TestStandInsAgreeWithAPublishedSave(t *testing.T) {
	path := outside.Path(t, "ksp", "saves", "KML", "RealSchneidaDockSameVesselFixed.sfs")
	const shrunk = "radialRCSTank" // by the game, since this save's version 1.1.2
	c, compared := must(Load()), map[string]bool{}
	for _, v := range flightState(must(ReadDir(path))[0].Root).Children("VESSEL") {
		for _, n := range v.Children("PART") {
			def, err := c.Part(n.Get("name"))
			if err != nil || def.Name == shrunk {
				continue
			}
			compared[def.Name] = true
			near(t, def.Name+" mass", def.Mass, 1000*numberOr(n, "mass", 0), 1e-3)
			for i, tank := range n.Children("RESOURCE") {
				// That version gave an alternator a tank, of under one unit.
				if most := numberOr(tank, "maxAmount", 0); most >= 1 && (i >= len(def.Tanks) || def.Tanks[i].Def.Name != tank.Get("name") || def.Tanks[i].Max != most) {
					t.Errorf("%s: want %g of %s", def.Name, most, tank.Get("name"))
				}
			}
		}
	}
	near(t, "kinds of part compared", float64(len(compared)), 36, 0)
	must(c.Open(path))
	if mentions(t, c.Warnings, "--gamedata: flag"); len(c.Warnings) != 1 || !strings.HasSuffix(c.Warnings[0].Msg, ": flag") {
		t.Errorf("only the flag should be a placeholder: %v", c.Warnings)
	}
}

func TestTheGamesPartsReplaceStandIns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "GameData")
	save(t, dir, "Squad/tank.cfg", "PART { name = fuelTank_long; mass = 7 }")
	save(t, dir, "Mod/patch.cfg", "@PART[*] { @mass *= 2 } +PART[fuelTank_long] { @name = copy }")
	game, alone := must(Load(dir)), must(Load(filepath.Join(dir, "Mod")))
	for name, want := range map[string][2]float64{
		"fuelTank.long": {14000, 1000},
		"copy":          {14000, 1000},
		"fuelTank":      {250, 500}, // this game has none, so its patches are not for the stand-in
		"launchClamp1":  {100, 100},
		"gantry-pod":    {900, 900},
	} {
		near(t, name+" with the game", must(game.Part(name)).Mass, want[0], 1e-9)
		near(t, name+" with the mod alone", must(alone.Part(name)).Mass, want[1], 1e-9)
	}
	if IsStandIn(must(game.Part("fuelTank_long")).Config) || !IsStandIn(must(alone.Part("fuelTank_long")).Config) || game.Warnings != nil || alone.Warnings != nil {
		t.Errorf("the wrong part is marked as a stand-in, or there are warnings: %v %v", game.Warnings, alone.Warnings)
	}
}

func TestAPatchDoesNotGroundACraftOfStandIns(t *testing.T) {
	for _, patch := range []string{"!PART[*] { }", "@PART[*] { RESOURCE { name = Absent; maxAmount = 1 } }", "@PART[*] { @mass *= #$entryCost$ }"} {
		near(t, patch, built(must(kit(t, patch).Craft("osprey"))).Mass.Total, 57230, 1e-6)
	}
}

// The rocket equation, on the game's figures: 650 kN at 320 s, and four of 35 % of 227 kN at 195 s.
func TestOspreyStages(t *testing.T) {
	const g = 9.80665
	stages := burns(must(must(Load()).Craft("osprey")))
	if len(stages) != 2 {
		t.Fatalf("stages: %+v", stages)
	}
	liquid, solid := 650e3/320/g, 4*0.35*227e3/195/g
	seconds, start := 4*375*7.5/solid, 56830.0
	end := start - seconds*(liquid+solid)
	near(t, "first stage", stages[0].DeltaV, (650e3+4*0.35*227e3)/(liquid+solid)*math.Log(start/end), 0.05)
	near(t, "second stage", stages[1].DeltaV, 320*g*math.Log((end-4*(750+25+75))/10180), 0.05)
}

// flight runs a world as a script would.
type flight struct {
	*testing.T
	w *sim.World
}

func (f flight) set(name string, value float64) {
	f.Helper()
	if err := f.w.Step(sim.Command{Name: name, Value: signal.Num(value)}); err != nil {
		f.Fatal(err)
	}
}

// until flies while a signal is on the same side of a value as it is now.
func (f flight) until(name string, value float64) {
	f.Helper()
	s := must(f.w.Resolve(name))
	below := func() bool { return s.Read(f.w.Find(sim.Active)).Num < value }
	for was := below(); below() == was; f.w.Advance(1) {
		if f.w.Time() > 3000 || f.w.Find(sim.Active).Destroyed() {
			f.Fatalf("%s never passed %g: %v", name, value, f.w.Log(0))
		}
	}
}

func TestOspreyReachesOrbit(t *testing.T) {
	c := must(Load())
	s := must(c.Scenario("krpc-orbit"))
	s.Vessels[0].Pilot = "ascent"
	flight{t, must(c.World(s))}.until("orbit.periapsis", 70000)
}

// Straight up and down is harder than the tutorial's arc, and the parachute opens as late.
func TestDipperLandsUnderItsParachute(t *testing.T) {
	heavy := strings.Replace(builtIn("crafts/dipper.craft"), "mk1-3pod", "Mark1-2Pod", 1) // the tutorial's own pod
	for _, name := range []string{"krpc-hop", save(t, t.TempDir(), "heavy.craft", heavy)} {
		flight{t, must(must(Load()).Open(name))}.hop()
	}
}

func (f flight) hop() {
	f.set("control.sas", 1)
	f.set("control.throttle", 1)
	f.set("control.stage", 1)
	f.until("resource.SolidFuel.amount", 0.1)
	f.set("control.stage", 1)
	f.until("orbit.apoapsis", 100000)
	f.set("control.throttle", 0)
	f.set("control.stage", 1)
	f.set("control.sas", 0)
	f.until("flight.radarAltitude", 1000)
	f.set("control.stage", 1)
	f.until("flight.radarAltitude", 20)
	near(f, "speed under the canopy", read(f.w, sim.Active, "flight.verticalSpeed").Num, -5, 1.5)
	f.until("flight.verticalSpeed", -0.1)
	if v := f.w.Find(sim.Active); len(v.Parts) != 2 {
		f.Errorf("%d parts landed: %v", len(v.Parts), f.w.Log(0))
	}
}

// A leg's foot must be the lowest point, whatever the slant of its attach node.
func TestLandersStandOnStockLegs(t *testing.T) {
	for _, leg := range []string{"miniLandingLeg", "landingLeg1", "landingLeg1-2"} {
		c := must(Load())
		w := must(c.Open(save(t, t.TempDir(), "x.craft", `CRAFT { PART { part = mk1pod_v2 } PART { id = tank; part = fuelTankSmall }
			PART { part = liquidEngineMini_v2 } PART { id = leg; part = `+leg+`; parent = tank; height = -0.5; symmetry = 4 } }`)))
		f := flight{t, w}
		f.set("control.pitch", 0.01) // wakes it
		for range 500 {
			w.Advance(1)
		}
		v, load := w.Find(sim.Active), 0.0
		for _, wheel := range v.Wheels {
			load += wheel.Contact.Load
		}
		near(t, leg+": share of the weight", load/v.Mass.Total/9.81, 1, 0.02)
		near(t, leg+": pitch", read(w, sim.Active, "flight.pitch").Num, 90, 1)
	}
}

func TestSideMountedStandInsStayUpright(t *testing.T) {
	c := must(Load())
	for _, name := range c.PartNames() {
		def := must(c.Part(name))
		if !IsStandIn(def.Config) || !def.Surface.Placed() || math.Abs(def.Surface.Dir.X) > 0.9 {
			continue
		}
		b := must(craft(t, c, "CRAFT { PART { part = fuelTank } PART { part = "+name+"; at = surface } }"))
		nose := b.Parts[1].Rot.Rotate(geom.V(1, 0, 0))
		if nose.X < 0.8 || math.Abs(nose.Z) > 1e-9 {
			t.Errorf("%s points along %.2f", name, nose)
		}
	}
}
