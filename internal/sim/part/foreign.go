package part

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Foreign is a module whose code is a plug-in's. Reading or saving one must not affect it.
type Foreign interface {
	Module
	// Plugin names its plug-in.
	Plugin() string
	// Data points to a struct that holds the fields that the plug-in declares, tagged like a module's.
	Data() any
	// Enter gives it a place in a rack, with its defaults, as at the start of its life.
	Enter(*Rack) error
	// Leave gives that place up.
	Leave()
}

// Runner is one plug-in as it runs for one rack.
type Runner interface {
	// Batch returns what runs the tick's hooks of one assembly's modules, or nil if they have none.
	Batch([]Foreign) Stepper
	// Save writes the plug-in and its state into a PLUGIN node.
	Save(*cfg.Node)
	// Reset forgets all that Save and the modules' saves leave out. Every module must then Enter again.
	Reset()
	// Fork adds a runner to another rack, with what Save would write.
	Fork(*Rack)
	// Publish hands on the files that it has written, if the rack is Live.
	Publish()
	// Stopped says why it has stopped, or is empty.
	Stopped() string
}

// Stepper runs once a tick.
type Stepper interface{ FixedUpdate(dt float64) }

// Opener starts the plug-in of a PLUGIN node in a rack, and returns its modules.
type Opener func(*Rack, *cfg.Node) (Types, error)

// Rack holds the running plug-ins of one world, or of one assembly that is in none. Racks share
// nothing, so what is tried on a copy cannot affect a flight.
type Rack struct {
	Runners map[string]Runner // by the plug-in's name
	// Live marks the world that the user flies. Only its plug-ins' files reach the disk.
	Live bool
}

// Add enters a plug-in's runner.
func (r *Rack) Add(name string, runner Runner) {
	if r.Runners == nil {
		r.Runners = map[string]Runner{}
	}
	r.Runners[name] = runner
}

// Save adds a PLUGIN node for each runner to a snapshot, and takes out the aliases that lead to
// any other plug-in, since the snapshot could not be opened with them.
func (r *Rack) Save(n *cfg.Node, lib *Library) {
	for _, name := range slices.Sorted(maps.Keys(r.Runners)) {
		r.Runners[name].Save(n.AddNode("PLUGIN"))
	}
	n.Nodes = slices.DeleteFunc(n.Nodes, func(c *cfg.Node) bool {
		if c.Name != "MODULE_ALIAS" {
			return false
		}
		f, ok := lib.Types[c.Get("actsAs")]().(Foreign)
		return ok && r.Runners[f.Plugin()] == nil
	})
}

// Open starts a snapshot's plug-ins, and adds their modules to the library.
func (r *Rack) Open(snapshot *cfg.Node, lib *Library) error {
	for _, n := range snapshot.Children("PLUGIN") {
		if lib.Open == nil {
			return cfg.Errorf(n.Pos, "the plug-in %s cannot run here", n.Get("name"))
		}
		types, err := lib.Open(r, n)
		if err != nil {
			return err
		}
		lib.Types = maps.Clone(lib.Types)
		maps.Copy(lib.Types, types)
	}
	return nil
}

// forkRack returns a rack for a copy of the assembly.
func (a *Assembly) forkRack() *Rack {
	rack := new(Rack)
	if a.Plugged {
		for _, r := range foreigners(a.Parts...)[0].Common().Part.rack.Runners {
			r.Fork(rack)
		}
	}
	return rack
}

// Failure names the first plug-in that has stopped, or is nil.
func (r *Rack) Failure() error {
	for _, name := range slices.Sorted(maps.Keys(r.Runners)) {
		if why := r.Runners[name].Stopped(); why != "" {
			return fmt.Errorf("the plug-in %s has stopped: %s", name, why)
		}
	}
	return nil
}

// Instruments is a Place that also tells what only plug-ins ask for.
type Instruments interface{ Instruments() Readings }

// Readings are a vessel's, at the start of a tick. Vectors are in its frame.
type Readings struct {
	Time, Altitude float64
	Spin, Up       geom.Vec
}

// foreigners lists the parts' foreign modules, enabled or not.
func foreigners(parts ...*Part) (found []Foreign) {
	for _, p := range parts {
		for _, m := range p.Modules {
			if f, ok := m.(Foreign); ok {
				found = append(found, f)
			}
		}
	}
	return found
}

// listBatches gives each plug-in one turn, between the built-in modules' update and fixed hooks.
func (a *Assembly) listBatches() {
	a.Plugged = foreigners(a.Parts...) != nil
	byPlugin := map[string][]Foreign{}
	for _, f := range roles[Foreign](a.Parts...) {
		byPlugin[f.Plugin()] = append(byPlugin[f.Plugin()], f)
	}
	for _, name := range slices.Sorted(maps.Keys(byPlugin)) {
		list := byPlugin[name]
		if batch := list[0].Common().Part.rack.Runners[name].Batch(list); batch != nil {
			a.steppers = append(a.steppers, batch)
		}
	}
}

// Move is an assembly's foreign modules on their way to a rack.
type Move struct {
	modules []Foreign
	saved   []*cfg.Node
}

// PackUp saves the assembly's foreign modules.
func (a *Assembly) PackUp() *Move {
	m := &Move{modules: foreigners(a.Parts...)}
	for _, f := range m.modules {
		n := &cfg.Node{Name: "MODULE"}
		_ = f.Common().save(n) // its numbers are finite, and nothing else can fail
		m.saved = append(m.saved, n)
	}
	return m
}

// Unpack starts the modules anew in a rack, by the very calls that restoring them there would make.
func (m *Move) Unpack(rack *Rack, state StartState) {
	for rest, saved := m.modules, m.saved; len(rest) > 0; {
		p := rest[0].Common().Part
		own := foreigners(p)
		p.rack = rack
		// A module that fails now, having loaded before, has its plug-in stopped and says so as it starts.
		for _, f := range own {
			b := f.Common()
			f.Leave()
			b.forgetAttributes()
			_ = f.Enter(rack)
			_ = b.load(p.Def.Modules[slices.Index(p.Modules, Module(f))])
		}
		for i, f := range own {
			f.Common().kept = saved[i]
			_ = f.Common().load(saved[i])
		}
		rest, saved = rest[len(own):], saved[len(own):]
	}
	for _, f := range m.modules {
		f.(starter).OnStart(state)
	}
	for _, f := range m.modules {
		if f.Common().Enabled {
			f.(arranger).OnLayout()
		}
	}
}

func (b *Base) forgetAttributes() {
	for _, e := range b.events {
		e.EventAttributes = *e.declared
	}
	if b.own != nil {
		copy(b.own.fields, fieldsOf(b.self))
	}
}

// Rehouse moves the assembly's foreign modules to a rack, unless they are there.
func (a *Assembly) Rehouse(rack *Rack, state StartState) {
	if a.Plugged && slices.ContainsFunc(a.Parts, func(p *Part) bool { return p.rack != rack && foreigners(p) != nil }) {
		a.PackUp().Unpack(rack, state)
		a.Rearrange() // its batches are the old rack's
	}
}

// UnknownKeys is cfg.UnknownKeys for a module, whether built in or a plug-in's.
func UnknownKeys(n *cfg.Node, m Module) []cfg.Warning {
	f, ok := m.(Foreign)
	if !ok {
		return cfg.UnknownKeys(n, m)
	}
	rest := &cfg.Node{Pos: n.Pos, Values: slices.Clone(n.Values), Nodes: n.Nodes}
	for _, key := range cfg.Keys(m) {
		rest.Remove(key)
	}
	return cfg.UnknownKeys(rest, f.Data())
}

// Marshal is cfg.Marshal for a module, whether built in or a plug-in's.
func Marshal(n *cfg.Node, m Module) error {
	err := cfg.Marshal(n, m)
	if f, ok := m.(Foreign); ok && err == nil {
		err = cfg.Marshal(n, f.Data())
	}
	return err
}

// Keys is cfg.Keys for a module, whether built in or a plug-in's.
func Keys(m Module) []string {
	if f, ok := m.(Foreign); ok {
		return slices.Concat(cfg.Keys(m), cfg.Keys(f.Data()))
	}
	return cfg.Keys(m)
}
