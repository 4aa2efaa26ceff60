package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The classes Leg and Wheel are one module.
type (
	landingLeg  module.Gear
	groundWheel module.Gear
)

type motorState int32

func gearOf(p *part.Part, leg bool) *module.Gear {
	if g := firstModule[*module.Gear](p); g != nil && g.IsLeg() == leg {
		return g
	}
	return nil
}

// beside finds another module on a device's part.
func beside[D part.Module, M device](lacking string) fitted[D, M] {
	return fitted[D, M]{func(d D) M { return firstModule[M](d.Common().Part) }, lacking}
}

func gearState(p *part.Part) deployState {
	d, old := firstModule[*module.Deployment](p), firstModule[*module.GearAnimator](p)
	switch {
	case d == nil && old != nil && old.Extension == 0:
		return stateRetracted
	case d == nil || d.Lowering() && d.Position == 1:
		return stateDeployed
	case d.Lowering():
		return stateDeploying
	case d.Position > 0:
		return stateRetracting
	}
	return stateRetracted
}

// lowerGear returns no command for gear that is fixed, or already going that way.
func lowerGear(p *part.Part, down bool) []sim.Command {
	d, old := firstModule[*module.Deployment](p), firstModule[*module.GearAnimator](p)
	switch {
	case d != nil && d.Lowering() != down:
		return fireEvent(d, "Toggle")
	case d == nil && old != nil && (old.Extension > 0) != down:
		return fireEvent(old, part.GearEvent)
	}
	return nil
}

// addGearKind adds what legs and wheels have in common.
func addGearKind[G device](t *partTables, name, doc string, of func(*part.Part) G) *service.Members {
	m := addKind(t, name, name+"s", doc, of)
	folds := func(g G) bool {
		p := g.Common().Part
		return firstModule[*module.Deployment](p) != nil || firstModule[*module.GearAnimator](p) != nil
	}
	down := toggle[G]{
		func(g G) bool { return gearState(g.Common().Part) == stateDeployed },
		func(g G, on bool) []sim.Command { return lowerGear(g.Common().Part, on) },
	}
	m.Get("State", "How far it is out.", func(g G) deployState { return gearState(g.Common().Part) })
	m.Get("Deployable", "Whether it folds away.", folds)
	m.Prop("Deployed", "Whether it is fully down.", down.on, func(c *service.Call, g G, on bool) error {
		if !folds(g) {
			return service.InvalidOperation("%s is not deployable", name)
		}
		return carryOut(c, down.order(g, on))
	})
	down.addToControl(t, name+"s", "Whether every one is fully down.", of)
	return m
}

func (t *partTables) addGear() {
	const grounded = "Whether it bears weight."
	m := addGearKind(t, "Leg", "A landing leg.", func(p *part.Part) *landingLeg { return (*landingLeg)(gearOf(p, true)) })
	m.Get("IsGrounded", grounded, func(l *landingLeg) bool { return l.Load > 0 })

	type wheel = *groundWheel
	m = addGearKind(t, "Wheel", "A wheel.", func(p *part.Part) wheel { return wheel(gearOf(p, false)) })
	m.Get("Grounded", grounded, func(w wheel) bool { return w.Load > 0 })
	m.Get("Radius", "In m.", func(w wheel) float32 { return float32(w.Radius) })
	brakes := beside[wheel, *module.Brakes]("Wheel does not have brakes")
	m.Get("HasBrakes", "Whether it has brakes.", brakes.has)
	m.Prop("Brakes", "Their strength, as a percentage.",
		getting(brakes, func(b *module.Brakes) float32 { return float32(b.Limit) }), changing(brakes, settingNumber[*module.Brakes]("brakeTweakable", 1)))
	steering := beside[wheel, *module.Steering]("Wheel is not steerable")
	m.Get("Steerable", "Whether it can steer.", steering.has)
	m.Prop("SteeringEnabled", "Whether it does.",
		getting(steering, func(s *module.Steering) bool { return s.On }), changing(steering, settingFlag[*module.Steering]("steeringEnabled")))
	m.Get("HasSuspension", "Whether it has a spring.", beside[wheel, *module.Suspension]("").has)
	service.NewEnum[motorState](t.Service, "MotorState", "What a wheel's motor is doing.", "Idle", "Running", "Disabled", "Inoperable", "NotEnoughResources")
	m.Get("Powered", "False: Gantry's wheels have no motors.", func(wheel) bool { return false })
	m.Get("Broken", "False: a wheel works until its part is destroyed.", func(wheel) bool { return false })
	m.Get("Repairable", "False: a wheel works until its part is destroyed.", func(wheel) bool { return false })
}
