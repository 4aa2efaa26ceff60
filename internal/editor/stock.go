package editor

import (
	"cmp"
	"context"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/inspect"
)

// Stock is a part in the catalogue.
type Stock struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Category    string   `json:"category"`
	Kind        string   `json:"kind"`
	Mass        float64  `json:"mass"`
	DryMass     float64  `json:"dryMass"`
	Cost        float64  `json:"cost"`
	Nodes       []string `json:"nodes"` // those by which it can be stacked
}

// oldCategories names the numbers that early part files give.
var oldCategories = map[string]string{"-1": "none", "0": "Propulsion", "1": "Control", "2": "Structural", "3": "Aero", "4": "Utility", "5": "Science", "6": "Pods"}

// Parts lists the parts that load, by category and title. The caller must not change the list.
func (e *Editor) Parts(ctx context.Context) ([]Stock, error) {
	return inTurn(ctx, e, func() ([]Stock, error) {
		if e.stock != nil {
			return e.stock, nil
		}
		for _, name := range e.catalog.PartNames() {
			def, err := e.catalog.Part(name)
			if err != nil {
				continue // `gantry parts NAME` says why, as does adding it
			}
			def = def.Fitted()
			s := Stock{def.Name, def.Title, def.Description, cmp.Or(oldCategories[def.Category], def.Category, "none"), inspect.Kind(def), def.FullMass(), def.Mass, def.Cost, []string{}}
			for _, n := range def.Nodes {
				if n.Placed() {
					s.Nodes = append(s.Nodes, n.ID)
				}
			}
			e.stock = append(e.stock, s)
		}
		slices.SortStableFunc(e.stock, func(a, b Stock) int {
			return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Title, b.Title))
		})
		return e.stock, nil
	})
}

// Crafts names the crafts in the catalogue.
func (e *Editor) Crafts(ctx context.Context) ([]string, error) {
	return inTurn(ctx, e, func() ([]string, error) { return e.catalog.Names("CRAFT"), nil })
}
