package module

import (
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// What a script may ask of modules: what they could do, rather than what they do. Nothing here
// changes them. Pressures are in atmospheres, and vectors in the assembly's frame.

// Motor is whatever makes thrust from propellants: an engine, or one nozzle of a thruster block.
type Motor interface {
	part.Module
	// ThrustAt is in N, for a throttle from 0 to 1 and with no thrust limit.
	ThrustAt(throttle, pressure float64) float64
	// IspAt is in s.
	IspAt(pressure float64) float64
	Feeds() Supply
	Nozzles() []part.Transform
}

// ThrustAt implements Motor. An air-breathing engine keeps the present density and speed.
func (e *Engine) ThrustAt(throttle, pressure float64) float64 {
	return geom.Lerp(e.minFlow, e.maxFlow, throttle) * e.multiplier(e.Part.Flight()) * e.IspAt(pressure) * body.StandardGravity
}

// IspAt implements Motor.
func (e *Engine) IspAt(pressure float64) float64 {
	return geom.Clamp(e.IspCurve.Evaluate(pressure), 0, 1e9)
}

// Feeds implements Motor.
func (e *Engine) Feeds() Supply { return e.Propellants }

// ThrustAt implements Motor.
func (r *Rocket) ThrustAt(throttle, _ float64) float64 {
	if r.Failed {
		return 0
	}
	return r.MaxThrust * throttle
}

// IspAt implements Motor. It is 0 if the propellants weigh nothing.
func (r *Rocket) IspAt(float64) float64 {
	if flow := r.Propellants.density(); flow > 0 {
		return r.MaxThrust / (flow * body.StandardGravity)
	}
	return 0
}

// Feeds implements Motor.
func (r *Rocket) Feeds() Supply { return r.Propellants }

// ThrustAt implements Motor.
func (r *RCS) ThrustAt(throttle, pressure float64) float64 {
	return r.Power * throttle * r.IspAt(pressure) / r.IspAt(0)
}

// IspAt implements Motor.
func (r *RCS) IspAt(pressure float64) float64 {
	return geom.Clamp(r.IspCurve.Evaluate(pressure), 0, 1e9)
}

// Feeds implements Motor.
func (r *RCS) Feeds() Supply { return r.supply }

// Nozzles implements Motor. The result must not be changed.
func (r *RCS) Nozzles() []part.Transform { return r.nozzles }

// Tap is the feed's connection to the tanks.
func (f *Feed) Tap() *resource.Tap { return f.tap }

// Stocked reports whether some of every resource is within reach. With free set, it needs neither charge nor air.
func (s Supply) Stocked(free bool) bool { return s.stocked(free) }

// Density is the mass of one of each rate, in kg.
func (s Supply) Density() float64 { return s.density() }

// Leverage is the torque about each axis that it could make from each newton of thrust, in m.
func (g *Gimbal) Leverage() (lever geom.Vec) {
	if g.engine == nil || g.Locked {
		return lever
	}
	var x, y float64
	r := g.engine.at.Sub(g.Part.Assembly.Mass.Center)
	if g.EnableRoll && offAxis(r) {
		lever.X = g.help(geom.V(0, -r.Z, r.Y), 0, &x, &y)
	}
	if g.EnablePitch {
		lever.Y = g.help(geom.V(r.Z, 0, -r.X), 0, &x, &y)
	}
	if g.EnableYaw {
		lever.Z = g.help(geom.V(-r.Y, r.X, 0), 0, &x, &y)
	}
	return lever
}

// Authority is the torque about each axis that full stick would give in the present air, in N·m.
func (c *ControlSurface) Authority() geom.Vec {
	if c.Stuck {
		return geom.Vec{}
	}
	trial, f := *c, c.Part.Flight() // mix and Steepness both keep what they find
	trial.mix()
	wing := *trial.moving
	return trial.lever.Scale(f.DynamicPressure * wing.Steepness(f.Mach))
}

// Exposure is the share of its rating that the panel's angle to the star gives, or 0 in shadow.
func (s *SolarPanel) Exposure() float64 {
	f := s.Part.Flight()
	if !s.Extended() || f.Place == nil {
		return 0
	}
	star, strength := f.Place.Sunlight()
	if strength == 0 {
		return 0
	}
	return s.facing(star)
}

// Speed is that of the air into the mouth, suction included, in m/s.
func (in *Intake) Speed() float64 { return in.speed(in.Part.Flight()) }

// IsLeg tells a foot from a wheel.
func (g *Gear) IsLeg() bool { return strings.EqualFold(g.Type, "LEG") }

// Lowering reports whether the gear is down, or on its way there.
func (d *Deployment) Lowering() bool { return d.want == 1 }

// Face is where the port meets another, whether or not it is in use.
func (d *DockingPort) Face() (at, out geom.Vec) { return d.dock.At, d.dock.Out }

// Obstacle names a resource that has stopped a running converter: an input that has run out, or
// else an output with no room. It is empty if there is none.
func (c *Converter) Obstacle() (name string, full bool) {
	if !c.On || c.Load > 1e-9 {
		return "", false
	}
	for i := range c.Inputs {
		if in := c.Inputs[i : i+1]; !in.stocked(false) {
			return in[0].Name, false
		}
	}
	for _, out := range c.Outputs {
		if !out.Dump && out.Rate > 0 && out.tap.Room(c.Fill) < resource.Trace {
			return out.Name, true
		}
	}
	return "", false
}
