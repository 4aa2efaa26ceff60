package inspect

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Menu is a part's action menu. Its fields and events are named as their signals are, after "part.<id>.".
type Menu struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Mass        float64  `json:"mass"`
	Temperature float64  `json:"temperature,omitempty"`
	Skin        float64  `json:"skinTemperature,omitempty"`
	Stage       *int     `json:"stage,omitempty"` // only if it has something to fire; −1 if it is in no stage
	Tanks       []Tank   `json:"tanks"`
	Groups      []Group  `json:"groups"`
	Default     string   `json:"default,omitempty"` // the default event
	Arrows      []Arrow  `json:"arrows"`
	Unsimulated []string `json:"unsimulated"`
}

// Tank is one resource in a part.
type Tank struct {
	Name   string  `json:"name"`
	Amount float64 `json:"amount"`
	Max    float64 `json:"max"`
	Locked bool    `json:"locked"`
}

// Group is the fields and events of one category.
type Group struct {
	Category string  `json:"category"`
	Fields   []Field `json:"fields"`
	Events   []Event `json:"events"`
}

// Field is a guiActive field.
type Field struct {
	Name      string       `json:"name"`
	GUIName   string       `json:"guiName"`
	GUIUnits  string       `json:"guiUnits,omitempty"`
	GUIFormat string       `json:"guiFormat,omitempty"`
	Kind      string       `json:"kind"`
	Value     signal.Value `json:"value"`
	Text      string       `json:"text"` // the value in its format, without the units
	Control   bool         `json:"control"`
	Min       *float64     `json:"min,omitempty"`
	Max       *float64     `json:"max,omitempty"`
	Choices   []string     `json:"choices,omitempty"`
}

// Event is an event that can be fired now.
type Event struct {
	Name    string `json:"name"`
	GUIName string `json:"guiName"`
	GUIIcon string `json:"guiIcon,omitempty"`
}

// Open returns the menu of a part in flight.
func Open(p *part.Part) *Menu {
	m := open(p, true)
	m.Arrows = appendArrows(m.Arrows, p)
	m.Temperature, m.Skin = p.Temperature, p.Skin
	if owner, e := p.DefaultEvent(); e != nil {
		m.Default = owner.Key + "." + e.Name
	}
	return m
}

// OpenForEditing returns the menu of a part that is not flying. It has no events, and of the fields
// that change in flight only those that a craft can set.
func OpenForEditing(p *part.Part) *Menu { return open(p, false) }

// Tweakable reports whether a field is a setting that a craft keeps.
func Tweakable(f *part.Field) bool {
	return f.Info.Control && f.Persistent && f.Info.Kind != signal.None
}

func open(p *part.Part, flying bool) *Menu {
	m := &Menu{
		ID: p.ID, Name: p.Def.Name, Title: p.Def.Title, Description: p.Def.Description, Mass: p.Mass(),
		Tanks: []Tank{}, Groups: []Group{}, Arrows: []Arrow{}, Unsimulated: []string{},
	}
	if p.StagingEvent() != nil {
		m.Stage = new(p.Stage)
	}
	for _, t := range p.Tanks {
		if t.Max > 0 { // else it is only a pipe
			m.Tanks = append(m.Tanks, Tank{t.Def.Name, t.Amount, t.Max, t.Locked})
		}
	}
	for _, module := range p.Modules {
		switch b := module.Common(); {
		case !b.Simulated():
			if !slices.Contains(m.Unsimulated, b.Name) {
				m.Unsimulated = append(m.Unsimulated, b.Name)
			}
		case b.Enabled:
			m.addModule(b, flying)
		}
	}
	rank := func(g Group) int { // faults are rarely wanted
		if strings.HasPrefix(g.Category, "Faults") {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(m.Groups, func(a, b Group) int { return rank(a) - rank(b) })
	return m
}

func (m *Menu) addModule(b *part.Base, flying bool) {
	fields := b.Fields()
	// What has no category goes with the rest of its module.
	usual := strings.TrimPrefix(b.Name, "Module")
	if i := slices.IndexFunc(fields, func(f part.Field) bool { return f.GUIActive && f.Category != "" }); i >= 0 {
		usual = fields[i].Category
	}
	// Modules that would share their labels are told apart by the name that they show, or else by type and number.
	which := strings.ReplaceAll(strings.TrimPrefix(b.Key, b.Name), "_", " ")
	label := slices.IndexFunc(fields, func(f part.Field) bool { return f.GUIActive && f.GUIName == "Name" && !f.Info.Control })
	if label >= 0 && b.Read(&fields[label]).Text != "" {
		which = ": " + b.Read(&fields[label]).Text
	} else if slices.ContainsFunc(fields, func(f part.Field) bool { return f.GUIActive && m.has(cmp.Or(f.Category, usual)+which, f.GUIName) }) {
		which = ": " + strings.TrimPrefix(b.Name, "Module") + which
	}
	for i := range fields {
		f := &fields[i]
		if f.GUIActive && i != label && f.Info.Kind != signal.None && (flying || Tweakable(f) || !f.Persistent) {
			field := describe(b, f)
			field.Control = field.Control && (flying || Tweakable(f))
			g := m.group(cmp.Or(f.Category, usual) + which)
			g.Fields = append(g.Fields, field)
		}
	}
	for _, e := range b.Events() {
		if flying && e.Active && e.GUIActive {
			g := m.group(cmp.Or(e.Category, usual) + which)
			g.Events = append(g.Events, Event{b.Key + "." + e.Name, cmp.Or(e.GUIName, e.Name), e.GUIIcon})
		}
	}
}

func (m *Menu) has(category, guiName string) bool {
	return slices.ContainsFunc(m.Groups, func(g Group) bool {
		return g.Category == category && slices.ContainsFunc(g.Fields, func(f Field) bool { return f.GUIName == guiName })
	})
}

func (m *Menu) group(category string) *Group {
	i := slices.IndexFunc(m.Groups, func(g Group) bool { return g.Category == category })
	if i < 0 {
		i, m.Groups = len(m.Groups), append(m.Groups, Group{category, []Field{}, []Event{}})
	}
	return &m.Groups[i]
}

func describe(b *part.Base, f *part.Field) Field {
	value := b.Read(f)
	field := Field{
		Name: b.Key + "." + f.Name, GUIName: cmp.Or(f.GUIName, f.Name), GUIUnits: f.GUIUnits, GUIFormat: f.GUIFormat,
		Kind: f.Info.Kind.String(), Value: value, Text: value.Text, Control: f.Info.Control, Choices: f.Info.Choices,
	}
	switch value.Kind {
	case signal.Number:
		field.Text = Format(value.Num, f.GUIFormat)
	case signal.Bool:
		field.Text = map[bool]string{true: "True", false: "False"}[value.True()]
	default:
	}
	if f.Info.Min < f.Info.Max {
		field.Min, field.Max = finite(f.Info.Min), finite(f.Info.Max)
	}
	return field
}

// finite leaves out the open end of a range.
func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}
