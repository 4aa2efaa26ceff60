package pilot

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The legs of a circuit.
const (
	takeOff   = "take-off"
	upwind    = "upwind"
	crosswind = "crosswind"
	downwind  = "downwind"
	baseLeg   = "base"
	final     = "final"
	flare     = "flare"
	aborted   = "take-off aborted"
	rollOut   = "roll-out"
)

const (
	glideSlope = 0.06 // about 3.4°
	aimPoint   = 250  // m down the runway
	flareTime  = 3.0  // s: the sink rate is the height divided by this
	touchSink  = 0.4  // m/s
)

// Circuit takes off from a runway, flies a left-hand pattern, and lands. Engaged in the air, it
// joins the downwind leg.
type Circuit struct {
	Site     string  `cfg:"site"`
	Height   float64 `cfg:"height" range:"50,5000"`    // of the pattern, above the runway, m
	Width    float64 `cfg:"width" range:"500,50000"`   // from the runway to the downwind leg, m
	Rotate   float64 `cfg:"rotateSpeed" range:"1,500"` // m/s, indicated
	Cruise   float64 `cfg:"speed" range:"1,1000"`
	Approach float64 `cfg:"approachSpeed" range:"1,500"`

	Leg string `cfg:"leg"`
	Aeroplane

	body      *body.Body // whose runway the rest describe, in its fixed frame
	runway    body.Site
	up, ahead geom.Vec
}

func newCircuit() Pilot {
	return &Circuit{Site: "runway", Height: 300, Width: 2200, Rotate: 42, Cruise: 65, Approach: 44, Aeroplane: newAeroplane()}
}

// pattern is the aeroplane as seen from the start of the runway.
type pattern struct {
	attitude
	along, across, height float64  // m ahead, to the right and up
	ahead, right, track   geom.Vec // inertial
}

// Fly implements Pilot.
func (a *Circuit) Fly(s *Sense, c *control.Controls, dt float64) Outcome {
	if a.body != s.Body {
		site, err := s.Body.Site(a.Site)
		if err != nil || s.Body.Air == nil {
			return Outcome{Phase: "no runway here", Release: true}
		}
		a.body, a.runway = s.Body, site
		a.up, a.ahead = site.Axes()
	}
	var p pattern
	p.read(s)
	turn := s.Body.Turn(s.Time)
	from := s.Pos.Sub(turn.Rotate(s.Body.Place(a.up, a.runway.Altitude)))
	p.ahead = turn.Rotate(a.ahead).Across(s.Up).Unit()
	p.right, p.track = p.ahead.Cross(s.Up), s.Vel.Sub(s.Body.GroundVelocity(s.Pos))
	p.along, p.across, p.height = from.Dot(p.ahead), from.Dot(p.right), s.Altitude-a.runway.Altitude

	c.Groups &^= control.SAS
	a.advance(&p)
	switch a.Leg {
	case takeOff:
		c.Throttle, c.Flaps, c.Groups = 1, 0.4, c.Groups&^control.Brakes
		a.roll(&p, c, dt)
		return Outcome{Phase: a.Leg, Stage: !s.Assembly.Burning() && unlit(s)}
	case rollOut, aborted:
		if c.Throttle, c.Groups = 0, c.Groups|control.Brakes; p.track.Len() < 0.01 {
			c.Turn, c.Flaps = geom.Vec{}, 0
			if a.Leg == aborted {
				return Outcome{Phase: aborted, Release: true}
			}
			return Outcome{Phase: done, Release: true}
		}
		a.roll(&p, c, dt)
	default:
		a.circle(&p, c, dt)
	}
	return Outcome{Phase: a.Leg}
}

// advance moves on to the next leg. Each turn starts early by its radius.
func (a *Circuit) advance(p *pattern) {
	landed := p.Assembly.Flight.Landed
	radius := p.track.Dot(p.track) / (p.gravity * math.Tan(a.MaxBank*geom.Degree)) * 1.2
	switch {
	case a.Leg == "" && landed:
		a.Leg = takeOff
	case a.Leg == "":
		a.Leg = downwind
	case a.Leg == takeOff && p.height > 10:
		a.Leg, a.Power = upwind, 0.4
	case a.Leg == takeOff && p.along > a.runway.Length*0.7 && p.indicated < a.Rotate, a.Leg == takeOff && !p.Assembly.Burning() && !unlit(p.Sense) && landed:
		a.Leg = aborted
	case landed && a.Leg != takeOff && a.Leg != aborted:
		a.Leg = rollOut
	case a.Leg == upwind && p.height > a.Height/2:
		a.Leg = crosswind
	case a.Leg == crosswind && -p.across > a.Width-radius:
		a.Leg = downwind
	case a.Leg == downwind && -p.along > a.Height/glideSlope-1000 && p.track.Dot(p.ahead) < 0 && math.Abs(p.across+a.Width) < a.Width/2:
		a.Leg = baseLeg
	case a.Leg == baseLeg && -p.across < radius:
		a.Leg = final
	case a.Leg == final && p.height < flareTime*glideSlope*a.Approach+2:
		a.Leg = flare
	}
}

// onLine is the direction that closes on a line, for an aeroplane that is off to the right of it by off metres.
func onLine(along, right geom.Vec, off, lead float64) geom.Vec {
	return along.Along(right, geom.Clamp(-off/lead, -1.5, 1.5)).Unit()
}

// circle flies the legs in the air.
func (a *Circuit) circle(p *pattern, c *control.Controls, dt float64) {
	lead := 12 * p.speed
	course, altitude, speed := onLine(p.ahead, p.right, p.across, lead), a.runway.Altitude+a.Height, a.Cruise
	gear, flaps, sink := true, 1.0, 0.0
	switch a.Leg {
	case upwind:
		gear, flaps = p.height < 25, geom.Clamp((a.Cruise-5-p.indicated)/20, 0, 0.4)
	case crosswind:
		course, gear, flaps = p.right.Neg(), false, 0
	case downwind:
		course, gear, flaps = onLine(p.ahead.Neg(), p.right, p.across+a.Width, lead), p.along < -1000, 0
	case baseLeg:
		course, speed, flaps = p.right, (a.Cruise+a.Approach)/2, 0.5
	default:
		speed = a.Approach
		if glide := (aimPoint - p.along) * glideSlope; glide < a.Height {
			altitude, sink = a.runway.Altitude+glide, glideSlope*p.track.Dot(p.ahead)
		}
	}
	if c.Flaps, c.Groups = flaps, c.Groups&^control.Gear; gear {
		c.Groups |= control.Gear
	}
	climb := a.pace(&p.attitude, c, speed, a.climbTo(&p.attitude, altitude)-sink, dt)
	turn := p.turnTo(p.track, course)
	if a.Leg == flare {
		climb, turn = -max(touchSink, (p.height-3)/flareTime), geom.Clamp(turn, -0.08, 0.08)
		c.Throttle *= geom.Clamp((p.height-2)/6, 0, 1)
	}
	a.fly(&p.attitude, c, turn, climb, dt)

	north, east := body.Compass(p.Up)
	*p.Targets = Targets{geom.Wrap(math.Atan2(course.Dot(east), course.Dot(north))) / geom.Degree, max(altitude, a.runway.Altitude), speed}
}

// roll keeps to the centre line with the wings level. In a take-off it lifts the nose when fast enough.
func (a *Circuit) roll(p *pattern, c *control.Controls, dt float64) {
	nose, landed := p.Attitude.Rotate(geom.V(1, 0, 0)), p.Assembly.Flight.Landed
	pitch, rotating := 0.0, a.Leg == takeOff && (p.indicated > a.Rotate || !landed)
	if rotating {
		pitch = geom.Clamp(a.MaxAttack*geom.Degree*0.8+p.down.X, -0.1, 0.1)
	}
	c.Turn = a.Turn(geom.V(-1.5*p.down.Y, pitch, 1.5*p.flow.Y), &p.Plant, dt)
	if landed {
		// The wheels, not the air, are holding it, so what the inner loop learns here is wrong.
		a.Trim.X, a.Trim.Z = 0, 0
		c.Turn.Z = geom.Clamp(6*p.turnTo(nose, onLine(p.ahead, p.right, p.across, 150))-3*p.Plant.Spin.Z, -1, 1)
		if !rotating {
			c.Turn.Y, a.Trim.Y = 0, 0
		}
	}
}
