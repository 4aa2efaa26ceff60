package viewpoint

import (
	"fmt"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// Limits of what waits for its last fragment.
const (
	maxPartials = 256
	maxHeld     = 3 * wire.MaxLong // bytes
)

// reassembly gathers long messages. The fragments of a repeat fill the gaps of the first try.
type reassembly struct {
	partials []*partial // the longest untouched first
	held     int
}

type partial struct {
	header wire.Header
	total  uint32
	pieces map[uint16][]byte // memory is spent only on what has come
	size   int
}

// add takes a fragment, and returns the body that it completes, if any.
func (r *reassembly) add(h wire.Header, f *wire.Fragment, fault func(cause, detail string)) []byte {
	if h.Sequence == 0 {
		fault("value", "a Fragment needs a sequence number")
		return nil
	}
	h.Type = f.Type
	p := &partial{header: h, total: f.Total}
	if i := slices.IndexFunc(r.partials, func(p *partial) bool { return p.header.Sequence == h.Sequence }); i < 0 {
		p.pieces = map[uint16][]byte{}
	} else if p = r.partials[i]; p.header.Type != f.Type || p.total != f.Total {
		fault("value", fmt.Sprintf("the fragments of #%d disagree on its type or length", h.Sequence))
		return nil
	} else {
		r.remove(i)
	}
	if p.pieces[f.Index] == nil {
		p.pieces[f.Index], p.size = slices.Clone(f.Piece), p.size+len(f.Piece)
	}
	if p.size == int(p.total) {
		body := make([]byte, p.size)
		for i, piece := range p.pieces {
			copy(body[int(i)*wire.PieceSize:], piece)
		}
		return body
	}
	for len(r.partials) == maxPartials || r.held+p.size > maxHeld {
		// One that asks for no Ack will not be repeated, so it has the least to lose.
		i := max(0, slices.IndexFunc(r.partials, func(p *partial) bool { return p.header.Flags&wire.WantAck == 0 }))
		fault("incomplete", fmt.Sprintf("%v #%d never got all its fragments", r.partials[i].header.Type, r.partials[i].header.Sequence))
		r.remove(i)
	}
	r.partials, r.held = append(r.partials, p), r.held+p.size
	return nil
}

func (r *reassembly) remove(i int) {
	r.held -= r.partials[i].size
	r.partials = slices.Delete(r.partials, i, i+1)
}

// recent remembers a number for at least the latest maxRecent keys, and at most twice as many.
type recent struct{ young, old map[uint32]uint32 }

const maxRecent = 1 << 15

func (r *recent) get(key uint32) uint32 { return max(r.young[key], r.old[key]) }

func (r *recent) set(key, value uint32) {
	if r.young == nil || len(r.young) == maxRecent {
		r.young, r.old = map[uint32]uint32{}, r.young
	}
	r.young[key] = value
}
