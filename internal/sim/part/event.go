package part

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/control"
)

// Event is something that a module can be told to do. Its module may change any attribute at any time.
type Event struct {
	EventAttributes
	Run func()

	actions  *string // a line each, and shared; nil if there are none
	declared *EventAttributes
}

// EventAttributes are the settings of an event.
type EventAttributes struct {
	Name         string `cfg:"name,required"`
	GUIIcon      string `cfg:"guiIcon"`
	GUIName      string `cfg:"guiName"`
	Category     string `cfg:"category"`
	IsDefault    bool   `cfg:"isDefault"` // of the part's defaults, the last declared counts
	Active       bool   `cfg:"active"`    // an inactive event does not fire, however it is asked
	GUIActive    bool   `cfg:"guiActive"`
	AllowStaging bool   `cfg:"allowStaging"` // it fires with the part's stage if the module is Staged
	AutoStaging  bool   `cfg:"autoStaging"`  // the same, and the module starts out Staged
}

// undeclared is what an event that was added after OnAwake is taken to have begun as.
var undeclared EventAttributes

// AddEvent declares an event that is active and shown under guiName, or hidden if that is empty.
// Call it in OnAwake, and set other attributes on the result.
func (b *Base) AddEvent(name, guiName string, run func(), actions ...string) *Event {
	e := &Event{Run: run, declared: &undeclared}
	if len(actions) > 0 {
		e.actions = b.Part.Def.Library.shared.actions.of(strings.Join(actions, "\n"))
	}
	e.Name, e.Active, e.GUIActive, e.GUIName = name, true, guiName != "", guiName
	b.events = append(b.events, e)
	return e
}

// Actions are the names under which a craft's ACTIONS node puts the event in action groups.
func (e *Event) Actions() []string {
	if e.actions == nil {
		return nil
	}
	return strings.Split(*e.actions, "\n")
}

// Events lists the module's events in the order declared.
func (b *Base) Events() []*Event { return b.events }

// Event finds one of the module's events, or returns nil.
func (b *Base) Event(name string) *Event {
	if i := slices.IndexFunc(b.events, func(e *Event) bool { return e.Name == name }); i >= 0 {
		return b.events[i]
	}
	return nil
}

// Fire runs one of the module's events if it is active, and reports whether it ran.
func (b *Base) Fire(e *Event) bool {
	if !b.Enabled || !e.Active {
		return false
	}
	e.Run()
	return true
}

func (e *Event) stages() bool { return e.AllowStaging || e.AutoStaging }

// stagingEvent returns the first event that fires with the part's stage, or nil.
func (b *Base) stagingEvent() *Event {
	if b.Enabled && b.Staged {
		if i := slices.IndexFunc(b.events, (*Event).stages); i >= 0 {
			return b.events[i]
		}
	}
	return nil
}

// StagingEvent returns an event that fires with the part's stage, or nil if it has nothing to stage.
func (p *Part) StagingEvent() *Event {
	for _, m := range p.Modules {
		if e := m.Common().stagingEvent(); e != nil {
			return e
		}
	}
	return nil
}

// DefaultEvent returns the part's default event and its module, or nils.
func (p *Part) DefaultEvent() (owner *Base, event *Event) {
	for _, m := range p.Modules {
		for _, e := range m.Common().events {
			if e.IsDefault && e.Active && m.Common().Enabled {
				owner, event = m.Common(), e
			}
		}
	}
	return owner, event
}

// SendEvent fires the events of that name throughout the assembly, spreading outward from this
// part, and returns how many ran.
func (p *Part) SendEvent(name string) (ran int) {
	p.walk(func(q, _ *Part) {
		for _, m := range q.Modules {
			if e := m.Common().Event(name); e != nil && m.Common().Fire(e) {
				ran++
			}
		}
	})
	return ran
}

// FireGroup fires the events that the craft put in an action group.
func (a *Assembly) FireGroup(group control.Groups) {
	for _, p := range a.Parts {
		for _, m := range p.Modules {
			for _, b := range m.Common().bindings() {
				if b.groups.Has(group) {
					m.Common().Fire(b.event)
				}
			}
		}
	}
}

// Groups returns the action groups that the craft put one of the module's events in.
func (b *Base) Groups(e *Event) (groups control.Groups) {
	for _, a := range b.bindings() {
		if a.event == e {
			groups |= a.groups
		}
	}
	return groups
}
