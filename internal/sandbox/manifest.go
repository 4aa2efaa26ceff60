package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

const (
	maxKinds  = 256
	maxRecord = 1 << 20 // bytes from a module's address to its last field
)

// kind is a type of module, as the manifest declares it.
type kind struct {
	Name    string      `cfg:"name,required"`
	Version int         `cfg:"version" range:"1,"`
	Ticks   bool        `cfg:"ticks"`
	Saves   bool        `cfg:"saves"`
	Engine  bool        `cfg:"engine"`
	Error   string      `cfg:"error"`
	Fields  []fieldSpec `cfg:"FIELD"`
	Events  []eventSpec `cfg:"EVENT"`

	index uint64
	size  uint64       // of its record and fields
	data  reflect.Type // a struct with its fields, tagged as a built-in module's are
}

// SetDefaults is called as the manifest is read.
func (k *kind) SetDefaults() { k.Version = 1 }

type fieldSpec struct {
	Name     string `cfg:"name,required"`
	Key      string `cfg:"key"`
	Type     string `cfg:"type,required"`
	Offset   int    `cfg:"offset,required"`
	Persist  bool   `cfg:"persist"`
	Control  bool   `cfg:"control"`
	Unit     string `cfg:"unit"`
	Range    string `cfg:"range"`
	GUI      string `cfg:"gui"`
	Format   string `cfg:"format"`
	Category string `cfg:"category"`

	least, most float64
}

type eventSpec struct {
	part.EventAttributes
	Actions []string `cfg:"action"`
}

// SetDefaults is called as the manifest is read.
func (e *eventSpec) SetDefaults() { e.Active = true }

// fieldTypes has each type's form in the host, and its bytes in the guest.
var fieldTypes = map[string]struct {
	held reflect.Type
	size int
}{
	"number": {reflect.TypeFor[float64](), 8}, "integer": {reflect.TypeFor[int](), 8}, "flag": {reflect.TypeFor[bool](), 1},
	"text": {reflect.TypeFor[string](), 16}, "curve": {reflect.TypeFor[cfg.FloatCurve](), 8},
	"vector2": {reflect.TypeFor[[2]float64](), 16}, "vector3": {reflect.TypeFor[[3]float64](), 24}, "vector4": {reflect.TypeFor[[4]float64](), 32},
}

var (
	// identifier is a name that can be part of a signal's, and a key or node in a file.
	identifier = onFirstUse(`^[\p{L}_][\p{L}\p{N}_]{0,63}$`)
	fieldKey   = regexp.MustCompile(`^(\w{1,64}(\|\w{1,64})*(,(t|kN|kPa|atm|deg|percent))?)?$`)
	// These are Gantry's own in a MODULE node.
	reserved = []string{"name", "isEnabled", "stagingEnabled", versionKey, "EVENT", "FIELD", "ACTIONS"}
	// And these in an engine's.
	reservedForEngines = []string{"failed", "lit", "thrust", "fullThrust"}
)

func readManifest(text []byte) ([]*kind, error) {
	root, _, err := cfg.Parse("its manifest", text)
	if err != nil {
		return nil, err
	}
	if version, err := strconv.Atoi(root.Get("abi")); err != nil || version < 1 {
		return nil, errors.New("its manifest has no abi")
	} else if version > ABI {
		return nil, newerABI(root.Get("abi"))
	}
	var manifest struct {
		Kinds []kind `cfg:"MODULE"`
	}
	for _, n := range root.Children("MODULE") { // the rest of a module with an error may make no sense
		if n.Has("error") {
			return nil, fmt.Errorf("%s: %s", clean(n.Get("name")), clean(n.Get("error")))
		}
	}
	if err := cfg.Unmarshal(root, &manifest); err != nil {
		return nil, err
	}
	if len(manifest.Kinds) == 0 || len(manifest.Kinds) > maxKinds {
		return nil, fmt.Errorf("it must have from 1 to %d modules; in Go, call plugin.Register in an init function", maxKinds)
	}
	var kinds []*kind
	for i := range manifest.Kinds {
		k := &manifest.Kinds[i]
		if !identifier().MatchString(k.Name) || slices.ContainsFunc(kinds, func(other *kind) bool { return other.Name == k.Name }) {
			return nil, fmt.Errorf("the module name %.64q is there twice, or is not up to 64 letters, digits and _", k.Name)
		}
		if err := k.prepare(); err != nil {
			return nil, fmt.Errorf("%s: %w", k.Name, err)
		}
		k.index, kinds = uint64(i), append(kinds, k)
	}
	return kinds, nil
}

// owns reports whether a key or node in the module's saves is Gantry's to write.
func (k *kind) owns(name string) bool {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	return slices.ContainsFunc(reserved, same) || k.Engine && slices.ContainsFunc(reservedForEngines, same)
}

func (k *kind) prepare() error {
	if max(len(k.Fields), len(k.Events)) > part.MaxEntries {
		return fmt.Errorf("a module may have %d fields and %[1]d events", part.MaxEntries)
	}
	var names []string
	claim := func(name string) error {
		if !identifier().MatchString(name) || k.owns(name) || slices.Contains(names, name) {
			return fmt.Errorf("the name %.64q is used twice, is Gantry's own, or is not up to 64 letters, digits and _", name)
		}
		names = append(names, name)
		return nil
	}
	k.size, k.Ticks = recordSize, k.Ticks || k.Engine
	var fields []reflect.StructField
	for i := range k.Fields {
		f := &k.Fields[i]
		if err := claim(f.Name); err != nil {
			return err
		}
		if err := f.prepare(k); err != nil {
			return fmt.Errorf("the field %s: %w", f.Name, err)
		}
		k.size = max(k.size, uint64(f.Offset+fieldTypes[f.Type].size))
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Type: fieldTypes[f.Type].held, Tag: f.tag()})
	}
	for i := range k.Events {
		if err := claim(k.Events[i].Name); err != nil {
			return err
		}
		k.Events[i].GUIActive = k.Events[i].GUIName != ""
	}
	k.data = reflect.StructOf(fields)
	return cfg.Unmarshal(new(cfg.Node), reflect.New(k.data).Interface())
}

func (f *fieldSpec) prepare(k *kind) (err error) {
	if f.Persist {
		f.Key = cmp.Or(f.Key, f.Name)
	}
	keys, _, _ := strings.Cut(f.Key, ",")
	switch {
	case fieldTypes[f.Type].held == nil:
		return fmt.Errorf("there is no type %.20q", f.Type)
	case f.Offset < recordSize || f.Offset > maxRecord:
		return fmt.Errorf("its offset must be from %d to %d", recordSize, maxRecord)
	case !fieldKey.MatchString(f.Key) || slices.ContainsFunc(strings.Split(keys, "|"), k.owns):
		return fmt.Errorf("its key %.64q must be a name that is not Gantry's own, and then perhaps a unit: t, kN, kPa, atm, deg or percent", f.Key)
	}
	if f.least, f.most = -math.MaxFloat64, math.MaxFloat64; f.Range == "" {
		return nil
	}
	least, most, ok := strings.Cut(f.Range, ",")
	for text, bound := range map[*string]*float64{&least: &f.least, &most: &f.most} {
		ok = ok && (*text == "" || cfg.UnmarshalText(*text, bound) == nil)
	}
	if !ok || f.least > f.most || f.Type != "number" && f.Type != "integer" {
		return fmt.Errorf("its range %.40q must be \"least,most\", on a number", f.Range)
	}
	return nil
}

func (f *fieldSpec) tag() reflect.StructTag {
	options := f.Name
	if f.Persist {
		options += ",persist"
	}
	if f.Control {
		options += ",control"
	}
	tag := "field:" + strconv.Quote(options)
	for _, t := range [][2]string{{"cfg", f.Key}, {"unit", f.Unit}, {"range", f.Range}, {"gui", f.GUI}, {"format", f.Format}, {"category", f.Category}} {
		if t[1] != "" {
			tag += " " + t[0] + ":" + strconv.Quote(clean(t[1]))
		}
	}
	return reflect.StructTag(tag)
}
