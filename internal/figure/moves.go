package figure

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

const (
	flapAngle  = 35 * geom.Degree // when fully out
	flapChord  = 0.25             // a flap's share of its wing's
	canopyDrag = 1.5              // the coefficient by which a drag area gives a canopy's size
)

// find returns the part's first enabled module that is a T.
func find[T any](p *part.Part) (T, bool) {
	for _, m := range p.Modules {
		if t, ok := m.(T); ok && m.Common().Enabled {
			return t, true
		}
	}
	var none T
	return none, false
}

// direction and point go from the assembly's frame to the part's.
func direction(p *part.Part, v geom.Vec) geom.Vec { return p.Rot.Unrotate(v).Mul(p.Mirror) }
func point(p *part.Part, v geom.Vec) geom.Vec     { return direction(p, v.Sub(p.Pos)) }

// animate says how a part's piece moves, and returns the source of its level, or nil.
func animate(piece *ig.Piece, p *part.Part, w *part.Wheel) func() float64 {
	if p.Target != nil { // a strut or a fuel line runs to its pivot
		piece.Pivot = point(p, p.Target.Point(p.Target.Shape.Center))
	}
	if place := p.Flight().Place; piece.Kind == "clamp" && place != nil { // its mast reaches the ground
		piece.Radius = max(0, place.RadarAltitude()+p.Pos.Sub(p.Assembly.Mass.Center).X)
	}
	if w != nil {
		return stand(piece, p, w)
	}
	if c, ok := find[*module.ControlSurface](p); ok {
		hinge(piece, p, c.Normal(), min(1, c.Share))
		return func() float64 { return c.Deflection }
	}
	if f, normal, ok := flap(p); ok {
		hinge(piece, p, normal, flapChord)
		return func() float64 { return f.Position * flapAngle }
	}
	if c, ok := find[*module.Parachute](p); ok {
		piece.Moves, piece.Radius = ig.Opening, math.Sqrt(c.OpenArea()/canopyDrag/math.Pi)
		piece.Pivot = p.Shape.Center.Add(geom.V(p.Shape.Size.X/2, 0, 0))
		return func() float64 { return c.Opening }
	}
	if s, ok := find[*module.SolarPanel](p); ok && s.Animation != "" {
		piece.Moves = ig.Folding
		return func() float64 {
			if s.Extended() {
				return 1
			}
			return 0
		}
	}
	if pantograph, ok := find[interface{ Raised() float64 }](p); ok {
		piece.Moves = ig.Folding
		return pantograph.Raised
	}
	return nil
}

func flap(p *part.Part) (f *module.Flap, normal geom.Vec, ok bool) {
	f, flapped := find[*module.Flap](p)
	wing, lifts := find[*module.LiftingSurface](p)
	if !flapped || !lifts {
		return nil, normal, false
	}
	return f, wing.Normal(), true
}

// hinge lets a share of the chord turn, so that a positive level lifts along normal.
// The piece's Radius is the length of that share.
func hinge(piece *ig.Piece, p *part.Part, normal geom.Vec, share float64) {
	ahead := direction(p, geom.V(1, 0, 0).Across(normal).Unit())
	chord := ahead.Abs().Dot(piece.Size)
	piece.Moves, piece.Radius = ig.Hinged, share*chord
	piece.Axis = ahead.Cross(direction(p, normal)).Unit()
	piece.Pivot = piece.Center.Along(ahead, (min(share, 0.75)-0.5)*chord)
}

// stand makes a wheel, or a leg, whose axis is the way that its foot gives. Above 1, the level
// counts the metres by which the spring is pressed, which keeps the tyre on top of the ground.
func stand(piece *ig.Piece, p *part.Part, w *part.Wheel) func() float64 {
	piece.Moves, piece.Radius, piece.Pivot = ig.Folding, w.Radius, point(p, w.Hub)
	if piece.Kind, piece.Axis = "leg", direction(p, w.Strut); w.Rolls {
		piece.Kind, piece.Axis = "gear", direction(p, w.Strut.Cross(w.Heading).Unit())
	}
	return func() float64 {
		if !w.Down() || w.Contact == nil {
			return w.Position
		}
		return 1 + math.Round(256*max(0, w.Contact.Compression))/256
	}
}

// burner is an engine of any kind.
type burner interface {
	Nozzles() []part.Transform
	Flame() float64
}

// addPlumes follows an engine's piece with one for each of its nozzles.
func (r *Rig) addPlumes(p *part.Part) {
	plume := func(at, way geom.Vec, radius float64, level func() float64) {
		r.add(ig.Piece{
			Kind: "plume", Pos: p.Pos, Rot: p.Rot, Mirror: p.Mirror,
			Moves: ig.Burning, Pivot: point(p, at), Axis: direction(p, way), Radius: radius,
		}, level)
	}
	for _, m := range p.Modules {
		if block, ok := m.(*module.RCS); ok {
			size := min(0.5, max(p.Shape.Size.X, p.Shape.Size.Z))
			for i, n := range block.Thrusters() {
				plume(n.Pos.Along(n.Forward, 0.55*size), n.Forward, 0.13*size, func() float64 { return math.Round(16*block.Valve(i)) / 16 })
			}
		}
		b, ok := m.(burner)
		if !ok {
			continue
		}
		nozzles := b.Nozzles()
		radius := p.Shape.Bottom
		if p.Shape.Box {
			radius = min(p.Shape.Size.Y, p.Shape.Size.Z) / 2
		}
		radius *= 0.8 / math.Sqrt(float64(len(nozzles)))
		for _, n := range nozzles {
			plume(n.Pos, n.Forward, radius, b.Flame)
		}
	}
}
