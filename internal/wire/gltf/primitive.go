package gltf

import (
	"errors"
	"fmt"
	"strconv"
)

// The ways of joining vertices that make triangles, and the ways of wrapping a texture.
const (
	modeTriangles, modeStrip, modeFan = 4, 5, 6
	repeat, clamp, mirror             = 10497, 33071, 33648
)

// count adds to the totals, and fails past a limit.
func (r *reader) count(parts, vertices, triangles int) error {
	r.parts, r.vertices, r.triangles = r.parts+parts, r.vertices+vertices, r.triangles+triangles
	if r.parts > MaxParts || r.vertices > MaxVertices || r.triangles > MaxTriangles {
		return fmt.Errorf("the model is over the limit of %d primitives, %d vertices or %d triangles; simplify it", MaxParts, MaxVertices, MaxTriangles)
	}
	return nil
}

func (r *reader) mesh(i int) ([]*Primitive, error) {
	m, err := pick(r.Meshes, i, "mesh")
	if err != nil {
		return nil, err
	}
	list, known := r.meshes[i]
	for _, p := range list {
		if err := r.count(1, len(p.Positions), len(p.Indices)/3); err != nil {
			return nil, err
		}
	}
	if known {
		return list, nil
	}
	for k := range m.Primitives {
		p := &m.Primitives[k]
		if _, placed := p.Attributes["POSITION"]; !placed || or(p.Mode, modeTriangles) < modeTriangles {
			continue // points and lines
		}
		out, err := r.primitive(p)
		if err == nil {
			err = r.count(1, len(out.Positions), len(out.Indices)/3)
		}
		if err != nil {
			return nil, fmt.Errorf("mesh %d: %w", i, err)
		}
		list = append(list, out)
	}
	r.meshes[i] = list
	return list, nil
}

func (r *reader) primitive(p *primitive) (*Primitive, error) {
	out := &Primitive{Material: Material{Color: [4]float64{1, 1, 1, 1}, Roughness: 1, Image: -1}}
	texture := &textureUse{}
	if p.Material != nil {
		var err error
		if texture, err = r.material(*p.Material, &out.Material); err != nil {
			return nil, fmt.Errorf("material %d: %w", *p.Material, err)
		}
	}
	for _, a := range []struct {
		name  string
		into  *[][4]float32
		least int
	}{{"POSITION", &out.Positions, 3}, {"NORMAL", &out.Normals, 3}, {"COLOR_0", &out.Colors, 3}, {"TEXCOORD_" + strconv.Itoa(texture.TexCoord), &out.UVs, 2}} {
		i, ok := p.Attributes[a.name]
		if !ok || a.into == &out.UVs && out.Material.Image < 0 {
			continue
		}
		values, err := r.vectors(i, a.least)
		if *a.into = values; err == nil && len(values) != len(out.Positions) {
			err = fmt.Errorf("it has %d values for %d positions", len(values), len(out.Positions))
		}
		if a.into == &out.UVs {
			texture.apply(values)
		}
		if err == nil && !finite(values) {
			err = errors.New("a number is not finite")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.name, err)
		}
	}
	var err error
	if out.Indices, err = r.corners(p, len(out.Positions)); err != nil {
		return nil, fmt.Errorf("indices: %w", err)
	}
	return out, nil
}

func finite(values [][4]float32) bool {
	for _, v := range values {
		if v[0]*0+v[1]*0+v[2]*0+v[3]*0 != 0 {
			return false
		}
	}
	return true
}

// corners lists three vertices for each triangle.
func (r *reader) corners(p *primitive, vertices int) (list []uint32, err error) {
	if p.Indices == nil {
		for i := range vertices {
			list = append(list, uint32(i))
		}
	} else if list, err = r.indices(*p.Indices, vertices); err != nil {
		return nil, err
	}
	mode := or(p.Mode, modeTriangles)
	if mode == modeTriangles {
		return list[:len(list)/3*3], nil
	} else if mode > modeFan {
		return nil, fmt.Errorf("there is no mode %d", mode)
	}
	var out []uint32
	for i := 2; i < len(list); i++ {
		if mode == modeStrip {
			out = append(out, list[i-2], list[i-1+i%2], list[i-i%2])
		} else {
			out = append(out, list[i-1], list[i], list[0])
		}
	}
	return out, nil
}

func (r *reader) material(i int, out *Material) (*textureUse, error) {
	m, err := pick(r.Materials, i, "material")
	if err != nil {
		return nil, err
	}
	pbr := &m.PbrMetallicRoughness
	out.Color, out.Roughness, out.Blend = or(pbr.BaseColorFactor, out.Color), or(pbr.RoughnessFactor, 1), m.AlphaMode == "BLEND"
	if m.AlphaMode == "MASK" {
		out.Cutoff = or(m.AlphaCutoff, 0.5)
	}
	use := pbr.BaseColorTexture
	if use == nil {
		return &textureUse{}, nil
	}
	t, err := pick(r.Textures, use.Index, "texture")
	if err != nil || t.Source == nil { // with no source, an extension holds the image
		return use, err
	}
	out.Wrap = [2]int{repeat, repeat}
	if t.Sampler != nil {
		s, err := pick(r.Samplers, *t.Sampler, "sampler")
		if err != nil {
			return nil, err
		}
		for k, mode := range [2]int{s.WrapS, s.WrapT} {
			if mode == clamp || mode == mirror {
				out.Wrap[k] = mode
			}
		}
	}
	out.Image, err = r.image(*t.Source)
	return use, err
}

func (r *reader) image(i int) (int, error) {
	if known, ok := r.images[i]; ok {
		return known, nil
	}
	image, err := pick(r.Images, i, "image")
	if err != nil {
		return 0, err
	}
	if len(r.images) == MaxImages {
		return 0, fmt.Errorf("the model is over the limit of %d images", MaxImages)
	}
	var data []byte
	if image.BufferView != nil {
		data, _, err = r.view(*image.BufferView)
	} else {
		data, err = r.fetch(image.URI)
	}
	if err != nil {
		return 0, fmt.Errorf("image %d: %w", i, err)
	}
	r.images[i], r.model.Images = len(r.model.Images), append(r.model.Images, data)
	return r.images[i], nil
}
