package gamedata

import (
	"math"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// onNode puts a part's node against its parent's, facing it.
func (l *layout) onNode(p *part.Placement, s, parent *partSpec) error {
	theirs, err := placedNode(parent.def, s.At, s.node.At("at"))
	if err != nil {
		return err
	}
	by := s.By
	if by == "" {
		facing := math.Inf(1)
		for _, n := range s.def.Nodes {
			if d := n.Dir.Dot(theirs.Dir); d < facing {
				by, facing = n.ID, d
			}
		}
	}
	mine, err := placedNode(s.def, by, s.node.At("by"))
	if err != nil {
		return err
	}
	if line, used := l.taken[[2]string{parent.ID, theirs.ID}]; used {
		return cfg.Errorf(s.node.Pos, "the node %q of %q is already used, at line %d; name another with `parent` and `at`", theirs.ID, parent.ID, line)
	}
	l.taken[[2]string{parent.ID, theirs.ID}], l.taken[[2]string{s.ID, mine.ID}] = s.node.Pos.Line, s.node.Pos.Line
	p.Node, p.ParentNode = mine.ID, theirs.ID
	p.Rot = geom.AxisAngle(theirs.Dir, s.Twist).Mul(geom.Between(mine.Dir, theirs.Dir.Neg()))
	p.Pos = theirs.Pos.Sub(p.Rot.Rotate(mine.Pos))
	return nil
}

func placedNode(def *part.Def, id string, pos cfg.Pos) (*part.AttachNode, error) {
	n := part.FindNode(def.Nodes, id)
	if n == nil {
		ids := []string{onSurface}
		for _, n := range def.Nodes {
			ids = append(ids, n.ID)
		}
		return nil, cfg.Errorf(pos, "%s has no node %q; it has: %s", def.Name, id, strings.Join(ids, ", "))
	}
	if !n.Placed() {
		return nil, cfg.Errorf(pos, "only the model of %s knows where its node %q is; use a craft saved by the game, or give the part a node_stack_ line", def.Name, id)
	}
	return n, nil
}

// onSide puts a part on the skin of its parent. Angle 0 is the parent's right side or, if the
// parent is itself on a surface, its outer side.
func onSide(p *part.Placement, s, parent *partSpec) {
	axis, out := geom.V(1, 0, 0), geom.V(0, 1, 0)
	if away := inward(parent.def).Neg().Across(axis).Unit(); strings.EqualFold(parent.At, onSurface) && !away.IsZero() {
		out = away
	}
	turn := geom.AxisAngle(axis, s.Angle+math.Atan2(out.Z, out.Y))
	out = turn.Rotate(geom.V(0, 1, 0))
	shape := parent.def.Shape(parent.def.Nodes)
	at := geom.V(s.Height, shape.Center.Y, shape.Center.Z).Along(out, skin(&shape, s.Height, out))
	p.Rot = geom.AxisAngle(out, s.Twist).Mul(turn).Mul(geom.Between(inward(s.def), geom.V(0, -1, 0)))
	p.Pos = at.Sub(p.Rot.Rotate(s.def.Surface.Pos))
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
