package dis

import (
	"bytes"
	"fmt"
	"math"
)

// ID names an entity or an event. All zero is none.
type ID struct{ Site, Application, Number uint16 }

// MaxNumber is the highest site, application or number; the two above it mean "new" and "all".
const MaxNumber = 0xFFFD

func (id ID) String() string { return fmt.Sprintf("%d:%d:%d", id.Site, id.Application, id.Number) }

func readID(b []byte) ID { return ID{be.Uint16(b), be.Uint16(b[2:]), be.Uint16(b[4:])} }

func (id ID) append(b []byte) []byte {
	return be.AppendUint16(be.AppendUint16(be.AppendUint16(b, id.Site), id.Application), id.Number)
}

// Type says what an entity or a munition is.
type Type struct {
	Kind, Domain                           uint8
	Country                                uint16
	Category, Subcategory, Specific, Extra uint8
}

func (t Type) String() string {
	return fmt.Sprintf("%d:%d:%d:%d:%d:%d:%d", t.Kind, t.Domain, t.Country, t.Category, t.Subcategory, t.Specific, t.Extra)
}

func readType(b []byte) Type { return Type{b[0], b[1], be.Uint16(b[2:]), b[4], b[5], b[6], b[7]} }

func (t Type) append(b []byte) []byte {
	return append(be.AppendUint16(append(b, t.Kind, t.Domain), t.Country), t.Category, t.Subcategory, t.Specific, t.Extra)
}

// Vector is a velocity, an acceleration, an offset, or the angles ψ, θ and φ.
type Vector [3]float32

func readFloat(b []byte) float32 { return math.Float32frombits(be.Uint32(b)) }

func appendFloat(b []byte, x float32) []byte { return be.AppendUint32(b, math.Float32bits(x)) }

func readVector(b []byte) Vector { return Vector{readFloat(b), readFloat(b[4:]), readFloat(b[8:])} }

func (v Vector) append(b []byte) []byte {
	return appendFloat(appendFloat(appendFloat(b, v[0]), v[1]), v[2])
}

// finite relies on x × 0 being NaN unless x is finite.
func (v Vector) finite() bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }

// Point is a position, centred on the Earth and fixed to it.
type Point [3]float64

func readPoint(b []byte) (p Point) {
	for i := range p {
		p[i] = math.Float64frombits(be.Uint64(b[8*i:]))
	}
	return p
}

func (p Point) append(b []byte) []byte {
	for _, x := range p {
		b = be.AppendUint64(b, math.Float64bits(x))
	}
	return b
}

func (p Point) finite() bool { return p[0]*0+p[1]*0+p[2]*0 == 0 }

// Marking is a character set and 11 characters, which need not end in a zero.
type Marking [12]byte

const (
	charsetUnused = 0
	charsetASCII  = 1
)

// MarkingOf cuts a name to fit, with ? for what is not printable ASCII.
func MarkingOf(name string) Marking {
	m, n := Marking{charsetASCII}, 1
	for _, r := range name {
		if n == len(m) {
			break
		}
		if m[n] = '?'; printable(r) {
			m[n] = byte(r)
		}
		n++
	}
	return m
}

// String is the text, with ? for what is not printable. Senders that leave the character set at
// zero write ASCII too; the other sets are codes, not text.
func (m Marking) String() string {
	if m[0] != charsetASCII && m[0] != charsetUnused {
		return ""
	}
	text, _, _ := bytes.Cut(m[1:], []byte{0})
	for i, c := range text {
		if !printable(rune(c)) {
			text[i] = '?'
		}
	}
	return string(bytes.TrimRight(text, " "))
}

func printable(r rune) bool { return r >= ' ' && r <= '~' }

// Record is a variable parameter. The names are those of an articulated part:
//
//	0 kind  1 change counter  2 u16 the part that it hangs on  4 u32 class + metric  8 f32 value  12 padding
//
// An attached part has its station in Parameter and its type in Data. Other kinds pass through whole.
type Record struct {
	Kind, Change uint8
	Parent       uint16
	Parameter    uint32
	Data         [8]byte
}

const recordSize = 16

// Kinds of record.
const (
	Articulated = 0
	Attached    = 1
)

// Metrics, which are the low five bits of an articulated part's parameter. Each plus one is its rate.
const (
	MetricPosition  = 1
	MetricExtension = 3
	MetricX         = 5
	MetricY         = 7
	MetricZ         = 9
	MetricAzimuth   = 11
	MetricElevation = 13
	MetricRotation  = 15
	MetricBits      = 31
)

// Value is an articulated part's. It may be a NaN.
func (r Record) Value() float32 { return readFloat(r.Data[:]) }

// SetValue makes x an articulated part's value.
func (r *Record) SetValue(x float32) { be.PutUint64(r.Data[:], uint64(math.Float32bits(x))<<32) }

// Type is an attached part's.
func (r Record) Type() Type { return readType(r.Data[:]) }

func readRecords(records []Record, b []byte) []Record {
	for records = records[:0]; len(b) > 0; b = b[recordSize:] {
		records = append(records, Record{b[0], b[1], be.Uint16(b[2:]), be.Uint32(b[4:]), [8]byte(b[8:])})
	}
	return records
}

// fitting is as many records as the count can tell.
func fitting(records []Record) []Record { return records[:min(len(records), MaxRecords)] }

func appendRecords(b []byte, records []Record) []byte {
	for _, r := range records {
		b = append(be.AppendUint32(be.AppendUint16(append(b, r.Kind, r.Change), r.Parent), r.Parameter), r.Data[:]...)
	}
	return b
}
