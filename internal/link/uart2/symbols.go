package uart2

import (
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

const (
	maxHandles = 1024

	// The world waits while one of its names is looked up, and longest for one that it lacks.
	lookupRate  = 200 // a second
	lookupBurst = 2 * maxHandles
	missCost    = 8 // look-ups
)

// symbol is a name that the device has resolved: one of MaSzyna's states or commands, or else one of Gantry's signals.
type symbol struct {
	name, unit   string
	kind, access uint8
	form         wire.ValueType
	min, max     float64 // infinite where there is none

	state   *desk.State
	command *desk.Command
	info    signal.Info

	sequence  uint32 // of its last CONTROL_SET
	sequenced bool
}

var stateTypes = [...]wire.ValueType{desk.Lamp: wire.Bool, desk.Small: wire.U8, desk.Count: wire.U32, desk.Gauge: wire.F32, desk.Precise: wire.F64}

var signalTypes = [...]wire.ValueType{signal.Number: wire.F32, signal.Bool: wire.Bool, signal.Text: wire.Str, signal.Event: wire.F32}

func (s *symbol) within(lo, hi float64) {
	if lo < hi {
		s.min, s.max = lo, hi
	}
}

// find returns why a name is no symbol, or "".
func (c *connection) find(name string) (s symbol, why string) {
	s = symbol{name: name, min: math.Inf(-1), max: math.Inf(1)}
	switch group, rest, _ := strings.Cut(name, "."); group {
	case "state":
		if s.state = desk.States[rest]; s.state == nil {
			return s, "MaSzyna has no such state"
		}
		s.kind, s.access, s.form, s.unit = wire.KindState, wire.Readable, stateTypes[s.state.Form], s.state.Unit
		s.within(s.state.Min, s.state.Max)
	case "command":
		if s.command = desk.Commands[rest]; s.command == nil {
			return s, "MaSzyna has no such command"
		}
		s.kind, s.access, s.form = wire.KindCommand, wire.Writable, wire.F32
		s.within(s.command.Min, s.command.Max)
	default:
		return s, c.findSignal(&s)
	}
	return s, ""
}

func (c *connection) findSignal(s *symbol) (why string) {
	if !c.lookups.AllowN(c.now, 1) {
		return "too many names have been asked for; wait"
	}
	var err error
	if c.host.View(func(view sim.View) { s.info, err = view.Describe(s.name) }); err != nil {
		c.lookups.ReserveN(c.now, missCost)
		return err.Error()
	}
	s.kind, s.access, s.form, s.unit = wire.KindState, wire.Readable, signalTypes[s.info.Kind], s.info.Unit
	if s.info.Kind == signal.Event {
		s.kind, s.access = wire.KindCommand, 0
	}
	if s.info.Control {
		s.access |= wire.Writable
	}
	s.within(s.info.Min, s.info.Max)
	s.within(0, float64(len(s.info.Choices)-1))
	if s.info.Kind == signal.Bool {
		s.within(0, 1)
	}
	return ""
}

// symbol is nil for a handle that has not been given out.
func (c *connection) symbol(handle uint16) *symbol {
	if handle == 0 || int(handle) > len(c.symbols) {
		return nil
	}
	return &c.symbols[handle-1]
}

// handleOf is 0 for a name that is unknown.
func (c *connection) handleOf(name string) uint16 {
	if at := slices.IndexFunc(c.symbols, func(s symbol) bool { return s.name == name }); at >= 0 {
		return uint16(at + 1)
	}
	s, why := c.find(name)
	if why == "" && len(c.symbols) == maxHandles {
		why = "over the limit of 1024 symbols"
	}
	if why != "" {
		c.fault(wire.ResolveSymbols, wire.UnknownSymbol, name+": "+why)
		c.port.Say("%q is skipped: %s", name, why)
		return 0
	}
	c.symbols = append(c.symbols, s)
	return uint16(len(c.symbols))
}

func (s *symbol) describe(w wire.Writer, handle uint16) wire.Writer {
	if s == nil {
		s = &symbol{}
	}
	return w.U16(handle).U8(s.kind).U8(uint8(s.form)).U8(s.access)
}

func (c *connection) resolve(r *wire.Reader) {
	tx, n, ok := c.list(wire.ResolveSymbols, r, func(r *wire.Reader) { r.Str() }, 5)
	if !ok {
		return
	}
	w := c.writer().U32(tx).U8(n)
	for range n {
		handle := c.handleOf(text(r.Str()))
		w = c.symbol(handle).describe(w, handle)
	}
	if c.send(wire.SymbolsResolved, wire.Response, w); c.ready {
		c.listUnsimulated()
	}
}

func (c *connection) query(r *wire.Reader) {
	tx, handle := r.U32(), r.U16()
	s := c.symbol(handle)
	switch {
	case r.Short:
		c.refuse(tx, wire.QuerySymbol, wire.BadLength, "")
		return
	case s == nil:
		c.refuse(tx, wire.QuerySymbol, wire.UnknownHandle, "")
		return
	}
	var limits uint8
	var lo, hi float64
	if !math.IsInf(s.min, 0) {
		limits, lo = wire.HasMinimum, s.min
	}
	if !math.IsInf(s.max, 0) {
		limits, hi = limits|wire.HasMaximum, s.max
	}
	w := s.describe(c.writer().U32(tx), handle).U8(limits).F32(lo).F32(hi)
	room := c.room() - len(w) - 2 // the device knows the name, so that is cut first
	unit := wire.Clip(s.unit, room)
	c.send(wire.SymbolInfo, wire.Response, w.Str(wire.Clip(s.name, room-len(unit))).Str(unit))
}
