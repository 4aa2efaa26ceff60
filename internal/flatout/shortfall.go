package flatout

import "fmt"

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
