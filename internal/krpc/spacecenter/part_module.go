package spacecenter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

type moduleKey struct{ part, module string }

func keyOfModule(b *part.Base) moduleKey { return moduleKey{b.Part.ID, b.Key} }

func findModule(c *service.Call, key moduleKey) (*part.Base, error) {
	p, err := findPart(c, key.part)
	if err != nil {
		return nil, err
	}
	if m := p.Module(key.module); m != nil {
		return m.Common(), nil
	}
	return nil, service.InvalidOperation("part %s no longer has a %s", key.part, key.module)
}

func modulesOf(p *part.Part) (list []*part.Base) {
	for _, m := range p.Modules {
		list = append(list, m.Common())
	}
	return list
}

func whole(b *part.Base) part.Module { return b.Part.Module(b.Key) }

// menuItem is what a field, an event and an action have in common.
type menuItem struct {
	owner     *part.Base
	id, label string
	visible   bool
}

func (i menuItem) item() menuItem { return i }

type inMenu interface{ item() menuItem }

// menuList is one of a module's three lists.
type menuList[T inMenu] struct {
	noun string
	all  func(*part.Base) []T
	// offered says whether the older procedures of Module find an item.
	offered func(item T, byID bool) bool
}

// naming is one of the two ways in which Module's procedures name an item.
type naming struct {
	byID                  bool
	suffix, has, argument string
	doc                   string
}

var namings = []naming{{false, "", "", "name", "its name in the action menu"}, {true, "ById", "WithId", "id", "its id"}}

func (n naming) of(i inMenu) string { return either(n.byID, i.item().id, i.item().label) }

func (l menuList[T]) find(b *part.Base, n naming, name string) (none T, _ error) {
	var known []string
	for _, item := range l.all(b) {
		if !l.offered(item, n.byID) {
			continue
		}
		// The game's versions disagree about capitals.
		if n.of(item) == name || !n.byID && strings.EqualFold(n.of(item), name) {
			return item, nil
		}
		known = append(known, strconv.Quote(n.of(item)))
	}
	if !b.Simulated() {
		return none, service.InvalidOperation("Gantry does not simulate %s, so it has no %s %q", b.Name, l.noun, name)
	}
	return none, service.InvalidOperation("%s has no %s %q now; it has %s", b.Name, l.noun, name, either(known == nil, "none", strings.Join(known, ", ")))
}

func (l menuList[T]) names(b *part.Base, n naming) (names []string) {
	for _, item := range l.all(b) {
		if l.offered(item, n.byID) {
			names = append(names, n.of(item))
		}
	}
	return names
}

// register adds the items' class, Module's list of them, and its tests for one. kind is Field, Event or Action.
func (l menuList[T]) register(t *partTables, modules *service.Members, kind string) *service.Members {
	type key struct {
		moduleKey
		id string
	}
	m := service.NewClass(t.Service, "Part"+kind, "One "+l.noun+" of a module.",
		func(i T) key { return key{keyOfModule(i.item().owner), i.item().id} },
		func(c *service.Call, k key) (none T, _ error) {
			b, err := findModule(c, k.moduleKey)
			if err != nil {
				return none, err
			}
			all := l.all(b)
			if i := slices.IndexFunc(all, func(i T) bool { return i.item().id == k.id }); i >= 0 {
				return all[i], nil
			}
			return none, service.InvalidOperation("%s no longer has the %s %q", b.Name, l.noun, k.id)
		})
	m.Get("Module", "The module that has it.", func(i T) *part.Base { return i.item().owner })
	m.Get("Name", "Its id.", func(i T) string { return i.item().id })
	m.Get("GuiName", "Its name in the action menu.", func(i T) string { return i.item().label })
	modules.Get(kind+"List", "Every "+l.noun+", shown or not.", l.all)
	for _, n := range namings {
		modules.Method("Has"+kind+n.has+"("+n.argument+")", "Whether it offers a "+l.noun+", by "+n.doc+".", func(b *part.Base, name string) bool {
			_, err := l.find(b, n, name)
			return err == nil
		})
	}
	return m
}

func (t *partTables) addModules() {
	m := service.NewClass(t.Service, "Module", "One behaviour of a part. A module that Gantry does not simulate has no fields, events or actions.", keyOfModule, findModule)
	t.part.Get("Modules", "Its modules.", modulesOf)
	m.Get("Name", "Its name in the part file, such as ModuleEngines.", func(b *part.Base) string { return b.Name })
	m.Get("Part", "The part that it is on.", func(b *part.Base) *part.Part { return b.Part })
	m.Get("Config?", "Its MODULE node in the part file, or null if only the craft names it.", moduleConfig)
	t.addFields(m)
	t.addEvents(m)
	t.addActions(m)
}
