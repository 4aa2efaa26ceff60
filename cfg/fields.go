package cfg

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is one tagged field of a struct.
type field struct {
	scalar
	index               []int
	keys                []string // the first is the one written
	required, omitEmpty bool
	isList, isNode      bool
}

// layout is how a struct type maps to a node.
type layout struct {
	fields        []field
	positions     [][]int // the fields tagged ",pos"
	values, nodes keyIndex
	err           error
}

// keyIndex finds a key's place in layout.fields.
type keyIndex struct{ exact, lower map[string]int }

func (x keyIndex) find(key string) (at int, exact, ok bool) {
	if at, ok = x.exact[key]; ok {
		return at, true, true
	}
	// Most keys of a real part are unknown, so the usual miss must not allocate.
	var buf [64]byte
	at, ok = x.lower[string(appendLower(buf[:0], key))]
	return at, false, ok
}

func appendLower(b []byte, s string) []byte {
	for i := range len(s) {
		c := s[i]
		if c >= 0x80 {
			return append(b, strings.ToLower(s[i:])...)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		b = append(b, c)
	}
	return b
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := &layout{
		values: keyIndex{map[string]int{}, map[string]int{}},
		nodes:  keyIndex{map[string]int{}, map[string]int{}},
	}
	if t.Kind() != reflect.Struct {
		l.err = Errorf(Pos{}, "cfg: %s is not a struct", t)
	} else if l.err = l.collect(t, nil); l.err == nil {
		l.err = l.indexKeys(t)
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) collect(t reflect.Type, parent []int) error {
	for sf := range t.Fields() {
		index := slices.Concat(parent, sf.Index)
		switch tag := sf.Tag.Get("cfg"); {
		case tag == "" && sf.Anonymous && sf.Type.Kind() == reflect.Struct:
			if err := l.collect(sf.Type, index); err != nil {
				return err
			}
		case tag == "" || tag == "-":
		case !sf.IsExported():
			return Errorf(Pos{}, "cfg: %s.%s has a tag but is not exported", t, sf.Name)
		case tag == ",pos" && sf.Type == reflect.TypeFor[Pos]():
			l.positions = append(l.positions, index)
		default:
			f := field{scalar: anyScalar, index: index}
			if err := cmp.Or(f.setTag(tag), f.setType(sf.Type), f.setRange(sf.Tag.Get("range"))); err != nil {
				return Errorf(Pos{}, "cfg: %s.%s: %v", t, sf.Name, err)
			}
			l.fields = append(l.fields, f)
		}
	}
	return nil
}

// indexKeys drops the embedded fields that an outer one hides, and indexes the rest.
func (l *layout) indexKeys(t reflect.Type) error {
	all := slices.Clone(l.fields)
	l.fields = slices.DeleteFunc(l.fields, func(f field) bool {
		return slices.ContainsFunc(all, func(outer field) bool {
			return len(outer.index) < len(f.index) && outer.isNode == f.isNode && slices.Contains(outer.keys, f.keys[0])
		})
	})
	for i, f := range l.fields {
		x := l.values
		if f.isNode {
			x = l.nodes
		}
		for _, key := range f.keys {
			if _, taken := x.exact[key]; taken {
				return Errorf(Pos{}, "cfg: %s maps the key %q twice", t, key)
			}
			x.exact[key] = i
			if _, taken := x.lower[strings.ToLower(key)]; !taken {
				x.lower[strings.ToLower(key)] = i
			}
		}
	}
	return nil
}

func (f *field) setTag(tag string) error {
	words := strings.Split(tag, ",")
	if f.keys = strings.Split(words[0], "|"); slices.Contains(f.keys, "") {
		return errors.New("the tag has an empty key")
	}
	for _, option := range words[1:] {
		switch at := slices.IndexFunc(units, func(u unit) bool { return u.name == option }); {
		case option == "required":
			f.required = true
		case option == "omitempty":
			f.omitEmpty = true
		case at >= 0:
			f.unit = units[at]
		default:
			return fmt.Errorf("unknown option %q", option)
		}
	}
	return nil
}

func (f *field) setType(t reflect.Type) error {
	mapsItself := func() bool { return implements[Loader](t) || implements[Saver](t) }
	if t.Kind() == reflect.Slice && !isScalar(t) && !mapsItself() {
		f.isList, t = true, t.Elem()
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	f.isNode = !isScalar(t)
	switch {
	case f.isNode && t.Kind() != reflect.Struct && !mapsItself():
		return fmt.Errorf("the type %s cannot be mapped", t)
	case f.unit.name != "" && (f.isNode || !reflect.Zero(t).CanFloat() && vectorLen(t) == 0):
		return fmt.Errorf("a unit needs a float or a vector, not %s", t)
	}
	return nil
}

func (f *field) setRange(tag string) error {
	if tag == "" {
		return nil
	}
	lo, hi, ok := strings.Cut(tag, ",")
	var loErr, hiErr error
	if lo = trim(lo); lo != "" {
		f.min, loErr = parseFloat(lo, 64)
	}
	if hi = trim(hi); hi != "" {
		f.max, hiErr = parseFloat(hi, 64)
	}
	if !ok || loErr != nil || hiErr != nil || f.min > f.max {
		return fmt.Errorf(`the range %q is not "min,max"`, tag)
	}
	return nil
}
