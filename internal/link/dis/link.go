// Package dis joins a DIS exercise: it sends Gantry's vessels, keeps the other entities, and forwards
// those in range to the channels; see docs/dis.md.
package dis

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
	"github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	name = "dis"

	// The causes that the link counts, besides those of its table.
	sendFailed = "send"
	backlog    = "backlog"
	overflow   = "overflow"

	exercise = monitor.Name("exercise")
	channels = monitor.Name("channels")

	// farewellTime is how long the last PDUs may wait for the socket.
	farewellTime = time.Second
)

// port is the part of a udp.Port that the link uses.
type port interface {
	udp.Conn
	Own(netip.AddrPort) bool
	Dropped() uint64
}

// Link is a host.Link, an ig.Audience for the vessels and an ig.Source of the other entities.
type Link struct {
	monitor.Monitor
	config config
	port   port
	table  *entity.Table
	world  atomic.Pointer[ig.World]
	from   netip.AddrPort // of the datagram in hand

	out       *outbox // to the exercise, or nil
	forwarded *outbox // to the channels, or nil
	notify    bool    // the channels hear Gantry's vessels by DIS too
	resend    chan struct{}

	fleet fleet
}

// Open binds the host's sockets. It returns nil, nil if the link neither listens nor sends.
func Open(s *settings.Settings) (*Link, error) { return open(readConfig(s)) }

// OpenChannel is Open for a channel that hears an exercise with no host between.
func OpenChannel(s *settings.Settings) (*Link, error) { return open(readChannelConfig(s)) }

func open(c config, err error) (*Link, error) {
	if err != nil || !c.port.Listen.IsValid() && len(c.port.Send) == 0 {
		return nil, err
	}
	p, err := udp.Open(c.port)
	switch {
	case errors.Is(err, udp.ErrSend):
		return nil, fmt.Errorf("%s: %w", keySend, err)
	case err != nil:
		return nil, host.ListenError(keyListen, c.port.Listen.String(), err)
	}
	c.port.Listen = p.Addr()
	return newLink(c, p), nil
}

func newLink(c config, p port) *Link {
	l := &Link{config: c, port: p, resend: make(chan struct{}, 1)}
	l.table = entity.New(entity.Options{Monitor: &l.Monitor, Exercise: c.header.Exercise, Timeout: c.timeout, Range: c.reach, Own: c.own})
	if len(c.port.Send) > 0 {
		l.out = newOutbox(l.transmit, false) // many receivers read only a datagram's first PDU
	}
	l.fleet = fleet{config: &l.config, emit: l.emit, start: time.Now(), vessels: map[ig.ID]*vessel{}, numbers: map[uint16]bool{}}
	return l
}

// Forward has the link pass the entities in range to channels, which listen at to. It must come
// before Run. Channels on the exercise's own port hear it for themselves, and get only a notice.
func (l *Link) Forward(send func(datagram []byte), to []udp.Address) {
	shares := func(a udp.Address) bool {
		return slices.ContainsFunc(to, func(b udp.Address) bool { return a.IsValid() && a.Port() == b.Port() })
	}
	l.notify = slices.ContainsFunc(l.config.port.Send, shares)
	l.forwarded = newOutbox(func(datagram []byte) {
		send(datagram)
		l.Sent(channels, datagram)
	}, true)
	if !shares(l.config.port.Listen) {
		l.table.Relay(l.forward)
	}
}

// Resend has every entity in range forwarded again, for a channel that has just started. It does not wait.
func (l *Link) Resend() {
	select {
	case l.resend <- struct{}{}:
	default:
	}
}

// Watching is always true: the scene has the vessels, the centre of the range and the body.
func (l *Link) Watching() bool { return true }

// Show sends the vessels that have strayed from what the exercise believes.
func (l *Link) Show(s *ig.Scene) {
	l.world.Store(s.World)
	l.table.Focus(s.Eye.Pos)
	if l.out != nil {
		l.fleet.show(s, time.Now())
	}
}

// Supply adds the remote entities to a scene.
func (l *Link) Supply(s *ig.Scene, now time.Time) { l.table.Supply(s, now) }

// Table has the entities that it has heard.
func (l *Link) Table() *entity.Table { return l.table }

// Close frees the ports of a link that will not be run. Run does so itself.
func (l *Link) Close() error { return l.port.Close() }

// Run is Serve. The link follows the world through its scenes, and never commands it.
func (l *Link) Run(ctx context.Context, _ *host.Host) error { return l.Serve(ctx) }

// Serve takes part in the exercise until ctx ends, and then takes Gantry's vessels out of it.
func (l *Link) Serve(ctx context.Context) error {
	var reader, writers sync.WaitGroup
	sending, stopSending := context.WithCancel(context.WithoutCancel(ctx))
	reader.Go(func() { l.port.Serve(l.receive) })
	for _, o := range []*outbox{l.out, l.forwarded} {
		if o != nil {
			writers.Go(func() { o.run(sending) })
		}
	}
	l.tend(ctx)
	l.fleet.leave(time.Now())
	stopSending()
	patience := time.AfterFunc(farewellTime, func() { _ = l.Close() })
	writers.Wait()
	patience.Stop()
	_ = l.Close()
	reader.Wait()
	return nil
}

// tend does what no datagram and no frame prompts.
func (l *Link) tend(ctx context.Context) {
	ticker := time.NewTicker(entity.SweepEvery)
	defer ticker.Stop()
	resend := false // waits for a tick, so that many channels starting at once cause one
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.resend:
			resend = true
		case <-ticker.C:
			if resend {
				l.table.Resend(time.Now())
			} else {
				l.table.Sweep(time.Now())
			}
			if resend = false; l.notify {
				l.forward((&wire.HostNotice{Header: l.config.header, Host: l.config.own}).Append(nil))
			}
		}
	}
}

func (l *Link) receive(datagram []byte, from netip.AddrPort) {
	var notice wire.HostNotice
	if viewpoint.Is(datagram) || notice.Unmarshal(datagram) == nil || l.port.Own(from) {
		return // it is for the channels that share the port, or is an echo
	}
	l.from = from
	l.Received(&l.from, datagram)
	l.table.Feed(datagram, from, time.Now())
}

// emit queues a PDU for the exercise.
func (l *Link) emit(pdu []byte, meaning fmt.Stringer) {
	if !l.out.put(pdu) {
		l.Fault(backlog, "the network is too slow for the vessels; raise "+keyDistance)
	} else if l.Decoding() {
		l.Message(monitor.Out, exercise, "%v", meaning)
	}
}

func (l *Link) transmit(datagram []byte) {
	if err := l.port.Send(datagram); err != nil {
		l.Fault(sendFailed, err.Error())
		return
	}
	l.Sent(exercise, datagram)
}

func (l *Link) forward(pdu []byte) {
	if !l.forwarded.put(pdu) {
		l.Fault(backlog, "the channels' network is too slow for the exercise; lower "+keyRange)
	} else if l.Decoding() {
		meaning, _ := wire.Decode(pdu) // only what has been decoded or encoded comes here
		l.Message(monitor.Out, channels, "%v", meaning)
	}
}
