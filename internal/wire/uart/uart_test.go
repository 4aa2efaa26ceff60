package uart

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// Worked out by hand from the layouts, not by this package.
const (
	stateHex = "EF EF EF EF 3C 00 20 40 00 20 10 00 00 CC 0C 7A 14 AE 07 AE 07 AE 07 00 00 D9 5E AE 51 8C 3C 98 3A 00 00 BB BB 01 85 0B 00 00 00 00 00 00 00 00 00 00 00 00"
	inputHex = "EF EF EF EF 80 00 03 01 00 00 1C 00 00 40 00 00 81 00 00 00"
)

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

var example = State{
	Speed: 60, Lamps: [5]byte{0x20, 0x40, 0, 0x20, 0x10}, BrakePipe: 3276, MainReservoir: 5242, HighVoltage: 1966, Currents: [3]uint16{1966, 1966},
	Clock: ClockAt(time.Date(2024, 6, 15, 12, 30, 15, 5e8, time.UTC)), Odometer: 15000, LowVoltage: 48059, RadioChannel: 1, PantographAir: 2949,
}

// scan feeds a stream in pieces of a size, and then pauses.
func scan(s *Scanner, stream []byte, piece int) (frames [][InputSize]byte) {
	for data := range slices.Chunk(stream, piece) {
		for len(data) > 0 {
			var frame *[InputSize]byte
			if frame, data = s.Next(data); frame != nil {
				frames = append(frames, *frame)
			}
		}
	}
	if frame := s.Pause(); frame != nil {
		frames = append(frames, *frame)
	}
	return frames
}

func TestExamples(t *testing.T) {
	if got := example.Append(nil); !bytes.Equal(got, unhex(stateHex)) || len(got) != StateSize {
		t.Errorf("wrote % X\n want %s", got, stateHex)
	}
	frame, rest := new(Scanner).Next(unhex(inputHex))
	want := Input{Switches: 1<<7 | 1<<16 | 1<<17 | 1<<24, Controller: 28, TrainBrake: 0x4000, RadioChannel: 1, RadioVolume: 8}
	if got := DecodeInput(frame); got != want || len(rest) != 0 {
		t.Errorf("read %+v; want %+v", got, want)
	}
	frame, _ = new(Scanner).Next(unhex("EF EF EF EF 00 00 00 00 00 80 FF FE 01 02 03 04 F0 09 09 09"))
	want = Input{Switches: 1 << 47, Controller: 255, Shunt: -2, TrainBrake: 0x0201, LocalBrake: 0x0403, RadioVolume: 15}
	if got := DecodeInput(frame); got != want {
		t.Errorf("read %+v; want %+v", got, want)
	}
}

// marky bytes are often the preamble's.
var marky = rapid.OneOf(rapid.Just(byte(mark)), rapid.Byte())

func drawFrame(t *rapid.T, of *rapid.Generator[byte]) [InputSize]byte {
	return [InputSize]byte(slices.Concat([]byte(preamble), rapid.SliceOfN(of, 13, 13).Draw(t, "body"), []byte{0, 0, 0}))
}

func TestSwitchesMayLookLikeAPreamble(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want [][InputSize]byte
		var stream []byte
		for range rapid.IntRange(1, 5).Draw(t, "frames") {
			frame := drawFrame(t, marky)
			want, stream = append(want, frame), append(stream, frame[:]...)
		}
		var s Scanner
		if got := scan(&s, stream, rapid.IntRange(1, 50).Draw(t, "piece")); !slices.Equal(got, want) || s.Skipped != 0 {
			t.Fatalf("found % X, and skipped %d", got, s.Skipped)
		}
	})
}

func TestNextWholeFrameIsTaken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Noise with a whole preamble in it is a frame, for all that this protocol can tell.
		noise := rapid.SliceOfN(marky, 0, 100).Draw(t, "noise")
		noise = append(bytes.ReplaceAll(noise, []byte{mark, mark}, []byte{mark, 0}), 0)
		cut, whole := drawFrame(t, rapid.Byte()), drawFrame(t, rapid.Byte())
		for size := range InputSize {
			var s Scanner
			got := scan(&s, slices.Concat(noise, cut[:size], whole[:]), rapid.IntRange(1, 50).Draw(t, "piece"))
			if len(got) != 1 || got[0] != whole || s.Skipped != uint64(len(noise)+size) {
				t.Fatalf("after %d bytes of a frame, found % X and skipped %d", size, got, s.Skipped)
			}
		}
	})
}

func TestNoAllocation(t *testing.T) {
	var s Scanner
	in, out := unhex("00 EF 01"+inputHex), make([]byte, 0, StateSize)
	if n := testing.AllocsPerRun(10, func() {
		frame, _ := s.Next(in)
		DecodeInput(frame)
		example.Append(out)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(unhex("EF EF" + inputHex + inputHex))
	f.Add(bytes.Repeat([]byte{mark}, 70))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var s Scanner
		frames := scan(&s, stream, 7)
		if len(frames)*InputSize+int(s.Skipped)+s.n != len(stream) {
			t.Fatal("bytes were lost or made up")
		}
		for _, frame := range frames {
			if DecodeInput(&frame); !opens(frame[:]) || !bytes.Contains(stream, frame[:]) {
				t.Fatalf("% X is no frame of the stream", frame)
			}
		}
	})
}

func BenchmarkExchange(b *testing.B) {
	var s Scanner
	in, out := unhex(inputHex), make([]byte, 0, StateSize)
	for b.Loop() {
		frame, _ := s.Next(in)
		DecodeInput(frame)
		example.Append(out)
	}
}
