package main

import (
	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/settings"
)

var serialKeys []settings.Key

func openSerial(*wiring) error { return nil }

func serialCommands(*inputs) []*cobra.Command { return nil }
