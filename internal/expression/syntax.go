package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

const (
	maxLength = 4096 // bytes
	maxDepth  = 64   // of brackets
)

// placeholder stands in for a signal's name in the text that expr parses.
const placeholder = '$'

// syntax is a parsed condition.
type syntax struct {
	root  ast.Node
	names map[int]string // by the offset of their placeholder, in runes
}

// parse hides the signals' names from expr, whose grammar has no place for "part.12.x" and gives
// other meanings to backticks and to words such as "let". Offsets stay those of the source.
func parse(source string) (syntax, error) {
	if source == "" {
		return syntax{}, errors.New("it is empty; write a test such as flight.altitude > 1000")
	}
	m := masker{text: []rune(source), names: map[int]string{}}
	for i := 0; i < len(m.text); {
		var err error
		if i, err = m.token(i); err != nil {
			return syntax{}, err
		}
	}
	if m.depth > 0 {
		return syntax{}, errors.New("a bracket is not closed")
	}
	tree, err := parser.Parse(string(m.text))
	if at := new(file.Error); errors.As(err, &at) {
		return syntax{}, explainSyntax([]rune(source), at)
	}
	if err != nil {
		return syntax{}, err
	}
	return syntax{tree.Node, m.names}, nil
}

func explainSyntax(source []rune, err *file.Error) error {
	switch {
	case strings.Contains(err.Message, "EOF"):
		return errors.New("it ends too soon")
	case strings.HasPrefix(err.Message, "unexpected token") && err.From >= 0 && err.From < len(source):
		return fmt.Errorf("%#q is not expected here", string(source[err.From:]))
	case strings.HasPrefix(err.Message, "bad number"):
		return fmt.Errorf("%s; write numbers without units", err.Message)
	}
	return errors.New(err.Message)
}

type masker struct {
	text  []rune
	names map[int]string
	depth int
}

// token masks the token at start if it is a name, and returns where it ends.
func (m *masker) token(start int) (end int, err error) {
	end = start + 1
	switch r := m.text[start]; {
	case r == '"' || r == '\'' || r == '`':
		return m.quoted(start)
	case isWordPart(r):
		for end < len(m.text) && isWordPart(m.text[end]) {
			end++
		}
		if r != '.' && !unicode.IsDigit(r) {
			return end, m.word(start, end)
		}
	case strings.ContainsRune("=<>!", r) && m.at(end) == '=':
		end++
	case r == '=' && (m.at(end) == '>' || m.at(end) == '<'):
		return 0, fmt.Errorf(`write "%c=", not "=%[1]c"`, m.at(end))
	case r == '=':
		return 0, errors.New(`use "==" to compare, not "="`)
	case (r == '&' || r == '|') && m.at(end) == r:
		end++
	case r == '&' || r == '|':
		return 0, fmt.Errorf(`use "and" or "or", not "%c"`, r)
	case r == '(' || r == '[':
		if m.depth++; m.depth > maxDepth {
			return 0, fmt.Errorf("brackets are nested deeper than the limit of %d", maxDepth)
		}
	case r == ')' || r == ']':
		m.depth--
	case r == ',' && m.depth == 0:
		return 0, errors.New(`"," is not expected here: write numbers as 70000 or 1.5, and join tests with "and"`)
	case strings.ContainsRune("‘’“”", r):
		return 0, fmt.Errorf("use straight quotes, not %c", r)
	case !unicode.IsSpace(r) && !strings.ContainsRune("+-*/%^<>!,", r):
		return 0, fmt.Errorf("%q is not expected here", string(r))
	}
	return end, nil
}

func isWordPart(r rune) bool {
	return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func (m *masker) at(i int) rune {
	if i < len(m.text) {
		return m.text[i]
	}
	return 0
}

func (m *masker) quoted(start int) (end int, err error) {
	mark := m.text[start]
	for end = start + 1; end < len(m.text); end++ {
		switch r := m.text[end]; {
		case r == '\\' && mark != '`':
			end++
		case r != mark:
		case mark == '`':
			// The placeholder is set in by one, to part it from a word before the backtick.
			m.mask(start, end+1, start+1, string(m.text[start+1:end]))
			return end + 1, nil
		default:
			return end + 1, nil
		}
	}
	return 0, fmt.Errorf("the quote %c is not closed", mark)
}

var keywords = []string{"and", "or", "not", "in", "true", "false"}

func (m *masker) word(start, end int) error {
	word := string(m.text[start:end])
	lower := strings.ToLower(word)
	next := end
	for unicode.IsSpace(m.at(next)) {
		next++
	}
	isCall := m.at(next) == '('
	switch {
	case slices.Contains(keywords, lower), isCall && slices.Contains(functionNames, lower):
		copy(m.text[start:end], []rune(lower))
	case isCall:
		return fmt.Errorf("there is no function %s; there are %s", word, strings.Join(functionNames, ", "))
	default:
		m.mask(start, end, start, word)
	}
	return nil
}

func (m *masker) mask(start, end, at int, name string) {
	for i := start; i < end; i++ {
		m.text[i] = ' '
	}
	m.text[at], m.names[at] = placeholder, name
}
