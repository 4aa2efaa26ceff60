package cigi

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// WGS 84, which is the shape unless a host announces another.
const (
	earthRadius     = 6378137
	earthFlattening = 1 / 298.257223563
)

// maxDistance bounds every length from outside, in m.
const maxDistance = 1e12

func hasShape(b *body.Body, radius, flattening float64) bool {
	return math.Abs(b.Radius-radius) < 1e-3 && math.Abs(b.Flattening-flattening) < 1e-10
}

// geodetic returns a point's latitude, longitude and altitude, and the way up there.
func geodetic(b *body.Body, pos geom.Vec) (wire.Point, geom.Vec) {
	if pos.IsZero() {
		pos.X = 1e-9 // the centre has no way up
	}
	altitude, up := b.Locate(pos)
	if b.Flattening != 0 { // Locate's latitude is out by centimetres in a high orbit
		up = up.Along(pos.Sub(b.Place(up, altitude)), 1/pos.Len()).Unit()
	}
	return wire.Point{math.Atan2(up.Z, math.Hypot(up.X, up.Y)) / geom.Degree, math.Atan2(up.Y, up.X) / geom.Degree, altitude}, up
}

// upAt is the way up at a latitude and longitude.
func upAt(p wire.Point) geom.Vec { return body.Up(p[0]*geom.Degree, p[1]*geom.Degree) }

// sound reports whether a point from outside is in range.
func sound(p wire.Point, inEntity bool) bool {
	if inEntity {
		return vec(p).Len() <= maxDistance
	}
	return math.Abs(p[0]) <= 90 && math.Abs(p[1]) <= 360 && math.Abs(p[2]) <= maxDistance
}

func vec(p [3]float64) geom.Vec { return geom.V(p[0], p[1], p[2]) }

func degrees(angle float64) float32 { return float32(angle / geom.Degree) }

func radians(angle float32) float64 { return float64(angle) * geom.Degree }

// angles returns a rotation in CIGI's ranges. Unlike Quat.Euler it keeps the roll right up to the
// vertical, where a rocket stands.
func angles(q geom.Quat) (roll, pitch, yaw float32) {
	m := q.Mat()
	level := math.Hypot(m.X.X, m.Y.X)
	r, y := math.Atan2(m.Z.Y, m.Z.Z), math.Atan2(m.Y.X, m.X.X)
	if level < 1e-8 {
		r, y = 0, math.Atan2(-m.X.Y, m.Y.Y)
	}
	return degrees(r), degrees(math.Atan2(-m.Z.X, level)), heading(y)
}

// heading is an angle in degrees from 0 to 360.
func heading(angle float64) float32 { return degrees(geom.Wrap(angle)) }

func rotation(roll, pitch, yaw float32) geom.Quat {
	return geom.Euler(radians(yaw), radians(pitch), radians(roll))
}

func freedoms(p geom.Pose) wire.Freedoms {
	roll, pitch, yaw := angles(p.Rot)
	return wire.Freedoms{float32(p.Pos.X), float32(p.Pos.Y), float32(p.Pos.Z), roll, pitch, yaw}
}

func poseOf(f wire.Freedoms) geom.Pose {
	return geom.Pose{Pos: igbytes.Widen([3]float32(f[:3])), Rot: rotation(f[wire.Roll], f[wire.Pitch], f[wire.Yaw])}
}

func pose(m ig.Motion) geom.Pose { return geom.Pose{Pos: m.Pos, Rot: m.Rot} }

// direction is a unit vector in axes whose x is forward or north and whose z is down.
func direction(azimuth, elevation float64) geom.Vec {
	return geom.Euler(azimuth, elevation, 0).Rotate(geom.V(1, 0, 0))
}

// bearing is the inverse of direction, in degrees.
func bearing(v geom.Vec) (azimuth, elevation float32) {
	return degrees(math.Atan2(v.Y, v.X)), degrees(math.Atan2(-v.Z, math.Hypot(v.X, v.Y)))
}

// ahead carries a motion on by dt seconds.
func ahead(m ig.Motion, dt float64) ig.Motion {
	if dt != 0 {
		m.Pos, m.Vel = m.Pos.Along(m.Vel, dt).Along(m.Acc, dt*dt/2), m.Vel.Along(m.Acc, dt)
		m.Rot = m.Rot.Mul(geom.Step(m.Spin.Scale(dt)))
	}
	return m
}

func ratesOf(m ig.Motion) wire.Rates {
	return wire.Rates{Vel: igbytes.Narrow(m.Vel), Acc: igbytes.Narrow(m.Acc), Spin: igbytes.Narrow(m.Spin)}
}

func moving(p geom.Pose, r wire.Rates) ig.Motion {
	return ig.Motion{Pos: p.Pos, Rot: p.Rot, Vel: igbytes.Widen(r.Vel), Acc: igbytes.Widen(r.Acc), Spin: igbytes.Widen(r.Spin)}
}

// gearTravel is the pitch, in degrees, that stands for retracted gear.
// CIGI has no value for how far out a part is.
const gearTravel = 90

func byPosition(class uint32) bool { return class == ig.LandingGear }

func jointValues(j ig.Joint) wire.Freedoms {
	if byPosition(j.Class) {
		return wire.Freedoms{wire.Pitch: float32(gearTravel * geom.Clamp(1-j.Position, 0, 1))}
	}
	pitch := math.Remainder(j.Elevation, 2*math.Pi)
	if math.Abs(pitch) > math.Pi/2 { // the same attitude, within CIGI's range of pitch
		return freedoms(geom.Pose{Pos: j.Offset, Rot: geom.Euler(j.Azimuth, j.Elevation, j.Roll)})
	}
	o := igbytes.Narrow(j.Offset)
	return wire.Freedoms{o[0], o[1], o[2], degrees(math.Remainder(j.Roll, 2*math.Pi)), degrees(pitch), heading(j.Azimuth)}
}

func jointOf(part uint8, f wire.Freedoms) ig.Joint {
	j := ig.Joint{Class: uint32(part) * classStep}
	if byPosition(j.Class) {
		j.Position = geom.Clamp(1-float64(f[wire.Pitch])/gearTravel, 0, 1)
		return j
	}
	j.Offset, j.Roll, j.Elevation = igbytes.Widen([3]float32(f[:3])), radians(f[wire.Roll]), radians(f[wire.Pitch])
	j.Azimuth = math.Remainder(radians(f[wire.Yaw]), 2*math.Pi)
	return j
}

// jointFloats is how many of a Model's values a joint takes.
const jointFloats = 8

func appendJoint(values []float32, j ig.Joint) []float32 {
	o := igbytes.Narrow(j.Offset)
	return append(values, float32(j.Class/classStep), o[0], o[1], o[2], float32(j.Azimuth), float32(j.Elevation), float32(j.Roll), float32(j.Position))
}

func readJoint(v []float32) ig.Joint {
	return ig.Joint{
		Class: uint32(geom.Clamp(float64(v[0]), 0, 1<<24)) * classStep, Offset: igbytes.Widen([3]float32(v[1:4])),
		Azimuth: float64(v[4]), Elevation: float64(v[5]), Roll: float64(v[6]), Position: float64(v[7]),
	}
}

func packType(t ig.Type) uint64 {
	return uint64(t.Kind)<<56 | uint64(t.Domain)<<48 | uint64(t.Country)<<32 |
		uint64(t.Category)<<24 | uint64(t.Subcategory)<<16 | uint64(t.Specific)<<8 | uint64(t.Extra)
}

func unpackType(n uint64) ig.Type {
	return ig.Type{
		Kind: uint8(n >> 56), Domain: uint8(n >> 48), Country: uint16(n >> 32),
		Category: uint8(n >> 24), Subcategory: uint8(n >> 16), Specific: uint8(n >> 8), Extra: uint8(n),
	}
}
