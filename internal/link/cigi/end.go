package cigi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// silence is how long the other end may say nothing before it counts as gone.
const silence = 3 * time.Second

// The causes of faults.
const (
	faultDatagram = "badDatagram"
	faultPacket   = "badPacket"
	faultUnknown  = "unknownPacket"
	faultStranger = "stranger"
	faultSend     = "sendFailed"
	faultValue    = "badValue"
	faultEntity   = "unknownEntity"
	faultFull     = "tableFull"
	faultLate     = "outOfOrder"
	faultBlob     = "badDescription"
	faultTimeout  = "noAnswer"
)

// end is what a Host and a Channel have in common.
type end struct {
	monitor.Monitor
	config
	conn  udp.Conn
	began time.Time

	mu     sync.Mutex // guards all that changes, here and in the Host or Channel
	reader wire.Reader
	from   netip.AddrPort // of the datagram in hand; the monitor takes a pointer, which needs no allocation
	out    outbox
}

// Addr is where it listens.
func (e *end) Addr() udp.Address { return e.listen }

// Close frees the port of an end that will not be run.
func (e *end) Close() error { return e.conn.Close() }

// run calls receive with each datagram and tick at the end's rate, both under the lock.
func (e *end) run(ctx context.Context, receive func([]byte, time.Time), tick func(time.Time), last func()) {
	var reader sync.WaitGroup
	reader.Go(func() {
		e.conn.Serve(func(b []byte, from netip.AddrPort) {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.from = from
			e.Received(&e.from, b)
			receive(b, time.Now())
		})
	})
	defer reader.Wait()
	defer e.conn.Close()
	frames := time.NewTicker(time.Second / time.Duration(e.rate))
	defer frames.Stop()
	for {
		select {
		case <-frames.C:
			e.mu.Lock()
			tick(time.Now())
			e.mu.Unlock()
		case <-ctx.Done():
			e.mu.Lock()
			defer e.mu.Unlock()
			last()
			return
		}
	}
}

// first starts to read a datagram, and returns its first packet, or nil if it is no good.
func (e *end) first(b []byte) wire.Packet {
	if err := e.reader.Reset(b); err != nil {
		e.Fault(faultDatagram, fmt.Sprintf("%d bytes from %v: %v", len(b), e.from, err))
		return nil
	}
	return e.next()
}

// next returns the next packet that can be read, or nil at the end, and counts those that cannot.
func (e *end) next() wire.Packet {
	for {
		p, err := e.reader.Next()
		switch {
		case err == nil:
			if e.Decoding() {
				e.Message(monitor.In, &e.from, "%s", describe(p))
			}
			return p
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, wire.ErrUnknown):
			e.skip()
		default:
			e.Fault(faultPacket, fmt.Sprintf("packet %d: %v", e.reader.ID(), err))
		}
	}
}

// packetNames spares an allocation for each packet that is skipped, as real hosts send many.
var packetNames = func() (names [256]string) {
	for id := range names {
		names[id] = fmt.Sprint("packet ", id)
	}
	return names
}()

// skip counts the packet in hand as one that this end has no use for.
func (e *end) skip() { e.Fault(faultUnknown, packetNames[e.reader.ID()]) }

func describe(p wire.Packet) string {
	switch p := p.(type) {
	case *wire.Chunk:
		return fmt.Sprintf("Chunk %d bytes at %d of %d in blob %x", p.Length, p.Offset, p.Total, p.Blob)
	case *wire.Values:
		return fmt.Sprintf("Values of entity %d from %d: %v", p.Entity, p.First, p.Values[:p.Count])
	case *wire.Model:
		return fmt.Sprintf("Model of entity %d: id %d, %q, type %v, figure %x", p.Entity, p.ID, p.Name[:p.NameLength], unpackType(p.Type), p.Figure)
	}
	return strings.Replace(strings.TrimPrefix(fmt.Sprintf("%T %+v", p, p), "*cigi."), "&", "", 1)
}

// timestamp counts CIGI's ticks since the end was opened.
func (e *end) timestamp(now time.Time) uint32 {
	return uint32(now.Sub(e.began) / (wire.TickSeconds * 1e9))
}

// outbox splits a frame into datagrams, each of which starts with the same first packets.
type outbox struct {
	b      []byte
	to     netip.AddrPort
	head   int // bytes that start each datagram
	group  int // where the packets start that must stay together
	sent   int // bytes of this frame
	tracer wire.Reader
}

// begin starts a frame. The caller appends its first packets to e.out.b, and calls headed.
func (e *end) begin(to netip.AddrPort) { e.out.b, e.out.to, e.out.sent = e.out.b[:0], to, 0 }

func (e *end) headed() { e.out.head, e.out.group = len(e.out.b), len(e.out.b) }

// put adds a packet that may start a datagram.
func put[P interface {
	Append([]byte, wire.Order) []byte
}](e *end, p P) {
	e.out.group = len(e.out.b)
	join(e, p)
}

// join adds a packet to the datagram that has the one before it.
func join[P interface {
	Append([]byte, wire.Order) []byte
}](e *end, p P) {
	o := &e.out
	if o.b = p.Append(o.b, e.order); len(o.b) > e.datagram {
		e.transmit(o.b[:o.group])
		o.b, o.group = append(o.b[:o.head], o.b[o.group:]...), o.head
	}
}

func (e *end) finish() { e.transmit(e.out.b) }

func (e *end) transmit(b []byte) {
	e.out.sent += len(b)
	if err := e.conn.SendTo(b, e.out.to); err != nil {
		e.Fault(faultSend, err.Error())
		return
	}
	e.Sent(&e.out.to, b)
	if e.Decoding() && e.out.tracer.Reset(b) == nil {
		for p, err := e.out.tracer.Next(); err == nil; p, err = e.out.tracer.Next() {
			e.Message(monitor.Out, &e.out.to, "%s", describe(p))
		}
	}
}

var modeNames = [...]string{wire.Standby: "standby", wire.Operate: "operate", wire.Debug: "debug", wire.Offline: "offline"}

func orderName(o wire.Order) string {
	if o == wire.LittleEndian {
		return "little-endian"
	}
	return "big-endian"
}
