package plugin

import (
	"reflect"
	"strconv"
	"strings"
)

// kind is a registered type of module.
type kind struct {
	name    string
	version int
	make    func() Module
	fields  []field
}

type field struct {
	name   string
	offset uintptr
}

var kinds []*kind

// Register offers a module to part files under a name. Call it in an init function. newModule returns
// a new one with its defaults.
func Register(name string, newModule func() Module) { RegisterVersion(name, 1, newModule) }

// RegisterVersion is Register for a module whose saved state has changed its meaning. Saves carry the
// version: OnLoad can tell an older one by [Node.Version], and Gantry refuses a newer one.
func RegisterVersion(name string, version int, newModule func() Module) {
	kinds = append(kinds, &kind{name: name, version: version, make: newModule})
}

// manifest describes the modules to Gantry, as ConfigNode text.
type manifest struct{ strings.Builder }

var syntax = strings.NewReplacer("{", "[", "}", "]", "\n", " ", "//", "/")

func (m *manifest) value(key, text string) {
	if text != "" {
		m.WriteString(key + " = " + syntax.Replace(text) + "\n")
	}
}

func (m *manifest) node(name string, contents func()) {
	m.WriteString(name + "\n{\n")
	contents()
	m.WriteString("}\n")
}

func (m *manifest) module(k *kind) {
	trial := k.make()
	in := bind(k, trial, -1)
	_, engine := trial.(interface{ engine() })
	_, saves := trial.(saver)
	m.value("name", k.name)
	m.value("version", strconv.Itoa(k.version))
	m.value("ticks", flag(in.update != nil || in.onUpdate != nil || in.fixed != nil || in.onFixed != nil || engine))
	m.value("saves", flag(saves))
	m.value("engine", flag(engine))
	switch {
	case reflect.ValueOf(trial).Pointer() != reflect.ValueOf(trial.base()).Pointer():
		m.value("error", "the first field of its struct must be plugin.Base or plugin.Engine")
		return
	case engine != (in.burn != nil):
		m.value("error", "an engine needs both plugin.Engine and a method Burn(dt float64)")
	}
	m.checkHooks(trial)
	m.fields(k, reflect.TypeOf(trial).Elem(), 0)
	for _, e := range trial.base().events {
		m.node("EVENT", func() {
			m.value("name", e.Name)
			m.value("guiName", e.Label)
			m.value("guiIcon", e.Icon)
			m.value("category", e.Category)
			m.value("active", flag(!e.Inactive))
			m.value("isDefault", flag(e.Default))
			m.value("autoStaging", flag(e.Staged))
			m.value("allowStaging", flag(e.Stageable))
			for _, action := range e.Actions {
				m.value("action", action)
			}
		})
	}
}

// checkHooks finds the likeliest hooks that would never run because their signature is wrong.
func (m *manifest) checkHooks(module Module) {
	switch module.(type) {
	case interface{ Update() }, interface{ OnUpdate() }, interface{ FixedUpdate() }, interface{ OnFixedUpdate() }:
		m.value("error", "an update hook takes the tick's length: (dt float64)")
	case interface{ OnLoad(*Node) }:
		m.value("error", "OnLoad must return an error")
	case interface{ OnStart() }:
		m.value("error", "OnStart takes a plugin.StartState")
	}
}

func (m *manifest) fields(k *kind, t reflect.Type, offset uintptr) {
	for i := range t.NumField() {
		sf := t.Field(i)
		key, options := sf.Tag.Get("cfg"), strings.Split(sf.Tag.Get("field"), ",")
		if key == "" && sf.Tag.Get("field") == "" {
			if sf.Anonymous && sf.Type.Kind() == reflect.Struct {
				m.fields(k, sf.Type, offset+sf.Offset)
			}
			continue
		}
		f := field{options[0], offset + sf.Offset}
		if f.name == "" {
			f.name = key[:strings.IndexAny(key+",", ",|")]
		}
		if k.fields = append(k.fields, f); typeName(sf.Type) == "" {
			m.value("error", "the field "+sf.Name+" is a "+sf.Type.String()+"; use float64, int, bool, string, plugin.Vec or plugin.Curve, or read it in OnLoad")
		}
		m.node("FIELD", func() {
			m.value("name", f.name)
			m.value("key", key)
			m.value("type", typeName(sf.Type))
			m.value("offset", strconv.Itoa(int(f.offset)))
			for _, option := range options[1:] {
				m.value(option, "True")
			}
			for _, tag := range []string{"unit", "range", "gui", "format", "category"} {
				m.value(tag, sf.Tag.Get(tag))
			}
		})
	}
}

func typeName(t reflect.Type) string {
	switch k := t.Kind(); {
	case k == reflect.Float64:
		return "number"
	case k == reflect.Int, k == reflect.Int64:
		return "integer"
	case k == reflect.Bool:
		return "flag"
	case k == reflect.String:
		return "text"
	case t == reflect.TypeFor[Curve]():
		return "curve"
	case t == reflect.TypeFor[Vec]():
		return "vector3"
	case k == reflect.Array && t.Elem().Kind() == reflect.Float64 && t.Len() >= 2 && t.Len() <= 4:
		return "vector" + strconv.Itoa(t.Len())
	}
	return ""
}
