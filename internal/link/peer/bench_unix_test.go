//go:build unix

package peer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// These run in real time, a second for each turn: give them -benchtime 10x.

// trains writes a scenario of trains along the main line.
func trains(b *testing.B, count, wagons int, loco, wagon string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "VESSEL { id = loco%d; craft = stork; track = main; position = %d; %s } VESSEL { id = t%[1]dw; craft = tanker; count = %[4]d; %[5]s }\n",
			i, 500+i*15600/count, loco, wagons, wagon)
	}
	path := filepath.Join(b.TempDir(), "trains.cfg")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll("SCENARIO { railway = coast;"+text.String()+"}", ";", "\n")), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// cores starts to measure the whole process's processor time, as a share of the wall's.
func cores() func() float64 {
	used := func() float64 {
		var u syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
		return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds()
	}
	before, began := used(), time.Now()
	return func() float64 { return (used() - before) / time.Since(began).Seconds() }
}

// BenchmarkStandingVehicles counts every byte both ways, with the headers of QUIC, UDP and IP.
func BenchmarkStandingVehicles(b *testing.B) {
	scenario, n := trains(b, 40, 24, "CONTROLS { cab.localBrake = 1 }", "CONTROLS { train.handBrake = true }"), newNetwork(150*time.Millisecond)
	w, own := open(b, scenario), open(b, scenario)
	server, err := Serve(n.socket(), w, dedicated(""))
	if err != nil {
		b.Fatal(err)
	}
	vehicles := len(w.Vessels)
	run(b, w, server)
	client, err := DialFrom(b.Context(), n.socket(), server.Addr(), config("Ann", ""))
	if err != nil {
		b.Fatal(err)
	}
	client.Follow(own, "")
	run(b, own, client)
	eventually(b, "it has joined", client.joined.Load)
	joining := n.carried()
	if !testing.Short() {
		time.Sleep(10 * time.Second) // the brakes settle
	}
	before, began, used := n.carried(), time.Now(), cores()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(float64(n.carried()-before)/time.Since(began).Seconds(), "B/s")
	b.ReportMetric(float64(joining), "B-to-join")
	b.ReportMetric(float64(vehicles), "vehicles")
	b.ReportMetric(used(), "cores")
	if status := client.Status(); len(status.Errors) > 0 {
		b.Error(status.Latest)
	}
}

// pretend is a peer with no world. It confirms every snapshot, and moves its controller after each.
func pretend(ctx context.Context, c *conn, loco, ground string) {
	var codec wire.Codec
	c.Send(codec.Append(nil, &wire.Join{Name: "Driver", Drive: loco, Ground: ground}))
	for sent := uint64(0); ; {
		var message []byte
		select {
		case message = <-c.inbox:
		case <-ctx.Done():
			return
		}
		m, _ := codec.Decode(message)
		if start, ok := m.(*wire.Start); ok {
			m = &start.Snapshot
		}
		if s, ok := m.(*wire.Snapshot); ok && s.Part == s.Last {
			sent++
			c.SendDatagram(codec.Append(nil, &wire.Ack{Seq: s.Seq}))
			c.Send(codec.Append(nil, &wire.Commands{Epoch: 1, Seq: sent, Tick: s.Tick + 3, List: []wire.Command{{Vessel: loco, Name: "cab.controller", Number: float64(sent / 5 % 8)}}}))
		}
	}
}

// Benchmark32Peers is a host whose peers each drive a train of five vehicles, over loopback. The time
// is the whole process's, so it also has the peers' ends of the connections.
func Benchmark32Peers(b *testing.B) {
	c := dedicated("")
	c.Listen = "127.0.0.1:0"
	w := open(b, trains(b, 32, 4, "speed = 10; CONTROLS { cab.reverser = 1 }", ""))
	server, err := Listen(w, c)
	if err != nil {
		b.Fatal(err)
	}
	ground, authority := w.Ground(), run(b, w, server)
	var group sync.WaitGroup
	b.Cleanup(group.Wait)
	for i := range 32 {
		client, err := Dial(b.Context(), server.Addr().String(), config("Driver", ""))
		if err != nil {
			b.Fatal(err)
		}
		group.Go(func() { pretend(b.Context(), client.first.conn, fmt.Sprint("loco", i), ground) })
		group.Go(func() { client.first.run(b.Context(), wire.MaxDown, ""); _ = client.Close() })
	}
	eventually(b, "all have joined", func() bool { return server.Status().Clients == 32 })
	late, sent, began, used := authority.Stats().LateTicks, server.Status().BytesOut, time.Now(), cores()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	status := server.Status()
	b.ReportMetric(used(), "cores")
	b.ReportMetric(float64(status.BytesOut-sent)/32/time.Since(began).Seconds(), "B/s/peer")
	b.ReportMetric(float64(authority.Stats().LateTicks-late), "late-ticks")
	b.ReportMetric(float64(status.Errors["overrun"]), "datagrams-overrun") // a busy machine has some as they all join
	if delete(status.Errors, "overrun"); status.Clients != 32 || len(status.Errors) > 0 {
		b.Errorf("%d peers are left: %v", status.Clients, status.Latest)
	}
}
