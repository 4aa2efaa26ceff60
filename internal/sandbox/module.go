package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// versionKey holds, in a save, the version of the module that wrote it.
const versionKey = "pluginVersion"

// Module stands in the core for a module in a plug-in.
type Module struct {
	part.Base
	plugin  *Plugin
	kind    *kind
	engine  *Engine // if it is one
	data    reflect.Value
	mirrors []mirror

	seated
}

// seated is what a module has from its place in a runner.
type seated struct {
	runner  *runner
	slot    uint32
	address uint32
	dt      float64 // of a burn for delta-v
	taps    []tap
	early   []string // lines logged before it had an assembly
	drawnAt float64  // the time of its last random number,
	draws   uint64   // and how many it had then
	loaded  int      // the version of what it last loaded, if that was saved
	extra   *cfg.Node
	extraOf uint64 // the runner's calls when OnSave gave extra
}

// tap is a resource that the module uses.
type tap struct {
	*resource.Tap // nil until the part is in an assembly
	def           *resource.Def
	rate          float64 // as an engine's propellant
}

func newModule(p *Plugin, k *kind) part.Module {
	var m *Module
	var whole part.Module
	if k.Engine {
		e := new(Engine)
		m, whole, e.engine = &e.Module, e, e
	} else {
		m = new(Module)
		whole = m
	}
	m.plugin, m.kind, m.data = p, k, reflect.New(k.data)
	for i := range k.Fields {
		spec, field := &k.Fields[i], m.data.Elem().Field(i)
		v := mirror{spec: spec, field: i, offset: spec.Offset}
		switch held := field.Addr().Interface().(type) {
		case *float64:
			v.number = held
		case *int:
			v.integer = held
		case *bool:
			v.flag = held
		case *string:
			v.text = held
		case *cfg.FloatCurve:
			continue
		default:
			for n := range field.Len() {
				v.offset, v.number = spec.Offset+8*n, field.Index(n).Addr().Interface().(*float64)
				m.mirrors = append(m.mirrors, v)
			}
			continue
		}
		m.mirrors = append(m.mirrors, v)
	}
	return whole
}

func (m *Module) plugged() *Module { return m }

// Plugin implements part.Foreign.
func (m *Module) Plugin() string { return m.plugin.Name }

// Data implements part.Foreign.
func (m *Module) Data() any { return m.data.Interface() }

// OnAwake declares the manifest's events.
func (m *Module) OnAwake() {
	for i, spec := range m.kind.Events {
		run := func() { m.runner.invoke(m, flying, hookEvent, uint64(i), nil) }
		m.AddEvent(spec.Name, "", run, spec.Actions...).EventAttributes = spec.EventAttributes
	}
}

// Enter implements part.Foreign.
func (m *Module) Enter(rack *part.Rack) error {
	r, _ := rack.Runners[m.plugin.Name].(*runner)
	if r == nil {
		r = newRunner(m.plugin, rack)
	}
	if r.plugin.Digest() != m.plugin.Digest() {
		return fmt.Errorf("%s is from another build of the plug-in %s than this world runs", m.Name, m.plugin.Name)
	}
	m.seated = seated{}
	m.data.Elem().SetZero()
	if m.engine != nil {
		m.engine.engineState = engineState{}
	}
	running := r.stopped == ""
	if r.seat(m); r.guest != nil {
		m.create()
	}
	if running && r.stopped != "" {
		return r.failure()
	}
	return nil
}

func (m *Module) create() {
	r, g := m.runner, m.runner.guest
	r.begin(nil, loading, 0)
	g.stack = [3]uint64{m.kind.index, uint64(m.slot)}
	var ok bool
	if m.address, ok = r.runFor(m, g.create); !ok {
		return
	}
	if m.address == 0 || uint64(m.address)+m.kind.size > uint64(len(g.memory)) {
		r.stop(m, errors.New("it has no room for another module, or put one outside its memory"))
		return
	}
	for i, f := range m.kind.Fields {
		if f.Type == "curve" {
			le.PutUint64(g.memory[int(m.address)+f.Offset:], uint64(i)<<32|uint64(m.slot))
		}
	}
	r.collect(m, false)
}

// Leave implements part.Foreign.
func (m *Module) Leave() {
	if m.runner != nil {
		m.runner.unseat(m)
	}
}

// OnLoad hands the guest its fields and the node.
func (m *Module) OnLoad(n *cfg.Node) error {
	r := m.runner
	if m.loaded, _ = strconv.Atoi(n.Get(versionKey)); m.loaded > m.kind.Version {
		return cfg.Errorf(n.At(versionKey), "this was saved by version %d of %s, and the plug-in %s has version %d; get a newer one",
			m.loaded, m.Name, m.plugin.Name, m.kind.Version)
	}
	if r.guest == nil {
		return nil
	}
	if m.push(-1); m.engine != nil && r.guest != nil {
		m.engine.push(r.guest.memory[m.address:])
	}
	switch refused, ok := r.invoke(m, loading, hookLoad, 0, appendNode(nil, n)); {
	case !ok:
		return cfg.Errorf(n.Pos, "%v", r.failure())
	case refused != 0:
		return cfg.Errorf(n.Pos, "%s: %s", m.Name, cmp.Or(clean(string(r.guest.reply)), "its plug-in refuses this"))
	}
	return nil
}

// OnStart connects the resources.
func (m *Module) OnStart(state part.StartState) {
	for i := range m.taps {
		m.taps[i].Tap = m.Part.Tap(m.taps[i].def, resource.Usual)
	}
	for _, line := range m.early {
		m.Logf("%s", line)
	}
	m.early = nil
	m.runner.announce(m)
	m.runner.invoke(m, arranging, hookStart, uint64(state), nil)
}

// OnLayout lets the guest find its transforms.
func (m *Module) OnLayout() {
	if m.runner.invoke(m, arranging, hookLayout, 0, nil); m.engine != nil {
		m.engine.Aim(m.Part, m.engine.nozzleName)
	}
}

// OnChange hands the guest a field that a command has set.
func (m *Module) OnChange(name string) {
	for i := range m.kind.Fields {
		if m.kind.Fields[i].Name == name {
			m.push(i)
			m.runner.invoke(m, flying, hookChange, uint64(i), nil)
		}
	}
}

// OnDestroy tells the guest.
func (m *Module) OnDestroy() { m.runner.invoke(m, arranging, hookDestroy, 0, nil) }

func (m *Module) log(line string) {
	if m.runner.quiet {
		return
	}
	if line = clean(line); m.Part.Assembly != nil {
		m.Logf("%s", line)
	} else if len(m.early) < maxEcho {
		m.early = append(m.early, line)
	}
}

// maxEcho bounds the lines of one call's printing.
const maxEcho = 16

func (m *Module) echo(printed []byte) {
	if len(printed) == 0 {
		return
	}
	lines := strings.SplitN(strings.TrimSpace(string(printed)), "\n", maxEcho+1)
	for _, line := range lines[:min(len(lines), maxEcho)] {
		m.log(line)
	}
}
