package uart2

import (
	"fmt"
	"strings"
)

// layouts give each message's name and fields. After "*" come a u8 count and that many of the rest.
var layouts = map[Type]string{
	Hello:           "HELLO major:u8 minor:u8 frame:u16 capabilities:u32 name:str role:str id:str firmware:str hardware:str",
	Welcome:         "WELCOME major:u8 minor:u8 session:u32 frame:u16 heartbeat:u16 simulator:str",
	Heartbeat:       "HEARTBEAT uptime:u32 received:u32 state:u16",
	Ack:             "ACK tx:u32 of:type",
	Nack:            "NACK tx:u32 of:type error:code",
	Ping:            "PING token:u32",
	Pong:            "PONG token:u32",
	DeviceReady:     "DEVICE_READY",
	Diagnostics:     "DEVICE_DIAGNOSTICS uptime:u32 volts:f32 temperature:f32 rxOverflows:u32 txOverflows:u32 watchdogResets:u32 build:str",
	ResolveSymbols:  "RESOLVE_SYMBOLS tx:u32 * name:str",
	SymbolsResolved: "SYMBOLS_RESOLVED tx:u32 * handle:u16 kind:u8 type:u8 access:u8",
	QuerySymbol:     "QUERY_SYMBOL tx:u32 handle:u16",
	SymbolInfo:      "SYMBOL_INFO tx:u32 handle:u16 kind:u8 type:u8 access:u8 limits:u8 min:f32 max:f32 name:str unit:str",
	ContextChanged:  "SYMBOL_CONTEXT_CHANGED context:u32",
	Subscribe:       "SUBSCRIBE tx:u32 * handle:u16 mode:u8 period:u16 deadBand:f32",
	SubscribeResult: "SUBSCRIBE_RESULT tx:u32 * handle:u16 result:code",
	Unsubscribe:     "UNSUBSCRIBE tx:u32 * handle:u16",
	StateUpdate:     "STATE_UPDATE values:items",
	CommandEvent:    "COMMAND_EVENT tx:u32 handle:u16 action:u8 first:f32 second:f32 entity:u32",
	ControlSet:      "CONTROL_SET handle:u16 sequence:u32 value:f32 entity:u32",
	ControlClaim:    "CONTROL_CLAIM",
	ControlRelease:  "CONTROL_RELEASE",
	PropertyRead:    "PROPERTY_READ",
	PropertyWrite:   "PROPERTY_WRITE",
}

func (t Type) String() string {
	if name, _, _ := strings.Cut(layouts[t], " "); name != "" {
		return name
	}
	return fmt.Sprintf("0x%02X", uint16(t))
}

// Describe puts a packet into words, for a trace. symbol gives a handle's name, or "".
func Describe(p Packet, symbol func(handle uint16) string) string {
	d := describer{r: Reader{Rest: p.Payload}, symbol: symbol}
	d.text.WriteString(p.Type.String())
	_, fields, _ := strings.Cut(layouts[p.Type], " ")
	head, item, listed := strings.Cut(fields, "*")
	d.fields(head)
	if listed {
		for n := d.r.U8(); n > 0 && d.r.More(); n-- {
			d.text.WriteString(";")
			d.fields(item)
		}
	}
	if d.r.Short {
		d.text.WriteString(" (cut short)")
	} else if d.r.More() {
		fmt.Fprintf(&d.text, " and %d more bytes", len(d.r.Rest))
	}
	return d.text.String()
}

type describer struct {
	r      Reader
	symbol func(uint16) string
	text   strings.Builder
}

func (d *describer) fields(layout string) {
	for field := range strings.FieldsSeq(layout) {
		if !d.r.More() {
			return
		}
		var value any
		name, kind, _ := strings.Cut(field, ":")
		switch kind {
		case "u8":
			value = d.r.U8()
		case "u16":
			n := d.r.U16()
			if value = n; name == "handle" {
				value = d.handle(n)
			}
		case "u32":
			value = d.r.U32()
		case "f32":
			value = d.r.F32()
		case "str":
			value = fmt.Sprintf("%q", d.r.Str())
		case "type":
			value = Type(d.r.U16())
		case "code":
			value = Code(d.r.U16())
		case "items":
			d.items()
			continue
		}
		fmt.Fprintf(&d.text, " %s=%v", name, value)
	}
}

func (d *describer) items() {
	for n := d.r.U16(); n > 0 && d.r.More(); n-- {
		switch handle, v := d.r.Item(); {
		case v.Quality != Valid:
			fmt.Fprintf(&d.text, " %s=none", d.handle(handle))
		case v.Type == Str || v.Type == Bytes:
			fmt.Fprintf(&d.text, " %s=%q", d.handle(handle), v.Text)
		default:
			fmt.Fprintf(&d.text, " %s=%.7g", d.handle(handle), v.Num)
		}
	}
}

func (d *describer) handle(h uint16) string {
	if name := d.symbol(h); name != "" {
		return fmt.Sprintf("%d(%s)", h, name)
	}
	return fmt.Sprint(h)
}
