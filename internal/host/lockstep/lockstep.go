// Package lockstep decides when a kRPC client's calls move a world that has no clock, and offers
// the service Gantry, by which a client can ask outright.
package lockstep

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Calls that fit in a tick. They bound the table of what has been read, too.
const (
	callsPerTick     = 100
	callsPerHeldTick = 10000
)

// Link is a kRPC link with the rules and the service. It serves a world that runs by the clock too.
type Link struct {
	*krpc.Link
	host   *host.Host
	notify func(string)
	seed   maphash.Seed
	clock  clock // the world's lock guards it

	joined, synced atomic.Bool
	advised        sync.Once
}

// client is what the rules know of one. The world's lock guards it.
type client struct {
	tick  int64
	next  int64 // the tick that a loop's next lap would see
	calls int   // within that tick; 0 before its first
	loop  loop

	stepped bool // it has asked for time to pass since the watch last looked
	sync    syncing
}

func clientOf(s *krpc.Session) *client { return service.State[client](&s.Client) }

// Listen opens the ports. notify is told, from any goroutine, what the script's author should know.
func Listen(o krpc.Options, notify func(message string)) (l *Link, err error) {
	l = &Link{notify: notify, seed: maphash.MakeSeed()}
	register, before := o.Register, o.Before
	o.Register = func(r *service.Registry) {
		if register != nil {
			register(r)
		}
		l.register(r)
	}
	o.Before = func(ctx context.Context, s *krpc.Session, p *service.Procedure, arguments []wire.Argument) error {
		if before != nil {
			if err := before(ctx, s, p, arguments); err != nil {
				return err
			}
		}
		return l.before(ctx, s, p, arguments)
	}
	o.Joined = func(*krpc.Session) { l.joined.Store(true) }
	if l.Link, err = krpc.Listen(o); err != nil {
		return nil, err
	}
	return l, nil
}

// Run implements host.Link.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	l.host = h
	h.View(l.clock.start)
	var group sync.WaitGroup
	defer group.Wait()
	if h.Lockstep() {
		group.Go(func() { l.watch(ctx) })
	}
	return l.Link.Run(ctx, h)
}

// Joined reports whether any client has ever connected.
func (l *Link) Joined() bool { return l.joined.Load() }

// Synced reports whether any has gone by the world's clock, as the Python shim does.
func (l *Link) Synced() bool { return l.synced.Load() }

// before lets a tick pass ahead of a call that shows its client to be waiting for one.
func (l *Link) before(ctx context.Context, s *krpc.Session, p *service.Procedure, arguments []wire.Argument) error {
	if p.Name == syncName && p.Service.Name == serviceName {
		return nil
	}
	v := l.host.Look()
	c := clientOf(s)
	c.sync.stale = c.sync.stale || !isRead(p)
	due := l.host.Lockstep() && l.count(c, v, p, arguments, s.Holding())
	if due && c.sync.on { // the shim lets the tick pass, once its other threads have had their turn
		c.sync.spinning, due = true, false
	}
	until := l.clock.nextFrame(v)
	l.host.Release()
	if !due {
		return nil
	}
	return l.host.UntilTick(ctx, until, paused)
}

func paused(v sim.View) bool { return v.Borrow().Paused }

// count notes a call, and reports whether a tick is due.
func (l *Link) count(c *client, v sim.View, p *service.Procedure, arguments []wire.Argument, holding bool) bool {
	if c.tick != v.Tick() || c.calls == 0 || c.calls >= callsPerHeldTick {
		c.loop.ended = c.loop.ended && v.Tick() <= c.next // or it has waited in some other way since
		c.tick, c.calls = v.Tick(), 0
		c.loop.tick()
	}
	c.next = l.clock.nextFrame(v)
	c.calls++
	switch {
	case isStep(p):
		c.stepped = true
		return false
	case holding:
		return c.calls == callsPerHeldTick
	case c.calls > callsPerTick:
		return true
	}
	return isRead(p) && c.loop.read(l.hash(p, arguments))
}

// isStep reports whether a procedure is one by which a client steps the world itself.
func isStep(p *service.Procedure) bool {
	return p.Class == "" && (p.Name == "NextTick" || p.Name == "HoldTick" || p.Name == "Sleep")
}

// isRead reports whether a procedure gives a plain value. Objects are fetched over and over on the
// way to other things, so they say nothing.
func isRead(p *service.Procedure) bool {
	switch p.Result.Code {
	case wire.TypeNone, wire.TypeClass, wire.TypeEvent, wire.TypeStream:
		return false
	}
	return true
}

func (l *Link) hash(p *service.Procedure, arguments []wire.Argument) uint64 {
	var h maphash.Hash
	h.SetSeed(l.seed)
	maphash.WriteComparable(&h, p)
	var head [8]byte
	for _, a := range arguments {
		binary.LittleEndian.PutUint32(head[:], a.Position)
		binary.LittleEndian.PutUint32(head[4:], uint32(len(a.Value)))
		_, _ = h.Write(head[:]) // a hash never fails
		_, _ = h.Write(a.Value)
	}
	return h.Sum64()
}
