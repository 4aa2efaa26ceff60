package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/store"
	"github.com/gantry-sim/gantry/internal/arena/universe"
)

// stored names a universe in a database. It may be running.
type stored struct {
	db   string
	slot uint16
}

func (s *stored) register(flags *pflag.FlagSet) {
	flags.StringVar(&s.db, "db", defaultArenaDB, "read the SQLite `FILE`")
	flags.Uint16Var(&s.slot, "slot", 1, "read the universe number `N`")
}

func (s *stored) read() (*store.State, error) {
	state, err := store.Peek(s.db, s.slot)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; run this in the arena's folder, or name its database with --db", s.db)
	} else if err == nil && state.Map == nil {
		err = fmt.Errorf("no universe %d has run from %s; choose another --slot or --db", s.slot, s.db)
	}
	return state, err
}

func exportCommand() *cobra.Command {
	var from stored
	c := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the stored map, with its edits, to a new file or to standard output",
		Args:  arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			state, err := from.read()
			if err != nil {
				return err
			}
			if len(args) == 0 || args[0] == "-" {
				_, err = os.Stdout.WriteString(state.Map.XML())
				return err
			}
			return writeNew(args[0], state.Map.XML())
		},
	}
	from.register(c.Flags())
	return c
}

// writeNew replaces no file: the map that was imported may have comments, and an export has none.
func writeNew(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already; move it away, or choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(path) // half a map would only mislead
	}
	return err
}

func scoresCommand() *cobra.Command {
	var from stored
	var asJSON bool
	c := &cobra.Command{
		Use:   "scores",
		Short: "Print the stored score table",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			state, err := from.read()
			if err != nil {
				return err
			}
			return printTable(universe.NewTable(state.Map, state.Standings, state.Tick), asJSON)
		},
	}
	from.register(c.Flags())
	c.Flags().BoolVar(&asJSON, "json", false, "print the table as JSON")
	return c
}

func printTable(t *universe.Table, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(t)
	}
	return t.Write(os.Stdout)
}
