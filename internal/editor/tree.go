package editor

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// tree is a copy of a blueprint, indexed for an edit. Parents come before their children.
type tree struct {
	part.Blueprint
	index    map[string]int
	children map[string][]string
}

func newTree(b *part.Blueprint) *tree {
	t := &tree{Blueprint: *b}
	t.reset(b.Parts)
	return t
}

func (t *tree) reset(parts []part.Placement) {
	t.Parts, t.index, t.children = make([]part.Placement, 0, len(parts)), make(map[string]int, len(parts)), map[string][]string{}
	for _, p := range parts {
		t.append(p)
	}
}

func (t *tree) append(p part.Placement) {
	t.index[p.ID], t.Parts = len(t.Parts), append(t.Parts, p)
	t.children[p.ParentID] = append(t.children[p.ParentID], p.ID)
}

// part returns nil for an unknown id. The result is good until a part is added or removed.
func (t *tree) part(id string) *part.Placement {
	if i, ok := t.index[id]; ok {
		return &t.Parts[i]
	}
	return nil
}

func (t *tree) find(id string) (*part.Placement, error) {
	if p := t.part(id); p != nil {
		return p, nil
	}
	ids := make([]string, len(t.Parts))
	for i := range ids {
		ids[i] = t.Parts[i].ID
	}
	return nil, fmt.Errorf("the draft has no part %q%s", id, suggest.Hint(id, ids))
}

// occupant is the part that is joined at one of p's nodes, or "".
func (t *tree) occupant(p *part.Placement, node string) string {
	if p.ParentID != "" && p.Node != "" && part.SameNode(p.Node, node) {
		return p.ParentID
	}
	for _, id := range t.children[p.ID] {
		if at := t.part(id).ParentNode; at != "" && part.SameNode(at, node) {
			return id
		}
	}
	return ""
}

// local is a part's place on its parent.
func (t *tree) local(p *part.Placement) frame {
	return frameOf(t.part(p.ParentID)).inverse().mul(frameOf(p))
}

// family lists a part, then its twins, then the parts in the same places on its parent's family.
func (t *tree) family(id string) []string {
	p := t.part(id)
	ids, known := []string{id}, map[string]bool{id: true}
	if p.ParentID == "" {
		return ids
	}
	places := []frame{t.local(p)}
	for _, twinID := range p.Symmetry {
		if twin := t.part(twinID); twin != nil && twin.ParentID != "" && twin.Def == p.Def && !known[twinID] {
			if ids, known[twinID] = append(ids, twinID), true; twin.ParentID == p.ParentID {
				places = append(places, t.local(twin))
			}
		}
	}
	for _, uncle := range t.family(p.ParentID)[1:] {
		for _, cousinID := range t.children[uncle] {
			if cousin := t.part(cousinID); cousin.Def == p.Def && !known[cousinID] && slices.ContainsFunc(places, t.local(cousin).like) {
				ids, known[cousinID] = append(ids, cousinID), true
			}
		}
	}
	return ids
}

// below is the set of these parts and all that hangs from them.
func (t *tree) below(ids ...string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	for i := range t.Parts {
		if p := &t.Parts[i]; set[p.ParentID] {
			set[p.ID] = true
		}
	}
	return set
}

// cut removes a set of parts, and the others' memory of them as twins.
func (t *tree) cut(gone map[string]bool) {
	kept := slices.DeleteFunc(t.Parts, func(p part.Placement) bool { return gone[p.ID] })
	for i := range kept {
		kept[i].Symmetry = slices.DeleteFunc(slices.Clone(kept[i].Symmetry), func(id string) bool { return gone[id] })
	}
	t.reset(kept)
}

var (
	notInID  = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	numbered = regexp.MustCompile(`_\d+$`)
)

// stemOf makes an id from a part's name.
func stemOf(def *part.Def) string {
	stem := strings.Trim(notInID.ReplaceAllString(strings.TrimPrefix(def.Name, "gantry-"), "-"), "-")
	if stem == "" {
		return "part"
	}
	return stem[:min(len(stem), 48)]
}

// namer gives out ids that are not in use.
type namer struct {
	used map[string]bool
	next map[string]int
}

func (t *tree) namer() *namer {
	n := &namer{map[string]bool{}, map[string]int{}}
	for id := range t.index {
		n.used[id] = true
	}
	return n
}

// like returns an id such as fin_2 for one such as fin or fin_1.
func (n *namer) like(id string) string {
	runes := []rune(numbered.ReplaceAllString(id, ""))
	stem := string(runes[:min(len(runes), 56)])
	for {
		n.next[stem]++
		if id = stem + "_" + strconv.Itoa(n.next[stem]); !n.used[id] {
			n.used[id] = true
			return id
		}
	}
}
