package uart2

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport/serialtest"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

type payload = wire.Writer

func load(tb testing.TB, ini string) *settings.Settings {
	tb.Helper()
	file := filepath.Join(tb.TempDir(), "gantry.ini")
	if err := os.WriteFile(file, []byte(ini), 0o600); err != nil {
		tb.Fatal(err)
	}
	s, err := settings.Load(Keys, file, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// rig is a world with two ports, A and B.
type rig struct {
	*Link
	t    *testing.T
	host *host.Host
	a, b *device

	mu   sync.Mutex
	told string
}

func withDevices(t *testing.T, scenario, ini string, test func(*rig)) {
	s := load(t, "uart2 A\nuart2 B\n"+ini)
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		r.a, r.b = &device{rig: r, Port: serialtest.New()}, &device{rig: r, Port: serialtest.New(), index: 1}
		var err error
		r.Link, err = newLink(s, func(m string) { r.mu.Lock(); r.told += m + "\n"; r.mu.Unlock() }, func(name string, baud int) (io.ReadWriteCloser, error) {
			return map[string]*device{"A": r.a, "B": r.b}[name].Open(name, baud)
		})
		if err != nil {
			t.Fatal(err)
		}
		r.host = hosttest.Start(t, scenario, r.Link)
		synctest.Wait()
		test(r)
	})
}

func (r *rig) read(name string) (v signal.Value) {
	r.host.View(func(view sim.View) { v, _ = view.Read("", name) })
	return v
}

func (r *rig) expect(pairs string) {
	r.t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		if name, want, _ := strings.Cut(pair, "="); r.read(name).String() != want {
			r.t.Errorf("%s is %v; want %s", name, r.read(name), want)
		}
	}
}

func (r *rig) set(vessel, name, value string) {
	r.t.Helper()
	if err := r.host.Do(r.t.Context(), sim.Command{Vessel: vessel, Name: name, Value: signal.Str(value)}); err != nil {
		r.t.Fatal(err)
	}
}

type device struct {
	*rig
	*serialtest.Port
	index             int
	session, sequence uint32
	largest           int // frame received
}

func (d *device) frame(t wire.Type, flags wire.Flags, p payload) []byte {
	d.sequence++
	return new(wire.Encoder).Encode(wire.Packet{Header: wire.Header{Major: 2, Flags: flags, Type: t, Session: d.session, Sequence: d.sequence}, Payload: p})
}

func (d *device) packets() (all []wire.Packet) {
	synctest.Wait()
	s := wire.Scanner{Limit: wire.MaxFrame}
	for data := d.Take(); len(data) > 0; {
		var found wire.Found
		if found, data = s.Next(data); found.Fault != nil || found.Wire == nil {
			d.t.Fatalf("a bad frame: %v", found.Fault)
		}
		all, d.largest = append(all, wire.Packet{Header: found.Packet.Header, Payload: bytes.Clone(found.Packet.Payload)}), max(d.largest, wire.Overhead+len(found.Packet.Payload))
	}
	return all
}

// heard describes what has come, a line each, but for heartbeats and pings.
func (d *device) heard() string {
	var lines []string
	for _, p := range d.packets() {
		if p.Type != wire.Heartbeat && p.Type != wire.Ping {
			lines = append(lines, wire.Describe(p, func(uint16) string { return "" }))
		}
	}
	return strings.Join(lines, "\n")
}

// ask sends a message that wants an ACK, and checks the answer.
func (d *device) ask(t wire.Type, p payload, want string) {
	d.t.Helper()
	d.Send(d.frame(t, wire.WantsAck, p))
	if got := d.heard(); got != want {
		d.t.Errorf("%v % X:\n got %s\nwant %s", t, []byte(p), got, want)
	}
}

func helloOf(name string, frameSize uint16) payload {
	return payload{}.U8(2).U8(1).U16(frameSize).U32(7).Str(name).Str("cab")
}

func (d *device) hello(frameSize uint16) {
	d.t.Helper()
	d.packets()
	d.Send(d.frame(wire.Hello, 0, helloOf("desk", frameSize)))
	got := d.packets()
	if len(got) != 1 || got[0].Type != wire.Welcome || got[0].Session == 0 {
		d.t.Fatalf("HELLO was answered with %v", got)
	}
	d.session = got[0].Session
}

func names(list ...string) payload {
	p := payload{}.U32(1).U8(uint8(len(list)))
	for _, name := range list {
		p = p.Str(name)
	}
	return p
}

// join makes a ready session in which the names have the handles from 1.
func (d *device) join(list ...string) {
	d.t.Helper()
	d.hello(0)
	d.Send(d.frame(wire.ResolveSymbols, 0, names(list...)))
	if d.Send(d.frame(wire.DeviceReady, 0, nil)); strings.Contains(d.heard(), "handle=0") {
		d.t.Fatalf("one of %v is unknown", list)
	}
}

func (d *device) control(handle uint16, value float64, want string) {
	d.t.Helper()
	d.ask(wire.ControlSet, payload{}.U16(handle).U32(d.sequence).F32(value).U32(0), want)
}

func event(tx uint32, handle uint16, action uint8, value float64) payload {
	return payload{}.U32(tx).U16(handle).U8(action).F32(value).F32(0).U32(0)
}

func subscription(handle uint16, mode uint8, period uint16, deadBand float64) payload {
	return payload{}.U32(1).U8(1).U16(handle).U8(mode).U16(period).F32(deadBand)
}

// live sends heartbeats for a time.
func (d *device) live(span time.Duration) {
	for range span / (100 * time.Millisecond) {
		d.Send(d.frame(wire.Heartbeat, 0, nil))
		time.Sleep(100 * time.Millisecond)
	}
	synctest.Wait()
}

func (d *device) is(state, cause string) monitor.Session {
	d.t.Helper()
	synctest.Wait()
	s := d.Status()
	if s.Sessions[d.index].State != state || cause != "" && s.Errors[cause] == 0 {
		d.t.Fatalf("the link is %+v; want %s, %s", s, state, cause)
	}
	return s.Sessions[d.index]
}
