// Package universe puts a game behind a proxy: by the clock, in lock-step as a match, or from a recording.
//
// One goroutine owns the game. The socket has a reader and a writer, and the store a keeper, so that
// a tick waits for neither the network nor the disk.
package universe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	tickTime = time.Second / wire.TickRate
	// The pause between tries to reach the proxy doubles from the first to the last.
	firstRetry = 20 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Options are what every way of running a universe needs.
type Options struct {
	Dial   func(context.Context) (net.Conn, error)
	Slot   uint16
	Secret string
	Name   string // in place of the map's, unless it is empty

	Game     *game.Game
	Recorder *recording.Recorder // may be nil
	Notify   func(message string)
	// Online, unless it is nil, is called each time that the proxy has been sent the universe.
	Online func()
}

// core is a game with its output.
type core struct {
	Options
	link    *link   // nil while there is no proxy
	keeper  *keeper // nil if nothing is stored
	out     []byte
	changes []game.Change
	needs   uint64 // the keeper's serial of the last change
}

func (c *core) notify(format string, args ...any) {
	if c.Notify != nil {
		c.Notify(fmt.Sprintf(format, args...))
	}
}

// handle gives the game a packet, and returns what that made it send.
func (c *core) handle(p *wire.Packet) []byte {
	c.Recorder.Took(p)
	c.Game.Handle(p)
	return c.collect()
}

func (c *core) step() {
	c.Game.Step()
	c.collect()
}

func (c *core) collect() []byte {
	packets, changes := c.Game.Take()
	c.Recorder.Gave(c.Game.Tick(), packets, changes)
	if c.out = append(c.out, packets...); c.keeper != nil {
		c.changes = append(c.changes, changes...)
	}
	return packets
}

func (c *core) send(p wire.Packet) { c.out = p.Append(c.out) }

// refuse answers a request with an exception, if it wants an answer.
func (c *core) refuse(request *wire.Packet, why *wire.Exception) {
	if request.HasSession {
		c.send(why.To(request))
	}
}

func invalid(format string, args ...any) *wire.Exception {
	return &wire.Exception{Code: wire.InvalidOperation, Message: fmt.Sprintf(format, args...)}
}

// flush passes the changes on to be stored, and the packets to be sent after that.
func (c *core) flush() {
	if len(c.changes) > 0 {
		c.needs, c.changes = c.keeper.add(c.Game.Tick(), c.changes), nil
	}
	if c.link != nil && len(c.out) > 0 {
		c.out = c.link.send(c.out, c.needs)
	}
	c.out = c.out[:0]
}

// each calls take for the packets of a batch from the proxy. It answers the proxy's checks of life
// itself, and so from the game's goroutine: a universe that hangs is found out.
func (c *core) each(batch []byte, take func(*wire.Packet)) {
	for p := range recording.Packets(batch) {
		if p.Command == wire.Echo {
			c.send(p.Packet)
		} else {
			take(&p.Packet)
		}
	}
}

// connect logs in, and tries again until that works, the proxy refuses for good, or ctx ends.
func (c *core) connect(ctx context.Context) error {
	told := ""
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		conn, err := c.login(ctx)
		switch {
		case err == nil:
			c.link = newLink(conn, c.keeper)
			if c.announce(); c.Online != nil {
				c.Online()
			}
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case final(err):
			return fmt.Errorf("the proxy did not take universe %d: %w", c.Slot, err)
		case told == "" || pause == lastRetry && told != reason(err):
			told = reason(err)
			c.notify("Waiting for the proxy: %v", err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// reason is the innermost cause, which has no port number that differs from try to try.
func reason(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// final reports whether trying again would be useless, or would fight another universe for the slot.
func final(err error) bool {
	refusal := new(wire.Refusal)
	return errors.As(err, &refusal) && !refusal.Passing() || errors.Is(err, stream.ErrImpostor)
}

func (c *core) login(ctx context.Context) (*stream.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	raw, err := c.Dial(ctx)
	if err != nil {
		return nil, err
	}
	conn := stream.New(raw)
	_, err = conn.Login(ctx, wire.Credentials{As: wire.AsUniverse, Slot: c.Slot, Password: c.Secret}, nil)
	return conn, err
}

// announce ends with UniverseInfo, which opens the universe to players.
func (c *core) announce() {
	m := c.Game.Map()
	for i := range m.Teams {
		c.send(wire.Packet{Command: wire.TeamInfo, Sub: uint8(i), Payload: m.Teams[i].Append(nil)})
	}
	for i := range m.Galaxies {
		c.send(wire.Packet{Command: wire.GalaxyInfo, Sub: uint8(i), Payload: m.Galaxies[i].Append(nil)})
	}
	m.Name = cmp.Or(c.Name, m.Name)
	c.send(wire.Packet{Command: wire.UniverseInfo, Payload: m.Append(nil)})
	c.flush()
}

// disconnect sends what is left, and ends the link.
func (c *core) disconnect() {
	c.flush()
	c.link.close()
	c.link = nil
}

// refused reports whether the game's output for a request holds an exception.
func refused(output []byte) bool {
	for p := range recording.Packets(output) {
		if p.Command == wire.Failure {
			return true
		}
	}
	return false
}

var (
	heartbeat = (&wire.Packet{Command: wire.Heartbeat}).Append(nil)
	// summons is the heartbeat of a match, which each player must answer.
	summons = (&wire.Packet{Command: wire.Heartbeat, Helper: 1}).Append(nil)
)

// summon sends a match's heartbeat, in place of the one that a step has just ended with.
func (c *core) summon() { c.out = append(bytes.TrimSuffix(c.out, heartbeat), summons...) }
