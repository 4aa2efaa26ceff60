package main

import (
	"bufio"
	"encoding/json"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/capture"
	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/wire/cigi"
)

// startImageGenerator runs `gantry channel`, whose host is the returned socket.
func startImageGenerator(t *testing.T) (s *server, at netip.AddrPort, host *net.UDPConn) {
	host, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	t.Cleanup(func() { host.Close() })
	check(t, host.SetDeadline(time.Now().Add(2*time.Minute)))
	s = &server{Cmd: exec.CommandContext(t.Context(), "gantry", "channel", "--http", "127.0.0.1:0", "--set", "viewpoint.listen=off",
		"--set", "cigi.listen=127.0.0.1:0", "--set", "cigi.send="+host.LocalAddr().String())}
	s.Dir = t.TempDir()
	stderr, err := s.StderrPipe()
	check(t, err)
	check(t, s.Start())
	t.Cleanup(s.kill)
	s.messages = bufio.NewScanner(stderr)
	s.url = s.await(t, "Picture: ")
	return s, netip.MustParseAddrPort(s.await(t, "CIGI:    udp ")), host
}

// nextStart waits for a Start of Frame.
func nextStart(t *testing.T, host *net.UDPConn) cigi.StartOfFrame {
	var r cigi.Reader
	b := make([]byte, 2048)
	n, err := host.Read(b)
	check(t, err)
	check(t, r.Reset(b[:n]))
	p, err := r.Next()
	check(t, err)
	return *p.(*cigi.StartOfFrame)
}

func TestACapturedCIGIHostDrivesTheChannel(t *testing.T) {
	datagrams := capture.Read(t, outside.Path(t, "dis", "wireshark-wiki", "cigi-3.3.pcap"))
	s, at, host := startImageGenerator(t)
	var frames, echoed uint32
	for _, d := range datagrams {
		if d.To != 5125 { // the generator's own
			continue
		}
		_, err := host.WriteToUDPAddrPort(d.Payload, at)
		check(t, err)
		// The channel's echo sets the pace, so that no datagram overflows its socket.
		frames++
		for frames%50 == 0 && echoed != frames-1 {
			echoed = nextStart(t, host).LastFrame
		}
	}
	var got channel.Summary
	var links []monitor.Status
	s.get(t, "api/v1/channel", &got)
	s.get(t, "api/v1/links", &links)
	eye := got.Eye
	if got.Mode != "coupled" || got.Body != "Earth" || math.Abs(eye.Latitude-1.025345)+math.Abs(eye.Longitude-1) > 1e-8 || math.Abs(eye.Altitude-65) > 1e-3 {
		t.Errorf("the channel is %s on %s, at %+v", got.Mode, got.Body, eye)
	}
	if l := links[0]; l.PacketsIn != 1850 || len(l.Errors) > 0 {
		t.Errorf("the link says %+v", l)
	}
}

func TestServeDrivesAChannelByCIGIThroughLoss(t *testing.T) {
	screen, generator, relay := startImageGenerator(t)
	s := startServer(t, "gantry", "circuit", "--set", "cigi.listen=127.0.0.1:0", "--set", "cigi.send="+relay.LocalAddr().String(), "--set", "cigi.order=big")
	address, _, _ := strings.Cut(s.await(t, "CIGI:    udp "), ",")
	host, done := netip.MustParseAddrPort(address), make(chan struct{})
	defer func() { relay.Close(); <-done }()
	go func() {
		defer close(done)
		b, random := make([]byte, 2048), rand.New(rand.NewPCG(1, 2))
		for n, from, err := relay.ReadFromUDPAddrPort(b); err == nil; n, from, err = relay.ReadFromUDPAddrPort(b) {
			if to := map[netip.AddrPort]netip.AddrPort{host: generator, generator: host}[from]; random.IntN(5) > 0 {
				_, _ = relay.WriteToUDPAddrPort(b[:n], to) // one more loss, at worst
			}
		}
	}()
	var got channel.Summary
	for deadline := time.Now().Add(time.Minute); len(got.Models) == 0 || got.Models[0].Pieces == 0; time.Sleep(20 * time.Millisecond) {
		if screen.get(t, "api/v1/channel", &got); time.Now().After(deadline) {
			t.Fatalf("the channel never drew the vessel from its parts: %+v", got)
		}
	}
	// The aircraft is somewhere on the runway, which runs east.
	if m := got.Models[0]; got.Body != "Kerbin" || m.Name != "Gull" || got.Own != m.ID || math.Abs(m.Latitude+0.0486) > 0.01 || math.Abs(m.Heading-90) > 5 {
		t.Errorf("the channel shows %+v", got)
	}
	response, err := http.Post(s.url+"api/v1/visual/ground", "application/json", strings.NewReader(`{"points": [{"latitude": -0.0486, "longitude": -74.72}]}`))
	check(t, err)
	defer response.Body.Close()
	var ground struct {
		Altitudes []float64
		Via       string
	}
	check(t, json.NewDecoder(response.Body).Decode(&ground))
	if ground.Via != "cigi" || len(ground.Altitudes) != 1 || math.Abs(ground.Altitudes[0]-69) > 0.01 {
		t.Errorf("%s: the runway is at %+v", response.Status, ground)
	}
}
