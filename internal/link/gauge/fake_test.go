package gauge

import (
	"context"
	"encoding/binary"
	"maps"
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/udp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Messages are made by hand, never by the codec.
const (
	serverAnnounce = "\x41\x59\x00\x01\x00\x01\x00\x08"
	clientAnnounce = "\x41\x59\x00\x01\x00\x02\x00\x08"
	stateHeader    = "\x41\x59\x00\x01\x10\x01\x00\x88"
)

func input(flags uint32, values ...float64) string {
	b := binary.BigEndian.AppendUint32([]byte{0x41, 0x59, 0, 1, 0x20, 1, 0, byte(12 + 8*len(values))}, flags)
	for _, v := range values {
		b = binary.BigEndian.AppendUint64(b, math.Float64bits(v))
	}
	return string(b)
}

func stage(v float64) string { return input(0x100, 0, 0, 0, 0, 0, 0, 0, 0, v) }

func stateValues(t *testing.T, message string) (values [16]float64) {
	t.Helper()
	body, ok := strings.CutPrefix(message, stateHeader)
	if n, err := binary.Decode([]byte(body), binary.BigEndian, values[:]); !ok || err != nil || n != len(body) {
		t.Fatalf("not a state: %x", message)
	}
	return values
}

func load(t *testing.T, sets ...string) *settings.Settings {
	t.Helper()
	s, err := settings.Load(Keys, "", sets)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type datagram struct {
	peer netip.AddrPort
	data string
	at   time.Duration
	err  error
}

// rig runs a link between a fake socket and a fake host, in a synctest bubble.
type rig struct {
	*Link
	t      *testing.T
	start  time.Time
	inbox  chan datagram
	closed chan struct{}

	lock     sync.Mutex
	sent     []datagram
	posted   []string
	signals  map[string]float64
	grounded bool
	vessel   string
	loads    uint64
	piloted  bool
	postErr  error
	sendErr  error
	machine  []udp.Subnet
}

// withRig runs test against a link that has --lan, on a machine at 192.168.1.2/24.
func withRig(t *testing.T, sets []string, test func(*rig)) {
	t.Helper()
	c, err := readConfig(load(t, sets...), true)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, start: time.Now(), inbox: make(chan datagram), closed: make(chan struct{})}
		r.machine = []udp.Subnet{{Prefix: netip.MustParsePrefix("127.0.0.1/8"), Broadcast: false}, {Prefix: netip.MustParsePrefix("192.168.1.2/24"), Broadcast: true}}
		r.Link = newLink(r, c, r.listSubnets)
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { r.serve(ctx, &target{latest: r.latest, post: r.post, centre: r.centre}) })
		defer running.Wait()
		defer cancel()
		synctest.Wait()
		test(r)
	})
}

func (r *rig) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	select {
	case d := <-r.inbox:
		return copy(b, d.data), d.peer, d.err
	case <-r.closed:
		return 0, netip.AddrPort{}, net.ErrClosed
	}
}

func (r *rig) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (n int, err error) {
	r.with(func() {
		if err = r.sendErr; err == nil {
			r.sent = append(r.sent, datagram{peer: to, data: string(b), at: time.Since(r.start)})
		}
	})
	return len(b), err
}

func (r *rig) Close() error {
	close(r.closed)
	return nil
}

func (r *rig) listSubnets() (s []udp.Subnet, _ error) {
	r.with(func() { s = slices.Clone(r.machine) })
	return s, nil
}

func (r *rig) latest(f *host.Frame) {
	r.with(func() {
		f.Flying, f.Values = !r.grounded, nil
		f.Vessel, f.Loads, f.Piloted = r.vessel, r.loads, r.piloted
		for _, name := range stateSignals() {
			f.Values = append(f.Values, signal.Num(r.signals[name]))
		}
	})
}

func (r *rig) post(commands ...sim.Command) (err error) {
	r.with(func() {
		if err = r.postErr; err == nil {
			for _, c := range commands {
				r.posted = append(r.posted, strings.TrimPrefix(c.Name, "control.")+"="+c.Value.String())
			}
		}
	})
	return err
}

func (r *rig) centre(c sim.Command) {
	r.with(func() { r.posted = append(r.posted, "centre "+c.Vessel+" "+c.Name) })
}

func (r *rig) with(f func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	f()
}

func (r *rig) deliver(from, data string) {
	r.inbox <- datagram{peer: netip.MustParseAddrPort(from), data: data}
	synctest.Wait()
}

func (r *rig) sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// stream delivers data at 50 Hz.
func (r *rig) stream(from, data string, d time.Duration) {
	const period = 20 * time.Millisecond
	for range d / period {
		r.deliver(from, data)
		r.sleep(period)
	}
}

// takeSent returns the messages that start with prefix, and forgets all.
func (r *rig) takeSent(prefix string) (sent []datagram) {
	r.with(func() { sent, r.sent = r.sent, nil })
	return slices.DeleteFunc(sent, func(d datagram) bool { return !strings.HasPrefix(d.data, prefix) })
}

func (r *rig) wantSent(prefix, want string) {
	r.t.Helper()
	var got []string
	for _, d := range r.takeSent(prefix) {
		got = append(got, d.peer.String()+"@"+d.at.String())
	}
	if strings.Join(got, " ") != want {
		r.t.Errorf("sent to %v; want [%s]", got, want)
	}
}

func (r *rig) takePosted() (posted []string) {
	r.with(func() { posted, r.posted = r.posted, nil })
	return posted
}

func (r *rig) wantPosted(when, want string) {
	r.t.Helper()
	r.sleep(postPeriod)
	if got := strings.Join(r.takePosted(), " "); got != want {
		r.t.Errorf("%s: posted %q; want %q", when, got, want)
	}
}

type counts = map[string]uint64

func (r *rig) wantErrors(want counts) {
	r.t.Helper()
	if got := r.Status().Errors; !maps.Equal(got, want) {
		r.t.Errorf("errors %v; want %v", got, want)
	}
}
