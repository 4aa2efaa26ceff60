package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const anyPort = "127.0.0.1:0"

// rig is a server with every link on, and what its clients need to reach it.
type rig struct {
	tb                 testing.TB
	binary, dir, world string
	server             *program
	api                *http.Client

	page, krpc, gauges, peers, dis, viewpoint, cigi netip.AddrPort // the server's
	exercise, screen, generator                     *net.UDPConn   // where it sends DIS, viewpoint and CIGI

	token string // of the peer's seat

	mu      sync.Mutex
	sockets []*net.UDPConn
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// listenUDP keeps the port to the end of the test: the server goes on sending to a client that has
// vanished, and that must not reach another program.
func (r *rig) listenUDP() (*net.UDPConn, error) {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(anyPort)))
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.sockets = append(r.sockets, socket)
	}
	return socket, err
}

func sets(pairs ...string) (args []string) {
	for _, pair := range pairs {
		args = append(args, "--set", pair)
	}
	return args
}

func newRig(tb testing.TB) *rig {
	r := &rig{tb: tb, dir: tb.TempDir(), binary: os.Getenv("GANTRY"), api: &http.Client{Transport: new(http.Transport), Timeout: patience}}
	if r.binary == "" {
		r.binary = filepath.Join(r.dir, "gantry")
		if said, err := exec.Command("go", "build", "-o", r.binary, "../../cmd/gantry").CombinedOutput(); err != nil {
			tb.Fatalf("%v: %s", err, said)
		}
	}
	var err error
	r.world, err = filepath.Abs("testdata/world.cfg")
	check(tb, err)
	tb.Cleanup(func() {
		for _, socket := range r.sockets {
			_ = socket.Close()
		}
	})
	for _, socket := range []**net.UDPConn{&r.exercise, &r.screen, &r.generator} {
		*socket, err = r.listenUDP()
		check(tb, err)
	}
	check(tb, os.WriteFile(filepath.Join(r.dir, "pins.ini"), []byte(deskPins), 0o600))

	r.server, err = r.start(append([]string{"serve", r.world, "--record", "soak.mcap"}, sets(
		"http.listen="+anyPort, "gauge.listen="+anyPort, "krpc.listen="+anyPort, "multiplayer.listen="+anyPort,
		"dis.listen="+anyPort, "dis.send="+r.exercise.LocalAddr().String(), "dis.range=0",
		"viewpoint.listen="+anyPort, "viewpoint.send="+r.screen.LocalAddr().String(),
		"cigi.listen="+anyPort, "cigi.send="+r.generator.LocalAddr().String(),
		"simpit="+r.port("simpit"), "uart="+r.port("uart"), "uart.pins=pins.ini", "uartfeature=main", "uart2="+r.port("uart2"),
	)...)...)
	check(tb, err)
	tb.Cleanup(func() {
		r.api.CloseIdleConnections()
		if r.server.end(os.Kill); tb.Failed() {
			said := r.server.String()
			tb.Logf("the server's last words:\n%s", said[max(0, len(said)-3000):])
		}
	})
	for label, address := range map[string]*netip.AddrPort{
		"Cockpit: http://": &r.page, "kRPC:    tcp ": &r.krpc, "Gauges:  udp ": &r.gauges, "gantry join ": &r.peers,
		"DIS:     udp ": &r.dis, "replies on ": &r.viewpoint, "CIGI:    udp ": &r.cigi,
	} {
		word, err := r.server.word(label)
		check(tb, err)
		*address, err = netip.ParseAddrPort(strings.TrimSuffix(word, "/"))
		check(tb, err)
	}
	return r
}

func (r *rig) url(route string) string { return fmt.Sprintf("http://%v/%s", r.page, route) }

// fetch makes a GET, or a POST if there is a body.
func fetch(ctx context.Context, by *http.Client, url, body string) ([]byte, error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := by.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s %s", url, response.Status, answer)
	}
	return answer, err
}

// call is fetch for a client, whose connections end with its session.
func (s *session) call(url, body string, answer any) bool {
	b, err := fetch(s.ctx, s.api, url, body)
	return err == nil && (answer == nil || json.Unmarshal(b, answer) == nil)
}

// ask keeps trying, since a flood uses up the requests that all clients share.
func (r *rig) ask(route, body string) (answer []byte) {
	r.tb.Helper()
	check(r.tb, await(r.server.alive, func() (err error) {
		answer, err = fetch(r.server.alive, r.api, r.url(route), body)
		return err
	}))
	return answer
}
