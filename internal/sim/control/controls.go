// Package control holds a vessel's controls, and the attitude controller that SAS and the
// autopilots share. Vectors are in the vessel's frame: x to the nose, y right, z to the belly.
package control

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Controls are the positions of a vessel's levers and switches.
type Controls struct {
	Throttle float64  `cfg:"throttle" range:"0,1"`
	Turn     geom.Vec `cfg:"turn"`              // roll, pitch and yaw, each −1…1
	Shift    geom.Vec `cfg:"shift"`             // translation by RCS, each −1…1
	Trim     float64  `cfg:"trim" range:"-1,1"` // added to pitch by control surfaces
	Flaps    float64  `cfg:"flaps" range:"0,1"`
	Groups   Groups   `cfg:"groups"`
	Hold     Hold     `cfg:"sasMode"`
}

// Groups is a set of action groups.
type Groups uint32

// The action groups. Custom01 is followed by the nine others.
const (
	SAS Groups = 1 << iota
	RCS
	Gear
	Brakes
	Light
	Abort
	Stage
	Custom01
)

// Customs is the number of custom groups.
const Customs = 10

var groupNames = []string{
	"SAS", "RCS", "Gear", "Brakes", "Light", "Abort", "Stage",
	"Custom01", "Custom02", "Custom03", "Custom04", "Custom05", "Custom06", "Custom07", "Custom08", "Custom09", "Custom10",
}

// Has reports whether g holds any group of other.
func (g Groups) Has(other Groups) bool { return g&other != 0 }

// MarshalText lists the groups as craft files do.
func (g Groups) MarshalText() ([]byte, error) {
	var names []string
	for i, name := range groupNames {
		if g.Has(1 << i) {
			names = append(names, name)
		}
	}
	if names == nil {
		return []byte("None"), nil
	}
	return []byte(strings.Join(names, ", ")), nil
}

// UnmarshalText reads a list of groups.
func (g *Groups) UnmarshalText(text []byte) error {
	var set Groups
	for word := range strings.SplitSeq(string(text), ",") {
		word = strings.TrimSpace(word)
		switch i := indexFold(groupNames, word); {
		case i >= 0:
			set |= 1 << i
		case indexFold([]string{"", "None", "REPLACEWITHDEFAULT"}, word) < 0:
			return fmt.Errorf("expected None, or a list of %s", strings.Join(groupNames, ", "))
		}
	}
	*g = set
	return nil
}

// Hold is what SAS points the nose at.
type Hold uint8

// The hold modes.
const (
	Stability Hold = iota
	Prograde
	Retrograde
	Normal
	Antinormal
	RadialOut
	RadialIn
	Target
	Antitarget
	Maneuver
)

// HoldNames names the hold modes, in order.
var HoldNames = []string{"stability", "prograde", "retrograde", "normal", "antinormal", "radialOut", "radialIn", "target", "antitarget", "maneuver"}

func (h Hold) String() string { return HoldNames[h] }

// Level is the SASServiceLevel that the mode needs.
func (h Hold) Level() int {
	if h > RadialIn {
		return 3
	}
	return min(2, (int(h)+1)/2)
}

// Direction is where the mode points, given the velocity and up in one frame. It is zero for
// Stability, for the modes that need more than these, and wherever it is not defined.
func (h Hold) Direction(velocity, up geom.Vec) geom.Vec {
	if h == Stability || h > RadialIn || velocity.Len() < 0.1 {
		return geom.Vec{}
	}
	dir := velocity.Unit()
	switch h {
	case Normal, Antinormal:
		dir = up.Cross(dir).Unit()
	case RadialOut, RadialIn:
		dir = up.Across(dir).Unit()
	default:
	}
	if h%2 == 0 {
		return dir.Neg()
	}
	return dir
}

// MarshalText gives the mode's name.
func (h Hold) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads a mode's name.
func (h *Hold) UnmarshalText(text []byte) error {
	i := indexFold(HoldNames, string(text))
	if i < 0 {
		return fmt.Errorf("expected one of %s", strings.Join(HoldNames, ", "))
	}
	*h = Hold(i)
	return nil
}

func indexFold(names []string, word string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, word) })
}
