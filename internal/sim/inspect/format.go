package inspect

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	standardFormat = regexp.MustCompile(`^([A-Za-z])(\d{0,2})$`)
	pictureFormat  = regexp.MustCompile(`^([#,]{0,20}[0,]{0,20})(?:\.(0{0,20})(#{0,20}))?(%?)$`)
)

// Format writes a number as .NET does in the invariant culture: F, N, D, P, E or G with a precision,
// or a picture such as "#,##0.0#". Halves round away from zero, as in the game's runtime. Any other
// format gives G7, the default of the game's floats. D rounds a fraction, where .NET would throw.
func Format(x float64, format string) string {
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	}
	d := decimalOf(x)
	if m := pictureFormat.FindStringSubmatch(format); m != nil && strings.ContainsAny(format, "0#") {
		return d.picture(m[1], len(m[2]), len(m[3]), m[4])
	}
	m := standardFormat.FindStringSubmatch(format)
	if m == nil {
		return d.general(7, "E")
	}
	precision := func(otherwise int) int {
		if n, err := strconv.Atoi(m[2]); err == nil {
			return n
		}
		return otherwise
	}
	switch m[1] {
	case "F", "f":
		return d.fixed(1, precision(2), false)
	case "N", "n":
		return d.fixed(1, precision(2), true)
	case "D", "d":
		return d.fixed(max(1, precision(1)), 0, false)
	case "P", "p":
		d.point += 2
		return d.fixed(1, precision(2), true) + " %"
	case "E", "e":
		return d.scientific(precision(6), m[1], 3)
	case "G", "g":
		if n := precision(0); n > 0 {
			return d.general(n, map[string]string{"G": "E", "g": "e"}[m[1]])
		}
	}
	return d.general(7, "E")
}

// decimal is 0.digits × 10^point. It has no trailing zeros, so zero has no digits.
type decimal struct {
	negative bool
	digits   string
	point    int
}

// decimalOf keeps 15 digits, so that 2.675 is a half and not just under one.
func decimalOf(x float64) decimal {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', 14, 64), "e")
	e, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return decimal{x < 0, strings.TrimRight(mantissa[:1]+mantissa[2:], "0"), e + 1}
}

// round keeps n digits.
func (d decimal) round(n int) decimal {
	switch {
	case n >= len(d.digits):
	case n < 0:
		d.digits = ""
	case d.digits[n] < '5':
		d.digits = strings.TrimRight(d.digits[:n], "0")
	default:
		if kept := strings.TrimRight(d.digits[:n], "9"); kept == "" {
			d.digits, d.point = "1", d.point+1
		} else {
			d.digits = kept[:len(kept)-1] + string(kept[len(kept)-1]+1)
		}
	}
	if d.digits == "" {
		return decimal{}
	}
	return d
}

// fixed writes at least whole digits before the point, and exactly places after it.
func (d decimal) fixed(whole, places int, grouped bool) string {
	d = d.round(d.point + places)
	var out []byte
	if d.negative {
		out = append(out, '-')
	}
	for power := max(whole, d.point) - 1; power >= -places; power-- {
		if power == -1 {
			out = append(out, '.')
		}
		if i := d.point - 1 - power; i >= 0 && i < len(d.digits) {
			out = append(out, d.digits[i])
		} else {
			out = append(out, '0')
		}
		if grouped && power > 0 && power%3 == 0 {
			out = append(out, ',')
		}
	}
	return string(out)
}

func (d decimal) scientific(places int, e string, width int) string {
	exponent := 0
	if d = d.round(places + 1); d.digits != "" {
		exponent, d.point = d.point-1, 1
	}
	return fmt.Sprintf("%s%s%+0*d", d.fixed(1, places, false), e, width+1, exponent)
}

func (d decimal) general(digits int, e string) string {
	if d = d.round(digits); d.point > digits || d.point < -3 {
		return d.scientific(len(d.digits)-1, e, 2)
	}
	return d.fixed(1, max(0, len(d.digits)-d.point), false)
}

// picture writes needed decimals, and up to optional more.
func (d decimal) picture(whole string, needed, optional int, percent string) string {
	if percent != "" {
		d.point += 2
	}
	d = d.round(d.point + needed + optional)
	return d.fixed(strings.Count(whole, "0"), max(needed, len(d.digits)-d.point), strings.Contains(whole, ",")) + percent
}
