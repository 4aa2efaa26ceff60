package spacecenter

import (
	"iter"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// holdKey chooses tanks: those of one part, or those of a vessel by stage.
type holdKey struct {
	partID     string
	stageKey        // if there is no part
	cumulative bool // earlier stages count too
}

// hold is the class Resources.
type hold struct {
	holdKey
	parts []*part.Part // to choose from; set only when a client names the object
}

// partTank is the class Resource.
type partTank struct {
	*resource.Tank
	part *part.Part
}

type flowMode int32

// flowModes has kRPC's numbers.
var flowModes = map[resource.FlowMode]flowMode{resource.All: 0, resource.Stage: 1, resource.Stack: 2, resource.Own: 3}

func droppedBy(v *sim.Vessel, stage int, cumulative bool) hold {
	return hold{holdKey: holdKey{stageKey: stageKey{v.ID, stage, true}, cumulative: cumulative}}
}

func findHold(c *service.Call, key holdKey) (hold, error) {
	if key.partID != "" {
		p, err := findPart(c, key.partID)
		return hold{key, []*part.Part{p}}, err
	}
	v, err := findVessel(c, key.vesselID)
	if err != nil {
		return hold{}, err
	}
	return hold{key, v.Parts}, nil
}

// chooser returns the test of whether a part's tanks count.
func (h hold) chooser() func(*part.Part) bool {
	if h.partID != "" || h.cumulative && h.number < 0 {
		return func(*part.Part) bool { return true }
	}
	known := dropStages{}
	stageOf := known.of
	if !h.decouple {
		stages := firingStages(h.parts)
		// A tank belongs to the last stage that fires while it is still aboard.
		stageOf = func(p *part.Part) int {
			if stage := firingStage(p); stage >= 0 {
				return stage
			}
			if i, _ := slices.BinarySearch(stages, known.of(p)+1); i < len(stages) {
				return stages[i]
			}
			return -1
		}
	}
	return func(p *part.Part) bool {
		stage := stageOf(p)
		return stage == h.number || h.cumulative && stage > h.number
	}
}

// tanks yields the chosen tanks whose names pass a test. A tank with no capacity is only a pipe.
func (h hold) tanks(named func(string) bool) iter.Seq[partTank] {
	return func(yield func(partTank) bool) {
		chosen := h.chooser()
		for _, p := range h.parts {
			for i := range p.Tanks {
				if t := &p.Tanks[i]; t.Max > 0 && named(t.Def.Name) && chosen(p) && !yield(partTank{t, p}) {
					return
				}
			}
		}
	}
}

func (h hold) all() []partTank { return slices.Collect(h.tanks(func(string) bool { return true })) }

func (h hold) of(name string) iter.Seq[partTank] {
	return h.tanks(func(held string) bool { return held == name })
}

func (h hold) total(name string) (amount, capacity float64) {
	for t := range h.of(name) {
		amount, capacity = amount+t.Amount, capacity+t.Max
	}
	return amount, capacity
}

func (t partTank) enable(on bool) sim.Command {
	return partCommand(t.part, t.Def.Name+".locked", signal.Flag(!on))
}

func findResource(c *service.Call, name string) (*resource.Def, error) {
	if def := world(c).Library.Resources[name]; def != nil {
		return def, nil
	}
	return nil, service.Argument("Resource not found: none is called %q", name)
}

func (t *partTables) addResources() {
	service.NewEnum[flowMode](t.Service, "ResourceFlowMode", "Which tanks a user of a resource can draw on.", "Vessel", "Stage", "Adjacent", "None")
	t.addTanks()
	m := service.NewClass(t.Service, "Resources", "The tanks of a vessel, a stage or a part. Amounts are in the game's units.",
		func(h hold) holdKey { return h.holdKey }, findHold)
	t.vessel.Get("Resources", "All its tanks.", func(v *sim.Vessel) hold { return droppedBy(v, -1, true) })
	t.vessel.Method("ResourcesInDecoupleStage(stage, cumulative=true)",
		"The tanks that a stage drops and, if cumulative, those that are dropped before it.", droppedBy)
	t.part.Get("Resources", "Its tanks.", func(p *part.Part) hold { return hold{holdKey: holdKey{partID: p.ID}} })

	m.Get("All", "Every tank.", hold.all)
	m.Method("WithResource(name)", "The tanks of one resource.", func(h hold, name string) []partTank { return slices.Collect(h.of(name)) })
	m.Get("Names", "The resources that the tanks can hold.", func(h hold) (names []string) {
		for _, t := range h.all() {
			if !slices.Contains(names, t.Def.Name) {
				names = append(names, t.Def.Name)
			}
		}
		return names
	})
	m.Method("HasResource(name)", "Whether there is a tank for a resource, even an empty one.", func(h hold, name string) bool {
		_, capacity := h.total(name)
		return capacity > 0
	})
	m.Method("Max(name)", "How much of a resource the tanks can hold.", func(h hold, name string) float32 {
		_, capacity := h.total(name)
		return float32(capacity)
	})
	m.Method("Amount(name)", "How much of a resource the tanks hold.", func(h hold, name string) float32 {
		amount, _ := h.total(name)
		return float32(amount)
	})
	m.Static("Density(name)", "The mass of a unit of a resource, in kg.", func(c *service.Call, name string) (float32, error) {
		def, err := findResource(c, name)
		if err != nil {
			return 0, err
		}
		return float32(def.Density), nil
	})
	m.Static("FlowMode(name)", "How a resource flows.", func(c *service.Call, name string) (flowMode, error) {
		def, err := findResource(c, name)
		if err != nil {
			return 0, err
		}
		return flowModes[def.Flow], nil
	})
	m.Prop("Enabled", "Whether every tank is unlocked.",
		func(h hold) bool { return !slices.ContainsFunc(h.all(), func(t partTank) bool { return t.Locked }) },
		func(c *service.Call, h hold, on bool) error {
			var commands []sim.Command
			for _, t := range h.all() {
				if t.Locked == on {
					commands = append(commands, t.enable(on))
				}
			}
			return carryOut(c, commands)
		})
}

func (t *partTables) addTanks() {
	type key struct{ part, resource string }
	m := service.NewClass(t.Service, "Resource", "One part's tank of one resource.",
		func(t partTank) key { return key{t.part.ID, t.Def.Name} },
		func(c *service.Call, k key) (partTank, error) {
			p, err := findPart(c, k.part)
			if err != nil {
				return partTank{}, err
			}
			if tank := p.Tank(k.resource); tank != nil {
				return partTank{tank, p}, nil
			}
			return partTank{}, service.InvalidOperation("part %s no longer has a tank of %s", k.part, k.resource)
		})
	m.Get("Name", "The resource's name.", func(t partTank) string { return t.Def.Name })
	m.Get("Part", "The part that it is in.", func(t partTank) *part.Part { return t.part })
	m.Get("Max", "How much it can hold.", func(t partTank) float32 { return float32(t.Max) })
	m.Get("Amount", "How much it holds.", func(t partTank) float32 { return float32(t.Amount) })
	m.Get("Density", "The mass of a unit, in kg.", func(t partTank) float32 { return float32(t.Def.Density) })
	m.Get("FlowMode", "How the resource flows.", func(t partTank) flowMode { return flowModes[t.Def.Flow] })
	m.Prop("Enabled", "Whether it is unlocked.", func(t partTank) bool { return !t.Locked },
		func(c *service.Call, t partTank, on bool) error { return c.Do(t.enable(on)) })
}
