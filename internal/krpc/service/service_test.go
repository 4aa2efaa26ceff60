package service

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

type (
	ship struct{ name string }
	buoy float64
	mode int32

	shipClass struct{}
)

func (shipClass) Class() string { return "Sea.Ship" }

func echo[T any](v T) T { return v }

func sea(tb testing.TB, afloat map[string]*ship) *Registry {
	r := New()
	s := r.Service("Sea", 2, "")
	s.Method("Find?(name)", "", func(name string) *ship { return afloat[name] })
	s.Method("Buoy(depth)", "", func(depth float64) buoy { return buoy(depth) })
	s.Method(`Defaults(a=1.5, b=-2, c=true, d="x,y", e=Fast, f=(1, 2), g=[], h=null, i=null)`, "",
		func(float32, int32, bool, string, mode, [2]int32, []string, *ship, *float32) {})
	s.Method("Table(table)", "", echo[map[string]Set[uint32]])
	s.Method("Maybe(pair)", "", echo[*[2]bool])
	s.Method("Mode(mode)", "", echo[mode])
	s.Method("Small(n)", "", echo[int32])
	s.Method("Same(ship)", "", echo[Ref[shipClass]])
	s.Method("Tint(tint)", "", echo[struct {
		R bool
		A *bool `krpc:"extra"`
	}])
	s.Method("Crash()", "", func() int32 { panic("aground") })
	s.Method("Wait()", "", func(c *Call) (bool, error) { return true, c.Until(nil) })
	NewEnum[mode](s, "Mode", "", "Slow", "Fast=5")
	NewValueClass[buoy](s, "Buoy", "")
	NewClass(s, "Ship", "", func(s *ship) string { return s.name }, func(_ *Call, name string) (*ship, error) {
		if afloat[name] == nil {
			return nil, errors.New("it has sunk")
		}
		return afloat[name], nil
	}).Get("Name", "", func(s *ship) string { return s.name }).Alias("Title")
	if err := r.Build(); err != nil {
		tb.Fatal(err)
	}
	return r
}

// ask returns a call's value, or its error.
func ask(r *Registry, c *Client, name string, arguments ...string) string {
	call := wire.Call{Service: []byte("Sea"), Procedure: []byte(name)}
	for i, a := range arguments {
		call.Arguments = append(call.Arguments, wire.Argument{Position: uint32(i), Value: []byte(a), Null: a == "flag"})
	}
	p, err := r.Find(&call)
	var result wire.Result
	if err == nil {
		result, err = p.Invoke(&Call{Client: c, Passive: true}, call.Arguments, nil)
	}
	if err != nil {
		return Failure(err).Name + ": " + Failure(err).Description
	}
	if result.Null {
		return "null " + string(result.Value)
	}
	return string(result.Value)
}

func TestCalls(t *testing.T) {
	r, c := sea(t, map[string]*ship{"a": {"a"}}), new(Client)
	const a, b = "\x0a\x09\x0a\x02\x01a\x12\x03\x0a\x01\x07", "\x0a\x04\x0a\x02\x01b"
	for _, tc := range [][]string{ // the answer, or how it starts; the procedure; its arguments
		{"\x01", "Find", "\x01a"},
		{"null \x00", "Find", "\x01z"},
		{"\x01a", "Ship_get_Name", "\x01"},
		{"\x01a", "Ship_get_Title", "\x01"},
		{"\x01", "Same", "\x01"},
		{"\x02", "Buoy", "\x00\x00\x00\x00\x00\x00\xf8\x3f"},
		{a + "\x0a\x06\x0a\x02\x01b\x12\x00", "Table", b + a},
		{"null \x00", "Maybe", "\x00"},
		{"null \x00", "Maybe", "flag"},
		{"\x0a\x01\x01\x0a\x01\x00", "Maybe", "\x0a\x01\x01\x0a\x01\x00"},
		{"\x0a\x01\x01", "Tint", "\x0a\x01\x01"},
		{"\x0a\x01\x01\x0a\x01\x00", "Tint", "\x0a\x01\x01\x0a\x01\x00"},
		{"\x0a", "Mode", "\x0a"},
		{"", "Defaults"},
		{"ArgumentOutOfRangeException: Sea.Mode: mode: 1 is not a Mode", "Mode", "\x02"},
		{"ArgumentException: Sea.Small: n must be of the type int32", "Small", "\x80\x80\x80\x80\x10"},
		{"ArgumentException: Sea.Maybe: pair must be of the type tuple(bool,bool)", "Maybe", "\x0a\x01\x01"},
		{"ArgumentException: Sea.Find needs the argument name", "Find"},
		{"ArgumentException: Sea.Find takes 1 arguments, but was sent one at position 1", "Find", "\x00", "\x00"},
		{"ArgumentNullException: Sea.Ship_get_Name: this cannot be null", "Ship_get_Name", "\x00"},
		{"ArgumentNullException: Sea.Ship_get_Name: this cannot be null", "Ship_get_Name", "flag"},
		{"ArgumentException: Sea.Ship_get_Name: this: no Ship has the id 9", "Ship_get_Name", "\x09"},
		{"ArgumentException: Sea.Ship_get_Name: this: object 2 is a Buoy, not a Ship", "Ship_get_Name", "\x02"},
		{"InvalidOperationException: Crash failed inside Gantry: aground", "Crash"},
		{"InvalidOperationException: a stream or an expression can only read", "Wait"},
		{": Gantry does not have the procedure Sea.Ship_get_Nome", "Ship_get_Nome"},
	} {
		if got := ask(r, c, tc[1], tc[2:]...); got != tc[0] && (!strings.Contains(tc[0], ": ") || !strings.HasPrefix(got, tc[0])) {
			t.Errorf("%q: got %q; want %q", tc[1:], got, tc[0])
		}
	}
}

func TestDefaults(t *testing.T) {
	var got []string
	for _, q := range sea(t, nil).Describe()[0].Procedures[2].Parameters {
		if got = append(got, string(q.Default)); !q.HasDefault || q.DefaultIsNull != (q.Name >= "h") || q.Nullable != q.DefaultIsNull {
			t.Errorf("%+v", q)
		}
	}
	want := []string{"\x00\x00\xc0\x3f", "\x03", "\x01", "\x03x,y", "\x0a", "\x0a\x01\x02\x0a\x01\x04", "", "\x00", "\x00\x00\x00\x00"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestObjectsLastWhileSomeoneHoldsThem(t *testing.T) {
	afloat := map[string]*ship{"a": {"a"}}
	r, first, second := sea(t, afloat), new(Client), new(Client)
	id := ask(r, first, "Find", "\x01a")
	ask(r, first, "Buoy", string(wire.AppendDouble(nil, math.NaN())))
	afloat["a"] = &ship{"a"} // as after a quickload
	if again := ask(r, second, "Find", "\x01a"); again != id {
		t.Errorf("one ship has the ids %x and %x", id, again)
	}
	cleaned := 0
	for range 2 {
		first.OnLeave("key", func(*Call) { cleaned++; panic("in a clean-up") })
	}
	if err := r.Leave(&Call{Client: first}); err == nil || cleaned != 1 || r.Objects() != 1 || len(r.objects.byKey) != 1 {
		t.Errorf("%v; %d clean-ups, %d objects", err, cleaned, r.Objects())
	}
	delete(afloat, "a")
	if got := ask(r, second, "Ship_get_Name", id); got != "InvalidOperationException: Sea.Ship_get_Name: this: it has sunk" {
		t.Error(got)
	}
	second.made = maxMade + 1
	if got := ask(r, second, "Buoy", "12345678"); !strings.Contains(got, "at the limit") {
		t.Errorf("%q", got)
	}
	if err := r.Leave(&Call{Client: second}); err != nil || r.Objects() != 0 {
		t.Errorf("%v; %d objects", err, r.Objects())
	}
}

func TestBuildListsEveryMistake(t *testing.T) {
	r := New()
	s := r.Service("S", 1, "")
	s.Method("A(x, y)", "", echo[bool])
	s.Method("B(x)", "", echo[*ship])
	s.Method("C(x=no)", "", echo[float32])
	s.Get("D", "", func() {})
	s.Method("A(x)", "", echo[chan int])
	err := r.Build()
	for _, want := range []string{"names are [x y]", "is not a class", "x=no", "S.get_D", "registered twice", "no type for chan int"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(uint8(3), "\x0a\x09\x0a\x02\x01a\x12\x03\x0a\x01\x07", "")
	f.Add(uint8(2), "1234", "\x03")
	r := sea(f, map[string]*ship{"a": {"a"}})
	f.Fuzz(func(t *testing.T, n uint8, a, b string) {
		c, p := new(Client), r.Services[0].Procedures[n%9]
		if got := ask(r, c, p.Name, []string{a, b}[:min(2, len(p.Parameters))]...); strings.HasPrefix(got, invalidOperation+": "+p.Name+" failed") {
			t.Error(got)
		}
		r.objects.free(c)
	})
}
