package part

import (
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Replumb has the flow network made again before it is next used. Call it after changing a tank,
// a priority or crossfeed.
func (a *Assembly) Replumb() { a.stale = true }

// Rearrange has the whole layout made again before the next tick. Call it after enabling or
// disabling a module.
func (a *Assembly) Rearrange() { a.outdated = true }

// Refresh does now what Replumb or Rearrange asked for.
func (a *Assembly) Refresh() {
	if a.outdated {
		a.arrange()
	} else if a.stale {
		a.weigh()
		a.plumb()
	}
}

// stagePriority is the flow priority that a part gains for each stage earlier that it is dropped.
const stagePriority = 10

func (a *Assembly) plumb() {
	a.planStages()
	a.connectPumps()
	nodes := make([]resource.Node, len(a.Parts))
	var joints, lines []resource.Link
	a.leaks = nil
	for i, p := range a.Parts {
		nodes[i] = resource.Node{
			Tanks: p.Tanks, Taps: a.withLeaks(p), Crossfeed: p.Crossfeeds(),
			Priority: stagePriority*(p.leaves+1) + p.Priority, Leaves: p.leaves,
		}
		if p.Parent == nil {
			continue
		}
		if !p.seals(p.Node) && !p.Parent.seals(p.ParentNode) {
			joints = append(joints, resource.Link{From: p.Parent.index, To: i})
		}
		if p.Target != nil && roles[Conduit](p) != nil {
			lines = append(lines, resource.Link{From: p.Parent.index, To: p.Target.index})
		}
	}
	a.network, a.stale = resource.NewNetwork(nodes, joints, lines), false
}

func (p *Part) seals(node string) bool {
	return p.Def.NoCrossfeedKey != "" && strings.Contains(node, p.Def.NoCrossfeedKey)
}

// Crossfeeds reports whether resources flow through the part.
func (p *Part) Crossfeeds() bool {
	open := p.Def.Crossfeed
	for _, v := range roles[Valve](p) {
		open = v.Crossfeed()
	}
	return open
}
