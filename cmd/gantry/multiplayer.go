package main

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/link/peer"
)

func multiplayerCommands(in *inputs) []*cobra.Command { return []*cobra.Command{joinCommand(in)} }

// hushQUIC stops its warning about small socket buffers, which matter only at rates far above Gantry's.
func hushQUIC() { _ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true") }

func openMultiplayer(w *wiring) error {
	if w.client != nil {
		w.add(unowned{w.client}, "Host", "%v", w.client.Addr())
		maps.Copy(w.routes, w.client.Routes())
		return nil
	}
	c, err := peer.ReadConfig(w.settings, "host")
	if err != nil || c.Listen == "" {
		return err
	}
	if w.scenario == "" {
		return errors.New("a replay cannot be shared; add --set " + peer.KeyListen + "=off")
	}
	if c.Listen, err = door.BindAddress(c.Listen, w.lan); err != nil {
		return fmt.Errorf("%s: %s: %w, such as 127.0.0.1:%s", w.settings.Where(peer.KeyListen), peer.KeyListen, err, peer.DefaultPort)
	}
	hushQUIC()
	c.Scenario = w.scenario
	server, err := peer.Listen(w.world, c)
	if err != nil {
		return err
	}
	address := *server.Addr().(*net.UDPAddr)
	if address.IP.IsUnspecified() {
		address.IP = append(door.LANAddresses(), net.IPv4(127, 0, 0, 1))[0]
	}
	w.add(server, "Peers", "gantry join %v", &address)
	maps.Copy(w.routes, server.Routes())
	if c.Password == "" {
		w.risks = append(w.risks, "Anyone on your network can join the world, until you set multiplayer.password.")
	}
	return nil
}

// unowned is a peer's link, which outlasts a failed try at opening the others.
type unowned struct{ *peer.Client }

func (unowned) Close() error { return nil }

// plainName keeps a name that came from the host to one short line.
func plainName(name string) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%.80s", name)), " ")
}
