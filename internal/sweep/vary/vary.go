// Package vary reads what a sweep varies, and gives each run its values.
//
// A random value is a function of the seed, the run's number and the name alone, so runs can be flown
// in any order and anywhere, and varying one more thing leaves the others' values as they were.
package vary

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Limits of a sweep.
const (
	MaxRuns  = 1_000_000
	MaxNames = 200
	maxText  = 64 << 10 // bytes of one NAME=VALUES
)

// Variable is one NAME=VALUES.
type Variable struct {
	Name   string
	Factor bool     // it was written NAME*=, so its values multiply the usual one
	Words  []string // all of its values, unless all are numbers

	// A list or a range has count values, which the runs take in turn. A distribution has none, and its
	// inverse maps a draw from (0, 1) to a value.
	count   int
	nth     func(i int) string
	inverse func(u float64) string
	stride  int // runs from one of its values to the next
}

// Column is its heading in a table.
func (v *Variable) Column() string {
	if v.Factor {
		return v.Name + "*"
	}
	return v.Name
}

// Set is all that a sweep varies.
type Set []Variable

// ParseAll reads each NAME=VALUES.
func ParseAll(texts []string) (Set, error) {
	if len(texts) > MaxNames {
		return nil, fmt.Errorf("%d names are over the limit of %d", len(texts), MaxNames)
	}
	set, stride := make(Set, len(texts)), 1
	for i, text := range texts {
		v, err := parse(text)
		if err != nil {
			return nil, err
		}
		for _, other := range set[:i] {
			if strings.EqualFold(other.Name, v.Name) {
				return nil, fmt.Errorf("%s is given twice; remove one", v.Name)
			}
		}
		if v.count > MaxRuns/stride {
			return nil, fmt.Errorf("with %s, the lists and ranges have over %d combinations; draw from them with choice() or uniform()", v.Name, MaxRuns)
		}
		v.stride, stride = stride, stride*max(1, v.count)
		set[i] = v
	}
	return set, nil
}

// Combinations is how many runs it takes to try all of the lists and ranges together, or 0 if there are none.
func (s Set) Combinations() (n int) {
	for _, v := range s {
		n = max(n, v.stride*v.count)
	}
	return n
}

// Values gives a run its value of each variable. Runs count from 1, and the first list turns fastest.
func (s Set) Values(seed int64, run int) []string {
	values := make([]string, len(s))
	for i, v := range s {
		if v.count > 0 {
			values[i] = v.nth((run - 1) / v.stride % v.count)
		} else {
			values[i] = v.inverse(draw(seed, run, v.Name))
		}
	}
	return values
}

// draw is uniform on (0, 1), without its ends. Users' published sweeps depend on its every bit.
func draw(seed int64, run int, name string) float64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", seed, run, strings.ToLower(name)))
	return (float64(binary.BigEndian.Uint64(sum[:])>>12) + 0.5) / (1 << 52)
}

// tidy keeps 12 digits, so that a range has 0.3 and not 0.30000000000000004, and so that a draw
// survives a spreadsheet and nearly always another processor's rounding.
func tidy(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return cfg.FormatFloat(x + 0)
}

// normalBelow is the share of a standard normal distribution that lies below z.
func normalBelow(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// normalAt is the inverse of normalBelow.
func normalAt(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }
