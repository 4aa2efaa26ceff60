package gamedata

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// craftSpec is a CRAFT node: a craft whose positions are worked out from its joints, unless its parts give them.
type craftSpec struct {
	Name        string      `cfg:"name"`
	Description string      `cfg:"description"`
	Type        string      `cfg:"type"`
	Parts       []*cfg.Node `cfg:"PART"`
}

// partSpec is a PART of a CRAFT.
type partSpec struct {
	Part      string      `cfg:"part,required"`
	ID        string      `cfg:"id"`
	Parent    string      `cfg:"parent"`
	At        string      `cfg:"at"` // the parent's node, or "surface"
	By        string      `cfg:"by"` // its own node
	Height    float64     `cfg:"height" range:"-1e4,1e4"`
	Angle     float64     `cfg:"angle,deg"`
	Twist     float64     `cfg:"twist,deg"`
	Offset    geom.Vec    `cfg:"offset"`
	Symmetry  string      `cfg:"symmetry"`
	Stage     int         `cfg:"stage" range:"-1,999"`
	Priority  int         `cfg:"priority" range:"-1000000,1000000"`
	Target    string      `cfg:"target"`
	Resources []*cfg.Node `cfg:"RESOURCE"`
	Modules   []*cfg.Node `cfg:"MODULE"`
	poseSpec

	node   *cfg.Node
	def    *part.Def
	copies []int // indices in the blueprint
}

const onSurface = "surface"

// MaxSymmetry is the most copies that symmetry makes on one parent.
const MaxSymmetry = 64

func (c *Catalog) shortCraft(n *cfg.Node) (*part.Blueprint, error) {
	var craft craftSpec
	if err := strict(n, &craft); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"", "VAB", "SPH"}, strings.ToUpper(craft.Type)) {
		return nil, cfg.Errorf(n.At("type"), "type is %q; expected VAB (it stands on its tail) or SPH (it lies level)", craft.Type)
	}
	specs, uses := make([]partSpec, len(craft.Parts)), make([]mention, len(craft.Parts))
	for i, node := range craft.Parts {
		specs[i] = partSpec{Stage: -1, node: node}
		if err := strict(node, &specs[i]); err != nil {
			return nil, err
		}
		uses[i] = mention{specs[i].Part, node.At("part")}
	}
	defs, err := c.defsFor(n.Pos, uses)
	if err != nil {
		return nil, err
	}
	l := layout{Blueprint: &part.Blueprint{Name: craft.Name, Hangar: strings.EqualFold(craft.Type, "SPH"), Source: n.Pos}, byID: map[string]*partSpec{}, taken: map[[2]string]int{}}
	for i := range specs {
		specs[i].def = defs[i]
		if err := l.add(&specs[i], i+1); err != nil {
			return nil, err
		}
	}
	for i := range specs {
		if err := l.check(c, &specs[i]); err != nil {
			return nil, err
		}
	}
	c.outfitAll(l.Blueprint, nil)
	return proven(l.Blueprint)
}

// layout places the parts of a CRAFT one by one.
type layout struct {
	*part.Blueprint
	byID  map[string]*partSpec
	last  *partSpec
	taken map[[2]string]int // the line that uses a node, by part id and node id
}

func (l *layout) add(s *partSpec, number int) error {
	if s.ID = cmp.Or(s.ID, "p"+strconv.Itoa(number)); !signal.ValidID(s.ID) || l.byID[s.ID] != nil {
		return cfg.Errorf(s.node.At("id"), "the id %q must be up to 64 letters, digits, _ or -, and used once", s.ID)
	}
	parent := l.last
	if s.Parent != "" {
		if parent = l.byID[s.Parent]; parent == nil {
			return cfg.Errorf(s.node.At("parent"), "no part above this one has the id %q%s; list each part after its parent, which also rules out a cycle",
				s.Parent, suggest.Hint(s.Parent, slices.Sorted(maps.Keys(l.byID))))
		}
	}
	l.byID[s.ID], l.last = s, s
	base := part.Placement{Def: s.def, Stage: s.Stage, Priority: s.Priority, Source: s.node.Pos, Saved: s.overrides()}
	if posed, err := s.posed(); err != nil {
		return err
	} else if posed {
		return l.pose(s, parent, base)
	}
	if parent == nil {
		if err := s.refuse("the first part, which is joined to nothing", "at", "by", "height", "angle", "twist", "offset", "symmetry"); err != nil {
			return err
		}
		base.ID, base.Rot, base.Mirror = s.ID, geom.Identity(), geom.V(1, 1, 1)
		s.copies, l.Parts = []int{0}, append(l.Parts, base)
		return nil
	}
	locals, err := l.attach(s, parent, base)
	if err != nil {
		return err
	}
	return l.repeat(s, parent, locals)
}

// refuse reports the first of these keys that the part has, where it would mean nothing.
func (s *partSpec) refuse(where string, keys ...string) error {
	for _, key := range keys {
		if foldedValue(s.node, key) != "" {
			return cfg.Errorf(s.node.At(key), "%s has no meaning on %s", key, where)
		}
	}
	return nil
}

// attach returns the part and its symmetry twins, in the frame of the parent.
func (l *layout) attach(s, parent *partSpec, p part.Placement) ([]part.Placement, error) {
	p.Mirror = geom.V(1, 1, 1)
	if s.At == "" {
		if s.At = "bottom"; s.Symmetry != "" || foldedValue(s.node, "height")+foldedValue(s.node, "angle") != "" || len(s.def.Nodes) == 0 {
			s.At = onSurface
		}
	}
	var err error
	if strings.EqualFold(s.At, onSurface) {
		on := &l.Parts[parent.copies[0]]
		pose := OnSide(s.def, on, s.Height, s.Angle+ZeroAngle(on), s.Twist)
		p.Pos, p.Rot = pose.Pos, pose.Rot
		err = s.refuse("a part at the surface", "by")
	} else {
		err = cmp.Or(s.refuse("a part at a node; use offset or twist, or at = surface", "height", "angle"), l.onNode(&p, s, parent))
	}
	if err != nil {
		return nil, err
	}
	if s.Offset.Len() > part.MaxSize {
		return nil, cfg.Errorf(s.node.At("offset"), "offset is over the limit of %g m", part.MaxSize)
	}
	p.Pos = p.Pos.Add(part.FromGame(s.Offset))
	if strings.EqualFold(s.Symmetry, "mirror") && p.Node == "" {
		return []part.Placement{p, mirrored(p)}, nil
	}
	count, err := strconv.Atoi(cmp.Or(s.Symmetry, "1"))
	if err != nil || count < 1 || count > MaxSymmetry || count > 1 && p.Node != "" {
		return nil, cfg.Errorf(s.node.At("symmetry"), "symmetry is %q; expected mirror or a count from 1 to %d, on a part that is at the surface", s.Symmetry, MaxSymmetry)
	}
	twins := []part.Placement{p}
	for i := 1; i < count; i++ {
		turn, twin := geom.AxisAngle(geom.V(1, 0, 0), 2*math.Pi*float64(i)/float64(count)), p
		twin.Pos, twin.Rot = turn.Rotate(p.Pos), turn.Mul(p.Rot)
		twins = append(twins, twin)
	}
	return twins, nil
}

// repeat puts the twins on every copy of the parent. Several copies are numbered: fin_1, fin_2….
func (l *layout) repeat(s, parent *partSpec, locals []part.Placement) error {
	total := len(parent.copies) * len(locals)
	if len(l.Parts)+total > part.MaxParts {
		return cfg.Errorf(s.node.Pos, "with this symmetry the craft has over %d parts", part.MaxParts)
	}
	for _, at := range parent.copies {
		on := l.Parts[at]
		for _, p := range locals {
			if on.Mirror.Y < 0 {
				p = mirrored(p)
			}
			p.ID, p.ParentID, p.Pos, p.Rot = s.ID, on.ID, on.Pos.Add(on.Rot.Rotate(p.Pos)), on.Rot.Mul(p.Rot).Unit()
			if s.copies = append(s.copies, len(l.Parts)); total > 1 {
				p.ID = fmt.Sprintf("%s_%d", s.ID, len(s.copies))
			}
			l.Parts = append(l.Parts, p)
		}
	}
	for i, at := range s.copies { // its twins are those on the same parent, or else all its copies
		group := s.copies[i/len(locals)*len(locals):][:len(locals)]
		if len(locals) == 1 && total <= MaxSymmetry {
			group = s.copies
		}
		for _, twin := range group {
			if twin != at {
				l.Parts[at].Symmetry = append(l.Parts[at].Symmetry, l.Parts[twin].ID)
			}
		}
	}
	return nil
}

// aim gives each copy of a fuel line the matching copy of its target.
func (l *layout) aim(s *partSpec) error {
	if s.Target == "" {
		return nil
	}
	target := l.byID[s.Target]
	if target == nil {
		return cfg.Errorf(s.node.At("target"), "no part has the id %q%s", s.Target, suggest.Hint(s.Target, slices.Sorted(maps.Keys(l.byID))))
	}
	for i, at := range s.copies {
		l.Parts[at].TargetID = l.Parts[target.copies[i*len(target.copies)/len(s.copies)]].ID
	}
	return nil
}
