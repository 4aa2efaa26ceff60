package main

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/report"
)

func cfgCommand(in *inputs) *cobra.Command {
	var asJSON, raw bool
	var standIns bool
	var why string
	c := &cobra.Command{
		Use:   "cfg FILE|DIR…",
		Short: "Print a config file as the game would read it, or folders after their patches",
		Args:  arguments(0, 1000),
		RunE: func(c *cobra.Command, args []string) error {
			if raw && why != "" {
				return errors.New("--why follows the patches, so it cannot go with --raw")
			}
			dirs, options, err := in.folders()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				if args, dirs = dirs, nil; len(args) == 0 {
					return arguments(1, 1)(c, args)
				}
			}
			if raw || why == "" && len(args) == 1 && isPlainFile(args[0]) {
				root, err := readRaw(args)
				if err != nil {
					return err
				}
				return printNode(root, asJSON)
			}
			options.NoStandIns = !standIns && why == ""
			install, err := gamedata.ReadInstall(append(dirs, args...), options)
			if err != nil {
				return err
			}
			if why != "" {
				return printStory(install, why, asJSON)
			}
			root, err := patchedRoot(install)
			if err != nil {
				return err
			}
			return printNode(root, asJSON)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print one JSON root: {name, values: [[key, value]], nodes}")
	c.Flags().BoolVar(&raw, "raw", false, "print the nodes as the files have them, patches and all")
	c.Flags().BoolVar(&standIns, "stand-ins", false, "also patch the stand-ins for the game's parts, and print those that change")
	c.Flags().StringVar(&why, "why", "", "say which patches changed the part `NAME`, and which did not")
	return c
}

// isPlainFile is true of any file but a ConfigCache, which stands for a whole folder.
func isPlainFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !gamedata.IsCacheName(path)
}

func tellFaults(files []gamedata.File) error {
	for _, f := range files {
		if f.Err != nil {
			return f.Err
		}
		for _, w := range f.Warnings {
			tell("warning: %v", w)
		}
	}
	return nil
}

func readRaw(paths []string) (*cfg.Node, error) {
	var files []gamedata.File
	for _, path := range paths {
		more, err := gamedata.ReadDir(path)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	if err := tellFaults(files); err != nil {
		return nil, err
	}
	if len(files) == 1 && files[0].Path == paths[0] {
		return files[0].Root, nil
	}
	return &cfg.Node{Nodes: gamedata.Merge(files)}, nil
}

func patchedRoot(install *gamedata.Install) (*cfg.Node, error) {
	if err := tellFaults(install.Files); err != nil {
		return nil, err
	}
	for _, w := range install.Warnings {
		tell("warning: %v", w)
	}
	for _, p := range install.Problems {
		if !p.Dormant {
			tell("warning: %v", p.Warning)
		}
	}
	if all := len(install.Patches); all > 0 {
		skipped, idle := 0, 0
		for _, p := range install.Patches {
			if p.Skipped != "" {
				skipped++
			} else if p.Matched == 0 {
				idle++
			}
		}
		tell("note: patches: %d applied, %d matched nothing, %d skipped; --why PART explains", all-skipped-idle, idle, skipped)
	}
	root := new(cfg.Node)
	for n := range slices.Values(install.Nodes) {
		if !n.Builtin() && (!n.File.Spare || !gamedata.IsDragCube(n.Node)) {
			root.Nodes = append(root.Nodes, n.Node)
		}
	}
	return root, nil
}

func printNode(root *cfg.Node, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(root)
	}
	_, err := root.WriteTo(os.Stdout)
	return err
}

func printStory(install *gamedata.Install, name string, asJSON bool) error {
	story, err := install.Why(name)
	switch {
	case err != nil:
		return err
	case asJSON:
		return report.JSON(os.Stdout, story)
	}
	return story.Write(os.Stdout)
}
