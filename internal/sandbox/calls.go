package sandbox

import (
	"errors"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox/folder"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// gantryFunctions are the imports from "gantry".
var gantryFunctions = map[string]hostFunction{
	"input": {"ii", "i", func(g *guest, s []uint64) { copy(g.bytes(s[0], s[1]), g.input); s[0] = uint64(len(g.input)) }},
	"reply": {"ii", "", reply},
	"log":   {"iii", "", logLine},

	"activate":     {"i", "", func(g *guest, s []uint64) { g.actor(s[0], loading, "activate its part").Part.Activate() }},
	"destroy":      {"i", "", func(g *guest, s []uint64) { g.actor(s[0], flying, "destroy its part").Part.Destroy() }},
	"send_event":   {"iii", "", sendEvent},
	"attribute":    {"iiiiiiiii", "", setAttribute},
	"event_active": {"ii", "i", eventActive},
	"measure":      {"ii", "F", measure},
	"curve":        {"iiF", "F", curve},
	"transform":    {"iiiii", "i", transform},

	"tap":        {"iii", "i", func(g *guest, s []uint64) { s[0] = g.tap(g.actor(s[0], loading, "connect a resource"), s[1], s[2]) }},
	"flow":       {"iiiF", "F", flow},
	"propellant": {"iiiF", "i", propellant},
	"take":       {"iF", "F", take},
	"nozzles": {"iii", "", func(g *guest, s []uint64) {
		g.engine(s[0], loading, "name its nozzles").nozzleName = g.text(s[1], s[2])
	}},

	"file":        {"iiiii", "i", file},
	"setting":     {"ii", "i", setting},
	"set_setting": {"iiiiii", "i", setSetting},
}

// actor returns the module in a slot, if the present call may act for it in a way that needs that stage.
func (g *guest) actor(slot uint64, needs stage, action string) *Module {
	var m *Module
	if r := g.runner; r != nil && uint32(slot) < uint32(len(r.modules)) {
		m = r.modules[uint32(slot)]
	}
	switch {
	case m == nil:
		g.failf("it tried to %s before it was loaded, as in OnAwake, or for a module that is gone", action)
	case m != g.subject && (g.subject != nil || m.Part.Assembly != g.assembly):
		g.failf("it tried to %s for a module whose turn it is not", action)
	case g.stage < needs:
		g.failf("it tried to %s in %s, where it may not", action, [...]string{"OnSave", "OnLoad", "OnStart, OnLayout or OnDestroy"}[g.stage])
	}
	return m
}

func (g *guest) engine(slot uint64, needs stage, action string) *Engine {
	e := g.actor(slot, needs, action).engine
	if e == nil {
		g.failf("it tried to %s, but is not an engine", action)
	}
	return e
}

// amount reads a number of units.
func (g *guest) amount(bits uint64) float64 {
	f := math.Float64frombits(bits)
	if !(math.Abs(f) <= 1e15) {
		g.failf("it asked for %v units of a resource", f)
	}
	return f
}

// status is what a host function returns for an error, whose text it leaves as the input.
func (g *guest) status(err error) uint64 {
	const missing, refused = 1<<32 - 1, 1<<32 - 2
	switch {
	case err == nil:
		return 0
	case errors.Is(err, folder.ErrMissing):
		return missing
	}
	g.input = []byte(err.Error())
	return refused
}

func reply(g *guest, s []uint64) {
	if uint32(s[1]) > maxMessage {
		g.failf("it gave Gantry over %d kB at once", maxMessage>>10)
	}
	g.reply = append(g.reply[:0], g.bytes(s[0], s[1])...)
}

func logLine(g *guest, s []uint64) {
	g.charge(1000)
	if m, line := g.actor(s[0], looking, "log"), g.text(s[1], uint64(min(uint32(s[2]), maxLine))); g.stage > looking {
		m.log(line)
	}
}

func sendEvent(g *guest, s []uint64) {
	m, r := g.actor(s[0], flying, "send an event"), g.runner
	if g.charge(100 * len(g.assembly.Parts)); len(r.sent) == maxSent {
		g.failf("it sent over %d events at once; do they set each other off?", maxSent)
	}
	r.sent = append(r.sent, sending{m, g.text(s[1], s[2])})
}

func setAttribute(g *guest, s []uint64) {
	g.charge(500)
	m := g.actor(s[0], loading, "change an event or field")
	kind, name, key := g.text(s[1], s[2]), g.text(s[3], s[4]), g.text(s[5], s[6])
	var target any
	if kind == "EVENT" && m.Event(name) != nil {
		target = &m.Event(name).EventAttributes
	} else if kind == "FIELD" && m.Field(name) != nil {
		target = &m.Field(name).FieldAttributes
	}
	var n cfg.Node
	n.Add(key, clean(g.text(s[7], s[8])))
	n.Add("name", name)
	if target == nil || key == "isPersistant" || !slices.Contains(cfg.Keys(target), key) || cfg.Unmarshal(&n, target) != nil {
		g.failf("it tried to set %q of the %s %q, which cannot be done", clean(key), clean(kind), clean(name))
	}
}

func eventActive(g *guest, s []uint64) {
	events := g.actor(s[0], looking, "ask about an event").Events()
	s[0] = uint64(bit(uint32(s[1]) < uint32(len(events)) && events[uint32(s[1])].Active))
}

func measure(g *guest, s []uint64) {
	f := 0.0
	switch uint32(s[1]) {
	case 0:
		f = g.actor(s[0], looking, "weigh its part").Part.Mass()
	case 1:
		if place := g.actor(s[0], flying, "measure its height").Part.Flight().Place; place != nil {
			g.charge(1000)
			f = place.RadarAltitude()
		}
	case 2:
		f = g.actor(s[0], flying, "draw a random number").random()
	default:
		g.failf("it asked for the measure %d, which this Gantry does not have", uint32(s[1]))
	}
	s[0] = math.Float64bits(f)
}

// random follows from the part, the time and how many it has drawn at that time, so a save need not hold it.
func (m *Module) random() float64 {
	if now := m.runner.now; now != m.drawnAt {
		m.drawnAt, m.draws = now, 0
	}
	m.draws++
	x := mix(math.Float64bits(m.drawnAt)) + m.draws
	for _, name := range [...]string{m.Part.ID, m.Key} {
		for i := range len(name) {
			x = mix(x) + uint64(name[i])
		}
	}
	return float64(mix(x)>>11) / (1 << 53)
}

func curve(g *guest, s []uint64) {
	m, field := g.actor(s[0], looking, "read a curve"), int(uint32(s[1]))
	if field < 0 || field >= len(m.kind.Fields) || m.kind.Fields[field].Type != "curve" { // below 0 on a 32-bit machine
		g.failf("it read a curve that is not one of its fields")
	}
	x := math.Float64frombits(s[2])
	if math.IsNaN(x) {
		g.failf("it read its curve %s at NaN", m.kind.Fields[field].Name)
	}
	s[0] = math.Float64bits(m.data.Elem().Field(field).Addr().Interface().(*cfg.FloatCurve).Evaluate(x))
}

func transform(g *guest, s []uint64) {
	p := g.actor(s[0], arranging, "find a transform").Part
	g.charge(200 + 50*len(p.Def.Transforms))
	found := p.Transforms(g.text(s[1], s[2]), part.Transform{Forward: geom.V(1, 0, 0), Up: geom.V(0, 0, -1)})
	if i := uint32(s[3]); i < uint32(len(found)) {
		b := g.bytes(s[4], 72)
		putVec(b, 0, found[i].Pos)
		putVec(b, 24, found[i].Forward)
		putVec(b, 48, found[i].Up)
	}
	s[0] = uint64(len(found))
}
