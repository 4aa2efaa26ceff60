package part_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// spy records its hooks and events.
type spy struct {
	part.Base
	Label  string         `cfg:"label"`
	Count  int            `cfg:"count" field:",persist,control" range:"0,9" unit:"laps" gui:"Count" format:"D2" category:"Test"`
	Angle  float64        `cfg:"angle,deg" field:"lean" unit:"deg"`
	Offset cfg.Vector3    `cfg:"offset" field:",persist"`
	Curve  cfg.FloatCurve `cfg:"curve" field:",persist"`
	Auto   bool           `cfg:"auto"`

	calls *[]string
	extra string
}

func (s *spy) note(what string) { *s.calls = append(*s.calls, s.Part.ID+"."+what) }

func (s *spy) OnAwake() {
	s.note("OnAwake")
	ping := s.AddEvent("Ping", "Ping it", func() { s.note("Ping") }, "PingAction")
	ping.IsDefault, ping.GUIIcon, ping.Category = true, "bell", "Test"
	s.AddEvent("Fire", "", func() { s.note("Fire") }).AllowStaging = true
}

func (s *spy) OnLoad(n *cfg.Node) error {
	s.note(fmt.Sprint("OnLoad ", s.Count))
	s.extra = n.Child("EXTRA").Get("text")
	return nil
}
func (s *spy) OnStart(state part.StartState) { s.note(fmt.Sprint("OnStart ", state)) }
func (s *spy) Update(float64)                { s.note("Update") }
func (s *spy) OnUpdate(float64)              { s.note("OnUpdate") }
func (s *spy) FixedUpdate(float64)           { s.note("FixedUpdate") }
func (s *spy) OnFixedUpdate(float64)         { s.note("OnFixedUpdate") }
func (s *spy) OnDestroy()                    { s.note("OnDestroy") }
func (s *spy) OnSave(n *cfg.Node) {
	s.note("OnSave " + n.Get("count"))
	n.AddNode("EXTRA").Add("text", s.extra)
}

type bench struct {
	*testing.T
	lib   *part.Library
	defs  map[string]*part.Def
	calls []string
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, defs: map[string]*part.Def{}}
	b.lib = part.NewLibrary(part.Types{"Spy": func() part.Module { return &spy{calls: &b.calls} }})
	if err := b.lib.Load(b.parse("RESOURCE_DEFINITION { name = Water; density = 0.002 }").Nodes[0]); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) parse(text string) *cfg.Node {
	n, _, err := cfg.Parse("test.cfg", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		b.Fatal(err)
	}
	return n
}

// at places a part, defined by the body of a PART, on a parent and with a craft's overrides.
func (b *bench) at(id, parent, def, saved string) part.Placement {
	d, err := part.LoadDef(b.parse("name = "+id+"; mass = 1; rescaleFactor = 1;"+def), b.lib)
	if err != nil {
		b.Fatal(err)
	}
	b.defs[id] = d
	return part.Placement{ID: id, ParentID: parent, Def: d, Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Saved: b.parse(saved)}
}

func (b *bench) build(state part.StartState, parts ...part.Placement) *part.Assembly {
	b.calls = nil
	a, err := part.Build(&part.Blueprint{Parts: parts}, state)
	if err != nil {
		b.Fatal(err)
	}
	return a
}

func (b *bench) expect(want ...string) {
	b.Helper()
	if diff := cmp.Diff(want, b.calls); diff != "" {
		b.Errorf("calls (-want +got):\n%s", diff)
	}
	b.calls = nil
}

const aSpy = "MODULE { name = Spy; count = 1 }"

func TestHooksRunInOrder(t *testing.T) {
	b := newBench(t)
	a := b.build(part.Landed|part.PreLaunch,
		b.at("a", "", aSpy, ""), b.at("b", "a", aSpy, "MODULE { name = Spy; count = 2; stagingEnabled = True }"))
	b.expect("a.OnAwake", "a.OnLoad 1", "b.OnAwake", "b.OnLoad 1", "b.OnLoad 2", "a.OnStart 6", "b.OnStart 6")

	a.Update(0.02) // b waits for its stage, so it is not active
	b.expect("a.Update", "a.OnUpdate", "b.Update", "a.FixedUpdate", "a.OnFixedUpdate", "b.FixedUpdate")

	a.FireStage() // a's event allows staging, but nobody asked for it
	b.expect("b.Fire")
	a.Update(0.02)
	b.expect("a.Update", "a.OnUpdate", "b.Update", "b.OnUpdate", "a.FixedUpdate", "a.OnFixedUpdate", "b.FixedUpdate", "b.OnFixedUpdate")

	if err := a.Save(new(cfg.Node)); err != nil {
		t.Fatal(err)
	}
	b.expect("a.OnSave 1", "b.OnSave 2")
	a.Parts[1].Destroy()
	a.Separate()
	b.expect("b.OnDestroy")
	a.Close()
	b.expect("a.OnDestroy")
}

func TestEventsSpreadThroughTheAssembly(t *testing.T) {
	b := newBench(t)
	a := b.build(part.Editor, b.at("a", "", aSpy, ""), b.at("b", "a", aSpy, ""), b.at("c", "b", aSpy+aSpy, ""),
		b.at("d", "a", aSpy, "MODULE { name = Spy; ACTIONS { PingAction { actionGroup = Gear, Custom03 } } }"))
	b.calls = nil
	a.Parts[2].Module("Spy_2").Common().Event("Ping").Active = false
	if ran := a.Parts[1].SendEvent("Ping"); ran != 4 {
		t.Errorf("%d events ran", ran)
	}
	b.expect("b.Ping", "a.Ping", "c.Ping", "d.Ping")
	if owner, e := a.Parts[2].DefaultEvent(); owner.Key != "Spy" || e.GUIName != "Ping it" {
		t.Errorf("default event %v of %s", e, owner.Key)
	}
	a.FireGroup(1 << 9)
	b.expect("d.Ping")
	if a.Controllable() || a.Flight.Place != nil {
		t.Error("an assembly with no command module that is not a vessel should be neither")
	}
}

func TestFieldsAndTheirAttributes(t *testing.T) {
	b := newBench(t)
	m := b.build(part.Editor, b.at("a", "", "MODULE { name = Spy; count = 3; angle = 90; label = x }", "")).Parts[0].Modules[0].Common()
	want := part.FieldAttributes{Name: "count", Persistent: true, GUIActive: true, GUIName: "Count", GUIUnits: "laps", GUIFormat: "D2", Category: "Test"}
	count := m.Field("count")
	if count.FieldAttributes != want || !count.Info.Control || count.Info.Max != 9 {
		t.Errorf("count: %+v", count)
	}
	m.Write(count, signal.Num(7))
	if got := fmt.Sprint(m.Read(count), m.Read(m.Field("lean")), m.Read(m.Field("label"))); got != "7 90 x" {
		t.Errorf("values: %s", got)
	}
}

func TestSavingKeepsStateChangesAndWhatIsNotUnderstood(t *testing.T) {
	b := newBench(t)
	a := b.build(part.Editor, b.at("a", "", aSpy+"MODULE { name = Foreign; power = 9 }", `MODULE { name = Stray; n = 1 }
		MODULE { name = Foreign; mood = good; INNER { deep = yes } }
		MODULE { name = Spy; label = mine; offset = 1,2,3; curve { key = 0 1; key = 2 5 } EXTRA { text = hello } }`))
	m := a.Parts[0].Modules[0].(*spy)
	m.Count, m.Event("Ping").GUIName, m.Field("count").GUIUnits = 5, "Renamed", "turns"
	m.Auto, m.Field("auto").Persistent = true, true
	m.Angle = 1 // not persistent

	var first, second cfg.Node
	if err := a.Save(&first); err != nil {
		t.Fatal(err)
	}
	restored, err := part.Restore(b.parse(string(first.Append(nil))), b.defs, part.Editor)
	if err != nil || restored.Save(&second) != nil {
		t.Fatal(err)
	}
	text := string(second.Append(nil))
	if diff := cmp.Diff(string(first.Append(nil)), text); diff != "" {
		t.Errorf("saved twice:\n%s", diff)
	}
	for _, kept := range []string{"name = Stray", "mood = good", "deep = yes"} {
		if strings.Count(text, kept) != 1 {
			t.Errorf("%q should be there once", kept)
		}
	}
	r := restored.Parts[0].Modules[0].(*spy)
	got := fmt.Sprintln(r.Count, r.Label, r.Offset, r.Curve.Evaluate(1), r.extra, r.Auto, r.Angle, r.Event("Ping").GUIName, r.Field("count").GUIUnits)
	if want := "5 mine {1 2 3} 3 hello true 0 Renamed turns\n"; got != want {
		t.Errorf("restored %q; want %q", got, want)
	}
	if names := b.defs["a"].Unsimulated(); fmt.Sprint(names) != "[Foreign]" {
		t.Errorf("unsimulated: %v", names)
	}
}

func TestTransformsAreMirroredAndDefault(t *testing.T) {
	b := newBench(t)
	twin := b.at("b", "a", "TRANSFORM { name = jet; position = 1, 2, 3; forward = 1, 0, 0 }", "")
	twin.Pos, twin.Mirror = geom.V(0, -5, 0), geom.V(1, -1, 1)
	p := b.build(part.Editor, b.at("a", "", "", ""), twin).Parts[1]
	if got := p.Transforms("jet")[0]; got.Pos != geom.V(2, -6, 3) || got.Forward != geom.V(0, -1, 0) {
		t.Errorf("mirrored: %+v", got)
	}
	if got := p.Transforms("other", part.Transform{Pos: geom.V(0, 1, 0)}); got[0].Pos != geom.V(0, -6, 0) {
		t.Errorf("default: %+v", got)
	}
}

func TestMassAndInertiaOfADumbbell(t *testing.T) {
	b := newBench(t)
	const cube = "SHAPE { length = 1; width = 1; depth = 1 }"
	far := b.at("b", "a", cube+"RESOURCE { name = Water; amount = 1000; maxAmount = 1000 }", "")
	far.Pos = geom.V(4, 0, 0)
	a := b.build(part.Editor, b.at("a", "", cube, ""), far)
	check := func(total, center, pitch float64) {
		t.Helper()
		m := a.Mass
		if got := geom.V(m.Total-total, m.Center.X-center, m.Inertia.YY-pitch); got.Len() > 1e-9 || m.Inertia.XX-total/6 > 1e-9 {
			t.Errorf("mass %+v; want %g kg at %g m, with %g kg·m²", m, total, center, pitch)
		}
	}
	check(4000, 3, 1000*9+3000*1+4000.0/6)
	if got := a.Parts[0].RequestResource("Water", 5000); got != 1000 {
		t.Errorf("drew %g", got)
	}
	a.Settle(0.02)
	check(2000, 2, 2*1000*4+2000.0/6)
	if got := a.Parts[0].RequestResource("Water", -1); got != -1 {
		t.Errorf("produced %g", got)
	}
}

func TestShapesFromAttachNodes(t *testing.T) {
	b := newBench(t)
	for def, want := range map[string]geom.Vec{
		"node_stack_top = 0,1,0, 0,1,0, 2; node_stack_bottom = 0,-2,0, 0,-1,0, 2":                             {X: 3, Y: 2.5, Z: 2.5},
		"node_stack_top = 0,1,0, 0,1,0; node_stack_bottom = 0,-1,0, 0,-1,0; rescaleFactor = 1.25":             {X: 2.5, Y: 1.25, Z: 1.25},
		"node_stack_top = 0,1,0, 0,1,0, 2; node_stack_bottom = 0,-1,0, 0,-1,0, 2; node_attach = 1,0,0, 1,0,0": {X: 2, Y: 2, Z: 2},
		"node_stack_top = 0,1,0, 0,1,0; node_stack_bottom = 0,-1,0, 0,-1,0; bulkheadProfiles = size1p5, srf":  {X: 2, Y: 1.875, Z: 1.875},
		"DRAG_CUBE { cube = A, 1,1,1, 1,1,1, 1,1,1, 1,1,1, 1,1,1, 1,1,1, 0,0,0, 4,5,6 }":                      {X: 5, Y: 4, Z: 6},
	} {
		if d := b.at("a", "", def, "").Def; d.Shape(d.Nodes).Size != want {
			t.Errorf("%s: size %v; want %v", def, d.Shape(d.Nodes).Size, want)
		}
	}
}
