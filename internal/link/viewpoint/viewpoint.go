// Package viewpoint is both ends of the multi-channel viewpoint protocol; see docs/viewpoint.md.
//
// A Host is shown the whole scene in every frame, and sends what changed. What lasts (the world,
// views, overlays and models) is a numbered message that it repeats until every channel has
// acknowledged it. What flows (poses and light) is sent when it changes, and now and then besides.
// A Channel keeps the highest-numbered word on each thing, so no repeat or delay does harm.
package viewpoint

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// end is what a host and a channel have in common. Its owner's lock guards all but the Monitor.
type end struct {
	monitor.Monitor
	conn           udp.Conn
	address        string
	to             fmt.Stringer
	from           netip.AddrPort // of the datagram in hand; a field, so that tracing it does not allocate
	codec          wire.Codec
	bodies         wire.Bodies
	body, datagram []byte
	deliver        func([]byte)
}

// encode returns a message's body, which lasts until the next call.
func (e *end) encode(m wire.Message) []byte {
	e.body = e.codec.Append(e.body[:0], m)
	return e.body
}

// put adds a message that is not long to the datagram that is being filled.
func (e *end) put(h wire.Header, body []byte) {
	if len(e.datagram)+wire.HeaderSize+len(body) > wire.MaxDatagram {
		e.flush()
	}
	e.datagram = h.Append(e.datagram, body)
	if e.Decoding() {
		e.Message(monitor.Out, e.to, "%s", describe(h, body))
	}
}

func (e *end) flush() {
	if len(e.datagram) > 0 {
		e.deliver(e.datagram)
		e.datagram = e.datagram[:0]
	}
}

// transmit sends a datagram now. It needs no lock.
func (e *end) transmit(datagram []byte) {
	if err := e.conn.Send(datagram); err != nil {
		e.Fault("send", err.Error())
	} else {
		e.Sent(e.to, datagram)
	}
}

// each calls handle with the messages of a datagram, up to the first whose header is wrong.
func (e *end) each(datagram []byte, handle func(wire.Header, []byte)) {
	for more := true; more; more = len(datagram) > 0 {
		h, body, rest, err := wire.Next(datagram)
		if err != nil {
			e.Fault(cause(err), fmt.Sprintf("a header from %v: %v", e.from, err))
			return
		}
		if e.Decoding() {
			e.Message(monitor.In, &e.from, "%s", describe(h, body))
		}
		handle(h, body)
		datagram = rest
	}
}

// decode reads a body into one of bodies, or counts why it cannot and returns nil.
func (e *end) decode(bodies *wire.Bodies, t wire.Type, body []byte) wire.Message {
	m := bodies.For(t)
	if m == nil {
		e.Fault("type", fmt.Sprintf("unknown %v from %v", t, e.from))
		return nil
	}
	if err := e.codec.Unmarshal(body, m); err != nil {
		e.Fault(cause(err), fmt.Sprintf("%v from %v: %v", t, e.from, err))
		return nil
	}
	return m
}

func cause(err error) string {
	switch {
	case errors.Is(err, wire.ErrForeign):
		return "foreign"
	case errors.Is(err, wire.ErrShort):
		return "short"
	case errors.Is(err, wire.ErrLong):
		return "long"
	case errors.Is(err, wire.ErrNumber):
		return "number"
	case errors.Is(err, wire.ErrOpcode):
		return "opcode"
	}
	return "value"
}

// describe is a message's line in the trace.
func describe(h wire.Header, body []byte) string {
	head := fmt.Sprintf("%v #%d", h.Type, h.Sequence)
	m := new(wire.Bodies).For(h.Type)
	if m == nil || new(wire.Codec).Unmarshal(body, m) != nil {
		return fmt.Sprintf("%s, unreadable, of %d bytes", head, len(body))
	}
	switch m := m.(type) {
	case *wire.Fragment:
		return fmt.Sprintf("%s: %d of %d of a %v", head, m.Index+1, wire.Pieces(int(m.Total)), m.Type)
	case *wire.CreateModel:
		return fmt.Sprintf("%s: model %d %q, type %v, parts %v, figure of %d bytes", head, m.ID, m.Name, m.Type, m.Parts, len(m.Figure))
	case *wire.World:
		return fmt.Sprintf("%s: corner %.6f %.6f, %d tracks, body %q", head, m.Latitude, m.Longitude, len(m.Tracks), m.Body)
	case *wire.OverlayCommand:
		return fmt.Sprintf("%s: % X", head, m.Buffer)
	}
	return head + ": " + fmt.Sprintf("%+v", m)[1:]
}

// Close frees the port of an end that will not be run.
func (e *end) Close() error { return e.conn.Close() }
