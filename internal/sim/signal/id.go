package signal

import "unicode"

// ValidID reports whether users may give an id to a vessel, a part or a track: 1 to 64 letters,
// digits, _ or -. Ids appear in signal names and URLs.
func ValidID(id string) bool {
	letters := 0
	for _, r := range id {
		if letters++; letters > 64 || !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' {
			return false
		}
	}
	return letters > 0
}
