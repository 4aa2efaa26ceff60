package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host/director"
	"github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/link/web"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The settings that no link owns.
const (
	keyHTTP     = "http.listen"
	keyGamedata = "gamedata"
	keyAlias    = "module.alias"
	keyQuick    = "save.quick"
)

var keys = slices.Concat([]settings.Key{
	{Name: keyHTTP, Default: web.DefaultAddr, Help: "address of the cockpit page and the HTTP API, or off"},
	{Name: keyGamedata, List: true, Help: "a folder of part files"},
	{Name: keyAlias, List: true, Help: "a module that Gantry does not simulate, then the one that it acts as"},
	{Name: keyQuick, Default: "quicksave.cfg", Help: "the file that a quicksave goes to, or off"},
}, gauge.Keys, serialKeys, multiplayerKeys, director.Keys, disKeys, viewpointKeys, cigiKeys, windowKeys)

// maxWarnings is how many faults in files are told before the rest are counted.
const maxWarnings = 20

// inputs are the flags that every command takes, and what they load.
type inputs struct {
	gamedata, sets []string
	config         string

	settings *settings.Settings
	catalog  *gamedata.Catalog
}

func (in *inputs) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&in.gamedata, "gamedata", nil, "load the part files under `DIR`, on top of the built-in ones (may repeat)")
	flags.StringVar(&in.config, "config", "", "read settings from `FILE` (default gantry.ini, if there is one)")
	flags.StringArrayVar(&in.sets, "set", nil, "change a setting: `KEY=VALUE` (may repeat)")
}

// load reads the settings and the catalogue.
func (in *inputs) load() (err error) {
	if in.settings, err = settings.Load(keys, in.config, in.sets); err != nil {
		return err
	}
	for _, notice := range in.settings.Notices() {
		tell("%s", notice)
	}
	var dirs []string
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
	if in.catalog, err = gamedata.Load(dirs...); err != nil {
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
	if c.Patches > 0 {
		tell("note: ModuleManager patches are not applied (%d found)", c.Patches)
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
