package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Gimbal swings the thrust of its part's engines to follow the stick.
type Gimbal struct {
	part.Base
	Range       float64 `cfg:"gimbalRange,deg" unit:"deg" range:"0,1.5"`
	RangeXP     float64 `cfg:"gimbalRangeXP,deg" unit:"deg" range:",1.5"` // negative: as gimbalRange
	RangeXN     float64 `cfg:"gimbalRangeXN,deg" unit:"deg" range:",1.5"`
	RangeYP     float64 `cfg:"gimbalRangeYP,deg" unit:"deg" range:",1.5"`
	RangeYN     float64 `cfg:"gimbalRangeYN,deg" unit:"deg" range:",1.5"`
	Lags        bool    `cfg:"useGimbalResponseSpeed"`
	Speed       float64 `cfg:"gimbalResponseSpeed" unit:"1/s" range:"0,"`
	Locked      bool    `cfg:"gimbalLock" field:",persist,control" gui:"Locked" category:"Gimbal"`
	Limit       float64 `cfg:"gimbalLimiter" field:",persist,control" unit:"%" range:"0,100" gui:"Gimbal limit" format:"F0" category:"Gimbal"`
	EnableRoll  bool    `cfg:"enableRoll" field:",persist,control"`
	EnablePitch bool    `cfg:"enablePitch" field:",persist,control"`
	EnableYaw   bool    `cfg:"enableYaw" field:",persist,control"`
	// The tangents of its swing about the part file's x and y axes.
	SwingX float64 `cfg:"swingX" field:",persist" range:"-100,100"`
	SwingY float64 `cfg:"swingY" field:",persist" range:"-100,100"`

	engine       *nozzles
	swing        *part.Swing
	x, y         sweep
	right, belly geom.Vec // the part's axes
	follow, dt   float64  // the share of the gap that it closes in a tick of dt
}

// sweep is the tangents of the greatest swing each way.
type sweep struct{ back, forth float64 }

func (s sweep) toward(share float64) float64 {
	if share < 0 {
		return s.back * geom.Clamp(share, -1, 0)
	}
	return s.forth * geom.Clamp(share, 0, 1)
}

func newGimbal() part.Module {
	return &Gimbal{RangeXP: -1, RangeXN: -1, RangeYP: -1, RangeYN: -1, Speed: 10, Limit: 100, EnableRoll: true, EnablePitch: true, EnableYaw: true}
}

// OnAwake declares the events.
func (g *Gimbal) OnAwake() {
	g.swing = g.Part.Swung()
	g.AddEvent("Toggle", "Lock or free gimbal", func() { g.Locked = !g.Locked }, "ToggleAction").Category = "Gimbal"
	g.AddEvent("Lock", "", func() { g.Locked = true }, "LockAction")
	g.AddEvent("Free", "", func() { g.Locked = false }, "FreeAction")
}

// OnLoad settles the range in each direction.
func (g *Gimbal) OnLoad(*cfg.Node) error {
	tan := func(angle float64) float64 {
		if angle < 0 {
			angle = g.Range
		}
		return math.Tan(angle)
	}
	g.x, g.y = sweep{tan(g.RangeXN), tan(g.RangeXP)}, sweep{tan(g.RangeYN), tan(g.RangeYP)}
	return nil
}

// OnLayout finds the engine.
func (g *Gimbal) OnLayout() {
	g.engine = nil
	g.right, g.belly = g.Part.Direction(geom.V(0, 1, 0)), g.Part.Direction(geom.V(0, 0, 1))
	for _, m := range g.Part.Modules {
		if e, ok := m.(interface{ exhaust() *nozzles }); ok && m.Common().Enabled && g.engine == nil {
			g.engine = e.exhaust()
		}
	}
}

// Update aims the thrust, before the engines burn.
func (g *Gimbal) Update(dt float64) {
	p := g.Part
	if g.engine == nil || !p.Active {
		return
	}
	var x, y float64
	g.swing.Leverage = geom.Vec{}
	if !g.Locked {
		r, stick := g.engine.at.Sub(p.Assembly.Mass.Center), p.Flight().Input.Turn
		if g.EnableRoll && offAxis(r) {
			g.swing.Leverage.X = g.help(geom.V(0, -r.Z, r.Y), stick.X, &x, &y)
		}
		if g.EnablePitch {
			g.swing.Leverage.Y = g.help(geom.V(r.Z, 0, -r.X), stick.Y, &x, &y)
		}
		if g.EnableYaw {
			g.swing.Leverage.Z = g.help(geom.V(-r.Y, r.X, 0), stick.Z, &x, &y)
		}
	}
	if g.dt != dt {
		if g.dt, g.follow = dt, 1; g.Lags {
			g.follow = -math.Expm1(-g.Speed * dt)
		}
	}
	limit := g.Limit * 0.01
	g.SwingX = settle(geom.Lerp(g.SwingX, g.x.toward(x)*limit, g.follow))
	g.SwingY = settle(geom.Lerp(g.SwingY, g.y.toward(y)*limit, g.follow))
	g.swing.Deflection = g.belly.Scale(g.SwingX).Along(g.right, g.SwingY)
}

// offAxis reports whether an engine at r from the centre of mass can roll the vessel. If one on the
// axis tried, it would only upset pitch and yaw.
func offAxis(r geom.Vec) bool {
	least := 0.15 + 0.02*math.Abs(r.X)
	return r.Y*r.Y+r.Z*r.Z > least*least
}

// help adds to x and y the swing that serves one axis of the stick, and returns its leverage. arm is
// that axis crossed with the nozzle's position: the direction in which a push turns the vessel most.
func (g *Gimbal) help(arm geom.Vec, stick float64, x, y *float64) float64 {
	ax, ay := arm.Dot(g.belly), arm.Dot(g.right)
	square := ax*ax + ay*ay
	if square < 1e-4 {
		return 0
	}
	k := math.Sqrt(square) * (1 / square) // the root and the division can then run side by side
	*x += stick * ax * k
	*y += stick * ay * k
	return (ax*ax*(g.x.back+g.x.forth) + ay*ay*(g.y.back+g.y.forth)) * k * g.Limit * 0.005
}

// settle ends a decay before it reaches the denormal numbers, which are slow.
func settle(x float64) float64 {
	if math.Abs(x) < 1e-15 {
		return 0
	}
	return x
}
