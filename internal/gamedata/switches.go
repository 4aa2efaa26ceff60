package gamedata

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// B9PartSwitch's nodes. Masses are in tonnes.

const tankTypeNode = "B9_TANK_TYPE"

type tankType struct {
	Mass      float64     `cfg:"tankMass" range:"-1e9,1e9"` // for each unit of volume, as is Cost
	Cost      float64     `cfg:"tankCost" range:"-1e9,1e9"`
	Filled    *float64    `cfg:"percentFilled"`
	Resources []*cfg.Node `cfg:"RESOURCE"`
}

type tankResource struct {
	Name   string   `cfg:"name,required"`
	Units  float64  `cfg:"unitsPerVolume" range:"0,1e9"`
	Filled *float64 `cfg:"percentFilled"`
}

type subtype struct {
	Name       string   `cfg:"name"`
	Priority   float64  `cfg:"defaultSubtypePriority"`
	TankType   string   `cfg:"tankType"`
	Mass       float64  `cfg:"addedMass" range:"-1e9,1e9"`
	Cost       float64  `cfg:"addedCost" range:"-1e12,1e12"`
	Multiplier float64  `cfg:"volumeMultiplier" range:"-1e6,1e6"`
	Added      float64  `cfg:"volumeAdded" range:"-1e12,1e12"`
	ToParent   float64  `cfg:"volumeAddedToParent" range:"-1e12,1e12"`
	Filled     *float64 `cfg:"percentFilled"`

	tank  tankType
	holds []tankResource
	fault error // it cannot be used, though the others can
}

// tankSwitch is one ModuleB9PartSwitch.
type tankSwitch struct {
	ID      string  `cfg:"moduleID"`
	Parent  string  `cfg:"parentID"`
	Volume  float64 `cfg:"baseVolume" range:"-1e12,1e12"`
	Current string  `cfg:"currentSubtype"`

	subtypes []subtype
}

// otherTankMods take a part's tanks over from B9PartSwitch.
var otherTankMods = []string{"FSfuelSwitch", "InterstellarFuelSwitch", "ModuleFuelTanks"}

func (c *Catalog) readSwitches(def *part.Def) (switches []tankSwitch, err error) {
	tankless := slices.ContainsFunc(def.Modules, func(m *cfg.Node) bool { return slices.Contains(otherTankMods, m.Get("name")) })
	for _, m := range def.Modules {
		if m.Get("name") != part.TankSwitch {
			continue
		}
		var s tankSwitch
		if err := cfg.Unmarshal(m, &s); err != nil {
			return nil, err
		}
		nodes := m.Children("SUBTYPE")
		if len(nodes) == 0 || len(nodes) > maxSubtypes {
			return nil, cfg.Errorf(m.Pos, "%s needs from 1 to %d SUBTYPE nodes", part.TankSwitch, maxSubtypes)
		}
		for _, n := range nodes {
			sub := subtype{Multiplier: 1}
			if sub.fault = cfg.Unmarshal(n, &sub); sub.fault == nil && !tankless {
				sub.fault = c.readTank(&sub, n)
			}
			sub.Name = n.Get("name")
			s.subtypes = append(s.subtypes, sub)
		}
		switches = append(switches, s)
	}
	return switches, nil
}

const maxSubtypes = 1000

// readTank gives a subtype its tank type, with its own RESOURCE nodes laid over the type's.
func (c *Catalog) readTank(sub *subtype, n *cfg.Node) error {
	if sub.TankType != "" && sub.TankType != "Structural" {
		node := c.tankTypes[sub.TankType]
		if node == nil {
			return cfg.Errorf(n.At("tankType"), "unknown tank type %q%s; load the mod that has its %s, such as B9PartSwitch, with --gamedata",
				sub.TankType, suggest.Hint(sub.TankType, slices.Sorted(maps.Keys(c.tankTypes))), tankTypeNode)
		}
		if err := cfg.Unmarshal(node, &sub.tank); err != nil {
			return err
		}
	}
	nodes := slices.Concat(sub.tank.Resources, n.Children("RESOURCE"))
	if len(nodes) > part.MaxEntries {
		return cfg.Errorf(n.Pos, "a part may hold %d resources", part.MaxEntries)
	}
	for _, r := range nodes {
		i := sub.find(r.Get("name"))
		if i < 0 {
			i, sub.holds = len(sub.holds), append(sub.holds, tankResource{Units: 1})
		}
		if err := cfg.Unmarshal(r, &sub.holds[i]); err != nil {
			return err
		}
		if _, err := c.Library.Resource(sub.holds[i].Name, r.At("name")); err != nil {
			return err
		}
	}
	return nil
}

func (s *subtype) find(resource string) int {
	return slices.IndexFunc(s.holds, func(r tankResource) bool { return r.Name == resource })
}

func (s *tankSwitch) named(name string) *subtype {
	if i := slices.IndexFunc(s.subtypes, func(sub subtype) bool { return sub.Name == name }); i >= 0 && name != "" {
		return &s.subtypes[i]
	}
	return nil
}

func (s *tankSwitch) names() (names []string) {
	for i := range s.subtypes {
		names = append(names, s.subtypes[i].Name)
	}
	return names
}

// manages reports whether any subtype holds a resource.
func (s *tankSwitch) manages(resource string) bool {
	return slices.ContainsFunc(s.subtypes, func(sub subtype) bool { return sub.find(resource) >= 0 })
}

// usual picks as B9PartSwitch does: among the subtypes that hold just those of its resources that the
// part has (which may be none), or else among all, the first of the highest priority.
func (s *tankSwitch) usual(onPart []string) *subtype {
	onPart = slices.DeleteFunc(slices.Clone(onPart), func(name string) bool { return !s.manages(name) })
	var best, fitting *subtype
	for i := range s.subtypes {
		sub := &s.subtypes[i]
		if best == nil || sub.Priority > best.Priority {
			best = sub
		}
		fits := sub.fault == nil && len(sub.holds) == len(onPart) && !slices.ContainsFunc(onPart, func(name string) bool { return sub.find(name) < 0 })
		if fits && (fitting == nil || sub.Priority > fitting.Priority) {
			fitting = sub
		}
	}
	return cmp.Or(s.named(s.Current), fitting, best)
}
