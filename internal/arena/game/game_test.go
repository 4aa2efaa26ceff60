package game

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/content"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestFlightFollowsTheStatedSums(t *testing.T) {
	g := start(t, twoTeams(""))
	g.put(1, 0, 0, 0, 0)
	c := g.client(1)
	near(t, "engine's limit", c.structures[0].EngineMax, 0.0625, 1e-7)
	near(t, "thrusters' limit", c.structures[0].ThrusterMax, 4.5, 0.05)
	g.must(1, wire.SetEngine, 0, f32(0.05))
	g.must(1, wire.SetThrusters, 0, f32(0.25))
	var x, y, vx, vy, direction, rotation float64
	for range 20 {
		rotation += 0.25
		direction += rotation
		vx, vy = vx+0.05*math.Cos(direction*math.Pi/180), vy+0.05*math.Sin(direction*math.Pi/180)
		x, y = x+vx, y+vy
	}
	g.run(20)
	s := c.states[0]
	near(t, "x", s.Position.X, x, 1e-5)
	near(t, "y", s.Position.Y, y, 1e-5)
	near(t, "direction", s.Direction, direction, 1e-4)
	near(t, "energy after a second", s.Energy, 3000+12-40*0.8-15*0.25/float64(c.structures[0].ThrusterMax), 0.7) // a full battery takes no more

	g.must(1, wire.SetThrusters, 0, f32(1e9))
	g.run(20)
	near(t, "fastest rotation", c.states[0].Rotation, 30, 1e-5)

	g.put(2, 0, 0, 5000, 0)
	g.must(2, wire.SetEngine, 0, f32(1))
	g.run(400)
	near(t, "top speed", g.client(2).states[0].Movement.X, 2.5+9*0.0625, 1e-4)
	g.run(2000)
	near(t, "engine on the reactor alone", g.client(2).states[0].Engine, 0.0625*12/40, 1e-6)
}

func TestSunPullsFeedsAndBurns(t *testing.T) {
	g := start(t, twoTeams(`<Sun Name="Sol" Radius="300" Gravity="0.7" Radiation="2" PowerOutput="150"/>`))
	g.put(1, 0, 600, 0, 0)
	g.put(2, 0, 0, 375, 0)
	g.put(3, 0, 3001, 0, 0)
	g.run(1)
	near(t, "pull at two radii", g.client(1).states[0].Movement.X, -0.7*(0.25-0.01)/20, 1e-8)
	near(t, "energy there", g.client(1).states[0].Power, 75.0/20, 1e-6)
	near(t, "radiation at 1.25 radii", g.client(2).states[0].Hull, 20-1.0/20, 1e-6)
	near(t, "pull past ten", g.client(3).states[0].Movement.X, 0, 0)
	g.run(600)
	if c := g.client(2); c.states[0].Hull != 0 || c.scores != (wire.Scores{Deaths: 1, Crashes: 1}) {
		t.Errorf("in the sun: %+v, %v", c.scores, c.news)
	}
}

func TestOrbitsAddUp(t *testing.T) {
	g := start(t, twoTeams(`<Moon Name="Io" PositionX="5"><Orbit Distance="100" Period="400"/><Orbit Distance="10" Angle="90" Period="-200"/></Moon>`))
	g.must(1, wire.StartViewing, 0, nil)
	g.run(100)
	u := g.client(1).units["Io"]
	near(t, "x", u.Position.X, 5, 1e-5)
	near(t, "y", u.Position.Y, 90, 1e-5)
	near(t, "movement", u.Movement.X, -2*math.Pi*(100.0/400+10.0/200), 1e-6)
}

func TestCollisions(t *testing.T) {
	g := start(t, twoTeams(`<Planet Name="Rock" PositionY="1000" Radius="50"/>`))
	g.put(1, 0, -30, 0, 2)
	g.put(2, 1, 0, 0, 0)
	g.put(3, 0, -70, 1000, 1)
	g.run(15)
	a, b := g.client(1).states[0], g.client(2).states[0]
	near(t, "momentum", a.Movement.X+b.Movement.X, 2, 1e-6)
	near(t, "rebound", b.Movement.X-a.Movement.X, 1, 1e-6)
	near(t, "each one's hull", b.Hull, 20-7.5, 0.1)
	near(t, "bounce off a planet", g.client(3).states[0].Movement.X, -0.5, 1e-6)
	near(t, "hull after it", g.client(3).states[0].Hull, 15, 0.1)
}

func TestShotsKillEnemiesOnly(t *testing.T) {
	g := start(t, twoTeams(""))
	g.put(1, 0, 0, 0, 0)
	g.put(2, 0, 100, 0, 0)
	g.put(3, 1, 200, 0, 0)
	if name := g.must(1, wire.ShootAhead, 0, fuse(100)).Payload; len(name) < 11 {
		t.Errorf("the answer %q is too short for a client", name)
	}
	if e := g.ask(1, wire.ShootAhead, 0, fuse(100)).Exception(); e == nil || !strings.Contains(e.Error(), "another 10 ticks") {
		t.Errorf("a second shot: %v", e)
	}
	g.must(1, wire.ShootAstern, 0, fuse(1))
	g.run(31) // 200 less two radii of 8 and two of 1, at 6 a tick
	near(t, "hull after a hit", g.client(3).states[0].Hull, 14, 1e-6)
	for range 3 {
		g.must(1, wire.ShootAhead, 0, fuse(100))
		g.run(10)
	}
	g.run(30)
	if one, two, three := g.client(1), g.client(2), g.client(3); one.scores.Kills != 1 || two.states[0].Hull != 20 || three.scores != (wire.Scores{Deaths: 1}) ||
		len(three.units) != 0 || !slices.Contains(three.news, "shot by player1:ship") {
		t.Errorf("%+v, %+v, %+v", one.scores, two.states[0], three)
	}
}

func TestTargetsScoreInOrderAndSaturate(t *testing.T) {
	g := start(t, twoTeams(`<Target Name="T5" Sequence="5" PositionX="100"/><Target Name="T2" Sequence="2" PositionX="300"/>
		<Target Name="Theirs" Sequence="3" Team="1" PositionX="400"/><Target Name="T4" Sequence="4" PositionX="500"/>`),
		wire.Standing{Account: 1, Scores: wire.Scores{Mission: wire.MaxU24 - 1}})
	g.put(1, 0, 0, 0, 2)
	g.run(200)
	near(t, "hint", g.client(1).units["T4"].Hint, 180, 0)
	g.run(100)
	if c := g.client(1); !slices.Equal(c.news[1:], []string{"reached T2", "reached T4"}) || c.goal != 5 || c.scores.Mission != wire.MaxU24 {
		t.Errorf("%v, next %d, %+v", c.news, c.goal, c.scores)
	}
	if last := g.stored[len(g.stored)-1].Standing; last.Mission != wire.MaxU24 || last.Name != "player1" {
		t.Errorf("stored %+v", last)
	}
	g.must(9, wire.ResetScores, 0, nil)
	if g.client(1).scores.Mission != 0 || g.Standings()[0].Mission != 0 {
		t.Error("the scores were not reset")
	}
}

func TestMaximaAndGalaxyAreSentAgain(t *testing.T) {
	g := start(t, twoTeams(`<Planet Name="Mine" PositionY="70" Radius="50" Resource="Copper"/><Moon Name="Salt" PositionY="-40" Resource="Lithium"/><Wormhole Name="In" PositionX="300" Galaxy="1"/>`,
		`<Wormhole Name="Out" PositionX="-900" Galaxy="0"/>`))
	g.put(1, 0, 0, 0, 0)
	g.run(210)
	c := g.client(1)
	if s := c.structures[0]; s.Levels[wire.EngineSystem] != 1 || s.Resources[wire.Copper] != 1 || s.EngineMax != 0.075 || s.EnergyMax != 3600 {
		t.Errorf("%+v", s)
	}
	g.must(1, wire.SetEngine, 0, f32(1))
	g.run(130)
	if names := slices.Collect(maps.Keys(c.units)); c.structures[0].Galaxy != 1 || !slices.Equal(names, []string{"Out"}) {
		t.Errorf("in galaxy %d it sees %v", c.structures[0].Galaxy, names)
	}
}

func TestPartingPlayerLingers(t *testing.T) {
	g := start(t, twoTeams(""))
	g.put(1, 0, 0, 0, 0)
	g.put(2, 1, 100, 0, 0)
	if answer := g.ask(1, wire.PlayerRemoved, 0, nil); answer != nil {
		t.Fatalf("it left at once: %+v", answer)
	}
	g.run(lingerTicks - 1)
	if len(g.heard) != 0 || len(g.client(2).units) != 1 {
		t.Fatalf("before its time: %+v", g.heard)
	}
	g.run(1)
	if h := g.heard; len(h) != 2 || h[0].Command != wire.ShipGone || h[1].Command != wire.PlayerRemoved || h[1].Session != 7 || len(g.client(2).units)+len(g.client(1).units) != 0 {
		t.Errorf("%+v", h)
	}
	g.ask(2, wire.UnregisterShip, 0, nil)
	if g.run(lingerTicks); len(g.heard) != 2 || g.heard[1].Command != wire.UnregisterShip || g.ask(2, wire.PlayerRemoved, 0, nil) == nil || !g.Idle() {
		t.Errorf("%+v", g.heard)
	}
}

func TestEditing(t *testing.T) {
	g := start(t, twoTeams(`<Sun Name="Sol"/>`, ""))
	g.must(1, wire.StartViewing, 0, nil)
	g.run(1)
	g.must(1, wire.UpdateUnit, 0, str(`<sun radius=" 40" name="Sol"/>`))
	g.must(1, wire.UpdateUnit, 0, str(`<Buoy Name="Note">a &lt;b&gt;</Buoy>`))
	g.must(1, wire.UpdateRegion, 1, (&wire.Region{ID: 9, Team: 1, Right: 5, Bottom: 5}).Append(nil))
	g.run(1)
	if units := g.client(1).units; units["Sol"].Radius != 40 || units["Note"].Message != "a <b>" || len(g.stored) != 3 {
		t.Errorf("%+v; %+v", units, g.stored)
	}
	if got := g.must(1, wire.QueryUnit, 0, str("sol")).Payload; !bytes.Equal(got, str(`<Sun Name="Sol" PositionX="0" PositionY="0" Radius="40"/>`)) {
		t.Errorf("%s", got)
	}
	if got := g.must(1, wire.QueryRegions, 1, nil); got.Helper != 1 || got.Payload[0] != 9 {
		t.Errorf("%+v", got)
	}

	before, stored := g.Map().XML(), len(g.stored)
	for _, c := range []struct {
		command wire.Command
		galaxy  uint8
		payload []byte
		want    string
	}{
		{wire.UpdateUnit, 1, str(`<Moon Name="SOL"/>`), "already used in the galaxy Galaxy 0"},
		{wire.UpdateUnit, 0, str(`<Sun Name="Sol" Radius="NaN"/>`), "Radius"},
		{wire.UpdateUnit, 0, str(`<Target Name="Sol" Team="2"/>`), "no team 2"},
		{wire.UpdateUnit, 2, str(`<Sun Name="Sol"/>`), "no such galaxy"},
		{wire.UpdateUnit, 0, []byte{200}, "too short"},
		{wire.DeleteUnit, 1, str("Sol"), "no such unit"},
		{wire.UpdateRegion, 0, (&wire.Region{Left: 1}).Append(nil), "left must be less"},
		{wire.DeleteRegion, 0, nil, "no region 0"},
		{wire.RegisterShip, 0, str("ship"), "join a universe"},
		{0x77, 0, nil, "no such command"},
	} {
		if e := g.ask(1, c.command, c.galaxy, c.payload).Exception(); e == nil || !strings.Contains(e.Error(), c.want) {
			t.Errorf("%#x %q: got %v; want %q", c.command, c.payload, e, c.want)
		}
	}
	if g.Map().XML() != before || len(g.stored) != stored {
		t.Error("a refused edit changed the map")
	}
	g.must(1, wire.DeleteUnit, 0, str("Sol"))
	if g.run(1); len(g.client(1).units) != 1 || !g.stored[stored].Deleted {
		t.Errorf("%+v", g.client(1).units)
	}
}

func TestBuiltInMapCanBeFlown(t *testing.T) {
	g := start(t, content.Arena)
	var last [2]wire.Vec
	g.enter(1, 0)
	g.enter(2, 1)
	for range 150 * wire.TickRate {
		g.chase(1, &last[0])
		g.chase(2, &last[1])
		g.run(1)
	}
	for player := uint16(1); player <= 2; player++ {
		if c := g.client(player); c.scores.Mission < 10 {
			t.Errorf("player %d: %+v; %v", player, c.scores, c.news)
		}
	}
}

// meddling is a request that a player might send, right or wrong.
func meddling(random *rand.Rand, players int) wire.Packet {
	p := wire.Packet{Base: uint16(1 + random.IntN(players)), Sub: uint8(random.IntN(2))}
	switch roll := random.IntN(100); {
	case roll < 5:
		p.Command, p.ID, p.Payload = wire.NewPlayer, uint32(p.Base), str(fmt.Sprint("player", p.Base))
	case roll < 6:
		p.Command = []wire.Command{wire.PlayerRemoved, wire.UnregisterShip}[random.IntN(2)]
	case roll < 12:
		p.Command, p.Payload = wire.RegisterShip, str(fmt.Sprint("ship", random.IntN(2)))
	case roll < 25:
		p.Command = wire.ContinueShip
	case roll < 55:
		p.Command, p.Payload = wire.SetEngine+wire.Command(-random.IntN(2)), f32(random.NormFloat64())
	case roll < 70:
		p.Command, p.Payload = wire.SetScanner, wire.AppendF32([]byte{uint8(random.IntN(3))}, random.Float32()*720-360)
	case roll < 92:
		p.Command, p.Payload = wire.ShootAhead+wire.Command(random.IntN(2)), fuse(uint16(random.IntN(60)))
	case roll < 94:
		p.Command, p.Payload = wire.DeleteUnit, str(fmt.Sprint("unit", random.IntN(20)))
	default:
		kind := []string{`Sun Gravity="0.5" Radiation="9"`, `Moon Resource="Silicon"`, "Target", `Wormhole Galaxy="1"`, `Wormhole Galaxy="0"`}[random.IntN(5)]
		p.Command, p.Payload = wire.UpdateUnit, str(fmt.Sprintf(`<%s Name="unit%d" Radius="%d" PositionX="%d">%s</%s>`, kind, random.IntN(20), 5+random.IntN(150), random.IntN(2000)-1000,
			strings.Repeat(fmt.Sprintf(`<Orbit Distance="%d" Period="700"/>`, random.IntN(900)), random.IntN(2)), strings.Fields(kind)[0]))
	}
	return p
}

const crowded = `<Region Left="-400" Top="-400" Right="400" Bottom="400" Spawn="true"/>`

// Each player knows exactly the units that the docs' rule gives, worked out here from what it was told of its ships.
func TestPlayersKnowTheirAttentionAreaAndNoMore(t *testing.T) {
	const players, admin = 5, 99
	seen := 0
	rapid.Check(t, func(t *rapid.T) {
		g, random := start(t, twoTeams(crowded, crowded)), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		g.must(admin, wire.StartViewing, 0, nil)
		g.must(admin, wire.StartViewing, 1, nil)
		for range 100 {
			for range 6 {
				g.request(meddling(random, players))
			}
			g.run(1)
			galaxyOf := map[string]uint8{}
			for _, u := range g.player(admin).known {
				galaxyOf[u.Name] = u.galaxy.id
			}
			for player := uint16(1); player <= players; player++ {
				c := g.client(player)
				for name, u := range g.client(admin).units {
					margin := math.Inf(-1) // by how much it is inside
					for id, s := range c.states {
						if st := c.structures[id]; s.Hull > 0 && st.Galaxy == galaxyOf[name] && u.Flags&wire.Phased == 0 && !strings.HasPrefix(name, fmt.Sprint("player", player, ":")) {
							x, y := float64(u.Position.X-s.Position.X), float64(u.Position.Y-s.Position.Y)
							edge := math.Hypot(x, y) - float64(u.Radius)
							if margin = max(margin, 300-edge); s.Scanning {
								margin = max(margin, min(float64(st.ScannerRange)-edge, 45-math.Abs(math.Remainder(math.Atan2(y, x)*180/math.Pi-float64(s.ScanDirection), 360))))
							}
						}
					}
					if got, known := c.units[name]; math.Abs(margin) > 1e-2 && known != (margin > 0) || known && got != u {
						t.Fatalf("tick %d: player %d has %s as %+v (%v); it is %+v, inside by %g", g.tick, player, name, got, known, u, margin)
					}
				}
				for name := range c.units {
					if _, there := g.client(admin).units[name]; !there {
						t.Fatalf("player %d knows %s, which is not there", player, name)
					}
					seen++
				}
			}
		}
	})
	if seen < 10000 {
		t.Errorf("only %d sightings: too little happened", seen)
	}
}

// Far from everything, a ship does the same whatever others send.
func TestNoOneMovesAnothersShip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ends [2]wire.State
		for i := range ends {
			g, random := start(t, twoTeams(crowded, crowded)), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			g.put(50, 0, 50000, 0, 1)
			g.must(50, wire.SetThrusters, 0, f32(0.01))
			for range 30 {
				for range i * 10 {
					p := meddling(random, 3)
					p.ID, p.Helper = p.ID+uint32(random.IntN(2)*(50-int(p.Base))), uint8(random.IntN(2)*50)
					g.request(p)
				}
				g.run(1)
			}
			ends[i] = g.client(50).states[0]
		}
		if ends[0] != ends[1] || ends[0].Hull == 0 {
			t.Fatalf("alone %+v; with others %+v", ends[0], ends[1])
		}
	})
}

func TestSamePacketsGiveSameBytes(t *testing.T) {
	play := func() (all []byte) {
		g, random := start(t, content.Arena), rand.New(rand.NewPCG(3, 4))
		for range 1500 {
			for range 8 {
				p := meddling(random, 12)
				g.Handle(&p)
			}
			g.Step()
			b, _ := g.Take()
			all = append(all, b...)
		}
		return all
	}
	if a := play(); len(a) < 1e6 || !bytes.Equal(a, play()) {
		t.Errorf("two games differ, or wrote only %d bytes", len(a))
	}
}

func FuzzHandle(f *testing.F) {
	random, seed := rand.New(rand.NewPCG(1, 1)), []byte(nil)
	for range 30 {
		p := meddling(random, 1)
		p.HasSession = true
		seed = p.Append(seed)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, b []byte) {
		g := start(t, twoTeams(crowded, crowded))
		g.enter(1, 0)
		g.heard = nil
		open := 0
		for p := new(wire.Packet); ; g.run(1) {
			n, ok, _ := p.Next(b)
			if b = b[n:]; !ok {
				break
			}
			if g.Handle(p); p.HasSession {
				open++
			}
		}
		g.run(lingerTicks)
		for _, p := range g.heard {
			if p.HasSession {
				open--
			}
		}
		if open != 0 {
			t.Errorf("%d sessions are left open", open)
		}
	})
}

// BenchmarkTick is 500 players that steer, scan and shoot in every tick, among 10,000 orbiting units.
func BenchmarkTick(b *testing.B) {
	const players, side = 500, 10000
	random := rand.New(rand.NewPCG(1, 1))
	var units strings.Builder
	fmt.Fprintf(&units, `<Region Left="-%d" Top="-%[1]d" Right="%[1]d" Bottom="%[1]d" Spawn="true"/>`, side)
	for i := range 10000 {
		kind, more := "Meteoroid", ""
		if i%100 == 0 {
			kind, more = "Planet", ` Gravity="0.3"`
		}
		fmt.Fprintf(&units, `<%s Name="unit%d" PositionX="%d" PositionY="%d"%s><Orbit Distance="200" Period="3000"/></%[1]s>`, kind, i, random.IntN(2*side)-side, random.IntN(2*side)-side, more)
	}
	g := start(b, twoTeams(units.String()))
	for p := range uint16(players) {
		g.enter(p+1, uint8(p%2))
		g.must(p+1, wire.SetScanner, 0, wire.AppendF32([]byte{1}, 0))
	}
	engine, shoot, bytesOut := f32(0.01), fuse(40), 0
	for b.Loop() {
		for _, s := range g.ships {
			if g.Handle(&wire.Packet{Command: wire.SetEngine, Base: s.owner.id, Payload: engine}); !s.alive() {
				g.Handle(&wire.Packet{Command: wire.ContinueShip, Base: s.owner.id})
			} else if (g.tick+int64(s.owner.id))%100 == 0 {
				g.Handle(&wire.Packet{Command: wire.ShootAhead, Base: s.owner.id, Payload: shoot})
			}
		}
		g.Step()
		out, _ := g.Take()
		bytesOut += len(out)
	}
	b.ReportMetric(float64(bytesOut)/float64(b.N)/1000, "kB/tick")
}

// A replay has viewers that its game had not.
func TestAViewerDoesNotKeepAShotAlive(t *testing.T) {
	for _, watched := range []bool{false, true} {
		g := start(t, twoTeams(""))
		if watched {
			g.must(9, wire.StartViewing, 0, nil)
		}
		g.put(1, 0, 0, 0, 0)
		g.must(1, wire.ShootAhead, 0, fuse(longestFuse))
		g.ask(1, wire.PlayerRemoved, 0, nil)
		g.run(lingerTicks)
		victim := g.put(2, 1, 400, 0, 0)
		if g.run(lingerTicks); victim.armour.Damage != 0 {
			t.Errorf("watched %v: the shot of a game that had emptied did %v damage", watched, victim.armour.Damage)
		}
	}
}

func TestEachEngineLevelRaisesTheSpeedLimit(t *testing.T) {
	for level, want := range []float64{2.5, 2.75, 3, 3.25} {
		g := start(t, twoTeams(""))
		s := g.put(1, 0, 0, 0, 4)
		for range level * upgradeCost {
			g.gather(s, wire.Copper)
		}
		g.run(200)
		near(t, fmt.Sprint("coasting at level ", level), g.client(1).states[0].Movement.X, want, 1e-6)
	}
}
