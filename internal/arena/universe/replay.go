package universe

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// interval is how many ticks of real time the end of a replay stays on show.
const interval = 10 * wire.TickRate

// Replay shows a recording to viewers. It plays while someone is watching, and starts again after its end.
type Replay struct {
	Options // less Game and Recorder
	Start   func() (*game.Game, *recording.Tape, error)
	Players map[uint16]bool // the ids in the recording, which viewers must not have in the game
	Warp    float64
}

type projector struct {
	core
	replay  *Replay
	tape    *recording.Tape
	viewers map[uint16]*viewer // by the proxy's ids
	inGame  map[uint16]*viewer
	owed    float64 // ticks
	paused  int     // ticks since the end
}

type viewer struct {
	id, alias uint16
	galaxies  map[uint8]bool
}

// Run serves until ctx ends.
func (r *Replay) Run(ctx context.Context) error {
	p := &projector{core: core{Options: r.Options}, replay: r, viewers: map[uint16]*viewer{}, inGame: map[uint16]*viewer{}}
	var err error
	if p.Game, p.tape, err = r.Start(); err != nil {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	defer p.disconnect()
	clock := time.NewTicker(tickTime)
	defer clock.Stop()
	for ; err == nil; p.flush() {
		beat := clock.C
		if len(p.viewers) == 0 {
			beat = nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-beat:
			err = p.advance()
		case batch, open := <-p.link.in:
			if !open {
				return fmt.Errorf("the proxy was lost: %w", p.link.err)
			}
			p.each(batch, p.take)
		}
	}
	return err
}

func (p *projector) advance() error {
	for p.owed += p.replay.Warp; p.owed >= 1 && p.paused == 0; p.owed-- {
		more, err := p.tape.Feed(p.Game)
		if err != nil {
			return err
		}
		if !more {
			p.notify("The recording has ended. It starts again in %v.", interval*tickTime)
			p.paused = 1
		} else {
			p.Game.Step()
		}
		p.forward()
	}
	if p.paused == 0 {
		return nil
	}
	if p.paused++; p.paused <= interval {
		p.send(wire.Packet{Command: wire.Heartbeat})
		return nil
	}
	return p.rewind()
}

// rewind moves the viewers to a new game. Leaving the old one tells them that its units have gone.
func (p *projector) rewind() (err error) {
	p.eachView(wire.StopViewing)
	if p.Game, p.tape, err = p.replay.Start(); err == nil {
		p.owed, p.paused = 0, 0
		p.eachView(wire.StartViewing)
	}
	return err
}

func (p *projector) eachView(command wire.Command) {
	for _, id := range slices.Sorted(maps.Keys(p.viewers)) {
		for galaxy := range p.viewers[id].galaxies {
			p.Game.Handle(&wire.Packet{Command: command, Base: p.viewers[id].alias, Sub: galaxy})
		}
	}
	p.forward()
}

// forward sends the viewers what the game has for them, and drops what it has for the recorded players.
func (p *projector) forward() (output []byte) {
	output, _ = p.Game.Take()
	for packet := range recording.Packets(output) {
		if v := p.inGame[packet.Base]; packet.Command == wire.Heartbeat {
			p.send(packet.Packet)
		} else if v != nil {
			packet.Base = v.id
			p.send(packet.Packet)
		}
	}
	return output
}

func (p *projector) take(request *wire.Packet) {
	switch request.Command {
	case wire.StartViewing, wire.StopViewing, wire.PlayerRemoved, wire.QueryScores, wire.QueryMap, wire.QueryUnit, wire.QueryRegions, wire.CheckXML, wire.CheckName:
	default:
		p.refuse(request, invalid("this is a replay, which can only be watched"))
		return
	}
	v := p.viewer(request.Base)
	if v == nil {
		p.refuse(request, &wire.Exception{Code: wire.TooMany})
		return
	}
	request.Base = v.alias
	p.Game.Handle(request)
	switch ok := !refused(p.forward()); {
	case ok && request.Command == wire.StartViewing:
		v.galaxies[request.Sub] = true
	case ok && request.Command == wire.StopViewing:
		delete(v.galaxies, request.Sub)
	}
	if len(v.galaxies) == 0 || request.Command == wire.PlayerRemoved {
		delete(p.viewers, v.id)
		delete(p.inGame, v.alias)
	}
}

// viewer finds or makes one. It returns nil if every id is taken.
func (p *projector) viewer(id uint16) *viewer {
	for alias := uint16(math.MaxUint16); p.viewers[id] == nil && alias > 0; alias-- {
		if !p.replay.Players[alias] && p.inGame[alias] == nil {
			v := &viewer{id: id, alias: alias, galaxies: map[uint8]bool{}}
			p.viewers[id], p.inGame[alias] = v, v
		}
	}
	return p.viewers[id]
}
