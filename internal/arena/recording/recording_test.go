package recording

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save/savetest"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	catalog = sync.OnceValue(func() *gamedata.Catalog { return must(gamedata.Load()) })
	veteran = wire.Standing{Account: 1, Name: "old hand", Scores: wire.Scores{Kills: 5}}
	ada     = wire.Standing{Account: 2, Name: "ada", Scores: wire.Scores{Mission: 2}}
)

func sprint(c *gamedata.Catalog) *Setup {
	return &Setup{Seed: 1<<63 + 1, Tick: 1000, Standings: []wire.Standing{veteran}, Ship: must(ResolveShip(c, "dart")), Map: must(chart.Parse("sprint", []byte(
		`<Universe Name="Sprint"><Team Name="Red" Color="#FF0000"/><Galaxy Name="Home">
		<Region Left="-1" Top="-1" Right="1" Bottom="1" Spawn="true"/><Target Name="Near" PositionX="80"/></Galaxy></Universe>`)))}
}

// race plays 110 ticks, in which ada passes the map's target and one that is added on the way.
func race(r *Recorder, g *game.Game, eachTick func()) {
	gave := func() {
		packets, changes := g.Take()
		r.Gave(g.Tick(), packets, changes)
	}
	handle := func(command wire.Command, payload []byte) {
		p := &wire.Packet{Command: command, Base: 9, ID: ada.Account, Payload: payload}
		r.Took(p)
		g.Handle(p)
		gave()
	}
	handle(wire.NewPlayer, wire.AppendString(nil, ada.Name))
	handle(wire.RegisterShip, wire.AppendString(nil, "ship"))
	handle(wire.ContinueShip, nil)
	for tick := range 110 {
		if handle(wire.SetEngine, wire.AppendF32(nil, 1)); tick == 10 {
			handle(wire.UpdateUnit, wire.AppendString(nil, `<Target Name="Far" Sequence="1" PositionX="180"/>`))
		}
		g.Step()
		gave()
		eachTick()
	}
}

func recordRace(t *testing.T, c *gamedata.Catalog, path string) {
	setup := sprint(c)
	r := must(Create(path, setup, func(err error) { t.Error(err) }))
	race(r, must(setup.Game(c)), func() {})
	check(t, r.Close())
}

func verify(t *testing.T, data []byte) (*Outcome, error) {
	f := &File{name: "race", data: bytes.NewReader(data), size: int64(len(data))}
	if err := f.readSetup(); err != nil {
		return nil, err
	}
	o, err := f.Verify(t.Context(), catalog(), func(float64) {})
	if err == nil {
		slices.SortFunc(o.Standings, func(a, b wire.Standing) int { return int(a.Account) - int(b.Account) })
	}
	return o, err
}

func TestARecordingBringsItsShip(t *testing.T) {
	modded, path := must(gamedata.Load()), filepath.Join(t.TempDir(), "race.mcap")
	stock := must(ResolveShip(modded, "dart"))
	heavier, _, err := cfg.Parse("mod.cfg", []byte(strings.ReplaceAll(stock, "density = 0\n", "density = 0.00001\n")))
	check(t, err)
	heavier.Children("PART")[1].Set("mass", "5")
	modded.Add(gamedata.File{Root: heavier})
	recordRace(t, modded, path)
	o := must(verify(t, must(os.ReadFile(path))))
	if o.Inexact != nil || o.Checks != 6 || o.Ticks != 110 || o.CutShort || !o.Players[9] || sprint(modded).Ship == stock {
		t.Errorf("without the mod, it gave %+v", o)
	}
}

// Later rules may well give other digests; the scores must be found either way.
func TestFrozenSamples(t *testing.T) {
	for _, path := range savetest.Samples(t, "v%d.mcap", Version, func(path string) { recordRace(t, catalog(), path) }) {
		f := must(Open(path))
		defer f.Close()
		g, tape := must(f.Setup.Game(catalog())), must(f.Tape())
		for must(tape.Feed(g)) {
			g.Step()
		}
		want, o := []wire.Standing{veteran, ada}, must(verify(t, must(os.ReadFile(path))))
		if !slices.Equal(o.Standings, want) || !slices.Equal(g.Standings(), want) || g.Tick() != 1110 || f.Setup.Seed != 1<<63+1 || f.SameBuild() && o.Inexact != nil {
			t.Errorf("%s gave %+v, and fed to a game %v at tick %d", path, o, g.Standings(), g.Tick())
		}
	}
}

// rewrite copies the sample with a change in its messages or its version, and sound checksums.
func rewrite(version, old, now string) []byte {
	var out bytes.Buffer
	sample, w := must(os.ReadFile("testdata/v1.mcap")), mcap.NewWriter(&out, "test")
	w.Metadata(mcap.Metadata{Name: metadataName, Values: map[string]string{"version": version}})
	ids := map[string]uint16{}
	for _, c := range channels {
		ids[c.Topic] = w.Channel(c)
	}
	r := must(mcap.NewReader(bytes.NewReader(sample), int64(len(sample))))
	for m, err := r.Next(); err == nil; m, err = r.Next() {
		_ = w.Message(ids[m.Channel.Topic], m.Time, bytes.Replace(m.Data, []byte(old), []byte(now), 1))
	}
	_ = w.Close()
	return out.Bytes()
}

func TestOtherDigestsGiveTheStoredScores(t *testing.T) {
	for old, now := range map[string]string{`PositionX=\"80\"`: `PositionX=\"-8000\"`, "ModuleArenaHull": "ModuleOfTheFuture"} {
		if o := must(verify(t, rewrite("1", old, now))); o.Inexact == nil || o.Ticks != 110 || !slices.Equal(o.Standings, []wire.Standing{veteran, ada}) {
			t.Errorf("with %s: %+v", now, o)
		}
	}
}

func TestBadFiles(t *testing.T) {
	flipped := must(os.ReadFile("testdata/v1.mcap"))
	flipped[len(flipped)/2] ^= 1
	for want, data := range map[string][]byte{
		"not a recording of an arena":  must(os.ReadFile("../../record/testdata/v1.mcap")),
		"get a newer Gantry":           rewrite("2", "", ""),
		"its version is":               rewrite("one", "", ""),
		"checksum":                     flipped,
		"its setup cannot be read":     rewrite("1", `"tick":1000,"seed"`, `"tick":-1,"seed"`),
		"its map:7:":                   rewrite("1", "Universe", "Cosmos"),
		"/checks after tick 1109":      rewrite("1", `"tick":1110`, `"tick":999999999`),
		"/packets after tick 1049 is ": rewrite("1", `"tick":1050`, `"tick":1`),
		"/packets after tick 1000 is ": rewrite("1", `"tick":1001,"packets":"`, `"tick":1001,"packets":"////`),
	} {
		if _, err := verify(t, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
	path := filepath.Join(t.TempDir(), "essay.txt")
	check(t, os.WriteFile(path, []byte("mine"), 0o600))
	if _, err := Create(path, sprint(catalog()), nil); err == nil || string(must(os.ReadFile(path))) != "mine" {
		t.Errorf("recording over a file gave %v", err)
	}
}

// disk is a file that can be slow, or full.
type disk struct {
	bytes.Buffer
	delay time.Duration
	room  int
}

func (d *disk) Write(b []byte) (int, error) {
	time.Sleep(d.delay)
	if d.room > 0 && d.Len()+len(b) > d.room {
		n, _ := d.Buffer.Write(b[:d.room-d.Len()])
		return n, errors.New("no space left")
	}
	return d.Buffer.Write(b)
}

func (d *disk) Sync() error  { return nil }
func (d *disk) Close() error { return nil }

func TestWhatAKillLeavesPlays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, setup := new(disk), sprint(catalog())
		r := must(start("race", d, setup, setup.Map.XML(), func(err error) { t.Error(err) }))
		head, g := d.Len(), must(setup.Game(catalog()))
		race(r, g, func() {
			time.Sleep(tickTime)
			if synctest.Wait(); g.Tick()%25 != 0 {
				return
			}
			if o := must(verify(t, d.Bytes())); !o.CutShort || o.Inexact != nil || o.Ticks < g.Tick()-setup.Tick-int64(flushEvery/tickTime)-2 {
				t.Errorf("at tick %d the file has %+v", g.Tick(), o)
			}
		})
		check(t, r.Close())
		for size := head; size < d.Len(); size += 1009 {
			if o, err := verify(t, d.Bytes()[:size]); err != nil || !o.CutShort || o.Inexact != nil {
				t.Errorf("its first %d bytes gave %+v, %v", size, o, err)
			}
		}
	})
}

func TestASlowAndFullDiskHoldsUpNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, setup, told := &disk{delay: time.Second}, sprint(catalog()), make(chan error, 2)
		r := must(start("race", d, setup, setup.Map.XML(), func(err error) { told <- err }))
		d.room = d.Len() + 3000
		began := time.Now()
		race(r, must(setup.Game(catalog())), func() { time.Sleep(tickTime) })
		took, err := time.Since(began), r.Close()
		if took != 110*tickTime || len(told) != 1 || fmt.Sprint(err) != "cannot write the recording race: no space left" {
			t.Errorf("it took %v, told %d failures, and closed with %v", took, len(told), err)
		}
		if o := must(verify(t, d.Bytes())); !o.CutShort || o.Ticks == 0 {
			t.Errorf("the file has %+v", o)
		}
	})
}

func FuzzVerify(f *testing.F) {
	f.Add(`"tick":1001`, `"tick":1000`)
	f.Add(`"packets":"`, `"packets":"gICA`)
	f.Add("mass = ", "mass = 1e30")
	f.Add(`"account":1`, `"account":2`)
	f.Fuzz(func(t *testing.T, old, now string) {
		if o, err := verify(t, rewrite("1", old, now)); err == nil && (o.Ticks < 0 || o.Ticks > 200*maxGap) {
			t.Errorf("it played %d ticks", o.Ticks)
		}
	})
}
