package simpit

import (
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// An estimate burns a copy of the vessel while the world waits, so all panels share it, and it is
// kept for longer the more that it cost.
const (
	estimateEvery = 500 * time.Millisecond
	estimateShare = 100 // each takes at most one part in so many of the time
	maxParts      = 300 // as for the cockpit's staging stack
)

// place is the air that a burn is estimated in.
type place int

const (
	here place = iota
	seaLevel
	vacuum
	places
)

// estimate is for the stage that burns now or next, and for all of them.
type estimate struct {
	stageDeltaV, deltaV     float64 // m/s
	stageBurnTime, burnTime float64 // s
	stale                   time.Time
}

type estimates struct {
	mu   sync.Mutex
	kept [places]estimate
}

func (c *connection) estimate(where place) estimate {
	all := &c.link.estimates
	all.mu.Lock()
	defer all.mu.Unlock()
	e := &all.kept[where]
	if !c.now.Before(e.stale) {
		c.inspect(func(v *sim.Vessel) {
			began := time.Now()
			*e = burn(v, where)
			e.stale = began.Add(max(estimateEvery, estimateShare*time.Since(began)))
		})
	}
	return *e
}

func burn(v *sim.Vessel, where place) (e estimate) {
	if v.Destroyed() || len(v.Parts) > maxParts {
		return e
	}
	air := body.Vacuum()
	if where == here {
		air = v.Air
	} else if where == seaLevel && v.Body.Air != nil {
		air = v.Body.Air.Sample(0)
	}
	stages, _ := v.DeltaV(air) // one that cannot be estimated reads 0
	for i, s := range stages {
		if e.deltaV, e.burnTime = e.deltaV+s.DeltaV, e.burnTime+s.BurnTime; i == 0 {
			e.stageDeltaV, e.stageBurnTime = s.DeltaV, s.BurnTime
		}
	}
	return e
}

func deltaV(c *connection, w wire.Writer) wire.Writer {
	e := c.estimate(here)
	return w.F32(e.stageDeltaV, e.deltaV)
}

func deltaVByPlace(c *connection, w wire.Writer) wire.Writer {
	low, high := c.estimate(seaLevel), c.estimate(vacuum)
	return w.F32(low.stageDeltaV, low.deltaV, high.stageDeltaV, high.deltaV)
}

func burnTime(c *connection, w wire.Writer) wire.Writer {
	e := c.estimate(here)
	return w.F32(e.stageBurnTime, e.burnTime)
}
