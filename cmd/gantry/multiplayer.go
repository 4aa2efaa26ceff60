package main

import (
	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/settings"
)

var multiplayerKeys []settings.Key

func openMultiplayer(*wiring) error { return nil }

func multiplayerCommands(*inputs) []*cobra.Command { return nil }
