package recording

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Setup is how a game begins, with nothing left to look up.
type Setup struct {
	Map       *chart.Map
	Ship      string // from ResolveShip
	Standings []wire.Standing
	Seed      uint64
	Tick      int64
}

// ResolveShip returns a craft of the catalogue as a file that brings all its parts and resources.
func ResolveShip(catalog *gamedata.Catalog, name string) (string, error) {
	craft, err := catalog.NamedCraft(name)
	if err != nil {
		return "", err
	}
	written, err := catalog.WriteCraft(craft)
	if err != nil {
		return "", err
	}
	root := &cfg.Node{Nodes: written.Children("CRAFT")}
	for i := range craft.Parts {
		if def := craft.Parts[i].Def.Config; !slices.Contains(root.Nodes, def) {
			root.Nodes = append(root.Nodes, def)
		}
	}
	if err := catalog.Library.Save(root); err != nil {
		return "", err
	}
	return string(root.Append(nil)), nil
}

// Game starts a game. A live one starts this way too, so that it flies the very ship that a replay will.
func (s *Setup) Game(catalog *gamedata.Catalog) (*game.Game, error) {
	ship, _, err := catalog.Share().ParseCraft("the ship", []byte(s.Ship), part.MaxParts)
	if err != nil {
		return nil, err
	}
	return game.New(game.Setup{Map: s.Map, Ship: ship, Standings: s.Standings, Seed: s.Seed, Tick: s.Tick})
}
