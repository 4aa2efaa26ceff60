package scenery

import (
	"testing"

	"github.com/gantry-sim/gantry/internal/ig"
)

func BenchmarkTile(b *testing.B) {
	s := New(&ig.World{Body: builtIn(b, "Kerbin")})
	var builder Builder
	var dst []byte
	for level := 0; b.Loop(); level = (level + 1) % (s.woodLevel + 1) {
		dst = builder.AppendTile(dst[:0], s, keyAt(s.sites[0].up, level))
	}
}
