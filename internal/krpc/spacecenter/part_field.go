package spacecenter

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// menuField is the class PartField.
type menuField struct {
	menuItem
	own   *part.Field // nil if it is worked out, by read
	read  func(part.Module) any
	scale float64 // the script's units for each of the signal's
}

type fieldType int32

const (
	booleanField fieldType = 0
	integerField fieldType = 1
	floatField   fieldType = 2
	stringField  fieldType = 4
)

// gameUnits takes the game's own modules back to the units of their part files.
var gameUnits = map[string]float64{"N": 1e-3, "N·m": 1e-3, "Pa": 1e-3, "rad/s": 1 / geom.Degree}

// fieldsOf lists the fields that the game shows, if it is one of the game's modules, and then the rest of its own.
func fieldsOf(b *part.Base) (list []menuField) {
	if !b.Simulated() {
		return nil
	}
	own, menu := b.Fields(), menuOf(whole(b))
	if menu != nil {
		for _, g := range menu.fields {
			f := menuField{menuItem: menuItem{b, g.id, g.label, true}, read: g.read}
			if i := slices.IndexFunc(own, func(f part.Field) bool { return f.Name == g.own }); i >= 0 {
				f.own, f.scale = &own[i], cmp.Or(gameUnits[own[i].Info.Unit], 1)
			}
			list = append(list, f)
		}
	}
	for i := range own {
		f := &own[i]
		if f.Info.Kind == signal.None || slices.ContainsFunc(list, func(m menuField) bool { return m.id == f.Name }) {
			continue
		}
		field := menuField{menuItem: menuItem{b, f.Name, cmp.Or(f.GUIName, f.Name), f.GUIActive}, own: f, scale: 1}
		if menu != nil {
			field.visible, field.scale = false, cmp.Or(gameUnits[f.Info.Unit], 1)
		}
		list = append(list, field)
	}
	return list
}

var menuFields = menuList[menuField]{"field", fieldsOf, func(f menuField, byID bool) bool { return byID || f.visible }}

func (f menuField) value() signal.Value {
	if f.own == nil {
		return signal.Of(f.read(whole(f.owner)))
	}
	v := f.owner.Read(f.own)
	if v.Kind == signal.Number {
		v.Num *= f.scale
	}
	return v
}

func (f menuField) kind() fieldType {
	switch kind := f.value().Kind; {
	case kind == signal.Bool:
		return booleanField
	case kind == signal.Text:
		return stringField
	case f.own != nil && f.own.Whole:
		return integerField
	}
	return floatField
}

// text writes the value as the game does.
func (f menuField) text() string {
	switch v := f.value(); f.kind() {
	case booleanField:
		return either(v.True(), "True", "False")
	case floatField:
		return strconv.FormatFloat(v.Num+0, 'G', 7, 64)
	default:
		return v.String()
	}
}

// fieldEdits remembers what each field held before a script first set it.
type fieldEdits map[fieldKey]signal.Value

type fieldKey struct {
	moduleKey
	name string
}

func (before fieldEdits) set(c *service.Call, f menuField, value signal.Value) error {
	if f.own == nil || !f.own.Info.Control {
		return service.InvalidOperation("the field %s of %s can be read, but Gantry does not let it be set", f.id, f.owner.Name)
	}
	if value.Kind == signal.Number {
		value.Num /= f.scale
	}
	value, err := f.own.Info.Accept(value)
	if err != nil {
		return service.Argument("%v", err)
	}
	key := fieldKey{keyOfModule(f.owner), f.own.Name}
	if _, ok := before[key]; !ok {
		before[key] = f.owner.Read(f.own)
	}
	return c.Do(setField(f.owner, f.own.Name, value)...)
}

func (before fieldEdits) reset(c *service.Call, f menuField) error {
	if f.own != nil {
		if value, ok := before[fieldKey{keyOfModule(f.owner), f.own.Name}]; ok {
			return c.Do(setField(f.owner, f.own.Name, value)...)
		}
	}
	return nil
}

// addFieldType adds the procedures that read and set fields as a T.
func addFieldType[T any](modules, fields *service.Members, before fieldEdits, name, property string, kind fieldType, to func(T) signal.Value, from func(menuField) T) {
	set := func(c *service.Call, f menuField, value T) error { return before.set(c, f, to(value)) }
	fields.Prop(property, "What it holds. Value reads any field as text; the others need a field of their type.",
		func(f menuField) (none T, _ error) {
			if kind != stringField && f.kind() != kind {
				return none, service.InvalidOperation("the field %s is not of that type: read its Type, or its Value", f.id)
			}
			return from(f), nil
		}, set)
	if name == "" {
		return
	}
	for _, n := range namings {
		modules.Method("SetField"+name+n.suffix+"("+n.argument+", value)", "Sets a field, by "+n.doc+".", func(c *service.Call, b *part.Base, field string, value T) error {
			f, err := menuFields.find(b, n, field)
			if err != nil {
				return err
			}
			return set(c, f, value)
		})
	}
}

func (t *partTables) addFields(modules *service.Members) {
	service.NewEnum[fieldType](t.Service, "FieldType", "What a field holds.", "Boolean", "Integer", "Float", "Double", "String", "Unknown")
	m, before := menuFields.register(t, modules, "Field"), fieldEdits{}
	m.Get("Visible", "Whether the action menu shows it.", func(f menuField) bool { return f.visible })
	m.Get("Type", "What it holds.", menuField.kind)
	m.Method("Reset()", "Gives it the value that it had before a script first set it.", before.reset)
	addFieldType(modules, m, before, "String", "Value", stringField, signal.Str, menuField.text)
	addFieldType(modules, m, before, "Bool", "BoolValue", booleanField, signal.Flag, func(f menuField) bool { return f.value().True() })
	addFieldType(modules, m, before, "Int", "IntValue", integerField,
		func(n int) signal.Value { return signal.Num(float64(n)) }, func(f menuField) int { return int(f.value().Num) })
	addFieldType(modules, m, before, "Float", "FloatValue", floatField,
		func(x float32) signal.Value { return signal.Num(float64(x)) }, func(f menuField) float32 { return float32(f.value().Num) })
	addFieldType(modules, m, before, "", "DoubleValue", floatField, signal.Num, func(f menuField) float64 { return f.value().Num })

	for _, n := range namings {
		modules.Get("Fields"+n.suffix, "Each visible field as text, by "+n.doc+".", func(b *part.Base) map[string]string {
			texts := map[string]string{}
			for _, f := range fieldsOf(b) {
				if f.visible {
					texts[n.of(f)] = f.text()
				}
			}
			return texts
		})
		modules.Method("GetField"+n.suffix+"("+n.argument+")", "A field as text, by "+n.doc+".", func(b *part.Base, name string) (string, error) {
			f, err := menuFields.find(b, n, name)
			if err != nil {
				return "", err
			}
			return f.text(), nil
		})
		modules.Method("ResetField"+n.suffix+"("+n.argument+")", "Undoes what scripts have set a field to, by "+n.doc+".", func(c *service.Call, b *part.Base, name string) error {
			f, err := menuFields.find(b, n, name)
			if err != nil {
				return err
			}
			return before.reset(c, f)
		})
	}
}
