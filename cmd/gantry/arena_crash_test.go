//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// scoringMap has two targets that both hold every ship, so each scores in every tick.
const scoringMap = `<Universe Name="Mill"><Team Name="All" Color="#FFFFFF"/><Galaxy Name="Home">
<Target Name="Tick" Sequence="0" Radius="5000"/><Target Name="Tock" Sequence="1" Radius="5000"/></Galaxy></Universe>`

// errLost is a check that has failed, where any other error is an outage.
var errLost = errors.New("something that was acknowledged is lost")

// witness is a client that remembers the last number that was acknowledged to it.
type witness struct {
	name    string
	acked   uint32
	verify  func(*rawClient) error // after each outage
	advance func(*rawClient) error // has a higher number acknowledged
	back    chan struct{}          // it has done both since an outage
	cut     int                    // sessions that ended with "the universe went away"
}

func scorer(name string) *witness {
	w := &witness{name: name}
	var told []uint32
	w.verify = func(p *rawClient) error {
		told, p.observe = nil, func(packet *wire.Packet) {
			if r := wire.Read(packet.Payload); packet.Command == wire.ScoresUpdate && packet.Base == p.id {
				told = append(told, r.Scores().Mission)
			}
		}
		return p.takeOff()
	}
	w.advance = func(p *rawClient) error {
		for was := w.acked; w.acked == was; {
			_, err := p.ask(wire.SetEngine, wire.AppendF32(nil, 0))
			if err == nil {
				_, err = p.until(func(packet *wire.Packet) bool { return packet.Command == wire.Heartbeat || !p.online })
			}
			for ; len(told) > 0; told = told[1:] {
				if told[0] < w.acked {
					return fmt.Errorf("%w: the score was %d, and is %d", errLost, w.acked, told[0])
				}
				w.acked = max(w.acked, told[0])
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return w
}

// mapEditor writes the next number in some way, and reads back what is there.
func mapEditor(name string, write func(p *rawClient, n uint32) error, read func(p *rawClient, acked uint32) (uint32, error)) *witness {
	w := &witness{name: name}
	w.verify = func(p *rawClient) error {
		if w.acked == 0 {
			return nil
		}
		n, err := read(p, w.acked)
		if err == nil && n != w.acked && n != w.acked+1 { // the one that was under way may have been stored
			err = fmt.Errorf("%w: edit %d was, and %d is there", errLost, w.acked, n)
		}
		return err
	}
	w.advance = func(p *rawClient) error {
		err := write(p, w.acked+1)
		if err == nil {
			w.acked++
		}
		time.Sleep(time.Millisecond) // which leaves the processors to the servers
		return err
	}
	return w
}

func isCode(err error, code wire.Code) bool {
	e := new(wire.Exception)
	return errors.As(err, &e) && e.Code == code
}

func mapEditors() []*witness {
	put := func(p *rawClient, name string, x uint32) error {
		_, err := p.ask(wire.UpdateUnit, wireText(fmt.Sprintf(`<Moon Name="%s" PositionX="%d" PositionY="90000"/>`, name, x)))
		return err
	}
	get := func(p *rawClient, name string) (uint32, error) {
		payload, err := p.ask(wire.QueryUnit, wireText(name))
		if isCode(err, wire.NoUnit) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		r := wire.Read(payload)
		u, err := chart.ParseUnit(r.Text())
		if err != nil {
			return 0, errors.Join(errLost, err)
		}
		return uint32(u.Position.X), nil
	}
	link := func(n uint32) string { return fmt.Sprint("Link ", n+2) }
	return []*witness{
		mapEditor("mover", func(p *rawClient, n uint32) error { return put(p, "Rock", n) }, func(p *rawClient, _ uint32) (uint32, error) { return get(p, "Rock") }),
		mapEditor("surveyor", func(p *rawClient, n uint32) error {
			_, err := p.ask(wire.UpdateRegion, (&wire.Region{Right: float32(n), Bottom: 1}).Append(nil))
			return err
		}, func(p *rawClient, _ uint32) (uint32, error) {
			payload, err := p.ask(wire.QueryRegions, nil)
			r := wire.Read(payload)
			return uint32(r.Region().Right), err
		}),
		mapEditor("chain", func(p *rawClient, n uint32) error { // which grows at one end, and is deleted at the other
			err := put(p, link(n), n)
			if err == nil {
				if _, err = p.ask(wire.DeleteUnit, wireText(link(n-2))); isCode(err, wire.NoUnit) {
					err = nil
				}
			}
			return err
		}, func(p *rawClient, acked uint32) (uint32, error) {
			if deleted, err := get(p, link(acked-2)); err != nil || deleted != 0 {
				return deleted, err
			}
			return get(p, link(acked))
		}),
	}
}

// run goes on through every outage. It returns at a loss, or at a wait that never ends.
func (w *witness) run(ctx context.Context, address string) error {
	for ctx.Err() == nil {
		p, err := logIn(ctx, address, w.name)
		if err != nil {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		stop := context.AfterFunc(ctx, func() { p.Close() })
		for err == nil || isCode(err, wire.UniverseLeft) || isCode(err, wire.UniverseOffline) || isCode(err, wire.NotJoined) {
			if err = w.visit(p); isCode(err, wire.UniverseLeft) {
				w.cut++
			}
		}
		stop()
		p.Close()
		if errors.Is(err, errLost) || errors.Is(err, os.ErrDeadlineExceeded) || errors.As(err, new(*wire.Exception)) {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

func (w *witness) visit(p *rawClient) error {
	err := p.awaitOnline()
	if err == nil {
		err = w.verify(p)
	}
	if err == nil {
		err = w.advance(p)
	}
	if err == nil {
		w.back <- struct{}{}
	}
	for err == nil {
		err = w.advance(p)
	}
	return err
}

// lastingAddress is free, and below the ports that the system hands out while its proxy is down.
func lastingAddress(t *testing.T) string {
	for port := 20000 + os.Getpid()%10000; port < 32000; port++ {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			defer l.Close()
			return l.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}

var ownGoroutine = regexp.MustCompile(`\ncreated by ([^r]|r[^u])`) // not the runtime's

// goroutines ends a process, which lists them as it goes.
func (d *daemon) goroutines(t *testing.T) int {
	check(t, d.Process.Signal(syscall.SIGQUIT))
	<-d.ended
	return len(ownGoroutine.FindAllString(d.text(), -1))
}

func TestKillingEitherHalfLosesNothing(t *testing.T) {
	const kills = 50 // of each
	dir, address := t.TempDir(), lastingAddress(t)
	check(t, os.WriteFile(filepath.Join(dir, "mill.xml"), []byte(scoringMap), 0o600))
	witnesses := mapEditors()
	for _, w := range witnesses {
		addAccounts(t, dir, wire.AdminRole, w.name)
	}
	for i := range 8 {
		witnesses = append(witnesses, scorer(fmt.Sprint("bot", i)))
		addAccounts(t, dir, wire.PlayerRole, fmt.Sprint("bot", i))
	}
	games := 0
	starts := map[string]func() *daemon{
		"proxy": func() *daemon { return startDaemon(t, dir, proxyArguments(address)...) },
		"universe": func() *daemon {
			games++
			return startDaemon(t, dir, "universe", "--proxy", address, "--map", "mill.xml", "--record", fmt.Sprint(games, ".mcap"))
		},
	}
	running := map[string]*daemon{"proxy": starts["proxy"](), "universe": starts["universe"]()}

	ctx, fail := context.WithCancelCause(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer fail(nil)
	for _, w := range witnesses {
		w.back = make(chan struct{}, 4*kills)
		clients.Go(func() { fail(w.run(ctx, address)) })
	}
	recovered := func() {
		for _, w := range witnesses {
			select {
			case <-w.back:
				continue
			case <-ctx.Done():
			case <-time.After(hangTime):
			}
			t.Fatalf("%s is not back: %v\n%s\n%s", w.name, context.Cause(ctx), running["proxy"].text(), running["universe"].text())
		}
	}
	census := func(half string) int {
		n := running[half].goroutines(t)
		running[half] = starts[half]()
		recovered()
		return n
	}
	recovered()
	random, lastGame := rand.New(rand.NewPCG(1, 1)), 0
	for _, halves := range [][2]string{{"universe", "proxy"}, {"proxy", "universe"}} {
		victim, survivor := halves[0], halves[1]
		before := census(survivor)
		for range kills {
			time.Sleep(time.Duration(random.IntN(50_000)) * time.Microsecond) // to any moment of a tick
			running[victim].kill()
			running[victim] = starts[victim]()
			recovered()
		}
		// A leak would be one for each kill; a few may be on their way out.
		lastGame = games
		if after := census(survivor); before < 3 || after > before+kills/5 {
			t.Errorf("the %s had %d goroutines, and has %d after outliving the other half %d times", survivor, before, after, kills)
		} else {
			t.Logf("the %s had %d goroutines, and then %d", survivor, before, after)
		}
	}
	fail(nil)
	clients.Wait()
	cut := 0
	for _, w := range witnesses {
		cut += w.cut
		t.Logf("%s reached %d", w.name, w.acked)
	}
	if t.Logf("%d sessions were open when their universe died", cut); cut == 0 {
		t.Error("no kill met an open session")
	}
	table, said := run(t, 0, "replay", filepath.Join(dir, fmt.Sprint(lastGame, ".mcap")))
	if !strings.Contains(said, "cut short") || !strings.Contains(said, "Played again exactly") || strings.Count(table, "bot") != 8 {
		t.Errorf("the recording of the universe that outlived its proxies gave\n%s%s", said, table)
	}
}
