package spacecenter

import (
	"cmp"
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

func findBody(c *service.Call, name string) (*body.Body, error) { return world(c).System.Body(name) }

// gameGravity is the g in which the game gives a body's surface gravity; kRPC multiplies that by 9.81.
const gameGravity = body.StandardGravity / 9.81

func (s *center) addBodies() {
	class := service.NewClass(s.Service, "CelestialBody", "A star, planet or moon.", func(b *body.Body) string { return b.Name }, findBody)
	number := func(name, doc string, get func(*body.Body) float64) { class.Get(name, doc, get) }
	flag := func(name, doc string, get func(*body.Body) bool) { class.Get(name, doc, get) }

	class.Get("Name", "Its name.", func(b *body.Body) string { return b.Name })
	class.Get("Satellites", "The bodies that orbit it.", func(b *body.Body) []*body.Body { return b.Moons })
	class.Get("Orbit?", "Its orbit; null for the star.", func(b *body.Body) *conic {
		if b.Parent == nil {
			return nil
		}
		return &conic{conicKey: conicKey{body: b.Name}}
	})
	number("Mass", "In kg.", func(b *body.Body) float64 { return b.Mu / gravitation })
	number("GravitationalParameter", "In m³/s².", func(b *body.Body) float64 { return b.Mu })
	number("SurfaceGravity", "At sea level, in m/s².", func(b *body.Body) float64 { return b.Mu / (b.Radius * b.Radius) / gameGravity })
	number("RotationalPeriod", "Sidereal, in s.", func(b *body.Body) float64 { return b.Day })
	number("RotationalSpeed", "In rad/s.", func(b *body.Body) float64 { return b.Spin })
	number("InitialRotation", "How far it had turned at time 0, in radians.", func(b *body.Body) float64 { return geom.Wrap(b.InitialRotation) })
	number("EquatorialRadius", "In m.", func(b *body.Body) float64 { return b.Radius })
	number("SphereOfInfluence", "Its radius, in m.", func(b *body.Body) float64 { return b.SOI })
	number("AtmosphereDepth", "In m.", (*body.Body).AirDepth)
	class.Get("RotationAngle", "How far it has turned now, in radians.", func(c *service.Call, b *body.Body) float64 {
		return geom.Wrap(b.InitialRotation + b.Spin*c.View.Time())
	})
	flag("IsStar", "Whether it is the star.", func(b *body.Body) bool { return b.Parent == nil })
	flag("HasSolidSurface", "False for the star, and for a giant with no relief.", func(b *body.Body) bool {
		return b.Parent != nil && (b.Relief != nil || b.Air == nil || len(b.Sites) > 0)
	})
	flag("HasAtmosphere", "Whether it has air.", func(b *body.Body) bool { return b.Air != nil })
	flag("HasAtmosphericOxygen", "Whether jets can breathe there.", func(b *body.Body) bool { return b.Air != nil && b.Air.Oxygen })
	class.Method("DensityAt(altitude)", "Of the air, in kg/m³.", func(b *body.Body, altitude float64) (float64, error) {
		air, err := airAt(b, altitude)
		return air.Density, err
	})
	class.Method("PressureAt(altitude)", "Of the air, in Pa.", func(b *body.Body, altitude float64) (float64, error) {
		air, err := airAt(b, altitude)
		return air.Pressure, err
	})

	class.Get("ReferenceFrame", "Turns with it: x through 0° N 0° E, y to the north, z through 0° N 90° E.", func(b *body.Body) frame { return bodyFrame(b, "ground") })
	class.Get("NonRotatingReferenceFrame", "At its centre, fixed among the stars, with y to the north.", func(b *body.Body) frame { return bodyFrame(b, "inertial") })
	class.Get("OrbitalReferenceFrame", "At its centre: x anti-radial, y prograde, z normal.", func(b *body.Body) (frame, error) {
		if b.Parent == nil {
			return frame{}, service.Argument("%s orbits nothing", b.Name)
		}
		return bodyFrame(b, "orbit"), nil
	})
	class.Method("Position(referenceFrame)", "Of its centre, in m.", seen(func(p *placed, b *body.Body) vector { return p.point(at(b, p.Epoch, orbit.State{})) }))
	class.Method("Velocity(referenceFrame)", "Of its centre, in m/s.", seen(func(p *placed, b *body.Body) vector { return p.velocity(at(b, p.Epoch, orbit.State{})) }))
	class.Method("Rotation(referenceFrame)", "Of its own frame.", seen(func(p *placed, b *body.Body) rotation { return p.rotation(b.Turn(p.Epoch).Mul(nav.Inertial().Rot)) }))
	class.Method("Direction(referenceFrame)", "Of its north pole.", seen(func(p *placed, _ *body.Body) vector { return p.direction(geom.V(0, 0, 1)) }))
	class.Method("AngularVelocity(referenceFrame)", "In rad/s.", seen(func(p *placed, b *body.Body) vector { return p.spin(geom.V(0, 0, b.Spin)) }))
	addGround(class)
	addLocating(class)
}

func airAt(b *body.Body, altitude float64) (body.Air, error) {
	if math.IsNaN(altitude) {
		return body.Air{}, finite(altitude)
	}
	return b.Air.Sample(geom.Clamp(altitude, -b.Radius, 1e20)), nil
}

func upAt(latitude, longitude float64) (geom.Vec, error) {
	if err := finite(latitude, longitude); err != nil {
		return geom.V(1, 0, 0), err
	}
	return body.Up(latitude*geom.Degree, longitude*geom.Degree), nil
}

func coordinates(b *body.Body, t float64, up geom.Vec) (latitude, longitude float64) {
	up = b.Turn(t).Unrotate(up)
	return math.Atan2(up.Z, math.Hypot(up.X, up.Y)) / geom.Degree, math.Atan2(up.Y, up.X) / geom.Degree
}

// bedrock is the height of the ground or the sea bed.
func bedrock(b *body.Body, up geom.Vec) float64 {
	height := b.Terrain.Height(up)
	if height <= 0 {
		_, depth := b.Terrain.Sample(up, 1)
		return height - depth
	}
	return height
}

func groundNormal(b *body.Body, up geom.Vec) geom.Vec {
	_, normal := new(terrain.Probe).Surface(b.Terrain, up)
	return normal
}

// addGround adds what goes from a latitude and a longitude to the ground there.
func addGround(class *service.Members) {
	type (
		heightOf = func(b *body.Body, up geom.Vec) float64
		normalOf = func(b *body.Body, up geom.Vec) geom.Vec
	)
	position := func(c *service.Call, b *body.Body, latitude, longitude float64, height heightOf, from frame) (vector, error) {
		up, err := upAt(latitude, longitude)
		if err != nil {
			return vector{}, err
		}
		return seen(func(p *placed, b *body.Body) vector {
			return p.point(at(b, p.Epoch, orbit.State{Pos: b.Turn(p.Epoch).Rotate(b.Place(up, height(b, up)))}))
		})(c, b, from)
	}
	for _, level := range []struct {
		name, what string
		height     heightOf
		normal     normalOf
	}{
		{"MSL", "sea level", func(*body.Body, geom.Vec) float64 { return 0 }, func(_ *body.Body, up geom.Vec) geom.Vec { return up }},
		{"Surface", "the ground or the sea", func(b *body.Body, up geom.Vec) float64 { return b.Terrain.Height(up) }, groundNormal},
		{"Bedrock", "the ground or the sea bed", bedrock, groundNormal},
	} {
		if level.name != "MSL" {
			class.Method(level.name+"Height(latitude, longitude)", "The height of "+level.what+", in m.", func(b *body.Body, latitude, longitude float64) (float64, error) {
				up, err := upAt(latitude, longitude)
				return level.height(b, up), err
			})
		}
		class.Method(level.name+"Position(latitude, longitude, referenceFrame)", "A point on "+level.what+".",
			func(c *service.Call, b *body.Body, latitude, longitude float64, from frame) (vector, error) {
				return position(c, b, latitude, longitude, level.height, from)
			})
		class.Method(level.name+"Normal(latitude, longitude, referenceFrame)", "The direction square to "+level.what+".",
			func(c *service.Call, b *body.Body, latitude, longitude float64, from frame) (vector, error) {
				up, errUp := upAt(latitude, longitude)
				p, err := from.place(c)
				return p.direction(b.Turn(p.Epoch).Rotate(level.normal(b, up))), cmp.Or(errUp, err)
			})
	}
	class.Method("PositionAtAltitude(latitude, longitude, altitude, referenceFrame)", "A point at a height above sea level.",
		func(c *service.Call, b *body.Body, latitude, longitude, altitude float64, from frame) (vector, error) {
			return position(c, b, latitude, longitude, func(*body.Body, geom.Vec) float64 { return altitude }, from)
		})
}

// addLocating adds what goes from a position to its place over the body.
func addLocating(class *service.Members) {
	type place struct {
		latitude, longitude, altitude float64
		air                           body.Air
	}
	method := func(name, doc string, get func(place) float64) {
		class.Method(name+"(position, referenceFrame)", doc, func(c *service.Call, b *body.Body, position vector, from frame) (float64, error) {
			p, err := from.place(c)
			if err = cmp.Or(err, finite(position[:]...)); err != nil {
				return 0, err
			}
			altitude, up := b.Locate(p.thing(position, vector{}).Around(b).Pos)
			latitude, longitude := coordinates(b, p.Epoch, up)
			air, err := airAt(b, altitude)
			return get(place{latitude, longitude, altitude, air}), err
		})
	}
	method("LatitudeAtPosition", "In degrees.", func(p place) float64 { return p.latitude })
	method("LongitudeAtPosition", "In degrees.", func(p place) float64 { return p.longitude })
	method("AltitudeAtPosition", "Above sea level, in m.", func(p place) float64 { return p.altitude })
	method("AtmosphericDensityAtPosition", "In kg/m³.", func(p place) float64 { return p.air.Density })
	method("TemperatureAt", "Of the air, in K. It depends on the altitude alone.", func(p place) float64 { return p.air.Temperature })
}
