package vary

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func mustParse(t rapid.TB, texts ...string) Set {
	set, err := ParseAll(texts)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return set
}

func numbers(t *testing.T, text string, runs int) []float64 {
	set, list := mustParse(t, text), make([]float64, runs)
	for i := range list {
		var err error
		if list[i], err = strconv.ParseFloat(set.Values(1, i+1)[0], 64); err != nil {
			t.Fatal(err)
		}
	}
	return list
}

func TestListsAndRanges(t *testing.T) {
	for text, want := range map[string]string{
		"a=5": "5", "a=1,2, 3": "1 2 3", "a=[x,'y']": "x y", " 'a = list(0,true)' ": "0 true", "a=1..4": "1 2 3 4",
		"a=0..0.3:0.1": "0 0.1 0.2 0.3", "a=-0.3..0.1:0.1": "-0.3 -0.2 -0.1 0 0.1", "a=10..0:5": "10 5 0", "a=10..0:-5": "10 5 0",
		"a=Range (0, 10, 4)": "0 4 8", "a=3..3": "3", "a=../x.craft,y": "../x.craft y", "a=1e3..2e3:500": "1000 1500 2000",
	} {
		set := mustParse(t, text)
		var got []string
		for run := range set.Combinations() {
			got = append(got, set.Values(1, run+1)...)
		}
		if strings.Join(got, " ") != want || set[0].Name != "a" {
			t.Errorf("%s gave %s the values %q; want %s", text, set[0].Name, got, want)
		}
	}
}

func TestRunsGoThroughEveryCombinationAndRoundAgain(t *testing.T) {
	set := mustParse(t, "a=1,2", "r=uniform(7,7)", "b=x,y,z")
	var got []string
	for run := 1; run <= 7; run++ {
		got = append(got, strings.Join(set.Values(1, run), ""))
	}
	if want := "17x 27x 17y 27y 17z 27z 17x"; strings.Join(got, " ") != want || set.Combinations() != 6 {
		t.Errorf("%d combinations, %v; want 6, %s", set.Combinations(), got, want)
	}
}

func TestSlipsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"a": "NAME=VALUES", "=1": "NAME=VALUES", "a=": "missing", "a=1,,2": "missing", "a=unifrom(0,1)": `did you mean "uniform"`,
		"a=uniform(0,5,1,5)": "point for decimals", "a=uniform(2,1)": "swap", "a=uniform(0,20m)": "plain number", "a=uniform(0,": "double quotes",
		"a=uniform(0,NaN)": "plain number", "a=normal(0,-1)": "negative", "a=normal(0,1,9,10)": "almost none", "a=normal(0,0,1,2)": "almost none",
		"a=0:5:20": "FIRST..LAST:STEP", "a=0..1:0": "cannot be 0", "a=0..0.5": "shorter", "a=0..1e9": "longer step", "a=1..": "missing",
		"a=integer(0,0.5)": "whole", "a*=x,y": "takes numbers", "a=" + strings.Repeat("1,", maxText): "limit",
		"a=1 A=2": "twice", "a=1..2000 b=1..2000": "combinations",
	} {
		if _, err := ParseAll(strings.Fields(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: %v; want %q", text, err, want)
		}
	}
}

// Python's hashlib and statistics.NormalDist gave these, by the recipe in docs/sweeps.md.
func TestDrawsNeverChange(t *testing.T) {
	got := mustParse(t, "wind.speed=uniform(0,20)", "Mass=normal(100,5)", "n=integer(1,1000)", "c=choice(a,b,c)").Values(42, 317)
	if want := []string{"19.2771288811", "91.9535790055", "18", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestValuesDependOnlyOnSeedRunAndName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, run := rapid.Int64().Draw(t, "seed"), rapid.IntRange(1, MaxRuns).Draw(t, "run")
		alone := mustParse(t, "a=uniform(0,1)")
		want := alone.Values(seed, run)[0]
		among := mustParse(t, "l=1..7", "b=uniform(0,1)", "A=uniform(0,1)").Values(seed, run)
		if among[2] != want || among[1] == want || alone.Values(seed+1, run)[0] == want || alone.Values(seed, run+1)[0] == want {
			t.Fatalf("alone it is %s, and among others %q", want, among)
		}
	})
}

// The Kolmogorov-Smirnov distance from each closed-form distribution is within its 0.1 % critical value.
func TestDistributions(t *testing.T) {
	const runs = 10000
	phi := func(z float64) float64 { return (1 + math.Erf(z/math.Sqrt2)) / 2 }
	for text, below := range map[string]func(float64) float64{
		"u=uniform(-3,5)":   func(x float64) float64 { return (x + 3) / 8 },
		"n=normal(10,2)":    func(x float64) float64 { return phi((x - 10) / 2) },
		"t=normal(1,2,0,3)": func(x float64) float64 { return (phi((x-1)/2) - phi(-0.5)) / (phi(1) - phi(-0.5)) },
	} {
		sample, distance := numbers(t, text, runs), 0.0
		slices.Sort(sample)
		for i, x := range sample {
			distance = max(distance, below(x)-float64(i)/runs, float64(i+1)/runs-below(x))
		}
		if distance > 1.95/math.Sqrt(runs) || below(sample[0]) < 0 || below(sample[runs-1]) > 1 {
			t.Errorf("%s: distance %g, from %g to %g", text, distance, sample[0], sample[runs-1])
		}
	}
	for _, text := range []string{"i=integer(-1,2)", "c=choice(-1,0,1,2)"} {
		counts := map[float64]float64{}
		for _, x := range numbers(t, text, runs) {
			counts[x]++
		}
		for x := -1.0; x <= 2; x++ {
			if len(counts) != 4 || math.Abs(counts[x]-runs/4) > 4*math.Sqrt(runs*3/16) {
				t.Fatalf("%s: %v", text, counts)
			}
		}
	}
	a, b, sum := numbers(t, "a=normal(0,1)", runs+1), numbers(t, "b=normal(0,1)", runs), [2]float64{}
	for i := range runs {
		sum[0], sum[1] = sum[0]+a[i]*b[i], sum[1]+a[i]*a[i+1]
	}
	if max(math.Abs(sum[0]), math.Abs(sum[1])) > 4*math.Sqrt(runs) {
		t.Errorf("names correlate by %g, and runs by %g", sum[0]/runs, sum[1]/runs)
	}
}

func FuzzParse(f *testing.F) {
	for _, values := range []string{"uniform(0,1)", "normal(0,1,-1,1e100)", "integer(1,6)", "choice(a,b)", "0..1:0.1", "[1,2]"} {
		f.Add(fmt.Sprint("a=", values), 7)
	}
	f.Fuzz(func(t *testing.T, text string, run int) {
		set, err := ParseAll([]string{text})
		if err != nil {
			return
		}
		value := set.Values(1, int(uint(run)%MaxRuns)+1)[0]
		if x, err := strconv.ParseFloat(value, 64); set[0].Words == nil && (err != nil || x-x != 0) {
			t.Errorf("%q gave %q", text, value)
		}
	})
}
