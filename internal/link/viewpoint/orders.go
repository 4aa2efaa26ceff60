package viewpoint

import (
	"context"
	"fmt"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	orderEvery = 20 * time.Millisecond
	leastTries = 3  // of what a channel that does not reply must hear too
	orderTries = 50 // while a channel has not acknowledged it
)

var orderTypes = map[ig.Order]wire.Type{ig.Start: wire.TypeStartClient, ig.Restart: wire.TypeRestart, ig.Exit: wire.TypeExit}

// Order implements ig.Generator. It returns once every channel that the host knows has acknowledged it.
func (h *Host) Order(ctx context.Context, order ig.Order) error {
	if _, ok := orderTypes[order]; !ok {
		return fmt.Errorf("unknown order %q", order)
	}
	h.mu.Lock()
	sequence := h.give(order)
	h.mu.Unlock()
	again := time.NewTicker(orderEvery)
	defer again.Stop()
	for try := 0; ; try++ {
		h.mu.Lock()
		replaced := h.ordered != sequence
		silent, waiting := h.unaware()
		done := replaced || try >= leastTries && !waiting || try == orderTries
		if !done {
			h.putOrder()
			h.flush()
		}
		h.mu.Unlock()
		if done && !replaced && silent >= 0 {
			return fmt.Errorf("channel %d did not acknowledge the order to %s: %w", silent, order, ig.ErrNoChannel)
		} else if done {
			return nil
		}
		select {
		case <-again.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// give makes an order the latest, and returns its sequence number.
func (h *Host) give(order ig.Order) uint32 {
	resumed := order == ig.Start && h.order != ig.Start
	h.order, h.ordered = order, h.number(orderTypes[order], 0).Sequence
	if resumed {
		h.renumber() // a channel takes all from before a Restart for late
	}
	return h.ordered
}

// putOrder sends the latest order, or repeats it.
func (h *Host) putOrder() {
	header := wire.Header{Type: orderTypes[h.order], Flags: wire.WantAck, Sequence: h.ordered, Session: h.session}
	m := wire.Order{Channel: wire.AllChannels}
	if h.order == ig.Start {
		m.Timeout = hostTimeout
	}
	h.put(header, h.encode(&m))
}

// unaware reports whether any channel has yet to acknowledge the latest order, and the number of one
// such, or -1. A channel that has been started again does not count against its number.
func (h *Host) unaware() (number int, waiting bool) {
	number = -1
	for _, p := range h.peers {
		if p == nil || p.ordered == h.ordered {
			continue
		}
		waiting = true
		replaced := false
		for _, q := range h.peers {
			replaced = replaced || q != nil && q.Channel == p.Channel && q.ordered == h.ordered
		}
		if !replaced {
			number = int(p.Channel)
		}
	}
	return number, waiting
}

// leave sends the channels back to their dashboards, ahead of whatever is still queued.
func (h *Host) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.order == ig.Start {
		h.give(ig.Restart)
	}
	h.deliver = h.transmit
	for range leastTries {
		h.putOrder()
		h.flush()
	}
	h.deliver = func([]byte) {}
}

// renew begins another session when the sequence numbers run out, which takes months.
func (h *Host) renew() {
	order := h.order
	h.give(ig.Restart)
	h.putOrder()
	h.session, h.sequence, h.beaconAt = h.session%0xFFFF+1, 0, time.Time{}
	h.give(order)
}
