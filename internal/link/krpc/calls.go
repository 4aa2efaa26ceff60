package krpc

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// turn is how long one request may keep the world locked. Within it, all its reads see one tick.
const turn = 5 * time.Millisecond

// caller is a session's state from one request to the next.
type caller struct {
	*Session
	call     service.Call
	request  wire.Request
	value    []byte
	lockedAt time.Time // zero while the world is unlocked
}

// answerAll answers requests until the connection ends, and returns why it did.
func (s *Session) answerAll(p pipe) error {
	in := &reader{Context: s.ctx, end: s.end, pipe: p, ahead: make(chan struct{}, 1)}
	in.idle.Store(true)
	c := caller{Session: s, call: service.Call{Client: &s.Client, Context: in, World: world{s.link.host, s}}}
	var response []byte
	for {
		message, err := in.next()
		if err != nil {
			return err
		}
		s.link.Received(s, message)
		response = c.answer(message, response[:0])
		if err := s.link.send(p, s, response); err != nil {
			if s.end(); !in.idle.Swap(false) {
				<-in.ahead
			}
			return err
		}
	}
}

func (c *caller) answer(message, response []byte) []byte {
	defer c.unlock()
	refuse := func(cause, format string, args ...any) []byte {
		why := fmt.Sprintf(format, args...)
		c.link.refused(c, cause, why)
		return wire.AppendFailure(response[:0], &wire.Error{Description: why})
	}
	if err := c.request.Unmarshal(message); errors.Is(err, wire.ErrTooMany) {
		return refuse("oversize", "a request may have %d calls, of %d arguments each", wire.MaxCalls, wire.MaxArguments)
	} else if err != nil {
		return refuse("malformed", "the request is %v", err)
	}
	for i := range c.request.Calls {
		if response = wire.AppendResult(response, c.make(&c.request.Calls[i])); len(response) > maxResponse {
			return refuse("oversize", "the response would be over the limit of %d bytes; the first %d calls were made", maxResponse, i+1)
		}
	}
	return response
}

func (c *caller) make(call *wire.Call) (result wire.Result) {
	l := c.link
	l.calls.Add(1)
	c.calls.Add(1)
	p, err := l.registry.Find(call)
	if err != nil {
		l.refused(c, "unknown", err.Error())
		return wire.Result{Error: service.Failure(err)}
	}
	if l.Decoding() {
		l.Message(monitor.In, c, "%s", showCall(p, call.Arguments))
	}
	if l.options.Before != nil {
		c.unlock()
		err = l.options.Before(c.call.Context, c.Session, p, call.Arguments)
	}
	if err == nil {
		c.lock()
		result, err = p.Invoke(&c.call, call.Arguments, c.value[:0])
	}
	if err != nil {
		result = l.fail(err)
	} else {
		c.value = result.Value
	}
	if l.Decoding() {
		l.Message(monitor.Out, c, "%v: %s", p, showResult(p.Result, result))
	}
	return result
}

func (c *caller) lock() {
	if !c.lockedAt.IsZero() && time.Since(c.lockedAt) > turn {
		c.unlock()
	}
	if c.lockedAt.IsZero() {
		c.call.View, c.lockedAt = c.link.host.Look(), time.Now()
	}
}

func (c *caller) unlock() {
	if !c.lockedAt.IsZero() {
		c.lockedAt = time.Time{}
		c.link.host.Release()
	}
}

// fail counts a procedure's error, and returns its result.
func (l *Link) fail(err error) wire.Result {
	if p, ok := errors.AsType[*service.Panic](err); ok {
		l.Fault("panic", p.Error())
		failure := service.Failure(err)
		failure.Stack = p.Stack
		return wire.Result{Error: failure}
	}
	if !errors.Is(err, context.Canceled) {
		l.Fault("call", err.Error())
	}
	return wire.Result{Error: service.Failure(err)}
}

// world is the host as one client's calls see it.
type world struct {
	*host.Host
	session *Session
}

// Do is too brief to be worth watching the socket.
func (w world) Do(_ context.Context, commands ...sim.Command) error {
	return w.Host.Do(w.session.ctx, commands...)
}

func (w world) Until(ctx context.Context, done func(sim.View) bool) error {
	return w.UntilTick(ctx, noTick, done)
}

// UntilTick ends the client's hold if there is anything to wait for.
func (w world) UntilTick(ctx context.Context, tick int64, done func(sim.View) bool) error {
	return w.Host.UntilTick(ctx, tick, func(v sim.View) bool {
		over := done != nil && done(v)
		if !over && v.Tick() < tick {
			w.session.link.hold.release(w.session)
		}
		return over
	})
}
