package simpit

import (
	"context"
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

var physicsRates = [...]float64{1, 2, 3, 4}

// warpStep places a warp on one of the game's two ladders: the one with physics, which it uses in the
// air, or the one on rails. Gantry itself allows any warp anywhere.
func warpStep(warp float64, situation string) (ladder []float64, step int, physics bool) {
	ladder = sim.WarpRates[:]
	if physics = warp < ladder[1] && (warp > 1 || situation == "flying"); physics {
		ladder = physicsRates[:]
	}
	for step+1 < len(ladder) && ladder[step+1] <= warp {
		step++
	}
	return ladder, step, physics
}

func (c *connection) warp(ctx context.Context, code byte) {
	now := c.truth("sim.warp").Num
	ladder, step, _ := warpStep(now, c.truth("vessel.situation").Text)
	var rate float64
	switch {
	case code < wire.WarpPhysics:
		rate = sim.WarpRates[code]
	case code < wire.WarpUp:
		rate = physicsRates[code-wire.WarpPhysics]
	case code == wire.WarpUp:
		rate = max(now, ladder[min(step+1, len(ladder)-1)])
	case code == wire.WarpDown && ladder[step] < now:
		rate = ladder[step]
	case code == wire.WarpDown:
		rate = ladder[max(step-1, 0)]
	case code == wire.WarpCancel:
		rate = 1
	default:
		c.unsimulated(fmt.Sprint("warp ", code))
		return
	}
	if rate != now || c.truth("sim.warpTo").Num != 0 { // setting the warp ends a warp to a time
		c.order(ctx, "sim.warp", signal.Num(rate))
	}
}

func (c *connection) warpTo(ctx context.Context, instant byte, offset float64) {
	now := c.truth("time").Num
	switch wait := c.timeTo(instant) + offset; {
	case instant > wire.ToMorning:
		c.unsimulated(fmt.Sprint("warp to instant ", instant))
	case wait > 0 && !math.IsInf(wait, 0):
		c.order(ctx, "sim.warpTo", signal.Num(now+wait))
	default:
		c.link.Fault("refused", c.port.Name+": the moment to warp to is not ahead")
	}
}

// timeTo is in s, and not finite if the instant will not come.
func (c *connection) timeTo(instant byte) float64 {
	read := func(name string) float64 {
		if value := c.truth(name); value.Kind != signal.None {
			return value.Num
		}
		return math.NaN()
	}
	wait := math.NaN()
	switch instant {
	case wire.ToNow:
		wait = 0
	case wire.ToNode:
		wait = read("node.timeTo")
	case wire.ToBurn: // half of it comes before the node
		if wait = read("node.timeTo"); !math.IsInf(read("node.burnTime"), 0) {
			wait -= read("node.burnTime") / 2
		}
	case wire.ToNextSphere:
		wait = read("orbit.timeToTransition")
	case wire.ToApoapsis:
		wait = read("orbit.timeToApoapsis")
	case wire.ToPeriapsis:
		wait = read("orbit.timeToPeriapsis")
	case wire.ToMorning:
		c.host.View(func(view sim.View) {
			if view.Borrow().Locate(); view.Borrow().Find("") != nil {
				wait = sunrise(view.Borrow().Find(""), view.Time())
			}
		})
	}
	return wait
}

// sunrise is the time until the sun's centre next rises for a vessel on the ground, or NaN if it is
// not on the ground or the sun does not rise within two turns of its body.
func sunrise(v *sim.Vessel, now float64) float64 {
	b := v.Body
	if !v.Landed || b.Spin == 0 {
		return math.NaN()
	}
	up := b.Turn(now).Unrotate(v.Up)
	day := func(wait float64) bool { return b.Turn(now+wait).Rotate(up).Dot(b.FromStar(now+wait)) < 0 }
	const strides = 48 // a turn
	stride := 2 * math.Pi / math.Abs(b.Spin) / strides
	for i := range 2 * strides {
		if dark, light := float64(i)*stride, float64(i+1)*stride; !day(dark) && day(light) {
			for light-dark > 0.01 && light-dark > light*1e-12 {
				if middle := (dark + light) / 2; day(middle) {
					light = middle
				} else {
					dark = middle
				}
			}
			return light
		}
	}
	return math.NaN()
}
