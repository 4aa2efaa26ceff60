package main

import (
	"fmt"
	"maps"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/lockstep"
	scriptscreen "github.com/gantry-sim/gantry/internal/krpc/screen"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
)

func openKRPC(w *wiring) error {
	shown := new(scriptscreen.Screen)
	maps.Copy(w.routes, shown.Routes(false))
	options, err := krpc.ReadOptions(w.settings, w.lan)
	if err != nil || !options.Addr.IsValid() {
		return err
	}
	options.Register = services.Showing(shown)
	link, err := lockstep.Listen(options, func(message string) { tell("note: %s", message) })
	if host.InUse(err) && !krpc.Chosen(w.settings) { // the game itself may have the ports
		w.banner = append(w.banner, fmt.Sprintf("kRPC:    off, since port %d or the next is in use; choose others with --set krpc.listen=HOST:PORT", options.Addr.Port()))
		return nil
	} else if err != nil {
		return err
	}
	maps.Copy(w.routes, shown.Routes(true))
	w.add(link, "kRPC", "tcp %v, streams on port %d", link.Addr(), link.Addr().Port()+1)
	w.risks = append(w.risks, "anyone on your network can read and fly every vessel over kRPC, which has no password.")
	return nil
}
