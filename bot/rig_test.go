package bot_test

import (
	"context"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/bot"
	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/proxy"
	"github.com/gantry-sim/gantry/internal/arena/store"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v; want %q", err, words)
	}
}

var dart = sync.OnceValue(func() *part.Blueprint { return must(must(gamedata.Load()).Craft("dart")) })

const yard = `<Universe Name="Yard"><Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#0000FF"/>
<Galaxy Name="Home" Spawn="true"><Region Left="-40" Top="-40" Right="40" Bottom="40" Spawn="true"/>
<Target Name="Near" Sequence="0" PositionX="150" Radius="40"/><Target Name="Far" Sequence="1" PositionX="5000"/></Galaxy></Universe>`

// arena is the real proxy and universe, over pipes, for a synctest bubble.
type arena struct {
	t        *testing.T
	accounts *accounts.Store
	proxy    atomic.Pointer[proxy.Proxy]
}

func newArena(t *testing.T) *arena {
	a := &arena{t: t, accounts: must(accounts.Open(""))}
	a.accounts.Cost = accounts.Cost{KiB: 8, Passes: 1}
	must(a.accounts.Add(t.Context(), "boss", "password", wire.AdminRole))
	a.restartProxy()
	t.Cleanup(func() {
		a.proxy.Load().Close()
		a.accounts.Close()
	})
	return a
}

func (a *arena) restartProxy() {
	if old := a.proxy.Swap(must(proxy.New(proxy.Options{Accounts: a.accounts}))); old != nil {
		old.Close()
	}
}

func (a *arena) dial(context.Context) (net.Conn, error) { return a.proxy.Load().Pipe(), nil }

func (a *arena) options(name string) bot.Options { return bot.Options{Name: name, Dial: a.dial} }

func (a *arena) connect(name string) *bot.Bot {
	b := must(bot.Connect(a.t.Context(), a.options(name)))
	a.t.Cleanup(b.Close)
	return b
}

// host runs a universe until stop, or the test's end.
func (a *arena) host(run func(context.Context, universe.Options, *chart.Map)) (stop func()) {
	m, online := must(chart.Parse("yard", []byte(yard))), make(chan struct{})
	ctx, cancel := context.WithCancel(a.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		g := must(game.New(game.Setup{Map: m, Ship: dart(), Seed: 1}))
		run(ctx, universe.Options{Dial: a.dial, Slot: 1, Game: g, Notify: func(string) {}, Online: sync.OnceFunc(func() { close(online) })}, m)
	})
	<-online
	synctest.Wait()
	stop = func() {
		cancel()
		running.Wait()
	}
	a.t.Cleanup(stop)
	return stop
}

func (a *arena) live() (stop func()) {
	return a.host(func(ctx context.Context, o universe.Options, m *chart.Map) {
		st := must(store.Open("", 1))
		defer st.Close()
		if err := st.Import(m); err != nil {
			panic(err)
		}
		_ = (&universe.Live{Options: o, Store: st}).Run(ctx) // it ends with ctx
	})
}

func (a *arena) match(players int, ticks int64) {
	a.host(func(ctx context.Context, o universe.Options, _ *chart.Map) {
		_, _ = (&universe.Match{Options: o, Players: players, Ticks: ticks}).Run(ctx) // the bots are told how it ended
	})
}

// launch joins, and returns a live ship.
func launch(b *bot.Bot, team string) *bot.Ship {
	if err := b.Join("", team); err != nil {
		panic(err)
	}
	ship := must(b.Register("one"))
	for !ship.Alive() {
		ship.Continue()
		must(0, b.Next())
	}
	return ship
}

// await plays until an event of a kind.
func await(b *bot.Bot, kind bot.EventKind) bot.Event {
	for range 400 {
		must(0, b.Next())
		for _, e := range b.Events {
			if e.Kind == kind {
				return e
			}
		}
	}
	panic("the event never came")
}
