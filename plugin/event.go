package plugin

// EventSpec declares something that a module can be told to do: by a command, the action menu,
// staging, an action group or SendEvent.
type EventSpec struct {
	Name     string
	Label    string // in the action menu; with none it is hidden
	Icon     string
	Category string
	Inactive bool // it starts out unable to fire
	Default  bool // it is the part's default action
	Staged   bool // it fires with the part's stage
	// Stageable is Staged, but only where the part file or craft says stagingEnabled = True.
	Stageable bool
	// Actions are other names under which a craft's ACTIONS node may put it in action groups.
	Actions []string
}

type declared struct {
	EventSpec
	run func()
}

// Event is a declared event. What its methods change is saved.
type Event struct {
	owner *Base
	index int32
}

// AddEvent declares an event. Call it in OnAwake, in the same way for every module of a type.
func (b *Base) AddEvent(spec EventSpec, run func()) Event {
	b.events = append(b.events, declared{spec, run})
	return Event{b, int32(len(b.events) - 1)}
}

func (e Event) set(key, text string) {
	e.owner.setAttribute("EVENT", e.owner.events[e.index].Name, key, text)
}

// SetActive says whether the event can fire, however it is asked.
func (e Event) SetActive(active bool) { e.set("active", flag(active)) }

// Active reports whether it can fire.
func (e Event) Active() bool { return hostEventActive(e.owner.slot, e.index) != 0 }

// SetLabel renames it in the action menu.
func (e Event) SetLabel(label string) { e.set("guiName", label) }

// Show puts it in the action menu, or takes it out.
func (e Event) Show(shown bool) { e.set("guiActive", flag(shown)) }

// ShowField puts a field in the action menu, or takes it out.
func (b *Base) ShowField(name string, shown bool) {
	b.setAttribute("FIELD", name, "guiActive", flag(shown))
}

// LabelField renames a field in the action menu.
func (b *Base) LabelField(name, label string) { b.setAttribute("FIELD", name, "guiName", label) }

func (b *Base) setAttribute(kind, name, key, text string) {
	hostAttribute(b.slot, kind, name, key, text)
}

// SendEvent fires the events of that name throughout the vessel, built-in ones too, spreading outward
// from this part. They run when the plug-in's present turn has ended, within the same tick.
func (b *Base) SendEvent(name string) { hostSendEvent(b.slot, name) }

func flag(on bool) string {
	if on {
		return "True"
	}
	return "False"
}
