package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// processorTime sums a process's threads' time on a processor, which other work on the machine does not inflate.
func (d *daemon) processorTime(b *testing.B) (sum time.Duration) {
	paths, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", d.Process.Pid))
	if err != nil || paths == nil {
		b.Skip("this system does not tell a thread's processor time")
	}
	for _, path := range paths {
		var nanoseconds time.Duration
		text, _ := os.ReadFile(path) // a thread may have ended
		_, _ = fmt.Sscan(string(text), &nanoseconds)
		sum += nanoseconds
	}
	return sum
}

// BenchmarkIdleArena is an arena whose last player has left. The target is 1 % of a core.
func BenchmarkIdleArena(b *testing.B) {
	if testing.Short() {
		b.Skip("it waits 6 s for the arena to empty")
	}
	dir := b.TempDir()
	d := startDaemon(b, dir, arenaArguments()...)
	d.await(b, "Universe: ")
	p, err := logIn(b.Context(), d.await(b, "Arena: "), "ada")
	check(b, err)
	check(b, p.takeOff())
	time.Sleep(time.Second)
	p.Close()
	time.Sleep(5 * time.Second) // for its ship and the sparring bots' to go
	before := d.processorTime(b)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*(d.processorTime(b)-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(0, "ns/op")
}

func crowdedMap() []byte {
	const side = 10000
	random := rand.New(rand.NewPCG(1, 1))
	text := fmt.Appendf(nil, `<Universe Name="Crowd"><Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#0000FF"/><Galaxy Name="Home">
		<Region Left="-%d" Top="-%[1]d" Right="%[1]d" Bottom="%[1]d" Spawn="true"/>`, side)
	for i := range 10000 {
		kind, more := "Meteoroid", ""
		if i%100 == 0 {
			kind, more = "Planet", ` Gravity="0.3"`
		}
		text = fmt.Appendf(text, `<%s Name="unit%d" PositionX="%d" PositionY="%d"%s><Orbit Distance="200" Period="3000"/></%[1]s>`,
			kind, i, random.IntN(2*side)-side, random.IntN(2*side)-side, more)
	}
	return append(text, "</Galaxy></Universe>"...)
}

// crowdPilot steers in every tick with its beam on, shoots now and then, and starts again when it dies.
func crowdPilot(p *rawClient, eachTick func()) {
	for tick := int(p.id); ; tick++ {
		alive := false
		_, err := p.until(func(packet *wire.Packet) bool {
			if r := wire.Read(packet.Payload); packet.Command == wire.ShipState {
				alive = r.State().Hull > 0
			}
			return packet.Command == wire.Heartbeat
		})
		if err != nil {
			return
		}
		if eachTick(); !alive {
			p.Queue(wire.Packet{Command: wire.ContinueShip})
		} else if tick%100 == 0 {
			p.Queue(wire.Packet{Command: wire.ShootAhead, Payload: wire.AppendU16([]byte{0}, 40)})
		}
		_ = p.Send( // a failure shows in the next read
			wire.Packet{Command: wire.SetEngine, Payload: wire.AppendF32(nil, 0.01)},
			wire.Packet{Command: wire.SetThrusters, Payload: wire.AppendF32(nil, float32(tick%2)-0.5)},
			wire.Packet{Command: wire.SetScanner, Payload: wire.AppendF32([]byte{1}, float32(tick))})
	}
}

// BenchmarkCrowdedArena is 500 bots among 10,000 orbiting units, with a proxy and a universe in
// processes of their own. An operation is a tick of 50 ms, and the target is to use under half.
func BenchmarkCrowdedArena(b *testing.B) {
	dir, names := b.TempDir(), make([]string, 500)
	if testing.Short() {
		names = names[:10]
	}
	for i := range names {
		names[i] = fmt.Sprint("bot", i)
	}
	addAccounts(b, dir, wire.PlayerRole, names...)
	check(b, os.WriteFile(filepath.Join(dir, "crowd.xml"), crowdedMap(), 0o600))
	proxy := startDaemon(b, dir, proxyArguments("127.0.0.1:0")...)
	address := proxy.await(b, "Arena: ")
	universe := startDaemon(b, dir, "universe", "--proxy", address, "--map", "crowd.xml", "--record", "crowd.mcap")

	var flying sync.WaitGroup
	defer flying.Wait()
	beats := make(chan time.Time, 1<<16)
	for i, name := range names {
		p, err := logIn(b.Context(), address, name)
		check(b, err)
		defer p.Close()
		check(b, p.awaitOnline())
		p.Queue(wire.Packet{Command: wire.Join, HasSession: true, Session: 1, Base: 1, Sub: uint8(i % 2)})
		check(b, p.Send(wire.Packet{Command: wire.RegisterShip, HasSession: true, Session: 2, Payload: wireText("ship")}))
		flying.Go(func() {
			crowdPilot(p, func() {
				if i == len(names)-1 {
					beats <- time.Now()
				}
			})
		})
	}
	for range len(names) / 10 { // for all to be launched
		<-beats
	}
	last, gaps := <-beats, []time.Duration{}
	proxyTime, universeTime := proxy.processorTime(b), universe.processorTime(b)
	for b.Loop() {
		now := <-beats
		last, gaps = now, append(gaps, now.Sub(last))
	}
	perTick := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(b.N) }
	b.ReportMetric(perTick(proxy.processorTime(b)-proxyTime), "proxy-ms/tick")
	b.ReportMetric(perTick(universe.processorTime(b)-universeTime), "universe-ms/tick")
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "ticks/s")
	b.ReportMetric(slices.Max(gaps).Seconds()*1000, "longest-gap-ms")
	b.ReportMetric(0, "ns/op")
	if said := proxy.text(); strings.Contains(said, "WARN") || strings.Contains(said, "dropped") {
		b.Errorf("the proxy said:\n%s", said)
	}
}
