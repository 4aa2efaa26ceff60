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

// Unsettled reports whether the assembly has a break, a note or a Refresh waiting.
func (a *Assembly) Unsettled() bool { return a.outdated || a.stale || len(a.Notes) > 0 || a.Breaking() }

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
	a.Layouts++
	a.planStages()
	a.connectPumps()
	a.leaks = nil
	plumbing := a.plumbing()
	for i, p := range a.Parts {
		plumbing.Nodes[i].Taps = a.withLeaks(p)
	}
	a.network, a.stale = resource.NewNetwork(plumbing), false
}

// plumbing describes the parts to the flow network, but for their taps.
func (a *Assembly) plumbing() resource.Plumbing {
	pl := resource.Plumbing{Nodes: make([]resource.Node, len(a.Parts)), Joints: make([]resource.Link, 0, len(a.Parts))}
	for i, p := range a.Parts {
		pl.Nodes[i] = resource.Node{Tanks: p.Tanks, Crossfeed: p.Crossfeeds(), Priority: stagePriority*(p.Leaves()+1) + p.Priority, Leaves: p.Leaves()}
		if p.Parent == nil {
			continue
		}
		if !p.seals(p.Node) && !p.Parent.seals(p.ParentNode) {
			pl.Joints = append(pl.Joints, resource.Link{From: int(p.Parent.index), To: i})
		}
		if p.Target != nil && roles[Conduit](p) != nil {
			pl.Lines = append(pl.Lines, resource.Link{From: int(p.Parent.index), To: int(p.Target.index)})
		}
	}
	return pl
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
