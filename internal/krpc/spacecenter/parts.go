package spacecenter

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// partTables is the classes that the kinds of part add their members to.
type partTables struct {
	*center
	parts, part *service.Members
}

// partList is the class Parts.
type partList struct{ *sim.Vessel }

// addParts adds all that concerns a vessel's parts and what they hold.
func (s *center) addParts() {
	t := &partTables{center: s}
	t.addPartList()
	t.addPart()
	t.addPartGeometry()
	t.addResources()
	t.addTransfers()
	t.addStages()
	t.addModules()
	t.addConfig()
	t.addEngines()
	t.addThrusters()
	t.addPerformance()
	t.addSteering()
	t.addJoints()
	t.addDeployables()
	t.addGear()
	t.addConverters()
	t.addAbsentKinds()
}

func (t *partTables) addPartList() {
	m := partOf[partList](t.center, "Parts", "The parts of a vessel.")
	t.parts = m
	m.Get("All", "Every part.", func(l partList) []*part.Part { return l.Parts })
	m.Get("Root", "The part that has no parent.", func(l partList) *part.Part {
		root := l.Parts[0]
		for root.Parent != nil {
			root = root.Parent
		}
		return root
	})
	m.Prop("Controlling?", "The part whose axes are the vessel's.",
		func(l partList) *part.Part { return l.Reference },
		func(c *service.Call, _ partList, p *part.Part) error {
			if p == nil {
				return service.ArgumentNull("the controlling part cannot be null")
			}
			return c.Do(takeControl(p))
		})
	m.Method("WithName(name)", "The parts of that name, as a part file gives it.", func(l partList, name string) []*part.Part {
		return l.where(func(p *part.Part) bool { return gameName(p) == name || p.Def.Name == name })
	})
	m.Method("WithTitle(title)", "The parts of that title.", func(l partList, title string) []*part.Part {
		return l.where(func(p *part.Part) bool { return p.Def.Title == title })
	})
	m.Method("WithTag(tag)", "The parts with that tag.", func(l partList, tag string) []*part.Part {
		return l.where(func(p *part.Part) bool { return p.Tag == tag })
	})
	m.Method("WithModule(moduleName)", "The parts that have a module of that name.", func(l partList, name string) []*part.Part {
		return l.where(func(p *part.Part) bool { return p.Module(name) != nil })
	})
	m.Method("InStage(stage)", "The parts that a stage fires.", partList.inStage)
	m.Method("InDecoupleStage(stage)", "The parts that a stage drops.", partList.inDecoupleStage)
	m.Method("ModulesWithName(moduleName)", "Every module of that name.", func(l partList, name string) (list []*part.Base) {
		for _, p := range l.Parts {
			list = append(list, slices.DeleteFunc(modulesOf(p), func(b *part.Base) bool { return b.Name != name })...)
		}
		return list
	})
}

func (l partList) where(keep func(*part.Part) bool) (list []*part.Part) {
	for _, p := range l.Parts {
		if keep(p) {
			list = append(list, p)
		}
	}
	return list
}

func (l partList) inStage(stage int) []*part.Part {
	return l.where(func(p *part.Part) bool { return firingStage(p) == stage })
}

func (l partList) inDecoupleStage(stage int) []*part.Part {
	known := dropStages{}
	return l.where(func(p *part.Part) bool { return known.of(p) == stage })
}
