package resource

import (
	"cmp"
	"slices"
)

// Node is a part, as flow sees it.
type Node struct {
	Tanks     []Tank
	Taps      []*Tap
	Crossfeed bool
	Priority  int // higher drains first
	Leaves    int // the stage in which it is dropped, or −1
}

// passes reports whether a resource may flow through the node.
func (n *Node) passes(d *Def) bool {
	return n.Crossfeed || slices.ContainsFunc(n.Tanks, func(t Tank) bool { return t.Def == d && t.Max == 0 })
}

// Link joins two nodes, by index. Along a fuel line, flow goes only from From to To.
type Link struct{ From, To int }

// Plumbing is what a network is made from.
type Plumbing struct {
	Nodes         []Node
	Joints, Lines []Link
}

// Network connects the taps of an assembly to its tanks. Build a new one when a joint, a priority,
// a lock or an amount is changed from outside.
type Network struct {
	pools []*pool
	late  *router // kept only by a network that has been given a tap after it was made
}

// router finds which pools each tap reaches.
type router struct {
	Plumbing
	pools []*pool
	plans map[*Def]*plan
}

// poolKey holds all that any request could tell two tanks apart by.
type poolKey struct {
	region   int // of crossfeed
	priority int
	leaves   int
	owner    int // the node, if its own taps single the tank out; else −1
}

// plan is the part of a network that serves one resource.
type plan struct {
	pools   []*pool
	regions []int // by node: the lowest node that crossfeed joins it to; nil if no tap asks
	feeds   []feed
}

// feed is what taps that are alike reach.
type feed struct {
	feedKey
	tiers [][]*pool
}

type feedKey struct {
	mode FlowMode
	from int
}

// NewNetwork pools the nodes' tanks and connects their taps.
func NewNetwork(pl Plumbing) *Network {
	n, nodes := &router{Plumbing: pl, plans: map[*Def]*plan{}}, pl.Nodes
	for i := range nodes {
		for _, t := range nodes[i].Taps {
			if p := n.plan(t.Def); t.Mode == Stack && p.regions == nil {
				p.regions = n.regions(t.Def)
			}
		}
	}
	n.poolTanks()
	for i := range nodes {
		for _, t := range nodes[i].Taps {
			n.connect(i, t)
		}
	}
	return &Network{pools: n.pools}
}

func (n *router) plan(d *Def) *plan {
	p := n.plans[d]
	if p == nil {
		p = new(plan)
		if d.Flow == Stack {
			p.regions = n.regions(d)
		}
		n.plans[d] = p
	}
	return p
}

// regions labels the sets of nodes that a resource flows freely among, by union-find.
func (n *router) regions(d *Def) []int {
	region := make([]int, len(n.Nodes))
	for i := range region {
		region[i] = i
	}
	find := func(i int) int {
		for region[i] != i {
			region[i] = region[region[i]]
			i = region[i]
		}
		return i
	}
	for _, j := range n.Joints {
		if n.Nodes[j.From].passes(d) && n.Nodes[j.To].passes(d) {
			a, b := find(j.From), find(j.To)
			region[max(a, b)] = min(a, b)
		}
	}
	for i := range region {
		region[i] = find(i)
	}
	return region
}

func (n *router) poolTanks() {
	type identity struct {
		def *Def
		poolKey
	}
	index := map[identity]*pool{}
	for i := range n.Nodes {
		node := &n.Nodes[i]
		for k := range node.Tanks {
			t := &node.Tanks[k]
			if t.Locked || t.Max == 0 {
				continue
			}
			plan := n.plan(t.Def)
			id := identity{t.Def, poolKey{priority: node.Priority, leaves: node.Leaves, owner: -1}}
			if plan.regions != nil {
				id.region = plan.regions[i]
			}
			if t.Def.Flow == Own || slices.ContainsFunc(node.Taps, func(tap *Tap) bool { return tap.Def == t.Def && tap.Mode == Own }) {
				id.owner = i
			}
			if index[id] == nil {
				index[id] = &pool{def: t.Def, key: id.poolKey}
				plan.pools, n.pools = append(plan.pools, index[id]), append(n.pools, index[id])
			}
			index[id].tanks = append(index[id].tanks, t)
		}
	}
	for _, p := range n.pools {
		p.sum()
	}
}

// Connect attaches a tap at a node. A tap that NewNetwork was not given must use its resource's
// own flow mode, since the pools were divided only as finely as the known taps need.
// plumbing gives what the network was made from.
func (n *Network) Connect(plumbing func() Plumbing, node int, t *Tap) {
	if n.late == nil {
		n.late = &router{Plumbing: plumbing(), plans: map[*Def]*plan{}}
		for _, p := range n.pools {
			plan := n.late.plan(p.def)
			plan.pools = append(plan.pools, p)
		}
	}
	n.late.connect(node, t)
}

func (n *router) connect(node int, t *Tap) {
	plan := n.plan(t.Def)
	key := feedKey{mode: t.Mode}
	switch t.Mode {
	case Own:
		key.from = node
	case Stack:
		key.from = plan.regions[node]
	default:
	}
	i := slices.IndexFunc(plan.feeds, func(f feed) bool { return f.feedKey == key })
	if i < 0 {
		i, plan.feeds = len(plan.feeds), append(plan.feeds, feed{key, rank(n.reach(plan, node, t), t.Mode)})
	}
	tiers := plan.feeds[i].tiers
	if t.tiers, t.only = tiers, nil; len(tiers) == 1 && len(tiers[0]) == 1 {
		t.only = tiers[0][0]
	}
}

func (n *router) reach(plan *plan, node int, t *Tap) []*pool {
	keep := func(*pool) bool { return true }
	switch t.Mode {
	case Own:
		keep = func(p *pool) bool { return p.key.owner == node }
	case Stack:
		reached := n.upstream(plan, node, t.Def)
		keep = func(p *pool) bool { return reached[p.key.region] }
	default:
	}
	var pools []*pool
	for _, p := range plan.pools {
		if keep(p) {
			pools = append(pools, p)
		}
	}
	return pools
}

// upstream returns the regions that feed a node. A node that blocks flow through itself still
// draws from its neighbours.
func (n *router) upstream(plan *plan, node int, d *Def) map[int]bool {
	reached := map[int]bool{plan.regions[node]: true}
	if !n.Nodes[node].passes(d) {
		for _, j := range n.Joints {
			if other := j.From + j.To - node; (j.From == node || j.To == node) && n.Nodes[other].passes(d) {
				reached[plan.regions[other]] = true
			}
		}
	}
	for grew := true; grew; {
		grew = false
		for _, l := range n.Lines {
			if from := plan.regions[l.From]; reached[plan.regions[l.To]] && !reached[from] {
				reached[from], grew = true, true
			}
		}
	}
	return reached
}

// rank groups pools into tiers of equal priority, highest first.
func rank(pools []*pool, mode FlowMode) (tiers [][]*pool) {
	if mode == All && len(pools) > 0 {
		return [][]*pool{pools}
	}
	slices.SortStableFunc(pools, func(a, b *pool) int { return cmp.Compare(b.key.priority, a.key.priority) })
	for len(pools) > 0 {
		k := 1
		for k < len(pools) && pools[k].key.priority == pools[0].key.priority {
			k++
		}
		tiers, pools = append(tiers, pools[:k]), pools[k:]
	}
	return tiers
}
