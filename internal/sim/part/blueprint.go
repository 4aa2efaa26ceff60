package part

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
)

// Blueprint is a craft, ready to be built any number of times.
type Blueprint struct {
	Name   string
	Hangar bool // it was built lying down, to start on a runway
	Parts  []Placement
	Source cfg.Pos
}

// Prefixed returns a copy in which every part's id starts with prefix.
func (b *Blueprint) Prefixed(prefix string) *Blueprint {
	renamed := make(map[string]string, len(b.Parts)) // so that each id is held once
	rename := func(id *string) {
		if *id != "" && renamed[*id] == "" {
			renamed[*id] = prefix + *id
		}
		*id = renamed[*id]
	}
	c := *b
	c.Parts = slices.Clone(b.Parts)
	for i := range c.Parts {
		p := &c.Parts[i]
		rename(&p.ID)
		rename(&p.ParentID)
		rename(&p.TargetID)
		p.Symmetry = slices.Clone(p.Symmetry)
		for k := range p.Symmetry {
			rename(&p.Symmetry[k])
		}
	}
	return &c
}
