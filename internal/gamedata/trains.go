package gamedata

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
)

// defaultRailway is for a scenario that has rail vehicles and names no railway.
const defaultRailway = "coast"

// layRailway gives a world the scenario's railway, if it has or needs one.
func (c *Catalog) layRailway(w *sim.World, s *Scenario) error {
	n, at := s.Layout, func(string) cfg.Pos { return s.Vessels[0].Pos }
	if s.Source != nil {
		at = s.Source.At
	}
	switch {
	case n != nil && s.Railway != "":
		return cfg.Errorf(n.Pos, "a SCENARIO names a railway or has a RAILWAY, not both")
	case n != nil:
	case s.Railway == "" && s.Diverging == "" && !slices.ContainsFunc(s.Crafts(), sim.RunsOnRails):
		return nil
	default:
		if n = c.named["RAILWAY"][strings.ToLower(cmp.Or(s.Railway, defaultRailway))]; n == nil {
			return cfg.Errorf(at("railway"), "no railway %q; there are: %s", s.Railway, strings.Join(c.Names("RAILWAY"), ", "))
		}
	}
	err := w.LayRailway(n, strings.FieldsFunc(s.Diverging, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }))
	if placed := (*cfg.Error)(nil); err != nil && !errors.As(err, &placed) {
		return cfg.Errorf(at("diverging"), "%v", err)
	}
	return err
}

// copies returns a vessel as many times as its count says. Those of a train stand one behind another.
func (v Vessel) copies(node *cfg.Node) ([]Vessel, error) {
	if v.Count == 0 {
		return []Vessel{v}, nil
	}
	if v.ID == "" {
		return nil, cfg.Errorf(node.At("count"), "count needs an id, which the copies number")
	}
	list, rails := make([]Vessel, v.Count), sim.RunsOnRails(v.Craft)
	for i := range list {
		list[i] = v
		list[i].ID = fmt.Sprint(v.ID, i+1)
		if rails && (v.Track != "" || v.Position != nil || v.Speed != 0) { // the rest face as the first does
			v.Track, v.Position, v.Speed, v.Reversed = "", nil, 0, false
		}
	}
	return list, nil
}

// checkTrains reports vehicles that stand in one place at the line of the scenario that put one there.
func checkTrains(w *sim.World, s *Scenario) error {
	id, err := w.CheckRailway()
	if err == nil {
		return nil
	}
	return cfg.Errorf(s.Vessels[slices.Index(w.Vessels, w.Find(id))].Pos, "%v", err)
}
