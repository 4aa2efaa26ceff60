// Package gltf reads the part of glTF 2.0 that a rigid model needs: nodes, triangles and base
// colours. Animations, skins and morphs are left at rest. Its axes are the file's: y up, z forward.
package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits of a model. Vertices and triangles count again for each node that uses them.
const (
	MaxBytes     = 64 << 20 // with its side files
	MaxValues    = 500_000  // in its JSON
	MaxNodes     = 10_000
	MaxDepth     = 64
	MaxVertices  = 1_000_000
	MaxTriangles = 1_000_000
	MaxParts     = 10_000 // primitives
	MaxImages    = 32
)

// Model is a file's scene.
type Model struct {
	Nodes  []Node   // a parent comes before its children
	Images [][]byte // the files of those that are base colours
}

// Node is a frame, and what is drawn in it.
type Node struct {
	Name       string
	Parent     int         // −1 for none
	Matrix     [16]float64 // from its frame to its parent's, column by column
	Primitives []*Primitive
}

// Primitive is triangles of one material. Nodes may share it. Its numbers are all finite.
type Primitive struct {
	Positions    [][4]float32 // x, y, z
	Normals, UVs [][4]float32 // nil, or one for each position
	Colors       [][4]float32 // likewise; linear red, green, blue and alpha
	Indices      []uint32     // three for each triangle
	Material     Material
}

// Material is a surface.
type Material struct {
	Color     [4]float64 // linear
	Roughness float64
	Image     int    // −1 for none
	Wrap      [2]int // as OpenGL numbers the modes
	Cutoff    float64
	Blend     bool
}

// Opener returns a side file, by a path with forward slashes that does not leave the model's folder.
type Opener func(path string) ([]byte, error)

// harmless are the extensions that a file may require.
var harmless = []string{"KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_unlit", "KHR_lights_punctual"}

type reader struct {
	document
	open    Opener
	chunk   []byte // a .glb's binary one
	buffers map[int][]byte
	images  map[int]int
	meshes  map[int][]*Primitive
	model   Model

	bytes, vertices, triangles, parts int // so far
}

// Read reads a .glb or a .gltf. open may be nil. The model's images may point into data.
func Read(data []byte, open Opener) (*Model, error) {
	r := &reader{open: open, buffers: map[int][]byte{}, images: map[int]int{}, meshes: map[int][]*Primitive{}}
	if err := r.spend(len(data)); err != nil {
		return nil, err
	}
	text, err := r.unpack(data)
	if err != nil {
		return nil, err
	}
	if err := r.parse(text); err != nil {
		return nil, err
	}
	roots, err := r.roots()
	if err != nil {
		return nil, err
	}
	seen := make([]bool, len(r.Nodes))
	for _, root := range roots {
		if err := r.walk(root, -1, 1, seen); err != nil {
			return nil, err
		}
	}
	if r.triangles == 0 {
		return nil, errors.New("its scene has no triangles")
	}
	return &r.model, nil
}

func (r *reader) spend(n int) error {
	if r.bytes += n; r.bytes > MaxBytes {
		return fmt.Errorf("with its side files it is over the limit of %d MiB", MaxBytes>>20)
	}
	return nil
}

// unpack returns the JSON. A .glb is the word "glTF", a version and a length, and then chunks that
// each have a length and a type; all are little-endian u32.
func (r *reader) unpack(data []byte) (text []byte, err error) {
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF")), nil
	}
	le := binary.LittleEndian
	if len(data) < 12 || int64(le.Uint32(data[8:])) > int64(len(data)) {
		return nil, errors.New("the file is cut short")
	}
	if version := le.Uint32(data[4:]); version != 2 {
		return nil, fmt.Errorf("it is glTF version %d; export it as 2.0", version)
	}
	for rest := data[12:max(12, le.Uint32(data[8:]))]; len(rest) >= 8; {
		size, kind := le.Uint32(rest), string(rest[4:8])
		if rest = rest[8:]; int64(size) > int64(len(rest)) {
			return nil, errors.New("a chunk is longer than the file")
		}
		if kind == "JSON" && text == nil {
			text = rest[:size]
		} else if kind == "BIN\x00" && r.chunk == nil {
			r.chunk = rest[:size]
		}
		rest = rest[size:]
	}
	return text, nil
}

func (r *reader) parse(text []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return errors.New("it is neither a .glb nor the JSON of a .gltf, in UTF-8")
	}
	if bytes.Count(text, []byte(",")) > MaxValues { // checked first, since each may become a large struct
		return fmt.Errorf("its JSON has over %d values", MaxValues)
	}
	if err := json.Unmarshal(text, &r.document); err != nil {
		offset := int64(0)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = wrong.Offset, fmt.Errorf("%s cannot be %.40s", wrong.Field, wrong.Value)
		}
		return fmt.Errorf("line %d of its JSON: %w", 1+bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")), err)
	}
	if !strings.HasPrefix(r.Asset.Version, "2.") {
		return fmt.Errorf("its glTF version is %.20q; export it as 2.0", r.Asset.Version)
	}
	for _, name := range r.ExtensionsRequired {
		if !slices.Contains(harmless, name) {
			return fmt.Errorf("it needs the extension %.60q; export it without that", name)
		}
	}
	if len(r.Nodes) > MaxNodes {
		return fmt.Errorf("it has %d nodes; the limit is %d", len(r.Nodes), MaxNodes)
	}
	return nil
}

// pick returns an entry of one of the file's tables.
func pick[T any](table []T, i int, what string) (*T, error) {
	if i < 0 || i >= len(table) {
		return nil, fmt.Errorf("there is no %s %d", what, i)
	}
	return &table[i], nil
}

func (r *reader) roots() ([]int, error) {
	scene, err := pick(r.Scenes, r.Scene, "scene")
	if err != nil {
		return nil, err
	}
	return scene.Nodes, nil
}

func (r *reader) walk(i, parent, depth int, seen []bool) error {
	n, err := pick(r.Nodes, i, "node")
	switch {
	case err != nil:
		return err
	case seen[i]:
		return fmt.Errorf("node %d is its own ancestor, or has two parents", i)
	case depth > MaxDepth:
		return fmt.Errorf("its nodes are nested over %d deep", MaxDepth)
	}
	seen[i] = true
	out := Node{Name: n.Name, Parent: parent, Matrix: n.matrix()}
	if n.Mesh != nil {
		if out.Primitives, err = r.mesh(*n.Mesh); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	self := len(r.model.Nodes)
	r.model.Nodes = append(r.model.Nodes, out)
	for _, child := range n.Children {
		if err := r.walk(child, self, depth+1, seen); err != nil {
			return err
		}
	}
	return nil
}
