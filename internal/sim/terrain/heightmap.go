package terrain

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Limits on the height maps of one body.
const (
	MaxMaps      = 36
	MaxPosts     = 4 * 3601 * 3601
	leastSpacing = 0.25 // m
	maxHeight    = 1e5  // m, either way
)

// Map is a MAP node: a grid of heights whose outer posts lie on its bounds, in degrees. It holds the
// posts as text, so that a save needs no other file.
type Map struct {
	Pos     cfg.Pos  `cfg:",pos"`
	Name    string   `cfg:"name"`
	South   float64  `cfg:"south,required" range:"-90,90"`
	West    float64  `cfg:"west,required" range:"-360,360"`
	North   float64  `cfg:"north,required" range:"-90,90"`
	East    float64  `cfg:"east,required" range:"-360,540"`
	Columns int      `cfg:"columns,required" range:"2,65536"`
	Rows    int      `cfg:"rows,required" range:"2,65536"`
	Offset  float64  `cfg:"offset" range:"-1e5,1e5"` // a height is offset + scale × post, in m
	Scale   float64  `cfg:"scale,required" range:"1e-9,10"`
	Digest  string   `cfg:"digest,required"`
	Data    []string `cfg:"data"`

	posts           []uint16 // row by row from the north-west
	lowest, highest float64
}

// The standard alphabet has "//", which starts a comment.
var alphabet = base64.RawURLEncoding

const lineLength = 4096

// Pack sets Data and Digest from the posts, which run row by row from the north-west. Each post is
// stored as its difference from the plane through three earlier neighbours, as a signed varint. Those
// bytes are digested with SHA-256, and then Huffman-coded as a DEFLATE stream.
func (m *Map) Pack(posts []uint16) {
	raw, above := make([]byte, 0, len(posts)+len(posts)/8), make([]uint16, m.Columns)
	for row := range slices.Chunk(posts, m.Columns) {
		var last uint16 // the last post's rise from the one above it
		for i, post := range row {
			rise := post - above[i]
			raw, last = binary.AppendVarint(raw, int64(int16(rise-last))), rise
		}
		above = row
	}
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.HuffmanOnly) // the level is valid, and a Buffer does not fail
	_, _ = w.Write(raw)
	_ = w.Close()
	m.Digest, m.Data = digest(raw), nil
	for text := alphabet.EncodeToString(packed.Bytes()); text != ""; {
		n := min(len(text), lineLength)
		m.Data, text = append(m.Data, text[:n]), text[n:]
	}
}

func digest(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:16])
}

// Borrow gives a map with no Data the posts of the same map in another ground, if that has it.
func (m *Map) Borrow(from *Ground) bool {
	if from.sheet == nil {
		return false
	}
	for i := range from.sheet.maps {
		if o := &from.sheet.maps[i]; o.Digest == m.Digest && o.Columns == m.Columns && o.Rows == m.Rows {
			m.posts = o.posts
			return true
		}
	}
	return false
}

func unpackAll(maps []Map) error {
	total := int64(0)
	for i := range maps {
		if total += int64(maps[i].Columns) * int64(maps[i].Rows); total > MaxPosts || i == MaxMaps {
			return cfg.Errorf(maps[i].Pos, "a body may have %d height maps, with %d posts in all", MaxMaps, MaxPosts)
		}
	}
	for i := range maps {
		m := &maps[i]
		if m.North <= m.South || m.East <= m.West {
			return cfg.Errorf(m.Pos, "height map %q: north must be greater than south, and east than west", m.Name)
		}
		if m.posts == nil {
			if err := m.unpack(); err != nil {
				return cfg.Errorf(m.Pos, "height map %q is damaged: %v; take the file from a good copy", m.Name, err)
			}
		}
		low, high := uint16(math.MaxUint16), uint16(0)
		for _, post := range m.posts {
			low, high = min(low, post), max(high, post)
		}
		m.lowest, m.highest = m.Offset+m.Scale*float64(low), m.Offset+m.Scale*float64(high)
		if m.highest > maxHeight {
			return cfg.Errorf(m.Pos, "height map %q reaches %g m, and the limit is %g m", m.Name, m.highest, maxHeight)
		}
	}
	return nil
}

func (m *Map) unpack() error {
	packed, err := alphabet.DecodeString(strings.Join(m.Data, ""))
	count := m.Columns * m.Rows
	if err != nil {
		return fmt.Errorf("its data: %w", err)
	}
	if len(packed) < count/8 { // a post takes a bit at least, so a small file cannot ask for much memory
		return errors.New("its data is cut short")
	}
	raw := bytes.NewBuffer(make([]byte, 0, count+count/8+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), 3*int64(count))); err != nil {
		return fmt.Errorf("its data: %w", err)
	}
	rest := raw.Bytes()
	if digest(rest) != m.Digest {
		return errors.New("its data does not match its digest")
	}
	posts, above := make([]uint16, count), make([]uint16, m.Columns)
	for row := range slices.Chunk(posts, m.Columns) {
		var rise uint16
		for i := range row {
			change, n := uint64(0), 1
			if len(rest) > 0 && rest[0] < 0x80 { // nearly all are one byte
				change = uint64(rest[0])
			} else if change, n = binary.Uvarint(rest); n <= 0 {
				return errors.New("it has fewer posts than its rows and columns say")
			}
			rise, rest = rise+(uint16(change>>1)^-uint16(change&1)), rest[n:]
			row[i] = above[i] + rise
		}
		above = row
	}
	if len(rest) > 0 {
		return errors.New("it has more posts than its rows and columns say")
	}
	m.posts = posts
	return nil
}

// tall and wide are the degrees between posts.
func (m *Map) tall() float64 { return (m.North - m.South) / float64(m.Rows-1) }
func (m *Map) wide() float64 { return (m.East - m.West) / float64(m.Columns-1) }

// at is the height at a place within the bounds.
func (m *Map) at(latitude, longitude float64) float64 {
	x, y := (longitude-m.West)/m.wide(), (m.North-latitude)/m.tall()
	i, j := min(int(x), m.Columns-2), min(int(y), m.Rows-2)
	p := m.posts[j*m.Columns+i:]
	post, _, _ := patchOf(float64(p[0]), float64(p[1]), float64(p[m.Columns]), float64(p[m.Columns+1])).at(x-float64(i), y-float64(j))
	return m.Offset + m.Scale*post
}
