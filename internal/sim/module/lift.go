package module

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// LiftingSurface is a wing or fin.
type LiftingSurface struct {
	part.Base
	Coefficient float64 `cfg:"deflectionLiftCoeff" range:"0,1e6" gui:"Lift rating" format:"F2" category:"Wing"`
	OwnDrag     bool    `cfg:"useInternalDragModel"`
	Square      bool    `cfg:"perpendicularOnly"`
	Transform   string  `cfg:"liftTransformName"`
	Axis        string  `cfg:"transformDir"`
	CurveSet    string  `cfg:"liftingSurfaceCurve"`
	Hideable    bool    `cfg:"nodeEnabled"` // it does nothing while a part is joined at Node
	Node        string  `cfg:"attachNodeName"`

	curves      *aero.Curves // nil unless a file gives some
	polar       *aero.Polar
	first, last int // its entries in the assembly's wings
}

func newLiftingSurface() part.Module { return &LiftingSurface{Coefficient: 1.5, OwnDrag: true} }

// OnLoad tabulates the curves.
func (l *LiftingSurface) OnLoad(n *cfg.Node) error {
	if !slices.ContainsFunc(n.Nodes, func(c *cfg.Node) bool { return strings.HasSuffix(strings.ToLower(c.Name), "curve") }) {
		l.polar = cmp.Or(l.polar, new(aero.Curves).Polar())
		return nil
	}
	l.curves = cmp.Or(l.curves, new(aero.Curves))
	if err := cfg.Unmarshal(n, l.curves); err != nil {
		return err
	}
	l.polar = l.curves.Polar()
	return nil
}

// OnLayout adds the wing.
func (l *LiftingSurface) OnLayout() { l.lay(1) }

// lay adds a wing for each share of the area. By default the normal is the part file's z axis.
func (l *LiftingSurface) lay(shares ...float64) {
	normal, ok := map[string]geom.Vec{"X": {Y: 1}, "Y": {X: 1}}[strings.ToUpper(l.Axis)]
	if !ok {
		normal = geom.V(0, 0, -1)
	}
	t := l.Part.Transforms(l.Transform, part.Transform{Pos: l.Part.Def.LiftOffset, Up: normal})[0]
	wings := &l.Part.Assembly.Wings
	l.first = len(wings.List)
	// The game's other sets of curves are for the lift of blunt bodies, which the hull gives already.
	blunt := l.CurveSet != "" && l.CurveSet != "Default" && (l.curves == nil || l.curves.Lift.Len() == 0)
	idle := blunt || l.Hideable && len(l.Part.Joints(l.Node)) > 0
	for _, share := range shares {
		if idle {
			share = 0
		}
		w := aero.Wing{Polar: l.polar, At: t.Pos, Normal: t.Up, Lift: share * l.Coefficient * aero.LiftArea}
		if l.OwnDrag {
			w.Drag = share * l.Coefficient * aero.DragArea
		}
		if l.Square {
			w.Square = 1
		}
		l.last = wings.Add(w)
	}
}

func (l *LiftingSurface) wings() []aero.Wing { return l.Part.Assembly.Wings.List[l.first : l.last+1] }

// Arrows shows its lift and drag.
func (l *LiftingSurface) Arrows() []part.Arrow {
	own := aero.Wings{List: slices.Clone(l.wings())}
	return l.Part.AirArrows(own.List[0].At, own.Load)
}
