package main

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
)

func cfgCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "cfg FILE|DIR",
		Short: "Print a config file, or all in a folder, as the game would read it",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := gamedata.ReadDir(args[0])
			if err != nil {
				return err
			}
			for _, f := range files {
				if f.Err != nil {
					return f.Err
				}
				for _, w := range f.Warnings {
					tell("warning: %v", w)
				}
			}
			root := new(cfg.Node)
			if len(files) == 1 && files[0].Path == args[0] {
				root = files[0].Root
			} else {
				root.Nodes = gamedata.Merge(files)
			}
			if asJSON {
				return json.NewEncoder(os.Stdout).Encode(root)
			}
			_, err = root.WriteTo(os.Stdout)
			return err
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print one JSON root: {name, values: [[key, value]], nodes}")
	return c
}
