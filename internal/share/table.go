package share

import (
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// levelBand is how far a level may creep before it is sent again. Without it a slow leak would keep
// a standing train on the wire.
const levelBand = 0.004

// table is the host's world as records, each with the snapshot in which it last changed. A peer gets
// those that changed after the last snapshot that it confirmed, so a loss needs no resend, and all
// peers share one encoding.
type table struct {
	seq     uint64 // of the last capture
	changed uint64 // of the last that changed anything
	slots   []slot // 0 is the world
	byID    map[string]int
	free    []int

	codec   wire.Codec
	state   sim.Shared
	setting sim.Setting
	numbers []float64
}

type slot struct {
	id, name string
	rail     bool
	seen     uint64
	changed  uint64 // the newest of its cells'
	cells    [wire.Aspects]cell
}

type cell struct {
	changed uint64
	numbers []float64
	encoded []byte
}

func newTable() *table { return &table{slots: make([]slot, 1), byID: map[string]int{}} }

// capture takes the next snapshot.
func (t *table) capture(w *sim.World) {
	t.seq++
	w.ShareSetting(&t.setting)
	t.put(0, wire.Handles, t.setting.Wind, 0)
	t.numbers = t.numbers[:0]
	for _, thrown := range t.setting.Switches {
		t.numbers = append(t.numbers, bit(thrown))
	}
	t.put(0, wire.Couplings, t.numbers, 0)

	for _, v := range w.Vessels { // all get slots first, for the couplings to name
		t.seat(v)
	}
	s := &t.state
	for i := 1; i < len(t.slots); i++ {
		switch slot := &t.slots[i]; {
		case slot.seen == t.seq:
			w.ShareOf(slot.id, s)
			t.numbers = appendCouplings(t.numbers[:0], s, t.byID)
			t.put(i, wire.Couplings, t.numbers, 0)
			t.put(i, wire.Handles, s.Handles, 0)
			t.numbers = appendShort(t.numbers[:0], s.Levels...)
			t.put(i, wire.Levels, t.numbers, levelBand)
			t.numbers = appendMotion(t.numbers[:0], s)
			t.put(i, wire.Motion, t.numbers, 0)
		case slot.id != "":
			delete(t.byID, slot.id)
			t.free = append(t.free, i)
			t.name(i, "", "", false)
		}
	}
}

func (t *table) seat(v *sim.Vessel) {
	i, ok := t.byID[v.ID]
	if !ok {
		if last := len(t.free) - 1; last >= 0 {
			i, t.free = t.free[last], t.free[:last]
		} else if i = len(t.slots); i < wire.MaxSlots {
			t.slots = append(t.slots, slot{})
		} else {
			return
		}
		t.byID[v.ID] = i
	}
	if s := &t.slots[i]; s.id != v.ID || s.name != v.Name || s.rail != v.OnRails() {
		t.name(i, v.ID, v.Name, v.OnRails())
	}
	t.slots[i].seen = t.seq
}

// name starts a slot afresh, so that all its records follow its identity.
func (t *table) name(i int, id, name string, rail bool) {
	t.slots[i] = slot{id: id, name: name, rail: rail}
	t.put(i, wire.Identity, []float64{bit(rail)}, 0)
}

func (t *table) put(i int, aspect wire.Aspect, numbers []float64, band float64) {
	s := &t.slots[i]
	c := &s.cells[aspect]
	if c.changed != 0 && near(c.numbers, numbers, band) {
		return
	}
	c.numbers = append(c.numbers[:0], numbers...)
	c.encoded = t.codec.AppendRecord(c.encoded[:0], &wire.Record{Slot: i, Aspect: aspect, ID: s.id, Name: s.name, Numbers: c.numbers})
	c.changed, s.changed, t.changed = t.seq, t.seq, t.seq
}

// delta is the records that have changed since one snapshot.
type delta struct {
	seq, base uint64
	records   []byte
	cuts      []int // where each datagram's share ends; empty if they must go on the stream
}

// since fills d. The composition comes ahead of the positions.
func (t *table) since(base uint64, d *delta) {
	if d.seq == t.seq && d.base == base {
		return // the last peer had confirmed the same
	}
	*d = delta{seq: t.seq, base: base, records: d.records[:0], cuts: d.cuts[:0]}
	from, fits := 0, true
	for aspect := wire.Identity; aspect < wire.Aspects && t.changed > base; aspect++ {
		for i := range t.slots {
			if t.slots[i].changed <= base || t.slots[i].cells[aspect].changed <= base {
				continue
			}
			encoded := t.slots[i].cells[aspect].encoded
			if len(d.records)-from+len(encoded) > wire.SnapshotRoom {
				from, d.cuts = len(d.records), append(d.cuts, len(d.records))
			}
			d.records, fits = append(d.records, encoded...), fits && len(encoded) <= wire.SnapshotRoom
		}
	}
	if d.cuts = append(d.cuts, len(d.records)); !fits || len(d.cuts) > wire.MaxParts {
		d.cuts = d.cuts[:0]
	}
}
