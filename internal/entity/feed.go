package entity

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// The causes under which a table counts faults.
const (
	badLength     = "length"
	badVersion    = "version"
	badValue      = "value"
	otherExercise = "exercise"
	otherKind     = "type"
	unknownEntity = "entity"
	straggler     = "late"
	clash         = "clash"
	tableFull     = "full"
)

// Past these, in SI, a value is nonsense even under warp, and reckoning with it could overflow.
const (
	maxPosition = 1e13
	maxRate     = 1e15
)

// Feed takes a datagram of one or more PDUs, and keeps no reference to it.
func (t *Table) Feed(datagram []byte, from netip.AddrPort, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.from = from
	t.sweepIfDue(now)
	for rest, more := datagram, true; more; more = len(rest) > 0 {
		pdu, next, err := dis.Next(rest)
		if err != nil {
			t.refuse(rest, err)
			return
		}
		if err := t.take(pdu, now); err != nil {
			t.refuse(pdu, err)
		}
		rest = next
	}
}

func (t *Table) refuse(b []byte, err error) {
	switch {
	case errors.Is(err, dis.ErrVersion):
		t.fault(badVersion, "a PDU of version %d; Gantry reads 5, 6 and 7", b[0])
	case errors.Is(err, dis.ErrNotFinite):
		t.fault(badValue, "a PDU of type %d: %v", b[2], err)
	default:
		t.fault(badLength, "a PDU of %d bytes: %v", len(b), err)
	}
}

func (t *Table) fault(cause, format string, args ...any) {
	t.options.Monitor.Fault(cause, t.from.String()+": "+fmt.Sprintf(format, args...))
}

func (t *Table) decode(m dis.PDU, pdu []byte) error {
	err := m.Unmarshal(pdu)
	if err == nil && t.options.Monitor.Decoding() {
		t.options.Monitor.Message(monitor.In, &t.from, "%v", m)
	}
	return err
}

func (t *Table) take(pdu []byte, now time.Time) (err error) {
	h, kind := dis.Peek(pdu)
	if want := t.options.Exercise; want != 0 && h.Exercise != want {
		t.fault(otherExercise, "a PDU of exercise %d, and this is exercise %d", h.Exercise, want)
		return nil
	}
	var notice dis.HostNotice
	switch {
	case kind == dis.KindEntityState:
		if err = t.decode(&t.state, pdu); err == nil {
			t.takeState(pdu, now)
		}
	case kind == dis.KindUpdate:
		if err = t.decode(&t.update, pdu); err == nil {
			t.takeUpdate(pdu, now)
		}
	case kind == dis.KindFire:
		if err = t.decode(&t.fire, pdu); err == nil {
			at := t.place(t.fire.Position, key{t.fire.Firer, uint16(h.Exercise)}, dis.Vector{}, now)
			t.takeEffect(ig.Flash, at, t.fire.Event, pdu, now)
		}
	case kind == dis.KindDetonation:
		d := &t.detonation
		if err = t.decode(d, pdu); err == nil {
			t.takeEffect(effectOf(d), t.place(d.Position, key{d.Target, uint16(h.Exercise)}, d.Offset, now), d.Event, pdu, now)
		}
	case notice.Unmarshal(pdu) == nil:
		t.host, t.hostUntil = notice.Host, now.Add(noticeLife)
	default:
		t.fault(otherKind, "a PDU of type %d, which Gantry skips", kind)
	}
	return err
}

// own reports, and counts, a PDU under the program's own name. A link drops its own echo before the
// table sees it, so this is most likely another program with the same numbers.
func (t *Table) own(id dis.ID) bool {
	if t.options.Own == (dis.ID{}) || !sameApplication(id, t.options.Own) {
		return false
	}
	t.fault(clash, "%v has Gantry's own site and application", id)
	return true
}

// takeState takes t.state, which pdu brought.
func (t *Table) takeState(pdu []byte, now time.Time) {
	s := &t.state
	if t.own(s.ID) {
		return
	}
	if PointVec(s.Position).Len() > maxPosition || max(vec(s.Velocity).Len(), vec(s.Acceleration).Len(), vec(s.Spin).Len()) > maxRate {
		t.fault(badValue, "%v is impossibly far or fast", s.ID)
		return
	}
	e := t.byKey[key{s.ID, uint16(s.Exercise)}]
	switch {
	case e != nil && e.straggles(s.Time, now):
		t.fault(straggler, "a PDU of %v is %v older than its last", s.ID, e.state.Time.Sub(s.Time))
		return
	case e == nil && len(t.list) >= MaxEntities:
		t.fault(tableFull, "no room for %v: the limit is %d entities", s.ID, MaxEntities)
		return
	case e == nil:
		t.lastID++
		e = &entity{key: key{s.ID, uint16(s.Exercise)}, id: t.lastID | ig.RemoteIDs, gone: true}
		t.byKey[e.key], t.list = e, append(t.list, e)
	}
	if s.Model > dis.FVB {
		t.fault(badValue, "%v has dead-reckoning %v, and is held still", s.ID, s.Model)
	}
	if len(s.Records) > MaxRecords {
		t.fault(tableFull, "%v has %d records: the limit is %d", s.ID, len(s.Records), MaxRecords)
		s.Records = s.Records[:MaxRecords]
	}
	var ok bool
	if t.freedoms, ok = readFreedoms(t.freedoms, s.Records); !ok {
		t.fault(badValue, "%v has an articulated part whose value is no number, or is impossibly large", s.ID)
	}
	e.take(s, t.freedoms, now)
	e.from = t.from
	t.pass(e, pdu, now)
}

// takeUpdate lays t.update over the entity's last state. Parts that it leaves out carry on.
func (t *Table) takeUpdate(pdu []byte, now time.Time) {
	u, s := &t.update, &t.state
	e := t.byKey[key{u.ID, uint16(u.Exercise)}]
	if e == nil || e.gone {
		if !t.own(u.ID) && u.Appearance&ig.Deactivated == 0 {
			t.fault(unknownEntity, "an update of %v, which has sent no Entity State", u.ID)
		}
		return
	}
	records := e.appendRecords(s.Records[:0], now)
	for _, r := range u.Records {
		if i := slices.IndexFunc(records, func(old dis.Record) bool { return old.Kind == r.Kind && old.Parameter == r.Parameter }); i >= 0 {
			records[i] = r
		} else {
			records = append(records, r)
		}
	}
	*s = e.state
	s.Header, s.Velocity, s.Position, s.Angles, s.Appearance, s.Records = u.Header, u.Velocity, u.Position, u.Angles, u.Appearance, records
	t.takeState(pdu, now)
}

func effectOf(d *dis.Detonation) int {
	switch {
	case d.Result == dis.Dud:
		return ig.Dust
	case d.Descriptor.Form == dis.Expendable:
		return ig.Smoke
	}
	return ig.Explosion
}

// place is where an event is: as it says, or if it does not say, on the entity that it names.
func (t *Table) place(p dis.Point, on key, offset dis.Vector, now time.Time) geom.Vec {
	if e := t.byKey[on]; e != nil && p == (dis.Point{}) {
		m := e.motion(now)
		return m.Pos.Add(m.Rot.Rotate(vec(offset)))
	}
	return PointVec(p)
}

func (t *Table) takeEffect(index int, at geom.Vec, event dis.ID, pdu []byte, now time.Time) {
	if t.own(event) {
		return
	}
	if at.Len() > maxPosition {
		t.fault(badValue, "event %v is impossibly far", event)
		return
	}
	if len(t.effects) == ig.MaxEffects {
		if now.Sub(t.effects[0].at) <= effectLife {
			t.fault(tableFull, "over %d effects at once", ig.MaxEffects)
		}
		t.effects = slices.Delete(t.effects, 0, 1)
	}
	t.effects = append(t.effects, effect{ig.Effect{Index: index, At: at, Remote: true}, event, now})
	if t.relay != nil && t.near(at, 1) {
		t.relay(pdu)
	}
}
