package gltf_test

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gantry-sim/gantry/internal/wire/gltf"
)

// The browser tests put these files to Khronos's validator.
var (
	//go:embed testdata/square.gltf
	document string
	//go:embed testdata/square.glb
	glb string
	// square is four vertices of 16 bytes, a position and then a colour; four 16-bit indices; and
	// at 72, the index 3 and the position (0, 0, 3), for a sparse accessor.
	//go:embed "testdata/a b.bin"
	square string
)

func open(name string) ([]byte, error) {
	if name != "a b.bin" {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return []byte(square), nil
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(document) }

func TestEveryContainerReadsAlike(t *testing.T) {
	want := &gltf.Model{Nodes: []gltf.Node{
		{Name: "a", Parent: -1, Matrix: [16]float64{0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1}},
		{Name: "b", Matrix: [16]float64{0: 1, 5: 1, 10: 1, 15: 1}, Primitives: []*gltf.Primitive{{
			Positions: [][4]float32{{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 2, 0, 1}, {1, 2, 0, 1}},
			Colors:    [][4]float32{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0, 0, 0, 0.2}},
			Indices:   []uint32{0, 1, 2, 1, 3, 2},
			Material:  gltf.Material{Color: [4]float64{0.5, 1, 1, 1}, Roughness: 1, Image: -1, Cutoff: 0.5},
		}}},
	}}
	for name, file := range map[string]string{
		"side file": document, "byte order mark": "\xEF\xBB\xBF" + document, "binary": glb,
		"embedded": edited("a%20b.bin", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString([]byte(square))),
	} {
		got, err := gltf.Read([]byte(file), open)
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-7)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

const sparse = `"type": "VEC3", "sparse": {"count": 1, "indices": {"bufferView": 1, "byteOffset": 8, "componentType": 5125}, "values": {"bufferView": 1, "byteOffset": 12}}`

func TestFansPlainTrianglesAndSparseValues(t *testing.T) {
	first := func(pairs ...string) *gltf.Primitive {
		m, err := gltf.Read([]byte(edited(pairs...)), open)
		if err != nil {
			t.Fatal(err)
		}
		return m.Nodes[1].Primitives[0]
	}
	if got := first(`"mode": 5`, `"mode": 6`).Indices; !cmp.Equal(got, []uint32{1, 2, 0, 2, 3, 0}) {
		t.Errorf("a fan is %v", got)
	}
	if got := first(`"indices": 2, "mode": 5,`, "").Indices; !cmp.Equal(got, []uint32{0, 1, 2}) {
		t.Errorf("plain triangles are %v", got)
	}
	if got := first(`"type": "VEC3"`, sparse).Positions; got[3] != [4]float32{0, 0, 3, 1} || got[2] != [4]float32{0, 2, 0, 1} {
		t.Errorf("sparse positions are %v", got)
	}
}

func TestBrokenFilesAreNamed(t *testing.T) {
	var deep, wide, all strings.Builder
	for i := range gltf.MaxDepth {
		fmt.Fprintf(&deep, `{"children": [%d]}, `, i+1)
	}
	for i := range 5 {
		wide.WriteString(`{"mesh": 0}, `)
		fmt.Fprintf(&all, "%d, ", i)
	}
	for want, file := range map[string]string{
		"neither a .glb":         "v 1 2 3",
		"cut short":              glb[:200],
		"version 1;":             "glTF\x01" + glb[5:],
		"longer than the file":   glb[:12] + "\xff\xff\xff\xff" + glb[16:],
		"line 3 of its JSON":     edited(`"mode": 5`, `"mode": 5,,`),
		"cannot be string":       edited(`"mode": 5`, `"mode": "5"`),
		`version is "1.0"`:       edited(`"2.0"`, `"1.0"`),
		"KHR_draco":              edited(`"scenes"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "scenes"`),
		"its own ancestor":       edited(`"mesh": 0`, `"children": [0]`),
		"no node 7":              edited(`[1]`, `[7]`),
		"no material -1":         edited(`"material": 0`, `"material": -1`),
		"no triangles":           edited(`"mode": 5`, `"mode": 1`),
		"nested over 64":         edited(`"nodes": [{`, `"nodes": [`+deep.String()+`{`),
		"past the end":           edited(`5126, "count": 4`, `5126, "count": 5`),
		"may have 1 to 1000000":  edited(`5126, "count": 4`, `5126, "count": 2000000000`),
		"3 values for 4":         edited(`true, "count": 4`, `true, "count": 3`),
		"numbers below 3":        edited(`"count": 4, "type": "VEC`, `"count": 3, "type": "VEC`),
		"does not fit":           edited(`"byteLength": 24`, `"byteLength": 25`),
		"not finite":             edited(`{"bufferView": 0, "componentType": 5126, "count": 4`, `{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 3`, "a%20b.bin", "data:;base64,"+strings.Repeat("/", 120)),
		"sparse index":           edited(`"type": "VEC3"`, strings.Replace(sparse, `"byteOffset": 8`, `"byteOffset": 4`, 1)),
		"c.bin: file does not":   edited("a%20b.bin", "c.bin"),
		`"../a b.bin" is not`:    edited("a%20b.bin", "../a b.bin"),
		`"%2e%2e\\x" is not`:     edited("a%20b.bin", `%2e%2e\\x`),
		`"/a b.bin" is not`:      edited("a%20b.bin", "/a b.bin"),
		`"file:a b.bin" is not`:  edited("a%20b.bin", "file:a b.bin"),
		"not valid base64":       edited("a%20b.bin", "data:;base64,!"),
		"over 500000 values":     edited(`[0]`, "["+strings.Repeat("0,", gltf.MaxValues)+"0]"),
		"triangles; simplify it": edited(`"nodes": [0]`, `"nodes": [`+all.String()+`6]`, `"nodes": [{`, `"nodes": [`+wide.String()+`{`, `, "COLOR_0": 1`, "", `{"bufferView": 0, "componentType": 5126, "count": 4`, `{"componentType": 5126, "count": 200000`),
	} {
		if _, err := gltf.Read([]byte(file), open); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	crane, err := os.ReadFile("../../../examples/models/crane.gltf")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{document, glb, edited(`"type": "VEC3"`, sparse), string(crane)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := gltf.Read(data, open)
		if err != nil {
			return
		}
		for i, n := range m.Nodes {
			for _, p := range n.Primitives {
				for _, k := range p.Indices {
					if x := float64(p.Positions[k][0]); n.Parent >= i || math.IsNaN(x) || p.Material.Image >= len(m.Images) {
						t.Fatalf("node %d is unsound", i)
					}
				}
			}
		}
	})
}
