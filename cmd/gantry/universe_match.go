package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/recording"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	// matchSlot is far from the usual ones, since a universe that logs in displaces the one in its slot.
	matchSlot = 50
	maxTicks  = 24 * 3600 * wire.TickRate
	// The range of --warp in the arena.
	leastWarp, mostWarp = 0.05, 100
)

// matching is what the two match commands share.
type matching struct {
	hosting
	players int
	ticks   int64
	wait    time.Duration
	warp    float64
	json    bool
}

func (m *matching) register(flags *pflag.FlagSet) {
	flags.StringVar(&m.mapFile, "map", "", "play on the map in `FILE` (default the built-in one)")
	flags.StringVar(&m.name, "name", "Match", "call the universe `NAME`")
	flags.StringVar(&m.record, "record", "", "record the match in a new `FILE`, as MCAP")
	flags.Uint64Var(&m.seed, "seed", 1, "seed the choice of starting places with `N`")
	flags.IntVar(&m.players, "players", 0, "begin when `N` players in all have joined")
	flags.Int64Var(&m.ticks, "ticks", 6000, "play `N` ticks; 20 are a second of the game")
	flags.DurationVar(&m.wait, "wait", 5*time.Second, "leave a bot behind if one tick takes it longer than `TIME`, such as 500ms; 0 waits for ever")
	flags.Float64Var(&m.warp, "warp", 0, "play no more than `N` times faster than real time, for an audience (default flat out)")
	flags.BoolVar(&m.json, "json", false, "print the table as JSON")
}

func checkArenaWarp(warp float64) error {
	if !(warp >= leastWarp && warp <= mostWarp) {
		return fmt.Errorf("--warp takes a number from %v to %v here", leastWarp, mostWarp)
	}
	return nil
}

// setup checks the flags, for a match in which the command starts some of the players itself.
func (m *matching) setup(started int) (*recording.Setup, error) {
	if m.players == 0 {
		m.players = started
	}
	switch {
	case m.players < 1:
		return nil, errors.New("a match needs players: say how many with --players N, or have \"gantry arena match\" start them with --bot or --sparring")
	case m.players < started:
		return nil, fmt.Errorf("--players counts all, and so cannot be under the %d that are started here", started)
	case m.ticks < 1 || m.ticks > maxTicks:
		return nil, fmt.Errorf("--ticks takes a number from 1 to %d", maxTicks)
	case m.wait < 0:
		return nil, errors.New("--wait cannot be negative")
	case m.warp != 0 && checkArenaWarp(m.warp) != nil:
		return nil, checkArenaWarp(m.warp)
	}
	chart, err := m.readMap()
	if err != nil {
		return nil, err
	}
	return m.setupFor(chart)
}

func (m *matching) match(o universe.Options) *universe.Match {
	match := &universe.Match{Options: o, Players: m.players, Ticks: m.ticks, Wait: m.wait}
	if m.warp > 0 {
		match.Pace = time.Duration(float64(time.Second) / wire.TickRate / m.warp)
	}
	return match
}

func (m *matching) play(ctx context.Context, match *universe.Match) error {
	bar := newProgress("played", float64(m.ticks)/wire.TickRate)
	match.Progress = func(ticks int64) { bar.show(float64(ticks) / wire.TickRate) }
	match.Notify = func(message string) {
		bar.clear()
		tell("%s", message)
	}
	tell("The universe %s begins when it has its players: %d. Ctrl-C calls it off.", m.name, m.players)
	table, err := match.Run(ctx)
	if bar.clear(); err != nil {
		return err
	}
	return printTable(table, m.json)
}
