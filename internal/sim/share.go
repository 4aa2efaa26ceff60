package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Shared is what the worlds of a session tell each other of a vessel. For a rail vehicle it is the
// whole state. For a free one it is enough to see a difference, and to mend a small one.
type Shared struct {
	ID      string
	Rail    bool `json:",omitzero"`
	Motion  SharedMotion
	Ends    [2]SharedEnd `json:",omitzero"`
	Shape   uint32       `json:",omitzero"` // a digest of a free vessel's parts, stage and switches
	Piloted bool         `json:",omitzero"`
	Handles []float64    // what commands set
	Levels  []float64    // what evolves, scaled so that 0.01 is negligible
}

// SharedMotion is a vessel's place and speed.
type SharedMotion struct {
	Frame    int  // the index of its track, or of its body
	Standing bool `json:",omitzero"`

	Reversed      bool    `json:",omitzero"`
	Offset, Speed float64 `json:",omitzero"`

	// A free vessel's, in the inertial frame. One that stands has only Pos, in the body's fixed frame.
	Pos, Vel, Spin, Gust geom.Vec  `json:",omitzero"`
	Attitude             geom.Quat `json:",omitzero"`
}

// SharedEnd is what one end of a rail vehicle is joined to, and by what.
type SharedEnd struct {
	Vessel string `json:",omitzero"`
	End    int    `json:",omitzero"`
	Bits   uint8  `json:",omitzero"`
}

// massLevel turns the logarithm of a mass into a level, so that a thousandth of it counts.
const massLevel = 10

// Share reads a vessel's state into s, reusing its slices.
func (v *Vessel) Share(s *Shared) {
	*s = Shared{ID: v.ID, Handles: s.Handles[:0], Levels: s.Levels[:0]}
	if v.car != nil {
		v.shareRail(s)
		return
	}
	m := &s.Motion
	m.Frame = slices.Index(v.world.System.Bodies, v.Body)
	if free, ok := v.motion.(*motion.Free); ok && free.Parked {
		m.Standing, m.Pos = true, free.Spot
	} else {
		m.Pos, m.Vel, m.Spin, m.Gust, m.Attitude = v.Pos, v.Vel, v.Spin, v.Gust, v.Attitude
	}
	c, t := &v.Controls, &v.Targets
	s.Shape, s.Piloted = v.shape(), v.pilot != nil
	s.Handles = append(s.Handles, c.Throttle, c.Turn.X, c.Turn.Y, c.Turn.Z, c.Shift.X, c.Shift.Y, c.Shift.Z,
		c.Trim, c.Flaps, float64(c.Hold), t.Heading, t.Altitude, t.Speed)
	s.Levels = append(s.Levels, massLevel*math.Log1p(v.Mass.Total))
}

// ShareOf is Share by id, and reports whether there is such a vessel. Unlike Find, it does not work
// out where in space a rail vehicle is.
func (w *World) ShareOf(id string, s *Shared) bool {
	v := w.byID[id]
	if v != nil {
		v.Share(s)
	}
	return v != nil
}

// digest is FNV-1a, a word at a time.
type digest uint64

func (d *digest) add(word uint64) { *d = (*d ^ digest(word^word>>32)) * 1099511628211 }

func (d *digest) addText(s string) {
	for i := range len(s) {
		d.add(uint64(s[i]))
	}
	d.add(uint64(len(s)))
}

func (d *digest) addNode(n *cfg.Node) {
	for _, v := range n.Values {
		d.addText(v.Key)
		d.addText(v.Text)
	}
	for _, child := range n.Nodes {
		d.addText(child.Name)
		d.addNode(child)
	}
}

func (d *digest) addFlag(b bool) { d.add(uint64(signal.Flag(b).Num)) }

// shape digests all that changes in steps, where a near miss means nothing.
func (v *Vessel) shape() uint32 {
	d := digest(14695981039346656037)
	d.add(uint64(v.Stage))
	d.add(uint64(v.Controls.Groups))
	d.addText(v.PilotName)
	for _, p := range v.Parts {
		d.addText(p.ID)
		d.addFlag(p.Active)
		for i := range p.Tanks {
			d.addFlag(p.Tanks[i].Locked)
			d.add(math.Float64bits(p.Tanks[i].Leak))
		}
		for _, m := range p.Modules {
			d.addModule(m.Common())
		}
	}
	return uint32(d>>32 ^ d)
}

func (d *digest) addModule(b *part.Base) {
	if !b.Simulated() {
		return
	}
	fields := b.Fields()
	for i := range fields {
		if f := &fields[i]; f.Info.Control || f.Persistent && (f.Info.Kind == signal.Bool || f.Info.Kind == signal.Text) {
			value := b.Read(f)
			d.add(math.Float64bits(value.Num))
			d.addText(value.Text)
		}
	}
	for _, e := range b.Events() {
		d.addFlag(e.Active)
	}
}

var errUnsound = errors.New("its state is out of range")

// freeHandles is how many handles Share gives a free vessel.
const freeHandles = 13

// impose sets what Share reads, but for the ends and a free vessel's shape and mass. A free vessel
// that stands is not moved.
func (v *Vessel) impose(s *Shared) error {
	if s.Rail != v.OnRails() {
		return errors.New("it is another kind of vehicle here")
	}
	if s.Rail {
		return v.imposeRail(s)
	}
	m, h := &s.Motion, s.Handles
	k := v.Kinematics
	k.Pos, k.Vel, k.Spin, k.Gust, k.Attitude = m.Pos, m.Vel, m.Spin, m.Gust, m.Attitude.Unit()
	bodies := v.world.System.Bodies
	if len(h) != freeHandles || m.Frame < 0 || m.Frame >= len(bodies) || !m.Standing && (!k.Sound() || k.Pos.Len() < 1e-3 || k.Gust.Len() > 1e4) {
		return errUnsound
	}
	axis := func(i int) float64 { return geom.Clamp(h[i], -1, 1) }
	c := &v.Controls
	c.Throttle, c.Turn, c.Shift = max(0, axis(0)), geom.V(axis(1), axis(2), axis(3)), geom.V(axis(4), axis(5), axis(6))
	c.Trim, c.Flaps, c.Hold = axis(7), max(0, axis(8)), control.Hold(geom.Clamp(h[9], 0, float64(control.Maneuver)))
	v.Targets, v.Calm = pilot.Targets{Heading: geom.Clamp(h[10], 0, 360), Altitude: h[11], Speed: max(0, h[12])}, false
	if !m.Standing && !v.Destroyed() {
		v.Kinematics, v.Body, v.sun = k, bodies[m.Frame], sunlight{}
		v.Sense()
		v.Wake()
	}
	return nil
}

// Setting is what a session shares besides its vessels.
type Setting struct {
	Wind     []float64
	Switches []bool
}

// ShareSetting reads the world's setting into s, reusing its slices.
func (w *World) ShareSetting(s *Setting) {
	seed := uint64(w.wind.Seed)
	s.Wind = append(s.Wind[:0], w.wind.Speed, w.wind.Direction, w.wind.Shear, w.wind.Turbulence, float64(seed>>32), float64(uint32(seed)))
	s.Switches = append(s.Switches[:0], w.switches()...)
}

func (w *World) imposeSetting(s *Setting) error {
	f := s.Wind
	if len(f) != 6 {
		return errors.New("the wind is out of range")
	}
	half := func(f float64) uint64 { return uint64(geom.Clamp(f, 0, math.MaxUint32)) }
	wind := body.Wind{
		Speed: geom.Clamp(f[0], 0, 500), Direction: geom.Clamp(f[1], 0, 360), Shear: geom.Clamp(f[2], -1, 1),
		Turbulence: geom.Clamp(f[3], 0, 50), Seed: int64(half(f[4])<<32 | half(f[5])),
	}
	if wind.Update(); wind != *w.wind {
		w.SetWind(wind)
	}
	return w.imposeSwitches(s.Switches)
}

// Ground says in words what two worlds must have in common to be shared.
func (w *World) Ground() string {
	var d digest
	d.addNode(w.System.Config)
	return fmt.Sprintf("the system %s (bodies %06x) at %g ticks a second and %s", w.System.Name, uint64(d>>40), w.Rate, w.describeTrack())
}

// CarrierOf returns the vessel that has the part with an id, or nil.
func (w *World) CarrierOf(partID string) *Vessel {
	if p := w.parts[partID]; p != nil {
		return w.carrier(p)
	}
	return nil
}
