package dis

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

// maxSkew is how far the fleet's clock may stray from the real one.
const maxSkew = 100 * time.Millisecond

// fleet is Gantry's vessels as the exercise knows them.
type fleet struct {
	config *config
	emit   func(pdu []byte, meaning fmt.Stringer)
	start  time.Time

	mu      sync.Mutex
	vessels map[ig.ID]*vessel
	list    []*vessel // oldest first
	numbers map[uint16]bool
	event   uint16
	frame   uint64
	left    bool

	clock      time.Duration // since start
	time, rate float64       // of the last scene

	records []wire.Record
	bytes   []byte
}

type vessel struct {
	id       ig.ID
	name     string
	usual    ig.Type
	state    wire.EntityState // as last sent
	believed entity.Track
	sent     time.Duration
	frame    uint64 // in which it was last seen
}

// advance keeps real time, but by the world's own steps. A frame may be made some milliseconds after
// the moment that it shows, and at orbital speed each of those would look like metres of error.
func (f *fleet) advance(s *ig.Scene, now time.Time) {
	clock := now.Sub(f.start)
	if s.Rate > 0 && s.Rate == f.rate {
		stepped := f.clock + time.Duration((s.Time-f.time)/s.Rate*float64(time.Second))
		if (stepped - clock).Abs() <= maxSkew {
			clock = stepped
		}
	}
	f.clock, f.time, f.rate = max(f.clock, clock), s.Time, s.Rate
}

func (f *fleet) show(s *ig.Scene, now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.left {
		return
	}
	f.advance(s, now)
	f.frame++
	for i := range s.Models {
		if m := &s.Models[i]; !m.ID.Remote() {
			f.follow(m, s.Rate)
		}
	}
	for _, e := range s.Effects {
		if e.Index == ig.Explosion && !e.Remote {
			f.detonate(e)
		}
	}
	f.dropMissing()
}

// follow sends a vessel if it is due.
func (f *fleet) follow(m *ig.Model, rate float64) {
	if !m.Pos.Finite() || !m.Vel.Finite() || !m.Acc.Finite() || !m.Spin.Finite() || !m.Rot.IsUnit() {
		return // and so it leaves the exercise, rather than poison it
	}
	v, known := f.vessels[m.ID]
	if !known {
		v = f.add(m.ID)
	}
	v.frame = f.frame
	renamed := !known || v.name != m.Name || v.usual != m.Type
	if renamed {
		v.name, v.usual, v.state.Marking = m.Name, m.Type, wire.MarkingOf(m.Name)
		v.state.Type = f.config.typeOf(m.Name, wire.Type(m.Type))
		v.state.Guise = v.state.Type
	}
	appearance := m.Appearance
	if rate == 0 {
		appearance |= ig.Frozen
	}
	var moved bool
	f.records, moved = articulate(f.records[:0], m.Joints, v.state.Records, f.config.angle)
	if !renamed && !moved && appearance == v.state.Appearance && !f.strayed(v, m.Motion) {
		return
	}
	// The exercise reckons in real seconds, whatever the warp.
	motion := m.Motion
	motion.Vel, motion.Acc, motion.Spin = m.Vel.Scale(rate), m.Acc.Scale(rate*rate), m.Spin.Scale(rate)
	entity.SetMotion(&v.state, motion)
	v.state.Appearance, v.state.Records = appearance, append(v.state.Records[:0], f.records...)
	f.send(v)
}

func (f *fleet) strayed(v *vessel, truth ig.Motion) bool {
	age := f.clock - v.sent
	if age >= f.config.heartbeat {
		return true
	}
	believed := v.believed.At(age.Seconds())
	return believed.Pos.Sub(truth.Pos).Len() > f.config.distance ||
		believed.Rot.Inverse().Mul(truth.Rot).RotationVector().Len() > f.config.angle+angleRounding
}

// angleRounding is what a PDU's 32-bit angles may lose, in rad.
const angleRounding = 1e-6

// add numbers a vessel as its model, as far as 16 bits allow. A scene has fewer models than that.
func (f *fleet) add(id ig.ID) *vessel {
	number := uint16((id-1)%wire.MaxNumber + 1)
	for f.numbers[number] {
		number = number%wire.MaxNumber + 1
	}
	c := f.config
	v := &vessel{id: id, state: wire.EntityState{Header: c.header, ID: f.id(number), Force: c.force, Model: c.model}}
	f.vessels[id], f.numbers[number], f.list = v, true, append(f.list, v)
	return v
}

func (f *fleet) id(number uint16) wire.ID {
	return wire.ID{Site: f.config.own.Site, Application: f.config.own.Application, Number: number}
}

func (f *fleet) send(v *vessel) {
	v.state.Time = wire.StampAt(f.clock)
	v.believed, v.sent = entity.TrackOf(&v.state), f.clock
	f.bytes = v.state.Append(f.bytes[:0])
	f.emit(f.bytes, &v.state)
}

func (f *fleet) dropMissing() {
	f.list = slices.DeleteFunc(f.list, func(v *vessel) bool {
		if v.frame == f.frame {
			return false
		}
		entity.SetMotion(&v.state, v.believed.At((f.clock - v.sent).Seconds()))
		v.state.Appearance |= ig.Deactivated
		f.send(v)
		delete(f.vessels, v.id)
		delete(f.numbers, v.state.ID.Number)
		return true
	})
}

// leave takes every vessel out of the exercise, for good.
func (f *fleet) leave(now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.clock, f.left = max(f.clock, now.Sub(f.start)), true
	f.frame++
	f.dropMissing()
}

// detonate sends an explosion that no one fired.
func (f *fleet) detonate(e ig.Effect) {
	f.event = f.event%wire.MaxNumber + 1
	d := wire.Detonation{
		Header: f.config.header, Parties: wire.Parties{Event: f.id(f.event)},
		Position: e.At.Array(), Descriptor: wire.Descriptor{Form: wire.Explosion}, Result: wire.Burst,
	}
	if d.Time = wire.StampAt(f.clock); d.Version < 7 {
		d.Descriptor = wire.Descriptor{Quantity: 1} // only munitions go off before version 7
	}
	f.bytes = d.Append(f.bytes[:0])
	f.emit(f.bytes, &d)
}
