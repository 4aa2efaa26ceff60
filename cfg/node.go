// Package cfg reads and writes ConfigNode text, the format of Kerbal Space Program's part files,
// crafts and saves, and maps its nodes onto tagged structs.
//
// [Parse] and [ReadFile] give a tree of [Node]s; [Unmarshal] and [Marshal] convert between a node
// and a struct. A tree is safe to read from many goroutines while none changes it.
package cfg

import "slices"

// Value is one "key = text" line.
type Value struct {
	Key, Text string
	Line      int // in its node's file; 0 if it was not read from one
}

// Node is a named block of values and nodes. Both lists keep their order and may repeat names.
// Names are compared exactly. A nil *Node reads as an empty one.
type Node struct {
	Name   string
	Values []Value
	Nodes  []*Node
	Pos    Pos
}

func (n *Node) first(key string) *Value {
	if n == nil {
		return nil
	}
	for i := range n.Values {
		if n.Values[i].Key == key {
			return &n.Values[i]
		}
	}
	return nil
}

// Lookup returns the text of the first value with the key, and whether there is one.
func (n *Node) Lookup(key string) (string, bool) {
	if v := n.first(key); v != nil {
		return v.Text, true
	}
	return "", false
}

// Get returns the text of the first value with the key, or "".
func (n *Node) Get(key string) string {
	text, _ := n.Lookup(key)
	return text
}

// Has reports whether n has a value with the key.
func (n *Node) Has(key string) bool { return n.first(key) != nil }

// All returns the text of every value with the key.
func (n *Node) All(key string) []string {
	if n == nil {
		return nil
	}
	var texts []string
	for _, v := range n.Values {
		if v.Key == key {
			texts = append(texts, v.Text)
		}
	}
	return texts
}

// At returns the position of the first value with the key, or else of n.
func (n *Node) At(key string) Pos {
	if n == nil {
		return Pos{}
	}
	if v := n.first(key); v != nil {
		return n.posOf(v)
	}
	return n.Pos
}

func (n *Node) posOf(v *Value) Pos {
	if v.Line == 0 {
		return n.Pos
	}
	return Pos{n.Pos.File, v.Line}
}

// Child returns the first node in n with the name, or nil.
func (n *Node) Child(name string) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Nodes {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Children returns every node in n with the name.
func (n *Node) Children(name string) []*Node {
	if n == nil {
		return nil
	}
	var nodes []*Node
	for _, c := range n.Nodes {
		if c.Name == name {
			nodes = append(nodes, c)
		}
	}
	return nodes
}

// Add appends a value, even if n has the key already.
func (n *Node) Add(key, text string) { n.Values = append(n.Values, Value{Key: key, Text: text}) }

// Set leaves n with exactly one value with the key, in the place of the first or else at the end.
// Repeats are removed so that Get, which takes the first, agrees with Unmarshal, which takes the last.
func (n *Node) Set(key, text string) {
	hasKey := func(v Value) bool { return v.Key == key }
	i := slices.IndexFunc(n.Values, hasKey)
	if i < 0 {
		n.Add(key, text)
		return
	}
	n.Values[i].Text = text
	n.Values = n.Values[:i+1+len(slices.DeleteFunc(n.Values[i+1:], hasKey))]
}

// Remove deletes every value with the key.
func (n *Node) Remove(key string) {
	n.Values = slices.DeleteFunc(n.Values, func(v Value) bool { return v.Key == key })
}

// AddNode appends an empty node and returns it.
func (n *Node) AddNode(name string) *Node {
	c := &Node{Name: name}
	n.Nodes = append(n.Nodes, c)
	return c
}

// Clone returns a deep copy of n, or nil if n is nil.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := &Node{Name: n.Name, Values: slices.Clone(n.Values), Nodes: slices.Clone(n.Nodes), Pos: n.Pos}
	for i, child := range c.Nodes {
		c.Nodes[i] = child.Clone()
	}
	return c
}
