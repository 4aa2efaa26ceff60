// Package kit packs a scenario with all that it needs, and builds worlds from it with some values changed.
//
// A kit is a save of the scenario's first instant, which carries its system, height maps, resolved parts
// and plug-ins, with one more node that says how to build that instant again:
//
//	START { tickRate
//		WIND { }
//		CRAFT { key, name, hangar; PART { a placement; part; SAVED { } } … } …
//		VESSEL { a sim.Start; craft: a CRAFT's key; UNDERWAY { } } … }
//
// Every run is built from an unpacked kit, on the machine that packed it too, so where it flies cannot matter.
// Only one build ever reads a kit's bytes: they are no stored format.
package kit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Kit is an unpacked scenario. Many goroutines may build worlds from it at once.
type Kit struct {
	Scenario save.Scenario

	saved  *save.Save
	usual  *sim.World // as it begins with nothing changed; never stepped
	start  *cfg.Node  // without its crafts; nil if the scenario is a save
	crafts map[string]*part.Blueprint
}

type craftHead struct {
	Key    string `cfg:"key"`
	Name   string `cfg:"name"`
	Hangar bool   `cfg:"hangar"`
}

// underway is sim.Underway with keys.
type underway struct {
	Attitude  geom.Quat      `cfg:"attitude"`
	Stage     int            `cfg:"stage"`
	Throttle  float64        `cfg:"throttle"`
	Groups    control.Groups `cfg:"groups"`
	Prelaunch bool           `cfg:"prelaunch"`
	Debris    bool           `cfg:"debris"`
}

// Pack packs a scenario, given the world that it has just made. spares are more crafts, by the names
// that a vessel's craft may be changed to.
func Pack(s *gamedata.Scenario, w *sim.World, spares map[string]*part.Blueprint) ([]byte, error) {
	saved, err := save.Take(w, s.ForSave())
	if err != nil {
		return nil, err
	}
	if s.Saved != nil {
		return saved.Encode(), nil
	}
	start := saved.World.AddNode("START")
	start.Add("tickRate", cfg.FormatFloat(s.TickRate))
	err = cfg.Marshal(start.AddNode("WIND"), &s.Wind)
	keys := map[*part.Blueprint]string{}
	for i := range s.Vessels {
		v := &s.Vessels[i]
		if keys[v.Craft] == "" {
			keys[v.Craft] = "#" + strconv.Itoa(len(keys))
			err = errors.Join(err, packCraft(saved.World, keys[v.Craft], v.Craft))
		}
		n := start.AddNode("VESSEL")
		err = errors.Join(err, cfg.Marshal(n, &v.Start))
		n.Set("id", cmp.Or(v.ID, fmt.Sprint("vessel", i+1)))
		if n.Add("craft", keys[v.Craft]); v.Underway != nil {
			err = errors.Join(err, cfg.Marshal(n.AddNode("UNDERWAY"), (*underway)(v.Underway)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spares)) {
		err = errors.Join(err, packCraft(saved.World, name, spares[name]), packPlugins(saved.World, spares[name], w.Library))
	}
	return saved.Encode(), err
}

func packCraft(world *cfg.Node, key string, b *part.Blueprint) error {
	craft := world.Child("START").AddNode("CRAFT")
	err := cfg.Marshal(craft, &craftHead{key, b.Name, b.Hangar})
	for i := range b.Parts {
		p, n := &b.Parts[i], craft.AddNode("PART")
		n.Add("part", p.Def.Name)
		if err = errors.Join(err, cfg.Marshal(n, p)); p.Saved != nil {
			n.Nodes = append(n.Nodes, &cfg.Node{Name: "SAVED", Values: p.Saved.Values, Nodes: p.Saved.Nodes})
		}
		include(world, p.Def.Config)
	}
	return err
}

// packPlugins adds the plug-ins of a craft that is not in the world, and the aliases that lead to them.
func packPlugins(world *cfg.Node, b *part.Blueprint, lib *part.Library) error {
	rack, n := new(part.Rack), new(cfg.Node)
	a, err := part.BuildIn(rack, b, part.Editor)
	if err != nil {
		return err
	}
	defer a.Close()
	err = lib.Save(n)
	rack.Save(n, lib)
	for _, c := range n.Nodes {
		include(world, c)
	}
	return err
}

// include adds a definition unless the world has its namesake.
func include(world, def *cfg.Node) {
	if !slices.ContainsFunc(world.Nodes, func(n *cfg.Node) bool { return n == def || n.Name == def.Name && n.Get("name") == def.Get("name") }) {
		world.Nodes = append(world.Nodes, def)
	}
}

// Unpack reads what Pack wrote. It opens no file, and its plug-ins write to none.
func Unpack(data []byte) (*Kit, error) {
	saved, err := save.Decode("", data)
	if err != nil {
		return nil, err
	}
	k := &Kit{Scenario: saved.Scenario, saved: saved, crafts: map[string]*part.Blueprint{}}
	if k.usual, err = saved.Restore(); err != nil {
		return nil, err
	}
	start := saved.World.Child("START")
	if start == nil {
		return k, nil
	}
	defs := map[string]*part.Def{}
	for _, n := range saved.World.Children("PART") {
		def, err := part.LoadDef(n, k.usual.Library)
		if err != nil {
			return nil, err
		}
		defs[def.Name] = def
	}
	for _, n := range start.Children("CRAFT") {
		if err := k.unpackCraft(n, defs); err != nil {
			return nil, err
		}
	}
	k.start = &cfg.Node{Values: start.Values, Nodes: slices.Concat(start.Children("WIND"), start.Children("VESSEL"))}
	vessels := start.Children("VESSEL")
	if vessels == nil || slices.ContainsFunc(vessels, func(n *cfg.Node) bool { return k.crafts[n.Get("craft")] == nil }) {
		return nil, errors.New("the kit lacks a vessel or its craft")
	}
	return k, nil
}

func (k *Kit) unpackCraft(n *cfg.Node, defs map[string]*part.Def) error {
	var head craftHead
	if err := cfg.Unmarshal(n, &head); err != nil {
		return err
	}
	b := &part.Blueprint{Name: head.Name, Hangar: head.Hangar}
	for _, c := range n.Children("PART") {
		p := part.Placement{Def: defs[c.Get("part")], Saved: c.Child("SAVED")}
		if err := cfg.Unmarshal(c, &p); err != nil {
			return err
		}
		if p.Def == nil {
			return fmt.Errorf("the part %q is missing", c.Get("part"))
		}
		b.Parts = append(b.Parts, p)
	}
	k.crafts[head.Key] = b
	return nil
}

// Usual is the world with nothing changed. It is only to be read, by one goroutine at a time.
func (k *Kit) Usual() *sim.World { return k.usual }
