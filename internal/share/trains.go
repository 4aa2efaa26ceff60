package share

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
)

const (
	// sameSpeed is in m/s. A train that is out by less takes most of an hour to drift past the usual margin.
	sameSpeed = 0.0005
	// sameStretch is how far a newly coupled set's gaps may be from the host's, in m, before it is moved to close them.
	sameStretch = 0.05
)

// trains is what a peer needs to correct rail vehicles.
type trains struct {
	// forecast has only the rail vehicles. It is set to the host's state and flown to the peer's present.
	forecast *sim.World
	present  sim.Shared
	set      []car
	done     map[string]bool
}

// car is one vehicle of a set: as it is, and as it should be.
type car struct {
	host        *vehicle
	now, should sim.Shared
	facing      float64 // +1 if its front is towards the set's first vehicle
	out         float64 // m by which it is too far that way
}

// match makes a world's railway exactly the host's: the composition first, and then the places.
func (p *Peer) match(w *sim.World) (recouplings int) {
	c := sim.Correction{Setting: &p.mirror.setting}
	own := &p.trains.present
	for i := range p.mirror.vehicles {
		host := &p.mirror.vehicles[i]
		if !host.Rail || host.missing || !w.ShareOf(host.ID, own) || !own.Rail {
			continue
		}
		before := len(c.Couplings)
		c.Couplings = appendRecouplings(c.Couplings, own, p.mirror.ends(host))
		if len(c.Couplings) > before || own.Motion != host.Motion || !slices.Equal(own.Handles, host.Handles) || !near(own.Levels, host.Levels, 1e-6) {
			c.States = append(c.States, host.Shared)
		}
	}
	if err := w.Correct(&c); err != nil {
		p.monitor.Fault("state", err.Error())
	}
	return len(c.Couplings)
}

func appendRecouplings(to []sim.Recoupling, own *sim.Shared, ends [2]sim.SharedEnd) []sim.Recoupling {
	for end, joined := range ends {
		if own.Ends[end] != joined {
			to = append(to, sim.Recoupling{Vessel: own.ID, End: end, To: joined})
		}
	}
	return to
}

// copyTrains makes the forecast.
func (p *Peer) copyTrains() {
	var err error
	if p.trains.forecast, err = p.world.Trains(); err != nil {
		p.monitor.Fault("state", err.Error())
	}
}

// trainsAgree compares the host's railway with the peer's own at the same tick.
func (p *Peer) trainsAgree(past *moment) bool {
	agree := slices.Equal(past.setting.Switches, p.mirror.setting.Switches)
	for i := range past.states {
		own := &past.states[i]
		host := p.mirror.find(own.ID)
		if !own.Rail || host == nil || !host.Rail {
			continue
		}
		host.settled = host.settled && own.Motion.Standing // the mark goes the moment that it rolls
		agree = agree && own.Ends == p.mirror.ends(host) && sameRunning(own, &host.Shared) &&
			(host.settled || !own.Motion.Standing && math.Abs(p.world.Between(&host.Motion, &own.Motion)) <= p.margins.Running)
	}
	return agree
}

// sameRunning compares all but the place and the couplings.
func sameRunning(a, b *sim.Shared) bool {
	return a.Motion.Standing == b.Motion.Standing && math.Abs(a.Motion.Speed-b.Motion.Speed) <= sameSpeed &&
		slices.Equal(a.Handles, b.Handles) && near(a.Levels, b.Levels, sameLevel)
}

func (p *Peer) reconcileTrains(past *moment) {
	t := &p.trains
	if t.forecast == nil || p.trainsAgree(past) {
		return
	}
	if len(t.forecast.Railway().Cars) != len(p.world.Railway().Cars) { // one has been wrecked
		if p.copyTrains(); t.forecast == nil {
			return
		}
	}
	t.forecast.Tick = past.tick
	p.match(t.forecast)
	p.replay(t.forecast, p.newest.Applied)

	var c sim.Correction
	var now, should sim.Setting
	p.world.ShareSetting(&now)
	if t.forecast.ShareSetting(&should); !slices.Equal(now.Switches, should.Switches) {
		c.Setting = &should
	}
	if clear(t.done); t.done == nil {
		t.done = map[string]bool{}
	}
	for _, v := range t.forecast.Vessels {
		if !t.done[v.ID] && p.gather(v) {
			p.correctSet(&c)
		}
	}
	p.Recouplings += uint64(len(c.Couplings))
	p.correct(&c)
}

// gather fills in the set that a vehicle of the forecast is in, and reports whether both worlds have all of it.
func (p *Peer) gather(v *sim.Vessel) bool {
	t := &p.trains
	members, whole := v.Coupled(), true
	t.set = slices.Grow(t.set[:0], len(members))[:len(members)]
	for i, id := range members {
		c := &t.set[i]
		t.done[id], c.host = true, p.mirror.find(id)
		if t.forecast.ShareOf(id, &c.should); !p.world.ShareOf(id, &c.now) || !c.now.Rail || !c.should.Rail || c.host == nil || !c.host.Rail {
			whole = false
			continue
		}
		c.facing = 1
		if i > 0 && c.should.Ends[0].Vessel != members[i-1] || i == 0 && len(members) > 1 && c.should.Ends[0].Vessel == members[1] {
			c.facing = -1
		}
		c.out = c.facing * p.world.Between(&c.should.Motion, &c.now.Motion)
	}
	return whole
}

// correctSet decides for the gathered set as one, since moving part of a train would break its couplings.
func (p *Peer) correctSet(fix *sim.Correction) {
	set := p.trains.set
	standing, settled, same, joined := !holdStill(set), true, true, false
	least, most := math.Inf(1), math.Inf(-1)
	for i := range set {
		c := &set[i]
		standing = standing && c.should.Motion.Standing && c.host.Motion.Standing
		settled = settled && c.host.settled && c.now.Motion.Standing
		same = same && c.now.Ends == c.should.Ends && sameRunning(&c.now, &c.should)
		for end, e := range c.should.Ends {
			joined = joined || e.Bits&^c.now.Ends[end].Bits != 0 || e.Vessel != "" && e.Vessel != c.now.Ends[end].Vessel
		}
		least, most = min(least, c.out), max(most, c.out)
		fix.Couplings = appendRecouplings(fix.Couplings, &c.now, c.should.Ends)
	}
	margin := p.margins.Running
	if standing && !settled {
		margin = p.margins.Stop
	}
	switch {
	case max(-least, most) > margin || joined && most-least > sameStretch:
		p.Corrections++
	case same:
		set = nil
	default:
		p.Overwrites++
		p.keepPlace(set)
	}
	for i := range set {
		s := set[i].should
		s.Handles, s.Levels = slices.Clone(s.Handles), slices.Clone(s.Levels)
		fix.States = append(fix.States, s)
	}
	for i := range p.trains.set {
		p.trains.set[i].host.settled = standing
	}
}

// holdStill keeps a forecast from starting a set that stands both here and on the host. The bump that
// it foresees may never come, and if it does, this world's own physics will have it too.
func holdStill(set []car) (held bool) {
	if slices.ContainsFunc(set, func(c car) bool { return !c.now.Motion.Standing || !c.host.Motion.Standing }) ||
		!slices.ContainsFunc(set, func(c car) bool { return !c.should.Motion.Standing }) {
		return false
	}
	for i := range set {
		set[i].should.Motion, set[i].out = set[i].now.Motion, 0
	}
	return true
}

// keepPlace leaves a set where it is. The speeds that it is given belong with the host's stretch of
// each coupling, though, so its rolling vehicles take that up among themselves.
func (p *Peer) keepPlace(set []car) {
	stands := func(c car) bool { return c.now.Motion.Standing && c.should.Motion.Standing }
	out := 0.0
	if i := slices.IndexFunc(set, stands); i >= 0 {
		out = set[i].out
	} else {
		for i := range set {
			out += set[i].out / float64(len(set))
		}
	}
	for i := range set {
		if c := &set[i]; stands(*c) {
			c.should.Motion = c.now.Motion
		} else {
			p.trains.forecast.Move(&c.should.Motion, c.facing*out)
		}
	}
}
