package shape

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
)

// maxLength bounds every measure of a piece, in m.
const maxLength = 1e5

// piece is one that is being drawn, with what its neighbours say about it.
type piece struct {
	ig.Piece
	level  mesh.Drive // 0 if it does not move
	plumes []ig.Piece // those that follow it
	whole  *outline
}

// outline is what is known of the whole figure.
type outline struct {
	aircraft bool
	middle   vec
	tops     map[[3]int]float64 // the radius of each round piece, by where its top is
}

// drawers go by kind. They draw in the piece's frame. Any other kind gets its plain shape.
var drawers = map[string]func(pen, *piece){
	"wing": wing, "control": wing, "gear": wheel, "leg": leg, "parachute": parachute, "solar": solar,
	"engine": engine, "intake": intake, "rcs": thrusters, "line": line, "clamp": clamp,
	"locomotive": onRails(locomotive), "hopper": onRails(hopper), "tanker": onRails(tanker), "boxcar": onRails(boxcar),
	"flatcar": onRails(flatcar), "coach": onRails(coach), "bogie": onRails(bogie), "coupler": coupler, "pantograph": pantograph,
}

// Figure draws a vessel. The figure may be anything: unsound pieces are left out, and the error names the first.
func Figure(f *ig.Figure) (m *mesh.Mesh, err error) {
	pieces := f.Pieces
	if len(pieces) > ig.MaxPieces {
		pieces, err = pieces[:ig.MaxPieces], fmt.Errorf("a figure has %d pieces; the limit is %d", len(pieces), ig.MaxPieces)
	}
	var list []piece
	levels := 0
	for i, p := range pieces {
		level := func(*ig.Model) float64 { return 0 }
		if p.Moves != ig.Fixed {
			level = levelAt(levels)
			levels++
		}
		if sound(&p) {
			p.Rot = p.Rot.Unit()
			list = append(list, piece{Piece: p, level: level})
		} else if err == nil {
			err = fmt.Errorf("piece %d of a figure (%.16q) has a measure over %g m, or is not validly turned or mirrored", i, p.Kind, maxLength)
		}
	}
	b, whole, owner := mesh.New(sidesFor(len(list))), outlineOf(list), &piece{}
	for i := range list {
		p := &list[i]
		if p.whole = whole; p.Kind != "plume" {
			owner = p
			continue
		}
		if len(b.Mesh.Plumes) < mesh.MaxPlumes {
			owner.plumes = append(owner.plumes, p.Piece)
		}
		fuel, ok := map[string]mesh.Fuel{"jet": mesh.Jet, "booster": mesh.Solid, "rcs": mesh.Gas}[owner.Kind]
		if !ok {
			fuel = mesh.Liquid
		}
		b.In(p.frame()).Plume(p.Pivot, p.Axis, p.Radius, fuel, p.level)
	}
	for i := range list {
		list[i].draw(b, len(list) > maxDetailed)
	}
	if whole.aircraft {
		AddLamps(b)
	}
	return b.Done(), err
}

// maxDetailed is the number of pieces above which all get their plain shapes.
const maxDetailed = 1500

func sidesFor(pieces int) int {
	switch {
	case pieces <= 80:
		return 24
	case pieces <= 400:
		return 12
	}
	return 8
}

func (p *piece) draw(b pen, plainly bool) {
	if p.Kind == "plume" {
		return
	}
	if b = b.In(p.frame()); p.Moves == ig.Glowing {
		b = b.On(mesh.Bone{Op: mesh.Glow, Ease: 1, Drive: p.level})
	}
	switch draw := drawers[p.Kind]; {
	case plainly && p.Box:
		b.Box(p.Center, p.Size, light)
	case plainly:
		p.axial(b).Lathe(at(0, p.Bottom, white), at(p.Size.X, p.Top, white))
	case draw != nil:
		draw(b, p)
	default:
		body(b, p)
	}
}

func (p *piece) frame() mesh.Affine { return mesh.Placed(p.Pos, p.Rot, p.Mirror) }

// local takes a direction from the figure's frame to the piece's.
func (p *piece) local(d vec) vec { return p.Rot.Unrotate(d).Mul(p.Mirror) }

// axial draws from the foot of a round piece, with z as near to the figure's own as can be, so
// that windows and stripes line up however the part is twisted.
func (p *piece) axial(b pen) pen {
	z := p.local(down).Across(ahead).Unit()
	if z.IsZero() {
		z = down
	}
	return b.In(mesh.Affine{X: ahead, Y: z.Cross(ahead), Z: z, At: p.Center.Along(ahead, -p.Size.X/2)})
}

// end is where the top (+1) or the foot (−1) of a piece is, to the nearest 10 cm.
func (p *piece) end(which float64) [3]int {
	e := p.frame().Point(p.Center.Along(ahead, which*p.Size.X/2)).Scale(10)
	const odd = 0.37 // keeps round measures from the edges of the cells
	return [3]int{int(math.Floor(e.X + odd)), int(math.Floor(e.Y + odd)), int(math.Floor(e.Z + odd))}
}

func outlineOf(list []piece) *outline {
	o := &outline{tops: map[[3]int]float64{}}
	for i := range list {
		p := &list[i]
		o.aircraft = o.aircraft || p.Kind == "jet" || p.Kind == "gear"
		o.middle = o.middle.Along(p.frame().Point(p.Center), 1/float64(len(list)))
		if !p.Box && p.Kind != "plume" {
			o.tops[p.end(1)] = p.Top
		}
	}
	return o
}

func levelAt(i int) mesh.Drive {
	return func(m *ig.Model) float64 {
		if i >= len(m.Levels) {
			return 0
		}
		return float64(m.Levels[i])
	}
}

func sound(p *ig.Piece) bool {
	for _, x := range [...]float64{p.Pos.Len(), p.Center.Len(), p.Root.Len(), p.Pivot.Len(), p.Axis.Len(), p.Size.X, p.Size.Y, p.Size.Z, p.Top, p.Bottom, p.Radius} {
		if !(x >= 0 && x <= maxLength) {
			return false
		}
	}
	q := p.Rot
	return p.Mirror.Abs() == v(1, 1, 1) && math.Abs(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W-1) < 0.01
}

// AddLamps gives an aircraft its navigation and landing lights, at the ends of what has been drawn.
func AddLamps(b pen) {
	var ends [4]vec // left, right, back and front
	for i := range b.Mesh.Vertices {
		corner := &b.Mesh.Vertices[i]
		if op := b.Mesh.Bones[corner.Bone].Op; op == mesh.Spread || op == mesh.Spin { // a canopy or a rotor
			continue
		}
		p := v(float64(corner.Pos[0]), float64(corner.Pos[1]), float64(corner.Pos[2]))
		for k, way := range [...]vec{right.Neg(), right, ahead.Neg(), ahead} {
			if p.Dot(way) > ends[k].Dot(way) {
				ends[k] = p
			}
		}
	}
	b.Frame = mesh.Identity()
	b.Lamp(mesh.Lamp{At: ends[0], Color: 0xFF2010, Bits: ig.NavLights})
	b.Lamp(mesh.Lamp{At: ends[1], Color: 0x20FF60, Bits: ig.NavLights})
	b.Lamp(mesh.Lamp{At: ends[2], Color: 0xFFFFFF, Bits: ig.NavLights, Flashes: true})
	b.Lamp(mesh.Lamp{At: ends[3], Color: 0xFFF2D8, Bits: ig.LandingLights})
}
