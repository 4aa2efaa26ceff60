package chart

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/suggest"
)

// element is a piece of XML, before it has a meaning.
type element struct {
	name     string
	line     int
	attrs    []xml.Attr
	text     string
	children []*element
}

// Error is a fault at a line of some XML.
type Error struct {
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Text) }

func (e *element) errorf(format string, args ...any) error {
	return &Error{e.line, fmt.Sprintf("<%.40s>: ", e.name) + fmt.Sprintf(format, args...)}
}

const maxAttrs = 32

// parse reads one element, nested no deeper than a depth. It takes no DOCTYPE, so no entity can be defined.
func parse(text string, depth int) (*element, error) {
	d := xml.NewDecoder(strings.NewReader(text))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it has been decoded already
	open := []*element{{}}
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		top := open[len(open)-1]
		if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
			return nil, &Error{syntax.Line, fmt.Sprintf("this is not XML: %.200s", syntax.Msg)}
		}
		switch t := token.(type) {
		case nil:
			if !errors.Is(err, io.EOF) {
				return nil, &Error{line, fmt.Sprintf("this is not XML: %.200s", err)}
			}
			if len(top.children) != 1 || strings.TrimSpace(top.text) != "" {
				return nil, &Error{line, "expected exactly one element, and no text outside it"}
			}
			return top.children[0], nil
		case xml.Directive:
			return nil, &Error{line, "a DOCTYPE or an entity's definition is not allowed"}
		case xml.StartElement:
			e := &element{name: t.Name.Local, line: line, attrs: t.Attr}
			if len(open) > depth || len(t.Attr) > maxAttrs {
				return nil, e.errorf("elements may nest %d deep, with %d attributes each", depth, maxAttrs)
			}
			top.children, open = append(top.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(top.text) <= MaxUnitXML && (top.text != "" || strings.TrimSpace(string(t)) != "") {
				top.text += string(t)
			}
		}
	}
}

func (e *element) is(name string) bool { return strings.EqualFold(e.name, name) }

// attr ties an attribute to a field, for reading and for writing.
type attr struct {
	name     string
	required bool
	set      func(text string) error
	get      func() string // empty leaves it out
}

func (a attr) needed() attr {
	a.required = true
	return a
}

// unless leaves the attribute out while it has a value.
func (a attr) unless(usual string) attr {
	get := a.get
	a.get = func() string {
		if text := get(); text != usual {
			return text
		}
		return ""
	}
	return a
}

func number(name string, at *float32, least, most float64) attr {
	return attr{name: name, get: func() string { return strconv.FormatFloat(float64(*at), 'f', -1, 32) }, set: func(text string) error {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || !(f >= least && f <= most) {
			return fmt.Errorf("a number from %s to %s, with a point for decimals", plain(least), plain(most))
		}
		if *at = float32(f) + 0; math.Abs(f) < 1e-6 {
			*at = 0
		}
		return nil
	}}
}

func plain(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

func whole[T ~uint8 | ~uint16](name string, at *T, least, most int) attr {
	return attr{name: name, get: func() string { return strconv.Itoa(int(*at)) }, set: func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return fmt.Errorf("a whole number from %d to %d", least, most)
		}
		*at = T(n)
		return nil
	}}
}

func truth(name string, at *bool) attr {
	return attr{name: name, get: func() string { return strconv.FormatBool(*at) }, set: func(text string) (err error) {
		if *at, err = strconv.ParseBool(strings.ToLower(text)); err != nil {
			return errors.New("true or false")
		}
		return nil
	}}
}

func words(name string, at *string, valid func(string) bool, rule string) attr {
	return attr{name: name, get: func() string { return *at }, set: func(text string) error {
		if *at = text; !valid(text) {
			return errors.New(rule)
		}
		return nil
	}}
}

func choice[T ~uint8](name string, at *T, names []string) attr {
	return attr{name: name, get: func() string { return names[*at] }, set: func(text string) error {
		i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, text) })
		if i < 0 {
			return fmt.Errorf("one of %s", strings.Join(names, ", "))
		}
		*at = T(i)
		return nil
	}}
}

// read fills in the fields. Names may be in any letter case.
func (e *element) read(attrs []attr) error {
	given := make([]bool, len(attrs))
	for _, a := range e.attrs {
		if a.Name.Space == "xmlns" || a.Name.Local == "xmlns" {
			continue
		}
		i := slices.IndexFunc(attrs, func(known attr) bool { return strings.EqualFold(known.name, a.Name.Local) })
		switch {
		case i < 0:
			names := make([]string, len(attrs))
			for i := range attrs {
				names[i] = attrs[i].name
			}
			return e.errorf("it has no attribute %.40q%s; it takes %s", a.Name.Local, suggest.Hint(a.Name.Local, names), strings.Join(names, ", "))
		case given[i]:
			return e.errorf("%s is given twice", attrs[i].name)
		}
		given[i] = true
		if err := attrs[i].set(strings.TrimSpace(a.Value)); err != nil {
			return e.errorf("%s is %.80q; expected %v", attrs[i].name, a.Value, err)
		}
	}
	for i, a := range attrs {
		if a.required && !given[i] {
			return e.errorf("it needs a %s", a.name)
		}
	}
	return nil
}

// leaf is read, for an element with nothing inside it.
func (e *element) leaf(attrs []attr) error {
	if e.children != nil || e.text != "" {
		return e.errorf("nothing may stand inside it")
	}
	return e.read(attrs)
}

// write adds an element, with inside between its tags.
func write(b *strings.Builder, name string, attrs []attr, inside string) {
	b.WriteString("<" + name)
	for _, a := range attrs {
		if text := a.get(); text != "" {
			b.WriteString(" " + a.name + `="` + escape(text) + `"`)
		}
	}
	if inside == "" {
		b.WriteString("/>")
	} else {
		b.WriteString(">" + inside + "</" + name + ">")
	}
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}
