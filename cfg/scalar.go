package cfg

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Vector2 is written "x,y".
type Vector2 struct{ X, Y float64 }

// Vector3 is written "x,y,z".
type Vector3 struct{ X, Y, Z float64 }

// Vector4 is written "x,y,z,w".
type Vector4 struct{ X, Y, Z, W float64 }

// Quaternion is written "x,y,z,w".
type Quaternion struct{ X, Y, Z, W float64 }

// scalar converts between one value's text and a Go value.
type scalar struct {
	unit     unit
	min, max float64 // SI; infinite on an open side
}

var anyScalar = scalar{min: math.Inf(-1), max: math.Inf(1)}

// isScalar reports whether a value of type t fits on one line.
func isScalar(t reflect.Type) bool {
	switch v := reflect.Zero(t); {
	case implements[encoding.TextUnmarshaler](t):
		return true
	case implements[Loader](t) || implements[Saver](t):
		return false
	default:
		return t.Kind() == reflect.String || t.Kind() == reflect.Bool ||
			v.CanInt() || v.CanUint() || v.CanFloat() || vectorLen(t) > 0
	}
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// vectorLen returns the number of t's components, or 0 if t is not a vector.
func vectorLen(t reflect.Type) int {
	if t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Float64 {
		return t.Len()
	}
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.NumField() > 4 {
		return 0
	}
	for f := range t.Fields() {
		if !f.IsExported() || f.Type.Kind() != reflect.Float64 || f.Tag.Get("cfg") != "" {
			return 0
		}
	}
	return t.NumField()
}

func components(v reflect.Value) (count int, at func(int) reflect.Value) {
	if v.Kind() == reflect.Array {
		return v.Len(), v.Index
	}
	return v.NumField(), v.Field
}

// splitNumbers returns at most limit+1 pieces, enough to show that there are too many.
func splitNumbers(text string, limit int) []string {
	pieces := make([]string, 0, limit+1)
	for p := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' || r == ';' }) {
		if pieces = append(pieces, p); len(pieces) > limit {
			break
		}
	}
	return pieces
}

// load sets v, which is addressable. The error says what was expected and what was found.
func (s *scalar) load(text string, v reflect.Value) error {
	if u, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := u.UnmarshalText([]byte(text)); err != nil {
			return fmt.Errorf("cannot read %s: %w", quote(text), err)
		}
		return nil
	}
	var err error
	switch bare := trim(strings.TrimSuffix(trim(text), ";")); {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		err = loadBool(bare, v)
	case v.CanInt() || v.CanUint():
		err = s.loadInt(bare, v)
	case v.CanFloat():
		var f float64
		if f, err = s.parseFloat(bare, v.Type().Bits()); err == nil {
			v.SetFloat(f)
		}
	default:
		err = s.loadVector(bare, v)
	}
	if err != nil {
		return fmt.Errorf("%w, found %s", err, quote(text))
	}
	return nil
}

func loadBool(text string, v reflect.Value) error {
	on := strings.EqualFold(text, "true")
	if !on && !strings.EqualFold(text, "false") {
		return errors.New("expected True or False")
	}
	v.SetBool(on)
	return nil
}

func (s *scalar) loadInt(text string, v reflect.Value) error {
	f, err := s.parseFloat(text, 64)
	switch {
	case errors.Is(err, errNotNumber) || f != math.Trunc(f):
		return errors.New("expected a whole number")
	case err != nil:
		return err
	case math.Abs(f) < 1<<53: // exact, so "3.0" and "1e3" can be rewritten as digits
		text = strconv.FormatInt(int64(f), 10)
	default:
		text = strings.TrimPrefix(strings.TrimSuffix(text, ".0"), "+")
	}
	bits := v.Type().Bits()
	if v.CanUint() {
		u, err := strconv.ParseUint(text, 10, bits)
		if err != nil {
			return fmt.Errorf("expected a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-bits))
		}
		v.SetUint(u)
		return nil
	}
	i, err := strconv.ParseInt(text, 10, bits)
	if err != nil {
		most := int64(math.MaxInt64) >> (64 - bits)
		return fmt.Errorf("expected a whole number from %d to %d", -most-1, most)
	}
	v.SetInt(i)
	return nil
}

func (s *scalar) loadVector(text string, v reflect.Value) error {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") { // as Unity prints vectors
		text = text[1 : len(text)-1]
	}
	count, at := components(v)
	pieces := splitNumbers(text, count)
	numbers := make([]float64, 0, 4)
	for _, p := range pieces {
		f, err := s.parseFloat(p, 64)
		if errors.Is(err, errNotNumber) {
			break
		}
		if err != nil {
			return err
		}
		numbers = append(numbers, f)
	}
	if len(pieces) != count || len(numbers) != count {
		return fmt.Errorf("expected %d numbers separated by commas or spaces", count)
	}
	for i, f := range numbers {
		at(i).SetFloat(f)
	}
	return nil
}

func (s *scalar) parseFloat(text string, bits int) (float64, error) {
	f, err := s.unit.parse(text, bits)
	lo, hi := s.min, s.max
	if bits == 32 { // or 0.1 would be above a limit of 0.1
		lo, hi = float64(float32(lo)), float64(float32(hi))
	}
	if err != nil || lo <= f && f <= hi {
		return f, err
	}
	var want string
	switch {
	case math.IsInf(s.max, 1):
		want = "at least " + s.unit.describe(s.min)
	case math.IsInf(s.min, -1):
		want = "at most " + s.unit.describe(s.max)
	default:
		want = s.unit.describe(s.min) + " to " + s.unit.describe(s.max)
	}
	return 0, fmt.Errorf("expected %s", strings.TrimSpace(want+" "+s.unit.name))
}

// save returns the text of v, which is addressable.
func (s *scalar) save(v reflect.Value) (string, error) {
	if m, ok := v.Addr().Interface().(encoding.TextMarshaler); ok {
		text, err := m.MarshalText()
		return string(text), err
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool && v.Bool():
		return "True", nil
	case v.Kind() == reflect.Bool:
		return "False", nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	case v.CanFloat():
		return s.saveFloat(v)
	case vectorLen(v.Type()) == 0:
		return "", fmt.Errorf("%s has no MarshalText method", v.Type())
	}
	count, at := components(v)
	pieces := make([]string, count)
	for i := range pieces {
		var err error
		if pieces[i], err = s.saveFloat(at(i)); err != nil {
			return "", err
		}
	}
	return strings.Join(pieces, ","), nil
}

func (s *scalar) saveFloat(v reflect.Value) (string, error) {
	f := v.Float()
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return "", fmt.Errorf("%w, found %v", errNotFinite, f)
	}
	return s.unit.format(f, v.Type().Bits()), nil
}
