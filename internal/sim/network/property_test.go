package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// spread is between 10^−decades and 10^decades.
func spread(r *rand.Rand, decades float64) float64 { return math.Pow(10, decades*(2*r.Float64()-1)) }

func sometimes(r *rand.Rand, x float64) float64 { return x * float64(r.IntN(2)) }

// tangle makes a network with loops, loose pieces and every kind of branch.
func tangle(t *testing.T, r *rand.Rand, driven bool) *Network {
	nodes := make([]Node, 2+r.IntN(12))
	for i := range nodes {
		nodes[i] = Node{Potential: 100 * r.Float64(), Capacity: sometimes(r, spread(r, 2)), Fixed: driven && r.IntN(6) == 0}
	}
	branches := make([]Branch, 1+r.IntN(24))
	for i := range branches {
		b := Branch{
			From: r.IntN(len(nodes)), To: r.IntN(len(nodes)), Resistance: spread(r, 2), Square: sometimes(r, spread(r, 2)),
			Inertance: sometimes(r, spread(r, 2)), OneWay: r.IntN(3) == 0,
			Limited: r.IntN(5) == 0, Least: -spread(r, 1), Most: spread(r, 1),
		}
		if b.Square > 0 {
			b.Resistance = sometimes(r, b.Resistance)
		}
		if driven {
			b.Source = sometimes(r, 50*r.NormFloat64())
		}
		branches[i] = b
	}
	return build(t, nodes, branches...)
}

// shake steps seeded networks by 1 ms to 1,000 s, working their valves, and checks every step
// against a copy made before it.
func shake(t *testing.T, driven bool, check func(before, after *Network, dt float64)) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		n := tangle(t, r, driven)
		for step := range 25 {
			b, dt := &n.Branches[r.IntN(len(n.Branches))], spread(r, 3)
			b.Shut = r.IntN(3) == 0
			before := build(t, slices.Clone(n.Nodes), slices.Clone(n.Branches)...)
			if passes := n.Step(dt); passes > mostPasses {
				t.Errorf("%d passes", passes)
			}
			if check(before, n, dt); t.Failed() {
				t.Fatalf("seed %d, step %d of %g s", seed, step, dt)
			}
		}
	}
}

func TestEveryNodeConserves(t *testing.T) {
	shake(t, true, func(before, n *Network, dt float64) {
		gain, size := make([]float64, len(n.Nodes)), 0.0
		for _, b := range n.Branches {
			gain[b.From] -= b.Flow * dt
			gain[b.To] += b.Flow * dt
			size += math.Abs(b.Flow) * dt
		}
		for i, node := range n.Nodes {
			stored := node.Capacity * (node.Potential - before.Nodes[i].Potential)
			if !node.Fixed && !(math.Abs(stored-gain[i]) <= 1e-12*(size+node.Capacity)+1e-20) {
				t.Errorf("node %d gained %g but stored %g", i, gain[i], stored)
			}
		}
	})
}

func TestEveryBranchKeepsItsLaw(t *testing.T) {
	shake(t, true, func(before, n *Network, dt float64) {
		for i, b := range n.Branches {
			least, most := math.Inf(-1), math.Inf(1)
			if b.Limited {
				least, most = b.Least, b.Most
			}
			if b.OneWay {
				least = 0
			}
			if b.Shut {
				least, most = 0, 0
			}
			from, square := n.Nodes[b.From].Potential, b.Square*b.Flow*math.Abs(b.Flow)
			spare := from - n.Nodes[b.To].Potential + b.Source - b.Resistance*b.Flow - square - b.Inertance*(b.Flow-before.Branches[i].Flow)/dt
			slack := dropTolerance*math.Abs(square) + potentialTolerance*(1+math.Abs(from))
			if !(b.Flow >= least && b.Flow <= most) || spare > slack && b.Flow < most || spare < -slack && b.Flow > least {
				t.Errorf("branch %d has %g to spare: %+v", i, spare, b)
			}
		}
	})
}

func TestClosedNetworkKeepsItsContentsAndGainsNoEnergy(t *testing.T) {
	totals := func(n *Network) (contents, energy float64) {
		for _, node := range n.Nodes {
			contents += node.Capacity * node.Potential
			energy += node.Capacity * node.Potential * node.Potential / 2
		}
		for _, b := range n.Branches {
			energy += b.Inertance * b.Flow * b.Flow / 2
		}
		return contents, energy
	}
	shake(t, false, func(before, n *Network, dt float64) {
		had, was := totals(before)
		for _, b := range n.Branches { // the work that a square law's tolerance can do
			if b.Square > 0 {
				was += (potentialTolerance*math.Abs(n.Nodes[b.From].Potential) + leastDrop) * math.Abs(b.Flow) * dt
			}
		}
		has, is := totals(n)
		if !(math.Abs(has-had) <= 1e-11*had && is <= was*(1+1e-11)+1e-20) {
			t.Errorf("contents went from %.15g to %.15g, and energy from %.15g to %.15g", had, has, was, is)
		}
	})
}

func TestCopyGoesOnBitForBit(t *testing.T) {
	shake(t, true, func(before, n *Network, dt float64) {
		if before.Step(dt); !slices.Equal(before.Nodes, n.Nodes) || !slices.Equal(before.Branches, n.Branches) {
			t.Errorf("the copy has %v; want %v", before.Nodes, n.Nodes)
		}
	})
}
