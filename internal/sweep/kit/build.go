package kit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// draft is one run's start while its knobs are turned. It copies from the kit only what they change.
type draft struct {
	*Kit
	start    *cfg.Node
	vessels  []*cfg.Node
	system   *cfg.Node               // nil unless it is changed
	crafts   map[int]*part.Blueprint // by vessel
	configs  map[slot]*cfg.Node      // the PART nodes that are changed
	commands []sim.Command
}

// slot is the place of a part: which of the vessels, and which of its craft's parts.
type slot struct{ vessel, part int }

// World builds a new world with each knob turned to its value. It passes over a nil one.
func (k *Kit) World(knobs []*Knob, values []string) (*sim.World, error) {
	d := &draft{Kit: k, start: k.start.Clone(), crafts: map[int]*part.Blueprint{}, configs: map[slot]*cfg.Node{}}
	d.vessels = d.start.Children("VESSEL")
	for i, knob := range knobs {
		if knob == nil {
			continue
		}
		if err := knob.turn(d, values[i]); err != nil {
			return nil, unplaced(err)
		}
	}
	w, err := d.build()
	for i := 0; err == nil && i < len(d.commands); i++ { // one may be allowed only after another
		err = w.Apply(d.commands[i])
	}
	return w, unplaced(err)
}

// unplaced drops an error's line number, which is in no file that the user has.
func unplaced(err error) error {
	if placed := (*cfg.Error)(nil); errors.As(err, &placed) {
		return errors.New(placed.Msg)
	}
	return err
}

func (d *draft) build() (w *sim.World, err error) {
	if d.start == nil {
		return d.saved.Restore()
	}
	system := d.usual.System // shared, and with it the tables of its air and the tiles of its ground
	if d.system != nil {
		if system, err = body.LoadSystem(d.system); err != nil {
			return nil, err
		}
	}
	var head startHead
	if err := errors.Join(cfg.Unmarshal(d.start, &head), d.compileParts()); err != nil {
		return nil, err
	}
	w = sim.NewWorld(system, d.usual.Library, head.TickRate)
	w.SetWind(head.Wind)
	if layout := d.saved.World.Child("RAILWAY"); layout != nil {
		if err := w.LayRailway(layout, d.saved.World.All("diverging")); err != nil {
			return nil, err
		}
	}
	for i, n := range d.vessels {
		var v struct {
			sim.Start
			Underway *underway `cfg:"UNDERWAY"`
		}
		if err := cfg.Unmarshal(n, &v); err != nil {
			return nil, err
		}
		v.Start.Underway = (*sim.Underway)(v.Underway)
		craft := d.craft(i)
		if craft == nil {
			return nil, fmt.Errorf("there is no craft %q", n.Get("craft"))
		}
		if _, err := w.Spawn(craft, &v.Start); err != nil {
			return nil, err
		}
	}
	_, err = w.CheckRailway()
	return w, err
}

type startHead struct {
	TickRate float64   `cfg:"tickRate" range:"1,10000"`
	Wind     body.Wind `cfg:"WIND"`
}

func (d *draft) craft(vessel int) *part.Blueprint {
	if b := d.crafts[vessel]; b != nil {
		return b
	}
	return d.Kit.crafts[d.vessels[vessel].Get("craft")]
}

// placement returns a part's placement to change.
func (d *draft) placement(at slot) *part.Placement {
	if d.crafts[at.vessel] == nil {
		b := *d.craft(at.vessel)
		b.Parts = slices.Clone(b.Parts)
		d.crafts[at.vessel] = &b
	}
	return &d.crafts[at.vessel].Parts[at.part]
}

// override returns a part's nth MODULE or RESOURCE node of a name, of those that a craft lays over its part file.
func (d *draft) override(at slot, kind, name string, nth int) *cfg.Node {
	p := d.placement(at)
	if p.Saved = p.Saved.Clone(); p.Saved == nil {
		p.Saved = new(cfg.Node)
	}
	for {
		named := slices.DeleteFunc(p.Saved.Children(kind), func(n *cfg.Node) bool { return n.Get("name") != name })
		if nth < len(named) {
			return named[nth]
		}
		p.Saved.AddNode(kind).Add("name", name)
	}
}

// config returns a part's own PART node to change. A save keeps definitions by name, so unless all
// the parts of that name change alike, this one gets a name of its own.
func (d *draft) config(at slot, alone bool) *cfg.Node {
	p := d.placement(at)
	if d.configs[at] == nil {
		d.configs[at] = p.Def.Config.Clone()
	}
	if alone {
		d.configs[at].Set("name", fmt.Sprintf("%s-%s-%s", p.Def.Name, d.vessels[at.vessel].Get("id"), p.ID))
	}
	return d.configs[at]
}

// compileParts goes in the parts' order, so that the same fault is always the first.
func (d *draft) compileParts() (err error) {
	for vessel := range d.vessels {
		for i := 0; d.crafts[vessel] != nil && i < len(d.crafts[vessel].Parts); i++ {
			if n := d.configs[slot{vessel, i}]; n != nil {
				if d.crafts[vessel].Parts[i].Def, err = part.LoadDef(n, d.usual.Library); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
