package proxy

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	secret   = "the universes' secret"
	password = "password"
)

type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a proxy whose connections are pipes. Its ends are for use in a synctest bubble.
type rig struct {
	*Proxy
	t tester
}

func start(t tester, o Options) *rig {
	if o.Accounts == nil {
		o.Accounts = must(accounts.Open(""))
		o.Accounts.Cost = accounts.Cost{KiB: 8, Passes: 1}
		t.Cleanup(func() { o.Accounts.Close() })
	}
	o.Secret = secret
	r := &rig{must(New(o)), t}
	t.Cleanup(func() { r.Close() })
	return r
}

// bubble runs a test on a fake clock, with a universe in slot 1.
func bubble(t *testing.T, test func(r *rig, u *end)) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, Options{})
		test(r, r.universe(1, ordinary))
	})
}

// pretended is one end of a pipe that claims to come from an address.
type pretended struct {
	net.Conn
	from netip.Addr
}

func (p pretended) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(p.from, 4000))
}

func (r *rig) pipeFrom(ip string, by entrance) net.Conn {
	near, far := net.Pipe()
	r.accept(pretended{far, netip.MustParseAddr(ip)}, by)
	return near
}

// end is a client or a universe, which keeps what it is sent.
type end struct {
	*stream.Conn
	t  tester
	id uint16

	mu     sync.Mutex
	inbox  []wire.Packet
	paused chan struct{} // not nil while it does not read
	closed bool
}

func (r *rig) attach(c net.Conn) *end {
	e := &end{Conn: stream.New(c), t: r.t}
	var reading sync.WaitGroup
	reading.Go(e.read)
	r.t.Cleanup(func() {
		e.resume()
		e.Close()
		reading.Wait()
	})
	return e
}

func (e *end) read() {
	for p := new(wire.Packet); ; {
		err := e.Receive(p)
		e.mu.Lock()
		paused, echo := e.paused, p.Command == wire.Echo && !p.HasSession
		if e.closed = err != nil; err == nil && !echo {
			e.inbox = append(e.inbox, copyOf(p, nil))
		}
		e.mu.Unlock()
		if err != nil {
			return
		}
		if paused != nil {
			<-paused
		}
		if echo {
			_ = e.Send(*p) // the next read fails too
		}
	}
}

// pause stops reading, after one more packet.
func (e *end) pause() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.paused = make(chan struct{})
}

func (e *end) resume() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.paused != nil {
		close(e.paused)
		e.paused = nil
	}
}

func settle() {
	synctest.Wait()
	time.Sleep(longestHold)
	synctest.Wait()
}

func (e *end) send(packets ...wire.Packet) {
	e.t.Helper()
	if err := e.Send(packets...); err != nil {
		e.t.Fatalf("sending: %v", err)
	}
}

// take returns what has come since the last time.
func (e *end) take() []wire.Packet {
	settle()
	e.mu.Lock()
	defer e.mu.Unlock()
	got := e.inbox
	e.inbox = nil
	return got
}

// show writes packets as "COMMAND sSESSION bBASE uSUB iID hHELPER", without the fields that are absent.
func show(packets ...wire.Packet) string {
	var lines []string
	for _, p := range packets {
		line := fmt.Sprintf("%02X", uint8(p.Command))
		if p.HasSession {
			line += fmt.Sprint(" s", p.Session)
		}
		for i, n := range []uint32{uint32(p.Base), uint32(p.Sub), p.ID, uint32(p.Helper)} {
			if n != 0 {
				line += fmt.Sprintf(" %c%X", "buih"[i], n)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

// wants checks all that has come, but for pings.
func (e *end) wants(want string) []wire.Packet {
	e.t.Helper()
	got := slices.DeleteFunc(e.take(), func(p wire.Packet) bool { return p.Command == wire.Ping })
	if show(got...) != want {
		e.t.Fatalf("got  %s\nwant %s", show(got...), want)
	}
	return got
}

// dropped checks that the last packet was a verdict, and that the connection has ended.
func (e *end) dropped(why wire.Reason) string {
	e.t.Helper()
	got := e.take()
	e.mu.Lock()
	defer e.mu.Unlock()
	if n := len(got); n == 0 || got[n-1].Refusal() == nil || got[n-1].Refusal().Reason != why || !e.closed {
		e.t.Fatalf("got %s, closed %v; want verdict %d and the end", show(got[max(n-5, 0):]...), e.closed, why)
	}
	return got[len(got)-1].Refusal().Message
}

// ask sends a request in session 7.
func (e *end) ask(p wire.Packet) *end {
	e.t.Helper()
	p.HasSession, p.Session = true, 7
	e.send(p)
	return e
}

// agree answers every request that has come.
func (e *end) agree() {
	for _, p := range e.take() {
		if p.HasSession {
			e.send(p.Answer())
		}
	}
	settle() // or what follows could overtake the answers
}

func (r *rig) login(c net.Conn, who wire.Credentials) *end {
	r.t.Helper()
	e := r.attach(c)
	e.send(who.Packet())
	got := e.take()
	if len(got) == 0 || got[len(got)-1].Command != wire.Verdict || got[len(got)-1].Helper != 0 {
		r.t.Fatalf("%+v was not let in: %s", who, show(got...))
	}
	e.id = got[len(got)-1].Base
	return e
}

func (r *rig) player(name string) *end {
	r.t.Helper()
	return r.login(r.Pipe(), wire.Credentials{Name: name})
}

func (r *rig) account(name string, role wire.Role) accounts.Account {
	return must(r.store.Add(context.Background(), name, password, role))
}

func (r *rig) admin() *end {
	r.account("Root", wire.AdminRole)
	return r.player("Root")
}

var ordinary = wire.Universe{Name: "Test", MaxPlayers: 1024, MaxTeamPlayers: 1024, MaxShips: 4, Privileges: wire.MayJoin}

func announcement(info wire.Universe) []wire.Packet {
	return []wire.Packet{
		{Command: wire.TeamInfo, Payload: (&wire.Team{Name: "Red"}).Append(nil)},
		{Command: wire.TeamInfo, Sub: 1, Payload: (&wire.Team{Name: "Blue"}).Append(nil)},
		{Command: wire.GalaxyInfo, Payload: (&wire.Galaxy{Name: "Home", Spawn: true}).Append(nil)},
		{Command: wire.UniverseInfo, Payload: info.Append(nil)},
	}
}

func (r *rig) universe(slot uint16, info wire.Universe) *end {
	r.t.Helper()
	u := r.login(r.Pipe(), wire.Credentials{As: wire.AsUniverse, Slot: slot})
	u.send(announcement(info)...)
	settle()
	return u
}

// joined logs players in and joins them to a universe, in teams 0, 1, 0 and so on.
func (r *rig) joined(u *end, names ...string) (players []*end) {
	for _, name := range names {
		players = append(players, r.player(name).ask(wire.Packet{Command: wire.Join, Base: u.id, Helper: wire.AnyTeam}))
		u.agree()
	}
	for _, p := range players {
		p.take()
	}
	return players
}

func text(parts ...string) (b []byte) {
	for _, s := range parts {
		b = wire.AppendString(b, s)
	}
	return b
}
