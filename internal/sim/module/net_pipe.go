package module

import (
	"cmp"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// piped is a device's place in the pipes. Pressures are above that of the open air.
type piped struct {
	Pressure float64 `cfg:"pressure,kPa" field:",persist" unit:"Pa" range:"-1e60,1e60" gui:"Pressure" format:"F0" category:"Pipe"`
	Flow     float64 `cfg:"flow" field:",persist" unit:"kg/s" range:"-1e60,1e60" gui:"Flow" format:"F4" category:"Pipe"`

	pipe link
}

func (p *piped) plumb(d *device, from, to lineName) {
	p.pipe = link{part: d.Part, other: from, line: to, potential: &p.Pressure, behind: &d.State.Pressure, flow: &p.Flow}
	d.system.pipes.links = append(d.system.pipes.links, &p.pipe)
}

// Reservoir offers one of its part's resources to a line at a set pressure, and takes back what returns.
type Reservoir struct {
	device
	piped
	Line       lineName `cfg:"line"`
	Resource   string   `cfg:"resourceName"`
	Rated      float64  `cfg:"ratedPressure,kPa" unit:"Pa" range:"0,1e10"`
	Resistance float64  `cfg:"resistance,kPa" unit:"Pa.s/kg" range:"1e-3,1e15"`

	fluid *resource.Def
	store store
}

func newReservoir() part.Module { return &Reservoir{Resistance: 1000} }

// OnLoad finds the tank.
func (r *Reservoir) OnLoad(n *cfg.Node) (err error) {
	if r.fluid, err = r.ownTank(n, r.Resource); err == nil && r.fluid.Density == 0 {
		err = cfg.Errorf(n.At("resourceName"), "%s has no mass, so it cannot flow in a pipe", r.Resource)
	}
	return cmp.Or(r.named(n, "line", r.Line), err)
}

// OnStart connects it.
func (r *Reservoir) OnStart(part.StartState) {
	r.store = store{
		link: &r.pipe, tap: r.Part.Tap(r.fluid, resource.Own), perUnit: r.fluid.Density,
		empty: r.Rated, full: r.Rated, resistance: r.Resistance,
	}
}

// OnLayout joins the pipes.
func (r *Reservoir) OnLayout() {
	u := r.join(r)
	r.plumb(&r.device, "", r.Line)
	u.pipes.addStore(&r.store)
}

func (*Reservoir) setting() float64  { return 1 }
func (*Reservoir) configure(float64) {}

// Accumulator holds fluid in proportion to its line's pressure, as an air bottle does. Its flow is
// positive as it fills.
type Accumulator struct {
	device
	piped
	Line     lineName `cfg:"line"`
	Rated    float64  `cfg:"ratedPressure,kPa" unit:"Pa" range:"1,1e10"`
	Capacity float64  `cfg:"capacity" unit:"kg" range:"1e-9,1e9"` // at the rated pressure
}

func newAccumulator() part.Module { return &Accumulator{Rated: 1e6, Capacity: 1} }

// OnLoad checks the line.
func (a *Accumulator) OnLoad(n *cfg.Node) error { return a.named(n, "line", a.Line) }

// OnLayout joins the pipes.
func (a *Accumulator) OnLayout() {
	a.join(a)
	a.plumb(&a.device, "", a.Line)
	a.pipe.capacity = a.Capacity / a.Rated
}

func (*Accumulator) setting() float64    { return 1 }
func (a *Accumulator) configure(float64) { a.pipe.Shut = true }

// stall is the share of its rated voltage below which a pump stands still.
const stall = 0.05

// Pump is a pump or a compressor, whose flow falls in a straight line as its pressure rises.
// Nothing flows back through it.
type Pump struct {
	switched
	piped
	wired
	From         lineName `cfg:"from"` // or else the open air
	To           lineName `cfg:"to"`
	MaxPressure  float64  `cfg:"maxPressure,kPa" unit:"Pa" range:"1,1e10"` // with no flow
	MaxFlow      float64  `cfg:"maxFlow" unit:"kg/s" range:"1e-9,1e6"`     // against no pressure
	Power        lineName `cfg:"powerLine"`                                // without one it needs no power
	RatedVoltage float64  `cfg:"ratedVoltage" unit:"V" range:"1e-3,1e6"`
	RatedCurrent float64  `cfg:"ratedCurrent" unit:"A" range:"1e-6,1e6"`
}

func newPump() part.Module {
	return &Pump{MaxPressure: 1e6, MaxFlow: 0.1, RatedVoltage: 24, RatedCurrent: 5}
}

// OnLoad checks the lines.
func (p *Pump) OnLoad(n *cfg.Node) error {
	if p.OnChange(""); p.From == "" {
		return p.named(n, "to", p.To)
	}
	return p.between(n, p.From, p.To)
}

// OnLayout joins the pipes, and the circuit if it has a motor.
func (p *Pump) OnLayout() {
	u := p.join(p)
	p.plumb(&p.device, p.From, p.To)
	if u.pipes.pumps = append(u.pipes.pumps, p); p.Power != "" {
		p.connect(&p.device, "", p.Power)
		p.wire.drains = true
	}
}

func (p *Pump) configure(on float64) {
	if p.pipe.OneWay, p.pipe.Resistance = true, p.MaxPressure/p.MaxFlow; p.Power != "" {
		p.wire.Shut, p.wire.Resistance = on == 0, p.RatedVoltage/p.RatedCurrent
	}
}

// drive sets the pressure by the voltage, up to the rated one.
func (p *Pump) drive() {
	speed := p.State.Setting
	if p.Power != "" && p.Voltage < p.RatedVoltage {
		speed *= p.Voltage / p.RatedVoltage
	}
	p.pipe.Shut, p.pipe.Source = speed < stall, speed*p.MaxPressure
}

// leastOpening is the opening below which an orifice counts as shut.
const leastOpening = 1e-6

// orifice is an opening whose flow goes as its area and as the root of the pressure across it.
type orifice struct {
	device
	piped
	Opening  float64 `cfg:"opening" field:",persist,control" range:"0,1" gui:"Opening" format:"P0" category:"Pipe"`
	Rated    float64 `cfg:"ratedFlow" unit:"kg/s" range:"1e-9,1e6"` // wide open, at the rated drop
	Drop     float64 `cfg:"ratedDrop,kPa" unit:"Pa" range:"1e-3,1e10"`
	OneWay   bool    `cfg:"oneWay"`
	Cracking float64 `cfg:"crackingPressure,kPa" unit:"Pa" range:"0,1e10"` // a spring holds it shut up to this

	toggle toggle
}

// OnAwake declares the events.
func (o *orifice) OnAwake() {
	o.Opening, o.Rated, o.Drop = 1, 0.1, 1e5
	o.toggle = o.addToggle("Open", "Close", "Open", "Close", "Pipe", func(open bool) {
		if o.Opening = 0; open {
			o.Opening = 1
		}
		o.OnChange("")
	})
	o.toggle.on.GUIIcon = "valve"
	o.toggle.show(true)
}

// OnChange follows a command, or a file.
func (o *orifice) OnChange(string) {
	o.toggle.show(o.Opening > 0)
	o.wake()
}

func (o *orifice) setting() float64 { return o.Opening }

func (o *orifice) configure(opening float64) {
	b, flow := o.pipe.Branch, o.Rated*opening
	if b.Shut = opening < leastOpening; !b.Shut {
		b.Square, b.Source, b.OneWay = o.Drop/(flow*flow), -o.Cracking, o.OneWay || o.Cracking > 0
	}
}

// Valve joins two lines. With inertance it is also a length of pipe.
type Valve struct {
	orifice
	From      lineName `cfg:"from"`
	To        lineName `cfg:"to"`
	Inertance float64  `cfg:"inertance" unit:"1/m" range:"0,1e12"` // length ÷ area
}

func newValve() part.Module { return new(Valve) }

// OnLoad checks the lines.
func (v *Valve) OnLoad(n *cfg.Node) error {
	v.OnChange("")
	return v.between(n, v.From, v.To)
}

// OnLayout joins the pipes.
func (v *Valve) OnLayout() {
	v.join(v)
	v.plumb(&v.device, v.From, v.To)
}

func (v *Valve) configure(opening float64) {
	v.orifice.configure(opening)
	v.pipe.Inertance = v.Inertance
}

// Outlet lets a line out to the open air: a nozzle, a leak or a safety valve.
type Outlet struct {
	orifice
	Line lineName `cfg:"line"`
}

// An outlet starts one-way, or a reservoir could fill itself from the air.
func newOutlet() part.Module { return &Outlet{orifice: orifice{OneWay: true}} }

// OnLoad checks the line.
func (o *Outlet) OnLoad(n *cfg.Node) error {
	o.OnChange("")
	return o.named(n, "line", o.Line)
}

// OnLayout joins the pipes.
func (o *Outlet) OnLayout() {
	o.join(o)
	o.plumb(&o.device, "", o.Line)
	o.pipe.drains = true
}
