package director

import (
	"maps"
	"math"

	"github.com/gantry-sim/gantry/internal/figure"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// cast turns the world's vessels into models, which keep their ids from frame to frame.
type cast struct {
	world  *ig.World
	actors map[string]*actor // by vessel id
	lastID ig.ID
	frame  uint64

	blastsSeen uint64
	resting    bool // frames were skipped, so the blasts since are old
	sightings  []sim.Sighting
	blasts     []sim.Blast
}

type actor struct {
	id     ig.ID
	seen   uint64 // in which frame
	rig    *figure.Rig
	joints []ig.Joint
	levels []float32
}

// blastSize is the size of a fireball, in sizes of the part that was lost.
const blastSize = 4

func (c *cast) rest() { c.resting = true }

// capture fills in all of a scene that comes from the world, and returns how many vessels did not fit.
func (c *cast) capture(h *host.Host, s *ig.Scene, eye *eyepoint) (left int) {
	c.frame++
	var tracks func() [][]geom.Vec
	h.View(func(view sim.View) {
		own := view.Sight()
		if c.world == nil || c.world.Body != own.Body {
			c.world, tracks = &ig.World{Body: own.Body}, view.Tracks(own.Body)
		}
		s.Time, s.Rate, s.World, s.Own, s.Eye = view.Time(), view.Pace(), c.world, ig.None, eye.on(&own)
		s.Sky = naturalSky(own.Body, own.Pos, s.Time)

		c.sightings = view.Sightings(c.sightings[:0], own.Body)
		left = max(0, len(c.sightings)-ig.MaxModels)
		s.Models = s.Models[:0]
		for i := range c.sightings[:len(c.sightings)-left] {
			v := &c.sightings[i]
			if s.Models = append(s.Models, c.model(v)); v.ID == own.ID {
				s.Own = s.Models[i].ID
			}
		}
		c.blasts, c.blastsSeen = view.Blasts(c.blasts[:0], c.blastsSeen)
	})
	if w := c.world; tracks != nil {
		w.Corner.Latitude, w.Corner.Longitude = w.Body.Corner()
		w.Tracks = tracks()
	}
	for _, b := range c.blasts {
		if !c.resting && b.Body == c.world.Body && len(s.Effects) < ig.MaxEffects {
			s.Effects = append(s.Effects, ig.Effect{Index: ig.Explosion, At: b.At, Size: blastSize * b.Size})
		}
	}
	if c.resting = false; len(c.actors) > len(s.Models) {
		maps.DeleteFunc(c.actors, func(_ string, a *actor) bool { return a.seen != c.frame })
	}
	return left
}

func (c *cast) model(v *sim.Sighting) ig.Model {
	a := c.actors[v.ID]
	if a == nil {
		if c.lastID = c.lastID%(ig.RemoteIDs-1) + 1; c.actors == nil {
			c.actors = map[string]*actor{}
		}
		a = &actor{id: c.lastID}
		c.actors[v.ID] = a
	}
	if a.rig == nil || !a.rig.Fits(v.Assembly) {
		a.rig = figure.Of(v.Assembly)
	}
	a.seen, a.joints, a.levels = c.frame, a.rig.Joints(a.joints[:0]), a.rig.Levels(a.levels[:0])
	return ig.Model{
		ID: a.id, Type: typeOf(v), Name: v.Name, Figure: a.rig.Figure, Appearance: appearance(v), Joints: a.joints, Levels: a.levels,
		Motion: ig.Motion{Pos: v.Pos, Rot: v.Rot, Vel: v.Vel, Acc: v.Acc, Spin: v.Spin},
	}
}

func typeOf(v *sim.Sighting) ig.Type {
	switch {
	case v.Type == "train" && v.Assembly.HasCommander():
		return ig.LocomotiveType
	case v.Type == "train":
		return ig.WagonType
	case v.Debris:
		return ig.DebrisType
	case v.Type == "aircraft":
		return ig.AircraftType
	}
	return ig.SpacecraftType
}

func appearance(v *sim.Sighting) (bits uint32) {
	if v.Assembly.Controllable() {
		bits |= ig.PowerOn
	}
	if v.Groups.Has(control.Light) {
		bits |= ig.LandingLights | ig.NavLights
	}
	if v.Groups.Has(control.Gear) && v.Type != "train" {
		bits |= ig.GearDown
	}
	return bits
}

// eyepoint is where the channels look from, in the vessel's axes from its reference part.
type eyepoint geom.Pose

// on places the eyepoint on a vessel. A nil one goes where the vessel's kind suggests.
func (e *eyepoint) on(v *sim.Sighting) ig.Motion {
	at := seat(v)
	if e != nil {
		at = geom.Pose(*e)
	}
	pose := v.Mul(at)
	return ig.Motion{
		Pos: pose.Pos, Rot: pose.Rot, Spin: at.Rot.Unrotate(v.Spin),
		Vel: v.Vel.Add(v.Rot.Rotate(v.Spin.Cross(at.Pos))), Acc: v.Acc.Add(v.Rot.Rotate(v.Spin.Cross(v.Spin.Cross(at.Pos)))),
	}
}

// seat is a pilot's head, a driver's at the front of the cab, or a camera on a rocket's shoulder
// that looks back along the hull to the plume and the ground: past a rocket's nose there is only sky.
func seat(v *sim.Sighting) geom.Pose {
	if len(v.Assembly.Parts) == 0 { // stand back from the wreck
		up := v.Rot.Unrotate(v.Pos.Unit())
		ahead := up.Perpendicular()
		return geom.Pose{Pos: up.Scale(25).Along(ahead, -70), Rot: geom.FromAxes(ahead, ahead.Cross(up), up.Neg()).Mul(geom.Euler(0, -0.25, 0))}
	}
	shape := v.Assembly.Reference.Shape
	switch half := shape.Size.Scale(0.5); v.Type {
	case "train":
		return geom.Pose{Pos: shape.Center.Add(geom.V(half.X+0.05, 0.4*half.Y, -0.35*half.Z)), Rot: geom.Identity()}
	case "aircraft":
		return geom.Pose{Pos: shape.Center.Add(geom.V(0, 0, -half.Z-0.25)), Rot: geom.Identity()}
	default:
		return geom.Pose{Pos: shape.Center.Add(geom.V(0, half.Y+0.5, -half.Z-0.4)), Rot: geom.Euler(math.Pi, -16*geom.Degree, 0)}
	}
}
