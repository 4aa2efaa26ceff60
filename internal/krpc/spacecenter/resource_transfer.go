package spacecenter

import (
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// transfer is the class ResourceTransfer. The receiving part keeps its state.
type transfer struct {
	to     string
	number int
}

// transfers is those that one client started, and that may still be running.
type transfers struct{ list []transfer }

// find returns nils once the part has gone, or has forgotten it.
func (t transfer) find(c *service.Call) (*part.Part, *part.Transfer) {
	p, _ := world(c).Part(t.to)
	if p == nil {
		return nil, nil
	}
	return p, p.Transfer(t.number)
}

// stop returns no command if it has ended.
func (t transfer) stop(c *service.Call) []sim.Command {
	p, state := t.find(c)
	if state == nil || state.Ended() {
		return nil
	}
	return []sim.Command{partCommand(p, "stopTransfer", signal.Num(float64(t.number)))}
}

func startTransfer(c *service.Call, from, to *part.Part, name string, most float32) (t transfer, _ error) {
	// Scripts match the first words of these.
	switch {
	case from.Assembly != to.Assembly:
		return t, service.Argument("Parts are not on the same vessel; dock them first")
	case from == to:
		return t, service.Argument("Source and destination parts are the same")
	case world(c).Library.Resources[name] == nil:
		return t, service.Argument("Resource '%s' does not exist", name)
	case from.Tank(name) == nil:
		return t, service.Argument("Source part does not contain '%s'", name)
	case to.Tank(name) == nil:
		return t, service.Argument("Destination part cannot store '%s'", name)
	case most < 0 || math.IsNaN(float64(most)):
		return t, service.OutOfRange("maxAmount must be 0 or more, not %g", most)
	}
	t = transfer{to.ID, to.NextTransfer()}
	source, order := from.ID, fmt.Sprintf("%v %s from %s", min(most, 1e15), name, from.ID)
	if err := c.Do(partCommand(to, "transfer", signal.Str(order))); err != nil {
		return t, err
	}
	for { // another client may have started one in between
		if _, state := t.find(c); state == nil || state.From == source && state.Resource == name {
			break
		}
		t.number++
	}
	own := service.State[transfers](c.Client)
	own.list = append(slices.DeleteFunc(own.list, func(t transfer) bool { return t.stop(c) == nil }), t)
	c.Client.OnLeave(own, func(c *service.Call) {
		var commands []sim.Command
		for _, t := range own.list {
			commands = append(commands, t.stop(c)...)
		}
		_ = carryOut(c, commands) // nobody is left to tell
	})
	return t, nil
}

func (t *partTables) addTransfers() {
	m := service.NewValueClass[transfer](t.Service, "ResourceTransfer", "A resource being pumped between two parts of a vessel.")
	m.Static("Start(fromPart, toPart, resource, maxAmount)",
		"Starts pumping, at a tenth of the receiving tank each second. It stops if its client leaves.", startTransfer)
	m.Get("Complete", "Whether it has ended.", func(c *service.Call, t transfer) bool { return t.stop(c) == nil })
	m.Get("Amount", "How much has been moved.", func(c *service.Call, t transfer) (float32, error) {
		if _, state := t.find(c); state != nil {
			return float32(state.Moved), nil
		}
		return 0, service.InvalidOperation("part %s is gone, or has had %d transfers since this one", t.to, part.MaxTransfers)
	})
	m.Method("Cancel()", "Stops it.", func(c *service.Call, t transfer) error { return carryOut(c, t.stop(c)) })
}
