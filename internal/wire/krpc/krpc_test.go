package krpc

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// The bytes in these tests are worked out by hand from krpc.proto.

const (
	getUT       = "\x0a\x15\x0a\x0bSpaceCenter\x12\x06get_UT"
	setThrottle = "\x0a\x19\x1a\x03\x12\x01\x07\x1a\x08\x08\x01\x12\x04\x00\x00\x00\x3f\x1a\x04\x08\x02\x18\x01\x20\x02\x28\x09"
)

func TestEncodings(t *testing.T) {
	double := Type{Code: TypeDouble}
	for _, tc := range []struct {
		name string
		got  []byte
		want string
	}{
		{"hello", Hello{Name: []byte("t")}.Append(nil), "\x12\x01t"},
		{"stream hello", Hello{Kind: ForStreams, ID: []byte("id"), Protocol: 1}.Append(nil), "\x08\x01\x1a\x02id\x20\x01"},
		{"empty welcome", Welcome{}.Append(nil), ""},
		{"wrapped refusal", Welcome{Status: WrongProtocol, Message: []byte("no"), Wrapped: true}.Append(nil), "\x2a\x06\x08\x04\x12\x02no"},
		{"request", Request{[]Call{{Service: []byte("SpaceCenter"), Procedure: []byte("get_UT")}}}.Append(nil), getUT},
		{"1.5", AppendResult(nil, Result{Value: AppendDouble(nil, 1.5)}), "\x12\x0a\x12\x08\x00\x00\x00\x00\x00\x00\xf8\x3f"},
		{"no value", AppendResult(nil, Result{}), "\x12\x00"},
		{"null", AppendResult(nil, Result{Value: []byte(Null), Null: true}), "\x12\x05\x12\x01\x00\x18\x01"},
		{"error", AppendResult(nil, Result{Error: &Error{Service: "K", Name: "N", Description: "d"}}), "\x12\x0b\x0a\x09\x0a\x01K\x12\x01N\x1a\x01d"},
		{"update", AppendUpdate(nil, 300, Result{Value: []byte{1}}), "\x0a\x08\x08\xac\x02\x12\x03\x12\x01\x01"},
		{"event", AppendEvent(nil, 5), "\x0a\x02\x08\x05"},
		{"long", AppendResult(nil, Result{Value: make([]byte, 200)})[:6], "\x12\xcb\x01\x12\xc8\x01"},
		{"type", Type{Code: TypeList, Types: []Type{double}}.Append(nil), "\x08\xad\x02\x22\x02\x08\x01"},
		{"default", Parameter{Name: "f", Type: double, Default: []byte(Null), Nullable: true, HasDefault: true, DefaultIsNull: true}.Append(nil),
			"\x0a\x01f\x12\x02\x08\x01\x1a\x01\x00\x20\x01\x28\x01\x30\x01"},
		{"negative enumeration", EnumValue{"A", -1}.Append(nil), "\x0a\x01A\x10\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"},
	} {
		if string(tc.got) != tc.want {
			t.Errorf("%s: wrote %x; want %x", tc.name, tc.got, tc.want)
		}
	}
}

func TestRequest(t *testing.T) {
	var r Request
	want := []Call{{ServiceID: 2, ProcedureID: 9, Arguments: []Argument{{0, []byte{7}, false}, {1, []byte{0, 0, 0, 0x3f}, false}, {2, nil, true}}}}
	if err := r.Unmarshal([]byte(setThrottle)); err != nil || !reflect.DeepEqual(r.Calls, want) {
		t.Errorf("got %+v, %v", r, err)
	}
	for bad, want := range map[string]error{
		getUT[:10]:                             ErrMalformed,
		"\x0b\x0c":                             ErrMalformed,
		"\x0a\x03\x1a\x01\x12":                 ErrMalformed,
		strings.Repeat("\x0a\x00", MaxCalls+1): ErrTooMany,
		"\x0a\x82\x01" + strings.Repeat("\x1a\x00", MaxArguments+1): ErrTooMany,
	} {
		if err := r.Unmarshal([]byte(bad)); !errors.Is(err, want) || len(r.Calls) != 0 {
			t.Errorf("%.20x: got %d calls, %v; want %v", bad, len(r.Calls), err, want)
		}
	}
}

var (
	floatType = Type{Code: TypeFloat}
	pairType  = Type{Code: TypeTuple, Types: []Type{{Code: TypeBool}, {Code: TypeClass}}}
	mapType   = Type{Code: TypeDictionary, Types: []Type{{Code: TypeString}, {Code: TypeList, Types: []Type{{Code: TypeInt32}}}}}
)

func TestValues(t *testing.T) {
	for _, tc := range []struct {
		t     Type
		bytes string
		want  any // or an error
	}{
		{floatType, "\x00\x00\xc0\x3f", float32(1.5)},
		{floatType, "\x00\x00\xc0\x3f" + strings.Repeat("\x00", 12), float32(1.5)},
		{floatType, "\x00\x00\x00\x00\x00\x00\xf8\x3f", ErrValue},
		{Type{Code: TypeDouble}, "\x00\x00\xc0\x3f", ErrValue},
		{Type{Code: TypeInt32}, "\x41", int32(-33)},
		{Type{Code: TypeUint64}, "\xac\x02", uint64(300)},
		{Type{Code: TypeUint64}, "\xac", ErrValue},
		{Type{Code: TypeString}, "\x03\xe2\x84\xa2", "™"},
		{Type{Code: TypeString}, "\x04abc", ErrValue},
		{Type{Code: TypeEvent}, "\x0a\x02\x08\x05", uint64(5)},
		{pairType, "\x0a\x01\x01\x0a\x01\x09", []any{true, Object(9)}},
		{pairType, "\x0a\x01\x00\x0a\x01\x00", []any{false, nil}},
		{pairType, "\x0a\x01\x01", ErrValue},
		{pairType, Null, nil},
		{mapType, "", []any{}},
		{mapType, "\x0a\x09\x0a\x02\x01a\x12\x03\x0a\x01\x02", []any{[]any{"a", []any{int32(1)}}}},
	} {
		got, err := Decode(tc.t, []byte(tc.bytes))
		if err != nil {
			got = err
		}
		if !reflect.DeepEqual(got, tc.want) {
			t.Errorf("%v %x: got %#v; want %#v", tc.t, tc.bytes, got, tc.want)
		}
	}
}

func TestEndGivesAnyLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := bytes.Repeat([]byte{1, 2, 3}, 8000)[:rapid.OneOf(rapid.IntRange(120, 135), rapid.IntRange(16380, 16390), rapid.IntRange(0, 24000)).Draw(t, "size")]
		b, mark := Begin([]byte("x"), 1)
		if got, want := End(append(b, content...), mark), AppendString([]byte("x\x0a"), content); !bytes.Equal(got, want) {
			t.Fatalf("got %.8x; want %.8x", got, want)
		}
	})
}

func TestNoAllocation(t *testing.T) {
	var r Request
	in, out := []byte(getUT+setThrottle), make([]byte, 0, 1024)
	if n := testing.AllocsPerRun(10, func() {
		_ = r.Unmarshal(in)
		out = AppendUpdate(AppendResult(out[:0], Result{Value: in}), 1, Result{Value: in})
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecoders(f *testing.F) {
	for _, seed := range []string{getUT, setThrottle, "\x12\x01t", "\x0a\x09\x0a\x02\x01a\x12\x03\x0a\x01\x02"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		var first, second Request
		if first.Unmarshal(b) == nil {
			once := first.Append(nil)
			if err := second.Unmarshal(once); err != nil || !bytes.Equal(second.Append(nil), once) {
				t.Errorf("%x does not survive: %v", once, err)
			}
		}
		_, _ = new(Hello).Unmarshal(b), new(Response).Unmarshal(b)
		_, _ = Updates(nil, b)
		for _, kind := range []Type{floatType, pairType, mapType, {Code: TypeEvent}} {
			_, _ = Decode(kind, b)
		}
	})
}
