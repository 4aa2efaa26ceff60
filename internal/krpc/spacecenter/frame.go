package spacecenter

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// frame is a ReferenceFrame. It is a recipe, not a place, and equal recipes are one object.
type frame struct {
	recipe
	size int // how many others it is made from
}

// maxFrameSize bounds the frames that one is made from, counting repeats.
const maxFrameSize = 100

// recipe says how to find a frame. It must be comparable.
type recipe interface {
	place(c *service.Call) (placed, error)
	// footing returns a frame of the core's that this one turns with, and its own axes in that.
	footing(c *service.Call) (basis, geom.Quat, error)
}

// basis names one of the core's frames, as sim.World.Axes takes it.
type basis struct {
	kind   string
	vessel string // an id, or else
	body   string
	node   int
}

func (b basis) goal(c *service.Call) (g sim.Goal, err error) {
	if b.vessel != "" {
		g.Vessel, err = findVessel(c, b.vessel)
	} else {
		g.Body, err = findBody(c, b.body)
	}
	return g, err
}

// natural is a frame of a vessel, a node or a body.
type natural struct {
	basis
	turn  geom.Quat
	still bool // it takes the velocity that its speed is measured from, not the vessel's
}

func vesselFrame(v *sim.Vessel, kind string) frame {
	n := natural{basis: basis{kind: kind, vessel: v.ID}, turn: geom.Identity()}
	if kind == "vessel" {
		n.turn = onSide
	}
	return frame{recipe: n}
}

// speedFrame is one of the navball's, in which the vessel moves along y.
func speedFrame(v *sim.Vessel, kind string) frame {
	n := natural{basis{kind: kind, vessel: v.ID}, geom.Identity(), true}
	if kind != "orbit" {
		n.turn = geom.Quat{X: 1} // x is down in these, as it is in the orbital frame
	}
	return frame{recipe: n}
}

func bodyFrame(b *body.Body, kind string) frame {
	return frame{recipe: natural{basis: basis{kind: kind, body: b.Name}, turn: geom.Identity()}}
}

func (n natural) footing(*service.Call) (basis, geom.Quat, error) { return n.basis, n.turn, nil }

func (n natural) place(c *service.Call) (p placed, err error) {
	g, err := n.goal(c)
	if err != nil {
		return p, err
	}
	if p.Axes, err = world(c).Axes(n.kind, g, n.node); errors.Is(err, sim.ErrNoNode) {
		return p, errNodeGone
	} else if err != nil {
		return p, err
	}
	p.Rot = p.Rot.Mul(n.turn)
	v := g.Vessel
	switch {
	case v == nil:
		p.Path = at(g.Body, c.View.Time(), orbit.State{})
	case n.node != 0:
		p.Path = nodePlace(v, v.Nav.NodeIndex(n.node))
	default:
		p.Path = v.Path()
	}
	if n.still {
		switch p.Vel = (geom.Vec{}); n.kind {
		case "surfaceVelocity":
			p.Vel = v.Body.GroundVelocity(v.Pos)
		case "targetVelocity":
			_, relative, _ := v.Target()
			p.Vel = v.Vel.Add(relative.Vel)
		}
	}
	return p, nil
}

// mount is something fixed in a vessel, such as a part or a nozzle. It must be comparable.
type mount interface {
	// pose is in the assembly's frame. Its x, y and z become the y, x and z of the kRPC frame.
	pose(w *sim.World) (*sim.Vessel, geom.Pose, error)
}

type mounted struct{ mount }

func mountFrame(m mount) frame { return frame{recipe: mounted{m}} }

func (m mounted) place(c *service.Call) (placed, error) {
	v, pose, err := m.pose(world(c))
	if err != nil {
		return placed{}, err
	}
	return placed{aboard(v, pose.Pos), nav.Axes{Rot: v.Attitude.Mul(pose.Rot).Mul(onSide), Spin: v.Attitude.Rotate(v.Spin)}}, nil
}

func (m mounted) footing(c *service.Call) (basis, geom.Quat, error) {
	v, pose, err := m.pose(world(c))
	if err != nil {
		return basis{}, geom.Quat{}, err
	}
	return basis{kind: "vessel", vessel: v.ID}, pose.Rot.Mul(onSide), nil
}

// relative is a frame set in another.
type relative struct {
	parent                   frame
	position, velocity, spin vector
	turn                     geom.Quat
}

func (r relative) place(c *service.Call) (placed, error) {
	p, err := r.parent.place(c)
	return placed{p.thing(r.position, r.velocity), nav.Axes{Rot: p.Rot.Mul(r.turn), Spin: p.Spin.Add(p.Rot.Rotate(fromSpin(r.spin)))}}, err
}

func (r relative) footing(c *service.Call) (basis, geom.Quat, error) {
	b, turn, err := r.parent.footing(c)
	return b, turn.Mul(r.turn), err
}

// hybrid takes its position, rotation, velocity and spin from four frames.
type hybrid [4]frame

func (h hybrid) place(c *service.Call) (p placed, err error) {
	var from [4]placed
	for i := range h {
		if from[i], err = h[i].place(c); err != nil {
			return p, err
		}
	}
	p = from[0]
	p.Rot, p.Vel, p.Spin = from[1].Rot, from[2].Around(p.Body).Vel, from[3].Spin
	return p, nil
}

func (h hybrid) footing(c *service.Call) (basis, geom.Quat, error) { return h[1].footing(c) }

func composed(r recipe, from ...frame) (frame, error) {
	f := frame{recipe: r}
	for _, other := range from {
		f.size += 1 + other.size
	}
	if f.size > maxFrameSize {
		return frame{}, service.Argument("a reference frame may be made from %d others at most", maxFrameSize)
	}
	return f, nil
}

func (s *center) addFrames() {
	class := service.NewValueClass[frame](s.Service, "ReferenceFrame", "An origin and left-handed axes, which may move and turn.")
	class.Static("CreateRelative(referenceFrame, position=(0,0,0), rotation=(0,0,0,1), velocity=(0,0,0), angularVelocity=(0,0,0))",
		"Makes a frame at a fixed offset in another.",
		func(parent frame, position vector, turn rotation, velocity, spin vector) (frame, error) {
			if err := finite(slices.Concat(position[:], turn[:], velocity[:], spin[:])...); err != nil {
				return frame{}, err
			}
			return composed(relative{parent, position, velocity, spin, fromRotation(turn)}, parent)
		})
	class.Static("CreateHybrid(position, rotation=null, velocity=null, angularVelocity=null)",
		"Makes a frame that takes each of its properties from another. One that is left out comes from the first.",
		func(position frame, turn, velocity, spin *frame) (frame, error) {
			h := hybrid{position, *cmp.Or(turn, &position), *cmp.Or(velocity, &position), *cmp.Or(spin, &position)}
			return composed(h, h[:]...)
		})

	s.Method("TransformPosition(position, from, to)", "Gives a position in another frame.",
		transform(func(from, to *placed, position vector) vector { return to.point(from.thing(position, vector{})) }))
	s.Method("TransformDirection(direction, from, to)", "Gives a direction in another frame.",
		transform(func(from, to *placed, direction vector) vector { return to.direction(from.inertial(direction)) }))
	s.Method("TransformRotation(rotation, from, to)", "Gives a rotation in another frame.",
		transform(func(from, to *placed, turn rotation) rotation { return to.rotation(from.Rot.Mul(fromRotation(turn))) }))
	s.Method("TransformVelocity(position, velocity, from, to)", "Gives the velocity of something at a position, as seen from another frame.",
		func(c *service.Call, position, velocity vector, from, to frame) (vector, error) {
			return transform(func(from, to *placed, velocity vector) vector { return to.velocity(from.thing(position, velocity)) })(c, velocity, from, to)
		})
	s.Method("RaycastDistance(position, direction, referenceFrame)", "The distance to the ground along a ray, in m, or infinity. Vessels do not stop it.", raycast)
}

func transform[T any](f func(from, to *placed, value T) T) func(*service.Call, T, frame, frame) (T, error) {
	return func(c *service.Call, value T, from, to frame) (T, error) {
		a, errFrom := from.place(c)
		b, errTo := to.place(c)
		if err := cmp.Or(errFrom, errTo); err != nil {
			return value, err
		}
		return f(&a, &b, value), nil
	}
}

// longestRay keeps a ray over new ground from holding the world for long, in m.
const longestRay = 200e3

func raycast(c *service.Call, position, direction vector, from frame) (float64, error) {
	p, err := from.place(c)
	if err = cmp.Or(err, finite(position[:]...), finite(direction[:]...)); err != nil {
		return 0, err
	}
	b := world(c).Find(sim.Active).Body
	turn := b.Turn(c.View.Time())
	start, dir := turn.Unrotate(p.thing(position, vector{}).Around(b).Pos), turn.Unrotate(p.inertial(direction).Unit())
	if distance, _, hit := b.Terrain.Cast(start, start.Along(dir, longestRay)); hit && !dir.IsZero() {
		return distance, nil
	}
	return math.Inf(1), nil
}
