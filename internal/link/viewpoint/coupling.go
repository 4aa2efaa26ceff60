package viewpoint

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	maxRuns   = 8
	yieldTime = time.Second      // of its host's silence, after which a channel obeys another
	lateLimit = 10 * time.Second // no datagram is later than this, so a silent run can be forgotten
)

// hostRun is what a channel knows of one session.
type hostRun struct {
	session   uint16
	addr      netip.AddrPort
	highest   uint32
	heard     time.Time // when highest last rose
	ordered   uint32    // the latest order
	restarted uint32    // the latest Restart: all before it is late
	timeout   time.Duration
	played    recent // effects, by sequence number
}

func (r *hostRun) hear(sequence uint32, from netip.AddrPort, now time.Time) {
	if newer(sequence, r.highest) {
		r.highest, r.addr, r.heard = sequence, from, now
	}
}

func (c *Channel) run(session uint16) *hostRun {
	for _, r := range c.runs {
		if r.session == session {
			return r
		}
	}
	return nil
}

// obey carries out a StartClient, a Restart or an Exit.
func (c *Channel) obey(h wire.Header, order *wire.Order, now time.Time) {
	run := c.run(h.Session)
	if run == nil {
		if len(c.runs) == maxRuns {
			i := slices.IndexFunc(c.runs, func(r *hostRun) bool { return r != c.host })
			c.runs = slices.Delete(c.runs, i, i+1)
		}
		run = &hostRun{session: h.Session}
		c.runs = append(c.runs, run)
	}
	run.hear(h.Sequence, c.from, now)
	// The latest StartClient stands for as long as it is repeated.
	if !newer(h.Sequence, run.ordered) && (h.Type != wire.TypeStartClient || h.Sequence != run.ordered) {
		return
	}
	run.ordered = h.Sequence
	free := run == c.host || c.Screen.Mode() == ig.Dashboard || c.host != nil && now.Sub(c.host.heard) >= yieldTime
	switch {
	case h.Type == wire.TypeRestart:
		if run.restarted = h.Sequence; run == c.host {
			c.uncouple("The host has let go.")
		}
	case !free:
		c.Fault("otherHost", fmt.Sprintf("%v from %v was refused, since another host is driving", h.Type, c.from))
	case h.Type == wire.TypeExit:
		c.uncouple("The host ordered an exit.")
		c.exited = true
	default:
		if run.timeout = time.Duration(order.Timeout) * time.Second; run != c.host {
			c.couple(run, now)
		}
	}
}

func (c *Channel) couple(run *hostRun, now time.Time) {
	if c.host != nil {
		c.uncouple("")
	}
	if c.putAck(); !c.Screen.Couple() {
		return
	}
	c.host, run.heard = run, now
	c.driven.Store(true)
	c.self.Life++
	c.scene.begin(c.Screen.World(), now)
	c.notify(fmt.Sprintf("Started by the host at %v.", c.from))
}

// uncouple forgets the scene, and goes back to the dashboard unless a person has started the channel since.
func (c *Channel) uncouple(why string) {
	c.putAck() // they vouch for the scene that ends here
	if c.host != nil && c.Screen.Mode() == ig.Coupled {
		c.Screen.Restart()
	}
	c.host, c.scene, c.long = nil, scene{}, reassembly{}
	c.driven.Store(false)
	c.self.Life++
	c.notify(why)
}

func (c *Channel) notify(message string) {
	if c.Notify != nil && message != "" {
		c.Notify(message)
	}
}

// heed notices that a person has stopped the channel, and returns its mode.
func (c *Channel) heed() ig.Mode {
	mode := c.Screen.Mode()
	if c.host != nil && mode != ig.Coupled {
		c.uncouple("")
	}
	return mode
}

// watch lets go of a host that has been silent for too long, and forgets old runs.
func (c *Channel) watch(now time.Time) {
	c.heed()
	if run := c.host; run != nil && run.timeout > 0 && now.Sub(run.heard) > run.timeout {
		c.Fault("timeout", fmt.Sprintf("the host at %v was silent for %v", run.addr, run.timeout))
		c.uncouple("The host has gone silent.")
		run.highest = 0 // its next run may have drawn the same session
	}
	c.runs = slices.DeleteFunc(c.runs, func(r *hostRun) bool { return r != c.host && now.Sub(r.heard) > lateLimit })
}
