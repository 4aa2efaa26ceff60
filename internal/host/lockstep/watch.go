package lockstep

import (
	"context"
	"fmt"
	"time"

	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
)

const (
	// patience is how long the world stands before a client with streams is taken to be waiting on them.
	patience = time.Second
	// shimPatience is how long it stands before the user hears why. A script under the shim may be
	// working something out, so the world must not move.
	shimPatience = 20 * time.Second
)

// watcher keeps a silent client from waiting for ever. Silence may as well be a sleep by the wall's
// clock, so the only safe pace is real time.
type watcher struct {
	tick   int64
	since  time.Time // the world has stood at that tick
	pacing bool
}

func (l *Link) watch(ctx context.Context) {
	var period time.Duration
	l.host.View(func(v sim.View) { period = time.Duration(float64(time.Second) / v.Borrow().Rate) })
	beat := time.NewTicker(max(period, time.Millisecond))
	defer beat.Stop()
	w := watcher{since: time.Now()}
	for {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
		}
		v := l.host.Look()
		step, advice := w.look(v, l.Sessions(), time.Now())
		until := l.clock.nextFrame(v)
		l.host.Release()
		if advice != "" && l.notify != nil {
			l.advised.Do(func() { l.notify(advice) })
		}
		if step && l.host.UntilTick(ctx, until, paused) == nil {
			w.tick = until
		}
	}
}

// look reports whether to let a tick pass, and what the user should hear.
func (w *watcher) look(v sim.View, sessions []*krpc.Session, now time.Time) (step bool, advice string) {
	var waiting, streaming, shimmed bool
	for _, s := range sessions {
		if c := clientOf(s); c.stepped {
			c.stepped, w.pacing, w.since = false, false, now
		} else if c.sync.on {
			shimmed = true
		} else if c.calls > 0 {
			waiting, streaming = true, streaming || s.Streaming()
		}
	}
	w.pacing = w.pacing && waiting
	switch {
	case v.Tick() != w.tick || !waiting && !shimmed || paused(v):
		w.tick, w.since = v.Tick(), now
	case !waiting && now.Sub(w.since) >= shimPatience:
		return false, fmt.Sprintf("the script has not waited on the world for %v, and in lock-step the world stands meanwhile. "+
			"If it is idling, or waiting for a key, use --warp 1.", shimPatience)
	case !waiting:
	case w.pacing:
		return true, ""
	case now.Sub(w.since) < patience:
	case streaming:
		w.pacing = true
		return true, "the script seems to be waiting on its streams, so the world goes on in real time, and this flight may not repeat exactly. " +
			"To go faster, have it call NextTick or Gantry.Sleep, or use --warp."
	default:
		return false, "the script has been silent for a second, and in lock-step the world stands meanwhile. " +
			"If it sleeps by the wall's clock, have it call Gantry.Sleep instead, or use --warp 1."
	}
	return false, ""
}
