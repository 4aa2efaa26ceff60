package plugin

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Node is a block of a part file, craft or save. Both lists keep their order and may repeat names.
type Node struct {
	Name   string
	Values []Value
	Nodes  []*Node
}

// Value is one "key = text" line.
type Value struct{ Key, Text string }

// Get returns the text of the first value with the key, or "".
func (n *Node) Get(key string) string {
	for _, v := range n.Values {
		if v.Key == key {
			return v.Text
		}
	}
	return ""
}

// Float returns a value as a finite number, or the fallback if there is no such value.
func (n *Node) Float(key string, fallback float64) (float64, error) {
	text := n.Get(key)
	if text == "" {
		return fallback, nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return fallback, errors.New(key + ": expected a number, not " + strconv.Quote(text))
	}
	return f, nil
}

// Children returns the nodes in n with the name.
func (n *Node) Children(name string) (found []*Node) {
	for _, c := range n.Nodes {
		if c.Name == name {
			found = append(found, c)
		}
	}
	return found
}

// Version is that of the module which wrote a saved node; see [RegisterVersion]. It is 0 for a part file's.
func (n *Node) Version() int {
	version, _ := strconv.Atoi(n.Get("pluginVersion"))
	return version
}

// Add appends a value.
func (n *Node) Add(key, text string) { n.Values = append(n.Values, Value{key, text}) }

// AddFloat appends a number, such that Float returns the same bits.
func (n *Node) AddFloat(key string, f float64) { n.Add(key, formatFloat(f)) }

// AddNode appends an empty node and returns it.
func (n *Node) AddNode(name string) *Node {
	c := &Node{Name: name}
	n.Nodes = append(n.Nodes, c)
	return c
}

func formatFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

// encode appends n's contents in the ABI's form: '=' key 0 text 0, and '{' name 0 contents '}'.
func (n *Node) encode(b []byte) []byte {
	word := func(s string) { b = append(append(b, strings.ReplaceAll(s, "\x00", " ")...), 0) }
	for _, v := range n.Values {
		b = append(b, '=')
		word(v.Key)
		word(v.Text)
	}
	for _, c := range n.Nodes {
		b = append(b, '{')
		word(c.Name)
		b = append(c.encode(b), '}')
	}
	return b
}

// decode reads contents into n, and returns what follows them.
func (n *Node) decode(s string) string {
	word := func() (w string) {
		w, s, _ = strings.Cut(s, "\x00")
		return w
	}
	for s != "" {
		mark := s[0]
		switch s = s[1:]; mark {
		case '=':
			n.Add(word(), word())
		case '{':
			c := n.AddNode(word())
			s = c.decode(s)
		default:
			return s
		}
	}
	return s
}
