package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sandbox"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
)

const keyReload = "gamedata.reload"

var pluginKeys = []settings.Key{{Name: keyReload, Default: "on", Help: "whether `serve` takes in changed part files and plug-ins as it flies"}}

const (
	watchEvery = 100 * time.Millisecond
	flushEvery = time.Second
)

// keeper looks after the files of a world that the user flies: it writes what plug-ins have
// written, and while the world is served it takes in what the user has changed.
type keeper struct {
	in       *inputs
	plugins  []*sandbox.Plugin
	warnings []cfg.Warning   // of the last load
	trouble  map[string]bool // what has been told, so that it is told once
}

func newKeeper(in *inputs, world *sim.World) *keeper {
	k := &keeper{in: in, warnings: slices.Clone(in.catalog.Warnings), trouble: map[string]bool{}}
	k.adopt(in.catalog.Plugins)
	k.plugins = in.catalog.Plugins
	world.GoLive()
	return k
}

// adopt has plug-ins go on with the folders that are open, which may hold what is not yet written.
func (k *keeper) adopt(plugins []*sandbox.Plugin) {
	for _, p := range plugins {
		p.Warn = func(message string) { tell("warning: %s", message) }
		if i := slices.IndexFunc(k.plugins, func(old *sandbox.Plugin) bool { return old.Path == p.Path }); i >= 0 {
			p.Disk = k.plugins[i].Disk
		}
	}
}

func (k *keeper) flush() (err error) {
	for _, p := range k.plugins {
		err = errors.Join(err, p.Disk.Flush())
	}
	return err
}

func (k *keeper) warn(err error) {
	if err != nil && !k.trouble[err.Error()] && len(k.trouble) < maxWarnings {
		k.trouble[err.Error()] = true
		tell("warning: %v", err)
	}
}

// watch returns what to run beside a host. Changes count from now.
func (k *keeper) watch(reloads bool) (func(context.Context, *host.Host), error) {
	err := k.in.settings.Read(keyReload, func(value string) error {
		on, err := settings.Flag(value)
		reloads = reloads && on
		return err
	})
	var dirs []string
	if reloads {
		dirs = k.in.dirs
	}
	loaded := gamedata.Stamp(dirs)
	return func(ctx context.Context, h *host.Host) {
		seen, flushed := loaded, time.Now()
		for rest := watchEvery; dirs != nil || k.plugins != nil; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(rest):
			}
			began, before := time.Now(), seen
			seen = gamedata.Stamp(dirs)
			var edited []string
			if reloads {
				edited = k.refresh()
			}
			rest = max(watchEvery, 20*time.Since(began))           // a whole game's folder takes a while
			if seen != loaded && seen == before || edited != nil { // a file that is being written has to settle
				loaded = seen
				k.reload(ctx, h, edited)
			}
			if time.Since(flushed) > flushEvery {
				flushed = time.Now()
				k.warn(k.flush())
			}
		}
	}, err
}

// refresh names the plug-ins' folders that someone else has changed.
func (k *keeper) refresh() (edited []string) {
	for _, p := range k.plugins {
		changed, err := p.Disk.Refresh()
		if k.warn(err); changed {
			edited = append(edited, p.Disk.Path())
		}
	}
	return edited
}

func (k *keeper) reload(ctx context.Context, h *host.Host, edited []string) {
	began, next := time.Now(), *k.in
	err := next.load()
	report := make(chan []string, 1) // the first restoring is this one; later ones are quickloads
	if err == nil {
		warnings := slices.Clone(next.catalog.Warnings)
		compiled := make(chan []cfg.Warning, 1) // compiling the parts that fly may add more
		k.adopt(next.catalog.Plugins)
		err = h.Reload(ctx, func(snapshot *cfg.Node) (*sim.World, error) {
			w, changed, err := next.catalog.Refit(snapshot, k.in.catalog)
			select {
			case compiled <- slices.Clone(next.catalog.Warnings):
			default:
			}
			select {
			case report <- append(changed, edited...):
			default:
			}
			return w, err
		})
		select {
		case warnings = <-compiled:
		default:
		}
		for _, w := range warnings[:min(len(warnings), 1000)] {
			if !slices.Contains(k.warnings, w) {
				tell("warning: %s", w)
			}
		}
		k.warnings = warnings
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		tell("Not reloaded, so the flight goes on as it was: %v", err)
	default:
		k.warn(k.flush())
		k.plugins = next.catalog.Plugins
		if changed := <-report; changed == nil {
			tell("Reloaded; nothing that is flying has changed. A changed craft or scenario needs a new start.")
		} else {
			tell("Reloaded in %.1f s: %s.", time.Since(began).Seconds(), strings.Join(changed, ", "))
		}
	}
}
