package spacecenter

import (
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func partIsGone(id string) error { return service.InvalidOperation("part %s no longer exists", id) }

func findPart(c *service.Call, id string) (*part.Part, error) {
	p, _ := world(c).Part(id)
	if p == nil {
		return nil, partIsGone(id)
	}
	return p, nil
}

// carrier is the vessel that a part is on.
func carrier(p *part.Part) *sim.Vessel { return p.Flight().Place.(*sim.Vessel) }

// gameName is a part's name as the game shows it, with a dot for each underscore.
func gameName(p *part.Part) string { return strings.ReplaceAll(p.Def.Name, "_", ".") }

func (t *partTables) addPart() {
	m := service.NewClass(t.Service, "Part", "One part of a vessel. It stays the same object through staging and docking.",
		func(p *part.Part) string { return p.ID }, findPart)
	t.part = m

	m.Get("Name", "Its name in its part file.", gameName)
	m.Get("Title", "Its name for people.", func(p *part.Part) string { return p.Def.Title })
	m.Prop("Tag", "Your own name for it.", func(p *part.Part) string { return p.Tag },
		func(c *service.Call, p *part.Part, tag string) error {
			return c.Do(partCommand(p, "tag", signal.Str(tag)))
		})
	m.Get("Cost", "Its price in its part file.", func(p *part.Part) float64 { return p.Def.Cost })
	m.Get("CrewCapacity", "How many seats it has.", func(p *part.Part) int { return p.Def.Seats })
	m.Get("Vessel", "The vessel that it is on.", carrier)
	m.Get("Parent?", "The part that it hangs from, or null for the root.", func(p *part.Part) *part.Part { return p.Parent })
	m.Get("Children", "The parts that hang from it.", func(p *part.Part) []*part.Part { return p.Children })
	m.Get("AxiallyAttached", "Whether a stack node joins it to its parent.", func(p *part.Part) bool { return p.Parent != nil && p.Node != "" })
	m.Get("RadiallyAttached", "Whether it is on its parent's surface.", func(p *part.Part) bool { return p.Parent != nil && p.Node == "" })
	m.Get("Stage", "The stage that fires it, or -1.", firingStage)
	m.Get("DecoupleStage", "The stage that drops it, or -1.", func(p *part.Part) int { return dropStages{}.of(p) })

	m.Get("Massless", "Whether its mass counts as its parent's or, for a launch clamp, not at all.", massless)
	m.Get("Mass", "In kg, with its tanks' contents and its massless children.", func(p *part.Part) float64 { return ownMass(p, (*part.Part).Mass) })
	m.Get("DryMass", "In kg, with its massless children.", func(p *part.Part) float64 { return ownMass(p, (*part.Part).DryMass) })
	m.Get("Shielded", "False: in Gantry no part shields another from the air.", func(*part.Part) bool { return false })
	m.Get("DynamicPressure", "In Pa.", func(p *part.Part) float32 {
		v := carrier(p)
		return float32(v.Air.Density * v.Airspeed.Dot(v.Airspeed) / 2)
	})
	m.Get("ImpactTolerance", "The speed of the hardest knock that it survives, in m/s.", func(p *part.Part) float64 { return p.Def.CrashTolerance })
	m.Get("Temperature", "Inside, in K.", func(p *part.Part) float64 { return p.Temperature })
	m.Get("SkinTemperature", "In K.", func(p *part.Part) float64 { return p.Skin })
	m.Get("MaxTemperature", "The most that its inside survives, in K.", func(p *part.Part) float64 { return p.Def.MaxTemp })
	m.Get("MaxSkinTemperature", "The most that its skin survives, in K.", func(p *part.Part) float64 { return p.Def.SkinMaxTemp })
	// kRPC divides the game's kJ/K by 1000.
	m.Get("ThermalMass", "The heat capacity of its inside and contents, in MJ/K.", func(p *part.Part) float32 { return float32(p.HeatCapacity() / 1e6) })
	m.Get("ThermalSkinMass", "The heat capacity of its skin, in MJ/K.", func(p *part.Part) float32 { return float32(p.SkinHeatCapacity() / 1e6) })
	m.Get("ThermalResourceMass", "The heat capacity of its contents, in MJ/K.", func(p *part.Part) float32 {
		return float32(p.HeatCapacity() / 1e6 * (p.Mass() - p.DryMass()) / max(p.Mass(), 1e-9))
	})

	m.Get("Crossfeed", "Whether resources flow through it.", (*part.Part).Crossfeeds)
	m.Get("IsFuelLine", "Whether it is a fuel line.", isFuelLine)
	m.Get("FuelLinesFrom", "The parts that feed it by fuel lines.", func(p *part.Part) ([]*part.Part, error) {
		return piped(p, func(line *part.Part) (near, far *part.Part) { return line.Target, line.Parent })
	})
	m.Get("FuelLinesTo", "The parts that it feeds by fuel lines.", func(p *part.Part) ([]*part.Part, error) {
		return piped(p, func(line *part.Part) (near, far *part.Part) { return line.Parent, line.Target })
	})
	t.addHighlights()
}

// addHighlights keeps what scripts set, so that those which mark parts for the eye still run.
func (t *partTables) addHighlights() {
	const doc = "Kept for scripts to read back; no picture shows it."
	lit, colours := map[string]*service.Client{}, map[string][3]float64{}
	light := func(c *service.Call, p *part.Part, on bool) {
		if delete(lit, p.ID); on {
			lit[p.ID] = c.Client
			c.Client.OnLeave(&lit, func(c *service.Call) {
				maps.DeleteFunc(lit, func(_ string, by *service.Client) bool { return by == c.Client })
			})
		}
	}
	t.part.Prop("Highlighted", doc, func(p *part.Part) bool { return lit[p.ID] != nil }, light)
	t.part.Prop("Glow", "Sets Highlighted.", nil, light)
	t.part.Prop("HighlightColor", doc,
		func(p *part.Part) [3]float64 {
			if colour, ok := colours[p.ID]; ok {
				return colour
			}
			return [3]float64{0, 1, 0}
		},
		func(p *part.Part, colour [3]float64) { colours[p.ID] = colour })
}

func physicsless(p *part.Part) bool { return p.Def.Physicsless == 1 && p.Parent != nil }

func massless(p *part.Part) bool { return physicsless(p) || firstModule[*module.Clamp](p) != nil }

// ownMass is a part's mass as the game counts it: a physicsless part's belongs to its parent.
func ownMass(p *part.Part, mass func(*part.Part) float64) (kg float64) {
	if massless(p) {
		return 0
	}
	for queue := []*part.Part{p}; len(queue) > 0; queue = queue[1:] {
		kg += mass(queue[0])
		for _, child := range queue[0].Children {
			if physicsless(child) {
				queue = append(queue, child)
			}
		}
	}
	return kg
}

// flownMass leaves launch clamps out, as kRPC does, so that a script on the pad sees what will lift off.
// A craft that starts aloft carries its clamps, and there they count.
func flownMass(v *sim.Vessel, mass func(*part.Part) float64) float32 {
	var kg float64
	for _, p := range v.Parts {
		if !v.Landed || firstModule[*module.Clamp](p) == nil {
			kg += mass(p)
		}
	}
	return float32(kg)
}

func isFuelLine(p *part.Part) bool { return firstModule[*module.FuelLine](p) != nil }

// piped returns the far ends of the fuel lines whose near end is p.
func piped(p *part.Part, ends func(line *part.Part) (near, far *part.Part)) (list []*part.Part, _ error) {
	if isFuelLine(p) {
		return nil, service.InvalidOperation("Part is a fuel line; ask the parts at its ends")
	}
	for _, line := range p.Assembly.Parts {
		if near, far := ends(line); near == p && far != nil && isFuelLine(line) {
			list = append(list, far)
		}
	}
	return list, nil
}

// firingStage is −1 for a part with nothing to stage, whatever its craft says. As in the game, a docking
// port has a stage even while its staging is switched off.
func firingStage(p *part.Part) int {
	if p.StagingEvent() == nil && firstModule[*module.DockingPort](p) == nil {
		return -1
	}
	return p.Stage
}

// dropStages finds and remembers decouple stages by kRPC's rule: the highest stage of any decoupler or
// clamp that cuts the way from a part to the root. The core's own plan differs: it goes by the
// reference part, and counts docking ports and only the stages that are still to fire.
type dropStages map[*part.Part]int

func (known dropStages) of(p *part.Part) int {
	if p == nil {
		return -1
	}
	stage, ok := known[p]
	if !ok {
		stage = max(known.of(p.Parent), cutStage(p))
		known[p] = stage
	}
	return stage
}

// cutStage is the stage that breaks the joint between a part and its parent, or −1.
func cutStage(p *part.Part) int {
	cuts := func(owner *part.Part) bool {
		d := firstModule[*module.Decoupler](owner)
		return d != nil && d.Enabled && (d.Omni || slices.Contains(d.Joints(), p))
	}
	switch {
	case p.Stage >= 0 && (firstModule[*module.Clamp](p) != nil || cuts(p)):
		return p.Stage
	case p.Parent != nil && cuts(p.Parent):
		return p.Parent.Stage
	}
	return -1
}
