package sandbox

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
)

func FuzzNode(f *testing.F) {
	f.Add([]byte("=a\x001\x00{B\x00=c\x00\x00{D\x00}}"))
	f.Add([]byte("{A\x00"))
	f.Fuzz(func(t *testing.T, b []byte) {
		n, err := readNode(b)
		if err != nil {
			return
		}
		written := appendNode(nil, n)
		if again, err := readNode(written); err != nil || len(written) != len(b) || !bytes.Equal(appendNode(nil, again), written) {
			t.Fatalf("%q became %q: %v", b, written, err)
		}
	})
}

const everyType = `abi = 1
MODULE {
name = M
engine = True
FIELD { name = a; key = a|b,kN; type = number; offset = 128; range = 0,5; persist = True }
FIELD { name = i; type = integer; offset = 136; range = -1.5,3; persist = True }
FIELD { name = t; type = text; offset = 144; persist = True }
FIELD { name = v; type = vector2; offset = 160; persist = True }
FIELD { name = f; type = flag; offset = 176; control = True }
FIELD { name = c; key = c; type = curve; offset = 184 }
EVENT { name = Go; action = X }
}`

// Whatever a manifest declares and the memory holds, the fields that are read can be saved and loaded.
func FuzzFields(f *testing.F) {
	manifest := bytes.ReplaceAll([]byte(everyType), []byte(";"), []byte("\n"))
	f.Add(manifest, []byte{})
	f.Add(manifest, le.AppendUint64(le.AppendUint64(nil, math.Float64bits(7)), 1<<63))
	f.Add(manifest, slices.Concat(make([]byte, 16), le.AppendUint64(le.AppendUint64(nil, 1<<64-1), 2)))
	f.Fuzz(func(t *testing.T, manifest, fields []byte) {
		kinds, err := readManifest(manifest)
		if err != nil {
			return
		}
		m := newModule(nil, kinds[0]).(interface{ plugged() *Module }).plugged()
		memory := make([]byte, max(kinds[0].size, recordSize+uint64(len(fields))))
		copy(memory[recordSize:], fields)
		for i := range m.mirrors {
			if m.mirrors[i].pull(memory, memory) != nil {
				return
			}
		}
		var n cfg.Node
		if err := cfg.Marshal(&n, m.Data()); err != nil {
			t.Fatal(err)
		}
		if err := cfg.Unmarshal(&n, m.Data()); err != nil {
			t.Fatal(err)
		}
	})
}
