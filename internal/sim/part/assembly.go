package part

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Assembly is a tree of parts. It knows nothing of orbits: a vessel is an assembly and a motion.
// Its frame is that of its reference part.
type Assembly struct {
	Name  string
	Parts []*Part
	// Reference is the part that it is flown from: the first with a Commander, or else the root, until another takes control.
	Reference *Part
	// Stage is the stage that fired last. The highest fires first.
	Stage  int
	Flight Flight
	Mass   Mass
	Notes  []Note // for whoever runs the assembly to collect

	layout
	Layouts   int     // how often the tables have been made
	unweighed float64 // kg that has moved since the centre and inertia were worked out
	building  bool    // it is being laid out for the first time
	heatOwed  float64 // s since heat was last stepped
	breaks    []breakage
	doomed    []*Part
	home      *Part // the reference before another first took control
	reshaped  bool  // its frame or dry mass has changed, which takes a Separate
}

// TagModule is where the game's crafts keep a part's tag, for kOS and kRPC.
const TagModule = "KOSNameTag"

// Build makes an assembly from a blueprint and starts its modules.
func Build(b *Blueprint, state StartState) (*Assembly, error) { return BuildIn(new(Rack), b, state) }

// BuildIn is Build with the rack that its plug-in modules run in.
func BuildIn(rack *Rack, b *Blueprint, state StartState) (*Assembly, error) {
	a, err := assemble(b, rack)
	if err != nil {
		return nil, err
	}
	a.rebase()
	for _, p := range a.Parts {
		if m := p.Module(TagModule); m != nil && p.Tag == "" {
			p.Tag = m.Common().kept.Get("nameTag")
		}
		if p.Active = p.StagingEvent() == nil; !p.Active {
			a.Stage = max(a.Stage, p.Stage+1)
		}
		if p.Def.Physicsless == 1 && p.Parent != nil && len(p.Tanks) == 0 && roles[Separator](p) == nil {
			p.MassShift = p.Rot.Unrotate(p.Parent.massCenter().Sub(p.massCenter())).Mul(p.Mirror)
		}
	}
	a.building = true
	a.start(state)
	a.building = false
	return a, nil
}

// assemble makes and joins the parts, and proves that they form one tree.
func assemble(b *Blueprint, rack *Rack) (*Assembly, error) {
	if len(b.Parts) == 0 || len(b.Parts) > MaxParts {
		return nil, cfg.Errorf(b.Source, "a craft needs from 1 to %d parts; this has %d", MaxParts, len(b.Parts))
	}
	a := &Assembly{Name: b.Name, Parts: make([]*Part, 0, len(b.Parts))}
	parts := make([]Part, len(b.Parts)) // side by side, for the cache
	byID := make(map[string]*Part, len(b.Parts))
	for i := range b.Parts {
		p := &parts[i]
		if err := p.load(&b.Parts[i], rack); err != nil {
			return nil, err
		}
		if err := p.check(); err != nil {
			return nil, err
		}
		if other := byID[p.ID]; other != nil {
			return nil, cfg.Errorf(p.Source, "the id %q is already used at line %d", p.ID, other.Source.Line)
		}
		p.Assembly, byID[p.ID], a.Parts = a, p, append(a.Parts, p)
	}
	var root *Part
	for _, p := range a.Parts {
		p.Target = byID[p.TargetID]
		switch p.Parent = byID[p.ParentID]; {
		case p.Parent != nil:
			p.Parent.Children = append(p.Parent.Children, p)
		case p.ParentID != "":
			return nil, cfg.Errorf(p.Source, "part %q is joined to %q, which is not in the craft", p.ID, p.ParentID)
		case root != nil:
			return nil, cfg.Errorf(p.Source, "parts %q and %q are not joined: a craft must be in one piece", root.ID, p.ID)
		default:
			root = p
		}
	}
	if err := a.checkTree(root); err != nil {
		return nil, err
	}
	a.chooseReference()
	return a, nil
}

func (p *Part) check() error {
	if p.DryMass() < 0 || p.DryMass() > 1e15 {
		return cfg.Errorf(p.Source, "part %q has a dry mass of %g kg", p.ID, p.DryMass())
	}
	sound := p.Pos.Len() <= MaxSize && p.MassShift.Len() <= MaxSize && p.Mirror.Abs() == geom.V(1, 1, 1) && p.Rot.IsUnit()
	if !sound || slices.ContainsFunc(p.Nodes, func(n AttachNode) bool { return n.Pos.Len() > MaxSize }) {
		return cfg.Errorf(p.Source, "part %q lies over %g m away, or its rotation or mirroring is not valid", p.ID, MaxSize)
	}
	return nil
}

// checkTree finds parts that the root does not reach. Each has a parent, so they lead to a cycle.
func (a *Assembly) checkTree(root *Part) error {
	reached := make(map[*Part]bool, len(a.Parts))
	if root != nil {
		root.walk(func(p, _ *Part) { reached[p] = true })
	}
	for _, p := range a.Parts {
		if reached[p] {
			continue
		}
		for ; !reached[p]; p = p.Parent {
			reached[p] = true
		}
		return cfg.Errorf(p.Source, "the craft has a cycle: part %q is joined, through %q, back to itself; remove one link", p.ID, p.ParentID)
	}
	return nil
}

func (a *Assembly) chooseReference() {
	if a.Reference != nil && a.Reference.Assembly == a {
		return
	}
	root := a.Parts[0]
	for root.Parent != nil {
		root = root.Parent
	}
	a.Reference = nil
	root.walk(func(p, _ *Part) {
		if a.Reference == nil && roles[Commander](p) != nil || p.Former != nil && (a.Reference == nil || a.Reference.Former == nil) {
			a.Reference = p
		}
	})
	if a.Reference == nil {
		a.Reference = root
	}
}

// rebase moves the assembly's frame to its reference part, and returns the new frame as seen from the old.
func (a *Assembly) rebase() geom.Pose {
	frame := geom.Pose{Pos: a.Reference.Pos, Rot: a.Reference.Rot}
	if frame == (geom.Pose{Rot: geom.Identity()}) {
		return frame
	}
	back := frame.Inverse()
	for _, p := range a.Parts {
		pose := back.Mul(geom.Pose{Pos: p.Pos, Rot: p.Rot})
		p.Pos, p.Rot = pose.Pos, pose.Rot
	}
	a.Reference.Pos, a.Reference.Rot = geom.Vec{}, geom.Identity()
	return frame
}

func (a *Assembly) start(state StartState) {
	for _, p := range a.Parts {
		for _, m := range p.Modules { // disabled ones too, since they may be enabled later
			if h, ok := m.(starter); ok {
				h.OnStart(state)
			}
		}
	}
	a.arrange()
}

// Finish completes slow moves at once, so that a vessel that starts in flight has its gear as asked.
func (a *Assembly) Finish() {
	for _, m := range roles[finisher](a.Parts...) {
		m.OnFinish()
	}
}

// Controllable reports whether any command module is working.
func (a *Assembly) Controllable() bool {
	for _, c := range a.commanders {
		if c.InCommand() {
			return true
		}
	}
	return false
}

// Update runs every module for one tick. The tanks and Mass catch up in Settle.
func (a *Assembly) Update(dt float64) {
	a.Refresh()
	a.Flight.Output = Output{}
	for _, m := range a.updaters {
		m.Update(dt)
	}
	for _, m := range a.steppers {
		m.FixedUpdate(dt)
	}
	for _, l := range a.leaks {
		l.tap.Request(l.tank.Leak * dt)
	}
	if a.heatOwed += dt; a.heatOwed > heatStep-1e-9 {
		a.stepHeat(a.heatOwed)
		a.heatOwed = 0
	}
}

// Settle applies the resource requests of a tick of dt, and reports whether Mass has been worked
// out anew. While mass changes very slowly, only its total is kept up with every tick.
func (a *Assembly) Settle(dt float64) bool {
	moved := a.network.Settle()
	if len(a.pumps) > 0 {
		moved += a.runPumps(dt)
	}
	if moved == 0 {
		return false
	}
	if a.unweighed += moved; moved < slowChange*dt*a.Mass.Total && a.unweighed < staleMass*a.Mass.Total {
		a.Mass.Total = a.dry.mass
		for i := range a.loads {
			a.Mass.Total += tankMass(a.loads[i].tanks)
		}
		return false
	}
	a.weigh()
	return true
}

// Close runs every module's OnDestroy. The assembly must not be used afterwards.
func (a *Assembly) Close() {
	for _, p := range a.Parts {
		p.close()
	}
}

func (p *Part) close() {
	for _, h := range roles[destroyer](p) {
		h.OnDestroy()
	}
	p.unplug()
	p.Assembly = nil
}

func (p *Part) unplug() {
	for _, f := range foreigners(p) {
		f.Leave()
	}
}

// HasCommander reports whether the assembly has a command module, working or not.
func (a *Assembly) HasCommander() bool { return len(a.commanders) > 0 }

// Idle reports whether no module runs in a tick, and no tank leaks or is pumped.
func (a *Assembly) Idle() bool { return len(a.updaters)+len(a.steppers)+len(a.leaks)+len(a.pumps) == 0 }
