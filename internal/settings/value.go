package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// Read gives a key's value to parse, and puts the place, the key and the value before its error.
func (s *Settings) Read(name string, parse func(value string) error) error {
	e := s.last(name)
	return e.Blame(name, parse(e.Value))
}

// Blame puts the entry's place, its key and its value before an error. It passes nil on.
func (e Entry) Blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s %q: %w", e.Where, key, clip(e.Value), err)
}

// Dir is the folder of the settings file, or "." if there is none.
func (s *Settings) Dir() string { return filepath.Dir(s.file) }

// Path returns a value that names a file. In the settings file, a relative path starts from Dir.
func (s *Settings) Path(name string) string {
	e := s.last(name)
	if e.Value == "" || e.Where == fromFlag || e.Where == fromDefault || filepath.IsAbs(e.Value) {
		return e.Value
	}
	return filepath.Join(s.Dir(), e.Value)
}

// Flag reads yes or no, in any of the usual words.
func Flag(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "yes", "true", "on", "1":
		return true, nil
	case "no", "false", "off", "0":
		return false, nil
	}
	return false, errors.New("write yes or no")
}

// Number reads a number from lo to hi.
func Number(word string, lo, hi float64) (float64, error) {
	v, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil && strings.Contains(word, ","):
		return 0, fmt.Errorf("%q has a comma; write a point for decimals, and spaces between numbers", clip(word))
	case err != nil:
		return 0, fmt.Errorf("%q is not a number", clip(word))
	case v >= lo && v <= hi:
		return v, nil
	}
	return 0, fmt.Errorf("%q is not from %s to %s", clip(word), strconv.FormatFloat(lo, 'f', -1, 64), strconv.FormatFloat(hi, 'f', -1, 64))
}
