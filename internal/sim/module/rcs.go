package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// RCS is a block of small thrusters. Each fires as far as it helps the turn or shift that is asked for.
type RCS struct {
	part.Base
	Transform   string            `cfg:"thrusterTransformName"`
	Power       float64           `cfg:"thrusterPower,kN" unit:"N" range:"0,1e12"` // of each nozzle, in vacuum
	Resource    string            `cfg:"resourceName"`
	Mode        resource.FlowMode `cfg:"resourceFlowMode"`
	Propellants Supply            `cfg:"PROPELLANT"`
	IspCurve    cfg.FloatCurve    `cfg:"atmosphereCurve"`
	On          bool              `cfg:"rcsEnabled" field:",persist,control" gui:"Enabled" category:"RCS"`
	Limit       float64           `cfg:"thrustPercentage" field:",persist,control" unit:"%" range:"0,100" gui:"Thrust limit" format:"F0" category:"RCS"`
	Roll        bool              `cfg:"enableRoll" field:",persist,control"`
	Pitch       bool              `cfg:"enablePitch" field:",persist,control"`
	Yaw         bool              `cfg:"enableYaw" field:",persist,control"`
	Forward     bool              `cfg:"enableZ" field:",persist,control"`
	Sideways    bool              `cfg:"enableX" field:",persist,control"`
	Vertical    bool              `cfg:"enableY" field:",persist,control"`
	UseThrottle bool              `cfg:"useThrottle" field:",persist,control"`
	Thrust      float64           `cfg:"currentThrust" field:"thrust,persist" unit:"N" gui:"Thrust" format:"N0" category:"RCS"`

	supply  Supply
	nozzles []part.Transform
}

// leastArm is the lever below which a thruster is not used to turn, in m.
const leastArm = 0.05

func newRCS() part.Module {
	return &RCS{
		Transform: "RCSthruster", Power: 1000, Resource: "MonoPropellant", On: true, Limit: 100,
		Roll: true, Pitch: true, Yaw: true, Forward: true, Sideways: true, Vertical: true,
	}
}

// OnAwake declares the events.
func (r *RCS) OnAwake() {
	r.AddEvent("Toggle", "Switch thrusters on or off", func() { r.On = !r.On }, "ToggleAction").Category = "RCS"
	e := r.AddEvent("Activate", "", func() { r.On = true })
	e.AllowStaging, e.GUIIcon = true, "rcs"
}

// OnLoad finds the propellants.
func (r *RCS) OnLoad(n *cfg.Node) error {
	if r.supply = r.Propellants; len(r.supply) == 0 {
		r.supply = Supply{{Pos: n.At("resourceName"), Name: r.Resource, Rate: 1, Mode: r.Mode}}
	}
	if err := r.supply.resolve(r.Part); err != nil {
		return err
	}
	if isp := r.IspCurve.Evaluate(0); !(isp >= 1e-3 && isp < 1e9) || r.supply.density() < 1e-12 {
		return cfg.Errorf(n.Pos, "%s needs a propellant that has mass, and an atmosphereCurve above zero in vacuum", r.Name)
	}
	return nil
}

// OnStart connects them.
func (r *RCS) OnStart(part.StartState) { r.supply.connect(r.Part) }

// OnLayout finds the nozzles. Without transforms, the block has one along each of its six directions.
func (r *RCS) OnLayout() {
	var all []part.Transform
	for _, axis := range []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		all = append(all, part.Transform{Forward: axis}, part.Transform{Forward: axis.Neg()})
	}
	r.nozzles = r.Part.Transforms(r.Transform, all...)
}

// FixedUpdate fires the nozzles.
func (r *RCS) FixedUpdate(dt float64) {
	f := r.Part.Flight()
	if r.Thrust = 0; !r.On || !f.Input.Groups.Has(control.RCS) || !r.supply.stocked(false) {
		return
	}
	turning := mask(r.Roll, r.Pitch, r.Yaw)
	turn, shift := f.Input.Turn.Mul(turning), f.Input.Shift.Mul(mask(r.Forward, r.Sideways, r.Vertical))
	if r.UseThrottle {
		shift.X += f.Input.Throttle
	}
	var open float64 // nozzles' worth
	var force, torque, reach geom.Vec
	for i := range r.nozzles {
		push := r.nozzles[i].Forward.Neg()
		arm, want := r.nozzles[i].Pos.Sub(r.Part.Assembly.Mass.Center).Cross(push), shift.Dot(push)
		if length := arm.Len(); length > leastArm {
			want += turn.Dot(arm) / length
			reach = reach.Along(arm.Mul(arm), 0.5/length)
		}
		want = geom.Clamp(want, 0, 1)
		open, force, torque = open+want, force.Along(push, want), torque.Along(arm, want)
	}
	flow := r.Power * r.Limit * 0.01 / (r.IspCurve.Evaluate(0) * body.StandardGravity)
	isp := geom.Clamp(r.IspCurve.Evaluate(f.Air.Pressure/body.StandardPressure), 0, 1e9)
	each := flow * isp * body.StandardGravity * r.supply.take(open*flow*dt/r.supply.density(), false)
	r.Thrust = each * open
	f.Force, f.Torque = f.Force.Along(force, each), f.Torque.Along(torque, each)
	f.Authority = f.Authority.Along(reach.Mul(turning), each)
}

func mask(x, y, z bool) geom.Vec {
	one := func(b bool) float64 {
		if b {
			return 1
		}
		return 0
	}
	return geom.V(one(x), one(y), one(z))
}
