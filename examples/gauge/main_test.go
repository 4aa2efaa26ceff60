package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"io"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	link "github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startServer(t *testing.T, sets ...string) (*host.Host, string) {
	t.Helper()
	s, err := settings.Load(link.Keys, "", append(sets, "gauge.listen=127.0.0.1:0"))
	if err != nil {
		t.Fatal(err)
	}
	l, err := link.Listen(s, false)
	if err != nil {
		t.Fatal(err)
	}
	return hosttest.Start(t, "pad", l), l.Addr().String()
}

// session is the program as a user sees it.
type session struct {
	t        *testing.T
	keyboard io.Writer
	screen   *bufio.Scanner
}

func startClient(t *testing.T, args ...string) *session {
	t.Helper()
	stdin, keyboard := io.Pipe()
	screen, stdout := io.Pipe()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = stdout.CloseWithError(run(ctx, args, stdin, stdout, stdout))
	}()
	t.Cleanup(func() {
		cancel()
		_, _ = keyboard.Close(), screen.Close()
		<-done
	})
	return &session{t, keyboard, bufio.NewScanner(screen)}
}

// await reads the screen until a line matches, and returns the last group.
func (s *session) await(pattern string) string {
	s.t.Helper()
	re := regexp.MustCompile(pattern)
	for s.screen.Scan() {
		if m := re.FindStringSubmatch(s.screen.Text()); m != nil {
			return m[len(m)-1]
		}
	}
	s.t.Fatalf("never saw %q: %v", pattern, s.screen.Err())
	return ""
}

func (s *session) typeLines(lines string) { go func() { _, _ = io.WriteString(s.keyboard, lines) }() }

func stageOf(t *testing.T, h *host.Host) (stage float64) {
	t.Helper()
	h.View(func(v sim.View) {
		signals, err := v.Signals("active")
		if err != nil {
			t.Error(err)
		}
		stage = signals["vessel.stage"].Num
	})
	return stage
}

func TestLaunchesTheRocket(t *testing.T) {
	h, addr := startServer(t)
	before := stageOf(t, h)
	s := startClient(t, "-server", addr, "-throttle", "35", "-brakes", "on")
	s.await(`throttle=35 .*brakes=on .*fuel=100.0 oxidizer=100.0`)
	s.typeLines("flaps 2\n")
	s.await(`no control is called "flaps"`)
	s.typeLines("Throttle 100\r\nsas on\nstage\n")
	s.await(`climb=[1-9].* throttle=100 sas=on`)
	if after := stageOf(t, h); after != before-1 {
		t.Errorf("stage %v became %v", before, after)
	}
}

func listenLoopback(t *testing.T) *net.UDPConn {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestFindsAServerByItsAnnounce(t *testing.T) {
	c, err := dial(options{server: listenLoopback(t).LocalAddr().String(), listen: "127.0.0.1:0"}, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.conn.Close() }()
	c.named = false // as without -server, but asking a silent socket in place of the usual port
	_, addr := startServer(t, "gauge.send="+c.conn.LocalAddr().String())
	if _, err := c.nextState(time.Minute); err != nil || c.server.Load().String() != addr {
		t.Errorf("found %v, %v; want %v", c.server.Load(), err, addr)
	}
}

func TestAsksWhenItCannotListen(t *testing.T) {
	_, addr := startServer(t)
	var out, log strings.Builder
	err := run(t.Context(), []string{"-server", addr, "-listen", addr, "-count", "2"}, strings.NewReader(""), &out, &log)
	if err != nil || strings.Count(out.String(), "=") != 2*16 || !strings.Contains(log.String(), "cannot listen") {
		t.Errorf("got %v\n%s%s", err, &log, &out)
	}
}

func TestErrors(t *testing.T) {
	silent := listenLoopback(t).LocalAddr().String()
	for args, want := range map[string]string{
		"-timeout 1ms": "no state in 1ms",
		"-pitch 2":     `pitch takes a number from -1 to 1, not "2"`,
		"-yaw NaN":     `yaw takes a number from -1 to 1, not "nan"`,
		"-gear 0":      `gear takes up or down, not "0"`,
		"-listen 5":    "-listen: ",
		"tablet":       "name the server with -server",
	} {
		err := run(t.Context(), strings.Fields("-server "+silent+" "+args), strings.NewReader(""), io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %s", args, err, want)
		}
	}
}

func TestCommandBytes(t *testing.T) {
	const want = "415900012001001c" + "00000002" + "0000000000000000" + "bfe0000000000000"
	if got, err := parseCommand(" ROLL  -0.5 "); err != nil || hex.EncodeToString(got[0]) != want {
		t.Errorf("got %x, %v; want %s", got, err, want)
	}
}

func TestPanel(t *testing.T) {
	var out strings.Builder
	if err := (&display{out: &out, panel: true}).show(state{1: 0.5, 5: -10, 9: 70, 13: 50}); err != nil {
		t.Fatal(err)
	}
	const want = "mach       0.50     roll      -10.0 deg gear       down     oxidizer   50.0 %  "
	if rows := strings.Split(out.String(), endRow); len(rows) != 5 || rows[1] != want {
		t.Errorf("got %q", rows)
	}
}

// The example shares no code with Gantry's codec, so each checks the other.
func FuzzAgreesWithTheCodec(f *testing.F) {
	f.Add("gear down", (&wire.State{1, 2, 3}).Append(nil))
	f.Add("stage", wire.AppendServerAnnounce(nil))
	f.Fuzz(func(t *testing.T, line string, datagram []byte) {
		messages, _ := parseCommand(line)
		for _, m := range messages {
			var in wire.Input
			if err := in.Unmarshal(m); err != nil || string(in.Append(nil)) != string(m) {
				t.Errorf("%q made %x: %v", line, m, err)
			}
		}
		kind, body := split(datagram)
		got, ok := parseState(body)
		var want wire.State
		if want.Unmarshal(datagram) == nil && (kind != stateUpdate || !ok || got != state(want)) {
			t.Errorf("read %v; the codec read %v", got, want)
		}
	})
}
