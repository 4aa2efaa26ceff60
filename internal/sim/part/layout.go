package part

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// layout is the assembly compiled into flat tables. It follows from the parts alone, and is made
// again only when they change.
type layout struct {
	Hull       aero.Hull
	Wings      aero.Wings // modules add theirs in OnLayout
	AirLoads   []AirLoad
	Drags      aero.Drags // likewise
	Wheels     []*Wheel   // likewise
	Ports      []Port
	Propulsors []Propulsor
	SASLevel   int     // −1 without SAS
	Anchored   bool    // it holds a launch clamp
	Plugged    bool    // it has a plug-in's module
	Radius     float64 // of a ball round the origin that holds every part, in m

	updaters   []updater
	steppers   []stepper
	systems    []any
	commanders []Commander
	dry        moments
	loads      []load
	tanks      []*resource.Tank
	network    *resource.Network
	leaks      []leak
	pumps      []pump
	heat       []thermal
	stale      bool // the network must be made again
	outdated   bool // and so must all the rest
	nextStage  int  // −1 if none is left
	nextDrops  bool // the next stage drops a part
}

// whenActive runs a module's On… hook in place of the plain one, while its part is active.
type whenActive struct {
	part *Part
	run  func(dt float64)
}

func (w *whenActive) Update(dt float64) {
	if w.part.Active {
		w.run(dt)
	}
}

func (w *whenActive) FixedUpdate(dt float64) { w.Update(dt) }

// pilotLevel is the SAS that the crew of a pod gives, if the pod has none of its own.
const pilotLevel = 3

func (a *Assembly) arrange() {
	a.layout = layout{SASLevel: -1}
	for i, p := range a.Parts {
		p.index = int32(i)
		a.Radius = max(a.Radius, p.Point(p.Shape.Center).Len()+p.Shape.Size.Len()/2)
		for k := range p.Tanks {
			a.tanks = append(a.tanks, &p.Tanks[k])
		}
	}
	a.AirLoads, a.Propulsors, a.commanders = roles[AirLoad](a.Parts...), roles[Propulsor](a.Parts...), roles[Commander](a.Parts...)
	a.Ports = roles[Port](a.Parts...)
	a.Anchored = roles[Anchor](a.Parts...) != nil
	for _, s := range roles[Stabilizer](a.Parts...) {
		a.SASLevel = max(a.SASLevel, s.SASLevel())
	}
	for _, c := range a.commanders {
		if p := c.(Module).Common().Part; p.Def.Seats > 0 && roles[Stabilizer](p) == nil {
			a.SASLevel = max(a.SASLevel, pilotLevel)
		}
	}
	a.listBatches()
	a.listHooks()
	a.sumMass()
	a.sumHull()
	a.plumb()
	for _, h := range roles[arranger](a.Parts...) {
		h.OnLayout()
	}
	for _, w := range a.Wheels {
		a.Radius = max(a.Radius, w.Hub.Len()+w.Radius)
	}
	for _, s := range a.systems {
		if h, ok := s.(stepper); ok {
			a.steppers = append(a.steppers, h)
		}
	}
}

// System returns the assembly's one T: state that several modules share, such as a circuit. Ask
// for it in OnLayout, since each layout starts with none. If *T has a FixedUpdate, that runs every
// tick after all the modules'. A system saves nothing: its modules hold what must last.
func System[T any](a *Assembly) *T {
	for _, s := range a.systems {
		if t, ok := s.(*T); ok {
			return t
		}
	}
	t := new(T)
	a.systems = append(a.systems, t)
	return t
}

func (a *Assembly) listHooks() {
	for _, p := range a.Parts {
		for _, m := range roles[Module](p) {
			if h, ok := m.(updater); ok {
				a.updaters = append(a.updaters, h)
			}
			if h, ok := m.(activeUpdater); ok {
				a.updaters = append(a.updaters, &whenActive{p, h.OnUpdate})
			}
			if h, ok := m.(stepper); ok {
				a.steppers = append(a.steppers, h)
			}
			if h, ok := m.(activeStepper); ok {
				a.steppers = append(a.steppers, &whenActive{p, h.OnFixedUpdate})
			}
		}
	}
}
