package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// place sets the vessel's state. On the ground, that is the spot that it will stand on.
func (v *Vessel) place(s *Start, hangar bool, t float64) error {
	b, located := v.Body, s.Latitude != nil || s.Longitude != nil || s.Altitude != nil
	v.Spin = geom.V(s.RollRate, s.PitchRate, s.YawRate)
	if s.Orbit != nil {
		if s.Site != "" || located {
			return errors.New("give a vessel an ORBIT or a place, not both")
		}
		return v.placeInOrbit(s, t)
	}
	site, pitch := body.Site{Heading: math.Pi / 2}, math.Pi/2
	if hangar || s.Altitude != nil {
		pitch = 0
	}
	switch name := s.Site; {
	case name != "" && located:
		return errors.New("give a vessel a site or a latitude, longitude and altitude, not both")
	case located:
		site.Latitude, site.Longitude = or(s.Latitude, 0), or(s.Longitude, 0)
	case name != "" || len(b.Sites) > 0:
		if name == "" {
			name = map[bool]string{false: "launchpad", true: "runway"}[hangar]
		}
		found, err := b.Site(name)
		if err != nil {
			return err
		}
		site.Latitude, site.Longitude, site.Heading, v.Prelaunch = found.Latitude, found.Longitude, found.Heading, true
	}
	up := body.Up(site.Latitude, site.Longitude)
	ground, turn := b.Terrain.Height(up), b.Turn(t)
	if altitude := or(s.Altitude, ground); altitude < ground {
		return fmt.Errorf("the altitude %g m is under the ground, which is at %.1f m there; leave it out to start on the ground", altitude, ground)
	}
	v.Landed = s.Altitude == nil
	if v.Landed && (s.Speed != 0 || !s.Velocity.IsZero()) || s.Velocity.Len() > 1e6 {
		return errors.New("a vessel with a speed or velocity needs an altitude too, and may not pass 1000 km/s")
	}
	v.Pos = turn.Rotate(b.Place(up, or(s.Altitude, ground)))
	horizon := turn.Mul(body.Horizon(up))
	v.Attitude = horizon.Mul(geom.Euler(or(s.Heading, site.Heading), or(s.Pitch, pitch), s.Roll))
	v.Vel = b.GroundVelocity(v.Pos).Add(v.Attitude.Rotate(geom.V(s.Speed, 0, 0))).Add(horizon.Rotate(s.Velocity))
	v.Sense()
	return nil
}

// placeInOrbit points the nose prograde and the belly down, unless the start says otherwise.
func (v *Vessel) placeInOrbit(s *Start, t float64) error {
	if err := s.Orbit.Check(); err != nil {
		return err
	}
	v.State = s.Orbit.At(v.Body.Mu, t)
	if v.Sense(); v.Clearance(t) < 0 || !(v.Pos.Len() < v.Body.SOI) {
		return fmt.Errorf("this ORBIT starts %.0f m from the centre of %s, whose radius is %.0f m and sphere of influence %.0f m; semiMajorAxis counts from the centre",
			v.Pos.Len(), v.Body.Name, v.Body.Radius, v.Body.SOI)
	}
	horizon := body.Horizon(v.Up)
	heading, pitch := nav.Bearing(horizon.Unrotate(v.Vel))
	v.Attitude = horizon.Mul(geom.Euler(or(s.Heading, heading), or(s.Pitch, pitch), s.Roll))
	return nil
}

// setDown stands the craft on the ground the way up that it was built, however its reference part lies.
func (v *Vessel) setDown(craft *part.Blueprint, t float64) {
	i := slices.IndexFunc(craft.Parts, func(p part.Placement) bool { return p.ID == v.Reference.ID })
	v.Attitude = v.Attitude.Mul(craft.Parts[i].Rot).Unit()
	up := v.Up
	if !v.Anchored { // clamps hold a craft upright
		up = v.Lean(t)
	}
	height := v.Depth(v.Attitude.Unrotate(up))
	if v.Anchored {
		height += clampHeight
	}
	v.Pos = v.Pos.Along(up, height)
}
