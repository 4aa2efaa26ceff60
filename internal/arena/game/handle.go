package game

import (
	"errors"
	"fmt"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// handler carries out a request, and may fill in its answer. An error becomes an exception.
type handler func(g *Game, request, answer *wire.Packet) error

var handlers = map[wire.Command]handler{
	wire.NewPlayer: (*Game).join, wire.PlayerRemoved: (*Game).part, wire.StartViewing: (*Game).view, wire.StopViewing: (*Game).view,
	wire.QueryScores: (*Game).queryScores, wire.QueryMap: (*Game).queryMap, wire.ResetScores: (*Game).resetScores,

	wire.QueryUnit: (*Game).queryUnit, wire.UpdateUnit: (*Game).updateUnit, wire.DeleteUnit: (*Game).deleteUnit,
	wire.CheckXML: (*Game).checkXML, wire.CheckName: (*Game).checkName,
	wire.QueryRegions: (*Game).queryRegions, wire.UpdateRegion: (*Game).updateRegion, wire.DeleteRegion: (*Game).deleteRegion,

	wire.RegisterShip: (*Game).register, wire.UnregisterShip: ofShip((*Game).unregister), wire.ContinueShip: ofShip((*Game).launch),
	wire.SetEngine: ofLiveShip(setEngine), wire.SetThrusters: ofLiveShip(setThrusters), wire.SetScanner: ofLiveShip(setScanner),
	wire.ShootAhead: ofLiveShip((*Game).shoot), wire.ShootAstern: ofLiveShip((*Game).shoot),
}

// errLater is no error: the answer comes in a later tick.
var errLater = errors.New("later")

var errUnknown = invalid("a universe has no such command")

// Handle takes a packet from the proxy, whose Base is the player. The proxy has checked the
// player's privileges; all else is checked here. A request in a session always gets one answer.
func (g *Game) Handle(request *wire.Packet) {
	answer, err := request.Answer(), errUnknown
	if handle := handlers[request.Command]; handle != nil {
		err = handle(g, request, &answer)
	}
	if err == nil {
		g.atlas.note(request.Command)
	}
	if !request.HasSession || errors.Is(err, errLater) {
		return
	}
	if err != nil {
		refusal := &wire.Exception{Code: wire.BadArgument, Message: err.Error(), Parameter: "payload"}
		errors.As(err, &refusal)
		answer = refusal.To(request)
	}
	g.send(answer)
}

func refuse(code wire.Code) error { return &wire.Exception{Code: code} }

func invalid(format string, args ...any) error {
	return &wire.Exception{Code: wire.InvalidOperation, Message: fmt.Sprintf(format, args...)}
}

func badArgument(parameter, format string, args ...any) error {
	return &wire.Exception{Code: wire.BadArgument, Message: fmt.Sprintf(format, args...), Parameter: parameter}
}

// text reads a payload that is one string.
func text(request *wire.Packet) (string, error) {
	r := wire.Read(request.Payload)
	return r.Text(), r.End()
}

type shipHandler func(g *Game, s *ship, request, answer *wire.Packet) error

// ofShip finds the ship among the sender's own, which is why no one can move another's.
func ofShip(handle shipHandler) handler {
	return func(g *Game, request, answer *wire.Packet) error {
		p := g.player(request.Base)
		if !p.playing() {
			return refuse(wire.NotJoined)
		}
		s := p.ship(request.Sub)
		if s == nil || s.leaves != 0 {
			return badArgument("ship", "you have no ship %d", request.Sub)
		}
		return handle(g, s, request, answer)
	}
}

func ofLiveShip(handle shipHandler) handler {
	return ofShip(func(g *Game, s *ship, request, answer *wire.Packet) error {
		if !s.alive() {
			return refuse(wire.WrongState)
		}
		return handle(g, s, request, answer)
	})
}
