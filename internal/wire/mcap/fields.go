package mcap

import (
	"encoding/binary"
	"maps"
	"slices"
)

// builder appends fields.
type builder []byte

func (b builder) u16(v uint16) builder { return binary.LittleEndian.AppendUint16(b, v) }
func (b builder) u32(v uint32) builder { return binary.LittleEndian.AppendUint32(b, v) }
func (b builder) u64(v uint64) builder { return binary.LittleEndian.AppendUint64(b, v) }
func (b builder) str(s string) builder { return append(b.u32(uint32(len(s))), s...) }

// sized appends a map's or array's content after its length.
func (b builder) sized(content []byte) builder {
	return append(b.u32(uint32(len(content))), content...)
}

func (b builder) prefix(op byte, length int) builder { return append(b, op).u64(uint64(length)) }

func (b builder) record(op byte, content builder) builder {
	return append(b.prefix(op, len(content)), content...)
}

func (b builder) stringMap(m map[string]string) builder {
	var pairs builder
	for _, key := range slices.Sorted(maps.Keys(m)) {
		pairs = pairs.str(key).str(m[key])
	}
	return b.sized(pairs)
}

// fields takes fields from a record's content. Past its end they read as zero, and short is set.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) uint(size uint64) uint64 {
	var whole [8]byte
	copy(whole[:], f.take(size))
	return binary.LittleEndian.Uint64(whole[:])
}

func (f *fields) sized() []byte { return f.take(f.uint(4)) }
func (f *fields) str() string   { return string(f.sized()) }

func (f *fields) stringMap() map[string]string {
	m, pairs := map[string]string{}, fields{rest: f.sized()}
	for len(pairs.rest) > 0 {
		key := pairs.str()
		m[key] = pairs.str()
	}
	f.short = f.short || pairs.short
	return m
}
