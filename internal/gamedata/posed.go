package gamedata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// poseSpec is the keys of a CRAFT's PART that is placed outright, as the editor saves it. Vectors
// are in the game's axes.
type poseSpec struct {
	Position  *geom.Vec         `cfg:"position"` // in the craft's frame
	Rotation  *geom.Quat        `cfg:"rotation"`
	Mirror    *geom.Vec         `cfg:"mirror"`
	ExtraMass float64           `cfg:"extraMass,t,omitempty" range:"-1e15,1e15"`
	ExtraCost float64           `cfg:"extraCost,omitempty" range:"-1e15,1e15"`
	Twins     string            `cfg:"twins,omitempty"`
	Reversed  bool              `cfg:"reversed,omitempty"` // its surface joint is its parent's, as docking can leave it
	Nodes     []part.AttachNode `cfg:"NODE"`               // in place of the part file's
}

// posed reports whether the part gives its own position, and refuses the keys that go with the other kind.
func (s *partSpec) posed() (bool, error) {
	if s.Position != nil {
		return true, s.refuse("a part with a position", "height", "angle", "twist", "offset", "symmetry")
	}
	if s.Nodes != nil {
		return false, cfg.Errorf(s.node.Pos, "NODE has no meaning on a part without a position")
	}
	return false, s.refuse("a part without a position", "rotation", "mirror", "extraMass", "extraCost", "twins", "reversed")
}

// pose adds a part where it says. Its at and by only name the joint.
func (l *layout) pose(s, parent *partSpec, p part.Placement) error {
	p.ID, p.Pos, p.Rot, p.Mirror = s.ID, part.FromGame(*s.Position), geom.Identity(), geom.V(1, 1, 1)
	if s.Rotation != nil {
		p.Rot = part.RotationFromGame(*s.Rotation)
	}
	if s.Mirror != nil {
		p.Mirror = part.FromGame(*s.Mirror)
	}
	p.ExtraMass, p.ExtraCost, p.Reversed = s.ExtraMass, s.ExtraCost, s.Reversed
	p.Symmetry = strings.FieldsFunc(s.Twins, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(s.Nodes) > 2*part.MaxEntries+1 || len(l.Parts) == part.MaxParts {
		return cfg.Errorf(s.node.Pos, "a part may have %d attach nodes, and a craft %d parts", 2*part.MaxEntries, part.MaxParts)
	}
	for _, n := range s.Nodes {
		n.Pos, n.Dir = part.FromGame(n.Pos), part.FromGame(n.Dir).Unit()
		if !(n.Size >= 0 && n.Size <= part.MaxSize) {
			return cfg.Errorf(s.node.Pos, "the size of the node %q is not from 0 to %g", n.ID, part.MaxSize)
		}
		p.Nodes = append(p.Nodes, n)
	}
	var err error
	if parent == nil {
		err = s.refuse("the first part, which is joined to nothing", "at", "by")
	} else {
		err = l.nameJoint(&p, s, parent)
	}
	s.copies, l.Parts = []int{len(l.Parts)}, append(l.Parts, p)
	return err
}

func (l *layout) nameJoint(p *part.Placement, s, parent *partSpec) error {
	if len(parent.copies) > 1 {
		return cfg.Errorf(s.node.At("position"), "a part with a position cannot be on %q, which symmetry repeats", parent.ID)
	}
	on := &l.Parts[parent.copies[0]]
	p.ParentID, p.Node = on.ID, s.By
	if !strings.EqualFold(s.At, onSurface) {
		p.ParentNode = s.At
	}
	// The nodes need not exist: a docking port has a joint at a node that only its module names.
	l.taken[[2]string{on.ID, p.ParentNode}], l.taken[[2]string{p.ID, p.Node}] = s.node.Pos.Line, s.node.Pos.Line
	return nil
}

// checkTwins refuses a twin that is not in the craft.
func (l *layout) checkTwins(s *partSpec) error {
	twins := l.Parts[s.copies[0]].Symmetry
	if i := slices.IndexFunc(twins, func(id string) bool { return l.byID[id] == nil }); i >= 0 {
		return cfg.Errorf(s.node.At("twins"), "no part has the id %q", twins[i])
	}
	return nil
}

// check finds the slips in a part, once all are placed. One with a position keeps its RESOURCE and
// MODULE nodes as a game's craft does, whatever is in them.
func (l *layout) check(c *Catalog, s *partSpec) error {
	if s.Position != nil {
		return cmp.Or(l.aim(s), l.checkTwins(s))
	}
	return cmp.Or(l.aim(s), c.checkOverrides(s))
}
