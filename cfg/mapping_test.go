package cfg

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type named struct {
	Name   string `cfg:"name"`
	Hidden int    `cfg:"count"`
}

type tank struct {
	Kind  string  `cfg:"kind,required"`
	Ratio float64 `cfg:"ratio"`
}

func (t *tank) SetDefaults() { t.Ratio = 1 }

// tally is a Loader and Saver that is not a struct.
type tally int

func (c *tally) Load(n *Node) error {
	if *c = tally(len(n.Values)); *c == 0 {
		return errors.New("nothing to count")
	}
	return nil
}

func (c tally) Save(n *Node) {
	for range c {
		n.Add("one", "more")
	}
}

type everything struct {
	named
	At       Pos        `cfg:",pos"`
	On       bool       `cfg:"on|enabled"`
	Count    int8       `cfg:"count"`
	ID       uint64     `cfg:"id,omitempty"`
	Mass     float64    `cfg:"mass,t" range:"0,"`
	Angle    float64    `cfg:"angle,deg,omitempty" range:"0,1.5707963267948966"`
	Share    float32    `cfg:"share,percent,omitempty" range:",0.1"`
	Offset   Vector3    `cfg:"offset,omitempty"`
	Forces   [2]float64 `cfg:"forces,kN,omitempty"`
	Address  netip.Addr `cfg:"address,omitempty"`
	Optional *float64   `cfg:"optional"`
	Tags     []string   `cfg:"tag"`
	Tanks    []tank     `cfg:"TANK"`
	Spare    *tank      `cfg:"SPARE"`
	Curve    FloatCurve `cfg:"curve,omitempty"`
	Tally    tally      `cfg:"TALLY,omitempty"`
	Raw      []*Node    `cfg:"RAW"`
	Untagged int
}

const everythingText = `NAME = a b;
enabled = TRUE;
count = 1
count = 3.0
id = 18446744073709551615
mass = 1.001 ;
Mass = 9
angle = 90
share = 10
offset = (1, -0 .5)
forces = 1e-3,2
address = 127.0.0.1
optional = 0
tag = x
Tag = y
Untagged = 5
TANK { kind = fuel }
TANK { kind = air
ratio = 2 }
SPARE { kind = ore }
curve { key = 0 1 }
TALLY { a = }
RAW { b = 1 }`

func TestUnmarshalThenMarshal(t *testing.T) {
	var got everything
	if err := Unmarshal(mustParse(t, everythingText), &got); err != nil {
		t.Fatal(err)
	}
	want := everything{
		named: named{Name: "a b;"}, At: Pos{"f", 1}, On: true, Count: 3, ID: math.MaxUint64, Mass: 1001, Angle: math.Pi / 2,
		Share: 0.1, Offset: Vector3{1, 0, 0.5}, Forces: [2]float64{1, 2000}, Address: netip.MustParseAddr("127.0.0.1"),
		Optional: new(0.0), Tags: []string{"x", "y"}, Tanks: []tank{{"fuel", 1}, {"air", 2}}, Spare: &tank{"ore", 1},
		Curve: FloatCurve{[]CurveKey{{Y: 1, Auto: true}}}, Tally: 1,
		Raw: []*Node{{Name: "RAW", Values: []Value{{"b", "1", 23}}, Pos: Pos{"f", 23}}},
	}
	sameAddress := cmp.Comparer(func(a, b netip.Addr) bool { return a == b })
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(everything{}, FloatCurve{}), sameAddress); diff != "" {
		t.Error(diff)
	}
	for _, tc := range []struct {
		v    everything
		want string
	}{
		{got, "<name|a b;><on|True><count|3><id|18446744073709551615><mass|1.001><angle|90><share|10><offset|1,-0,0.5>" +
			"<forces|0.001,2><address|127.0.0.1><optional|0><tag|x><tag|y>TANK{<kind|fuel><ratio|1>}TANK{<kind|air><ratio|2>}" +
			"SPARE{<kind|ore><ratio|1>}curve{<key|0 1>}TALLY{<one|more>}RAW{<b|1>}"},
		{everything{Offset: Vector3{Y: math.Copysign(0, -1)}}, "<name|><on|False><count|0><mass|0><offset|0,-0,0>"},
	} {
		n := new(Node)
		if err := Marshal(n, tc.v); err != nil || outline(n) != tc.want {
			t.Errorf("got %s, %v; want %s", outline(n), err, tc.want)
		}
	}
	if err := Marshal(new(Node), &everything{Mass: math.NaN()}); err == nil || !strings.HasPrefix(err.Error(), "mass: ") {
		t.Errorf("NaN: got %v", err)
	}
}

func TestOverlayLeavesTheOriginalAlone(t *testing.T) {
	original := everything{Mass: 5, Tags: []string{"a", "b"}, Tanks: []tank{{"fuel", 1}}, Spare: &tank{"ore", 7}}
	got := original
	if err := Unmarshal(mustParse(t, "tag = c\nSPARE { kind = air }"), &got); err != nil {
		t.Fatal(err)
	}
	if got.Mass != 5 || len(got.Tanks) != 1 || !slices.Equal(got.Tags, []string{"c"}) || *got.Spare != (tank{"air", 7}) {
		t.Errorf("got %+v", got)
	}
	if original.Tags[0] != "a" || original.Spare.Kind != "ore" {
		t.Errorf("the original became %+v", original)
	}
}

func TestUnmarshalErrors(t *testing.T) {
	for text, want := range map[string]string{
		"mass = heavy":          `mass: expected a number, found "heavy"`,
		"mass =":                `mass: expected a number, found ""`,
		"mass = 0x1p2":          "expected a number",
		"mass = 1_0":            "expected a number",
		"mass = 1,5":            "with a point",
		"mass = NaN":            "finite",
		"mass = -Infinity":      "finite",
		"mass = 1e306":          "finite",
		"mass = 1e99999":        "finite",
		"mass = -1":             `expected at least 0 t, found "-1"`,
		"angle = 91":            "expected 0 to 90 deg",
		"share = 11":            "expected at most 10 percent",
		"on = yes":              "expected True or False",
		"count = 1.5":           "expected a whole number",
		"count = 128":           "from -128 to 127",
		"id = -1":               "from 0 to 18446744073709551615",
		"offset = 1,2":          "expected 3 numbers",
		"offset = 1,2,3,4":      "expected 3 numbers",
		"offset = 1,2,z":        "expected 3 numbers",
		"offset = 1,2,inf":      "finite",
		"address = here":        `address: cannot read "here"`,
		"TANK { }":              "TANK needs a value for kind",
		"TALLY { }":             "TALLY: nothing to count",
		"curve { key = 1 2 3 }": `curve key: expected the numbers "x y" or "x y in out", found "1 2 3"`,
	} {
		var e *Error
		err := Unmarshal(mustParse(t, "\n"+text), new(everything))
		if !errors.As(err, &e) || !strings.HasPrefix(e.Error(), "f:2: ") || !strings.Contains(e.Msg, want) {
			t.Errorf("%s: got %v; want %s", text, err, want)
		}
	}
}

func TestBadTargets(t *testing.T) {
	type option struct {
		A float64 `cfg:"a,furlong"`
	}
	type unitOnInt struct {
		A int `cfg:"a,t"`
	}
	type limits struct {
		A int `cfg:"a" range:"1"`
	}
	type unmappable struct {
		A map[int]int `cfg:"a"`
	}
	type twice struct {
		A int `cfg:"a"`
		B int `cfg:"b|a"`
	}
	for _, v := range []any{nil, tank{}, (*tank)(nil), new(int), new(option), new(unitOnInt), new(limits), new(unmappable), new(twice)} {
		if err := Unmarshal(nil, v); err == nil || !strings.HasPrefix(err.Error(), "cfg: ") {
			t.Errorf("%T: got %v", v, err)
		}
	}
	if UnmarshalText("1", new(tank)) == nil || Marshal(new(Node), nil) == nil {
		t.Error("a bad target was accepted")
	}
}

func TestUnknownKeys(t *testing.T) {
	got := fmt.Sprint(UnknownKeys(mustParse(t, "Enabled = 1\nmas = 1\nTANK = 1\nTANK { deep = 1 }\nZZZZZZ { }"), everything{}))
	const want = `[f:2: unknown key "mas" (did you mean "mass"?) ` +
		`f:3: unknown key "TANK" (it is a node: write "{ }" after it, with no "=") f:5: unknown node "ZZZZZZ"]`
	if got != want {
		t.Errorf("got %s", got)
	}
	if got := Keys((*tank)(nil)); !slices.Equal(got, []string{"kind", "ratio"}) {
		t.Errorf("keys: %q", got)
	}
}

func TestNumbersKeepTheirBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := rapid.SampledFrom(append([]unit{{}}, units...)).Draw(t, "unit")
		bits := rapid.SampledFrom([]int{32, 64}).Draw(t, "bits")
		f := rapid.Float64().Draw(t, "f")
		if bits == 32 {
			f = float64(rapid.Float32().Draw(t, "f32"))
		}
		if u.factor != 0 { // only numbers that a file can give are sure to have a text
			var err error
			if f, err = u.parse(FormatFloat(f), bits); err != nil {
				t.Skip("overflow")
			}
		}
		text := u.format(f, bits)
		if got, err := u.parse(text, bits); err != nil || math.Float64bits(got) != math.Float64bits(f) {
			t.Fatalf("%v became %s, then %v, %v", f, text, got, err)
		}
	})
}

func TestTypedNumbersKeepTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := rapid.SampledFrom(units).Draw(t, "unit")
		bits := rapid.SampledFrom([]int{32, 64}).Draw(t, "bits")
		text := FormatFloat(float64(rapid.IntRange(-99999, 99999).Draw(t, "thousandths")) / 1000)
		if f, err := u.parse(text, bits); err != nil || u.format(f, bits) != text {
			t.Fatalf("%s became %s, %v", text, u.format(f, bits), err)
		}
	})
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(everythingText)
	f.Fuzz(func(t *testing.T, text string) {
		n, _, err := Parse("f", []byte(text))
		var first, second everything
		if err != nil || Unmarshal(n, &first) != nil {
			return
		}
		saved, again := new(Node), new(Node)
		if err := errors.Join(Marshal(saved, &first), Unmarshal(saved, &second), Marshal(again, &second)); err != nil {
			t.Fatal(err)
		}
		if outline(saved) != outline(again) {
			t.Errorf("%s became %s", outline(saved), outline(again))
		}
	})
}
