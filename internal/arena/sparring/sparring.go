// Package sparring is the bots that an arena brings with it. They use only the package bot, and so
// know no more than a player's. In lock-step, the same seed gives the same play.
package sparring

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gantry-sim/gantry/bot"
)

// Character is a way to play.
type Character struct {
	Name   string
	Speed  float64  // that it cruises at, a tick
	Range  float64  // m within which it turns on an enemy; 0 for never
	Spread float64  // degrees by which its aim may be off
	Mines  []string // the resources that it upgrades with before it races
	Galaxy int      // where it races, if it finds a wormhole there
}

// characters fly under the speed limit and aim badly, so that a first weekend's bot can beat them.
var characters = []Character{
	{Name: "Racer", Speed: 2},
	{Name: "Hunter", Speed: 1.7, Range: 260, Spread: 9},
	{Name: "Miner", Speed: 1.9, Mines: []string{"Copper"}, Galaxy: 1},
}

// Partner returns the nth sparring bot, from 0: Racer, Hunter, Miner, Racer 2, and so on.
func Partner(n int) Character {
	c := characters[n%len(characters)]
	if n >= len(characters) {
		c.Name = fmt.Sprint(c.Name, " ", 1+n/len(characters))
	}
	return c
}

// Play flies until ctx or the match ends, as bot.Fly does. It logs in with the character's name.
func (c Character) Play(ctx context.Context, o bot.Options, seed uint64) error {
	var stream uint64
	for _, letter := range c.Name {
		stream = 31*stream + uint64(letter)
	}
	p := &pilot{Character: c, random: rand.New(rand.NewPCG(seed, stream))}
	o.Name = c.Name
	return bot.Fly(ctx, o, p.tick)
}
