package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

// The settings of a channel. Each has a flag too.
const (
	keyChannelID       = "channel.id"
	keyChannelHTTP     = "channel.http"
	keyChannelScenario = "channel.scenario"
	keyChannelSystem   = "channel.system"
	keyChannelBody     = "channel.body"
)

var channelKeys = []settings.Key{
	{Name: keyChannelID, Default: "0", Help: "a channel's number, 0 to 63, by which it picks its view; two with one number show the same"},
	{Name: keyChannelHTTP, Help: "address of a channel's page, or `off`; by default port 8400 + its number, or any free one if that is taken"},
	{Name: keyChannelScenario, Help: "the scenario whose ground and railway a channel has of its own"},
	{Name: keyChannelSystem, Help: "the star system that a channel has of its own"},
	{Name: keyChannelBody, Help: "the planet or moon that a channel has of its own; by default Kerbin"},
}

// channelFlags are the flags that stand for settings.
var channelFlags = []struct{ name, key, usage string }{
	{"id", keyChannelID, "be channel `N`, from 0 to 63 (default 0)"},
	{"http", keyChannelHTTP, "serve the picture at `ADDR`, or off (default 127.0.0.1:8400 + the number)"},
	{"models", keyModels, "read ModelMap.ini, ClientMap.ini and their models from `DIR`"},
	{"system", keyChannelSystem, "draw the home planet of the star system `NAME`, until a host sends its own"},
	{"body", keyChannelBody, "draw the planet or moon `NAME`, until a host sends its own"},
}

// screen is one `gantry channel`, while it is being opened.
type screen struct {
	*inputs
	lan, stealth bool

	picture   *channel.Channel
	forwarded *entity.Table // the DIS that comes by the viewpoint port
	bodies    []*body.Body
	runners   []func(context.Context) error
	closers   []io.Closer // of the runners, should they not be run
	statuses  []func() monitor.Status
	banner    []string
}

func channelCommands(in *inputs) []*cobra.Command {
	s := &screen{inputs: in}
	c := &cobra.Command{
		Use:   "channel [SCENARIO]",
		Short: "Be one visual channel: a screen that a host drives, or a stealth viewer",
		Long: `Be one visual channel: a screen that a host drives, or a stealth viewer.

Open the address that it prints in a browser. It waits at its dashboard until a host or a person
starts it. A host sends its own ground; name the host's SCENARIO only if that has a height map.`,
		Example: `  gantry serve --set viewpoint.send=on --set "visual.view=0 -30" --set "visual.view=1 30"
  gantry channel --id 0
  gantry channel --id 1

  gantry channel --stealth --body Earth --set dis.listen=127.0.0.1:3000`,
		Args: arguments(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			for _, f := range channelFlags {
				if flag := c.Flags().Lookup(f.name); flag.Changed {
					s.sets = append(s.sets, f.key+"="+flag.Value.String())
				}
			}
			if len(args) > 0 {
				s.sets = append(s.sets, keyChannelScenario+"="+args[0])
			}
			return s.run(c.Context())
		},
	}
	for _, f := range channelFlags {
		c.Flags().String(f.name, "", f.usage)
	}
	c.Flags().BoolVar(&s.stealth, "stealth", false, "start at once as a stealth viewer, which ignores hosts")
	c.Flags().BoolVar(&s.lan, "lan", false, "hear hosts on the local network, and open the page to it")
	return []*cobra.Command{c}
}

// origin names a setting for a message: by its line, or else by its flag.
func (s *screen) origin(key string) string {
	if where := s.settings.Where(key); where != "--set" {
		return where + ": " + key
	}
	return "--" + strings.TrimPrefix(key, "channel.")
}

func (s *screen) run(ctx context.Context) error {
	if err := s.load(); err != nil {
		return err
	}
	id, err := strconv.Atoi(s.settings.Get(keyChannelID))
	if err != nil || id < 0 || id >= ig.MaxViews {
		return fmt.Errorf("%s takes a number from 0 to %d, not %.40q", s.origin(keyChannelID), ig.MaxViews-1, s.settings.Get(keyChannelID))
	}
	world, err := s.ground()
	if err != nil {
		return err
	}
	models, err := s.models()
	if err != nil {
		return err
	}
	s.picture = channel.New(channel.Options{ID: id, World: world, Models: models})
	defer s.picture.Close()
	tellMapProblems(s.picture)
	for _, open := range screenOpeners {
		if err := open(s); err != nil {
			for _, c := range s.closers {
				_ = c.Close() // the error that matters is the one that led here
			}
			return err
		}
	}
	title := fmt.Sprintf("Channel %d is waiting for a host.", id)
	if s.stealth && s.picture.Start() {
		title = fmt.Sprintf("Channel %d is a stealth viewer over %s.", id, world.Body.Name)
	}
	if s.lan {
		s.banner = append(s.banner, "--lan: anyone on your network can drive this channel or end it, since its protocols have no password.\n"+
			"       The page wants the token in the address above, and is not encrypted.")
	} else {
		s.banner = append(s.banner, "To hear a host on another machine, add --lan.")
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	tell("%s\n%s\nCtrl-C stops.", title, strings.Join(s.banner, "\n"))

	// The first to end, as the viewpoint link does on an Exit, ends the others.
	ended := make(chan error)
	for _, run := range s.runners {
		go func() { ended <- run(ctx) }()
	}
	for range s.runners {
		err = errors.Join(err, <-ended)
		stop()
	}
	return err
}
