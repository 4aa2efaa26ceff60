package host

import (
	"testing"
	"time"
)

func TestEveryBeatIsCountedOnce(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		pass(time.Second)
		if got := h.Lateness(); got != (Lateness{Counts: [len(got.Counts)]uint64{0: 50}}) {
			t.Errorf("on a perfect clock: %+v", got)
		}
	})
}

func TestAStallIsLateForEachBeatThatItSwallows(t *testing.T) {
	const ms = time.Millisecond
	due := time.Now()
	b := beats{next: due, period: 20 * ms}
	b.start(due.Add(42 * ms)) // for those at 0, 20 and 40
	b.start(due.Add(43 * ms))
	b.start(due.Add(61 * ms))
	got := map[float64]uint64{}
	for i, n := range b.Counts {
		if n > 0 {
			got[LatenessBounds[i]] = n
		}
	}
	if len(got) != 3 || got[0.05] != 2 || got[0.002] != 1 || got[0.001] != 1 || b.Worst != 42*ms || b.Sum != 67*ms {
		t.Errorf("%v, worst %v, sum %v", got, b.Worst, b.Sum)
	}
}
