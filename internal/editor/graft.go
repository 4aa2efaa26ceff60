package editor

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Joint says where a part goes, in the words of a CRAFT's PART.
type Joint struct {
	Parent   string    `json:"parent"`
	At       string    `json:"at"` // the parent's node, or "surface"
	By       string    `json:"by"` // its own node; by default the free one that faces the parent's best
	Height   float64   `json:"height"`
	Angle    float64   `json:"angle"`
	Near     []float64 `json:"near"` // a point on the parent, in place of Height and Angle
	Twist    float64   `json:"twist"`
	Symmetry int       `json:"symmetry"` // copies round the parent
	Mirror   bool      `json:"mirror"`   // one on each side of it
}

// The steps that Near snaps to, so that a click gives a craft that flies straight.
const (
	heightStep = 0.05 // m
	angleStep  = 15 * geom.Degree
)

// place is where one copy of a part goes.
type place struct {
	parent, parentNode, node string
	frame                    frame
}

// places works out a joint on the parent and on each of its family. busy are the part's nodes that are in use.
func (t *tree) places(p *part.Placement, j *Joint, busy []string) ([]place, error) {
	parent, err := t.find(j.Parent)
	if err != nil {
		return nil, fmt.Errorf("parent: %w", err)
	}
	if !(math.Abs(j.Height) <= maxReach && math.Abs(j.Angle) <= 360 && math.Abs(j.Twist) <= 360) {
		return nil, fmt.Errorf("height is within ±%d m, and angle and twist within ±360°", maxReach)
	}
	var first place
	if j.At == "" || strings.EqualFold(j.At, "surface") {
		first, err = onSurface(p, parent, j)
	} else {
		first, err = t.onNode(p, parent, j, busy)
	}
	if err != nil {
		return nil, err
	}
	twins, err := j.twins(&first)
	if err != nil {
		return nil, err
	}
	var places []place
	for _, id := range t.family(j.Parent) {
		if on := t.part(id); first.parentNode == "" || part.FindNode(on.AttachNodes(), first.parentNode) != nil && t.occupant(on, first.parentNode) == "" {
			for _, twin := range twins {
				places = append(places, place{id, first.parentNode, first.node, frameOf(on).mul(twin)})
			}
		}
	}
	return places, nil
}

func onSurface(p, parent *part.Placement, j *Joint) (place, error) {
	height, angle := j.Height, j.Angle*geom.Degree+gamedata.ZeroAngle(parent)
	if j.Near != nil {
		near, err := vector("near", j.Near, part.MaxSize)
		if err != nil {
			return place{}, err
		}
		center := parent.Def.Shape(parent.AttachNodes()).Center
		near = frameOf(parent).inverse().point(near)
		height = math.Round(near.X/heightStep) * heightStep
		angle = math.Round(math.Atan2(near.Z-center.Z, near.Y-center.Y)/angleStep) * angleStep
	}
	return place{frame: unmirrored(gamedata.OnSide(p.Def, parent, height, angle, j.Twist*geom.Degree))}, nil
}

func (t *tree) onNode(p, parent *part.Placement, j *Joint, busy []string) (place, error) {
	theirs, err := gamedata.PlacedNode(parent, j.At)
	if err != nil {
		return place{}, err
	}
	if other := t.occupant(parent, theirs.ID); other != "" {
		return place{}, fmt.Errorf("the node %q of %q is taken by %q", theirs.ID, parent.ID, other)
	}
	free := slices.DeleteFunc(slices.Clone(p.AttachNodes()), func(n part.AttachNode) bool {
		return !n.Placed() || slices.ContainsFunc(busy, func(id string) bool { return part.SameNode(id, n.ID) })
	})
	by := cmp.Or(j.By, gamedata.Facing(free, theirs))
	if by == "" {
		return place{}, fmt.Errorf("%s has no free node; put it on a surface", p.Def.Title)
	}
	mine, err := gamedata.PlacedNode(p, by)
	if err != nil {
		return place{}, err
	}
	if part.FindNode(free, mine.ID) == nil {
		return place{}, fmt.Errorf("the node %q of %q is taken", mine.ID, p.ID)
	}
	return place{parentNode: theirs.ID, node: mine.ID, frame: unmirrored(gamedata.OnNode(mine, theirs, j.Twist*geom.Degree))}, nil
}

// twins repeats a place round its parent, or across it.
func (j *Joint) twins(first *place) ([]frame, error) {
	switch {
	case j.Symmetry < 0 || j.Symmetry > gamedata.MaxSymmetry:
		return nil, fmt.Errorf("symmetry is from 1 to %d", gamedata.MaxSymmetry)
	case j.Symmetry > 1 && j.Mirror:
		return nil, errors.New("give symmetry or mirror, not both")
	case (j.Symmetry > 1 || j.Mirror) && first.parentNode != "":
		return nil, errors.New("a node holds one part; symmetry and mirror are for a surface")
	case j.Mirror:
		return []frame{first.frame, frame{rot: geom.Identity(), mirror: geom.V(1, -1, 1)}.mul(first.frame)}, nil
	}
	frames := []frame{first.frame}
	for i := 1; i < j.Symmetry; i++ {
		turn := geom.AxisAngle(geom.V(1, 0, 0), 2*math.Pi*float64(i)/float64(j.Symmetry))
		frames = append(frames, unmirrored(geom.Pose{Rot: turn}).mul(first.frame))
	}
	return frames, nil
}

// graft puts a copy of a branch, which lists its root first, in each place. The first copy keeps its
// ids. It returns the copies of the root.
func (t *tree) graft(branch []part.Placement, places []place) ([]string, error) {
	if len(t.Parts)+len(branch)*len(places) > MaxParts {
		return nil, errTooMany
	}
	names := t.namer()
	copies := map[string][]string{} // by the branch's id, one for each place
	for i := range branch {
		names.used[branch[i].ID], copies[branch[i].ID] = true, []string{branch[i].ID}
	}
	for range places[1:] {
		for i := range branch {
			copies[branch[i].ID] = append(copies[branch[i].ID], names.like(branch[i].ID))
		}
	}
	for k, at := range places {
		motion := at.frame.mul(frameOf(&branch[0]).inverse())
		for i, p := range branch {
			motion.mul(frameOf(&p)).place(&p)
			p.Symmetry = twinsOf(&p, k, places, copies)
			if copies[p.TargetID] != nil {
				p.TargetID = copies[p.TargetID][k]
			}
			if p.ID = copies[p.ID][k]; i == 0 {
				p.ParentID, p.ParentNode, p.Node, p.Reversed = at.parent, at.parentNode, at.node, false
			} else {
				p.ParentID = copies[p.ParentID][k]
			}
			t.append(p)
		}
	}
	return copies[branch[0].ID], nil
}

// twinsOf lists the twins of a part's kth copy: those within its own branch if it has any, and
// otherwise its copies. Past the limit of a symmetry it lists only those on the same parent, and
// family finds the rest by their places.
func twinsOf(p *part.Placement, k int, places []place, copies map[string][]string) (twins []string) {
	for _, id := range p.Symmetry {
		if copies[id] != nil {
			twins = append(twins, copies[id][k])
		}
	}
	if twins != nil {
		return twins
	}
	for i, id := range copies[p.ID] {
		if i != k && (len(places) <= gamedata.MaxSymmetry || places[i].parent == places[k].parent) {
			twins = append(twins, id)
		}
	}
	return twins
}
