package aero

import "github.com/gantry-sim/gantry/internal/sim/geom"

// Drag is something at a point that only drags, such as a canopy or a lowered wheel.
type Drag struct {
	At   geom.Vec
	Area float64 // drag ÷ dynamic pressure, m²; its owner may change it between ticks
}

// Load adds the drag to f.
func (d *Drag) Load(f *Flow) {
	v := f.VelocityAt(d.At)
	f.Push(v.Scale(-0.5*f.Density*v.Len()*d.Area), d.At, 2*d.Area)
}

// Drags is all of a vessel's.
type Drags []*Drag

// Add includes a new one, with no area yet.
func (ds *Drags) Add(at geom.Vec) *Drag {
	d := &Drag{At: at}
	*ds = append(*ds, d)
	return d
}
