package part

import (
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
)

// StageBurn is what one stage achieves at full throttle. Units are SI.
type StageBurn struct {
	Stage     int     `json:"stage"`
	StartMass float64 `json:"startMass"`
	EndMass   float64 `json:"endMass"`
	Thrust    float64 `json:"thrust"` // at ignition
	BurnTime  float64 `json:"burnTime"`
	DeltaV    float64 `json:"deltaV"`
	DryMass   float64 `json:"-"` // of all that is aboard
}

const (
	probeTime = 1e-4   // s of burning that shows how fast each tank drains
	finalLeg  = 0.05   // s: a tank this near empty is finished in one step
	maxEffort = 200000 // stages × parts, since each stage lays the craft out anew
	maxLegs   = 100000
)

// DeltaV burns a copy of the assembly to the end in the given air, with the engines and flow of
// flight and the rule of StageIsDue. It returns the stages that burn, first fired first.
func (a *Assembly) DeltaV(air body.Air) ([]StageBurn, error) {
	stages, err := a.AllStages(air)
	return burning(stages), err
}

func burning(stages []StageBurn) []StageBurn {
	return slices.DeleteFunc(stages, func(b StageBurn) bool { return b.BurnTime == 0 })
}

// AllStages is DeltaV with the stages that burn nothing too, starting with the present one.
func (a *Assembly) AllStages(air body.Air) ([]StageBurn, error) {
	if stages := a.stagesLeft(); stages*len(a.Parts) > maxEffort {
		return nil, fmt.Errorf("%d stages of %d parts are too many for delta-v; the limit is %d stages × parts", stages, len(a.Parts), maxEffort)
	}
	c, err := a.Clone()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	rack := c.Parts[0].rack
	before := rack.Failure()
	burns := c.burnAll(air)
	if err := rack.Failure(); before == nil && err != nil {
		return nil, fmt.Errorf("delta-v cannot be worked out, since on a trial burn %w", err)
	}
	return burns, nil
}

func (a *Assembly) stagesLeft() int {
	stages := map[int]bool{}
	for _, p := range a.Parts {
		if p.Stage >= 0 && p.Stage < a.Stage {
			stages[p.Stage] = true
		}
	}
	return len(stages)
}

// BurnOut is DeltaV done to the assembly itself, which it leaves spent.
func (a *Assembly) BurnOut(air body.Air) []StageBurn { return burning(a.burnAll(air)) }

func (a *Assembly) burnAll(air body.Air) []StageBurn {
	a.Flight = Flight{Input: control.Controls{Throttle: 1}, Air: air, Estimating: true}
	burns := []StageBurn{}
	for legs := 0; ; {
		b := StageBurn{Stage: a.Stage, StartMass: a.Mass.Total, EndMass: a.Mass.Total, DryMass: a.dry.mass}
		for ; legs < maxLegs && !a.StageIsDue() && a.burnLeg(&b); legs++ {
			b.EndMass = a.Mass.Total
		}
		burns = append(burns, b)
		if !a.FireStage() {
			return burns
		}
		if a.Breaking() {
			for _, dropped := range a.Separate()[1:] {
				dropped.Close()
			}
		}
	}
}

// burnLeg burns towards the moment when the next tank runs dry, in steps that shrink as it nears,
// since the share that each tank gives can drift. It reports false if nothing burns.
func (a *Assembly) burnLeg(b *StageBurn) bool {
	times, draining := a.burn(b, probeTime)
	if !draining {
		return false
	}
	dt, parts := times*probeTime, 4.0
	if a.Flight.Varying {
		parts = 200
	}
	if dt > finalLeg {
		a.burn(b, max(dt/parts, finalLeg/2))
	} else if dt > 0 {
		a.burn(b, dt*(1+1e-6))
	}
	return true
}

func (a *Assembly) burn(b *StageBurn, dt float64) (times float64, draining bool) {
	a.Flight.Output = Output{}
	for _, e := range a.Propulsors {
		e.Burn(dt)
	}
	times, draining = a.network.Endurance()
	before, thrust := a.Mass.Total, a.Flight.Force.Len()
	if a.network.Settle() == 0 || !draining {
		return 0, false
	}
	a.weigh()
	if b.BurnTime == 0 {
		b.Thrust = thrust
	}
	b.BurnTime += dt
	gain := thrust * dt / a.Mass.Total
	if spent := (before - a.Mass.Total) / a.Mass.Total; spent > 0 {
		gain *= math.Log1p(spent) / spent
	}
	b.DeltaV += gain
	return times, true
}
