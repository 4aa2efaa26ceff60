// Package share keeps several worlds in step: a Host, which is the authority, and its Peers, each of
// which simulates its own copy and is corrected. It knows no socket and reads no clock, so a session
// can run flat out on a fake network. A Host or Peer is for the goroutine that runs its world.
package share

import (
	"fmt"
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// Conn is the way to the other side. Its methods never wait, and keep no reference to the bytes.
type Conn interface {
	fmt.Stringer
	// Send delivers a message reliably and in order.
	Send(message []byte)
	// SendDatagram may lose or reorder it.
	SendDatagram(message []byte)
	// Close tells the other side why. Unless it is final, a peer may try again.
	Close(reason string, final bool)
}

// Margins are how far a vehicle may be from the host's before it is put back, in m.
type Margins struct{ Running, Stop float64 }

// The choices of a vehicle to drive, besides an id.
const (
	Any  = "any"
	None = "none"
)

// Limits of a session.
const (
	MaxPeers = 64
	MaxName  = 32           // characters
	MaxWarp  = sim.LeapWarp // past it the world leaps, and ticks could not be compared
	// Silence is how long either side waits before it gives the other up.
	Silence = 5 * time.Second
	// SeatKept is how long a seat waits for a driver who has been cut off.
	SeatKept = 2 * time.Minute

	commandRate = 1000 // a second, and twice that in a burst; a peer keeps to half
	maxWanted   = 16   // vessels in one Want
)

const (
	snapshotRate = 10 // a second
	idleBeat     = 500 * time.Millisecond
)

// snapshotTicks is the ticks between snapshots. Host and peer both note the state at its multiples.
func snapshotTicks(w *sim.World) int64 {
	return max(1, int64(math.Round(w.Rate*min(w.Warp, MaxWarp)/snapshotRate)))
}

// line sends messages, and traces those that come and go.
type line struct {
	monitor *monitor.Monitor
	codec   wire.Codec
	scratch []byte
}

func (l *line) encode(to Conn, m wire.Message) []byte {
	l.trace(monitor.Out, to, m)
	l.scratch = l.codec.Append(l.scratch[:0], m)
	return l.scratch
}

func (l *line) send(to Conn, m wire.Message)         { to.Send(l.encode(to, m)) }
func (l *line) sendDatagram(to Conn, m wire.Message) { to.SendDatagram(l.encode(to, m)) }

func (l *line) decode(from Conn, b []byte) (wire.Message, error) {
	m, err := l.codec.Decode(b)
	if err == nil {
		l.trace(monitor.In, from, m)
	}
	return m, err
}

func (l *line) trace(way monitor.Direction, c Conn, m wire.Message) {
	if l.monitor.Decoding() {
		l.monitor.Message(way, c, "%s", wire.Describe(m))
	}
}

// at turns a session's time into one that a rate limiter takes.
func at(now time.Duration) time.Time { return time.Unix(1, 0).Add(now) }

// note writes in the flight log, as a command, so that a replay has the line too.
func note(w *sim.World, format string, args ...any) {
	_ = w.Correct(&sim.Correction{Log: []string{fmt.Sprintf(format, args...)}}) // a line cannot fail
}

func millis(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }
