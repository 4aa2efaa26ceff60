package network

import "math"

// matrix is the nodes' equations, for the change in each potential. They are solved by removing
// one node at a time and joining its neighbours in its place (the star-mesh transform). That adds
// only positive terms, so a pivot is accurate however unlike the conductances are, and is exactly 0
// only for the last node of a floating piece.
type matrix struct {
	rows   []row   // by node
	pivots []pivot // in the order of removal
	edges  []edge  // likewise, by the end that goes first
	fills  []int32 // for each pair of a pivot's edges in turn, the edge that joins their far ends
	stale  bool    // a conductance has changed since factor
}

type row struct {
	storage float64 // capacity ÷ dt
	anchor  float64 // conductance to all that does not change with the other nodes
	inverse float64 // of the pivot; 0 for a fixed or floating node
	change  float64 // the inflow at the old potentials, and then the solution
	first   float64 // the solution, while a correction to it is found
}

type pivot struct{ node, end int32 } // its edges stop before end

type edge struct {
	from, to           int32
	conductance, share float64
}

// What a branch has in place of an edge.
const (
	toFixed  = -1
	toItself = -2
)

func (n *Network) factor() {
	rows, edges := n.rows, n.edges
	for i := range rows {
		rows[i].anchor = rows[i].storage
	}
	for i := range edges {
		edges[i].conductance = 0
	}
	for i := range n.laws {
		if l := &n.laws[i]; l.edge >= 0 {
			edges[l.edge].conductance += l.slope
		} else if l.edge == toFixed {
			rows[l.from].anchor += l.slope
			rows[l.to].anchor += l.slope
		}
	}
	first, fill := int32(0), 0
	for _, p := range n.pivots {
		r, star := &rows[p.node], edges[first:p.end]
		sum := r.anchor
		for i := range star {
			sum += star[i].conductance
		}
		if r.inverse, first = 0, p.end; sum > 1e-200 {
			r.inverse = 1 / sum
		}
		for i := range star {
			e := &star[i]
			e.share = e.conductance * r.inverse
			rows[e.to].anchor += e.share * r.anchor
			for k := range i {
				edges[n.fills[fill]].conductance += e.share * star[k].conductance
				fill++
			}
		}
	}
	n.stale = false
}

// solve finds the changes in potential and the flows, and returns the rounding error of a flow.
func (n *Network) solve() (noise float64) {
	rows := n.rows
	for i := range rows {
		rows[i].change = 0
	}
	for i := range n.laws {
		l := &n.laws[i]
		l.flow = l.start
		n.carry(l)
	}
	terms, flows := n.balance(true)
	// Flows that are the small difference of large ones, as when a switch closes, have lost digits,
	// and would leak. Solving again for what is left over at each node wins those back.
	for range 2 {
		if terms <= 100*flows {
			break
		}
		for i := range rows {
			r := &rows[i]
			r.first, r.change = r.change, -r.storage*r.change
		}
		for i := range n.laws {
			n.carry(&n.laws[i])
		}
		terms, flows = n.balance(false)
		for i := range rows {
			rows[i].change += rows[i].first
		}
	}
	return rounding * (flows + terms)
}

// carry enters a branch's flow in the accounts of its ends.
func (m *matrix) carry(l *law) {
	if l.edge != toItself {
		m.rows[l.from].change -= l.flow
		m.rows[l.to].change += l.flow
	}
}

// balance turns each node's net inflow into the change of potential that absorbs it, and corrects
// the flows. It returns the total size of the terms that went into them, and of the results.
func (n *Network) balance(zeroFloating bool) (terms, flows float64) {
	rows, edges := n.rows, n.edges
	for i := range edges {
		e := &edges[i]
		rows[e.to].change += e.share * rows[e.from].change
	}
	for i := range rows {
		r := &rows[i]
		if r.change *= r.inverse; r.inverse == 0 && zeroFloating && !n.Nodes[i].Fixed {
			r.change = -n.Nodes[i].Potential
		}
	}
	for i := len(edges) - 1; i >= 0; i-- {
		e := &edges[i]
		rows[e.from].change += e.share * rows[e.to].change
	}
	for i := range n.laws {
		l := &n.laws[i]
		a, b := rows[l.from].change, rows[l.to].change
		terms += math.Abs(l.flow) + l.slope*math.Abs(a)
		l.flow += l.slope * (a - b)
		flows += math.Abs(l.flow)
	}
	return terms, flows
}
