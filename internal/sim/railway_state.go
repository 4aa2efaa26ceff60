package sim

import "github.com/gantry-sim/gantry/internal/sim/rail"

// Railway returns the world's railway, or nil. Whoever changes it must follow that with Imposed.
func (w *World) Railway() *rail.Railway {
	if w.railway == nil {
		return nil
	}
	return w.railway.Railway
}

// Car returns the vessel as a rail vehicle, or nil if it is none. Its id is the vessel's.
func (v *Vessel) Car() *rail.Car { return v.car }

// Imposed brings a vessel's own controls into line with a car that has been changed from outside.
func (v *Vessel) Imposed() { v.showCab() }
