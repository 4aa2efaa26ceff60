package network

import (
	"errors"
	"math"
	"testing"
)

var ground = Node{Fixed: true}

func build(tb testing.TB, nodes []Node, branches ...Branch) *Network {
	tb.Helper()
	n, err := New(nodes, branches)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func (n *Network) run(seconds, dt float64) {
	for range int(math.Round(seconds / dt)) {
		n.Step(dt)
	}
}

// near checks a value to a tolerance, relative unless want is 0.
func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	miss := math.Abs(got - want)
	if want != 0 {
		miss /= math.Abs(want)
	}
	if !(miss <= tolerance) {
		tb.Errorf("%s = %.12g; want %.12g within %g", what, got, want, tolerance)
	}
	tb.Logf("%s = %.6g, off by %.2g", what, got, miss)
}

func TestOhm(t *testing.T) {
	n := build(t, []Node{ground, {}}, Branch{To: 1, Source: 12, Resistance: 1}, Branch{From: 1, Resistance: 5})
	n.Step(1)
	near(t, "current", n.Branches[1].Flow, 2, 1e-15)
	near(t, "voltage", n.Nodes[1].Potential, 10, 1e-15)
}

// By Thévenin, the arms are 20/3 V behind 2/3 Ω and 40/7 V behind 12/7 Ω: 4/31 A crosses 5 Ω.
func TestBridge(t *testing.T) {
	n := build(t, []Node{ground, {Potential: 10, Fixed: true}, {}, {}},
		Branch{From: 1, To: 2, Resistance: 1}, Branch{From: 2, Resistance: 2},
		Branch{From: 1, To: 3, Resistance: 3}, Branch{From: 3, Resistance: 4}, Branch{From: 2, To: 3, Resistance: 5})
	n.Step(1)
	near(t, "current", n.Branches[4].Flow, 4.0/31, 1e-14)
}

// Between opposite corners, a cube of equal resistors has 5/6 of one's resistance.
func TestCube(t *testing.T) {
	nodes, branches := make([]Node, 9), []Branch{{From: 8, To: 0, Source: 1, Resistance: 1}, {From: 7, To: 8, Resistance: 1}}
	nodes[8] = ground
	for i := range 8 {
		for _, bit := range []int{1, 2, 4} {
			if i&bit == 0 {
				branches = append(branches, Branch{From: i, To: i | bit, Resistance: 1})
			}
		}
	}
	n := build(t, nodes, branches...)
	n.Step(1)
	near(t, "current", n.Branches[0].Flow, 1/(2+5.0/6), 1e-14)
}

// Backward Euler misses e^−1 by dt/2τ of it.
func TestTransients(t *testing.T) {
	for _, dt := range []float64{0.02, 0.002} {
		rc := build(t, []Node{ground, {Potential: 10, Capacity: 0.5}}, Branch{From: 1, Resistance: 4})
		rc.run(2, dt)
		near(t, "RC voltage", rc.Nodes[1].Potential, 10/math.E, dt/4)
		rl := build(t, []Node{ground}, Branch{Source: 12, Resistance: 3, Inertance: 6})
		rl.run(2, dt)
		near(t, "RL current still to come", 4-rl.Branches[0].Flow, 4/math.E, dt/4)
	}
}

// Water through orifices of 1 and 2 cm² in series: q = A·√(2ρΔp), with 1/A² adding.
func TestOrifices(t *testing.T) {
	square := func(area float64) float64 { return 1 / (2 * 1000 * area * area) }
	n := build(t, []Node{ground, {Potential: 3e5, Fixed: true}, {}},
		Branch{From: 1, To: 2, Square: square(1e-4)}, Branch{From: 2, Square: square(2e-4)})
	want := math.Sqrt(2 * 1000 * 3e5 / (1e8 + 0.25e8))
	n.Step(0.02)
	near(t, "first flow", n.Branches[1].Flow, want, dropTolerance)
	n.run(0.06, 0.02)
	near(t, "steady flow", n.Branches[1].Flow, want, 1e-14)
	near(t, "pressure between", n.Nodes[2].Potential, 6e4, 1e-14)
}

// Through an orifice the root of the difference falls linearly, here from 800 at 100 a second.
func TestVesselsEqualise(t *testing.T) {
	vessels := func() *Network {
		return build(t, []Node{{Potential: 6.4e5, Capacity: 1e-5}, {Capacity: 3e-5}}, Branch{To: 1, Square: 4e6 / 9})
	}
	n := vessels()
	n.run(4, 0.001)
	near(t, "difference", n.Nodes[0].Potential-n.Nodes[1].Potential, 400*400, 1e-3)
	for _, dt := range []float64{0.02, 10, 1e4} {
		n = vessels()
		for range 1000 {
			if n.Step(dt); n.Nodes[1].Potential > 1.6e5+0.1 {
				t.Fatalf("steps of %g s overshoot to %g Pa", dt, n.Nodes[1].Potential)
			}
		}
		near(t, "first", n.Nodes[0].Potential, 1.6e5, 1e-12)
		near(t, "second", n.Nodes[1].Potential, 1.6e5, 1e-12)
	}
}

func TestRectifierKeepsThePeak(t *testing.T) {
	n := build(t, []Node{ground, {Capacity: 1e-3}}, Branch{To: 1, Resistance: 1e-3, OneWay: true})
	for i := range 100 {
		n.Branches[0].Source = 5 * math.Sin(float64(i)*math.Pi/20)
		if n.Step(1); n.Branches[0].Flow < 0 {
			t.Fatalf("%g A flows backward", n.Branches[0].Flow)
		}
	}
	near(t, "voltage", n.Nodes[1].Potential, 5, 1e-7)
}

func TestLimitedSource(t *testing.T) {
	n := build(t, []Node{ground, {}}, Branch{To: 1, Source: 12, Resistance: 1, Limited: true, Most: 1}, Branch{From: 1, Resistance: 5})
	n.Step(1)
	near(t, "loaded voltage", n.Nodes[1].Potential, 5, 1e-12)
	n.Branches[1].Shut = true
	n.Step(1)
	near(t, "open voltage", n.Nodes[1].Potential, 12, 1e-12)
	near(t, "open current", n.Branches[0].Flow, 0, 1e-12)
}

func TestFloatingPieces(t *testing.T) {
	n := build(t, []Node{{}, {}, {Potential: 7}, {Potential: 3, Capacity: 1}},
		Branch{To: 1, Source: 9, Resistance: 1}, Branch{From: 1, Resistance: 2}, Branch{From: 2, To: 3, Shut: true})
	n.run(3, 1)
	near(t, "current in a loop with no ground", n.Branches[1].Flow, 3, 1e-15)
	near(t, "voltage across it", n.Nodes[1].Potential-n.Nodes[0].Potential, 6, 1e-15)
	near(t, "a dead wire", n.Nodes[2].Potential, 0, 0)
	near(t, "a sealed vessel", n.Nodes[3].Potential, 3, 0)
}

// Air at 15 °C in a brake pipe of 32 mm bore and 1,500 m. A wave is too quick to exchange heat.
const (
	soundSpeed = 340.0 // m/s
	bore       = 0.032
	pipeArea   = math.Pi * bore * bore / 4
	pipeLength = 1500.0
)

// brakePipe is charged to 5 bar. Node 0 is the driver's valve; branch i feeds node i+1.
func brakePipe(tb testing.TB, cells int, friction float64) *Network {
	const density = 1.4 * 6e5 / (soundSpeed * soundSpeed)
	dx := pipeLength / float64(cells)
	nodes, branches := []Node{{Potential: 5e5, Fixed: true}}, []Branch(nil)
	for i := range cells {
		nodes = append(nodes, Node{Potential: 5e5, Capacity: pipeArea * dx / (soundSpeed * soundSpeed)})
		branches = append(branches, Branch{From: i, To: i + 1, Inertance: dx / pipeArea, Square: friction * dx / (2 * bore * density * pipeArea * pipeArea)})
	}
	return build(tb, nodes, branches...)
}

// frontSpeed times a fall to some pressure from one node to another.
func frontSpeed(n *Network, a, b int, pressure, dt float64) float64 {
	steps := 0.0
	for i := 0; n.Nodes[b].Potential > pressure && i < 1e5; i++ {
		if n.Step(dt); n.Nodes[a].Potential <= pressure {
			steps++
		}
	}
	return float64(b-a) * pipeLength / float64(len(n.Branches)) / (steps * dt)
}

func TestWaveSpeed(t *testing.T) {
	n := brakePipe(t, 300, 0)
	n.Nodes[0].Potential = 4e5
	near(t, "speed of the half-height", frontSpeed(n, 50, 250, 4.5e5, 0.02), soundSpeed, 0.01)
}

// With friction the front wears down, but its first 0.1 bar must still go at 250 m/s or more.
func TestEmergencyWave(t *testing.T) {
	n := brakePipe(t, 100, 0.02)
	n.Nodes[0].Potential = 0
	speed := frontSpeed(n, 1, 100, 4.9e5, 0.02)
	if t.Logf("%.0f m/s", speed); speed < 250 || speed > 340 {
		t.Errorf("the drop travels at %.0f m/s", speed)
	}
}

func TestPartedHoseVentsBothHalves(t *testing.T) {
	whole := brakePipe(t, 20, 0.02)
	air := len(whole.Nodes)
	vent := Branch{To: air, Square: 1e6, Shut: true}
	front, rear := vent, vent
	front.From, rear.From = 10, 11
	n := build(t, append(whole.Nodes, ground), append(whole.Branches, front, rear)...)
	n.run(1, 0.02)
	near(t, "joined", n.Nodes[20].Potential, 5e5, 0)
	n.Branches[0].Shut, n.Branches[10].Shut, n.Branches[20].Shut, n.Branches[21].Shut = true, true, false, false
	n.run(600, 0.02)
	near(t, "head, in bar", n.Nodes[1].Potential/1e5, 0, 0.01)
	near(t, "tail, in bar", n.Nodes[20].Potential/1e5, 0, 0.01)
}

func mesh(count int, joined func(a, b int) bool) ([]Node, []Branch) {
	var branches []Branch
	for b := range count {
		for a := range b {
			if joined(a, b) {
				branches = append(branches, Branch{From: a, To: b, Resistance: 1})
			}
		}
	}
	return make([]Node, count), branches
}

func TestWorkOfShapes(t *testing.T) {
	for _, tc := range []struct {
		name        string
		nodes, most int
		joined      func(a, b int) bool
	}{
		{"chain", 1000, 0, func(a, b int) bool { return a == b-1 }},
		{"star", 1000, 0, func(a, _ int) bool { return a == 0 }},
		{"tree", 1000, 0, func(a, b int) bool { return a == (b-1)/3 }},
		{"ring", 1000, 1000, func(a, b int) bool { return a == b-1 || b-a == 999 }},
		{"grid", 2500, 6 * 50 * 50 * 50, func(a, b int) bool { return a == b-50 || a == b-1 && b%50 != 0 }},
	} {
		nodes, branches := mesh(tc.nodes, tc.joined)
		if work := len(build(t, nodes, branches...).fills); work > tc.most {
			t.Errorf("a %s costs %d; want at most %d", tc.name, work, tc.most)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := New(mesh(200, func(_, _ int) bool { return true })); !errors.Is(err, ErrTangled) {
		t.Errorf("200 nodes, all joined: %v", err)
	}
	if _, err := New([]Node{ground}, []Branch{{To: 1}}); err == nil {
		t.Error("a branch to nowhere was taken")
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	n := brakePipe(t, 100, 0.02)
	n.Nodes[0].Potential, n.Branches[50].OneWay = 0, true
	if allocs := testing.AllocsPerRun(200, func() { n.Step(0.02) }); allocs != 0 {
		t.Errorf("%g allocations a step", allocs)
	}
}

// The driver applies and releases every 20 s, so that a wave is always on its way.
func BenchmarkLine(b *testing.B) {
	for _, bc := range []struct {
		name     string
		cells    int
		friction float64
	}{{"300 linear", 300, 0}, {"300 square-law", 300, 0.02}, {"100 square-law", 100, 0.02}} {
		b.Run(bc.name, func(b *testing.B) {
			n, passes, i := brakePipe(b, bc.cells, bc.friction), 0, 0
			for ; b.Loop(); i++ {
				n.Nodes[0].Potential = 3.5e5 + 1.5e5*float64(i/1000%2)
				passes += n.Step(0.02)
			}
			b.ReportMetric(float64(passes)/float64(i), "passes/step")
		})
	}
}
