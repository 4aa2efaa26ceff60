package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// noTarget is the value of control.target while there is none.
const noTarget = "none"

// when makes a signal read None, and leaves it out of lists, unless a vessel has what it measures.
func (s *Signal) when(has func(*Vessel) bool) *Signal {
	get := s.get
	s.fits = has
	s.get = func(v *Vessel) signal.Value {
		if !has(v) {
			return signal.Value{}
		}
		return get(v)
	}
	return s
}

// bearings are the heading and the pitch of an inertial direction.
func bearings(heading, pitch, of string, dir func(*Vessel) geom.Vec) []*Signal {
	find := func(v *Vessel) (heading, pitch float64) { return nav.Bearing(body.Horizon(v.Up).Unrotate(dir(v))) }
	return []*Signal{
		angle(heading, "of "+of, func(v *Vessel) float64 { h, _ := find(v); return h }).within(0, 360),
		angle(pitch, "of "+of, func(v *Vessel) float64 { _, p := find(v); return p }).within(-90, 90),
	}
}

func navigationSignals() []*Signal {
	list := slices.Concat(
		bearings("flight.track", "flight.pathAngle", "the velocity over the ground", (*Vessel).GroundSpeed),
		bearings("orbit.heading", "orbit.pathAngle", "the orbital velocity", func(v *Vessel) geom.Vec { return v.Vel }),
		targetSignals(), nodeSignals(), attitudeSignals())
	for _, s := range list {
		if s.fits == nil {
			s.fits = func(v *Vessel) bool { return v.car == nil }
		}
	}
	return list
}

func targetSignals() []*Signal {
	relative := func(v *Vessel) orbit.State { _, s, _ := v.Target(); return s }
	has := func(v *Vessel) bool { _, _, ok := v.Target(); return ok }
	list := slices.Concat([]*Signal{
		number("target.distance", "m", "to its centre", func(v *Vessel) float64 { return relative(v).Pos.Len() }),
		number("target.speed", "m/s", "relative to it", func(v *Vessel) float64 { return relative(v).Vel.Len() }),
	},
		bearings("target.heading", "target.pitch", "the direction to it", func(v *Vessel) geom.Vec { return relative(v).Pos }),
		bearings("target.velocityHeading", "target.velocityPitch", "the velocity relative to it", func(v *Vessel) geom.Vec { return relative(v).Vel.Neg() }))
	for _, s := range list {
		s.when(has)
	}
	return append(list,
		text("control.target", "a vessel's or a part's id, a body's name, or none", func(v *Vessel) string {
			if !has(v) {
				return noTarget
			}
			return v.Nav.Target
		}).guarded(checkTarget).settable(func(v *Vessel, value signal.Value) {
			if v.navigate().Target = value.Text; value.Text == noTarget {
				v.Nav.Target = ""
			}
		}),
		text("control.speedMode", "chooses flight.speedMode", func(v *Vessel) string { return cmp.Or(v.Plan().SpeedMode, autoSpeed) }).
			oneOf(autoSpeed, SurfaceSpeed, OrbitSpeed, TargetSpeed).settable(func(v *Vessel, value signal.Value) {
			if v.navigate().SpeedMode = value.Text; value.Text == autoSpeed {
				v.Nav.SpeedMode = ""
			}
		}))
}

func checkTarget(v *Vessel, value signal.Value) error {
	switch g, err := v.world.Goal(value.Text); {
	case value.Text == noTarget || value.Text == "":
	case err != nil:
		return fmt.Errorf("%.80q: %w%s", value.Text, err, v.world.goalHint(value.Text))
	case g.Vessel == v:
		return errors.New("a vessel cannot be its own target")
	}
	return nil
}

func nodeSignals() []*Signal {
	list := slices.Concat([]*Signal{
		number("node.id", "", "of the first manoeuvre node, like all of this group", func(v *Vessel) float64 { return float64(v.Nav.Nodes[0].ID) }),
		number("node.timeTo", "s", "", func(v *Vessel) float64 { return v.Nav.Nodes[0].Time - v.world.Time() }),
		number("node.deltaV", "m/s", "still to burn", func(v *Vessel) float64 { return v.BurnLeft(0).Len() }),
		number("node.burnTime", "s", "at full throttle; infinite with no engine alight", func(v *Vessel) float64 { return v.BurnTime(v.BurnLeft(0).Len()) }),
		number("node.totalDeltaV", "m/s", "of all the nodes", func(v *Vessel) (sum float64) {
			for i := range v.Nav.Nodes {
				sum += v.BurnLeft(i).Len()
			}
			return sum
		}),
	}, bearings("node.heading", "node.pitch", "the burn", func(v *Vessel) geom.Vec { return v.Aim(control.Maneuver) }))
	for _, s := range list {
		s.when(func(v *Vessel) bool { return len(v.Plan().Nodes) > 0 })
	}
	plan := func(name, help string, withID bool) *Signal {
		return text(name, help, func(*Vessel) string { return "" }).guarded(func(v *Vessel, value signal.Value) error {
			switch n, err := parseNode(value.Text, withID); {
			case err != nil:
				return err
			case withID && v.Plan().NodeIndex(n.ID) < 0:
				return ErrNoNode
			case !withID && len(v.Plan().Nodes) >= MaxNodes:
				return fmt.Errorf("a vessel may have %d nodes; remove one", MaxNodes)
			}
			return nil
		}).settable(func(v *Vessel, value signal.Value) {
			if n, _ := parseNode(value.Text, withID); withID || len(v.Plan().Nodes) < MaxNodes { // one batch may add many
				v.setNode(n)
			}
		})
	}
	return append(list,
		number("node.count", "", "", func(v *Vessel) float64 { return float64(len(v.Plan().Nodes)) }),
		plan("node.add", "plans a burn: TIME PROGRADE [NORMAL [RADIAL]], in s since the start and m/s", false),
		plan("node.set", "changes one: its id, then the same", true),
		number("node.remove", "", "removes the one with an id", func(*Vessel) float64 { return 0 }).within(0, math.MaxInt32).
			settable(func(v *Vessel, value signal.Value) { v.removeNode(int(value.Num)) }),
		event("node.clear", "removes them all", func(v *Vessel) { v.navigate().Nodes = nil }))
}

func attitudeSignals() []*Signal {
	wanted := func(name string, least, most float64, at func(*AttitudeHold) *float64) *Signal {
		return angle(name, "to hold, in that frame", func(v *Vessel) float64 { return *at(&v.Plan().Hold) }).within(least, most).
			settable(func(v *Vessel, value signal.Value) { *at(&v.navigate().Hold) = value.Num * geom.Degree })
	}
	return []*Signal{
		flag("attitude.hold", "steers to an attitude, in place of SAS or an autopilot", func(v *Vessel) bool { return v.Plan().Hold.Engaged }).
			settable(func(v *Vessel, value signal.Value) { v.engageHold(value.True()) }),
		text("attitude.frame", "such as surface, orbit or node", func(v *Vessel) string { return cmp.Or(v.Plan().Hold.Frame, "surface") }).
			guarded(func(v *Vessel, value signal.Value) error { _, err := v.Axes(value.Text); return err }).
			settable(func(v *Vessel, value signal.Value) { v.navigate().Hold.Frame = value.Text }),
		wanted("attitude.heading", 0, 360, func(h *AttitudeHold) *float64 { return &h.Heading }),
		wanted("attitude.pitch", -90, 90, func(h *AttitudeHold) *float64 { return &h.Pitch }),
		wanted("attitude.roll", -180, 180, func(h *AttitudeHold) *float64 { return &h.Roll }),
		flag("attitude.holdRoll", "else the roll is only damped", func(v *Vessel) bool { return v.Plan().Hold.Rolls }).
			settable(func(v *Vessel, value signal.Value) { v.navigate().Hold.Rolls = value.True() }),
		angle("attitude.error", "from the attitude held", func(v *Vessel) float64 { miss, _ := v.HoldError(); return miss }).
			when(func(v *Vessel) bool { return v.Plan().Hold.Engaged }),
	}
}
