package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Part is one entry of the catalogue. Masses are in kg.
type Part struct {
	Name      string     `json:"name"`
	Title     string     `json:"title"`
	Mass      float64    `json:"mass"`
	DryMass   float64    `json:"dryMass"`
	Cost      float64    `json:"cost"`
	Resources []Resource `json:"resources"`
	Modules   []string   `json:"modules"`
	StandIn   bool       `json:"standIn"` // for one of the game's parts

	def *part.Def
}

// Resource is one tank of a Part, in the resource's units.
type Resource struct {
	Name   string  `json:"name"`
	Amount float64 `json:"amount"`
	Max    float64 `json:"maxAmount"`
}

// NewPart describes a definition.
func NewPart(d *part.Def) Part {
	d = d.Fitted()
	p := Part{Name: d.Name, Title: d.Title, Mass: d.FullMass(), DryMass: d.Mass, Cost: d.Cost, Resources: []Resource{}, Modules: []string{}, def: d}
	p.StandIn = gamedata.IsStandIn(d.Config)
	for _, t := range d.Tanks {
		p.Resources = append(p.Resources, Resource{t.Def.Name, t.Amount, t.Max})
	}
	for _, m := range d.Modules {
		p.Modules = append(p.Modules, m.Get("name"))
	}
	return p
}

// subtypes lists a switch's id and choices.
func subtypes(m *cfg.Node) string {
	var names []string
	for _, s := range m.Children("SUBTYPE") {
		names = append(names, s.Get("name"))
	}
	return fmt.Sprintf(" %s(tanks and mass only): %s", strings.TrimLeft(m.Get("moduleID")+" ", " "), strings.Join(names, ", "))
}

// WriteParts prints a line for each part.
func WriteParts(out io.Writer, parts []Part) error {
	t := newTable(out, 0)
	t.row("NAME", "MASS KG", "DRY KG", "TITLE")
	for _, p := range parts {
		if p.StandIn {
			p.Title += " (stand-in)"
		}
		t.row(p.Name, figure(p.Mass, 1), figure(p.DryMass, 1), p.Title)
	}
	return t.Flush()
}

// Write prints all that Gantry makes of one part.
func (p *Part) Write(out io.Writer) error {
	d, t := p.def, newTable(out, 0)
	t.row("Name", d.Name)
	t.row("Title", d.Title)
	if d.Description != "" {
		t.row("Description", d.Description)
	}
	t.row("File", d.Config.Pos.String())
	if p.StandIn {
		t.row("Stand-in", "for the game's part, which replaces it when loaded with --gamedata")
	}
	t.row("Mass", fmt.Sprintf("%s kg (%s kg dry)", figure(p.Mass, 1), figure(p.DryMass, 1)))
	t.row("Cost", figure(d.Cost, 0)+" funds")
	size := d.Shape(d.Nodes).Size
	t.row("Shape", fmt.Sprintf("%.2f m long, %.2f m by %.2f m across", size.X, size.Y, size.Z))
	var nodes []string
	for _, n := range d.Nodes {
		nodes = append(nodes, n.ID)
	}
	if d.Surface.Placed() {
		nodes = append(nodes, "surface")
	}
	t.row("Attaches by", strings.Join(nodes, ", "))
	for _, r := range p.Resources {
		t.row("Resource", fmt.Sprintf("%s, %g of %g", r.Name, r.Amount, r.Max))
	}
	for i, name := range p.Modules {
		if name == part.TankSwitch {
			name += subtypes(d.Modules[i])
		} else if !d.Library.Simulates(name) {
			name += " (not simulated)"
		}
		t.row("Module", name)
	}
	return t.Flush()
}
