package lint

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// kind is what a field holds. It is the mark after its name in fields.txt.
type kind string

const (
	anyText  kind = ""
	number   kind = "#"
	boolean  kind = "?"
	vector   kind = "^"
	resource kind = "$"
	flowMode kind = "~"
	node     kind = "{}"
)

// scope is a set of names that are right in some place.
type scope struct {
	kinds  map[string]kind
	sorted []string
	misses map[string]string // what nearest has answered
}

func newScope() *scope { return &scope{kinds: map[string]kind{}} }

func (s *scope) has(name string) bool {
	_, ok := s.kinds[name]
	return ok
}

// allow adds names, and leaves the kinds of those that are there.
func (s *scope) allow(names ...string) {
	for _, name := range names {
		if !s.has(name) {
			s.kinds[name] = anyText
		}
	}
}

// Limits on the search for near misses, whose cost is the product of two counts that a file controls.
const (
	maxName     = 100
	maxCompared = 20_000_000
)

// nearest returns the name of which an unknown one is probably a slip, or "". Call it after the last allow.
func (s *scope) nearest(name string) string {
	if s.misses == nil {
		s.misses, s.sorted = map[string]string{}, slices.Sorted(maps.Keys(s.kinds))
	}
	best, asked := s.misses[name]
	if asked || len(name) > maxName || len(s.misses)*len(s.sorted) > maxCompared {
		return best
	}
	least := 3
	for _, known := range s.sorted {
		if d := slips(name, known); d < least {
			best, least = known, d
		}
	}
	s.misses[name] = best
	return best
}

// slips counts the typing mistakes between two names: 0 for letter case alone, and 3 if they are not alike.
// Names that differ in a number, or in capitals at either end (ModuleEnginesRF), are taken to be meant.
func slips(a, b string) int {
	const unlike = 3
	allowed := 1 + min(len(a), len(b))/12
	switch {
	case max(len(a)-len(b), len(b)-len(a)) > allowed:
		return unlike
	case strings.EqualFold(a, b):
		return 0
	case len(b) < 4, stem(a) == stem(b), unicode.IsUpper(rune(a[0])) && strings.HasSuffix(a, b), strings.Map(digit, a) != strings.Map(digit, b):
		return unlike
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	if swapped(a, b) {
		return 1
	}
	if d := levenshtein.ComputeDistance(a, b); d <= allowed {
		return min(d, unlike)
	}
	return unlike
}

func stem(name string) string {
	if s := strings.TrimRightFunc(name, unicode.IsUpper); len(s) > len(name)-4 {
		return s
	}
	return name
}

func digit(r rune) rune {
	if unicode.IsDigit(r) {
		return r
	}
	return -1
}

// swapped reports whether two neighbouring letters have changed places.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

//go:embed fields.txt
var fieldsText string

// fields are the game's names.
type fields struct {
	scopes   map[string]*scope // by node or module
	anywhere map[string]bool
}

// game is only read. A check asks for near misses in a copy of its own.
var game = readFields()

func readFields() fields {
	f := fields{map[string]*scope{}, map[string]bool{"key": true}}
	for line := range strings.SplitSeq(strings.ReplaceAll(lineEnds.Replace(fieldsText), "\n\t", " "), "\n") {
		heads, list, ok := strings.Cut(line, ":")
		if !ok || strings.HasPrefix(line, "//") {
			continue
		}
		for _, head := range strings.Fields(heads) {
			s := newScope()
			for _, word := range append([]string{"name"}, strings.Fields(list)...) {
				name := strings.TrimRight(word, "#?^$~{}")
				s.kinds[name], f.anywhere[name] = kind(word[len(name):]), true
			}
			f.scopes[head] = s
		}
	}
	return f
}
