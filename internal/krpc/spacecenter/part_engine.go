package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// engine is the class Engine: a part's running engine, or one of its modes.
type engine struct {
	module.Motor
	mode string // the module's key, if it is one mode alone
}

// engineOf returns nil for a part that is not an engine.
func engineOf(p *part.Part) *engine {
	for _, m := range p.Modules {
		if motor, ok := m.(module.Motor); ok && m.Common().Enabled {
			if _, propels := m.(part.Propulsor); propels {
				return &engine{Motor: motor}
			}
		}
	}
	return nil
}

func (e *engine) key() moduleKey { return moduleKey{e.Common().Part.ID, e.mode} }

func findEngine(c *service.Call, key moduleKey) (*engine, error) {
	p, err := findPart(c, key.part)
	if err != nil {
		return nil, err
	}
	e := engineOf(p)
	if mode, ok := p.Module(key.module).(module.Motor); ok {
		e = &engine{mode, key.module}
	}
	if e == nil {
		return nil, service.InvalidOperation("part %s no longer has an engine", p.ID)
	}
	return e, nil
}

// state gives either kind of engine in the terms of the usual one. It must not be changed.
func (e *engine) state() *module.Engine {
	if r, ok := e.Motor.(*module.Rocket); ok {
		starved := r.Part.Active && r.Throttle > 0 && r.Power == 0
		return &module.Engine{Lit: r.Part.Active, Thrust: r.Thrust, MaxThrust: r.MaxThrust, Throttle: r.Throttle, Limit: 100, Flameout: starved}
	}
	return e.Motor.(*module.Engine)
}

// ambient is the pressure round a module, in atmospheres.
func ambient(m part.Module) float64 {
	return carrier(m.Common().Part).Air.Pressure / body.StandardPressure
}

// fuelled allows for air and charge that a burning engine uses as fast as they are made.
func (e *engine) fuelled() bool { return e.Feeds().Stocked(e.state().Thrust > 0) }

func (e *engine) thrust() float64 {
	if s := e.state(); s.Lit && e.fuelled() {
		return s.Thrust
	}
	return 0
}

func (e *engine) availableThrust(pressure float64) float64 {
	if !e.fuelled() {
		return 0
	}
	return e.ThrustAt(e.state().Limit/100, pressure)
}

func (e *engine) maxThrust(pressure float64) float64 { return e.ThrustAt(1, pressure) }

func (e *engine) gimbal() *module.Gimbal { return firstModule[*module.Gimbal](e.Common().Part) }

func (e *engine) torque() reach {
	if g := e.gimbal(); g != nil {
		return eitherWay(g.Leverage().Scale(e.thrust()))
	}
	return reach{}
}

func ratios(m module.Motor) map[string]float32 {
	most, shares := 0.0, map[string]float32{}
	for _, f := range m.Feeds() {
		most = max(most, f.Rate)
	}
	for _, f := range m.Feeds() {
		shares[f.Name] = float32(f.Rate / most)
	}
	return shares
}

func feedNames(s module.Supply) (names []string) {
	for _, f := range s {
		names = append(names, f.Name)
	}
	return names
}

// addMotor adds what engines and thruster blocks have in common.
func addMotor[M module.Motor](m *service.Members) {
	m.Get("MaxThrust", "At full throttle with no limit, in the present air, in N.", func(e M) float32 { return float32(e.ThrustAt(1, ambient(e))) })
	m.Get("SpecificImpulse", "In the present air, in s.", func(e M) float32 { return float32(e.IspAt(ambient(e))) })
	m.Get("VacuumSpecificImpulse", "In s.", func(e M) float32 { return float32(e.IspAt(0)) })
	m.Get("KerbinSeaLevelSpecificImpulse", "At one atmosphere, in s.", func(e M) float32 { return float32(e.IspAt(1)) })
	m.Get("PropellantRatios", "How much of each propellant it uses, as a share of the one that it uses most.", func(e M) map[string]float32 { return ratios(e) })
}

func (t *partTables) addEngines() {
	m := service.NewClass(t.Service, "Engine", "A rocket or jet engine.", (*engine).key, findEngine)
	listKind(t, m, "Engines", engineOf)
	addMotor[*engine](m)
	eventToggle("Activate", "Shutdown", func(e *engine) bool { return e.state().Lit }).
		add(m, "Active", "Whether it is lit. An engine that cannot stop, or restart, ignores being told to.")
	m.Get("Thrust", "In N.", func(e *engine) float32 { return float32(e.thrust()) })
	m.Get("AvailableThrust", "At full throttle with its limit, in the present air, in N; 0 with no propellant.",
		func(e *engine) float32 { return float32(e.availableThrust(ambient(e))) })
	m.Method("AvailableThrustAt(pressure)", "AvailableThrust at a pressure in atmospheres.",
		func(e *engine, pressure float64) float32 { return float32(e.availableThrust(pressure)) })
	m.Method("MaxThrustAt(pressure)", "MaxThrust at a pressure in atmospheres.", func(e *engine, pressure float64) float32 { return float32(e.maxThrust(pressure)) })
	m.Get("MaxVacuumThrust", "Its rating, in N.", func(e *engine) float32 { return float32(e.state().MaxThrust) })
	m.Prop("ThrustLimit", "From 0 to 1.", func(e *engine) float32 { return float32(e.state().Limit / 100) }, settingNumber[*engine]("thrustPercentage", 100))
	m.Method("SpecificImpulseAt(pressure)", "In s, at a pressure in atmospheres.", func(e *engine, pressure float64) float32 { return float32(e.IspAt(pressure)) })
	m.Get("PropellantNames", "What it burns.", func(e *engine) []string { return feedNames(e.Feeds()) })
	m.Get("Thrusters", "Its nozzles.", func(e *engine) []nozzle { return nozzlesOf(e.Motor) })
	m.Get("HasFuel", "Whether it can reach some of every propellant.", (*engine).fuelled)
	m.Get("Flameout", "Whether it has starved.", func(e *engine) bool { return e.state().Flameout })
	m.Prop("Throttle", "Its present throttle, from 0 to 1. What you set counts only with IndependentThrottle.",
		func(e *engine) float32 { return float32(e.state().Throttle) }, settingNumber[*engine]("independentThrottlePercentage", 100))
	fieldToggle("independentThrottle", func(e *engine) bool { return e.state().Apart }).
		add(m, "IndependentThrottle", "Whether it follows its own Throttle and not the vessel's.")
	m.Get("ThrottleLocked", "Whether it ignores the throttle, as a solid booster does.", func(e *engine) bool { return e.state().Locked })
	m.Get("CanRestart", "Whether it can be stopped and lit again.", func(e *engine) bool { return e.state().AllowShutdown && e.state().AllowRestart })
	m.Get("CanShutdown", "Whether it can be stopped.", func(e *engine) bool { return e.state().AllowShutdown })
	m.Get("AvailableTorque", "From its gimbal at its present thrust. "+torqueDoc, (*engine).torque)
	m.Get("CanReverseThrust", "False: Gantry has no thrust reversers.", func(*engine) bool { return false })
	m.Get("HasRealFuels", "False: Gantry does not simulate that mod.", func(*engine) bool { return false })
	t.part.Get("HasRealFuelsTank", "False: Gantry does not simulate that mod.", func(*part.Part) bool { return false })
	addModes(m)
	t.addGimbals(m)
	t.addPropellants(m)
}

func addModes(m *service.Members) {
	modes := fitted[*engine, *module.ModeSwitch]{func(e *engine) *module.ModeSwitch {
		if e.mode != "" {
			return nil
		}
		return firstModule[*module.ModeSwitch](e.Common().Part)
	}, "The engine only has a single mode"}
	swap := firing[*module.ModeSwitch]("ModeEvent")
	m.Get("HasModes", "Whether it has two modes.", modes.has)
	m.Prop("Mode", "The mode that it is in.", getting(modes, func(s *module.ModeSwitch) string { return s.Mode }),
		changing(modes, func(c *service.Call, s *module.ModeSwitch, mode string) error {
			switch mode {
			case s.Mode:
				return nil
			case s.PrimaryID, s.SecondaryID:
				return swap(c, s)
			}
			return service.InvalidOperation("the engine has the modes %q and %q, not %q", s.PrimaryID, s.SecondaryID, mode)
		}))
	m.Get("Modes", "Each mode as an engine of its own, by name.", getting(modes, func(s *module.ModeSwitch) map[string]*engine {
		each := map[string]*engine{}
		for _, m := range s.Part.Modules {
			if e, ok := m.(*module.Engine); ok && (e.ID == s.PrimaryID || e.ID == s.SecondaryID) {
				each[e.ID] = &engine{e, e.Key}
			}
		}
		return each
	}))
	m.Method("ToggleMode()", "Switches to the other mode.", func(c *service.Call, e *engine) error {
		if !modes.has(e) {
			return service.InvalidOperation("%s", modes.lacking)
		}
		return swap(c, modes.of(e))
	})
	m.Prop("AutoModeSwitch", "Whether it changes mode when it starves.",
		getting(modes, func(s *module.ModeSwitch) bool { return s.Auto }), changing(modes, settingFlag[*module.ModeSwitch]("autoSwitch")))
}

func (t *partTables) addGimbals(m *service.Members) {
	gimbal := fitted[*engine, *module.Gimbal]{(*engine).gimbal, "Engine is not gimballed"}
	m.Get("Gimballed", "Whether it can steer its thrust.", gimbal.has)
	m.Get("GimbalRange", "How far it can, in degrees; 0 while it is locked.", func(e *engine) float32 {
		if g := e.gimbal(); g != nil && !g.Locked {
			return float32(g.Range / geom.Degree)
		}
		return 0
	})
	m.Prop("GimbalLocked", "Whether the gimbal is held straight.",
		getting(gimbal, func(g *module.Gimbal) bool { return g.Locked }), changing(gimbal, settingFlag[*module.Gimbal]("gimbalLock")))
	m.Prop("GimbalLimit", "The share of its range that it may use; 0 while it is locked.",
		getting(gimbal, func(g *module.Gimbal) float32 {
			if g.Locked {
				return 0
			}
			return float32(g.Limit / 100)
		}), changing(gimbal, settingNumber[*module.Gimbal]("gimbalLimiter", 100)))
	toggle[*module.Gimbal]{
		func(g *module.Gimbal) bool { return !g.Locked },
		func(g *module.Gimbal, on bool) []sim.Command { return setField(g, "gimbalLock", signal.Flag(!on)) },
	}.addToControl(t, "EngineGimbals", "Whether every gimbal is free.", firstModule)
}
