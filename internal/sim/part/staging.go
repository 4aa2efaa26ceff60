package part

import "github.com/gantry-sim/gantry/internal/sim/control"

// planStages finds the next stage, and for each part the stage in which it leaves the reference part.
func (a *Assembly) planStages() {
	a.nextStage, a.nextDrops = -1, false
	cuts := map[*Part]int{} // by joint: one more than the first stage that breaks it
	for _, p := range a.Parts {
		if p.Stage >= a.Stage || p.Stage < 0 || p.StagingEvent() == nil {
			continue
		}
		a.nextStage = max(a.nextStage, p.Stage)
		for _, m := range p.Modules {
			if s, ok := m.(Separator); ok && m.Common().stagingEvent() != nil {
				for _, joint := range s.Joints() {
					cuts[joint] = max(cuts[joint], p.Stage+1)
				}
			}
		}
	}
	a.Reference.walk(func(p, from *Part) {
		switch {
		case from == nil:
			p.leaves = -1
		case p.Parent == from:
			p.leaves = max(from.leaves, int32(cuts[p]-1))
		default:
			p.leaves = max(from.leaves, int32(cuts[from]-1))
		}
		a.nextDrops = a.nextDrops || p.leaves >= 0 && p.Leaves() == a.nextStage
	})
}

// NextStage is the highest stage that still has something to fire, or −1.
func (a *Assembly) NextStage() int { return a.nextStage }

// FireStage activates the parts of the next stage and fires their staging events. Joints that
// they break part at the next Separate. It reports whether a stage was left.
func (a *Assembly) FireStage() bool {
	if a.nextStage < 0 {
		a.Stage = 0
		return false
	}
	a.Stage = a.nextStage
	for _, p := range a.Parts {
		if p.Stage != a.Stage {
			continue
		}
		p.Activate()
		for _, m := range p.Modules {
			for _, e := range m.Common().events {
				if m.Common().Staged && e.stages() {
					m.Common().Fire(e)
				}
			}
		}
	}
	a.FireGroup(control.Stage)
	a.plumb()
	return true
}

// Burning reports whether any engine is lit and has propellant.
func (a *Assembly) Burning() bool {
	for _, e := range a.Propulsors {
		if e.Burning() {
			return true
		}
	}
	return false
}

// StageIsDue applies the staging rule of delta-v and the autopilot: stage when no engine burns, or
// as soon as the next stage would drop some part, but no burning engine and no tank that one can
// still draw on.
func (a *Assembly) StageIsDue() bool {
	if a.nextStage < 0 {
		return false
	}
	for _, e := range a.Propulsors {
		if !e.Burning() {
			continue
		}
		if !a.nextDrops || e.Common().Part.Leaves() == a.nextStage {
			return false
		}
		for _, t := range e.Taps() {
			if t.Def.Density > 0 && t.DrawsOn(a.nextStage) {
				return false
			}
		}
	}
	return true
}

// FullThrust is the push of the burning engines at full throttle in the present air, in N.
func (a *Assembly) FullThrust() (thrust float64) {
	for _, e := range a.Propulsors {
		if e.Burning() {
			thrust += e.FullThrust()
		}
	}
	return thrust
}

// Fuelled reports whether any engine is lit and carries propellant, even if it lacks air or charge for now.
func (a *Assembly) Fuelled() bool {
	was := a.Flight.Estimating
	a.Flight.Estimating = true
	fuelled := a.Burning()
	a.Flight.Estimating = was
	return fuelled
}
