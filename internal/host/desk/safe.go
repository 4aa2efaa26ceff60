package desk

import (
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// safeValues are the controls that must not stay where a silent device left them. Any other, such as
// a switch or the locomotive's own brake, is safest where it is.
var safeValues = func() map[string]signal.Value {
	values := map[string]signal.Value{"cab.trainBrake": signal.Num(handleAt(fullService))}
	for _, name := range []string{
		"cab.controller", "cab.shunt", "control.throttle",
		"control.pitch", "control.roll", "control.yaw", "control.forward", "control.right", "control.up",
	} {
		values[name] = signal.Num(0)
	}
	for _, name := range []string{"cab.sander", "cab.bailOff", "cab.antiSlip", "cab.motorsOff", "cab.hornLow", "cab.hornHigh"} {
		values[name] = signal.Flag(false)
	}
	return values
}()

// hold is a control that the device has set. It is the device's for as long as it has that value.
type hold struct{ value, safe signal.Value }

// LetGo puts the controls that the device holds into their safe state, and names those that moved.
func (d *Driver) LetGo() []string {
	d.Refresh()
	return d.letGo(d.frame.Vessel)
}

func (d *Driver) letGo(vessel string) (moved []string) {
	for _, name := range slices.Sorted(maps.Keys(d.held)) {
		var now, pilot signal.Value
		d.host.View(func(view sim.View) { // a vessel that is gone reads as nothing
			now, _ = view.Read(vessel, name)
			pilot, _ = view.Read(vessel, "control.pilot")
		})
		switch h := d.held[name]; {
		case now != h.value, now == h.safe:
		case now.Kind == signal.Number && pilot.Text != "none": // moving a lever would dismiss the autopilot
		case name == "cab.trainBrake" && now.Num > h.safe.Num:
		case d.do(vessel, name, h.safe) == nil:
			moved = append(moved, name)
		}
	}
	clear(d.held)
	d.braking = 0
	return moved
}
