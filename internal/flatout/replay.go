package flatout

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
)

// slack is less than any tick and more than the rounding of a time, in s.
const slack = 1e-6

// replay is Fly for a recording. Splitting a leap would change the flight, so a sample or an end
// that falls within one comes just after it.
func (r *Run) replay(ctx context.Context) (Ending, error) {
	p := r.Player
	nextSample, sampled := 0.0, false
	for step := 0; ; step++ {
		for _, line := range p.Log() {
			if r.Log != nil {
				r.Log(line)
			}
		}
		now := p.Elapsed() + slack
		ending, over, err := TimeUp, r.Length >= 0 && now >= r.Length, r.observe()
		if r.Until != nil && err == nil {
			var met bool
			if met, err = r.Until.Eval(); met {
				ending, over = Reached, true
			}
		}
		if step%checkEvery == 0 && err == nil {
			if err = ctx.Err(); r.Progress != nil {
				r.Progress(now)
			}
		}
		if sampled = r.Sample != nil && (now >= nextSample || over); sampled {
			err = cmp.Or(err, r.Sample())
			if r.Every > slack {
				nextSample = (math.Floor(now/r.Every) + 1) * r.Every
			}
		}
		if over || err != nil {
			return ending, err
		}
		if _, err := p.Advance(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return TimeUp, err
		}
	}
	if r.Sample != nil && !sampled {
		return RanOut, r.Sample()
	}
	return RanOut, nil
}
