package gamedata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

var errTooManyPosts = fmt.Errorf("a body's height maps may have %d posts in all, which is 4 tiles of 3601 by 3601 or 35 of 1201 by 1201", terrain.MaxPosts)

var tileName = regexp.MustCompile(`^([NS])(\d\d)([EW])(\d\d\d)(\D|$)`)

// An SRTM post is a big-endian int16 in metres. Moved up by hgtZero it is a uint16, whose 0 is a void.
const (
	hgtZero = 1 << 15
	void    = 0
)

// Heights on Earth, with room to spare. A tile outside them is not what it claims to be.
const hgtLowest, hgtHighest = -12000, 12000

// decodeHGT reads an SRTM tile, whose name gives its south-west corner.
func decodeHGT(name string, data []byte, room int) (m terrain.Map, posts []uint16, err error) {
	corner := tileName.FindStringSubmatch(strings.ToUpper(name))
	if corner == nil {
		return m, nil, errors.New("a tile's name must begin with its south-west corner, as N46E007.hgt does")
	}
	degrees := func(sign, digits string) float64 {
		n, _ := strconv.Atoi(digits) // the pattern has checked them
		if sign == "S" || sign == "W" {
			n = -n
		}
		return float64(n)
	}
	south, west := degrees(corner[1], corner[2]), degrees(corner[3], corner[4])
	side := int(math.Sqrt(float64(len(data) / 2)))
	switch {
	case south < -90 || south > 89 || west < -180 || west > 179:
		return m, nil, errors.New("the corner in its name is not from S90 to N89 and from W180 to E179")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\x1f\x8b\x08")) && 2*side*side != len(data):
		return m, nil, errors.New("it is still compressed; unpack it")
	case side != 1201 && side != 3601 || 2*side*side != len(data):
		return m, nil, fmt.Errorf("it has %d bytes, and a tile has 2884802 (1201 by 1201) or 25934402 (3601 by 3601); was it cut short?", len(data))
	case side*side > room:
		return m, nil, errTooManyPosts
	}
	posts = make([]uint16, side*side)
	for i := range posts {
		post := binary.BigEndian.Uint16(data[2*i:]) ^ hgtZero
		if height := int(post) - hgtZero; post != void && (height < hgtLowest || height > hgtHighest) {
			return m, nil, fmt.Errorf("row %d, column %d is %d m high; a tile holds big-endian 16-bit metres, from %d to %d", i/side+1, i%side+1, height, hgtLowest, hgtHighest)
		}
		posts[i] = post
	}
	if !fillVoids(posts, side, side) {
		return m, nil, errors.New("every post in it is a void")
	}
	return terrain.Map{South: south, West: west, North: south + 1, East: west + 1, Columns: side, Rows: side, Offset: -hgtZero, Scale: 1}, posts, nil
}

// fillVoids gives each void the mean of the nearest posts north, south, east and west of it, weighted by
// inverse distance, which carries a plane across a hole exactly. It fails only if all are void.
func fillVoids(posts []uint16, columns, rows int) bool {
	type mean struct{ heights, weights float32 }
	for range 2 { // the second round reaches voids that had no post in their row or column
		means, holed := make([][]mean, rows), make([]bool, columns) // most rows and columns need nothing
		spread := func(first, stride, count int) {
			for from := 0; from < count; from++ {
				to := from
				for to < count && posts[first+to*stride] == void {
					to++
				}
				for i := from; i < to; i++ {
					row, column := (first+i*stride)/columns, (first+i*stride)%columns
					if holed[column] = true; means[row] == nil {
						means[row] = make([]mean, columns)
					}
					for _, end := range [...]int{from - 1, to} {
						if m, weight := &means[row][column], 1/float32(max(i-end, end-i)); end >= 0 && end < count {
							m.heights, m.weights = m.heights+weight*float32(posts[first+end*stride]), m.weights+weight
						}
					}
				}
				from = to
			}
		}
		for row := range rows {
			if slices.Contains(posts[row*columns:][:columns], void) {
				spread(row*columns, 1, columns)
			}
		}
		for column := range columns {
			if holed[column] {
				spread(column, columns, rows)
			}
		}
		for row := range means {
			for column, m := range means[row] {
				if m.weights > 0 {
					posts[row*columns+column] = uint16(m.heights/m.weights + 0.5)
				}
			}
		}
	}
	return posts[0] != void
}

// decodePNG reads a grey picture with north at the top, whose outer pixels lie on the bounds.
func (f *mapFiles) decodePNG(data []byte, room int) (m terrain.Map, posts []uint16, err error) {
	if f.South == nil || f.West == nil || f.North == nil || f.East == nil || f.White == nil {
		return m, nil, errors.New("a PNG needs south, west, north and east in degrees, and white, the height in m of its lightest value")
	}
	m = terrain.Map{South: *f.South, West: *f.West, North: *f.North, East: *f.East, Offset: f.Black, Scale: (*f.White - f.Black) / math.MaxUint16}
	if m.West > 0 && m.East < 0 { // it crosses the 180th meridian
		m.East += 360
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	switch {
	case m.North <= m.South || m.East <= m.West || *f.White < f.Black+0.001:
		return m, nil, errors.New("north must be greater than south, east than west, and white than black")
	case err != nil:
		return m, nil, fmt.Errorf("it cannot be read as a PNG: %w", err)
	case size.ColorModel != color.Gray16Model:
		return m, nil, errors.New("it is not 16-bit grey; export it so, with no colour and no alpha")
	case min(size.Width, size.Height) < 2 || max(size.Width, size.Height) > 1<<16:
		return m, nil, fmt.Errorf("it is %d by %d pixels, and each side must be from 2 to 65536", size.Width, size.Height)
	case size.Width > room/size.Height:
		return m, nil, errTooManyPosts
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return m, nil, fmt.Errorf("it is damaged or cut short: %w", err)
	}
	grey, ok := picture.(*image.Gray16)
	if !ok {
		return m, nil, errors.New("it has a transparent value; export it with none")
	}
	m.Columns, m.Rows, posts = size.Width, size.Height, make([]uint16, size.Width*size.Height)
	for i := range posts {
		posts[i] = binary.BigEndian.Uint16(grey.Pix[2*i:])
	}
	return m, posts, nil
}
