package screen

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/krpc/service"
)

// Limits on what the page is given.
const (
	maxMessages = 8
	maxShown    = 500  // widgets, and choices of lists
	maxLetters  = 2000 // of one text

	briefest, longest = 2, 3600 // s that a message stays
)

type message struct {
	Text  string `json:"text"`
	until time.Time
}

func (s *Screen) message(c *service.Call, content string, seconds float32, _ messagePosition, _ colour, _ float32) {
	s.meet(c)
	stay := float64(briefest)
	if seconds > briefest {
		stay = min(float64(seconds), longest)
	}
	m := message{shown(content), time.Now().Add(time.Duration(stay * float64(time.Second)))}
	s.messages = slices.DeleteFunc(s.messages, func(old message) bool { return old.Text == m.Text || time.Now().After(old.until) })
	s.messages = append(s.messages[max(0, len(s.messages)+1-maxMessages):], m)
}

// richText matches the tags with which the game styles a text.
var richText = regexp.MustCompile(`</?(b|i|size|color)(=[^<>]*)?>`)

func shown(text string) string {
	return richText.ReplaceAllString(fmt.Sprintf("%.*s", maxLetters, text), "")
}

// Page is what the cockpit shows.
type Page struct {
	Listening bool      `json:"listening"`
	Messages  []message `json:"messages"`
	Widgets   []Widget  `json:"widgets"`
}

// Widget is a visible widget. A panel's are in the order in which one would read them.
type Widget struct {
	ID       uint64   `json:"id"`
	Kind     string   `json:"kind"`
	Text     string   `json:"text,omitempty"`
	Tooltip  string   `json:"tooltip,omitempty"`
	Value    any      `json:"value,omitempty"`
	Min      float32  `json:"min,omitempty"`
	Max      float32  `json:"max,omitempty"`
	Options  []string `json:"options,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	Secret   bool     `json:"secret,omitempty"`
	Beside   bool     `json:"beside,omitempty"` // it is on the same line as the one before
	Widgets  []Widget `json:"widgets,omitempty"`
}

// locked calls f with the world locked, unless no script has used the screen.
func (s *Screen) locked(f func()) {
	if w := s.world.Load(); w != nil {
		(*w).Look()
		defer (*w).Release()
		f()
	}
}

// Page returns what is to be shown now.
func (s *Screen) Page() Page {
	p := Page{Messages: []message{}, Widgets: []Widget{}}
	s.locked(func() {
		for _, m := range s.messages {
			if time.Now().Before(m.until) {
				p.Messages = append(p.Messages, m)
			}
		}
		room := maxShown
		for _, c := range s.canvases {
			if get(c, "Visible", true) {
				p.Widgets = append(p.Widgets, c.widgets(&room)...)
			}
		}
	})
	return p
}

func (e *element) widgets(room *int) (list []Widget) {
	var children []*element
	for _, child := range e.children {
		if *room > 0 && child.kind != kindUnseen && get(child, "Visible", true) {
			children = append(children, child)
			*room--
		}
	}
	way := get(e, "layout", "")
	if way == "" {
		slices.SortStableFunc(children, func(a, b *element) int {
			return cmp.Or(cmp.Compare(b.position()[1], a.position()[1]), cmp.Compare(a.position()[0], b.position()[0]))
		})
	}
	for i, child := range children {
		w := child.widget(room)
		if i > 0 && child.kind != kindPanel {
			here, before := child.position(), children[i-1].position()
			w.Beside = way == "Horizontal" || way == "" && here[1] == before[1] && here[0] != before[0]
		}
		list = append(list, w)
	}
	return list
}

func (e *element) widget(room *int) Widget {
	w := Widget{ID: e.id, Kind: e.kind, Tooltip: shown(get(e, "Tooltip", "")), Disabled: e.disabled()}
	words := func(part string) string { return shown(get(get(e, part, e), "Content", "")) }
	switch w.Text = words("text"); e.kind {
	case kindPanel:
		w.Widgets = e.widgets(room)
	case kindInput:
		w.Text, w.Secret = words("hint"), get(e, "ContentType", contentType(0)) == password
		w.Value = fmt.Sprintf("%.*s", maxLetters, get(e, "Value", ""))
	case kindToggle:
		w.Value = e.checked()
	case kindSlider:
		w.Value = e.level()
		w.Min, w.Max = e.bounds()
	case kindDropdown:
		w.Value = get[int32](e, "SelectedIndex", 0)
		options := get[[]string](e, "Options", nil)
		for _, option := range options[:min(len(options), *room)] {
			w.Options = append(w.Options, shown(option))
		}
		*room -= len(w.Options)
	}
	return w
}

func (e *element) disabled() bool { return !get(e, "Interactable", true) || get(e, "ReadOnly", false) }

// Use is the user's act on a widget. A button has no value.
type Use struct {
	ID    uint64 `json:"id"`
	Value any    `json:"value"`
}

// Use carries it out.
func (s *Screen) Use(u Use) error {
	err := jsonapi.Errorf(http.StatusNotFound, "no script has a widget with the id %d", u.ID)
	s.locked(func() {
		if e := s.byID[u.ID]; e != nil {
			err = e.use(u.Value)
		}
	})
	return err
}

func (e *element) use(value any) (err error) {
	typed, isText := value.(string)
	number, isNumber := value.(float64)
	on, isFlag := value.(bool)
	switch {
	case e.disabled():
		return fmt.Errorf("the script has turned this %s off", e.kind)
	case e.kind == kindButton:
		return e.set("Clicked", true)
	case e.kind == kindInput && isText:
		err = e.set("Value", fmt.Sprintf("%.*s", cmp.Or(max(0, min(int(get[int32](e, "CharacterLimit", 0)), maxLetters)), maxLetters), typed))
	case e.kind == kindSlider && isNumber:
		err = e.set("Value", float32(number))
	case e.kind == kindDropdown && isNumber && number >= 0 && number < float64(len(get[[]string](e, "Options", nil))):
		err = e.set("SelectedIndex", int32(number))
	case e.kind == kindToggle && isFlag:
		if g := e.group(); !on && g != nil && !get(g, "AllowSwitchOff", false) {
			return nil
		}
		e.check(on)
	default:
		return fmt.Errorf("a %s cannot be set to %.40v", e.kind, value)
	}
	e.values["Changed"] = true
	return err
}

// Routes returns the page's. They answer even if there is no kRPC link, so that the page can ask.
func (s *Screen) Routes(listening bool) map[string]http.Handler {
	page := func(*http.Request) (any, error) {
		p := s.Page()
		p.Listening = listening
		return p, nil
	}
	return map[string]http.Handler{
		"GET /api/v1/krpc/screen": jsonapi.Get(page),
		"POST /api/v1/krpc/screen": jsonapi.Post(`{"id": 3, "value": "text"}`, func(r *http.Request, u *Use) (any, error) {
			if err := s.Use(*u); err != nil {
				return nil, err
			}
			return page(r)
		}),
	}
}
