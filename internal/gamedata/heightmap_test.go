package gamedata

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	savefile "github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// hgt is a tile's bytes. Row 0 is the northern one.
func hgt(side int, height func(column, row int) int) []byte {
	data := make([]byte, 0, 2*side*side)
	for row := range side {
		for column := range side {
			data = binary.BigEndian.AppendUint16(data, uint16(height(column, row)))
		}
	}
	return data
}

func encodePNG(picture image.Image) []byte {
	var b bytes.Buffer
	must(0, png.Encode(&b, picture))
	return b.Bytes()
}

// greys is 3 by 2 pixels: 0, 1000 and 65535, over 2000, 3000 and 4000.
func greys() []byte {
	return encodePNG(&image.Gray16{Pix: []byte{0, 0, 0x03, 0xe8, 0xff, 0xff, 0x07, 0xd0, 0x0b, 0xb8, 0x0f, 0xa0}, Stride: 6, Rect: image.Rect(0, 0, 3, 2)})
}

const pngBounds = "south = 10; north = 11; west = 179; east = -179; black = 100; white = 6653.5"

// onMaps writes files and a scenario on Earth with a TERRAIN, and returns the scenario's path.
func onMaps(tb testing.TB, terrain string, files map[string][]byte) string {
	dir := tb.TempDir()
	for name, data := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return save(tb, dir, "s.cfg", "SCENARIO { system = earth; VESSEL { craft = wren; latitude = -33.5; longitude = -70.5 } BODY { name = Earth; TERRAIN {;"+terrain+";} } }")
}

func groundAt(w *sim.World, latitude, longitude float64) float64 {
	return w.System.Home.Terrain.Height(body.Up(latitude*geom.Degree, longitude*geom.Degree))
}

func TestTilesAreReadAndSavedWhole(t *testing.T) {
	plane := func(column, row int) int { return 500 + 2*column + row }
	path := onMaps(t, `file = s34w071.SRTMGL3.HGT; FILE = ".\S34W070.hgt"`, map[string][]byte{
		"s34w071.SRTMGL3.HGT": hgt(1201, func(column, row int) int {
			if column > 280 && column < 330 && row > 100 && row < 130 {
				return -32768
			}
			return plane(column, row)
		}),
		"S34W070.hgt": hgt(1201, func(column, _ int) int { return 900 - column }),
	})
	w := must(must(Load()).Open(path))
	near(t, "radar altitude", read(w, sim.Active, "flight.altitude").Num-read(w, sim.Active, "flight.radarAltitude").Num, 2300, 0.1)
	snapshot := must(savefile.Take(w, savefile.Scenario{}))
	must(0, os.RemoveAll(filepath.Dir(path)))
	for _, w := range []*sim.World{w, must(must(savefile.Decode("", snapshot.Encode())).Restore())} {
		near(t, "north-west", groundAt(w, -33, -71), 500, 1e-6)
		near(t, "south-west", groundAt(w, -34, -71), 1700, 1e-6)
		near(t, "in the void", groundAt(w, -33.1, -70.75), 500+600+120, 1e-6)
		near(t, "second tile", groundAt(w, -33.5, -69.5), 300, 1e-6)
		near(t, "under the sea", groundAt(w, -33.5, -69.1), 0, 0)
	}
}

func TestFineTile(t *testing.T) {
	m, posts, err := decodeHGT("N46E007.hgt", hgt(3601, func(column, row int) int { return column - row }), 3601*3601)
	if err != nil || m.Rows != 3601 || m.South != 46 || m.East != 8 || float64(posts[3601*10+3])+m.Offset != -7 {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestFillVoids(t *testing.T) {
	posts := []uint16{0, 0, 0, 0, 0, 0, 0, 0, 7}
	if !fillVoids(posts, 3, 3) || !slices.Equal(posts, slices.Repeat([]uint16{7}, 9)) {
		t.Errorf("one post filled the rest as %v", posts)
	}
}

func TestPNGInASystem(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "m.png"), greys(), 0o644))
	save(t, dir, "s.cfg", "SYSTEM { name = s; home = b; BODY { name = b; gravParameter = 1e9; radius = 1e5; TERRAIN { file = m.png;"+pngBounds+"} } }")
	w := &sim.World{System: must(must(Load(dir)).System("s"))}
	near(t, "north-west", groundAt(w, 11, 179), 100, 1e-6)
	near(t, "north-east", groundAt(w, 11, -179), 6653.5, 1e-6)
	near(t, "south", groundAt(w, 10, 180), 400, 1e-6)
}

func TestBrokenHeightMaps(t *testing.T) {
	level := func(height int) []byte { return hgt(1201, func(int, int) int { return height }) }
	c, good := must(Load()), level(100)
	huge := bytes.Clone(greys())
	copy(huge[16:], "\x00\x00\xff\xff\x00\x00\xff\xff\x10\x00\x00\x00\x00\xc3\xfe\x5a\xcf") // 65535 square, with its checksum
	for _, tc := range []struct {
		name, keys string
		data       []byte
		want       string
	}{
		{"N46E007.hgt", "file = N47E007.hgt", good, "N47E007.hgt: no such file"},
		{"N46E007.hgt", "", good[:5000], "it has 5000 bytes"},
		{"N46E007.hgt", "", nil, "it has 0 bytes"},
		{"N46E007.hgt", "", []byte("PK\x03\x04"), "still compressed"},
		{"N46E007.hgt.zip", "", nil, "unpack it"},
		{"N46E007.tif", "", nil, "an SRTM .hgt tile or"},
		{"alps.hgt", "", good, "must begin with its south-west corner"},
		{"N95E007.hgt", "", good, "from S90 to N89"},
		{"N89E007.hgt", "", good, "within 85 degrees"},
		{"N46E007.hgt", "", level(100 << 8), "big-endian"},
		{"N46E007.hgt", "", level(-32768), "every post in it is a void"},
		{"N46E007.hgt", "south = 46", good, "describe a PNG"},
		{"N46E007.hgt", "blnd = 46", good, `"blend"`},
		{"m.png", "", greys(), "needs south, west"},
		{"m.png", "south = 2; north = 1; west = 0; east = 1; white = 1", greys(), "north must be greater"},
		{"m.png", pngBounds, good, "cannot be read as a PNG"},
		{"m.png", pngBounds, greys()[:50], "damaged or cut short"},
		{"m.png", pngBounds, huge, "posts in all"},
		{"m.png", pngBounds, encodePNG(image.NewGray(image.Rect(0, 0, 2, 2))), "not 16-bit grey"},
		{"m.png", pngBounds, encodePNG(image.NewGray16(image.Rect(0, 0, 1, 2))), "1 by 2 pixels"},
		{"m.png", pngBounds + "; file = m.png", greys(), "one PNG"},
	} {
		_, err := c.Open(onMaps(t, "file = "+tc.name+";"+tc.keys, map[string][]byte{tc.name: tc.data}))
		mentions(t, err, "s.cfg:", tc.want)
	}
}

func FuzzHeightMap(f *testing.F) {
	f.Add("N46E007.hgt", greys())
	zero, one := 0.0, 1.0
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		if _, _, err := decodeHGT(name, data, 1000); err == nil {
			t.Error("a tile fitted in 1000 posts")
		}
		m, posts, err := (&mapFiles{South: &zero, West: &zero, North: &one, East: &one, White: &one}).decodePNG(data, 1000)
		if err == nil && (len(posts) != m.Rows*m.Columns || len(posts) > 1000) {
			t.Errorf("%d posts in %+v", len(posts), m)
		}
	})
}
