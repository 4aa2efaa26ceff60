package share

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// mirror is a peer's copy of the host's table: the host's state at the last snapshot that came whole.
type mirror struct {
	seq      uint64
	setting  sim.Setting
	vehicles []vehicle // by slot
	slots    map[string]int

	codec  wire.Codec
	record wire.Record

	// The parts of the snapshot that is coming.
	coming uint64
	parts  [wire.MaxParts][]byte
	have   uint32
}

// vehicle is the host's state of a vehicle, and what the peer has done about it.
type vehicle struct {
	sim.Shared
	name    string
	near    [2]int // its neighbours' slots
	handled int64  // the tick of the snapshot in which its handles last moved

	missing  bool
	compared int64 // the last tick at which the history had it
	// settled marks a standing vehicle that has had its one precise correction, or needed none.
	settled bool
	fresh   int64 // the tick at which it was last restored, before which its history says nothing
	rough   bool  // a free vessel has been nudged, which leaves its inner state a little out
}

// collect takes one part of a snapshot, and reports whether that has made the mirror newer.
func (m *mirror) collect(s *wire.Snapshot) (bool, error) {
	if s.Seq <= m.seq || s.Base > m.seq {
		return false, nil
	}
	if s.Last > 0 {
		if s.Seq < m.coming {
			return false, nil
		}
		if s.Seq > m.coming {
			m.coming, m.have = s.Seq, 0
		}
		m.parts[s.Part] = append(m.parts[s.Part][:0], s.Records...)
		if m.have |= 1 << s.Part; m.have != 1<<(s.Last+1)-1 {
			return false, nil
		}
	} else {
		m.parts[0], m.have = append(m.parts[0][:0], s.Records...), 0
	}
	for _, records := range m.parts[:s.Last+1] {
		for len(records) > 0 {
			var err error
			if records, err = m.codec.NextRecord(records, &m.record); err == nil {
				err = m.take(&m.record, s.Tick)
			}
			if err != nil {
				return false, err
			}
		}
	}
	m.seq = s.Seq
	return true, nil
}

func (m *mirror) take(r *wire.Record, tick int64) error {
	if r.Slot == 0 {
		m.takeSetting(r)
		return nil
	}
	if r.Aspect == wire.Identity {
		return m.identify(r)
	}
	if r.Slot >= len(m.vehicles) {
		return errRecord
	}
	switch v := &m.vehicles[r.Slot]; r.Aspect {
	case wire.Couplings:
		return readCouplings(r.Numbers, &v.Shared, &v.near)
	case wire.Handles:
		if !slices.Equal(v.Handles, r.Numbers) {
			v.Handles, v.handled = append(v.Handles[:0], r.Numbers...), tick
		}
	case wire.Levels:
		v.Levels = append(v.Levels[:0], r.Numbers...)
	default:
		was := v.Motion
		err := readMotion(r.Numbers, &v.Motion)
		v.settled = v.settled && v.Motion == was // it has rolled, even if every snapshot of that was lost
		return err
	}
	return nil
}

func (m *mirror) takeSetting(r *wire.Record) {
	if r.Aspect == wire.Handles {
		m.setting.Wind = append(m.setting.Wind[:0], r.Numbers...)
		return
	}
	m.setting.Switches = m.setting.Switches[:0]
	for _, f := range r.Numbers {
		m.setting.Switches = append(m.setting.Switches, f != 0)
	}
}

func (m *mirror) identify(r *wire.Record) error {
	if len(r.Numbers) != 1 || r.ID == sim.Active {
		return errRecord
	}
	for len(m.vehicles) <= r.Slot {
		m.vehicles = append(m.vehicles, vehicle{})
	}
	v := &m.vehicles[r.Slot]
	if v.ID != r.ID {
		if m.slots[v.ID] == r.Slot {
			delete(m.slots, v.ID)
		}
		if *v = (vehicle{}); r.ID != "" {
			m.slots[r.ID] = r.Slot
		}
	}
	v.ID, v.name, v.Rail = r.ID, r.Name, r.Numbers[0] != 0
	return nil
}

// find returns the host's vehicle with an id, or nil.
func (m *mirror) find(id string) *vehicle {
	if slot, ok := m.slots[id]; ok {
		return &m.vehicles[slot]
	}
	return nil
}

// ends names a vehicle's neighbours. An end that is joined to a missing vehicle is free.
func (m *mirror) ends(v *vehicle) (ends [2]sim.SharedEnd) {
	for i, slot := range v.near {
		if slot > 0 && slot < len(m.vehicles) && m.vehicles[slot].Rail && !m.vehicles[slot].missing {
			ends[i] = v.Ends[i]
			ends[i].Vessel = m.vehicles[slot].ID
		}
	}
	return ends
}

// moment is a peer's own state at one tick.
type moment struct {
	tick    int64
	setting sim.Setting
	states  []sim.Shared
}

// keptMoments is 3.2 s of history, which bounds the round trip that a peer can work with.
const keptMoments = 32

// history is a ring of the peer's state at the ticks for which snapshots come.
type history struct {
	moments []moment
	next    int
}

func (h *history) add(w *sim.World) {
	if h.next %= keptMoments; h.next == len(h.moments) {
		h.moments = append(h.moments, moment{})
	}
	m := &h.moments[h.next]
	h.next++
	m.tick, m.states = w.Tick, slices.Grow(m.states[:0], len(w.Vessels))[:len(w.Vessels)]
	w.ShareSetting(&m.setting)
	for i, v := range w.Vessels {
		v.Share(&m.states[i])
	}
}

func (h *history) at(tick int64) *moment {
	if i := slices.IndexFunc(h.moments, func(m moment) bool { return m.tick == tick }); i >= 0 {
		return &h.moments[i]
	}
	return nil
}
