package spacecenter

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// stageKey names the parts that a stage fires or, with decouple, those that it drops.
type stageKey struct {
	vesselID string
	number   int
	decouple bool
}

// vesselStage is the class Stage.
type vesselStage struct {
	stageKey
	vessel *sim.Vessel
}

func stagesOf(v *sim.Vessel, decouple bool, numbers ...int) (list []vesselStage) {
	for _, n := range numbers {
		list = append(list, vesselStage{stageKey{v.ID, n, decouple}, v})
	}
	return list
}

func sortedSet(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// firingStages lists the stages that have something to fire, lowest first. What has fired counts as the present stage.
func firingStages(parts []*part.Part) (numbers []int) {
	for _, p := range parts {
		if p.StagingEvent() != nil && p.Stage >= 0 {
			numbers = append(numbers, min(p.Stage, p.Assembly.Stage))
		}
	}
	return sortedSet(numbers)
}

func stageAt(decouple bool) func(*sim.Vessel, int) (vesselStage, error) {
	return func(v *sim.Vessel, number int) (vesselStage, error) {
		top := -1
		for _, p := range v.Parts {
			top = max(top, 0, firingStage(p), cutStage(p))
		}
		if number < -1 || number > top {
			return vesselStage{}, service.Argument("Stage not found: %s has stages up to %d, and no %d", v.Name, top, number)
		}
		return stagesOf(v, decouple, number)[0], nil
	}
}

// burnPlace is where a trial burn is made.
type burnPlace struct {
	prefix, doc string
	air         func(*sim.Vessel) body.Air
	radius      func(*sim.Vessel) float64 // at which it is weighed
}

func groundRadius(v *sim.Vessel) float64 { return v.Body.Radius }

var burnPlaces = []burnPlace{
	{"", "in the present air", func(v *sim.Vessel) body.Air { return v.Air }, func(v *sim.Vessel) float64 { return v.Pos.Len() }},
	{"Vacuum", "in vacuum", func(*sim.Vessel) body.Air { return body.Vacuum() }, groundRadius},
	{"SeaLevel", "at the sea level of its present body", func(v *sim.Vessel) body.Air {
		if v.Body.Air == nil {
			return body.Vacuum()
		}
		return v.Body.Air.Sample(0)
	}, groundRadius},
}

const (
	// A trial burn takes about a millisecond for 30 parts, while the world waits.
	maxTrialParts = 300
	trialLife     = 0.25 // s for which streams reuse one
)

// trialBurns is a client's latest trial burn in each place.
type trialBurns struct{ last map[string]trialBurn }

type trialBurn struct {
	of     *part.Assembly
	time   float64
	stages []part.StageBurn
}

// burn returns every stage from the present one on.
func (s burnPlace) burn(c *service.Call, v *sim.Vessel) ([]part.StageBurn, error) {
	if len(v.Parts) > maxTrialParts {
		return nil, service.InvalidOperation("delta-v is worked out for up to %d parts, and %s has %d", maxTrialParts, v.Name, len(v.Parts))
	}
	own, now := service.State[trialBurns](c.Client), c.View.Time()
	if t := own.last[s.prefix]; c.Passive && t.of == v.Assembly && t.stages[0].Stage == v.Stage && math.Abs(now-t.time) < trialLife {
		return t.stages, nil
	}
	stages, err := v.AllStages(s.air(v))
	if err != nil {
		return nil, err
	}
	if own.last == nil {
		own.last = map[string]trialBurn{}
	}
	own.last[s.prefix] = trialBurn{v.Assembly, now, stages}
	return stages, nil
}

// total makes a vessel's property of the sum of a figure over its stages.
func (s burnPlace) total(figure func(part.StageBurn) float64) func(*service.Call, *sim.Vessel) (float32, error) {
	return func(c *service.Call, v *sim.Vessel) (float32, error) {
		stages, err := s.burn(c, v)
		sum := 0.0
		for _, b := range stages {
			sum += figure(b)
		}
		return float32(sum), err
	}
}

// ofStage makes a stage's property of a figure.
func (s burnPlace) ofStage(figure func(part.StageBurn) float64) func(*service.Call, vesselStage) (float32, error) {
	return func(c *service.Call, stage vesselStage) (float32, error) {
		if stage.decouple {
			return 0, service.InvalidOperation("a decouple stage has no delta-v, thrust or mass; ask StageAt(%d)", stage.number)
		}
		stages, err := s.burn(c, stage.vessel)
		if err != nil {
			return 0, err
		}
		if i := slices.IndexFunc(stages, func(b part.StageBurn) bool { return b.Stage == stage.number }); i >= 0 {
			return float32(figure(stages[i])), nil
		}
		return 0, service.InvalidOperation("stage %d of %s is over, or has nothing to fire", stage.number, stage.vessel.Name)
	}
}

func (t *partTables) addStages() {
	m := service.NewClass(t.Service, "Stage", "The parts that one stage fires, or those that it drops.",
		func(s vesselStage) stageKey { return s.stageKey },
		func(c *service.Call, key stageKey) (vesselStage, error) {
			v, err := findVessel(c, key.vesselID)
			return vesselStage{key, v}, err
		})
	t.vessel.Get("Stages", "The stages that fire something, lowest first.", func(v *sim.Vessel) []vesselStage {
		return stagesOf(v, false, firingStages(v.Parts)...)
	})
	t.vessel.Get("DecoupleStages", "The stages that drop something, lowest first, after -1 for the parts that stay.", func(v *sim.Vessel) []vesselStage {
		known, numbers := dropStages{}, []int{}
		for _, p := range v.Parts {
			numbers = append(numbers, known.of(p))
		}
		return stagesOf(v, true, sortedSet(numbers)...)
	})
	t.vessel.Method("StageAt(stage)", "What a stage fires.", stageAt(false))
	t.vessel.Method("DecoupleStageAt(stage)", "What a stage drops.", stageAt(true))

	m.Get("Number", "The highest fires first.", func(s vesselStage) int { return s.number })
	m.Get("Parts", "Its parts.", func(s vesselStage) []*part.Part {
		if s.decouple {
			return partList{s.vessel}.inDecoupleStage(s.number)
		}
		return partList{s.vessel}.inStage(s.number)
	})
	m.Method("Resources(cumulative=true)", "Its tanks and, if cumulative, those of the stages before it.", func(s vesselStage, cumulative bool) hold {
		return hold{holdKey: holdKey{stageKey: s.stageKey, cumulative: cumulative}}
	})
	t.addBurns(m)
}

func (t *partTables) addBurns(m *service.Members) {
	deltaV := func(b part.StageBurn) float64 { return b.DeltaV }
	for _, s := range burnPlaces {
		t.vessel.Get(s.prefix+"DeltaV", "Of all its stages, "+s.doc+", in m/s.", s.total(deltaV))
		m.Get(s.prefix+"DeltaV", "In m/s, "+s.doc+".", s.ofStage(deltaV))
		m.Get(s.prefix+"Thrust", "As it starts, "+s.doc+", in N.", s.ofStage(func(b part.StageBurn) float64 { return b.Thrust }))
		m.Get(s.prefix+"SpecificImpulse", "The mean over its burn, "+s.doc+", in s.", s.ofStage(func(b part.StageBurn) float64 {
			if b.EndMass >= b.StartMass {
				return 0
			}
			return b.DeltaV / (body.StandardGravity * math.Log(b.StartMass/b.EndMass))
		}))
		push := s.ofStage(func(b part.StageBurn) float64 { return b.Thrust / b.StartMass })
		m.Get(s.prefix+"TWR", "Thrust over weight as it starts, "+s.doc+".", func(c *service.Call, stage vesselStage) (float32, error) {
			acceleration, err := push(c, stage)
			r := s.radius(stage.vessel)
			return float32(float64(acceleration) * r * r / stage.vessel.Body.Mu), err
		})
	}
	here, time := burnPlaces[0], func(b part.StageBurn) float64 { return b.BurnTime }
	t.vessel.Get("BurnTime", "Of all its stages at full throttle, in s.", here.total(time))
	m.Get("BurnTime", "At full throttle, in s.", here.ofStage(time))
	m.Get("StartMass", "The vessel's as the stage starts, in kg.", here.ofStage(func(b part.StageBurn) float64 { return b.StartMass }))
	m.Get("EndMass", "The vessel's as the stage ends, in kg.", here.ofStage(func(b part.StageBurn) float64 { return b.EndMass }))
	m.Get("DryMass", "StartMass with every tank empty, in kg.", here.ofStage(func(b part.StageBurn) float64 { return b.DryMass }))
	m.Get("FuelMass", "StartMass less DryMass, in kg.", here.ofStage(func(b part.StageBurn) float64 { return max(0, b.StartMass-b.DryMass) }))
}
