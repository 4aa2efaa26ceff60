package spacecenter

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// menuEvent is the class PartEvent.
type menuEvent struct {
	menuItem
	own    string
	active bool
}

// menuAction is the class PartAction.
type menuAction struct {
	menuItem
	on, off string
}

// groupAction is the class ActionGroupAction.
type groupAction struct {
	moduleKey
	id, label string
}

// eventsOf lists the events that the game shows, if it is one of the game's modules, or else its own.
func eventsOf(b *part.Base) (list []menuEvent) {
	menu := menuOf(whole(b))
	if menu == nil {
		for _, e := range b.Events() {
			list = append(list, menuEvent{menuItem{b, e.Name, cmp.Or(e.GUIName, e.Name), e.GUIActive}, e.Name, e.Active && b.Enabled})
		}
		return list
	}
	for _, g := range menu.events {
		event := menuEvent{menuItem{b, g.id, g.label, true}, g.own, b.Enabled}
		if e := b.Event(g.own); e != nil {
			event.label, event.active = cmp.Or(g.label, e.GUIName), e.Active && b.Enabled
		}
		list = append(list, event)
	}
	return list
}

// actionsOf does the same for actions. In a module that is not the game's, any event can be one.
func actionsOf(b *part.Base) (list []menuAction) {
	if menu := menuOf(whole(b)); menu != nil {
		for _, g := range menu.actions {
			list = append(list, menuAction{menuItem{b, g.id, g.label, true}, g.on, cmp.Or(g.off, g.on)})
		}
		return list
	}
	for _, e := range b.Events() {
		id := e.Name
		if names := e.Actions(); names != nil {
			id = names[0]
		}
		list = append(list, menuAction{menuItem{b, id, cmp.Or(e.GUIName, e.Name), true}, e.Name, e.Name})
	}
	return list
}

var (
	menuEvents  = menuList[menuEvent]{"event", eventsOf, func(e menuEvent, _ bool) bool { return e.visible && e.active }}
	menuActions = menuList[menuAction]{"action", actionsOf, func(menuAction, bool) bool { return true }}
)

func trigger(c *service.Call, b *part.Base, event string) error {
	switch stock := menuOf(whole(b)) != nil; {
	case stock && event == controlHere:
		return c.Do(takeControl(b.Part))
	case stock && (event == gearDown || event == gearUp):
		return carryOut(c, lowerGear(b.Part, event == gearDown))
	}
	return carryOut(c, fireEvent(b, event))
}

func (a menuAction) set(c *service.Call, on bool) error {
	return trigger(c, a.owner, either(on, a.on, a.off))
}

func (t *partTables) addEvents(modules *service.Members) {
	m := menuEvents.register(t, modules, "Event")
	m.Get("Visible", "Whether the action menu shows it while it is active.", func(e menuEvent) bool { return e.visible })
	m.Get("Active", "Whether it can be fired now.", func(e menuEvent) bool { return e.active })
	m.Method("Trigger()", "Fires it, if it is active.", func(c *service.Call, e menuEvent) error { return trigger(c, e.owner, e.own) })
	for _, n := range namings {
		modules.Get("Events"+n.suffix, "The events that the action menu offers now, each by "+n.doc+".", func(b *part.Base) []string { return menuEvents.names(b, n) })
		modules.Method("TriggerEvent"+n.suffix+"("+n.argument+")", "Fires an event, by "+n.doc+".", func(c *service.Call, b *part.Base, name string) error {
			e, err := menuEvents.find(b, n, name)
			if err != nil {
				return err
			}
			return trigger(c, b, e.own)
		})
	}
}

func (t *partTables) addActions(modules *service.Members) {
	m := menuActions.register(t, modules, "Action")
	m.Prop("Activated", "Setting it fires the action, as when its group is switched on or off.", nil,
		func(c *service.Call, a menuAction, on bool) error { return a.set(c, on) })
	for _, n := range namings {
		modules.Get("Actions"+n.suffix, "What action groups can do with it, each by "+n.doc+".", func(b *part.Base) []string { return menuActions.names(b, n) })
		modules.Method("SetAction"+n.suffix+"("+n.argument+", value=true)", "Fires an action, by "+n.doc+".", func(c *service.Call, b *part.Base, name string, on bool) error {
			a, err := menuActions.find(b, n, name)
			if err != nil {
				return err
			}
			return a.set(c, on)
		})
	}

	m = service.NewValueClass[groupAction](t.Service, "ActionGroupAction", "An action that a craft has put in a group.")
	m.Get("Part", "The part that it acts on.", func(c *service.Call, a groupAction) (*part.Part, error) { return findPart(c, a.part) })
	m.Get("Module?", "The module that has it.", func(c *service.Call, a groupAction) (*part.Base, error) { return findModule(c, a.moduleKey) })
	m.Get("Name", "Its name in the action menu.", func(a groupAction) string { return a.label })
	m.Get("Id", "Its id.", func(a groupAction) string { return a.id })
	t.control.Method("GetActionGroupActions(group)", "The actions in a custom group, from 0 to 9. Group 0 is the tenth.", func(v controls, group uint32) ([]groupAction, error) {
		if group >= control.Customs {
			return nil, service.Argument("an action group is from 0 to 9, not %d", group)
		}
		return actionsIn(v.Vessel, control.Custom01<<((group+control.Customs-1)%control.Customs)), nil
	})
}

func actionsIn(v *sim.Vessel, group control.Groups) (list []groupAction) {
	for _, p := range v.Parts {
		for _, b := range modulesOf(p) {
			for _, e := range b.Events() {
				if !b.Groups(e).Has(group) {
					continue
				}
				found, actions := groupAction{keyOfModule(b), e.Name, cmp.Or(e.GUIName, e.Name)}, actionsOf(b)
				if i := slices.IndexFunc(actions, func(a menuAction) bool { return a.id == e.Name || slices.Contains(e.Actions(), a.id) }); i >= 0 {
					found.id, found.label = actions[i].id, actions[i].label
				}
				list = append(list, found)
			}
		}
	}
	return list
}
