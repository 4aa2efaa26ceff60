package ig

import (
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Limits of a scene. Whoever fills one from outside counts and drops what is past them.
const (
	MaxModels  = 20000
	MaxEffects = 256 // that are being drawn, and so also in one frame
	MaxViews   = 64
	MaxMarks   = 1024 // in one overlay
	MaxText    = 256  // bytes in a mark
	MaxPoints  = 256  // in a mark
)

// Scene is all that the channels show at one moment.
type Scene struct {
	Time  float64 // s, by the world's clock; it goes back after a quickload
	Rate  float64 // the world's seconds in a real one: the warp, or 0 while paused
	World *World  // shared; a new pointer means other ground
	Sky   Sky
	Eye   Motion // of the platform's eyepoint, from which views are offset
	Own   ID     // the platform's model, or None
	Views []View // a channel with none here looks straight ahead

	Models  []Model
	Effects []Effect // those that began since the last frame
}

// World is the ground. It never changes once it has been shown.
type World struct {
	Body *body.Body // its shape, air, terrain and sites
	// Corner is the south-west corner of the terrain's database, from which the flat frame counts.
	Corner struct{ Latitude, Longitude float64 }
	Tracks [][]geom.Vec // each a railway's centre line at the top of its rails, with points a few metres apart on curves
}

// Sky is the time of day and the weather.
type Sky struct {
	Sun  geom.Vec // unit, towards it
	Turn float64  // of the body about z, against the stars
	// A colour of Natural leaves it to the channel, which goes by the sun and the air.
	Ambient, Diffuse, Zenith, Fog Color
	Visibility                    float64 // m; 0 is clear air
}

// Color is 0x00RRGGBB.
type Color uint32

// Natural is no colour.
const Natural Color = 0xFF000000

// NaturalSky leaves every colour to the channel.
func NaturalSky(sun geom.Vec) Sky {
	return Sky{Sun: sun, Ambient: Natural, Diffuse: Natural, Zenith: Natural, Fog: Natural}
}

// Motion is a pose and its rates, relative to the turning body.
type Motion struct {
	Pos      geom.Vec
	Rot      geom.Quat // from its own axes to the fixed frame
	Vel, Acc geom.Vec  // in the fixed frame
	Spin     geom.Vec  // rad/s, in its own axes
}

// View is where one channel looks, relative to the eyepoint.
type View struct {
	Channel          int      // from 0
	Offset           geom.Vec // in the eyepoint's axes
	Yaw, Pitch, Roll float64  // right, up and right side down are positive, applied in that order
	// The half-angles of its frustum; Left and Bottom are negative. If Top and Bottom are both 0,
	// the screen's own shape sets them.
	Left, Right, Top, Bottom float64
	Overlay                  *Overlay // shared; a new pointer means a new overlay; may be nil
}

// Overlay is a drawing in front of the picture. It never changes once it has been shown.
type Overlay struct{ Marks []Mark }

// Mark is one stroke of an overlay. Its points and sizes are in half-heights of the screen, from
// the centre: y runs from −1 at the bottom to 1 at the top, and x to the right.
type Mark struct {
	Shape  Shape
	Color  Color
	Alpha  uint8   // 255 is opaque
	Width  float32 // of the line; 0 fills the shape
	Points [][2]float32
	Size   float32 // a circle's radius, or the height of text
	Text   string
}

// Shape is a kind of mark.
type Shape string

// The shapes, and what their points mean.
const (
	Line    Shape = "line"    // through two or more
	Polygon Shape = "polygon" // round three or more
	Circle  Shape = "circle"  // about one
	Text    Shape = "text"    // from one, at the left of the baseline
)

// Effect is something brief. Its index counts the lines of a channel's ClientMap.ini.
type Effect struct {
	Index  int
	At     geom.Vec
	Size   float64 // m across; 0 leaves it to the map
	Remote bool    // it came by DIS, so a channel that hears DIS has it already
}

// The effects of the built-in ClientMap.ini.
const (
	Explosion = iota
	Smoke
	Flash // of a muzzle, or a separation
	Dust
	Fire
)
