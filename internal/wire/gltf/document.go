package gltf

import "math"

// document is the JSON. A pointer stands for a value that may be absent and whose default is not zero.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              int
	Scenes             []struct{ Nodes []int }
	Nodes              []node
	Meshes             []struct{ Primitives []primitive }
	Accessors          []accessor
	BufferViews        []struct{ Buffer, ByteOffset, ByteLength, ByteStride int }
	Buffers            []struct{ URI string }
	Materials          []material
	Textures           []struct{ Sampler, Source *int }
	Samplers           []struct{ WrapS, WrapT int }
	Images             []struct {
		URI        string
		BufferView *int
	}
}

type node struct {
	Name        string
	Children    []int
	Mesh        *int
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    [4]float64
	Scale       *[3]float64
}

type primitive struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
}

type accessor struct {
	slice
	Count      int
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           int
		Indices, Values slice
	}
}

// slice is where numbers start.
type slice struct {
	BufferView                *int
	ByteOffset, ComponentType int
}

type material struct {
	AlphaMode            string
	AlphaCutoff          *float64
	PbrMetallicRoughness struct {
		BaseColorFactor  *[4]float64
		RoughnessFactor  *float64
		BaseColorTexture *textureUse
	}
}

type textureUse struct {
	Index, TexCoord int
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
		} `json:"KHR_texture_transform"`
	}
}

func or[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

// matrix scales, then turns, then moves.
func (n *node) matrix() [16]float64 {
	if n.Matrix != nil {
		return *n.Matrix
	}
	x, y, z, w := n.Rotation[0], n.Rotation[1], n.Rotation[2], n.Rotation[3]
	k, s, t := 2/max(x*x+y*y+z*z+w*w, 1e-300), or(n.Scale, [3]float64{1, 1, 1}), n.Translation
	return [16]float64{
		s[0] * (1 - k*(y*y+z*z)), s[0] * (k * (x*y + z*w)), s[0] * (k * (x*z - y*w)), 0,
		s[1] * (k * (x*y - z*w)), s[1] * (1 - k*(x*x+z*z)), s[1] * (k * (y*z + x*w)), 0,
		s[2] * (k * (x*z + y*w)), s[2] * (k * (y*z - x*w)), s[2] * (1 - k*(x*x+y*y)), 0,
		t[0], t[1], t[2], 1,
	}
}

// apply moves texture coordinates as KHR_texture_transform asks.
func (u *textureUse) apply(uvs [][4]float32) {
	t := u.Extensions.Transform
	scale := or(t.Scale, [2]float64{1, 1})
	sin, cos := math.Sincos(t.Rotation)
	for i, uv := range uvs {
		x, y := float64(uv[0])*scale[0], float64(uv[1])*scale[1]
		uvs[i] = [4]float32{float32(t.Offset[0] + cos*x + sin*y), float32(t.Offset[1] - sin*x + cos*y)}
	}
}
