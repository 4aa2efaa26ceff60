package cfg

import (
	"encoding/json"
	"io"
	"strings"
	"unicode/utf8"
)

// Append adds n's contents to b as a file in the game's layout: values, then nodes, indented with
// tabs. n's own name is not written.
//
// Whatever Parse returns reads back the same. The format has no escapes, so other text is changed
// where it would alter the structure: braces become square brackets, a line break a space and "//"
// becomes "/ /"; in keys and names "=" becomes "-"; in names a space or round bracket becomes "_".
func (n *Node) Append(b []byte) []byte {
	if n == nil {
		return b
	}
	return n.appendAt(b, 0)
}

// WriteTo writes what [Node.Append] gives.
func (n *Node) WriteTo(w io.Writer) (int64, error) {
	written, err := w.Write(n.Append(nil))
	return int64(written), err
}

func (n *Node) appendAt(b []byte, depth int) []byte {
	for _, v := range n.Values {
		b = append(appendSafe(indent(b, depth), v.Key, inKey), " = "...)
		b = append(appendSafe(b, v.Text, inValue), '\n')
	}
	for _, c := range n.Nodes {
		b = append(appendSafe(indent(b, depth), c.Name, inName), '\n')
		b = append(indent(b, depth), "{\n"...)
		b = c.appendAt(b, depth+1)
		b = append(indent(b, depth), "}\n"...)
	}
	return b
}

func indent(b []byte, depth int) []byte {
	for range depth {
		b = append(b, '\t')
	}
	return b
}

// place is where text is written; each is stricter than the one before.
type place int

const (
	inValue place = iota
	inKey
	inName
)

func appendSafe(b []byte, s string, at place) []byte {
	if !utf8.ValidString(s) { // one bad byte would make the whole file read as Windows-1252
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	for i := range len(s) {
		c := s[i]
		switch {
		case c == '{':
			c = '['
		case c == '}':
			c = ']'
		case c == '\n' || c == '\r' || c == 0:
			c = ' '
		case c == '=' && at >= inKey:
			c = '-'
		case c == '/' && i > 0 && s[i-1] == '/':
			b = append(b, blank(at))
		}
		if at == inName && (c == ' ' || c == '(' || c == ')') {
			c = blank(at)
		}
		b = append(b, c)
	}
	return b
}

func blank(at place) byte {
	if at == inName {
		return '_'
	}
	return ' '
}

type jsonNode struct {
	Name   string      `json:"name"`
	Values [][2]string `json:"values"`
	Nodes  []jsonNode  `json:"nodes"`
}

// MarshalJSON gives {"name": name, "values": [[key, text], …], "nodes": […]}. No array is null.
func (n *Node) MarshalJSON() ([]byte, error) {
	if n == nil {
		n = new(Node)
	}
	return json.Marshal(n.toJSON())
}

func (n *Node) toJSON() jsonNode {
	j := jsonNode{n.Name, make([][2]string, len(n.Values)), make([]jsonNode, len(n.Nodes))}
	for i, v := range n.Values {
		j.Values[i] = [2]string{v.Key, v.Text}
	}
	for i, c := range n.Nodes {
		j.Nodes[i] = c.toJSON()
	}
	return j
}
