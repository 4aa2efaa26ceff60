package flatout

import (
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Shortfall says why a run that ended so has failed, or is empty if it has not.
func (r *Run) Shortfall(ending Ending) string {
	switch {
	case ending == GaveUp:
		return fmt.Sprintf("%v was still not true after %d hours (%s); give --for to wait longer", r.Until, Patience/3600, r.Until.Explain())
	case ending == Destroyed && r.Until != nil:
		return fmt.Sprintf("the vessel was destroyed before %v", r.Until)
	case ending == RanOut && r.Length < 0 && r.Until != nil:
		return fmt.Sprintf("the recording ended before %v (%s)", r.Until, r.Until.Explain())
	}
	return ""
}

// Wreck says that the active vessel has been destroyed, unless the user's conditions ask about that
// themselves. It is empty otherwise.
func (r *Run) Wreck(expects []*expression.Condition) string {
	asks := func(c *expression.Condition) bool { return c.Reads("vessel.situation") }
	if !r.World.Find(sim.Active).Destroyed() || asks(r.Until) || slices.ContainsFunc(expects, asks) {
		return ""
	}
	return "the vessel was destroyed; to allow that, name vessel.situation in --expect or --until"
}
