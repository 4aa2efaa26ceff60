package service

import (
	"context"
	"math"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
)

// Source is the source of the commands that procedures send.
const Source = "krpc"

// World is what procedures need of a host.
type World interface {
	Look() sim.View
	Release()
	Do(ctx context.Context, commands ...sim.Command) error
	Post(commands ...sim.Command) error
	Until(ctx context.Context, done func(sim.View) bool) error
	UntilTick(ctx context.Context, tick int64, done func(sim.View) bool) error
	Lockstep() bool
}

// Call is what a procedure knows of its caller and of the world.
type Call struct {
	// View is the locked world. Do and Until replace it, and a quickload may have replaced
	// every vessel by then: look things up again after them.
	View   sim.View
	Client *Client

	Context context.Context // ends when the client leaves
	World   World
	Passive bool // it is being made for a stream or an expression, and so may only read
}

var errPassive = InvalidOperation("a stream or an expression can only read: this call changes the world or waits for it")

// Active returns an error in a stream or an expression. A procedure that returns a value and
// changes something other than the world asks it first.
func (c *Call) Active() error {
	if c.Passive {
		return errPassive
	}
	return nil
}

// Do applies commands, all or none, and returns once the view shows the result.
func (c *Call) Do(commands ...sim.Command) error {
	return c.Unlocked(func() error { return c.World.Do(c.Context, sourced(commands)...) })
}

// Post queues commands, and does not wait to learn whether they are accepted.
func (c *Call) Post(commands ...sim.Command) error {
	if c.Passive {
		return errPassive
	}
	return c.World.Post(sourced(commands)...)
}

func sourced(commands []sim.Command) []sim.Command {
	for i := range commands {
		commands[i].Source = Source
	}
	return commands
}

// Until waits until done, which is tested now and after every tick with c.View up to date.
// done may only read.
func (c *Call) Until(done func() bool) error { return c.UntilTick(math.MaxInt64, done) }

// UntilTick is Until that also returns at a tick, which no leap passes. done may be nil.
func (c *Call) UntilTick(tick int64, done func() bool) error {
	var panicked error
	err := c.Unlocked(func() error {
		return c.World.UntilTick(c.Context, tick, func(v sim.View) (over bool) {
			defer func() { // this may be the goroutine that paces the world
				if value := recover(); value != nil {
					panicked, over = &Panic{"a wait", value, string(debug.Stack())}, true
				}
				c.Passive = false
			}()
			c.View, c.Passive = v, true
			return done != nil && done()
		})
	})
	if panicked != nil {
		return panicked
	}
	return err
}

// Unlocked calls wait with the world unlocked.
func (c *Call) Unlocked(wait func() error) error {
	if c.Passive {
		return errPassive
	}
	c.World.Release()
	defer func() { c.View = c.World.Look() }()
	return wait()
}

// Client is one connection. The world's lock guards it.
type Client struct {
	ID            [16]byte
	Name, Address string

	state   map[reflect.Type]any
	leaving []cleanUp
	held    map[*object]struct{}
	made    int
}

type cleanUp struct {
	key any
	run func(*Call)
}

// State returns the client's own T, which starts as the zero value.
func State[T any](c *Client) *T {
	state, ok := c.state[reflect.TypeFor[T]()].(*T)
	if !ok {
		if c.state == nil {
			c.state = map[reflect.Type]any{}
		}
		state = new(T)
		c.state[reflect.TypeFor[T]()] = state
	}
	return state
}

// OnLeave has run called when the client has gone, in place of whatever had the same comparable
// key. It runs like a procedure, and may call Do.
func (c *Client) OnLeave(key any, run func(*Call)) {
	if i := slices.IndexFunc(c.leaving, func(u cleanUp) bool { return u.key == key }); i >= 0 {
		c.leaving[i].run = run
		return
	}
	c.leaving = append(c.leaving, cleanUp{key, run})
}

// Leave runs the clean-ups of c's client, and frees the objects that no other client holds.
// The world must be locked. It returns a clean-up's panic.
func (r *Registry) Leave(c *Call) (err error) {
	for _, u := range c.Client.leaving {
		func() {
			defer Catch("a clean-up", &err)
			u.run(c)
		}()
	}
	r.objects.free(c.Client)
	c.Client.leaving, c.Client.state = nil, nil
	return err
}

// Catch turns a panic into an error. It must be deferred.
func Catch(procedure string, err *error) {
	if value := recover(); value != nil {
		*err = &Panic{procedure, value, string(debug.Stack())}
	}
}
