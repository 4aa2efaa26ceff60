package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// RailStart is the keys of a Start that put a vehicle on the railway. One with no track stands
// behind the vehicle before it.
type RailStart struct {
	Track    string      `cfg:"track"`
	Position *float64    `cfg:"position" range:"0,1e6"` // of its middle, from the track's start
	Reversed bool        `cfg:"reversed"`               // it faces the track's start, or the back of its train
	Coupling *rail.Links `cfg:"coupling"`               // to the vehicle before; all that both have, if not given
	Cold     bool        `cfg:"cold"`                   // no air and no power
}

// tail is the back of the train that a scenario is making up.
type tail struct {
	car    *rail.Car
	end    int
	valved bool // the train has a driver's brake valve so far
}

// RunsOnRails reports whether a craft is a rail vehicle.
func RunsOnRails(craft *part.Blueprint) bool {
	return slices.ContainsFunc(craft.Parts, func(p part.Placement) bool {
		return slices.ContainsFunc(p.Def.Modules, func(m *cfg.Node) bool { return m.Get("name") == "ModuleRailBogie" })
	})
}

// equipment gathers what a vessel's modules make of it as a rail vehicle.
func (v *Vessel) equipment() (spec rail.Spec, dryMass float64, err error) {
	for _, p := range v.Parts {
		dryMass += p.DryMass()
		for _, m := range p.Modules {
			if e, ok := m.(rail.Equipment); ok {
				e.Equip(&spec)
			}
		}
	}
	return spec, dryMass, spec.Check(dryMass)
}

// newCar makes the car of a vessel that has its assembly.
func (w *World) newCar(v *Vessel) (*rail.Car, error) {
	if w.railway == nil {
		return nil, fmt.Errorf("%s runs on rails, but %w", v.Name, errNoRailway)
	}
	spec, dryMass, err := v.equipment()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.Name, err)
	}
	return rail.NewCar(v.ID, spec, dryMass), nil
}

func (w *World) addCar(v *Vessel, c *rail.Car) error {
	r := w.railway
	if err := r.Add(c, v.Mass.Total); err != nil {
		return err
	}
	v.car, v.Body, v.Aircraft, r.vessels = c, r.body, false, append(r.vessels, v)
	return nil
}

// setOnRails is place, for a vessel that has its assembly.
func (w *World) setOnRails(v *Vessel, s *Start) error {
	if s.Site != "" || s.Latitude != nil || s.Longitude != nil || s.Altitude != nil || s.Orbit != nil || s.Heading != nil || s.Pitch != nil {
		return errors.New("a rail vehicle is placed by track and position, not by a site, a latitude, a heading or an ORBIT")
	}
	c, err := w.newCar(v)
	if err != nil {
		return err
	}
	r := w.railway
	if s.Body != "" && v.Body != r.body {
		return fmt.Errorf("the railway is on %s, not %s", r.body.Name, v.Body.Name)
	}
	ahead, in, leads := r.tail, rail.Front, s.Track != "" || r.tail.car == nil
	if leads {
		err = r.lead(c, s)
	} else {
		in, err = r.follow(c, s)
	}
	if err != nil {
		return err
	}
	if err := w.addCar(v, c); err != nil {
		return err
	}
	valved := ahead.valved && !leads
	if r.tail = (tail{c, 1 - in, valved || c.Valve != nil}); !s.Cold {
		r.Prepare(c, !valved)
	}
	if leads {
		return nil
	}
	links := c.Couplers[in].Has & ahead.car.Couplers[ahead.end].Has
	if s.Coupling != nil {
		if lacking := *s.Coupling &^ links; lacking != 0 {
			return fmt.Errorf("%s and %s do not both have a %v", v.ID, ahead.car.ID, lacking)
		}
		links = *s.Coupling
	}
	r.Force(c, in, ahead.car, ahead.end, links)
	return nil
}

// fastestStart bounds a train's speed at the start, in m/s.
const fastestStart = 150

// lead places the first vehicle of a train.
func (r *railway) lead(c *rail.Car, s *Start) (err error) {
	if s.Track != "" {
		if c.Track, err = r.Track(s.Track); err != nil {
			return err
		}
	}
	t := &r.Tracks[c.Track]
	c.Offset, c.Reversed, c.Speed = or(s.Position, t.Length/2), s.Reversed, s.Speed
	switch {
	case c.Offset > t.Length:
		return fmt.Errorf("position is %g m, but track %q is %.1f m long", c.Offset, t.ID, t.Length)
	case s.Coupling != nil:
		return errors.New("coupling is for a vehicle that stands behind another; leave out its track")
	case s.Speed > fastestStart:
		return fmt.Errorf("a train may start at up to %d m/s", fastestStart)
	}
	return nil
}

// follow places a vehicle at the tail, and returns its end that is there.
func (r *railway) follow(c *rail.Car, s *Start) (in int, err error) {
	if s.Position != nil || s.Speed != 0 {
		return 0, errors.New("with no track, a vehicle stands behind the one before it and has its speed; give it a track, or no position or speed")
	}
	ahead := r.tail.car
	c.Place, c.Speed = ahead.Place, ahead.Speed
	if r.tail.end == rail.Front {
		c.Place, c.Speed = c.Turned(), 0-c.Speed
	}
	c.Place = r.SetBack(c.Place, (ahead.Length()+c.Length())/2)
	if c.Offset < 0 || c.Offset > r.Tracks[c.Track].Length {
		return 0, fmt.Errorf("the train is too long: %s would stand beyond the end of track %q", c.ID, r.Tracks[c.Track].ID)
	}
	if s.Reversed {
		c.Place, c.Speed, in = c.Turned(), 0-c.Speed, rail.Rear
	}
	return in, nil
}

// CheckRailway says which two vehicles stand in one place, once all have been spawned; or returns nil.
func (w *World) CheckRailway() (id string, err error) {
	if w.railway == nil {
		return "", nil
	}
	if c, err := w.railway.Overlap(); err != nil {
		return c.ID, err
	}
	return "", nil
}

// restoreCar is setOnRails, from a snapshot.
func (w *World) restoreCar(v *Vessel, n *cfg.Node) error {
	c, err := w.newCar(v)
	if err == nil {
		if err = unmarshalChild(n, "MOTION", &c.State); err != nil {
			return err
		}
		err = w.addCar(v, c)
	}
	if err != nil {
		return cfg.Errorf(n.Pos, "%v", err)
	}
	return nil
}
