// Package screen is kRPC's services UI and Drawing. It keeps what scripts put on the game's screen,
// so that it reads back, and gives the messages and panels to the cockpit page. Drawings are not shown.
package screen

import (
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/krpc/service"
)

// Limits. docs/krpc.md gives them to users.
const (
	maxBytes = 64 << 20 // of all elements, with their texts, vertices and pictures
	maxDepth = 32

	elementBytes = 512 // what an element counts for when it is empty
)

// Screen is what all clients have added. The world's lock guards it. The zero value is ready.
type Screen struct {
	world    atomic.Pointer[service.World] // nil until there is something to show
	byID     map[uint64]*element
	lastID   uint64
	bytes    int
	canvases []*element
	stock    *element
	messages []message
}

// element is a widget or a drawing, with the properties that have been set.
type element struct {
	screen   *Screen
	id       uint64
	kind     string
	owner    *service.Client
	parent   *element
	children []*element
	values   map[string]any
	bytes    int
	depth    int
}

// handle is an element as an object of the class C. An element is also its own RectTransform, and so on.
type handle[C any] struct{ *element }

// Register adds both services.
func (s *Screen) Register(r *service.Registry) {
	s.registerUI(r.Service("UI", 7, "Messages, panels and buttons, which Gantry shows on its cockpit page."))
	s.registerDrawing(r.Service("Drawing", 3, "Lines and texts in the scene. Gantry keeps them, but draws nothing."))
}

func class[C any](s *Screen, in *service.Service, name, doc string) *service.Members {
	return service.NewClass(in, name, doc, func(h handle[C]) uint64 { return h.id }, func(_ *service.Call, id uint64) (handle[C], error) {
		if e := s.byID[id]; e != nil {
			return handle[C]{e}, nil
		}
		return handle[C]{}, service.InvalidOperation("this %s has been removed", name)
	})
}

var errFull = service.InvalidOperation("the UI and the drawings take %d MB, which is the limit; remove some", maxBytes>>20)

// add makes an element, which lasts until its client leaves. values are names and values in turn.
func add[C any](s *Screen, c *service.Call, kind string, parent *element, values ...any) (handle[C], error) {
	if err := c.Active(); err != nil {
		return handle[C]{}, err
	}
	if parent != nil && parent.depth >= maxDepth {
		return handle[C]{}, service.InvalidOperation("panels may nest %d deep", maxDepth)
	}
	if s.bytes+elementBytes > maxBytes {
		return handle[C]{}, errFull
	}
	e := s.attach(c, kind, parent)
	e.owner = c.Client
	c.Client.OnLeave(s, func(c *service.Call) { s.clear(func(e *element) bool { return e.owner == c.Client }) })
	for pair := range slices.Chunk(values, 2) {
		if err := e.set(pair[0].(string), pair[1]); err != nil {
			e.remove()
			return handle[C]{}, err
		}
	}
	return handle[C]{e}, nil
}

func (s *Screen) attach(c *service.Call, kind string, parent *element) *element {
	if s.byID == nil {
		s.byID = map[uint64]*element{}
	}
	s.meet(c)
	s.lastID++
	e := &element{screen: s, id: s.lastID, kind: kind, parent: parent, values: map[string]any{}, bytes: elementBytes}
	s.byID[e.id], s.bytes = e, s.bytes+e.bytes
	if parent != nil {
		parent.children, e.depth = append(parent.children, e), parent.depth+1
	} else if kind == kindCanvas {
		s.canvases = append(s.canvases, e)
	}
	return e
}

// meet learns which world's lock guards the screen.
func (s *Screen) meet(c *service.Call) {
	if s.world.Load() == nil {
		s.world.Store(new(c.World))
	}
}

// clear removes the chosen elements that clients have added, with all that they hold.
func (s *Screen) clear(chosen func(*element) bool) {
	for _, e := range s.byID {
		if e.owner != nil && chosen(e) {
			e.forget()
		}
	}
	for _, e := range s.byID {
		e.children = slices.DeleteFunc(e.children, (*element).gone)
	}
	s.canvases = slices.DeleteFunc(s.canvases, (*element).gone)
}

func (e *element) remove() {
	if e.forget(); e.parent != nil {
		e.parent.children = slices.DeleteFunc(e.parent.children, (*element).gone)
	} else if e.kind == kindCanvas {
		e.screen.canvases = slices.DeleteFunc(e.screen.canvases, (*element).gone)
	}
}

func (e *element) gone() bool { return e.screen.byID[e.id] == nil }

func (e *element) forget() {
	if !e.gone() {
		delete(e.screen.byID, e.id)
		e.screen.bytes -= e.bytes
		for _, child := range e.children {
			child.forget()
		}
	}
}

func get[V any](e *element, name string, unset V) V {
	if v, ok := e.values[name].(V); ok {
		return v
	}
	return unset
}

func (e *element) set(name string, value any) error {
	more := size(value) - size(e.values[name])
	if e.screen.bytes+more > maxBytes {
		return errFull
	}
	e.values[name], e.bytes, e.screen.bytes = value, e.bytes+more, e.screen.bytes+more
	return nil
}

// size is roughly the bytes of a value that has no fixed size.
func size(value any) (bytes int) {
	if texts, ok := value.([]string); ok {
		for _, text := range texts {
			bytes += len(text)
		}
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Slice:
		return bytes + v.Len()*int(v.Type().Elem().Size())
	}
	return 0
}

// kept adds a property that reads back what it was set to.
func kept[C, V any](m *service.Members, name, doc string, unset V) {
	m.Prop(name, doc, func(h handle[C]) V { return get(h.element, name, unset) }, func(h handle[C], v V) error { return h.set(name, v) })
}

// removable adds what every widget and drawing has.
func removable[C any](m *service.Members) {
	kept[C](m, "Visible", "Whether it is shown.", true)
	m.Method("Remove()", "Takes it away, with all that it holds.", func(h handle[C]) error {
		if h.owner == nil {
			return service.InvalidOperation("only what a client has added can be removed")
		}
		h.remove()
		return nil
	})
}
