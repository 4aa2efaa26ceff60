package patch

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/cfg"
)

// entry is a top node. Patches find theirs by name, or else by a sieve, so that the cost of all
// patches is far less than their number times that of the nodes.
type entry struct {
	node    *cfg.Node
	name    string
	order   []int // its input's index; a copy has its source's and more, so it sorts next after that
	kind    *kind
	at      int // in kind.entries
	deleted bool
	stale   bool // its sieve is
	history []Change
}

func (e *entry) compare(other *entry) int { return slices.Compare(e.order, other.order) }

// kind is the entries of one node name.
type kind struct {
	entries []*entry
	sieves  []sieve // beside them
	stale   []*entry
	byName  map[string][]*entry
}

// sieve has a bit for each fact about a node that a patch may ask for outright. A node that lacks
// one of a patch's bits cannot match.
type sieve [8]uint64

func (s *sieve) mark(what byte, key, value string) {
	h := (xxhash.Sum64String(key)+uint64(what))*0x9E3779B97F4A7C15 ^ xxhash.Sum64String(value)
	s[h>>6&7] |= 1 << (h & 63)
	s[h>>22&7] |= 1 << (h >> 16 & 63)
}

func (s *sieve) holds(all *sieve) bool {
	for i, bits := range all {
		if s[i]&bits != bits {
			return false
		}
	}
	return true
}

// prefixes are the lengths of a name's start that a sieve knows.
var prefixes = [...]int{2, 4, 6, 9, 12}

func sift(e *entry) (s sieve) {
	for _, length := range prefixes {
		if length <= len(e.name) {
			s.mark('^', "", e.name[:length])
		}
	}
	for _, v := range e.node.Values {
		s.mark('#', v.Key, v.Text)
	}
	for _, c := range e.node.Nodes {
		s.mark('@', c.Name, c.Get("name"))
	}
	return s
}

// wants is the bits that every match of a patch has.
func (p *patch) wants() (s sieve) {
	if len(p.Names) == 1 {
		plain := strings.IndexAny(p.Names[0], "*?")
		for _, length := range prefixes {
			if length <= plain {
				s.mark('^', "", p.Names[0][:length])
			}
		}
	}
	for _, t := range p.has {
		if (t.sign == '@' || t.sign == '#') && t.named && t.compare == 0 && !wild(t.kind+t.name) {
			s.mark(t.sign, t.kind, t.name)
		}
	}
	return s
}

func (r *run) insert(n *cfg.Node, origin int) { r.enter(&entry{node: n, order: []int{origin}}) }

func (r *run) enter(e *entry) {
	k := r.kinds[e.node.Name]
	if k == nil {
		k = &kind{byName: map[string][]*entry{}}
		r.kinds[e.node.Name] = k
	}
	e.kind, e.at, e.name, e.stale = k, len(k.entries), e.node.Get("name"), true
	k.entries, k.sieves, k.stale = append(k.entries, e), append(k.sieves, sieve{}), append(k.stale, e)
	k.byName[e.name], r.entries = append(k.byName[e.name], e), append(r.entries, e)
}

func (k *kind) unname(e *entry) {
	k.byName[e.name] = slices.DeleteFunc(k.byName[e.name], func(other *entry) bool { return other == e })
}

func (r *run) replace(e *entry, n *cfg.Node) {
	k := e.kind
	if e.node = n; n.Get("name") != e.name {
		k.unname(e)
		e.name = n.Get("name")
		k.byName[e.name] = append(k.byName[e.name], e)
	}
	if !e.stale {
		e.stale, k.stale = true, append(k.stale, e)
	}
}

// matches returns the entries that a patch is for, in order.
func (r *run) matches(p *patch) (found []*entry) {
	k := r.kinds[p.Type]
	switch {
	case k == nil:
		return nil
	case p.Names != nil && !slices.ContainsFunc(p.Names, wild):
		for _, name := range p.Names {
			found = append(found, k.byName[name]...)
		}
	default:
		wants := p.wants()
		if wants != (sieve{}) {
			for _, e := range k.stale {
				k.sieves[e.at], e.stale = sift(e), false
			}
			k.stale = k.stale[:0]
		}
		for i := range k.sieves {
			if k.sieves[i].holds(&wants) {
				found = append(found, k.entries[i])
			}
		}
	}
	found = slices.DeleteFunc(found, func(e *entry) bool { return e.deleted || !p.matches(e.node) })
	slices.SortFunc(found, (*entry).compare)
	return slices.Compact(found)
}

// find returns the first entry that a path's @TYPE[name] means, or nil.
func (r *run) find(s *selector) (best *entry) {
	k := r.kinds[s.kind]
	if k == nil {
		return nil
	}
	among := k.entries
	if s.named && !wild(s.name) {
		among = k.byName[s.name]
	}
	for _, e := range among {
		if !e.deleted && (best == nil || e.compare(best) < 0) && s.fits(e.node) {
			best = e
		}
	}
	return best
}
