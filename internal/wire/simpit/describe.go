package simpit

import (
	"bytes"
	"fmt"
	"strings"
)

// layout names a channel and its fields, each as name:kind. The kinds are b and x (a byte, in decimal
// or hex), h (int16), w (uint16, in hex), i (int32) and f (float32); and t (text), l (a list of
// bytes) and d (data), which take the rest.
type layout struct{ name, fields string }

func width(kind byte) int {
	switch kind {
	case 'b', 'x':
		return 1
	case 'h', 'w':
		return 2
	case 'i', 'f':
		return 4
	}
	return 0
}

func (l *layout) size() (bytes int) {
	for i := range len(l.fields) {
		if l.fields[i] == ':' {
			bytes += width(l.fields[i+1])
		}
	}
	return bytes
}

func (l *layout) label(channel byte) string {
	if l.name == "" {
		return fmt.Sprintf("channel %d", channel)
	}
	return l.name
}

func (r Reading) String() string { return readings[r].label(byte(r)) }
func (c Command) String() string { return commands[c].label(byte(c)) }

// Known reports whether the protocol has the channel.
func (r Reading) Known() bool { return readings[r].name != "" }

// Known reports whether the protocol has the channel.
func (c Command) Known() bool { return commands[c].name != "" }

// Size is the least that the command's payload must hold. The game ignores any more.
func (c Command) Size() int { return max(1, commands[c].size()) }

// Describe puts a message in words, for a trace.
func (r Reading) Describe(payload []byte) string { return readings[r].describe(byte(r), payload) }

// Describe puts a message in words, for a trace.
func (c Command) Describe(payload []byte) string { return commands[c].describe(byte(c), payload) }

func (l *layout) describe(channel byte, b []byte) string {
	if l.name == "" || len(b) < l.size() {
		return fmt.Sprintf("%s: % X", l.label(channel), b)
	}
	text := fmt.Appendf(nil, "%s (%d)", l.name, channel)
	for field := range strings.FieldsSeq(l.fields) {
		name, kind, _ := strings.Cut(field, ":")
		text, b = append(text, " "+name+"="+describeField(kind[0], b)...), b[width(kind[0]):]
	}
	return string(text)
}

func describeField(kind byte, b []byte) string {
	switch kind {
	case 'b':
		return fmt.Sprint(b[0])
	case 'x':
		return fmt.Sprintf("0x%02X", b[0])
	case 'h':
		return fmt.Sprint(int16(le.Uint16(b)))
	case 'w':
		return fmt.Sprintf("0x%04X", le.Uint16(b))
	case 'i':
		return fmt.Sprint(int32(le.Uint32(b)))
	case 'f':
		return fmt.Sprintf("%.7g", F32(b))
	case 't':
		return fmt.Sprintf("%q", Text(b))
	case 'l':
		return fmt.Sprintf("%d", b)
	}
	return fmt.Sprintf("[% X]", b)
}

// Text returns what comes before the first NUL.
func Text(b []byte) []byte {
	text, _, _ := bytes.Cut(b, []byte{0})
	return text
}
