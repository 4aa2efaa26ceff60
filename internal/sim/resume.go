package sim

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Underway is the state of a vessel that another program has flown so far. Its Start gives only its
// names, its pilot, and an orbit or else a latitude and longitude, with an altitude unless it is landed.
type Underway struct {
	Attitude  geom.Quat // from the craft's frame to the body's fixed frame
	Stage     int       // the last that fired
	Throttle  float64
	Groups    control.Groups
	Prelaunch bool
	Debris    bool
}

// resume is World.build for a vessel that is under way. The other program's ground is not Gantry's, so a
// landed vessel is put on this one, and a flying one is lifted clear of it.
func (w *World) resume(v *Vessel, craft *part.Blueprint, s *Start) (err error) {
	u, b, t := s.Underway, v.Body, w.Time()
	turn := b.Turn(t)
	if v.Landed = s.Orbit == nil && s.Altitude == nil; s.Orbit != nil {
		v.State = s.Orbit.At(b.Mu, t)
	} else {
		up := body.Up(or(s.Latitude, 0), or(s.Longitude, 0))
		v.Pos = turn.Rotate(b.Place(up, or(s.Altitude, b.Terrain.Height(up))))
		v.Vel = b.GroundVelocity(v.Pos)
	}
	v.Attitude, v.Prelaunch, v.Debris = turn.Mul(u.Attitude), u.Prelaunch, u.Debris
	v.Sense()
	if v.Assembly, err = part.Build(craft, v.startState()); err != nil {
		return err
	}
	v.Name, v.Stage, v.Controls.Throttle, v.Controls.Groups = s.Name, u.Stage, u.Throttle, u.Groups
	for _, p := range v.Parts {
		p.Active = p.Active || p.Stage >= u.Stage
	}
	v.Replumb()
	v.Refresh()
	i := slices.IndexFunc(craft.Parts, func(p part.Placement) bool { return p.ID == v.Reference.ID })
	v.Attitude = v.Attitude.Mul(craft.Parts[i].Rot).Unit()
	free := new(motion.Free)
	if v.motion = free; v.Landed {
		attitude := v.Attitude
		normal := v.Lean(t) // only for the slope: the vessel keeps the tilt that it had
		v.Attitude = attitude
		v.Pos = v.Pos.Along(v.Up, v.Depth(attitude.Unrotate(normal))/normal.Dot(v.Up))
		free.Park(&v.Rigid, t)
		return nil
	}
	if lack := v.Depth(v.Attitude.Unrotate(v.Up)) - v.Clearance(t); lack > 0 {
		v.Pos = v.Pos.Along(v.Up, lack+1)
		v.Sense()
		v.Notes = append(v.Notes, part.Note{Text: "Lifted clear of the ground, which is higher here than where it was saved"})
	}
	return nil
}
