package krpc

import (
	"math"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Code is a kind of type.
type Code int

// The codes.
const (
	TypeNone Code = iota
	TypeDouble
	TypeFloat
	TypeInt32
	TypeInt64
	TypeUint32
	TypeUint64
	TypeBool
	TypeString
	TypeBytes

	TypeClass Code = 100
	TypeEnum  Code = 101

	TypeEvent    Code = 200
	TypeCall     Code = 201
	TypeStream   Code = 202
	TypeStatus   Code = 203
	TypeServices Code = 204

	TypeTuple      Code = 300
	TypeList       Code = 301
	TypeSet        Code = 302
	TypeDictionary Code = 303
)

var codeNames = map[Code]string{
	TypeNone: "void", TypeDouble: "double", TypeFloat: "float", TypeInt32: "int32", TypeInt64: "int64", TypeUint32: "uint32",
	TypeUint64: "uint64", TypeBool: "bool", TypeString: "string", TypeBytes: "bytes", TypeEvent: "Event", TypeCall: "ProcedureCall",
	TypeStream: "Stream", TypeStatus: "Status", TypeServices: "Services", TypeTuple: "tuple", TypeList: "list", TypeSet: "set",
	TypeDictionary: "dictionary",
}

// Type is the type of a parameter or a result.
type Type struct {
	Code          Code
	Service, Name string // of a class or an enumeration
	Types         []Type // of a collection's items
}

// String gives the type in the form list(SpaceCenter.Vessel).
func (t Type) String() string {
	if t.Name != "" {
		return t.Service + "." + t.Name
	}
	if len(t.Types) == 0 {
		return codeNames[t.Code]
	}
	items := make([]string, len(t.Types))
	for i, item := range t.Types {
		items[i] = item.String()
	}
	return codeNames[t.Code] + "(" + strings.Join(items, ",") + ")"
}

// Append adds the message.
func (t Type) Append(b []byte) []byte {
	b = appendText(appendText(appendUint(b, 1, uint64(t.Code)), 2, t.Service), 3, t.Name)
	return appendEach(b, 4, t.Types...)
}

// Services is the answer to GetServices.
type Services []Service

// Append adds the message.
func (s Services) Append(b []byte) []byte { return appendEach(b, 1, s...) }

// Service describes a service. Each Doc is XML.
type Service struct {
	Name, Doc           string
	Procedures          []Procedure
	Classes, Exceptions []Named
	Enums               []Enum
}

// Append adds the message.
func (s Service) Append(b []byte) []byte {
	b = appendEach(appendEach(appendText(b, 1, s.Name), 2, s.Procedures...), 3, s.Classes...)
	return appendText(appendEach(appendEach(b, 4, s.Enums...), 5, s.Exceptions...), 6, s.Doc)
}

// Procedure describes a procedure.
type Procedure struct {
	Name, Doc  string
	Parameters []Parameter
	Result     Type
	Nullable   bool // its result
}

// Append adds the message.
func (p Procedure) Append(b []byte) []byte {
	b = appendEach(appendText(b, 1, p.Name), 2, p.Parameters...)
	if p.Result.Code != TypeNone {
		b = appendEach(b, 3, p.Result)
	}
	return appendText(appendFlag(b, 4, p.Nullable), 5, p.Doc)
}

// Parameter describes a parameter.
type Parameter struct {
	Name                                string
	Type                                Type
	Default                             []byte
	Nullable, HasDefault, DefaultIsNull bool
}

// Append adds the message.
func (p Parameter) Append(b []byte) []byte {
	b = appendText(appendEach(appendText(b, 1, p.Name), 2, p.Type), 3, p.Default)
	return appendFlag(appendFlag(appendFlag(b, 4, p.Nullable), 5, p.HasDefault), 6, p.DefaultIsNull)
}

// Named describes a class or an exception.
type Named struct{ Name, Doc string }

// Append adds the message.
func (n Named) Append(b []byte) []byte { return appendText(appendText(b, 1, n.Name), 2, n.Doc) }

// Enum describes an enumeration.
type Enum struct {
	Name, Doc string
	Values    []EnumValue
}

// Append adds the message.
func (e Enum) Append(b []byte) []byte {
	return appendText(appendEach(appendText(b, 1, e.Name), 2, e.Values...), 3, e.Doc)
}

// EnumValue is one of an enumeration's values.
type EnumValue struct {
	Name  string
	Value int32
}

// Append adds the message.
func (v EnumValue) Append(b []byte) []byte {
	return appendUint(appendText(b, 1, v.Name), 2, uint64(v.Value))
}

// Status is the answer to GetStatus, less the fields about the game's frame budget. Rates are per second.
type Status struct {
	Version                         string
	BytesRead, BytesWritten         uint64
	BytesReadRate, BytesWrittenRate float32
	Calls, StreamCalls              uint64
	CallRate, StreamCallRate        float32
	Streams                         uint32
}

// Append adds the message.
func (s Status) Append(b []byte) []byte {
	rate := func(b []byte, n protowire.Number, v float32) []byte {
		return protowire.AppendFixed32(protowire.AppendTag(b, n, protowire.Fixed32Type), math.Float32bits(v))
	}
	b = appendUint(appendUint(appendText(b, 1, s.Version), 2, s.BytesRead), 3, s.BytesWritten)
	b = rate(appendUint(rate(rate(b, 4, s.BytesReadRate), 5, s.BytesWrittenRate), 6, s.Calls), 7, s.CallRate)
	return rate(appendUint(appendUint(b, 16, uint64(s.Streams)), 17, s.StreamCalls), 18, s.StreamCallRate)
}
