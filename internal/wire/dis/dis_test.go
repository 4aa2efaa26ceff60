package dis

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func unhex(text string) []byte {
	b, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		panic(err)
	}
	return b
}

const (
	hexPoint   = " 3ff0000000000000 4000000000000000 c008000000000000 " // 1, 2, −3
	hexVector  = " 3f000000 3fc00000 c0200000 "                         // 0.5, 1.5, −2.5
	hexAngles  = " 40400000 40800000 40a00000 "                         // 3, 4, 5
	hexType    = " 01 02 00e1 04 05 06 07 "
	hexRecord  = " 00 09 0001 0000100b bf400000 00000000 " // a turret at −0.75
	hexParties = " 000100020003 000400050006 000700080009 000a000b000c "
)

var (
	point   = Point{1, 2, -3}
	vector  = Vector{0.5, 1.5, -2.5}
	angles  = Vector{3, 4, 5}
	jet     = Type{1, 2, 225, 4, 5, 6, 7}
	turret  = []Record{{Articulated, 9, 1, 4107, [8]byte{0xbf, 0x40}}}
	parties = Parties{ID{1, 2, 3}, ID{4, 5, 6}, ID{7, 8, 9}, ID{10, 11, 12}}
	shell   = Descriptor{Type: jet, Warhead: 1, Fuse: 2, Quantity: 3, Rate: 4}
)

// The bytes are worked out from the layouts, never by Append.
var samples = []struct {
	wire []byte
	want PDU
}{
	{
		unhex("05 09 01 01 00000102 00a0 00 00 000100020003 02 01" + hexType + "0900000000000008" + hexVector + hexPoint + hexAngles +
			"00800001 04 0102030405060708090a0b0c0d0e0f 3f800000 00000000 00000000 00000000 00000000 40000000 01 4142434445464748494a4b 00000005" + hexRecord),
		&EntityState{
			Header{5, 9, 0x102, 0}, ID{1, 2, 3}, 2, jet, Type{Kind: 9, Extra: 8}, vector, point, angles, 0x800001, RVW,
			[15]byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, Vector{1, 0, 0}, Vector{0, 0, 2}, MarkingOf("ABCDEFGHIJKL"), 5, turret,
		},
	},
	{
		unhex("06 01 43 01 00000000 0058 00 00 000100020003 00 01" + hexVector + hexPoint + hexAngles + "00000018" + hexRecord),
		&Update{Header{6, 1, 0, 0}, ID{1, 2, 3}, vector, point, angles, 0x18, turret},
	},
	{
		unhex("06 01 02 02 00000000 0060 10 00" + hexParties + "00000037" + hexPoint + hexType + "0001 0002 0003 0004" + hexVector + "40000000"),
		&Fire{Header{6, 1, 0, 0x10}, parties, 55, point, shell, vector, 2}, // before version 7 the status means nothing
	},
	{
		unhex("07 01 02 02 00000000 0060 10 00" + hexParties + "00000037" + hexPoint + hexType + "0000000000000000" + hexVector + "40000000"),
		&Fire{Header{7, 1, 0, 0x10}, parties, 55, point, Descriptor{Form: Expendable, Type: jet}, vector, 2},
	},
	{
		unhex("07 01 03 02 00000000 0068 00 00" + hexParties + hexVector + hexPoint + hexType + "0001 0002 0003 0004" + hexAngles + "03 00 0000"),
		&Detonation{Header{7, 1, 0, 0}, parties, vector, point, shell, angles, HitGround, nil},
	},
	{
		unhex("07 01 03 02 00000000 0068 10 00" + hexParties + hexVector + hexPoint + hexType + "0000000000000000" + hexAngles + "05 00 0000"),
		&Detonation{Header{7, 1, 0, 0x10}, parties, vector, point, Descriptor{Form: Expendable, Type: jet}, angles, Burst, nil},
	},
	{
		unhex("07 01 03 02 00000000 0078 20 00" + hexParties + hexVector + hexPoint + hexType + "025a 0000 425c0000" + hexAngles + "01 01 0000" + hexRecord),
		&Detonation{Header{7, 1, 0, 0x20}, parties, vector, point, Descriptor{Form: Explosion, Type: jet, Material: 602, Force: 55}, angles, HitEntity, turret},
	},
	{unhex("07 01 ff 00 00000000 0018 00 00 000100020000 47414e545259"), &HostNotice{Header{7, 1, 0, 0}, ID{1, 2, 0}}},
}

func TestSamples(t *testing.T) {
	for _, s := range samples {
		got, err := Decode(s.wire)
		if err != nil || !reflect.DeepEqual(got, s.want) {
			t.Fatalf("read %#v, %v\nwant %#v", got, err, s.want)
		}
		b := s.want.Append(nil)
		if !bytes.Equal(b, s.wire) {
			t.Errorf("%v:\nwrote %x\nwant  %x", s.want, b, s.wire)
		}
		if n := testing.AllocsPerRun(10, func() { _, _, b = got.Unmarshal(s.wire), got.Unmarshal(s.wire[:20]), got.Append(b[:0]) }); n != 0 {
			t.Errorf("%v: %v allocations", s.want, n)
		}
		for size := range len(s.wire) {
			if err := got.Unmarshal(s.wire[:size]); err == nil || !reflect.DeepEqual(got, s.want) {
				t.Fatalf("%v cut to %d bytes: %v, and now %v", s.want, size, err, got)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, tc := range []struct {
		name       string
		sample, at int
		bytes      string
		want       error
	}{
		{"version 4", 0, 0, "04", ErrVersion},
		{"version 8", 0, 0, "08", ErrVersion},
		{"a radio", 0, 2, "1a", ErrKind},
		{"no length", 0, 8, "0000", ErrNoLength},
		{"too long", 0, 8, "00b0", ErrCut},
		{"too short", 0, 8, "0090", ErrLength},
		{"more records", 0, 19, "ff", ErrLength},
		{"fewer records", 6, 101, "00", ErrLength},
		{"NaN position", 0, 64, "7ff8", ErrNotFinite},
		{"infinite spin", 0, 124, "7f800000", ErrNotFinite},
		{"NaN angle", 1, 56, "7fc0", ErrNotFinite},
		{"NaN range", 2, 92, "7fc0", ErrNotFinite},
		{"NaN force", 6, 84, "7fc0", ErrNotFinite},
		{"another vendor's", 7, 18, "00", ErrKind},
	} {
		b := slices.Clone(samples[tc.sample].wire)
		copy(b[tc.at:], unhex(tc.bytes))
		if _, err := Decode(b); !errors.Is(err, tc.want) {
			t.Errorf("%s: got %v, want %v", tc.name, err, tc.want)
		}
	}
}

func TestBundlesArePaddedOrNot(t *testing.T) {
	odd := unhex("07 01 1a 04 00000000 000d 00 00 ee")
	for _, padding := range [][]byte{nil, {0, 0, 0}} {
		first, rest, err := Next(slices.Concat(odd, padding, samples[0].wire))
		if err != nil || !bytes.Equal(first, odd) || !bytes.Equal(rest, samples[0].wire) {
			t.Errorf("with %d bytes of padding: %x, then %x, %v", len(padding), first, rest, err)
		}
	}
}

func TestTheFormSetsTheStatus(t *testing.T) {
	d := Detonation{Header: Header{Version: 7, Status: 0x1b}, Descriptor: Descriptor{Form: Explosion}}
	if status := d.Append(nil)[10]; status != 0x2b {
		t.Errorf("status %#x", status)
	}
}

func TestMarking(t *testing.T) {
	for m, want := range map[Marking]string{
		MarkingOf("Ærø\n1"): "?r??1", {0, 'L', 'e', 'o', ' '}: "Leo", {1, 'a', 0x1b, 0xff, 0, 'x'}: "a??", {2, 'a'}: "",
	} {
		if m.String() != want {
			t.Errorf("% x reads %q, want %q", m[:], m, want)
		}
	}
}

func TestStamps(t *testing.T) {
	if s := StampAt(90 * time.Minute); s != 1<<31 || s.PastHour() != 30*time.Minute || StampAt(time.Hour-1) != 0 {
		t.Errorf("half past is %#x", s)
	}
	rapid.Check(t, func(t *rapid.T) {
		start := time.Duration(rapid.Int64Range(-1e15, 1e15).Draw(t, "start"))
		step := time.Duration(rapid.Int64Range(-1799e9, 1799e9).Draw(t, "step"))
		if got := (StampAt(start+step) | 1).Sub(StampAt(start)); (got - step).Abs() > 2*time.Microsecond {
			t.Fatalf("a step of %v reads %v", step, got)
		}
	})
}

func FuzzDatagram(f *testing.F) {
	for _, s := range samples {
		f.Add(slices.Concat(s.wire, samples[1].wire))
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		for {
			pdu, rest, err := Next(datagram)
			if err != nil {
				return
			}
			if p, err := Decode(pdu); err == nil {
				b := p.Append(nil)
				if again, err := Decode(b); err != nil || len(b) != len(pdu) || !reflect.DeepEqual(p, again) {
					t.Fatalf("%v came back as %v, %v", p, again, err)
				}
				_ = p.String()
			}
			datagram = rest
		}
	})
}

func BenchmarkEntityState(b *testing.B) {
	var e EntityState
	var out []byte
	b.ReportAllocs()
	for b.Loop() {
		if err := e.Unmarshal(samples[0].wire); err != nil {
			b.Fatal(err)
		}
		out = e.Append(out[:0])
	}
}
