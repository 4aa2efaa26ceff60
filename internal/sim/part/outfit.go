package part

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
)

// Outfit is what a part comes with beyond its file's own figures, as a switchable tank does. It is put
// into a Placement when one is made, so it is no part of a snapshot's definitions.
type Outfit struct {
	Mass  float64 // kg
	Cost  float64
	Saved *cfg.Node // as a Placement's
}

// Fit returns a new part's placement with its outfit.
func (d *Def) Fit(p Placement) Placement {
	p.Def, p.ExtraMass, p.ExtraCost, p.Saved = d, d.Outfit.Mass, d.Outfit.Cost, d.Outfit.Saved
	return p
}

// Fitted returns a copy whose mass, cost and tanks include the outfit. It is for showing, not for building.
func (d *Def) Fitted() *Def {
	tanks, err := loadTanks(d.Tanks, d.Outfit.Saved, d.Library)
	if err != nil || d.Outfit.Saved == nil {
		return d
	}
	fitted := *d
	fitted.Mass, fitted.Cost, fitted.Tanks, fitted.Outfit = d.Mass+d.Outfit.Mass, d.Cost+d.Outfit.Cost, nil, Outfit{}
	for _, t := range tanks {
		if t.Max > 0 {
			fitted.Tanks = append(fitted.Tanks, t)
		}
	}
	return &fitted
}

// TankSwitch is the module whose tanks make an Outfit. It does nothing in flight.
const TankSwitch = "ModuleB9PartSwitch"

// switchesOnlyTanks reports whether a module is a TankSwitch that changes no other module.
func switchesOnlyTanks(m *cfg.Node) bool {
	return m.Get("name") == TankSwitch && !slices.ContainsFunc(m.Children("SUBTYPE"), func(s *cfg.Node) bool { return s.Child("MODULE") != nil })
}
