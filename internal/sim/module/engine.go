package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Engine is ModuleEngines and ModuleEnginesFX. The throttle sets its flow; the air sets what that flow gives.
type Engine struct {
	part.Base
	nozzles
	ID            string         `cfg:"engineID"`
	Transform     string         `cfg:"thrustVectorTransformName"`
	MaxThrust     float64        `cfg:"maxThrust,kN" unit:"N" range:"0,1e12"` // in vacuum
	MinThrust     float64        `cfg:"minThrust,kN" unit:"N" range:"0,1e12"`
	IspCurve      cfg.FloatCurve `cfg:"atmosphereCurve"` // s, by pressure in atm
	Propellants   Supply         `cfg:"PROPELLANT"`
	Threshold     float64        `cfg:"ignitionThreshold" range:"0,1"`
	Locked        bool           `cfg:"throttleLocked"`
	AllowShutdown bool           `cfg:"allowShutdown"`
	AllowRestart  bool           `cfg:"allowRestart"`
	Lags          bool           `cfg:"useEngineResponseTime"`
	SpoolUp       float64        `cfg:"engineAccelerationSpeed" unit:"1/s" range:"0,"`
	SpoolDown     float64        `cfg:"engineDecelerationSpeed" unit:"1/s" range:"0,"`
	HeatRate      float64        `cfg:"heatProduction" unit:"W/kg" range:"0,1e9"` // of the part's dry mass, at full flow
	FlowCurves

	Failed   bool    `cfg:"failed" field:",persist,control" gui:"Failed" category:"Faults"`
	Limit    float64 `cfg:"thrustPercentage" field:",persist,control" unit:"%" range:"0,100" gui:"Thrust limit" format:"F0" category:"Engine"`
	Apart    bool    `cfg:"independentThrottle,omitempty" field:",persist,control"` // it follows its own lever, not the vessel's
	Lever    float64 `cfg:"independentThrottlePercentage,omitempty" field:",persist,control" unit:"%" range:"0,100"`
	Lit      bool    `cfg:"EngineIgnited" field:",persist" gui:"Lit" category:"Engine"`
	Stopped  bool    `cfg:"engineShutdown" field:",persist"`
	Flameout bool    `cfg:"flameout" field:",persist" gui:"Flame-out" category:"Engine"`
	Throttle float64 `cfg:"currentThrottle" field:",persist" range:"0,1"`
	Thrust   float64 `cfg:"currentThrust" field:"thrust,persist" unit:"N" gui:"Thrust" format:"N0" category:"Engine"`
	Isp      float64 `cfg:"currentIsp" field:"isp,persist" unit:"s" gui:"Specific impulse" format:"F1" category:"Engine"`
	Flow     float64 `cfg:"currentFlow" field:"massFlow,persist" unit:"kg/s" gui:"Propellant flow" format:"F2" category:"Engine"`

	minFlow, maxFlow float64 // kg/s
	unitsPerKg       float64
	perFlow          float64 // 1 ÷ maxFlow
	taps             []*resource.Tap
	start, stop      *part.Event
}

// FlowCurves scale an engine's flow by its air, its speed and the propellant left.
type FlowCurves struct {
	ByDensity      bool           `cfg:"atmChangeFlow"`
	UseAtmCurve    bool           `cfg:"useAtmCurve"`
	AtmCurve       cfg.FloatCurve `cfg:"atmCurve"`
	UseVelCurve    bool           `cfg:"useVelCurve"`
	VelCurve       cfg.FloatCurve `cfg:"velCurve"`
	Cap            float64        `cfg:"flowMultCap" range:"0.001,"`
	CapSharpness   float64        `cfg:"flowMultCapSharpness" range:"0.001,"`
	UseThrustCurve bool           `cfg:"useThrustCurve"`
	ThrustCurve    cfg.FloatCurve `cfg:"thrustCurve"`
}

func newEngine() part.Module {
	return &Engine{
		Transform: "thrustTransform", Threshold: 0.1, AllowShutdown: true, AllowRestart: true, Limit: 100,
		FlowCurves: FlowCurves{Cap: math.MaxFloat32, CapSharpness: 2},
	}
}

// OnAwake declares the events.
func (e *Engine) OnAwake() {
	e.start = e.AddEvent("Activate", "Activate engine", func() { e.light(true) }, "ActivateAction")
	e.start.AutoStaging, e.start.IsDefault, e.start.GUIIcon, e.start.Category = true, true, "engine", "Engine"
	e.stop = e.AddEvent("Shutdown", "Shut down engine", func() { e.light(false) }, "ShutdownAction")
	e.stop.IsDefault, e.stop.GUIIcon, e.stop.Category = true, "stop", "Engine"
	e.AddEvent("Toggle", "", func() { _ = e.Fire(e.stop) || e.Fire(e.start) }, "OnAction")
}

// OnLoad checks the figures and works out the flow limits.
func (e *Engine) OnLoad(n *cfg.Node) error {
	if err := e.Propellants.resolve(e.Part); err != nil {
		return err
	}
	isp, density := e.IspCurve.Evaluate(0), e.Propellants.density()
	switch {
	case !(isp >= 1e-3 && isp < 1e9):
		return cfg.Errorf(n.Pos, "%s needs an atmosphereCurve that gives a specific impulse above zero in vacuum", e.Name)
	case density < 1e-12:
		return cfg.Errorf(n.Pos, "%s needs a PROPELLANT that has mass and a ratio above zero", e.Name)
	case e.MinThrust > e.MaxThrust:
		return cfg.Errorf(n.At("minThrust"), "minThrust is above maxThrust")
	}
	exhaust := isp * body.StandardGravity
	e.minFlow, e.maxFlow, e.unitsPerKg = e.MinThrust/exhaust, e.MaxThrust/exhaust, 1/density
	e.perFlow = 1 / max(e.maxFlow, 1e-300)
	e.offer()
	return nil
}

// OnStart connects the propellants.
func (e *Engine) OnStart(part.StartState) {
	e.taps = e.Propellants.connect(e.Part)
	if e.Lit {
		e.Part.Activate()
	}
}

// OnLayout finds the nozzles.
func (e *Engine) OnLayout() { e.nozzles = findNozzles(e.Part, e.Transform) }

func (e *Engine) light(on bool) {
	e.Lit, e.Stopped = on, !on
	e.Flameout, e.Throttle, e.Thrust, e.Flow = false, 0, 0, 0
	e.Part.Activate()
	e.offer()
}

func (e *Engine) offer() {
	e.start.Active = !e.Lit && (e.AllowRestart || !e.Stopped)
	e.stop.Active = e.Lit && e.AllowShutdown
}

// FixedUpdate burns.
func (e *Engine) FixedUpdate(dt float64) { e.Burn(dt) }

// Burn implements part.Propulsor. A short propellant scales the whole burn.
func (e *Engine) Burn(dt float64) {
	if !e.Lit {
		return
	}
	f := e.Part.Flight()
	m := e.multiplier(f)
	flow, share := geom.Lerp(e.minFlow, e.maxFlow, e.spool(f, dt))*m, 0.0
	if flow > 0 {
		share = e.Propellants.take(flow*dt*e.unitsPerKg, f.Estimating)
		f.Varying = f.Varying || e.UseThrustCurve
	}
	e.Flameout = m == 0 || flow > 0 && (share < e.Threshold || share == 0)
	e.Isp, e.Flow = e.isp(f), flow*share
	if e.Thrust = e.Flow * e.Isp * body.StandardGravity; e.Thrust > 0 {
		e.fire(e.Part, e.Thrust)
		e.Part.AddHeat(e.HeatRate * e.Part.Def.Mass * e.load() * dt)
	}
}

// spool moves the throttle towards the lever, and returns its mean over the tick.
func (e *Engine) spool(f *part.Flight, dt float64) float64 {
	want, speed := e.Limit*0.01, e.SpoolUp
	switch {
	case e.Locked:
	case e.Apart && !f.Estimating:
		want *= e.Lever * 0.01
	default:
		want *= f.Input.Throttle
	}
	gap := e.Throttle - want
	if gap > 0 {
		speed = e.SpoolDown
	}
	if !e.Lags || f.Estimating || speed == 0 || math.Abs(gap) < 1e-6 {
		e.Throttle = want
		return want
	}
	closed := -math.Expm1(-speed * dt)
	e.Throttle -= gap * closed
	return want + gap*closed/(speed*dt)
}

func (e *Engine) isp(f *part.Flight) float64 {
	return geom.Clamp(e.IspCurve.Evaluate(f.Air.Pressure*(1.0/body.StandardPressure)), 0, 1e9)
}

// thinnestAir is the share of its flow below which an air-breathing engine flames out.
const thinnestAir = 0.07

// multiplier scales the flow. It is 0 if the engine cannot run.
func (e *Engine) multiplier(f *part.Flight) float64 {
	if e.Failed {
		return 0
	}
	m := 1.0
	if e.ByDensity {
		if m = f.Air.Density / body.StandardDensity; e.UseAtmCurve {
			m = e.AtmCurve.Evaluate(m)
		}
	}
	if e.UseVelCurve {
		m *= e.VelCurve.Evaluate(f.Mach)
	}
	if e.ByDensity && m < thinnestAir {
		return 0
	}
	if over := m - e.Cap; over > 0 {
		m = e.Cap + over/(e.CapSharpness+over/e.Cap)
	}
	if e.UseThrustCurve {
		// A curve that ends at zero would never finish its grain.
		m *= max(1e-3, e.ThrustCurve.Evaluate(e.Propellants.left()))
	}
	return geom.Clamp(m, 0, 1e3)
}

// Burning implements part.Propulsor.
func (e *Engine) Burning() bool {
	// Air and charge are used up as they are made, so only the last tick can tell if there is enough.
	return e.Lit && e.able(true) && (!e.Flameout || e.Part.Flight().Estimating)
}

// able reports whether it has its propellants; with free set, it needs only those that are carried.
func (e *Engine) able(free bool) bool {
	return e.MaxThrust > 0 && !e.Failed && e.Propellants.stocked(free) && (!e.ByDensity || e.multiplier(e.Part.Flight()) > 0)
}

// Fault implements part.Faulty.
func (e *Engine) Fault() (kind string, failed *bool) { return "engine", &e.Failed }

// FullThrust implements part.Propulsor.
func (e *Engine) FullThrust() float64 {
	f := e.Part.Flight()
	return geom.Lerp(e.minFlow, e.maxFlow, e.Limit/100) * e.multiplier(f) * e.isp(f) * body.StandardGravity
}

// Taps implements part.Propulsor.
func (e *Engine) Taps() []*resource.Tap { return e.taps }

// Arrows shows its thrust.
func (e *Engine) Arrows() []part.Arrow { return e.arrows(e.Part, e.Thrust) }
