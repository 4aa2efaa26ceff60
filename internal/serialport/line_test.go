package serialport_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/serialport/serialtest"
)

const maxRate = 8 << 10

// rig is a line whose link echoes.
type rig struct {
	*serialport.Line
	t    *testing.T
	port *serialtest.Port
	mu   sync.Mutex
	told []string
}

func withRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, port: serialtest.New()}
		r.Line = serialport.New(serialport.Config{
			Address: serialport.Address{Name: "COM3", Baud: 115200}, Retry: time.Second, MaxRate: maxRate, Monitor: new(monitor.Monitor), Open: r.port.Open,
			Tell: func(m string) { r.mu.Lock(); r.told = append(r.told, m); r.mu.Unlock() },
		})
		var running sync.WaitGroup
		t.Cleanup(running.Wait)
		running.Go(func() { r.Run(t.Context(), echo) })
		r.after(0, "echoing")
		test(r)
	})
}

func echo(ctx context.Context, c *serialport.Conn) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case b := <-c.In():
			c.Send(b)
		}
	}
}

// after waits, checks the state and returns the last detail.
func (r *rig) after(wait time.Duration, state string) string {
	r.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	s := r.Session(monitor.Session{State: "echoing"})
	if s.State != state || r.port.IsOpen() != (state == "echoing") {
		r.t.Fatalf("the line is %+v; want %s", s, state)
	}
	return s.Details[len(s.Details)-1].Value
}

func (r *rig) echoes() {
	r.t.Helper()
	r.port.Take()
	r.port.Send([]byte("hello"))
	if r.after(0, "echoing"); string(r.port.Take()) != "hello" {
		r.t.Fatal("no echo")
	}
}

func TestReplugging(t *testing.T) {
	withRig(t, func(r *rig) {
		r.port.Unplug()
		r.after(time.Minute, "disconnected")
		r.port.Plug()
		r.after(time.Second, "echoing")
		r.echoes()
		want := []string{"opened at 115200", "closed: unplugged", "not found", "opened at 115200"}
		if !slices.EqualFunc(r.told, want, strings.Contains) {
			r.t.Errorf("told %q; want each of %q once", r.told, want)
		}
	})
}

func TestRelease(t *testing.T) {
	withRig(t, func(r *rig) {
		if err := r.Act(serialport.Release); err != nil {
			r.t.Fatal(err)
		}
		flasher, err := r.port.Open("", 0)
		if err != nil {
			r.t.Fatalf("the port is not free at once: %v", err)
		}
		time.Sleep(time.Minute)
		_ = r.Act(serialport.Reconnect)
		if synctest.Wait(); r.Session(monitor.Session{}).State != "busy" {
			r.t.Errorf("while another has it: %+v", r.Session(monitor.Session{}))
		}
		_ = flasher.Close()
		r.after(time.Second, "echoing")
		_ = r.Act(serialport.Reconnect) // of an open port
		r.after(0, "echoing")
		r.echoes()
		if err := r.Act("flash"); err == nil {
			r.t.Error("an unknown action was taken")
		}
	})
}

func TestStall(t *testing.T) {
	withRig(t, func(r *rig) {
		r.port.Stall()
		r.port.Send([]byte("hello"))
		r.after(1900*time.Millisecond, "echoing")
		if why := r.after(500*time.Millisecond, "dropped"); !strings.Contains(why, "stopped reading") {
			r.t.Errorf("the reason is %q", why)
		}
		r.port.Plug()
		r.after(time.Second, "echoing")
		r.echoes()
	})
}

func TestFlood(t *testing.T) {
	withRig(t, func(r *rig) {
		for range 3 { // bursts are only slowed
			r.port.Send(make([]byte, 2*maxRate))
			if r.after(5*time.Second, "echoing"); len(r.port.Take()) != 2*maxRate {
				r.t.Fatal("some of a burst was lost")
			}
		}
		r.port.Send(make([]byte, 100*maxRate))
		if why := r.after(2500*time.Millisecond, "dropped"); !strings.Contains(why, "floods") || len(r.port.Take()) > 5*maxRate {
			r.t.Errorf("the reason is %q, or too much was read", why)
		}
		r.after(time.Second, "echoing")
	})
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]serialport.Address{
		"COM3 57600": {"COM3", 57600}, "com12": {"COM12", 9600}, `\\.\COM10 300`: {"COM10", 300}, "COM4:": {"COM4", 9600}, `\\\\.\\COM11`: {"COM11", 9600},
		"/dev/ttyACM0\t250000 x": {"/dev/ttyACM0", 250000}, `"/dev/cu.My Desk" 1200`: {"/dev/cu.My Desk", 1200},
		"": {}, `""`: {}, "COM3 fast": {}, "COM3 0": {}, "COM3 115,200": {}, "COM 3": {},
	} {
		if got, _, err := serialport.ParseAddress(text, 9600); got != want || (err != nil) != (want.Name == "") {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}
