package sim

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/prefetch"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// Vessel is an assembly that moves.
type Vessel struct {
	footprint footprint // first, for lookAhead
	motion.Rigid
	vesselState

	world   *World
	motion  motion.Motion
	car     *rail.Car // on the railway, this moves it instead
	located stamp
	pilot   pilot.Pilot // nil while people fly it
	sense   pilot.Sense
	pressed bool // the pilot pressed the stage button during this tick
	sun     sunlight
	stream  uint64 // picks its own turbulence
}

// vesselState is what a snapshot keeps of a vessel, besides its parts, motion and pilot.
type vesselState struct {
	ID        string           `cfg:"id,required"`
	Debris    bool             `cfg:"debris"`    // it split off with no command module
	Prelaunch bool             `cfg:"prelaunch"` // it has not yet left its site
	Calm      bool             `cfg:"calm"`      // nothing has pushed or commanded it for a tick
	Aircraft  bool             `cfg:"aircraft"`
	Aloft     float64          `cfg:"aloft"` // s since it was last on the ground
	Targets   pilot.Targets    `cfg:"TARGETS"`
	PilotName string           `cfg:"pilot"`
	Phase     string           `cfg:"phase"`
	Controls  control.Controls `cfg:"CONTROLS"`
	SAS       control.Assist   `cfg:"SAS"`
	Launched  float64          `cfg:"launched,omitempty"` // when it left its site
	StageLock bool             `cfg:"stageLock,omitempty"`
	Nav       *Navigation      `cfg:"NAVIGATION"`
}

// Destroyed reports whether no part is left.
func (v *Vessel) Destroyed() bool { return len(v.Parts) == 0 }

// Wake has the motion start afresh from the vessel's state, after a change that it could not see.
func (v *Vessel) Wake() { v.motion = v.motion.Fork(&v.Rigid, v.world.Time()) }

// step is one tick of one vessel. Between its stages, it fetches the memory of the next to fly.
func (v *Vessel) step(t, dt float64, next prefetch.List) {
	if v.car != nil {
		return
	}
	if v.Destroyed() {
		v.motion.Leap(&v.Rigid, t, dt)
		return
	}
	piece := len(next)/5 + 1
	next.Fetch(piece)
	v.stir(dt)
	v.brief(dt)
	next.Fetch(piece)
	v.steer(dt)
	next.Fetch(piece)
	was, from, sink := v.Mass, v.Body, -v.Vel.Dot(v.Up)
	v.work(dt)
	next.Fetch(piece)
	shifting := v.Settle(dt)
	next.Fetch(piece)
	v.Move(v.motion, &was, shifting, t, dt)
	v.review(from)
	v.logGround(sink, dt)
}

func (v *Vessel) stir(dt float64) {
	was := v.Gust
	if v.Gust = (geom.Vec{}); v.Wind.Turbulence > 0 && v.Air.Density > 0 {
		v.Gust = v.Wind.Stir(was, v.Airspeed.Len(), dt, v.stream, v.world.Tick)
	}
	if v.Gust != was {
		v.Sense()
	}
}

// hop is the longest time off the ground that is not worth a line in the log, in s.
const hop = 1

// logGround notes leaving and meeting the ground.
func (v *Vessel) logGround(sink, dt float64) {
	switch {
	case v.Landed && v.Aloft > hop && !v.Debris && !v.Breaking():
		v.logf("Touchdown at %.1f m/s", sink)
	case !v.Landed && v.Aloft <= hop && v.Aloft+dt > hop && !v.Debris:
		v.logf("Lift-off")
	}
	if v.Aloft = min(v.Aloft+dt, 2*hop); v.Landed {
		v.Aloft = 0
	}
	if v.Prelaunch && (!v.Landed || v.GroundSpeed().Len() >= 1) {
		v.Prelaunch, v.Launched = false, v.world.Time()
	}
}

// brief tells the modules their surroundings. They hold one value through a tick, so they get the
// air of its middle.
func (v *Vessel) brief(dt float64) {
	f := &v.Flight
	f.Air, f.Landed, f.Mach = v.Air, v.Landed, 0
	f.Airspeed, f.Speed, f.DynamicPressure = v.Attitude.Unrotate(v.Airspeed), v.Airspeed.Len(), 0
	if f.GroundSpeed = 0; v.Landed {
		f.GroundSpeed = v.GroundSpeed().Len()
	}
	if f.Oxygen = false; v.Air.Density > 0 {
		if rise := v.Vel.Dot(v.Up) * dt / 2; math.Abs(rise) > 1e-3 { // a millimetre changes nothing
			f.Air = v.Body.Air.Sample(v.Altitude + rise)
		}
		f.Oxygen = v.Body.Air.Oxygen
		f.Mach, f.DynamicPressure = f.Speed/v.Air.SpeedOfSound, 0.5*f.Air.Density*f.Speed*f.Speed
	}
}

// steer turns the controls into the modules' input, through the pilot, the attitude hold and SAS.
func (v *Vessel) steer(dt float64) {
	in := &v.Flight.Input
	if !v.Controllable() {
		in.Turn, in.Shift = geom.Vec{}, geom.Vec{}
		return
	}
	m := &v.Mass.Inertia
	v.sense.Plant = control.Plant{Spin: v.Spin, Inertia: geom.V(m.XX, m.YY, m.ZZ), Authority: v.Flight.Authority, Upset: v.Upset.Sub(v.Flight.Steered)}
	if v.pilot != nil {
		v.autopilot(dt)
	}
	if *in = v.Controls; v.Nav != nil && v.Nav.Hold.Engaged {
		in.Turn, v.SAS = v.hold(in.Turn, dt), control.Assist{}
		return
	}
	if !in.Groups.Has(control.SAS) || v.SASLevel < 0 || v.Landed {
		v.SAS = control.Assist{}
		return
	}
	var aim geom.Vec
	switch {
	case in.Hold.Level() > v.SASLevel:
	case v.Nav != nil:
		aim = v.Nav.aim
	default:
		aim = v.Aim(in.Hold)
	}
	in.Turn = v.SAS.Assist(in.Turn, aim, v.Attitude, &v.sense.Plant, dt)
}

func (v *Vessel) autopilot(dt float64) {
	s := &v.sense
	s.State, s.Attitude, s.Body, s.Up = v.State, v.Attitude, v.Body, v.Up
	s.Altitude, s.Airspeed, s.Assembly = v.Altitude, v.Airspeed, v.Assembly
	s.Time, s.Targets = v.world.Time(), &v.Targets
	before := v.Controls.Groups
	out := v.pilot.Fly(s, &v.Controls, dt)
	if c := &v.Controls; !c.Turn.Along(geom.V(1, 0, 0), c.Throttle).Finite() {
		c.Turn, c.Throttle, out = geom.Vec{}, 0, pilot.Outcome{Phase: "failed", Release: true}
	}
	v.switched(before ^ v.Controls.Groups)
	if v.pressed = out.Stage; out.Phase != v.Phase {
		v.Phase = out.Phase
		v.logf("Autopilot: %s", out.Phase)
	}
	if out.Release {
		v.pilot, v.PilotName = nil, ""
	}
}

// work runs the modules. Settle must follow.
func (v *Vessel) work(dt float64) {
	v.Update(dt)
	v.Calm = v.Flight.Force.IsZero() && !v.Flight.Stirred
}

func (v *Vessel) review(from *body.Body) {
	if v.Body != from {
		v.logf("Left the sphere of influence of %s for that of %s", from.Name, v.Body.Name)
	}
}

// busyLeap is the longest leap of a vessel whose resources pass through small tanks, in s.
const busyLeap = 0.5

// horizon is how long the vessel can be left to a leap, in s.
func (v *Vessel) horizon(t float64) float64 {
	switch {
	case v.Destroyed():
		return math.Inf(1)
	case v.car != nil:
		return v.railHorizon()
	case !v.Calm || v.pilot != nil && v.Controllable() || !v.Controls.Turn.IsZero() && v.Controllable():
		return 0
	case v.Flight.Input.Throttle > 0 && v.Fuelled():
		return 0
	case v.Flight.Busy:
		return min(busyLeap, v.motion.Horizon(&v.Rigid, t))
	}
	return v.motion.Horizon(&v.Rigid, t)
}

func (v *Vessel) leap(t, dt float64) {
	if v.Destroyed() {
		v.motion.Leap(&v.Rigid, t, dt)
		return
	}
	if v.car != nil {
		if !v.Idle() {
			v.ride(dt)
		}
		return
	}
	v.brief(0)
	in := &v.Flight.Input
	throttle := in.Throttle
	in.Throttle, in.Turn, in.Shift = 0, geom.Vec{}, geom.Vec{}
	center, from := v.Mass.Center, v.Body
	v.work(dt)
	if v.Shifting = v.Settle(dt); v.Shifting {
		v.Recenter(center)
	}
	in.Throttle = throttle
	v.motion.Leap(&v.Rigid, t, dt)
	v.review(from)
}
