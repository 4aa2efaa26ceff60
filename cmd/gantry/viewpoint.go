package main

import (
	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/settings"
)

var viewpointKeys []settings.Key

func openViewpoint(*wiring) error { return nil }

func channelCommands(*inputs) []*cobra.Command { return nil }
