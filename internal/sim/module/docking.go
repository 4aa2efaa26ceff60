package module

import (
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// DockingPort joins its vessel to another whose port comes close, and parts from whatever is at its node.
type DockingPort struct {
	part.Base
	Type      string  `cfg:"nodeType"` // ports that share a name in this list fit
	Node      string  `cfg:"referenceAttachNode"`
	Transform string  `cfg:"nodeTransformName"`
	Range     float64 `cfg:"acquireRange" unit:"m" range:"0,10"`
	Facing    float64 `cfg:"acquireMinFwdDot" range:"0,1"`
	Speed     float64 `cfg:"acquireMaxSpeed" unit:"m/s" range:"0,1e3"`
	Force     float64 `cfg:"undockEjectionForce,kN" unit:"N" range:"0,1e12"`
	Shy       bool    `cfg:"disengaged" field:",persist"`
	Docked    bool    `field:"docked" gui:"Docked" category:"Docking"`

	dock   part.Dock
	undock *part.Event
}

func newDockingPort() part.Module {
	return &DockingPort{Type: "size1", Node: "top", Transform: "dockingNode", Range: 0.5, Facing: 0.7, Speed: 2, Force: 10000}
}

// OnAwake declares the event. A craft may put it in a stage.
func (d *DockingPort) OnAwake() {
	d.undock = d.AddEvent("Undock", "Undock", func() {
		for _, joint := range d.Joints() {
			d.Part.Assembly.Break(joint, d.Force*ejectionTime)
		}
		d.Logf("Undocked")
	}, "UndockAction", "DecoupleAction")
	d.undock.AllowStaging, d.undock.IsDefault, d.undock.GUIIcon, d.undock.Category = true, true, "decoupler", "Docking"
}

// OnLayout finds the port's face: its transform, or its node, or else the top of its part.
func (d *DockingPort) OnLayout() {
	p := d.Part
	face := part.Transform{Pos: p.Shape.Center.Add(geom.V(p.Shape.Size.X/2, 0, 0)), Forward: geom.V(1, 0, 0)}
	if n := part.FindNode(p.AttachNodes(), d.Node); n != nil && n.Placed() {
		face.Pos, face.Forward = n.Pos, n.Dir
	}
	face = p.Transforms(d.Transform, face)[0]
	types := strings.FieldsFunc(d.Type, func(r rune) bool { return r == ',' || r == ' ' })
	d.dock = part.Dock{Part: p, Node: d.node(), Types: types, At: face.Pos, Out: face.Forward, Range: d.Range, Facing: d.Facing, Speed: d.Speed, Shy: &d.Shy}
	d.Docked = len(d.Joints()) > 0
	d.undock.Active, d.Shy = d.Docked, d.Shy || d.Docked
}

// node is never empty, since that would mean a surface joint.
func (d *DockingPort) node() string {
	if d.Node == "" {
		return "top"
	}
	return d.Node
}

// Joints implements part.Separator.
func (d *DockingPort) Joints() []*part.Part { return d.Part.Joints(d.node()) }

// Dock implements part.Port.
func (d *DockingPort) Dock() *part.Dock {
	if d.Docked {
		return nil
	}
	return &d.dock
}
