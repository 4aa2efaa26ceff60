package vary

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/suggest"
)

// largest bounds the numbers of a range or distribution, so that no sum of them overflows.
const largest = 1e100

// form is one way to write values, such as uniform(LOW,HIGH).
type form struct {
	usage string
	takes []int // how many numbers; nil if it takes words
	build func(v *Variable, n []float64, words []string) error
}

var forms = map[string]form{
	"uniform": {"uniform(LOW,HIGH)", []int{2}, uniform},
	"normal":  {"normal(MEAN,DEVIATION) or normal(MEAN,DEVIATION,LOW,HIGH)", []int{2, 4}, normal},
	"integer": {"integer(LOW,HIGH)", []int{2}, integer},
	"range":   {"FIRST..LAST, FIRST..LAST:STEP or range(FIRST,LAST,STEP)", []int{2, 3}, steps},
	"choice":  {"choice(A,B,…)", nil, choice},
	"list":    {"A,B,…", nil, list},
}

var (
	call   = regexp.MustCompile(`(?s)^(\pL+)\s*\((.*)\)$`)
	dots   = regexp.MustCompile(`^([-+]?[\d.][^,]*?)\.\.([^,:/\\]*)(?::([^,:]*))?$`)
	colons = regexp.MustCompile(`^[-+\d.eE ]+(:[-+\d.eE ]+)+$`)
)

func parse(text string) (v Variable, err error) {
	if len(text) > maxText {
		return v, fmt.Errorf("%.40q… is over the limit of %d bytes", text, maxText)
	}
	name, values, found := strings.Cut(unquote(text), "=")
	name, v.Factor = strings.CutSuffix(strings.TrimSpace(name), "*")
	if v.Name = strings.TrimSpace(name); !found || v.Name == "" {
		return v, fmt.Errorf("%q should be NAME=VALUES, such as \"wind.speed=uniform(0,20)\" or \"wind.speed=0,5,10\"", text)
	}
	if err = v.read(unquote(values)); err == nil && v.Factor && v.Words != nil {
		err = errors.New("*= multiplies, so it takes numbers")
	}
	if err != nil {
		return v, fmt.Errorf("%s: %w", v.Name, err)
	}
	return v, nil
}

// unquote drops the quotes that Windows' command prompt leaves round an argument.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '\'' || s[0] == '"') && !strings.Contains(s[1:len(s)-1], s[:1]) {
		return strings.TrimSpace(s[1 : len(s)-1])
	}
	return s
}

// split gives the form that values are written in, and its arguments.
func split(text string) (kind string, words []string, err error) {
	if m := call.FindStringSubmatch(text); m != nil {
		return strings.ToLower(m[1]), strings.Split(m[2], ","), nil
	}
	if m := dots.FindStringSubmatch(text); m != nil {
		return "range", slices.Delete(m[1:], 2+min(1, len(m[3])), 3), nil
	}
	switch {
	case colons.MatchString(text):
		return "", nil, fmt.Errorf("programs disagree on what %s means; write %s", text, forms["range"].usage)
	case strings.Count(text, "(") != strings.Count(text, ")"):
		return "", nil, fmt.Errorf("the brackets of %q do not match; put double quotes round all of NAME=VALUES", text)
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		text = text[1 : len(text)-1]
	}
	return "list", strings.Split(text, ","), nil
}

func (v *Variable) read(text string) error {
	kind, words, err := split(text)
	if err != nil {
		return err
	}
	f, known := forms[kind]
	if !known {
		names := slices.Sorted(maps.Keys(forms))
		return fmt.Errorf("there is no %s()%s; there are: %s", kind, suggest.Hint(kind, names), strings.Join(names, ", "))
	}
	numbers := make([]float64, len(words))
	for i := range words {
		if words[i] = unquote(words[i]); words[i] == "" {
			return fmt.Errorf("a value is missing; write %s", f.usage)
		}
		numbers[i], err = strconv.ParseFloat(words[i], 64)
		if bad := err != nil || !(math.Abs(numbers[i]) <= largest); bad && f.takes != nil {
			return fmt.Errorf("%q is not a plain number of up to %g; write %s", words[i], largest, f.usage)
		} else if bad {
			v.Words = words
		}
	}
	if f.takes != nil && !slices.Contains(f.takes, len(words)) {
		return fmt.Errorf("%s has the wrong count of numbers; write %s, with a point for decimals", text, f.usage)
	}
	return f.build(v, numbers, words)
}

var errBackwards = errors.New("LOW is above HIGH; swap them")

func uniform(v *Variable, n []float64, _ []string) error {
	if n[0] > n[1] {
		return errBackwards
	}
	v.inverse = func(u float64) string { return tidy(n[0] + float64(u*(n[1]-n[0]))) }
	return nil
}

func normal(v *Variable, n []float64, _ []string) error {
	mean, deviation, lo, hi := n[0], n[1], math.Inf(-1), math.Inf(1)
	if len(n) == 4 {
		lo, hi = n[2], n[3]
	}
	from, to := normalBelow((lo-mean)/deviation), normalBelow((hi-mean)/deviation)
	switch {
	case deviation < 0:
		return errors.New("a standard deviation cannot be negative")
	case lo > hi:
		return errBackwards
	case deviation == 0 && lo <= mean && mean <= hi:
		from, to = 0, 1
	case !(to-from > 1e-6):
		return errors.New("LOW to HIGH holds almost none of that distribution")
	}
	v.inverse = func(u float64) string {
		p := min(max(from+float64(u*(to-from)), 0x1p-53), 1-0x1p-53)
		return tidy(min(max(mean+float64(deviation*normalAt(p)), lo), hi))
	}
	return nil
}

func integer(v *Variable, n []float64, _ []string) error {
	switch {
	case n[0] != math.Trunc(n[0]) || n[1] != math.Trunc(n[1]) || max(-n[0], n[1]) > 1e12:
		return errors.New("integer takes whole numbers of up to 1e12")
	case n[0] > n[1]:
		return errBackwards
	}
	v.inverse = func(u float64) string { return strconv.FormatInt(int64(n[0])+int64(u*(n[1]-n[0]+1)), 10) }
	return nil
}

func steps(v *Variable, n []float64, _ []string) error {
	step := math.Copysign(1, n[1]-n[0])
	if len(n) == 3 {
		step *= math.Abs(n[2])
	}
	count := math.Floor((n[1]-n[0])/step+1e-9) + 1 // rounding must not lose the last value
	switch {
	case step == 0:
		return errors.New("a range's step cannot be 0")
	case count > MaxRuns:
		return fmt.Errorf("this range has over %d values; take a longer step", MaxRuns)
	case count == 1 && n[0] != n[1]:
		return fmt.Errorf("a step of %g is longer than this range; give a shorter one, as in FIRST..LAST:STEP", math.Abs(step))
	}
	v.count, v.nth = int(count), func(i int) string {
		x := n[0] + float64(float64(i)*step)
		if math.Abs(x) < 1e-9*math.Abs(step) {
			return "0"
		}
		return tidy(x)
	}
	return nil
}

func choice(v *Variable, _ []float64, words []string) error {
	v.inverse = func(u float64) string { return words[int(u*float64(len(words)))] }
	return nil
}

func list(v *Variable, _ []float64, words []string) error {
	v.count, v.nth = len(words), func(i int) string { return words[i] }
	return nil
}
