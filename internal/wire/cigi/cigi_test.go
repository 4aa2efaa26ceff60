package cigi

import (
	"encoding/hex"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// Every field of CIGI's own packets is judged by tshark too, in internal/link/cigi.

func bytesOf(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

const (
	bigStart    = "01 18 03 05 3d 00 8000 00000102 00000304 00000506 00000000"
	littleStart = "01 18 03 05 3d 00 0080 02010000 04030000 06050000 00000000"
	bigHello    = "c9 10 0002 00000000 474e545259000001"
)

var start = IGControl{Header{Minor: 3, Database: 5, Mode: Operate, TimestampValid: true, Frame: 0x102, Timestamp: 0x304, LastFrame: 0x506}, true}

// read returns a datagram's packets, with the error in the place of each that is refused.
func read(b []byte) (packets []any, err error) {
	var r Reader
	err = r.Reset(b)
	for p, refusal := r.Next(); !errors.Is(refusal, io.EOF); p, refusal = r.Next() {
		if refusal != nil {
			packets = append(packets, refusal)
		} else {
			packets = append(packets, reflect.ValueOf(p).Elem().Interface())
		}
	}
	return packets, err
}

func write(packets []any, o Order) (b []byte) {
	for _, p := range packets {
		b = p.(interface{ Append([]byte, Order) []byte }).Append(b, o)
	}
	return b
}

func TestBytesWorkedOutByHand(t *testing.T) {
	entity := EntityControl{
		Entity: 7, State: Active, Attached: true, Clamp: Conformal, Loop: true, Animation: Play, Extrapolate: true,
		Alpha: 128, Type: 0x102, Parent: 3, Roll: 1, Pitch: -2, Yaw: 0.5, At: Point{1.5, -2, 4},
	}
	for _, tc := range []struct {
		name, wire string
		order      Order
		want       []any
	}{
		{"big", bigStart + "02 30 0007 45 1a 80 00 0102 0003 3f800000 c0000000 3f000000 3ff8000000000000 c000000000000000 4010000000000000", BigEndian, []any{start, entity}},
		{"little", littleStart + "02 30 0700 45 1a 80 00 0201 0300 0000803f 000000c0 0000003f 000000000000f83f 00000000000000c0 0000000000001040", LittleEndian, []any{start, entity}},
		{"a host of 3.0", "01 10 03 00 01 00 8000 00000009 00000000", BigEndian, []any{IGControl{Header: Header{Mode: Operate, Frame: 9}}}},
		{"a generator of 3.0 that loads", "65 10 03 fe 07 09 0080 09000000 00000000", LittleEndian, []any{StartOfFrame{Header{Database: -2, Mode: Operate, Frame: 9}, 7, true}}},
		{"yaw, then roll", bigStart + "07 10 0001 02 03 74 00 3f800000 40000000", BigEndian,
			[]any{start, ShortPart{1, [2]uint8{2, 3}, [2]uint8{Select(Yaw), Select(Roll)}, [2]bool{true, false}, [2]float32{1, 2}}}},
		{"Gantry's own", bigStart + bigHello + "cc 10 0001 0002 01 00 3f800000 00000000" + "ce 20 02 00 00000001 0000000000000002 00000003 00000000 abcd 000000000000", BigEndian,
			[]any{start, Hello{2}, Values{1, 2, 1, [MaxValues]float32{1}}, Chunk{2, 1, 3, 2, [MaxChunk]byte{0xab, 0xcd}}}},
	} {
		if got, err := read(bytesOf(tc.wire)); err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: read %+v, %v; want %+v", tc.name, got, err, tc.want)
		}
		if got := write(tc.want, tc.order); !slices.Equal(got, bytesOf(tc.wire)) {
			t.Errorf("%s: wrote % x; want %s", tc.name, got, tc.wire)
		}
	}
}

func TestBadDatagrams(t *testing.T) {
	for wire, want := range map[string]error{
		"":                                     ErrStart,
		"02 08 0000 00000000":                  ErrStart,
		"01 10 02 00 00 00 8000":               ErrVersion,
		"01":                                   ErrLength,
		"01 08 03 00 00 00 8000 c8080000 0000": ErrLength,
		"01 18 03 00 01 00 8000 00000009 00000000": ErrLength,
		"01 10 03 00 01 00 8080 00000009 00000000": ErrMagic,
		bigStart + "02":         ErrLength,
		bigStart + "02 00":      ErrLength,
		bigStart + "02 30 0000": ErrLength,
	} {
		if got, err := read(bytesOf(wire)); !errors.Is(err, want) || got != nil {
			t.Errorf("%q: got %v, %v; want %v", wire, got, err, want)
		}
	}
}

func TestReadingGoesOnPastABadPacket(t *testing.T) {
	const good = "66 18 0009 01 000000 3ff8000000000000 ffffffffffffffff" // longer than 3.3's, as a later version's may be
	for _, tc := range []struct {
		name, wire string
		want       error
	}{
		{"a symbol", "21 08 0000 00000000", ErrUnknown},
		{"another's packet 201", "c9 10 0000 00000000 0000000000000000", ErrUnknown},
		{"another's short packet 201", "c9 08 0000 00000000", ErrUnknown},
		{"another's packet 207", "cf 08 0000 00000000", ErrUnknown},
		{"short", "02 08 0000 00000000", ErrShort},
		{"NaN", "66 10 0000 00000000 7ff8000000000000", ErrValue},
		{"infinite", "07 10 0000 00000000 7f800000 00000000", ErrValue},
		{"no such freedom", "07 10 0000 00000700 00000000 00000000", ErrValue},
		{"a count past the size", bigHello + "cc 10 0001 0002 03 00 00000000 00000000", ErrValue},
	} {
		got, err := read(bytesOf(bigStart + tc.wire + good))
		if want := []any{tc.want, HeightResponse{Request: 9, Valid: true, Height: 1.5}}; err != nil || len(got) < 3 || !slices.Equal(got[len(got)-2:], want) {
			t.Errorf("%s: got %v, %v; want it to end in %v", tc.name, got, err, want)
		}
	}
}

// checkStable checks that whatever is read from b is written and read again unchanged, in both orders.
func checkStable(t rapid.TB, b []byte) {
	packets, _ := read(b)
	packets = slices.DeleteFunc(packets, func(p any) bool { _, refused := p.(error); return refused })
	for _, order := range []Order{BigEndian, LittleEndian} {
		written := write(packets, order)
		if again, _ := read(written); !slices.Equal(again, packets) || len(written)%8 != 0 {
			t.Fatalf("read %+v, and from its %d bytes %+v", packets, len(written), again)
		}
	}
}

func TestEveryPacketSurvivesBothOrders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := bytesOf(bigStart + bigHello)
		for id := range 256 {
			r := Reader{id: uint8(id)}
			if p, _ := r.slot(); p != nil {
				// Bytes under 0x3d make finite numbers, and counts that fit.
				b = append(append(b, uint8(id), MaxPacket), rapid.SliceOfN(rapid.ByteMax(0x3c), MaxPacket-2, MaxPacket-2).Draw(t, "fields")...)
			}
		}
		checkStable(t, b)
	})
}

func FuzzReader(f *testing.F) {
	f.Add(frame(nil))
	f.Add(write([]any{start, Hello{}, Scene{}, Model{NameLength: 3}, Values{Count: 3}, Want{}, Chunk{Length: 3}, Ignore{}}, LittleEndian))
	f.Add(write([]any{StartOfFrame{}, HeightResponse{}, HeightExtended{}, SightResponse{}, SightExtended{}}, BigEndian))
	f.Fuzz(func(t *testing.T, b []byte) { checkStable(t, b) })
}

// frame appends a full datagram: 1,472 bytes, with 24 entities.
func frame(b []byte) []byte {
	b = Celestial{Hour: 9}.Append(EarthModel{}.Append(start.Append(b, BigEndian), BigEndian), BigEndian)
	b = ViewControl{}.Append(ViewDefinition{}.Append(Atmosphere{}.Append(b, BigEndian), BigEndian), BigEndian)
	b = Part{}.Append(ShortPart{}.Append(HeightRequest{}.Append(b, BigEndian), BigEndian), BigEndian)
	b = SegmentRequest{}.Append(ShortPart{}.Append(b, BigEndian), BigEndian)
	for i := range uint16(24) {
		b = EntityControl{Entity: i, State: Active, Yaw: 90, At: Point{1, math.Pi, 3}}.Append(b, BigEndian)
	}
	return b
}

func count(r *Reader, b []byte) (n int) {
	for err := r.Reset(b); err == nil; n++ {
		_, err = r.Next()
	}
	return n - 1
}

func TestNothingIsAllocated(t *testing.T) {
	r, b := new(Reader), frame(nil)
	if n := testing.AllocsPerRun(10, func() { count(r, frame(b[:0])); count(r, b[:100]) }); n != 0 || count(r, b) != 35 || len(b) != 1472 {
		t.Errorf("%v allocations for %d packets in %d bytes", n, count(r, b), len(b))
	}
}

func BenchmarkWrite(b *testing.B) {
	buffer := frame(nil)
	b.ReportAllocs()
	for b.Loop() {
		frame(buffer[:0])
	}
}

func BenchmarkRead(b *testing.B) {
	r, buffer := new(Reader), frame(nil)
	b.ReportAllocs()
	for b.Loop() {
		count(r, buffer)
	}
}
