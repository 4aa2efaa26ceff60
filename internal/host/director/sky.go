package director

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// naturalSky is the world's own, at a place in a body's fixed frame.
func naturalSky(b *body.Body, at geom.Vec, t float64) ig.Sky {
	turn := b.Turn(t)
	sky := ig.NaturalSky(turn.Unrotate(b.FromStar(t)).Add(at).Neg().Unit())
	sky.Turn = geom.Wrap(b.InitialRotation + b.Spin*t)
	return sky
}

// weather is what the user has asked of the sky. It changes the picture, never the world.
type weather struct {
	Hour       *float64 `json:"hour"`       // of the local sun's day of 24; nil leaves the sun where the world has it
	Visibility float64  `json:"visibility"` // m; 0 is clear air
	Ambient    *color   `json:"ambient"`
	Diffuse    *color   `json:"diffuse"`
	Zenith     *color   `json:"zenith"`
	Fog        *color   `json:"fog"`
}

const maxVisibility = 1e7 // m

func (w *weather) apply(s *ig.Scene) {
	sky := &s.Sky
	if w.Hour != nil {
		longitude := math.Atan2(s.Eye.Pos.Y, s.Eye.Pos.X) + (12-*w.Hour)*15*geom.Degree
		sky.Sun = body.Up(math.Asin(sky.Sun.Z), longitude)
	}
	sky.Visibility = w.Visibility
	sky.Ambient, sky.Diffuse, sky.Zenith, sky.Fog = w.Ambient.orNatural(), w.Diffuse.orNatural(), w.Zenith.orNatural(), w.Fog.orNatural()
}
