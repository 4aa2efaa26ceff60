package service

import (
	"fmt"
	"reflect"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Ref is an object of another service's class, which a procedure can keep and give back but not
// look into. C's Class names it, as in "SpaceCenter.ReferenceFrame".
type Ref[C interface{ Class() string }] struct{ key objectKey }

func (r *Ref[C]) refers() (class string, key *objectKey) { return (*new(C)).Class(), &r.key }

type referrer interface {
	refers() (class string, key *objectKey)
}

func (r *Registry) ref(t reflect.Type) (*codec, error) {
	name, _ := reflect.New(t).Interface().(referrer).refers()
	for _, s := range r.Services {
		for _, class := range s.Classes {
			if s.Name+"."+class.Class != name {
				continue
			}
			return &codec{
				Type: r.codecs[class.this].Type,
				encode: func(c *Call, b []byte, v reflect.Value) ([]byte, error) {
					held := reflect.New(t)
					held.Elem().Set(v)
					_, key := held.Interface().(referrer).refers()
					id, err := r.objects.id(c.Client, *key)
					return wire.AppendUint(b, id), err
				},
				decode: func(c *Call, b []byte, into reflect.Value) error {
					id, err := wire.Uint(b)
					if err != nil {
						return err
					}
					o, err := r.objects.find(c.Client, class, id)
					if err == nil {
						_, key := into.Addr().Interface().(referrer).refers()
						*key = o.objectKey
					}
					return err
				},
			}, nil
		}
	}
	return nil, fmt.Errorf("there is no class %s", name)
}
