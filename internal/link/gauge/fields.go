package gauge

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// coding is how a signal's value is written on the wire.
type coding uint8

const (
	plain   coding = iota // as it is
	axis                  // as it is, -1…1
	percent               // 0…1 as 0…100
	share                 // as a percentage of another signal
	toggle                // as one of two numbers
	button                // above 0 while pressed
)

// none marks a binding that exists in one direction only.
const none = -1

// binding ties a signal to its place in a state, in an input, or in both.
type binding struct {
	state  wire.Field
	input  wire.Control
	signal string
	coding coding
	whole  string      // of a share
	code   wire.Switch // of a toggle
}

var bindings = [...]binding{
	{state: wire.Airspeed, input: none, signal: "flight.ias"},
	{state: wire.Mach, input: none, signal: "flight.mach"},
	{state: wire.Altitude, input: none, signal: "flight.altitude"},
	{state: wire.VerticalSpeed, input: none, signal: "flight.verticalSpeed"},
	{state: wire.Pitch, input: none, signal: "flight.pitch"},
	{state: wire.Roll, input: none, signal: "flight.roll"},
	{state: wire.Heading, input: none, signal: "flight.heading"},
	{state: none, input: wire.ControlPitch, signal: "control.pitch", coding: axis},
	{state: none, input: wire.ControlRoll, signal: "control.roll", coding: axis},
	{state: none, input: wire.ControlYaw, signal: "control.yaw", coding: axis},
	{state: wire.Throttle, input: wire.ControlThrottle, signal: "control.throttle", coding: percent},
	{state: wire.SAS, input: wire.ControlSAS, signal: "control.sas", coding: toggle, code: wire.SASCode},
	{state: wire.Gear, input: wire.ControlGear, signal: "control.gear", coding: toggle, code: wire.GearCode},
	{state: wire.Brakes, input: wire.ControlBrakes, signal: "control.brakes", coding: toggle, code: wire.BrakesCode},
	{state: wire.RCS, input: wire.ControlRCS, signal: "control.rcs", coding: toggle, code: wire.RCSCode},
	{state: none, input: wire.ControlStage, signal: "control.stage", coding: button},
	tank(wire.Fuel, "LiquidFuel"),
	tank(wire.Oxidizer, "Oxidizer"),
	tank(wire.Monopropellant, "MonoPropellant"),
	tank(wire.Charge, "ElectricCharge"),
}

func tank(f wire.Field, resource string) binding {
	group := "resource." + resource
	return binding{state: f, input: none, signal: group + ".amount", coding: share, whole: group + ".max"}
}

// stateSignals names the signals that encodeState wants, in its order.
func stateSignals() []string {
	var names []string
	for i := range bindings {
		if b := &bindings[i]; b.coding == share {
			names = append(names, b.signal, b.whole)
		} else if b.state != none {
			names = append(names, b.signal)
		}
	}
	return names
}

// encodeState fills a state. What a vessel lacks reads 0, since NaN would jam a needle.
func encodeState(values []signal.Value) (s wire.State) {
	next := func() float64 {
		v := values[0].Num
		values = values[1:]
		return v
	}
	for i := range bindings {
		b := &bindings[i]
		if b.state == none {
			continue
		}
		v := next()
		switch b.coding {
		case percent:
			v *= 100
		case share:
			v = min(max(v/next(), 0), 1) * 100
		case toggle:
			v = b.code.Encode(v != 0)
		}
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			s[b.state] = v
		}
	}
	return s
}

// decode turns a wire value into the signal's, and names its fault if it has one. A stick that
// reads a little past its stop still acts; a switch in no known position gives no value.
func (b *binding) decode(v float64) (signal.Value, cause) {
	least := -1.0
	switch b.coding {
	case toggle:
		if on, ok := b.code.Decode(v); ok {
			return signal.Flag(on), fine
		}
		return signal.Value{}, badCode
	case percent:
		v, least = v/100, 0
	}
	if v < least || v > 1 {
		return signal.Num(min(max(v, least), 1)), clamped
	}
	return signal.Num(v), fine
}
