package uart

import (
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/internal/host/desk"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const (
	mpaPerBar     = 0.1
	odometerScale = 10 // counts in a metre
)

// lampNames are the states that the bits of State.Lamps carry, lowest first.
var lampNames = [len(wire.State{}.Lamps)][8]string{
	{"epbrake_enabled", "ventilator_overload", "motor_overload_threshold", "emergencybrake", "lockpipe", "dir_forward", "dir_backward"},
	{"coupled_hv_voltage_relays", "doorleftallowed", "doorleftopened", "doorrightallowed", "doorrightopened", "doorstepallowed", "battery", "radiomessageindicator"},
	{"train_heating", "motor_resistors", "wheelslip", 6: "alerter", 7: "shp"},
	{"motor_connectors", 2: "converter_overload", "ground_relay", "motor_overload", "line_breaker", "compressor_overload"},
	{2: "cab_indicator", "recorder_braking", "recorder_power", "radio_stop", "springbrake_active", "alerter_sound"},
}

// fill puts MaSzyna's states, which read gives by name, into the desk's counts.
func (c *config) fill(s *wire.State, read func(name string) float64) {
	t := &c.tuning
	s.Speed = uint16(whole(read("velocity")*c.tacho, math.MaxUint16))
	s.BrakeCylinder = t.cylinder.counts(read("brake_pressure") * mpaPerBar)
	s.BrakePipe = t.pipe.counts(read("pipe_pressure") * mpaPerBar)
	s.MainReservoir = t.reservoir.counts(read("reservoir_pressure") * mpaPerBar)
	s.PantographAir = t.pantograph.counts(read("pantograph_pressure") * mpaPerBar)
	s.HighVoltage, s.LowVoltage = t.highVoltage.counts(read("hv_voltage")), t.lowVoltage.counts(read("lv_voltage"))
	for i, name := range [...]string{"hv_current_1", "hv_current_2", "hv_current_3"} {
		s.Currents[i] = t.current.counts(math.Abs(read(name)))
	}
	s.Odometer = uint32(uint64(whole(read("distance")*odometerScale, 1<<53)))
	s.RadioChannel = uint8(whole(read("radio_channel"), math.MaxUint8))
	for i := range lampNames {
		s.Lamps[i] = 0
		for bit, name := range &lampNames[i] {
			if name != "" && read(name) != 0 {
				s.Lamps[i] |= 1 << bit
			}
		}
	}
}

func (c *config) state(d *desk.Driver) wire.State {
	s := wire.State{Clock: wire.ClockAt(d.Clock())}
	c.fill(&s, func(name string) float64 {
		v, _ := d.Read(desk.States[name])
		return v
	})
	if d.Paused() {
		s.Speed = 0
	}
	return s
}

func describeState(s wire.State) string {
	var lit []string
	for i := range lampNames {
		for bit, name := range &lampNames[i] {
			if s.Lamps[i]&(1<<bit) != 0 {
				lit = append(lit, name)
			}
		}
	}
	return fmt.Sprintf("STATE speed=%d cylinder=%d pipe=%d reservoir=%d pantograph=%d hv=%d currents=%v lv=%d odometer=%d channel=%d lamps=[%s]",
		s.Speed, s.BrakeCylinder, s.BrakePipe, s.MainReservoir, s.PantographAir, s.HighVoltage, s.Currents, s.LowVoltage,
		s.Odometer, s.RadioChannel, strings.Join(lit, " "))
}

func describeInput(in wire.Input) string {
	var set []int
	for pin := range wire.Pins {
		if in.Switches&(1<<pin) != 0 {
			set = append(set, pin)
		}
	}
	return fmt.Sprintf("pins=%v main=%d scnd=%d train=%d local=%d channel=%d volume=%d",
		set, in.Controller, in.Shunt, in.TrainBrake, in.LocalBrake, in.RadioChannel, in.RadioVolume)
}
