package mesh

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Ring is a section across the x axis. Its paint runs to the next ring.
type Ring struct {
	X, Radius float64
	Paint     Paint
	// Trim, if set, paints by the angle from the top (−z) towards the right, in turns of 0…1.
	Trim func(turn float64) Paint
	Z    float64 // of its centre
	Tall float64 // its height ÷ its width; 0 is round
}

// Lathe joins rings into a body, and closes its ends.
func (b Builder) Lathe(rings ...Ring) { b.Solid(b.turned(rings)) }

// Shell is Lathe with open ends.
func (b Builder) Shell(rings ...Ring) { b.Skin(b.turned(rings)) }

func (b Builder) turned(rings []Ring) ([][]geom.Vec, func(int, int) Paint) {
	loops := make([][]geom.Vec, len(rings))
	for k := range loops {
		loops[k] = make([]geom.Vec, b.Sides)
	}
	for i := range b.Sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(b.Sides))
		for k, r := range rings {
			if r.Tall == 0 {
				r.Tall = 1
			}
			loops[k][i] = geom.V(r.X, r.Radius*sin, r.Z-r.Radius*r.Tall*cos)
		}
	}
	return loops, func(k, i int) Paint {
		if trim := rings[k].Trim; trim != nil {
			return trim((float64(i) + 0.5) / float64(b.Sides))
		}
		return rings[k].Paint
	}
}

// Along draws with its origin at a point, and its x axis along a direction.
func (b Builder) Along(from, way geom.Vec) Builder {
	if way = way.Unit(); way.IsZero() {
		way = geom.V(1, 0, 0)
	}
	y := way.Perpendicular().Unit()
	return b.In(Affine{way, y, way.Cross(y), from})
}

// Rod is a cylinder between two points.
func (b Builder) Rod(from, to geom.Vec, radius float64, paint Paint) {
	b.Along(from, to.Sub(from)).Coarse(10).Lathe(Ring{Radius: radius, Paint: paint}, Ring{X: to.Sub(from).Len(), Radius: radius})
}

// Bar is a thin rod with few faces and no ends, for lines and rails.
func (b Builder) Bar(from, to geom.Vec, radius float64, paint Paint) {
	b.Along(from, to.Sub(from)).Coarse(4).Shell(Ring{Radius: radius, Paint: paint}, Ring{X: to.Sub(from).Len(), Radius: radius})
}

// Box is a block along the axes.
func (b Builder) Box(center, size geom.Vec, paint Paint) {
	lo, hi := center.Along(size, -0.5), center.Along(size, 0.5)
	b.Block(paint, Deck{lo.Z, lo.X, hi.X, size.Y / 2, center.Y}, Deck{hi.Z, lo.X, hi.X, size.Y / 2, center.Y})
}

// Deck is a level rectangle: its height, its ends, half its width, and where its middle is across.
type Deck struct{ Z, Back, Front, Half, Y float64 }

// Block joins decks into a body with flat faces.
func (b Builder) Block(paint Paint, decks ...Deck) {
	loops := make([][]geom.Vec, len(decks))
	for i, d := range decks {
		loops[i] = []geom.Vec{geom.V(d.Back, d.Y-d.Half, d.Z), geom.V(d.Front, d.Y-d.Half, d.Z), geom.V(d.Front, d.Y+d.Half, d.Z), geom.V(d.Back, d.Y+d.Half, d.Z)}
	}
	for i := range len(loops) - 1 { // one at a time, so that no bend between them is smoothed
		b.Skin(loops[i:i+2], Plain(paint))
	}
	for _, end := range [][]geom.Vec{loops[0], loops[len(loops)-1]} {
		b.Panel(paint, end[0], end[1], end[2], end[3])
	}
}

// Panel is one flat face with four corners.
func (b Builder) Panel(paint Paint, corners ...geom.Vec) {
	m, first := b.Mesh, uint32(len(b.Mesh.Vertices))
	normal := b.Frame.Normal(corners[2].Sub(corners[0]).Cross(corners[3].Sub(corners[1])))
	for _, p := range corners {
		m.Vertices = append(m.Vertices, b.Vertex(b.Frame.Point(p), normal, paint))
	}
	m.Indices = append(m.Indices, first, first+1, first+2, first, first+2, first+3)
}

// Rib is a section of a wing whose chord runs back along x, and which is thick along z.
type Rib struct {
	Lead         geom.Vec
	Chord, Thick float64
}

// Between is the rib at a share of the way to another.
func (r Rib) Between(to Rib, t float64) Rib {
	return Rib{r.Lead.Along(to.Lead.Sub(r.Lead), t), geom.Lerp(r.Chord, to.Chord, t), geom.Lerp(r.Thick, to.Thick, t)}
}

// Point lies on the chord, at a share of it from the leading edge.
func (r Rib) Point(share float64) geom.Vec { return r.Lead.Sub(geom.V(share*r.Chord, 0, 0)) }

// Foil is the slice of a wing between two ribs and two shares of their chords. Its section is the
// symmetric one of NACA's four-digit series.
func (b Builder) Foil(root, tip Rib, from, to float64, paint Paint) {
	steps := max(2, int(float64(b.Sides)/3*math.Sqrt(to-from)))
	var loops [2][]geom.Vec
	for k, r := range [2]Rib{root, tip} {
		loops[k] = make([]geom.Vec, 2*steps+2)
		for i := range steps + 1 {
			t := float64(i) / float64(steps)
			x := from + (to-from)*t*t // closer together at the nose
			half := geom.V(0, 0, 5*r.Thick*(0.2969*math.Sqrt(x)-x*(0.126+x*(0.3516-x*(0.2843-x*0.1015)))))
			loops[k][i], loops[k][2*steps+1-i] = r.Point(x).Sub(half), r.Point(x).Add(half)
		}
	}
	b.Solid(loops[:], Plain(paint))
}
