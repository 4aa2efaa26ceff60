package screen

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
)

type (
	button      struct{}
	inputField  struct{}
	toggle      struct{}
	toggleGroup struct{}
	slider      struct{}
	dropdown    struct{}

	contentType int32
)

const password contentType = 4

func control[C any](s *Screen, ui *service.Service, name, doc, flag string) *service.Members {
	m := widget[C](s, ui, name, doc)
	kept[C](m, flag, "Set when the user has used it. The script clears it.", false)
	kept[C](m, "Interactable", "Whether the user can use it.", true)
	kept[C](m, "Color", "Its tint.", white)
	kept[C](m, "Tooltip", "What the pointer shows over it.", "")
	return m
}

func label[C any](m *service.Members, name, key, doc string) {
	m.Get(name, doc, func(c *service.Call, h handle[C]) handle[text] { return handle[text]{h.part(c, key, kindUnseen)} })
}

func (s *Screen) registerControls(ui *service.Service) {
	service.NewEnum[contentType](ui, "InputContentType", "What a box is meant to be given.", "Standard", "Integer", "Decimal", "Alphanumeric", "Password")

	m := control[button](s, ui, "Button", "A button.", "Clicked")
	label[button](m, "Text", "text", "Its label.")
	m.Get("Pressed", "Always false: the page tells only of whole clicks.", func(handle[button]) bool { return false })

	m = control[inputField](s, ui, "InputField", "A box to type in.", "Changed")
	label[inputField](m, "Text", "text", "The look of what is typed.")
	label[inputField](m, "Placeholder", "hint", "What it shows while it is empty.")
	kept[inputField](m, "Value", "What is in it.", "")
	kept[inputField](m, "ContentType", "What it is meant to be given.", contentType(0))
	kept[inputField](m, "CharacterLimit", "The most that the user can type; 0 is no limit.", int32(0))
	kept[inputField](m, "ReadOnly", "Whether the user is kept from typing.", false)

	m = control[slider](s, ui, "Slider", "A slider.", "Changed")
	m.Prop("Value", "Its position, between Min and Max.", handle[slider].level, func(h handle[slider], v float32) error { return h.set("Value", v) })
	kept[slider](m, "Min", "Its lowest value.", float32(0))
	kept[slider](m, "Max", "Its highest value.", float32(1))

	m = control[dropdown](s, ui, "Dropdown", "A list to choose from.", "Changed")
	kept[dropdown](m, "Options", "The choices.", []string(nil))
	kept[dropdown](m, "SelectedIndex", "The place of the one that is chosen, from 0.", int32(0))

	m = control[toggle](s, ui, "Toggle", "A tick box.", "Changed")
	label[toggle](m, "Text", "text", "Its label.")
	m.Prop("Checked", "Whether it is ticked.", handle[toggle].checked, handle[toggle].check)
	m.Prop("Group?", "The group that it is in.", func(h handle[toggle]) *handle[toggleGroup] {
		if g := h.group(); g != nil {
			return &handle[toggleGroup]{g}
		}
		return nil
	}, func(h handle[toggle], g *handle[toggleGroup]) {
		if delete(h.values, "group"); g != nil {
			h.values["group"] = g.id
			h.check(h.checked())
		}
	})

	m = widget[toggleGroup](s, ui, "ToggleGroup", "Tick boxes of which one at most is ticked.")
	kept[toggleGroup](m, "AllowSwitchOff", "Whether the user may leave none ticked.", false)
	m.Get("Selected", "The one that is ticked.", func(h handle[toggleGroup]) *handle[toggle] {
		if e := h.selected(); e != nil {
			return &handle[toggle]{e}
		}
		return nil
	})
}

// level is a slider's value. It is a number even if the script's are not.
func (e *element) level() float32 {
	low, high := e.bounds()
	return slices.MinFunc([]float32{high, slices.MaxFunc([]float32{low, get(e, "Value", low)}, cmp.Compare)}, cmp.Compare)
}

func (e *element) bounds() (low, high float32) {
	if low, high = get[float32](e, "Min", 0), get[float32](e, "Max", 1); !finite(float64(low)) || !finite(float64(high)) {
		return 0, 1
	}
	return low, high
}

func (e *element) checked() bool   { return get(e, "Checked", false) }
func (e *element) group() *element { return e.screen.byID[get[uint64](e, "group", 0)] }

func (e *element) selected() *element {
	if t := e.screen.byID[get[uint64](e, "selected", 0)]; t != nil && t.checked() && t.group() == e {
		return t
	}
	return nil
}

func (e *element) check(on bool) {
	if g := e.group(); g != nil && on {
		if old := g.selected(); old != nil {
			old.values["Checked"] = false
		}
		g.values["selected"] = e.id
	}
	e.values["Checked"] = on
}
