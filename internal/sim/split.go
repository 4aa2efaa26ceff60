package sim

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// stage presses the stage button.
func (v *Vessel) stage() {
	if v.FireStage() {
		v.logf("Stage %d", v.Stage)
	}
}

// split carries out a vessel's broken joints and destroyed parts. Every piece goes on with the
// motion that it had as part of the whole, plus its decouplers' push, so momentum is conserved.
func (w *World) split(v *Vessel) {
	if v.locate(); v.car != nil {
		defer v.refit()
	}
	whole, center, before := v.Rigid, v.Mass.Center, v.Parts
	pieces := v.Separate()
	var largest *part.Part
	for _, p := range before {
		if p.Assembly == nil {
			if delete(w.parts, p.ID); largest == nil || p.Shape.Size.Len() > largest.Shape.Size.Len() {
				largest = p
			}
		}
	}
	if largest != nil {
		w.blast(v, center, largest)
	}
	if pieces == nil {
		wreck := new(motion.Free) // its signals go on showing the place
		v.Flight.Output, v.pilot, v.PilotName, v.Mass, v.Gust, v.motion = part.Output{}, nil, "", part.Mass{}, geom.Vec{}, wreck
		v.Flight.Input, v.SAS = control.Controls{}, control.Assist{}
		wreck.Park(&v.Rigid, w.Time())
		if !v.Debris {
			v.logf("%s is destroyed", v.Name)
		}
		return
	}
	old := v.motion
	for i, piece := range pieces {
		to := v
		if i > 0 {
			to = w.newPiece(v, piece.Assembly)
		}
		to.Rigid = whole.Piece(center, &piece)
		to.motion, to.Calm, to.SAS, to.sun = old.Fork(&to.Rigid, w.Time()), false, control.Assist{}, sunlight{}
		if i > 0 {
			to.Aloft, to.Launched = v.Aloft, w.Time()-v.MissionTime()
			w.enter(to)
		}
	}
}

func (w *World) newPiece(from *Vessel, a *part.Assembly) *Vessel {
	v := &Vessel{}
	base, _, _ := strings.Cut(from.ID, "~")
	former := ""
	if was := a.Reference.Former; was != nil {
		v.ID, former, a.Reference.Former = was.ID, was.Name, nil
	}
	for v.ID == "" || w.byID[v.ID] != nil {
		w.Pieces++
		v.ID = base + "~" + strconv.Itoa(w.Pieces)
	}
	v.Controls, v.Debris = control.Controls{Throttle: from.Controls.Throttle, Groups: from.Controls.Groups &^ control.SAS}, !a.HasCommander()
	suffix := " probe"
	if v.Debris {
		suffix = " debris"
	}
	a.Name = cmp.Or(former, strings.TrimSuffix(strings.TrimSuffix(a.Name, " debris"), " probe")+suffix)
	return v
}
