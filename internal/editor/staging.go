package editor

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// role is what a part does when it is staged, as far as that decides its place in the order.
type role int

const (
	other role = iota
	engine
	parachute
	clamp
)

// roleOf goes by the modules, not by the part's kind, since a pod may have a parachute of its own.
func roleOf(def *part.Def) role {
	has := func(word string) bool {
		return slices.ContainsFunc(def.Modules, func(m *cfg.Node) bool { return strings.Contains(m.Get("name"), word) })
	}
	switch {
	case has("Engine"):
		return engine
	case has("Parachute"), has("RealChute"):
		return parachute
	case has("LaunchClamp"):
		return clamp
	}
	return other
}

// staged lists the parts that some stage fires.
func staged(parts []part.Placement) (list []*part.Placement) {
	for i := range parts {
		if p := &parts[i]; p.Stage >= 0 && p.Def.Stages {
			list = append(list, p)
		}
	}
	return list
}

// engineStages returns the first and the last stage to light an engine. Without one, they are -1 and past the highest stage.
func engineStages(parts []*part.Placement) (first, last int) {
	first, last = -1, part.MaxStage+1
	for _, p := range parts {
		if roleOf(p.Def) == engine {
			first, last = max(first, p.Stage), min(last, p.Stage)
		}
	}
	return first, last
}

// stageFor chooses a new part's stage, and may renumber the others to make room. A parachute fires last, and
// a clamp with the first engine. Anything else fires first, on its own: a rocket is built from the top down.
func (t *tree) stageFor(def *part.Def) int {
	if !def.Stages {
		return -1
	}
	parts := staged(t.Parts)
	if len(parts) == 0 {
		return 0
	}
	first, last := 0, part.MaxStage
	for _, p := range parts {
		first, last = max(first, p.Stage), min(last, p.Stage)
	}
	switch roleOf(def) {
	case clamp:
		if lit, _ := engineStages(parts); lit >= 0 {
			return lit
		}
	case parachute:
		if !slices.ContainsFunc(parts, func(p *part.Placement) bool { return p.Stage == last && roleOf(p.Def) != parachute }) {
			return last
		}
		if last == 0 {
			freeStageZero(parts)
		}
		return max(last-1, 0)
	}
	return min(first+1, part.MaxStage)
}

// freeStageZero moves the stages up by one, as far as the first number that is not in use.
func freeStageZero(parts []*part.Placement) {
	used, gap := map[int]bool{}, 0
	for _, p := range parts {
		used[p.Stage] = true
	}
	for used[gap] && gap < part.MaxStage {
		gap++
	}
	for _, p := range parts {
		if p.Stage < gap {
			p.Stage++
		}
	}
}

// orderNotes tells of parachutes and clamps that fire too soon.
func orderNotes(b *part.Blueprint) (list []string) {
	parts := staged(b.Parts)
	first, last := engineStages(parts)
	var parachutes, clamps []string
	for _, p := range parts {
		if r := roleOf(p.Def); r == parachute && p.Stage > last {
			parachutes = append(parachutes, p.ID)
		} else if r == clamp && p.Stage > first {
			clamps = append(clamps, p.ID)
		}
	}
	if parachutes != nil {
		list = append(list, "A parachute fires before an engine: "+some(parachutes)+".")
	}
	if clamps != nil {
		list = append(list, "A clamp lets go before any engine is lit: "+some(clamps)+".")
	}
	return list
}
