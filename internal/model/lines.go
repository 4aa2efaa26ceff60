package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Limits of a map file.
const (
	maxMapBytes = 1 << 20
	maxEntries  = 10_000
	maxLine     = 1024 // bytes
)

// eachLine hands over the words of each line that has any, and returns what went wrong, by line.
// A line that cannot be split into words is handed over as none.
func eachLine(file string, data []byte, take func(line int, words []string) error) (problems []error) {
	text, err := cfg.Text(data)
	if err != nil {
		return []error{fmt.Errorf("%s: %w", file, err)}
	}
	entries := 0
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(text), "\n") {
		words, err := split(line)
		if len(words) == 0 && err == nil {
			continue
		}
		if entries++; entries > maxEntries {
			return append(problems, fmt.Errorf("%s:%d: a map may have %d entries; the rest are ignored", file, i+1, maxEntries))
		}
		if taken := take(i+1, words); err == nil {
			err = taken
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", file, i+1, err))
		}
	}
	return problems
}

// split parts a line at spaces and equals signs, keeps what is quoted together, and drops a comment.
func split(line string) (words []string, err error) {
	const gaps = " \t\u00a0\ufeff\f="
	line = strings.NewReplacer("“", `"`, "”", `"`).Replace(line)
	for whole := len(line); ; {
		line = strings.TrimLeft(line, gaps)
		if line == "" || line[0] == '#' || line[0] == ';' || strings.HasPrefix(line, "//") {
			return words, nil
		}
		end := strings.IndexAny(line+" ", gaps+";")
		word := line[:end]
		if line[0] == '"' {
			if end = strings.IndexByte(line[1:], '"') + 2; end == 1 {
				return nil, errors.New("a quotation mark is not closed")
			}
			word = line[1 : end-1]
		}
		if words, line = append(words, word), line[end:]; whole-len(line) > maxLine {
			return nil, fmt.Errorf("the line is over %d bytes long", maxLine)
		}
	}
}

// option reads the value of one name.
type option func(value string) error

func number(into *float64, least, most float64) option {
	return func(value string) error {
		x, err := strconv.ParseFloat(value, 64)
		if err != nil || !(x >= least && x <= most) {
			return fmt.Errorf("%.40q is not a number from %g to %g", value, least, most)
		}
		*into = x
		return nil
	}
}

// readOptions takes pairs of a name and a value.
func readOptions(words []string, options map[string]option) error {
	for ; len(words) > 0; words = words[2:] {
		name, known := strings.ToLower(words[0]), slices.Sorted(maps.Keys(options))
		read := options[name]
		if read == nil {
			return fmt.Errorf("%.40q is not an option%s; there are %s", words[0], suggest.Hint(name, known), strings.Join(known, ", "))
		}
		if len(words) == 1 {
			return fmt.Errorf("%s needs a value after it; a # starts a comment", name)
		}
		if err := read(words[1]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
