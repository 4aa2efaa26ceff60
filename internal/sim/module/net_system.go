package module

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/network"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// How the networks divide time, in s.
const (
	firstStep    = 0.02  // the longest just after something is switched, while the flows are unknown
	warpStep     = 0.25  // the pieces that a leap is cut into while things change quickly
	shortestStep = 0.001 // the shortest that a breaker may ask for
	longestRest  = 0.21  // the most that ticks may add up to before a step is taken
	longestStep  = 10
)

// drift is the share of itself by which a potential may change in a step of several ticks. It is
// too little to see on a gauge.
const drift = 0.002

// utilities is an assembly's circuit and pipes.
type utilities struct {
	circuit, pipes grid
	devices        []*device
	breakers       []*Breaker
	pace           *pace // kept by the first device, so that it is saved
	compiled       bool
	touched        bool // a device may want a new setting
}

// pace is the state of the system's own clock.
type pace struct {
	Span    float64 `cfg:"span,omitempty" range:"0,10"` // s that the next step may cover; 0 after a command
	Owed    float64 `cfg:"owed,omitempty" range:"0,1"`  // s that have passed since the last step
	Refused bool    `cfg:"refused,omitempty"`           // the log has said that it cannot be solved
}

// FixedUpdate steps the networks, or lets ticks add up while they change slowly.
func (u *utilities) FixedUpdate(dt float64) {
	p := u.pace
	if next := p.Owed + 2*dt; next < p.Span && next < longestRest {
		p.Owed += dt
		return
	}
	if !u.compiled && !u.compile() {
		return
	}
	owed := p.Owed
	if p.Owed = 0; p.Span > 0 {
		dt += owed
	} else if owed > 0 { // a command woke it: the wait passed under the old settings
		u.step(owed)
	}
	for dt > 0 {
		h := u.stride(dt)
		u.step(h)
		dt -= h
	}
}

func (u *utilities) compile() bool {
	for _, g := range []*grid{&u.circuit, &u.pipes} {
		if err := g.compile(); err != nil {
			if !u.pace.Refused {
				u.devices[0].Logf("The circuits and pipes do not work: %v", err)
			}
			u.pace.Refused = true
			return false
		}
	}
	u.compiled, u.touched = true, true
	u.configure()
	return true
}

func (u *utilities) configure() {
	for _, d := range u.devices {
		d.self.configure(d.State.Setting)
	}
}

// stride takes up new settings, and chooses how much of the time left to step.
func (u *utilities) stride(left float64) float64 {
	h := left
	if u.touched && u.latch() {
		h = min(h, firstStep)
	} else if h > warpStep {
		h = min(h, max(warpStep, u.pace.Span))
	}
	for _, b := range u.breakers {
		if rate := b.warming(); rate > 0 {
			h = min(h, max(shortestStep, (1-b.Heat)/rate))
		}
	}
	if left-h < shortestStep/2 {
		return left
	}
	return h
}

// latch puts the wanted settings in force, and reports whether any is new.
func (u *utilities) latch() (changed bool) {
	u.touched = false
	for _, d := range u.devices {
		if want := d.self.setting(); want != d.State.Setting {
			d.State.Setting, changed = want, true
			d.self.configure(want)
		}
	}
	return changed
}

// step solves the circuit first, so that a pump feels the voltage of the same step.
func (u *utilities) step(dt float64) {
	volts := u.circuit.step(dt, 1e-3)
	pascals := u.pipes.step(dt, 1e3)
	if u.pace.Span = longestStep; (volts+pascals)*longestStep > drift*dt {
		u.pace.Span = min(longestStep, drift*dt/(volts+pascals))
	}
	for _, b := range u.breakers {
		b.warm(dt)
	}
}

// grid is the lines of one kind, and the devices' links between them.
type grid struct {
	net    *network.Network
	err    error
	links  []*link
	stores []*store
	pumps  []*Pump
}

// lineKey names a line. Only a line that is a part's own has the part.
type lineKey struct {
	name string
	part *part.Part
}

// compile makes a node of each line. Node 0, which has no name, is ground or the open air.
func (g *grid) compile() error {
	if g.net != nil || g.err != nil || g.links == nil {
		return g.err
	}
	nodes, index := []network.Node{{Fixed: true}}, map[lineKey]int{{}: 0}
	find := func(p *part.Part, name lineName, potential, capacity float64) int {
		key := lineKey{name: name.folded()}
		if name.own() {
			key.part = p
		}
		i, ok := index[key]
		if !ok {
			i, index[key], nodes = len(nodes), len(nodes), append(nodes, network.Node{})
		}
		// Lines that meet share their contents. If they agree, as in a save, no bit changes.
		if n := &nodes[i]; i > 0 && n.Capacity == 0 {
			n.Potential, n.Capacity = potential, capacity
		} else if i > 0 {
			n.Capacity += capacity
			n.Potential += (potential - n.Potential) * (capacity / n.Capacity)
		}
		return i
	}
	branches := make([]network.Branch, len(g.links))
	for i, l := range g.links {
		b := network.Branch{From: find(l.part, l.other, *l.behind, 0), To: find(l.part, l.line, *l.potential, l.capacity), Flow: *l.flow}
		if l.drains {
			b.From, b.To = b.To, b.From
		}
		branches[i] = b
	}
	if g.net, g.err = network.New(nodes, branches); g.err != nil {
		return g.err
	}
	for i, l := range g.links {
		l.Branch = &branches[i]
		if l.near, l.far = &nodes[l.To], &nodes[l.From]; l.drains {
			l.near, l.far = l.far, l.near
		}
	}
	return nil
}

// step advances the grid, and returns the greatest share of itself by which a potential changed, or
// a flow that has inertia. Potentials below small count as nothing.
func (g *grid) step(dt, small float64) (change float64) {
	if g.net == nil {
		return 0
	}
	for _, s := range g.stores {
		s.offer(dt)
	}
	for _, p := range g.pumps {
		p.drive()
	}
	g.net.Step(dt)
	for _, l := range g.links {
		now, flow := l.near.Potential, l.Flow
		rise := now - *l.potential
		if l.capacity > 0 {
			flow = l.capacity * rise / dt
		}
		if size := math.Abs(now) + small; math.Abs(rise) > change*size {
			change = math.Abs(rise) / size
		}
		if l.Inertance > 0 {
			change = max(change, math.Abs(flow-*l.flow)/(math.Abs(flow)+1e-6))
		}
		*l.potential, *l.behind, *l.flow = now, l.far.Potential, flow
	}
	for _, s := range g.stores {
		s.tap.Request(s.link.Flow * dt / s.perUnit)
	}
	return change
}
