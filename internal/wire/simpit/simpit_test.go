package simpit

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

// scan feeds a stream in pieces. Each message comes back as its channel and then its payload.
func scan(stream []byte, piece int) (messages [][]byte, faults []error) {
	var s Scanner
	for data := range slices.Chunk(stream, piece) {
		for len(data) > 0 {
			var found Found
			if found, data = s.Next(data); found.Fault != nil {
				faults = append(faults, found.Fault)
			} else if found.Wire != nil {
				messages = append(messages, append([]byte{found.Channel}, found.Payload...))
			}
		}
	}
	return messages, faults
}

// The Arduino library 2.4.0 wrote these.
var fromLibrary = [][2]string{
	{"01 01 06 32 2E 34 2E 30 02 36 00", `handshake (0) step=0 version="2.4.0"`},
	{"01 07 02 32 2E 34 2E 30 02 34 00", `handshake (0) step=2 version="2.4.0"`},
	{"03 08 08 01 00", "subscribe (8) channels=[8]"},
	{"05 13 FF 7F 93 00", "throttle (19) throttle=32767"},
	{"04 0D 01 0C 00", "action groups on (13) mask=0x01"},
}

func TestTheLibrarysFrames(t *testing.T) {
	for _, c := range fromLibrary {
		got, faults := scan(unhex(c[0]), 3)
		if len(got) != 1 || faults != nil {
			t.Fatalf("%s: read % X, %v", c[1], got, faults)
		}
		if text := Command(got[0][0]).Describe(got[0][1:]); text != c[1] {
			t.Errorf("read %s; want %s", text, c[1])
		}
	}
}

// The library accepted these.
func TestFramesToTheLibrary(t *testing.T) {
	for want, got := range map[string][]byte{
		"01 04 01 37 36 00":                   AppendFrame(nil, byte(Sync), []byte{SynAck, FirstGame}),
		"02 08 01 03 7A 44 05 80 68 44 9A 00": AppendFrame(nil, byte(Altitude), Writer{}.F32(1000, 930)),
	} {
		if !bytes.Equal(got, unhex(want)) {
			t.Errorf("wrote % X; want %s", got, want)
		}
	}
}

func TestNumbersAndTextFitTheirFields(t *testing.T) {
	var w Writer
	for want, got := range map[string]Writer{
		"00 FF 03 00":                         w.U8(-1).U8(300).U8(2.5).U8(math.NaN()),
		"FFFFFF7F 00000080 FFFFFFFF 00000000": w.I32(1e12).I32(-1e12).I32(-1.9).I32(math.Inf(1)),
		"FFFF7F7F 00000000 00000000":          w.F32(1e300, math.Inf(-1), math.Copysign(0, -1)),
		"FF7F 0180 0040":                      w.Axis(2).Axis(-1).Axis(0.5),
		"4D 3F 6E 3F":                         w.Text("Mün\n"),
		"00":                                  w.Text(""),
		strings.Repeat("61", MaxPayload):      w.Text(strings.Repeat("a", 99)),
	} {
		if !bytes.Equal(got, unhex(want)) {
			t.Errorf("wrote % X; want %s", []byte(got), want)
		}
	}
	if low, high := Axis(unhex("0080")), Axis(unhex("FF7F")); low != -1 || high != 1 {
		t.Errorf("an axis runs from %v to %v", low, high)
	}
}

func TestAFaultCostsOneFrame(t *testing.T) {
	for text, want := range map[string]error{
		"04 0D 01 0D 00": ErrChecksum, "09 0D 01 0C 00": ErrFraming, "03 0D 0D 00": ErrLength, "AA 50 07 00": ErrVersion1,
		strings.Repeat("01", MaxFrame) + "00": ErrLength, strings.Repeat("01", 5000) + "00": ErrLength,
	} {
		got, faults := scan(unhex(text+"00 04 0D 01 0C 00"), 7)
		if len(got) != 1 || !bytes.Equal(got[0], []byte{13, 1}) || len(faults) != 1 || !errors.Is(faults[0], want) {
			t.Errorf("%.30s: read % X, %v; want %v", text, got, faults, want)
		}
	}
}

func TestAnyMessageSurvivesNoiseAndCutting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		message := rapid.SliceOfN(rapid.Byte(), 2, 1+MaxPayload).Draw(t, "message")
		frame := AppendFrame(nil, message[0], message[1:])
		stream := slices.Concat(rapid.SliceOf(rapid.Byte()).Draw(t, "noise"), []byte{0}, frame)
		got, _ := scan(stream, rapid.IntRange(1, 50).Draw(t, "piece"))
		if len(frame) != len(message)-1+Overhead || got == nil || !bytes.Equal(got[len(got)-1], message) {
			t.Fatalf("% X was read as % X", frame, got)
		}
	})
}

func TestNothingIsAllocated(t *testing.T) {
	var s Scanner
	payload, frame := make(Writer, 0, MaxPayload), make([]byte, 0, MaxFrame)
	if n := testing.AllocsPerRun(10, func() {
		if found, _ := s.Next(AppendFrame(frame, 16, payload.F32(1, 2).Axis(1).Text("name"))); len(found.Payload) < Rotation.Size() {
			t.Fatal(found)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzScanner(f *testing.F) {
	for _, c := range fromLibrary {
		f.Add(unhex(c[0]))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, _ := scan(stream, len(stream)+1)
		if cut, _ := scan(stream, 1); !slices.EqualFunc(whole, cut, bytes.Equal) {
			t.Fatalf("read % X whole, and % X byte by byte", whole, cut)
		}
		for _, m := range whole {
			if !bytes.Contains(stream, AppendFrame(nil, m[0], m[1:])) {
				t.Fatalf("% X was never sent", m)
			}
		}
		if len(stream) > 0 && (Reading(stream[0]).Describe(stream[1:]) == "" || Command(stream[0]).Describe(stream[1:]) == "") {
			t.Fatal("no description")
		}
	})
}
