package mesh

import (
	"encoding/binary"
	"encoding/json"
	"math"
)

// vertexBytes is the size of a vertex as sent.
const vertexBytes = 32

// Bytes is the mesh as web/channel/models/look.js reads it. All is little-endian:
//
//	u32 n, then n bytes of JSON, padded to a multiple of 4
//	vertices: 3 f32 position, 2 f32 uv, 3 i8 normal, 0, u8 red, green, blue, alpha, gloss, shine, u16 bone
//	indices: u32
//	the images' files
func (m *Mesh) Bytes() []byte {
	type object = map[string]any
	bones, plumes, lamps, images, size := []object{}, []object{}, []object{}, []object{}, 0
	for _, b := range m.Bones {
		bones = append(bones, object{"parent": b.Parent, "op": b.Op, "pivot": b.Pivot.Array(), "axis": b.Axis.Array(), "ease": b.Ease})
	}
	for _, p := range m.Plumes {
		plumes = append(plumes, object{"bone": p.Bone, "at": p.At.Array(), "way": p.Way.Array(), "radius": p.Radius, "fuel": p.Fuel})
	}
	for _, l := range m.Lamps {
		lamps = append(lamps, object{"at": l.At.Array(), "color": l.Color, "bits": l.Bits, "flashes": l.Flashes})
	}
	for _, i := range m.Images {
		images, size = append(images, object{"type": i.Type, "bytes": len(i.Data)}), size+len(i.Data)
	}
	header, err := json.Marshal(object{
		"vertices": len(m.Vertices), "indices": len(m.Indices), "size": m.Size, "middle": m.Middle.Array(), "reach": m.Reach, "tint": m.tint(),
		"groups": m.Groups, "bones": bones, "plumes": plumes, "lamps": lamps, "images": images,
	})
	if err != nil { // a number is not finite, which those who build from outside data rule out
		return New(3).Done().Bytes()
	}
	for len(header)%4 != 0 {
		header = append(header, ' ')
	}
	le := binary.LittleEndian
	out := make([]byte, 0, 4+len(header)+vertexBytes*len(m.Vertices)+4*len(m.Indices)+size)
	out = append(le.AppendUint32(out, uint32(len(header))), header...)
	for i := range m.Vertices {
		v := &m.Vertices[i]
		for _, x := range [...]float32{v.Pos[0], v.Pos[1], v.Pos[2], v.UV[0], v.UV[1]} {
			out = le.AppendUint32(out, math.Float32bits(x))
		}
		p := v.Paint
		out = le.AppendUint16(append(out, byte(v.Normal[0]), byte(v.Normal[1]), byte(v.Normal[2]), 0, p.R, p.G, p.B, p.Alpha, p.Gloss, p.Shine), v.Bone)
	}
	for _, i := range m.Indices {
		out = le.AppendUint32(out, i)
	}
	for _, i := range m.Images {
		out = append(out, i.Data...)
	}
	return out
}

// tint is the mean colour by area, of 0…1 in sRGB, for when the model is only a speck.
func (m *Mesh) tint() (mean [3]float64) {
	total := 1e-30
	for i := range int32(len(m.Indices) / 3) {
		a, p := m.corner(i, 0), m.Vertices[m.Indices[3*i]].Paint
		area := m.corner(i, 1).Sub(a).Cross(m.corner(i, 2).Sub(a)).Len()
		mean, total = [3]float64{mean[0] + area*float64(p.R), mean[1] + area*float64(p.G), mean[2] + area*float64(p.B)}, total+area
	}
	if len(m.Images) > 0 { // the paint only scales a texture, which is taken to be mid grey
		total *= 2
	}
	return [3]float64{mean[0] / total / 255, mean[1] / total / 255, mean[2] / total / 255}
}
