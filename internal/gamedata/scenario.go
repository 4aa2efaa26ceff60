package gamedata

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	savefile "github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Scenario is how a world begins.
type Scenario struct {
	Name        string      `cfg:"name"`
	Description string      `cfg:"description"`
	System      string      `cfg:"system"`
	TickRate    float64     `cfg:"tickRate" range:"1,100000"`
	Until       string      `cfg:"until"`
	Nodes       []*cfg.Node `cfg:"VESSEL"`
	Wind        body.Wind   `cfg:"WIND"`
	Bodies      []*cfg.Node `cfg:"BODY"` // laid over the system's own
	Railway     string      `cfg:"railway"`
	Layout      *cfg.Node   `cfg:"RAILWAY"`   // in place of a named one
	Diverging   string      `cfg:"diverging"` // the switches that start so

	Vessels []Vessel
	Source  *cfg.Node      // nil for a bare craft
	Saved   *savefile.Save // if it is a save, which has no Vessels
}

// Vessel is one vessel of a scenario.
type Vessel struct {
	sim.Start
	CraftName string `cfg:"craft,required"`
	Count     int    `cfg:"count" range:"1,100000"`
	Craft     *part.Blueprint
}

const defaultSystem = "kerbol"

// maxScenarioParts bounds the memory that one scenario can ask for.
const maxScenarioParts = 2000000

// Scenario reads a scenario or a save, or makes one that puts a craft on the pad. name is a file, or else a
// scenario or craft in the catalogue.
func (c *Catalog) Scenario(name string) (*Scenario, error) {
	key := strings.ToLower(name)
	if name != "" && !isFile(name) {
		if n := c.named["SCENARIO"][key]; n != nil {
			return c.scenario(n)
		}
		if n := c.named["CRAFT"][key]; n != nil {
			return around(c.shortCraft(n))
		}
	}
	told := len(c.Warnings)
	root, err := c.open(name, "SCENARIO", "CRAFT")
	if err != nil {
		return nil, err
	}
	if savefile.Is(root) {
		saved, err := savefile.FromTree(root, c.Warnings[told:])
		c.Warnings = c.Warnings[:told] // in a save they are errors
		return resume(saved, err)
	}
	if flightState(root) != nil {
		return c.gameSave(root)
	}
	c.adopt(root)
	if n := c.first(root, "SCENARIO"); n != nil {
		return c.scenario(n)
	}
	if len(root.Nodes) == 0 || foldedChildren(root, "VESSEL") != nil {
		return nil, fmt.Errorf("%s: expected a SCENARIO node with VESSEL nodes inside it, or a craft", name)
	}
	return around(c.craftIn(root))
}

func resume(s *savefile.Save, err error) (*Scenario, error) {
	if err != nil {
		return nil, err
	}
	return &Scenario{Name: s.Scenario.Name, Description: s.Scenario.Description, Until: s.Scenario.Until, Source: s.Head, Saved: s}, nil
}

// ForSave is what a save keeps of the scenario.
func (s *Scenario) ForSave() savefile.Scenario {
	return savefile.Scenario{Name: s.Name, Description: s.Description, Until: s.Until}
}

func around(craft *part.Blueprint, err error) (*Scenario, error) {
	if err != nil {
		return nil, err
	}
	return &Scenario{Name: craft.Name, TickRate: sim.DefaultRate, Vessels: []Vessel{{Start: sim.Start{ID: "craft", Pos: cfg.Pos{File: craft.Source.File}}, Craft: craft}}}, nil
}

func (c *Catalog) scenario(n *cfg.Node) (*Scenario, error) {
	s := &Scenario{TickRate: sim.DefaultRate, Source: n}
	if err := strict(n, s); err != nil {
		return nil, err
	}
	for _, wind := range foldedChildren(n, "WIND") {
		if err := strict(wind, &s.Wind); err != nil {
			return nil, err
		}
	}
	if len(s.Nodes) == 0 {
		return nil, cfg.Errorf(n.Pos, "a SCENARIO needs a VESSEL")
	}
	s.Name = cmp.Or(s.Name, filepath.Base(n.Pos.File))
	crafts, parts := map[string]*part.Blueprint{}, 0
	for _, node := range s.Nodes {
		var v Vessel
		if err := strict(node, &v); err != nil {
			return nil, err
		}
		if err := cmp.Or(checkOne(node, "ORBIT", v.Orbit), checkOne(node, "PILOT", nil)); err != nil {
			return nil, err
		}
		if v.Pilot = strings.ToLower(v.Pilot); v.PilotSettings != nil && v.Pilot == "" {
			return nil, cfg.Errorf(v.PilotSettings.Pos, "PILOT has the settings of an autopilot, but none is named; add pilot = ascent")
		}
		if v.Craft = crafts[v.CraftName]; v.Craft == nil {
			var err error
			if v.Craft, err = c.craftBeside(n.Pos.File, v.CraftName); err != nil {
				return nil, cfg.Errorf(node.At("craft"), "%v", err)
			}
			crafts[v.CraftName] = v.Craft
		}
		if parts += len(v.Craft.Parts) * max(1, v.Count); parts > maxScenarioParts {
			return nil, cfg.Errorf(node.Pos, "a scenario may have %d parts in all", maxScenarioParts)
		}
		copies, err := v.copies(node)
		if err != nil {
			return nil, err
		}
		s.Vessels = append(s.Vessels, copies...)
	}
	return s, nil
}

// craftBeside looks for a craft beside the scenario's file, then by name in the catalogue.
func (c *Catalog) craftBeside(file, name string) (*part.Blueprint, error) {
	// Scenarios are shared between systems, so either slash will do, and quotes round a path do no harm.
	if name = strings.Trim(name, `"`); name == "" {
		return nil, fmt.Errorf("craft is empty; give a craft's file, or one of: %s", strings.Join(c.Names("CRAFT"), ", "))
	}
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if n := c.named["CRAFT"][strings.ToLower(name)]; n != nil && (strings.HasPrefix(file, "builtin:") || !isFile(path)) {
		return c.shortCraft(n)
	}
	return c.Craft(path)
}

// Crafts lists the crafts of the scenario's vessels.
func (s *Scenario) Crafts() (crafts []*part.Blueprint) {
	for i := range s.Vessels {
		crafts = append(crafts, s.Vessels[i].Craft)
	}
	return crafts
}

// System loads a star system by name; the default is Kerbol's.
func (c *Catalog) System(name string) (*body.System, error) {
	n := c.named["SYSTEM"][strings.ToLower(cmp.Or(name, defaultSystem))]
	if n == nil {
		return nil, fmt.Errorf("no system %q; there are: %s", name, strings.Join(c.Names("SYSTEM"), ", "))
	}
	n, err := strictSystem(n)
	if err != nil {
		return nil, err
	}
	return body.LoadSystem(n)
}

// World makes a new world as the scenario says.
func (c *Catalog) World(s *Scenario) (*sim.World, error) {
	if s.Saved != nil {
		return s.Saved.RestoreWith(c.Library)
	}
	system, err := c.System(s.System)
	if err != nil {
		if s.Source != nil && c.named["SYSTEM"][strings.ToLower(s.System)] == nil {
			err = cfg.Errorf(s.Source.At("system"), "%v", err)
		}
		return nil, err
	}
	bodies, err := withHeightMaps(s.Bodies)
	if err != nil {
		return nil, err
	}
	if system, err = system.Amended(bodies); err != nil {
		return nil, err
	}
	w := sim.NewWorld(system, c.Library, s.TickRate)
	w.SetWind(s.Wind)
	if err := c.layRailway(w, s); err != nil {
		return nil, err
	}
	for i := range s.Vessels {
		if _, err := w.Spawn(s.Vessels[i].Craft, &s.Vessels[i].Start); err != nil {
			return nil, err
		}
	}
	if err := checkTrains(w, s); err != nil {
		return nil, err
	}
	return w, nil
}

// Open is Scenario followed by World.
func (c *Catalog) Open(name string) (*sim.World, error) {
	s, err := c.Scenario(name)
	if err != nil {
		return nil, err
	}
	return c.World(s)
}

// SystemOf names a system that has a body, trying the preferred one first, or returns "".
func (c *Catalog) SystemOf(bodyName, preferred string) string {
	for _, name := range append([]string{cmp.Or(preferred, defaultSystem)}, c.Names("SYSTEM")...) {
		if system, err := c.System(name); err == nil {
			if _, err := system.Body(bodyName); err == nil {
				return name
			}
		}
	}
	return ""
}
