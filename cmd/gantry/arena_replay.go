package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	"github.com/gantry-sim/gantry/internal/record"
)

// runMatch replays an arena's recording. It reports false, and does nothing, for any other file.
func (r *replay) runMatch(ctx context.Context, flat *pflag.FlagSet, path string) (is bool, err error) {
	f, err := recording.Open(path)
	if err != nil {
		return !errors.Is(err, recording.ErrNotOurs), err
	}
	defer f.Close()
	flat.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "json" {
			err = fmt.Errorf("%s is an arena's game, whose replay takes --json or --serve, and no --%s", path, flag.Name)
		}
	})
	if err = cmp.Or(err, checkArenaWarp(r.warp)); err == nil {
		err = r.load()
	}
	if err != nil {
		return true, err
	}
	bar := newProgress("checked", 0)
	outcome, err := f.Verify(ctx, r.catalog, bar.show)
	if bar.clear(); err != nil {
		return true, err
	}
	fault := introduceMatch(path, f, outcome)
	if r.live {
		return true, cmp.Or(r.serveMatch(ctx, path, f, outcome), fault)
	}
	return true, cmp.Or(printTable(universe.NewTable(f.Setup.Map, outcome.Standings, outcome.Ticks), r.json), fault)
}

// introduceMatch tells how the replay went. A build that cannot repeat its own game has failed.
func introduceMatch(path string, f *recording.File, o *recording.Outcome) error {
	if o.CutShort {
		tell("note: %s was cut short, or is still being written; it holds %d ticks", path, o.Ticks)
	}
	switch {
	case o.Inexact == nil:
		tell("Played again exactly; digests checked: %d.", o.Checks)
		return nil
	case f.SameBuild():
		tell("FAIL  this build made %s and should repeat it, but %v.", path, o.Inexact)
		tell("      The table is the stored one. Unless the file was edited, this is a bug in Gantry: please report it with the file.")
		return errFailed
	}
	tell("note: %s cannot be played again exactly, so the table is the stored one: %v", path, o.Inexact)
	tell("      it was made by %v\n      and this is    %v", f.Build, record.ThisBuild())
	return nil
}

func (r *replay) serveMatch(ctx context.Context, path string, f *recording.File, o *recording.Outcome) error {
	if o.Inexact != nil {
		tell("      The page shows what this build makes of the same packets.")
	}
	// The page reads through a proxy, whose own port admits no one.
	var front frontDoor
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	front.register(flags)
	front.hidden, front.proxy = true, proxyFlags{listen: "127.0.0.1:0", lan: r.lan, quiet: true}
	front.page.replay = true
	if r.http != "" {
		if err := flags.Set("http", r.http); err != nil {
			return err
		}
	}
	p, closeDoor, err := front.open(r.inputs, "")
	if err != nil {
		return err
	}
	defer closeDoor()
	ctx, stop := interruptible(ctx)
	defer stop()
	show := &universe.Replay{Options: inProcess(p), Players: o.Players, Warp: r.warp, Start: func() (*game.Game, *recording.Tape, error) {
		g, err := f.Setup.Game(r.catalog)
		if err != nil {
			return nil, nil, err
		}
		tape, err := f.Tape()
		return g, tape, err
	}}
	show.Name = "Replay of " + f.Setup.Map.Name
	show.Notify = func(message string) { tell("%s", message) }
	tell("Replaying %s (%d ticks) while the page is open. Ctrl-C stops.", path, o.Ticks)
	return show.Run(ctx)
}
