package gamedata

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// gamePart is a PART of a .craft file. Its references to parts have the form NAME_ID.
type gamePart struct {
	Ref      string    `cfg:"part,required"`
	Pos      geom.Vec  `cfg:"pos,required"`
	Rot      geom.Quat `cfg:"rot"`
	Mirror   geom.Vec  `cfg:"mir"`
	Stage    int       `cfg:"istg" range:"-1,999"`
	Priority int       `cfg:"resPri" range:"-1000000,1000000"`
	Mass     float64   `cfg:"modMass,t" range:"-1e15,1e15"`
	Cost     float64   `cfg:"modCost" range:"-1e15,1e15"`
	Twins    []string  `cfg:"sym"`

	node   *cfg.Node
	joints map[string]string // the id of its own node, by the id of the part joined there
}

// splitRef parts NAME_ID.
func splitRef(ref string) (name, id string) {
	i := strings.LastIndex(ref, "_")
	if i < 0 {
		return ref, ""
	}
	return ref[:i], ref[i+1:]
}

func refID(ref string) string {
	_, id := splitRef(ref)
	return id
}

// gameCraft reads a craft that the game's editor saved.
func (c *Catalog) gameCraft(root *cfg.Node) (*part.Blueprint, error) {
	b := &part.Blueprint{Name: c.text(root.Get("ship")), Hangar: strings.EqualFold(root.Get("type"), "SPH"), Source: cfg.Pos{File: root.Pos.File, Line: 1}}
	if strings.HasPrefix(b.Name, "#autoLOC") { // one of the game's own crafts, without the game's texts
		b.Name = strings.TrimSuffix(filepath.Base(root.Pos.File), filepath.Ext(root.Pos.File))
	}
	var parts []gamePart
	var uses []mention
	for _, n := range root.Children("PART") {
		g := gamePart{Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Stage: -1, node: n}
		if err := cfg.Unmarshal(n, &g); err != nil {
			return nil, err
		}
		name, id := splitRef(g.Ref)
		if !signal.ValidID(id) {
			return nil, cfg.Errorf(n.At("part"), "part is %q; expected a part's name, _ and a number", g.Ref)
		}
		parts, uses = append(parts, g), append(uses, mention{name, n.At("part")})
	}
	defs, err := c.defsFor(b.Source, uses)
	if err != nil {
		return nil, err
	}
	b.Parts = make([]part.Placement, len(parts))
	for i := range parts {
		if err := parts[i].place(&b.Parts[i], defs[i], b.Hangar); err != nil {
			return nil, err
		}
	}
	if err := join(b, parts); err != nil {
		return nil, err
	}
	c.outfitAll(b, nil)
	return proven(b)
}

func (g *gamePart) place(p *part.Placement, def *part.Def, hangar bool) error {
	sign := func(x float64) float64 { return math.Copysign(1, x) }
	*p = part.Placement{
		ID: refID(g.Ref), Def: def, Pos: part.FromGame(g.Pos), Rot: part.RotationFromGame(g.Rot),
		Mirror: geom.V(sign(g.Mirror.Y), sign(g.Mirror.X), sign(g.Mirror.Z)), Stage: g.Stage, Priority: g.Priority,
		ExtraMass: g.Mass, ExtraCost: g.Cost, TargetID: g.node.Child("PARTDATA").Get("tgt"), Saved: g.node, Source: g.node.At("part"),
	}
	if hangar { // there the nose points along the editor's z
		level := geom.AxisAngle(geom.V(0, 1, 0), math.Pi/2)
		p.Pos, p.Rot = level.Rotate(p.Pos), level.Mul(p.Rot)
	}
	for _, twin := range g.Twins {
		p.Symmetry = append(p.Symmetry, refID(twin))
	}
	return g.readNodes(p)
}

// readNodes reads `attN = node,NAME_ID[_position[_direction…]]`, whose vectors are written x|y|z.
func (g *gamePart) readNodes(p *part.Placement) error {
	p.Nodes, g.joints = slices.Clone(p.Def.Nodes), map[string]string{}
	used := map[string]bool{}
	for _, v := range g.node.Values {
		if v.Key != "attN" {
			continue
		}
		pos := cfg.Pos{File: g.node.Pos.File, Line: v.Line}
		id, rest, _ := strings.Cut(v.Text, ",")
		words := strings.Split(strings.TrimSpace(rest), "_")
		vectors := slices.IndexFunc(words, func(w string) bool { return strings.Contains(w, "|") })
		if vectors < 0 {
			vectors = len(words)
		}
		if id = strings.TrimSpace(id); id == "" || vectors < 2 || len(p.Nodes) > 2*part.MaxEntries {
			return cfg.Errorf(pos, "attN is %q; expected a node, a comma and a part, at most %d times", v.Text, part.MaxEntries)
		}
		if part.FindNode(p.Nodes, id) == nil {
			p.Nodes = append(p.Nodes, part.AttachNode{ID: id, Size: 1})
		}
		node := part.FindNode(p.Nodes, id)
		if err := moveNode(node, words[vectors:]); err != nil {
			return cfg.Errorf(pos, "attN: %v", err)
		}
		if words[0] != "Null" {
			g.joints[words[vectors-1]], used[node.ID] = id, true
		}
	}
	// An empty node that faces the same way as a used one is for an option, such as an interstage,
	// and would make the part seem longer than it is.
	all := slices.Clone(p.Nodes)
	p.Nodes = slices.DeleteFunc(p.Nodes, func(n part.AttachNode) bool {
		return !used[n.ID] && slices.ContainsFunc(all, func(u part.AttachNode) bool { return used[u.ID] && u.Dir.Dot(n.Dir) > 0.9 })
	})
	return nil
}

func moveNode(n *part.AttachNode, vectors []string) error {
	for i, to := range []*geom.Vec{&n.Pos, &n.Dir}[:min(2, len(vectors))] {
		if err := cfg.UnmarshalText(strings.ReplaceAll(vectors[i], "|", ","), to); err != nil {
			return err
		}
		*to = part.FromGame(*to)
	}
	if n.Dir = n.Dir.Unit(); !n.Placed() && len(vectors) > 0 {
		n.Dir = geom.V(math.Copysign(1, n.Pos.X), 0, 0)
	}
	return nil
}

// join follows each part's links to its children, and finds the nodes at both ends.
func join(b *part.Blueprint, parts []gamePart) error {
	index := make(map[string]int, len(parts))
	for i := range b.Parts {
		index[b.Parts[i].ID] = i
	}
	for i := range parts {
		parent := &b.Parts[i]
		for _, v := range parts[i].node.Values {
			if v.Key != "link" {
				continue
			}
			pos := cfg.Pos{File: b.Source.File, Line: v.Line}
			k, ok := index[refID(v.Text)]
			if !ok {
				return cfg.Errorf(pos, "link names %q, which is not in the craft", v.Text)
			}
			child := &b.Parts[k]
			if child.ParentID != "" && child.ParentID != parent.ID {
				return cfg.Errorf(pos, "the craft has a cycle: %q is linked from both %q and %q; remove one link", v.Text, parts[index[child.ParentID]].Ref, parts[i].Ref)
			}
			child.ParentID, child.Node, child.ParentNode = parent.ID, parts[k].joints[parent.ID], parts[i].joints[child.ID]
		}
	}
	return nil
}
