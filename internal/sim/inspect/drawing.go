// Package inspect describes an assembly for people: a drawing of it, and the action menu of each
// part. It changes nothing, and what it returns shares nothing that a tick changes.
//
// Vectors are in the assembly's frame: x to the nose, y right, z to the belly. Units are SI.
package inspect

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Drawing is all that is needed to draw an assembly.
type Drawing struct {
	Name   string             `json:"name"`
	Type   string             `json:"type"` // "rocket" or "aircraft"
	Mass   float64            `json:"mass"`
	Center [3]float64         `json:"center"` // of mass
	Parts  []Outline          `json:"parts,omitzero"`
	Arrows []Arrow            `json:"arrows"`
	Glow   map[string]float64 `json:"glow"` // 0…1, for the parts that glow
}

// Outline is where a part is, and what it looks like.
type Outline struct {
	ID       string     `json:"id"`
	Name     string     `json:"name"`
	Title    string     `json:"title"`
	Parent   string     `json:"parent,omitempty"`
	Target   string     `json:"target,omitempty"`
	Kind     string     `json:"kind"`
	Position [3]float64 `json:"position"`
	Rotation [4]float64 `json:"rotation"` // x, y, z, w
	Mirror   [3]float64 `json:"mirror"`
	Shape    Shape      `json:"shape"`
	Wheel    *Wheel     `json:"wheel,omitempty"`
}

// Wheel is a part's wheel or foot, in the part's frame.
type Wheel struct {
	Hub    [3]float64 `json:"hub"` // when it is down, with no load
	Axle   [3]float64 `json:"axle"`
	Radius float64    `json:"radius"`
	Rolls  bool       `json:"rolls"`
	Down   float64    `json:"down"` // 0 is stowed and 1 down, in eighths
}

// Shape is a box or a cut cone along x, in the part's frame.
type Shape struct {
	Center [3]float64 `json:"center"`
	Size   [3]float64 `json:"size"`
	Box    bool       `json:"box"`
	Top    float64    `json:"top"` // the radii of a cone
	Bottom float64    `json:"bottom"`
	Root   [3]float64 `json:"root"` // the point by which it is fixed to a surface
}

// Arrow is a force that a module puts on its part.
type Arrow struct {
	Part  string     `json:"part"`
	Kind  string     `json:"kind"`
	At    [3]float64 `json:"at"`
	Force [3]float64 `json:"force"`
}

// maxArrows bounds a drawing's arrows. A part's menu has all of its own.
const maxArrows = 256

// Draw describes an assembly as it is now, with its strongest forces.
func Draw(a *part.Assembly) *Drawing {
	d := &Drawing{Name: a.Name, Type: "rocket", Parts: make([]Outline, len(a.Parts)), Arrows: []Arrow{}, Glow: map[string]float64{}}
	if len(a.Parts) > 0 {
		d.Mass, d.Center = a.Mass.Total, a.Mass.Center.Array()
	}
	kinds, wheels := map[*part.Def]string{}, map[*part.Part]*Wheel{}
	for _, w := range a.Wheels {
		local := func(v geom.Vec) [3]float64 { return w.Part.Rot.Unrotate(v).Mul(w.Part.Mirror).Array() }
		wheels[w.Part] = &Wheel{local(w.Hub.Sub(w.Part.Pos)), local(w.Strut.Cross(w.Heading)), w.Radius, w.Rolls, math.Round(8*w.Position) / 8}
	}
	for i, p := range a.Parts {
		if kinds[p.Def] == "" {
			kinds[p.Def] = Kind(p.Def)
		}
		d.Parts[i] = Outline{
			ID: p.ID, Name: p.Def.Name, Title: p.Def.Title, Parent: p.ParentID, Target: p.TargetID, Kind: kinds[p.Def], Wheel: wheels[p],
			Shape: Shape{p.Shape.Center.Array(), p.Shape.Size.Array(), p.Shape.Box, p.Shape.Top, p.Shape.Bottom, p.Def.Surface.Pos.Array()},
		}
		d.Parts[i].Place(&p.Placement)
		d.Arrows = appendArrows(d.Arrows, p)
		if glow := p.Glow(); glow > 0 {
			d.Glow[p.ID] = glow
		}
	}
	if len(d.Arrows) > maxArrows {
		strength := func(a *Arrow) float64 { return a.Force[0]*a.Force[0] + a.Force[1]*a.Force[1] + a.Force[2]*a.Force[2] }
		slices.SortFunc(d.Arrows, func(a, b Arrow) int { return cmp.Compare(strength(&b), strength(&a)) })
		d.Arrows = d.Arrows[:maxArrows]
	}
	return d
}

// Place sets the outline's pose.
func (o *Outline) Place(p *part.Placement) {
	o.Position, o.Rotation, o.Mirror = p.Pos.Array(), [4]float64{p.Rot.X, p.Rot.Y, p.Rot.Z, p.Rot.W}, p.Mirror.Array()
}

func appendArrows(list []Arrow, p *part.Part) []Arrow {
	for _, m := range p.Modules {
		for _, a := range part.ArrowsOf(m) {
			if a.Force != (geom.Vec{}) && a.Force.Finite() && a.At.Finite() {
				list = append(list, Arrow{p.ID, a.Kind, a.At.Array(), a.Force.Array()})
			}
		}
	}
	return list
}

// Layout is a text that changes whenever the parts or their places do, or a wheel folds.
func (d *Drawing) Layout() string {
	hash := fnv.New64a()
	var b []byte
	for i := range d.Parts {
		o := &d.Parts[i]
		b = b[:0]
		for _, s := range [...]string{o.ID, o.Name, o.Parent, o.Target} {
			b = append(append(b, s...), 0)
		}
		for _, numbers := range [...][]float64{o.Position[:], o.Rotation[:], o.Mirror[:], o.Shape.Size[:]} {
			for _, x := range numbers {
				b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
			}
		}
		if o.Wheel != nil {
			b = append(b, byte(8*o.Wheel.Down))
		}
		_, _ = hash.Write(b) // a hash never fails
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// kinds go by words in the names of a part's modules, so that they suit a mod's modules too. The first match wins.
var kinds = []struct {
	kind  string
	words []string
}{
	{"locomotive", []string{"ModuleTraction"}},
	{"wagon", []string{"ModuleRailWagon"}},
	{"bogie", []string{"ModuleRailBogie"}},
	{"coupler", []string{"ModuleRailCoupler"}},
	{"pantograph", []string{"ModulePantograph"}},
	{"engine", []string{"Engine"}},
	{"command", []string{"ModuleCommand"}},
	{"parachute", []string{"Parachute", "RealChute"}},
	{"gear", []string{"ModuleWheel", "LandingGear", "LandingLeg"}},
	{"clamp", []string{"LaunchClamp"}},
	{"decoupler", []string{"Decouple"}},
	{"port", []string{"Docking"}},
	{"shield", []string{"Ablator"}},
	{"control", []string{"ControlSurface"}},
	{"wing", []string{"Lift"}},
	{"intake", []string{"Intake"}},
	{"solar", []string{"Solar"}},
	{"rcs", []string{"RCS"}},
	{"line", []string{"CModule"}},
	{"valve", []string{"ModulePipe"}},
	{"battery", []string{"CircuitBattery", "CircuitSupply", "Generator"}},
	{"switch", []string{"CircuitSwitch", "CircuitBreaker"}},
}

// wagons are the kinds of wagon, by style.
var wagons = map[string]string{"hopper": "hopper", "tank": "tanker", "box": "boxcar", "flat": "flatcar", "coach": "coach"}

// Kind sorts a part by what it is for, to choose how it is drawn.
func Kind(def *part.Def) string {
	fuelled := false
	for _, t := range def.Tanks {
		fuelled = fuelled || t.Def.Density*t.Max > 0
	}
	for _, k := range kinds {
		for _, m := range def.Modules {
			if name := m.Get("name"); !slices.ContainsFunc(k.words, func(w string) bool { return strings.Contains(name, w) }) {
				continue
			}
			if k.kind == "wagon" {
				return cmp.Or(wagons[strings.ToLower(m.Get("style"))], "boxcar")
			}
			if k.kind == "decoupler" && fuelled {
				return "tank"
			} else if k.kind != "engine" {
				return k.kind
			}
			for _, propellant := range m.Children("PROPELLANT") {
				if propellant.Get("name") == "IntakeAir" {
					return "jet"
				}
			}
			if fuelled {
				return "booster"
			}
			return "engine"
		}
	}
	switch {
	case def.Propels: // by a module whose name does not show it
		return "engine"
	case fuelled:
		return "tank"
	case len(def.Tanks) > 0:
		return "battery"
	}
	return "structure"
}
