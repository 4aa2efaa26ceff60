package simpit

import (
	"context"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// groups and customs are the signals of the action groups, by their numbers on the wire.
var (
	groups = []string{
		wire.GroupGear: "control.gear", wire.GroupLights: "control.lights", wire.GroupRCS: "control.rcs",
		wire.GroupSAS: "control.sas", wire.GroupBrakes: "control.brakes", wire.GroupAbort: "control.abort",
	}
	customs = func() []string {
		list := []string{""}
		for i := range control.Customs {
			list = append(list, fmt.Sprintf("control.custom%02d", i+1))
		}
		return list
	}()
)

// sasModes are in the wire's order. The library calls 5 "radial in", but the game points outwards for it.
var sasModes = []string{"stability", "prograde", "retrograde", "normal", "antinormal", "radialOut", "radialIn", "target", "antitarget", "maneuver"}

// handle carries out a message, whose payload is long enough.
func (c *connection) handle(ctx context.Context, channel wire.Command, payload []byte) {
	switch a := &c.port.axes; channel {
	case wire.Echo:
		c.queue(wire.EchoReply, payload)
	case wire.EchoAnswer:
	case wire.ClosePort:
		c.closing = true
	case wire.Subscribe:
		for _, b := range payload {
			c.subscribe(wire.Reading(b))
		}
	case wire.Unsubscribe:
		for _, b := range payload {
			c.unsubscribe(wire.Reading(b))
		}
	case wire.Resend:
		c.resend(wire.Reading(payload[0]))
	case wire.Log:
		c.log(payload[0], printable(payload[1:]))
	case wire.Rotation:
		a.take(pitch, 3, payload)
	case wire.Translation:
		a.take(shiftX, 3, payload)
	case wire.Throttle:
		a.put(throttle, max(0, wire.Axis(payload)))
	case wire.Wheels:
		c.wheels(payload)
	default:
		c.command(ctx, channel, payload)
	}
}

func (c *connection) wheels(payload []byte) {
	mask := payload[4]
	if mask&1 != 0 {
		c.port.axes.put(steer, wire.Axis(payload))
	}
	if mask&2 != 0 && wire.Axis(payload[2:]) != 0 {
		c.unsimulated("wheel throttle")
	}
}

// command carries out a button or a switch.
func (c *connection) command(ctx context.Context, channel wire.Command, payload []byte) {
	switch first := payload[0]; channel {
	case wire.GroupsOn, wire.GroupsOff, wire.GroupsToggle:
		for group := range len(groups) {
			if first&(1<<group) != 0 {
				c.switchGroup(ctx, group, wire.On+wire.Switch(channel-wire.GroupsOn))
			}
		}
	case wire.CustomOn, wire.CustomOff, wire.CustomToggle:
		for _, group := range payload {
			c.switchCustom(ctx, int(group), wire.On+wire.Switch(channel-wire.CustomOn))
		}
	case wire.SetGroup:
		c.switchGroup(ctx, int(first>>2), wire.Switch(first&3))
	case wire.SetCustom:
		c.switchCustom(ctx, int(first>>2), wire.Switch(first&3))
	case wire.SASMode:
		c.setSASMode(ctx, int(first))
	case wire.NavballMode:
		c.cycleNavball(ctx)
	case wire.Warp:
		c.warp(ctx, first)
	case wire.WarpTo:
		c.warpTo(ctx, first, wire.F32(payload[1:]))
	case wire.Key:
		c.press(ctx, first, payload[1])
	default:
		c.unsimulated(channel.String())
	}
}

func switched(was bool, how wire.Switch) bool {
	return how == wire.On || how == wire.Toggle && !was || how == wire.Leave && was
}

func (c *connection) switchGroup(ctx context.Context, group int, how wire.Switch) {
	switch {
	case group >= len(groups):
		c.unsimulated(fmt.Sprint("action group ", group))
	case group == wire.GroupStage:
		if c.staged = switched(c.staged, how); how == wire.On || how == wire.Toggle {
			c.fire(ctx, "control.stage")
		}
	case c.flip(ctx, groups[group], how):
		c.hurry(wire.Groups)
	}
}

func (c *connection) switchCustom(ctx context.Context, group int, how wire.Switch) {
	if group == 0 || group >= len(customs) {
		c.unsimulated(fmt.Sprint("custom group ", group))
	} else if c.flip(ctx, customs[group], how) {
		c.hurry(wire.CustomGroups)
	}
}

func (c *connection) flip(ctx context.Context, name string, how wire.Switch) bool {
	return c.set(ctx, name, signal.Flag(switched(c.truth(name).True(), how)))
}

// availableModes has a bit for each mode of SAS that the vessel could take now.
func (c *connection) availableModes() (mask uint16) {
	c.inspect(func(v *sim.Vessel) {
		_, _, hasTarget := v.Target()
		for i, name := range sasModes {
			switch mode := control.Hold(slices.Index(control.HoldNames, name)); {
			case mode.Level() > v.SASLevel:
			case (mode == control.Target || mode == control.Antitarget) && !hasTarget:
			case mode == control.Maneuver && len(v.Plan().Nodes) == 0:
			default:
				mask |= 1 << i
			}
		}
	})
	return mask
}

func (c *connection) setSASMode(ctx context.Context, mode int) {
	switch {
	case mode >= len(sasModes):
		c.unsimulated(fmt.Sprint("SAS mode ", mode))
	case c.piloted(): // a rotary switch at rest must not take the vessel; the SAS switch does
	case c.availableModes()&(1<<mode) == 0:
		c.link.Fault("refused", c.port.Name+": the vessel cannot take the SAS mode "+sasModes[mode]+" now")
	default:
		c.set(ctx, "control.sasMode", signal.Str(sasModes[mode]))
	}
}

func (c *connection) cycleNavball(ctx context.Context) {
	next := sim.OrbitSpeed
	switch now := c.truth("flight.speedMode").Text; {
	case now == sim.OrbitSpeed:
		next = sim.SurfaceSpeed
	case now == sim.SurfaceSpeed && c.truth("target.distance").Kind != signal.None:
		next = sim.TargetSpeed
	}
	c.set(ctx, "control.speedMode", signal.Str(next))
}

// press knows the two keys that panels commonly have and no channel covers.
func (c *connection) press(ctx context.Context, modifiers, key byte) {
	switch {
	case key != wire.KeyF5 && key != wire.KeyF9:
		c.unsimulated(fmt.Sprintf("key 0x%02X", key))
	case modifiers&^wire.KeyDown != 0: // its release, or another command
	case key == wire.KeyF5:
		c.fire(ctx, sim.Quicksave)
	default:
		c.fire(ctx, sim.Quickload)
	}
}

// set changes a control, unless it is so already. Sketches repeat their switches, and even setting
// SAS to what it is would take the vessel from an autopilot.
func (c *connection) set(ctx context.Context, name string, value signal.Value) bool {
	return c.truth(name) != value && c.order(ctx, name, value)
}

func (c *connection) fire(ctx context.Context, event string) { c.order(ctx, event, signal.Flag(true)) }

func (c *connection) order(ctx context.Context, control string, value signal.Value) bool {
	if !c.commands.Spend(c.now, 1) {
		c.link.Fault("rate", c.port.Name+": "+control)
		return false
	}
	c.steer(ctx) // a throttle that was sent before a stage must act before it
	return c.apply(ctx, sim.Command{Name: control, Value: value, Source: name})
}

// apply waits for the world, so that the next message sees the result.
func (c *connection) apply(ctx context.Context, batch ...sim.Command) bool {
	err := c.host.Do(ctx, batch...)
	if err != nil && ctx.Err() == nil {
		c.link.Fault("refused", c.port.Name+": "+err.Error())
	}
	return err == nil
}
