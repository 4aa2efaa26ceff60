package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

// AttitudeHold keeps the vessel at an attitude in some frame. It needs no SAS, and leaves the throttle alone.
type AttitudeHold struct {
	Engaged bool    `cfg:"engaged"`
	Frame   string  `cfg:"frame,omitempty"` // see Vessel.Axes
	Heading float64 `cfg:"heading"`
	Pitch   float64 `cfg:"pitch"`
	Roll    float64 `cfg:"roll"`
	Rolls   bool    `cfg:"rolls"` // else it only stops the rolling
	control.Steering
}

// rollWithin is how near the nose must be to its aim before the hold rolls, in radians.
const rollWithin = 5 * geom.Degree

// miss is the rotation, in the vessel's frame, that would bring it to the attitude held in some axes.
func (h *AttitudeHold) miss(axes, attitude geom.Quat, rollFrom float64) geom.Vec {
	wanted := attitude.Inverse().Mul(axes).Mul(geom.Euler(h.Heading, h.Pitch, h.Roll))
	miss := control.Aim(wanted.Rotate(geom.V(1, 0, 0)))
	if h.Rolls && miss.Len() < rollFrom {
		return wanted.RotationVector()
	}
	return miss
}

// hold adds the attitude hold's steering to the stick.
func (v *Vessel) hold(stick geom.Vec, dt float64) geom.Vec {
	n, plant := v.Nav, &v.sense.Plant
	if v.Landed { // it cannot learn the trim of a vessel that the ground holds
		n.Hold.Steering = control.Steering{}
	}
	if spin := n.axes.Spin; spin.Dot(spin) < followedSpin*followedSpin {
		plant.Spin = plant.Spin.Sub(v.Attitude.Unrotate(spin))
	}
	out := stick.Add(n.Hold.Steer(n.Hold.miss(n.axes.Rot, v.Attitude, rollWithin), plant, dt))
	return geom.V(geom.Clamp(out.X, -1, 1), geom.Clamp(out.Y, -1, 1), geom.Clamp(out.Z, -1, 1))
}

// followedSpin is the fastest turning of a frame that the hold anticipates, in rad/s. A faster one
// is near a singularity.
const followedSpin = 0.1

// HoldError is the angle between the vessel's attitude and the one that it is to hold.
func (v *Vessel) HoldError() (float64, error) {
	h := &v.Plan().Hold
	axes, err := v.Axes(h.Frame)
	return h.miss(axes.Rot, v.Attitude, math.Inf(1)).Len(), err
}

func (v *Vessel) engageHold(on bool) {
	if h := &v.navigate().Hold; on != h.Engaged {
		h.Engaged, h.Steering = on, control.Steering{}
	}
	if on {
		v.takeOver()
		v.Controls.Groups &^= control.SAS
	}
}

func (v *Vessel) releaseHold() {
	if v.Nav != nil {
		v.Nav.Hold.Engaged = false
	}
}

// FrameKinds are the first words of a frame's name.
var FrameKinds = []string{"surface", "orbit", "surfaceVelocity", "targetVelocity", "vessel", "inertial", "ground", "node", "nodeOrbit"}

// Axes finds a frame by name: a kind, and then whose it is, unless it is the vessel's own. A node's
// takes the node's id before that, and is otherwise the first node's. No name is the surface frame.
func (v *Vessel) Axes(frame string) (nav.Axes, error) {
	kind, of, _ := strings.Cut(frame, " ")
	node := 0
	if kind == "node" || kind == "nodeOrbit" {
		var id string
		id, of, _ = strings.Cut(of, " ")
		if node, _ = strconv.Atoi(id); node == 0 && id != "" {
			return nav.Axes{}, fmt.Errorf("%.40q is not a node's id", id)
		}
	}
	g := Goal{Vessel: v}
	if of != "" {
		var err error
		if g, err = v.world.Goal(of); err != nil {
			return nav.Axes{}, fmt.Errorf("the frame %.80q: %w%s", frame, err, v.world.goalHint(of))
		}
	}
	return v.world.Axes(cmp.Or(kind, "surface"), g, node)
}

// Axes returns one of the FrameKinds of a vessel or a body. node is a node's id, or 0 for the first.
func (w *World) Axes(kind string, of Goal, node int) (nav.Axes, error) {
	v, b := of.Vessel, of.Body
	if v != nil {
		b = v.Body
	}
	switch {
	case kind == "inertial":
		return nav.Inertial(), nil
	case kind == "ground":
		return nav.Axes{Rot: b.Turn(w.Time()).Mul(nav.Inertial().Rot), Spin: geom.V(0, 0, b.Spin)}, nil
	case kind == "orbit" && v != nil:
		return nav.Orbital(v.State), nil
	case kind == "orbit" && b.Parent != nil:
		return nav.Orbital(b.StateAt(w.Time())), nil
	case !slices.Contains(FrameKinds, kind):
		return nav.Axes{}, fmt.Errorf("a frame is one of %s, not %.40q", strings.Join(FrameKinds, ", "), kind)
	case v == nil:
		return nav.Axes{}, fmt.Errorf("%s has no %s frame", b.Name, kind)
	}
	return v.ownAxes(kind, node)
}

// Errors of frames that the vessel lacks for now.
var (
	ErrNoTarget = errors.New("the vessel has no target")
	ErrNoNode   = errors.New("there is no such manoeuvre node")
)

func (v *Vessel) ownAxes(kind string, node int) (nav.Axes, error) {
	switch kind {
	case "surface":
		return nav.Surface(v.State, v.Up), nil
	case "vessel":
		return nav.Axes{Rot: v.Attitude, Spin: v.Attitude.Rotate(v.Spin)}, nil
	case "surfaceVelocity": // only gravity's share of its turning is counted: the vessel's own thrust would feed back
		return nav.Along(v.GroundSpeed(), v.Body.Gravity(v.Pos).Sub(v.Body.GroundVelocity(v.Vel)), v.Up), nil
	case "targetVelocity":
		_, relative, ok := v.Target()
		if !ok {
			return nav.Axes{}, ErrNoTarget
		}
		return nav.Along(relative.Vel.Neg(), geom.Vec{}, v.Up), nil
	}
	i := 0
	if node != 0 {
		i = v.Plan().NodeIndex(node)
	}
	if i < 0 || i >= len(v.Plan().Nodes) {
		return nav.Axes{}, ErrNoNode
	}
	n := &v.Nav.Nodes[i]
	if kind == "nodeOrbit" {
		return nav.Axes{Rot: nav.Orbital(n.From).Rot}, nil
	}
	planned := nav.Facing(n.Aim(n.Burn()), n.From.Pos)
	return nav.Axes{Rot: geom.Between(n.Aim(n.Burn()), n.Aim(v.BurnLeft(i))).Mul(planned)}, nil
}
