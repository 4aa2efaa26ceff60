package viewpoint

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Bytes are worked out by hand from docs/viewpoint.md, never by the codec.
var numbers = strings.NewReplacer(
	"f0", "00000000", "f1", "0000803F", "f2", "00000040", "f3", "00004040", "fh", "0000003F", "fm", "000080BF",
	"d0", "0000000000000000", "d1", "000000000000F03F", "d2", "0000000000000040", "d3", "0000000000000840", " ", "")

func unhex(text string) []byte {
	b, err := hex.DecodeString(numbers.Replace(text))
	if err != nil {
		panic(err)
	}
	return b
}

const (
	motionBytes = "d1 d2 d3 f0 f0 f0 f1 f1 f2 f3 f0 f0 fm fh f0 f0"
	senderBytes = "0200 0300 04030201"
)

var (
	motion = Motion{Point{1, 2, 3}, [4]float32{0, 0, 0, 1}, [3]float32{1, 2, 3}, [3]float32{0, 0, -1}, [3]float32{0.5, 0, 0}}
	sender = Sender{2, 3, 0x01020304}
)

var samples = []struct {
	number int
	wire   string
	want   Message
}{
	{129, "FFFF 0500", &Order{AllChannels, 5}},
	{130, "d2 d1 d2 d3 f1 fh fm 07000000", &ClientUpdate{2, Point{1, 2, 3}, [3]float32{1, 0.5, -1}, 7}},
	{131, "0300 0000", &Order{Channel: 3}},
	{132, "0100 0000", &Order{Channel: 1}},
	{133, "0200 0000", &OverlayCommand{[]byte{2, 0, 0, 0}}},
	{134, "d1 d2 d3 04000000 f2", &ShowEffect{Point{1, 2, 3}, 4, 2}},
	{135, "01000000 09000000 0200 0000 fh fm", &LosRequest{[]Pixel{{Question{9, 2}, 0.5, -1}}}},
	{136, "00FFFF00 03020100 000000FF 80808000 f3 f1 fh f0 d2", &TimeOfDay{0xFFFF00, 0x010203, Natural, 0x808080, 3, [3]float32{1, 0.5}, 2}},
	{137, "07000000 01 02 E100 03 04 05 06 02 02 0000 00000000 00100000 4869 00000000",
		&CreateModel{7, EntityType{1, 2, 225, 3, 4, 5, 6}, []uint32{0, 4096}, []byte("Hi"), []byte{0, 0, 0, 0}}},
	// Model 7: its hull's x and azimuth, part 1's azimuth, part 4's roll, and its appearance. Model 8: nothing. Model 9: z.
	{138, "03000000 d1 d2 d3 07000000 090200A0 f1 f2 f3 fh 00004000 08000000 00000000 09000000 04000000 fm", &UpdateModel{Point{1, 2, 3}, []Change{
		{7, 1 | 1<<3 | 1<<9 | 1<<29 | 1<<31, [30]float32{0: 1, 3: 2, 9: 3, 29: 0.5}, 1 << 22}, {ID: 8}, {9, 4, [30]float32{2: -1}, 0}}}},
	{139, "07000000", &RemoveModel{7}},
	{140, "01000000 09000000 FFFF 0000 d1 d2 d3 d3 d2 d1 07000000", &SightRequest{[]Ray{{Question{9, AllChannels}, Point{1, 2, 3}, Point{3, 2, 1}, 7}}}},
	{141, "01000000 09000000 0100 0000 d1 d2 d0", &TerrainRequest{[]Spot{{Question{9, 1}, Point{1, 2, 0}}}}},
	{142, "", &Ping{}},
	{160, "d3" + motionBytes + "f2 07000000 05000000", &FixedUpdate{3, motion, 2, 7, 5}},
	{161, "d3 01000000 07000000 20000000" + motionBytes + "0100 0200 000C0000 f1 f2 f3 f0 fh f0 f1 fh fm",
		&PlaceModels{3, []Placement{{7, 32, motion, []Joint{{3072, [6]float32{1, 2, 3, 0, 0.5, 0}, 1}}, []float32{0.5, -1}}}}},
	{162, "01000000 0200 0000 f1 f2 f3 fh f0 f1 fm f1 fh f0", &Views{[]View{{2, [3]float32{1, 2, 3}, [3]float32{0.5, 0, 1}, [4]float32{-1, 1, 0.5, 0}}}}},
	{163, "d1 d2 02000000 4869 01000000 02000000 d1 d2 d3 d3 d2 d1", &World{1, 2, []byte("Hi"), [][]Point{{{1, 2, 3}, {3, 2, 1}}}}},
	{164, "01000000 09000000 02000000 03000000 09000000", &Roster{1, 9, []uint32{3, 9}}},
	{165, "A3 00 0100 A2050000 4869", &Fragment{TypeWorld, 1, 1442, []byte("Hi")}},
	{192, senderBytes + "01000000 02000000 05000000 06000000", &Ack{sender, Coupled, []uint32{5, 6}}},
	{193, senderBytes + "01000000 09000000 01000000 d3 d1 d2 d3 f0 f0 f1 07000000", &Ranges{sender, []Range{{9, 1, 3, Point{1, 2, 3}, [3]float32{0, 0, 1}, 7}}}},
	{194, senderBytes + "00000000", &Ranges{Sender: sender}},
	{195, senderBytes + "01000000 09000000 f0 f0 f1 d2", &TerrainReply{sender, []Height{{9, 2, [3]float32{0, 0, 1}}}}},
}

func TestMessages(t *testing.T) {
	var codec Codec
	var bodies Bodies
	known := 0
	for n := range 256 {
		if bodies.For(Type(n)) != nil {
			known++
		}
	}
	if known != len(samples) {
		t.Errorf("%d types, and %d samples", known, len(samples))
	}
	for _, tc := range samples {
		kind, b := Type(tc.number), unhex(tc.wire)
		got := bodies.For(kind)
		if err := codec.Unmarshal(b, got); err != nil {
			t.Fatalf("%v: %v", kind, err)
		}
		if diff := cmp.Diff(tc.want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%v: %s", kind, diff)
		}
		out := codec.Append(nil, tc.want)
		if !bytes.Equal(out, b) {
			t.Errorf("%v: wrote % X; want % X", kind, out, b)
		}
		if n := testing.AllocsPerRun(10, func() {
			_ = codec.Unmarshal(b, got)
			_ = codec.Unmarshal(b[:len(b)/2], got)
			out = codec.Append(out[:0], tc.want)
		}); n != 0 {
			t.Errorf("%v: %v allocations", kind, n)
		}
		if kind == TypeOverlayCommand || kind == TypeCreateModel || kind == TypeFragment {
			continue // they end in bytes of any length
		}
		for n := range b {
			if err := codec.Unmarshal(b[:n], got); !errors.Is(err, ErrShort) {
				t.Errorf("%v cut to %d bytes: %v", kind, n, err)
			}
		}
		if err := codec.Unmarshal(append(b, 0), got); !errors.Is(err, ErrLong) {
			t.Errorf("%v with a byte more: %v", kind, err)
		}
	}
}

func TestFigure(t *testing.T) {
	b := unhex("01000000 f1 f2 f3 f0 f0 f0 f1 fh f0 f0 f2 f2 f2 f0 fh f0 f0 f0 fh fm f0 f0 f1 f2 f3 0A 03 02 4869")
	want := Figure{[]Piece{{[]byte("Hi"), MirrorY | Box, 3, [3]float32{1, 2, 3}, [4]float32{0, 0, 0, 1},
		[3]float32{0.5}, [3]float32{2, 2, 2}, [3]float32{0, 0.5}, [3]float32{0, 0, 0.5}, [3]float32{-1}, 1, 2, 3}}}
	var got Figure
	if err := new(Codec).Unmarshal(b, &got); err != nil || !cmp.Equal(got, want) || !bytes.Equal(new(Codec).Append(nil, &want), b) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadBodies(t *testing.T) {
	for _, tc := range []struct {
		kind Type
		wire string
		want error
	}{
		{TypeShowEffect, "000000000000F87F d2 d3 04000000 f2", ErrNumber},
		{TypeShowEffect, "d1 d2 d3 04000000 0000807F", ErrNumber},
		{TypeShowEffect, "d1 d2 d3 04000000 fm", ErrValue},
		{TypeUpdateModel, "FFFFFFFF d1 d2 d3", ErrShort},
		{TypeUpdateModel, "01000000 d1 d2 d3 07000000 00000040", ErrValue},
		{TypeCreateModel, "07000000 d0 00 00 0000", ErrValue},
		{TypeCreateModel, "07000000 d0 06 00 0000 d0 d0 d0", ErrValue},
		{TypeCreateModel, "07000000 d0 01 09 0000 f0 48", ErrShort},
		{TypeRoster, "01000000 09000000 02000000 09000000 03000000", ErrValue},
		{TypeFragment, "A3 00 0000 A2050000 4869", ErrValue},
		{TypeFragment, "A5 00 0100 A2050000 4869", ErrValue},
		{TypeWorld, "d0 d0 FFFFFFFF", ErrShort},
		{TypeAck, senderBytes + "03000000 00000000", ErrValue},
	} {
		if err := new(Codec).Unmarshal(unhex(tc.wire), new(Bodies).For(tc.kind)); !errors.Is(err, tc.want) {
			t.Errorf("%v %s: %v; want %v", tc.kind, tc.wire, err, tc.want)
		}
	}
}

func TestHeader(t *testing.T) {
	b, want := unhex("04 01 8B C8 04030201 1000 0605 07000000"), Header{WantAck, TypeRemoveModel, 0x01020304, 0x0506}
	if h, body, rest, err := Next(append(b, 9)); h != want || !bytes.Equal(body, b[12:]) || len(rest) != 1 || err != nil {
		t.Errorf("got %v, % X, % X, %v", h, body, rest, err)
	}
	if out := want.Append(nil, b[12:]); !bytes.Equal(out, b) {
		t.Errorf("wrote % X", out)
	}
	for wire, want := range map[string]error{
		"": ErrForeign, "04 01 01 01 00000000 0090 0000": ErrForeign, "07 01 8B C8 00000000 0C00 0000": ErrForeign,
		"04 01 8B C8": ErrShort, "04 01 8B C8 00000000 0D00 0000": ErrShort, "04 01 8B C8 00000000 0B00 0000": ErrValue,
	} {
		if _, _, _, err := Next(unhex(wire)); !errors.Is(err, want) {
			t.Errorf("%s: %v; want %v", wire, err, want)
		}
	}
}

var ops = []struct {
	wire string
	want Op
	err  error
}{
	{"0100 0400 0300 0000", Op{Code: OpSelect, Channel: 3}, nil},
	{"0200 0000", Op{Code: OpClear}, nil},
	{"0300 0800 00FFFF00 80 000000", Op{Code: OpColor, Color: 0xFFFF00, Alpha: 128}, nil},
	{"0400 0400 fh", Op{Code: OpWidth, Size: 0.5}, nil},
	{"0500 1000 f0 f1 fm fh", Op{Code: OpLine, Points: [][2]float32{{0, 1}, {-1, 0.5}}}, nil},
	{"0600 1800 f0 f1 fm fh f1 f1", Op{Code: OpPolygon, Points: [][2]float32{{0, 1}, {-1, 0.5}, {1, 1}}}, nil},
	{"0700 0C00 f0 f1 fh", Op{Code: OpCircle, Points: [][2]float32{{0, 1}}, Size: 0.5}, nil},
	{"0800 0E00 f0 f1 fh 4869", Op{Code: OpText, Points: [][2]float32{{0, 1}}, Size: 0.5, Text: []byte("Hi")}, nil},
	{"6300 0200 0000", Op{}, ErrOpcode},
	{"0500 0800 f0 f1", Op{}, ErrValue},
	{"0500 1200 f0 f1 fm fh 0000", Op{}, ErrLong},
	{"0400 0400 fm", Op{}, ErrValue},
}

func TestOps(t *testing.T) {
	var got Op
	for _, tc := range ops {
		b := unhex(tc.wire)
		if rest, err := got.Next(append(b, 9)); !errors.Is(err, tc.err) || len(rest) != 1 {
			t.Errorf("%s: %v, with % X left", tc.wire, err, rest)
		}
		if tc.err == nil && (!cmp.Equal(got, tc.want, cmpopts.EquateEmpty()) || !bytes.Equal(tc.want.Append(nil), b)) {
			t.Errorf("%s: read %+v, wrote % X", tc.wire, got, tc.want.Append(nil))
		}
		if n := testing.AllocsPerRun(10, func() { _, _ = got.Next(b); tc.want.Append(b[:0]) }); n != 0 && tc.err == nil {
			t.Errorf("%s: %v allocations", tc.wire, n)
		}
	}
}

// FuzzMessages checks that whatever is read is written at the same length, and reads alike again.
func FuzzMessages(f *testing.F) {
	for _, tc := range samples {
		f.Add(uint8(tc.number), unhex(tc.wire))
	}
	for _, tc := range ops {
		f.Add(uint8(0), unhex(tc.wire))
	}
	f.Fuzz(func(t *testing.T, kind uint8, b []byte) {
		_, _, _, _ = Next(b)
		var op Op
		if rest, err := op.Next(b); err == nil && len(op.Append(nil)) != len(b)-len(rest) {
			t.Errorf("%+v changed its length", op)
		}
		var codec Codec
		m, again := new(Bodies).For(Type(kind)), new(Bodies).For(Type(kind))
		if m == nil {
			m, again = new(Figure), new(Figure)
		}
		if codec.Unmarshal(b, m) != nil {
			return
		}
		out := codec.Append(nil, m)
		if err := codec.Unmarshal(out, again); err != nil || len(out) != len(b) || !bytes.Equal(codec.Append(nil, again), out) {
			t.Errorf("% X became % X: %v", b, out, err)
		}
	})
}

// BenchmarkCodec codes full datagrams.
func BenchmarkCodec(b *testing.B) {
	update := &UpdateModel{Models: make([]Change, 44)}
	for i := range update.Models {
		update.Models[i].Mask = 0x3F
	}
	for name, m := range map[string]Message{"UpdateModel": update, "PlaceModels": &PlaceModels{Models: make([]Placement, 16)}} {
		var codec Codec
		body := codec.Append(nil, m)
		b.Run(name+"/write", func(b *testing.B) {
			for b.Loop() {
				body = codec.Append(body[:0], m)
			}
		})
		b.Run(name+"/read", func(b *testing.B) {
			for b.Loop() {
				if err := codec.Unmarshal(body, m); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
