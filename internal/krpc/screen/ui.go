package screen

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
)

// The classes of UI.
type (
	canvas     struct{}
	panel      struct{}
	text       struct{}
	scrollView struct{}
	image      struct{}
)

// Its enumerations.
type (
	fontStyle       int32
	messagePosition int32
	textAlignment   int32
	textAnchor      int32
	panelStyle      int32
)

const upperLeft textAnchor = 7

type (
	pair   = [2]float64
	vector = [3]float64
	rgba   = [4]float64
)

// colour has three numbers up to kRPC 0.6, and four since.
type colour struct {
	R, G, B float64
	A       *float64 `krpc:"extra"`
}

var (
	unturned = [4]float64{0, 0, 0, 1}
	white    = rgba{1, 1, 1, 1}
)

const font = "Arial"

// The kinds of widget. The page knows them by these names.
const (
	kindCanvas   = "canvas"
	kindPanel    = "panel"
	kindText     = "text"
	kindButton   = "button"
	kindInput    = "input"
	kindToggle   = "toggle"
	kindSlider   = "slider"
	kindDropdown = "dropdown"
	kindUnseen   = "unseen" // pictures, groups, and the texts that belong to controls
)

func (s *Screen) registerUI(ui *service.Service) {
	service.NewEnum[fontStyle](ui, "FontStyle", "A font's weight and slant.", "Normal", "Bold", "Italic", "BoldAndItalic")
	service.NewEnum[messagePosition](ui, "MessagePosition", "Where the game shows a message.", "BottomCenter", "TopCenter", "TopLeft", "TopRight")
	service.NewEnum[textAlignment](ui, "TextAlignment", "How lines line up.", "Left", "Right", "Center")
	service.NewEnum[textAnchor](ui, "TextAnchor", "A point of a box.",
		"LowerCenter", "LowerLeft", "LowerRight", "MiddleCenter", "MiddleLeft", "MiddleRight", "UpperCenter", "UpperLeft", "UpperRight")
	service.NewEnum[panelStyle](ui, "PanelStyle", "A panel's border.", "Window", "Box", "None")

	ui.Method("Message(content, duration=1, position=TopCenter, color=(1, 0.92, 0.016), size=20)", "Shows a message for some seconds.", s.message)
	ui.Method("AddCanvas()", "A new canvas.", func(c *service.Call) (handle[canvas], error) {
		return add[canvas](s, c, kindCanvas, nil, "size", screenSize)
	})
	ui.Get("StockCanvas", "The canvas that is always there.", func(c *service.Call) handle[canvas] {
		if s.stock == nil {
			s.stock = s.attach(c, kindCanvas, nil)
			s.stock.values["size"] = screenSize
		}
		return handle[canvas]{s.stock}
	})
	ui.Method("Clear(clientOnly=false)", "Removes every widget, or only the caller's.", func(c *service.Call, own bool) {
		s.clear(func(e *element) bool { return e.kind != kindDrawing && (!own || e.owner == c.Client) })
	})

	container[canvas](s, widget[canvas](s, ui, "Canvas", "The whole screen, as a place for widgets."))
	s.registerPanel(widget[panel](s, ui, "Panel", "A box of widgets."))

	m := widget[text](s, ui, "Text", "A label.")
	lettered[text](m)
	m.Get("AvailableFonts", "The fonts' names.", func(handle[text]) []string { return []string{font} })
	kept[text](m, "Alignment", "Where in its box it sits.", upperLeft)
	kept[text](m, "Color", "Red, green, blue and perhaps opacity, from 0 to 1.", colour{R: 1, G: 1, B: 1})
	kept[text](m, "WordWrap", "Whether long lines are broken.", true)

	m = widget[scrollView](s, ui, "ScrollView", "A panel with scroll bars.")
	m.Get("Content", "The panel inside.", func(c *service.Call, h handle[scrollView]) handle[panel] {
		return handle[panel]{h.part(c, "content", kindPanel)}
	})
	kept[scrollView](m, "Horizontal", "Whether it scrolls sideways.", true)
	kept[scrollView](m, "Vertical", "Whether it scrolls up and down.", true)

	m = widget[image](s, ui, "Image", "A picture, which Gantry does not show.")
	kept[image](m, "Content", "Its file.", []byte(nil))
	kept[image](m, "Color", "Its tint.", white)
	m.Method("SetPixels(data, width, height)", "Does nothing.", func(handle[image], []byte, int32, int32) {})
	m.Method("UpdatePixels(data, x, y, width, height)", "Does nothing.", func(handle[image], []byte, int32, int32, int32, int32) {})

	s.registerControls(ui)
	s.registerLayout(ui)
}

func (s *Screen) registerPanel(m *service.Members) {
	container[panel](s, m)
	kept[panel](m, "Style", "Its border.", panelStyle(0))
	kept[panel](m, "Color", "Its tint.", white)
	kept[panel](m, "Draggable", "Whether the game lets it be dragged.", false)
	m.Method("BringToFront()", "Makes it the last of its parent's widgets.", func(h handle[panel]) {
		h.parent.children = append(slices.DeleteFunc(h.parent.children, func(e *element) bool { return e == h.element }), h.element)
	})
	for _, way := range []string{"Horizontal", "Vertical", "Grid"} {
		m.Method("Add"+way+"Layout()", "Has the panel place its widgets itself.", func(c *service.Call, h handle[panel]) (handle[layout], error) {
			if err := c.Active(); err != nil {
				return handle[layout]{}, err
			}
			return handle[layout](h), h.set("layout", way)
		})
	}
	m.Get("Layout", "How it places its widgets, if it does.", func(h handle[panel]) *handle[layout] {
		if h.values["layout"] == nil {
			return nil
		}
		return new(handle[layout](h))
	})
	m.Get("SizeFitter", "How it fits round its widgets.", func(h handle[panel]) handle[sizeFitter] { return handle[sizeFitter](h) })
}

// part returns an element that comes with another, such as a button's text.
func (e *element) part(c *service.Call, name, kind string) *element {
	if e.values[name] == nil {
		e.values[name] = e.screen.attach(c, kind, e)
	}
	return e.values[name].(*element)
}

func widget[C any](s *Screen, ui *service.Service, name, doc string) *service.Members {
	m := class[C](s, ui, name, doc)
	removable[C](m)
	m.Get("RectTransform", "Its place and size.", func(h handle[C]) handle[rectTransform] { return handle[rectTransform](h) })
	m.Get("LayoutElement", "What it asks of its panel's layout.", func(h handle[C]) handle[layoutElement] { return handle[layoutElement](h) })
	return m
}

func lettered[C any](m *service.Members) {
	kept[C](m, "Content", "Its words.", "")
	kept[C](m, "Font", "Its font's name.", font)
	kept[C](m, "Size", "Its font's size.", int32(14))
	kept[C](m, "Style", "Its font's weight and slant.", fontStyle(0))
	kept[C](m, "LineSpacing", "A scale for the gap between its lines.", float32(1))
}

func container[C any](s *Screen, m *service.Members) {
	plain[C, panel](s, m, "AddPanel", "A new panel.", kindPanel)
	plain[C, inputField](s, m, "AddInputField", "A new box to type in.", kindInput)
	plain[C, dropdown](s, m, "AddDropdown", "A new list to choose from.", kindDropdown)
	plain[C, image](s, m, "AddImage", "A new picture.", kindUnseen)
	plain[C, scrollView](s, m, "AddScrollView", "A new panel with scroll bars.", kindPanel)
	labelled[C, button](s, m, "AddButton", "A new button.", kindButton)
	labelled[C, toggle](s, m, "AddToggle", "A new tick box.", kindToggle)
	m.Method("AddText(content, visible=true)", "A new label.", func(c *service.Call, h handle[C], content string, visible bool) (handle[text], error) {
		return add[text](s, c, kindText, h.element, "Content", content, "Visible", visible)
	})
	m.Method("AddSlider(vertical=false, visible=true)", "A new slider.", func(c *service.Call, h handle[C], _, visible bool) (handle[slider], error) {
		return add[slider](s, c, kindSlider, h.element, "Visible", visible)
	})
	m.Method("AddToggleGroup()", "A new group, of whose tick boxes one at most is ticked.", func(c *service.Call, h handle[C]) (handle[toggleGroup], error) {
		return add[toggleGroup](s, c, kindUnseen, h.element)
	})
}

func plain[C, Child any](s *Screen, m *service.Members, name, doc, kind string) {
	m.Method(name+"(visible=true)", doc, func(c *service.Call, h handle[C], visible bool) (handle[Child], error) {
		return add[Child](s, c, kind, h.element, "Visible", visible)
	})
}

func labelled[C, Child any](s *Screen, m *service.Members, name, doc, kind string) {
	m.Method(name+"(content, visible=true)", doc, func(c *service.Call, h handle[C], content string, visible bool) (handle[Child], error) {
		child, err := add[Child](s, c, kind, h.element, "Visible", visible)
		if err == nil {
			err = child.part(c, "text", kindUnseen).set("Content", content)
		}
		return child, err
	})
}
