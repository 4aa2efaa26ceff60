package dis

import (
	"math"
	"net/http"
	"time"

	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Route is where Entities belongs.
const Route = "GET /api/v1/dis/entities"

// entityJSON has its angles in degrees, as signals do.
type entityJSON struct {
	ID         string     `json:"id"`
	Marking    string     `json:"marking"`
	Type       string     `json:"type"`
	Force      uint8      `json:"force"`
	Appearance uint32     `json:"appearance"`
	Reckoning  string     `json:"reckoning"`
	Silence    float64    `json:"silence"`
	InRange    bool       `json:"inRange"`
	Position   [3]float64 `json:"position"`
	Velocity   [3]float64 `json:"velocity"`
	*placeJSON
	Parts []partJSON `json:"parts"`
}

type placeJSON struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Altitude  float64 `json:"altitude"`
	Heading   float64 `json:"heading"`
	Pitch     float64 `json:"pitch"`
	Roll      float64 `json:"roll"`
}

type partJSON struct {
	Class     uint32     `json:"class"`
	Position  float64    `json:"position"`
	Offset    [3]float64 `json:"offset"`
	Azimuth   float64    `json:"azimuth"`
	Elevation float64    `json:"elevation"`
	Rotation  float64    `json:"rotation"`
}

// Entities lists the remote entities as they are reckoned to be at each request.
func (l *Link) Entities() http.Handler {
	return jsonapi.Get(func(*http.Request) (any, error) {
		world, list := l.world.Load(), []entityJSON{}
		for _, r := range l.table.List(time.Now()) {
			list = append(list, describe(r, world))
		}
		return list, nil
	})
}

func describe(r entity.Report, world *ig.World) entityJSON {
	e := entityJSON{
		ID: r.Entity.String(), Marking: r.Name, Type: r.Type.String(), Force: r.Force, Appearance: r.Appearance,
		Reckoning: r.Reckoning.String(), Silence: r.Silence.Seconds(), InRange: r.InRange,
		Position: r.Pos.Array(), Velocity: r.Vel.Array(), Parts: []partJSON{},
	}
	if world != nil {
		e.placeJSON = place(r.Motion, world.Body)
	}
	for _, j := range r.Joints {
		e.Parts = append(e.Parts, partJSON{j.Class, j.Position, j.Offset.Array(), j.Azimuth / geom.Degree, j.Elevation / geom.Degree, j.Roll / geom.Degree})
	}
	return e
}

// place is nil at the body's centre, where senders put an entity that is nowhere yet.
func place(m ig.Motion, b *body.Body) *placeJSON {
	altitude, up := b.Locate(m.Pos)
	if m.Pos.Len() < 1 || !up.Finite() || math.IsNaN(altitude) {
		return nil
	}
	heading, pitch, roll := body.Horizon(up).Inverse().Mul(m.Rot).Euler()
	return &placeJSON{
		Latitude: math.Atan2(up.Z, math.Hypot(up.X, up.Y)) / geom.Degree, Longitude: math.Atan2(up.Y, up.X) / geom.Degree,
		Altitude: altitude, Heading: heading / geom.Degree, Pitch: pitch / geom.Degree, Roll: roll / geom.Degree,
	}
}
