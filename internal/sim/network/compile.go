package network

import (
	"errors"
	"maps"
	"slices"
)

// MaxWork bounds the multiplications that loops add to a pass. Chains and trees add none, a ring
// one for each node, and a 50 × 50 grid about 700,000.
const MaxWork = 1_000_000

// ErrTangled is the error for a network past MaxWork.
var ErrTangled = errors.New("too many lines are joined to each other in loops")

// compile lays out the matrix. The result depends only on the order of the nodes and branches.
func (n *Network) compile() error {
	near := make([]map[int32]bool, len(n.Nodes))
	for i, node := range n.Nodes {
		if !node.Fixed {
			near[i] = map[int32]bool{}
		}
	}
	for i, b := range n.Branches {
		l := &n.laws[i]
		switch l.from, l.to = int32(b.From), int32(b.To); {
		case l.from == l.to:
			l.edge = toItself
		case near[l.from] == nil || near[l.to] == nil:
			l.edge = toFixed
		default:
			near[l.from][l.to], near[l.to][l.from] = true, true
		}
	}
	if err := n.order(near); err != nil {
		return err
	}
	between := make(map[[2]int32]int32, 2*len(n.edges))
	for i, e := range n.edges {
		between[[2]int32{e.from, e.to}], between[[2]int32{e.to, e.from}] = int32(i), int32(i)
	}
	for i := range n.laws {
		if l := &n.laws[i]; l.edge == 0 {
			l.edge = between[[2]int32{l.from, l.to}]
		}
	}
	first := int32(0)
	for _, p := range n.pivots {
		star := n.edges[first:p.end]
		for i, e := range star {
			for _, other := range star[:i] {
				n.fills = append(n.fills, between[[2]int32{e.to, other.to}])
			}
		}
		first = p.end
	}
	n.rows, n.stale = make([]row, len(n.Nodes)), true
	return nil
}

// order removes the node with the fewest neighbours, again and again. Equals take turns, so a chain
// is eaten from both ends, and the processor can work on the two at once.
func (m *matrix) order(near []map[int32]bool) error {
	queues := make([][]int32, len(near)) // by number of neighbours; an entry may be out of date
	fewest, work := 0, 0
	enqueue := func(node int32) {
		count := len(near[node])
		queues[count], fewest = append(queues[count], node), min(fewest, count)
	}
	for i := range near {
		if near[i] != nil {
			enqueue(int32(i))
		}
	}
	for fewest < len(queues) {
		if len(queues[fewest]) == 0 {
			fewest++
			continue
		}
		node := queues[fewest][0]
		if queues[fewest] = queues[fewest][1:]; near[node] == nil || len(near[node]) != fewest {
			continue
		}
		if work += fewest * (fewest - 1) / 2; work > MaxWork {
			return ErrTangled
		}
		star := slices.Sorted(maps.Keys(near[node]))
		near[node] = nil
		for _, a := range star {
			delete(near[a], node)
			for _, b := range star {
				if a != b {
					near[a][b] = true
				}
			}
			m.edges = append(m.edges, edge{from: node, to: a})
			enqueue(a)
		}
		m.pivots = append(m.pivots, pivot{node, int32(len(m.edges))})
	}
	return nil
}
