package recording

import (
	"iter"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Framed is a packet with its wire form.
type Framed struct {
	wire.Packet
	Bytes []byte
}

// Packets yields the whole packets at the start of b. Each lasts until the next.
func Packets(b []byte) iter.Seq[*Framed] {
	return func(yield func(*Framed) bool) {
		var f Framed
		for {
			n, ok, _ := f.Next(b)
			if f.Bytes, b = b[:n], b[n:]; !ok || !yield(&f) {
				return
			}
		}
	}
}
