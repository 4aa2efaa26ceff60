package dis

import (
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

func processorTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

// BenchmarkForward10000 runs an exercise of 10,000 entities at 5 Hz, one PDU a datagram, through a link
// to a channel's socket over loopback, with a scene 50 times a second. An op is one second. The share
// of a core includes the sender's and the channel's. Run it with -cpu 1.
func BenchmarkForward10000(b *testing.B) {
	const entities, hertz, steps = 10000, 5, 500 // steps a second
	listen := func(o udp.Options) *udp.Port {
		p, err := udp.Open(o)
		if err != nil {
			b.Fatal(err)
		}
		return p
	}
	l, channel := openLink(b, "dis.listen=127.0.0.1:0"), listen(udp.Options{Listen: udp.Loopback(0)})
	toChannel, toLink := listen(udp.Options{Send: []udp.Address{channel.Addr()}}), listen(udp.Options{Send: []udp.Address{l.config.port.Listen}})
	var arrived atomic.Int64
	var reader sync.WaitGroup
	reader.Go(func() { channel.Serve(func(b []byte, _ netip.AddrPort) { arrived.Add(int64(len(b) / 144)) }) })
	l.Forward(func(b []byte) { _ = toChannel.Send(b) }, toChannel.Destinations())
	stop := start(b, l)
	defer func() { stop(); channel.Close(); toChannel.Close(); toLink.Close(); reader.Wait() }()

	e, scene := remote(0, 0), ig.Scene{}
	e.Velocity, e.Spin = wire.Vector{100}, wire.Vector{2: 0.1}
	var pdu []byte
	var sent int64
	began, used, due := time.Now(), processorTime(), time.Duration(0)
	for b.Loop() {
		for step := range steps {
			e.Time, e.Position[0] = wire.StampAt(due), 100*due.Seconds()
			for range entities * hertz / steps {
				e.ID.Number = uint16(sent % entities)
				pdu = e.Append(pdu[:0])
				_ = toLink.Send(pdu) // a failure shows as a loss
				sent++
			}
			if step%(steps/50) == 0 {
				scene.Models = scene.Models[:0]
				l.Supply(&scene, time.Now())
				l.Show(&scene)
			}
			due += time.Second / steps
			time.Sleep(time.Until(began.Add(due)))
			runtime.Gosched() // a sender that has fallen behind must not keep the one core to itself
		}
	}
	for wait := 0; arrived.Load() < sent && wait < 200; wait++ {
		time.Sleep(10 * time.Millisecond)
	}
	b.ReportMetric(float64(sent-arrived.Load()), "lost")
	b.ReportMetric(float64(sent)/b.Elapsed().Seconds(), "PDUs/s")
	b.ReportMetric(float64(processorTime()-used)/float64(due), "cores")
}
