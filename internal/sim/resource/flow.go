package resource

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/prefetch"
)

// dregs is the share of a supply that goes along with a request for all the rest of it, so that
// rounding leaves no tank almost empty.
const dregs = 1e-11

// pool is a set of tanks that every request treats alike. Requests change only its total, and
// Settle spreads the change over the tanks: a tick then costs taps + tanks, not taps × tanks.
type pool struct {
	def      *Def
	tanks    []*Tank
	total    float64
	settled  float64 // total when the tanks last agreed with it
	capacity float64
	key      poolKey
}

func (p *pool) sum() {
	p.total, p.capacity = 0, 0
	for _, t := range p.tanks {
		p.total += t.Amount
		p.capacity += t.Max
	}
	p.settled = p.total
}

// settle drains the tanks in proportion to their contents, or fills them in proportion to their room.
func (p *pool) settle() {
	sum := 0.0
	switch {
	case len(p.tanks) == 1:
		p.tanks[0].Amount, sum = p.total, p.total
	case p.total < p.settled:
		keep := p.total / p.settled
		for _, t := range p.tanks {
			t.Amount *= keep
			sum += t.Amount
		}
	default:
		room := (p.capacity - p.total) / (p.capacity - p.settled)
		for _, t := range p.tanks {
			t.Amount = max(0, t.Max-(t.Max-t.Amount)*room)
			sum += t.Amount
		}
	}
	p.total, p.settled = sum, sum
}

// Tap is one part's connection to the tanks of one resource.
type Tap struct {
	Def   *Def
	Mode  FlowMode
	tiers [][]*pool // by falling priority
	only  *pool     // set if there is just one, as there mostly is
}

// Available is the amount in the tanks within reach.
func (t *Tap) Available() float64 {
	sum := 0.0
	for _, tier := range t.tiers {
		for _, p := range tier {
			sum += min(p.total, p.capacity)
		}
	}
	return sum
}

// Share is how much of a demand could be met, from 0 to 1. It looks no further than it must.
func (t *Tap) Share(demand float64) float64 {
	if t.only != nil && t.only.total >= demand {
		return 1
	}
	sum := 0.0
	for _, tier := range t.tiers {
		for _, p := range tier {
			if sum += p.total; sum >= demand {
				return 1
			}
		}
	}
	if demand <= 0 {
		return 1
	}
	return sum / demand
}

// Capacity is the size of the tanks within reach.
func (t *Tap) Capacity() float64 {
	sum := 0.0
	for _, tier := range t.tiers {
		for _, p := range tier {
			sum += p.capacity
		}
	}
	return sum
}

// Request draws demand units, or stores them if demand is negative. It returns what was moved,
// with the same sign.
func (t *Tap) Request(demand float64) float64 {
	switch {
	case t.only != nil && demand > 0 && demand < t.only.total*(1-dregs):
		t.only.total -= demand
		return demand
	case demand > 0:
		return t.draw(demand)
	case demand < 0:
		return -t.store(-demand)
	}
	return 0
}

func (t *Tap) draw(demand float64) (got float64) {
	for _, tier := range t.tiers {
		have := 0.0
		for _, p := range tier {
			have += p.total
		}
		if want := demand - got; want < have*(1-dregs) {
			for _, p := range tier {
				p.total -= want * (p.total / have)
			}
			return demand
		}
		for _, p := range tier {
			p.total = 0
		}
		if got += have; got >= demand {
			break
		}
	}
	return got
}

// store fills first the tanks that are drained last.
func (t *Tap) store(supply float64) (put float64) {
	for i := len(t.tiers) - 1; i >= 0; i-- {
		room := 0.0
		for _, p := range t.tiers[i] {
			if p.total < p.capacity {
				room += p.capacity - p.total
			}
		}
		if room == 0 {
			continue
		}
		if left := supply - put; left < room {
			for _, p := range t.tiers[i] {
				if p.total < p.capacity {
					p.total = min(p.capacity, p.total+left*((p.capacity-p.total)/room))
				}
			}
			return supply
		}
		for _, p := range t.tiers[i] {
			p.total = max(p.total, p.capacity)
		}
		put += room
	}
	return put
}

// Offer stores a supply. What finds no room stays on offer to requests until the next Settle, and is
// then lost: so a small tank does not limit what can pass through it in one long step.
func (t *Tap) Offer(supply float64) {
	if t.only != nil {
		t.only.total += supply
		return
	}
	if left := supply - t.store(supply); left > 0 && len(t.tiers) > 0 {
		t.tiers[0][0].total += left
	}
}

// DrawsOn reports whether something is left within reach in a tank that leaves by the given stage.
func (t *Tap) DrawsOn(stage int) bool {
	for _, tier := range t.tiers {
		for _, p := range tier {
			if p.key.leaves >= stage && p.total > Trace {
				return true
			}
		}
	}
	return false
}

// Trace is an amount too small to count as a supply, in units.
const Trace = 1e-9

// Settle brings the tanks up to date with the requests since the last call, and returns how much
// mass came and went, in kg.
func (n *Network) Settle() (moved float64) {
	for _, p := range n.pools {
		if p.total > p.capacity {
			p.total = p.capacity
		}
		if p.total != p.settled {
			was := p.settled
			p.settle()
			moved += math.Abs(p.total-was) * p.def.Density
		}
	}
	return moved
}

// Endurance is how many times over the requests since the last Settle could be repeated before
// a tank runs dry. It reports false if they drew nothing.
func (n *Network) Endurance() (times float64, draining bool) {
	for _, p := range n.pools {
		if p.total < p.settled {
			if k := p.total / (p.settled - p.total); !draining || k < times {
				times, draining = k, true
			}
		}
	}
	return times, draining
}

// Room is how much a request could store before the tanks within reach are fill full, from 0 to 1.
func (t *Tap) Room(fill float64) float64 { return max(0, t.Capacity()*fill-t.Available()) }

// Recount takes in amounts that were changed from outside just after Settle.
func (n *Network) Recount() {
	for _, p := range n.pools {
		p.sum()
	}
}

// Footprint adds the memory that a request uses, besides the network's.
func (t *Tap) Footprint(l *prefetch.List) { prefetch.Value(l, t) }

// Footprint adds the memory that Settle uses, besides the tanks.
func (n *Network) Footprint(l *prefetch.List) {
	prefetch.Value(l, n)
	prefetch.Slice(l, n.pools)
	for _, p := range n.pools {
		prefetch.Value(l, p)
		prefetch.Slice(l, p.tanks)
	}
}
