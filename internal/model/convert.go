package model

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the two formats that glTF allows
	_ "image/png"
	"math"

	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/gltf"
)

// Limits of a model file, beyond those of its reader.
const (
	maxImageSide = 4096
	maxPixels    = 4 * maxImageSide * maxImageSide // in all its images
	maxExtent    = 1e5                             // m
)

// fromGLTF has glTF's axes in a model's: x is to the left, y up and z forward.
var fromGLTF = mesh.Affine{X: geom.V(0, -1, 0), Y: geom.V(0, 0, -1), Z: geom.V(1, 0, 0)}

// convert makes a mesh of a file's model, with a bone for each way that its named nodes move.
func convert(model *gltf.Model, fit mesh.Affine) (*mesh.Mesh, error) {
	root := mesh.New(0)
	if err := addImages(root.Mesh, model.Images); err != nil {
		return nil, err
	}
	base := fit.Mul(fromGLTF)
	frames, size, err := place(model, base)
	if err != nil {
		return nil, err
	}
	pens, joints := make([]mesh.Builder, len(model.Nodes)), 0
	var order []mesh.Group
	indices := map[mesh.Group][]uint32{}
	for i, n := range model.Nodes {
		if pens[i] = root; n.Parent >= 0 {
			pens[i] = pens[n.Parent]
		}
		// A joint's axes are the model's, turned as its node is turned in the file.
		turned := func(x, y, z float64) geom.Vec { return frames[i].Direction(base.Into(geom.V(x, y, z))).Unit() }
		axes := mesh.Affine{X: turned(1, 0, 0), Y: turned(0, 1, 0), Z: turned(0, 0, 1), At: frames[i].At}
		if class, ok := classOf(n.Name); ok {
			if joints++; joints > maxJoints {
				return nil, fmt.Errorf("it has over %d articulated nodes", maxJoints)
			}
			pens[i] = articulate(pens[i], class, axes, size)
		} else if fuel, ok := exhausts[plainName(n.Name)]; ok {
			root.Plume(axes.At, axes.X.Neg(), frames[i].X.Len(), fuel, shape.Shows(burning[fuel]))
		}
		for _, p := range n.Primitives {
			m := p.Material
			g := mesh.Group{Image: m.Image, Wrap: m.Wrap, Cutoff: m.Cutoff, Blend: m.Blend}
			if _, ok := indices[g]; !ok {
				order = append(order, g)
			}
			list, first := indices[g], uint32(len(root.Mesh.Vertices))
			for _, k := range p.Indices {
				list = append(list, first+k)
			}
			indices[g] = list
			addVertices(pens[i], frames[i], p)
		}
	}
	for _, g := range order {
		list := indices[g]
		g.First, g.Count = len(root.Mesh.Indices), len(list)
		root.Mesh.Indices, root.Mesh.Groups = append(root.Mesh.Indices, list...), append(root.Mesh.Groups, g)
	}
	shape.AddLamps(root)
	return root.Done(), nil
}

func vec(v [4]float32) geom.Vec { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

// place finds each node's frame, and how far the model reaches from its origin.
func place(model *gltf.Model, base mesh.Affine) (frames []mesh.Affine, size float64, err error) {
	for _, n := range model.Nodes {
		frame, m := base, n.Matrix
		if n.Parent >= 0 {
			frame = frames[n.Parent]
		}
		frame = frame.Mul(mesh.Affine{X: geom.V(m[0], m[1], m[2]), Y: geom.V(m[4], m[5], m[6]), Z: geom.V(m[8], m[9], m[10]), At: geom.V(m[12], m[13], m[14])})
		for _, p := range n.Primitives {
			for _, v := range p.Positions {
				size = max(size, frame.Point(vec(v)).Len())
			}
		}
		if frames = append(frames, frame); !(max(size, frame.At.Len(), frame.X.Len(), frame.Y.Len(), frame.Z.Len()) <= maxExtent) {
			return nil, 0, fmt.Errorf("node %.40q reaches over %g km; give the model a smaller scale", n.Name, maxExtent/1000)
		}
	}
	return frames, size, nil
}

// addVertices leaves a normal at zero if the file has none: the page then shades the faces flat.
func addVertices(b mesh.Builder, frame mesh.Affine, p *gltf.Primitive) {
	paint := paintOf(&p.Material, [4]float32{1, 1, 1, 1})
	for i, pos := range p.Positions {
		var normal geom.Vec
		if p.Normals != nil {
			normal = frame.Normal(vec(p.Normals[i]))
		}
		if p.Colors != nil {
			paint = paintOf(&p.Material, p.Colors[i])
		}
		v := b.Vertex(frame.Point(vec(pos)), normal, paint)
		if p.UVs != nil {
			v.UV = [2]float32(p.UVs[i][:2])
		}
		b.Mesh.Vertices = append(b.Mesh.Vertices, v)
	}
}

func paintOf(m *gltf.Material, tint [4]float32) mesh.Paint {
	level := func(x, power float64) uint8 { return uint8(math.Round(255 * math.Pow(geom.Clamp(x, 0, 1), power))) }
	channel := func(k int) uint8 { return level(m.Color[k]*float64(tint[k]), 1/2.2) }
	return mesh.Paint{R: channel(0), G: channel(1), B: channel(2), Alpha: level(m.Color[3]*float64(tint[3]), 1), Gloss: level(1-m.Roughness, 1)}
}

// addImages decodes each image once, so that a broken one is named here and not lost in a page.
func addImages(m *mesh.Mesh, files [][]byte) error {
	pixels, size := 0, 0
	for _, data := range files {
		config, format, err := image.DecodeConfig(bytes.NewReader(data))
		pixels, size = pixels+config.Width*config.Height, size+len(data)
		switch {
		case err != nil || format != "png" && format != "jpeg":
			return errors.New("a texture is not a PNG or JPEG image")
		case max(config.Width, config.Height) > maxImageSide || pixels > maxPixels || size > gltf.MaxBytes:
			return fmt.Errorf("a texture is %d×%d; the limit is %d on a side, and four such in all", config.Width, config.Height, maxImageSide)
		}
		if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
			return fmt.Errorf("a texture is broken: %w", err)
		}
		m.Images = append(m.Images, mesh.Image{Type: "image/" + format, Data: bytes.Clone(data)})
	}
	return nil
}
