package kit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Knob is a name resolved: something that a run may have its own value of.
type Knob struct {
	Unit string // empty if it has none, or is in a file's unit
	turn func(d *draft, value string) error
}

// place is one key of one node.
type place struct {
	name  string    // as a user writes it
	usual *cfg.Node // holds its usual value, if it has one
	key   string
	node  func(*draft) *cfg.Node // returns the node to change
}

// Knob resolves a name: a value of the scenario, else a signal that can be set, else a field of a part.
// With factor, its values multiply the usual one.
func (k *Kit) Knob(name string, factor bool) (*Knob, error) {
	s, unknown := k.usual.Resolve(name)
	settable := unknown == nil && s.Control
	places := k.scenarioPlaces(name)
	if !settable {
		places = append(places, k.partPlaces(name)...)
	}
	knob, err := knobAt(places, name, factor)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case settable && factor && knob == nil:
		return k.signalKnob(s, true)
	case settable && !factor:
		if knob == nil {
			if knob, err = k.signalKnob(s, false); err != nil {
				return nil, err
			}
		}
		return knob.like(&s.Info), nil
	case knob != nil:
		return knob, nil
	case unknown == nil:
		return nil, fmt.Errorf("%s can be read but not set%s", name, k.hint(name, places))
	case k.start == nil:
		return nil, fmt.Errorf("%w; in a save, only signals can be varied", unknown)
	}
	return nil, fmt.Errorf("there is nothing called %q to vary%s", name, k.hint(name, places))
}

// like gives a knob a signal's unit. A bearing goes round, so that it can be spread about north.
func (k *Knob) like(s *signal.Info) *Knob {
	if s.Unit != "deg" || s.Min != 0 || s.Max != 360 {
		return &Knob{s.Unit, k.turn}
	}
	return &Knob{s.Unit, func(d *draft, value string) error {
		if x, err := strconv.ParseFloat(value, 64); err == nil && (x < 0 || x > 360) {
			value = cfg.FormatFloat(x - 360*math.Floor(x/360))
		}
		return k.turn(d, value)
	}}
}

func (k *Kit) hint(name string, places []place) string {
	var names []string
	for _, s := range k.usual.Catalog(k.usual.Find(sim.Active)) {
		if s.Control {
			names = append(names, s.Name)
		}
	}
	for _, p := range places {
		names = append(names, p.name)
	}
	lower := strings.ToLower(name)
	last := lower[strings.LastIndex(lower, ".")+1:]
	if near := suggest.Nearest(name, names); near != "" && levenshtein.ComputeDistance(lower, strings.ToLower(near)) <= 2 {
		return suggest.Hint(near, names)
	}
	// A name with a part of it left out, such as "heading" or "part.engine.maxThrust".
	group := lower[:len(lower)-len(last)]
	for _, n := range names {
		if l := strings.ToLower(n); strings.HasPrefix(l, group) && strings.HasSuffix(l, "."+last) {
			return suggest.Hint(n, names)
		}
	}
	if hint := suggest.Hint(name, names); hint != "" {
		return hint
	}
	return `; "gantry sweep --help" says what can be`
}

func (k *Kit) signalKnob(s *sim.Signal, factor bool) (*Knob, error) {
	if c := (sim.Command{Name: s.Name}); c.ForHost() || s.Name == "sim.paused" {
		return nil, fmt.Errorf("%s has no meaning in a run that has no clock", s.Name)
	}
	usual := s.Read(k.usual.Find(sim.Active)).String()
	if factor && !isFactorable(usual) {
		return nil, fmt.Errorf("%s: %w", s.Name, errNoUsual)
	}
	return &Knob{turn: func(d *draft, value string) (err error) {
		if factor {
			value, err = multiply(usual, value)
		}
		d.commands = append(d.commands, sim.Command{Name: s.Name, Value: signal.Str(value), Source: "sweep"})
		return err
	}}, nil
}

var errNoUsual = errors.New("*= needs a usual value that is a number other than 0; give the values with =")

// knobAt makes a knob of all the places that have the name, or returns nil. NAME.x is one number of a vector.
func knobAt(places []place, name string, factor bool) (*Knob, error) {
	var turns []func(*draft, string) error
	for _, p := range places {
		axis := slices.IndexFunc([]string{"", ".x", ".y", ".z"}, func(end string) bool { return strings.EqualFold(p.name+end, name) }) - 1
		if axis < -1 {
			continue
		}
		turn, err := p.turner(axis, factor)
		if err != nil {
			return nil, err
		}
		turns = append(turns, turn)
	}
	if turns == nil {
		return nil, nil
	}
	return &Knob{turn: func(d *draft, value string) (err error) {
		for _, turn := range turns {
			err = errors.Join(err, turn(d, value))
		}
		return err
	}}, nil
}

// turner checks that a place can be changed so. axis is -1 for all of the value.
func (p place) turner(axis int, factor bool) (func(*draft, string) error, error) {
	if n := p.usual.Child(p.key); n != nil {
		return p.curveTurner(n, factor && axis < 0)
	}
	usual := []string{p.usual.Get(p.key)}
	if vector := strings.Split(usual[0], ","); axis >= len(vector) || axis == 0 && len(vector) == 1 {
		return nil, fmt.Errorf("%s is not a vector", p.name)
	} else if axis >= 0 {
		usual = vector
	}
	if axis = max(axis, 0); factor && !isFactorable(usual[axis]) {
		return nil, errNoUsual
	}
	return func(d *draft, value string) (err error) {
		n, now := p.node(d), slices.Clone(usual)
		if set := strings.Split(n.Get(p.key), ","); len(set) == len(now) { // another knob may have set another axis
			now = set
		}
		if now[axis] = value; factor {
			now[axis], err = multiply(usual[axis], value)
		}
		n.Values = slices.DeleteFunc(n.Values, func(v cfg.Value) bool { return strings.EqualFold(v.Key, p.key) })
		n.Add(p.key, strings.Join(now, ","))
		return err
	}, nil
}

// curveTurner multiplies all of a curve, such as an engine's specific impulse against pressure.
func (p place) curveTurner(usual *cfg.Node, factor bool) (func(*draft, string) error, error) {
	var curve cfg.FloatCurve
	if curve.Load(usual) != nil || curve.Len() == 0 {
		return nil, errors.New("it is a node, not a value")
	}
	if !factor {
		return nil, fmt.Errorf("it is a curve, which can only be multiplied, as in \"%s*=normal(1,0.01)\"", p.name)
	}
	return func(d *draft, value string) error {
		by, err := strconv.ParseFloat(value, 64)
		var scaled cfg.FloatCurve
		for _, key := range curve.Keys() {
			scaled.AddKey(key.X, by*key.Y, by*key.In, by*key.Out)
		}
		n := p.node(d)
		n.Nodes = slices.DeleteFunc(n.Nodes, func(c *cfg.Node) bool { return strings.EqualFold(c.Name, p.key) })
		scaled.Save(n.AddNode(p.key))
		return err
	}, nil
}

func isFactorable(usual string) bool {
	x, err := strconv.ParseFloat(strings.TrimSpace(usual), 64)
	return err == nil && x != 0
}

func multiply(usual, factor string) (string, error) {
	x, errX := strconv.ParseFloat(strings.TrimSpace(usual), 64)
	by, errBy := strconv.ParseFloat(factor, 64)
	return cfg.FormatFloat(x * by), errors.Join(errX, errBy)
}
