package save

import (
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/cfg"
)

// Digest is a 64-bit hash of what a node holds, in hex. It shows accidents and edits, not forgery.
// Layout, comments and encoding do not affect it.
func Digest(n *cfg.Node) string {
	d := digester{hash: xxhash.New()}
	d.node(n)
	return fmt.Sprintf("%016x", d.hash.Sum64())
}

type digester struct {
	hash    *xxhash.Digest
	scratch []byte
}

// node hashes counts and lengths too, so that no two trees give the same stream.
func (d *digester) node(n *cfg.Node) {
	b := binary.AppendUvarint(d.scratch[:0], uint64(len(n.Values)))
	// The megabytes of a height map or a plug-in are checked against their own digest as they load, which
	// stands in for them here.
	bulky := (n.Name == "MAP" || n.Name == "CODE") && n.Has("digest")
	for _, v := range n.Values {
		if bulky && v.Key == "data" {
			continue
		}
		b = appendText(appendText(b, v.Key), v.Text)
	}
	b = binary.AppendUvarint(b, uint64(len(n.Nodes)))
	for _, c := range n.Nodes {
		b = appendText(b, c.Name)
	}
	_, _ = d.hash.Write(b) // it cannot fail
	d.scratch = b
	for _, c := range n.Nodes {
		d.node(c)
	}
}

func appendText(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}
