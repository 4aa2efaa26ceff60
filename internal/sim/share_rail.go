package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/rail"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// OnRails reports whether the vessel is a rail vehicle.
func (v *Vessel) OnRails() bool { return v.car != nil }

// Drivable reports whether the vessel has a seat for a driver.
func (v *Vessel) Drivable() bool {
	if v.car != nil {
		return v.car.HasCab()
	}
	return v.HasCommander()
}

func (m *SharedMotion) place() rail.Place {
	return rail.Place{Track: m.Frame, Offset: m.Offset, Reversed: m.Reversed}
}

func (m *SharedMotion) setPlace(p rail.Place) {
	m.Frame, m.Offset, m.Reversed = p.Track, p.Offset, p.Reversed
}

// After its car's lists, a rail vehicle shares its action groups; one with a cab, its autopilot too.
const (
	pilotHandles = 3
	pilotLevels  = 2
	pilotScale   = 10 // makes levels of its seconds and m/s²
)

func (v *Vessel) shareRail(s *Shared) {
	c := v.car
	s.Rail, s.Motion.Speed, s.Motion.Standing = true, c.Speed, c.Speed == 0
	s.Motion.setPlace(c.Place)
	for end := range s.Ends {
		if e := c.End(end); e.Links != 0 {
			s.Ends[end] = SharedEnd{e.Vehicle, e.OtherEnd, uint8(e.Links)}
		}
	}
	lists := rail.Lists{Handles: s.Handles, Levels: s.Levels}
	c.Give(&lists)
	lists.Handles = append(lists.Handles, float64(v.Controls.Groups&^control.Brakes))
	if s.Handles, s.Levels = lists.Handles, lists.Levels; c.HasCab() {
		var d pilot.Driver
		if driver, ok := v.pilot.(*pilot.Driver); ok {
			d = *driver
		}
		s.Handles = append(s.Handles, signal.Flag(v.pilot != nil).Num, or(d.Speed, v.Targets.Speed), signal.Flag(d.Braking).Num)
		s.Levels = append(s.Levels, d.Wait*pilotScale, d.Trend*pilotScale)
	}
}

func (v *Vessel) imposeRail(s *Shared) error {
	handles, levels := len(s.Handles)-1, len(s.Levels)
	if v.car.HasCab() {
		handles, levels = handles-pilotHandles, levels-pilotLevels
	}
	if handles < 0 || levels < 0 {
		return errUnsound
	}
	if err := v.world.railway.Impose(v.car, s.Motion.place(), s.Motion.Speed, rail.Lists{Handles: s.Handles[:handles], Levels: s.Levels[:levels]}); err != nil {
		return err
	}
	h, l := s.Handles[handles:], s.Levels[levels:]
	changed := (control.Groups(geom.Clamp(h[0], 0, float64(control.Custom01<<control.Customs-1))) ^ v.Controls.Groups) &^ control.Brakes
	v.Controls.Groups ^= changed
	v.switched(changed)
	if v.Imposed(); v.car.HasCab() {
		if v.Targets.Speed = max(0, h[2]); h[1] != 0 && v.suits(pilot.DriverName) == nil {
			v.pilot, v.PilotName = &pilot.Driver{Braking: h[3] != 0, Wait: l[0] / pilotScale, Trend: l[1] / pilotScale}, pilot.DriverName
		} else if v.pilot != nil {
			v.pilot, v.PilotName, v.Phase = nil, "", ""
		}
	}
	return nil
}

func (w *World) recouple(r *Recoupling) error {
	car := func(id string, end int) *rail.Car {
		if v := w.byID[id]; v != nil && end&^1 == 0 {
			return v.car
		}
		return nil
	}
	c, other, links := car(r.Vessel, r.End), car(r.To.Vessel, r.To.End), rail.Links(r.To.Bits)&rail.AllLinks
	if c == nil || c == other || other == nil && links != 0 {
		return fmt.Errorf("%q cannot be coupled to %q", r.Vessel, r.To.Vessel)
	}
	w.railway.Force(c, r.End, other, r.To.End, links)
	return nil
}

func (w *World) switches() []bool {
	if w.railway == nil {
		return nil
	}
	return w.railway.Diverging
}

func (w *World) imposeSwitches(diverging []bool) error {
	if len(diverging) != len(w.switches()) {
		return errors.New("the railway has other switches")
	}
	copy(w.switches(), diverging)
	return nil
}

// describeTrack tells layouts apart, since a place names its track by number.
func (w *World) describeTrack() string {
	r := w.railway
	if r == nil {
		return "no railway"
	}
	var d digest
	for _, t := range r.Tracks {
		d.addText(t.ID)
		d.add(uint64(math.Round(t.Length * 100)))
	}
	for _, s := range r.Switches {
		d.addText(fmt.Sprint(s.ID, s.Routes()))
	}
	return fmt.Sprintf("the railway %q (%d tracks, layout %06x)", r.Name, len(r.Tracks), uint64(d>>40))
}

// Trains returns a copy of the world that has only its rail vehicles, or nil if it has none.
func (w *World) Trains() (*World, error) {
	if w.railway == nil || len(w.railway.Cars) == 0 {
		return nil, nil
	}
	n, err := w.Snapshot()
	if err != nil {
		return nil, err
	}
	trains, err := RestoreWith(n, w.Library)
	if err != nil {
		return nil, err
	}
	for _, v := range slices.Clone(trains.Vessels) {
		if v.car == nil {
			trains.remove(v)
		}
	}
	return trains, nil
}

// Coupled lists the ids of a vessel's set, from one end.
func (v *Vessel) Coupled() []string {
	if v.car == nil {
		return []string{v.ID}
	}
	set := v.world.railway.Set(v.car)
	ids := make([]string, len(set))
	for i, c := range set {
		ids[i] = c.ID
	}
	return ids
}

// Cabled lists the ids of a vessel and of all that its control cables reach.
func (v *Vessel) Cabled() []string {
	ids := []string{v.ID}
	for end := 0; end < 2 && v.car != nil; end++ {
		for e := v.car.End(end); e.Links&rail.Cable != 0 && e.Other() != v.car; e = e.Other().End(1 - e.OtherEnd) {
			ids = append(ids, e.Vehicle)
		}
	}
	return ids
}

// Facing returns the vehicle that is linked to one end of a rail vehicle, or near enough to be, and
// whether a cable could join the two; or nil.
func (v *Vessel) Facing(end int) (other *Vessel, cable bool) {
	if v.car == nil {
		return nil, false
	}
	r := v.world.railway
	if c, _, gap := r.Gap(v.car, end); c != nil && gap < 1 {
		return v.world.byID[c.ID], r.Offered(v.car, end)&rail.Cable != 0
	}
	return nil, false
}

// Between is how far b lies forward of a along the rails, in m. It is +Inf if they are far apart or face each other.
func (w *World) Between(a, b *SharedMotion) float64 {
	r, from, to := w.railway, a.place(), b.place()
	if from == to {
		return 0
	}
	if r.CheckPlace(from) != nil || r.CheckPlace(to) != nil || from.Track == to.Track && from.Reversed != to.Reversed {
		return math.Inf(1)
	}
	d := r.Between(from, to)
	if from.Track != to.Track && !(math.Abs(d+r.Between(to, from)) < 1e-6) {
		return math.Inf(1)
	}
	return d
}

// Move takes a place some metres forward, as the switches lie.
func (w *World) Move(m *SharedMotion, metres float64) { m.setPlace(w.railway.Moved(m.place(), metres)) }
