package rail

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// MaxCars bounds the vehicles on a railway.
const MaxCars = 20000

// Railway is a layout, and all that moves on it.
type Railway struct {
	*Layout
	Gravity   float64 // m/s²
	Cars      []*Car
	Diverging []bool // by switch
	// Notes are lines for the flight log, for whoever runs the railway to collect.
	Notes []Note
	// Changes rises whenever a vehicle may have moved.
	Changes uint64

	// The rest follows from the cars.
	stale    bool
	sets     []*set
	awake    []*set    // scratch
	outer    [][2]*Car // by track: the cars nearest its start and its finish
	longest  float64   // m: the greatest half of a length
	safeStep float64   // s: the longest that keeps the stiffest coupling stable
}

// Note is a line for the flight log.
type Note struct {
	Car  *Car
	Text string
}

// Logf adds a note.
func (r *Railway) Logf(c *Car, format string, args ...any) {
	r.Notes = append(r.Notes, Note{c, fmt.Sprintf(format, args...)})
}

// New returns an empty railway, with every switch straight.
func New(l *Layout, gravity float64) *Railway {
	return &Railway{Layout: l, Gravity: gravity, Diverging: make([]bool, len(l.Switches)), outer: make([][2]*Car, len(l.Tracks)), stale: true}
}

// Add puts a car of a mass on the railway, where its state says.
func (r *Railway) Add(c *Car, mass float64) error {
	if len(r.Cars) == MaxCars {
		return fmt.Errorf("a railway may have %d vehicles", MaxCars)
	}
	if err := r.CheckPlace(c.Place); err != nil {
		return err
	}
	r.Weigh(c, mass)
	r.Cars = append(r.Cars, c)
	r.Rearrange()
	return nil
}

// CheckPlace says why a place is not on the track, or returns nil.
func (r *Railway) CheckPlace(p Place) error {
	if p.Track < 0 || p.Track >= len(r.Tracks) {
		return fmt.Errorf("the railway has no track number %d", p.Track)
	}
	if t := &r.Tracks[p.Track]; !(p.Offset >= -longestCar && p.Offset <= t.Length+longestCar) {
		return fmt.Errorf("%g m is off track %q, which is %.1f m long", p.Offset, t.ID, t.Length)
	}
	return nil
}

// Relink finds the cars that restored ends name, and says which end is at odds with its partner.
func (r *Railway) Relink() error {
	byID := make(map[string]*Car, len(r.Cars))
	for _, c := range r.Cars {
		byID[c.ID] = c
	}
	for _, c := range r.Cars {
		for end := range 2 {
			e := c.End(end)
			if e.Vehicle == "" && e.Links == 0 {
				continue
			}
			if e.other = byID[e.Vehicle]; e.other != nil && e.other != c && e.Links != 0 {
				if far := e.other.End(e.OtherEnd); far.Vehicle == c.ID && far.OtherEnd == end && far.Links == e.Links {
					continue
				}
			}
			return fmt.Errorf("the %s of %q is linked to %q, which is not linked back in the same way", EndNames[end], c.ID, e.Vehicle)
		}
	}
	r.Rearrange()
	return nil
}

// Remove takes a car off the railway. Its neighbours' hoses are left open.
func (r *Railway) Remove(c *Car, torn bool) {
	for end := range 2 {
		if e := c.End(end); torn && e.Links&Hose != 0 {
			e.other.End(e.OtherEnd).Venting = true
		}
		r.part(c, end)
	}
	r.Cars = slices.DeleteFunc(r.Cars, func(other *Car) bool { return other == c })
	r.Rearrange()
}

// Rearrange must follow any change to a car's place or spec from outside.
func (r *Railway) Rearrange() { r.stale, r.Changes = true, r.Changes+1 }

// Wake must follow any other change to a car from outside.
func (r *Railway) Wake(c *Car) {
	if c.Asleep = false; c.set != nil && c.set.asleep {
		c.set.asleep = false
		for _, member := range c.set.cars {
			member.Asleep = false
		}
	}
}

// Idle reports whether a step would do nothing.
func (r *Railway) Idle() bool {
	r.arrange()
	return !slices.ContainsFunc(r.sets, func(s *set) bool { return !s.asleep })
}

// Set returns the vehicles that are linked with one, in order from one end. It is not to be changed.
func (r *Railway) Set(c *Car) []*Car {
	r.arrange()
	return c.set.cars
}

// arrange works out the sets, and the order of the cars on each track.
func (r *Railway) arrange() {
	if !r.stale {
		return
	}
	r.stale, r.sets, r.longest, r.safeStep = false, r.sets[:0], 0, longestStep
	for i, c := range r.Cars {
		c.index, c.set, c.section, c.along, r.longest = i, nil, nil, [2]*Car{}, max(r.longest, c.half)
		r.safeStep = min(r.safeStep, c.safeStep())
	}
	for _, ring := range []bool{false, true} { // a ring has no free end to start from
		for _, c := range r.Cars {
			if c.set == nil && (ring || c.Front.other == nil || c.Rear.other == nil) {
				r.sets = append(r.sets, newSet(c))
			}
		}
	}
	clear(r.outer)
	for _, c := range slices.SortedFunc(slices.Values(r.Cars), func(a, b *Car) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), a.index-b.index) }) {
		r.join(c, 1)
	}
}

// join lists a car as the outermost at one side of its track.
func (r *Railway) join(c *Car, side int) {
	outer := &r.outer[c.Track]
	if c.along[side], c.along[1-side] = nil, outer[side]; outer[side] != nil {
		outer[side].along[side] = c
	} else {
		outer[1-side] = c
	}
	outer[side] = c
}

// leave undoes join.
func (r *Railway) leave(c *Car) {
	for side, next := range c.along {
		if next != nil {
			next.along[1-side] = c.along[1-side]
		} else {
			r.outer[c.Track][side] = c.along[1-side]
		}
	}
}

// longestStep is the step at which the brakes' valves were tuned, in s.
const longestStep = 0.02

// Step advances every set that is awake by dt seconds, in as many steps as its couplings need.
func (r *Railway) Step(dt float64) {
	r.arrange()
	steps := math.Ceil(dt/r.safeStep - 1e-9)
	for range int(steps) {
		r.arrange()
		r.meet(dt / steps)
		if len(r.awake) == 0 {
			return
		}
		r.Changes++
		for _, s := range r.awake {
			busy := r.drive(s, dt/steps)
			busy = r.brake(s, dt/steps) || busy
			r.pull(s, dt/steps)
			s.busy = busy
		}
		for _, s := range r.awake {
			if !r.roll(s, dt/steps) && !s.busy {
				s.sleep()
			}
		}
	}
}
