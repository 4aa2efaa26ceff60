package service

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// split cuts a list at the commas outside brackets and quotes.
func split(list string) (items []string) {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	depth, start, quoted := 0, 0, false
	for i, r := range list + "," {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return items
}

func (r *Registry) parameter(written string, t reflect.Type) (p Parameter, err error) {
	if p.codec, err = r.codec(t); err != nil {
		return p, err
	}
	p.Name, p.Written, p.HasDefault = strings.Cut(written, "=")
	p.Name, p.Nullable = strings.CutSuffix(p.Name, "?")
	p.DefaultIsNull = p.Written == "null"
	p.goType, p.Type, p.Nullable = t, p.codec.Type, p.Nullable || p.DefaultIsNull || p.codec.optional
	switch {
	case p.DefaultIsNull && p.codec.hasNull():
		p.Default = []byte(wire.Null)
	case p.DefaultIsNull: // older clients take no bytes for no default, so they get the zero value
		p.Default, err = p.codec.encode(nil, nil, reflect.Zero(t))
	case p.HasDefault:
		p.Default, err = p.codec.literal(p.Written)
	}
	return p, err
}

// literal encodes a default.
func (k *codec) literal(text string) ([]byte, error) {
	switch k.Code {
	case wire.TypeDouble:
		v, err := strconv.ParseFloat(text, 64)
		return wire.AppendDouble(nil, v), err
	case wire.TypeFloat:
		v, err := strconv.ParseFloat(text, 32)
		return wire.AppendFloat(nil, float32(v)), err
	case wire.TypeInt32, wire.TypeInt64:
		v, err := strconv.ParseInt(text, 10, 64)
		return wire.AppendInt(nil, v), err
	case wire.TypeUint32, wire.TypeUint64:
		v, err := strconv.ParseUint(text, 10, 64)
		return wire.AppendUint(nil, v), err
	case wire.TypeBool:
		v, err := strconv.ParseBool(text)
		return wire.AppendBool(nil, v), err
	case wire.TypeString:
		v, err := strconv.Unquote(text)
		return wire.AppendString(nil, v), err
	case wire.TypeEnum:
		for _, v := range k.enum.Values {
			if v.Name == text {
				return wire.AppendInt(nil, int64(v.Value)), nil
			}
		}
	case wire.TypeTuple, wire.TypeList, wire.TypeSet, wire.TypeDictionary:
		if len(text) >= 2 {
			return k.literals(split(text[1 : len(text)-1]))
		}
	}
	return nil, fmt.Errorf("%s is not a %v", text, k.Type)
}

func (k *codec) literals(items []string) (b []byte, err error) {
	if k.Code == wire.TypeTuple && len(items) != len(k.Types) || k.Code == wire.TypeDictionary && len(items) > 0 {
		return nil, fmt.Errorf("%v is not a %v", items, k.Type)
	}
	for i, text := range items {
		item, err := k.items[i%len(k.items)].literal(text)
		if err != nil {
			return nil, err
		}
		var mark int
		b, mark = wire.Begin(b, wire.Item)
		b = wire.End(append(b, item...), mark)
	}
	return b, nil
}
