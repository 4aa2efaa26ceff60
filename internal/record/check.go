package record

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
)

// checkMessage holds digests of the world. Motion is cheap, and comes with every sample. State covers
// the whole snapshot, and comes now and then.
type checkMessage struct {
	Tick   int64  `json:"tick"`
	Motion string `json:"motion"`
	State  string `json:"state,omitempty"`
}

// motionDigest hashes where every vessel is and how it moves, which nearly any other difference soon affects.
func motionDigest(w *sim.World) string {
	w.Locate()
	hash := xxhash.New()
	var room [14 * 8]byte
	for _, v := range w.Vessels {
		b, q := room[:0], v.Attitude
		for _, f := range [...]float64{
			v.Pos.X, v.Pos.Y, v.Pos.Z, v.Vel.X, v.Vel.Y, v.Vel.Z, q.X, q.Y, q.Z, q.W, v.Spin.X, v.Spin.Y, v.Spin.Z, float64(len(v.Parts)),
		} {
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(f))
		}
		_, _ = hash.Write(b) // it cannot fail
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (m *checkMessage) matches(w *sim.World) bool {
	if m.Motion != motionDigest(w) {
		return false
	}
	if m.State == "" {
		return true
	}
	snapshot, err := w.Snapshot()
	return err == nil && save.Digest(snapshot) == m.State
}
