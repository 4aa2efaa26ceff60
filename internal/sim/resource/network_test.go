package resource

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

var (
	fuel = &Def{Name: "Fuel", Density: 5, Flow: Stack}
	gas  = &Def{Name: "Gas", Density: 1, Flow: Stage}
)

func tank(amount float64) []Tank { return []Tank{{Def: fuel, Amount: amount, Max: 100}} }

func amounts(nodes []Node) (list []float64) {
	for _, n := range nodes {
		for _, t := range n.Tanks {
			list = append(list, math.Round(t.Amount*1e9)/1e9)
		}
	}
	return list
}

// Each case is a chain of nodes, with the tap on the first.
func TestFlow(t *testing.T) {
	open := func(amount float64, priority int) Node {
		return Node{Tanks: tank(amount), Crossfeed: true, Priority: priority}
	}
	wall := Node{}
	for _, c := range []struct {
		name        string
		nodes       []Node
		lines       []Link
		mode        FlowMode
		demand, got float64
		want        []float64
	}{
		{"equals drain in proportion", []Node{open(60, 0), open(30, 0)}, nil, Stack, 30, 30, []float64{40, 20}},
		{"priority first", []Node{open(60, 0), open(30, 10)}, nil, Stack, 40, 40, []float64{50, 0}},
		{"all ignores priority", []Node{open(60, 0), wall, open(30, 10)}, nil, All, 30, 30, []float64{40, 20}},
		{"stage ignores crossfeed", []Node{open(60, 0), wall, open(30, 10)}, nil, Stage, 10, 10, []float64{60, 20}},
		{"own part only", []Node{open(5, 0), open(30, 0)}, nil, Own, 10, 5, []float64{0, 30}},
		{"a wall stops it", []Node{open(5, 0), wall, open(30, 0)}, nil, Stack, 10, 5, []float64{0, 30}},
		{"a tank of no size is a pipe", []Node{open(0, 0), {Tanks: []Tank{{Def: fuel}}}, open(30, 0)}, nil, Stack, 10, 10, []float64{0, 0, 20}},
		{"but only for its resource", []Node{open(0, 0), {Tanks: []Tank{{Def: gas}}}, open(30, 0)}, nil, Stack, 10, 0, []float64{0, 0, 30}},
		{"a wall still draws for itself", []Node{wall, open(30, 0)}, nil, Stack, 10, 10, []float64{20}},
		{"lines chain", []Node{open(0, 0), wall, open(0, 0), wall, open(30, 0)}, []Link{{4, 2}, {2, 0}}, Stack, 10, 10, []float64{0, 0, 20}},
		{"a line runs one way", []Node{open(0, 0), wall, open(30, 0)}, []Link{{0, 2}}, Stack, 10, 0, []float64{0, 30}},
		{"locked", []Node{open(5, 0), {Tanks: []Tank{{Def: fuel, Amount: 9, Max: 9, Locked: true}}, Crossfeed: true}, open(1, 0)}, nil, Stack, 10, 6, []float64{0, 9, 0}},
		{"filling goes by room", []Node{open(60, 0), open(80, 0)}, nil, Stack, -30, -30, []float64{80, 90}},
		{"what drains last fills first", []Node{open(90, 0), open(0, 10)}, nil, Stack, -30, -30, []float64{100, 20}},
		{"overflow", []Node{open(90, 0)}, nil, Stack, -30, -10, []float64{100}},
	} {
		tap := &Tap{Def: fuel, Mode: c.mode}
		c.nodes[0].Taps = []*Tap{tap}
		var joints []Link
		for i := 1; i < len(c.nodes); i++ {
			joints = append(joints, Link{i - 1, i})
		}
		n := NewNetwork(Plumbing{c.nodes, joints, c.lines})
		got := tap.Request(c.demand)
		if n.Settle(); got != c.got || !slices.Equal(amounts(c.nodes), c.want) {
			t.Errorf("%s: moved %g and left %v; want %g and %v", c.name, got, amounts(c.nodes), c.got, c.want)
		}
	}
}

func TestOfferOverflowsUntilSettled(t *testing.T) {
	tap := &Tap{Def: fuel, Mode: Stack}
	nodes := []Node{{Tanks: tank(90), Taps: []*Tap{tap}}}
	n := NewNetwork(Plumbing{Nodes: nodes})
	tap.Offer(500)
	got, shown := tap.Request(300), tap.Available()
	if moved := n.Settle(); got != 300 || shown != 100 || moved != 50 || nodes[0].Tanks[0].Amount != 100 {
		t.Errorf("drew %g, showed %g, moved %g kg and left %v", got, shown, moved, amounts(nodes))
	}
}

func TestNothingIsCreatedOrLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := make([]Node, rapid.IntRange(1, 12).Draw(t, "nodes"))
		index := rapid.IntRange(0, len(nodes)-1)
		var joints, lines []Link
		var taps []*Tap
		for i := range nodes {
			n := &nodes[i]
			n.Crossfeed, n.Priority = rapid.Bool().Draw(t, "crossfeed"), rapid.IntRange(0, 2).Draw(t, "priority")
			for _, def := range []*Def{fuel, gas} {
				size := rapid.Float64Range(0, 100).Draw(t, "size")
				n.Tanks = append(n.Tanks, Tank{Def: def, Max: size, Amount: size * rapid.Float64Range(0, 1).Draw(t, "fill"), Locked: rapid.IntRange(0, 5).Draw(t, "lock") == 0})
				n.Taps = append(n.Taps, &Tap{Def: def, Mode: FlowMode(rapid.IntRange(int(Own), int(Stack)).Draw(t, "mode"))})
			}
			if taps = append(taps, n.Taps...); i > 0 {
				joints = append(joints, Link{rapid.IntRange(0, i-1).Draw(t, "parent"), i})
			}
			if rapid.Bool().Draw(t, "line") {
				lines = append(lines, Link{i, index.Draw(t, "target")})
			}
		}
		total := func(def *Def, lockedOnly bool) (sum float64) {
			for _, n := range nodes {
				for _, k := range n.Tanks {
					if k.Amount < 0 || k.Amount > k.Max {
						t.Fatalf("a tank holds %g of %g", k.Amount, k.Max)
					}
					if k.Def == def && (k.Locked || !lockedOnly) {
						sum += k.Amount
					}
				}
			}
			return sum
		}
		books, locked := map[*Def]float64{fuel: total(fuel, false), gas: total(gas, false)}, total(fuel, true)
		network := NewNetwork(Plumbing{nodes, joints, lines})
		for range rapid.IntRange(1, 40).Draw(t, "requests") {
			tap, demand := rapid.SampledFrom(taps).Draw(t, "tap"), rapid.Float64Range(-150, 150).Draw(t, "demand")
			want := max(min(demand, tap.Available()), tap.Available()-tap.Capacity())
			got := tap.Request(demand)
			if books[tap.Def] -= got; math.Abs(got-want) > 1e-8 {
				t.Fatalf("asked for %g and got %g; want %g", demand, got, want)
			}
			if rapid.Bool().Draw(t, "settle") {
				network.Settle()
			}
		}
		network.Settle()
		for def, want := range books {
			if got := total(def, false); math.Abs(got-want) > 1e-10 {
				t.Fatalf("%s: the tanks hold %.15g and the books say %.15g", def.Name, got, want)
			}
		}
		if total(fuel, true) != locked {
			t.Fatal("a locked tank changed")
		}
	})
}
