package uart2

import "strconv"

// Flags are a header's.
type Flags uint8

// The flags.
const (
	WantsAck Flags = 1 << iota
	Response
	Failure
	Urgent
	Snapshot
)

// Type is a message's. Their payloads are in layouts.
type Type uint16

// The messages.
const (
	Hello           Type = 0x01
	Welcome         Type = 0x02
	Heartbeat       Type = 0x03
	Ack             Type = 0x04
	Nack            Type = 0x05
	Ping            Type = 0x06
	Pong            Type = 0x07
	DeviceReady     Type = 0x08
	Diagnostics     Type = 0x11
	ResolveSymbols  Type = 0x20
	SymbolsResolved Type = 0x21
	QuerySymbol     Type = 0x22
	SymbolInfo      Type = 0x23
	ContextChanged  Type = 0x24
	Subscribe       Type = 0x30
	SubscribeResult Type = 0x31
	Unsubscribe     Type = 0x32
	StateUpdate     Type = 0x33
	CommandEvent    Type = 0x40
	ControlSet      Type = 0x41
	ControlClaim    Type = 0x42
	ControlRelease  Type = 0x44
	PropertyRead    Type = 0x50
	PropertyWrite   Type = 0x52
)

// Code is the result of a request.
type Code uint16

// The results.
const (
	OK Code = iota
	BadVersion
	BadSession
	BadFrame
	BadLength
	BadField
	UnknownMessage
	UnknownSymbol
	UnknownHandle
	Denied
	OutOfRange
	WrongType
	NotReady
	Busy
	NotOwned
	OverRate
	Unsupported
	Internal
)

var codeNames = [...]string{
	"ok", "version", "session", "frame", "length", "field", "message", "symbol", "handle",
	"access", "range", "type", "notReady", "busy", "notOwned", "rate", "unsupported", "internal",
}

// String gives one word.
func (c Code) String() string {
	if int(c) < len(codeNames) {
		return codeNames[c]
	}
	return strconv.Itoa(int(c))
}

// ValueType is how a value is written.
type ValueType uint8

// The types of value.
const (
	NoValue ValueType = iota
	Bool
	U8
	I8
	U16
	I16
	U32
	I32
	U64
	I64
	F32
	F64
	Str
	Bytes
	Enum
	Bits
)

// Quality says whether a value can be trusted.
type Quality uint8

// The qualities.
const (
	Valid Quality = iota
	Stale
	Unavailable
	Invalid
	NotApplicable
)

// Kinds of symbol.
const (
	KindState   = 0
	KindCommand = 1
)

// Bits of a symbol's access.
const (
	Readable = 1
	Writable = 2
)

// Bits of SYMBOL_INFO's limits.
const (
	HasMinimum = 1
	HasMaximum = 2
)

// Modes of a subscription.
const (
	Periodic = 0
	OnChange = 1
	Either   = 2
)

// Actions of a COMMAND_EVENT.
const (
	Press   = 0
	Release = 1
	Repeat  = 2
)

// States of a session, as HEARTBEAT gives them.
const (
	Established = 2
	Ready       = 3
)

// Limits of a payload.
const (
	MaxString = 128 // bytes
	MaxItems  = 64
)
