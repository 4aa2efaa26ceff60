package part

import (
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// sumHull adds up the parts' drag cubes, less the area that stack joints hide.
func (a *Assembly) sumHull() {
	whole := make([][6]aero.Face, len(a.Parts))
	for i, p := range a.Parts {
		if whole[i] = p.Shape.faces(); len(p.Def.Cubes) > 0 {
			whole[i] = p.Def.Cubes[0].Faces
		}
	}
	open := slices.Clone(whole)
	for i, p := range a.Parts {
		if p.Parent == nil || p.Node == "" {
			continue
		}
		_, outward := p.Joint()
		k, mine, theirs := p.Parent.index, aero.FaceToward(p.Rot.Unrotate(outward.Neg())), aero.FaceToward(p.Parent.Rot.Unrotate(outward))
		hidden := min(whole[i][mine].Area, whole[k][theirs].Area)
		open[i][mine].Area = max(0, open[i][mine].Area-hidden)
		open[k][theirs].Area = max(0, open[k][theirs].Area-hidden)
	}
	a.layHeat(open)
	var sum aero.Faces
	for i, p := range a.Parts {
		if !strings.EqualFold(p.Def.DragModel, "none") {
			sum.Add(&open[i], p.Rot, p.Point(p.Shape.Center.Add(p.Def.DragOffset)))
		}
	}
	a.Hull = aero.Hull{Faces: a.Reference.Def.Library.shared.hulls.of(sum)}
}

// Joint returns where p meets its parent, and the direction from the parent's side to p's.
func (p *Part) Joint() (at, outward geom.Vec) {
	apart := p.Point(p.Shape.Center).Sub(p.Parent.Point(p.Parent.Shape.Center))
	if p.Node == "" {
		at, outward = p.Point(p.Def.Surface.Pos), apart.Across(p.Parent.Direction(geom.V(1, 0, 0)))
	} else if n := FindNode(p.Parent.AttachNodes(), p.ParentNode); n != nil && n.Placed() {
		at, outward = p.Parent.Point(n.Pos), p.Parent.Direction(n.Dir)
		// Old parts have nodes that point inward, which the game once ignored.
		outward = outward.Scale(math.Copysign(1, outward.Dot(apart)))
	} else {
		at, outward = p.Pos, apart
	}
	if outward.Len() < 1e-6 {
		return at, p.Parent.Direction(geom.V(math.Copysign(1, apart.X), 0, 0))
	}
	return at, outward.Unit()
}
