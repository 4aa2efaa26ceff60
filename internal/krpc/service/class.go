package service

import (
	"reflect"
	"strconv"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Limits on the objects that one client holds. The protocol has no way to let go of one.
const (
	MaxObjects = 500_000
	maxMade    = 64 << 20 // bytes of the arguments that they were made from
)

// NewClass adds a class, whose objects procedures take and return as values of T. No two classes
// may share a T. Between calls only an object's key is kept: equal keys get one id, and find turns
// a key back into a value, or says why the thing is gone.
func NewClass[T any, K comparable](s *Service, name, doc string, key func(T) K, find func(*Call, K) (T, error)) *Members {
	m := &Members{Class: name, ClassDoc: doc, service: s, this: reflect.TypeFor[T]()}
	s.Classes = append(s.Classes, m)
	table := &s.registry.objects
	s.registry.define(m.this, &codec{
		Type: wire.Type{Code: wire.TypeClass, Service: s.Name, Name: name},
		encode: func(c *Call, b []byte, v reflect.Value) ([]byte, error) {
			if isNull(v) {
				return append(b, wire.Null...), nil
			}
			value, _ := reflect.TypeAssert[T](v)
			id, err := table.id(c.Client, objectKey{m, key(value)})
			return wire.AppendUint(b, id), err
		},
		decode: func(c *Call, b []byte, into reflect.Value) error {
			id, err := wire.Uint(b)
			if err != nil {
				return err
			}
			o, err := table.find(c.Client, m, id)
			if err != nil {
				return err
			}
			k, _ := o.key.(K)
			value, err := find(c, k)
			if err != nil {
				return Failure(err)
			}
			*into.Addr().Interface().(*T) = value
			return nil
		},
	})
	return m
}

// NewValueClass is NewClass for a T that is its own key, and never goes away.
func NewValueClass[T comparable](s *Service, name, doc string) *Members {
	return NewClass(s, name, doc, func(v T) T { return v }, func(_ *Call, v T) (T, error) { return v, nil })
}

type objectKey struct {
	class *Members
	key   any
}

type object struct {
	objectKey
	id      uint64
	holders int
}

// objects gives ids to keys. Ids are common to all clients, and never used twice.
type objects struct {
	last  uint64
	byID  map[uint64]*object
	byKey map[objectKey]*object
}

// Objects returns how many objects clients hold. The world must be locked.
func (r *Registry) Objects() int { return len(r.objects.byID) }

func (t *objects) id(c *Client, key objectKey) (uint64, error) {
	if o := t.byKey[key]; o != nil {
		return o.id, c.hold(o)
	}
	o := &object{objectKey: key, id: t.last + 1}
	if err := c.hold(o); err != nil {
		return 0, err
	}
	t.last, t.byID[o.id] = o.id, o
	if key == o.objectKey { // a key with a NaN in it could never be deleted
		t.byKey[key] = o
	}
	return o.id, nil
}

func (t *objects) find(c *Client, class *Members, id uint64) (*object, error) {
	switch o := t.byID[id]; {
	case id == 0:
		return nil, ArgumentNull("a %s is needed, not null", class.Class)
	case o == nil:
		return nil, Argument("no %s has the id %d; an object lasts while a client that has used it is connected", class.Class, id)
	case o.class != class:
		return nil, Argument("object %d is a %s, not a %s", id, o.class.Class, class.Class)
	default:
		return o, c.hold(o)
	}
}

func (c *Client) hold(o *object) error {
	if _, ok := c.held[o]; ok {
		return nil
	}
	if len(c.held) >= MaxObjects || c.made > maxMade {
		return InvalidOperation("this client is at the limit of %d objects, or %d MB of them; reuse them, or connect again", MaxObjects, maxMade>>20)
	}
	if c.held == nil {
		c.held = map[*object]struct{}{}
	}
	c.held[o] = struct{}{}
	o.holders++
	return nil
}

func (t *objects) free(c *Client) {
	for o := range c.held {
		if o.holders--; o.holders == 0 {
			delete(t.byID, o.id)
			delete(t.byKey, o.objectKey)
		}
	}
	c.held = nil
}

// Enum is an enumeration.
type Enum = wire.Enum

// NewEnum adds an enumeration, whose values procedures take and return as T. The names count up
// from 0; "Name=5" goes on from another number.
func NewEnum[T ~int | ~int32 | ~uint8](s *Service, name, doc string, names ...string) {
	e := &Enum{Name: name, Doc: doc}
	known := map[int64]bool{}
	var next int64
	for _, written := range names {
		value, number, numbered := strings.Cut(written, "=")
		if numbered {
			var err error
			if next, err = strconv.ParseInt(number, 10, 32); err != nil {
				s.registry.mistake("%s.%s: %w", s.Name, name, err)
			}
		}
		e.Values = append(e.Values, wire.EnumValue{Name: value, Value: int32(next)})
		known[next] = true
		next++
	}
	s.Enums = append(s.Enums, e)
	s.registry.define(reflect.TypeFor[T](), &codec{
		Type: wire.Type{Code: wire.TypeEnum, Service: s.Name, Name: name},
		enum: e,
		encode: func(_ *Call, b []byte, v reflect.Value) ([]byte, error) {
			value, _ := reflect.TypeAssert[T](v)
			return wire.AppendInt(b, int64(value)), nil
		},
		decode: func(_ *Call, b []byte, into reflect.Value) error {
			value, err := wire.Int(b)
			if err == nil && !known[value] {
				return OutOfRange("%d is not a %s", value, name)
			}
			into.Set(reflect.ValueOf(T(value)))
			return err
		},
	})
}

func (r *Registry) define(t reflect.Type, c *codec) {
	if other := r.codecs[t]; other != nil {
		r.mistake("%v and %v are both the Go type %v", other.Type, c.Type, t)
	}
	r.codecs[t] = c
}
