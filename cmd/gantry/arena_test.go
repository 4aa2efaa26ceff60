package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// sprintMap has a target straight ahead of each new ship.
const sprintMap = `<Universe Name="Sprint"><Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#0000FF"/><Galaxy Name="Home">
<Region Left="-20" Top="-30" Right="20" Bottom="30" Spawn="true"/><Target Name="Gate" PositionX="100" Radius="70"/></Galaxy></Universe>`

func withSprint(t *testing.T) (dir string) {
	dir = t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "sprint.xml"), []byte(sprintMap), 0o600))
	return dir
}

func parseTable(t *testing.T, text string) (table universe.Table) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &table))
	return table
}

func TestAnArenaGoesOnWhereItWasKilled(t *testing.T) {
	dir := withSprint(t)
	db, mapFile := filepath.Join(dir, defaultArenaDB), filepath.Join(dir, "sprint.xml")
	d := startDaemon(t, dir, arenaArguments("--map", mapFile, "--sparring", "0", "--record", "day.mcap")...)
	d.await(t, "Universe: Sprint")
	d.await(t, "Admin: ")
	addAccounts(t, dir, wire.AdminRole, "boss")
	ada, err := logIn(t.Context(), d.await(t, "Arena: "), "ada") // which makes her account
	check(t, err)
	defer ada.Close()
	check(t, ada.takeOff())
	check(t, ada.Send(wire.Packet{Command: wire.SetEngine, Payload: wire.AppendF32(nil, 1)}))
	_, err = ada.until(func(p *wire.Packet) bool {
		r := wire.Read(p.Payload)
		return p.Command == wire.ScoresUpdate && r.Scores().Mission == 1
	})
	check(t, err)
	if _, said := run(t, exitUsage, arenaArguments("--db", db)...); !strings.Contains(said, "running already") {
		t.Errorf("a second arena said %q", said)
	}
	boss, err := logIn(t.Context(), d.await(t, "Arena: "), "boss")
	check(t, err)
	defer boss.Close()
	_, err = boss.ask(wire.UpdateUnit, wireText(`<Moon Name="Added" PositionX="900"/>`))
	check(t, err)
	d.kill()

	restart := func(note string, edited bool, args ...string) {
		t.Helper()
		d := startDaemon(t, dir, arenaArguments(args...)...)
		d.await(t, "Universe: ")
		exported, _ := run(t, 0, "arena", "export", "--db", db)
		scores, _ := run(t, 0, "arena", "scores", "--db", db, "--json")
		_, noted, _ := strings.Cut(d.text(), "note: ")
		if lines := parseTable(t, scores).Lines; len(lines) != 1 || lines[0].Points != 1 || strings.Contains(exported, "Added") != edited ||
			!strings.Contains(noted, note) || note == "" && noted != "" {
			t.Errorf("with %q it said\n%s\nand holds %s%s", args, d.text(), scores, exported)
		}
		d.kill()
	}
	restart("", true)
	restart("the edits stand", true, "--map", mapFile)
	check(t, os.WriteFile(mapFile, []byte(strings.Replace(sprintMap, "100", "200", 1)), 0o600))
	if _, said := run(t, exitUsage, arenaArguments("--db", db, "--map", mapFile)...); !strings.Contains(said, "--replace-map") {
		t.Errorf("a changed file gave %q", said)
	}
	kept := filepath.Join(dir, "kept.xml")
	run(t, 0, "arena", "export", kept, "--db", db)
	run(t, exitUsage, "arena", "export", kept, "--db", db)
	restart("replaces the stored map", false, "--map", mapFile, "--replace-map")
	restart("replaces the stored map", true, "--map", kept) // with no edits to lose
	if _, said := run(t, 0, "replay", filepath.Join(dir, "day.mcap")); !strings.Contains(said, "cut short") || !strings.Contains(said, "exactly") {
		t.Errorf("its recording gave %q", said)
	}
}

func TestSparringBotsComeAndGoWithCompany(t *testing.T) {
	d := startDaemon(t, t.TempDir(), arenaArguments()...)
	d.await(t, "Universe: Ember")
	ada, err := logIn(t.Context(), d.await(t, "Arena: "), "ada")
	check(t, err)
	defer ada.Close()
	placed := map[uint16]bool{}
	ada.observe = func(p *wire.Packet) {
		if p.Command == wire.Assignment && p.Payload != nil {
			placed[p.Base] = true
		} else if p.Command == wire.Assignment {
			delete(placed, p.Base)
		}
	}
	if table, _ := run(t, 0, "arena", "scores", "--db", filepath.Join(d.Dir, defaultArenaDB)); strings.Contains(table, "Racer") {
		t.Errorf("a sparring bot came to an empty arena:\n%s", table)
	}
	for _, step := range []struct {
		command wire.Command
		players int
	}{{wire.Join, 4}, {wire.Part, 0}, {wire.Join, 4}} {
		check(t, ada.Send(wire.Packet{Command: step.command, HasSession: true, Base: 1}))
		_, err = ada.until(func(*wire.Packet) bool { return len(placed) == step.players })
		check(t, err)
	}
	if d.await(t, "name=ada"); strings.Contains(d.text(), "Racer") {
		t.Errorf("the sparring bots fill the log:\n%s", d.text())
	}
}

func TestASecondUniverseIsToldWhatItLacks(t *testing.T) {
	dir := t.TempDir()
	db := filepath.Join(dir, defaultArenaDB)
	if _, said := run(t, exitUsage, "arena", "scores", "--db", db); !strings.Contains(said, "--db") {
		t.Errorf("with no database it said %q", said)
	}
	d := startDaemon(t, dir, arenaArguments()...)
	d.await(t, "Universe: Ember")
	secret, _ := run(t, 0, "proxy", "secret", "--db", db)
	t.Setenv(secretVariable, strings.TrimSpace(secret))
	address := d.await(t, "Arena: ")
	if _, said := run(t, exitUsage, "universe", "--proxy", address, "--db", filepath.Join(dir, "far.db")); !strings.Contains(said, "--slot") {
		t.Errorf("in the arena's own slot it said %q", said)
	}
	startDaemon(t, dir, "universe", "--proxy", address, "--slot", "2")
	d.await(t, "start one with --name")
}

func TestAShipWithAPluginIsRefused(t *testing.T) {
	dir := t.TempDir()
	plugin, err := os.ReadFile("../../internal/sandbox/testdata/drogue-abi1.wasm")
	check(t, err)
	for name, text := range map[string]string{
		"drogue.wasm": string(plugin),
		"drogue.cfg":  "@PART[gantry-arena-nose]\n{\nMODULE\n{\nname = ExampleDrogue\n}\n}\n",
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if _, said := run(t, exitUsage, "arena", "match", "--sparring", "1", "--ticks", "1", "--gamedata", dir); !strings.Contains(said, "runs no plug-ins") {
		t.Errorf("it said %q", said)
	}
}

func TestSparringMatchesRepeat(t *testing.T) {
	play := func(seed string) string {
		table, _ := run(t, 0, "arena", "match", "--sparring", "6", "--ticks", "1500", "--wait", "0", "--seed", seed, "--json")
		return table
	}
	if first, second := play("5"), play("5"); first != second || parseTable(t, first).Lines[0].Points == 0 {
		t.Errorf("one seed gave\n%s%s", first, second)
	}
}

// The test program is also a bot, for --bot to start: "gantry test-bot MANNER".
func init() {
	if len(os.Args) == 3 && os.Args[1] == "test-bot" {
		fmt.Println(os.Getenv("GANTRY_NAME"), "heard:", playTestBot(os.Args[2]))
		os.Exit(0)
	}
}

// playTestBot flies straight ahead, and returns why it stopped.
func playTestBot(manner string) error {
	conn, err := stream.Dial(context.Background(), os.Getenv("GANTRY_ARENA"))
	if err != nil {
		return err
	}
	p := &rawClient{Conn: stream.New(conn)}
	if _, err := p.Login(context.Background(), wire.Credentials{Name: os.Getenv("GANTRY_NAME"), Password: os.Getenv("GANTRY_PASSWORD")}, nil); err != nil {
		return err
	}
	p.Queue(wire.Packet{Command: wire.Join, HasSession: true, Base: 1, Helper: wire.AnyTeam})
	p.Queue(wire.Packet{Command: wire.RegisterShip, HasSession: true, Session: 1, Payload: wireText("ship")})
	for tick := 1; p.Flush() == nil; tick++ {
		packet, err := p.until(func(p *wire.Packet) bool { return p.Command == wire.Heartbeat || p.Command == wire.Failure })
		switch {
		case err != nil:
			return err
		case packet.Command == wire.Failure:
			return packet.Exception()
		case manner == "quits" && tick == 5:
			return nil
		case manner == "hangs" && tick == 5:
			time.Sleep(time.Hour)
		case manner == "dawdles":
			time.Sleep(time.Millisecond)
		}
		p.Queue(wire.Packet{Command: wire.ContinueShip})
		p.Queue(wire.Packet{Command: wire.SetEngine, Payload: wire.AppendF32(nil, 1)})
		p.Queue(wire.Packet{Command: wire.ShootAhead, Payload: wire.AppendU16([]byte{0}, 5)})
		p.Queue(wire.Packet{Command: wire.Heartbeat})
	}
	return nil
}

func TestAMatchOfCommands(t *testing.T) {
	dir := withSprint(t)
	play := func(manner string, more ...string) (table, said string) {
		return run(t, 0, append([]string{
			"arena", "match", "--map", filepath.Join(dir, "sprint.xml"), "--ticks", "200", "--wait", "0", "--json",
			"--bot", "zoe=gantry test-bot " + manner, "--bot", "ada=gantry test-bot brisk", "--bot", "gantry test-bot quits",
		}, more...)...)
	}
	recorded := filepath.Join(dir, "match.mcap")
	first, said := play("brisk", "--record", recorded)
	table := parseTable(t, first)
	last := table.Lines[len(table.Lines)-1]
	if table.Ticks != 200 || table.Lines[0].Points == 0 || last.Name != "bot3" || last.Left != "it left in tick 5" ||
		!strings.Contains(said, "ada heard: the match is over: rank") {
		t.Errorf("the match gave %s%s", first, said)
	}
	if second, _ := play("dawdles"); second != first {
		t.Errorf("with a slower bot it gave\n%sand not\n%s", second, first)
	}
	if replayed, _ := run(t, 0, "replay", recorded, "--json"); replayed != strings.Replace(first, `,"left":"it left in tick 5"`, "", 1) {
		t.Errorf("its replay gave\n%sand not\n%s", replayed, first)
	}
	if _, said := run(t, exitUsage, "replay", recorded, "--csv", "-"); !strings.Contains(said, "no --csv") {
		t.Errorf("a flight's flag gave %q", said)
	}
}

// The wait for the command's end would never be over if the bot were left running.
func TestAMatchEndsABotThatHangs(t *testing.T) {
	t.Parallel()
	if table, _ := run(t, 0, "arena", "match", "--wait", "200ms", "--bot", "ada=gantry test-bot hangs && echo never"); !strings.Contains(table, "ada did not finish: it did not finish tick") {
		t.Errorf("the table is\n%s", table)
	}
}

func TestAMatchBesideAnArenaLeavesItsScores(t *testing.T) {
	dir := withSprint(t)
	arena := startDaemon(t, dir, arenaArguments()...)
	arena.await(t, "Universe: ")
	address := arena.await(t, "Arena: ")
	match := startDaemon(t, dir, "universe", "match", "--proxy", address, "--players", "1", "--ticks", "60", "--wait", "0", "--map", "sprint.xml", "--json")
	arena.await(t, "name=Match")
	ada, err := logIn(t.Context(), address, "ada")
	check(t, err)
	defer ada.Close()
	check(t, ada.Send(wire.Packet{Command: wire.Join, HasSession: true, Base: matchSlot},
		wire.Packet{Command: wire.RegisterShip, HasSession: true, Session: 1, Payload: wireText("ship")}, wire.Packet{Command: wire.ContinueShip}))
	verdict, err := ada.until(func(p *wire.Packet) bool {
		if p.Command == wire.Heartbeat {
			check(t, ada.Send(wire.Packet{Command: wire.SetEngine, Payload: wire.AppendF32(nil, 1)}, wire.Packet{Command: wire.Heartbeat}))
		}
		return p.Command == wire.Failure
	})
	check(t, err)
	<-match.ended
	stored, _ := run(t, 0, "arena", "scores", "--json", "--db", filepath.Join(dir, defaultArenaDB))
	if told := verdict.Exception().Error(); told != "the match is over: rank 1 of 1, points 1" || len(parseTable(t, stored).Lines) != 0 || !match.ProcessState.Success() {
		t.Errorf("ada was told %q, and the arena stores %s\n%s", told, stored, match.text())
	}
	if runtime.GOOS != "windows" { // where one process cannot send another a Ctrl-C
		check(t, arena.Process.Signal(os.Interrupt))
		if <-arena.ended; !arena.ProcessState.Success() {
			t.Errorf("Ctrl-C gave %v:\n%s", arena.ProcessState, arena.text())
		}
	}
}
