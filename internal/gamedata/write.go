package gamedata

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Tidy returns a copy of a sound blueprint that lists parents before their children, and names no
// twin or target that it lacks. Siblings keep their order, and so does a blueprint that is in order.
func Tidy(b *part.Blueprint) *part.Blueprint {
	has := make(map[string]bool, len(b.Parts))
	for i := range b.Parts {
		has[b.Parts[i].ID] = true
	}
	tidy := *b
	tidy.Parts = make([]part.Placement, 0, len(b.Parts))
	listed, waiting := map[string]bool{"": true}, map[string][]int{}
	for i := range b.Parts {
		if parent := b.Parts[i].ParentID; !listed[parent] {
			waiting[parent] = append(waiting[parent], i)
			continue
		}
		for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
			p := b.Parts[queue[0]]
			if !has[p.TargetID] {
				p.TargetID = ""
			}
			if stray := func(id string) bool { return !has[id] }; slices.ContainsFunc(p.Symmetry, stray) {
				p.Symmetry = slices.DeleteFunc(slices.Clone(p.Symmetry), stray)
			}
			listed[p.ID], tidy.Parts, queue = true, append(tidy.Parts, p), append(queue, waiting[p.ID]...)
		}
	}
	return &tidy
}

// WriteCraft returns a file that reads back as the blueprint: a CRAFT whose parts give their own
// positions, and after it whatever they need that no folder of game data has.
func (c *Catalog) WriteCraft(b *part.Blueprint) (*cfg.Node, error) {
	root := new(cfg.Node)
	craft := root.AddNode("CRAFT")
	craft.Add("name", b.Name)
	if b.Hangar {
		craft.Add("type", "SPH")
	}
	b = Tidy(b)
	for i := range b.Parts {
		if err := writePart(craft.AddNode("PART"), &b.Parts[i]); err != nil {
			return nil, err
		}
	}
	return root, c.carry(root, b)
}

func writePart(n *cfg.Node, p *part.Placement) error {
	n.Add("id", p.ID)
	n.Add("part", p.Def.Name)
	add := func(key, text string, needed bool) {
		if needed {
			n.Add(key, text)
		}
	}
	add("parent", p.ParentID, p.ParentID != "")
	add("at", cmp.Or(p.ParentNode, onSurface), p.ParentID != "")
	add("by", p.Node, p.ParentID != "" && p.Node != "")
	add("stage", strconv.Itoa(p.Stage), p.Stage >= 0 || p.Def.Stages)
	add("priority", strconv.Itoa(p.Priority), p.Priority != 0)
	add("target", p.TargetID, p.TargetID != "")

	pose := poseSpec{Position: new(toGame(p.Pos)), ExtraMass: p.ExtraMass, ExtraCost: p.ExtraCost, Twins: strings.Join(p.Symmetry, ", "), Reversed: p.Reversed}
	q := part.RotationFromGame(p.Rot)
	if q = (geom.Quat{X: neat(q.X), Y: neat(q.Y), Z: neat(q.Z), W: neat(q.W)}); q != geom.Identity() {
		pose.Rotation = &q
	}
	if p.Mirror != geom.V(1, 1, 1) {
		pose.Mirror = new(toGame(p.Mirror))
	}
	if !slices.Equal(p.AttachNodes(), p.Def.Nodes) {
		for _, node := range p.Nodes {
			node.Pos, node.Dir = toGame(node.Pos), toGame(node.Dir)
			pose.Nodes = append(pose.Nodes, node)
		}
	}
	if err := cfg.Marshal(n, &pose); err != nil {
		return err
	}
	n.Nodes = slices.Concat(n.Nodes, p.Saved.Children("RESOURCE"), p.Saved.Children("MODULE"))
	return nil
}

// neat drops the last bits that arithmetic leaves, so that 1.25 is not written 1.2499999999999998.
func neat(x float64) float64 { return math.Round(x*1e12)/1e12 + 0 }

func toGame(v geom.Vec) geom.Vec { return part.FromGame(geom.V(neat(v.X), neat(v.Y), neat(v.Z))) }

// carry adds the definitions that came with a craft, a scenario or a save.
func (c *Catalog) carry(root *cfg.Node, b *part.Blueprint) error {
	for _, n := range c.brought {
		if n.Name != "PART" {
			root.Nodes = append(root.Nodes, n)
		}
	}
	seen, lacking := map[string]bool{}, part.NewLibrary(nil)
	for i := range b.Parts {
		def := b.Parts[i].Def
		if seen[def.Name] {
			continue
		}
		seen[def.Name] = true
		if e := c.parts[craftName(def.Name)]; e == nil || slices.Contains(c.brought, e.node) {
			root.Nodes = append(root.Nodes, def.Config)
		}
		if def.Library != c.Library {
			maps.Copy(lacking.Resources, def.Library.Resources)
		}
	}
	for name := range c.Library.Resources {
		delete(lacking.Resources, name)
	}
	return lacking.Save(root)
}
