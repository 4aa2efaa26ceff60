package cigi

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// maxSpeed tells a jump from a motion, in m/s.
const maxSpeed = 50e3

// foreignAppearance is for entities of which CIGI says nothing more.
const foreignAppearance = ig.PowerOn

// foreignWorld finds or makes the ground for the shape that the host has announced.
func (c *Channel) foreignWorld() *ig.World {
	shape := wire.EarthModel{Radius: earthRadius, Flattening: earthFlattening}
	if c.earth.Custom {
		shape.Radius, shape.Flattening = c.earth.Radius, c.earth.Flattening
	}
	if shape == c.shape {
		return c.world
	}
	c.shape, c.world = shape, new(ig.World)
	if i := slices.IndexFunc(c.bodies, func(b *body.Body) bool { return hasShape(b, shape.Radius, shape.Flattening) }); i >= 0 {
		c.world.Body = c.bodies[i]
	} else {
		const gravity = 9.81 // m/s²; only smoke and debris feel it
		text := fmt.Sprintf("BODY\n{\nname = CIGI\ngravParameter = %v\nradius = %v\nflattening = %v\n}", gravity*shape.Radius*shape.Radius, shape.Radius, shape.Flattening)
		var err error
		if c.world.Body, err = body.FromDescription(text, nil); err != nil {
			c.Fault(faultValue, err.Error())
			c.world = nil
			return nil
		}
	}
	c.world.Corner.Latitude, c.world.Corner.Longitude = c.world.Body.Corner()
	return c.world
}

// showForeign shows what a host that is not Gantry has said, as of now.
func (c *Channel) showForeign(now time.Time) {
	s := &c.scene
	s.Time, s.Rate = now.Sub(c.began).Seconds(), 1
	if s.World = c.foreignWorld(); s.World == nil {
		return
	}
	c.gather()
	v := c.ownView()
	platform, mount := c.entities[v.entity], geom.Pose{Rot: geom.Identity()}
	if group := c.groups[v.group]; group != nil {
		platform, mount = c.entities[group.entity], poseOf(group.offset)
	}
	if platform != nil {
		s.Eye, s.Own = platform.motion, platform.id()
	} else if c.shown.IsZero() {
		return // there is nowhere to look from
	}
	s.Views = append(s.Views[:0], c.viewOf(mount.Mul(poseOf(v.offset)), v))
	if !c.date.IsZero() {
		sun, turn := sunAt(c.dateAt(now))
		s.Sky = ig.NaturalSky(sun)
		s.Sky.Turn = turn
	} else {
		if _, up := geodetic(s.World.Body, s.Eye.Pos); c.sun.Dot(up) < 0.2 { // it stays put until it would set
			c.sun = morning(up)
		}
		s.Sky = ig.NaturalSky(c.sun)
	}
	s.Sky.Visibility, c.shown = c.haze, now
	c.screen.Show(s)
}

// ownView is the view that has the channel's number. Until the host sets it, it looks ahead from the ownship.
func (c *Channel) ownView() view {
	if v := c.views[uint16(c.screen.ID())]; v != nil {
		return *v
	}
	return view{}
}

func (c *Channel) viewOf(at geom.Pose, v view) ig.View {
	roll, pitch, yaw := angles(at.Rot)
	f := v.frustum
	return ig.View{
		Channel: c.screen.ID(), Offset: at.Pos, Yaw: math.Remainder(radians(yaw), 2*math.Pi), Pitch: radians(pitch), Roll: radians(roll),
		Left: radians(f[wire.Left]), Right: radians(f[wire.Right]), Top: radians(f[wire.Top]), Bottom: radians(f[wire.Bottom]),
	}
}

// gather places every entity at the scene's time, and fills in its models and effects.
func (c *Channel) gather() {
	s := &c.scene
	s.Models, s.Effects, c.joints = s.Models[:0], s.Effects[:0], c.joints[:0]
	c.pass++
	for _, e := range c.list {
		switch c.place(e, 0); {
		case e.gone || !e.visible || e.alpha == 0 || c.gantry && !e.named:
		case e.effect():
			if !e.played && e.Animation >= wire.Play && len(s.Effects) < ig.MaxEffects {
				e.played = true
				s.Effects = append(s.Effects, ig.Effect{Index: int(e.Type - firstEffect), At: e.motion.Pos, Size: float64(e.model.Size), Remote: e.id().Remote()})
			}
		case len(s.Models) == ig.MaxModels:
		case e.named:
			s.Models = append(s.Models, c.gantryModel(e))
		default:
			first := len(c.joints)
			for _, p := range e.parts {
				c.joints = append(c.joints, jointOf(p.number, p.values))
			}
			s.Models = append(s.Models, ig.Model{
				ID: e.id(), Type: ig.Type{Kind: foreignKind, Country: e.Type}, Motion: e.motion, Appearance: foreignAppearance, Joints: c.joints[first:],
			})
		}
	}
	c.list = slices.DeleteFunc(c.list, func(e *entity) bool { return e.gone })
}

// place works out an entity's motion in the fixed frame, after its parent's.
func (c *Channel) place(e *entity, depth int) {
	if e.pass == c.pass || e.gone {
		return
	}
	e.pass, e.motion, e.visible, e.alpha = c.pass, c.motionOf(e), e.State == wire.Active, e.Alpha
	p := e.parent
	if p == nil {
		return
	}
	if depth < maxDepth {
		c.place(p, depth+1)
	}
	if p.gone {
		c.destroy(e)
		return
	}
	if e.visible = e.visible && p.visible; e.InheritAlpha {
		e.alpha = uint8(int(e.alpha) * int(p.alpha) / opaque)
	}
	own, above := e.motion, p.motion
	at := pose(above).Mul(pose(own))
	e.motion = ig.Motion{
		Pos: at.Pos, Rot: at.Rot, Spin: own.Spin.Add(own.Rot.Unrotate(above.Spin)),
		Vel: above.Vel.Add(above.Rot.Rotate(own.Vel.Add(above.Spin.Cross(own.Pos)))),
	}
}

// motionOf is an entity's motion in its parent's axes, or in the fixed frame if it has none.
func (c *Channel) motionOf(e *entity) ig.Motion {
	s := &c.scene
	at := c.poseOf(&e.EntityControl)
	if e.named { // a lost datagram leaves it behind the scene
		return ahead(moving(at, e.model.Rates), geom.Clamp(s.Time-e.model.Time, 0, refresh.Seconds()*max(s.Rate, 1)))
	}
	m := ig.Motion{Pos: at.Pos, Rot: at.Rot}
	step, age := e.at-e.before.at, s.Time-e.at
	// One that the host has left out for long has stopped, where it was last put.
	if step < 1e-4 || step > refresh.Seconds()/2 || age > max(maxLead, 2*step) {
		return m
	}
	before := c.poseOf(&e.before.EntityControl)
	if vel := at.Pos.Sub(before.Pos).Scale(1 / step); vel.Len() < maxSpeed {
		m.Vel, m.Spin = vel, before.Rot.Inverse().Mul(at.Rot).RotationVector().Scale(1/step)
	}
	// Before 3.3 a host has no flags to ask with.
	if !c.synchronous && (c.control.Minor < 3 || c.control.Extrapolate && e.Extrapolate) {
		return ahead(m, age)
	}
	return m
}

func (c *Channel) poseOf(p *wire.EntityControl) geom.Pose {
	rot := rotation(p.Roll, p.Pitch, p.Yaw)
	if p.Attached {
		return geom.Pose{Pos: vec(p.At), Rot: rot}
	}
	b, up, altitude := c.scene.World.Body, upAt(p.At), p.At[2]
	rot = body.Horizon(up).Mul(rot)
	if p.Clamp != wire.Unclamped {
		altitude += b.Terrain.Height(up)
	}
	if p.Clamp == wire.Conformal {
		rot = geom.Between(up, slope(b, up)).Mul(rot)
	}
	return geom.Pose{Pos: b.Place(up, altitude), Rot: rot}
}

// slope is the ground's normal.
func slope(b *body.Body, up geom.Vec) geom.Vec {
	const reach = 1 // m to each side
	across := func(way geom.Vec) geom.Vec {
		a, z := up.Along(way, -reach/b.Radius).Unit(), up.Along(way, reach/b.Radius).Unit()
		return b.Place(z, b.Terrain.Height(z)).Sub(b.Place(a, b.Terrain.Height(a)))
	}
	north, east := body.Compass(up)
	return across(east).Cross(across(north)).Unit()
}
