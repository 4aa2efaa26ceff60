package main

import (
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/settings"
)

func TestABusyKRPCPortStopsOnlyThoseWhoChoseIt(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer busy.Close()
	defer func(usual []settings.Key) { keys = usual }(keys)
	keys = slices.Clone(keys)
	keys[slices.IndexFunc(keys, func(k settings.Key) bool { return k.Name == "krpc.listen" })].Default = busy.Addr().String()

	open := func(sets ...string) (string, error) {
		s := &serving{inputs: &inputs{sets: append(sets, "gauge.listen=off", keyHTTP+"=off")}}
		check(t, s.load())
		world, err := s.catalog.Open("probe")
		check(t, err)
		wired, err := s.openLinks(world)
		if err != nil {
			return "", err
		}
		wired.close()
		return strings.Join(wired.banner, "\n"), nil
	}
	if banner, err := open(); !strings.Contains(banner, "kRPC:    off, since port") {
		t.Errorf("by default: %q, %v", banner, err)
	}
	if _, err := open("krpc.listen=" + busy.Addr().String()); !host.InUse(err) {
		t.Errorf("when chosen: %v", err)
	}
}
