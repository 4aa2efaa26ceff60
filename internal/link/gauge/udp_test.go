package gauge

import (
	"maps"
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// client is a real socket that speaks in hand-made bytes.
type client struct {
	t      *testing.T
	conn   *net.UDPConn
	server netip.AddrPort // the source of the last datagram
}

func newClient(t *testing.T, addr string) *client {
	t.Helper()
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(addr)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	return &client{t: t, conn: conn}
}

func (c *client) write(data string) {
	c.t.Helper()
	if _, err := c.conn.WriteToUDPAddrPort([]byte(data), c.server); err != nil {
		c.t.Fatal(err)
	}
}

// read skips to the next message that starts with prefix.
func (c *client) read(prefix string) string {
	c.t.Helper()
	for buf := make([]byte, 1500); ; {
		n, from, err := c.conn.ReadFromUDPAddrPort(buf)
		if err != nil {
			c.t.Fatal(err)
		}
		if data := string(buf[:n]); strings.HasPrefix(data, prefix) {
			c.server = from
			return data
		}
	}
}

func (c *client) state() [16]float64 { return stateValues(c.t, c.read(stateHeader)) }

// setThrottle returns once the state shows it, and so all that was sent before it has arrived.
func (c *client) setThrottle(percent float64) {
	c.t.Helper()
	c.write(input(0x8, 0, 0, 0, percent))
	for got := math.NaN(); got != percent; {
		got = c.state()[7]
	}
}

func startLink(t *testing.T, scenario string, lan bool, sets ...string) (*Link, *host.Host) {
	t.Helper()
	l, err := Listen(load(t, sets...), lan)
	if err != nil {
		t.Fatal(err)
	}
	return l, hosttest.Start(t, scenario, l)
}

// connect starts a link on loopback, and a client that finds it by its first announce.
func connect(t *testing.T, scenario string) (*client, *Link, *host.Host) {
	t.Helper()
	c := newClient(t, "127.0.0.1:0")
	l, h := startLink(t, scenario, false, "gauge.listen=127.0.0.1:0", "gauge.send="+c.conn.LocalAddr().String())
	if got := c.read(""); got != serverAnnounce || c.server != l.Addr() {
		t.Fatalf("first heard %x from %v; the link is at %v", got, c.server, l.Addr())
	}
	c.write(clientAnnounce)
	return c, l, h
}

func read(t *testing.T, h *host.Host, name string) (value signal.Value) {
	t.Helper()
	h.View(func(v sim.View) {
		signals, err := v.Signals("active")
		if err != nil {
			t.Error(err)
		}
		value = signals[name]
	})
	return value
}

func TestBindingsMatchTheCatalogue(t *testing.T) {
	catalogue := map[string]signal.Info{}
	hosttest.Start(t, "pad").View(func(v sim.View) {
		infos, err := v.Catalog("active")
		if err != nil {
			t.Error(err)
		}
		for _, info := range infos {
			catalogue[info.Name] = info
		}
	})
	units := map[wire.Field]string{
		wire.Airspeed: "m/s", wire.Altitude: "m", wire.VerticalSpeed: "m/s", wire.Pitch: "deg", wire.Roll: "deg", wire.Heading: "deg",
	}
	var fields [wire.NumFields]int
	var controls [wire.NumControls]int
	for _, b := range bindings {
		info := catalogue[b.signal]
		ok := map[coding]bool{
			plain:   info.Kind == signal.Number && info.Unit == units[b.state],
			axis:    info.Kind == signal.Number && info.Min == -1 && info.Max == 1,
			percent: info.Kind == signal.Number && info.Min == 0 && info.Max == 1,
			share:   info.Kind == signal.Number && catalogue[b.whole].Kind == signal.Number,
			toggle:  info.Kind == signal.Bool,
			button:  info.Kind == signal.Event,
		}[b.coding]
		if !ok || b.input != none && !info.Control {
			t.Errorf("%+v does not fit %+v", b, info)
		}
		if b.state != none {
			fields[b.state]++
		}
		if b.input != none {
			controls[b.input]++
		}
	}
	if slices.ContainsFunc(append(fields[:], controls[:]...), func(n int) bool { return n != 1 }) {
		t.Errorf("each place must be bound once: state %v, input %v", fields, controls)
	}
}

func TestLaunchOverUDP(t *testing.T) {
	c, _, h := connect(t, "pad")
	if s := c.state(); math.Abs(s[4]-90) > 0.01 || s[12] != 100 || s[13] != 100 {
		t.Errorf("not a full rocket, upright: %v", s)
	}
	before := read(t, h, "vessel.stage").Num
	c.write(stage(0))
	// A panel that streams everything, with the button held until the rocket climbs.
	for s := c.state(); s[3] < 5 || s[12] == 100; s = c.state() {
		c.write(input(0x1ff, 0, 0, 0, 100, 1, 70, 100, 1, 1))
	}
	if s := c.state(); [5]float64(s[7:12]) != [5]float64{100, 1, 70, 100, 1} {
		t.Errorf("the switches read %v", s[7:12])
	}
	if after := read(t, h, "vessel.stage").Num; after != before-1 {
		t.Errorf("stage %v became %v", before, after)
	}
}

func TestStickTakesTheVesselFromTheAutopilot(t *testing.T) {
	c, _, h := connect(t, "orbit")
	c.state()
	if pilot := read(t, h, "control.pilot").Text; pilot != "ascent" {
		t.Fatalf("watching changed the pilot to %q", pilot)
	}
	c.write("\x41\x59\x00\x01\x20\x01\x00\x14" + "\x00\x00\x00\x01" + "\xbf\xd0\x00\x00\x00\x00\x00\x00")
	for read(t, h, "control.pilot").Text != "none" {
		c.state()
	}
	if pitch := read(t, h, "control.pitch").Num; pitch != -0.25 {
		t.Errorf("pitch is %v", pitch)
	}
}

func TestBadDatagramsAndAVanishedClient(t *testing.T) {
	c, l, h := connect(t, "pad")
	gone := newClient(t, "127.0.0.1:0")
	gone.server = l.Addr()
	gone.write(clientAnnounce)
	gone.state()
	_ = gone.conn.Close()
	want := counts{}
	for cause, datagrams := range badDatagrams {
		for _, d := range datagrams {
			c.write(d)
			want[cause]++
		}
	}
	c.setThrottle(25)
	c.setThrottle(75)
	s := l.Status()
	delete(s.Errors, "read") // some systems report the vanished client
	if !maps.Equal(s.Errors, want) || s.Clients != 2 || read(t, h, "control.pitch").Num != 0 {
		t.Errorf("status %+v, pitch %v; want errors %v", s, read(t, h, "control.pitch"), want)
	}
}

func TestListen(t *testing.T) {
	if l, err := Listen(load(t, "gauge.listen=Off"), false); l != nil || err != nil {
		t.Errorf("off gave %v, %v", l, err)
	}
	first, err := Listen(load(t, "gauge.listen=127.0.0.1:0"), false)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = first.Close() }()
	_, err = Listen(load(t, "gauge.listen="+first.Addr().String()), false)
	if err == nil || !strings.Contains(err.Error(), "gauge.listen") || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a busy port gave %v", err)
	}
}
