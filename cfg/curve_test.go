package cfg

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func TestCurveValues(t *testing.T) {
	for text, points := range map[string][][2]float64{
		"":                              {{1, 0}},
		"key = 2 5":                     {{-9, 5}, {9, 5}},
		"key = 1;\t280\nkey = 0, 320":   {{-1, 320}, {0.25, 310}, {1, 280}, {math.Inf(1), 280}},
		"key = 0 0 9 0\nkey = 2 8 12 9": {{0.5, 0.125}, {1, 1}, {1.5, 3.375}}, // x³
		// Slopes 1, 0 and -1: half-way up is 1/2 + 1/8.
		"key = 0 0\nkey = 1 1\nkey = 2 0": {{0.5, 0.625}, {1, 1}, {1.5, 0.625}},
		"key = 0 0\nkey = 1 1\nkey = 1 7": {{0.5, 0.5}, {1, 1}},
	} {
		var c FloatCurve
		if err := c.Load(mustParse(t, text)); err != nil {
			t.Fatal(err)
		}
		for _, p := range points {
			if got := c.Evaluate(p[0]); got != p[1] {
				t.Errorf("%q at %v: got %v; want %v", text, p[0], got, p[1])
			}
		}
		if n := testing.AllocsPerRun(10, func() { c.Evaluate(math.NaN()) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func TestCurveProperties(t *testing.T) {
	number := rapid.Map(rapid.IntRange(-1e6, 1e6), func(i int) float64 { return float64(i) / 7 })
	rapid.Check(t, func(t *rapid.T) {
		var c FloatCurve
		for _, k := range rapid.SliceOf(rapid.SliceOfN(number, 2, 4)).Draw(t, "keys") {
			if len(k) == 4 {
				c.AddKey(k[0], k[1], k[2], k[3])
			} else {
				c.Add(k[0], k[1])
			}
		}
		want := fmt.Sprint(c.Keys())
		for _, k := range c.Keys() {
			if got := c.Evaluate(k.X); got != k.Y {
				t.Fatalf("at the key %v: %v", k, got)
			}
		}
		n, other := new(Node), c
		c.Save(n)
		other.Add(0.1, 1)
		if fmt.Sprint(c.Keys()) != want || other.Len() != c.Len()+1 {
			t.Fatalf("adding to a copy gave %v and %v", c, other)
		}
		if err := other.Load(n); err != nil || fmt.Sprint(other.Keys()) != want {
			t.Fatalf("saved %s, loaded %v, %v", want, other, err)
		}
	})
}

func BenchmarkCurve(b *testing.B) {
	var c FloatCurve
	for x := range 8 {
		c.Add(float64(x), float64(x*x))
	}
	for b.Loop() {
		c.Evaluate(2.5)
	}
}
