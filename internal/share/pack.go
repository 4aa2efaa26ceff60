package share

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"

	"github.com/gantry-sim/gantry/cfg"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// partsPerMessage bounds the time that one request takes from the host's tick. The first vessel
// goes whatever its size, and the peer asks again for those that were left out.
const partsPerMessage = 300

// partsPerSecond bounds what all peers' requests take together.
const partsPerSecond = 4000

// packer deflates text, which vessels repeat a great deal of.
type packer struct {
	writer *flate.Writer
	out    bytes.Buffer
}

func (p *packer) pack(text []byte) []byte {
	if p.out.Reset(); p.writer == nil {
		p.writer, _ = flate.NewWriter(&p.out, flate.BestSpeed) // the level is valid
	}
	p.writer.Reset(&p.out)
	_, _ = p.writer.Write(text) // a buffer cannot fail
	_ = p.writer.Close()
	return p.out.Bytes()
}

func unpack(packed []byte) (*cfg.Node, error) {
	if len(packed) == 0 {
		return nil, nil
	}
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), wire.MaxDown+1))
	if err != nil || len(text) > wire.MaxDown {
		return nil, errors.New("vessels that are damaged or too large")
	}
	root, _, err := cfg.Parse("the host's vessels", text)
	return root, err
}

// vessels returns the whole state of free vessels. It lasts until the next call.
func (h *Host) vessels(s *session, ids []string) *wire.Vessels {
	w := h.world
	m := &wire.Vessels{Tick: w.Tick, Applied: s.applied, Pieces: w.Pieces}
	var root cfg.Node
	parts, seen := 0, map[string]bool{}
	for _, id := range ids {
		switch v := w.Find(id); {
		case v == nil:
			m.Gone = append(m.Gone, id)
		case !v.OnRails() && !seen[v.ID] && (parts == 0 || parts+len(v.Parts) <= partsPerMessage):
			if err := v.SaveVessel(&root); err != nil {
				h.monitor.Fault("state", err.Error())
			}
			parts, seen[v.ID] = parts+max(1, len(v.Parts)), true
		}
	}
	if root.Nodes != nil {
		h.copying.ReserveN(at(h.now), min(parts, h.copying.Burst()))
		m.Text = h.packer.pack(root.Append(nil))
	}
	return m
}
