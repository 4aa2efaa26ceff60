// Package patch is ModuleManager's patch language. It follows what ModuleManager 4.2 does, quirks
// included, since published patches were tested against that; where it would silently do something
// else than was meant, there is a warning.
//
// Each patch is compiled once. Nodes are copied when they change and shared when they do not, so the
// input is never changed, and the result must not be.
package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"
	"github.com/gantry-sim/gantry/cfg"
)

// Options say what is installed.
type Options struct {
	// Mods are the names of GameData's folders and of its plug-ins. Those in :FOR are added to them.
	Mods []string
	// HasFolder answers :NEEDS[A/B]; it may be nil.
	HasFolder func(path []string) bool
	// Trace keeps each node's History.
	Trace bool
	// Watch, with Trace, lists the Misses of one node.
	Watch Watch
	// Texts is English by localisation tag. The game translates before it patches; here a tag stays
	// until a patch looks inside it.
	Texts map[string]string
	// Shielded says of an input that only a patch that names it in full may match it. It may be nil.
	Shielded func(input int) bool
	// Skip gives the reason to leave out an input that is a patch, or "". It may be nil.
	Skip func(input int) string
}

// Result is the top nodes after all patches.
type Result struct {
	Nodes    []Node
	Patches  []Outcome // in the order of the input
	Problems []Problem
	Removed  []Node
	Misses   []Miss
	Mods     []string // sorted, in lower case
}

// Node is a top node, and where it came from.
type Node struct {
	*cfg.Node
	Origin  int // the index of the input that it is, or is a copy of
	History []Change
	Patched bool
}

// Outcome is what became of one patch.
type Outcome struct {
	Node    *cfg.Node
	Type    string   // of the nodes that it is for
	Names   []string // the patterns in its brackets, if any
	Skipped string   // why it did not run, if it did not
	Matched int
}

// Problem is a fault in a patch. With an error, ModuleManager logs it and leaves the patch or the line out.
type Problem struct {
	cfg.Warning
	Error   bool
	Dormant bool // it is inside a patch that does not run
}

// Change is one thing that a patch did to a node.
type Change struct {
	Pos      cfg.Pos
	Patch    string // its header
	Verb     string // set, add, remove, rename, copy or error (whose message is in New)
	Path     string // from the top node, such as MODULE[ModuleEngines]/maxThrust
	Old, New string
}

// run is one application of all patches.
type run struct {
	Options
	mods     map[string]bool // in lower case
	result   Result
	reported map[Problem]bool
	kinds    map[string]*kind
	entries  []*entry
	spare    *cfg.Node // a top node that nothing holds now, whose room the next edit takes
	regexes  map[string]*regexp2.Regexp

	dormant bool // the patch that is being read will not run

	// Of the patch that is being applied.
	patch   *patch
	history []Change
	work    int // done on the present top node
	made    int // by all patches
}

// maxProblems bounds the list; a patch that fails on every part is one problem.
const maxProblems = 10000

func (r *run) report(isError bool, pos cfg.Pos, rule, format string, args ...any) {
	key := Problem{cfg.Warning{Pos: pos, Rule: rule, Msg: format}, isError, r.dormant}
	if isError && r.Trace && r.patch != nil {
		r.note(nil, pos, "error", "", "", fmt.Sprintf(format, args...))
	}
	if !r.reported[key] && len(r.result.Problems) < maxProblems {
		r.reported[key], key.Msg = true, fmt.Sprintf(format, args...)
		r.result.Problems = append(r.result.Problems, key)
	}
}

// The rules of problems.
const (
	RuleSyntax   = "patch-syntax"   // it cannot be read
	RuleIgnored  = "patch-ignored"  // some of it has no effect, or not the one that it seems to have
	RuleVariable = "patch-variable" // what it refers to is not there
	RuleValue    = "patch-value"    // it cannot be done to a value
	RuleRunaway  = "patch-runaway"  // it would not end
)

// Is reports whether a top node is a patch, or has a tag that only ModuleManager reads.
func Is(n *cfg.Node) bool {
	return strings.ContainsAny(n.Name, ":[]") || strings.IndexAny(n.Name, "@+$!-%&|#*") == 0
}

// Apply runs the patches among some top nodes on the rest. The nodes must be in the order of their files.
func Apply(nodes []*cfg.Node, o Options) *Result {
	r := &run{Options: o, mods: map[string]bool{"modulemanager": true}, reported: map[Problem]bool{}, kinds: map[string]*kind{}}
	r.regexes = map[string]*regexp2.Regexp{}
	for _, name := range o.Mods {
		r.mods[strings.ToLower(strings.ReplaceAll(name, " ", ""))] = true
	}
	headers := make([]*patch, len(nodes))
	for i, n := range nodes {
		if !Is(n) {
			continue
		}
		why := ""
		if o.Skip != nil {
			why = o.Skip(i)
		}
		r.dormant = why != ""
		headers[i] = r.header(n)
		headers[i].Skipped = why
		if r.ask(headers[i]); headers[i].pass.step == during && why == "" {
			r.mods[headers[i].pass.mod] = true // even if the patch itself is dropped
		}
	}
	var patches []*patch
	for i, n := range nodes {
		r.dormant = false
		switch p := headers[i]; {
		case p == nil:
			r.insert(r.settleNeeds(n), i)
		case p.verb == insert:
			if plain := *n; r.skips(p) == "" {
				plain.Name = p.Type
				r.insert(r.settleNeeds(&plain), i)
			}
		default:
			p.Skipped = cmp.Or(p.Skipped, r.skips(p))
			r.dormant = p.Skipped != ""
			known := len(r.result.Problems)
			p.body, patches = r.compile(n, true), append(patches, p)
			if r.Trace {
				p.faults = slices.Clone(r.result.Problems[known:])
			}
		}
	}
	r.dormant = false
	for _, p := range slices.SortedStableFunc(slices.Values(patches), func(a, b *patch) int { return a.pass.compare(b.pass) }) {
		if o.Watch.Name != "" {
			r.watch(p)
		} else if p.Skipped == "" {
			r.apply(p)
		}
	}
	for _, p := range patches {
		r.result.Patches = append(r.result.Patches, p.Outcome)
	}
	slices.SortFunc(r.entries, (*entry).compare)
	for _, e := range r.entries {
		if n := (Node{e.node, e.order[0], e.history, e.node != nodes[e.order[0]]}); e.deleted {
			r.result.Removed = append(r.result.Removed, n)
		} else {
			r.result.Nodes = append(r.result.Nodes, n)
		}
	}
	r.result.Mods = slices.Sorted(maps.Keys(r.mods))
	slices.SortStableFunc(r.result.Problems, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line) })
	return &r.result
}

// skips says why a patch does not run, or returns "".
func (r *run) skips(p *patch) string {
	switch {
	case p.broken:
		return "its header has an error"
	case p.needs != "" && !r.satisfied(p.needs):
		return "it needs " + p.needs
	case p.pass.stage == byMod && !r.mods[p.pass.mod]:
		return "its pass is that of " + p.passMod + ", which is not installed"
	}
	return ""
}

// Limits, far above what published patches do.
const (
	maxTurns   = 10000    // of a loop on one node
	maxWork    = 5000000  // values and nodes that one patch touches in one top node
	maxMade    = 50000000 // values and nodes that all patches add
	maxEntries = 1000000  // top nodes
	maxText    = 1 << 20  // bytes in a value
	maxDepth   = 64
)

// runaway abandons a patch.
type runaway struct {
	pos cfg.Pos
	why string
}

// spend counts work, of which made adds to the result.
func (r *run) spend(pos cfg.Pos, work, made int) {
	if r.work, r.made = r.work+work+made, r.made+made; r.work > maxWork || r.made > maxMade {
		panic(runaway{pos, "it makes a node grow without end"})
	}
}

// apply runs a patch on every node that it matches. One that runs away leaves that node as it was.
func (r *run) apply(p *patch) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case runaway:
			p.stopped = stop.why
			r.report(true, stop.pos, RuleRunaway, "the patch %.80s was stopped: %s", p.Node.Name, stop.why)
		default:
			panic(stop)
		}
	}()
	r.patch = p
	for _, e := range r.candidates(p) {
		if e.deleted || !p.matches(e.node) || e.shielded && !p.namesInFull(e.node) {
			continue
		}
		p.Matched++
		r.work, r.history = 0, slices.Clip(e.history)
		for _, fault := range p.faults {
			if fault.Error {
				r.note(nil, fault.Pos, "error", "", "", fault.Msg)
			}
		}
		switch p.verb {
		case remove:
			r.note(nil, p.Node.Pos, "remove", "", "", "")
			e.history, e.deleted = r.history, true // it stays in the lists, which pass over it
		case copyOf:
			r.copy(p, e)
		default:
			n := r.edit(&frame{node: e.node}, p.body)
			for turn := 1; p.body.loops && p.matches(n); turn++ {
				if turn == maxTurns {
					panic(runaway{p.Node.Pos, fmt.Sprintf("it still matches after %d turns of its MM_PATCH_LOOP; have it change what its :HAS tests", maxTurns)})
				}
				n = r.edit(&frame{node: n}, p.body)
			}
			e.history = r.history
			was := e.node
			e.node = n
			if e.post(was); e.edited {
				r.spare = was
			}
			e.edited = true
		}
	}
}

func (r *run) copy(p *patch, e *entry) {
	r.note(nil, p.Node.Pos, "copy", "", e.node.Get("name"), "")
	n := r.edit(&frame{node: e.node}, p.body)
	switch name, named := e.node.Lookup("name"); {
	case named && n.Get("name") == name:
		r.report(true, p.Node.Pos, RuleValue, "the copy of %q needs a name of its own; add @name = …", name)
	case len(r.entries) >= maxEntries:
		panic(runaway{p.Node.Pos, fmt.Sprintf("there would be over %d top nodes", maxEntries)})
	default:
		r.spend(p.Node.Pos, 0, size(n))
		r.enter(&entry{node: n, order: append(slices.Clip(e.order), -len(r.entries)), history: r.history})
	}
}

// size counts a tree's values and nodes.
func size(n *cfg.Node) int {
	total := 1 + len(n.Values)
	for _, c := range n.Nodes {
		total += size(c)
	}
	return total
}
