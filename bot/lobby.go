package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Universe is one of the arena's games.
type Universe struct {
	Name, Description string
	Online            bool
	Teams, Galaxies   []string // their names, by number
	MaxShips          int      // of a player

	id uint16
}

// Score is what an account has done in a universe.
type Score struct{ Mission, Kills, Deaths, Crashes int }

// Points is what the table ranks by.
func (s Score) Points() int { return s.Mission + 2*s.Kills }

func score(s wire.Scores) Score {
	return Score{int(s.Mission), int(s.Kills), int(s.Deaths), int(s.Crashes)}
}

// Player is an account in a universe.
type Player struct {
	Name string
	Team int
	Score
}

type player struct {
	Player
	universe uint16
}

// Universes lists the arena's, as of the last call that waited.
func (b *Bot) Universes() (list []Universe) {
	for _, id := range slices.Sorted(maps.Keys(b.world.universes)) {
		list = append(list, b.world.universes[id].copy())
	}
	return list
}

// Universe returns the one that the bot has joined or views, or the zero value.
func (b *Bot) Universe() Universe {
	if u := b.world.universes[b.world.in]; u != nil {
		return u.copy()
	}
	return Universe{}
}

func (u *Universe) copy() Universe {
	c := *u
	c.Teams, c.Galaxies = slices.Clone(u.Teams), slices.Clone(u.Galaxies)
	return c
}

// Players lists those in the bot's universe, best first, as of the last call that waited.
func (b *Bot) Players() (list []Player) {
	for _, p := range b.world.players {
		if p.universe == b.world.in && p.universe != 0 {
			list = append(list, p.Player)
		}
	}
	slices.SortFunc(list, func(a, b Player) int {
		return cmp.Or(b.Points()-a.Points(), a.Deaths-b.Deaths, cmp.Compare(a.Name, b.Name))
	})
	return list
}

// Score returns the bot's own, likewise.
func (b *Bot) Score() Score {
	if p := b.world.players[b.id]; p != nil {
		return p.Score
	}
	return Score{}
}

// Table asks for a universe's best 512 accounts, whether they are online or not. An empty name is
// the bot's own universe, or else the first that is online.
func (b *Bot) Table(universe string) ([]Player, error) {
	u, err := b.universe(universe)
	if err != nil {
		return nil, err
	}
	ask := b.askProxy
	if u.id == b.world.in {
		ask = b.askUniverse
	}
	answer, err := ask("read the score table", wire.Packet{Command: wire.QueryScores, Base: u.id})
	return decode(answer, err, all(func(r *wire.Reader) Player {
		s := r.Standing()
		return Player{s.Name, int(s.Team), score(s.Scores)}
	}))
}

// universe finds one that is online, in the proxy's present list.
func (b *Bot) universe(name string) (*Universe, error) {
	if u := b.world.universes[b.world.in]; u != nil && name == "" {
		return u, nil
	}
	if _, err := b.askProxy("list the universes", wire.Packet{Command: wire.Echo}); err != nil {
		return nil, err
	}
	list := b.Universes()
	var names []string
	for i, u := range list {
		if names = append(names, u.Name); name == "" && u.Online {
			return &list[i], nil
		}
	}
	if name == "" || len(list) == 0 {
		return nil, ErrOffline
	}
	i, err := find("universe", name, names)
	if err != nil {
		return nil, err
	}
	if !list[i].Online {
		return nil, fmt.Errorf("%s: %w", list[i].Name, ErrOffline)
	}
	return &list[i], nil
}

// followLobby applies what is said of universes and players.
func (w *world) followLobby(p *wire.Packet) {
	r, who := wire.Read(p.Payload), w.players[p.Base]
	switch p.Command {
	case wire.UniverseInfo, wire.TeamInfo, wire.GalaxyInfo:
		w.followUniverse(p)
	case wire.NewPlayer:
		w.players[p.Base] = &player{Player: Player{Name: r.Player().Name}}
	case wire.PlayerRemoved:
		delete(w.players, p.Base)
	case wire.Assignment:
		if place := r.Place(); who != nil {
			if who.universe = place.Universe; place.Universe != 0 { // the last score stays readable after a part
				who.Team = int(place.Team)
			}
		}
	case wire.ScoresUpdate:
		if who != nil {
			who.Score = score(r.Scores())
		}
	default:
	}
}

func (w *world) followUniverse(p *wire.Packet) {
	r, u := wire.Read(p.Payload), w.universes[p.Base]
	if u == nil {
		u = &Universe{id: p.Base}
		w.universes[p.Base] = u
	}
	switch {
	case p.Command == wire.TeamInfo:
		u.Teams = rename(u.Teams, int(p.Sub), r.Team().Name)
	case p.Command == wire.GalaxyInfo:
		u.Galaxies = rename(u.Galaxies, int(p.Sub), r.Galaxy().Name)
	case !r.More():
		delete(w.universes, p.Base)
	default:
		info := r.Universe()
		u.Name, u.Description, u.Online, u.MaxShips = info.Name, info.Description, info.Status == wire.Online, int(info.MaxShips)
	}
}

// rename sets one of a list of names, and drops the empty ones from its end.
func rename(names []string, i int, name string) []string {
	names = append(names, make([]string, max(0, i+1-len(names)))...)
	for names[i] = name; len(names) > 0 && names[len(names)-1] == ""; {
		names = names[:len(names)-1]
	}
	return names
}

// joined returns the player's universe, or 0. An observer is no player, and so is nil.
func (p *player) joined() uint16 {
	if p == nil {
		return 0
	}
	return p.universe
}
