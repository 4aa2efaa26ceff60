package uart2

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

const simulator = "Gantry"

// session is what a HELLO starts afresh.
type session struct {
	symbols []symbol // by handle, from 1
	feeds   []feed
	answers answers

	received uint32 // the device's last sequence number
	vessel   string
	context  uint32 // counts the changes of vessel

	nextBeat, pinged time.Time
	token            uint32 // of the last ping
}

func (c *connection) handle(p wire.Packet) {
	r := &wire.Reader{Rest: p.Payload}
	switch {
	case p.Major != wire.Major && p.Type != wire.Hello:
		c.fault(p.Type, wire.BadVersion, "")
		return
	case p.Type == wire.Hello:
		c.hello(p.Header, r)
		return
	case c.id != 0 && p.Sequence != c.received+1:
		c.link.Fault("gap", c.port.Name)
	}
	c.received = p.Sequence
	if p.Type == wire.Ping {
		c.send(wire.Pong, wire.Response, c.writer().U32(r.U32()))
		return
	}
	if c.id == 0 || p.Session != c.id {
		c.refuse(0, p.Type, wire.BadSession, "")
		return
	}
	switch p.Type {
	case wire.Heartbeat:
	case wire.Pong:
		if token := r.U32(); token != 0 && token == c.token {
			c.roundTrip = c.now.Sub(c.pinged)
		}
	case wire.DeviceReady:
		c.ready = true
		c.listUnsimulated()
	case wire.Diagnostics:
		if d := readDiagnostics(r); r.Short {
			c.fault(p.Type, wire.BadLength, "")
		} else {
			c.diagnostics = d
		}
	case wire.ResolveSymbols:
		c.resolve(r)
	case wire.QuerySymbol:
		c.query(r)
	case wire.Subscribe:
		c.subscribe(r)
	case wire.Unsubscribe:
		c.unsubscribe(r)
	case wire.CommandEvent:
		c.commandEvent(r, p.Flags&wire.WantsAck != 0)
	case wire.ControlSet:
		c.controlSet(r)
	case wire.ControlClaim, wire.ControlRelease, wire.PropertyRead, wire.PropertyWrite:
		c.refuse(0, p.Type, wire.Unsupported, "")
	default:
		if c.fault(p.Type, wire.UnknownMessage, ""); p.Flags&wire.WantsAck != 0 {
			c.answer(0, p.Type, wire.UnknownMessage)
		}
	}
}

func (c *connection) hello(h wire.Header, r *wire.Reader) {
	major, minor, frameSize, capabilities, name := r.U8(), r.U8(), int(r.U16()), r.U32(), text(r.Str())
	var identity details
	identity.add("Role", text(r.Str()))
	identity.addText("Device id", r)
	identity.addText("Firmware", r)
	identity.addText("Hardware", r)
	identity.add("Protocol", fmt.Sprintf("%d.%d, capabilities %d", major, minor, capabilities))
	switch {
	case h.Major != wire.Major || !r.Short && major != wire.Major:
		c.refuse(0, wire.Hello, wire.BadVersion, "Gantry speaks version 2")
		return
	case r.Short:
		c.refuse(0, wire.Hello, wire.BadLength, "")
		return
	case name == "":
		c.refuse(0, wire.Hello, wire.BadField, "the name is empty")
		return
	}
	c.end("") // it has restarted, and no longer knows what it held
	config := &c.link.config
	c.status = status{
		id: 1 + rand.Uint32N(math.MaxUint32), name: name, identity: identity, heard: c.now,
		frameSize: max(wire.MinFrame, min(cmp.Or(frameSize, wire.DefaultFrame), config.frameSize)),
	}
	c.received, c.vessel, c.nextBeat = h.Sequence, c.driver.Vessel(), c.now.Add(config.heartbeat)
	c.port.Say("%q is connected", name)
	c.send(wire.Welcome, wire.Response,
		c.writer().U8(wire.Major).U8(wire.Minor).U32(c.id).U16(uint16(c.frameSize)).U16(uint16(config.heartbeat.Milliseconds())).Str(simulator))
}

// listUnsimulated names the commands that the device has bound and that will do nothing.
func (c *connection) listUnsimulated() {
	var all, fresh []string
	for i := range c.symbols {
		if command := c.symbols[i].command; command != nil && !command.Simulated() {
			if all = append(all, command.Name); !c.port.listed[command] {
				c.port.listed[command], fresh = true, append(fresh, command.Name)
			}
		}
	}
	if c.unsimulated = strings.Join(all, ", "); fresh != nil {
		c.port.Say("accepted but not simulated: %s", strings.Join(fresh, ", "))
	}
}

// fault counts an error under its code's name.
func (c *connection) fault(t wire.Type, code wire.Code, why string) {
	c.link.Fault(code.String(), strings.TrimSuffix(fmt.Sprintf("%s: %v: %s", c.port.Name, t, why), ": "))
}

// refuse counts an error, and tells the device.
func (c *connection) refuse(tx uint32, t wire.Type, code wire.Code, why string) {
	c.fault(t, code, why)
	c.answer(tx, t, code)
}

func (c *connection) answer(tx uint32, t wire.Type, code wire.Code) {
	if w := c.writer().U32(tx).U16(uint16(t)); code == wire.OK {
		c.send(wire.Ack, wire.Response, w)
	} else {
		c.send(wire.Nack, wire.Response|wire.Failure, w.U16(uint16(code)))
	}
}

// list reads the head of a request that has items, and checks all of it before any is acted on.
// skip passes over one item; each has replySize bytes in the reply.
func (c *connection) list(t wire.Type, r *wire.Reader, skip func(*wire.Reader), replySize int) (tx uint32, n uint8, ok bool) {
	const headSize = 5
	if tx, n = r.U32(), r.U8(); r.Short || n > wire.MaxItems {
		c.refuse(tx, t, wire.BadField, "a count is missing, or over 64")
		return 0, 0, false
	}
	ahead := *r
	for range n {
		skip(&ahead)
	}
	if ahead.Short || headSize+int(n)*replySize > c.room() {
		c.refuse(tx, t, wire.BadLength, "it is cut short, or its reply would not fit a frame")
		return 0, 0, false
	}
	return tx, n, true
}
