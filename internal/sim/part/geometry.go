package part

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// AttachNode is a place where another part can join, in the part's frame.
type AttachNode struct {
	ID   string   `cfg:"id,required"`
	Pos  geom.Vec `cfg:"position"`
	Dir  geom.Vec `cfg:"direction"` // outward; zero if only the model knows where the node is
	Size float64  `cfg:"size"`
}

// Placed reports whether the node's position is known.
func (n *AttachNode) Placed() bool { return !n.Dir.IsZero() }

// diameter is what a node size stands for, in m.
func diameter(size float64) float64 {
	if size < 1 {
		return 0.625
	}
	return 1.25 * size
}

// SameNode reports whether two node ids name one node. Files disagree about the prefixes.
func SameNode(a, b string) bool {
	bare := func(id string) string { return strings.TrimPrefix(strings.TrimPrefix(id, "node_"), "stack_") }
	return strings.EqualFold(bare(a), bare(b))
}

// FindNode returns the node with the given id, or nil.
func FindNode(nodes []AttachNode, id string) *AttachNode {
	i := slices.IndexFunc(nodes, func(n AttachNode) bool { return n.ID == id })
	if i < 0 {
		if i = slices.IndexFunc(nodes, func(n AttachNode) bool { return SameNode(n.ID, id) }); i < 0 {
			return nil
		}
	}
	return &nodes[i]
}

// Transform is a named place and direction on a part. In the game the model holds these; here a
// TRANSFORM node does. Exhaust leaves along Forward, an intake faces along it, and a wing lifts along Up.
type Transform struct {
	Name    string   `cfg:"name,required"`
	Pos     geom.Vec `cfg:"position"`
	Forward geom.Vec `cfg:"forward"`
	Up      geom.Vec `cfg:"up"`
}

// Transforms returns the transforms of that name, or else the defaults, which are in the part's
// frame. The results are in the assembly's frame, mirrored if the part is.
func (p *Part) Transforms(name string, defaults ...Transform) []Transform {
	var found []Transform
	for _, t := range p.Def.Transforms {
		if t.Name == name {
			found = append(found, t)
		}
	}
	if found == nil {
		found = slices.Clone(defaults)
		p.doubt(name)
	}
	for i := range found {
		t := &found[i]
		t.Pos, t.Forward, t.Up = p.Point(t.Pos), p.Direction(t.Forward), p.Direction(t.Up)
	}
	return found
}

// Point takes a point from the part's frame to the assembly's.
func (p *Placement) Point(v geom.Vec) geom.Vec { return p.Pos.Add(p.Direction(v)) }

// Direction takes a direction from the part's frame to the assembly's.
func (p *Placement) Direction(v geom.Vec) geom.Vec { return p.Rot.Rotate(v.Mul(p.Mirror)) }

// modelNode is an attach node that only the model can place.
type modelNode struct {
	Name string  `cfg:"name,required"`
	Size float64 `cfg:"size" range:"0,100"`
}

func (n *modelNode) SetDefaults() { n.Size = 1 }

func (d *Def) loadGeometry(n *cfg.Node) error {
	for _, v := range n.Values {
		id, stack := strings.CutPrefix(v.Key, "node_stack_")
		if !stack && v.Key != "node_attach" {
			continue
		}
		node, err := parseNode(v, n.Pos.File, d.Scale*d.Rescale)
		if err != nil {
			return err
		}
		if node.ID = id; stack {
			d.Nodes = append(d.Nodes, node)
		} else {
			d.Surface = node
		}
	}
	var more struct {
		Nodes      []modelNode `cfg:"NODE"`
		Transforms []Transform `cfg:"TRANSFORM"`
		Shape      *shapeSpec  `cfg:"SHAPE"`
		Drag       struct {
			Cubes []aero.Cube `cfg:"cube"`
			None  bool        `cfg:"none"`
		} `cfg:"DRAG_CUBE"`
	}
	if err := cfg.Unmarshal(n, &more); err != nil {
		return err
	}
	for _, node := range more.Nodes {
		d.Nodes = append(d.Nodes, AttachNode{ID: node.Name, Size: node.Size})
	}
	for _, t := range more.Transforms {
		if t.Pos.Len() > MaxSize || t.Forward.Len() > MaxSize || t.Up.Len() > MaxSize {
			return cfg.Errorf(n.Child("TRANSFORM").Pos, "transform %q has a vector over the limit of %g", t.Name, MaxSize)
		}
		d.Transforms = append(d.Transforms, t.fromGame())
	}
	if more.Drag.None {
		d.DragModel = "none"
	}
	d.Cubes, d.shape = more.Drag.Cubes, more.Shape
	if d.shape != nil && (d.shape.Center.Len() > MaxSize || d.shape.Inertia.Len() > 1e30) {
		return cfg.Errorf(n.Child("SHAPE").Pos, "the centre or inertia of this SHAPE is too large")
	}
	return nil
}

// fromGame converts a transform as written, and supplies the directions that it leaves out.
func (t Transform) fromGame() Transform {
	t.Pos, t.Forward, t.Up = FromGame(t.Pos), FromGame(t.Forward).Unit(), FromGame(t.Up).Unit()
	switch {
	case t.Forward.IsZero() && t.Up.IsZero():
		t.Forward, t.Up = geom.V(-1, 0, 0), geom.V(0, 0, -1)
	case t.Forward.IsZero():
		t.Forward = t.Up.Perpendicular()
	case t.Up.IsZero():
		t.Up = t.Forward.Perpendicular()
	}
	return t
}

// parseNode reads `x, y, z, dx, dy, dz [, size …]`.
func parseNode(v cfg.Value, file string, scale float64) (AttachNode, error) {
	pos := cfg.Pos{File: file, Line: v.Line}
	words := strings.FieldsFunc(v.Text, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(words) < 6 {
		return AttachNode{}, cfg.Errorf(pos, "%s needs six numbers, a position and a direction, but has %d", v.Key, len(words))
	}
	n := [7]float64{6: 1}
	for i, w := range words[:min(len(words), len(n))] {
		if err := cfg.UnmarshalText(w, &n[i]); err != nil || n[i] > MaxSize || n[i] < -MaxSize {
			return AttachNode{}, cfg.Errorf(pos, "%s: %q is not a number within ±%g", v.Key, w, MaxSize)
		}
	}
	node := AttachNode{Pos: geom.V(n[1], n[0], n[2]).Scale(scale), Dir: geom.V(n[4], n[3], n[5]).Unit(), Size: n[6]}
	if node.Dir.IsZero() {
		node.Dir = geom.V(1, 0, 0)
	}
	return node, nil
}

// HasTransform reports whether the part file gives a transform of that name.
func (p *Part) HasTransform(name string) bool {
	return slices.ContainsFunc(p.Def.Transforms, func(t Transform) bool { return t.Name == name })
}

// doubt logs, once, a missing transform that looks like a slip for one that the part does have.
func (p *Part) doubt(name string) {
	if a := p.Assembly; a.building && name != "" {
		var names []string
		for _, t := range p.Def.Transforms {
			names = append(names, t.Name)
		}
		if hint := suggest.Hint(name, names); hint != "" {
			a.Notes = append(a.Notes, Note{p.ID, fmt.Sprintf("%s has no transform %q%s, so the default is used", p.Def.Title, name, hint)})
		}
	}
}
