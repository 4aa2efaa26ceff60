package spacecenter

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// propellant is the class Propellant.
type propellant struct {
	*module.Feed
	engine *engine
}

func (e *engine) propellants() (list []propellant) {
	for i, feeds := 0, e.Feeds(); i < len(feeds); i++ {
		list = append(list, propellant{&feeds[i], &engine{e.Motor, e.Common().Key}})
	}
	return list
}

// perTick is how many units give a thrust for one tick.
func (p propellant) perTick(c *service.Call, thrust float64) float64 {
	e := p.engine
	if thrust <= 0 {
		return 0
	}
	mixture := thrust / e.state().MaxThrust // each rate is in units a second at full thrust
	if usual, ok := e.Motor.(*module.Engine); ok {
		mixture = thrust / (max(usual.Isp, 1e-9) * body.StandardGravity * e.Feeds().Density())
	}
	return mixture * p.Rate / float64(world(c).Rate)
}

// flag reads a key of its PROPELLANT node that the core has no use for.
func (p propellant) flag(key string) bool {
	nodes := moduleConfig(p.engine.Common()).Children("PROPELLANT")
	return slices.ContainsFunc(nodes, func(n *cfg.Node) bool { return n.Get("name") == p.Name && strings.EqualFold(n.Get(key), "true") })
}

func (t *partTables) addPropellants(engines *service.Members) {
	type key struct {
		moduleKey
		name string
	}
	m := service.NewClass(t.Service, "Propellant", "One of the resources that an engine burns.",
		func(p propellant) key { return key{p.engine.key(), p.Name} },
		func(c *service.Call, k key) (propellant, error) {
			e, err := findEngine(c, k.moduleKey)
			if err != nil {
				return propellant{}, err
			}
			for _, p := range e.propellants() {
				if p.Name == k.name {
					return p, nil
				}
			}
			return propellant{}, service.InvalidOperation("part %s no longer burns %s", k.part, k.name)
		})
	engines.Get("Propellants", "What it burns.", (*engine).propellants)
	m.Get("Name", "The resource's name.", func(p propellant) string { return p.Name })
	m.Get("CurrentAmount", "The units burned in the last tick.", func(c *service.Call, p propellant) float64 { return p.perTick(c, p.engine.state().Thrust) })
	m.Get("CurrentRequirement", "The units that the throttle asked for in the last tick.", func(c *service.Call, p propellant) float64 {
		e := p.engine
		if !e.state().Lit {
			return 0
		}
		return p.perTick(c, e.ThrustAt(e.state().Throttle, flightPressure(e)))
	})
	m.Get("TotalResourceAvailable", "The units within the engine's reach.", func(p propellant) float64 { return p.Tap().Available() })
	m.Get("TotalResourceCapacity", "What the tanks within its reach can hold.", func(p propellant) float64 { return p.Tap().Capacity() })
	m.Get("IgnoreForIsp", "Whether its mass is left out of the specific impulse.", func(p propellant) bool { return p.IgnoreForIsp })
	m.Get("IgnoreForThrustCurve", "As its part file says.", func(p propellant) bool { return p.flag("ignoreForThrustCurve") })
	m.Get("DrawStackGauge", "As its part file says.", func(p propellant) bool { return p.flag("DrawGauge") })
	m.Get("IsDeprived", "Whether the engine has starved for lack of it.", func(p propellant) bool {
		return p.engine.state().Flameout && !module.Supply{*p.Feed}.Stocked(false)
	})
	m.Get("Ratio", "Its share of the mixture, as its part file gives it.", func(p propellant) float32 { return float32(p.Rate) })
}

// flightPressure is what a module worked in during the last tick, in atmospheres.
func flightPressure(m part.Module) float64 {
	return m.Common().Part.Flight().Air.Pressure / body.StandardPressure
}
