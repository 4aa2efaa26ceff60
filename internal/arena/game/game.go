// Package game is the rules of an arena universe, as a pure function: packets from the proxy go in
// between ticks, and packets for it come out, with the changes that must be stored before they are
// sent. The same setup and packets give the same bytes. A Game is for one goroutine at a time.
//
// Inside it, lengths are metres and speeds are per second; the wire's are per tick.
package game

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// dt is a tick, in s.
const dt = 1.0 / wire.TickRate

// Setup is how a game begins.
type Setup struct {
	Map       *chart.Map
	Ship      *part.Blueprint // the craft that the map names
	Standings []wire.Standing
	Seed      uint64
	Tick      int64 // which sets where the orbiting units are
}

// Change is something to store. Exactly one of Unit, Region and Standing is named.
type Change struct {
	Galaxy   uint8
	Deleted  bool
	Unit     string // its name; chart.Key of it is what is unique
	XML      string
	Region   *wire.Region
	Standing *wire.Standing
}

// Game is one universe.
type Game struct {
	head     chart.Map // less its units and regions
	craft    *part.Blueprint
	random   *rand.Rand
	tick     int64
	galaxies []*galaxy
	byName   map[string]*unit // the map's, by chart.Key
	players  []*player        // in the order of their ids
	ships    []*ship
	brief    []*unit // shots and explosions
	fired    uint64
	table    map[uint32]*standing
	atlas    atlas

	out     []byte
	changes []Change
	payload []byte  // scratch
	found   []*unit // scratch
	stamp   uint64  // marks units for one player's attention
}

// standing is an account's scores, which outlast its visits.
type standing struct {
	wire.Standing
	changed bool
}

// New starts a game. It keeps the map's units, which must not be changed afterwards.
func New(s Setup) (*Game, error) {
	g := &Game{head: *s.Map, craft: s.Ship, random: rand.New(rand.NewPCG(s.Seed, 0)), tick: s.Tick, byName: map[string]*unit{}, table: map[uint32]*standing{}}
	if _, err := buildHull(s.Ship); err != nil {
		return nil, fmt.Errorf("the craft %q cannot be an arena ship: %w", s.Ship.Name, err)
	}
	g.head.Galaxies = nil
	for i, from := range s.Map.Galaxies {
		x := &galaxy{id: uint8(i), spawn: from.Spawn, regions: slices.Clone(from.Regions), edited: true}
		g.galaxies, g.head.Galaxies = append(g.galaxies, x), append(g.head.Galaxies, chart.Galaxy{Galaxy: from.Galaxy})
		for _, u := range from.Units {
			g.place(x, u)
		}
	}
	for _, line := range s.Standings {
		g.table[line.Account] = &standing{Standing: line}
	}
	return g, nil
}

// Tick counts the steps, from the setup's.
func (g *Game) Tick() int64 { return g.tick }

// Idle reports whether no one plays or watches, so that steps need not be taken.
func (g *Game) Idle() bool { return len(g.players) == 0 }

// Deserted reports whether there is no ship. Unlike Idle, it does not depend on who watches, so it may decide the game's course.
func (g *Game) Deserted() bool { return len(g.ships) == 0 }

// Map returns the map as it has been edited.
func (g *Game) Map() *chart.Map {
	m := g.head
	m.Galaxies = slices.Clone(m.Galaxies)
	for i, x := range g.galaxies {
		m.Galaxies[i].Regions = slices.Clone(x.regions)
		for _, u := range x.units {
			m.Galaxies[i].Units = append(m.Galaxies[i].Units, u.charted)
		}
	}
	return &m
}

// Points ranks scores: one for a target, and two for a kill.
func Points(s wire.Scores) int { return int(s.Mission + 2*s.Kills) }

// Standings returns the score table, best first.
func (g *Game) Standings() []wire.Standing {
	list := make([]wire.Standing, 0, len(g.table))
	for _, s := range g.table {
		list = append(list, s.Standing)
	}
	slices.SortFunc(list, func(a, b wire.Standing) int {
		return cmp.Or(Points(b.Scores)-Points(a.Scores), cmp.Compare(a.Deaths, b.Deaths), cmp.Compare(a.Account, b.Account))
	})
	return list
}

// Take returns the packets for the proxy, and the changes to store before they are sent. Both are
// the game's again at its next call. Every packet's Base is the player that it is for or about, but
// for the heartbeat, which ends a tick and is for all.
func (g *Game) Take() (packets []byte, changes []Change) {
	packets, changes, g.out, g.changes = g.out, g.changes, g.out[:0], g.changes[:0]
	return packets, changes
}

func (g *Game) send(p wire.Packet) { g.out = p.Append(g.out) }

// scratch is empty room for one payload; keep hands it back, in case it has grown.
func (g *Game) scratch() []byte { return g.payload[:0] }

func (g *Game) keep(payload []byte) []byte {
	g.payload = payload
	return payload
}

// Step advances one tick.
func (g *Game) Step() {
	g.tick++
	g.retire()
	for _, s := range g.ships {
		if s.alive() {
			g.fly(s)
		}
	}
	g.indexMovers()
	g.collideShips()
	g.flyShots()
	g.indexMovers()
	for _, p := range g.players {
		g.reportShips(p)
		g.attend(p)
		g.reportScores(p)
	}
	g.send(wire.Packet{Command: wire.Heartbeat})
}

// score raises one of a player's scores, up to what the wire holds.
func (p *player) score(of func(*wire.Scores) *uint32) {
	if at := of(&p.standing.Scores); *at < wire.MaxU24 {
		*at++
		p.standing.changed = true
	}
}

func (g *Game) reportScores(p *player) {
	if s := p.standing; s != nil && s.changed {
		line := s.Standing
		s.changed, g.changes = false, append(g.changes, Change{Standing: &line})
		g.send(wire.Packet{Command: wire.ScoresUpdate, Base: p.id, Payload: g.keep(s.Scores.Append(g.scratch()))})
	}
}

// maxStandings is how many lines of the score table are sent.
const maxStandings = 512

func (g *Game) queryScores(_ *wire.Packet, answer *wire.Packet) error {
	list, b := g.Standings(), g.scratch()
	for i := range list[:min(len(list), maxStandings)] {
		b = list[i].Append(b)
	}
	answer.Payload = g.keep(b)
	return nil
}

func (g *Game) resetScores(_, _ *wire.Packet) error {
	for _, account := range slices.Sorted(maps.Keys(g.table)) {
		g.changes = append(g.changes, Change{Deleted: true, Standing: &wire.Standing{Account: account}})
	}
	clear(g.table)
	for _, p := range g.players {
		if s := p.standing; s != nil {
			s.Scores, s.changed, g.table[s.Account] = wire.Scores{}, true, s
			g.reportScores(p)
		}
	}
	return nil
}
