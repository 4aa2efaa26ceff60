package cigi

import (
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// A figure or a world travels as a blob, named by its hash. A channel asks in each of its frames for
// the rest of those that it lacks, so the host need not know what any channel has.
const (
	maxWants   = 32
	blobBudget = 32 << 10 // bytes in a frame
	blobLife   = 10 * time.Second
)

// shelf keeps the blobs of the figures and worlds that have been sent lately.
type shelf struct {
	byPointer map[any]*blob
	byName    map[uint64]*blob
	swept     time.Time
}

type blob struct {
	name  uint64
	bytes []byte
	used  time.Time
}

func blobName(b []byte) uint64 {
	hash := fnv.New64a()
	hash.Write(b)
	return hash.Sum64() | 1 // 0 is no blob
}

// name returns that of the blob for a figure or a world, which it encodes the first time.
func (s *shelf) name(of any, now time.Time, encode func() []byte) uint64 {
	b := s.byPointer[of]
	if b == nil {
		if s.byPointer == nil {
			s.byPointer, s.byName = map[any]*blob{}, map[uint64]*blob{}
		}
		bytes := encode()
		name := blobName(bytes)
		if b = s.byName[name]; b == nil {
			b = &blob{name: name, bytes: bytes}
		}
		s.byPointer[of], s.byName[name] = b, b
	}
	b.used = now
	return b.name
}

// sweep forgets every pointer, so that none keeps an old figure alive, and the blobs that are not in use.
func (s *shelf) sweep(now time.Time) {
	if now.Sub(s.swept) > blobLife {
		s.swept = now
		maps.DeleteFunc(s.byName, func(_ uint64, b *blob) bool { return now.Sub(b.used) > blobLife })
		clear(s.byPointer)
	}
}

func (h *Host) worldBlob(w *ig.World, now time.Time) uint64 {
	return h.blobs.name(w, now, func() []byte {
		b, err := igbytes.AppendWorld(nil, w)
		if err != nil {
			h.Fault(faultBlob, err.Error())
		}
		return b
	})
}

// sendModel sends an entity to Gantry's channel, with all that the scene says of it.
func (h *Host) sendModel(g *generator, e *sentEntity, m *ig.Model, changed bool, now time.Time) {
	levels, joints := m.Levels[:min(len(m.Levels), ig.MaxPieces)], m.Joints[:min(len(m.Joints), math.MaxUint8)]
	model := wire.Model{
		Entity: e.number, ID: uint32(m.ID), Type: packType(m.Type), Appearance: m.Appearance, Rates: ratesOf(m.Motion),
		Levels: uint16(len(levels)), Joints: uint8(len(joints)),
	}
	model.NameLength = uint8(copy(model.Name[:], strings.ToValidUTF8(m.Name[:min(len(m.Name), wire.MaxName)], "")))
	if m.Figure != nil {
		model.Figure = h.blobs.name(m.Figure, now, func() []byte { return igbytes.AppendFigure(nil, m.Figure) })
	}
	h.values = append(h.values[:0], levels...)
	for _, j := range joints {
		h.values = appendJoint(h.values, j)
	}
	changed = changed || model != e.model || !slices.Equal(h.values, e.values)
	e.model, e.values = model, append(e.values[:0], h.values...)
	if send, _ := e.due(g, changed, now); !send {
		return
	}
	model.Time = h.scene.Time
	put(&h.end, e.control)
	join(&h.end, model)
	for first := 0; first < len(e.values); first += wire.MaxValues {
		p := wire.Values{Entity: e.number, First: uint16(first)}
		p.Count = uint8(copy(p.Values[:], e.values[first:]))
		put(&h.end, p)
	}
}

// sendWanted sends the next pieces of the blobs that a channel has asked for.
func (h *Host) sendWanted(g *generator) {
	budget := blobBudget
	for _, want := range g.wants {
		b := h.blobs.byName[want.Blob]
		for at := uint64(want.Offset); b != nil && at < uint64(len(b.bytes)) && budget > 0; at += wire.MaxChunk {
			p := wire.Chunk{Offset: uint32(at), Total: uint32(len(b.bytes)), Blob: b.name}
			p.Length = uint8(copy(p.Bytes[:], b.bytes[at:]))
			put(&h.end, p)
			budget -= wire.MaxPacket
		}
	}
	g.wants = g.wants[:0]
}
