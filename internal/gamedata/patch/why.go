package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Watch names a top node whose Misses are wanted.
type Watch struct{ Type, Name string }

// Miss is a patch that is for the watched node, and left it alone.
type Miss struct {
	Node *cfg.Node
	Why  string
}

// watched returns the watched entry as it now stands, or nil.
func (r *run) watched() *entry {
	for _, e := range r.kind(r.Watch.Type).byName[r.Watch.Name] {
		if !e.deleted && e.node.Get("name") == r.Watch.Name {
			return e
		}
	}
	return nil
}

// watch applies a patch, and notes why if it does nothing to the watched node. A patch for all names
// whose :HAS fails is not noted: nearly all of those are for something else.
func (r *run) watch(p *patch) {
	name, e, why := r.Watch.Name, r.watched(), ""
	named := slices.Contains(p.Names, name)
	aimed := slices.ContainsFunc(p.Names, func(pattern string) bool { return pattern != "*" && like(name, pattern) })
	switch {
	case p.broken && p.Type == "":
		if strings.Contains(p.Node.Name, "["+strings.Split(name, " ")[0]) {
			why = p.Skipped
		}
	case p.Type != r.Watch.Type || !aimed && (e == nil || !p.matches(e.node)):
	case p.Skipped != "":
		why = p.Skipped
	case e == nil:
		why = "nothing has this name when it runs"
	case e.shielded && !named:
		why = "only a patch that names it in full changes a built-in " + r.Watch.Type
	case !p.matches(e.node):
		why = fmt.Sprintf("%s does not hold when it runs", p.has[slices.IndexFunc(p.has, func(t test) bool { return !t.holds(e.node) })].source)
	default:
		before := len(e.history)
		if r.apply(p); len(e.history) == before && (p.verb == edit || p.stopped != "") {
			r.result.Misses = append(r.result.Misses, Miss{p.Node, p.whyIdle()})
		}
		return
	}
	if why != "" {
		r.result.Misses = append(r.result.Misses, Miss{p.Node, why})
	}
	if p.Skipped == "" {
		r.apply(p)
	}
}

// whyIdle explains a patch that matched a node and left it as it was.
func (p *patch) whyIdle() string {
	const idle = "it matches, but changes nothing"
	switch {
	case p.stopped != "":
		return "it was stopped: " + p.stopped
	case len(p.faults) > 0:
		return fmt.Sprintf("%s; line %d: %s", idle, p.faults[0].Pos.Line, p.faults[0].Msg)
	}
	return idle
}
