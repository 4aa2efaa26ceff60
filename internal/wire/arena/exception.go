package arena

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Code is the Helper of a Failure.
type Code uint8

// The codes.
const (
	UniverseFailed   Code = 0x01
	BadParameter     Code = 0x02
	NoAccount        Code = 0x03
	AdminsOnly       Code = 0x04
	Denied           Code = 0x05 // Sub has the privileges needed
	IllegalName      Code = 0x06
	NoUnit           Code = 0x07
	NotJoined        Code = 0x08
	WrongState       Code = 0x09
	TooMany          Code = 0x0A
	JoinRefused      Code = 0x10 // Sub has the reason
	PartRefused      Code = 0x11 // likewise
	NoUniverse       Code = 0x20
	UniverseOffline  Code = 0x21
	UniverseLeft     Code = 0x22
	NoneAvailable    Code = 0x23
	NoGalaxy         Code = 0x24
	NotEditable      Code = 0x60
	BadXML           Code = 0x61
	IOError          Code = 0xFA
	BadArgument      Code = 0xFB
	NullArgument     Code = 0xFC
	InvalidOperation Code = 0xFD
	Unspecified      Code = 0xFE
	ServerFault      Code = 0xFF
)

var meanings = map[Code]string{
	UniverseFailed: "the universe failed", BadParameter: "a parameter is wrong", NoAccount: "there is no such account",
	AdminsOnly: "that is for admins only", Denied: "the account lacks the privilege for that", IllegalName: "that name is not allowed",
	NoUnit: "there is no such unit", NotJoined: "join a universe first", WrongState: "that cannot be done now", TooMany: "there would be too many",
	JoinRefused: "the join was refused", PartRefused: "the part was refused", NoUniverse: "there is no such universe",
	UniverseOffline: "the universe is offline", UniverseLeft: "the universe went away during the request", NoneAvailable: "no universe is available",
	NoGalaxy: "there is no such galaxy", NotEditable: "that unit cannot be edited", BadXML: "the XML is not valid",
}

// reasons are the meanings of Sub, from 1.
var reasons = map[Code][]string{
	JoinRefused: {
		"already joined", "no such team", "the universe is full", "the team is full", "no privilege",
		"a tournament's rule", "the universe is not ready", "wrong state",
	},
	PartRefused: {"in no universe", "in another universe", "wrong state"},
}

// Exception is an answer that says no. Only the codes from IOError on, but for Unspecified, carry text.
type Exception struct {
	Code      Code
	Sub       uint8
	Message   string
	Parameter string // of BadArgument and NullArgument; the type of a ServerFault
}

func (e *Exception) Error() string {
	text := cmp.Or(e.Message, meanings[e.Code], fmt.Sprintf("exception %#02x", uint8(e.Code)))
	if list := reasons[e.Code]; e.Sub >= 1 && int(e.Sub) <= len(list) {
		text += ": " + list[e.Sub-1]
	}
	return text
}

// maxMessage bounds an exception's text, in bytes.
const maxMessage = 1024

// To returns the exception as the answer to a request.
func (e *Exception) To(request *Packet) Packet {
	p := request.Answer()
	p.Command, p.Helper, p.Sub = Failure, uint8(e.Code), e.Sub
	message := strings.ToValidUTF8(e.Message[:min(len(e.Message), maxMessage)], string(utf8.RuneError))
	switch e.Code {
	case IOError, InvalidOperation:
		p.Payload = AppendString(nil, message)
	case BadArgument, NullArgument:
		p.Payload = AppendString(AppendString(nil, message), e.Parameter)
	case ServerFault:
		p.Payload = AppendString(AppendString(AppendString(nil, e.Parameter), message), "")
	default:
	}
	return p
}

// Exception returns what a Failure holds, or nil for any other packet.
func (p *Packet) Exception() *Exception {
	if p.Command != Failure {
		return nil
	}
	e, r := &Exception{Code: Code(p.Helper), Sub: p.Sub}, Read(p.Payload)
	switch e.Code {
	case IOError, InvalidOperation, BadArgument, NullArgument:
		e.Message, e.Parameter = r.Text(), r.Text()
	case ServerFault:
		e.Parameter, e.Message = r.Text(), r.Text()
	default:
	}
	return e
}
