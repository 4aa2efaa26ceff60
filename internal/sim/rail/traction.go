package rail

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Traction is a direct-current locomotive's series motors and starting resistors. The controller
// cuts the resistors out with all motors in one string, and then again with two strings side by side.
type Traction struct {
	Count         int     `cfg:"motors" range:"2,16"`
	Notches       int     `cfg:"notches" range:"2,250"`
	SeriesNotches int     `cfg:"seriesNotches" range:"2,250"`
	ShuntNotches  int     `cfg:"shuntNotches" range:"0,100"`
	WeakestField  float64 `cfg:"weakestField" range:"0.05,1"`
	// One motor's force at the rails for each ampere, and its voltage for each m/s, is Flux × I ÷ (I + Knee).
	Flux       float64 `cfg:"flux" unit:"N/A" range:"1,1e4"`
	Knee       float64 `cfg:"kneeCurrent" unit:"A" range:"1,1e5"`
	Winding    float64 `cfg:"motorResistance" unit:"Ω" range:"0.01,100"`
	Series     float64 `cfg:"seriesResistor" unit:"Ω" range:"0,1e4"`   // on the first notch
	Parallel   float64 `cfg:"parallelResistor" unit:"Ω" range:"0,1e4"` // in each string, on the first notch past series
	Efficiency float64 `cfg:"efficiency" range:"0.1,1"`
	Trip       float64 `cfg:"overloadCurrent" unit:"A" range:"1,1e5"`
	HighTrip   float64 `cfg:"highOverloadCurrent" unit:"A" range:"1,1e5"`
}

// Wires are the switches that a cable carries to other locomotives.
type Wires struct {
	Controller      int  `cfg:"controller,omitempty" range:"0,250"`
	Shunt           int  `cfg:"shunt,omitempty" range:"0,100"`
	Reverser        int  `cfg:"reverser,omitempty" range:"-1,1"`
	PantographFront bool `cfg:"pantographFront,omitempty"`
	PantographRear  bool `cfg:"pantographRear,omitempty"`
	LineBreaker     bool `cfg:"lineBreaker,omitempty"`
	Converter       bool `cfg:"converter,omitempty"`
	Compressor      bool `cfg:"compressor,omitempty"`
	Sander          bool `cfg:"sander,omitempty"`
	HighCurrent     bool `cfg:"highCurrent,omitempty"`
	MotorsOff       bool `cfg:"motorsOff,omitempty"`
}

// Cab is where a driver has left the handles and switches.
type Cab struct {
	Wires
	TrainBrake   float64 `cfg:"trainBrake,omitempty" range:"0,1"`
	LocalBrake   float64 `cfg:"localBrake,omitempty" range:"0,1"`
	Battery      bool    `cfg:"battery,omitempty"`
	BailOff      bool    `cfg:"bailOff,omitempty"`
	AntiSlip     bool    `cfg:"antiSlip,omitempty"`
	Heating      bool    `cfg:"heating,omitempty"`
	HornLow      bool    `cfg:"hornLow,omitempty"`
	HornHigh     bool    `cfg:"hornHigh,omitempty"`
	Alerter      bool    `cfg:"alerter,omitempty"`
	RadioChannel int     `cfg:"radioChannel" range:"0,15"`
	RadioVolume  float64 `cfg:"radioVolume" range:"0,1"`
}

// Drive is the state of a locomotive's electrics.
type Drive struct {
	PantographAir float64 `cfg:"pantographAir,omitempty" range:"0,1e7"`
	Front         float64 `cfg:"front,omitempty" range:"0,1"` // how far each pantograph is up
	Rear          float64 `cfg:"rear,omitempty" range:"0,1"`
	Voltage       float64 `cfg:"voltage,omitempty" range:"0,1e6"`
	Breaker       bool    `cfg:"breaker,omitempty"`
	Converter     bool    `cfg:"converter,omitempty"`
	Compressor    bool    `cfg:"compressor,omitempty"` // it has power, whether or not it needs to run
	Contactors    bool    `cfg:"contactors,omitempty"`
	Overload      bool    `cfg:"overload,omitempty"`
	Sanding       bool    `cfg:"sanding,omitempty"`
	Notch         int     `cfg:"notch,omitempty" range:"0,250"`        // that the motors are on
	Current       float64 `cfg:"current,omitempty" range:"0,1e7"`      // A in each string
	Line          float64 `cfg:"lineCurrent,omitempty" range:"0,1e8"`  // A in all
	Effort        float64 `cfg:"effort,omitempty" range:"-1e13,1e13"`  // N forward, at the wheels' rims
	Slip          float64 `cfg:"slip,omitempty" range:"-1000,1000"`    // m/s by which the rims outrun the rails
	Unheeded      float64 `cfg:"unheeded,omitempty" range:"0,1000000"` // s of running since the alerter was answered
}

// The alerter's times, in s.
const (
	lampAfter   = 60
	buzzerAfter = 63
	brakeAfter  = 66
)

// AlerterLamp reports whether the alerter wants an answer.
func (d *Drive) AlerterLamp() bool { return d.Unheeded > lampAfter }

// AlerterBuzzer reports whether it is about to brake, or has.
func (d *Drive) AlerterBuzzer() bool { return d.Unheeded > buzzerAfter }

// OnResistors reports whether current is being wasted in the starting resistors.
func (c *Car) OnResistors() bool {
	return c.Drive.Contactors && c.Drive.Notch != c.Motors.SeriesNotches && c.Drive.Notch != c.Motors.Notches
}

const (
	pantographAir  = 4.5 * bar
	pantographLift = 3.5 * bar // what it takes to raise one
	auxiliaryPump  = 0.3 * bar // Pa/s, on the battery
	raiseTime      = 4         // s
	pipeInterlock  = 3.2 * bar // below this in the brake pipe, a pressure switch cuts the power
	currentTime    = 0.1       // s: the motors' inductance over their resistance
	// The loads besides the motors, in W.
	converterLoad, compressorLoad, heatingLoad = 15e3, 25e3, 150e3
)

// Cabled returns the locomotives that a car's cab reaches by cable, itself among them.
func (r *Railway) Cabled(c *Car, visit func(*Car)) {
	r.arrange()
	run := -1
	for _, k := range c.set.cabs {
		if k.Car == c {
			run = k.run
		}
	}
	for _, k := range c.set.cabs {
		if k.run == run && k.Motors != nil {
			visit(k.Car)
		}
	}
}

// wires is what a locomotive is told. Any cab on its cable can turn a switch on. Its own reverser
// takes it out of multiple; in neutral, it follows the first cab whose reverser is set.
func (s *set) wires(own cabbed) Wires {
	w := own.Cab.Wires
	for _, k := range s.cabs {
		if k.run != own.run || k.Car == own.Car || !k.Cab.Battery {
			continue
		}
		o := &k.Cab.Wires
		if w.Reverser == 0 && o.Reverser != 0 {
			w.Controller, w.Shunt, w.Reverser = o.Controller, o.Shunt, o.Reverser*int(k.sign*own.sign)
		}
		w.PantographFront, w.PantographRear = w.PantographFront || o.PantographFront, w.PantographRear || o.PantographRear
		w.LineBreaker, w.Converter, w.Compressor = w.LineBreaker || o.LineBreaker, w.Converter || o.Converter, w.Compressor || o.Compressor
		w.Sander, w.HighCurrent, w.MotorsOff = w.Sander || o.Sander, w.HighCurrent || o.HighCurrent, w.MotorsOff || o.MotorsOff
	}
	return w
}

// drive steps a set's locomotives, and reports whether anything in them changed.
func (r *Railway) drive(s *set, dt float64) (busy bool) {
	for _, c := range s.cabs {
		if c.Motors == nil {
			continue
		}
		before, w := c.Drive, Wires{}
		if c.Cab.Battery {
			w = s.wires(c)
		}
		r.collect(c.Car, &w, dt)
		r.motor(c.Car, &w, dt)
		if d := &c.Drive; !c.Cab.Alerter || !c.Cab.Battery {
			d.Unheeded = 0
		} else if d.Unheeded <= brakeAfter && (math.Abs(c.Speed) > walkingPace || d.AlerterLamp()) {
			if d.Unheeded += dt; d.Unheeded > brakeAfter {
				r.Logf(c.Car, "The alerter of %s went unanswered, and has braked the train", c.ID)
			}
		}
		busy = busy || before != c.Drive
	}
	return busy
}

// collect works the pantographs, the breaker and the machines behind it.
func (r *Railway) collect(c *Car, w *Wires, dt float64) {
	d := &c.Drive
	if d.PantographAir = max(d.PantographAir, min(c.Air.Main, pantographAir)); c.Cab.Battery {
		d.PantographAir = min(pantographAir, d.PantographAir+auxiliaryPump*dt)
	}
	raise := func(height *float64, asked bool) {
		step := -2 * dt / raiseTime
		if asked && d.PantographAir >= pantographLift {
			step = dt / raiseTime
		}
		*height = geom.Clamp(*height+step, 0, 1)
	}
	raise(&d.Front, w.PantographFront && len(c.Bows) > 0)
	raise(&d.Rear, w.PantographRear && len(c.Bows) > 1)
	if d.Voltage = 0; d.Front == 1 || d.Rear == 1 {
		d.Voltage = max(0, r.Voltage-r.Resistance*d.Line)
	}
	d.Breaker = w.LineBreaker && d.Voltage > r.Voltage/2
	d.Converter = w.Converter && d.Breaker
	d.Compressor, d.Sanding = w.Compressor && d.Converter, w.Sander
}

// circuit returns the strings side by side on a notch, and the resistor in each.
func (t *Traction) circuit(notch int) (strings int, resistor float64) {
	if notch <= t.SeriesNotches {
		// The first steps are large, to take up the slack gently; the rest keep the current near even.
		x := float64(notch-1) / float64(t.SeriesNotches-1)
		return 1, t.Series * (1 - x) / (1 + 6*x)
	}
	return 2, t.Parallel * float64(t.Notches-notch) / float64(max(1, t.Notches-t.SeriesNotches-1))
}

// field is the share of the current that the field windings get. Shunts act only with the resistors out.
func (t *Traction) field(notch, shunt int) float64 {
	if shunt == 0 || t.ShuntNotches == 0 || notch != t.SeriesNotches && notch != t.Notches {
		return 1
	}
	return 1 / (1 + (1/t.WeakestField-1)*float64(min(shunt, t.ShuntNotches))/float64(t.ShuntNotches))
}

// Steady is the current that each string settles at, on a notch and a shunt, at a voltage and a speed
// in the direction of the reverser.
func (t *Traction) Steady(notch, shunt int, voltage, speed float64) float64 {
	strings, resistor := t.circuit(notch)
	motors := float64(t.Count / strings)
	// voltage = I·ohms + back·I ÷ (I + knee), which is a quadratic with one positive root.
	ohms, back, knee := resistor+motors*t.Winding, motors*t.Flux*speed, t.Knee/t.field(notch, shunt)
	b := ohms*knee + back - voltage
	return (math.Sqrt(b*b+4*ohms*voltage*knee) - b) / (2 * ohms)
}

func (r *Railway) motor(c *Car, w *Wires, dt float64) {
	d, t := &c.Drive, c.Motors
	notch, way := min(w.Controller, t.Notches), float64(w.Reverser)
	d.Contactors = d.Breaker && notch > 0 && way != 0 && !w.MotorsOff && !d.Overload && (c.Brake == nil || c.Air.Pipe > pipeInterlock)
	strings := 0
	if d.Contactors {
		strings, _ = t.circuit(notch)
		steady := t.Steady(notch, w.Shunt, d.Voltage, way*(c.Speed+d.Slip))
		if d.Current += (steady - d.Current) * dt / (currentTime + dt); math.Abs(steady-d.Current) < 1e-6 {
			d.Current = steady
		}
		if d.Overload = d.Current > t.Trip && !w.HighCurrent || d.Current > t.HighTrip; d.Overload {
			r.Logf(c, "The overload relay of %s tripped at %.0f A; shut off, and reset it", c.ID, d.Current)
		}
	} else {
		d.Current, notch = 0, 0
	}
	excited := d.Current * t.field(notch, w.Shunt)
	d.Notch, d.Effort = notch, way*float64(t.Count)*t.Efficiency*t.Flux*d.Current*excited/(excited+t.Knee)
	if d.Line = float64(strings) * d.Current; d.Converter {
		d.Line += converterLoad / r.Voltage
	}
	if c.Air.Pumping && d.Compressor {
		d.Line += compressorLoad / r.Voltage
	}
	if c.Cab.Heating && d.Breaker {
		d.Line += heatingLoad / r.Voltage
	}
}

// sanded is what sand multiplies adhesion by.
const sanded = 1.25

// wheels returns what a locomotive's wheels give the rails, as a push and as dry friction, when its
// blocks hold with a force. Past adhesion the wheels spin up, and the motors' own voltage reins them in.
func (r *Railway) wheels(c *Car, blocks, dt float64) (push, hold float64) {
	d, speed := &c.Drive, math.Abs(c.Speed)
	grip := c.weight * r.grip(speed)
	if d.Sanding {
		grip *= sanded
	}
	effort := math.Abs(d.Effort)
	switch {
	case d.Slip == 0 && blocks-effort > grip:
		return 0, grip * slide(speed)
	case d.Slip == 0 && effort-blocks <= grip:
		return d.Effort, blocks
	}
	way := math.Copysign(1, d.Slip)
	if d.Slip == 0 {
		way = math.Copysign(1, d.Effort)
	}
	grip *= slide(way * d.Slip)
	d.Slip = way * geom.Clamp(way*d.Slip+(way*d.Effort-blocks-grip)/max(c.Body.Rotating, c.mass/20)*dt, 0, fastest)
	return way * grip, 0
}
