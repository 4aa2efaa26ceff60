package page

import (
	"encoding/binary"
	"math"
	"strings"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// A frame, as a page gets it, is little-endian: the time in ms as an f64, the game's tick as a u32,
// and then a record for each live ship, shot and explosion of one galaxy.
//
//	0 u32 id        12 u8 kind     16 u16 direction    20 u8  the beam's direction
//	4 f32 x         13 u8 team     18 u16 radius × 8   21 u8  its width ÷ 2°, or 0 if it is off
//	8 f32 y         14 u8 hull                         22 u16 its range
//	                15 u8 engine × 2,048
//
// Directions and the hull are fractions of their fields' ranges. web/arena/traffic.js reads it.
const (
	frameHeader = 12
	recordSize  = 24
)

// frameGap is the least time between frames, for a match that runs flat out.
const frameGap = 30 * time.Millisecond

// frame is one tick of a universe. It never changes, and all pages share it.
type frame struct {
	at       time.Time
	header   [frameHeader]byte
	galaxies []plane
}

type plane struct {
	records []byte
	ships   []label
}

type label struct {
	ID   uint32 `json:"id"`
	Name string `json:"name"`
}

// has reports whether a ship is there. A name that ends with a colon means any ship of that account.
func (p *plane) has(name string) bool {
	for _, s := range p.ships {
		if s.Name == name || strings.HasSuffix(name, ":") && strings.HasPrefix(s.Name, name) {
			return true
		}
	}
	return false
}

// traffic follows what moves freely in a universe. Each life of a ship, and each stay in a galaxy, has
// a new and higher id, so a page never draws a line from one to the next.
type traffic struct {
	movers map[string]*mover
	lastID uint32
	tick   uint32
	clock  clock
}

type mover struct {
	wire.Unit
	wire.Condition
	id     uint32
	galaxy uint8
}

// take follows an event, and returns a frame if one is due.
func (t *traffic) take(p *wire.Packet, now func() time.Time) *frame {
	switch kind := wire.Kind(p.Helper); p.Command {
	case wire.NewUnit, wire.ChangedUnit:
		if kind == wire.Ship || kind == wire.Shot || kind == wire.Explosion {
			t.move(kind, p)
		} else if p.ID != 0 {
			t.tick = p.ID
		}
	case wire.GoneUnit:
		r := wire.Read(p.Payload)
		delete(t.movers, string(r.Bytes()))
	case wire.Heartbeat:
		if at := now(); t.clock.beat(at) {
			return t.frame(at)
		}
	default:
	}
	return nil
}

func (t *traffic) move(kind wire.Kind, p *wire.Packet) {
	var u wire.Unit
	m := t.movers[string(wire.UnitName(p.Payload))]
	if m != nil {
		u.Name = m.Name // spares Unmarshal a copy
	}
	switch {
	case u.Unmarshal(kind, p.Payload) != nil || p.Sub >= wire.MaxGalaxies:
		return
	case u.Flags&wire.Phased != 0:
		delete(t.movers, u.Name)
		return
	case m == nil || m.galaxy != p.Sub:
		t.lastID++
		m = &mover{id: t.lastID, galaxy: p.Sub}
		t.movers[u.Name] = m
	}
	m.Unit, m.Condition = u, p.Condition()
}

func (t *traffic) frame(at time.Time) *frame {
	f := &frame{at: at}
	binary.LittleEndian.PutUint64(f.header[:], math.Float64bits(t.clock.shown))
	binary.LittleEndian.PutUint32(f.header[8:], t.tick)
	var all, ships [wire.MaxGalaxies]int
	used := 0
	for _, m := range t.movers {
		if all[m.galaxy]++; m.Kind == wire.Ship {
			ships[m.galaxy]++
		}
		used = max(used, int(m.galaxy)+1)
	}
	f.galaxies = make([]plane, used)
	for i := range f.galaxies {
		f.galaxies[i] = plane{make([]byte, 0, all[i]*recordSize), make([]label, 0, ships[i])}
	}
	for _, m := range t.movers {
		p := &f.galaxies[m.galaxy]
		if p.records = m.appendRecord(p.records); m.Kind == wire.Ship {
			p.ships = append(p.ships, label{m.id, m.Name})
		}
	}
	return f
}

func (m *mover) appendRecord(b []byte) []byte {
	field := func(f, most float32) uint16 { return uint16(max(0, min(f+0.5, most))) }
	turn := func(degrees float32) uint16 { return uint16(int32(degrees * (65536.0 / 360))) }
	direction, width := m.Direction, uint16(0)
	if m.Kind == wire.Shot {
		direction = float32(math.Atan2(float64(m.Movement.Y), float64(m.Movement.X)) * 180 / math.Pi)
	}
	if m.Scanning {
		width = field(m.BeamWidth/2, 180)
	}
	b = wire.AppendF32(wire.AppendU32(b, m.id), m.Position.X, m.Position.Y)
	b = append(b, byte(m.Kind), m.Team, byte(field(m.Hull*255, 255)), byte(field(m.Engine*2048, 255)))
	b = wire.AppendU16(wire.AppendU16(b, turn(direction)), field(m.Radius*8, math.MaxUint16))
	return wire.AppendU16(append(b, byte(turn(m.ScanDirection)>>8), byte(width)), field(m.BeamRange, math.MaxUint16))
}

// clock stamps frames at an even pace, though ticks arrive unevenly and at any warp.
type clock struct {
	start, last time.Time
	beats       float64 // since the last frame
	period      float64 // of a tick, in ms
	shown       float64 // the last frame's stamp, in ms
}

// beat takes a heartbeat, and reports whether a frame is due.
func (c *clock) beat(now time.Time) bool {
	const (
		pull     = 0.05 // of an error, taken up in each frame
		slack    = 120  // ms of error, past which the stamp jumps
		realTime = 1000 / wire.TickRate
	)
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	if c.beats++; now.Sub(c.last) < frameGap {
		return false
	}
	if c.start.IsZero() {
		c.start, c.last, c.period, c.beats = now, now, realTime, 0
		return true
	}
	measured := min(ms(now.Sub(c.last))/c.beats, 1000)
	next := c.shown + c.beats*c.period
	if late := ms(now.Sub(c.start)) - next; math.Abs(late) > slack {
		next, c.period = next+late, (c.period+measured)/2
	} else {
		next, c.period = next+pull*late, c.period+pull*pull*late/c.beats
	}
	c.last, c.beats, c.shown = now, 0, max(next, c.shown+1)
	return true
}
