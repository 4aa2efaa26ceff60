package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Sheet is a draft's drawing and figures.
type Sheet struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"` // grows with every edit, undo and redo
	*inspect.Drawing
	DryMass        float64  `json:"dryMass"`
	Cost           float64  `json:"cost"`
	DeltaV         float64  `json:"deltaV"` // in vacuum
	SeaLevelDeltaV float64  `json:"seaLevelDeltaV"`
	Body           string   `json:"body"`   // whose surface gives the weight and the air
	Stages         []Stage  `json:"stages"` // first fired first
	Nodes          []Node   `json:"nodes"`
	Notes          []string `json:"notes"`
	Undo           int      `json:"undo"` // edits that can be undone
	Redo           int      `json:"redo"`
	Changed        []string `json:"changed"` // the parts that the last edit made or acted on
}

// Stage is what one stage fires, and what it achieves: in vacuum, unless the name says otherwise.
type Stage struct {
	part.StageBurn
	TWR              float64  `json:"twr"`
	SeaLevelTWR      float64  `json:"seaLevelTwr"`
	SeaLevelDeltaV   float64  `json:"seaLevelDeltaV"`
	SeaLevelBurnTime float64  `json:"seaLevelBurnTime"`
	Parts            []string `json:"parts"`
}

// Node is a free stack node.
type Node struct {
	Part     string     `json:"part"`
	ID       string     `json:"id"`
	Position [3]float64 `json:"position"`
}

func (d *draft) survey(b *part.Blueprint) (*Sheet, error) {
	a, err := part.Build(b, part.Editor)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	s := &Sheet{
		ID: d.id, Drawing: inspect.Draw(a), Body: d.home.Name,
		Stages: []Stage{}, Nodes: []Node{}, Notes: append(notes(a, b), d.warnings...), Changed: []string{},
	}
	if s.Arrows = s.Arrows[:0]; b.Hangar {
		s.Type = "aircraft"
	}
	t := newTree(b)
	// An assembly's frame is its reference part's, but a draft is drawn the way up that it is built.
	reference := t.part(a.Reference.ID)
	s.Center = geom.Pose{Pos: reference.Pos, Rot: reference.Rot}.Point(a.Mass.Center).Array()
	for i, p := range a.Parts {
		placed := &b.Parts[i]
		s.Parts[i].Place(placed)
		s.DryMass, s.Cost = s.DryMass+p.DryMass(), s.Cost+p.Cost()
		if p.Stage >= 0 && p.StagingEvent() != nil {
			stage := s.stage(p.Stage)
			stage.Parts = append(stage.Parts, p.ID)
		}
		for _, n := range placed.AttachNodes() {
			if n.Placed() && t.occupant(placed, n.ID) == "" {
				s.Nodes = append(s.Nodes, Node{p.ID, n.ID, placed.Point(n.Pos).Array()})
			}
		}
	}
	if err := s.burn(a, d.home); err != nil {
		s.Notes = append(s.Notes, err.Error()+".") // the craft can still be edited into shape
	}
	return s, nil
}

func (s *Sheet) stage(number int) *Stage {
	i, found := slices.BinarySearchFunc(s.Stages, number, func(s Stage, n int) int { return cmp.Compare(n, s.Stage) })
	if !found {
		s.Stages = slices.Insert(s.Stages, i, Stage{StageBurn: part.StageBurn{Stage: number}, Parts: []string{}})
	}
	return &s.Stages[i]
}

// burn fills in the stages' figures.
func (s *Sheet) burn(a *part.Assembly, home *body.Body) error {
	gravity := home.Mu / (home.Radius * home.Radius)
	burns, err := a.DeltaV(body.Vacuum())
	for _, burn := range burns {
		stage := s.stage(burn.Stage)
		stage.StageBurn, stage.TWR = burn, burn.Thrust/burn.StartMass/gravity
		s.DeltaV += burn.DeltaV
	}
	if err != nil || home.Air == nil {
		return err
	}
	burns, err = a.DeltaV(home.Air.Sample(0))
	for _, burn := range burns {
		stage := s.stage(burn.Stage)
		stage.SeaLevelTWR, stage.SeaLevelDeltaV = burn.Thrust/burn.StartMass/gravity, burn.DeltaV
		stage.SeaLevelBurnTime = burn.BurnTime
		s.SeaLevelDeltaV += burn.DeltaV
	}
	return err
}

// notes tells of what would surprise someone who flew the craft.
func notes(a *part.Assembly, b *part.Blueprint) []string {
	list := []string{}
	if !a.HasCommander() {
		list = append(list, "It has no command module, so it will not answer to the controls.")
	}
	var idle []string
	for _, p := range a.Parts {
		if p.Stage < 0 && p.StagingEvent() != nil {
			idle = append(idle, p.ID)
		}
	}
	if idle != nil {
		list = append(list, "In no stage: "+some(idle)+".")
	}
	list = append(list, orderNotes(b)...)
	return append(list, unsimulatedNotes(gamedata.Unsimulated(b))...)
}

// unsimulatedNotes names decouplers first, since a craft does not come apart without them.
func unsimulatedNotes(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	var decouplers, rest []string
	for _, name := range names {
		if gamedata.LikelyAlias(name) != "" {
			decouplers = append(decouplers, name)
		} else {
			rest = append(rest, name)
		}
	}
	list := []string{"Kept but not simulated: " + some(slices.Concat(decouplers, rest)) + "."}
	for _, name := range decouplers[:min(len(decouplers), mostNames)] {
		list = append(list, fmt.Sprintf(`If %s is a decoupler, start Gantry with --set "module.alias=%[1]s %s".`, name, gamedata.LikelyAlias(name)))
	}
	return list
}

// mostNames is how many names a note spells out.
const mostNames = 6

func some(names []string) string {
	if len(names) > mostNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames], ", "), len(names)-mostNames)
	}
	return strings.Join(names, ", ")
}
