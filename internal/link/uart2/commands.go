package uart2

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

var actions = [...]desk.Action{wire.Press: desk.Press, wire.Release: desk.Release, wire.Repeat: desk.Repeat}

// answers remembers how the last commands ended, so that one that is sent again does not run twice.
type answers struct {
	ring [128]struct {
		tx   uint32
		code wire.Code
	}
	next int
}

func (a *answers) recall(tx uint32) (wire.Code, bool) {
	for _, old := range &a.ring {
		if tx != 0 && old.tx == tx {
			return old.code, true
		}
	}
	return wire.OK, false
}

func (a *answers) remember(tx uint32, code wire.Code) {
	if tx != 0 {
		a.ring[a.next].tx, a.ring[a.next].code = tx, code
		a.next = (a.next + 1) % len(a.ring)
	}
}

// commandEvent and controlSet pass over the entity: a device drives the active vessel.
func (c *connection) commandEvent(r *wire.Reader, wantsAck bool) {
	tx, s, action, first, second, _ := r.U32(), c.symbol(r.U16()), r.U8(), widen(r.F32()), widen(r.F32()), r.U32()
	code, repeated := c.answers.recall(tx)
	var why string
	switch {
	case r.Short:
		code, repeated = wire.BadLength, false
	case repeated:
		c.link.Fault("duplicate", c.port.Name)
	case !c.ready:
		code = wire.NotReady
	case !c.commands.Spend(c.now, 1):
		code = wire.OverRate
	case action > wire.Repeat || !finite(first) || !finite(second):
		code = wire.BadField
	case s == nil:
		code = wire.UnknownHandle
	case s.access&wire.Writable == 0:
		code = wire.Denied
	default:
		code, why = c.press(s, actions[action], first)
	}
	if !repeated && !r.Short {
		c.answers.remember(tx, code)
	}
	if !repeated && code != wire.OK {
		c.fault(wire.CommandEvent, code, why)
	}
	if wantsAck {
		c.answer(tx, wire.CommandEvent, code)
	}
}

func (c *connection) press(s *symbol, action desk.Action, value float64) (wire.Code, string) {
	switch c.driver.Refresh(); {
	case s.command != nil:
		return outcome(c.driver.Do(s.command, action, value))
	case s.info.Kind == signal.Bool:
		return outcome(c.driver.Push(s.name, action != desk.Release))
	case action == desk.Release:
		return wire.OK, ""
	case s.info.Kind == signal.Event:
		return outcome(c.driver.Set(s.name, signal.Flag(true)))
	}
	if code, why := s.accepts(value); code != wire.OK {
		return code, why
	}
	return c.set(s, value)
}

func (c *connection) controlSet(r *wire.Reader) {
	s, sequence, value, _ := c.symbol(r.U16()), r.U32(), widen(r.F32()), r.U32()
	var code wire.Code
	var why string
	switch {
	case r.Short:
		c.fault(wire.ControlSet, wire.BadLength, "")
		return
	case !c.ready:
		code = wire.NotReady
	case s == nil:
		code = wire.UnknownHandle
	case s.sequenced && int32(sequence-s.sequence) <= 0:
		c.link.Fault("late", c.port.Name)
		return
	default:
		s.sequence, s.sequenced = sequence, true
		if code, why = s.accepts(value); code != wire.OK {
			break
		}
		if !c.commands.Spend(c.now, 1) {
			c.fault(wire.ControlSet, wire.OverRate, "")
			return
		}
		c.driver.Refresh()
		code, why = c.set(s, value)
	}
	if code != wire.OK {
		c.refuse(0, wire.ControlSet, code, why)
	}
}

// accepts says whether the symbol can be set to a value.
func (s *symbol) accepts(value float64) (wire.Code, string) {
	switch {
	case s.access&wire.Writable == 0:
		return wire.Denied, s.name + " can be read but not set"
	case s.command != nil && !s.command.Continuous, s.info.Kind == signal.Event, s.info.Kind == signal.Text && s.info.Choices == nil:
		return wire.WrongType, s.name + " takes no number"
	case !finite(value):
		return wire.BadField, s.name + " takes a finite number"
	case value < s.min || value > s.max:
		return wire.OutOfRange, fmt.Sprintf("%s takes %v to %v, not %v", s.name, s.min, s.max, value)
	}
	return wire.OK, ""
}

func (c *connection) set(s *symbol, value float64) (wire.Code, string) {
	switch {
	case s.command != nil:
		return outcome(c.driver.Do(s.command, desk.Press, value))
	case s.info.Kind == signal.Bool:
		return outcome(c.driver.Set(s.name, signal.Flag(value >= 0.5)))
	case s.info.Kind == signal.Text:
		return outcome(c.driver.Set(s.name, signal.Str(s.info.Choices[int(value)])))
	}
	return outcome(c.driver.Set(s.name, signal.Num(value)))
}

func outcome(err error) (wire.Code, string) {
	switch {
	case err == nil:
		return wire.OK, ""
	case errors.Is(err, host.ErrBusy), errors.Is(err, host.ErrStopped):
		return wire.Busy, err.Error()
	}
	return wire.Denied, err.Error()
}

// widen gives the decimal that the device meant: 0.3, not 0.30000001192092896.
func widen(v float32) float64 {
	var digits [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(v), 'g', -1, 32)), 64) // it reads what it writes
	return wide
}
