package gauge

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/internal/host"
)

const (
	tablet = "192.168.1.7:5000"
	panel  = "192.168.1.8:6000"
	ms     = time.Millisecond
)

// badDatagrams each earn the count that they are filed under, and nothing else.
var badDatagrams = map[string][]string{
	"short":     {"", clientAnnounce[:7], input(0x8, 0.5), input(1, 0.5)[:19]},
	"long":      {clientAnnounce + "x", input(1, 0.5) + strings.Repeat("x", 9000)},
	"foreign":   {"M-SEARCH * HTTP/1.1\r\n"},
	"version":   {"\x41\x59\x00\x02\x00\x02\x00\x08"},
	"type":      {"\x41\x59\x00\x01\x00\x03\x00\x08", stateHeader + strings.Repeat("\x00", 128)},
	"flags":     {input(0x201, 0.5)},
	"nonFinite": {input(0xf, 0.5, 0.5, math.NaN(), 50), input(1, math.Inf(1))},
}

func TestAnnouncesFollowTheSubnets(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver("192.168.1.2:37868", serverAnnounce) // its own, heard back
		r.sleep(6 * time.Second)
		r.wantSent("", "192.168.1.255:37868@0s 192.168.1.255:37868@5s")
		if s := r.Status(); s.Clients != 0 || s.PacketsIn != 0 || s.PacketsOut != 2 || s.BytesOut != 16 {
			r.t.Errorf("status %+v", s)
		}
		r.with(func() { r.machine[1].Prefix = netip.MustParsePrefix("10.1.2.3/22") })
		r.sleep(4 * time.Second)
		r.wantSent(serverAnnounce, "10.1.3.255:37868@10s")
		r.wantErrors(nil)
		r.deliver(tablet, clientAnnounce)
		r.wantErrors(counts{"subnet": 1})
	})
}

func TestStateEvery120msDuringFlightOnly(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver(tablet, clientAnnounce)
		r.deliver("[::ffff:192.168.1.7]:5000", clientAnnounce) // the same client
		r.deliver(panel, input(1, 0.5))                        // it has not asked for state
		r.sleep(250 * ms)
		r.with(func() { r.grounded = true })
		r.sleep(time.Hour)
		r.with(func() { r.grounded = false })
		r.sleep(120 * ms)
		r.wantSent(stateHeader, tablet+"@120ms "+tablet+"@240ms "+tablet+"@1h0m0.36s")
	})
}

func TestStateValues(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver(tablet, clientAnnounce)
		for _, tc := range []struct {
			signals map[string]float64
			want    [16]float64
		}{
			{map[string]float64{
				"flight.ias": 128, "flight.mach": 0.5, "flight.altitude": 1024, "flight.verticalSpeed": -3,
				"flight.pitch": 45, "flight.roll": -10, "flight.heading": 270, "control.throttle": 0.75,
				"control.sas": 1, "control.brakes": 1,
				"resource.LiquidFuel.amount": 90, "resource.LiquidFuel.max": 180,
				"resource.Oxidizer.amount": 55, "resource.Oxidizer.max": 220,
				"resource.MonoPropellant.amount": 1, "resource.MonoPropellant.max": 8,
				"resource.ElectricCharge.amount": 50, "resource.ElectricCharge.max": 50,
			}, [16]float64{128, 0.5, 1024, -3, 45, -10, 270, 75, 1, 100, 100, -1, 50, 25, 12.5, 100}},
			{
				map[string]float64{"flight.mach": math.Inf(1), "flight.ias": math.NaN(), "control.gear": 1, "control.sas": 1},
				[16]float64{8: 1, 9: 70, 10: 90, 11: -1},
			},
			{map[string]float64{"control.rcs": 1}, [16]float64{8: -1, 9: 100, 10: 90, 11: 1}},
		} {
			r.with(func() { r.signals = tc.signals })
			r.sleep(120 * ms)
			if got := stateValues(r.t, r.takeSent(stateHeader)[0].data); got != tc.want {
				r.t.Errorf("got %v; want %v", got, tc.want)
			}
		}
	})
}

func TestInputActsUnderItsFlags(t *testing.T) {
	all := []float64{0.25, -0.5, 1, 80, 1, 70, 90, -1, 1}
	for bit, want := range strings.Fields("pitch=0.25 roll=-0.5 yaw=1 throttle=0.8 sas=true gear=true brakes=false rcs=false stage=true") {
		withRig(t, nil, func(r *rig) {
			r.deliver(panel, input(0, all...))
			r.deliver(panel, input(1<<bit, all...))
			r.wantPosted("one flag", want)
			r.wantErrors(nil)
		})
	}
}

func TestValuesOutOfRange(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver(panel, input(0x7f, 1.02, -300, 0, -1, 0, 1, 100))
		r.wantPosted("out of range", "pitch=1 roll=-1 yaw=0 throttle=0 brakes=true")
		r.wantErrors(counts{"clamped": 3, "switch": 2})
	})
}

func TestStreamedValueActsOnlyWhenItMoves(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.stream(panel, input(0x9, 0, 0, 0, 80), 5*time.Second)
		r.wantPosted("idle", "pitch=0 throttle=0.8 pitch=0 throttle=0.8")
		r.stream(panel, input(0x9, 0.5, 0, 0, 80), 5*time.Second)
		r.wantPosted("stick moved", "pitch=0.5 pitch=0.5")
		r.deliver(tablet, input(0x1, 0.5))
		r.wantPosted("another sender", "pitch=0.5")
		r.sleep(time.Second)
		r.deliver(panel, input(0x9, 0.5, 0, 0, 80))
		r.wantPosted("after a pause", "pitch=0.5 throttle=0.8")
	})
}

func TestStageFiresOncePerPress(t *testing.T) {
	for name, tc := range map[string]struct {
		act  func(*rig)
		want int
	}{
		"never pressed":       {func(r *rig) { r.stream(panel, stage(0), time.Second); r.deliver(panel, stage(-1)) }, 0},
		"held from the start": {func(r *rig) { r.stream(panel, stage(1), 10*time.Second) }, 1},
		"streamed, pressed twice": {func(r *rig) {
			for _, v := range []float64{0, 1, 0, 100, -1} {
				r.stream(panel, stage(v), 60*ms)
			}
		}, 2},
		"held through a stall": {func(r *rig) {
			r.deliver(panel, stage(0))
			r.stream(panel, stage(1), time.Second)
			r.sleep(1900 * ms)
			r.stream(panel, stage(1), time.Second)
		}, 1},
		"held, between packets for the stick": {func(r *rig) {
			for range 50 {
				r.stream(panel, stage(1), 20*ms)
				r.stream(panel, input(0), 20*ms)
			}
		}, 1},
		"a packet per press": {func(r *rig) {
			for range 3 {
				r.deliver(panel, stage(1))
				r.sleep(250 * ms)
			}
		}, 3},
		"a duplicated packet": {func(r *rig) { r.deliver(panel, stage(1)); r.deliver(panel, stage(1)) }, 1},
		"a lost release": {func(r *rig) {
			r.deliver(panel, stage(0))
			r.deliver(panel, stage(1))
			r.sleep(2 * time.Second)
			r.deliver(panel, stage(1))
		}, 2},
		"three presses at once": {func(r *rig) {
			for _, v := range []float64{1, 0, 1, 0, 1} {
				r.deliver(panel, stage(v))
			}
		}, 3},
		"held on one panel, idle on another": {func(r *rig) {
			for range 50 {
				r.deliver(tablet, stage(0))
				r.stream(panel, stage(1), 20*ms)
			}
		}, 1},
	} {
		withRig(t, nil, func(r *rig) {
			tc.act(r)
			r.sleep(time.Second)
			r.wantPosted(name, strings.TrimSpace(strings.Repeat("stage=true ", tc.want)))
		})
	}
}

func TestBadDatagramsChangeNothing(t *testing.T) {
	for want, datagrams := range badDatagrams {
		withRig(t, nil, func(r *rig) {
			for _, d := range datagrams {
				r.deliver(panel, d)
			}
			r.sleep(time.Second)
			r.wantPosted(want, "")
			r.wantSent(stateHeader, "")
			r.wantErrors(counts{want: uint64(len(datagrams))})
		})
	}
}

func TestServesOnlyItsOwnSubnets(t *testing.T) {
	withRig(t, []string{"gauge.allow=10.8.0.0/24"}, func(r *rig) {
		r.deliver("10.9.0.5:1", clientAnnounce)
		r.deliver("10.9.0.5:1", input(1, 1))
		r.deliver("10.8.0.5:1", clientAnnounce)
		r.sleep(120 * ms)
		r.wantSent(stateHeader, "10.8.0.5:1@120ms")
		r.wantPosted("from outside", "")
		r.wantErrors(counts{"subnet": 2})
	})
}

func (r *rig) isClient(addr string) bool {
	return slices.Contains(r.appendClients(nil), netip.MustParseAddrPort(addr))
}

func TestEvictsTheLongestSilentOnlyWhenFull(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		client := func(i int) string { return fmt.Sprintf("192.168.1.%d:%d", 10+i%100, 1000+i) }
		for i := range tableSize {
			r.deliver(client(i), clientAnnounce)
			r.sleep(ms)
		}
		r.wantErrors(nil)
		r.deliver(client(0), clientAnnounce)
		r.deliver(client(1), input(0))
		r.deliver(client(2), "rubbish is no sign of life")
		r.deliver(tablet, clientAnnounce)
		for i := range tableSize {
			if r.isClient(client(i)) != (i != 2) {
				r.t.Errorf("client %d: kept is %v", i, i == 2)
			}
		}
		if !r.isClient(tablet) || r.Status().Clients != tableSize {
			r.t.Errorf("no room was made: %+v", r.Status())
		}
		r.wantErrors(counts{"evicted": 1, "foreign": 1})
	})
}

func TestASocketPerPacketEvictsNoOtherGauge(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver(tablet, clientAnnounce)
		r.sleep(ms)
		for port := range 4 * tableSize {
			r.deliver(fmt.Sprint("192.168.1.7:", 10000+port), input(0))
			r.deliver(fmt.Sprint("192.168.1.9:", 10000+port), clientAnnounce)
		}
		if !r.isClient(tablet) {
			r.t.Error("the tablet was evicted")
		}
	})
}

func TestTableStaysBoundedAndIndexed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tab table[int]
		machines, now := rapid.IntRange(1, 5).Draw(t, "machines"), time.Unix(0, 0)
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 2000), 600, 600).Draw(t, "senders") {
			now = now.Add(ms)
			addr := netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(n % machines)}), uint16(n))
			_, known := tab.index[addr]
			full := len(tab.rows) == tableSize
			v, evicted := tab.admit(addr, now)
			if evicted != (full && !known) || known && *v != n+1 || !known && *v != 0 || len(tab.index) != len(tab.rows) {
				t.Fatalf("%v: value %d, evicted %v, known %v, full %v", addr, *v, evicted, known, full)
			}
			*v = n + 1
		}
	})
}

func TestFloodStarvesNobody(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.deliver(tablet, clientAnnounce)
		for i := range 10000 { // one second at 10 kHz
			r.deliver(panel, input(1, float64(i)/10000))
			if i == 5000 {
				r.deliver(tablet, input(0x8, 0, 0, 0, 50))
			}
			r.sleep(100 * time.Microsecond)
		}
		if posted := r.takePosted(); len(posted) > 102 || !slices.Contains(posted, "throttle=0.5") {
			r.t.Errorf("posted %d: %v", len(posted), posted)
		}
		if n := len(r.takeSent(stateHeader)); n != 8 {
			r.t.Errorf("%d states in a second", n)
		}
		// The burst, and the 1999.8 earned by the last packet at 0.9999 s.
		r.wantErrors(counts{"rate": 10000 - 1000 - 1999})
	})
}

func TestBusyHostGetsTheNewestInputLater(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		r.with(func() { r.postErr = host.ErrBusy })
		r.deliver(panel, input(1, 0.25))
		r.deliver(panel, stage(1))
		r.sleep(25 * ms)
		r.deliver(panel, input(1, 0.5))
		r.with(func() { r.postErr = nil })
		r.wantPosted("once free", "pitch=0.5 stage=true")
		r.wantErrors(counts{"busy": 3})
	})
}

func TestSocketErrorsDoNotEndTheLink(t *testing.T) {
	withRig(t, nil, func(r *rig) {
		// Windows' WSAEMSGSIZE, WSAENETRESET and WSAECONNRESET.
		for _, errno := range []syscall.Errno{10040, 10052, 10054} {
			r.inbox <- datagram{data: input(1, 1), err: &net.OpError{Op: "read", Err: errno}}
		}
		r.deliver(tablet, clientAnnounce)
		r.with(func() { r.sendErr = errors.New("network is unreachable") })
		r.sleep(120 * ms)
		r.with(func() { r.sendErr = nil })
		r.sleep(120 * ms)
		r.wantSent(stateHeader, tablet+"@240ms")
		r.wantPosted("failed reads", "")
		r.wantErrors(counts{"read": 3, "send": 1})

		start := time.Now()
		for range failuresBeforeRest + 11 {
			r.inbox <- datagram{err: errors.New("broken for good")}
		}
		if rested := time.Since(start); rested != 10*readRest {
			r.t.Errorf("a broken socket was given %v of rest", rested)
		}
	})
}

func TestReceiveAllocatesNothing(t *testing.T) {
	l := newLink(nil, config{listen: netip.MustParseAddrPort("127.0.0.1:1")}, nil)
	from := netip.MustParseAddrPort("127.0.0.1:2")
	datagrams := [][]byte{[]byte(clientAnnounce), []byte(input(1, 0.5)), []byte(input(1, math.NaN())), []byte("rubbish")}
	if n := testing.AllocsPerRun(100, func() {
		for _, d := range datagrams {
			l.receive(d, from, time.Now())
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkReceiveInput(b *testing.B) {
	l := newLink(nil, config{listen: netip.MustParseAddrPort("127.0.0.1:1")}, nil)
	from, now := netip.MustParseAddrPort("127.0.0.1:2"), time.Now()
	d := []byte(input(0x1ff, 0.25, -0.5, 1, 80, 1, 70, 90, -1, 0))
	for b.Loop() {
		now = now.Add(ms)
		l.receive(d, from, now)
	}
}
