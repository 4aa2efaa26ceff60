package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Craft is a craft's figures: SI, in vacuum.
type Craft struct {
	Name    string           `json:"name"`
	Parts   int              `json:"parts"`
	Mass    float64          `json:"mass"`
	DryMass float64          `json:"dryMass"`
	Cost    float64          `json:"cost"`
	DeltaV  float64          `json:"deltaV"`
	Stages  []part.StageBurn `json:"stages"`

	body      *body.Body
	blueprint *part.Blueprint
}

// NewCraft works out the figures. The body gives the weight for TWR, and the air for the sea-level columns.
func NewCraft(b *part.Blueprint, at *body.Body) (*Craft, error) {
	a, err := part.Build(b, part.Editor)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	c := &Craft{Name: a.Name, Parts: len(a.Parts), body: at, blueprint: b}
	for _, p := range a.Parts {
		c.Mass, c.DryMass, c.Cost = c.Mass+p.Mass(), c.DryMass+p.DryMass(), c.Cost+p.Cost()
	}
	c.Stages, err = a.DeltaV(body.Vacuum())
	for _, s := range c.Stages {
		c.DeltaV += s.DeltaV
	}
	return c, err
}

// Write prints the figures as a table.
func (c *Craft) Write(out io.Writer) error {
	t := newTable(out, tabwriter.AlignRight)
	parts := "1 part"
	if c.Parts != 1 {
		parts = figure(float64(c.Parts), 0) + " parts"
	}
	t.row(fmt.Sprintf("%s: %s, %s kg (%s kg dry), %s funds", c.Name, parts, figure(c.Mass, 1), figure(c.DryMass, 1), figure(c.Cost, 0)))
	header := []string{"Stage", "Start kg", "End kg", "Thrust kN", "TWR", "Burn s", "Delta-v m/s"}
	stages, where := c.Stages, "in vacuum"
	var seaLevel []part.StageBurn // only the table has these, and a second burn is costly
	if c.body.Air != nil {
		a, err := part.Build(c.blueprint, part.Editor)
		if err != nil {
			return err
		}
		defer a.Close()
		seaLevel = a.BurnOut(c.body.Air.Sample(0))
	}
	if len(stages) == 0 { // jets do nothing in a vacuum
		stages, seaLevel, where = seaLevel, nil, "at sea level"
	}
	if len(stages) == 0 {
		t.row("No stage has an engine with propellant.")
		return t.Flush()
	}
	if t.row(); seaLevel != nil {
		header = append(header, "Sea-level TWR", "Sea-level m/s")
	}
	t.row(append(header, "")...)
	gravity, total := c.body.Mu/(c.body.Radius*c.body.Radius), 0.0
	for _, s := range stages {
		total += s.DeltaV
		row := []string{
			strconv.Itoa(s.Stage), figure(s.StartMass, 1), figure(s.EndMass, 1), figure(s.Thrust/1000, 1),
			figure(s.Thrust/s.StartMass/gravity, 2), figure(s.BurnTime, 2), figure(s.DeltaV, 1),
		}
		if seaLevel != nil {
			var low part.StageBurn
			if i := slices.IndexFunc(seaLevel, func(b part.StageBurn) bool { return b.Stage == s.Stage }); i >= 0 {
				low = seaLevel[i]
			}
			row = append(row, figure(low.Thrust/s.StartMass/gravity, 2), figure(low.DeltaV, 1))
		}
		t.row(append(row, "")...)
	}
	t.row()
	t.row(fmt.Sprintf("%s m/s in all, %s. TWR is at the surface of %s.", figure(total, 1), where, c.body.Name))
	return t.Flush()
}
