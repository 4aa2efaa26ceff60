package patch

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// entry is a top node.
type entry struct {
	node     *cfg.Node
	order    []int // its input's index; a copy has its source's and more, so it sorts next after that
	kind     *kind
	deleted  bool
	shielded bool
	edited   bool // so its node is not the input's
	history  []Change
}

func (e *entry) compare(other *entry) int { return slices.Compare(e.order, other.order) }

// kind is the entries of one node name. Its index has a list for each fact that some patch asks
// for, of the entries that it has ever been true of. So a patch looks at few that it does not match,
// and all patches cost far less than their number times that of the nodes.
type kind struct {
	entries  []*entry
	byName   map[string][]*entry
	byFact   map[fact]*[]*entry
	texts    map[string]string
	prefixes []int // the lengths of the starts of names that are asked for
}

// fact is a value ('#'), a named child ('@'), or the start of the name ('^').
type fact struct {
	sign      byte
	key, text string
}

func (r *run) kind(name string) *kind {
	if r.kinds[name] == nil {
		r.kinds[name] = &kind{byName: map[string][]*entry{}, byFact: map[fact]*[]*entry{}, texts: r.Texts}
	}
	return r.kinds[name]
}

func (k *kind) list(f fact) *[]*entry {
	if k.byFact[f] == nil {
		if k.byFact[f] = new([]*entry); f.sign == '^' && !slices.Contains(k.prefixes, len(f.text)) {
			k.prefixes = append(k.prefixes, len(f.text))
		}
	}
	return k.byFact[f]
}

// ask has the index keep what a patch will look for. It must come before any entry.
func (r *run) ask(p *patch) {
	k := r.kind(p.Type)
	for _, name := range p.Names {
		if plain := strings.IndexAny(name, "*?"); plain > 0 {
			k.list(fact{'^', "", name[:plain]})
		}
	}
	for _, t := range p.has {
		if (t.sign == '@' || t.sign == '#') && t.named && t.compare == 0 && !wild(t.kind+t.name) {
			p.facts = append(p.facts, k.list(fact{t.sign, t.kind, t.name}))
		}
	}
}

// post enters what is true of an entry's node, and was not of the node that it had.
func (e *entry) post(was *cfg.Node) {
	k, n := e.kind, e.node
	note := func(f fact) {
		if list := k.byFact[f]; list != nil && (len(*list) == 0 || (*list)[len(*list)-1] != e) {
			*list = append(*list, e)
		}
	}
	if name := n.Get("name"); name != was.Get("name") {
		k.byName[name] = append(k.byName[name], e)
		for _, length := range k.prefixes {
			note(fact{'^', "", name[:min(length, len(name))]})
		}
	}
	if len(k.byFact) == 0 {
		return
	}
	for i, v := range n.Values {
		if i >= len(was.Values) || v != was.Values[i] {
			note(fact{'#', v.Key, v.Text})
			if text := english(k.texts, v.Text); text != v.Text {
				note(fact{'#', v.Key, text})
			}
		}
	}
	for i, c := range n.Nodes {
		if i >= len(was.Nodes) || c != was.Nodes[i] && (c.Name != was.Nodes[i].Name || c.Get("name") != was.Nodes[i].Get("name") || c.Get("name") == "") {
			note(fact{'@', c.Name, c.Get("name")})
		}
	}
}

func (r *run) insert(n *cfg.Node, origin int) {
	r.enter(&entry{node: n, order: []int{origin}, shielded: r.Shielded != nil && r.Shielded(origin)})
}

func (r *run) enter(e *entry) {
	e.kind = r.kind(e.node.Name)
	e.kind.entries, r.entries = append(e.kind.entries, e), append(r.entries, e)
	e.post(new(cfg.Node))
}

// candidates returns, in order, entries among which are all that a patch matches.
func (r *run) candidates(p *patch) []*entry {
	k := r.kind(p.Type)
	var named []*entry
	shortest, narrowed := k.entries, p.Names != nil
	for _, name := range p.Names {
		switch plain := strings.IndexAny(name, "*?"); {
		case plain < 0 && name != "":
			named = append(named, k.byName[name]...)
		case plain > 0:
			named = append(named, *k.byFact[fact{'^', "", name[:plain]}]...)
		default:
			narrowed = false
		}
	}
	if narrowed {
		shortest = named
	}
	for _, list := range p.facts {
		if len(*list) < len(shortest) {
			shortest = *list
		}
	}
	found := slices.Clone(shortest)
	slices.SortFunc(found, (*entry).compare)
	return slices.Compact(found)
}

// find returns the first entry that a path's @TYPE[name] means, or nil.
func (r *run) find(s *selector) (best *entry) {
	k := r.kind(s.kind)
	among := k.entries
	if s.named && s.name != "" && !wild(s.name) {
		among = k.byName[s.name]
	}
	for _, e := range among {
		if !e.deleted && (best == nil || e.compare(best) < 0) && s.fits(e.node) {
			best = e
		}
	}
	return best
}
