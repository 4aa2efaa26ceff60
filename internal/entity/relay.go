package entity

import (
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

const (
	// leaveAt is the multiple of the range at which an entity leaves, so that one on the edge does not flicker.
	leaveAt = 1.05
	// refreshEvery is the longest that the channels go without news of an entity: a little over the
	// usual heartbeat, and well under their timeout.
	refreshEvery = 5600 * time.Millisecond
	// farewells is how often they are told that one has gone, since a lost PDU would leave a ghost.
	farewells = 2
)

// Relay has the table pass on each PDU in range, and make up those that keep the channels right: for
// an entity that enters or leaves the range, times out, or has been quiet. send is called under the
// table's lock: it must not wait, and must copy the PDU.
func (t *Table) Relay(send func(pdu []byte)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.relay = send
}

// Focus moves the centre of the range. Until the first call everything is in range.
func (t *Table) Focus(centre geom.Vec) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.centre, t.focused = centre, true
}

// Resend relays every entity in range as it is now.
func (t *Table) Resend(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.list {
		e.relayed = time.Time{}
	}
	t.sweep(now)
}

func (t *Table) near(pos geom.Vec, multiple float64) bool {
	return !t.focused || t.within(pos, t.centre, multiple)
}

// pass tells the channels what they need to know of an entity. pdu has just come, or is nil.
func (t *Table) pass(e *entity, pdu []byte, now time.Time) {
	if t.relay == nil {
		return
	}
	multiple, was := 1.0, e.shown
	if was {
		multiple = leaveAt
	}
	e.shown = !e.gone && t.near(e.track.Position(e.age(now)), multiple)
	switch {
	case !e.shown && was:
		e.farewells = farewells - 1
		pdu = t.restate(e, ig.Deactivated, now)
	case !e.shown && pdu == nil && e.farewells > 0:
		e.farewells--
		pdu = t.restate(e, ig.Deactivated, now)
	case !e.shown, pdu == nil && was && now.Sub(e.relayed) < refreshEvery:
		return
	case pdu == nil, !whole(pdu): // a channel that has missed an entity could do nothing with an update
		pdu = t.restate(e, 0, now)
	}
	e.relayed = now
	t.relay(pdu)
}

func whole(pdu []byte) bool {
	_, kind := dis.Peek(pdu)
	return kind == dis.KindEntityState
}

// restate makes the PDU that the entity would send now. It keeps the last one's time, so that the
// owner's next can never seem older, whatever its clock does.
func (t *Table) restate(e *entity, appearance uint32, now time.Time) []byte {
	records := e.appendRecords(t.made.Records[:0], now)
	t.made = e.state
	t.made.Time, t.made.Records = e.state.Time.Relative(), records
	t.made.Appearance |= appearance
	if !e.track.Still() {
		m := e.track.At(e.age(now))
		m.Spin = e.track.spin // a fixed attitude shows none, but its path may bend by it
		SetMotion(&t.made, m)
	}
	t.bytes = t.made.Append(t.bytes[:0])
	return t.bytes
}

// appendRecords adds the entity's records, with each value carried forward by its rate.
func (e *entity) appendRecords(records []dis.Record, now time.Time) []dis.Record {
	for _, r := range e.state.Records {
		if i, found := findFreedom(e.freedoms, r.Parameter); found && r.Kind == dis.Articulated && e.freedoms[i].parameter == r.Parameter {
			r.SetValue(float32(e.freedoms[i].at(e.partsAge(now))))
		}
		records = append(records, r)
	}
	return records
}
