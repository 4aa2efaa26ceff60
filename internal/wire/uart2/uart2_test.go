package uart2

import (
	"bytes"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/wire/cobs"
)

// A HELLO from "desk", worked out from the layouts and not by this package.
const (
	helloPlain = "4D 32 02 00 00 18 01 00 00 00 00 00 00 00 00 00 00 00 00 00 11 00 00 00 02 00 00 01 07 00 00 00 04 64 65 73 6B 03 63 61 62 83 A8 A8 B6"
	helloWire  = "04 4D 32 02 01 03 18 01 01 01 01 01 01 01 01 01 01 01 01 01 02 11 01 01 02 02 01 03 01 07 01 01 0E 04 64 65 73 6B 03 63 61 62 83 A8 A8 B6 00"
)

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

var hello = Packet{Header{Major: Major, Type: Hello}, Writer{}.U8(2).U8(0).U16(256).U32(7).Str("desk").Str("cab")}

func noNames(uint16) string { return "" }

func scan(limit int, stream []byte, piece int) (packets []Packet, faults []error) {
	s := Scanner{Limit: limit}
	for data := range slices.Chunk(stream, piece) {
		for len(data) > 0 {
			var found Found
			if found, data = s.Next(data); found.Fault != nil {
				faults = append(faults, found.Fault)
			}
			if found.Wire != nil {
				packets = append(packets, Packet{found.Packet.Header, bytes.Clone(found.Packet.Payload)})
			}
		}
	}
	return packets, faults
}

func same(a, b Packet) bool { return a.Header == b.Header && bytes.Equal(a.Payload, b.Payload) }

func TestExample(t *testing.T) {
	if got := new(Encoder).Encode(hello); !bytes.Equal(got, unhex(helloWire)) {
		t.Errorf("wrote % X\n want %s", got, helloWire)
	}
	got, faults := scan(MinFrame, unhex("00 00"+helloWire), 1)
	if len(got) != 1 || !same(got[0], hello) || faults != nil {
		t.Fatalf("read %v, %v", got, faults)
	}
	const want = `HELLO major=2 minor=0 frame=256 capabilities=7 name="desk" role="cab"`
	if text := Describe(got[0], noNames); text != want {
		t.Errorf("described as %s", text)
	}
}

func TestFaults(t *testing.T) {
	changed := func(at int, to byte) []byte {
		b := unhex(helloPlain)
		b[at] = to
		return append(cobs.Encode(nil, b), 0)
	}
	for name, c := range map[string]struct {
		wire []byte
		want error
	}{
		"magic": {changed(0, 'N'), ErrFraming}, "COBS": {unhex("09 01 00"), ErrFraming}, "short": {unhex("03 4D 32 00"), ErrLength},
		"length": {changed(20, 0x12), ErrLength}, "header": {changed(5, 23), ErrLength}, "bit": {changed(30, 1), ErrCRC},
		"over the limit": {new(Encoder).Encode(Packet{Payload: make([]byte, MinFrame-Overhead+1)}), ErrLength},
		"endless":        {append(bytes.Repeat([]byte{1}, 3*MaxFrame), 0), ErrLength},
	} {
		if got, faults := scan(MinFrame, c.wire, 9); got != nil || len(faults) != 1 || !errors.Is(faults[0], c.want) {
			t.Errorf("%s: read %v, %v; want %v", name, got, faults, c.want)
		}
	}
}

func TestLongerHeaderIsSkipped(t *testing.T) {
	plain := unhex(helloPlain)
	plain = slices.Insert(plain[:len(plain)-crc32.Size], HeaderSize, 1, 2, 3, 4)
	plain[5] += 4
	got, _ := scan(MinFrame, append(cobs.Encode(nil, le.AppendUint32(plain, crc32.Checksum(plain, castagnoli))), 0), 64)
	if len(got) != 1 || !same(got[0], hello) {
		t.Errorf("read %v", got)
	}
}

func TestValues(t *testing.T) {
	for want, v := range map[string]Value{
		"01 00 01 00 01": {Type: Bool, Num: 1}, "01 00 05 00 FE FF": {Type: I16, Num: -2}, "01 00 06 04 D9 5E 00 00": {U32, NotApplicable, 24281, ""},
		"01 00 0A 00 00 00 70 42": {Type: F32, Num: 60}, "01 00 0B 00 00 00 00 00 00 00 F8 3F": {Type: F64, Num: 1.5}, "01 00 0C 00 02 6F 6B": {Type: Str, Text: "ok"},
	} {
		r := Reader{Rest: unhex(want)}
		if _, back := r.Item(); !bytes.Equal(Writer{}.Item(1, v), unhex(want)) || back != v || r.More() || r.Short {
			t.Errorf("%+v: wrote % X, read %+v", v, Writer{}.Item(1, v), back)
		}
	}
	if w := (Writer{}).Str("a" + strings.Repeat("ż", 100)); w[0] != 127 || len(w) != 128 {
		t.Errorf("long text was cut to %d bytes", w[0])
	}
}

func drawPacket(t *rapid.T) Packet {
	payload := rapid.SliceOfN(rapid.Byte(), 0, 20).Draw(t, "payload")
	payload = bytes.Repeat(payload, rapid.IntRange(1, (MaxFrame-Overhead)/20).Draw(t, "repeats"))
	return Packet{Header{Major: Major, Type: Type(rapid.Uint16().Draw(t, "type")), Session: rapid.Uint32().Draw(t, "session")}, payload}
}

func TestNextWholeFrameIsTaken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var e Encoder
		noise := bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "noise"), rapid.IntRange(1, 400).Draw(t, "times"))
		cut := bytes.Clone(e.Encode(drawPacket(t)))
		cut = cut[:rapid.IntRange(0, len(cut)-2).Draw(t, "cut")]
		whole := drawPacket(t)
		got, _ := scan(MaxFrame, slices.Concat(noise, cut, e.Encode(whole)), rapid.IntRange(1, 500).Draw(t, "piece"))
		if len(got) == 0 || !same(got[len(got)-1], whole) {
			t.Fatalf("read %d packets, but not the whole one", len(got))
		}
	})
}

func TestNoFlippedBitGetsThrough(t *testing.T) {
	for bit := range 8 * (len(unhex(helloWire)) - 1) {
		wire := unhex(helloWire)
		wire[bit/8] ^= 1 << (bit % 8)
		if got, faults := scan(MinFrame, append(wire, unhex(helloWire)...), 64); len(got) != 1 || !same(got[0], hello) || faults == nil {
			t.Errorf("bit %d: read %v, %v", bit, got, faults)
		}
	}
}

// exchange sends and receives a state update of 16 numbers.
func exchange(e *Encoder, s *Scanner, w Writer) (sum float64) {
	w = w.U16(16)
	for i := range uint16(16) {
		w = w.Item(i, Value{Type: F32, Num: 1})
	}
	found, _ := s.Next(e.Encode(Packet{Header{Type: StateUpdate}, w}))
	r := Reader{Rest: found.Packet.Payload}
	for range r.U16() {
		_, v := r.Item()
		sum += v.Num
	}
	return sum
}

func TestNoAllocation(t *testing.T) {
	e, s, w, noise := new(Encoder), &Scanner{Limit: MaxFrame}, make(Writer, 0, 256), []byte("M2 noise")
	if n := testing.AllocsPerRun(10, func() {
		if s.Next(noise); exchange(e, s, w) != 16 {
			t.Error("the values were lost")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkExchange(b *testing.B) {
	e, s, w := new(Encoder), &Scanner{Limit: MaxFrame}, make(Writer, 0, 256)
	for b.Loop() {
		exchange(e, s, w)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(unhex("4D 32" + helloWire))
	f.Fuzz(func(t *testing.T, stream []byte) {
		got, _ := scan(MaxFrame, append(stream, unhex(helloWire)...), 33)
		if len(got) == 0 || !same(got[len(got)-1], hello) {
			t.Fatal("the frame after the noise was lost")
		}
	})
}

func FuzzDescribe(f *testing.F) {
	for kind := range layouts {
		f.Add(uint16(kind), hello.Payload)
	}
	f.Fuzz(func(t *testing.T, kind uint16, payload []byte) {
		if text := Describe(Packet{Header{Type: Type(kind)}, payload}, noNames); strings.ContainsAny(text, "\n\x1b") {
			t.Fatalf("a device's bytes reach the trace: %q", text)
		}
	})
}
