package spacecenter

import (
	"cmp"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
)

// approachKey names a ClosestApproach, whose time and distance stay as they were found.
type approachKey struct {
	own, other     conicKey
	time, distance float64
}

type approach struct {
	approachKey
	orbits [2]*conic
}

func findApproach(c *service.Call, key approachKey) (approach, error) {
	own, errOwn := findConic(c, key.own)
	other, err := findConic(c, key.other)
	return approach{key, [2]*conic{own, other}}, cmp.Or(errOwn, err)
}

// maxLaps bounds a search for approaches, which the world waits for.
const maxLaps = 100

func (o *conic) approaches(other *conic, laps int32) (list []approach, err error) {
	if laps > maxLaps {
		return nil, service.OutOfRange("approaches are found for %d orbits at most", maxLaps)
	}
	for lap := range laps {
		when, distance := o.path.Closest(other.path, o.path.Epoch+float64(lap)*o.path.Lap())
		if err := finite(when, distance); err != nil {
			return nil, service.InvalidOperation("those orbits have no closest approach")
		}
		list = append(list, approach{approachKey: approachKey{o.conicKey, other.conicKey, when, distance}})
	}
	return list, nil
}

func (o *conic) approach(other *conic) (approach, error) {
	list, err := o.approaches(other, 1)
	return append(list, approach{})[0], err
}

// addNearness adds an Orbit's methods that find approaches.
func addNearness(class *service.Members) {
	class.Method("NextClosestApproach(target)", "The nearest that it comes to another orbit in the next lap.", (*conic).approach)
	class.Method("ClosestApproaches(target, orbits)", "The same for each of some laps.", (*conic).approaches)
	class.Method("TimeOfClosestApproach(target)", "When it is nearest to another orbit in the next lap.", func(o, other *conic) (float64, error) {
		a, err := o.approach(other)
		return a.time, err
	})
	class.Method("DistanceAtClosestApproach(target)", "How near that is, in m.", func(o, other *conic) (float64, error) {
		a, err := o.approach(other)
		return a.distance, err
	})
	class.Method("ListClosestApproaches(target, orbits)", "The times, and then the distances, for each of some laps.", func(o, other *conic, laps int32) ([][]float64, error) {
		list, err := o.approaches(other, laps)
		var times, distances []float64
		for _, a := range list {
			times, distances = append(times, a.time), append(distances, a.distance)
		}
		return [][]float64{times, distances}, err
	})
}

// state is where one of the two is then, about where the first one's body is now.
func (a approach) state(side int) nav.Path {
	own := a.orbits[0]
	return at(own.path.Body, own.now, a.orbits[side].path.At(a.time).Around(own.path.Body))
}

func (a approach) apart() (position, velocity geom.Vec) {
	own, other := a.state(0), a.state(1)
	return other.Pos.Sub(own.Pos), other.Vel.Sub(own.Vel)
}

func (s *center) addApproaches() {
	class := service.NewClass(s.Service, "ClosestApproach", "Where two orbits come nearest.", func(a approach) approachKey { return a.approachKey }, findApproach)
	class.Get("UT", "Its time.", func(a approach) float64 { return a.time })
	class.Get("TimeTo", "In s.", func(c *service.Call, a approach) float64 { return a.time - c.View.Time() })
	class.Get("Distance", "In m.", func(a approach) float64 { return a.distance })
	class.Get("RelativeSpeed", "In m/s.", func(a approach) float64 { _, velocity := a.apart(); return velocity.Len() })
	method := func(name, doc string, get func(*placed, approach) vector) {
		class.Method(name+"(referenceFrame=null)", doc, func(c *service.Call, a approach, from *frame) (vector, error) {
			return seen(get)(c, a, *cmp.Or(from, &frame{recipe: orbiting{a.own, true}}))
		})
	}
	for side, prefix := range []string{"", "Target"} {
		class.Get(prefix+"Vessel?", "The vessel on that orbit, if any.", func(c *service.Call, a approach) *sim.Vessel {
			if id := a.orbits[side].vessel; id != "" {
				return world(c).Find(id)
			}
			return nil
		})
		class.Get(prefix+"Body?", "The body on that orbit, if any.", func(c *service.Call, a approach) *body.Body {
			if o := a.orbits[side]; o.given != nil {
				return world(c).System.Find(o.body)
			}
			return nil
		})
		method(prefix+"Position", "At that time, in m.", func(p *placed, a approach) vector { return p.point(a.state(side)) })
		method(prefix+"Velocity", "At that time, in m/s.", func(p *placed, a approach) vector { return p.velocity(a.state(side)) })
	}
	method("RelativePosition", "Of the target, in m.", func(p *placed, a approach) vector { position, _ := a.apart(); return p.direction(position) })
	method("RelativeVelocity", "Of the target, in m/s.", func(p *placed, a approach) vector { _, velocity := a.apart(); return p.direction(velocity) })
}
