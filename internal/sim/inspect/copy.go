package inspect

import (
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Copy is what an editor needs of a flying assembly. It is far cheaper to take than a snapshot.
type Copy struct {
	Blueprint part.Blueprint
	Settings  [][]Setting // for each part
}

// Setting is the value of a tank or a tweakable field, named as in a Menu.
type Setting struct {
	Name  string
	Value signal.Value
}

// Take copies an assembly's parts, their tanks and their settings.
func Take(a *part.Assembly) *Copy {
	c := &Copy{part.Blueprint{Name: a.Name, Parts: make([]part.Placement, len(a.Parts))}, make([][]Setting, len(a.Parts))}
	for i, p := range a.Parts {
		c.Blueprint.Parts[i] = p.Placement
		var list []Setting
		for _, t := range p.Tanks {
			list = append(list, Setting{t.Def.Name + ".amount", signal.Num(t.Amount)}, Setting{t.Def.Name + ".locked", signal.Flag(t.Locked)})
		}
		for _, m := range p.Modules {
			b := m.Common()
			for k, fields := 0, b.Fields(); k < len(fields); k++ {
				if f := &fields[k]; b.Simulated() && Tweakable(f) {
					list = append(list, Setting{b.Key + "." + f.Name, b.Read(f)})
				}
			}
		}
		c.Settings[i] = list
	}
	return c
}
