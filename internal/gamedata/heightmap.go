package gamedata

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// maxMapBytes bounds one height map's file. It is room for the most posts with no compression.
const maxMapBytes = 128 << 20

// mapFiles are the keys of a TERRAIN that name height maps. The core never sees them.
type mapFiles struct {
	Files []string `cfg:"file"`
	South *float64 `cfg:"south" range:"-90,90"`
	West  *float64 `cfg:"west" range:"-360,360"`
	North *float64 `cfg:"north" range:"-90,90"`
	East  *float64 `cfg:"east" range:"-360,360"`
	Black float64  `cfg:"black" range:"-1e5,1e5"` // m at a PNG's darkest value
	White *float64 `cfg:"white" range:"-1e5,1e5"` // and at its lightest
}

// withHeightMaps returns copies of BODY nodes, with the files that they name read into them.
func withHeightMaps(bodies []*cfg.Node) ([]*cfg.Node, error) {
	bodies = slices.Clone(bodies)
	for i, b := range bodies {
		bodies[i] = b.Clone()
		if err := embedHeightMaps(bodies[i]); err != nil {
			return nil, err
		}
	}
	return bodies, nil
}

// embedHeightMaps checks a BODY's TERRAIN and LOOK, and puts a MAP node in place of each file.
func embedHeightMaps(b *cfg.Node) error {
	var form struct {
		terrain.Spec
		mapFiles
	}
	if err := cmp.Or(checkOne(b, "TERRAIN", &form, "file", "land", "sea", "range"), checkOne(b, "LOOK", new(body.Look))); err != nil {
		return err
	}
	for _, n := range foldedChildren(b, "TERRAIN") {
		var files mapFiles
		if err := cfg.Unmarshal(n, &files); err != nil {
			return err
		}
		if err := files.embed(n); err != nil {
			return err
		}
		keys := cfg.Keys(&files)
		n.Values = slices.DeleteFunc(n.Values, func(v cfg.Value) bool { return slices.Contains(keys, strings.ToLower(v.Key)) })
	}
	return nil
}

func (f *mapFiles) embed(n *cfg.Node) error {
	if len(f.Files) > terrain.MaxMaps {
		return cfg.Errorf(n.Pos, "a body may have %d height maps", terrain.MaxMaps)
	}
	room, pictures := terrain.MaxPosts, 0
	for _, v := range n.Values {
		if !strings.EqualFold(v.Key, "file") {
			continue
		}
		pos, path := cfg.Pos{File: n.Pos.File, Line: v.Line}, pathBeside(n.Pos.File, v.Text)
		if isPNG(path) {
			if pictures++; pictures > 1 {
				return cfg.Errorf(pos, "a TERRAIN has one set of bounds, so it may have one PNG")
			}
		}
		m, posts, err := f.read(path, room)
		if err != nil {
			return cfg.Errorf(pos, "%s: %v", path, err)
		}
		room -= len(posts)
		m.Name = filepath.Base(path)
		m.Pack(posts)
		child := n.AddNode("MAP")
		child.Pos = pos
		if err := cfg.Marshal(child, &m); err != nil {
			return err
		}
	}
	if pictures == 0 && (cmp.Or(f.South, f.West, f.North, f.East, f.White) != nil || f.Black != 0) {
		return cfg.Errorf(n.Pos, "south, west, north, east, black and white describe a PNG, and no file here is one; an .hgt tile is placed by its name")
	}
	return nil
}

func isPNG(path string) bool { return strings.EqualFold(filepath.Ext(path), ".png") }

// pathBeside finds a path that was typed in a file. Either slash will do, and so will quotes round it.
func pathBeside(file, typed string) string {
	path := filepath.FromSlash(strings.ReplaceAll(strings.Trim(typed, `"`), `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// read reads one height map of at most room posts.
func (f *mapFiles) read(path string, room int) (terrain.Map, []uint16, error) {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case ext == ".zip" || ext == ".gz":
		return terrain.Map{}, nil, errors.New("unpack it, and name the .hgt file inside")
	case ext != ".hgt" && ext != ".png":
		return terrain.Map{}, nil, errors.New("a height map is an SRTM .hgt tile or a 16-bit grey .png")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such file")
	case err != nil:
	case !info.Mode().IsRegular(): // opening a pipe can wait for ever
		err = errors.New("it is not an ordinary file")
	case info.Size() > maxMapBytes:
		err = fmt.Errorf("it is over the limit of %d MB", maxMapBytes>>20)
	}
	if err != nil {
		return terrain.Map{}, nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return terrain.Map{}, nil, err
	}
	if isPNG(path) {
		return f.decodePNG(data, room)
	}
	return decodeHGT(filepath.Base(path), data, room)
}
