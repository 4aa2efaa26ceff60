package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/content"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	"github.com/gantry-sim/gantry/internal/arena/store"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// hosting is what every command that runs a game shares.
type hosting struct {
	*inputs
	db, mapFile, name, record string
	replace                   bool
	seed                      uint64
}

func (h *hosting) registerLive(flags *pflag.FlagSet) {
	flags.StringVar(&h.db, "db", defaultArenaDB, "keep all that must last in the SQLite `FILE`")
	flags.StringVar(&h.mapFile, "map", "", "start from the map in `FILE` (default the stored map, or at first the built-in one)")
	flags.BoolVar(&h.replace, "replace-map", false, "replace the stored map by --map or the built-in one, and lose its edits")
	flags.StringVar(&h.name, "name", "", "call the universe `NAME` (default the map's name)")
	flags.StringVar(&h.record, "record", "", "record the game in a new `FILE`, as MCAP")
	flags.Uint64Var(&h.seed, "seed", 0, "seed the choice of starting places with `N` (default a random one)")
}

func (h *hosting) prepare(flags *pflag.FlagSet) {
	if !flags.Changed("seed") {
		h.seed = rand.Uint64()
	}
}

func (h *hosting) title(setup *recording.Setup) string { return cmp.Or(h.name, setup.Map.Name) }

// readMap reads --map, or the built-in one.
func (h *hosting) readMap() (*chart.Map, error) {
	if h.mapFile == "" {
		return chart.Parse("the built-in map", []byte(content.Arena))
	}
	f, err := os.Open(h.mapFile)
	if err != nil {
		return nil, fmt.Errorf("--map: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, chart.MaxFile+1))
	if err != nil {
		return nil, fmt.Errorf("--map: %w", err)
	}
	return chart.Parse(h.mapFile, data)
}

// setupFor finds a map's ship, and proves that it flies.
func (h *hosting) setupFor(m *chart.Map) (*recording.Setup, error) {
	if h.name != "" && !wire.ValidName(h.name) {
		return nil, fmt.Errorf("--name takes %s, not %q", wire.NameRule, h.name)
	}
	if err := h.load(); err != nil {
		return nil, err
	}
	ship, err := recording.ResolveShip(h.catalog, m.Ship)
	if h.report(); err != nil {
		return nil, fmt.Errorf("the ship of the map %s: %w", m.Name, err)
	}
	setup := &recording.Setup{Map: m, Ship: ship, Seed: h.seed}
	_, err = setup.Game(h.catalog)
	return setup, err
}

// openStore claims a slot of the database, and returns the game as it was left there.
func (h *hosting) openStore(slot uint16) (*store.Store, *recording.Setup, error) {
	offered, err := h.readMap()
	if err != nil {
		return nil, nil, err
	}
	st, err := store.Open(h.db, slot)
	if err != nil {
		return nil, nil, err
	}
	setup, err := h.resume(st, offered)
	if err != nil {
		return nil, nil, errors.Join(err, st.Close())
	}
	return st, setup, nil
}

// resume chooses between the stored map and the one on offer. Edits are lost only to --replace-map.
func (h *hosting) resume(st *store.Store, offered *chart.Map) (*recording.Setup, error) {
	state, err := st.Load()
	if err != nil {
		return nil, err
	}
	m, note := offered, ""
	switch {
	case state.Map == nil:
	case !h.replace && h.mapFile == "":
		m = state.Map
	case state.Holds(offered):
	case !h.replace && state.Began(offered):
		m, note = state.Map, fmt.Sprintf("%s has been edited since it came from %s; the edits stand", state.Map.Name, h.mapFile)
	case h.replace || !state.Edited:
		note = fmt.Sprintf("%s replaces the stored map; the scores are kept", cmp.Or(h.mapFile, "the built-in map"))
	default:
		return nil, fmt.Errorf("%s differs from the map in %s, which an admin has edited\nLeave out --map to keep the edits, or add --replace-map to lose them; \"gantry arena export\" saves them first",
			h.mapFile, h.db)
	}
	setup, err := h.setupFor(m)
	if err == nil && m == offered {
		err = st.Import(m)
	}
	if err != nil {
		return nil, err
	}
	if note != "" {
		tell("note: %s", note)
	}
	setup.Standings, setup.Tick = state.Standings, state.Tick
	return setup, nil
}

// host starts the game and its recording, and gives them to run, which Ctrl-C interrupts.
func (h *hosting) host(ctx context.Context, setup *recording.Setup, o universe.Options, run func(context.Context, universe.Options) error) (err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	if h.record != "" {
		o.Recorder, err = recording.Create(h.record, setup, func(err error) { tell("error: %v; the game goes on unrecorded", err) })
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
	}
	o.Name, o.Notify = h.name, func(message string) { tell("%s", message) }
	if o.Game, err = setup.Game(h.catalog); err == nil {
		err = run(ctx, o)
	}
	closeErr := o.Recorder.Close()
	if h.record != "" && err != nil && (o.Game == nil || o.Game.Tick() == setup.Tick) {
		_ = os.Remove(h.record) // it holds nothing, and would stand in the way of the next try
	}
	return errors.Join(err, closeErr)
}
