package cfg

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// FormatFloat returns the fewest digits that read back to the same bits, with an exponent only
// below 1e-6 and from 1e21 up.
func FormatFloat(f float64) string { return formatFloat(f, 64) }

func formatFloat(f float64, bits int) string {
	if a := math.Abs(f); a != 0 && (a < 1e-6 || a >= 1e21) {
		return strconv.FormatFloat(f, 'e', -1, bits)
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

var (
	errNotNumber    = errors.New("expected a number")
	errNotFinite    = errors.New("expected a finite number")
	errDecimalComma = errors.New("expected one number, with a point for decimals and no comma")
)

// parseFloat reads a finite decimal number of the given width in bits.
func parseFloat(s string, bits int) (float64, error) {
	f, err := strconv.ParseFloat(s, bits)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return 0, errNotFinite
	case err == nil && !strings.ContainsAny(s, "xX_"): // Go's own notations
		return f, nil
	}
	if _, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64); err == nil && strings.Contains(s, ",") {
		return 0, errDecimalComma
	}
	return 0, errNotNumber
}

// unit converts between a file's numbers and SI. The zero unit changes nothing.
//
// Powers of ten move the decimal point in the text instead of multiplying, so 1.001 t is exactly
// 1001 kg, and every float has a text that loads to it.
type unit struct {
	name   string
	power  int
	factor float64
}

var units = []unit{
	{name: "t", power: 3},
	{name: "kN", power: 3},
	{name: "kPa", power: 3},
	{name: "percent", power: -2},
	{name: "atm", factor: 101325},
	{name: "deg", factor: math.Pi / 180},
}

// parse reads a number in the unit and returns it in SI, rounded to the width in bits.
func (u unit) parse(s string, bits int) (float64, error) {
	if u.name == "" {
		return parseFloat(s, bits)
	}
	_, err := strconv.ParseFloat(s, 64)
	if u.power != 0 && (err == nil || errors.Is(err, strconv.ErrRange)) {
		if shifted, ok := shiftExponent(s, u.power); ok {
			return parseFloat(shifted, bits)
		}
	}
	f, err := parseFloat(s, 64)
	if err != nil {
		return 0, err
	}
	if u.factor != 0 {
		f *= u.factor
	}
	if bits == 32 {
		f = float64(float32(f))
	}
	if math.IsInf(f, 0) {
		return 0, errNotFinite
	}
	return f, nil
}

// shiftExponent multiplies a number's text by a power of ten. It declines words such as "NaN", and
// exponents so far out that shifting changes nothing.
func shiftExponent(s string, power int) (string, bool) {
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		exp, err := strconv.ParseInt(s[i+1:], 10, 16)
		return s[:i] + "e" + strconv.Itoa(int(exp)+power), err == nil
	}
	return s + "e" + strconv.Itoa(power), !strings.ContainsAny(s, "nN")
}

// format returns the shortest text that parse turns into f or, if there is none, a text next to it.
func (u unit) format(f float64, bits int) string {
	switch {
	case u.name == "" || f == 0:
		return formatFloat(f, bits)
	case u.power != 0:
		shifted, _ := shiftExponent(strconv.FormatFloat(f, 'e', -1, bits), -u.power)
		return withoutExponent(shifted)
	}
	quotient := f / u.factor
	loads := func(text string) bool {
		got, err := u.parse(text, bits)
		return err == nil && got == f
	}
	if bits == 32 { // many float64s round to f, so look for the one with the fewest digits
		for decimals := range 9 {
			if text := strconv.FormatFloat(quotient, 'e', decimals, 64); loads(text) {
				return withoutExponent(text)
			}
		}
	}
	best := ""
	x := math.Nextafter(math.Nextafter(quotient, math.Inf(-1)), math.Inf(-1))
	for range 5 {
		if text := FormatFloat(x); loads(text) && (best == "" || len(text) < len(best)) {
			best = text
		}
		x = math.Nextafter(x, math.Inf(1))
	}
	if best == "" {
		return FormatFloat(quotient)
	}
	return best
}

// withoutExponent rewrites "-1.25e2" as "-125", keeping every digit, over FormatFloat's plain range.
func withoutExponent(s string) string {
	mantissa, tail, _ := strings.Cut(s, "e")
	exp, _ := strconv.Atoi(tail)
	if exp < -6 || exp >= 21 {
		return s
	}
	digits := strings.TrimPrefix(mantissa, "-")
	sign := mantissa[:len(mantissa)-len(digits)]
	digits = strings.Replace(digits, ".", "", 1)
	switch whole := exp + 1; {
	case whole <= 0:
		return sign + "0." + strings.Repeat("0", -whole) + digits
	case whole >= len(digits):
		return sign + digits + strings.Repeat("0", whole-len(digits))
	default:
		return sign + digits[:whole] + "." + digits[whole:]
	}
}

// describe gives an SI number in the unit for a message, rounded so that π/2 shows as 90.
func (u unit) describe(f float64) string {
	if u.factor == 0 {
		return u.format(f, 64)
	}
	return strconv.FormatFloat(f/u.factor, 'g', 7, 64)
}
