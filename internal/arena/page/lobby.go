package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// lobby is what the proxy tells everyone: its universes, and who plays where.
type lobby struct {
	universes map[uint16]*universe
	players   map[uint16]player
}

type universe struct {
	wire.Universe
	teams    [wire.MaxTeams]wire.Team // those with no name do not exist
	galaxies [wire.MaxGalaxies]string
}

type player struct {
	account  uint32
	universe uint16 // 0 for none
}

func newLobby() *lobby {
	return &lobby{universes: map[uint16]*universe{}, players: map[uint16]player{}}
}

func (l *lobby) universe(id uint16) *universe {
	if l.universes[id] == nil {
		l.universes[id] = &universe{Universe: wire.Universe{Status: wire.Offline}}
	}
	return l.universes[id]
}

// take follows an event. An empty payload reads as zeros, which is how it deletes.
func (l *lobby) take(p *wire.Packet) {
	switch r := wire.Read(p.Payload); {
	case p.Command == wire.UniverseInfo && !r.More():
		delete(l.universes, p.Base)
	case p.Command == wire.UniverseInfo:
		l.universe(p.Base).Universe = r.Universe()
	case p.Command == wire.TeamInfo && p.Sub < wire.MaxTeams:
		l.universe(p.Base).teams[p.Sub] = r.Team()
	case p.Command == wire.GalaxyInfo && p.Sub < wire.MaxGalaxies:
		l.universe(p.Base).galaxies[p.Sub] = r.Galaxy().Name
	case p.Command == wire.NewPlayer:
		l.players[p.Base] = player{account: p.ID}
	case p.Command == wire.Assignment:
		l.players[p.Base] = player{l.players[p.Base].account, r.Place().Universe}
	case p.Command == wire.PlayerRemoved:
		delete(l.players, p.Base)
	}
}

type universeJSON struct {
	ID          uint16     `json:"id"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Online      bool       `json:"online"`
	Players     int        `json:"players"`
	Teams       []teamJSON `json:"teams"`
	Galaxies    []string   `json:"galaxies"`
}

type teamJSON struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

func (l *lobby) list() []universeJSON {
	list := []universeJSON{}
	for _, id := range slices.Sorted(maps.Keys(l.universes)) {
		u := l.universes[id]
		if u.Name == "" { // only its teams have come yet
			continue
		}
		entry := universeJSON{ID: id, Name: u.Name, Description: u.Description, Online: u.Status != wire.Offline, Teams: []teamJSON{}, Galaxies: []string{}}
		for _, t := range u.teams {
			if t.Name != "" {
				entry.Teams = append(entry.Teams, teamJSON{t.Name, fmt.Sprintf("#%02x%02x%02x", t.Red, t.Green, t.Blue)})
			}
		}
		for _, name := range u.galaxies {
			if name != "" {
				entry.Galaxies = append(entry.Galaxies, name)
			}
		}
		entry.Players = len(l.playing(id))
		list = append(list, entry)
	}
	return list
}

// playing returns the accounts that have joined a universe.
func (l *lobby) playing(universe uint16) map[uint32]bool {
	accounts := map[uint32]bool{}
	for _, p := range l.players {
		if p.universe == universe {
			accounts[p.account] = true
		}
	}
	return accounts
}

type scoresJSON struct {
	Players []line `json:"players"`
	Teams   []line `json:"teams"`
}

// line is a player's or a team's. Online counts players.
type line struct {
	Rank    int    `json:"rank"`
	Name    string `json:"name"`
	Team    uint8  `json:"team"`
	Online  int    `json:"online"`
	Points  int    `json:"points"`
	Mission int    `json:"mission"`
	Kills   int    `json:"kills"`
	Deaths  int    `json:"deaths"`
	Crashes int    `json:"crashes"`
}

func (l *line) add(s wire.Scores, online bool) {
	l.Points += game.Points(s)
	l.Mission, l.Kills, l.Deaths, l.Crashes = l.Mission+int(s.Mission), l.Kills+int(s.Kills), l.Deaths+int(s.Deaths), l.Crashes+int(s.Crashes)
	if online {
		l.Online++
	}
}

func (l *lobby) table(id uint16, standings []wire.Standing) scoresJSON {
	t, playing := scoresJSON{Players: make([]line, len(standings)), Teams: []line{}}, l.playing(id)
	if u := l.universes[id]; u != nil {
		for i := 0; i < len(u.teams) && u.teams[i].Name != ""; i++ {
			t.Teams = append(t.Teams, line{Name: u.teams[i].Name, Team: uint8(i)})
		}
	}
	for i, s := range standings {
		t.Players[i] = line{Name: s.Name, Team: s.Team}
		if t.Players[i].add(s.Scores, playing[s.Account]); int(s.Team) < len(t.Teams) {
			t.Teams[s.Team].add(s.Scores, playing[s.Account])
		}
	}
	rank(t.Players)
	rank(t.Teams)
	return t
}

// rank sorts lines. Those with equal points and deaths share a rank.
func rank(lines []line) {
	merit := func(a, b line) int { return cmp.Or(b.Points-a.Points, a.Deaths-b.Deaths) }
	slices.SortStableFunc(lines, merit)
	for i := range lines {
		if lines[i].Rank = i + 1; i > 0 && merit(lines[i-1], lines[i]) == 0 {
			lines[i].Rank = lines[i-1].Rank
		}
	}
}

// glance calls ask as a spectator, and returns the lobby as it was then.
func (s *Server) glance(r *http.Request, ask func(*client) error) (*lobby, error) {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	l := newLobby()
	c, err := s.connect(ctx, spectator, l.take)
	if err == nil {
		err = ask(c)
		c.close()
	}
	return l, statusOf(err)
}

func (s *Server) overview(r *http.Request) (any, error) {
	l, err := s.glance(r, func(*client) error { return nil })
	return map[string]any{"universes": l.list(), "join": append([]string{}, s.options.Join...)}, err
}

func (s *Server) scores(r *http.Request) (any, error) {
	id, err := universeOf(r)
	if err != nil {
		return nil, err
	}
	var standings []wire.Standing
	l, err := s.glance(r, func(c *client) (err error) {
		standings, err = c.standings(id)
		return err
	})
	return l.table(id, standings), err
}

func universeOf(r *http.Request) (uint16, error) {
	id, err := strconv.ParseUint(r.PathValue("universe"), 10, 16)
	if err != nil {
		return 0, jsonapi.Errorf(http.StatusNotFound, "%.40q is not a universe's number; %s lists them", r.PathValue("universe"), api)
	}
	return uint16(id), nil
}
