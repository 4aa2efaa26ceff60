package terrain_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

type ray struct{ from, to geom.Vec }

// above is the point a height over the ground.
func above(b *body.Body, up geom.Vec, height float64) geom.Vec {
	return b.Place(up, b.Terrain.Height(up)+height)
}

// randomRay is in turn a sight line between two low points, a ray that skims the slope that it starts on,
// one in any direction, and one that plunges from high up.
func (a area) randomRay(r *rand.Rand, kind int) ray {
	b, up := a.body, a.point(r)
	level, length := toward(up, 2*math.Pi*r.Float64()), min(200+1300*r.Float64(), b.Radius/50)
	if r.IntN(40) == 0 {
		length *= 8
	}
	switch kind % 4 {
	case 0:
		return ray{above(b, up, 1+60*r.Float64()), above(b, up.Along(level, length/b.Radius).Unit(), 60*r.Float64())}
	case 1:
		_, normal := new(terrain.Probe).Surface(b.Terrain, up)
		from := above(b, up, 0.02+r.Float64())
		return ray{from, from.Along(level.Across(normal).Unit().Along(normal, 0.01*r.NormFloat64()), length)}
	case 2:
		from := above(b, up, 300*r.Float64()-5)
		return ray{from, from.Along(geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Unit(), length)}
	}
	target, back := above(b, up, 0), up.Along(level, 2*r.Float64()*r.Float64()).Unit()
	return ray{target.Along(back, length), target.Along(back, 50*r.NormFloat64())}
}

// The march knows only Height. Cast may differ from it where a ray passes within tolerance of the ground.
func TestCastAgreesWithAMarch(t *testing.T) {
	const stride, tolerance, rays = 1.0, 0.05, 1000 // m, m, and in each of ten areas
	for _, a := range areas() {
		t.Run(a.name, func(t *testing.T) {
			r, b := rand.New(rand.NewPCG(1, 2)), a.body
			var probe terrain.Probe
			var hits, grazes, differ int
			var worst float64
			for n := range rays {
				ray := a.randomRay(r, n)
				length, dir := ray.to.Sub(ray.from).Len(), ray.to.Sub(ray.from).Unit()
				gap := func(t float64) float64 {
					altitude, up := b.Locate(ray.from.Along(dir, t))
					return altitude - probe.Height(b.Terrain, up)
				}
				distance, normal, hit := b.Cast(ray.from, ray.to)
				if !hit {
					distance = length
				}
				least := math.Inf(1)
				for s := 0.0; s < distance; s += stride {
					least = min(least, gap(s))
				}
				last := gap(distance)
				miss := max(0, -least, -last)
				if hit && distance == 0 {
					miss = max(0, last)
				} else if hit {
					miss = max(miss, last)
				}
				if worst = max(worst, miss); miss > tolerance {
					t.Fatalf("ray %d, %v: hit %t at %.3f m, where it is %.3f m up; before that the march comes within %.3f m", n, ray, hit, distance, last, least)
				}
				if hit && distance > 0 && (math.Abs(normal.Len()-1) > 1e-9 || normal.Dot(dir) > 0.01) {
					t.Fatalf("ray %d: the normal %v does not face %v", n, normal, dir)
				}
				hits, grazes, differ = hits+count(hit), grazes+count(!hit && least < 1), differ+count(!hit && min(least, last) < 0)
			}
			t.Logf("%d hit, %d missed by under 1 m, %d missed but the march hit; at worst %.1f mm apart", hits, grazes, differ, 1000*worst)
			if hits < rays/5 || hits > rays*9/10 || grazes < rays/50 || differ > 0 {
				t.Error("the rays are too easy, or too many differ")
			}
		})
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestCastAgainstClosedForms(t *testing.T) {
	jool := builtIn("Jool") // a bare sphere
	const r = 6e6
	for _, tc := range []struct {
		name     string
		from, to geom.Vec
		want     float64 // or -1 for a miss
	}{
		{"straight down from afar", geom.V(1e10, 0, 0), geom.V(0, 0, 0), 1e10 - r},
		{"a chord", geom.V(-2*r, 0.6*r, 0), geom.V(2*r, 0.6*r, 0), 1.2 * r},
		{"just under the horizon", geom.V(-1e5, 0, r-0.5), geom.V(1e5, 0, r-0.5), 1e5 - math.Sqrt(r-0.25)},
		{"just over it", geom.V(-1e5, 0, r+0.01), geom.V(1e5, 0, r+0.01), -1},
		{"along an edge of the cube", geom.V(r+1, r+1, -1e6*math.Sqrt2).Scale(1 / math.Sqrt2), geom.V(r+0.5, r+0.5, 1e6*math.Sqrt2).Scale(1 / math.Sqrt2), -1},
		{"too short", geom.V(r+10, 0, 0), geom.V(r+0.1, 0, 0), -1},
		{"away", geom.V(r+0.5, 0, 0), geom.V(2*r, 0, 0), -1},
		{"from underground", geom.V(r-1, 0, 0), geom.V(2*r, 0, 0), 0},
		{"from the centre", geom.V(0, 0, 0), geom.V(2*r, 0, 0), 0},
		{"a point in the air", geom.V(r+0.5, 0, 0), geom.V(r+0.5, 0, 0), -1},
		{"a point underground", geom.V(r-1, 0, 0), geom.V(r-1, 0, 0), 0},
		{"not a number", geom.V(math.NaN(), 0, 0), geom.V(0, 0, 0), -1},
		{"endless", geom.V(2*r, 0, 0), geom.V(math.Inf(-1), 0, 0), -1},
	} {
		got, normal, hit := jool.Cast(tc.from, tc.to)
		if !hit {
			got = -1
		} else {
			near(t, tc.name+": normal", normal.Len(), 1, 1e-12)
		}
		near(t, tc.name, got, tc.want, 1e-3)
	}
}

// The normal is checked against the ground's own points, so that it covers the flattening too.
func TestNormalIsSquareToTheGround(t *testing.T) {
	for _, a := range areas()[:9] {
		r, b, creases := rand.New(rand.NewPCG(3, 4)), a.body, 0
		for range 200 {
			up := a.point(r)
			_, normal := new(terrain.Probe).Surface(b.Terrain, up)
			step := toward(up, 7*r.Float64()).Scale(0.005 / b.Radius)
			along := above(b, up.Add(step).Unit(), 0).Sub(above(b, up.Sub(step).Unit(), 0)).Unit()
			_, struck, _ := b.Cast(above(b, up, 10), above(b, up, -10))
			creases += count(math.Abs(along.Dot(normal)) > 1e-4 || struck.Sub(normal).Len() > 1e-4)
		}
		if creases > 1 {
			t.Errorf("%s: %d normals of 200 are off", a.name, creases)
		}
	}
}

// The two places want the same slots of the cache, so goroutines keep taking each other's tiles away.
func TestCastDoesNotDependOnTheCache(t *testing.T) {
	shared, r := builtIn("Kerbin"), rand.New(rand.NewPCG(5, 6))
	var rays []ray
	for n := range 60 {
		latitude := math.Atan(float64(n%2)*128*16/15008*math.Sin(79.4*geom.Degree)) / geom.Degree
		rays = append(rays, area{"", shared, latitude, -79.4, 0.1}.randomRay(r, n/2))
	}
	want, alone := make([]float64, len(rays)), builtIn("Kerbin")
	for i, ray := range rays {
		want[i], _, _ = alone.Cast(ray.from, ray.to)
	}
	var group sync.WaitGroup
	for range 4 {
		order := r.Perm(len(rays))
		group.Go(func() {
			for _, i := range order {
				got, _, _ := shared.Cast(rays[i].from, rays[i].to)
				near(t, "distance", got, want[i], 0)
				_, up := shared.Locate(rays[i].from)
				near(t, "height", shared.Terrain.Height(up), alone.Terrain.Height(up), 0)
			}
		})
	}
	group.Wait()
}

// sightLines are 10 km long, between points from 2 to most metres above the ground.
func (a area) sightLines(most float64) []ray {
	r, rays := rand.New(rand.NewPCG(7, 8)), make([]ray, 1<<13)
	for i := range rays {
		up, b := a.point(r), a.body
		from := above(b, up, 2+(most-2)*r.Float64())
		to := above(b, up.Along(toward(up, 2*math.Pi*r.Float64()), 10000/b.Radius).Unit(), 2+(most-2)*r.Float64())
		rays[i] = ray{from, from.Along(to.Sub(from).Unit(), 10000)}
	}
	return rays
}

func BenchmarkCast10km(b *testing.B) {
	kerbin := builtIn("Kerbin")
	for _, tc := range []struct {
		area
		most  float64
		clear bool // only rays that go the whole way
	}{
		{area{"mountains", kerbin, 0, -79.4, 2}, 600, false},
		{area{"hills", kerbin, 0, -85, 2}, 150, false},
		{area{"skimming", kerbin, 0, -85, 2}, 40, true},
		{area{"heightMap", builtIn("Earth", grid(46, 7, 0.5, 1801, alps)), 46.25, 7.25, 0.2}, 800, false},
	} {
		b.Run(tc.name, func(b *testing.B) {
			rays, hits, metres := tc.sightLines(tc.most), 0, 0.0
			rays = slices.DeleteFunc(rays, func(r ray) bool { _, _, hit := tc.body.Cast(r.from, r.to); return hit && tc.clear })
			for _, ray := range rays {
				distance, _, hit := tc.body.Cast(ray.from, ray.to)
				hits, metres = hits+count(hit), metres+distance+10000*float64(count(!hit))
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				ray := &rays[i%len(rays)]
				tc.body.Cast(ray.from, ray.to)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "rays/s")
			b.ReportMetric(100*float64(hits)/float64(len(rays)), "%hit")
			b.ReportMetric(metres/float64(len(rays)), "m/ray")
		})
	}
}

// BenchmarkCastCold crosses new ground with every ray, so it times the making of tiles.
func BenchmarkCastCold(b *testing.B) {
	a := area{"", builtIn("Kerbin"), 20, 60, 60}
	rays := a.sightLines(600)
	for i := 0; b.Loop(); i++ {
		a.body.Cast(rays[i%len(rays)].from, rays[i%len(rays)].to)
	}
}

func BenchmarkHeight(b *testing.B) {
	for name, stride := range map[string]float64{"nearby": 1, "anew": 100} { // m
		b.Run(name, func(b *testing.B) {
			g, up := builtIn("Kerbin").Terrain, at(0, -79.4)
			for i := 0; b.Loop(); i++ {
				g.Height(up.Along(geom.V(0, 0, 1), float64(i%300)*stride/6e5).Unit())
			}
		})
	}
}
