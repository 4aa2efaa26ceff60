package scenery

import (
	"encoding/binary"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func builtIn(t testing.TB, name string) *body.Body {
	t.Helper()
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	system, err := catalog.System(catalog.SystemOf(name, "kerbol"))
	if err != nil {
		t.Fatal(err)
	}
	b, err := system.Body(name)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// keyAt is the tile of a level that holds up.
func keyAt(up geom.Vec, level int) Key {
	k := Key{Level: level}
	for i, f := range faces {
		if up.Dot(f[0]) > up.Dot(faces[k.Face][0]) {
			k.Face = i
		}
	}
	index := func(axis int) int {
		f := faces[k.Face]
		return min(int(math.Ldexp(math.Atan2(up.Dot(f[axis]), up.Dot(f[0]))*4/math.Pi+1, level-1)), 1<<level-1)
	}
	k.X, k.Y = index(1), index(2)
	return k
}

// blob reads what a page is sent, by the offsets that the page uses.
type blob []byte

func (b blob) word(at int) int      { return int(binary.LittleEndian.Uint32(b[at:])) }
func (b blob) float(at int) float64 { return float64(math.Float32frombits(uint32(b.word(at)))) }

func (b blob) point(at int) geom.Vec {
	double := func(at int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b[at:])) }
	return geom.V(double(0)+b.float(at), double(8)+b.float(at+4), double(16)+b.float(at+8))
}

const (
	pointsAt = 56
	treesAt  = pointsAt + 16*33*37 + 8*65*65
	cornerAt = 40
)

func (b blob) meshPoint(x, y int) geom.Vec { return b.point(pointsAt + 16*(33*y+x)) }

var builder Builder

func tile(s *Scenery, k Key) blob { return builder.AppendTile(nil, s, k) }

func height(b *body.Body, pos geom.Vec) float64 {
	altitude, up := b.Locate(pos)
	return altitude - b.Terrain.Height(up)
}

func TestFinestTilesLieOnTheGroundThatWheelsMeet(t *testing.T) {
	for _, name := range []string{"Kerbin", "Mun", "Earth"} {
		s := New(&ig.World{Body: builtIn(t, name)})
		for i := range 6 {
			b := tile(s, keyAt(body.Up(float64(i)/2-1.2, float64(i)*1.1), s.woodLevel+subLevels))
			for j := range 33 * 33 {
				if h := height(s.body, b.meshPoint(j%33, j/33)); math.Abs(h) > 0.001 {
					t.Fatalf("%s, tile %d: point %d is %.4f m off the ground", name, i, j, h)
				}
			}
		}
	}
}

func TestNeighboursShareTheirEdgeAcrossTheCube(t *testing.T) {
	s := New(&ig.World{Body: builtIn(t, "Mun")})
	for _, pair := range [][2]Key{{{0, 3, 2, 5}, {0, 3, 3, 5}}, {{0, 6, 63, 9}, {1, 6, 0, 9}}, {{3, 0, 0, 0}, {0, 0, 0, 0}}} {
		left, right := tile(s, pair[0]), tile(s, pair[1])
		for y := range 33 {
			// A float32 keeps 24 bits of the distance from a tile's centre.
			if gap := left.meshPoint(32, y).Sub(right.meshPoint(0, y)).Len(); gap > s.width(pair[0].Level)/(1<<22) {
				t.Fatalf("%v: a gap of %g m at row %d", pair, gap, y)
			}
		}
	}
}

// A crack shows where a tile's edge stands above its neighbour's by more than its skirt hangs down.
func TestSkirtsCloseTheGapToAnotherLevel(t *testing.T) {
	s := New(&ig.World{Body: builtIn(t, "Mun")})
	for level := 1; level < s.woodLevel+subLevels; level++ {
		k := keyAt(body.Up(0.3, 0.1*float64(level)-0.6), level)
		k.X = min(k.X, 1<<level-2)
		coarse, fine := tile(s, k), tile(s, Key{k.Face, level + 1, 2*k.X + 2, 2 * k.Y})
		for y := range 33 {
			low, t8 := y/8*4, float64(y%8)/8 // the coarse one at its coarsest stride
			a, b := coarse.meshPoint(32, low), coarse.meshPoint(32, low+4)
			edge, own := a.Along(b.Sub(a), t8), fine.meshPoint(0, y)
			coarseSkirt, fineSkirt := a.Sub(coarse.meshPoint(low, 36)).Len(), own.Sub(fine.meshPoint(y, 35)).Len()
			if step := edge.Len() - own.Len(); step > coarseSkirt || -step > fineSkirt {
				t.Errorf("level %d, row %d: a step of %.1f m, with skirts of %.1f and %.1f", level, y, step, coarseSkirt, fineSkirt)
			}
		}
	}
}

func TestHalf(t *testing.T) {
	for v, want := range map[float64]uint16{0: 0, 1: 0x3C00, -2: 0xC000, 0.333251953125: 0x3555, 65504: 0x7BFF, 1e9: 0x7BFF, -1e-9: 0x8000} {
		if got := half(v); got != want {
			t.Errorf("%g: got %#x, want %#x", v, got, want)
		}
	}
}

// railway is a straight line to the east, some way above the ground.
func railway(b *body.Body, latitude, longitude, length, above float64) (line []geom.Vec) {
	for d := 0.0; d <= length; d += 50 {
		up := body.Up(latitude, longitude+d/b.Radius)
		line = append(line, b.Place(up, b.Terrain.Height(up)+above))
	}
	return line
}

func TestTreesStandOnTheGroundAndClearOfTheLine(t *testing.T) {
	kerbin := builtIn(t, "Kerbin")
	const latitude, longitude = 0.012, -1.305
	s := New(&ig.World{Body: kerbin, Tracks: [][]geom.Vec{railway(kerbin, latitude, longitude, 9000, 1)}})
	trees := 0
	for i := 1; i < 8; i++ {
		b := tile(s, keyAt(body.Up(latitude, longitude+float64(i)*1000/kerbin.Radius), s.woodLevel))
		if len(b) != treesAt+16*b.word(48) {
			t.Fatalf("%d bytes for %d trees", len(b), b.word(48))
		}
		for at := treesAt; at < len(b); at += 16 {
			trees++
			pos := b.point(at)
			if aside := math.Abs(math.Asin(pos.Unit().Z)-latitude) * kerbin.Radius; aside < lineClearing-0.1 || math.Abs(height(kerbin, pos)) > 0.01 {
				t.Fatalf("a tree is %.1f m from the line and %.2f m off the ground", aside, height(kerbin, pos))
			}
		}
	}
	if trees < 500 {
		t.Errorf("only %d trees", trees)
	}
}

func TestTrackRunsFromItsRailsDownToTheGround(t *testing.T) {
	kerbin := builtIn(t, "Kerbin")
	for _, above := range []float64{0.6, 8, 30} {
		s := New(&ig.World{Body: kerbin, Tracks: [][]geom.Vec{railway(kerbin, 0.01, -1.305, 1000, above)}})
		b := blob(s.AppendProp(nil, len(s.sites)+1))
		lowest, heads := math.Inf(1), 0
		for at := cornerAt; at < cornerAt+vertexSize*b.word(24); at += vertexSize {
			h := height(kerbin, b.point(at))
			if lowest = min(lowest, h); b[at+19] == byte(shiny>>24) {
				if heads++; math.Abs(h-above) > 0.02 {
					t.Fatalf("%g m up: a rail's head is at %.3f m", above, h)
				}
			}
		}
		if lowest > 0 || heads == 0 || b.word(28) == 0 {
			t.Errorf("%g m up: it reaches down to %.2f m, with %d corners of rail and %d ends of wire", above, lowest, heads, b.word(28))
		}
	}
}

func TestAnyLineMakesWholeProps(t *testing.T) {
	mun := builtIn(t, "Mun")
	rapid.Check(t, func(t *rapid.T) {
		var line []geom.Vec
		for _, v := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1e-9, 3, -40, 90, 1e30, math.NaN()}), 0, 6).Draw(t, "line") {
			line = append(line, geom.V(mun.Radius, v, 0))
		}
		s := New(&ig.World{Body: mun, Tracks: [][]geom.Vec{line}})
		for i, bounds := range s.Plan().Props {
			b := blob(s.AppendProp(nil, i))
			if len(b) != cornerAt+vertexSize*(b.word(24)+b.word(28))+lampSize*b.word(32) || !(bounds[3] < 2*stretchLength) {
				t.Fatalf("prop %d has %d bytes and bounds %v", i, len(b), bounds)
			}
		}
	})
}

func TestGlideSlopeLampsStraddleThreeDegrees(t *testing.T) {
	s := New(&ig.World{Body: builtIn(t, "Kerbin")})
	b := blob(s.AppendProp(nil, 1))
	var angles []float64
	for at := len(b) - lampSize*b.word(32); at < len(b); at += lampSize {
		if beam(b[at+27]) == glideSlope {
			aim := geom.V(b.float(at+12), b.float(at+16), b.float(at+20))
			angles = append(angles, 90-aim.Angle(b.point(at))/geom.Degree)
		}
	}
	if len(angles) != 8 {
		t.Fatalf("%d lamps", len(angles))
	}
	for i, got := range angles {
		if want := [4]float64{3.5, 3.1667, 2.8333, 2.5}[i%4]; math.Abs(got-want) > 0.001 {
			t.Errorf("lamp %d is aimed at %.4f°, want %g°", i, got, want)
		}
	}
}
