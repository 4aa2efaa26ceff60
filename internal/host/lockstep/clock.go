package lockstep

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim"
)

// clock is a script's time: the world's, less any warp that has been set since the start. A second's
// sleep so covers what it would in the game. A quickload does not turn it back.
type clock struct {
	frames float64 // ticks, as they would be with no warp
	tick   int64
	warp   float64 // in force since that tick
	base   float64 // the warp that the world was served at
}

func (c *clock) start(v sim.View) { *c = clock{tick: v.Tick(), warp: 1, base: v.Borrow().Warp} }

// read returns the time in seconds.
func (c *clock) read(v sim.View) float64 {
	w := v.Borrow()
	c.frames += float64(max(0, w.Tick-c.tick)) / c.warp
	c.tick, c.warp = w.Tick, max(1, w.Warp/c.base)
	return c.frames / w.Rate
}

// nextFrame returns the tick at which the clock will have gone on by one tick's length.
func (c *clock) nextFrame(v sim.View) int64 {
	c.read(v)
	return c.tick + int64(c.warp)
}

// lastTickBy returns the last tick that is not after a time, unless that has come already.
func (c *clock) lastTickBy(v sim.View, seconds float64) int64 {
	const slack = 1e-6 // s; the shim's sums round
	ticks := (seconds + slack - c.read(v)) * v.Borrow().Rate
	return c.tick + max(1, int64(math.Floor(ticks*c.warp)))
}
