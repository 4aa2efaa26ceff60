package pilot

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// The phases of an ascent.
const (
	countdown   = "countdown"
	liftOff     = "vertical climb"
	turn        = "gravity turn"
	coast       = "coast"
	circularise = "circularise"
	done        = "done"
	escaped     = "escaping"
	spent       = "out of propellant"
)

const (
	guidePeriod   = 0.1  // s
	stagePause    = 0.5  // s between presses of the stage button
	towerHeight   = 60   // m to climb straight up
	turnSpeed     = 40   // m/s to reach first, in air
	bendingLimit  = 1500 // Pa·rad: dynamic pressure × angle of attack
	hardestPush   = 10   // times the surface gravity, where there is no air
	leastLead     = 45   // s to apoapsis, below which the nose is raised
	airlessTarget = 20000
)

// Ascent flies any rocket from the ground to a circular orbit.
type Ascent struct {
	Altitude  float64 `cfg:"altitude" range:"0,1e10"`  // of the orbit, in m; 0 picks one just above the air
	Heading   float64 `cfg:"heading" range:"-360,360"` // of the launch, in degrees
	Countdown float64 `cfg:"countdown" range:"0,1e6"`  // s

	Phase string   `cfg:"phase"`
	Plane geom.Vec `cfg:"plane"` // the normal of the wanted orbit
	Floor float64  `cfg:"floor"` // the altitude of lift-off
	Pause float64  `cfg:"pause"` // s until it may stage again
	// Guidance runs less often than steering. These hold what it last asked for.
	Wait     float64  `cfg:"wait"`
	Nose     geom.Vec `cfg:"nose"`
	Throttle float64  `cfg:"throttle" range:"0,1"`
	control.Steering
}

func newAscent() Pilot { return &Ascent{Heading: 90, Phase: countdown} }

// guide is the flight as guidance sees it, in the plane of the ascent.
type guide struct {
	*Sense
	forward  geom.Vec // level, down range
	climb    float64  // m/s
	sag      float64  // gravity less the centrifugal share, m/s²
	accel    float64  // at full throttle, m/s²
	apoapsis float64  // altitude
	target   float64
	conic    orbit.Conic
	pressure float64 // dynamic pressure, Pa
}

// Fly implements Pilot.
func (a *Ascent) Fly(s *Sense, c *control.Controls, dt float64) Outcome {
	if a.Phase == countdown {
		if a.Countdown = max(0, a.Countdown-dt); a.Countdown > dt/2 {
			return Outcome{Phase: a.Phase}
		}
		a.begin(s, c)
	}
	stage := false
	if a.Wait -= dt; a.Wait < dt/2 {
		stage, a.Wait = a.guide(s, guidePeriod-a.Wait), guidePeriod
	}
	if a.Phase == done || a.Phase == spent || a.Phase == escaped {
		c.Throttle, c.Turn, c.Hold = 0, geom.Vec{}, control.Stability
		if c.Groups |= control.SAS; s.Assembly.SASLevel >= control.Prograde.Level() {
			c.Hold = control.Prograde
		}
		return Outcome{Phase: a.Phase, Release: true}
	}
	c.Throttle, c.Turn = a.Throttle, geom.Vec{}
	if !s.Assembly.Flight.Landed {
		miss := control.Aim(s.Attitude.Unrotate(a.Nose))
		if right := s.Attitude.Unrotate(a.Plane.Neg()); a.Phase != liftOff {
			miss.X = geom.Clamp(right.Z/max(right.Y, 1e-9), -0.1, 0.1) // a slow roll disturbs the aim little
		}
		c.Turn = a.Steer(miss, &s.Plant, dt)
	}
	return Outcome{Phase: a.Phase, Stage: stage}
}

// guide decides where to point, how hard to burn and whether to stage, dt after it last did.
func (a *Ascent) guide(s *Sense, dt float64) (stage bool) {
	var g guide
	a.survey(&g, s)
	a.Nose, a.Throttle = a.aim(&g)
	stage, stranded := a.stage(s, dt)
	if stranded && a.Throttle > 0 {
		a.Phase = spent
	}
	if g.apoapsis+s.Body.Radius > s.Body.SOI {
		a.Phase = escaped
	}
	return stage
}

// Suits implements Choosy.
func (a *Ascent) Suits(b *body.Body) error {
	if low, high := max(b.AirDepth(), b.Terrain.Top()), (b.SOI-b.Radius)*0.9; a.Altitude != 0 && (a.Altitude <= low || a.Altitude > high) {
		return fmt.Errorf("an orbit of %s needs an altitude above %.0f m and below %.0f m, not %.0f m", b.Name, low, high, a.Altitude)
	}
	return nil
}

// begin fixes the plane. A vessel that is already under way keeps the one that it is in.
func (a *Ascent) begin(s *Sense, c *control.Controls) {
	c.Groups &^= control.SAS
	north, east := body.Compass(s.Up)
	sin, cos := math.Sincos(a.Heading * geom.Degree)
	a.Phase, a.Floor, a.Plane = liftOff, s.Altitude, s.Up.Cross(north.Scale(cos).Along(east, sin))
	if !s.Assembly.Flight.Landed {
		a.Phase, a.Floor = turn, 0
		if s.Airspeed.Across(s.Up).Len() > 200 {
			a.Plane = s.Up.Cross(s.Vel).Unit()
		}
	}
}

func (a *Ascent) survey(g *guide, s *Sense) {
	r := s.Pos.Len()
	g.Sense, g.conic, g.target = s, orbit.Through(s.State, s.Body.Mu), a.Altitude
	g.forward, g.climb = a.Plane.Cross(s.Up).Unit(), s.Vel.Dot(s.Up)
	g.sag = (s.Body.Mu/r - s.Vel.Dot(s.Vel) + g.climb*g.climb) / r
	g.apoapsis, g.pressure = g.conic.Apoapsis()-s.Body.Radius, s.Assembly.Flight.DynamicPressure
	if g.target == 0 {
		g.target = max(airlessTarget, s.Body.AirDepth()*8/7)
	}
	g.accel = max(s.Assembly.FullThrust()/s.Assembly.Mass.Total, 1e-6)
}

// aim moves through the phases, and returns where to point and how hard to burn.
func (a *Ascent) aim(g *guide) (nose geom.Vec, throttle float64) {
	if a.Phase == liftOff {
		if g.apoapsis < g.target && (g.Altitude < a.Floor+towerHeight || g.Body.Air != nil && g.climb < turnSpeed) {
			return g.Up, g.trim()
		}
		a.Phase = turn
	}
	if a.Phase == turn {
		if g.apoapsis < g.target {
			return g.pitched(a.turnPitch(g)), g.trim()
		}
		a.Phase = coast
	}
	gain, burnTime := g.toGain()
	if a.Phase == coast {
		if g.Assembly.FullThrust() == 0 { // between two stages, nothing says how long the burn will take
			burnTime = 0
		}
		if g.climb > max(g.sag*burnTime/2, 0.5) {
			return g.drift(gain)
		}
		a.Phase = circularise
	}
	need := gain.Len()
	nose = gain.Scale(1 / need)
	aligned := g.Attitude.Unrotate(nose).X
	if fine := g.Vel.Len() * 5e-5; need < fine || need < 20*fine && aligned < 0.9 {
		if a.Phase = done; g.conic.Periapsis()-g.Body.Radius < g.Body.AirDepth() && g.apoapsis < g.target {
			a.Phase = turn
		}
		return g.forward, 0
	}
	if nose.Dot(g.Up) > math.Sqrt2/2 && need > 50 { // steeper than this, a weak engine would never gain speed
		nose = g.pitched(math.Pi / 4)
	}
	// Off target, a trickle of thrust gives a gimbal something to steer with.
	return nose, min(geom.Clamp(need/(1.5*g.accel), 0, 1), geom.Clamp((aligned-0.9)*15, 0.05, 1))
}

// hillPath is the least slope of a climb in a vacuum, until it is above the highest ground.
const hillPath = 0.7

// turnPitch is the angle above the horizon to hold until the apoapsis is high enough.
func (a *Ascent) turnPitch(g *guide) float64 {
	height := max(0, g.Altitude-a.Floor-towerHeight)
	if g.Body.Air == nil {
		wanted := min(100, 20+height/50)
		if ground := g.Body.Terrain; !ground.Flat() && g.Altitude < ground.Top() {
			wanted = max(wanted, hillPath*g.Airspeed.Across(g.Up).Len())
		}
		return math.Asin(geom.Clamp((g.sag+(wanted-g.climb)/5)/g.accel, 0, 1))
	}
	// The turn goes by height or by speed, whichever lags, so that a sluggish rocket does not tip too soon.
	high := math.Sqrt(height / (0.75 * g.Body.Air.Depth))
	fast := math.Pow(max(0, g.Airspeed.Len()-turnSpeed)/(0.7*math.Sqrt(g.Body.Mu/g.Body.Radius)), 0.625)
	pitch := math.Pi / 2 * (1 - min(1, high, fast))
	path := math.Atan2(g.Airspeed.Dot(g.Up), g.Airspeed.Dot(g.forward))
	pitch += max(0, pitch-path) // a path that has sagged is pulled back up
	if g.sag > 0 {
		pitch = max(pitch, geom.Clamp(1-g.climb/g.sag/leastLead, 0, 1)*math.Pi/2)
	}
	if limit := max(bendingLimit/g.pressure, 5*geom.Degree); limit < math.Pi/2 {
		pitch = geom.Clamp(pitch, path-limit, path+limit)
	}
	return min(pitch, math.Pi/2)
}

func (g *guide) pitched(angle float64) geom.Vec {
	sin, cos := math.Sincos(angle)
	return g.forward.Scale(cos).Along(g.Up, sin)
}

// trim eases the throttle over the last half second before the apoapsis reaches the target.
func (g *guide) trim() float64 {
	c, speed := &g.conic, g.Vel.Len()
	a, cosAnomaly := 1/c.Alpha, c.Apse.Unit().Dot(g.Up)
	rise := 2 * a * ((1+c.Eccentricity)*a*speed/c.Mu + (c.Eccentricity+cosAnomaly)/speed) * g.accel // m/s, by Gauss's equations
	most := 1.0
	if g.Body.Air == nil { // on a tiny moon, full throttle would escape before the nose could turn
		most = min(1, hardestPush*g.Body.Mu/(g.Body.Radius*g.Body.Radius)/g.accel)
	}
	return most * geom.Clamp((g.target-g.apoapsis)/(0.5*max(rise*most, 1)), 0.05, 1)
}

// toGain is the velocity that a circular orbit still needs, with what gravity will take during the
// burn, and about how long that burn is.
func (g *guide) toGain() (gain geom.Vec, seconds float64) {
	level := g.Vel.Across(g.Up)
	short := math.Sqrt(g.Body.Mu/g.Pos.Len()) - level.Len()
	seconds = min(math.Abs(short)/g.accel, 600)
	return level.Unit().Scale(short).Along(g.Up, g.sag*seconds/2-g.climb), seconds
}

// drift flies the coast: along the airflow while it matters, making good what drag takes.
func (g *guide) drift(gain geom.Vec) (nose geom.Vec, throttle float64) {
	if g.Altitude >= g.Body.AirDepth() {
		return gain.Across(g.Up).Unit(), 0
	}
	if nose = g.Vel.Unit(); g.pressure > 100 {
		nose = g.Airspeed.Unit()
	}
	if g.apoapsis < g.target*0.995 || g.pressure > 100 && g.Attitude.Unrotate(nose).X < 0.99 {
		throttle = 0.1
	}
	return nose, throttle
}

// stage follows the staging rule, but spares the stages after the last engine, such as a capsule's
// decoupler and parachute. stranded says that nothing burns and nothing is left to light.
func (a *Ascent) stage(s *Sense, dt float64) (press, stranded bool) {
	if a.Pause = max(0, a.Pause-dt); a.Pause > 0 {
		return false, false
	}
	if !s.Assembly.Burning() && !unlit(s) {
		return false, true
	}
	due := s.Assembly.StageIsDue()
	if due {
		a.Pause = stagePause
	}
	return due, false
}
