package settings

import (
	"errors"
	"strings"
	"unicode"
)

// isBlank also covers what comes unseen with pasted text: byte order marks, zero-width spaces,
// direction marks and DOS's end-of-file mark.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == 0x1a }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }

// splitLine returns a line's key and what follows it, without the comment.
// Both are empty if the line says nothing.
func splitLine(line string) (key, rest string) {
	line = trim(dropComment(line))
	if strings.HasPrefix(line, ";") { // the comment of other programs' .ini files
		return "", ""
	}
	end := strings.IndexFunc(line, func(r rune) bool { return r == '=' || isBlank(r) })
	if end < 0 {
		return line, ""
	}
	return line[:end], trim(line[end:])
}

// dropComment cuts at the first # or // outside double quotes, sparing a URL's "://".
func dropComment(line string) string {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case rest[0] == '"':
			quoted = !quoted
		case quoted:
		case strings.HasPrefix(rest, "://"):
			i += len("//")
		case rest[0] == '#', strings.HasPrefix(rest, "//"):
			return line[:i]
		}
	}
	return line
}

// parseValue reads what follows a key. Quotes round the whole value go; there are no escapes,
// because Windows paths are full of backslashes.
func parseValue(rest string) (string, error) {
	if rest == "" {
		return "", errors.New("needs a value")
	}
	value := trim(strings.TrimPrefix(rest, "="))
	switch quotes := strings.Count(value, `"`); {
	case quotes%2 == 1:
		return "", errors.New("has a quotation mark that is not closed")
	case quotes == 2 && value[0] == '"' && value[len(value)-1] == '"':
		return value[1 : len(value)-1], nil
	}
	return value, nil
}
