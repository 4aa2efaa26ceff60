// Package body describes planets and moons: gravity, shape, spin, air and ground.
//
// A body's inertial frame is centred on it with z to the north, and all bodies share its axes.
// Its fixed frame turns with it and has x through longitude 0.
package body

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// Body is a star, planet or moon. It does not change once its System has loaded.
type Body struct {
	Pos             cfg.Pos         `cfg:",pos"`
	Name            string          `cfg:"name,required"`
	ParentName      string          `cfg:"parent"`
	Mu              float64         `cfg:"gravParameter,required" range:"1,1e25"` // m³/s²
	Radius          float64         `cfg:"radius,required" range:"1,1e12"`        // m, at the equator
	Flattening      float64         `cfg:"flattening" range:"0,0.2"`
	J2              float64         `cfg:"j2" range:"0,0.1"`
	Day             float64         `cfg:"rotationPeriod"` // s, sidereal; 0 for no spin
	InitialRotation float64         `cfg:"initialRotation,deg"`
	SOI             float64         `cfg:"sphereOfInfluence" range:"0,"` // m; worked out if not given
	Orbit           *orbit.Elements `cfg:"ORBIT"`
	Air             *Atmosphere     `cfg:"ATMOSPHERE"`
	Sites           []Site          `cfg:"SITE"`
	Relief          *terrain.Spec   `cfg:"TERRAIN"`
	Look            *Look           `cfg:"LOOK"` // never nil once loaded

	Parent  *Body
	Moons   []*Body
	Terrain *terrain.Ground
	Spin    float64 // rad/s about z
}

// Site is a named, level place to start from.
type Site struct {
	Name      string  `cfg:"name,required"`
	Latitude  float64 `cfg:"latitude,deg" range:"-1.5707963268,1.5707963268"`
	Longitude float64 `cfg:"longitude,deg"`
	Altitude  float64 `cfg:"altitude" range:"0,1e5"`
	Heading   float64 `cfg:"heading,deg"`
	Length    float64 `cfg:"length" range:"0,1e5"` // m of level ground ahead, for a runway
}

// Gravity is the acceleration at pos, with no centrifugal share.
func (b *Body) Gravity(pos geom.Vec) geom.Vec {
	inv2 := 1 / pos.Dot(pos)
	g := -b.Mu * inv2 * math.Sqrt(inv2)
	if b.J2 == 0 {
		return pos.Scale(g)
	}
	k, s := 1.5*b.J2*b.Radius*b.Radius*inv2, 5*pos.Z*pos.Z*inv2
	across := g * (1 + k*(1-s))
	return geom.V(pos.X*across, pos.Y*across, pos.Z*g*(1+k*(3-s)))
}

// Locate returns the height of pos above sea level, and the direction of up there. The shape is
// round about z, so pos may be in either frame.
func (b *Body) Locate(pos geom.Vec) (altitude float64, up geom.Vec) {
	if b.Flattening == 0 {
		r := pos.Len()
		return r - b.Radius, pos.Scale(1 / r)
	}
	// Bowring's formula: one pass is good to a micrometre of height.
	squash := 1 - b.Flattening
	e2 := 1 - squash*squash
	p2 := pos.X*pos.X + pos.Y*pos.Y
	k := 1 / math.Sqrt(pos.Z*pos.Z+squash*squash*p2)
	k = e2 * b.Radius * k * k * k
	flat := 1 - k*squash*squash*squash*p2
	up = geom.V(pos.X*flat, pos.Y*flat, pos.Z+k*pos.Z*pos.Z*pos.Z/squash).Unit()
	return pos.Dot(up) - b.Radius*math.Sqrt(1-e2*up.Z*up.Z), up
}

// Up is the direction of up at a geodetic latitude and longitude, in the fixed frame.
func Up(latitude, longitude float64) geom.Vec {
	sinLat, cosLat := math.Sincos(latitude)
	sinLon, cosLon := math.Sincos(longitude)
	return geom.V(cosLat*cosLon, cosLat*sinLon, sinLat)
}

// Place is the inverse of Locate.
func (b *Body) Place(up geom.Vec, altitude float64) geom.Vec {
	e2 := b.Flattening * (2 - b.Flattening)
	n := b.Radius / math.Sqrt(1-e2*up.Z*up.Z)
	return geom.V(up.X*(n+altitude), up.Y*(n+altitude), up.Z*(n*(1-e2)+altitude))
}

// Compass returns north and east at the place where up points up.
func Compass(up geom.Vec) (north, east geom.Vec) {
	if east = geom.V(-up.Y, up.X, 0).Unit(); east.IsZero() {
		east = geom.V(0, 1, 0)
	}
	return up.Cross(east), east
}

// Horizon turns north, east and down into the frame that up is given in.
func Horizon(up geom.Vec) geom.Quat {
	north, east := Compass(up)
	return geom.FromAxes(north, east, up.Neg())
}

// Turn takes the fixed frame into the inertial frame at time t.
func (b *Body) Turn(t float64) geom.Quat {
	s, c := math.Sincos((b.InitialRotation + b.Spin*t) / 2)
	return geom.Quat{Z: s, W: c}
}

// GroundVelocity is the inertial velocity of a point at pos that turns with the body.
func (b *Body) GroundVelocity(pos geom.Vec) geom.Vec { return geom.V(-b.Spin*pos.Y, b.Spin*pos.X, 0) }

// AirDepth is the height of the top of the air, or 0.
func (b *Body) AirDepth() float64 {
	if b.Air == nil {
		return 0
	}
	return b.Air.Depth
}

// StateAt is the body's state relative to its parent, which it must have.
func (b *Body) StateAt(t float64) orbit.State { return b.Orbit.At(b.Parent.Mu, t) }

// FromStar is the body's position relative to the star.
func (b *Body) FromStar(t float64) geom.Vec {
	var pos geom.Vec
	for ; b.Parent != nil; b = b.Parent {
		pos = pos.Add(b.StateAt(t).Pos)
	}
	return pos
}

// Axes returns up at the site, and the direction of its heading, in the fixed frame.
func (s *Site) Axes() (up, ahead geom.Vec) {
	up = Up(s.Latitude, s.Longitude)
	north, east := Compass(up)
	sin, cos := math.Sincos(s.Heading)
	return up, north.Scale(cos).Along(east, sin)
}
