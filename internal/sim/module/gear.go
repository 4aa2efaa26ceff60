package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Gear is ModuleWheelBase: a wheel, or the foot of a landing leg. The other modules of its part give
// it a spring, steering, brakes and a way to fold. They hold settings and state; it does the work.
type Gear struct {
	part.Base
	part.WheelContact
	Type      string  `cfg:"wheelType"`
	Transform string  `cfg:"wheelColliderTransformName"`
	Radius    float64 `cfg:"radius" unit:"m" range:"0,100"`
	Height    float64 `cfg:"groundHeightOffset" unit:"m" range:"-100,100"`
	Drag      float64 `cfg:"deployedDrag" unit:"m²" range:"0,1e3"`

	wheel      part.Wheel
	ahead      geom.Vec // the heading when not steered
	steering   *Steering
	brakes     *Brakes
	deployment *Deployment
	animator   *GearAnimator
	dragging   *aero.Drag
}

func newGear() part.Module { return &Gear{Radius: 0.2} }

// sibling returns the part's first enabled module of a type, or nil.
func sibling[T part.Module](p *part.Part) (found T) {
	for _, m := range p.Modules {
		if t, ok := m.(T); ok && m.Common().Enabled {
			return t
		}
	}
	return found
}

// OnLayout places the wheel. Without a transform, a wheel hangs towards the vessel's belly and a
// leg towards its tail, splayed outward.
func (g *Gear) OnLayout() {
	p := g.Part
	g.steering, g.brakes = sibling[*Steering](p), sibling[*Brakes](p)
	g.deployment, g.animator = sibling[*Deployment](p), sibling[*GearAnimator](p)
	g.wheel = part.Wheel{Part: p, Radius: g.Radius, Travel: 0.05, Damping: 0.7, Rolls: !g.IsLeg(), Contact: &g.WheelContact}
	w := &g.wheel
	if s := sibling[*Suspension](p); s != nil {
		w.Travel, w.Spring, w.Damping = max(0.01, s.Distance), s.Rate, geom.Clamp(0.7*s.Damper, 0.1, 2)
	}
	reach := max(g.Height-g.Radius, w.Travel+0.3)
	home := p.Assembly.Home()
	nose, belly := home.Rot.Rotate(geom.V(1, 0, 0)), home.Rot.Rotate(geom.V(0, 0, 1))
	switch {
	case p.HasTransform(g.Transform):
		t := p.Transforms(g.Transform)[0]
		w.Hub, w.Strut, g.ahead = t.Pos, t.Up, t.Forward
	case w.Rolls:
		w.Hub, w.Strut, g.ahead = p.Pos.Along(belly, reach), geom.Vec{}.Sub(belly), nose
	default:
		w.Strut = nose
		w.Hub = p.Pos.Along(w.Strut, -reach).Along(p.Pos.Sub(home.Pos).Across(w.Strut).Unit(), reach)
	}
	p.Assembly.Wheels = append(p.Assembly.Wheels, w)
	g.dragging = p.Assembly.Drags.Add(w.Hub)
	g.apply()
}

// Update follows the controls. Stowed gear has nothing to do.
func (g *Gear) Update(dt float64) {
	f := g.Part.Flight()
	if d := g.deployment; d != nil && d.move(dt) || g.animator != nil && g.wheel.Position != g.position() {
		f.Stirred = true
	} else if g.wheel.Position == 0 {
		return
	}
	if s := g.steering; s != nil {
		s.follow(g, f, dt)
	}
	if b := g.brakes; b != nil {
		want := 0.0
		if f.Input.Groups.Has(control.Brakes) {
			want = 1
		}
		b.Applied = geom.Clamp(want, b.Applied-b.Response*dt, b.Applied+b.Response*dt)
	}
	g.apply()
}

// OnFinish folds or lowers it at once.
func (g *Gear) OnFinish() {
	if d := g.deployment; d != nil {
		d.move(d.Time)
	}
	g.apply()
}

func (g *Gear) position() float64 {
	switch {
	case g.deployment != nil:
		return g.deployment.Position
	case g.animator != nil:
		return g.animator.Extension
	}
	return 1
}

// apply brings the wheel into line with the state of the modules.
func (g *Gear) apply() {
	w := &g.wheel
	w.Position, w.Heading = g.position(), g.ahead
	g.dragging.Area = g.Drag * w.Position
	if s := g.steering; s != nil && s.Angle != 0 {
		w.Heading = geom.AxisAngle(w.Strut, -s.Angle).Rotate(g.ahead)
	}
	if b := g.brakes; b != nil {
		was := w.Brake
		if w.Brake = b.Applied * b.Torque * b.Limit * 0.01 / max(g.Radius, 0.01); w.Brake < was {
			g.Part.Flight().Stirred = true
		}
	}
}

// Arrows shows the ground's push.
func (g *Gear) Arrows() []part.Arrow {
	if w := &g.wheel; g.Load > 0 {
		return []part.Arrow{{Kind: "ground", At: w.Hub.Along(w.Strut, g.Compression-w.Radius), Force: w.Strut.Scale(g.Load)}}
	}
	return nil
}

// Suspension is a wheel's spring. Without a springRate it is tuned to the vessel's weight, as in the game.
type Suspension struct {
	part.Base
	Distance float64 `cfg:"suspensionDistance" unit:"m" range:"0,100"`
	Rate     float64 `cfg:"springRate,kN" unit:"N/m" range:"0,1e12"`
	Damper   float64 `cfg:"damperRatio" range:"0,1e6"`
}

func newSuspension() part.Module { return &Suspension{Distance: 0.2, Damper: 1} }

// Steering turns a wheel with the yaw stick, less the faster that it rolls.
type Steering struct {
	part.Base
	Curve    cfg.FloatCurve `cfg:"steeringCurve"` // degrees, by m/s
	Response float64        `cfg:"steeringResponse" unit:"1/s" range:"0,1e3"`
	On       bool           `cfg:"steeringEnabled" field:",persist,control" gui:"Steering" category:"Wheel"`
	Angle    float64        `cfg:"steeringRadians" field:"angle,persist" unit:"deg" range:"-1.6,1.6" gui:"Steering angle" format:"F1" category:"Wheel"`
}

func newSteering() part.Module { return &Steering{Response: 8, On: true} }

func (s *Steering) follow(g *Gear, f *part.Flight, dt float64) {
	want := 0.0
	if s.On && f.Landed {
		reach := 20.0
		if s.Curve.Len() > 0 {
			reach = geom.Clamp(s.Curve.Evaluate(f.GroundSpeed), 0, 90)
		}
		// A wheel behind the centre of mass turns the other way.
		want = f.Input.Turn.Z * math.Copysign(reach*geom.Degree, g.wheel.Hub.Sub(g.Part.Assembly.Mass.Center).Dot(g.ahead))
	}
	s.Angle = settle(geom.Lerp(s.Angle, want, min(1, s.Response*dt)))
}

// Brakes hold a wheel while the brakes are on.
type Brakes struct {
	part.Base
	Torque   float64 `cfg:"maxBrakeTorque,kN" unit:"N·m" range:"0,1e12"`
	Response float64 `cfg:"brakeResponse" unit:"1/s" range:"0.001,"`
	Limit    float64 `cfg:"brakeTweakable" field:",persist,control" unit:"%" range:"0,200" gui:"Brake strength" format:"F0" category:"Wheel"`
	Applied  float64 `cfg:"brakeInput" field:",persist" range:"0,1" gui:"Brake" format:"P0" category:"Wheel"`
}

func newBrakes() part.Module { return &Brakes{Torque: 2000, Response: 2, Limit: 100} }
