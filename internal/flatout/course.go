package flatout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
)

// checkEvery is how many steps pass between looks at the outside world.
const checkEvery = 4096

// Course is a run under way, for whoever moves its world: Visit, advance by no more than Room, and
// so on until the run is over.
type Course struct {
	run       *Run
	cues      []Cue
	outOfTime Ending
	steps     int
	samples   float64
	over      bool

	// These count ticks from the start, which a quickload does not turn back.
	flown, end, nextSample, sampled int64
	tick                            int64 // the world's, when flown was brought up to date
}

// Begin starts the run where its world stands.
func (r *Run) Begin() *Course {
	slices.SortStableFunc(r.Cues, func(a, b Cue) int { return cmp.Compare(a.Time, b.Time) })
	r.logged = r.World.LastLogged()
	c := &Course{run: r, cues: r.Cues, tick: r.World.Tick, sampled: -1}
	c.end, c.outOfTime = r.deadline()
	return c
}

// Flown is the seconds that have passed.
func (c *Course) Flown() float64 { return float64(c.flown) / c.run.World.Rate }

// Room is how many ticks may pass before the next Visit: 0 once the run is over.
func (c *Course) Room() int64 {
	if c.over {
		return 0
	}
	w, next := c.run.World, c.end
	if c.run.Sample != nil {
		next = min(next, c.nextSample)
	}
	if len(c.cues) > 0 {
		next = min(next, w.TickAt(c.cues[0].Time))
	}
	c.tick = w.Tick
	return next - c.flown
}

// Visit gives the cues that are due, judges and samples. An error ends the run too.
func (c *Course) Visit(ctx context.Context) (ending Ending, over bool, err error) {
	r, w := c.run, c.run.World
	c.flown, c.tick = c.flown+w.Tick-c.tick, w.Tick
	for ; len(c.cues) > 0 && w.TickAt(c.cues[0].Time) <= c.flown; c.cues = c.cues[1:] {
		if err := w.Apply(c.cues[0].Command); err != nil && !w.Find(sim.Active).Destroyed() {
			c.over = true
			return TimeUp, true, fmt.Errorf("at %g s: %w", c.cues[0].Time, err)
		}
	}
	r.relay()
	ending, over, err = r.judge(c.flown >= c.end, c.outOfTime)
	err = cmp.Or(err, r.observe())
	if c.steps%checkEvery == 0 && err == nil {
		if err = ctx.Err(); r.Progress != nil {
			r.Progress(c.Flown())
		}
	}
	c.steps++
	if c.flown >= c.nextSample || over {
		err = cmp.Or(err, c.sample())
	}
	c.over = over || err != nil
	return ending, c.over, err
}

// Stop ends a run that is not yet over, with a last sample.
func (c *Course) Stop() error {
	if c.over {
		return nil
	}
	c.over = true
	c.run.relay()
	return c.sample()
}

func (c *Course) sample() error {
	r := c.run
	if r.Sample == nil || c.sampled == c.flown {
		return nil
	}
	c.samples++
	c.sampled, c.nextSample = c.flown, max(c.flown+1, r.World.TickAt(c.samples*r.Every))
	return r.Sample()
}
