package gauge

import (
	"context"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

const (
	postPeriod = 10 * time.Millisecond // the least time between two rounds of posts
	maxPresses = 16                    // presses of a button that may wait their turn
)

// pending is the input that the host has yet to get, by binding. A newer value replaces an
// older one, so the link's share of the host's queue is fixed however fast input comes.
type pending [len(bindings)]struct {
	value signal.Value
	times int // how often to post it: above 1 only for a button
}

// accept adds an input's flagged values to pending. The caller holds the lock.
func (l *Link) accept(in *wire.Input, s *sender, now time.Time) {
	if !s.withinRate(now) {
		l.refuse(overRate)
		return
	}
	for i := range bindings {
		b, p := &bindings[i], &l.pending[i]
		if b.input == none || !in.Has(b.input) {
			continue
		}
		v := in.Values[b.input]
		if b.coding == button {
			switch {
			case !s.presses(b.input, v, now):
			case p.times == maxPresses:
				l.refuse(overRate)
			default:
				p.value = signal.Flag(true)
				p.times++
				l.wakePoster()
			}
			continue
		}
		value, fault := b.decode(v)
		if fault != fine {
			l.refuse(fault)
		}
		insists := b.coding == axis && value.Num != 0 && now.Before(l.insistUntil)
		if value.Kind != signal.None && (!s.streams(b.input, value.Num, now) || insists) {
			p.value, p.times = value, 1
			l.wakePoster()
		}
	}
}

func (l *Link) wakePoster() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// postLoop passes input on at once, and then rests.
func (l *Link) postLoop(ctx context.Context, t *target) {
	look := time.NewTicker(followPeriod)
	defer look.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-look.C:
			l.follow(t)
		case <-l.wake:
			l.follow(t)
			l.postPending(t)
			time.Sleep(postPeriod)
		}
	}
}

// postPending posts each control alone, because a post is all or none, and a stage that cannot
// fire must not take the stick with it. What a busy host turns away waits for the next round.
func (l *Link) postPending(t *target) {
	for i := range bindings {
		value, ok := l.take(i)
		if !ok {
			continue
		}
		if err := t.post(sim.Command{Vessel: t.frame.Vessel, Name: bindings[i].signal, Value: value, Source: name}); err != nil {
			l.putBack(i)
			return
		}
		t.held[i] = bindings[i].coding == axis && value.Num != 0
	}
}

func (l *Link) take(i int) (signal.Value, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := &l.pending[i]
	if p.times == 0 {
		return signal.Value{}, false
	}
	if p.times--; p.times > 0 {
		l.wakePoster()
	}
	return p.value, true
}

// putBack undoes take. If a newer value has come meanwhile, that one is posted instead.
func (l *Link) putBack(i int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := &l.pending[i]; p.times == 0 || bindings[i].coding == button && p.times < maxPresses {
		p.times++
	}
	l.Fault(string(hostBusy), bindings[i].signal+" had to wait")
	l.wakePoster()
}
