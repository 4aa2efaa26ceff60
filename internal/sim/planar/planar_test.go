package planar

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIndexAgreesWithBruteForce(t *testing.T) {
	type disc struct {
		at     Vec
		radius float64
	}
	random := rand.New(rand.NewPCG(1, 2))
	var ix Index[int]
	for _, count := range []int{0, 1, 5, 3000, 40} {
		draw := func() disc {
			return disc{Vec{random.NormFloat64() * 5000, random.NormFloat64() * 5000}, math.Pow(10, 5*math.Pow(random.Float64(), 3))}
		}
		discs := make([]disc, count)
		ix.Reset()
		for i := range discs {
			discs[i] = draw()
			ix.Add(discs[i].at, discs[i].radius, i)
		}
		ix.Build()
		for range 300 {
			probe := draw()
			var want []int
			for i, d := range discs {
				if d.at.Sub(probe.at).Len() <= d.radius+probe.radius {
					want = append(want, i)
				}
			}
			if got := slices.Sorted(slices.Values(ix.Touching(nil, probe.at, probe.radius))); !slices.Equal(got, want) {
				t.Fatalf("of %d, %+v touches %v; want %v", count, probe, got, want)
			}
		}
	}
}

func TestReach(t *testing.T) {
	for _, c := range []struct {
		from, step Vec
		want       float64
	}{
		{Vec{-10, 0}, Vec{20, 0}, 0.25}, {Vec{-8, 3}, Vec{8, 0}, 0.5}, {Vec{1, 1}, Vec{}, 0},
		{Vec{-10, 6}, Vec{20, 0}, math.Inf(1)}, {Vec{-10, 0}, Vec{4, 0}, math.Inf(1)}, {Vec{-10, 0}, Vec{-9, 0}, math.Inf(1)},
	} {
		if got := Reach(c.from, c.step, 5); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
