// Package entity keeps the entities of a DIS exercise, at the host and in a channel: it reckons them
// forward, smooths them, times them out, and passes those in range on; see docs/dis.md.
package entity

import (
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// Limits of a table.
const (
	MaxEntities = ig.MaxModels
	MaxRecords  = 80 // of one entity, which then still fits an Ethernet frame

	// The standard's timeouts are 2.4 heartbeats. Version 7 lets what stands still beat once a minute.
	DefaultTimeout = 12 * time.Second
	StillTimeout   = 144 * time.Second

	// SweepEvery is how often entities are checked against their timeout and the range.
	SweepEvery = 200 * time.Millisecond

	effectLife = time.Second // after which one that no one has asked for is no longer news
	noticeLife = 5 * time.Second
)

// Options set up a Table. The zero value suits a channel.
type Options struct {
	Monitor  *monitor.Monitor // for faults and decoded messages; whoever feeds the table counts packets
	Exercise uint8            // 0 takes every one
	Timeout  time.Duration    // for every entity; 0 leaves it to the standard
	Range    float64          // m from the eye, beyond which nothing is supplied or relayed; 0 is no limit
	// Own is the site and application of the program itself, whose PDUs are ignored.
	Own dis.ID
	// Coupled reports whether a host is drawing its own vessels on this channel. Nil is never.
	Coupled func() bool
}

// Table is an ig.Source of remote entities. Any goroutine may call it.
type Table struct {
	options Options

	mu      sync.Mutex
	byKey   map[key]*entity
	list    []*entity // oldest first
	lastID  ig.ID
	swept   time.Time
	effects []effect
	joints  int    // in the last scene
	first   *Table // see Yield

	host      dis.ID // see dis.HostNotice
	hostUntil time.Time

	relay   func(pdu []byte)
	centre  geom.Vec
	focused bool

	scratch
}

// scratch is the PDU in hand, kept here so that nothing is allocated for it.
type scratch struct {
	from       netip.AddrPort
	state      dis.EntityState
	update     dis.Update
	fire       dis.Fire
	detonation dis.Detonation
	freedoms   []freedom
	made       dis.EntityState
	bytes      []byte
}

type effect struct {
	ig.Effect
	by dis.ID
	at time.Time
}

// New returns an empty table.
func New(o Options) *Table {
	if o.Monitor == nil {
		o.Monitor = new(monitor.Monitor)
	}
	return &Table{options: o, byKey: map[key]*entity{}}
}

// Yield has the table leave out of its scenes the entities that another has too, and keeps their ids
// apart, so that both can supply one scene. It must come before the first Feed.
func (t *Table) Yield(to *Table) { t.first, t.lastID = to, ig.RemoteIDs/2 }

// has reports whether an entity is alive in a table, which may be nil.
func (t *Table) has(k key, now time.Time) bool {
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.byKey[k]
	return e != nil && t.alive(e, now)
}

// IsDIS tells DIS from the viewpoint protocol, which may share its port.
func IsDIS(datagram []byte) bool {
	return len(datagram) > 0 && datagram[0] >= dis.MinVersion && datagram[0] <= dis.MaxVersion
}

// Clear forgets every entity and effect, and tells no one.
func (t *Table) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.byKey)
	t.list, t.effects = nil, nil
}

// Supply appends the entities in range of the scene's eye, and the effects since the last call.
func (t *Table) Supply(s *ig.Scene, now time.Time) {
	coupled := t.options.Coupled != nil && t.options.Coupled()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweepIfDue(now)
	coupled = coupled && now.Before(t.hostUntil)
	hidden := func(id dis.ID) bool { return coupled && sameApplication(id, t.host) }

	joints := make([]ig.Joint, 0, t.joints) // new, since the last scene's may still be in use
	for _, e := range t.list {
		if len(s.Models) >= ig.MaxModels {
			break
		}
		if !t.alive(e, now) || hidden(e.key.id) || t.first.has(e.key, now) || !t.within(e.track.Position(e.age(now)), s.Eye.Pos, 1) {
			continue
		}
		m := ig.Model{ID: e.id, Type: ig.Type(e.state.Type), Name: e.name, Motion: e.motion(now), Appearance: e.state.Appearance}
		if first := len(joints); len(e.freedoms) > 0 {
			share, _ := e.unsmoothed(now)
			joints = appendJoints(joints, e.freedoms, e.partsAge(now), share)
			m.Joints = slices.Clip(joints[first:])
		}
		s.Models = append(s.Models, m)
	}
	t.joints = len(joints)

	for _, f := range t.effects {
		if now.Sub(f.at) <= effectLife && len(s.Effects) < ig.MaxEffects && !hidden(f.by) && t.within(f.At, s.Eye.Pos, 1) {
			s.Effects = append(s.Effects, f.Effect)
		}
	}
	t.effects = t.effects[:0]
}

func sameApplication(a, b dis.ID) bool { return a.Site == b.Site && a.Application == b.Application }

// within reports whether pos is within a multiple of the range.
func (t *Table) within(pos, eye geom.Vec, multiple float64) bool {
	d, r := pos.Sub(eye), t.options.Range*multiple
	return r == 0 || d.Dot(d) <= r*r
}

func (t *Table) alive(e *entity, now time.Time) bool {
	timeout := t.options.Timeout
	if timeout == 0 {
		if timeout = DefaultTimeout; e.state.Version >= 7 && e.track.Still() {
			timeout = StillTimeout
		}
	}
	return !e.gone && now.Sub(e.heard) <= timeout
}

// Sweep drops the entities that have timed out, and brings the channels up to date. Feed and Supply
// do so too; a table that relays needs it every SweepEvery, even when nothing is heard.
func (t *Table) Sweep(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweep(now)
}

func (t *Table) sweepIfDue(now time.Time) {
	if now.Sub(t.swept) > 2*SweepEvery {
		t.sweep(now)
	}
}

func (t *Table) sweep(now time.Time) {
	t.swept = now
	t.list = slices.DeleteFunc(t.list, func(e *entity) bool {
		e.gone = !t.alive(e, now)
		t.pass(e, nil, now)
		if !e.gone || e.farewells > 0 || now.Sub(e.heard) < reorderFor {
			return false
		}
		delete(t.byKey, e.key)
		return true
	})
}
