package spacecenter

import (
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// spot is a place on a part that has a reference frame.
type spot uint8

const (
	partOrigin spot = iota
	partMassCenter
	portFace
	bentNozzle     // as its gimbal has turned it
	straightNozzle // as it is at rest
)

// partMount holds a reference frame to a spot. module and index choose the port or nozzle.
type partMount struct {
	moduleKey
	spot  spot
	index int
}

func mountOn(p *part.Part, at spot) partMount { return partMount{moduleKey{part: p.ID}, at, 0} }

// facing is the part's own axes, turned the least way that points its nose along dir.
func facing(p *part.Part, at, dir geom.Vec) geom.Pose {
	return geom.Pose{Pos: at, Rot: geom.Between(p.Rot.Rotate(geom.V(1, 0, 0)), dir.Unit()).Mul(p.Rot).Unit()}
}

func (m partMount) pose(w *sim.World) (*sim.Vessel, geom.Pose, error) {
	p, v := w.Part(m.part)
	if p == nil {
		return nil, geom.Pose{}, partIsGone(m.part)
	}
	switch m.spot {
	case partOrigin:
		return v, geom.Pose{Pos: p.Pos, Rot: p.Rot}, nil
	case partMassCenter:
		return v, geom.Pose{Pos: p.MassCenter(), Rot: p.Rot}, nil
	case portFace:
		if port, ok := p.Module(m.module).(*module.DockingPort); ok && port.Enabled {
			at, out := port.Face()
			return v, facing(p, at, out), nil
		}
	case bentNozzle, straightNozzle:
		if motor, ok := p.Module(m.module).(module.Motor); ok && m.index < len(motor.Nozzles()) {
			n := motor.Nozzles()[m.index]
			push := n.Forward.Neg()
			if m.spot == bentNozzle && (nozzle{motor, m.index}).gimbal() != nil {
				push = push.Add(p.Swing().Deflection)
			}
			return v, facing(p, n.Pos, push), nil
		}
	}
	return nil, geom.Pose{}, service.InvalidOperation("part %s no longer has a working %s", m.part, m.module)
}

// measuring makes a method that gives something of a mount's, in a frame.
func measuring[D, T any](mount func(D) partMount, get func(*placed, *sim.Vessel, geom.Pose) T) func(*service.Call, D, frame) (T, error) {
	return func(c *service.Call, d D, f frame) (none T, _ error) {
		v, pose, err := mount(d).pose(world(c))
		if err != nil {
			return none, err
		}
		in, err := f.place(c)
		if err != nil {
			return none, err
		}
		return get(&in, v, pose), nil
	}
}

func posePosition(in *placed, v *sim.Vessel, pose geom.Pose) vector { return in.pointOn(v, pose.Pos) }

func poseDirection(in *placed, v *sim.Vessel, pose geom.Pose) vector {
	return in.directionOn(v, pose.Rot.Rotate(geom.V(1, 0, 0)))
}

func poseRotation(in *placed, v *sim.Vessel, pose geom.Pose) rotation {
	return in.rotationOn(v, pose.Rot)
}

// addPose adds the members of something that has a place and faces a way.
func addPose[D any](m *service.Members, mount func(D) partMount, origin string) {
	m.Method("Position(referenceFrame)", "Where "+origin+" is, in m.", measuring(mount, posePosition))
	m.Method("Direction(referenceFrame)", "The way that it faces, as a unit vector.", measuring(mount, poseDirection))
	m.Method("Rotation(referenceFrame)", "How its frame is turned, as a quaternion (x, y, z, w).", measuring(mount, poseRotation))
	m.Get("ReferenceFrame", "Fixed to "+origin+", with y the way that it faces.", func(d D) frame { return mountFrame(mount(d)) })
}

func (t *partTables) addPartGeometry() {
	m := t.part
	origin := func(p *part.Part) partMount { return mountOn(p, partOrigin) }
	center := func(p *part.Part) partMount { return mountOn(p, partMassCenter) }
	addPose(m, origin, "its origin")
	m.Method("CenterOfMass(referenceFrame)", "Where its centre of mass is, in m.", measuring(center, posePosition))
	m.Get("CenterOfMassReferenceFrame", "Its own axes, at its centre of mass.", func(p *part.Part) frame { return mountFrame(center(p)) })
	m.Method("Velocity(referenceFrame)", "That of its origin, in m/s.",
		measuring(origin, func(in *placed, v *sim.Vessel, pose geom.Pose) vector { return in.velocityOn(v, pose.Pos) }))
	m.Method("BoundingBox(referenceFrame)", "The least and greatest corners of a box round its shape, in m.",
		func(c *service.Call, p *part.Part, f frame) (box [2]vector, _ error) {
			in, err := f.place(c)
			if err != nil {
				return box, err
			}
			return in.boxOn(carrier(p), p), nil
		})
	m.Get("MomentOfInertia", "About its own pitch, roll and yaw axes, in kg·m².", func(p *part.Part) vector { return part.FromGame(p.Inertia()).Array() })
	m.Get("InertiaTensor", "In its own axes, row by row, in kg·m².", func(p *part.Part) []float64 {
		i := part.FromGame(p.Inertia())
		return []float64{i.X, 0, 0, 0, i.Y, 0, 0, 0, i.Z}
	})
}

func addPortGeometry(m *service.Members) {
	addPose(m, func(d *module.DockingPort) partMount { return partMount{keyOfModule(&d.Base), portFace, 0} }, "its face")
}

// nozzle is the class Thruster.
type nozzle struct {
	motor module.Motor
	index int
}

func nozzlesOf(m module.Motor) (list []nozzle) {
	for i := range m.Nozzles() {
		list = append(list, nozzle{m, i})
	}
	return list
}

func (n nozzle) bent() partMount {
	return partMount{keyOfModule(n.motor.Common()), bentNozzle, n.index}
}

func (n nozzle) straight() partMount {
	return partMount{keyOfModule(n.motor.Common()), straightNozzle, n.index}
}

func (n nozzle) gimbal() *module.Gimbal {
	if _, small := n.motor.(*module.RCS); small {
		return nil
	}
	return firstModule[*module.Gimbal](n.motor.Common().Part)
}

func (t *partTables) addThrusters() {
	m := service.NewClass(t.Service, "Thruster", "One nozzle of an engine or a block of thrusters.", nozzle.bent,
		func(c *service.Call, key partMount) (nozzle, error) {
			if _, _, err := key.pose(world(c)); err != nil {
				return nozzle{}, err
			}
			p, _ := world(c).Part(key.part)
			return nozzle{p.Module(key.module).(module.Motor), key.index}, nil
		})
	m.Get("Part", "The part that it is on.", func(n nozzle) *part.Part { return n.motor.Common().Part })
	m.Method("ThrustPosition(referenceFrame)", "Where it pushes, in m.", measuring(nozzle.bent, posePosition))
	m.Method("ThrustDirection(referenceFrame)", "The way that it pushes, as a unit vector.", measuring(nozzle.bent, poseDirection))
	m.Method("InitialThrustPosition(referenceFrame)", "The same as ThrustPosition: a nozzle swings about that point.", measuring(nozzle.straight, posePosition))
	m.Method("InitialThrustDirection(referenceFrame)", "The way that it pushes with its gimbal straight.", measuring(nozzle.straight, poseDirection))
	m.Get("ThrustReferenceFrame", "Fixed to the nozzle, with y the way that it pushes.", func(n nozzle) frame { return mountFrame(n.bent()) })
	gimbal := fitted[nozzle, *module.Gimbal]{nozzle.gimbal, "The engine is not gimballed"}
	m.Get("Gimballed", "Whether it can swing.", gimbal.has)
	m.Method("GimbalPosition(referenceFrame)", "The point that it swings about, in m.", func(c *service.Call, n nozzle, f frame) (vector, error) {
		if !gimbal.has(n) {
			return vector{}, service.InvalidOperation("%s", gimbal.lacking)
		}
		return measuring(nozzle.straight, posePosition)(c, n, f)
	})
	m.Get("GimbalAngle", "How far the thrust has swung about its part's x, y and z axes, in degrees.", getting(gimbal, func(g *module.Gimbal) vector {
		return vector{math.Atan(g.SwingX) / geom.Degree, 0, 0 - math.Atan(g.SwingY)/geom.Degree}
	}))
}
