package lint

import (
	"regexp"
	"strings"
)

// label is a key or a node's name, with the marks of the patch language taken apart.
type label struct {
	verb     byte   // 0 if there is none
	name     string // the key, or the node's type
	filter   string // in a node's first square brackets
	needs    bool
	computed bool // by an operator, or on one element, so the text is not the value
	marked   bool // it has anything but the name and a :NEEDS
}

var needsTag = regexp.MustCompile(`(?i):NEEDS\[([^\]]*)\]`)

func readLabel(text string) (l label) {
	if plainName(text) {
		return label{name: text}
	}
	if strings.IndexByte(text, ':') >= 0 {
		bare := needsTag.ReplaceAllString(text, "")
		text, l.needs = bare, bare != text
	}
	whole := text
	if text != "" && strings.IndexByte("@+$!-%&|#*", text[0]) >= 0 {
		l.verb, text = text[0], text[1:]
	}
	if n := len(text); n > 1 && strings.IndexByte("+-*/!^", text[n-1]) >= 0 && (text[n-2] == ' ' || text[n-2] == '\t') {
		text, l.computed = strings.TrimSpace(text[:n-1]), true
	}
	l.name = text
	if end := strings.IndexAny(text, "[:,"); end >= 0 {
		l.name, l.computed = text[:end], l.computed || strings.Contains(text, "[")
		if text[end] == '[' {
			l.filter, _, _ = strings.Cut(text[end+1:], "]")
		}
	}
	l.marked = l.name != whole
	return l
}

// plainName is true of nearly every name, and is quick.
func plainName(text string) bool {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return text != ""
}

func (l label) removes() bool { return l.verb == '!' || l.verb == '-' }

// elsewhere is true of a paste, a renaming and an assignment to a path, whose names are not fields.
func (l label) elsewhere() bool { return l.verb == '#' || l.verb == '|' || l.verb == '*' }

func wild(name string) bool { return strings.ContainsAny(name, "*?") }

// The forms that keys and names take in sound files.
var (
	soundKey  = regexp.MustCompile(`^[@+$!%&|-]?[\pL\pN_#.?*][\pL\pN_#.?*+/ -]*(,(\*|-?\d+))?(\[(\*|-?\d+)(,.)?\])?(\s+[-+*/!^])?$`)
	soundPath = regexp.MustCompile(`^[#*]/?(@?[\pL\pN_.?*+-]+(\[[^\[\]]+\])?(:HAS\[.*\])?(,(\*|-?\d+))?(/|(\s+[-+*/!])?$))+$`)
	soundNode = regexp.MustCompile(`^[@+$!%&-]?[\pL\pN_.?*+-]+(\[[^\[\]|,]+([|,][^\[\]|,]+)*\])?(:.*|,(\*|-?\d+)(:.*)?)?$`)
	soundMods = regexp.MustCompile(`^!?[\pL\pN_./?+'-]+([,&|]!?[\pL\pN_./?+'-]+)*$`)
	soundTest = regexp.MustCompile(`^([@!]|[#~]#?)[\pL\pN_.*?-]+(\[[^\[\]]*\])?$`)
	passTag   = regexp.MustCompile(`(?i):(FOR|BEFORE|AFTER|LAST)\[([^\]]*)\]`)
	soundMod  = regexp.MustCompile(`^[\pL\pN_.?*+'-]+$`)
)

// closing returns the index of the "]" that ends text's first bracket, or -1.
func closing(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// cutHas splits text round its first :HAS[…].
func cutHas(text string) (before, inside, after string, found bool) {
	if from := strings.Index(text, ":HAS["); from >= 0 {
		if end := closing(text[from:]); end >= 0 {
			return text[:from], text[from+len(":HAS[") : from+end], text[from+end+1:], true
		}
	}
	return text, "", "", false
}
