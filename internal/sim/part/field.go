package part

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Field is a value that a module declares, once, with struct tags:
//
//	cfg:"key[,unit]"                   read from part files, crafts and saves (see package cfg)
//	field:"[name][,persist][,control]" its signal's name, if not the key; saved; settable by command
//	unit:"N"  range:"0,100"            the signal's unit ("deg" is held in radians) and limits
//	gui:"Thrust" format:"F1" category:"Engine"  how the action menu shows it
//
// Either of the first two tags declares it. Numbers, booleans and strings are also signals.
type Field struct {
	FieldAttributes
	Info  signal.Info // its Kind is None if it is not a signal
	Whole bool        // it is held as an integer

	key   string
	index []int
	data  bool    // it is in a Foreign module's Data
	scale float64 // the signal's units per held unit
}

// FieldAttributes are the settings of a field that its module may change at any time.
type FieldAttributes struct {
	Name       string `cfg:"name,required"`
	Persistent bool   `cfg:"isPersistant"`
	GUIActive  bool   `cfg:"guiActive"`
	GUIName    string `cfg:"guiName"`
	GUIUnits   string `cfg:"guiUnits"`
	GUIFormat  string `cfg:"guiFormat"`
	Category   string `cfg:"category"`
}

// declaredFields caches, by module type, what the tags say.
var declaredFields sync.Map

func fieldsOf(m Module) []Field {
	types := [2]reflect.Type{reflect.TypeOf(m).Elem()}
	if f, ok := m.(Foreign); ok {
		types[1] = reflect.TypeOf(f.Data()).Elem()
	}
	if fields, ok := declaredFields.Load(types); ok {
		return fields.([]Field)
	}
	var fields []Field
	for i, t := range types {
		if t == nil {
			continue
		}
		for _, sf := range reflect.VisibleFields(t) {
			if sf.IsExported() && (sf.Tag.Get("cfg") != "" || sf.Tag.Get("field") != "") {
				f := declare(sf)
				f.data = i == 1
				fields = append(fields, f)
			}
		}
	}
	declaredFields.Store(types, fields)
	return fields
}

// value is where a field is held.
func (b *Base) value(f *Field) reflect.Value {
	holder := any(b.self)
	if f.data {
		holder = b.self.(Foreign).Data()
	}
	return reflect.ValueOf(holder).Elem().FieldByIndex(f.index)
}

func declare(sf reflect.StructField) Field {
	key, _, _ := strings.Cut(sf.Tag.Get("cfg"), ",")
	key, _, _ = strings.Cut(key, "|")
	options := strings.Split(sf.Tag.Get("field"), ",")
	f := Field{key: key, index: sf.Index, scale: 1}
	f.FieldAttributes = FieldAttributes{
		Name: options[0], Persistent: slices.Contains(options[1:], "persist"),
		GUIActive: sf.Tag.Get("gui") != "", GUIName: sf.Tag.Get("gui"), GUIUnits: sf.Tag.Get("unit"),
		GUIFormat: sf.Tag.Get("format"), Category: sf.Tag.Get("category"),
	}
	if f.Name == "" {
		f.Name = key
	}
	f.Info = signal.Info{Name: f.Name, Unit: f.GUIUnits, Control: slices.Contains(options[1:], "control"), Help: f.GUIName}
	if f.Info.Unit == "deg" {
		f.scale = 1 / geom.Degree
	}
	switch sf.Type.Kind() {
	case reflect.Float64, reflect.Int:
		f.Info.Kind, f.Whole = signal.Number, sf.Type.Kind() == reflect.Int
	case reflect.Bool:
		f.Info.Kind = signal.Bool
	case reflect.String:
		f.Info.Kind = signal.Text
	default:
	}
	if lo, hi, ok := strings.Cut(sf.Tag.Get("range"), ","); ok {
		f.Info.Min, f.Info.Max = bound(lo, math.Inf(-1))*f.scale, bound(hi, math.Inf(1))*f.scale
	}
	return f
}

func bound(text string, otherwise float64) float64 {
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	return otherwise
}

// Fields lists the module's fields. The result must not be changed: use Field for that.
func (b *Base) Fields() []Field {
	if b.own != nil && b.own.fields != nil {
		return b.own.fields
	}
	return fieldsOf(b.self)
}

// Field returns a field whose attributes the module may change, or nil.
func (b *Base) Field(name string) *Field {
	own := b.tables()
	if own.fields == nil {
		own.fields = slices.Clone(fieldsOf(b.self))
	}
	if i := slices.IndexFunc(own.fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &own.fields[i]
	}
	return nil
}

// Read returns a field's value as a signal.
func (b *Base) Read(f *Field) signal.Value {
	switch v := b.value(f); v.Kind() {
	case reflect.Float64:
		return signal.Num(v.Float() * f.scale)
	case reflect.Int:
		return signal.Num(float64(v.Int()))
	case reflect.Bool:
		return signal.Flag(v.Bool())
	case reflect.String:
		return signal.Str(v.String())
	default:
		return signal.Value{}
	}
}

// Write sets a field to a value that its Info has accepted.
func (b *Base) Write(f *Field, value signal.Value) {
	switch v := b.value(f); v.Kind() {
	case reflect.Float64:
		v.SetFloat(value.Num / f.scale)
	case reflect.Int:
		v.SetInt(int64(math.Round(value.Num)))
	case reflect.Bool:
		v.SetBool(value.True())
	case reflect.String:
		v.SetString(value.Text)
	default:
	}
	if l, ok := b.self.(changeListener); ok {
		l.OnChange(f.Name)
	}
}
