package dis

import (
	"context"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

const (
	// maxBacklog, in bytes, holds a full table of entities with a dozen records each.
	maxBacklog = 8 << 20

	// An outbox rests after so many datagrams, which a receiver's default buffer holds; and after
	// emptying itself, so that the PDUs of a busy exercise gather into bundles.
	burst = 48
	rest  = time.Millisecond
)

// outbox takes PDUs from those that must not wait for a socket, and sends them in order.
type outbox struct {
	send   func(datagram []byte)
	bundle bool
	wake   chan struct{}

	mu      sync.Mutex
	pending []byte // PDUs, end to end
}

func newOutbox(send func([]byte), bundle bool) *outbox {
	return &outbox{send: send, bundle: bundle, wake: make(chan struct{}, 1)}
}

// put copies a well-formed PDU, or reports that there is no room.
func (o *outbox) put(pdu []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.pending)+len(pdu) > maxBacklog {
		return false
	}
	if len(o.pending) == 0 {
		select {
		case o.wake <- struct{}{}:
		default:
		}
	}
	o.pending = append(o.pending, pdu...)
	return true
}

// run sends until ctx ends, and then what is left.
func (o *outbox) run(ctx context.Context) {
	var batch []byte
	for ended := false; !ended; {
		select {
		case <-o.wake:
		case <-ctx.Done():
			ended = true
		}
		o.mu.Lock()
		batch, o.pending = o.pending, batch[:0]
		o.mu.Unlock()
		for left, sent := batch, 1; len(left) > 0; sent++ {
			size := o.nextDatagram(left)
			o.send(left[:size])
			if left = left[size:]; sent%burst == 0 || len(left) == 0 {
				time.Sleep(rest)
			}
		}
	}
}

// nextDatagram returns the length of the PDUs that go together.
func (o *outbox) nextDatagram(pdus []byte) (size int) {
	for size < len(pdus) {
		pdu, _, _ := wire.Next(pdus[size:])
		if size > 0 && (!o.bundle || size+len(pdu) > udp.MaxUnsplit) {
			break
		}
		size += len(pdu)
	}
	return size
}
