package spacecenter

import (
	"cmp"
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

var errDisengaged = service.InvalidOperation("the autopilot is not engaged")

// miss is the angle to the autopilot's target or, while it is off, to that of SAS, in degrees.
func miss(v *sim.Vessel) (float64, error) {
	if v.Plan().Hold.Engaged {
		angle, err := v.HoldError()
		return angle / geom.Degree, err
	}
	if aim := v.Aim(v.Controls.Hold); v.Controls.Groups.Has(control.SAS) && !aim.IsZero() {
		return aim.Angle(v.Attitude.Rotate(nose)) / geom.Degree, nil
	}
	return 0, errDisengaged
}

// misses are the target's pitch, heading and roll less the vessel's, in degrees.
func (s *center) misses(c *service.Call, v autopilot) (vector, error) {
	st := s.steering(v)
	p, err := st.from.place(c)
	if !v.Plan().Hold.Engaged {
		err = errDisengaged
	}
	if err != nil {
		return vector{}, err
	}
	actual, wanted := p.Rot.Inverse().Mul(v.Attitude), st.wanted()
	heading, pitch, _ := angles(actual)
	wantedHeading, wantedPitch, _ := angles(wanted)
	errs := vector{wantedPitch - pitch, math.Remainder(wantedHeading-heading, 360), 0}
	if math.Abs(wantedPitch) > 90-upright/geom.Degree { // straight up, any heading will do
		errs[1] = 0
	}
	if st.rolls() { // measured once the noses meet, since near the vertical roll and heading are one
		aligned := geom.Between(actual.Rotate(nose), wanted.Rotate(nose)).Mul(actual)
		errs[2] = aligned.Inverse().Mul(wanted).RotationVector().X / geom.Degree
	}
	return errs, nil
}

func (s *center) addErrors(class *service.Members) {
	class.Get("Error", "The angle from the target, in degrees.", func(v autopilot) (float32, error) {
		angle, err := miss(v.Vessel)
		return float32(angle), err
	}).Alias("CurrentError")
	class.Get("AttitudeError", "In pitch, heading and roll, in degrees.", s.misses).Alias("CurrentAttitudeError")
	for i, name := range []string{"Pitch", "Heading", "Roll"} {
		class.Get(name+"Error", "Its size, in degrees.", func(c *service.Call, v autopilot) (float32, error) {
			errs, err := s.misses(c, v)
			if err == nil && name == "Roll" && !s.steering(v).rolls() {
				err = service.InvalidOperation("no target roll has been set")
			}
			return float32(math.Abs(errs[i])), err
		}).Alias("Current" + name + "Error")
	}
	angle := setting[float32](s, class, "StoppingAngleThreshold", "How near Wait wants the target, in degrees.", 0.75)
	rate := setting[float32](s, class, "StoppingVelocityThreshold", "How slowly Wait wants the vessel to turn, in rad/s.", 0.05)
	class.Method("Wait(timeout=-1)", "Returns once the vessel has settled on the target, or fails after some seconds of the world's time.",
		func(c *service.Call, v autopilot, timeout float64) (err error) {
			id, start, near, slow := v.ID, c.View.Time(), float64(angle(v)), float64(rate(v))
			waited := c.Until(func() bool {
				var off float64
				if v.Vessel, err = findVessel(c, id); err == nil {
					off, err = miss(v.Vessel)
				}
				if err != nil || off <= near && v.Spin.Len() <= slow {
					return true
				}
				if timeout >= 0 && c.View.Time()-start > timeout {
					err = service.InvalidOperation("the autopilot timed out, %.1f° from its target", off)
				}
				return err != nil
			})
			return cmp.Or(waited, err)
		})
}
