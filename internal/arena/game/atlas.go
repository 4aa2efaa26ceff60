package game

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// atlas is the map's file, written once for each revision that is asked for.
type atlas struct {
	revision uint32
	file     []byte
}

// note takes a request that was carried out.
func (a *atlas) note(command wire.Command) {
	switch command {
	case wire.UpdateUnit, wire.DeleteUnit, wire.UpdateRegion, wire.DeleteRegion:
		a.revision, a.file = a.revision+1, nil
	default:
	}
}

func (g *Game) queryMap(request, answer *wire.Packet) error {
	piece := wire.MapPiece{Revision: g.atlas.revision}
	if r := wire.Read(request.Payload); r.More() {
		offset := r.U32()
		if r.End() != nil {
			return r.End()
		}
		if g.atlas.file == nil {
			g.atlas.file = []byte(g.Map().XML())
		}
		piece.Size = uint32(len(g.atlas.file))
		rest := g.atlas.file[min(offset, piece.Size):]
		piece.Bytes = rest[:min(len(rest), wire.MaxMapPiece)]
	}
	answer.Payload = g.keep(piece.Append(g.scratch()))
	return nil
}

// aside is the ID of a unit's packet: see wire.Condition.
func (g *Game) aside(p *player, u *unit) uint32 {
	switch s := u.ship; {
	case p.viewing == 0:
	case s != nil:
		return wire.Condition{
			Hull: float32(1 - s.armour.Damage/s.armour.Strength), BeamWidth: float32(s.scanner.Width / geom.Degree), BeamRange: float32(s.scanner.Far),
		}.ID()
	case u.Flags&wire.Steady != 0:
		return uint32(g.tick)
	}
	return 0
}
