package module

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Flap adds lift and drag to its part's wing as the flap lever moves.
type Flap struct {
	part.Base
	Lift     float64 `cfg:"lift" range:"-10,10"` // added to the wing's coefficients when fully out
	Drag     float64 `cfg:"drag" range:"0,10"`
	Speed    float64 `cfg:"speed" unit:"1/s" range:"0.001,"`
	Position float64 `cfg:"position" field:",persist" range:"0,1" gui:"Flap" format:"P0" category:"Wing"`

	laid bool
}

func newFlap() part.Module { return &Flap{Lift: 0.4, Drag: 0.05, Speed: 0.2} }

// OnLayout waits for the wings, which may be laid after it.
func (f *Flap) OnLayout() { f.laid = false }

// Update moves towards the lever.
func (f *Flap) Update(dt float64) {
	want := f.Part.Flight().Input.Flaps
	if want == f.Position && f.laid {
		return
	}
	f.Position, f.laid = geom.Clamp(want, f.Position-f.Speed*dt, f.Position+f.Speed*dt), true
	for _, m := range f.Part.Modules {
		if l, ok := m.(interface{ wings() []aero.Wing }); ok && m.Common().Enabled {
			wings := l.wings()
			for i := range wings {
				wings[i].Camber, wings[i].Spoil = f.Lift*f.Position, f.Drag*f.Position
			}
		}
	}
}
