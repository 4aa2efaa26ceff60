package editor

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// copyOf makes a craft of a flying vessel. It has the vessel's parts, tanks and settings, but is
// otherwise as new: engines off and parachutes packed.
func (d *draft) copyOf(c *inspect.Copy) (*part.Blueprint, error) {
	if len(c.Blueprint.Parts) > MaxParts {
		return nil, errTooMany
	}
	b := c.Blueprint
	b.Parts = slices.Clone(b.Parts)
	for i := range b.Parts {
		p := &b.Parts[i]
		if err := renew(p); err != nil {
			return nil, err
		}
		if err := tweak(p, c.Settings[i]); err != nil {
			return nil, err
		}
	}
	// A restored world has definitions of its own, which must not mix with the catalogue's.
	file, err := d.catalog.WriteCraft(&b)
	if err != nil {
		return nil, err
	}
	craft, _, err := d.catalog.ParseCraft(b.Name, file.Append(nil), MaxParts)
	return craft, err
}

// renew drops the flight's state from a part that was restored from a snapshot, which is told by its
// "active" key. State is whatever a new part's modules would save.
func renew(placed *part.Placement) error {
	if !placed.Saved.Has("active") {
		return nil
	}
	bare := *placed
	bare.Saved = nil
	p, err := alone(bare)
	if err != nil {
		return err
	}
	defer p.Assembly.Close()
	var fresh cfg.Node
	if err := p.Assembly.Save(&fresh); err != nil {
		return err
	}
	placed.Saved = placed.Saved.Clone()
	states := fresh.Child("PART").Children("MODULE")
	for i, n := range placed.Saved.Children("MODULE") { // a snapshot has one for each module, in order
		if i >= len(states) || !p.Modules[i].Common().Simulated() {
			continue
		}
		for _, v := range states[i].Values {
			if !slices.Contains([]string{"name", "isEnabled", "stagingEnabled"}, v.Key) {
				n.Remove(v.Key)
			}
		}
		n.Nodes = slices.DeleteFunc(n.Nodes, func(c *cfg.Node) bool {
			return c.Name == "EVENT" || c.Name == "FIELD" || states[i].Child(c.Name) != nil
		})
	}
	return nil
}
