package arena

import (
	"strings"
	"unicode/utf8"
)

// NameRule and AccountRule say in words what ValidName and ValidAccount accept.
const (
	NameRule    = `2 to 64 Latin letters or digits, with spaces and . _ - \ / | # between them`
	AccountRule = "3 to 32 Latin letters or digits, with spaces and . _ - between them"
)

// ValidName reports whether a unit, a ship or a region may have a name.
func ValidName(name string) bool { return valid(name, 2, 64, ` ._-\/|#`) }

// ValidAccount reports whether an account may have a name.
func ValidAccount(name string) bool { return valid(name, 3, 32, " ._-") }

func valid(name string, least, most int, inside string) bool {
	if n := utf8.RuneCountInString(name); n < least || n > most {
		return false
	}
	for i, r := range name {
		letter := r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' || r >= 0xC0 && r <= 0x2AF && r != '×' && r != '÷'
		if !letter && (i == 0 || i == len(name)-1 || !strings.ContainsRune(inside, r)) {
			return false
		}
	}
	return true
}
