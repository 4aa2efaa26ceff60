package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The settings that no link owns.
const (
	keyGamedata = "gamedata"
	keyMods     = "gamedata.mod"
	keyPatches  = "gamedata.patches"
	keyAlias    = "module.alias"
	keyQuick    = "save.quick"
)

// keys are all the settings that there are.
var keys = slices.Concat(generalKeys, linkKeys())

var generalKeys = slices.Concat([]settings.Key{
	{Name: keyGamedata, List: true, Help: "a folder of part files, like `--gamedata`; in a file, a relative path starts from that file's folder"},
	{Name: keyMods, List: true, Help: "a mod that patches should take to be installed, like `--mod`"},
	{Name: keyPatches, Default: "true", Help: "`false` loads the folders without their ModuleManager patches"},
	{Name: keyAlias, List: true, Help: "a module that Gantry does not simulate, then the one that it acts as"},
	{Name: keyQuick, Default: "quicksave.cfg", Help: "the file that a quicksave goes to, from the working folder, or `off` to keep it in memory only"},
}, pluginKeys, checkKeys)

// maxWarnings is how many faults in files are told before the rest are counted.
const maxWarnings = 20

// inputs are the flags that every command takes, and what they load.
type inputs struct {
	gamedata, sets []string
	mods           []string
	config         string

	settings *settings.Settings
	catalog  *gamedata.Catalog
	dirs     []string // that it was loaded from
}

func (in *inputs) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&in.gamedata, "gamedata", nil, "load the part files under `DIR`, on top of the built-in ones (may repeat)")
	flags.StringArrayVar(&in.mods, "mod", nil, "have patches take the mod `NAME` to be installed (may repeat)")
	flags.StringVar(&in.config, "config", "", "read settings from `FILE` (default gantry.ini, if there is one)")
	flags.StringArrayVar(&in.sets, "set", nil, "change a setting: `KEY=VALUE` (may repeat)")
}

// folders reads the settings, and returns the game data that they and the flags ask for.
func (in *inputs) folders() (dirs []string, o gamedata.Options, err error) {
	if in.settings, err = settings.Load(keys, in.config, in.sets); err != nil {
		return nil, o, err
	}
	for _, notice := range in.settings.Notices() {
		tell("%s", notice)
	}
	for _, e := range in.settings.Entries(keyGamedata) {
		if dir := e.Value; e.Where != "--set" && !filepath.IsAbs(dir) {
			dirs = append(dirs, filepath.Join(filepath.Dir(in.config), dir))
		} else {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range in.gamedata {
		dirs = append(dirs, strings.TrimSuffix(dir, `"`)) // Windows reads "C:\GameData\" as ending in a quote
	}
	mods := slices.Clone(in.mods)
	for _, e := range in.settings.Entries(keyMods) {
		mods = append(mods, e.Value)
	}
	o.Mods = strings.FieldsFunc(strings.Join(mods, ","), func(r rune) bool { return r == ',' })
	err = in.settings.Read(keyPatches, func(value string) error {
		on, err := settings.Flag(value)
		o.NoPatches = !on
		return err
	})
	return dirs, o, err
}

// load reads the settings and the catalogue.
func (in *inputs) load() error {
	dirs, options, err := in.folders()
	if err != nil {
		return err
	}
	in.dirs = dirs
	if in.catalog, err = gamedata.LoadWith(dirs, options); err != nil {
		return err
	}
	for _, e := range in.settings.Entries(keyAlias) {
		names := strings.FieldsFunc(e.Value, func(r rune) bool { return strings.ContainsRune(" \t=,:", r) })
		if len(names) != 2 {
			return fmt.Errorf("%s: %s takes two module names, such as \"ModuleTundraDecoupler ModuleDecouple\"", e.Where, keyAlias)
		}
		if err := in.catalog.Library.Alias(names[0], names[1]); err != nil {
			return fmt.Errorf("%s: %w", e.Where, err)
		}
	}
	return nil
}

// report tells, once each, what loading went on past and what of these crafts is not simulated.
func (in *inputs) report(crafts ...*part.Blueprint) {
	c := in.catalog
	var told []string
	for _, w := range c.Warnings {
		if text := w.String(); len(told) < maxWarnings && !slices.Contains(told, text) {
			told = append(told, text)
			tell("warning: %s", text)
		}
	}
	if len(told) == maxWarnings && len(c.Warnings) > maxWarnings {
		tell("warning: and up to %d more", len(c.Warnings)-maxWarnings)
	}
	if names := c.Reweighed(crafts...); names != nil {
		tell("note: patches change the mass of %s; \"gantry cfg DIR --why PART\" says which", strings.Join(names, ", "))
	}
	names := gamedata.Unsimulated(crafts...)
	if names != nil {
		tell("note: kept but not simulated: %s", strings.Join(names, ", "))
	}
	for _, name := range names {
		if like := gamedata.LikelyAlias(name); like != "" {
			tell("note: if %s is a decoupler, add --set \"%s=%[1]s %[3]s\"", name, keyAlias, like)
		}
	}
}
