package entity

import (
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

const (
	// smoothFor is how long a correction takes to show in full.
	smoothFor = 500 * time.Millisecond
	// A correction of more than jumpBeyond metres, plus a second's travel, is a move and is shown at once.
	jumpBeyond = 100
	// reorderFor is how long after a PDU an older one is taken for a straggler. After that, its
	// sender is taken to have started again with another clock.
	reorderFor = 2 * time.Second
	// maxDelay is the most that a timestamp is trusted to put a PDU in the past.
	maxDelay = 500 * time.Millisecond
)

type key struct {
	id       dis.ID
	exercise uint16
}

type entity struct {
	key      key
	id       ig.ID
	name     string
	state    dis.EntityState // as last heard
	track    Track
	freedoms []freedom
	from     netip.AddrPort
	heard    time.Time // when the last PDU came
	epoch    time.Time // and when it was true
	gone     bool      // it is kept a little, so that a straggler cannot bring it back

	posOff, rotOff geom.Vec // what was shown less the truth, when the last PDU came; rotOff is in its own axes

	shown     bool      // the channels have it
	relayed   time.Time // when they were last told
	farewells int       // how many more times they are to be told that it has gone
}

// age is the time to reckon over, in s.
func (e *entity) age(now time.Time) float64 { return max(now.Sub(e.epoch), 0).Seconds() }

// partsAge is that for the articulated parts.
func (e *entity) partsAge(now time.Time) float64 {
	if e.state.Appearance&ig.Frozen != 0 {
		return 0
	}
	return e.age(now)
}

// unsmoothed is the share of the last correction that is yet to show, and its rate. It starts to
// fall at once, so that frequent PDUs cannot hold it up, and ends with no jerk.
func (e *entity) unsmoothed(now time.Time) (share, rate float64) {
	left := geom.Clamp(1-float64(now.Sub(e.heard))/float64(smoothFor), 0, 1)
	return left * left, -2 * left / smoothFor.Seconds()
}

// motion is what to show.
func (e *entity) motion(now time.Time) ig.Motion {
	m := e.track.At(e.age(now))
	if share, rate := e.unsmoothed(now); share > 0 {
		m.Pos, m.Vel = m.Pos.Along(e.posOff, share), m.Vel.Along(e.posOff, rate)
		m.Rot, m.Spin = m.Rot.Mul(rotation(e.rotOff.Scale(share))), m.Spin.Along(e.rotOff, rate)
	}
	return m
}

// straggles reports whether a PDU was overtaken. Equal stamps pass: some senders never advance them.
func (e *entity) straggles(stamp dis.Stamp, now time.Time) bool {
	return stamp.Sub(e.state.Time) < 0 && now.Sub(e.heard) < reorderFor
}

// epochOf says when a PDU was true, so that the network's jitter does not shake the entity. A stamp
// is believed only where it is plausible: senders put all sorts of things in it.
func (e *entity) epochOf(stamp dis.Stamp, now time.Time) time.Time {
	if stamp.Absolute() {
		if delay := dis.StampAt(time.Duration(now.UnixNano())).Sub(stamp); delay >= 0 && delay <= maxDelay {
			return now.Add(-delay)
		}
	}
	if e.gone {
		return now
	}
	// The least delay so far is taken for none. It leaks, since the two clocks drift.
	step := stamp.Sub(e.state.Time)
	if delay := now.Sub(e.epoch) - step; delay > 0 && delay <= min(maxDelay, 4*step) {
		return now.Add(delay/32 - delay)
	}
	return now
}

// take makes s the state, and keeps what is shown continuous.
func (e *entity) take(s *dis.EntityState, freedoms []freedom, now time.Time) {
	before := e.motion(now)
	share, _ := e.unsmoothed(now)
	for i := range freedoms {
		f := &freedoms[i]
		f.off = f.value
		if k, found := findFreedom(e.freedoms, f.parameter); found {
			f.off = e.freedoms[k].at(e.partsAge(now)) + e.freedoms[k].off*share
		}
	}
	if s.Marking != e.state.Marking {
		e.name = s.Marking.String()
	}
	e.epoch, e.heard = e.epochOf(s.Time, now), now
	records := e.state.Records[:0]
	records = append(records, s.Records...)
	e.state, e.track, e.freedoms = *s, TrackOf(s), append(e.freedoms[:0], freedoms...)
	e.state.Records = records

	after := e.track.At(e.age(now))
	e.posOff, e.rotOff = before.Pos.Sub(after.Pos), after.Rot.Inverse().Mul(before.Rot).RotationVector()
	jump := e.gone || e.posOff.Len() > jumpBeyond+after.Vel.Len()
	if jump {
		e.posOff, e.rotOff = geom.Vec{}, geom.Vec{}
	}
	for i := range e.freedoms {
		f := &e.freedoms[i]
		if f.off = f.gap(f.off, f.at(e.partsAge(now))); jump {
			f.off = 0
		}
	}
	e.gone = s.Appearance&ig.Deactivated != 0
}
