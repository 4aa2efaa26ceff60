package sim

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// SaveVessel adds the vessel's whole state to root as a VESSEL node, which names its parts and does not define them.
func (v *Vessel) SaveVessel(root *cfg.Node) error { return v.save(root.AddNode("VESSEL")) }

// Rehearsal returns an empty world in w's system and wind, where free vessels can be flown from a
// tick without changing w.
func (w *World) Rehearsal(tick int64, pieces int) *World {
	r := NewWorld(w.System, w.Library, w.Rate)
	r.Tick, r.Pieces, *r.wind = tick, pieces, *w.wind
	return r
}

// AddVessel restores a free vessel from a VESSEL node, out of the parts in defs.
func (w *World) AddVessel(n *cfg.Node, defs map[string]*part.Def) error {
	if n.Get("motion") != "free" {
		return errors.New("it is not a free-flying vessel")
	}
	err := w.restoreVessel(n, defs)
	if v := w.byID[n.Get("id")]; err != nil && v != nil {
		w.remove(v) // it was half restored
	}
	return err
}

// VesselsFor returns w's vessels as the Vessels of a correction to another world.
func (w *World) VesselsFor(other *World) (string, error) {
	var root cfg.Node
	defs := other.defs()
	for _, v := range w.Vessels {
		if err := v.SaveVessel(&root); err != nil {
			return "", err
		}
		for _, p := range v.Parts {
			if defs[p.Def.Name] == nil {
				defs[p.Def.Name], root.Nodes = p.Def, append(root.Nodes, p.Def.Config)
			}
		}
	}
	return string(root.Append(nil)), nil
}

func (w *World) defs() map[string]*part.Def {
	defs := map[string]*part.Def{}
	for _, v := range w.Vessels {
		for _, p := range v.Parts {
			defs[p.Def.Name] = p.Def
		}
	}
	return defs
}

// takeVessels carries out the Vessels of a correction. They are restored apart first, so that a bad one changes nothing.
func (w *World) takeVessels(text string) error {
	root, _, err := cfg.Parse("", []byte(text))
	if err != nil {
		return err
	}
	defs, apart := w.defs(), w.Rehearsal(w.Tick, 0)
	for _, n := range root.Children("PART") {
		if defs[n.Get("name")], err = part.LoadDef(n, w.Library); err != nil {
			return err
		}
	}
	for _, n := range root.Children("VESSEL") {
		if err := apart.AddVessel(n, defs); err != nil {
			return err
		}
	}
	active, seat := w.active.ID, ""
	if !w.active.Destroyed() {
		seat = w.active.Reference.ID
	}
	for _, v := range apart.Vessels {
		w.displace(v)
	}
	w.active = cmp.Or(w.byID[active], w.CarrierOf(seat), w.active)
	w.Library = new(*w.Library) // Follow takes a new library as the sign that its parts are stale
	return nil
}

// displace puts v where the vessel with its id was in the list, and removes those that have its parts.
func (w *World) displace(v *Vessel) {
	for _, p := range v.Parts {
		if old := w.CarrierOf(p.ID); old != nil && old.ID != v.ID {
			w.remove(old)
		}
	}
	at := len(w.Vessels)
	if old := w.byID[v.ID]; old != nil {
		at = slices.Index(w.Vessels, old)
		w.remove(old)
	}
	v.Wind = w.wind
	w.enter(v)
	w.Vessels = slices.Insert(w.Vessels[:len(w.Vessels)-1], at, v)
}
