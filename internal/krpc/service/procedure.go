package service

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Procedure is one entry of a service.
type Procedure struct {
	Service       *Service
	Name          string // as on the wire: Vessel_get_Mass
	Class, Member string // Vessel, Mass
	Doc           string
	Parameters    []Parameter
	Result        wire.Type
	Nullable      bool // its result

	kind, written    string // get_, set_, static_ or nothing; its parameters as registered
	fn               reflect.Value
	this             reflect.Type
	result           *codec
	wantsCall, fails bool
}

// Parameter is one of a procedure's parameters.
type Parameter struct {
	wire.Parameter
	Written string // its default

	goType reflect.Type
	codec  *codec
}

// String returns the name with the service's.
func (p *Procedure) String() string { return p.Service.Name + "." + p.Name }

// Sets reports whether it is a property's setter.
func (p *Procedure) Sets() bool { return p.kind == "set_" }

func (p *Procedure) build(r *Registry) (err error) {
	if p.fn.Kind() != reflect.Func {
		return errors.New("it needs a function")
	}
	in, out := slices.Collect(p.fn.Type().Ins()), slices.Collect(p.fn.Type().Outs())
	if p.wantsCall = len(in) > 0 && in[0] == reflect.TypeFor[*Call](); p.wantsCall {
		in = in[1:]
	}
	names := split(p.written)
	if p.this != nil {
		if len(in) == 0 || in[0] != p.this {
			return fmt.Errorf("its function must take a %v first", p.this)
		}
		names = slices.Insert(names, 0, "this")
	}
	if len(names) != len(in) {
		return fmt.Errorf("its function takes %v, but the names are %v", in, names)
	}
	p.Parameters = make([]Parameter, len(in))
	for i, t := range in {
		if p.Parameters[i], err = r.parameter(names[i], t); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
	}
	if p.fails = len(out) > 0 && out[len(out)-1] == reflect.TypeFor[error](); p.fails {
		out = out[:len(out)-1]
	}
	switch {
	case len(out) > 1, p.kind == "get_" && len(out) == 0, p.Sets() && len(out) == 1:
		return fmt.Errorf("its function cannot return %v", out)
	case len(out) == 1:
		if p.result, err = r.codec(out[0]); err != nil {
			return err
		}
		p.Result, p.Nullable = p.result.Type, p.Nullable || p.result.optional
	}
	return nil
}

// Find returns the procedure that a call names, or an error that names what is missing.
func (r *Registry) Find(call *wire.Call) (*Procedure, error) {
	missing := func(format string, args ...any) (*Procedure, error) {
		return nil, &wire.Error{Description: fmt.Sprintf(format, args...)}
	}
	i := slices.IndexFunc(r.Services, func(s *Service) bool {
		return s.Name == string(call.Service) || len(call.Service) == 0 && s.ID == call.ServiceID
	})
	if i < 0 {
		var names []string
		for _, s := range r.Services {
			names = append(names, s.Name)
		}
		if len(call.Service) == 0 {
			return missing("Gantry has no service with the id %d; it has %s", call.ServiceID, strings.Join(names, ", "))
		}
		return missing("Gantry has no service %.80q, so no procedure %.80q; it has %s", call.Service, call.Procedure, strings.Join(names, ", "))
	}
	s := r.Services[i]
	if p := s.byName[string(call.Procedure)]; p != nil {
		return p, nil
	}
	if len(call.Procedure) > 0 {
		return missing("Gantry does not have the procedure %s.%.80s; docs/krpc-coverage.md lists those that it has", s.Name, call.Procedure)
	}
	if call.ProcedureID == 0 || int64(call.ProcedureID) > int64(len(s.Procedures)) {
		return missing("%s has no procedure with the id %d", s.Name, call.ProcedureID)
	}
	return s.Procedures[call.ProcedureID-1], nil
}

// Invoke calls the procedure, with the world locked. The result's value is appended to buffer.
func (p *Procedure) Invoke(c *Call, arguments []wire.Argument, buffer []byte) (result wire.Result, err error) {
	defer Catch(p.Name, &err)
	in, err := p.arguments(c, arguments, make([]reflect.Value, 0, 8))
	if err != nil {
		return result, err
	}
	out := p.fn.Call(in)
	if p.fails && !out[len(out)-1].IsNil() {
		return result, out[len(out)-1].Interface().(error)
	}
	if result.Value = buffer; p.result != nil {
		held := len(c.Client.held)
		result.Null = isNull(out[0])
		result.Value, err = p.result.encode(c, buffer, out[0])
		for i := 0; i < len(arguments) && len(c.Client.held) > held; i++ {
			c.Client.made += len(arguments[i].Value)
		}
	}
	return result, err
}

func (p *Procedure) arguments(c *Call, arguments []wire.Argument, in []reflect.Value) ([]reflect.Value, error) {
	for _, a := range arguments {
		if int64(a.Position) >= int64(len(p.Parameters)) {
			return nil, Argument("%v takes %d arguments, but was sent one at position %d", p, len(p.Parameters), a.Position)
		}
	}
	if p.wantsCall {
		in = append(in, reflect.ValueOf(c))
	}
	for i := range p.Parameters {
		q := &p.Parameters[i]
		a, ok := p.argument(i, arguments)
		if !ok {
			return nil, Argument("%v needs the argument %s", p, q.Name)
		}
		v := reflect.New(q.goType).Elem()
		if a.Null {
			if !q.Nullable {
				return nil, ArgumentNull("%v: %s cannot be null", p, q.Name)
			}
		} else if err := q.codec.decode(c, a.Value, v); errors.Is(err, wire.ErrValue) || errors.Is(err, wire.ErrMalformed) {
			return nil, Argument("%v: %s must be of the type %v, which the %d bytes sent are not", p, q.Name, q.Type, len(a.Value))
		} else if err != nil {
			return nil, fmt.Errorf("%v: %s: %w", p, q.Name, err)
		}
		in = append(in, v)
	}
	return in, nil
}
