package desk

import (
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The notches of the locomotive that desks are built for, which on a vessel that flies span the throttle and the flaps.
const (
	deskNotches = 43
	deskShunts  = 6

	fastNotches = 5 // that a "fast" command moves
)

// Positions of the FV4a brake handle.
const (
	cutOff       = -2
	charging     = -1
	running      = 0
	firstService = 1
	service      = 4
	fullService  = 5
	emergency    = 6
)

// handleAt gives a position as a fraction of the handle's travel.
func handleAt(position float64) float64 { return (position - cutOff) / (emergency - cutOff) }

// Command is one of MaSzyna's.
type Command struct {
	Name       string
	Continuous bool    // it takes a value
	Min, Max   float64 // of that value; Max may be infinite
	Held       bool    // it acts for as long as its button is down

	rail, flight effect
}

// Simulated reports whether the command does anything, on any vehicle.
func (c *Command) Simulated() bool { return c.rail != nil || c.flight != nil }

// Do carries out a command, as of the last Refresh. One that means nothing on this vessel succeeds.
func (d *Driver) Do(c *Command, action Action, value float64) error {
	do := c.flight
	if d.onRails() {
		do = c.rail
	}
	if do == nil || d.frame.Vessel == "" {
		return nil
	}
	return do(d, action, value)
}

type table map[string]*Command

// Commands are all of MaSzyna's, by name.
var Commands = func() table {
	t := table{}
	t.addTraction()
	t.addBrakes()
	t.addSwitches()
	for name := range strings.FieldsSeq(unsimulated) {
		t.add(name, nil, nil)
	}
	for stem, numbers := range unsimulatedRows {
		for n := numbers[0]; n <= numbers[1]; n++ {
			t.add(fmt.Sprint(stem, n), nil, nil)
		}
	}
	t.add("dynamicbrakecontrollerset", nil, nil).takes(0, 1)
	return t
}()

func (t table) add(name string, rail, flight effect) *Command {
	if t[name] != nil {
		panic("desk: two commands are called " + name)
	}
	t[name] = &Command{Name: name, rail: rail, flight: flight}
	return t[name]
}

func (c *Command) takes(lo, hi float64) { c.Continuous, c.Min, c.Max = true, lo, hi }

// addSteps adds the commands that move a lever by a step, and by a large one unless fast is 0.
func (t table) addSteps(stem string, rail, flight lever, step, fast float64) {
	add := func(name string, by float64) {
		if c := t.add(stem+name, rail.by(by), nil); flight.put != nil {
			c.flight = flight.by(by)
		}
	}
	add("increase", step)
	add("decrease", -step)
	if fast != 0 {
		add("increasefast", fast)
		add("decreasefast", -fast)
	}
}

var (
	notches    = watch("train.notches")
	controller = notched("cab.controller", notches)
	localBrake = smooth("cab.localBrake", 1)
	toeBrake   = wheelBrake(1, 0.1)
)

func (t table) addTraction() {
	power := smooth("control.throttle", deskNotches)
	t.add("mastercontrollerset", controller.set(), power.set()).takes(0, math.Inf(1))
	t.addSteps("mastercontroller", controller, power, 1, fastNotches)
	t.add("mastercontrollersetpercent", moved(func(d *Driver, share float64) error {
		if share <= 0.01 {
			return controller.put(d, 0)
		}
		return controller.put(d, 1+(d.num(notches)-1)*share)
	}), smooth("control.throttle", 1).set()).takes(0, 1)
	t.add("jointcontrollerset",
		joint(controller, localBrake, func(d *Driver) float64 { return d.num(notches) }),
		joint(power, toeBrake, func(*Driver) float64 { return deskNotches })).takes(0, math.Inf(1))

	shunt, flaps := notched("cab.shunt", watch("train.shuntNotches")), smooth("control.flaps", deskShunts)
	t.add("secondcontrollerset", shunt.set(), flaps.set()).takes(0, math.Inf(1))
	t.addSteps("secondcontroller", shunt, flaps, 1, deskShunts)

	way := smooth("cab.reverser", 1)
	t.addSteps("reverser", way, lever{}, 1, 0)
	t.add("reverserforward", way.to(1), nil)
	t.add("reverserforwardhigh", both(way.to(1), turn("cab.highCurrent", true)), nil)
	t.add("reverserneutral", way.to(0), nil)
	t.add("reverserbackward", way.to(-1), nil)
}

// joint is one handle that brakes below its middle and drives above it.
func joint(power, brake lever, full func(*Driver) float64) effect {
	return moved(func(d *Driver, at float64) error {
		if err := power.put(d, max(0, 2*at-1)*full(d)); err != nil {
			return err
		}
		return brake.put(d, max(0, 1-2*at))
	})
}

func (t table) addBrakes() {
	handle, wheels := smooth("cab.trainBrake", 1), wheelBrake(2, handleAt(firstService))
	t.add("trainbrakeset", handle.set(), wheels.set()).takes(0, 1)
	t.addSteps("trainbrake", handle, wheels, handleAt(1)-handleAt(0), 0)
	for name, position := range map[string]float64{
		"handleoff": cutOff, "charging": charging, "release": running, "firstservice": firstService,
		"service": service, "fullservice": fullService, "emergency": emergency,
	} {
		t.add("trainbrake"+name, handle.to(handleAt(position)), wheels.to(handleAt(position)))
	}
	t.add("independentbrakeset", localBrake.set(), toeBrake.set()).takes(0, 1)
	t.addSteps("independentbrake", localBrake, toeBrake, 0.1, 1)
	t.add("manualbrakeincrease", turn("train.handBrake", true), nil)
	t.add("manualbrakedecrease", turn("train.handBrake", false), nil)
	t.addSwitch("springbrake%s", enable, "train.handBrake", "")
	for name, mode := range map[string]string{"cargo": "goods", "passenger": "passenger", "rapid": "rapid"} {
		t.add("brakeactingspeedset"+name, to("cab.brakeMode", signal.Str(mode)), nil)
	}
	t.add("brakeactingspeedincrease", next("cab.brakeMode", 1), nil)
	t.add("brakeactingspeeddecrease", next("cab.brakeMode", -1), nil)
}

// The words for a switch's on and off.
var (
	enable = [2]string{"enable", "disable"}
	raise  = [2]string{"raise", "lower"}
)

// addSwitch adds on, off and toggle. flight may be empty.
func (t table) addSwitch(pattern string, words [2]string, rail, flight string) {
	for word, work := range map[string]func(name string) effect{
		words[0]: func(name string) effect { return turn(name, true) },
		words[1]: func(name string) effect { return turn(name, false) },
		"toggle": flip,
	} {
		if c := t.add(fmt.Sprintf(pattern, word), work(rail), nil); flight != "" {
			c.flight = work(flight)
		}
	}
}

func (t table) addSwitches() {
	t.addSwitch("battery%s", enable, "cab.battery", "")
	t.addSwitch("converter%s", enable, "cab.converter", "control.sas")
	t.addSwitch("compressor%s", enable, "cab.compressor", "control.rcs")
	t.addSwitch("heating%s", enable, "cab.heating", "")
	t.addSwitch("linebreaker%s", [2]string{"close", "open"}, "cab.lineBreaker", "")
	t["linebreakerclose"].flight = fire("control.stage")
	t.addSwitch("motoroverloadrelaythreshold%s", [2]string{"sethigh", "setlow"}, "cab.highCurrent", "")
	t.addSwitch("pantograph%srear", raise, "cab.pantographRear", "")
	t.addSwitch("pantograph%sfront", raise, "cab.pantographFront", "")
	t.addSwitch("pantograph%sselected", raise, "cab.pantographFront", "")
	t["pantographraisefront"].flight = turn("control.gear", false)
	t["pantographlowerfront"].flight = turn("control.gear", true)
	t["pantographtogglefront"].flight = flip("control.gear")
	t.add("pantographlowerall", both(turn("cab.pantographFront", false), turn("cab.pantographRear", false)), nil)

	for name, flag := range map[string]string{
		"sandboxactivate": "cab.sander", "independentbrakebailoff": "cab.bailOff", "wheelspinbrakeactivate": "cab.antiSlip",
		"motorconnectorsopen": "cab.motorsOff", "hornlowactivate": "cab.hornLow", "hornhighactivate": "cab.hornHigh", "whistleactivate": "cab.hornHigh",
	} {
		t.add(name, while(flag), nil).Held = true
	}
	t.add("motorconnectorsclose", turn("cab.motorsOff", false), nil)
	t.add("motoroverloadrelayreset", fire("cab.resetOverload"), nil)
	t.add("alerteracknowledge", fire("cab.acknowledge"), nil)

	channel, volume := smooth("cab.radioChannel", 1), smooth("cab.radioVolume", 1)
	t.add("radiochannelset", moved(func(d *Driver, v float64) error { return channel.put(d, math.Floor(v)) }), nil).takes(1, 15)
	t.addSteps("radiochannel", channel, lever{}, 1, 0)
	t.add("radiovolumeset", volume.set(), nil).takes(0, 1)
	t.addSteps("radiovolume", volume, lever{}, 0.125, 0)

	anywhere := func(name string, do effect) { t.add(name, do, do) }
	for i, place := range []string{"left", "right", "upper"} {
		anywhere("headlightenable"+place, headlight(1<<i, func(bool) bool { return true }))
		anywhere("headlightdisable"+place, headlight(1<<i, func(bool) bool { return false }))
		anywhere("headlighttoggle"+place, headlight(1<<i, func(was bool) bool { return !was }))
	}
	for n := range 10 {
		anywhere(fmt.Sprint("generictoggle", n), flip(fmt.Sprintf("control.custom%02d", n+1)))
	}
	anywhere("pausetoggle", flip("sim.paused"))
	anywhere("aidriverdisable", to("control.pilot", signal.Str("none")))
}
