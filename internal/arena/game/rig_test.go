package game

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

var dart = sync.OnceValues(func() (*part.Blueprint, error) {
	c, err := gamedata.Load()
	if err != nil {
		return nil, err
	}
	return c.Craft("dart")
})

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// table is a game, and what each player has been told. It fails the test on a packet that a client could not follow.
type table struct {
	*Game
	t       fataler
	clients map[uint16]*client
	stored  []Change
	heard   []wire.Packet // since the last request
}

type client struct {
	units      map[string]wire.Unit
	states     map[uint8]wire.State
	structures map[uint8]wire.Structure
	scores     wire.Scores
	news       []string
	goal       uint8
}

// twoTeams wraps the insides of galaxies.
func twoTeams(galaxies ...string) string {
	text := `<Universe Name="Test"><Team Name="Red" Color="#FF0000"/><Team Name="Blue" Color="#0000FF"/>`
	for i, inside := range galaxies {
		text += fmt.Sprintf(`<Galaxy Name="Galaxy %d" Spawn="%v">%s</Galaxy>`, i, i == 0, inside)
	}
	return text + "</Universe>"
}

func start(t fataler, xml string, standings ...wire.Standing) *table {
	t.Helper()
	m, err := chart.Parse("test.xml", []byte(xml))
	if err != nil {
		t.Fatalf("%v", err)
	}
	craft, err := dart()
	if err != nil {
		t.Fatalf("%v", err)
	}
	g, err := New(Setup{Map: m, Ship: craft, Seed: 1, Standings: standings})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return &table{Game: g, t: t, clients: map[uint16]*client{}}
}

func (g *table) client(id uint16) *client {
	if g.clients[id] == nil {
		g.clients[id] = &client{units: map[string]wire.Unit{}, states: map[uint8]wire.State{}, structures: map[uint8]wire.Structure{}}
	}
	return g.clients[id]
}

func (g *table) listen() {
	g.t.Helper()
	b, changes := g.Take()
	g.stored = append(g.stored, changes...)
	for b = slices.Clone(b); len(b) > 0; {
		var p wire.Packet
		n, ok, err := p.Next(b)
		if !ok || err != nil {
			g.t.Fatalf("a broken packet: %v", err)
		}
		if b = b[n:]; p.HasSession || p.Command == wire.PlayerRemoved || p.Command == wire.ShipGone {
			g.heard = append(g.heard, p)
		}
		if !p.HasSession {
			g.follow(g.client(p.Base), &p)
		}
	}
}

func (g *table) follow(c *client, p *wire.Packet) {
	g.t.Helper()
	r := wire.Read(p.Payload)
	_, hasShip := c.structures[p.Sub]
	sound := true
	switch p.Command {
	case wire.NewUnit, wire.ChangedUnit:
		var u wire.Unit
		err := u.Unmarshal(wire.Kind(p.Helper), p.Payload)
		_, known := c.units[u.Name]
		c.units[u.Name], sound, r = u, err == nil && known == (p.Command == wire.ChangedUnit), wire.Reader{}
	case wire.GoneUnit:
		name := r.Text()
		_, sound = c.units[name]
		delete(c.units, name)
	case wire.ShipCreated:
		r.Text()
		c.structures[p.Sub], sound = r.Structure(), !hasShip
	case wire.ShipStructure:
		c.structures[p.Sub], sound = r.Structure(), hasShip
	case wire.ShipState:
		c.states[p.Sub], sound = r.State(), hasShip
	case wire.ShipGone:
		sound = hasShip
		delete(c.structures, p.Sub)
		delete(c.states, p.Sub)
	case wire.ShipNews:
		c.goal, c.news, sound = r.U8(), append(c.news, r.Text()), hasShip
	case wire.ScoresUpdate:
		c.scores = r.Scores()
	default:
	}
	if !sound || r.End() != nil {
		g.t.Fatalf("at tick %d, a client cannot follow %+v: %v", g.tick, p, r.End())
	}
}

// ask sends a request in session 7, and returns its answer if that has come.
func (g *table) ask(player uint16, command wire.Command, sub uint8, payload []byte) *wire.Packet {
	g.t.Helper()
	return g.request(wire.Packet{Command: command, Base: player, Sub: sub, Payload: payload})
}

func (g *table) request(p wire.Packet) *wire.Packet {
	g.t.Helper()
	p.HasSession, p.Session, g.heard = true, 7, nil
	g.Handle(&p)
	g.listen()
	if i := slices.IndexFunc(g.heard, func(a wire.Packet) bool { return a.HasSession && a.Base == p.Base }); i >= 0 {
		return &g.heard[i]
	}
	return nil
}

func (g *table) must(player uint16, command wire.Command, sub uint8, payload []byte) *wire.Packet {
	g.t.Helper()
	answer := g.ask(player, command, sub, payload)
	if answer == nil || answer.Exception() != nil {
		g.t.Fatalf("%#x got %+v", command, answer)
	}
	return answer
}

func str(s string) []byte      { return wire.AppendString(nil, s) }
func f32(f float64) []byte     { return wire.AppendF32(nil, float32(f)) }
func fuse(ticks uint16) []byte { return wire.AppendU16([]byte{0}, ticks) }

// enter joins a player, whose account has the same number, and launches its ship 0.
func (g *table) enter(player uint16, team uint8) *ship {
	g.t.Helper()
	g.request(wire.Packet{Command: wire.NewPlayer, Base: player, ID: uint32(player), Sub: team, Payload: str(fmt.Sprint("player", player))})
	g.must(player, wire.RegisterShip, 0, str("ship"))
	g.must(player, wire.ContinueShip, 0, nil)
	return g.player(player).ships[0]
}

// put is enter, at a place and a movement along x, and with no shield.
func (g *table) put(player uint16, team uint8, x, y, movement float64) *ship {
	g.t.Helper()
	s := g.enter(player, team)
	s.Heading, s.shielded = 0, false
	s.moveTo(planar.Vec{X: x, Y: y}, planar.Vec{X: movement / dt}, g.tick)
	return s
}

func (g *table) run(ticks int) {
	g.t.Helper()
	for range ticks {
		g.Step()
		g.listen()
	}
}

func near[F float32 | float64](t testing.TB, what string, got F, want, within float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= within) {
		t.Errorf("%s = %v; want %v within %v", what, got, want, within)
	}
}

// chase flies ship 0 at the target that it needs, from what its player has been told alone.
func (g *table) chase(player uint16, last *wire.Vec) {
	c := g.client(player)
	s := c.states[0]
	if s.Hull == 0 {
		g.must(player, wire.ContinueShip, 0, nil)
		return
	}
	for _, u := range c.units {
		if u.Kind == wire.Target && u.Sequence == c.goal {
			*last = u.Position
		}
	}
	to, _ := planar.Vec{X: float64(last.X - s.Position.X), Y: float64(last.Y - s.Position.Y)}.Unit()
	push := to.Scale(2.4).Sub(planar.Vec{X: float64(s.Movement.X), Y: float64(s.Movement.Y)})
	turn := math.Remainder(push.Heading()*180/math.Pi-float64(s.Direction), 360)
	g.must(player, wire.SetThrusters, 0, f32(turn/5-float64(s.Rotation)))
	g.must(player, wire.SetEngine, 0, f32(push.Len()/10*max(0, 1-math.Abs(turn)/45)))
	g.must(player, wire.SetScanner, 0, wire.AppendF32([]byte{1}, s.ScanDirection+10))
}
