package spacecenter

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

// autopilot is a vessel's AutoPilot. The core's attitude hold does the flying.
type autopilot struct{ *sim.Vessel }

// steering is what scripts have asked of a vessel's autopilot, in their own frame.
type steering struct {
	from           frame
	heading, pitch float64  // degrees
	roll           float64  // NaN to leave it free
	up             geom.Vec // a roll of 0 has the roof towards this
	client         *service.Client
	tuning         map[string]any
}

var zenith = geom.V(0, 0, -1)

func newSteering(v *sim.Vessel) *steering {
	return &steering{from: vesselFrame(v, "surface"), roll: math.NaN(), up: zenith, tuning: map[string]any{}}
}

func (s *center) steering(v autopilot) *steering {
	if s.pilots[v.ID] == nil {
		s.pilots[v.ID] = newSteering(v.Vessel)
	}
	return s.pilots[v.ID]
}

func (st *steering) rolls() bool { return !math.IsNaN(st.roll) }

// level is the attitude wanted, before its roll.
func (st *steering) level() geom.Quat {
	q := geom.Euler(st.heading*geom.Degree, st.pitch*geom.Degree, 0)
	if ahead := q.Rotate(nose); st.up != zenith && st.up.Across(ahead).Len() > 1e-6 {
		return nav.Facing(ahead, st.up.Neg())
	}
	return q
}

// wanted is the attitude to hold, in the script's frame.
func (st *steering) wanted() geom.Quat {
	if !st.rolls() {
		return st.level()
	}
	return st.level().Mul(geom.AxisAngle(nose, st.roll*geom.Degree))
}

func (st *steering) point(direction geom.Vec) error {
	if !direction.Finite() || direction.IsZero() {
		return service.Argument("a direction must be finite, and not zero")
	}
	heading, pitch := nav.Bearing(direction)
	st.heading, st.pitch = heading/geom.Degree, pitch/geom.Degree
	return nil
}

// orders are the commands that bring the core's attitude hold into line.
func (st *steering) orders(c *service.Call, v *sim.Vessel) (orders []sim.Command, err error) {
	b, turn, err := st.from.footing(c)
	if err != nil {
		return nil, err
	}
	if b.kind == "vessel" && b.vessel == v.ID {
		return nil, service.Argument("the autopilot's reference frame must not turn with the vessel")
	}
	name := b.kind
	if b.node != 0 {
		name += fmt.Sprint(" ", b.node)
	}
	if b.vessel != v.ID {
		name = strings.TrimSpace(name + " " + b.vessel + b.body)
	}
	h := &v.Plan().Hold
	if name != cmp.Or(h.Frame, "surface") {
		orders = append(orders, command(v.ID, "attitude.frame", name))
	}
	if st.rolls() != h.Rolls {
		orders = append(orders, command(v.ID, "attitude.holdRoll", st.rolls()))
	}
	heading, pitch, roll := nav.Angles(turn.Mul(st.wanted()))
	for i, angle := range [][2]float64{{heading, h.Heading}, {pitch, h.Pitch}, {roll, h.Roll}} {
		if math.Abs(angle[0]-angle[1]) > 1e-12 {
			orders = append(orders, command(v.ID, []string{"attitude.heading", "attitude.pitch", "attitude.roll"}[i], angle[0]/geom.Degree))
		}
	}
	return orders, nil
}

// steer changes what is asked, or nothing if the change is refused.
func (s *center) steer(c *service.Call, v autopilot, change func(*steering) error) error {
	st := s.steering(v)
	changed := *st
	if err := change(&changed); err != nil {
		return err
	}
	orders, err := changed.orders(c, v.Vessel)
	if err != nil {
		return err
	}
	if *st = changed; len(orders) == 0 || !v.Plan().Hold.Engaged {
		return nil
	}
	return c.Do(orders...)
}

func (s *center) engage(c *service.Call, v autopilot, on bool) error {
	id, st := v.ID, s.steering(v)
	if !on {
		st.client = nil
		return set(c, id, "attitude.hold", false)
	}
	orders, err := st.orders(c, v.Vessel)
	if err != nil {
		return err
	}
	st.client = c.Client
	c.Client.OnLeave(st, func(c *service.Call) {
		if st.client == c.Client {
			delete(s.pilots, id)
			_ = set(c, id, "attitude.hold", false) // the vessel may be gone
		}
	})
	return c.Do(append(orders, command(id, "attitude.hold", true))...)
}

func (s *center) addAutopilot() {
	class := partOf[autopilot](s, "AutoPilot", "Holds a vessel at an attitude. It lets go when the client that engaged it leaves.")
	class.Prop("Engaged", "Whether it is steering.", func(v autopilot) bool { return v.Plan().Hold.Engaged }, s.engage)
	class.Method("Engage()", "Starts steering, and turns SAS off.", func(c *service.Call, v autopilot) error { return s.engage(c, v, true) })
	class.Method("Disengage()", "Stops steering.", func(c *service.Call, v autopilot) error { return s.engage(c, v, false) })
	class.Method("Reset()", "Stops steering, and forgets the target and the settings.", func(c *service.Call, v autopilot) error {
		*s.steering(v) = *newSteering(v.Vessel)
		return s.engage(c, v, false)
	})
	class.Prop("SAS", "As Control.SAS, but refused while the autopilot is engaged.", func(v autopilot) bool { return v.Controls.Groups.Has(control.SAS) },
		func(c *service.Call, v autopilot, on bool) error {
			if on && v.Plan().Hold.Engaged {
				return service.InvalidOperation("SAS cannot be turned on while the autopilot is engaged")
			}
			return set(c, v.ID, "control.sas", on)
		})
	class.Prop("SASMode", "As Control.SASMode.", func(v autopilot) sasMode { return sasModeOf(v.Vessel) },
		func(c *service.Call, v autopilot, mode sasMode) error { return setSASMode(c, v.Vessel, mode) })
	s.addAims(class)
	s.addErrors(class)
	s.addTuning(class)
}

// aim adds a property of the steering.
func aim[T any](s *center, class *service.Members, name, doc string, get func(*steering) T, put func(*steering, T) error) {
	read := func(v autopilot) T { return get(s.steering(v)) }
	class.Prop(name, doc, read, func(c *service.Call, v autopilot, value T) error {
		return s.steer(c, v, func(st *steering) error { return put(st, value) })
	})
	if strings.HasPrefix(name, "Target") {
		class.Get("Current"+name, "The same as "+name+": a change takes effect at once.", read)
	}
}

func (s *center) addAims(class *service.Members) {
	setPitch := func(st *steering, degrees float32) error {
		st.pitch = geom.Clamp(float64(degrees), -180, 180) // past the vertical it leans over backwards
		return finite(st.pitch)
	}
	setHeading := func(st *steering, degrees float32) error {
		st.heading = float64(degrees)
		return finite(st.heading)
	}
	setRoll := func(st *steering, degrees float32) error {
		if st.roll = float64(degrees); st.rolls() {
			return finite(st.roll)
		}
		return nil
	}
	setUp := func(st *steering, up vector) error {
		st.up = fromVector(up).Unit()
		return new(steering).point(st.up)
	}
	aim(s, class, "ReferenceFrame", "The frame of the target: the vessel's surface frame at first.",
		func(st *steering) frame { return st.from }, func(st *steering, from frame) error { st.from = from; return nil })
	aim(s, class, "TargetPitch", "In degrees.", func(st *steering) float32 { return float32(st.pitch) }, setPitch)
	aim(s, class, "TargetHeading", "In degrees.", func(st *steering) float32 { return float32(st.heading) }, setHeading)
	aim(s, class, "TargetRoll", "In degrees. NaN only stops the rolling.", func(st *steering) float32 { return float32(st.roll) }, setRoll)
	aim(s, class, "UpReference", "Where the roof points at a roll of 0.", func(st *steering) vector { return toVector(st.up) }, setUp)
	aim(s, class, "TargetDirection", "Of the nose.", func(st *steering) vector { return toVector(st.level().Rotate(nose)) },
		func(st *steering, direction vector) error { return st.point(fromVector(direction)) })
	aim(s, class, "TargetRotation", "Of the vessel's own frame.", func(st *steering) rotation { return toRotation(st.wanted().Mul(onSide)) },
		func(st *steering, turn rotation) error {
			q := fromRotation(turn).Mul(onSide.Inverse())
			err := st.point(q.Rotate(nose))
			st.roll = st.level().Inverse().Mul(q).RotationVector().X / geom.Degree
			return err
		})
	class.Method("TargetPitchAndHeading(pitch, heading)", "Sets both, in degrees.", func(c *service.Call, v autopilot, pitch, heading float32) error {
		return s.steer(c, v, func(st *steering) error { return cmp.Or(setPitch(st, pitch), setHeading(st, heading)) })
	})
	class.Method("SetDirectionAndUp(direction, up, roll=0)", "Sets where the nose and the roof point, and a roll from there in degrees.",
		func(c *service.Call, v autopilot, direction, up vector, roll float32) error {
			return s.steer(c, v, func(st *steering) error {
				return cmp.Or(st.point(fromVector(direction)), setUp(st, up), setRoll(st, roll))
			})
		})
}
