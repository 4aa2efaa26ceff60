package krpc_test

import (
	"fmt"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// probe is a small service. waiting is told when a call to Forever has begun.
func probe(waiting chan<- struct{}) func(*service.Registry) {
	return func(r *service.Registry) {
		s := r.Service("Probe", 9, "")
		s.Method("Tick(per=1)", "", func(c *service.Call, per int64) int64 { return c.View.Tick() / per }) // it panics for 0
		s.Method("Length(data)", "", func(data []byte) int { return len(data) })
		s.Method("Big()", "", func() []byte { return make([]byte, 1<<20) })
		s.Method("Sleep(ticks)", "", func(c *service.Call, ticks int64) error { return c.UntilTick(c.View.Tick()+ticks, nil) })
		s.Method("Forever()", "", func(c *service.Call) error {
			waiting <- struct{}{}
			return c.Until(func() bool { return false })
		})
		s.Method("Brake()", "", func(c *service.Call) (bool, error) {
			set := func(c *service.Call, on bool) error {
				return c.Do(sim.Command{Name: "control.brakes", Value: signal.Flag(on)})
			}
			c.Client.OnLeave("brakes", func(c *service.Call) { _ = set(c, false) })
			return true, set(c, true)
		})
		s.Get("Braking", "", func(c *service.Call) (bool, error) {
			v, err := c.View.Read(sim.Active, "control.brakes")
			return v.True(), err
		})
	}
}

func serve(tb testing.TB, lockstep bool, o krpc.Options) *krpctest.Server {
	if o.Register == nil {
		o.Register = probe(nil)
	}
	return krpctest.Serve(tb, krpctest.World(tb, "pad"), host.Options{Lockstep: lockstep}, o)
}

func start(t *testing.T) *krpctest.Client { return serve(t, true, krpc.Options{}).Dial(t, "test") }

func is(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func has(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %.400q; want %q in it", fmt.Sprint(got), want)
	}
}

// either returns a value or its error.
func either(value any, err error) any {
	if err != nil {
		return err
	}
	return value
}

func text(b []byte, err error) any { return either(string(b), err) }
