package spacecenter

import (
	"cmp"
	"errors"
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// conicKey names an Orbit: a vessel's, a node's, a body's or one that a script made up; or one
// that follows from those, some spheres of influence later.
type conicKey struct {
	vessel, body string
	node, later  int

	madeUp bool // round body, through state at epoch
	epoch  float64
	state  orbit.State
}

// conic is an Orbit as it is now or, if it lies ahead, as it will begin.
type conic struct {
	conicKey
	path  nav.Path
	given *orbit.Elements // for a body's
	now   float64
}

// maxLater bounds a chain of NextOrbit.
const maxLater = 16

func findConic(c *service.Call, key conicKey) (o *conic, err error) {
	o = &conic{conicKey: key, now: c.View.Time()}
	g, err := basis{vessel: key.vessel, body: key.body}.goal(c)
	switch {
	case err != nil:
		return nil, err
	case key.madeUp:
		o.path = at(g.Body, key.epoch, key.state).At(o.now)
	case g.Body != nil:
		o.path, o.given = nav.PathOf(g.Body, o.now), g.Body.Orbit
	case key.node == 0:
		o.path = g.Vessel.Path()
	default:
		n, err := findNode(c, nodeKey{key.vessel, key.node})
		if err != nil {
			return nil, err
		}
		o.path = n.vessel.PathAfter(n.index)
	}
	for range key.later {
		var changes bool
		if o.path, changes = o.path.Next(); !changes {
			return nil, service.InvalidOperation("the path no longer leads to that orbit")
		}
	}
	return o, nil
}

// at has the elements at a time. A body on a circle keeps the periapsis that its file gives it.
func (o *conic) at(t float64) *orbit.Conic {
	c := o.path.At(t).Conic()
	if o.given != nil && o.given.Eccentricity == 0 {
		start := *o.given
		start.MeanAnomaly = 0
		c.Eccentricity = 1e-10
		c.Apse = start.At(c.Mu, 0).Pos.Unit().Scale(c.Eccentricity)
	}
	return c
}

func (o *conic) elements() *orbit.Conic { return o.at(o.path.Epoch) }

func (o *conic) next() (nav.Path, bool) {
	if o.given != nil || o.madeUp || o.later == maxLater {
		return nav.Path{}, false
	}
	return o.path.Next()
}

// ahead is the state at a time, about where the body is now: so the game's map draws it.
func (o *conic) ahead(t float64) nav.Path { return at(o.path.Body, o.now, o.path.At(t).State) }

// apoapsis is negative on an open path, as in the game.
func apoapsis(c *orbit.Conic) float64 { return (1 + c.Eccentricity) / c.Alpha }

// anomaly gives one as the game does: 0…2π on a closed path.
func anomaly(c *orbit.Conic, angle float64) float64 {
	if c.Alpha > 0 {
		return geom.Wrap(angle)
	}
	return angle
}

func (s *center) addOrbits() {
	class := service.NewClass(s.Service, "Orbit", "A conic round a body. Angles are in radians.", func(o *conic) conicKey { return o.conicKey }, findConic)
	element := func(name, doc string, get func(*orbit.Conic) float64) service.Member {
		return class.Get(name, doc, func(o *conic) float64 { return get(o.elements()) })
	}
	class.Get("Body", "The body that it is round.", func(o *conic) *body.Body { return o.path.Body })
	element("Radius", "The distance from the body's centre, in m.", func(c *orbit.Conic) float64 { return c.Pos.Len() })
	element("Speed", "In m/s.", func(c *orbit.Conic) float64 { return c.Vel.Len() }).Alias("OrbitalSpeed")
	element("OrbitalEnergy", "In J/kg.", func(c *orbit.Conic) float64 { return -c.Mu * c.Alpha / 2 })
	element("Period", "In s; infinite on an open path.", (*orbit.Conic).Period)
	element("TimeToApoapsis", "In s; infinite on an open path.", (*orbit.Conic).TimeToApoapsis)
	element("TimeToPeriapsis", "In s; negative once it is past, on an open path.", func(c *orbit.Conic) float64 { return c.TimeTo(0) })
	element("MeanAnomaly", "Its present value.", func(c *orbit.Conic) float64 { return anomaly(c, c.MeanAnomaly()) })
	element("EccentricAnomaly", "Its present value.", func(c *orbit.Conic) float64 { return anomaly(c, c.EccentricAnomaly()) })
	element("TrueAnomaly", "Its present value, −π to π.", (*orbit.Conic).TrueAnomaly)

	// A body's are given exactly as its file has them.
	fixed := func(name, doc string, given func(*orbit.Elements) float64, get func(*conic) float64) {
		class.Get(name, doc, func(o *conic) float64 {
			if o.given != nil {
				return given(o.given)
			}
			return get(o)
		})
	}
	for _, apsis := range []struct {
		name string
		side float64
		get  func(*orbit.Conic) float64
	}{{"Apoapsis", 1, apoapsis}, {"Periapsis", -1, (*orbit.Conic).Periapsis}} {
		radius := func(o *conic) float64 {
			if e := o.given; e != nil {
				return e.SemiMajorAxis * (1 + apsis.side*e.Eccentricity)
			}
			return apsis.get(o.elements())
		}
		class.Get(apsis.name, "From the body's centre, in m. An open path's apoapsis is negative.", radius)
		class.Get(apsis.name+"Altitude", "Above sea level, in m.", func(o *conic) float64 { return radius(o) - o.path.Body.Radius })
	}
	fixed("SemiMajorAxis", "In m; negative on an open path.", func(e *orbit.Elements) float64 { return e.SemiMajorAxis }, func(o *conic) float64 { return 1 / o.elements().Alpha })
	minor := func(a, e float64) float64 { return a * math.Sqrt(1-e*e) }
	fixed("SemiMinorAxis", "In m; NaN on an open path.", func(e *orbit.Elements) float64 { return minor(e.SemiMajorAxis, e.Eccentricity) },
		func(o *conic) float64 { c := o.elements(); return minor(1/c.Alpha, c.Eccentricity) })
	fixed("Eccentricity", "0 on a circle.", func(e *orbit.Elements) float64 { return e.Eccentricity }, func(o *conic) float64 { return o.elements().Eccentricity })
	fixed("Inclination", "From the equator.", func(e *orbit.Elements) float64 { return e.Inclination }, func(o *conic) float64 { return o.elements().Inclination() })
	fixed("LongitudeOfAscendingNode", "From the reference direction.", func(e *orbit.Elements) float64 { return e.Node }, func(o *conic) float64 { return o.elements().Node() })
	fixed("ArgumentOfPeriapsis", "From the ascending node.", func(e *orbit.Elements) float64 { return e.Argument }, func(o *conic) float64 { return o.elements().Argument() })
	fixed("Epoch", "The time of MeanAnomalyAtEpoch. For a vessel, that is now.", func(*orbit.Elements) float64 { return 0 }, (*conic).since)
	fixed("MeanAnomalyAtEpoch", "The mean anomaly at Epoch.", func(e *orbit.Elements) float64 { return e.MeanAnomaly }, func(o *conic) float64 {
		c := o.at(o.since())
		return anomaly(c, c.MeanAnomaly())
	})

	class.Get("NextOrbit?", "The orbit after the next change of sphere of influence, if one comes within a lap.", func(o *conic) *conic {
		if _, changes := o.next(); !changes {
			return nil
		}
		o.later++
		return o
	})
	class.Get("TimeToSOIChange", "In s; NaN if there is none.", func(o *conic) float64 {
		if next, changes := o.next(); changes {
			return next.Epoch - o.now
		}
		return math.NaN()
	})
	for _, reference := range []struct {
		name, doc string
		dir       geom.Vec
	}{{"Normal", "North, from which inclinations are measured.", geom.V(0, 0, 1)}, {"Direction", "Where the longitudes of nodes are measured from.", geom.V(1, 0, 0)}} {
		class.Static("ReferencePlane"+reference.name+"(referenceFrame)", reference.doc, func(c *service.Call, from frame) (vector, error) {
			return seen((*placed).direction)(c, reference.dir, from)
		})
	}
	addPredictions(class)
	addMadeUp(class)
}

func (o *conic) since() float64 {
	if o.madeUp {
		return o.epoch
	}
	return o.path.Epoch
}

// farthestTime bounds the times that an orbit is asked about, in s.
const farthestTime = 1e15

func checkTime(t float64) error {
	if !(math.Abs(t) <= farthestTime) {
		return service.OutOfRange("a time must be within %g s of the start, not %v", float64(farthestTime), t)
	}
	return nil
}

func addPredictions(class *service.Members) {
	timed := func(signature, doc string, get func(*orbit.Conic) float64) {
		class.Method(signature, doc, func(o *conic, t float64) (float64, error) {
			if err := checkTime(t); err != nil {
				return 0, err
			}
			return get(o.at(t)), nil
		})
	}
	timed("MeanAnomalyAtUT(ut)", "At a time, −π to π on a closed path.", (*orbit.Conic).MeanAnomaly)
	timed("EccentricAnomalyAtUT(ut)", "At a time.", (*orbit.Conic).EccentricAnomaly)
	timed("TrueAnomalyAtUT(ut)", "At a time, −π to π.", (*orbit.Conic).TrueAnomaly)
	timed("RadiusAt(ut)", "At a time, in m.", func(c *orbit.Conic) float64 { return c.Pos.Len() })
	class.Method("OrbitalSpeedAt(time)", "At a time after periapsis, in m/s.", func(o *conic, t float64) (float64, error) {
		if err := checkTime(t); err != nil {
			return 0, err
		}
		return o.at(o.path.Epoch + o.elements().TimeTo(0) + t).Vel.Len(), nil
	})
	class.Method("RadiusAtTrueAnomaly(trueAnomaly)", "In m.", func(o *conic, angle float64) float64 { return o.elements().RadiusAt(angle) })
	class.Method("TrueAnomalyAtRadius(radius)", "On the way out, 0 to π.", func(o *conic, radius float64) float64 { return o.elements().AnomalyAt(radius) })
	class.Method("UTAtTrueAnomaly(trueAnomaly)", "When it is next reached.", func(o *conic, angle float64) float64 { return o.path.Epoch + o.elements().TimeTo(angle) })

	state := func(name, doc string, get func(*placed, nav.Path) vector) {
		class.Method(name+"(ut, referenceFrame)", doc, func(c *service.Call, o *conic, t float64, from frame) (vector, error) {
			if err := checkTime(t); err != nil {
				return vector{}, err
			}
			return seen(get)(c, o.ahead(t), from)
		})
	}
	state("PositionAt", "At a time, about where its body is now.", (*placed).point)
	state("VelocityAt", "At a time, about where its body is now.", (*placed).velocity)

	crossing := func(sign float64) func(o, other *conic) float64 {
		return func(o, other *conic) float64 {
			c := o.elements()
			return c.AnomalyOf(other.elements().Normal().Cross(c.Normal()).Scale(sign))
		}
	}
	class.Method("TrueAnomalyAtAN(target)", "Where it rises through another orbit's plane.", crossing(1))
	class.Method("TrueAnomalyAtDN(target)", "Where it sinks through another orbit's plane.", crossing(-1))
	class.Method("RelativeInclination(target)", "The angle between two orbits' planes.", func(o, other *conic) float64 {
		return o.elements().Normal().Angle(other.elements().Normal())
	})
}

// orbiting is a frame that rides an orbit.
type orbiting struct {
	conicKey
	turns bool
}

func (r orbiting) place(c *service.Call) (placed, error) {
	o, err := findConic(c, r.conicKey)
	if err != nil {
		return placed{}, err
	}
	p := placed{o.ahead(o.now), nav.Inertial()}
	if r.turns {
		p.Axes = nav.Orbital(p.State)
	}
	return p, nil
}

func (r orbiting) footing(*service.Call) (basis, geom.Quat, error) {
	switch {
	case !r.turns:
		return basis{kind: "inertial"}, geom.Identity(), nil
	case r.madeUp || r.node != 0 || r.later != 0:
		return basis{}, geom.Quat{}, service.Argument("the autopilot cannot follow the frame of an orbit that nothing is on")
	}
	return basis{kind: "orbit", vessel: r.vessel, body: r.body}, geom.Identity(), nil
}

func addMadeUp(class *service.Members) {
	class.Get("ReferenceFrame", "Rides the orbit, fixed among the stars.", func(o *conic) frame { return frame{recipe: orbiting{o.conicKey, false}} })
	class.Get("OrbitalReferenceFrame", "Rides the orbit: x anti-radial, y prograde, z normal.", func(o *conic) frame { return frame{recipe: orbiting{o.conicKey, true}} })
	through := func(b *body.Body, epoch float64, s orbit.State) (*conic, error) {
		if size := s.Pos.Len(); !(size >= 1 && size < 1e20 && s.Vel.Len() < 3e8) {
			return nil, service.Argument("that position and velocity describe no orbit")
		}
		return &conic{conicKey: conicKey{body: b.Name, madeUp: true, epoch: epoch, state: s}}, checkTime(epoch)
	}
	class.Static("CreateFromPositionAndVelocity(body, position, velocity, ut, referenceFrame=null)", "Makes the orbit through a state. The frame is the body's non-rotating one unless given.",
		func(c *service.Call, b *body.Body, position, velocity vector, t float64, from *frame) (*conic, error) {
			p, err := cmp.Or(from, new(bodyFrame(b, "inertial"))).place(c)
			if err != nil {
				return nil, err
			}
			return through(b, t, p.thing(position, velocity).Around(b))
		})
	class.Static("CreateFromOrbitalElements(body, semiMajorAxis, eccentricity, inclination, longitudeOfAscendingNode, argumentOfPeriapsis, meanAnomalyAtEpoch, epoch)",
		"Makes an orbit from its elements.", func(b *body.Body, a, e, inclination, node, argument, mean, epoch float64) (*conic, error) {
			given := orbit.Elements{SemiMajorAxis: a, Eccentricity: e, Inclination: inclination, Node: node, Argument: argument, MeanAnomaly: mean}
			if err := cmp.Or(finite(a, e, inclination, node, argument, mean), given.Check()); err != nil || e < 0 {
				return nil, service.Argument("those elements describe no orbit: %v", cmp.Or(err, errors.New("the eccentricity is negative")))
			}
			return through(b, epoch, given.At(b.Mu, 0))
		})
	addNearness(class)
}
