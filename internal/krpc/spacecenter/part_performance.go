package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// reach is the most that can be had along or about each of the vessel's axes, which are the game's.
type reach struct{ Positive, Negative geom.Vec }

const torqueDoc = "In N·m, about the pitch, roll and yaw axes: the most in the positive direction, then in the negative."

// eitherWay is the reach of what works alike in both directions. It takes the core's axes.
func eitherWay(most geom.Vec) reach {
	most = part.FromGame(most).Abs()
	return reach{most, geom.Vec{}.Sub(most)}
}

// oneWay is the reach of a single push or twist.
func oneWay(v geom.Vec) reach {
	positive := geom.V(max(v.X, 0), max(v.Y, 0), max(v.Z, 0))
	return reach{positive, v.Sub(positive)}
}

func (r reach) add(other reach) reach {
	return reach{r.Positive.Add(other.Positive), r.Negative.Add(other.Negative)}
}

// per divides each axis.
func (r reach) per(by geom.Vec) reach {
	k := geom.V(1/by.X, 1/by.Y, 1/by.Z)
	return reach{r.Positive.Mul(k), r.Negative.Mul(k)}
}

// summed totals a reach over a vessel's devices of one kind.
func summed[D comparable](of func(*part.Part) D, each func(D) reach) func(*sim.Vessel) reach {
	return func(v *sim.Vessel) (sum reach) {
		for _, d := range devices(v, of) {
			sum = sum.add(each(d))
		}
		return sum
	}
}

// engineFigure is something of an engine's at a pressure in atmospheres.
type engineFigure func(e *engine, pressure float64) float64

// sum totals it over the lit engines. Unlike an Engine object, it counts every one that a part has.
func (figure engineFigure) sum(v *sim.Vessel, pressure float64) (total float64) {
	for _, p := range v.Propulsors {
		if motor, ok := p.(module.Motor); ok {
			if e := (engine{Motor: motor}); e.state().Lit {
				total += figure(&e, pressure)
			}
		}
	}
	return total
}

func pressureAround(v *sim.Vessel) float64 { return v.Air.Pressure / body.StandardPressure }

// combinedIsp weighs the lit engines by their thrust in the present air, whatever the pressure, as kRPC does.
func combinedIsp(v *sim.Vessel, pressure float64) float32 {
	here := pressureAround(v)
	flow := engineFigure(func(e *engine, pressure float64) float64 {
		if thrust := e.maxThrust(here); thrust > 0 {
			return thrust / e.IspAt(pressure)
		}
		return 0
	}).sum(v, pressure)
	if flow == 0 {
		return 0
	}
	return float32(engineFigure((*engine).maxThrust).sum(v, here) / flow)
}

func perKilogram(v *sim.Vessel, force float64) float32 { return float32(force / v.Mass.Total) }

func (t *partTables) addPerformance() {
	m := t.vessel
	m.Get("Thrust", "Of all its engines, in N.", func(v *sim.Vessel) float32 { return float32(presentThrust(v)) })
	m.Get("Acceleration", "Thrust over mass, in m/s².", func(v *sim.Vessel) float32 { return perKilogram(v, presentThrust(v)) })
	for _, f := range []struct {
		name, doc string
		figure    engineFigure
		anyAir    bool
	}{
		{"Available", "Of the lit engines that have propellant, at full throttle with their limits", (*engine).availableThrust, true},
		{"Max", "Of the lit engines, at full throttle with no limits", (*engine).maxThrust, true},
		{"MaxVacuum", "By the ratings of the lit engines", func(e *engine, _ float64) float64 { return e.state().MaxThrust }, false},
	} {
		thrust := func(v *sim.Vessel, pressure float64) float32 { return float32(f.figure.sum(v, pressure)) }
		push := func(v *sim.Vessel, pressure float64) float32 { return perKilogram(v, f.figure.sum(v, pressure)) }
		m.Get(f.name+"Thrust", f.doc+", in N.", func(v *sim.Vessel) float32 { return thrust(v, pressureAround(v)) })
		m.Get(f.name+"Acceleration", f.doc+", in m/s².", func(v *sim.Vessel) float32 { return push(v, pressureAround(v)) })
		if f.anyAir {
			m.Method(f.name+"ThrustAt(pressure)", f.doc+", in N, at a pressure in atmospheres.", thrust)
			m.Method(f.name+"AccelerationAt(pressure)", f.doc+", in m/s², at a pressure in atmospheres.", push)
		}
	}
	m.Get("SpecificImpulse", "Of the lit engines together, in the present air, in s.", func(v *sim.Vessel) float32 { return combinedIsp(v, pressureAround(v)) })
	m.Method("SpecificImpulseAt(pressure)", "Of the lit engines together, in s, at a pressure in atmospheres.", combinedIsp)
	m.Get("VacuumSpecificImpulse", "Of the lit engines together, in s.", func(v *sim.Vessel) float32 { return combinedIsp(v, 0) })
	m.Get("KerbinSeaLevelSpecificImpulse", "Of the lit engines together, at one atmosphere, in s.", func(v *sim.Vessel) float32 { return combinedIsp(v, 1) })
	t.addTorques()
}

func presentThrust(v *sim.Vessel) float64 {
	if v.Plugged { // a plug-in's engine shows only in the total
		return v.Flight.Thrust
	}
	return engineFigure(func(e *engine, _ float64) float64 { return e.thrust() }).sum(v, 0)
}

func (t *partTables) addTorques() {
	add := func(name, doc string, torque func(*sim.Vessel) reach) {
		t.vessel.Get("Available"+name+"Torque", doc+" "+torqueDoc, torque)
		t.vessel.Get("Available"+name+"AngularAcceleration", "Available"+name+"Torque over the moments of inertia, in rad/s².", func(v *sim.Vessel) reach {
			inertia := &v.Mass.Inertia
			return torque(v).per(geom.V(inertia.YY, inertia.XX, inertia.ZZ))
		})
	}
	wheels, thrusters := summed(firstModule, wheelTorque), summed(firstModule, rcsTorque)
	engines, surfaces := summed(engineOf, (*engine).torque), summed(firstModule, surfaceTorque)
	add("ReactionWheel", "From its reaction wheels.", wheels)
	add("RCS", "From its thrusters, if RCS is on.", thrusters)
	add("Engine", "From its gimbals at the present thrust.", engines)
	add("ControlSurface", "From its control surfaces in the present airflow.", surfaces)
	add("Other", "Zero: no other built-in module steers.", func(*sim.Vessel) reach { return reach{} })
	add("", "From all that steers it.", func(v *sim.Vessel) reach { return wheels(v).add(thrusters(v)).add(engines(v)).add(surfaces(v)) })

	force := summed(firstModule, rcsForce)
	t.vessel.Get("AvailableRCSForce", forceDoc, force)
	t.vessel.Get("AvailableRCSAcceleration", "AvailableRCSForce over mass, in m/s².", func(v *sim.Vessel) reach {
		return force(v).per(geom.V(1, 1, 1).Scale(v.Mass.Total))
	})
}
