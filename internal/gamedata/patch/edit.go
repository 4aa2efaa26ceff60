package patch

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// frame is a node that is being edited, inside its parents.
type frame struct {
	node   *cfg.Node
	parent *frame
	depth  int
}

func (f *frame) inner(n *cfg.Node) *frame { return &frame{n, f, f.depth + 1} }

func label(n *cfg.Node) string {
	if name, named := n.Lookup("name"); named {
		return n.Name + "[" + name + "]"
	}
	return n.Name
}

// note records a change to something in a frame.
func (r *run) note(f *frame, pos cfg.Pos, verb, what, old, now string) {
	if !r.Trace {
		return
	}
	for ; f != nil && f.parent != nil; f = f.parent {
		what = strings.TrimSuffix(label(f.node)+"/"+what, "/")
	}
	r.history = append(r.history, Change{pos, r.patch.Node.Name, verb, what, old, now})
}

// edit returns a frame's node as a body leaves it. Until it is put in its place, paths from outside see the old one.
func (r *run) edit(f *frame, b *body) *cfg.Node {
	if f.depth > maxDepth {
		panic(runaway{r.patch.Node.Pos, "its nodes nest too deep"})
	}
	if n := r.spare; n != nil && f.parent == nil {
		*n = cfg.Node{Name: f.node.Name, Pos: f.node.Pos, Values: append(n.Values[:0], f.node.Values...), Nodes: append(n.Nodes[:0], f.node.Nodes...)}
		f.node, r.spare = n, nil
	} else {
		f.node = shallow(f.node)
	}
	r.spend(r.patch.Node.Pos, len(f.node.Values)+len(f.node.Nodes), 0)
	for i := range b.values {
		r.editValue(f, &b.values[i])
	}
	for i := range b.nodes {
		r.editNode(f, &b.nodes[i])
	}
	return f.node
}

func (r *run) editNode(f *frame, op *nodeOp) {
	n := f.node
	switch op.verb {
	case insert:
		r.addNode(f, op, &cfg.Node{Name: op.kind, Pos: op.pos}, op.body)
		return
	case paste:
		if from := r.follow(f, op.source, false); from == nil {
			r.report(true, op.pos, RuleVariable, "there is no %.80s to paste into %.60s", op.source.text, f.top())
		} else { // what is pasted runs as a patch, so its variables are read here
			r.spend(op.pos, size(from.node), 0)
			r.addNode(f, op, &cfg.Node{Name: from.node.Name, Pos: from.node.Pos}, r.compile(from.node, false))
		}
		return
	default:
	}
	r.spend(op.pos, len(n.Nodes), 0)
	picked := op.pick(n)
	if op.verb == set && (op.every || op.has != nil) {
		picked = nil
	}
	switch {
	case picked == nil && (op.verb == set || op.verb == ensure):
		made := &cfg.Node{Name: op.kind, Pos: op.pos}
		if op.named {
			made.Add("name", op.name)
		}
		r.addNode(f, op, made, op.body)
	case op.verb == remove:
		for _, i := range picked {
			r.note(f, op.pos, "remove", label(n.Nodes[i]), "", "")
			n.Nodes[i] = nil
		}
		n.Nodes = slices.DeleteFunc(n.Nodes, func(c *cfg.Node) bool { return c == nil })
	case op.verb == copyOf:
		for _, i := range picked {
			r.spend(op.pos, 0, size(n.Nodes[i]))
			r.addNode(f, op, n.Nodes[i], op.body)
		}
	case op.verb != ensure:
		for _, i := range picked {
			n.Nodes[i] = r.edit(f.inner(n.Nodes[i]), op.body)
		}
	}
}

// addNode adds what a body makes of a node.
func (r *run) addNode(f *frame, op *nodeOp, from *cfg.Node, b *body) {
	noted := len(r.history)
	made := r.edit(f.inner(from), b)
	if op.verb != copyOf { // that it is new says it all
		r.history = r.history[:noted]
	}
	r.note(f, op.pos, "add", label(made), "", "")
	r.spend(op.pos, 0, 1)
	if n := f.node; op.placed {
		n.Nodes = insertAmong(n.Nodes, made, op.index, func(c *cfg.Node) bool { return c.Name == made.Name })
	} else {
		n.Nodes = append(n.Nodes, made)
	}
}

// insertAmong puts an item at an index among its namesakes, which all move to the end of the list with it.
func insertAmong[T any](list []T, item T, index int, namesake func(T) bool) []T {
	var same []T
	for _, other := range list {
		if namesake(other) {
			same = append(same, other)
		}
	}
	if index >= len(same) {
		return append(list, item)
	}
	return append(slices.DeleteFunc(list, namesake), slices.Insert(same, max(0, index), item)...)
}

func (f *frame) root() *frame {
	for f.parent != nil {
		f = f.parent
	}
	return f
}

// top names the top node, for messages.
func (f *frame) top() string { return label(f.root().node) }
