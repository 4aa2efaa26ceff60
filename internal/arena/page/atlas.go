package page

import (
	"encoding/json"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// message is JSON for a page. It never changes, so its address tells whether a page has had it.
type message struct{ json []byte }

func newMessage(kind string, body any) *message {
	data, err := json.Marshal(map[string]any{kind: body})
	if err != nil { // only NaN could do it, and neither a map nor the wire holds one
		panic(err)
	}
	return &message{data}
}

// piece is a unit or a region of a map, named as in its XML. A page works out the orbits itself, so
// that they cost nothing to send.
type piece struct {
	Kind                            string
	Name                            string
	ID                              *uint8  `json:",omitempty"`
	PositionX, PositionY, Radius    float32 `json:",omitempty"`
	Gravity, Radiation, PowerOutput float32 `json:",omitempty"`
	Left, Top, Right, Bottom        float32 `json:",omitempty"`
	Resource, Message               string  `json:",omitempty"`
	Sequence, Galaxy                uint8   `json:",omitempty"`
	Spawn                           bool    `json:",omitempty"`

	Team   *uint8        `json:",omitempty"`
	Hint   *float32      `json:",omitempty"`
	Orbits []chart.Orbit `json:",omitempty"`
}

func unless[T comparable](value, none T) *T {
	if value == none {
		return nil
	}
	return &value
}

func unitPiece(u *chart.Unit) piece {
	p := piece{
		Kind: u.Element(), Name: u.Name, PositionX: u.Position.X, PositionY: u.Position.Y, Radius: u.Radius,
		Gravity: u.Gravity, Radiation: u.Radiation, PowerOutput: u.Power, Message: u.Message, Sequence: u.Sequence, Galaxy: u.Destination,
		Team: unless(u.Team, wire.NoTeam), Hint: unless(u.Hint, chart.NoHint), Orbits: u.Orbits,
	}
	if u.Resource != wire.NoResource {
		p.Resource = wire.ResourceNames[u.Resource]
	}
	return p
}

func regionPiece(r wire.Region) piece {
	return piece{Kind: "Region", Name: r.Name, ID: &r.ID, Team: unless(r.Team, wire.NoTeam), Left: r.Left, Top: r.Top, Right: r.Right, Bottom: r.Bottom, Spawn: r.Spawn}
}

// sheets returns a message for each galaxy of a map.
func sheets(m *chart.Map) []*message {
	list := make([]*message, len(m.Galaxies))
	for i, g := range m.Galaxies {
		pieces := make([]piece, 0, len(g.Regions)+len(g.Units))
		for _, r := range g.Regions {
			pieces = append(pieces, regionPiece(r))
		}
		for _, u := range g.Units {
			pieces = append(pieces, unitPiece(u))
		}
		list[i] = newMessage("map", map[string]any{"galaxy": i, "pieces": pieces})
	}
	return list
}
