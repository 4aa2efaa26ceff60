package page

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func sighting(u wire.Unit, galaxy uint8, id uint32) *wire.Packet {
	return &wire.Packet{Command: wire.ChangedUnit, Helper: uint8(u.Kind), Sub: galaxy, ID: id, Payload: u.Append(nil)}
}

func TestFrames(t *testing.T) {
	tr, now := traffic{movers: map[string]*mover{}}, time.Now()
	tick := func(packets ...*wire.Packet) *frame {
		now = now.Add(50 * time.Millisecond)
		for _, p := range packets {
			tr.take(p, nil)
		}
		return tr.take(&wire.Packet{Command: wire.Heartbeat}, func() time.Time { return now })
	}
	ship := wire.Unit{Kind: wire.Ship, Name: "ada:One", Team: 3, Position: wire.Vec{X: 1, Y: -2}, Radius: 8, Direction: 90, Engine: 0.0625, Scanning: true, ScanDirection: 180}
	f := tick(sighting(ship, 0, wire.Condition{Hull: 0.5, BeamWidth: 90, BeamRange: 900}.ID()), sighting(wire.Unit{Kind: wire.Moon, Name: "Luna"}, 0, 258))
	const want = "0000000000000000 02010000  01000000 0000803f 000000c0 01 03 80 80 0040 4000 80 2d 8403" // worked by hand
	if got := hex.EncodeToString(append(f.header[:], f.galaxies[0].records...)); got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("got %s; want %s", got, want)
	}

	if f = tick(sighting(ship, 1, 0)); len(f.galaxies[0].records) != 0 || f.galaxies[1].ships[0] != (label{2, "ada:One"}) {
		t.Errorf("after a wormhole: %+v", f.galaxies)
	}
	dead := ship
	dead.Flags = wire.Phased
	if f = tick(sighting(dead, 1, 0)); len(f.galaxies) != 0 {
		t.Errorf("a dead ship is shown: %+v", f.galaxies)
	}
	if f = tick(sighting(ship, 1, 0)); f.galaxies[1].ships[0].ID != 3 {
		t.Errorf("a new life: %+v", f.galaxies)
	}
}

func TestStampsAreEvenThoughTicksAreNot(t *testing.T) {
	for _, period := range []float64{50, 200, 0.5} { // ms
		var c clock
		random, start, frames := rand.New(rand.NewPCG(1, 2)), time.Now(), 0
		for i := 0.0; i*period < 60000; i++ {
			at, before, beats := (i+0.3*random.Float64())*period, c.shown, c.beats+1
			if !c.beat(start.Add(time.Duration(at * float64(time.Millisecond)))) {
				continue
			}
			if frames++; at > 40000 && (math.Abs((c.shown-before)/beats/period-1) > 0.05 || math.Abs(c.shown-at) > 120) {
				t.Fatalf("period %g: at %.0f ms, %g ticks took the stamp from %.1f to %.1f", period, at, beats, before, c.shown)
			}
		}
		if frames < 300 || frames > 2001 {
			t.Errorf("period %g: %d frames in a minute", period, frames)
		}
	}
}

func FuzzRegion(f *testing.F) {
	f.Add(`<Region ID="3" Name="Base" Team="1" Left="0" Top="0" Right="5" Bottom="5" Spawn="true"/>`)
	f.Fuzz(func(t *testing.T, xml string) {
		if r, err := chart.ParseRegion(xml, 0); err == nil {
			newMessage("region", regionPiece(r))
			if back := wire.Read(r.Append(nil)); back.Region() != r {
				t.Errorf("%+v does not survive the wire", r)
			}
		}
	})
}

// BenchmarkTick is the page's work for a tick of 10,000 orbiting units, 500 ships and 500 shots.
func BenchmarkTick(b *testing.B) {
	var packets []*wire.Packet
	for kind, count := range map[wire.Kind]int{wire.Meteoroid: 10000, wire.Ship: 500, wire.Shot: 500} {
		for i := range count {
			packets = append(packets, sighting(wire.Unit{Kind: kind, Flags: wire.Mobile, Name: fmt.Sprint(kind, ":", i)}, 0, 1))
		}
	}
	packets = append(packets, &wire.Packet{Command: wire.Heartbeat})
	tr, now := traffic{movers: map[string]*mover{}}, time.Now()
	var f *frame
	for b.Loop() {
		now = now.Add(50 * time.Millisecond)
		for _, p := range packets {
			f = tr.take(p, func() time.Time { return now })
		}
	}
	b.ReportMetric(float64(frameHeader+len(f.galaxies[0].records)), "bytes/frame")
}
