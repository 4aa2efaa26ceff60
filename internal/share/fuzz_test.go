package share_test

import (
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/share"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

const mixed = `SCENARIO { railway = coast
	VESSEL { id = stork; craft = stork; track = station; position = 500; speed = 3 } VESSEL { id = van; craft = van }
	VESSEL { id = pod; craft = pod; ORBIT { semiMajorAxis = 800000 } } }
	CRAFT { name = pod; PART { id = hub; part = gantry-pod } }`

// FuzzSession changes some bytes of one message of a real session, either way. Neither side may panic or hang.
func FuzzSession(f *testing.F) {
	for nth := range uint8(8) {
		f.Add(nth%2 == 0, nth, uint16(nth)*9, []byte{0xFF, 0xFE})
	}
	f.Fuzz(func(t *testing.T, up bool, nth uint8, at uint16, bytes []byte) {
		s := newSession(t, 1, calm, load(t, mixed), "pod")
		g := s.add(load(t, mixed), share.PeerOptions{Name: "Ann", Drive: "stork"})
		p, count := map[bool]*pipe{true: g.up, false: g.down}[up], uint8(0)
		p.tamper = func(message []byte) []byte {
			if count++; count-1 == nth%16 {
				message = slices.Clone(message)
				copy(message[int(at)%len(message):], bytes)
			}
			return message
		}
		s.run(0.4)
		_, _ = g.try("cab.controller=1", "van:coupler.front.hose=false"), s.host.try("control.sas=true")
		s.run(0.6)
	})
}

func TestAHostThatSendsRubbishIsLeft(t *testing.T) {
	record := func(r wire.Record) []byte { return new(wire.Codec).AppendRecord(nil, &r) }
	for name, m := range map[string]wire.Message{
		"a peer's message":  &wire.Claim{},
		"no warp":           &wire.Snapshot{Epoch: 1, Seq: 1 << 30},
		"a cut record":      &wire.Snapshot{Epoch: 1, Seq: 1 << 30, Warp: 1, Records: []byte{9, 4, 0}},
		"an unnamed slot":   &wire.Snapshot{Epoch: 1, Seq: 1 << 30, Warp: 1, Records: record(wire.Record{Slot: 99, Aspect: wire.Levels})},
		"a short motion":    &wire.Snapshot{Epoch: 1, Seq: 1 << 30, Warp: 1, Records: record(wire.Record{Slot: 1, Aspect: wire.Motion, Numbers: []float64{1}})},
		"damaged vessels":   &wire.Vessels{Text: []byte("not deflated")},
		"half of its start": &wire.Start{Snapshot: wire.Snapshot{Epoch: 2, Seq: 9, Last: 1, Warp: 1}},
	} {
		s := newSession(t, 1, calm, load(t, mixed), "pod")
		g := s.join(load(t, mixed), "Ann", "stork")
		g.down.Send(encode(m))
		if s.run(0.1); g.Joined() || g.up.closed == "" || g.monitor.Report("", "", "").Errors["rubbish"] != 1 {
			t.Errorf("%s: the peer closed with %q", name, g.up.closed)
		}
	}
}
