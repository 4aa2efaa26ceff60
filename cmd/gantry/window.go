package main

import (
	"context"
	"maps"

	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/settings"
)

// keyModels is read by `gantry channel` too.
const keyModels = "channel.models"

var windowKeys = []settings.Key{
	{Name: keyModels, Help: "a folder with `ModelMap.ini`, `ClientMap.ini` and the glTF models that they name"},
}

// window is the cockpit's outside view: a channel in this process, which the page's server serves.
type window struct{ *channel.Channel }

func (w window) Run(ctx context.Context, _ *host.Host) error {
	<-ctx.Done()
	return w.Close()
}

func openWindow(w *wiring) error {
	// Its number is no channel's, so that it looks ahead whatever views a bank of screens has.
	c := channel.New(channel.Options{ID: -1, Window: true, Models: w.settings.Path(keyModels)})
	tellMapProblems(c)
	w.add(window{c}, "", "")
	w.director.Watch(c)
	maps.Copy(w.routes, c.Routes())
	return nil
}

// tellMapProblems names the first few lines of ModelMap.ini and ClientMap.ini that are done without.
func tellMapProblems(c *channel.Channel) {
	const most = 10
	problems := c.MapProblems()
	for _, err := range problems[:min(len(problems), most)] {
		tell("%s: %v", keyModels, err)
	}
	if len(problems) > most {
		tell("%s: and %d more", keyModels, len(problems)-most)
	}
}
