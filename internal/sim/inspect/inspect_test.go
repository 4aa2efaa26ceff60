package inspect_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// lamp renames one event, hides another, and shows a field only while it is on.
type lamp struct {
	part.Base
	Level   float64 `cfg:"level" field:",persist,control" range:"0," gui:"Brightness" format:"P0" category:"Light"`
	Angle   float64 `cfg:"angle,deg" unit:"deg" gui:"Beam" format:"F1" category:"Optics"`
	Strikes int     `cfg:"strikes" field:",persist" gui:"Strikes" format:"D4"`
	Secret  float64 `cfg:"secret"`
}

func (l *lamp) OnAwake() {
	on, blink := l.AddEvent("Switch", "Turn on", nil), l.AddEvent("Blink", "Blink", func() {})
	l.AddEvent("Hidden", "", func() {})
	on.IsDefault, on.GUIIcon, blink.Active = true, "light", false
	on.Run = func() {
		l.Strikes++
		on.GUIName, blink.Active, l.Field("angle").GUIActive = "Turn off", true, false
	}
}

func lamps(t *testing.T) *part.Part {
	root, _, err := cfg.Parse("lamp.cfg", []byte(`name = lamp
		mass = 0.01
		MODULE { name = ModuleLamp }
		MODULE { name = ModuleLamp
			level = 0.25
			angle = 30 }
		MODULE { name = ModuleMystery }`))
	if err != nil {
		t.Fatal(err)
	}
	c := must(gamedata.Load())
	c.Library.Types = part.Types{"ModuleLamp": func() part.Module { return new(lamp) }}
	b := must(c.Craft("wren"))
	b.Parts = b.Parts[:1]
	b.Parts[0].Def, b.Parts[0].Saved = must(part.LoadDef(root, c.Library)), nil
	return must(part.Build(b, part.Flying)).Parts[0]
}

func lines(m *inspect.Menu) (list []string) {
	for _, g := range m.Groups {
		for _, f := range g.Fields {
			list = append(list, g.Category+": "+f.Name+" "+f.GUIName+" = "+f.Text+f.GUIUnits)
		}
		for _, e := range g.Events {
			list = append(list, g.Category+": "+e.Name+" ["+e.GUIIcon+"] "+e.GUIName)
		}
	}
	return list
}

func TestMenuFollowsItsModules(t *testing.T) {
	p := lamps(t)
	owner, event := p.DefaultEvent()
	owner.Fire(event)
	m := inspect.Open(p)
	if diff := cmp.Diff([]string{
		"Light: ModuleLamp.level Brightness = 0 %",
		"Light: ModuleLamp.strikes Strikes = 0000",
		"Light: ModuleLamp.Switch [light] Turn on",
		"Optics: ModuleLamp.angle Beam = 0.0deg",
		"Light 2: ModuleLamp_2.level Brightness = 25 %",
		"Light 2: ModuleLamp_2.strikes Strikes = 0001",
		"Light 2: ModuleLamp_2.Switch [light] Turn off",
		"Light 2: ModuleLamp_2.Blink [] Blink",
	}, lines(m)); diff != "" {
		t.Error(diff)
	}
	level := m.Groups[0].Fields[0]
	if m.Default != "ModuleLamp_2.Switch" || !slices.Equal(m.Unsimulated, []string{"ModuleMystery"}) || !level.Control || *level.Min != 0 || level.Max != nil {
		t.Errorf("%+v, %+v", m, level)
	}
}

func TestEditingMenuHasNoFlightState(t *testing.T) {
	if diff := cmp.Diff([]string{
		"Light: ModuleLamp.level Brightness = 0 %",
		"Optics: ModuleLamp.angle Beam = 0.0deg",
		"Light 2: ModuleLamp_2.level Brightness = 25 %",
		"Optics 2: ModuleLamp_2.angle Beam = 30.0deg",
	}, lines(inspect.OpenForEditing(lamps(t)))); diff != "" {
		t.Error(diff)
	}
}

// Two buttons called "Turn off" under one heading would leave the user guessing.
func TestBuiltInMenusAreUnambiguous(t *testing.T) {
	c := must(gamedata.Load())
	for _, name := range c.Names("CRAFT") {
		for _, p := range must(part.Build(must(c.Craft(name)), part.Flying)).Parts {
			for _, g := range inspect.Open(p).Groups {
				var labels []string
				for _, f := range g.Fields {
					labels = append(labels, f.GUIName)
				}
				for _, e := range g.Events {
					labels = append(labels, "event "+e.GUIName)
				}
				if len(slices.Compact(slices.Sorted(slices.Values(labels)))) != len(labels) {
					t.Errorf("%s of %s has under %s: %q", p.ID, name, g.Category, labels)
				}
			}
		}
	}
}

func TestViewOfAFlight(t *testing.T) {
	w := must(must(gamedata.Load()).Open("orbit"))
	pad := must(w.View().Drawing(sim.Active)).Layout()
	for range 500 {
		w.Advance(1)
	}
	before := must(w.Snapshot()).Append(nil)

	d, engine := must(w.View().Drawing(sim.Active)), must(w.View().Menu(sim.Active, "mainEngine"))
	thrust := must(w.View().Read(sim.Active, "vessel.thrust")).Num
	if len(engine.Arrows) != 1 || math.Abs(engine.Arrows[0].Force[0]/thrust-1) > 0.01 || !slices.Contains(d.Arrows, engine.Arrows[0]) {
		t.Errorf("arrows %+v; the thrust is %g N", engine.Arrows, thrust)
	}
	if d.Layout() == pad || d.Center[0] > -1 || d.Mass != must(w.View().Read(sim.Active, "vessel.mass")).Num {
		t.Errorf("layout %s, centre %v, mass %g", d.Layout(), d.Center, d.Mass)
	}
	if _, err := w.View().Menu(sim.Active, "clamp_1"); !errors.Is(err, sim.ErrNoPart) {
		t.Errorf("a clamp that was left on the pad: %v", err)
	}
	must(w.View().Copy(sim.Active))
	if !slices.Equal(before, must(w.Snapshot()).Append(nil)) {
		t.Error("looking changed the world")
	}

	if err := w.Apply(sim.Command{Name: "part.mainEngine." + engine.Default, Value: signal.Flag(true)}); err != nil {
		t.Fatal(err)
	}
	if after := must(w.View().Menu(sim.Active, "mainEngine")); engine.Default != "ModuleEngines.Shutdown" || after.Default != "ModuleEngines.Activate" {
		t.Errorf("the default was %q, then %q", engine.Default, after.Default)
	}
	if must(w.View().Drawing(sim.Active)).Layout() != d.Layout() {
		t.Error("the layout changed, though no part moved")
	}
}

func TestKinds(t *testing.T) {
	c := must(gamedata.Load())
	for name, want := range map[string]string{
		"gantry-pod": "command", "gantry-booster": "booster", "gantry-engine-main": "engine", "gantry-tank-2": "tank",
		"gantry-battery": "battery", "gantry-fin": "wing", "gantry-nose": "structure", "gantry-decoupler": "decoupler",
	} {
		if got := inspect.Kind(must(c.Part(name))); got != want {
			t.Errorf("%s is a %s; want %s", name, got, want)
		}
	}
}

// BenchmarkView1000 times what holds up the world, on 1,003 parts with 101 engines alight.
func BenchmarkView1000(b *testing.B) {
	c := must(gamedata.Load())
	text := `CRAFT { PART { part = gantry-pod } PART { id = core; part = gantry-tank-4 } PART { part = gantry-engine-main; stage = 0 }` +
		strings.Repeat(`PART { part = gantry-tank-4; parent = core; symmetry = 50 } PART { part = gantry-engine-main; stage = 0 }
			PART { part = gantry-fin; symmetry = 8 }`, 2) + "}"
	craft, _, err := c.ParseCraft("big", []byte(strings.ReplaceAll(text, ";", "\n")), part.MaxParts)
	w := sim.NewWorld(must(c.System("")), c.Library, sim.DefaultRate)
	v := must(w.Spawn(must(craft, err), &sim.Start{Altitude: new(5000.0), Speed: 100, Pilot: "ascent"}))
	for range 5 {
		w.Advance(1)
	}
	if len(v.Parts) != 1003 || v.Flight.Thrust == 0 {
		b.Fatalf("%d parts, %g N", len(v.Parts), v.Flight.Thrust)
	}
	for name, look := range map[string]func(){
		"drawing": func() { must(w.View().Drawing(sim.Active)) },
		"menu":    func() { must(w.View().Menu(sim.Active, "p3")) },
		"copy":    func() { must(w.View().Copy(sim.Active)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				look()
			}
		})
	}
}
