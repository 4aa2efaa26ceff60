package sim

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func angle(name, help string, get func(*Vessel) float64) *Signal {
	return number(name, "deg", help, func(v *Vessel) float64 { return get(v) / geom.Degree })
}

func turnRate(name, help string, get func(*Vessel) float64) *Signal {
	s := angle(name, help+", relative to the stars", get)
	s.Unit = "deg/s"
	return s
}

func (v *Vessel) euler() (heading, pitch, roll float64) {
	return body.Horizon(v.Up).Inverse().Mul(v.Attitude).Euler()
}

func (v *Vessel) mach() float64 {
	if v.Air.Density == 0 {
		return 0
	}
	return v.Airspeed.Len() / v.Air.SpeedOfSound
}

func (v *Vessel) indicated() float64 {
	if v.Air.Density == 0 {
		return 0
	}
	return aero.Indicated(v.mach(), v.Air.Pressure, v.Body.Air.Gamma)
}

// incidence is the airflow in the vessel's frame, or straight ahead when there is too little to tell.
func (v *Vessel) incidence() geom.Vec {
	if v.Airspeed.Len() < 0.1 {
		return geom.V(1, 0, 0)
	}
	return v.Attitude.Unrotate(v.Airspeed)
}

func flightSignals() []*Signal {
	return []*Signal{
		number("time", "s", "since the scenario's start", func(v *Vessel) float64 { return v.world.Time() }),
		number("flight.altitude", "m", "of the centre of mass, above sea level", func(v *Vessel) float64 { return v.Altitude }),
		number("flight.radarAltitude", "m", "of the centre of mass, above the ground", (*Vessel).RadarAltitude),
		angle("flight.latitude", "geodetic; north is positive", func(v *Vessel) float64 {
			return math.Atan2(v.Up.Z, math.Hypot(v.Up.X, v.Up.Y))
		}).within(-90, 90),
		angle("flight.longitude", "east is positive", func(v *Vessel) float64 {
			fixed := v.Body.Turn(v.world.Time()).Unrotate(v.Pos)
			return math.Atan2(fixed.Y, fixed.X)
		}).within(-180, 180),
		number("flight.ias", "m/s", "indicated airspeed, as a perfect pitot tube gives it", (*Vessel).indicated),
		number("flight.mach", "", "0 in a vacuum", (*Vessel).mach),
		number("flight.surfaceSpeed", "m/s", "relative to the ground", func(v *Vessel) float64 { return v.GroundSpeed().Len() }),
		number("flight.verticalSpeed", "m/s", "up is positive", func(v *Vessel) float64 { return v.GroundSpeed().Dot(v.Up) }),
		angle("flight.pitch", "of the nose above the horizon", func(v *Vessel) float64 { _, pitch, _ := v.euler(); return pitch }).within(-90, 90),
		angle("flight.roll", "right wing down is positive", func(v *Vessel) float64 { _, _, roll := v.euler(); return roll }).within(-180, 180),
		angle("flight.heading", "of the nose; of the belly when the nose is straight up", func(v *Vessel) float64 {
			heading, _, _ := v.euler()
			return heading
		}).within(0, 360),
		angle("flight.angleOfAttack", "of the nose above the airflow", func(v *Vessel) float64 {
			flow := v.incidence()
			return math.Atan2(flow.Z, flow.X)
		}).within(-180, 180),
		angle("flight.sideslip", "positive when the air comes from the right", func(v *Vessel) float64 {
			flow := v.incidence()
			return math.Atan2(flow.Y, math.Hypot(flow.X, flow.Z))
		}).within(-90, 90),
		number("flight.dynamicPressure", "Pa", "", func(v *Vessel) float64 { return v.Air.Density * v.Airspeed.Dot(v.Airspeed) / 2 }),
		number("flight.gForce", "g", "what an accelerometer reads", func(v *Vessel) float64 { return v.Felt.Len() / body.StandardGravity }),
		turnRate("flight.pitchRate", "nose up", func(v *Vessel) float64 { return v.Spin.Y }),
		turnRate("flight.rollRate", "right wing down", func(v *Vessel) float64 { return v.Spin.X }),
		turnRate("flight.yawRate", "nose right", func(v *Vessel) float64 { return v.Spin.Z }),
		turnRate("flight.turnRate", "to the right, about the vertical", func(v *Vessel) float64 { return -v.Attitude.Rotate(v.Spin).Dot(v.Up) }),
		number("flight.slip", "g", "sideways load; positive throws the ball to the right", func(v *Vessel) float64 { return -v.Felt.Y / body.StandardGravity }),
		text("flight.speedMode", "the speed that the navball and SAS go by", (*Vessel).SpeedMode).oneOf(SurfaceSpeed, OrbitSpeed, TargetSpeed),
		number("air.density", "kg/m³", "", func(v *Vessel) float64 { return v.Air.Density }),
		number("air.pressure", "Pa", "", func(v *Vessel) float64 { return v.Air.Pressure }),
		number("air.temperature", "K", "", func(v *Vessel) float64 { return v.Air.Temperature }),
		number("air.speedOfSound", "m/s", "0 in a vacuum", func(v *Vessel) float64 { return v.Air.SpeedOfSound }),
	}
}

func orbitSignals() []*Signal {
	element := func(name, unit, help string, get func(c orbit.Conic, radius float64) float64) *Signal {
		return number(name, unit, help, func(v *Vessel) float64 { return get(v.Conic(), v.Body.Radius) })
	}
	return []*Signal{
		text("orbit.body", "whose sphere of influence the vessel is in", func(v *Vessel) string { return v.Body.Name }),
		element("orbit.apoapsis", "m", "above sea level at the equator; infinite on an open path", func(c orbit.Conic, r float64) float64 { return c.Apoapsis() - r }),
		element("orbit.periapsis", "m", "above sea level at the equator", func(c orbit.Conic, r float64) float64 { return c.Periapsis() - r }),
		element("orbit.semiMajorAxis", "m", "negative on an open path", func(c orbit.Conic, _ float64) float64 { return 1 / c.Alpha }),
		element("orbit.eccentricity", "", "", func(c orbit.Conic, _ float64) float64 { return c.Eccentricity }),
		element("orbit.inclination", "deg", "", func(c orbit.Conic, _ float64) float64 { return c.Inclination() / geom.Degree }).within(0, 180),
		element("orbit.period", "s", "infinite on an open path", func(c orbit.Conic, _ float64) float64 { return c.Period() }),
		number("orbit.speed", "m/s", "relative to the body's centre", func(v *Vessel) float64 { return v.Vel.Len() }),
		element("orbit.timeToApoapsis", "s", "infinite on an open path", func(c orbit.Conic, _ float64) float64 { return c.TimeToApoapsis() }),
		element("orbit.timeToPeriapsis", "s", "infinite on the way out of an open path", func(c orbit.Conic, _ float64) float64 { return c.TimeToPeriapsis() }),
		element("orbit.ascendingNode", "deg", "its longitude among the stars", func(c orbit.Conic, _ float64) float64 { return c.Node() / geom.Degree }).within(0, 360),
		element("orbit.argumentOfPeriapsis", "deg", "", func(c orbit.Conic, _ float64) float64 { return c.Argument() / geom.Degree }).within(0, 360),
		element("orbit.trueAnomaly", "deg", "negative before periapsis", func(c orbit.Conic, _ float64) float64 { return c.TrueAnomaly() / geom.Degree }).within(-180, 180),
		element("orbit.meanAnomaly", "deg", "negative before periapsis", func(c orbit.Conic, _ float64) float64 { return c.MeanAnomaly() / geom.Degree }),
		number("orbit.timeToTransition", "s", "to another sphere of influence; infinite if none comes within a lap", func(v *Vessel) float64 {
			if next, changes := v.Path().Next(); changes {
				return next.Epoch - v.world.Time()
			}
			return math.Inf(1)
		}),
	}
}

func vesselSignals() []*Signal {
	mass := func(v *Vessel) float64 {
		if v.Destroyed() {
			return 0
		}
		return v.Mass.Total
	}
	return []*Signal{
		text("vessel.id", "", func(v *Vessel) string { return v.ID }),
		text("vessel.name", "", func(v *Vessel) string { return v.Name }).guarded(checkName).
			settable(func(v *Vessel, value signal.Value) { v.Name = value.Text }),
		text("vessel.type", "aircraft if it was built lying level; train if it is on a track", (*Vessel).kind).oneOf("rocket", "aircraft", "train"),
		number("vessel.gearPosition", "", "0 is up and 1 down", (*Vessel).gearPosition).within(0, 1),
		number("vessel.mass", "kg", "", mass),
		number("vessel.thrust", "N", "of all engines", func(v *Vessel) float64 { return v.Flight.Thrust }),
		number("vessel.twr", "", "thrust over weight here", func(v *Vessel) float64 {
			return v.Flight.Thrust / (max(mass(v), 1e-9) * v.Body.Gravity(v.Pos).Len())
		}),
		number("vessel.stage", "", "the stage that fired last; they count down to 0", func(v *Vessel) float64 { return float64(v.Stage) }),
		text("vessel.situation", "", (*Vessel).Situation).oneOf("prelaunch", "landed", "flying", "suborbital", "orbiting", "escaping", "destroyed"),
		number("vessel.parts", "", "how many", func(v *Vessel) float64 { return float64(len(v.Parts)) }),
		number("vessel.seats", "", "each counts as taken", func(v *Vessel) float64 { return float64(v.Seats()) }),
		number("vessel.missionTime", "s", "since it left its site", (*Vessel).MissionTime),
		hottest("vessel.heat", "inside", func(p *part.Part) float64 { return p.Temperature / p.Def.MaxTemp }),
		hottest("vessel.skinHeat", "on the skin", func(p *part.Part) float64 { return p.Skin / p.Def.SkinMaxTemp }),
		flag("vessel.controllable", "it has a working command module", func(v *Vessel) bool { return v.Controllable() }),
		event("vessel.focus", "makes it the active vessel", func(v *Vessel) { v.world.active = v }),
	}
}

func hottest(name, where string, share func(*part.Part) float64) *Signal {
	return number(name, "", "the worst part's temperature over its limit, "+where, func(v *Vessel) (worst float64) {
		for _, p := range v.Parts {
			worst = max(worst, share(p))
		}
		return worst
	}).within(0, 1)
}

func checkName(v *Vessel, value signal.Value) error {
	if value.Text == "" || checkTag(v, value) != nil {
		return fmt.Errorf("a name is one line of 1 to %d bytes, with no braces, no // and no space at either end", maxTag)
	}
	return nil
}
