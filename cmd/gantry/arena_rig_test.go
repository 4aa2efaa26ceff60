package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// hangTime is how long anything in an arena may take, on a machine with much else to do.
const hangTime = time.Minute

// daemon is a running gantry whose messages are kept, so that it never waits for a reader.
type daemon struct {
	*exec.Cmd
	data  strings.Builder
	ended chan struct{}

	mu   sync.Mutex
	said strings.Builder
	more chan struct{}
}

func startDaemon(tb testing.TB, dir string, args ...string) *daemon {
	tb.Helper()
	d := &daemon{Cmd: exec.Command("gantry", args...), ended: make(chan struct{}), more: make(chan struct{}, 1)}
	d.Dir, d.Stdout, d.Stderr, d.Env = dir, &d.data, d, append(os.Environ(), "GOTRACEBACK=all", secretVariable+"=")
	check(tb, d.Start())
	go func() {
		defer close(d.ended)
		_ = d.Wait() // ProcessState tells
	}()
	tb.Cleanup(d.kill)
	return d
}

func (d *daemon) Write(b []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	select {
	case d.more <- struct{}{}:
	default:
	}
	return d.said.Write(b)
}

func (d *daemon) text() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.said.String()
}

func (d *daemon) kill() {
	_ = d.Process.Kill() // it may have ended already
	<-d.ended
}

// await returns the rest of the first line that has a text.
func (d *daemon) await(tb testing.TB, text string) string {
	tb.Helper()
	for late, over := time.After(hangTime), false; ; {
		_, rest, _ := strings.Cut(d.text(), text)
		if line, _, whole := strings.Cut(rest, "\n"); whole {
			return strings.TrimSpace(line)
		} else if over {
			tb.Fatalf("%v has not said %q:\n%s", d.Args, text, d.text())
		}
		select {
		case <-d.more:
		case <-d.ended:
			over = true
		case <-late:
			over = true
		}
	}
}

const testPassword = "correct horse"

// addAccounts makes accounts whose passwords are quick to check.
func addAccounts(tb testing.TB, dir string, role wire.Role, names ...string) {
	tb.Helper()
	store, err := accounts.Open(filepath.Join(dir, defaultArenaDB))
	check(tb, err)
	defer store.Close()
	store.Cost = accounts.Cost{KiB: 8, Passes: 1}
	for _, name := range names {
		_, err := store.Add(tb.Context(), name, testPassword, role)
		check(tb, err)
	}
}

// rawClient is a client that knows only packets. Any wait for a packet ends after hangTime.
type rawClient struct {
	*stream.Conn
	id      uint16
	online  bool // universe 1
	observe func(*wire.Packet)
}

func logIn(ctx context.Context, address, name string) (*rawClient, error) {
	conn, err := stream.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	p := &rawClient{Conn: stream.New(conn)}
	p.id, err = p.Login(ctx, wire.Credentials{Name: name, Password: testPassword}, p.follow)
	return p, err
}

func (p *rawClient) follow(packet *wire.Packet) {
	if r := wire.Read(packet.Payload); packet.Command == wire.UniverseInfo && packet.Base == 1 {
		p.online = r.Universe().Status == wire.Online
	}
	if p.observe != nil {
		p.observe(packet)
	}
}

// until reads up to a packet that it likes, which lasts until the next read.
func (p *rawClient) until(likes func(*wire.Packet) bool) (*wire.Packet, error) {
	if err := p.SetReadDeadline(time.Now().Add(hangTime)); err != nil {
		return nil, err
	}
	for packet := new(wire.Packet); ; {
		if err := p.Receive(packet); err != nil {
			return nil, err
		}
		if p.follow(packet); likes(packet) {
			return packet, nil
		}
	}
}

func (p *rawClient) awaitOnline() (err error) {
	if !p.online {
		_, err = p.until(func(*wire.Packet) bool { return p.online })
	}
	return err
}

// ask makes a request of universe 1. An exception is its error.
func (p *rawClient) ask(command wire.Command, payload []byte) ([]byte, error) {
	if err := p.Send(wire.Packet{Command: command, HasSession: true, Base: 1, Payload: payload}); err != nil {
		return nil, err
	}
	answer, err := p.until(func(packet *wire.Packet) bool { return packet.HasSession })
	switch {
	case err != nil:
		return nil, err
	case answer.Command == wire.Failure:
		return nil, answer.Exception()
	}
	return answer.Payload, nil
}

func wireText(text string) []byte { return wire.AppendString(nil, text) }

// takeOff joins, and launches a ship.
func (p *rawClient) takeOff() error {
	_, err := p.ask(wire.Join, nil)
	if err == nil {
		_, err = p.ask(wire.RegisterShip, wireText("ship"))
	}
	if err == nil {
		_, err = p.ask(wire.ContinueShip, nil)
	}
	return err
}

func proxyArguments(address string) []string {
	return []string{"proxy", "--listen", address, "--http", "off"}
}

func arenaArguments(more ...string) []string {
	return append([]string{"arena", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, more...)
}
