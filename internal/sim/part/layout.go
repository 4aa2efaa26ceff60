package part

import (
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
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
	Radius     float64 // of a ball round the origin that holds every part, in m

	updaters   []updater
	steppers   []stepper
	systems    []any
	commanders []Commander
	powered    []*Part // those with engines
	dry        moments
	loads      []load
	tanks      map[*resource.Def][]*resource.Tank
	network    *resource.Network
	leaks      []leak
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

func (a *Assembly) arrange() {
	a.layout = layout{SASLevel: -1, tanks: map[*resource.Def][]*resource.Tank{}}
	for i, p := range a.Parts {
		p.index = i
		a.Radius = max(a.Radius, p.Point(p.Shape.Center).Len()+p.Shape.Size.Len()/2)
		if roles[Propulsor](p) != nil {
			a.powered = append(a.powered, p)
		}
		for k := range p.Tanks {
			a.tanks[p.Tanks[k].Def] = append(a.tanks[p.Tanks[k].Def], &p.Tanks[k])
		}
	}
	a.AirLoads, a.Propulsors, a.commanders = roles[AirLoad](a.Parts...), roles[Propulsor](a.Parts...), roles[Commander](a.Parts...)
	a.Ports = roles[Port](a.Parts...)
	a.Anchored = roles[Anchor](a.Parts...) != nil
	for _, s := range roles[Stabilizer](a.Parts...) {
		a.SASLevel = max(a.SASLevel, s.SASLevel())
	}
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

// sumHull adds up the parts' drag cubes, less the area that stack joints hide.
func (a *Assembly) sumHull() {
	whole := make([][6]aero.Face, len(a.Parts))
	for i, p := range a.Parts {
		if whole[i] = p.Shape.faces(); len(p.Def.Cubes) > 0 {
			whole[i] = p.Def.Cubes[0].Faces
		}
	}
	open := slices.Clone(whole)
	for i, p := range a.Parts {
		if p.Parent == nil || p.Node == "" {
			continue
		}
		_, outward := p.Joint()
		k, mine, theirs := p.Parent.index, aero.FaceToward(p.Rot.Unrotate(outward.Neg())), aero.FaceToward(p.Parent.Rot.Unrotate(outward))
		hidden := min(whole[i][mine].Area, whole[k][theirs].Area)
		open[i][mine].Area = max(0, open[i][mine].Area-hidden)
		open[k][theirs].Area = max(0, open[k][theirs].Area-hidden)
	}
	a.layHeat(open)
	for i, p := range a.Parts {
		if !strings.EqualFold(p.Def.DragModel, "none") {
			a.Hull.Add(&open[i], p.Rot, p.Point(p.Shape.Center.Add(p.Def.DragOffset)))
		}
	}
}

// Joint returns where p meets its parent, and the direction from the parent's side to p's.
func (p *Part) Joint() (at, outward geom.Vec) {
	apart := p.Point(p.Shape.Center).Sub(p.Parent.Point(p.Parent.Shape.Center))
	if p.Node == "" {
		at, outward = p.Point(p.Def.Surface.Pos), apart.Across(p.Parent.Direction(geom.V(1, 0, 0)))
	} else if n := FindNode(p.Parent.AttachNodes(), p.ParentNode); n != nil && n.Placed() {
		at, outward = p.Parent.Point(n.Pos), p.Parent.Direction(n.Dir)
		// Old parts have nodes that point inward, which the game once ignored.
		outward = outward.Scale(math.Copysign(1, outward.Dot(apart)))
	} else {
		at, outward = p.Pos, apart
	}
	if outward.Len() < 1e-6 {
		return at, p.Parent.Direction(geom.V(math.Copysign(1, apart.X), 0, 0))
	}
	return at, outward.Unit()
}

// Replumb has the flow network made again before it is next used. Call it after changing a tank,
// a priority or crossfeed.
func (a *Assembly) Replumb() { a.stale = true }

// Rearrange has the whole layout made again before the next tick. Call it after enabling or
// disabling a module.
func (a *Assembly) Rearrange() { a.outdated = true }

// Refresh does now what Replumb or Rearrange asked for.
func (a *Assembly) Refresh() {
	if a.outdated {
		a.arrange()
	} else if a.stale {
		a.weigh()
		a.plumb()
	}
}

// stagePriority is the flow priority that a part gains for each stage earlier that it is dropped.
const stagePriority = 10

func (a *Assembly) plumb() {
	a.planStages()
	nodes := make([]resource.Node, len(a.Parts))
	var joints, lines []resource.Link
	a.leaks = nil
	for i, p := range a.Parts {
		nodes[i] = resource.Node{
			Tanks: p.Tanks, Taps: a.withLeaks(p), Crossfeed: p.Def.Crossfeed,
			Priority: stagePriority*(p.leaves+1) + p.Priority, Leaves: p.leaves,
		}
		for _, v := range roles[Valve](p) {
			nodes[i].Crossfeed = v.Crossfeed()
		}
		if p.Parent == nil {
			continue
		}
		if !p.seals(p.Node) && !p.Parent.seals(p.ParentNode) {
			joints = append(joints, resource.Link{From: p.Parent.index, To: i})
		}
		if p.Target != nil && roles[Conduit](p) != nil {
			lines = append(lines, resource.Link{From: p.Parent.index, To: p.Target.index})
		}
	}
	a.network, a.stale = resource.NewNetwork(nodes, joints, lines), false
}

func (p *Part) seals(node string) bool {
	return p.Def.NoCrossfeedKey != "" && strings.Contains(node, p.Def.NoCrossfeedKey)
}
