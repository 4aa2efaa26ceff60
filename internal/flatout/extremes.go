package flatout

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// extreme is the least or greatest value that a signal has had in a run, which is named min(SIGNAL) or max(SIGNAL).
type extreme struct {
	Reading
	of   Reading
	sign float64 // 1 for max and −1 for min
	best signal.Value
}

func (e *extreme) update() {
	// NaN beats nothing, and nothing beats it, so it must not be the first.
	if v := e.of.Value(); v.Kind != signal.None && v.Num == v.Num && (e.best.Kind == signal.None || e.sign*v.Num > e.sign*e.best.Num) {
		e.best = v
	}
}

var extremeName = regexp.MustCompile(`^(min|max)\(\s*([^()]*?)\s*\)$`)

// IsExtreme reports whether a name is that of a run's minimum or maximum, which no world knows.
func IsExtreme(name string) bool { return extremeName.MatchString(strings.TrimSpace(name)) }

// withExtremes adds those names to a source. Each is watched from when it is first asked for.
func (r *Run) withExtremes(from Source) Source {
	return func(name string) (Reading, error) {
		m := extremeName.FindStringSubmatch(name)
		if m == nil {
			return from(name)
		}
		name = m[1] + "(" + m[2] + ")"
		for _, e := range r.extremes {
			if e.Name == name {
				return e.Reading, nil
			}
		}
		of, err := from(m[2])
		if err != nil {
			return Reading{}, err
		}
		if of.Kind != signal.Number && of.Kind != signal.Bool {
			return Reading{}, fmt.Errorf("%s is %v, which has no %s", of.Name, of.Kind, m[1])
		}
		e := &extreme{of: of, sign: map[string]float64{"min": -1, "max": 1}[m[1]]}
		e.Reading = Reading{&sim.Signal{Info: signal.Info{Name: name, Kind: of.Kind, Unit: of.Unit}}, func() signal.Value {
			e.update()
			return e.best
		}}
		r.extremes = append(r.extremes, e)
		return e.Reading, nil
	}
}

// quotedOrExtreme finds min and max of one signal in an expression, and whatever is in quotes so as to pass over it.
var quotedOrExtreme = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|'[^']*'|\\b(?:min|max)\\(\\s*\\pL[\\pL\\pN_.]*\\s*\\)")

// quoteExtremes makes names of them.
func quoteExtremes(text string) string {
	return quotedOrExtreme.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] != 'm' {
			return found
		}
		return "`" + found + "`"
	})
}
