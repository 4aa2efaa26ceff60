package pilot

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Aeroplane is the inner loops that the aircraft autopilots share.
type Aeroplane struct {
	MaxBank   float64 `cfg:"maxBank" range:"1,60"`          // degrees
	MaxClimb  float64 `cfg:"maxClimb" range:"0.1,500"`      // m/s, up or down
	MaxAttack float64 `cfg:"maxAngleOfAttack" range:"1,40"` // degrees
	Power     float64 `cfg:"power" range:"-1,1"`            // the throttle that it has learned holds the speed
	control.Steering
}

func newAeroplane() Aeroplane { return Aeroplane{MaxBank: 25, MaxClimb: 7, MaxAttack: 11, Power: -1} }

// attitude is what an aeroplane's instruments tell, worked out once a tick without trigonometry.
type attitude struct {
	*Sense
	flow      geom.Vec // unit airspeed in the vessel's frame: z is the sine of the angle of attack, y of the slip
	down      geom.Vec // in the vessel's frame
	speed     float64  // true
	indicated float64
	climb     float64
	gravity   float64
}

func (t *attitude) read(s *Sense) {
	f := &s.Assembly.Flight
	t.Sense, t.speed, t.down = s, geom.Clamp(f.Speed, 1, math.MaxFloat64), s.Attitude.Unrotate(s.Up.Neg())
	t.flow, t.climb, t.gravity = f.Airspeed.Scale(1/t.speed), s.Vel.Dot(s.Up), s.Body.Mu/s.Pos.Dot(s.Pos)
	// Equivalent airspeed, and the first term of the correction for compression.
	t.indicated = t.speed * math.Sqrt(f.Air.Density*(1/body.StandardDensity)) * (1 + f.Mach*f.Mach*(1-f.Air.Pressure*(1.0/body.StandardPressure))/8)
}

// turnTo is the angle to the right from one level direction to another: its sine, kept at ±1 behind.
func (t *attitude) turnTo(from, to geom.Vec) float64 {
	from = from.Across(t.Up).Unit()
	sine := to.Cross(from).Dot(t.Up)
	if from.Dot(to) < 0 {
		return math.Copysign(1, sine)
	}
	return sine
}

// climbTo is the rate of climb that closes on an altitude.
func (a *Aeroplane) climbTo(t *attitude, altitude float64) float64 {
	return geom.Clamp(0.15*(altitude-t.Altitude), -a.MaxClimb, a.MaxClimb)
}

// fly holds a rate of climb, and banks to turn right by an angle with the ball in the middle.
func (a *Aeroplane) fly(t *attitude, c *control.Controls, turn, climb, dt float64) {
	most := a.MaxBank * geom.Degree
	most -= most * most * most / 6
	bank := geom.Clamp(0.25*turn*t.speed/t.gravity, -most, most) // as a sine
	roll := bank - t.down.Y
	if t.down.Z < 0 { // upside down
		roll = -math.Copysign(1, t.down.Y)
	}
	sweep := t.gravity / t.speed * t.down.Y
	pitch := sweep*t.down.Y/max(t.down.Z, 0.5) + 0.7*(climb-t.climb)/t.speed
	limit := a.MaxAttack * geom.Degree
	pitch = geom.Clamp(geom.Clamp(pitch, -0.15, 0.2), 1.5*(-limit/2-t.flow.Z), 1.5*(limit-t.flow.Z))
	c.Turn = a.Turn(geom.V(geom.Clamp(1.5*roll, -0.35, 0.35), pitch, sweep+1.5*t.flow.Y), &t.Plant, dt)
}

// pace works the throttle to hold an indicated speed, and returns the climb that the engine can pay for.
func (a *Aeroplane) pace(t *attitude, c *control.Controls, speed, climb, dt float64) float64 {
	if a.Power < 0 {
		a.Power = c.Throttle
	}
	short := speed - t.indicated
	want := a.Power + 0.08*short + 2.5*climb/t.speed
	if want < 1 && want > 0 || want*short < 0 {
		a.Power = geom.Clamp(a.Power+0.008*short*dt, 0, 1)
	}
	c.Throttle = geom.Clamp(want, 0, 1)
	if want >= 1 { // rather than stall, as with a dead engine, it gives up height for speed
		return min(climb, a.MaxClimb+1-geom.Clamp(short-0.15*speed, 0, speed)*geom.Clamp(t.flow.Z/(a.MaxAttack*geom.Degree)*2-0.5, 0, 2))
	}
	return climb
}

// Hold keeps the heading, altitude and speed of the vessel's Targets. A scenario's settings for them
// are taken over in its first tick.
type Hold struct {
	Heading  *float64 `cfg:"heading" range:"0,360"`
	Altitude *float64 `cfg:"altitude" range:"0,1e6"`
	Speed    *float64 `cfg:"speed" range:"0,1e4"`
	Aeroplane

	degrees, sin, cos float64 // of the heading; cos starts at 1
}

func newHold() Pilot { return &Hold{Aeroplane: newAeroplane(), cos: 1} }

// Fly implements Pilot.
func (h *Hold) Fly(s *Sense, c *control.Controls, dt float64) Outcome {
	adopt(&h.Heading, &s.Targets.Heading)
	adopt(&h.Altitude, &s.Targets.Altitude)
	adopt(&h.Speed, &s.Targets.Speed)
	if s.Assembly.Flight.Landed || s.Assembly.Flight.Air.Density == 0 {
		c.Turn = geom.Vec{}
		return Outcome{Phase: "not flying", Release: true}
	}
	if h.degrees != s.Targets.Heading {
		h.degrees = s.Targets.Heading
		h.sin, h.cos = math.Sincos(h.degrees * geom.Degree)
	}
	var t attitude
	t.read(s)
	north, east := body.Compass(s.Up)
	c.Groups &^= control.SAS
	climb := h.pace(&t, c, s.Targets.Speed, h.climbTo(&t, s.Targets.Altitude), dt)
	h.fly(&t, c, t.turnTo(s.Attitude.Rotate(geom.V(1, 0, 0)), north.Scale(h.cos).Along(east, h.sin)), climb, dt)
	return Outcome{Phase: "holding"}
}

func adopt(setting **float64, target *float64) {
	if *setting != nil {
		*target, *setting = **setting, nil
	}
}
