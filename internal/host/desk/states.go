package desk

import "math"

const (
	kmh = 3.6  // in a m/s
	bar = 1e-5 // in a Pa

	// What the gauges of a train show on a vessel that flies.
	fullCylinder = 3.8 // bar, with the wheel brakes on
	fullCurrent  = 600 // A, at full throttle
)

// The signals that more than one table uses.
var (
	paused     = watch("sim.paused")
	wheelSpeed = watch("train.wheelSpeed")
	cylinder   = watch("train.brakeCylinder")
	reverser   = watch("cab.reverser")
	throttle   = watch("control.throttle")
	brakes     = watch("control.brakes")
)

// Form is how a state is written.
type Form uint8

// The forms.
const (
	Lamp Form = iota
	Small
	Count
	Gauge
	Precise
)

// State is one of MaSzyna's readings, in its units.
type State struct {
	Form     Form
	Unit     string
	Min, Max float64 // both zero if it has no range

	rail, flight reading
}

// reading is false where the vessel has no such thing.
type reading func(*Driver) (float64, bool)

// Read gives a state as of the last Refresh; 0 and false if the vessel has no such thing.
func (d *Driver) Read(s *State) (float64, bool) {
	read := s.flight
	if d.onRails() {
		read = s.rail
	}
	if read != nil && d.frame.Vessel != "" {
		if v, ok := read(d); ok {
			return v, true
		}
	}
	return 0, false
}

func scaled(name string, factor float64) reading {
	p := watch(name)
	return func(d *Driver) (float64, bool) { return d.num(p) * factor, d.has(p) }
}

func plain(name string) reading { return scaled(name, 1) }

func when(p point, test func(d *Driver, v float64) bool) reading {
	return func(d *Driver) (float64, bool) {
		if test(d, d.num(p)) {
			return 1, d.has(p)
		}
		return 0, d.has(p)
	}
}

func above(p point, limit float64) reading {
	return when(p, func(_ *Driver, v float64) bool { return v > limit })
}

func below(p point, limit float64) reading {
	return when(p, func(_ *Driver, v float64) bool { return v < limit })
}

func always(v float64) reading { return func(*Driver) (float64, bool) { return v, true } }

func railSpeed(d *Driver) (float64, bool) { return math.Abs(d.num(wheelSpeed)) * kmh, true }

var vesselType, airspeed, surfaceSpeed = watch("vessel.type"), watch("flight.ias"), watch("flight.surfaceSpeed")

func flightSpeed(d *Driver) (float64, bool) {
	if d.frame.Values[vesselType].Text == "aircraft" {
		return d.num(airspeed) * kmh, true
	}
	return d.num(surfaceSpeed) * kmh, true
}

// mayStart is the line contactors' lamp. It is lit while they are open, unless the brakes are on.
func mayStart(d *Driver, closed float64) bool { return closed == 0 && d.num(cylinder)*bar < 1 }

func clock(part func(year, month, day, minute, millisecond int) int) *State {
	read := func(d *Driver) (float64, bool) {
		t := d.Clock()
		year, month, day := t.Date()
		return float64(part(year, int(month), day, t.Hour()*60+t.Minute(), t.Second()*1000+t.Nanosecond()/1e6)), true
	}
	return &State{Form: Count, rail: read, flight: read}
}

func lamp(rail, flight reading) *State { return &State{rail: rail, flight: flight} }

func gauge(unit string, lo, hi float64, rail, flight reading) *State {
	return &State{Gauge, unit, lo, hi, rail, flight}
}

// States are MaSzyna's, by name. Those with no reading are for what Gantry does not simulate.
var States = map[string]*State{
	"velocity":            gauge("km/h", 0, 400, railSpeed, flightSpeed),
	"reservoir_pressure":  gauge("bar", 0, 16, scaled("train.mainReservoir", bar), nil),
	"pipe_pressure":       gauge("bar", 0, 16, scaled("train.brakePipe", bar), nil),
	"brake_pressure":      gauge("bar", 0, 16, scaled("train.brakeCylinder", bar), scaled("control.brakes", fullCylinder)),
	"pantograph_pressure": gauge("bar", 0, 16, scaled("train.pantographAir", bar), nil),
	"hv_voltage":          gauge("V", 0, 40000, plain("train.voltage"), nil),
	"lv_voltage":          gauge("V", 0, 200, plain("train.lowVoltage"), nil),
	"hv_current_1":        gauge("A", -5000, 5000, plain("train.current1"), scaled("control.throttle", fullCurrent)),
	"hv_current_2":        gauge("A", -5000, 5000, plain("train.current2"), nil),
	"hv_current_3":        gauge("A", -5000, 5000, nil, nil),
	"engine_voltage":      {Form: Precise, Unit: "V", Max: 40000},
	"distance":            {Form: Precise, Unit: "m", rail: plain("train.distance")},
	"cab":                 {Form: Small, Max: 2, rail: always(1), flight: always(1)},
	"cab_indicator":       {Form: Small, Max: 1, rail: always(0), flight: always(0)},
	"radio_channel":       {Form: Small, Max: 15, rail: plain("cab.radioChannel")},

	"time_month_of_era":       clock(func(year, month, _, _, _ int) int { return (year-1)*12 + month - 1 }),
	"time_minute_of_month":    clock(func(_, _, day, minute, _ int) int { return (day-1)*1440 + minute }),
	"time_millisecond_of_day": clock(func(_, _, _, _, ms int) int { return ms }), // of the minute, as in MaSzyna

	"alerter":                   lamp(plain("train.alerterLamp"), plain("warning.fuel")),
	"alerter_sound":             lamp(plain("train.alerterBuzzer"), plain("warning.stall")),
	"battery":                   lamp(plain("cab.battery"), plain("vessel.controllable")),
	"converter_off":             lamp(below(watch("train.converter"), 1), nil),
	"coupled_hv_voltage_relays": lamp(plain("train.coupledPower"), nil),
	"dir_backward":              lamp(below(reverser, 0), nil),
	"dir_forward":               lamp(above(reverser, 0), nil),
	"emergencybrake":            lamp(plain("train.emergencyBrake"), nil),
	"line_breaker":              lamp(plain("train.lineBreaker"), above(watch("vessel.thrust"), 0)),
	"motor_connectors":          lamp(when(watch("train.lineContactors"), mayStart), nil),
	"motor_overload":            lamp(plain("train.motorOverload"), plain("warning.engine")),
	"motor_overload_threshold":  lamp(plain("cab.highCurrent"), nil),
	"motor_resistors":           lamp(plain("train.onResistors"), plain("warning.heat")),
	"recorder_braking":          lamp(above(cylinder, 0.4/bar), plain("control.brakes")),
	"recorder_power":            lamp(above(watch("train.current1"), 0), above(throttle, 0)),
	"springbrake_active":        lamp(plain("train.handBrake"), nil),
	"train_heating":             lamp(plain("cab.heating"), nil),
	"wheelslip":                 lamp(plain("train.wheelSlip"), plain("warning.stall")),

	"shp": {}, "radio_stop": {}, "radiomessageindicator": {}, "ground_relay": {}, "epbrake_enabled": {}, "lockpipe": {},
	"converter_overload": {}, "compressor_overload": {}, "ventilator_overload": {},
	"doorleftallowed": {}, "doorleftopened": {}, "doorrightallowed": {}, "doorrightopened": {}, "doorstepallowed": {},
}
