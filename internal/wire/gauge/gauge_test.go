package gauge

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// All bytes in this file were worked out by hand, never by Append.
const (
	zero     = " 0000000000000000"
	half     = " 3fe0000000000000"
	one      = " 3ff0000000000000"
	minusOne = " bff0000000000000"
	seventy  = " 4051800000000000"
	ninety   = " 4056800000000000"
	hundred  = " 4059000000000000"
	nan      = " 7ff8000000000000"
	minusInf = " fff0000000000000"

	stateHex = "4159 0001 1001 0088" +
		" 4060000000000000" + half + " 4090000000000000 c008000000000000" + // 128, 0.5, 1024, -3
		" 4046800000000000 c024000000000000 4070e00000000000 4054000000000000" + // 45, -10, 270, 80
		one + seventy + ninety + minusOne +
		hundred + " 4049000000000000" + zero + " 4039000000000000" // 100, 50, 0, 25
	fullInputHex = "4159 0001 2001 0054 000001ff" + half + minusOne + zero + hundred + one + seventy + ninety + minusOne + one
)

func unhex(s string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(s, " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

func TestTypeOf(t *testing.T) {
	for _, tc := range []struct {
		name, wire string
		want       Type
		err        error
	}{
		{"server announce", "4159 0001 0001 0008", TypeServerAnnounce, nil},
		{"client announce", "4159 0001 0002 0008", TypeClientAnnounce, nil},
		{"state", stateHex, TypeState, nil},
		{"input", fullInputHex, TypeInput, nil},
		{"empty", "", 0, ErrShort},
		{"cut header", "4159 0001 0002 00", 0, ErrShort},
		{"text", "6869", 0, ErrForeign},
		{"little-endian", "5941 0100 0200 0800", 0, ErrForeign},
		{"version 2", "4159 0002 0002 0008", 0, ErrVersion},
		{"unknown type", "4159 0001 0003 0008", 0, ErrType},
		{"length without the header", "4159 0001 0002 0000", 0, ErrLong},
		{"length past the end", "4159 0001 0002 0009", 0, ErrShort},
		{"announce with a body", "4159 0001 0002 0009 00", 0, ErrLong},
		{"huge, and cut by the socket", "4159 0001 2001 ffff" + strings.Repeat(zero, 20), 0, ErrLong},
	} {
		if got, err := TypeOf(unhex(tc.wire)); got != tc.want || !errors.Is(err, tc.err) {
			t.Errorf("%s: got %#x, %v; want %#x, %v", tc.name, got, err, tc.want, tc.err)
		}
	}
	if b := AppendClientAnnounce(AppendServerAnnounce(nil)); !bytes.Equal(b, unhex("4159000100010008 4159000100020008")) {
		t.Errorf("the announces are %x", b)
	}
}

func TestState(t *testing.T) {
	want := State{
		Airspeed: 128, Mach: 0.5, Altitude: 1024, VerticalSpeed: -3, Pitch: 45, Roll: -10, Heading: 270, Throttle: 80,
		SAS: SASCode.Encode(true), Gear: GearCode.Encode(true), Brakes: BrakesCode.Encode(false), RCS: RCSCode.Encode(false),
		Fuel: 100, Oxidizer: 50, Monopropellant: 0, Charge: 25,
	}
	if b := want.Append(nil); !bytes.Equal(b, unhex(stateHex)) {
		t.Errorf("wrote %x", b)
	}
	var got State
	for _, tc := range []struct {
		wire string
		err  error
	}{
		{stateHex, nil}, // the rest must leave this one's values alone
		{"4159 0001 1001 0080" + strings.Repeat(one, 15), ErrShort},
		{"4159 0001 1001 0090" + strings.Repeat(one, 17), ErrLong},
		{"4159 0001 1001 0088" + strings.Repeat(one, 15) + nan, ErrNotFinite},
		{fullInputHex, ErrType},
	} {
		if err := got.Unmarshal(unhex(tc.wire)); got != want || !errors.Is(err, tc.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", tc.wire, got, err, want, tc.err)
		}
	}
}

func TestInput(t *testing.T) {
	type values = [NumControls]float64
	before := Input{Flags: 2, Values: values{ControlRoll: 0.25}}
	for _, tc := range []struct {
		name, wire string
		want       Input
		shortest   bool
		err        error
	}{
		{"no flags", "4159 0001 2001 000c 00000000", Input{}, true, nil},
		{"pitch", "4159 0001 2001 0014 00000001" + half, Input{1, values{0.5}}, true, nil},
		{"throttle", "4159 0001 2001 002c 00000008" + zero + zero + zero + hundred, Input{8, values{ControlThrottle: 100}}, true, nil},
		{"all", fullInputHex, Input{0x1ff, values{
			ControlPitch: 0.5, ControlRoll: -1, ControlThrottle: 100, ControlSAS: 1,
			ControlGear: 70, ControlBrakes: 90, ControlRCS: -1, ControlStage: 1,
		}}, true, nil},
		{"rubbish without flags", "4159 0001 2001 0024 00000002" + nan + half + one, Input{2, values{0, 0.5}}, false, nil},
		{"no flag word", "4159 0001 2001 0008", before, false, ErrShort},
		{"flag without a value", "4159 0001 2001 0014 00000002" + half, before, false, ErrShort},
		{"half a value", "4159 0001 2001 0018 00000001" + half + "00000000", before, false, ErrShort},
		{"bytes past the length", "4159 0001 2001 0014 00000001" + half + half, before, false, ErrLong},
		{"ten values", "4159 0001 2001 005c 00000001" + strings.Repeat(zero, 10), before, false, ErrLong},
		{"little-endian flags", "4159 0001 2001 0014 01000000" + half, before, false, ErrFlags},
		{"NaN", "4159 0001 2001 001c 00000003" + half + nan, before, false, ErrNotFinite},
		{"infinity", "4159 0001 2001 0014 00000001" + minusInf, before, false, ErrNotFinite},
		{"a state", stateHex, before, false, ErrType},
	} {
		got := before
		if err := got.Unmarshal(unhex(tc.wire)); got != tc.want || !errors.Is(err, tc.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", tc.name, got, err, tc.want, tc.err)
		}
		if b := tc.want.Append(nil); tc.shortest && !bytes.Equal(b, unhex(tc.wire)) {
			t.Errorf("%s: wrote %x; want %s", tc.name, b, tc.wire)
		}
	}
}

func TestSwitchDecode(t *testing.T) {
	for v, want := range map[float64][2]bool{70: {true, true}, 100: {false, true}, 85: {}, 1: {}, 0: {}} {
		if on, ok := GearCode.Decode(v); [2]bool{on, ok} != want {
			t.Errorf("gear %v: got %v, %v; want %v", v, on, ok, want)
		}
	}
}

func TestInputReadsBackAndNoPrefixDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var in, got Input
		for _, c := range rapid.SliceOf(rapid.IntRange(0, int(NumControls)-1)).Draw(t, "controls") {
			in.Set(Control(c), rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "value"))
		}
		b := in.Append(nil)
		if err := got.Unmarshal(b); err != nil || got != in {
			t.Fatalf("got %v, %v; want %v", got, err, in)
		}
		for n := range b {
			if err := got.Unmarshal(b[:n]); !errors.Is(err, ErrShort) {
				t.Fatalf("%d bytes of %x: %v", n, b, err)
			}
		}
	})
}

func TestNoAllocations(t *testing.T) {
	state, input, buf := unhex(stateHex), unhex(fullInputHex), make([]byte, 0, MaxSize)
	if n := testing.AllocsPerRun(100, func() {
		var s State
		var in Input
		if s.Unmarshal(state) != nil || in.Unmarshal(input) != nil || in.Unmarshal(input[:20]) == nil {
			t.Error("wrong verdict")
		}
		s.Append(buf)
		in.Append(buf)
		AppendServerAnnounce(buf)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, s := range []string{stateHex, fullInputHex, "4159 0001 0002 0008", "4159 0001 2001 0014 00000001" + nan} {
		f.Add(unhex(s))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		var s State
		if err := s.Unmarshal(b); err == nil && !bytes.Equal(s.Append(nil), b) || err != nil && s != (State{}) {
			t.Errorf("state %v, %v", s, err)
		}
		var in, again Input
		if err := in.Unmarshal(b); err != nil && in != (Input{}) {
			t.Errorf("%v left %v", err, in)
		}
		if err := again.Unmarshal(in.Append(nil)); err != nil || again != in {
			t.Errorf("%v reads back as %v, %v", in, again, err)
		}
	})
}

func BenchmarkUnmarshalInput(b *testing.B) {
	wire := unhex(fullInputHex)
	var in Input
	for b.Loop() {
		if err := in.Unmarshal(wire); err != nil {
			b.Fatal(err)
		}
	}
}
