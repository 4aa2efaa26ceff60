package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/rail"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// railway is a world's one railway, at its place on a body. Coupled vehicles push each other, so it
// moves its vessels together, in place of their own motions.
type railway struct {
	*rail.Railway
	body    *body.Body
	ground  rail.Ground
	vessels []*Vessel // in the order of Cars
	tail    tail      // where the next vehicle of a scenario's train goes
}

// railHeight is that of the rails above the ground at the origin, unless the layout gives it, in m.
const railHeight = 0.6

// LayRailway gives the world a railway from a RAILWAY node, with some switches diverging.
func (w *World) LayRailway(n *cfg.Node, diverging []string) error {
	layout, err := rail.Load(n)
	if err != nil {
		return err
	}
	b, err := w.System.Body(cmp.Or(layout.Body, w.System.Home.Name))
	if err != nil {
		return cfg.Errorf(n.At("body"), "%v", err)
	}
	var site body.Site
	if len(b.Sites) > 0 {
		site = b.Sites[0]
	}
	g := rail.Ground{Up: body.Up(or(layout.Latitude, site.Latitude), or(layout.Longitude, site.Longitude))}
	g.Altitude = or(layout.Altitude, b.Terrain.Height(g.Up)+railHeight)
	at := b.Place(g.Up, g.Altitude)
	tipping := func(way geom.Vec) geom.Vec {
		const angle = 1e-5
		return way.Scale(2 * angle / b.Place(g.Up.Along(way, angle).Unit(), g.Altitude).Sub(b.Place(g.Up.Along(way, -angle).Unit(), g.Altitude)).Len())
	}
	north, east := body.Compass(g.Up)
	g.North, g.East = tipping(north), tipping(east)
	weight := b.Gravity(at).Sub(b.GroundVelocity(b.GroundVelocity(at)))
	w.railway = &railway{Railway: rail.New(layout, weight.Len()), body: b, ground: g}
	for _, id := range diverging {
		junction, err := w.railway.junction(id)
		if err != nil {
			return err
		}
		w.railway.Diverging[junction] = true
	}
	return nil
}

var errNoRailway = errors.New("this world has no railway")

// junction finds a switch by its id, in any letter case.
func (r *railway) junction(id string) (int, error) {
	if r == nil {
		return 0, errNoRailway
	}
	if i := slices.IndexFunc(r.Switches, func(s rail.Switch) bool { return strings.EqualFold(s.ID, id) }); i >= 0 {
		return i, nil
	}
	var ids []string
	for _, s := range r.Switches {
		ids = append(ids, s.ID)
	}
	return 0, fmt.Errorf("the railway has no switch %q%s", id, suggest.Hint(id, ids))
}

func (r *railway) save(n *cfg.Node) {
	if r == nil {
		return
	}
	layout := *r.Config
	layout.Name = "RAILWAY"
	n.Nodes = append(n.Nodes, &layout)
	for i, s := range r.Switches {
		if r.Diverging[i] {
			n.Add("diverging", s.ID)
		}
	}
}

// point is a spot of the map in the body's fixed frame, and up there.
func (r *railway) point(s rail.Spot) (at, up geom.Vec) {
	up, altitude := r.ground.Locate(s)
	return r.body.Place(up, altitude), up
}

// roll is one tick of the railway. Only a vehicle with a driver, or with modules that run, costs more
// than its place in its train.
func (w *World) roll(dt float64) {
	r := w.railway
	for _, v := range r.vessels {
		if v.pilot != nil || !v.Idle() {
			v.ride(dt)
		}
	}
	r.Step(dt)
	r.tell(w)
}

// tell passes the railway's notes to their vessels.
func (r *railway) tell(w *World) {
	for _, n := range r.Notes {
		if v := w.byID[n.Car.ID]; v != nil {
			v.logf("%s", n.Text)
		}
	}
	r.Notes = r.Notes[:0]
}

// ride runs a rail vehicle's autopilot and modules, and hands what they did to its car.
func (v *Vessel) ride(dt float64) {
	r, c := v.world.railway, v.car
	v.locate()
	v.brief(0)
	if cab := c.Cab; v.pilot != nil && v.Controllable() {
		v.sense.Car, v.sense.Railway = c, r.Railway
		if v.autopilot(dt); cab != c.Cab {
			v.touchCab()
		}
	}
	v.Flight.Input = v.Controls
	v.work(dt)
	if v.Settle(dt); v.Mass.Total != c.Mass() {
		r.Weigh(c, v.Mass.Total)
		v.located = stamp{}
	}
	if push := v.Flight.Force.X; push != c.Push {
		c.Push = push
		r.Wake(c)
	}
}

// stamp tells whether a rail vehicle's pose is still that of its car.
type stamp struct {
	tick    int64
	changes uint64
}

// locate brings a rail vehicle's place in space up to date; others always are. It follows from the
// car alone and is worked out only when someone asks, since it costs more than the car's whole tick.
func (v *Vessel) locate() {
	if v.car != nil {
		v.locateCar()
	}
}

func (v *Vessel) locateCar() {
	w, c := v.world, v.car
	r := w.railway
	now := stamp{w.Tick, r.Changes}
	if v.located == now {
		return
	}
	v.located = now
	// The body lies on its outermost bogies, so it cuts the corner of a curve as a real one does.
	const leastBase = 1 // m
	middle := c.Middle()
	ahead, behind := max(slices.Max(c.Bogies)-middle, leastBase), min(slices.Min(c.Bogies)-middle, -leastBase)
	front, up := r.point(r.Spot(r.Moved(c.Place, ahead)))
	rear, _ := r.point(r.Spot(r.Moved(c.Place, behind)))
	forward := front.Sub(rear).Unit()
	down := up.Across(forward).Unit().Neg()
	turn := r.body.Turn(w.Time())
	v.Attitude = turn.Mul(geom.FromAxes(forward, down.Cross(forward), down))
	v.Pos = turn.Rotate(front).Add(v.Attitude.Rotate(v.Mass.Center.Sub(geom.V(middle+ahead, 0, c.RailTop))))

	_, curvature := r.Slope(c.Place)
	moving := v.Attitude.Rotate(geom.V(c.Speed, 0, 0))
	v.Vel = r.body.GroundVelocity(v.Pos).Add(moving)
	v.Spin = geom.V(0, 0, c.Speed*curvature).Add(v.Attitude.Unrotate(geom.V(0, 0, r.body.Spin)))
	carried := r.body.GroundVelocity(v.Vel.Add(moving)).Sub(r.body.Gravity(v.Pos))
	v.Felt = geom.V(c.Accel, c.Speed*c.Speed*curvature, 0).Add(v.Attitude.Unrotate(carried))
	v.Landed = true
	v.Sense()
}

// Locate brings every vessel's Kinematics up to date, for a reader of those fields.
func (w *World) Locate() {
	if w.railway != nil {
		for _, v := range w.railway.vessels {
			v.locateCar()
		}
	}
}

// railHorizon is how long a rail vehicle can be left to a leap, in s.
func (v *Vessel) railHorizon() float64 {
	switch {
	case !v.car.Asleep || v.pilot != nil || !v.Idle() && !v.Calm:
		return 0
	case v.Flight.Busy:
		return busyLeap
	}
	return math.Inf(1)
}

// refit follows the loss of some parts. What is no longer a vehicle leaves the track.
func (v *Vessel) refit() {
	r, c := v.world.railway, v.car
	spec, dryMass, err := v.equipment()
	if err != nil || v.Destroyed() {
		v.derail(true)
		return
	}
	c.Fit(spec, dryMass)
	r.Weigh(c, v.Mass.Total)
	r.Wake(c)
	r.Rearrange()
}

// derail takes a vessel's car off the railway. If it is torn out, its neighbours' hoses vent.
func (v *Vessel) derail(torn bool) {
	r := v.world.railway
	r.Remove(v.car, torn)
	r.vessels, v.car = slices.DeleteFunc(r.vessels, func(other *Vessel) bool { return other == v }), nil
	v.takeOver()
}
