package lint

import (
	_ "embed"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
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
	kinds map[string]kind

	// For nearest.
	byDigits map[string][]candidate // names that differ in a number are taken to be meant
	misses   map[string]string
	compared int
}

// candidate is a name and the set of its characters. One slip changes two members at most.
type candidate struct {
	name    string
	letters uint64
}

func newCandidate(name string) candidate {
	c := candidate{name: name}
	for _, r := range name {
		c.letters |= 1 << (unicode.ToLower(r) % 61)
	}
	return c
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
	maxCompared = 500_000_000
)

// nearest returns the name of which an unknown one is probably a slip, or "". Call it after the last allow.
func (s *scope) nearest(name string) string {
	if s.misses == nil {
		s.misses, s.byDigits = map[string]string{}, map[string][]candidate{}
		for _, known := range slices.Sorted(maps.Keys(s.kinds)) {
			digits := strings.Map(digit, known)
			s.byDigits[digits] = append(s.byDigits[digits], newCandidate(known))
		}
	}
	best, asked := s.misses[name]
	if asked || len(name) > maxName || s.compared > maxCompared {
		return best
	}
	least, own := unlike, newCandidate(name)
	for _, known := range s.byDigits[strings.Map(digit, name)] {
		if s.compared++; bits.OnesCount64(own.letters^known.letters) > 2*(unlike-1) {
			continue
		}
		s.compared += 100 // about what it costs, next to that test
		if d := slips(name, known.name); d < least {
			best, least = known.name, d
		}
	}
	s.misses[name] = best
	return best
}

const unlike = 3

// slips counts the typing mistakes between two names, up to unlike. Letter case alone is 0.
// Names that differ in capitals at either end (ModuleEnginesRF), are taken to be meant.
func slips(a, b string) int {
	allowed := min(1+min(len(a), len(b))/12, unlike-1)
	switch {
	case max(len(a)-len(b), len(b)-len(a)) > allowed:
		return unlike
	case strings.EqualFold(a, b):
		return 0
	case a == "", len(b) < 4, stem(a) == stem(b), unicode.IsUpper(rune(a[0])) && strings.HasSuffix(a, b):
		return unlike
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	if swapped(a, b) {
		return 1
	}
	if d := levenshtein.ComputeDistance(a, b); d <= allowed {
		return d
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
var game = sync.OnceValue(readFields)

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
