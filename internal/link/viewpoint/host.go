package viewpoint

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// The host's timing.
const (
	tickEvery   = 20 * time.Millisecond
	beaconEvery = 250 * time.Millisecond // StartClient and Ping
	rosterEvery = time.Second
	hostTimeout = 5 // s of its silence after which it asks channels to restart
)

const (
	maxOutbox = 4096 // datagrams that wait for the network
	// lastSequence leaves room for a frame's messages before the numbers run out.
	lastSequence = 1<<32 - 1<<24
)

// Host drives a bank of channels. It implements ig.Generator and host.Link.
type Host struct {
	end
	// OnJoin, if set before Run, is called whenever a channel starts with an empty scene. It must not wait.
	OnJoin func()

	listens       bool
	outbox, spare chan []byte

	mu       sync.Mutex
	session  uint16
	sequence uint32
	order    ig.Order // the latest
	ordered  uint32   // its sequence number
	sent     sent
	post     post
	peers    [maxPeers]*peer
	pings    [8]ping // the latest, for round trips
	beacons  int
	calls    []*call
	asked    uint32 // the last question's id
	beaconAt time.Time
	rosterAt time.Time
	piece    wire.Fragment
	framed   []byte // piece's bytes
}

var (
	_ ig.Generator = (*Host)(nil)
	_ host.Link    = (*Host)(nil)
)

// NewHost makes a host on a port, which Run closes.
func NewHost(conn udp.Conn, a Addresses) *Host {
	h := &Host{
		listens: a.Listen.IsValid(), outbox: make(chan []byte, maxOutbox), spare: make(chan []byte, maxOutbox),
		session: 1 + rand.N[uint16](0xFFFF), order: ig.Start, sent: newSent(), post: post{items: map[uint32]*item{}},
	}
	h.conn, h.address, h.to, h.deliver = conn, a.Listen.String(), monitor.Name(a.Destinations()), h.enqueue
	h.ordered = h.number(wire.TypeStartClient, 0).Sequence
	return h
}

// Run drives the channels until ctx ends, and then sends them back to their dashboards.
func (h *Host) Run(ctx context.Context, _ *host.Host) error {
	var group sync.WaitGroup
	defer group.Wait()
	defer h.conn.Close()
	group.Go(func() { h.conn.Serve(h.receive) })
	// A network that takes nothing more must not hold up the end.
	stuck := time.AfterFunc(time.Hour, func() { _ = h.conn.Close() })
	stuck.Stop()
	defer stuck.Stop()
	defer context.AfterFunc(ctx, func() { stuck.Reset(time.Second) })()

	ticks := time.NewTicker(tickEvery)
	defer ticks.Stop()
	for h.tick(time.Now()); ; {
		select {
		case datagram := <-h.outbox:
			h.transmit(datagram)
			select {
			case h.spare <- datagram:
			default:
			}
		case <-ticks.C:
			h.tick(time.Now())
		case <-ctx.Done():
			h.leave()
			return nil
		}
	}
}

// enqueue hands a datagram to Run, so that Show never waits for the network.
func (h *Host) enqueue(datagram []byte) {
	var b []byte
	select {
	case b = <-h.spare:
	default:
		b = make([]byte, 0, wire.MaxDatagram)
	}
	if len(h.outbox) == cap(h.outbox) {
		select {
		case <-h.outbox:
			h.Fault("dropped", "")
		default:
		}
	}
	h.outbox <- append(b[:0], datagram...) // there is room: the lock admits one sender
}

// Forward sends a datagram of DIS to the channels. Any goroutine may call it.
func (h *Host) Forward(datagram []byte) { h.transmit(datagram) }

// number starts a new message.
func (h *Host) number(t wire.Type, flags wire.Flags) wire.Header {
	h.sequence++
	return wire.Header{Type: t, Flags: flags, Sequence: h.sequence, Session: h.session}
}

// send sends a new message once.
func (h *Host) send(t wire.Type, flags wire.Flags, m wire.Message) {
	header, body := h.number(t, flags), h.encode(m)
	for i := range pieces(body) {
		h.putPiece(header, body, i)
	}
}

// pieces is how many messages a body takes.
func pieces(body []byte) int {
	if len(body) <= wire.MaxBody {
		return 1
	}
	return wire.Pieces(len(body))
}

// putPiece sends one of them, and returns its size.
func (h *Host) putPiece(header wire.Header, body []byte, i int) int {
	if len(body) > wire.MaxBody {
		start := i * wire.PieceSize
		h.piece = wire.Fragment{Type: header.Type, Index: uint16(i), Total: uint32(len(body)), Piece: body[start:min(start+wire.PieceSize, len(body))]}
		h.framed = h.codec.Append(h.framed[:0], &h.piece)
		header.Type, body = wire.TypeFragment, h.framed
	}
	h.put(header, body)
	return wire.HeaderSize + len(body)
}

func (h *Host) tick(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer h.flush()
	if h.sequence > lastSequence {
		h.renew()
	}
	if !now.Before(h.beaconAt) {
		h.beaconAt = now.Add(beaconEvery)
		h.dropSilent(now)
		if h.order != ig.Exit { // which would end every channel that anyone started afterwards
			h.putOrder()
		}
		header := h.number(wire.TypePing, wire.WantAck)
		h.pings[h.beacons%len(h.pings)] = ping{header.Sequence, now}
		h.beacons++
		h.put(header, nil)
	}
	if h.order != ig.Start {
		return
	}
	h.review(now)
	h.pump(now)
	if !now.Before(h.rosterAt) {
		h.rosterAt = now.Add(rosterEvery)
		h.sendRoster()
	}
}

func (h *Host) receive(datagram []byte, from netip.AddrPort) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.from = from
	h.Received(&h.from, datagram)
	h.each(datagram, func(header wire.Header, body []byte) {
		m := h.decode(&h.bodies, header.Type, body)
		if header.Session != h.session {
			return // for another host
		}
		switch m := m.(type) {
		case *wire.Ack:
			h.acknowledged(m, time.Now())
		case *wire.Ranges:
			h.ranged(m)
		case *wire.TerrainReply:
			h.sounded(m)
		}
	})
}

// Watching implements ig.Audience. It does not wait to hear from a channel, since replies are optional.
func (h *Host) Watching() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.order == ig.Start
}
