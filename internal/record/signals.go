package record

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// branch is a level of the signals' names, which nest by their dots.
type branch struct {
	name     string
	key      []byte      // the name as JSON, with its colon
	signal   *sim.Signal // nil for a group
	children []*branch
}

// nest groups signals. What follows a name that is itself a signal stays in one key with it, dots and all.
func nest(signals map[string]*sim.Signal) *branch {
	root := new(branch)
	for _, name := range slices.Sorted(maps.Keys(signals)) {
		at, from := root, 0
		for i := range len(name) {
			if name[i] == '.' && signals[name[:i]] == nil {
				at, from = at.child(name[from:i]), i+1
			}
		}
		at.child(name[from:]).signal = signals[name]
	}
	return root
}

func (b *branch) child(name string) *branch {
	if i := slices.IndexFunc(b.children, func(c *branch) bool { return c.name == name }); i >= 0 {
		return b.children[i]
	}
	c := &branch{name: name, key: append(appendString(nil, name), ':')}
	b.children = append(b.children, c)
	return c
}

func appendString(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return append(out, quoted...)
}

// appendJSON leaves out what has no value that JSON can hold, so that the schema stays true.
func (b *branch) appendJSON(out []byte, v *sim.Vessel) []byte {
	out = append(out, '{')
	for _, c := range b.children {
		if c.signal == nil {
			out = append(c.appendJSON(append(out, c.key...), v), ',')
			continue
		}
		switch value := c.signal.Read(v); {
		case value.Kind == signal.None || math.IsNaN(value.Num) || math.IsInf(value.Num, 0):
			continue
		case value.Kind == signal.Number:
			out = strconv.AppendFloat(append(out, c.key...), value.Num, 'g', -1, 64)
		case value.Kind == signal.Bool:
			out = strconv.AppendBool(append(out, c.key...), value.True())
		default:
			out = appendString(append(out, c.key...), value.Text)
		}
		out = append(out, ',')
	}
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, '}')
}

// schema is JSON Schema, with a keyword of our own for the unit.
type schema struct {
	Type        string            `json:"type"`
	Unit        string            `json:"unit,omitempty"`
	Description string            `json:"description,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
}

var jsonTypes = []string{signal.Number: "number", signal.Bool: "boolean", signal.Text: "string"}

func (b *branch) schema() schema {
	if s := b.signal; s != nil {
		return schema{Type: jsonTypes[s.Kind], Unit: s.Unit, Description: s.Help}
	}
	group := schema{Type: "object", Properties: map[string]schema{}}
	for _, c := range b.children {
		group.Properties[c.name] = c.schema()
	}
	return group
}

// Limits on the stored signals' description.
const (
	maxSchema = 4 << 20 // bytes
	maxName   = 1000    // bytes, which also bounds the nesting
)

// stored is the signals of a recording, at the last sample that was played.
type stored struct {
	infos  map[string]*signal.Info
	paths  map[string][]string // the keys that lead to each
	sample []byte
	parsed map[string]any // nil until the sample is first read
}

func (s *stored) describe(text []byte) error {
	var root schema
	if len(text) > maxSchema || json.Unmarshal(text, &root) != nil {
		return errors.New("the schema of the signals is not valid, or is over 4 MiB")
	}
	s.infos, s.paths = map[string]*signal.Info{}, map[string][]string{}
	s.collect(root, nil)
	return nil
}

func (s *stored) collect(at schema, path []string) {
	name := strings.Join(path, ".")
	if len(name) > maxName {
		return
	}
	if kind := slices.Index(jsonTypes, at.Type); kind > 0 {
		s.infos[name], s.paths[name] = &signal.Info{Name: name, Kind: signal.Kind(kind), Unit: at.Unit, Help: at.Description}, path
	}
	for key, property := range at.Properties {
		s.collect(property, append(slices.Clip(path), key))
	}
}

func (s *stored) set(sample []byte) { s.sample, s.parsed = append(s.sample[:0], sample...), nil }

// read gives None for a name that the sample lacks, or has with another type than the schema's.
func (s *stored) read(name string) signal.Value {
	if s.parsed == nil {
		s.parsed = map[string]any{}
		_ = json.Unmarshal(s.sample, &s.parsed) // Open has checked the syntax
	}
	var at any = s.parsed
	for _, key := range s.paths[name] {
		group, _ := at.(map[string]any)
		at = group[key]
	}
	value := signal.Of(at)
	if info := s.infos[name]; info == nil || value.Kind != info.Kind {
		return signal.Value{}
	}
	return value
}
