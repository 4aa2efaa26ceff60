package spacecenter

import (
	"cmp"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

type flightKey struct {
	id   string
	from frame
}

// flight is a vessel as seen from a frame.
type flight struct {
	flightKey
	*sim.Vessel
}

func findFlight(c *service.Call, key flightKey) (*flight, error) {
	v, err := findVessel(c, key.id)
	return &flight{key, v}, err
}

// framed makes a property that depends on the flight's frame.
func framed[R any](get func(*placed, *sim.Vessel) R) func(*service.Call, *flight) (R, error) {
	return func(c *service.Call, f *flight) (R, error) { return seen(get)(c, f.Vessel, f.from) }
}

// upright is how near the nose may be to a frame's x axis before heading and roll mean nothing, in radians.
const upright = 1e-4

// angles are a heading, a pitch and a roll, in degrees.
func angles(q geom.Quat) (heading, pitch, roll float64) {
	if heading, pitch, roll = nav.Angles(q); math.Pi/2-math.Abs(pitch) < upright {
		heading, _, roll = q.Euler()
	}
	return heading / geom.Degree, pitch / geom.Degree, roll / geom.Degree
}

func (p *placed) attitude(v *sim.Vessel) (heading, pitch, roll float64) {
	return angles(p.Rot.Inverse().Mul(v.Attitude))
}

func (s *center) addFlight() {
	class := service.NewClass(s.Service, "Flight", "A vessel's telemetry in some frame.", func(f *flight) flightKey { return f.flightKey }, findFlight)
	fixedUp := func(v *sim.Vessel) geom.Vec { return v.Body.Turn(v.Path().Epoch).Unrotate(v.Up) }
	double := func(name, doc string, get func(*sim.Vessel) float64) {
		class.Get(name, doc, func(f *flight) float64 { return get(f.Vessel) })
	}
	double("MeanAltitude", "Of the centre of mass above sea level, in m.", func(v *sim.Vessel) float64 { return v.Altitude })
	double("SurfaceAltitude", "Above the ground or the sea, in m.", (*sim.Vessel).RadarAltitude)
	double("BedrockAltitude", "Above the ground or the sea bed, in m.", func(v *sim.Vessel) float64 { return v.Altitude - bedrock(v.Body, fixedUp(v)) })
	double("Elevation", "Of the ground or the sea bed below, in m.", func(v *sim.Vessel) float64 { return bedrock(v.Body, fixedUp(v)) })
	double("Latitude", "In degrees.", func(v *sim.Vessel) float64 { latitude, _ := coordinates(v.Body, v.Path().Epoch, v.Up); return latitude })
	double("Longitude", "In degrees, −180 to 180.", func(v *sim.Vessel) float64 {
		_, longitude := coordinates(v.Body, v.Path().Epoch, v.Up)
		return longitude
	})

	class.Get("Velocity", "In m/s.", framed(func(p *placed, v *sim.Vessel) vector { return p.velocity(v.Path()) }))
	class.Get("Speed", "In m/s. In the vessel's own frames it is 0.", framed(func(p *placed, v *sim.Vessel) float64 { return p.motion(v.Path()).Len() }))
	class.Get("HorizontalSpeed", "In m/s.", framed(func(p *placed, v *sim.Vessel) float64 { return p.motion(v.Path()).Across(v.Up).Len() }))
	class.Get("VerticalSpeed", "In m/s.", framed(func(p *placed, v *sim.Vessel) float64 { return p.motion(v.Path()).Dot(v.Up) }))
	class.Get("CenterOfMass", "Its position, in m.", framed(func(p *placed, v *sim.Vessel) vector { return p.point(v.Path()) }))
	class.Get("Rotation", "Of the vessel's own frame.", framed(func(p *placed, v *sim.Vessel) rotation { return p.rotationOn(v, geom.Identity()) }))
	class.Get("Pitch", "In degrees, −90 to 90.", framed(func(p *placed, v *sim.Vessel) float32 { _, pitch, _ := p.attitude(v); return float32(pitch) }))
	class.Get("Heading", "In degrees, 0 to 360.", framed(func(p *placed, v *sim.Vessel) float32 { heading, _, _ := p.attitude(v); return float32(heading) }))
	class.Get("Roll", "In degrees, −180 to 180.", framed(func(p *placed, v *sim.Vessel) float32 { _, _, roll := p.attitude(v); return float32(roll) }))

	pointing := func(name, doc string, get func(*sim.Vessel) geom.Vec) {
		class.Get(name, doc, framed(func(p *placed, v *sim.Vessel) vector { return p.direction(get(v)) }))
	}
	pointing("Direction", "Of the nose.", func(v *sim.Vessel) geom.Vec { return v.Attitude.Rotate(nose) })
	for i, names := range [][2]string{{"Prograde", "Retrograde"}, {"Normal", "AntiNormal"}, {"Radial", "AntiRadial"}} {
		axis := []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}[i]
		pointing(names[0], "That direction of the orbit.", func(v *sim.Vessel) geom.Vec { return nav.Orbital(v.State).Rot.Rotate(axis) })
		pointing(names[1], "That direction of the orbit.", func(v *sim.Vessel) geom.Vec { return nav.Orbital(v.State).Rot.Rotate(axis).Neg() })
	}
	pointing("SurfacePrograde", "Along the velocity over the ground.", func(v *sim.Vessel) geom.Vec { return v.GroundSpeed().Unit() })
	pointing("SurfaceRetrograde", "Against it.", func(v *sim.Vessel) geom.Vec { return v.GroundSpeed().Unit().Neg() })
	pointing("SurfaceNormal", "Square to the ground below.", func(v *sim.Vessel) geom.Vec {
		return v.Body.Turn(v.Path().Epoch).Rotate(groundNormal(v.Body, fixedUp(v)))
	})
	pointing("Acceleration", "Gravity included, in m/s².", func(v *sim.Vessel) geom.Vec { return v.Attitude.Rotate(v.Felt).Add(v.Body.Gravity(v.Pos)) })

	for _, load := range []struct {
		force, acceleration, doc string
		get                      func(*sim.Vessel) geom.Vec
	}{
		{"AerodynamicForce", "AerodynamicAcceleration", "From the air", airForce},
		{"Drag", "DragAcceleration", "From the air, along the airflow", func(v *sim.Vessel) geom.Vec { return share(airForce(v), v.Airspeed) }},
		{"Lift", "LiftAcceleration", "From the air, square to the airflow and the wings", func(v *sim.Vessel) geom.Vec { return share(airForce(v), liftAxis(v)) }},
	} {
		pointing(load.force, load.doc+", in N.", load.get)
		pointing(load.acceleration, load.doc+", in m/s².", func(v *sim.Vessel) geom.Vec { return load.get(v).Scale(1 / v.Mass.Total) })
	}
	pointing("SideForce", "From the air, less lift and drag, in N.", func(v *sim.Vessel) geom.Vec { return airForce(v).Across(v.Airspeed.Unit()).Across(liftAxis(v)) })
	class.Get("AerodynamicTorque", "About the centre of mass, in N·m.", framed(func(p *placed, v *sim.Vessel) vector {
		_, torque := v.AirLoad(v.Body, &v.Air, v.Airspeed, v.Attitude, v.Spin)
		return toSpin(p.Rot.Unrotate(torque))
	}))
	addAirData(class)
	addSimulations(class)
}

func airForce(v *sim.Vessel) geom.Vec {
	force, _ := v.AirLoad(v.Body, &v.Air, v.Airspeed, v.Attitude, v.Spin)
	return force
}

func liftAxis(v *sim.Vessel) geom.Vec {
	return v.Attitude.Rotate(geom.V(0, 1, 0)).Cross(v.Airspeed).Unit()
}

// share is the part of a vector that lies along a line.
func share(v, line geom.Vec) geom.Vec { return v.Sub(v.Across(line.Unit())) }

func addAirData(class *service.Members) {
	single := func(name, doc string, get func(*sim.Vessel) float64) {
		class.Get(name, doc, func(f *flight) float32 { return float32(get(f.Vessel)) })
	}
	mach := func(v *sim.Vessel) float64 {
		if v.Air.Density == 0 {
			return 0
		}
		return v.Airspeed.Len() / v.Air.SpeedOfSound
	}
	flow := func(v *sim.Vessel) geom.Vec {
		if v.Airspeed.Len() < 0.1 {
			return nose
		}
		return v.Attitude.Unrotate(v.Airspeed).Unit()
	}
	single("GForce", "What an accelerometer reads, in g.", func(v *sim.Vessel) float64 { return v.Felt.Len() / body.StandardGravity })
	single("AtmosphereDensity", "In kg/m³.", func(v *sim.Vessel) float64 { return v.Air.Density })
	single("DynamicPressure", "In Pa.", func(v *sim.Vessel) float64 { return v.Air.Density * v.Airspeed.Dot(v.Airspeed) / 2 })
	single("StaticPressure", "In Pa.", func(v *sim.Vessel) float64 { return v.Air.Pressure })
	single("StaticPressureAtMSL", "At sea level, in Pa.", func(v *sim.Vessel) float64 { return v.Body.Air.Sample(0).Pressure })
	single("SpeedOfSound", "In m/s.", func(v *sim.Vessel) float64 { return v.Air.SpeedOfSound })
	single("Mach", "0 in a vacuum.", mach)
	single("TrueAirSpeed", "In m/s.", func(v *sim.Vessel) float64 { return v.Airspeed.Len() })
	single("EquivalentAirSpeed", "In m/s.", func(v *sim.Vessel) float64 { return v.Airspeed.Len() * math.Sqrt(v.Air.Density/body.StandardDensity) })
	single("AngleOfAttack", "Of the nose above the airflow, in degrees, −90 to 90.", func(v *sim.Vessel) float64 { return math.Asin(geom.Clamp(flow(v).Z, -1, 1)) / geom.Degree })
	single("SideslipAngle", "Positive when the air comes from the right, in degrees.", func(v *sim.Vessel) float64 { return math.Asin(geom.Clamp(flow(v).Y, -1, 1)) / geom.Degree })
	single("StaticAirTemperature", "In K.", func(v *sim.Vessel) float64 { return v.Air.Temperature })
	single("TotalAirTemperature", "Of the air once it is stopped, in K.", func(v *sim.Vessel) float64 {
		if v.Air.Density == 0 {
			return v.Air.Temperature
		}
		return v.Air.Temperature * (1 + (v.Body.Air.Gamma-1)/2*mach(v)*mach(v))
	})
	single("TerminalVelocity", "The speed at which its present drag area would bear its weight, in m/s.", func(v *sim.Vessel) float64 {
		speed, dir := max(1, v.Airspeed.Len()), v.Attitude.Rotate(flow(v))
		force, _ := v.AirLoad(v.Body, &v.Air, dir.Scale(speed), v.Attitude, geom.Vec{})
		return speed * math.Sqrt(v.Mass.Total*v.Body.Gravity(v.Pos).Len()/math.Abs(force.Dot(dir)))
	})
}

// addSimulations adds the loads that the air would put on the vessel somewhere else.
func addSimulations(class *service.Members) {
	wrench := func(c *service.Call, f *flight, b *body.Body, position, velocity vector, turn *rotation, spin vector) (loads [2]vector, err error) {
		p, err := f.from.place(c)
		if err = cmp.Or(err, finite(slices.Concat(position[:], velocity[:], spin[:])...)); err != nil {
			return loads, err
		}
		attitude, s := f.Attitude, p.thing(position, velocity).Around(b)
		if turn != nil {
			if err := finite(turn[:]...); err != nil {
				return loads, err
			}
			attitude = p.Rot.Mul(fromRotation(*turn)).Mul(onSide.Inverse())
		}
		altitude, _ := b.Locate(s.Pos)
		air, err := airAt(b, altitude)
		if !(s.Vel.Len() < 1e8 && fromVector(spin).Len() < 1e8) {
			return loads, service.OutOfRange("that is too fast for the air to be worked out")
		}
		force, torque := f.AirLoad(b, &air, s.Vel.Sub(b.GroundVelocity(s.Pos)), attitude, attitude.Unrotate(p.Spin.Add(p.Rot.Rotate(fromSpin(spin)))))
		return [2]vector{p.direction(force), toSpin(p.Rot.Unrotate(torque))}, err
	}
	class.Method("SimulateAerodynamicForceAt(body, position, velocity, rotation=null)", "The air's force at another place, speed and attitude, in N.",
		func(c *service.Call, f *flight, b *body.Body, position, velocity vector, turn *rotation) (vector, error) {
			loads, err := wrench(c, f, b, position, velocity, turn, vector{})
			return loads[0], err
		})
	class.Method("SimulateAerodynamicTorqueAt(body, position, velocity, rotation, angularVelocity)", "Its torque there, in N·m.",
		func(c *service.Call, f *flight, b *body.Body, position, velocity vector, turn rotation, spin vector) (vector, error) {
			loads, err := wrench(c, f, b, position, velocity, &turn, spin)
			return loads[1], err
		})
	class.Method("SimulateAerodynamicWrenchAt(body, position, velocity, rotation, angularVelocity, ut)", "Both. The air does not change with time.",
		func(c *service.Call, f *flight, b *body.Body, position, velocity vector, turn rotation, spin vector, _ float64) ([2]vector, error) {
			return wrench(c, f, b, position, velocity, &turn, spin)
		})
}
