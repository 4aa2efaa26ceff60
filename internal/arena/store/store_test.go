package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/database"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save/savetest"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func duel(first, second string) *chart.Map {
	return must(chart.Parse("duel", []byte(`<Universe Name="Duel" Description="Two &amp; two" MaxPlayers="8">
		<Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#0000FF"/>
		<Galaxy Name="Home">`+first+`</Galaxy><Galaxy Name="Away" Spawn="false">`+second+`</Galaxy></Universe>`)))
}

const (
	sun    = `<Sun Name="Sol" Gravity="0.7"/>`
	planet = `<Planet Name="Ærø" Resource="Iron"><Orbit Distance="1500" Period="20000"/></Planet>`
	region = `<Region ID="4" Name="Dock" Team="1" Left="-0.1" Top="2" Right="3" Bottom="4" Spawn="true"/>`
)

// Whatever admins and players do, the store ends with what the game has.
func TestTheStoreFollowsTheGame(t *testing.T) {
	ship := must(must(gamedata.Load()).Craft("dart"))
	rapid.Check(t, func(t *rapid.T) {
		m := duel(sun+region, planet)
		s, g := must(Open("", 1)), must(game.New(game.Setup{Map: m, Ship: ship}))
		defer s.Close()
		check(t, s.Import(m))
		var batch []game.Change
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			name, n := rapid.SampledFrom([]string{"Sol", "SOL", "Ærø", "ærø", "Rock"}).Draw(t, "name"), rapid.Uint8Range(3, 5).Draw(t, "n")
			p := rapid.SampledFrom([]wire.Packet{
				{Command: wire.UpdateUnit, Payload: wire.AppendString(nil, fmt.Sprintf(`<Moon Name="%s" Radius="%d"/>`, name, n))},
				{Command: wire.DeleteUnit, Payload: wire.AppendString(nil, name)},
				{Command: wire.UpdateRegion, Payload: (&wire.Region{ID: n, Name: name, Left: 1e-9, Right: 0.1, Bottom: float32(n)}).Append(nil)},
				{Command: wire.DeleteRegion, Helper: n},
				{Command: wire.NewPlayer, Base: uint16(n), ID: uint32(n) << 29, Payload: wire.AppendString(nil, name)},
				{Command: wire.PlayerRemoved, Base: uint16(n)},
				{Command: wire.ResetScores},
			}).Draw(t, "packet")
			p.Sub = rapid.Uint8Max(1).Draw(t, "sub")
			g.Handle(&p)
			_, changes := g.Take()
			if batch = append(batch, changes...); rapid.Bool().Draw(t, "commit") {
				check(t, s.Save(1, batch))
				batch = nil
			}
		}
		check(t, s.Save(77, batch))
		got := must(s.Load())
		if diff := cmp.Diff(State{Map: g.Map(), Standings: g.Standings(), Tick: 77}, *got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(State{}, "Edited", "source"),
			cmpopts.SortSlices(func(a, b *chart.Unit) bool { return a.Name < b.Name })); diff != "" {
			t.Fatal(diff)
		}
		if !got.Began(m) || !got.Edited && !got.Holds(m) {
			t.Fatalf("it has lost track of its import: edited is %v", got.Edited)
		}
	})
}

var ada = wire.Standing{Account: 7, Name: "ada", Team: 1, Scores: wire.Scores{Kills: 1, Deaths: 2, Crashes: 3, Mission: wire.MaxU24}}

func writeSample(t *testing.T, path string) {
	for slot := range uint16(2) {
		s := must(Open(path, slot+1))
		check(t, s.Import(duel(sun+region, "")))
		if slot == 0 {
			check(t, s.Save(1234, []game.Change{{Galaxy: 1, Unit: "Ærø", XML: planet}, {Standing: &ada}}))
		}
		check(t, errors.Join(s.Close(), os.Remove(fmt.Sprintf("%s-%d.lock", path, slot+1))))
	}
}

func TestFrozenSamples(t *testing.T) {
	for _, sample := range savetest.Samples(t, "v%d.db", len(migrations), func(path string) { writeSample(t, path) }) {
		path := filepath.Join(t.TempDir(), "arena.db")
		check(t, os.WriteFile(path, must(os.ReadFile(sample)), 0o600))
		first, second := must(Peek(path, 1)), must(Peek(path, 2))
		if !first.Holds(duel(sun+region, planet)) || !first.Edited || first.Tick != 1234 || !slices.Equal(first.Standings, []wire.Standing{ada}) {
			t.Errorf("%s: universe 1 is %+v, with\n%s", sample, first, first.Map.XML())
		}
		if !first.Began(second.Map) || second.Edited || second.Tick != 0 || second.Standings != nil || must(Peek(path, 3)).Map != nil {
			t.Errorf("%s: universe 2 is %+v", sample, second)
		}
	}
}

func TestAnImportKeepsScoresAndTick(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arena.db")
	writeSample(t, path)
	s, next := must(Open(path, 1)), duel(planet, "")
	defer s.Close()
	check(t, s.Import(next))
	if got := must(s.Load()); !got.Holds(next) || !got.Began(next) || got.Edited || got.Tick != 1234 || len(got.Standings) != 1 {
		t.Errorf("it holds %+v", got)
	}
	if other := must(Peek(path, 2)); !other.Holds(duel(sun+region, "")) {
		t.Errorf("the other universe now holds\n%s", other.Map.XML())
	}
}

func TestOneProcessRunsASlot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a club's #1 100%.db")
	s := must(Open(path, 1))
	if _, err := Open(path, 1); err == nil || !strings.Contains(err.Error(), "running already") {
		t.Errorf("a second claim gave %v", err)
	}
	check(t, errors.Join(must(Open(path, 2)).Close(), s.Close()))
	check(t, must(Open(path, 1)).Close())
}

func TestADatabaseThatWasMeddledWith(t *testing.T) {
	for change, want := range map[string]string{
		"UPDATE units SET galaxy = 2":                         `the unit "sol": there is no galaxy 2`,
		"UPDATE units SET xml = '<Sun'":                       "this is not XML",
		"UPDATE units SET key = key || 'x'":                   `its XML names it "Sol"`,
		"UPDATE regions SET team = 5":                         "there is no team 5",
		"UPDATE scores SET kills = -1":                        "kills",
		"UPDATE scores SET name = printf('%.9999c', 'x')":     "the scores of account 7",
		"UPDATE universes SET head = '<Universe Name=\"\"/>'": "its map:1:",
		"UPDATE versions SET version = 99":                    "a newer Gantry",
	} {
		path := filepath.Join(t.TempDir(), "arena.db")
		check(t, os.WriteFile(path, must(os.ReadFile("testdata/v1.db")), 0o600))
		db := must(database.Open(path, part, migrations))
		must(db.Exec(change))
		check(t, db.Close())
		if _, err := Peek(path, 1); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("after %s: %v; want %s", change, err, want)
		}
	}
}

func BenchmarkSave(b *testing.B) {
	for _, n := range []int{1, 500} {
		b.Run(fmt.Sprint(n, " scores"), func(b *testing.B) {
			s := must(Open(filepath.Join(b.TempDir(), "arena.db"), 1))
			defer s.Close()
			check(b, s.Import(duel("", "")))
			changes := make([]game.Change, n)
			for i := range changes {
				changes[i].Standing = &wire.Standing{Account: uint32(i), Name: "ada"}
			}
			for tick := int64(0); b.Loop(); tick++ {
				check(b, s.Save(tick, changes))
			}
		})
	}
}
