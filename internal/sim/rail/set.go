package rail

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/network"
)

// set is vehicles that are linked in a row.
type set struct {
	cars   []*Car
	joints []joint // between each car and the next
	ends   [2]int  // the free end of the first car, and of the last
	cabs   []cabbed
	mains  bool // a main reservoir hose is connected somewhere
	pipe   *network.Network
	asleep bool
	busy   bool // scratch: something other than motion changed in this step
}

// cabbed is a car with a cab, as its cables see it.
type cabbed struct {
	*Car
	run  int     // cars of one run are joined by cable
	sign float64 // +1 if it faces the set's first end
}

// joint is two linked ends, with what follows from their couplers.
type joint struct {
	a, b       *Car
	endA, endB int
	near, far  *End
	spring
}

// spring is the buffers and draw gear between two vehicles, or one and a buffer stop.
type spring struct {
	slack, stroke     float64 // m
	buffers, drawGear float64 // N/m
	damping           float64 // N·s/m
	strength          float64 // N
}

const (
	// dampingRatio stands for the friction of ring springs, which give back a fifth of a blow's energy.
	dampingRatio = 0.3
	// solid is how much stiffer a spring is once its stroke is used up.
	solid = 4
	// yielding is how many times their force at full stroke buffers can bear at rest.
	yielding = 3
	// recovery is the rate of parting, in m/s, at which crushed buffers no longer push.
	recovery = 0.5
)

func springBetween(a, b *Coupler, massA, massB float64) spring {
	series := func(x, y float64) float64 { return x * y / (x + y) }
	s := spring{
		slack: a.Slack + b.Slack, stroke: a.Stroke + b.Stroke, strength: min(a.Strength, b.Strength),
		buffers: series(a.Buffers, b.Buffers), drawGear: series(a.DrawGear, b.DrawGear),
	}
	s.damping = 2 * dampingRatio * math.Sqrt(min(s.buffers, s.drawGear)*series(massA, massB))
	return s
}

// force is the pull at a gap that opens at a rate. Without a hook, slack is +Inf.
func (s *spring) force(gap, rate, slack float64) float64 {
	switch {
	case gap < 0:
		return -s.resist(s.buffers, -gap, -rate)
	case gap > slack:
		return s.resist(s.drawGear, gap-slack, rate)
	}
	return 0
}

func (s *spring) resist(stiffness, travel, rate float64) float64 {
	if travel > s.stroke {
		travel += (solid - 1) * (travel - s.stroke)
	}
	if f := stiffness*travel + s.damping*rate; f > 0 {
		return f
	}
	return 0
}

// crush corrects the force of buffers that are past their stroke. That much of a blow bends metal,
// which stops the closing but does not throw the vehicles back. A newton changes the rate by kick in a step.
func (s *spring) crush(force, rate, kick float64) float64 {
	most := yielding*s.buffers*s.stroke + max(0, -rate)/kick
	return max(force, -most) * min(1, max(0, 1-rate/recovery))
}

// safeStep is the longest step, in s, at which a row of such cars is stable with their springs solid.
// The leapfrog's limit is ω²h² + 2γh < 4; a neighbour's stiffer springs get a margin.
func (c *Car) safeStep() float64 {
	step := math.Inf(1)
	for _, k := range c.Couplers {
		s := springBetween(k, k, c.dryMass, c.dryMass)
		w2, damp := 4*solid*max(s.buffers, s.drawGear)/c.dryMass, 4*s.damping/c.dryMass
		step = min(step, (math.Sqrt(damp*damp+3*w2)-damp)/w2)
	}
	return step
}

// newSet follows the links from a car with a free end.
func newSet(c *Car) *set {
	s, in := &set{asleep: true}, Front
	if c.Front.other != nil && c.Rear.other == nil {
		in = Rear
	}
	s.ends[0] = in
	for run := 0; ; {
		c.set, s.cars, s.asleep = s, append(s.cars, c), s.asleep && c.Asleep
		if c.HasCab() {
			s.cabs = append(s.cabs, cabbed{c, run, outward(in)})
		}
		out := c.End(1 - in)
		next := out.other
		if next == nil || next.set == s {
			s.ends[1] = 1 - in
			break
		}
		s.joints = append(s.joints, joint{
			c, next, 1 - in, out.OtherEnd, out, next.End(out.OtherEnd),
			springBetween(c.Couplers[1-in], next.Couplers[out.OtherEnd], c.dryMass, next.dryMass),
		})
		if s.mains = s.mains || out.Links&MainHose != 0; out.Links&Cable == 0 {
			run++
		}
		c, in = next, out.OtherEnd
	}
	for _, c := range s.cars {
		c.Asleep = s.asleep
	}
	return s
}

func (s *set) sleep() {
	s.asleep = true
	for _, c := range s.cars {
		c.Asleep = true
	}
}
