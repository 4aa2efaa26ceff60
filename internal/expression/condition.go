// Package expression compiles conditions on signals, such as `orbit.periapsis > 70000`.
//
// The grammar is expr-lang's. Its tree is compiled to closures here, not run on its virtual machine,
// because a condition is tested every tick and the machine allocates for each number.
//
// A condition has numbers, quoted text, true and false; + - * / % ^; comparisons, which may be
// chained (1 < x < 2); and, or, not; x in [a, b]; and the functions abs, ceil, floor, max, min, round
// and sqrt. Any signal's name can be written `a-b` or signal("a-b").
//
// A signal with no value makes every comparison that uses it false, != and "not in" included.
package expression

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Condition is a compiled expression that is true or false. It is for one goroutine at a time.
type Condition struct {
	source string
	test   func() float64
	inputs []*input // in order of first use
	err    error    // of the evaluation under way
}

type input struct {
	name string
	kind signal.Kind
	read func() signal.Value
}

// Compile checks src and calls resolve once for each signal that it names.
// A condition holds at most 4096 bytes, nested at most 64 deep.
func Compile(src string, resolve func(name string) (kind signal.Kind, read func() signal.Value, err error)) (*Condition, error) {
	if len(src) > maxLength {
		return nil, fmt.Errorf("the condition is longer than the limit of %d bytes", maxLength)
	}
	c := compiler{Condition: &Condition{source: strings.TrimSpace(src)}, resolve: resolve}
	if err := c.compile(); err != nil {
		return nil, fmt.Errorf("in the condition %#q: %w", c.source, err)
	}
	return c.Condition, nil
}

// Reads reports whether the condition names a signal. A nil one names none.
func (c *Condition) Reads(name string) bool {
	return c != nil && slices.ContainsFunc(c.inputs, func(in *input) bool { return in.name == name })
}

// Eval tests the condition, reading only the signals that it needs. It does not allocate.
// It fails only if a signal gives a value of another kind than it declared.
func (c *Condition) Eval() (bool, error) {
	c.err = nil
	holds := c.test() == 1
	return holds && c.err == nil, c.err
}

// Explain lists the signals in the condition with their values now.
func (c *Condition) Explain() string {
	parts := make([]string, len(c.inputs))
	for i, in := range c.inputs {
		switch v := in.read(); v.Kind {
		case signal.None:
			parts[i] = in.name + " has no value"
		case signal.Text:
			parts[i] = in.name + " = " + strconv.Quote(v.Text)
		default:
			parts[i] = in.name + " = " + v.String()
		}
	}
	return strings.Join(parts, ", ")
}

// String returns the condition as it was written.
func (c *Condition) String() string { return c.source }

// unexpected notes that in gave a value of another kind, which is fine only for None.
func (c *Condition) unexpected(in *input, got signal.Kind) {
	if got != signal.None {
		c.err = fmt.Errorf("%s should be %s but is %s", in.name, describe(in.kind), describe(got))
	}
}

func describe(k signal.Kind) string {
	switch k {
	case signal.Number:
		return "a number"
	case signal.Bool:
		return "true or false"
	case signal.Event:
		return "an event"
	default:
		return k.String()
	}
}
