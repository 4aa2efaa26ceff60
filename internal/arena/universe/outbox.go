package universe

import (
	"time"

	"github.com/gantry-sim/gantry/internal/arena/recording"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	// patience is how long a batch waits whole for the disk. After it, only the packets that speak of
	// stored things wait on, and flight overtakes them.
	patience = 10 * time.Millisecond
	// maxHeld bounds the bytes of those. Past it, all wait.
	maxHeld = 8 << 20
)

// tellsOfStore marks the packets that tell of a change, or could show one. A player's joining and
// its removal go with them, so that its scores never arrive outside its visit.
var tellsOfStore = [256]bool{
	wire.ScoresUpdate: true, wire.QueryScores: true, wire.ResetScores: true, wire.NewPlayer: true, wire.PlayerRemoved: true,
	wire.QueryMap: true, wire.QueryUnit: true, wire.UpdateUnit: true, wire.DeleteUnit: true,
	wire.QueryRegions: true, wire.UpdateRegion: true, wire.DeleteRegion: true,
}

// batch is packets that were made when the changes up to a serial had been.
type batch struct {
	packets []byte
	needs   uint64
	made    time.Time
}

// outbox is a link's writer. It sends no acknowledgement before its change is stored.
type outbox struct {
	*link
	keeper    *keeper
	held      []batch
	heldBytes int
	broken    bool
}

func (o *outbox) run() {
	for {
		var advanced chan struct{}
		if len(o.held) > 0 {
			advanced = o.keeper.advanced
		}
		select {
		case <-advanced:
			o.release()
		case b, open := <-o.out:
			if !open {
				if n := len(o.held); n > 0 {
					o.await(o.held[n-1].needs, nil)
				}
				return
			}
			o.take(b)
		}
	}
}

func (o *outbox) take(b batch) {
	var limit <-chan time.Time
	if !o.keeper.has(b.needs) && o.heldBytes < maxHeld {
		limit = time.After(time.Until(b.made.Add(patience)))
	}
	if o.await(b.needs, limit) {
		o.write(b.packets)
	} else {
		o.write(o.holdBack(b))
	}
	select {
	case o.spare <- b.packets:
	default:
	}
}

// await sends held packets as they become safe. It reports whether a serial was stored within a limit.
func (o *outbox) await(serial uint64, limit <-chan time.Time) bool {
	for {
		stored := o.keeper.has(serial) // before the release, so that nothing is left held if it is true
		if o.release(); stored {
			return true
		}
		select {
		case <-o.keeper.advanced:
		case <-limit:
			return false
		case <-o.keeper.done:
			return false
		case <-o.readDone:
			return false
		}
	}
}

// holdBack keeps a batch's packets that must wait, and returns the others in its place.
func (o *outbox) holdBack(b batch) []byte {
	rest, kept := b.packets[:0], batch{needs: b.needs}
	for p := range recording.Packets(b.packets) {
		if tellsOfStore[p.Command] {
			kept.packets = append(kept.packets, p.Bytes...)
		} else {
			rest = append(rest, p.Bytes...)
		}
	}
	if kept.packets != nil {
		o.held, o.heldBytes = append(o.held, kept), o.heldBytes+len(kept.packets)
	}
	return rest
}

func (o *outbox) release() {
	for len(o.held) > 0 && o.keeper.has(o.held[0].needs) {
		o.write(o.held[0].packets)
		o.held, o.heldBytes = o.held[1:], o.heldBytes-len(o.held[0].packets)
	}
}

// write leaves it to the reader to report a failure: the proxy may have said why it hung up.
func (o *outbox) write(packets []byte) {
	if o.broken || len(packets) == 0 {
		return
	}
	_ = o.conn.SetWriteDeadline(time.Now().Add(silence)) // a closed connection fails below
	if _, err := o.conn.Write(packets); err != nil {
		o.broken = true
		select {
		case <-o.readDone:
		case <-time.After(farewell):
			o.conn.Close()
		}
	}
}
