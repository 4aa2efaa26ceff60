package screen

import "github.com/gantry-sim/gantry/internal/krpc/service"

type (
	rectTransform struct{}
	layout        struct{}
	layoutElement struct{}
	sizeFitter    struct{}

	sizeFit        int32
	gridConstraint int32
)

var (
	screenSize = pair{1920, 1080} // pixels
	middle     = pair{0.5, 0.5}
)

func (e *element) position() pair { return get(e, "position", pair{}) }
func (e *element) extent() pair   { return get(e, "size", pair{100, 100}) }

// corner is the lower left for 0, and the upper right for 1.
func (e *element) corner(side float64) (at pair) {
	for i, pivot := range get(e, "Pivot", middle) {
		at[i] = e.position()[i] + (side-pivot)*e.extent()[i]
	}
	return at
}

func (e *element) setCorners(low, high pair) {
	var position, size pair
	for i, pivot := range get(e, "Pivot", middle) {
		size[i] = high[i] - low[i]
		position[i] = low[i] + pivot*size[i]
	}
	e.values["position"], e.values["size"] = position, size
}

func (s *Screen) registerLayout(ui *service.Service) {
	type rect = handle[rectTransform]
	m := class[rectTransform](s, ui, "RectTransform", "A widget's place and size, in pixels. The page takes only the order from it.")
	m.Prop("Position", "Its pivot, from its anchors.", rect.position, func(h rect, at pair) { h.values["position"] = at })
	m.Prop("Size", "Its width and height.", rect.extent, func(h rect, size pair) { h.values["size"] = size })
	m.Prop("LocalPosition", "Its position, with a depth.",
		func(h rect) vector { return vector{h.position()[0], h.position()[1], get(h.element, "depth", 0.0)} },
		func(h rect, at vector) { h.values["position"], h.values["depth"] = pair{at[0], at[1]}, at[2] })
	m.Prop("LowerLeft", "That corner, from its anchors.", func(h rect) pair { return h.corner(0) }, func(h rect, at pair) { h.setCorners(at, h.corner(1)) })
	m.Prop("UpperRight", "That corner, from its anchors.", func(h rect) pair { return h.corner(1) }, func(h rect, at pair) { h.setCorners(h.corner(0), at) })
	m.Prop("Anchor", "Sets both anchors.", nil, func(h rect, at pair) { h.values["AnchorMin"], h.values["AnchorMax"] = at, at })
	kept[rectTransform](m, "AnchorMin", "Its lower left anchor, as fractions of its parent.", middle)
	kept[rectTransform](m, "AnchorMax", "Its upper right anchor, as fractions of its parent.", middle)
	kept[rectTransform](m, "Pivot", "The point that it turns about, as fractions of itself.", middle)
	kept[rectTransform](m, "Rotation", "How it is turned.", unturned)
	kept[rectTransform](m, "Scale", "How it is stretched.", vector{1, 1, 1})

	service.NewEnum[gridConstraint](ui, "GridConstraint", "What is fixed in a grid.", "Flexible", "FixedColumnCount", "FixedRowCount")
	m = class[layout](s, ui, "Layout", "How a panel places its widgets.")
	kept[layout](m, "Spacing", "The gap between them.", float32(0))
	kept[layout](m, "Padding", "The gaps at the four edges.", [4]int32{})
	kept[layout](m, "ChildAlignment", "Where in the panel they gather.", upperLeft)
	kept[layout](m, "CellSize", "The size of a grid's cell.", pair{100, 100})
	kept[layout](m, "Constraint", "What is fixed in a grid.", gridConstraint(0))
	kept[layout](m, "ConstraintCount", "How many rows or columns that is.", int32(2))

	m = class[layoutElement](s, ui, "LayoutElement", "What a widget asks of a layout; -1 is no wish.")
	kept[layoutElement](m, "MinSize", "Its least size.", pair{-1, -1})
	kept[layoutElement](m, "PreferredSize", "The size that it would like.", pair{-1, -1})
	kept[layoutElement](m, "FlexibleSize", "Its share of the room that is left.", pair{-1, -1})
	kept[layoutElement](m, "IgnoreLayout", "Whether it keeps its own place.", false)

	service.NewEnum[sizeFit](ui, "ContentSizeFit", "How a panel follows the size of its widgets.", "Unconstrained", "MinSize", "PreferredSize")
	m = class[sizeFitter](s, ui, "SizeFitter", "How a panel fits round its widgets.")
	kept[sizeFitter](m, "HorizontalFit", "Across.", sizeFit(0))
	kept[sizeFitter](m, "VerticalFit", "Up and down.", sizeFit(0))
}
