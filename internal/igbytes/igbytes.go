// Package igbytes turns the large parts of a scene into bytes and back, for any protocol that
// carries them. The layouts are in docs/viewpoint.md.
package igbytes

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// MaxSize bounds the bytes of a figure or a world.
const MaxSize = wire.MaxLong

// AppendFigure adds a figure's bytes to b.
func AppendFigure(b []byte, f *ig.Figure) []byte {
	m := wire.Figure{Pieces: make([]wire.Piece, len(f.Pieces))}
	for i := range f.Pieces {
		p := &f.Pieces[i]
		m.Pieces[i] = wire.Piece{
			Kind: []byte(p.Kind), Moves: uint8(p.Moves),
			Flags:    flag(p.Mirror.X < 0, wire.MirrorX) | flag(p.Mirror.Y < 0, wire.MirrorY) | flag(p.Mirror.Z < 0, wire.MirrorZ) | flag(p.Box, wire.Box),
			Position: Narrow(p.Pos), Rotation: NarrowQuat(p.Rot), Center: Narrow(p.Center), Size: Narrow(p.Size),
			Root: Narrow(p.Root), Pivot: Narrow(p.Pivot), Axis: Narrow(p.Axis),
			Top: float32(p.Top), Bottom: float32(p.Bottom), Radius: float32(p.Radius),
		}
	}
	return new(wire.Codec).Append(b, &m)
}

func flag(on bool, bit uint8) uint8 {
	if on {
		return bit
	}
	return 0
}

// Figure is the inverse of AppendFigure.
func Figure(b []byte) (*ig.Figure, error) {
	var m wire.Figure
	if err := new(wire.Codec).Unmarshal(b, &m); err != nil {
		return nil, err
	}
	if len(m.Pieces) > ig.MaxPieces {
		return nil, fmt.Errorf("%d pieces; the most is %d", len(m.Pieces), ig.MaxPieces)
	}
	f := &ig.Figure{Pieces: make([]ig.Piece, len(m.Pieces))}
	for i := range m.Pieces {
		p := &m.Pieces[i]
		if ig.Movement(p.Moves) > ig.Glowing {
			return nil, fmt.Errorf("piece %d has the unknown movement %d", i, p.Moves)
		}
		mirror := func(bit uint8) float64 { return 1 - 2*float64(min(p.Flags&bit, 1)) }
		f.Pieces[i] = ig.Piece{
			Kind: Text(p.Kind), Moves: ig.Movement(p.Moves), Box: p.Flags&wire.Box != 0,
			Mirror: geom.V(mirror(wire.MirrorX), mirror(wire.MirrorY), mirror(wire.MirrorZ)),
			Pos:    Widen(p.Position), Rot: WidenQuat(p.Rotation), Center: Widen(p.Center), Size: Widen(p.Size),
			Root: Widen(p.Root), Pivot: Widen(p.Pivot), Axis: Widen(p.Axis),
			Top: float64(p.Top), Bottom: float64(p.Bottom), Radius: float64(p.Radius),
		}
	}
	return f, nil
}

// Moving is how many levels a figure has. A level travels as a little-endian float32.
func Moving(f *ig.Figure) (n int) {
	if f != nil {
		for i := range f.Pieces {
			if f.Pieces[i].Moves != ig.Fixed {
				n++
			}
		}
	}
	return n
}

// AppendWorld adds a world's bytes to b.
func AppendWorld(b []byte, w *ig.World) ([]byte, error) {
	m := wire.World{Latitude: w.Corner.Latitude, Longitude: w.Corner.Longitude}
	if w.Body != nil {
		text, err := w.Body.Describe()
		if err != nil {
			return b, err
		}
		m.Body = []byte(text)
	}
	for _, track := range w.Tracks {
		if len(track) > 0 {
			points := make([]wire.Point, len(track))
			for i, p := range track {
				points[i] = p.Array()
			}
			m.Tracks = append(m.Tracks, points)
		}
	}
	out := new(wire.Codec).Append(b, &m)
	if size := len(out) - len(b); size > MaxSize {
		return b, fmt.Errorf("the world takes %d bytes; the most is %d", size, MaxSize)
	}
	return out, nil
}

// World is the inverse of AppendWorld. own are the channel's bodies: the first stands in if the
// bytes describe none, and they lend their height maps. With body.ErrNoMap the world is returned too.
func World(b []byte, own []*body.Body) (w *ig.World, err error) {
	var m wire.World
	if err := new(wire.Codec).Unmarshal(b, &m); err != nil {
		return nil, err
	}
	if math.Abs(m.Latitude) > math.Pi/2 {
		return nil, fmt.Errorf("the corner's latitude is %g, and must be in radians", m.Latitude)
	}
	w = new(ig.World)
	w.Corner.Latitude, w.Corner.Longitude = m.Latitude, m.Longitude
	switch {
	case len(m.Body) > 0:
		if w.Body, err = body.FromDescription(string(m.Body), own); err != nil && !errors.Is(err, body.ErrNoMap) {
			return nil, err
		}
	case len(own) > 0:
		w.Body = own[0]
	default:
		return nil, errors.New("the world has no body")
	}
	for _, points := range m.Tracks {
		track := make([]geom.Vec, len(points))
		for i, p := range points {
			track[i] = geom.V(p[0], p[1], p[2])
		}
		w.Tracks = append(w.Tracks, track)
	}
	return w, err
}

// Text makes a string of bytes from outside.
func Text(b []byte) string { return strings.ToValidUTF8(string(b), "?") }

// Narrow rounds a vector for the wire.
func Narrow(v geom.Vec) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

// Widen is Narrow's inverse.
func Widen(v [3]float32) geom.Vec { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

// NarrowQuat rounds a rotation for the wire.
func NarrowQuat(q geom.Quat) [4]float32 {
	return [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
}

// WidenQuat is NarrowQuat's inverse. Whatever it is given, the result is a rotation.
func WidenQuat(q [4]float32) geom.Quat {
	return geom.Quat{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])}.Unit()
}
