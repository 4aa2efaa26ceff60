package simpit

import (
	"context"
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

const (
	steerEvery = 20 * time.Millisecond // at the soonest; a sketch may send its sticks on every loop
	// pickUp is how far an axis must move to take a control from someone else. A potentiometer at rest
	// wanders by less.
	pickUp = 0.05
)

// The axes, in the order of their messages.
const (
	pitch = iota
	roll
	yaw
	shiftX
	shiftY
	shiftZ
	throttle
	controls

	steer = controls // shares yaw's control
)

// levers gives each axis its signal, and the sign of the game's axis against it.
var levers = [controls]struct {
	signal string
	sign   float64
}{
	pitch: {"control.pitch", 1}, roll: {"control.roll", 1}, yaw: {"control.yaw", 1},
	shiftX: {"control.right", -1}, shiftY: {"control.up", 1}, shiftZ: {"control.forward", -1},
	throttle: {"control.throttle", 1},
}

// axes are a panel's sticks and throttle.
type axes struct {
	sent   [controls + 1]float64 // by the panel
	rest   [controls]float64     // where each was when it last set its control, or 0 once it has let go
	vessel string                // whose controls those were
	moved  bool
	at     time.Time // of the last steering
}

func (a *axes) inUse() bool { return a.sent != [controls + 1]float64{} }

// take reads a message of count axes and a mask.
func (a *axes) take(first, count int, payload []byte) {
	for i := range count {
		if payload[2*count]&(1<<i) != 0 {
			a.put(first+i, wire.Axis(payload[2*i:]))
		}
	}
}

func (a *axes) put(axis int, value float64) {
	a.moved = a.moved || value != a.sent[axis]
	a.sent[axis] = value
}

// wanted is where the panel wants a control. Gantry's wheels steer with yaw, and the game's steer
// left for a positive value.
func (a *axes) wanted(axis int, landed bool) float64 {
	if axis == yaw && a.sent[yaw] == 0 && landed {
		return -a.sent[steer]
	}
	return levers[axis].sign * a.sent[axis]
}

// decide reports whether an axis that is now at want sets its control, which is at now.
func (a *axes) decide(axis int, want, now float64, piloted bool) bool {
	rest := a.rest[axis]
	held, far := rest == now && !piloted, math.Abs(want-rest) >= pickUp
	switch {
	case want == rest:
		return false
	case want == 0: // it lets go; a throttle closes first
		a.rest[axis] = 0
		return held || axis == throttle && far && !piloted
	case held, far, rest == 0 && !piloted && axis != throttle:
		a.rest[axis] = want
		return true
	}
	return false
}

// steerWhenDue returns when to come back.
func (c *connection) steerWhenDue(ctx context.Context) time.Time {
	a := &c.port.axes
	if next := a.at.Add(steerEvery); a.moved && c.now.Before(next) {
		return next
	}
	c.steer(ctx)
	return c.now.Add(watchEvery)
}

// steer gives the world the axes that have moved.
func (c *connection) steer(ctx context.Context) {
	a := &c.port.axes
	if !a.moved {
		return
	}
	a.moved, a.at = false, c.now
	var (
		id              string
		landed, piloted bool
		now             [controls]float64
	)
	c.host.View(func(view sim.View) {
		if v := view.Borrow().Find(""); v != nil {
			id, landed, piloted, now = v.ID, v.Landed, v.PilotName != "", positions(view, v.ID)
		}
	})
	if id != a.vessel {
		c.centre()
		a.vessel = id
	}
	var batch []sim.Command
	for axis, lever := range levers {
		if want := a.wanted(axis, landed); a.decide(axis, want, now[axis], piloted) {
			batch = append(batch, sim.Command{Vessel: id, Name: lever.signal, Value: signal.Num(want), Source: name})
		}
	}
	if batch != nil {
		c.apply(ctx, batch...)
	}
}

func positions(view sim.View, vessel string) (at [controls]float64) {
	for axis, lever := range levers {
		value, _ := view.Read(vessel, lever.signal) // one that is gone has nothing to let go of
		at[axis] = value.Num
	}
	return at
}

// centre frees the sticks that the panel holds, and returns the positions that it found.
func (c *connection) centre() (now [controls]float64) {
	a := &c.port.axes
	c.host.View(func(view sim.View) { now = positions(view, a.vessel) })
	for axis := range throttle {
		if a.rest[axis] != 0 && a.rest[axis] == now[axis] {
			c.host.Centre(sim.Command{Vessel: a.vessel, Name: levers[axis].signal, Source: name})
			a.rest[axis] = 0
		}
	}
	return now
}

// letGo is for a panel that has restarted or gone. The throttle stays, so that a loose cable does not
// end a launch. An axis that had lost its control keeps its rest, and so must still move to regain it.
func (c *connection) letGo() {
	a := &c.port.axes
	if now := c.centre(); a.rest[throttle] == now[throttle] && !c.piloted() {
		a.rest[throttle] = 0
	}
	a.sent[steer], a.moved = 0, false
	for axis, lever := range levers {
		a.sent[axis] = lever.sign * a.rest[axis]
	}
}

func (c *connection) piloted() (piloted bool) {
	c.inspect(func(v *sim.Vessel) { piloted = v.PilotName != "" })
	return piloted
}
