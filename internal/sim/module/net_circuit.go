package module

import (
	"cmp"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// coulombsPerUnit makes a unit of ElectricCharge about a kilojoule at 25 V. It is the same for
// every battery, so that one cannot make units by charging another.
const coulombsPerUnit = 40

// wired is a device's place in the circuit.
type wired struct {
	Voltage float64 `cfg:"voltage" field:",persist" unit:"V" range:"-1e60,1e60" gui:"Voltage" format:"F1" category:"Circuit"`
	Current float64 `cfg:"current" field:",persist" unit:"A" range:"-1e60,1e60" gui:"Current" format:"F2" category:"Circuit"`

	wire link
}

func (w *wired) connect(d *device, from, to lineName) {
	w.wire = link{part: d.Part, other: from, line: to, potential: &w.Voltage, behind: &d.State.Voltage, flow: &w.Current}
	d.system.circuit.links = append(d.system.circuit.links, &w.wire)
}

// Battery puts its part's ElectricCharge on a line. Its current is positive as it discharges.
type Battery struct {
	device
	wired
	Line       lineName `cfg:"line"`
	Full       float64  `cfg:"fullVoltage" unit:"V" range:"0,1e6"`
	Empty      float64  `cfg:"emptyVoltage" unit:"V" range:"0,1e6"`
	Resistance float64  `cfg:"resistance" unit:"ohm" range:"1e-6,1e12"`

	charge *resource.Def
	store  store
}

func newBattery() part.Module { return &Battery{Full: 25.6, Empty: 22, Resistance: 0.03} }

// OnLoad finds the tank.
func (b *Battery) OnLoad(n *cfg.Node) (err error) {
	if b.Empty > b.Full {
		return cfg.Errorf(n.At("emptyVoltage"), "emptyVoltage (%g) must not be above fullVoltage (%g)", b.Empty, b.Full)
	}
	b.charge, err = b.ownTank(n, "ElectricCharge")
	return cmp.Or(b.named(n, "line", b.Line), err)
}

// OnStart connects it.
func (b *Battery) OnStart(part.StartState) {
	b.store = store{
		link: &b.wire, tap: b.Part.Tap(b.charge, resource.Own), perUnit: coulombsPerUnit,
		empty: b.Empty, full: b.Full, resistance: b.Resistance,
	}
}

// OnLayout joins the circuit.
func (b *Battery) OnLayout() {
	u := b.join(b)
	b.connect(&b.device, "", b.Line)
	u.circuit.addStore(&b.store)
}

func (*Battery) setting() float64  { return 1 }
func (*Battery) configure(float64) {}

// PowerSupply is a source from outside the vessel's stores, such as ground power. It takes no current back.
type PowerSupply struct {
	switched
	wired
	Line       lineName `cfg:"line"`
	Rated      float64  `cfg:"ratedVoltage" unit:"V" range:"0,1e6"`
	Most       float64  `cfg:"maxCurrent" unit:"A" range:"0,1e9"`
	Resistance float64  `cfg:"resistance" unit:"ohm" range:"1e-6,1e12"`
}

func newPowerSupply() part.Module { return &PowerSupply{Rated: 28, Most: 100, Resistance: 0.01} }

// OnLoad checks the line.
func (s *PowerSupply) OnLoad(n *cfg.Node) error {
	s.OnChange("")
	return s.named(n, "line", s.Line)
}

// OnLayout joins the circuit.
func (s *PowerSupply) OnLayout() {
	s.join(s)
	s.connect(&s.device, "", s.Line)
}

func (s *PowerSupply) configure(on float64) {
	b := s.wire.Branch
	b.Shut, b.Source, b.Resistance, b.Limited, b.Most = on == 0, s.Rated, s.Resistance, true, s.Most
}

// shortCircuit is how many times its usual current a shorted load would take at the same voltage.
const shortCircuit = 100

// Load is a resistance from a line to ground: a lamp, a heater or a motor.
type Load struct {
	switched
	wired
	Line       lineName `cfg:"line"`
	Resistance float64  `cfg:"resistance" unit:"ohm" range:"1e-4,1e12"`
	Inductance float64  `cfg:"inductance" unit:"H" range:"0,1e6"`
	Shorted    bool     `cfg:"shorted" field:",persist,control" gui:"Short circuit" category:"Faults"`
}

func newLoad() part.Module { return &Load{Resistance: 10} }

// OnLoad checks the line.
func (l *Load) OnLoad(n *cfg.Node) error {
	l.OnChange("")
	return l.named(n, "line", l.Line)
}

// OnLayout joins the circuit.
func (l *Load) OnLayout() {
	l.join(l)
	l.connect(&l.device, "", l.Line)
	l.wire.drains = true
}

func (l *Load) setting() float64 {
	if l.On && l.Shorted {
		return shortCircuit
	}
	return l.switched.setting()
}

func (l *Load) configure(times float64) {
	b := l.wire.Branch
	if b.Shut = times == 0; !b.Shut {
		b.Resistance, b.Inertance = l.Resistance/times, l.Inductance/times
	}
}

// Switch joins two lines while it is on. One that is one-way is also a diode.
type Switch struct {
	switched
	wired
	From       lineName `cfg:"from"`
	To         lineName `cfg:"to"`
	Resistance float64  `cfg:"resistance" unit:"ohm" range:"1e-6,1e12"`
	OneWay     bool     `cfg:"oneWay"`
}

func newSwitch() part.Module { return &Switch{Resistance: 0.002} }

// OnLoad checks the lines.
func (s *Switch) OnLoad(n *cfg.Node) error {
	s.OnChange("")
	return s.between(n, s.From, s.To)
}

// OnLayout joins the circuit.
func (s *Switch) OnLayout() {
	s.join(s)
	s.connect(&s.device, s.From, s.To)
}

func (s *Switch) configure(on float64) {
	b := s.wire.Branch
	b.Shut, b.Resistance, b.OneWay = on == 0, s.Resistance, s.OneWay
}

// Breaker joins two lines until too much current has passed for too long.
type Breaker struct {
	device
	wired
	From       lineName `cfg:"from"`
	To         lineName `cfg:"to"`
	Rated      float64  `cfg:"ratedCurrent" unit:"A" range:"1e-6,1e9" gui:"Rating" format:"F1" category:"Breaker"`
	TripTime   float64  `cfg:"tripTime" unit:"s" range:"1e-3,1e6"` // from cold, at twice the rated current
	Resistance float64  `cfg:"resistance" unit:"ohm" range:"1e-6,1e12"`
	Heat       float64  `cfg:"heat" field:",persist" range:"0,1" gui:"Heat" format:"P0" category:"Breaker"` // it trips at 1
	Tripped    bool     `cfg:"tripped" field:",persist,control" gui:"Tripped" category:"Breaker"`

	toggle toggle
}

func newBreaker() part.Module { return &Breaker{Rated: 10, TripTime: 5, Resistance: 0.01} }

// OnAwake declares the events.
func (b *Breaker) OnAwake() {
	b.toggle = b.addToggle("Reset", "Pull", "Reset breaker", "Pull breaker", "Breaker", func(in bool) { b.Tripped = !in; b.OnChange("") })
	b.toggle.show(true)
}

// OnLoad checks the lines.
func (b *Breaker) OnLoad(n *cfg.Node) error {
	b.OnChange("")
	return b.between(n, b.From, b.To)
}

// OnChange follows a command, or a file.
func (b *Breaker) OnChange(string) {
	b.toggle.show(!b.Tripped)
	b.wake()
}

// OnLayout joins the circuit.
func (b *Breaker) OnLayout() {
	u := b.join(b)
	b.connect(&b.device, b.From, b.To)
	u.breakers = append(u.breakers, b)
}

func (b *Breaker) setting() float64 {
	if b.Tripped {
		return 0
	}
	return 1
}

func (b *Breaker) configure(in float64) { b.wire.Shut, b.wire.Resistance = in == 0, b.Resistance }

// warming is the rate at which Heat rises, per second. Below the rated current it is negative.
func (b *Breaker) warming() float64 {
	return (b.Current*b.Current - b.Rated*b.Rated) / (3 * b.TripTime * b.Rated * b.Rated)
}

func (b *Breaker) warm(dt float64) {
	rate := b.warming()
	if rate <= 0 && b.Heat == 0 {
		return
	}
	if b.Heat = min(max(b.Heat+rate*dt, 0), 1); b.Heat == 1 && rate > 0 && !b.Tripped {
		b.Tripped = true
		b.OnChange("")
		b.Logf("%s: the breaker tripped at %.0f A", b.title(), b.Current)
	}
	if rate > 0 {
		b.system.pace.Span = 0
	}
}
