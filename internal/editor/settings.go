package editor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// set changes the settings of a part and its family.
func (t *tree) set(id string, values map[string]any) ([]string, error) {
	if _, err := t.find(id); err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New(`values is empty; send some, such as {"stage": 2}`)
	}
	family := t.family(id)
	var settings []inspect.Setting
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, err := valueOf(name, values[name])
		switch {
		case err != nil:
		case name == "stage":
			err = t.setStage(family, value)
		case name == "target":
			err = t.aim(family, value)
		default:
			settings = append(settings, inspect.Setting{Name: name, Value: value})
		}
		if err != nil {
			return nil, err
		}
	}
	for _, id := range family {
		if err := tweak(t.part(id), settings); err != nil {
			return nil, err
		}
	}
	return family, nil
}

func valueOf(name string, v any) (signal.Value, error) {
	if value := signal.Of(v); value.Kind != signal.None && len(value.Text) <= maxName {
		return value, nil
	}
	return signal.Value{}, fmt.Errorf("%q needs a number, true, false or up to %d bytes of text", name, maxName)
}

func (t *tree) setStage(family []string, value signal.Value) error {
	info := signal.Info{Name: "stage", Kind: signal.Number, Min: -1, Max: part.MaxStage, Control: true}
	value, err := info.Accept(value)
	if err != nil {
		return err
	}
	if value.Num != math.Trunc(value.Num) {
		return fmt.Errorf("stage takes a whole number, not %v", value)
	}
	for _, id := range family {
		t.part(id).Stage = int(value.Num)
	}
	return nil
}

// aim points a fuel line or strut at a part, and each twin at the nearest of that part's family.
func (t *tree) aim(family []string, value signal.Value) error {
	targets := []string{""}
	if value != signal.Str("") {
		if _, err := t.find(value.String()); err != nil {
			return fmt.Errorf("target: %w", err)
		}
		targets = t.family(value.String())
	}
	for i, id := range family {
		p := t.part(id)
		if p.TargetID = targets[0]; i > 0 && len(targets) > 1 {
			distance := func(id string) float64 { return t.part(id).Pos.Sub(p.Pos).Len() }
			p.TargetID = slices.MinFunc(targets, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
		}
	}
	return nil
}

// alone builds a part as an assembly of its own, which the caller must close.
func alone(p part.Placement) (*part.Part, error) {
	p.ParentID, p.Node, p.ParentNode, p.TargetID, p.Symmetry, p.Pos = "", "", "", "", nil, geom.Vec{}
	a, err := part.Build(&part.Blueprint{Parts: []part.Placement{p}}, part.Editor)
	if err != nil {
		return nil, err
	}
	return a.Parts[0], nil
}

// tweak gives a part new RESOURCE and MODULE nodes with the settings in them. Each is tried on a real
// part, so that its module checks it and says what it is called in a file, and in which unit.
func tweak(placed *part.Placement, settings []inspect.Setting) error {
	if len(settings) == 0 {
		return nil
	}
	p, err := alone(*placed)
	if err != nil {
		return err
	}
	defer p.Assembly.Close()
	saved := overrides{new(cfg.Node)}
	if placed.Saved != nil {
		saved.Nodes = slices.Clone(placed.Saved.Nodes)
	}
	for _, s := range settings {
		dot := strings.LastIndex(s.Name, ".")
		owner, key := s.Name[:max(0, dot)], s.Name[dot+1:]
		if m := p.Module(owner); m != nil && m.Common().Simulated() && m.Common().Field(key) != nil {
			err = saved.setField(m, m.Common().Field(key), s)
		} else if p.Tank(owner) != nil && (key == "amount" || key == "locked") {
			err = saved.setTank(p, owner, key, s)
		} else {
			err = fmt.Errorf("%q has no setting %q%s", p.ID, s.Name, suggest.Hint(s.Name, settingNames(p)))
		}
		if err != nil {
			return err
		}
	}
	placed.Saved = saved.Node
	return nil
}

func settingNames(p *part.Part) []string {
	names := []string{"stage", "target"}
	for _, s := range inspect.Take(p.Assembly).Settings[0] {
		names = append(names, s.Name)
	}
	return names
}

// overrides holds a part's RESOURCE and MODULE nodes. It shares them with older versions until it changes them.
type overrides struct{ *cfg.Node }

// own returns a private copy of the nth node of that kind and name, adding empty ones up to it.
func (o overrides) own(kind, name string, nth int) *cfg.Node {
	for i := 0; ; i++ {
		if i == len(o.Nodes) {
			o.AddNode(kind).Add("name", name)
		}
		if n := o.Nodes[i]; n.Name == kind && n.Get("name") == name {
			if nth--; nth < 0 {
				o.Nodes[i] = n.Clone()
				return o.Nodes[i]
			}
		}
	}
}

// put sets a key, in place of any spelling of it.
func put(n *cfg.Node, key, text string) {
	n.Values = slices.DeleteFunc(n.Values, func(v cfg.Value) bool { return v.Key != key && strings.EqualFold(v.Key, key) })
	n.Set(key, text)
}

func (o overrides) setTank(p *part.Part, resource, key string, s inspect.Setting) error {
	tank := p.Tank(resource)
	info := signal.Info{Name: s.Name, Kind: signal.Bool, Control: true}
	if key == "amount" {
		info.Kind, info.Max = signal.Number, tank.Max
	}
	value, err := info.Accept(s.Value)
	if err != nil {
		return err
	}
	was := *tank
	if key == "amount" {
		tank.Amount = min(max(0, value.Num), tank.Max)
	} else {
		tank.Locked = value.True()
	}
	if *tank == was {
		return nil
	}
	last := slices.DeleteFunc(o.Children("RESOURCE"), func(n *cfg.Node) bool { return n.Get("name") != resource })
	n := o.own("RESOURCE", resource, max(0, len(last)-1))
	put(n, "amount", cfg.FormatFloat(tank.Amount))
	put(n, "maxAmount", cfg.FormatFloat(tank.Max))
	put(n, "flowState", map[bool]string{false: "True", true: "False"}[tank.Locked])
	return nil
}

func (o overrides) setField(m part.Module, f *part.Field, s inspect.Setting) error {
	info, b := f.Info, m.Common()
	info.Name, info.Control = s.Name, inspect.Tweakable(f)
	value, err := info.Accept(s.Value)
	if err != nil || value == b.Read(f) {
		return err
	}
	var before, after cfg.Node
	if err := part.Marshal(&before, m); err != nil {
		return err
	}
	b.Write(f, value)
	if err := part.Marshal(&after, m); err != nil {
		return err
	}
	nth := 0
	for _, other := range b.Part.Modules[:slices.Index(b.Part.Modules, m)] {
		if other.Common().Name == b.Name {
			nth++
		}
	}
	n := o.own("MODULE", b.Name, nth)
	for _, v := range after.Values {
		if !slices.Equal(before.All(v.Key), after.All(v.Key)) {
			put(n, v.Key, v.Text)
		}
	}
	return nil
}
