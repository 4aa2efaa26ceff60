// Package aero turns shapes into drag and lift, after the game's drag-cube model.
package aero

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Face is what the air meets from one side.
type Face struct {
	Area float64 // m²
	Cd   float64
}

// Cube describes a part to the air by six faces, in the order +x −x +y −y +z −z of the core's axes.
type Cube struct {
	Name         string
	Faces        [6]Face
	Center, Size geom.Vec
}

// FaceToward is the index of the face that looks most nearly along dir.
func FaceToward(dir geom.Vec) int {
	d, size := dir.Array(), dir.Abs().Array()
	axis := 0
	for i := range size {
		if size[i] > size[axis] {
			axis = i
		}
	}
	if d[axis] < 0 {
		return 2*axis + 1
	}
	return 2 * axis
}

var errCube = errors.New("expected a name and 24 numbers: area, Cd and depth for six faces, then centre and size")

// UnmarshalText reads the value of a DRAG_CUBE's `cube` key, swapping the game's x and y.
func (c *Cube) UnmarshalText(text []byte) error {
	words := strings.Split(string(text), ",")
	if len(words) != 25 {
		return errCube
	}
	var n [24]float64
	for i, w := range words[1:] {
		if err := cfg.UnmarshalText(strings.TrimSpace(w), &n[i]); err != nil || n[i] > 1e9 || n[i] < -1e9 {
			return errors.New(strconv.Quote(strings.TrimSpace(w)) + " is not a usable number")
		}
	}
	*c = Cube{Name: strings.TrimSpace(words[0]), Center: geom.V(n[19], n[18], n[20]), Size: geom.V(n[22], n[21], n[23]).Abs()}
	for i, game := range [6]int{2, 3, 0, 1, 4, 5} {
		c.Faces[i] = Face{max(0, n[3*game]), max(0, n[3*game+1])}
	}
	return nil
}

// AxialDrag is drag ÷ dynamic pressure when the cube moves slowly along its x axis, in m².
func (c *Cube) AxialDrag() float64 {
	return dragScale * regimes[0].scale * (c.Faces[0].effective() + c.Faces[1].effective())
}

// effective is the area that counts at low speed.
func (f Face) effective() float64 { return f.Area * bluntness.At(f.Cd) * max(1, f.Cd) }
