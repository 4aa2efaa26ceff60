package part

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Placement is one part of a Blueprint. Its tags are its form in a snapshot: SI, in the core's axes.
type Placement struct {
	ID         string       `cfg:"id,required"`
	ParentID   string       `cfg:"parent,omitempty"`
	Node       string       `cfg:"node,omitempty"`       // its own end of the joint; empty for a surface joint
	ParentNode string       `cfg:"parentNode,omitempty"` // the parent's end
	Pos        geom.Vec     `cfg:"position"`             // in the assembly's frame
	Rot        geom.Quat    `cfg:"rotation"`
	Mirror     geom.Vec     `cfg:"mirror"` // ±1 along each of its axes
	Stage      int          `cfg:"stage" range:"-1,999"`
	Priority   int          `cfg:"priority,omitempty" range:"-1000000,1000000"`
	ExtraMass  float64      `cfg:"extraMass,omitempty"` // kg that modules add to the part file's
	ExtraCost  float64      `cfg:"extraCost,omitempty"`
	MassShift  geom.Vec     `cfg:"massShift,omitempty"` // moves a physicsless part's mass to its parent
	TargetID   string       `cfg:"target,omitempty"`    // the far end of a fuel line or strut
	Symmetry   []string     `cfg:"twin"`
	Nodes      []AttachNode `cfg:"NODE"` // if a craft knows them better than the part file
	Former     *Former      // nil unless it is the reference part of a vessel that has docked
	Tag        string       `cfg:"tag,omitempty"` // the user's own name for it
	Source     cfg.Pos      `cfg:",pos"`

	Saved *cfg.Node // holds RESOURCE and MODULE nodes that override the part file's; may be nil

	Reversed bool `cfg:"reversed,omitempty"` // its surface joint belongs to the parent, since docking turned the tree round

	// What a tick uses lies together, from here to a Part's swing.
	Active      bool    `cfg:"active"`                    // it has been staged, or has nothing to stage
	Temperature float64 `cfg:"temperature" range:"0,1e9"` // K; 0 starts it at roomTemperature
	Skin        float64 `cfg:"skinTemperature" range:"0,1e9"`
	Heat        float64 `cfg:"heat,omitempty"` // J taken in since heat was last stepped
	Def         *Def
}

// Former is who a vessel was before it docked, and will be when it leaves. It must not be changed.
type Former struct {
	ID   string `cfg:"formerId,omitempty"`
	Name string `cfg:"formerName,omitempty"`
}

// AttachNodes returns the part's stack nodes.
func (p *Placement) AttachNodes() []AttachNode {
	if p.Nodes != nil {
		return p.Nodes
	}
	return p.Def.Nodes
}

// Part is one physical piece of an assembly.
type Part struct {
	Placement
	Assembly *Assembly // nil once the part is destroyed
	swing    *Swing    // nil without a gimbal

	Parent   *Part
	Children []*Part
	Target   *Part
	Shape    *Shape // shared with other parts
	Tanks    []resource.Tank
	Modules  []Module
	// Transfers are those into its tanks, oldest first.
	Transfers []Transfer

	rack   *Rack
	index  int32
	leaves int32 // the stage in which it is dropped, or −1
	taps   []*resource.Tap
}

// Swing is what a gimbal does to its part's thrust in this tick.
type Swing struct {
	Deflection geom.Vec // added to the thrust's unit direction
	Leverage   geom.Vec // the torque about each axis that it can make from each newton, in m
}

// Swing is zero for a part with no gimbal.
func (p *Part) Swing() (s Swing) {
	if p.swing != nil {
		s = *p.swing
	}
	return s
}

// Swung returns the part's Swing for a gimbal to set.
func (p *Part) Swung() *Swing {
	if p.swing == nil {
		p.swing = new(Swing)
	}
	return p.swing
}

// load makes a blank part into the one that a placement describes.
func (p *Part) load(pl *Placement, rack *Rack) error {
	p.Placement, p.rack, p.Shape = *pl, rack, pl.Def.Library.shared.shapes.of(pl.Def.Shape(pl.AttachNodes()))
	p.Temperature, p.Skin = cmp.Or(p.Temperature, roomTemperature), cmp.Or(p.Skin, roomTemperature)
	var err error
	if p.Tanks, err = loadTanks(p.Def.Tanks, p.Saved, p.Def.Library); err != nil {
		return err
	}
	if err := p.loadTransfers(); err != nil {
		return err
	}
	return p.loadModules()
}

// DryMass is in kg.
func (p *Placement) DryMass() float64 { return p.Def.Mass + p.ExtraMass }

// Mass includes the tanks' contents, in kg.
func (p *Part) Mass() float64 { return p.DryMass() + tankMass(p.Tanks) }

// Cost is the price with full tanks, less what they lack.
func (p *Part) Cost() float64 {
	cost := p.Def.Cost + p.ExtraCost
	for _, t := range p.Tanks {
		cost -= (t.Max - t.Amount) * t.Def.UnitCost
	}
	return max(0, cost)
}

// Activate turns on the part's OnUpdate and OnFixedUpdate hooks, as staging does.
func (p *Part) Activate() { p.Active = true }

// Flight returns the inputs and outputs of the present tick.
func (p *Part) Flight() *Flight { return &p.Assembly.Flight }

// Module finds a module by its Key, or returns nil.
func (p *Part) Module(key string) Module {
	if i := slices.IndexFunc(p.Modules, func(m Module) bool { return m.Common().Key == key }); i >= 0 {
		return p.Modules[i]
	}
	return nil
}

// Joints returns the joints at one of the part's nodes, each named by the part on its child side.
// The id "srf" is the part's own surface joint, and "*" is every joint.
func (p *Part) Joints(id string) []*Part {
	var joints []*Part
	if p.Parent != nil && (id == "*" || id == "srf" && p.Node == "" && !p.Reversed || p.Node != "" && SameNode(p.Node, id)) {
		joints = append(joints, p)
	}
	for _, c := range p.Children {
		if id == "*" || id == "srf" && c.Reversed || c.Node != "" && SameNode(c.ParentNode, id) {
			joints = append(joints, c)
		}
	}
	return joints
}

// walk visits p and then every part joined to it, nearest first, with the neighbour that led there.
func (p *Part) walk(visit func(q, from *Part)) {
	type hop struct{ to, from *Part }
	queue := append(make([]hop, 0, 32), hop{p, nil})
	for i := 0; i < len(queue); i++ {
		q, from := queue[i].to, queue[i].from
		visit(q, from)
		if q.Parent != nil && q.Parent != from {
			queue = append(queue, hop{q.Parent, q})
		}
		for _, c := range q.Children {
			if c != from {
				queue = append(queue, hop{c, q})
			}
		}
	}
}

// roles returns the enabled modules of the parts that are a T.
func roles[T any](parts ...*Part) []T {
	var found []T
	for _, p := range parts {
		for _, m := range p.Modules {
			if t, ok := m.(T); ok && m.Common().Enabled {
				found = append(found, t)
			}
		}
	}
	return found
}
