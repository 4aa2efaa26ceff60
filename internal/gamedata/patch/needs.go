package patch

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// satisfied evaluates a :NEEDS.
func (r *run) satisfied(needs string) bool {
	for clause := range strings.SplitSeq(strings.ReplaceAll(needs, "&", ","), ",") {
		if !slices.ContainsFunc(strings.Split(clause, "|"), r.present) {
			return false
		}
	}
	return true
}

func (r *run) present(term string) bool {
	name, negated := strings.CutPrefix(term, "!")
	there := r.mods[strings.ToLower(name)] ||
		strings.Contains(name, "/") && r.HasFolder != nil && r.HasFolder(strings.FieldsFunc(name, func(c rune) bool { return c == '/' }))
	return name != "" && there != negated
}

// cutNeeds takes the first :NEEDS out of a key or an inner node's name, and says whether it is met.
func (r *run) cutNeeds(pos cfg.Pos, name string) (rest string, met bool) {
	const mark = ":NEEDS["
	for at := strings.IndexByte(name, ':'); at >= 0 && at+len(mark) <= len(name); at++ {
		if name[at] != ':' || !strings.EqualFold(name[at:at+len(mark)], mark) {
			continue
		}
		needs, after, closed := strings.Cut(name[at+len(mark):], "]")
		if !closed || needs == "" {
			r.report(true, pos, RuleSyntax, "the :NEEDS of %.80s is empty or not closed; it may hold no space", name)
			return name, false
		}
		return name[:at] + after, r.satisfied(needs)
	}
	return name, true
}

// settleNeeds returns a plain node without what needs an absent mod. It is n itself if nothing in it needs any.
func (r *run) settleNeeds(n *cfg.Node) *cfg.Node {
	out := n
	own := func() *cfg.Node {
		if out == n {
			out = shallow(n)
		}
		return out
	}
	for i, v := range slices.Backward(n.Values) {
		if key, met := r.cutNeeds(cfg.Pos{File: n.Pos.File, Line: v.Line}, v.Key); !met {
			own().Values = slices.Delete(own().Values, i, i+1)
		} else if key != v.Key {
			own().Values[i].Key = key
		}
	}
	for i, c := range slices.Backward(n.Nodes) {
		name, met := r.cutNeeds(c.Pos, c.Name)
		if !met {
			own().Nodes = slices.Delete(own().Nodes, i, i+1)
		} else if settled := r.settleNeeds(c); settled != c || name != c.Name {
			renamed := *settled
			renamed.Name, own().Nodes[i] = name, &renamed
		}
	}
	return out
}

// shallow copies a node, and shares its children.
func shallow(n *cfg.Node) *cfg.Node {
	const room = 2 // most patches add a line or two
	return &cfg.Node{
		Name: n.Name, Pos: n.Pos,
		Values: append(make([]cfg.Value, 0, len(n.Values)+room), n.Values...), Nodes: append(make([]*cfg.Node, 0, len(n.Nodes)+room), n.Nodes...),
	}
}
