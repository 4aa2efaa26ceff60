package screen

import (
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
)

type (
	line       struct{}
	polygon    struct{}
	sign       struct{}
	marker     struct{}
	frameClass struct{}

	frame = service.Ref[frameClass]
)

func (frameClass) Class() string { return "SpaceCenter.ReferenceFrame" }

const kindDrawing = "drawing"

func (s *Screen) registerDrawing(d *service.Service) {
	addLine := func(c *service.Call, start, end vector, f frame, visible bool) (handle[line], error) {
		return add[line](s, c, kindDrawing, nil, "Start", start, "End", end, "ReferenceFrame", f, "Visible", visible)
	}
	addDirection := func(c *service.Call, to vector, f frame, length float32, visible bool) (handle[line], error) {
		for i := range to {
			to[i] *= float64(length)
		}
		return addLine(c, vector{}, to, f, visible)
	}
	d.Method("AddLine(start, end, referenceFrame, visible=true)", "A line between two points.", addLine)
	d.Method("AddDirection(direction, referenceFrame, length=10, visible=true)", "A line from the frame's origin.", addDirection)
	d.Method("AddDirectionFromCom(direction, referenceFrame, length=10, visible=true)", "A line that, in Gantry, also starts at the frame's origin.", addDirection)
	d.Method("AddPolygon(vertices, referenceFrame, visible=true)", "A closed outline.",
		func(c *service.Call, vertices []vector, f frame, visible bool) (handle[polygon], error) {
			return add[polygon](s, c, kindDrawing, nil, "Vertices", vertices, "ReferenceFrame", f, "Visible", visible)
		})
	d.Method("AddText(text, referenceFrame, position, rotation, visible=true)", "Words in the scene.",
		func(c *service.Call, text string, f frame, at vector, rotation [4]float64, visible bool) (handle[sign], error) {
			return add[sign](s, c, kindDrawing, nil, "Content", text, "ReferenceFrame", f, "Position", at, "Rotation", rotation, "Visible", visible)
		})
	d.Method("AddNavballMarker(direction, referenceFrame, visible=true)", "A mark for the navball.",
		func(c *service.Call, to vector, f frame, visible bool) (handle[marker], error) {
			return add[marker](s, c, kindDrawing, nil, "Direction", to, "ReferenceFrame", f, "Visible", visible)
		})
	d.Method("Clear(clientOnly=false)", "Removes every drawing, or only the caller's.", func(c *service.Call, own bool) {
		s.clear(func(e *element) bool { return e.kind == kindDrawing && (!own || e.owner == c.Client) })
	})

	m := drawable[line](s, d, "Line", "A straight line.")
	kept[line](m, "Start", "Where it begins, in its frame.", vector{})
	kept[line](m, "End", "Where it ends, in its frame.", vector{})
	kept[line](m, "Thickness", "Its width, in metres.", float32(0.1))
	kept[line](m, "Material", "The name of its shader.", "")

	m = drawable[polygon](s, d, "Polygon", "A closed outline.")
	kept[polygon](m, "Vertices", "Its corners, in its frame.", []vector(nil))
	kept[polygon](m, "Thickness", "The width of its edges, in metres.", float32(0.1))
	kept[polygon](m, "Material", "The name of its shader.", "")

	m = drawable[sign](s, d, "Text", "Words in the scene.")
	lettered[sign](m)
	m.Static("AvailableFonts()", "The fonts' names.", func() []string { return []string{font} })
	kept[sign](m, "Position", "Where it is, in its frame.", vector{})
	kept[sign](m, "Rotation", "How it is turned, in its frame.", unturned)
	kept[sign](m, "CharacterSize", "A scale for its letters.", float32(1))
	kept[sign](m, "Alignment", "How its lines line up.", textAlignment(0))
	kept[sign](m, "Anchor", "Which point of it is at its position.", upperLeft)
	kept[sign](m, "Material", "The name of its shader.", "")

	m = drawable[marker](s, d, "NavballMarker", "A mark for the navball.")
	m.Static("AvailableIcons()", "The icons' names. Any other is kept too.", func() []string { return []string{"default"} })
	kept[marker](m, "Direction", "Where it points, in its frame.", vector{})
	kept[marker](m, "Icon", "The name of its picture.", "default")
	kept[marker](m, "Size", "A scale for its picture.", float32(1))
}

func drawable[C any](s *Screen, d *service.Service, name, doc string) *service.Members {
	m := class[C](s, d, name, doc)
	removable[C](m)
	kept[C](m, "ReferenceFrame", "The frame that it is fixed in.", frame{})
	kept[C](m, "Color", "Red, green and blue, from 0 to 1.", vector{1, 1, 1})
	return m
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
