package cfg

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits of one file. The counts keep a file of nothing but "{}" from filling the memory.
const (
	maxSize   = 256 << 20 // bytes
	maxDepth  = 200
	maxNodes  = 4_000_000
	maxValues = 16_000_000
)

func tooLarge(file string) error {
	return Errorf(Pos{File: file}, "the file is larger than the limit of %d MiB", maxSize>>20)
}

// Parse reads ConfigNode text as the game does, in any encoding that [Text] takes. The root has no
// name and holds the top level's values and nodes. The file's name is used only in positions.
//
// No syntax is an error: unbalanced braces and lines that the game would drop give warnings. Parse
// fails only on binary data, or past 256 MiB, 200 levels of nesting, 4 million nodes or 16 million
// values. The tree keeps no reference to data; its strings share one copy of the text.
func Parse(file string, data []byte) (root *Node, warnings []Warning, err error) {
	if len(data) > maxSize {
		return nil, nil, tooLarge(file)
	}
	text, err := Text(data)
	if err != nil {
		return nil, nil, Errorf(Pos{File: file}, "%v", err)
	}
	root = &Node{Pos: Pos{file, 1}}
	p := parser{
		file: file, line: 1,
		open:   append(make([]openNode, 0, 8), openNode{node: root}),
		values: make([]Value, 0, 64),
		nodes:  make([]*Node, 0, 32),
	}
	p.valueSlab.chunk = min(strings.Count(text, "="), 4096)
	p.nodeSlab.chunk = min(strings.Count(text, "{"), 1024)
	p.childSlab.chunk = p.nodeSlab.chunk
	if err := p.read(text); err != nil {
		return nil, nil, err
	}
	p.finish()
	return root, p.warnings, nil
}

// slab hands out slices of larger allocations. They have no spare capacity, so appending is safe.
type slab[T any] struct {
	free  []T
	chunk int
}

func (s *slab[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.free = make([]T, max(n, s.chunk))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// openNode is a node before its "}", and where its contents start in the parser's stacks.
type openNode struct {
	node          *Node
	values, nodes int
}

type parser struct {
	file     string
	line     int
	warnings warnings

	// A line without "=" waits here: it is a name if "{" comes next.
	name     string
	nameLine int

	// The contents of open nodes are stacked, and move to slabs once their number is known.
	open                  []openNode
	values                []Value
	nodes                 []*Node
	valueSlab             slab[Value]
	nodeSlab              slab[Node]
	childSlab             slab[*Node]
	valueCount, nodeCount int
}

func (p *parser) pos() Pos { return Pos{p.file, p.line} }

var isSyntax = [256]bool{'\n': true, '\r': true, '{': true, '}': true, '/': true, '=': true}

// scan finds where the piece of text at start ends (at a line end, a brace or a comment), and its
// first "=", or -1.
func scan(s string, start int) (equals, end int) {
	equals = -1
	for i := start; i < len(s); i++ {
		switch c := s[i]; {
		case !isSyntax[c]:
		case c == '=':
			if equals < 0 {
				equals = i
			}
		case c != '/' || i+1 < len(s) && s[i+1] == '/':
			return equals, i
		}
	}
	return equals, len(s)
}

func (p *parser) read(s string) error {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case ' ', '\t':
		case '\r':
			if i+1 == len(s) || s[i+1] != '\n' {
				p.line++
			}
		case '\n':
			p.line++
		case '{':
			if err := p.openBrace(); err != nil {
				return err
			}
		case '}':
			p.dropName()
			if len(p.open) == 1 {
				p.surplusBrace(s[i+1:])
				return nil
			}
			p.close()
		default:
			equals, end := scan(s, i)
			switch {
			case end == i: // a comment
				for end < len(s) && s[end] != '\n' && s[end] != '\r' {
					end++
				}
			case equals < 0:
				p.holdName(trim(s[i:end]))
			case p.valueCount == maxValues:
				return Errorf(p.pos(), "the file has more than the limit of %d values", maxValues)
			default:
				p.dropName()
				p.valueCount++
				p.values = append(p.values, Value{trim(s[i:equals]), trim(s[equals+1 : end]), p.line})
			}
			i = end - 1
		}
	}
	return nil
}

func (p *parser) holdName(name string) {
	if name != "" {
		p.dropName()
		p.name, p.nameLine = name, p.line
	}
}

func (p *parser) dropName() {
	if p.name != "" {
		p.warnings.add(Pos{p.file, p.nameLine}, "dropped-line", `%s is ignored: it has no "=", and no "{" follows it`, p.name)
		p.name = ""
	}
}

func (p *parser) openBrace() error {
	if len(p.open) > maxDepth {
		return Errorf(p.pos(), `nodes are nested deeper than the limit of %d: look for missing "}"`, maxDepth)
	}
	if p.nodeCount++; p.nodeCount > maxNodes {
		return Errorf(p.pos(), "the file has more than the limit of %d nodes", maxNodes)
	}
	n := &p.nodeSlab.take(1)[0]
	n.Name, n.Pos = p.name, Pos{p.file, p.nameLine}
	if p.name == "" {
		n.Pos = p.pos()
		p.warnings.add(n.Pos, "unnamed-node", `this %s has no name before it (a line with "=" is a value, not a name)`, "{")
	} else if cut := strings.IndexAny(p.name, " ()"); cut >= 0 {
		n.Name = trim(p.name[:cut])
		p.warnings.add(n.Pos, "cut-name", "the name %s is read only up to its first space or round bracket", p.name)
	}
	p.name = ""
	p.nodes = append(p.nodes, n)
	p.open = append(p.open, openNode{n, len(p.values), len(p.nodes)})
	return nil
}

func (p *parser) close() {
	o := p.open[len(p.open)-1]
	o.node.Values = p.valueSlab.take(len(p.values) - o.values)
	copy(o.node.Values, p.values[o.values:])
	o.node.Nodes = p.childSlab.take(len(p.nodes) - o.nodes)
	copy(o.node.Nodes, p.nodes[o.nodes:])
	p.open, p.values, p.nodes = p.open[:len(p.open)-1], p.values[:o.values], p.nodes[:o.nodes]
}

// surplusBrace and finish warn even past maxWarnings, since a wrong brace costs far more than a line.
func (p *parser) surplusBrace(rest string) {
	msg := `this "}" closes nothing`
	if trim(rest) != "" {
		msg += ", so the rest of the file is ignored, as in the game"
	}
	p.warnings = append(p.warnings, Warning{p.pos(), "surplus-brace", msg})
}

func (p *parser) finish() {
	p.dropName()
	for len(p.open) > 1 {
		n := p.open[len(p.open)-1].node
		msg := fmt.Sprintf(`a "}" is missing in %s, so it takes in the rest of the file`, quote(n.Name))
		p.warnings = append(p.warnings, Warning{n.Pos, "missing-brace", msg})
		p.close()
	}
	p.close()
}

// trim removes white space from both ends, and the byte order marks that joining files leaves.
func trim(s string) string {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	if s == "" || isGraphicASCII(s[0]) && isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func isGraphicASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }
