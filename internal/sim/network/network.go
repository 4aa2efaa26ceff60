// Package network solves circuits and pipes, which obey the same equations.
//
//	            circuit    pipes
//	potential   V          Pa
//	flow        A          kg/s
//	capacity    F          kg/Pa
//	resistance  Ω          Pa per kg/s
//	inertance   H          Pa per kg/s²: length ÷ area
//
// A step is backward Euler, so it is stable at any length, and what leaves one node reaches
// another. A network's whole state is its nodes' Potential and its branches' Flow: copy those into
// a network of the same shape and it goes on bit for bit.
package network

import (
	"fmt"
	"math"
)

// Node is a place with one potential. It holds Capacity × Potential of charge or mass.
// In a piece with no capacity and no path to a fixed node, one node is taken to be at 0.
type Node struct {
	Potential float64
	Capacity  float64 // not negative; may be 0
	Fixed     bool    // only the caller changes its potential: ground, or the open air
}

// Branch carries a flow q from one node to another, by the law
//
//	potential(From) − potential(To) + Source = Resistance·q + Square·q·|q| + Inertance·dq/dt
//
// The three coefficients must not be negative.
type Branch struct {
	From, To int
	Flow     float64

	Source, Resistance, Square, Inertance float64

	Least, Most float64 // bounds on the flow if it is Limited; Least ≤ 0 ≤ Most
	Limited     bool
	OneWay      bool // the flow is never negative
	Shut        bool // there is no flow
}

// Network is nodes and the branches between them. Between steps the caller may change anything in
// them but From, To and Fixed, so a hose that joins and parts is a branch that opens and shuts.
type Network struct {
	Nodes    []Node
	Branches []Branch

	matrix
	laws []law
}

// New compiles a network, and keeps the slices. It refuses one too tangled for MaxWork.
func New(nodes []Node, branches []Branch) (*Network, error) {
	for i, b := range branches {
		if min(b.From, b.To) < 0 || max(b.From, b.To) >= len(nodes) {
			return nil, fmt.Errorf("branch %d joins nodes %d and %d, but there are %d", i, b.From, b.To, len(nodes))
		}
	}
	n := &Network{Nodes: nodes, Branches: branches, laws: make([]law, len(branches))}
	if err := n.compile(); err != nil {
		return nil, err
	}
	return n, nil
}

// How a step's passes go. Each pass is one linear solution, and conserves by itself.
const (
	// boldPasses may take up or release any number of bounds at once. That can cycle, so later
	// passes change only the first that is wrong.
	boldPasses = 6
	// After mostPasses, bounds are only taken up, which must end.
	mostPasses = 200
)

// Step advances by dt seconds, which must be positive, and returns how many passes it took: one,
// unless a bound was met or left or a square-law flow changed sharply. It allocates nothing.
func (n *Network) Step(dt float64) (passes int) {
	n.begin(1 / dt)
	for settled := false; !settled; passes++ {
		if n.stale {
			n.factor()
		}
		settled = n.review(passes, n.solve())
	}
	for i := range n.Nodes {
		node := &n.Nodes[i]
		node.Potential = flush(node.Potential + n.rows[i].change)
	}
	for i := range n.laws {
		n.Branches[i].Flow = flush(n.laws[i].flow)
	}
	return passes
}

// flush ends a decay before it reaches the subnormal numbers, which are slow.
func flush(x float64) float64 {
	if math.Abs(x) < 1e-30 {
		return 0
	}
	return x
}

// begin makes each branch's law a straight line about the state that the step starts from.
func (n *Network) begin(rate float64) {
	for i := range n.Nodes {
		if r, storage := &n.rows[i], n.Nodes[i].Capacity*rate; storage != r.storage {
			r.storage, n.stale = storage, true
		}
	}
	for i := range n.laws {
		l, b := &n.laws[i], &n.Branches[i]
		was, inertia := l.slope, b.Inertance*rate
		l.drive = n.Nodes[l.from].Potential - n.Nodes[l.to].Potential + b.Source + inertia*b.Flow
		l.linear, l.square, l.about = b.Resistance+inertia, b.Square, b.Flow
		if l.held, l.bounded = free, b.Shut || b.OneWay || b.Limited; l.bounded {
			l.bound(b)
		}
		if l.about == 0 && l.square > 0 {
			l.about = l.flowAt(l.drive)
		}
		if l.straighten(); l.slope != was {
			n.stale = true
		}
	}
}

// review reports whether a solution, whose flows are good to within noise, obeys the branches' true
// laws. Where it does not, review draws better lines for the next pass.
func (n *Network) review(pass int, noise float64) bool {
	fits, kept := true, true
	for i := range n.laws {
		l := &n.laws[i]
		if l.square > 0 && l.held == free && pass < mostPasses {
			a, b := n.rows[l.from].change, n.rows[l.to].change
			if drive := l.drive + (a - b); !l.fits(drive, n.Nodes[l.from].Potential+a) {
				l.refine(drive)
				fits, n.stale = false, true
			}
		}
	}
	if !fits && pass >= boldPasses {
		return false
	}
	for i := range n.laws {
		l := &n.laws[i]
		if !l.bounded || l.held == shut {
			continue
		}
		a, b := n.rows[l.from].change, n.rows[l.to].change
		size := math.Abs(l.drive) + math.Abs(n.Nodes[l.from].Potential) + math.Abs(n.Nodes[l.to].Potential) + math.Abs(a)
		if held := l.side(l.drive+(a-b), rounding*size, noise); held != l.held && (pass < mostPasses || held != free) {
			l.held, l.about, kept, n.stale = held, l.clamped(), false, true
			if l.straighten(); pass >= boldPasses {
				break
			}
		}
		l.flow = l.clamped()
	}
	return fits && kept
}
