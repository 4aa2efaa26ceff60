// Package service is the table of what a kRPC server offers. A procedure is a Go function, whose
// types give its signature:
//
//	float64, float32, int32 (or int), int64, uint32, uint64, bool, string, []byte
//	[]T               a list
//	Set[T]            a set
//	map[K]V           a dictionary, sent in the order of its keys
//	[N]T, struct{…}   a tuple; every field must be exported
//	NewClass's T      an object; if T is a pointer or an interface, nil is null
//	NewEnum's T       an enumeration
//	*T                a T or null, for any other T
//
// A tuple's last field may be a pointer with the tag `krpc:"extra"`: an item that only later
// versions have. It is not declared, but is taken if it comes, and sent if it is set.
//
// A function may take a *Call first. It returns T, (T, error), error or nothing. It runs with the world
// locked, and that lock guards the tables of objects and whatever else services keep.
//
// A signature names the parameters, less the object: "AddNode(ut, prograde=0)". A default is a
// number, true, false, a "string", an enumeration's value, a (tuple), [] or null. A question mark
// after a name says that the value may be null: "Target?", "Find?(name)", "Aim(vessel?)".
package service

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Registry holds services. Register everything, in any order, and then call Build once.
type Registry struct {
	Services []*Service

	codecs   map[reflect.Type]*codec
	objects  objects
	mistakes []error
}

// New returns an empty registry.
func New() *Registry {
	return &Registry{codecs: messageCodecs(), objects: objects{byID: map[uint64]*object{}, byKey: map[objectKey]*object{}}}
}

// Service is a named set of procedures, classes and enumerations.
type Service struct {
	Members
	Name, Doc  string
	ID         uint32
	Procedures []*Procedure
	Classes    []*Members
	Enums      []*Enum

	registry *Registry
	byName   map[string]*Procedure
}

// Service adds a service. Its id is kRPC's: KRPC 1, SpaceCenter 2, Drawing 3, UI 7.
func (r *Registry) Service(name string, id uint32, doc string) *Service {
	s := &Service{Name: name, Doc: doc, ID: id, registry: r, byName: map[string]*Procedure{}}
	s.service = s
	r.Services = append(r.Services, s)
	return s
}

// Members registers the procedures of a service, or of one of its classes. The functions of a
// class take the object before their other parameters, except those given to Static.
type Members struct {
	Class, ClassDoc string // empty for the service's own

	service *Service
	this    reflect.Type
}

// Member is a method, or a property's procedures.
type Member struct {
	of         *Members
	procedures []*Procedure
}

// Get adds a property that can only be read.
func (m *Members) Get(name, doc string, get any) Member { return m.Prop(name, doc, get, nil) }

// Prop adds a property. Either function may be nil.
func (m *Members) Prop(name, doc string, get, set any) Member {
	member := Member{of: m}
	name, nullable := strings.CutSuffix(name, "?")
	if get != nil {
		member.add(Procedure{Member: name, kind: "get_", Doc: doc, Nullable: nullable, fn: reflect.ValueOf(get)})
	}
	if set != nil {
		value := "value"
		if nullable {
			value += "?"
		}
		member.add(Procedure{Member: name, kind: "set_", Doc: doc, written: value, fn: reflect.ValueOf(set)})
	}
	return member
}

// Method adds a method to a class, or a plain procedure to a service.
func (m *Members) Method(signature, doc string, fn any) Member {
	return m.method("", signature, doc, fn)
}

// Static adds a method that takes no object.
func (m *Members) Static(signature, doc string, fn any) Member {
	if m.this == nil {
		return m.Method(signature, doc, fn)
	}
	return m.method("static_", signature, doc, fn)
}

func (m *Members) method(kind, signature, doc string, fn any) Member {
	name, parameters, _ := strings.Cut(signature, "(")
	name, nullable := strings.CutSuffix(name, "?")
	member := Member{of: m}
	member.add(Procedure{Member: name, kind: kind, Doc: doc, Nullable: nullable, written: strings.TrimSuffix(parameters, ")"), fn: reflect.ValueOf(fn)})
	return member
}

// Alias offers the member under a second name, which another version of kRPC gives it.
func (m Member) Alias(name string) Member {
	alias := Member{of: m.of}
	for _, p := range m.procedures {
		twin := *p
		twin.Member = name
		alias.add(twin)
	}
	return m
}

func (m *Member) add(p Procedure) {
	s := m.of.service
	p.Service, p.Class, p.Name = s, m.of.Class, p.kind+p.Member
	if p.Class != "" {
		p.Name = p.Class + "_" + p.Name
	}
	if p.kind != "static_" {
		p.this = m.of.this
	}
	if s.byName[p.Name] != nil {
		s.registry.mistake("%s.%s is registered twice", s.Name, p.Name)
	}
	s.byName[p.Name] = &p
	s.Procedures = append(s.Procedures, &p)
	m.procedures = append(m.procedures, &p)
}

func (r *Registry) mistake(format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf(format, args...))
}

// Build works out every signature, and returns all the mistakes in the tables.
func (r *Registry) Build() error {
	for _, s := range r.Services {
		for _, p := range s.Procedures {
			if err := p.build(r); err != nil {
				r.mistake("%s.%s: %w", s.Name, p.Name, err)
			}
		}
	}
	return errors.Join(r.mistakes...)
}
