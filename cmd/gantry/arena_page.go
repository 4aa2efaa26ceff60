package main

import "github.com/spf13/pflag"

// pageFlags are those of the arena's page.
type pageFlags struct{}

func (f *pageFlags) register(*pflag.FlagSet) {}

// open serves the page and prints its addresses.
func (f *pageFlags) open(*inputs, *runningProxy, bool) (stop func(), err error) {
	return func() {}, nil
}
