package module

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/network"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// lineName names a wire or a pipe. One name is one line throughout an assembly, whatever parts lie
// between, unless it starts with a dot: then each part has its own.
type lineName string

const maxLineName = 64 // bytes

// UnmarshalText refuses what is more likely a slip than a name, such as a list.
func (n *lineName) UnmarshalText(text []byte) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	if len(text) > maxLineName || strings.ContainsFunc(string(text), odd) {
		return errors.New("expected the name of one line: up to 64 letters, digits, dots, dashes and underscores")
	}
	*n = lineName(text)
	return nil
}

// MarshalText gives the name as it was written.
func (n lineName) MarshalText() ([]byte, error) { return []byte(n), nil }

func (n lineName) own() bool      { return strings.HasPrefix(string(n), ".") }
func (n lineName) folded() string { return strings.ToLower(string(n)) }

// device is what every module on a circuit or a pipe has.
type device struct {
	part.Base
	Label string      `cfg:"label" gui:"Name"`
	State deviceState `cfg:"NETWORK" field:",persist"`

	self   appliance
	system *utilities
}

// deviceState is what the system must remember, besides the fields that users see.
type deviceState struct {
	pace
	Setting float64 `cfg:"setting" range:"0,1e9"` // the one in force; a command's waits for the next step
	// The potentials at the ends that the fields do not show.
	Voltage  float64 `cfg:"voltage,omitempty" range:"-1e60,1e60"`
	Pressure float64 `cfg:"pressure,omitempty" range:"-1e60,1e60"`
}

// appliance is what differs between devices.
type appliance interface {
	// setting sums up its controls in a number. 0 is off.
	setting() float64
	// configure writes its law into its links.
	configure(setting float64)
}

// link is a device's branch, from the other line to its own. Its pointers lead to saved fields.
type link struct {
	*network.Branch // nil until the grid is compiled
	near, far       *network.Node

	potential, behind, flow *float64
	capacity                float64 // that it gives its line
	drains                  bool    // the branch runs the other way

	part        *part.Part
	line, other lineName // no name is ground, or the open air
}

// join enters the device in its assembly's system. Call it in OnLayout.
func (d *device) join(self appliance) *utilities {
	if d.system != nil { // the assembly has changed, which a restored one has not
		d.State.pace = pace{}
	}
	u := part.System[utilities](d.Part.Assembly)
	if u.pace == nil {
		u.pace = &d.State.pace
	}
	d.self, d.system, u.devices = self, u, append(u.devices, d)
	return u
}

// wake has the system look at the device's controls.
func (d *device) wake() {
	if u := d.system; u != nil {
		u.touched, u.pace.Span = true, 0
	}
}

// OnChange follows a command.
func (d *device) OnChange(string) { d.wake() }

func (d *device) title() string { return cmp.Or(d.Label, d.Part.Def.Title) }

// named checks that a key has been given a line.
func (d *device) named(n *cfg.Node, key string, name lineName) error {
	if name == "" {
		return cfg.Errorf(n.At(key), "%s needs the name of a line, as in %q", d.Name, key+" = main")
	}
	return nil
}

// between checks the ends of a device that joins two lines.
func (d *device) between(n *cfg.Node, from, to lineName) error {
	if to != "" && from.folded() == to.folded() {
		return cfg.Errorf(n.At("to"), "%s joins the line %q to itself: from and to must differ", d.Name, to)
	}
	return cmp.Or(d.named(n, "from", from), d.named(n, "to", to))
}

// toggle is a pair of events, of which the one that would change something is shown.
type toggle struct{ on, off *part.Event }

// addToggle declares the events on, off and Toggle.
func (d *device) addToggle(on, off, onTitle, offTitle, category string, set func(bool)) toggle {
	t := toggle{d.AddEvent(on, onTitle, func() { set(true) }), d.AddEvent(off, offTitle, func() { set(false) })}
	t.on.GUIIcon, t.on.Category, t.off.GUIIcon, t.off.Category = "power", category, "stop", category
	d.AddEvent("Toggle", "", func() { set(t.on.GUIActive) })
	return t
}

// show leaves both events active, so that a panel may send either at any time.
func (t toggle) show(on bool) { t.on.GUIActive, t.off.GUIActive = !on, on }

// switched is a device with an on-off switch.
type switched struct {
	device
	On bool `cfg:"on" field:",persist,control" gui:"On"`

	toggle toggle
}

// OnAwake declares the events.
func (s *switched) OnAwake() {
	s.On = true
	s.toggle = s.addToggle("TurnOn", "TurnOff", "Turn on", "Turn off", "", func(on bool) { s.On = on; s.OnChange("") })
	s.toggle.show(true)
}

// OnChange follows a command, or a file.
func (s *switched) OnChange(string) {
	s.toggle.show(s.On)
	s.wake()
}

func (s *switched) setting() float64 {
	if s.On {
		return 1
	}
	return 0
}

// store is a source that is backed by its part's own tank.
type store struct {
	link    *link
	tap     *resource.Tap
	perUnit float64 // C or kg
	share   float64 // of the tank, which other stores may have too

	empty, full, resistance float64 // its potentials with the tank empty and full
}

// ownTank finds the resource of a store.
func (d *device) ownTank(n *cfg.Node, name string) (*resource.Def, error) {
	if t := d.Part.Tank(name); t != nil {
		return t.Def, nil
	}
	return nil, cfg.Errorf(n.At("resourceName"), "%s needs a RESOURCE named %q in its own part", d.Name, name)
}

func (g *grid) addStore(s *store) {
	g.stores = append(g.stores, s)
	var sharing []*store
	for i := len(g.stores) - 1; i >= 0 && g.stores[i].link.part == s.link.part; i-- {
		if g.stores[i].tap == s.tap {
			sharing = append(sharing, g.stores[i])
		}
	}
	for _, other := range sharing {
		other.share = 1 / float64(len(sharing))
	}
}

// offer bounds the step's flow by what the tank has and has room for.
func (s *store) offer(dt float64) {
	b, have, size := s.link.Branch, s.tap.Available(), s.tap.Capacity()
	if b.Shut = size == 0; b.Shut {
		return
	}
	rate, slope := s.perUnit*s.share/dt, (s.full-s.empty)/size
	b.Limited, b.Least, b.Most = true, min(0, have-size)*rate, have*rate
	// The potential falls as the tank empties. Seen from the step's end, that is a resistance.
	b.Source, b.Resistance = s.empty+slope*have, s.resistance+slope/rate
}
