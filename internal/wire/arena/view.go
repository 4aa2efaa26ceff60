package arena

import "math"

// Condition is what only a viewer is told of a ship, in the ID of NewUnit and ChangedUnit. For a unit
// that orbits, a viewer's ID is the low 32 bits of the game's tick instead.
//
//	bits 0–7 hull, in 255ths   8–15 the beam's width, in steps of 2°   16–31 its range
type Condition struct {
	Hull      float32 // from 0 to 1
	BeamWidth float32
	BeamRange float32
}

// ID packs it. A hull that is not 0 never becomes 0.
func (c Condition) ID() uint32 {
	field := func(f, most float64) uint32 { return uint32(max(0, min(f, most))) }
	return field(math.Ceil(float64(c.Hull)*255), 255) |
		field(math.Round(float64(c.BeamWidth)/2), 180)<<8 | field(math.Round(float64(c.BeamRange)), math.MaxUint16)<<16
}

// Condition reads one from a ship's packet.
func (p *Packet) Condition() Condition {
	return Condition{Hull: float32(p.ID&0xFF) / 255, BeamWidth: 2 * float32(p.ID>>8&0xFF), BeamRange: float32(p.ID >> 16)}
}

// MapPiece is the answer to QueryMap, whose payload is the u32 offset of the bytes wanted from the
// map's file. With no payload, it asks only for the revision.
type MapPiece struct {
	Revision uint32 // changes with every edit; it starts again with the universe
	Size     uint32 // of the whole file
	Bytes    []byte
}

// MaxMapPiece is the most bytes in one.
const MaxMapPiece = 60 << 10

// Append adds the payload to b.
func (m *MapPiece) Append(b []byte) []byte {
	return append(AppendU32(AppendU32(b, m.Revision), m.Size), m.Bytes...)
}

// MapPiece reads one. Its bytes point into the payload.
func (r *Reader) MapPiece() MapPiece {
	m := MapPiece{Revision: r.U32(), Size: r.U32()}
	m.Bytes, r.rest = r.rest, nil
	return m
}
