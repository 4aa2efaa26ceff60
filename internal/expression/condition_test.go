package expression

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

var errUnknown = errors.New("no such signal")

var world = map[string]signal.Value{
	"time":                                   signal.Num(12),
	"orbit.periapsis":                        signal.Num(12345.6),
	"orbit.apoapsis":                         signal.Num(math.Inf(1)),
	"vessel.situation":                       signal.Str("flying"),
	"control.sas":                            signal.Flag(true),
	"control.stage":                          {Kind: signal.Event},
	"part.4293484948.ModuleEnginesFX.thrust": signal.Num(5),
	"resource.Größe.max":                     signal.Num(3),
	"a-b":                                    signal.Num(7),
	"let":                                    signal.Num(1),
	"gone.number":                            signal.Num(0),
	"gone.text":                              signal.Str(""),
	"gone.flag":                              signal.Flag(false),
}

func resolve(name string) (signal.Kind, func() signal.Value, error) {
	v, ok := world[name]
	if !ok {
		return 0, nil, fmt.Errorf("%w: %s", errUnknown, name)
	}
	kind := v.Kind
	if strings.HasPrefix(name, "gone.") {
		v = signal.Value{}
	}
	return kind, func() signal.Value { return v }, nil
}

func mustCompile(tb testing.TB, src string) *Condition {
	tb.Helper()
	c, err := Compile(src, resolve)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

var holding = []string{
	"time == 12", " time>=12&&time<=12\n", "time != 13", "11 < time < 13", "time == 1.2e+1", "time > .5",
	"orbit.apoapsis > 1e300", "orbit.periapsis < 70_000", "part.4293484948.ModuleEnginesFX.thrust == 5",
	`vessel.situation == "flying"`, "vessel.situation != 'a = `b` \\' c'", "vessel.situation in ['landed', 'flying']",
	"time not in [1, 2]", "not (time in [1, 2])", "time in [1, 6 * 2]",
	"`a-b` == 7", "true and`a-b`==7", `signal("a-b") == signal('a-b')`, "let == 1",
	"'é' != 'ü' and resource.Größe.max == 3 and time == 12",
	"control.sas", "control.sas == True AND NOT false", "!control.sas || time > 1",
	"1 + 2 * 3 == 7", "7 / 2 == 3.5", "time-2 == 10", "7.5 % 2 == 1.5", "-2 ^ 2 == -4", "2 ** 3 == +8", "1 / 0 > 1e300",
	"abs(-3) == 3", "min(3, 1, 2) == 1", "MAX (3, time) == 12", "floor(-1.5) == -2", "ceil(1.2) == 2", "round(2.5) == 3", "sqrt(16) == 4",
	"gone.number > 0 or time == 12", "not (gone.number > 0)", "not gone.flag", "not (gone.number in [1])",
}

var failing = []string{
	"time < 12", "time > 12", "time != 12", "1 < time < 2", "time in [1]", "time not in [1, 12]", "true and false", "false or false",
	"vessel.situation == 'Flying'", "vessel.situation not in ['flying']", "sqrt(-1) != 0",
	"gone.number == 0", "gone.number != 0", "gone.number < 1", "gone.number >= 0", "gone.number ^ 0 == 1",
	"max(gone.number, 1) > 0", "gone.number not in [1]", "gone.number + 1 not in [5]", "gone.text == ''", "gone.text != 'x'",
	"gone.text not in ['x']", "gone.flag", "gone.flag == false", "gone.flag != true",
}

func TestEval(t *testing.T) {
	for want, sources := range map[bool][]string{true: holding, false: failing} {
		for _, src := range sources {
			c := mustCompile(t, src)
			if got, err := c.Eval(); got != want || err != nil {
				t.Errorf("%s: got %v, %v", src, got, err)
			}
			if n := testing.AllocsPerRun(10, func() { _, _ = c.Eval() }); n != 0 {
				t.Errorf("%s: %v allocations", src, n)
			}
		}
	}
}

var refused = map[string]string{
	"":                             "it is empty",
	"time = 12":                    `use "=="`,
	"time => 12":                   `write ">="`,
	"time > 1 & true":              `use "and"`,
	"time":                         "must be true or false, but it is a number",
	"time >":                       "ends too soon",
	"time time.x > 1":              "`time.x > 1` is not expected",
	"time > 70km":                  "without units",
	"time > 70,000":                "write numbers as 70000",
	"(time > 1":                    "bracket is not closed",
	"time > 1)":                    "`)` is not expected",
	"'a == 1":                      "quote ' is not closed",
	"vessel.situation == “a”":      "straight quotes",
	"vessel.situation == flying":   "if it is text, write 'flying'",
	"vessel.situation == 1":        "vessel.situation (text) cannot be compared with 1 (a number)",
	"time in [1, 'a']":             `cannot be compared with "a"`,
	"vessel.situation > 'a'":       `">" needs a number, not vessel.situation (text)`,
	"time and true":                `"and" needs true or false, not time`,
	"-control.sas == 1":            `"-" needs a number`,
	"not time > 1":                 "in brackets",
	"time in 1 .. 9":               "needs a list",
	"control.stage":                "is an event",
	"now() > 1":                    "no function now",
	"all([1], true)":               "no function all",
	"abs(1, 2) > 1":                "needs one number",
	"abs('a') > 1":                 "needs a number",
	"min(1) > 1":                   "two numbers or more",
	"signal(time) > 1":             "one name in quotes",
	"[1] == [1]":                   "only arithmetic",
	"true ? true : false":          `"?" is not expected`,
	strings.Repeat("(", 65):        "limit of 64",
	strings.Repeat("1+", 3e3):      "limit of 4096",
	strings.Repeat("!", 4e3) + "1": "needs true or false",
}

func TestCompileErrors(t *testing.T) {
	for src, want := range refused {
		if _, err := Compile(src, resolve); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v; want %q", src, err, want)
		}
	}
	if _, err := Compile("nope > 1", resolve); !errors.Is(err, errUnknown) {
		t.Errorf("the resolver's error was lost: %v", err)
	}
}

func TestExplain(t *testing.T) {
	const src = "1 < orbit.periapsis < 2 or vessel.situation == 'x' or gone.flag or control.sas"
	const want = `orbit.periapsis = 12345.6, vessel.situation = "flying", gone.flag has no value, control.sas = true`
	if c := mustCompile(t, src); c.Explain() != want || c.String() != src {
		t.Errorf("got %s for %s", c.Explain(), c)
	}
}

func TestEvalReadsAfresh(t *testing.T) {
	var now signal.Value
	c, err := Compile("x > 1 or true", func(string) (signal.Kind, func() signal.Value, error) {
		return signal.Number, func() signal.Value { return now }, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	now = signal.Str("2")
	if got, err := c.Eval(); got || err == nil {
		t.Errorf("with the wrong kind: got %v, %v", got, err)
	}
	now = signal.Num(2)
	if got, err := c.Eval(); !got || err != nil {
		t.Errorf("with the right kind again: got %v, %v", got, err)
	}
}

func TestArithmeticMatchesGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.Float64Range(-1e6, 1e6), 3, 3).Draw(t, "x")
		src := fmt.Sprintf("%v - %v * time / 7 - abs(%v) == %v", x[0], x[1], x[2], x[0]-x[1]*12/7-math.Abs(x[2]))
		c, err := Compile(src, resolve)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := c.Eval(); !got {
			t.Fatalf("%s is false", src)
		}
	})
}

func FuzzCompile(f *testing.F) {
	for _, src := range append(holding, failing...) {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		if c, err := Compile(src, resolve); err == nil {
			if _, err := c.Eval(); err != nil {
				t.Errorf("%q compiled, then failed: %v (%s)", src, err, c.Explain())
			}
		}
	})
}

func BenchmarkEval(b *testing.B) {
	c := mustCompile(b, `orbit.periapsis > 1 && vessel.situation == "flying"`)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = c.Eval()
	}
}
