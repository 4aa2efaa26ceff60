// Package signal defines the values that a world shows and accepts, and their descriptions.
package signal

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Kind is a signal's type.
type Kind uint8

// The kinds of signal. An Event has no value to read: setting it to true fires it.
const (
	None Kind = iota // no value now, as for a part that was destroyed
	Number
	Bool
	Text
	Event
)

func (k Kind) String() string { return [...]string{"none", "number", "bool", "text", "event"}[k] }

// Value is one reading or setting. A Bool is held in Num as 0 or 1.
type Value struct {
	Kind Kind
	Num  float64
	Text string
}

// Num makes a Number.
func Num(f float64) Value { return Value{Kind: Number, Num: f} }

// Str makes a Text.
func Str(s string) Value { return Value{Kind: Text, Text: s} }

// Flag makes a Bool.
func Flag(b bool) Value {
	if b {
		return Value{Kind: Bool, Num: 1}
	}
	return Value{Kind: Bool}
}

// Of is the inverse of Any. Any other type gives None.
func Of(v any) Value {
	switch v := v.(type) {
	case float64:
		return Num(v)
	case bool:
		return Flag(v)
	case string:
		return Str(v)
	default:
		return Value{}
	}
}

// True reports whether a Bool is set.
func (v Value) True() bool { return v.Num != 0 }

// Any returns the value as nil, float64, bool or string.
func (v Value) Any() any {
	switch v.Kind {
	case Number:
		return v.Num
	case Bool:
		return v.True()
	case Text:
		return v.Text
	default:
		return nil
	}
}

// String gives the shortest text that reads back exactly, and nothing for None.
func (v Value) String() string {
	switch v.Kind {
	case Number:
		return cfg.FormatFloat(v.Num)
	case Bool:
		return strconv.FormatBool(v.True())
	default:
		return v.Text
	}
}

// MarshalJSON writes null for a number that JSON cannot hold, such as an escape's apoapsis.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind == Number && !finite(v.Num) {
		return []byte("null"), nil
	}
	return json.Marshal(v.Any())
}

// Info describes a signal.
type Info struct {
	Name     string
	Kind     Kind
	Unit     string
	Min, Max float64  // both zero when there is no fixed range
	Choices  []string // the words that a Text control takes
	Control  bool     // it can be set
	Help     string
}

// Accept converts v to the signal's kind, or says why the signal cannot be set to it.
// Text is parsed, since command lines have nothing else; 0 and 1 serve as false and true.
func (i *Info) Accept(v Value) (Value, error) {
	if !i.Control {
		return v, fmt.Errorf("%s can be read but not set", i.Name)
	}
	switch i.Kind {
	case Number:
		return i.acceptNumber(v)
	case Text:
		at := slices.IndexFunc(i.Choices, func(c string) bool { return strings.EqualFold(c, v.Text) })
		switch {
		case v.Kind == Text && at >= 0:
			return Str(i.Choices[at]), nil
		case v.Kind == Text && len(i.Choices) == 0:
			return v, nil
		case len(i.Choices) == 0:
			return v, fmt.Errorf("%s takes text, not %q", i.Name, v)
		}
		return v, fmt.Errorf("%s takes one of %s, not %q", i.Name, strings.Join(i.Choices, ", "), v)
	default:
		switch strings.ToLower(v.String()) {
		case "true", "on", "1":
			return Flag(true), nil
		case "false", "off", "0":
			return Flag(false), nil
		}
		return v, fmt.Errorf("%s takes true or false, not %q", i.Name, v)
	}
}

func (i *Info) acceptNumber(v Value) (Value, error) {
	if v.Kind == Text {
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil {
			v = Num(f)
		}
	}
	if v.Kind != Number || !finite(v.Num) {
		return v, fmt.Errorf("%s takes a finite number, not %q", i.Name, v)
	}
	if i.Min < i.Max && (v.Num < i.Min || v.Num > i.Max) {
		return v, fmt.Errorf("%s takes %v to %v, not %v", i.Name, Num(i.Min), Num(i.Max), v)
	}
	return v, nil
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
