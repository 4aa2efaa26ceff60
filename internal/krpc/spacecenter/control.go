package spacecenter

import (
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// controls is a vessel's Control.
type controls struct{ *sim.Vessel }

type (
	sasMode       int32
	speedMode     int32
	controlState  int32
	controlSource int32
	inputMode     int32
)

// These are the core's modes, in kRPC's order.
var (
	sasModes = []control.Hold{
		control.Stability, control.Maneuver, control.Prograde, control.Retrograde, control.Normal, control.Antinormal,
		control.RadialOut, control.RadialIn, control.Target, control.Antitarget,
	}
	speedModes = []string{sim.OrbitSpeed, sim.SurfaceSpeed, sim.TargetSpeed}
)

// sticks remembers the axes that clients have moved, which centre when the last of them leaves.
type sticks struct {
	clients map[*service.Client]bool
	moved   []sim.Command // that would centre them
	mode    inputMode
}

func (k *sticks) take(c *service.Call) {
	if k.clients == nil {
		k.clients = map[*service.Client]bool{}
	}
	k.clients[c.Client] = true
	c.Client.OnLeave(k, k.leave)
}

func (k *sticks) leave(c *service.Call) {
	if delete(k.clients, c.Client); len(k.clients) > 0 {
		return
	}
	moved := k.moved
	k.moved = nil
	for _, centre := range moved {
		if v := world(c).Find(centre.Vessel); v != nil && v.PilotName == "" { // an axis would take it from an autopilot
			_ = c.Do(centre) // there is no one left to tell
		}
	}
}

func (s *center) addControl() {
	service.NewEnum[sasMode](s.Service, "SASMode", "What SAS points the nose at.",
		"StabilityAssist", "Maneuver", "Prograde", "Retrograde", "Normal", "AntiNormal", "Radial", "AntiRadial", "Target", "AntiTarget")
	service.NewEnum[speedMode](s.Service, "SpeedMode", "The speed that the navball and SAS go by.", "Orbit", "Surface", "Target")
	service.NewEnum[controlState](s.Service, "ControlState", "Whether a vessel answers its controls.", "Full", "Partial", "None")
	service.NewEnum[controlSource](s.Service, "ControlSource", "What flies a vessel.", "Kerbal", "Probe", "None")
	service.NewEnum[inputMode](s.Service, "ControlInputMode", "How a script's axes meet a player's.", "Additive", "Override")
	class := partOf[controls](s, "Control", "A vessel's levers and switches.")
	s.control = class

	class.Get("State", "Full, or None without a working command module.", func(v controls) controlState {
		if v.Controllable() {
			return 0
		}
		return 2
	})
	class.Get("Source", "Kerbal if it has seats.", func(v controls) controlSource {
		switch {
		case !v.Controllable():
			return 2
		case v.Seats() == 0:
			return 1
		}
		return 0
	})
	class.Prop("InputMode", "It reads back, and changes nothing: the last to move an axis has it.",
		func(controls) inputMode { return s.sticks.mode }, func(_ controls, mode inputMode) { s.sticks.mode = mode })
	class.Prop("SAS", "Holds the attitude. It stays off while the autopilot is engaged.",
		func(v controls) bool { return v.Controls.Groups.Has(control.SAS) },
		func(c *service.Call, v controls, on bool) error {
			return set(c, v.ID, "control.sas", on && !v.Plan().Hold.Engaged)
		})
	class.Prop("SASMode", "What SAS points the nose at.",
		func(v controls) sasMode { return sasModeOf(v.Vessel) }, func(c *service.Call, v controls, mode sasMode) error { return setSASMode(c, v.Vessel, mode) })
	class.Prop("SpeedMode", "The speed that the navball and SAS go by.",
		func(v controls) speedMode { return speedMode(slices.Index(speedModes, v.SpeedMode())) },
		func(c *service.Call, v controls, mode speedMode) error {
			return set(c, v.ID, "control.speedMode", speedModes[mode])
		})
	s.addAxes(class)
	addGroups(class)
	addStaging(class)
}

func sasModeOf(v *sim.Vessel) sasMode { return sasMode(slices.Index(sasModes, v.Controls.Hold)) }

func setSASMode(c *service.Call, v *sim.Vessel, mode sasMode) error {
	hold := sasModes[mode]
	if hold > control.RadialIn && v.Aim(hold).IsZero() {
		return service.InvalidOperation("SAS cannot hold %v without a node or a target to point at", hold)
	}
	return set(c, v.ID, "control.sasMode", hold.String())
}

func (s *center) addAxes(class *service.Members) {
	class.Prop("Throttle", "0 to 1. It stays when the script leaves.", func(v controls) float32 { return float32(v.Controls.Throttle) },
		func(c *service.Call, v controls, value float32) error {
			s.sticks.take(c)
			return setWithin(c, v.ID, "control.throttle", value, 0)
		})
	class.Prop("PitchTrim", "−1 to 1, for control surfaces.", func(v controls) float32 { return float32(v.Controls.Trim) },
		func(c *service.Call, v controls, value float32) error {
			return setWithin(c, v.ID, "control.trim", value, -1)
		})
	for _, axis := range []struct {
		name, signal string
		read         func(*control.Controls) float64
	}{
		{"Pitch", "control.pitch", func(c *control.Controls) float64 { return c.Turn.Y }},
		{"Roll", "control.roll", func(c *control.Controls) float64 { return c.Turn.X }},
		{"Yaw", "control.yaw", func(c *control.Controls) float64 { return c.Turn.Z }},
		{"Forward", "control.forward", func(c *control.Controls) float64 { return c.Shift.X }},
		{"Right", "control.right", func(c *control.Controls) float64 { return c.Shift.Y }},
		{"Up", "control.up", func(c *control.Controls) float64 { return 0 - c.Shift.Z }},
	} {
		class.Prop(axis.name, "−1 to 1. While it is centred, it reads what SAS or the autopilot does with it.",
			func(v controls) float32 {
				inForce := v.Controls
				if axis.read(&inForce) == 0 && (v.Plan().Hold.Engaged || inForce.Groups.Has(control.SAS)) {
					inForce.Turn = v.Flight.Input.Turn
				}
				return float32(axis.read(&inForce))
			},
			func(c *service.Call, v controls, value float32) error {
				s.sticks.take(c)
				if centre := command(v.ID, axis.signal, 0.0); !slices.Contains(s.sticks.moved, centre) {
					s.sticks.moved = append(s.sticks.moved, centre)
				}
				return setWithin(c, v.ID, axis.signal, value, -1)
			})
	}
}

// setWithin stops a lever at its ends, as kRPC does.
func setWithin(c *service.Call, vessel, name string, value float32, least float64) error {
	within := geom.Clamp(float64(value), least, 1)
	if err := finite(within); err != nil {
		return err
	}
	return set(c, vessel, name, within)
}

func addGroups(class *service.Members) {
	for _, g := range []struct {
		name, signal string
		group        control.Groups
	}{
		{"RCS", "control.rcs", control.RCS}, {"Gear", "control.gear", control.Gear}, {"Lights", "control.lights", control.Light},
		{"Brakes", "control.brakes", control.Brakes}, {"Abort", "control.abort", control.Abort},
	} {
		class.Prop(g.name, "That action group.", func(v controls) bool { return v.Controls.Groups.Has(g.group) },
			func(c *service.Call, v controls, on bool) error { return set(c, v.ID, g.signal, on) })
	}
	get := func(v controls, number uint32) (bool, error) {
		group, _, err := customGroup(number)
		return v.Controls.Groups.Has(group), err
	}
	put := func(c *service.Call, v controls, number uint32, on bool) error {
		_, name, err := customGroup(number)
		if err != nil {
			return err
		}
		return set(c, v.ID, name, on)
	}
	class.Method("GetActionGroup(group)", "Whether a custom group, 0 to 9, is on. 0 is the tenth, as on the keyboard.", get)
	class.Method("SetActionGroup(group, state)", "Switches a custom group.", put)
	class.Method("ToggleActionGroup(group)", "Switches a custom group over.", func(c *service.Call, v controls, number uint32) error {
		on, _ := get(v, number) // put refuses the same numbers
		return put(c, v, number, !on)
	})
}

// customGroup finds a group and its signal by the key that fires it.
func customGroup(number uint32) (control.Groups, string, error) {
	if number >= control.Customs {
		return 0, "", service.Argument("an action group is 0 to 9, not %d", number)
	}
	i := (number + control.Customs - 1) % control.Customs
	return control.Custom01 << i, fmt.Sprintf("control.custom%02d", i+1), nil
}

func addStaging(class *service.Members) {
	class.Get("CurrentStage", "The stage that fired last. They count down.", func(v controls) int32 { return int32(v.Stage) })
	class.Prop("StageLock", "Refuses staging.", func(v controls) bool { return v.StageLock },
		func(c *service.Call, v controls, locked bool) error { return set(c, v.ID, "control.stageLock", locked) })
	class.Method("ActivateNextStage()", "Fires the next stage, and returns the vessels that it set free.", func(c *service.Call, v controls) (freed []*sim.Vessel, err error) {
		id, parts := v.ID, make([]string, len(v.Parts))
		for i, p := range v.Parts {
			parts[i] = p.ID
		}
		if err := set(c, id, "control.stage", true); err != nil {
			return nil, err
		}
		// Scripts read the new engines' thrust next, which takes a tick to show.
		tick := c.View.Tick()
		if err := c.Until(func() bool { return c.View.Tick() != tick || world(c).Paused }); err != nil {
			return nil, err
		}
		for _, part := range parts {
			if _, now := world(c).Part(part); now != nil && now.ID != id && !slices.Contains(freed, now) {
				freed = append(freed, now)
			}
		}
		return freed, nil
	})
}
