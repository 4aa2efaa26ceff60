// Package spacecenter is kRPC's SpaceCenter service: the world as scripts written for Kerbal Space
// Program expect to find it. The names and signatures are kRPC's. Procedures read the locked world,
// and change it only by commands, so that a scripted flight records and replays like any other.
package spacecenter

import (
	"cmp"
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// center is the service of one server, with what it remembers that the world does not.
type center struct {
	*service.Service
	vessel, control *service.Members

	types   map[string]vesselType // by vessel, where a script has chosen one
	pilots  map[string]*steering
	sticks  sticks
	warp    warpState
	display display
}

// Register adds the service.
func Register(r *service.Registry) {
	s := &center{
		Service: r.Service("SpaceCenter", 2, "Vessels, bodies and the means to fly them."),
		types:   map[string]vesselType{}, pilots: map[string]*steering{},
	}
	s.addWorld()
	s.addWarp()
	s.addFrames()
	s.addBodies()
	s.addOrbits()
	s.addApproaches()
	s.addVessels()
	s.addFlight()
	s.addControl()
	s.addNodes()
	s.addAutopilot()
	s.addDisplay()
	s.addParts()
}

func world(c *service.Call) *sim.World { return c.View.Borrow() }

// set gives a vessel's signal a float64, a bool or a string. An event takes true.
func set(c *service.Call, vessel, name string, value any) error {
	return c.Do(command(vessel, name, value))
}

func command(vessel, name string, value any) sim.Command {
	return sim.Command{Vessel: vessel, Name: name, Value: signal.Of(value)}
}

func finite(values ...float64) error {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return service.Argument("expected a finite number, not %v", v)
		}
	}
	return nil
}

// gravitation is the game's constant, in m³/(kg·s²).
const gravitation = 6.67408e-11

type gameMode int32

func (s *center) addWorld() {
	service.NewEnum[gameMode](s.Service, "GameMode", "The kind of game.",
		"Sandbox", "Career", "Science", "ScienceSandbox", "Mission", "MissionBuilder", "Scenario", "ScenarioNonResumable")
	s.Get("GameMode", "Always Sandbox.", func() gameMode { return 0 })
	s.Get("FARAvailable", "Always false.", func() bool { return false })
	s.Get("RealFuelsAvailable", "Always false.", func() bool { return false })
	s.Get("Expansions", "Always empty.", func() []string { return nil })
	s.Get("UT", "Seconds since the scenario's start.", func(c *service.Call) float64 { return c.View.Time() })
	s.Get("G", "The gravitational constant, in SI units.", func() float64 { return gravitation })

	s.Prop("ActiveVessel?", "The vessel that the cockpit and the panels show.",
		func(c *service.Call) *sim.Vessel { s.warp.meet(world(c)); return world(c).Find(sim.Active) },
		func(c *service.Call, v *sim.Vessel) error {
			if v == nil {
				return service.ArgumentNull("some vessel must be active")
			}
			return set(c, v.ID, "vessel.focus", true)
		})
	s.Get("Vessels", "Every vessel, debris too, oldest first.", func(c *service.Call) (list []*sim.Vessel) {
		for _, v := range world(c).Vessels {
			if !v.Destroyed() {
				list = append(list, v)
			}
		}
		return list
	})
	s.Get("Bodies", "The star, planets and moons, by name.", func(c *service.Call) map[string]*body.Body {
		bodies := map[string]*body.Body{}
		for _, b := range world(c).System.Bodies {
			bodies[b.Name] = b
		}
		return bodies
	})

	s.Prop("TargetBody?", "The active vessel's target, if that is a body.",
		func(c *service.Call) *body.Body { return target(c).Body },
		func(c *service.Call, b *body.Body) error {
			if b == nil {
				return setTarget(c, "")
			}
			return setTarget(c, b.Name)
		})
	s.Prop("TargetVessel?", "The active vessel's target, if that is a vessel.",
		func(c *service.Call) *sim.Vessel {
			if g := target(c); g.Part == nil {
				return g.Vessel
			}
			return nil
		},
		func(c *service.Call, v *sim.Vessel) error {
			if v == nil {
				return setTarget(c, "")
			}
			return setTarget(c, v.ID)
		})
	s.Method("ClearTarget()", "Leaves the active vessel with no target.", func(c *service.Call) error { return setTarget(c, "") })

	fire := func(event string) func(*service.Call) error {
		return func(c *service.Call) error { return set(c, sim.Active, event, true) }
	}
	s.Method("Quicksave()", "Saves the world.", fire(sim.Quicksave))
	s.Method("Quickload()", "Goes back to the last quicksave. Objects stay valid if they were there then.", fire(sim.Quickload))
	s.Method("CanRevertToLaunch()", "Always true.", func() bool { return true })
	s.Method("RevertToLaunch()", "Goes back to the scenario's start.", fire(sim.Revert))
}

// target is the active vessel's, or the zero Goal.
func target(c *service.Call) sim.Goal {
	g, _, _ := world(c).Find(sim.Active).Target()
	return g
}

// setTarget takes a vessel's or a part's id, a body's name, or nothing.
func setTarget(c *service.Call, name string) error {
	return set(c, sim.Active, "control.target", cmp.Or(name, "none"))
}
