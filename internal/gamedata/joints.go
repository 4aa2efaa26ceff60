package gamedata

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The poses here are in the parent's frame. The editor uses them too, so that a joint means one thing.

// onNode joins a part to the parent's first copy.
func (l *layout) onNode(p *part.Placement, s, parent *partSpec) error {
	theirs, err := PlacedNode(&l.Parts[parent.copies[0]], s.At)
	if err != nil {
		return cfg.Errorf(s.node.At("at"), "%v", err)
	}
	mine, err := PlacedNode(p, cmp.Or(s.By, Facing(s.def.Nodes, theirs)))
	if err != nil {
		return cfg.Errorf(s.node.At("by"), "%v", err)
	}
	if line, used := l.taken[[2]string{parent.ID, theirs.ID}]; used {
		return cfg.Errorf(s.node.Pos, "the node %q of %q is already used, at line %d; name another with `parent` and `at`", theirs.ID, parent.ID, line)
	}
	l.taken[[2]string{parent.ID, theirs.ID}], l.taken[[2]string{s.ID, mine.ID}] = s.node.Pos.Line, s.node.Pos.Line
	pose := OnNode(mine, theirs, s.Twist)
	p.Node, p.ParentNode, p.Pos, p.Rot = mine.ID, theirs.ID, pose.Pos, pose.Rot
	return nil
}

// Facing names the node that most nearly faces another, or "" if there are none.
func Facing(nodes []part.AttachNode, theirs *part.AttachNode) (id string) {
	facing := math.Inf(1)
	for _, n := range nodes {
		if d := n.Dir.Dot(theirs.Dir); d < facing {
			id, facing = n.ID, d
		}
	}
	return id
}

// OnNode puts a part's node against its parent's, facing it.
func OnNode(mine, theirs *part.AttachNode, twist float64) geom.Pose {
	rot := geom.AxisAngle(theirs.Dir, twist).Mul(geom.Between(mine.Dir, theirs.Dir.Neg()))
	return geom.Pose{Pos: theirs.Pos.Sub(rot.Rotate(mine.Pos)), Rot: rot}
}

// PlacedNode finds a node whose position is known.
func PlacedNode(p *part.Placement, id string) (*part.AttachNode, error) {
	n := part.FindNode(p.AttachNodes(), id)
	if id == "" && len(p.AttachNodes()) == 0 {
		return nil, fmt.Errorf("%s has no stack nodes; attach it with `at = surface`", p.Def.Name)
	}
	if n == nil {
		ids := []string{onSurface}
		for _, n := range p.AttachNodes() {
			ids = append(ids, n.ID)
		}
		return nil, fmt.Errorf("%s has no node %q; it has: %s", p.Def.Name, id, strings.Join(ids, ", "))
	}
	if !n.Placed() {
		return nil, fmt.Errorf("only the model of %s knows where its node %q is; use a craft saved by the game, or give the part a node_stack_ line", p.Def.Name, id)
	}
	return n, nil
}

// ZeroAngle is where angles round a part start: at its right side or, if it is itself on a surface, at its outer side.
func ZeroAngle(p *part.Placement) float64 {
	if away := inward(p.Def).Neg().Across(geom.V(1, 0, 0)).Unit(); p.ParentID != "" && p.Node == "" && !away.IsZero() {
		return math.Atan2(away.Z, away.Y)
	}
	return 0
}

// OnSide puts a part on the skin of its parent, at an angle from the parent's right side towards its belly.
func OnSide(def *part.Def, parent *part.Placement, height, angle, twist float64) geom.Pose {
	turn := geom.AxisAngle(geom.V(1, 0, 0), angle)
	out := turn.Rotate(geom.V(0, 1, 0))
	shape := parent.Def.Shape(parent.AttachNodes())
	at := geom.V(height, shape.Center.Y, shape.Center.Z).Along(out, skin(&shape, height, out))
	rot := geom.AxisAngle(out, twist).Mul(turn).Mul(facing(inward(def)))
	return geom.Pose{Pos: at.Sub(rot.Rotate(def.Surface.Pos)), Rot: rot}
}

// facing turns a part so that its inward direction is to the left. One that slants, as a leg's does,
// is spun about the part's axis first, so that the part leans straight out and not sideways.
func facing(in geom.Vec) geom.Quat {
	spin := geom.Identity()
	if in.X != 0 && in.Z != 0 {
		spin = geom.AxisAngle(geom.V(1, 0, 0), math.Pi-math.Atan2(in.Z, in.Y))
	}
	return geom.Between(spin.Rotate(in), geom.V(0, -1, 0)).Mul(spin)
}

// inward is the direction, in a part's frame, of the surface that it is attached to. The game
// takes node_attach's direction to point there, except along z, where it points away.
func inward(def *part.Def) geom.Vec {
	if !def.Surface.Placed() {
		return geom.V(0, -1, 0)
	}
	return def.Surface.Dir.Mul(geom.V(1, 1, -1))
}

// skin is the distance from a shape's axis to its surface.
func skin(s *part.Shape, height float64, out geom.Vec) float64 {
	if s.Box {
		return 1 / max(2*math.Abs(out.Y)/s.Size.Y, 2*math.Abs(out.Z)/s.Size.Z)
	}
	return geom.Lerp(s.Bottom, s.Top, geom.Clamp((height-s.Center.X)/s.Size.X+0.5, 0, 1))
}

// mirrored reflects a part from right to left.
func mirrored(p part.Placement) part.Placement {
	p.Pos.Y, p.Mirror.Y, p.Rot.X, p.Rot.Z = -p.Pos.Y, -p.Mirror.Y, -p.Rot.X, -p.Rot.Z
	return p
}
