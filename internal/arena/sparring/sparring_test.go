package sparring

import (
	"context"
	"net"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/bot"
	"github.com/gantry-sim/gantry/content"
	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/proxy"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var dart = sync.OnceValue(func() *part.Blueprint { return must(must(gamedata.Load()).Craft("dart")) })

// match plays the built-in map in lock-step. The teams take turns, in the order of the players.
func match(t testing.TB, seed uint64, ticks int64, players ...Character) map[string]wire.Scores {
	st := must(accounts.Open(""))
	defer st.Close()
	p := must(proxy.New(proxy.Options{Accounts: st}))
	defer p.Close()
	dial := func(context.Context) (net.Conn, error) { return p.Pipe(), nil }
	ember := must(chart.Parse("ember", []byte(content.Arena)))
	g := must(game.New(game.Setup{Map: ember, Ship: dart(), Seed: seed}))
	var playing sync.WaitGroup
	m := universe.Match{Players: len(players), Ticks: ticks, Options: universe.Options{Dial: dial, Slot: 1, Game: g, Notify: func(string) {}, Online: func() {
		for i, c := range players {
			playing.Go(func() {
				if err := c.Play(t.Context(), bot.Options{Dial: dial, Team: ember.Teams[i%2].Name}, seed); err != nil {
					t.Errorf("%s: %v", c.Name, err)
				}
			})
		}
	}}}
	must(m.Run(t.Context()))
	playing.Wait()
	table := map[string]wire.Scores{}
	for _, line := range g.Standings() {
		table[line.Name] = line.Scores
	}
	return table
}

func TestEachScoresWithoutCrashingAndTheSameEveryTime(t *testing.T) {
	play := func() map[string]wire.Scores { return match(t, 1, 3000, Partner(0), Partner(1), Partner(2)) }
	table := play()
	for n := range 3 {
		if s := table[Partner(n).Name]; s.Mission == 0 || s.Crashes > 0 {
			t.Errorf("%s: %+v", Partner(n).Name, s)
		}
	}
	if diff := cmp.Diff(table, play()); diff != "" {
		t.Errorf("the same match ended differently:\n%s", diff)
	}
}

// BenchmarkBalance prints what each way to play earns: the means of 15-minute matches with the seeds from 1.
func BenchmarkBalance(b *testing.B) {
	if testing.Short() {
		b.Skip("it plays many matches")
	}
	fast := func(name string) Character { return Character{Name: name, Speed: 2.6} }
	with := func(c Character, change func(*Character)) Character {
		change(&c)
		return c
	}
	for _, field := range []struct {
		name    string
		players []Character
	}{
		{"sparring", []Character{Partner(0), Partner(1), Partner(2)}},
		{"teams", []Character{fast("Amber"), fast("Teal")}},
		{"ways", []Character{
			{Name: "Slow", Speed: 1.5}, fast("Fast"), {Name: "Burner", Speed: 4}, {Name: "Paced", Speed: 2.8},
			with(fast("Drifter"), func(c *Character) { c.Galaxy = 1 }),
			{Name: "Copper", Speed: 3, Mines: []string{"Copper"}},
		}},
		{"guns", []Character{with(fast("Gunner"), func(c *Character) { c.Range = 260 }), fast("Prey"), fast("Mate"), {Name: "Slow", Speed: 1.5}}},
	} {
		b.Run(field.name, func(b *testing.B) {
			sums := map[string]float64{}
			for seed := uint64(1); b.Loop(); seed++ {
				for name, s := range match(b, seed, 18000, field.players...) {
					sums[name] += float64(game.Points(s))
					sums[name+"-deaths"] += float64(s.Deaths)
				}
			}
			for name, sum := range sums {
				if sum > 0 {
					b.ReportMetric(sum/float64(b.N), name)
				}
			}
		})
	}
}
