// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength keeps a huge misspelling from costing time, in bytes.
const maxLength = 200

// Nearest returns the known name closest to name, ignoring case, or "" if none is close.
func Nearest(name string, known []string) string {
	if len(name) > maxLength {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", max(2, len(name)/3)+1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(name, strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	return best
}

// Hint returns ` (did you mean "x"?)` to end an error with, or "" if no name is close.
func Hint(name string, known []string) string {
	if n := Nearest(name, known); n != "" {
		return fmt.Sprintf(" (did you mean %q?)", n)
	}
	return ""
}
