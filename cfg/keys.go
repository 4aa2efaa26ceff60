package cfg

import (
	"reflect"
	"strings"

	"github.com/gantry-sim/gantry/internal/suggest"
)

// layoutFor returns nil unless v is a struct, or a pointer to one, with valid tags.
func layoutFor(v any) *layout {
	t := reflect.TypeOf(v)
	if t == nil {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if l := layoutOf(t); l.err == nil {
		return l
	}
	return nil
}

// Keys returns the first key of each tagged field of v, a struct or a pointer to one, in order.
// It returns nil for a type that [Unmarshal] refuses.
func Keys(v any) []string {
	l := layoutFor(v)
	if l == nil {
		return nil
	}
	keys := make([]string, len(l.fields))
	for i, f := range l.fields {
		keys[i] = f.keys[0]
	}
	return keys
}

// UnknownKeys reports the values and nodes directly in n that [Unmarshal] would ignore for v's
// type, under the rules "unknown-key" and "unknown-node", each with the key that was probably meant.
func UnknownKeys(n *Node, v any) []Warning {
	l := layoutFor(v)
	if n == nil || l == nil {
		return nil
	}
	var found warnings
	check := func(key string, pos Pos, kind string, own, other keyIndex, form string) {
		if _, _, known := own.find(key); known || found.full() {
			return
		}
		hint := form
		if _, _, otherKind := other.find(key); !otherKind {
			hint = strings.ReplaceAll(suggest.Hint(key, Keys(v)), "%", "%%")
		}
		found.add(pos, "unknown-"+kind, "unknown "+kind+" %s"+hint, key)
	}
	for i, val := range n.Values {
		check(val.Key, n.posOf(&n.Values[i]), "key", l.values, l.nodes, ` (it is a node: write "{ }" after it, with no "=")`)
	}
	for _, c := range n.Nodes {
		check(c.Name, c.Pos, "node", l.nodes, l.values, ` (it is a value: write "=" after it, with no braces)`)
	}
	return found
}
