package settings

import (
	"fmt"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Lines reads one of MaSzyna's text files, within the limits of a settings file, and returns its
// lines without their comments.
func Lines(file string) ([]string, error) {
	data, err := readFile(file)
	if err != nil {
		return nil, err
	}
	lines, err := splitLines(file, data)
	if err != nil {
		return nil, err
	}
	dropBlockComments(lines)
	for i, line := range lines {
		if lines[i] = strings.Join(strings.FieldsFunc(dropComment(line), isBlank), " "); strings.HasPrefix(lines[i], ";") {
			lines[i] = ""
		}
	}
	return lines, nil
}

func splitLines(file string, data []byte) ([]string, error) {
	text, err := cfg.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	lines := strings.Split(lineEnds.Replace(text), "\n")
	for i, line := range lines {
		if len(line) > maxLineBytes {
			return nil, fmt.Errorf("%s:%d: the line is over the limit of %d bytes", file, i+1, maxLineBytes)
		}
	}
	return lines, nil
}

// dropBlockComments blanks what lies between /* and */.
func dropBlockComments(lines []string) {
	inside := false
	for i, rest := range lines {
		var kept strings.Builder
		for rest != "" {
			if inside {
				var closed bool
				_, rest, closed = strings.Cut(rest, "*/")
				inside = !closed
				continue
			}
			before, after, opened := strings.Cut(rest, "/*")
			if !opened || strings.HasSuffix(before, "/") || dropComment(before) != before {
				kept.WriteString(rest) // a line comment hides it
				break
			}
			kept.WriteString(before + " ")
			rest, inside = after, true
		}
		lines[i] = kept.String()
	}
}

// gather takes a value as MaSzyna would, by words and not by lines: it may go on over the following
// lines, and another key may follow it. It starts with rest, and may take words out of lines.
// It returns the value and what is left of the line.
func (s *Settings) gather(key Key, rest string, lines []string) (value, left string) {
	var words []string
	take := func(text string) (left string) {
		for text = trim(dropComment(text)); text != "" && len(words) < key.Words; {
			word, after := firstWord(text)
			if _, isKey := s.keys[strings.ToLower(word)]; isKey {
				break
			}
			words, text = append(words, word), after
		}
		return text
	}
	left = take(strings.TrimPrefix(rest, "="))
	if len(words) == 0 && rest != "" && left == "" {
		return rest, "" // "key =" sets it to nothing
	}
	for i := 0; i < len(lines) && left == "" && len(words) < key.Words; i++ {
		line := trim(dropComment(lines[i]))
		if line != "" && len(words) > 0 && !strings.ContainsAny(line[:1], "0123456789.-") {
			break // the next key, which Gantry may not know
		}
		if lines[i] = take(line); lines[i] != "" {
			break
		}
	}
	return strings.Join(words, " "), left
}

// nextKey returns the rest of a line from the first of MaSzyna's keys that Gantry knows, if there is one.
func (s *Settings) nextKey(text string) string {
	for text != "" {
		word, after := firstWord(text)
		if s.keys[strings.ToLower(word)].Words > 0 {
			break
		}
		text = after
	}
	return text
}

// firstWord keeps quoted text together.
func firstWord(text string) (word, rest string) {
	quoted := false
	for i, r := range text {
		if quoted = quoted != (r == '"'); !quoted && isBlank(r) {
			return text[:i], trim(text[i:])
		}
	}
	return text, ""
}
