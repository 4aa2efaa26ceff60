package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path"
	"strings"
)

// The types of component.
const (
	int8s, uint8s, int16s, uint16s, uint32s, float32s = 5120, 5121, 5122, 5123, 5125, 5126
)

var (
	componentBytes = map[int]int{int8s: 1, uint8s: 1, int16s: 2, uint16s: 2, uint32s: 4, float32s: 4}
	fullScale      = map[int]float64{int8s: 127, uint8s: 255, int16s: 32767, uint16s: 65535}
	widths         = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
)

// fetch returns embedded data or a side file.
func (r *reader) fetch(uri string) ([]byte, error) {
	if strings.HasPrefix(uri, "data:") {
		_, text, _ := strings.Cut(uri, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		if err != nil || len(data) == 0 {
			return nil, errors.New("its embedded data is not valid base64")
		}
		return data, nil
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // some exporters do not escape a per cent sign
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, ":") || r.open == nil {
		return nil, fmt.Errorf("%.80q is not a file in the model's folder", uri)
	}
	data, err := r.open(name)
	if err != nil {
		return nil, err
	}
	return data, r.spend(len(data))
}

func (r *reader) buffer(i int) ([]byte, error) {
	b, err := pick(r.Buffers, i, "buffer")
	switch {
	case err != nil:
		return nil, err
	case b.URI == "" && i == 0:
		return r.chunk, nil
	case r.buffers[i] == nil:
		if r.buffers[i], err = r.fetch(b.URI); err != nil {
			return nil, fmt.Errorf("buffer %d: %w", i, err)
		}
	}
	return r.buffers[i], nil
}

func (r *reader) view(i int) (data []byte, stride int, err error) {
	v, err := pick(r.BufferViews, i, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if data, err = r.buffer(v.Buffer); err != nil {
		return nil, 0, err
	}
	if v.ByteOffset < 0 || v.ByteLength < 0 || v.ByteLength > len(data)-v.ByteOffset || v.ByteStride < 0 || v.ByteStride > 252 {
		return nil, 0, fmt.Errorf("buffer view %d does not fit its buffer of %d bytes", i, len(data))
	}
	return data[v.ByteOffset:][:v.ByteLength], v.ByteStride, nil
}

// scan hands each of count × width numbers to put.
func (r *reader) scan(s slice, count, width int, put func(i, k int, x float64)) error {
	size := componentBytes[s.ComponentType]
	if size == 0 {
		return fmt.Errorf("there is no component type %d", s.ComponentType)
	}
	data, stride, err := r.view(or(s.BufferView, -1))
	if err != nil {
		return err
	}
	if stride == 0 {
		stride = size * width
	}
	if s.ByteOffset < 0 || (count-1)*stride+size*width > len(data)-s.ByteOffset {
		return errors.New("it runs past the end of its buffer view")
	}
	for i := range count {
		for k := range width {
			put(i, k, number(data[s.ByteOffset+i*stride+k*size:], s.ComponentType))
		}
	}
	return nil
}

func number(b []byte, kind int) float64 {
	switch le := binary.LittleEndian; kind {
	case int8s:
		return float64(int8(b[0]))
	case uint8s:
		return float64(b[0])
	case int16s:
		return float64(int16(le.Uint16(b)))
	case uint16s:
		return float64(le.Uint16(b))
	case uint32s:
		return float64(le.Uint32(b))
	default:
		return float64(math.Float32frombits(le.Uint32(b)))
	}
}

func (r *reader) accessor(i, most int) (*accessor, error) {
	a, err := pick(r.Accessors, i, "accessor")
	if err == nil && (a.Count < 1 || a.Count > most) {
		err = fmt.Errorf("accessor %d has %d values; it may have 1 to %d", i, a.Count, most)
	}
	return a, err
}

// values hands over an accessor's numbers, and then those that replace some of them.
func (r *reader) values(a *accessor, put func(i, k int, x float64)) error {
	width := widths[a.Type]
	if a.BufferView != nil { // without one, they are all zero
		if err := r.scan(a.slice, a.Count, width, put); err != nil {
			return err
		}
	}
	s := a.Sparse
	if s == nil {
		return nil
	}
	if s.Count < 1 || s.Count > a.Count {
		return errors.New("it has more sparse values than values, or none")
	}
	places, inside := make([]int, s.Count), true
	err := r.scan(s.Indices, s.Count, 1, func(i, _ int, x float64) {
		places[i], inside = int(x), inside && x >= 0 && x < float64(a.Count)
	})
	if err != nil {
		return err
	} else if !inside {
		return errors.New("a sparse index is out of range")
	}
	return r.scan(slice{s.Values.BufferView, s.Values.ByteOffset, a.ComponentType}, s.Count, width, func(i, k int, x float64) { put(places[i], k, x) })
}

// vectors reads an attribute. A fourth number that the file leaves out is 1.
func (r *reader) vectors(i, least int) ([][4]float32, error) {
	a, err := r.accessor(i, MaxVertices)
	if err != nil {
		return nil, err
	}
	if widths[a.Type] < least {
		return nil, fmt.Errorf("accessor %d is a %.20q, where VEC%d is needed", i, a.Type, least)
	}
	out, scale := make([][4]float32, a.Count), fullScale[a.ComponentType]
	for k := range out {
		out[k][3] = 1
	}
	return out, r.values(a, func(i, k int, x float64) {
		if a.Normalized && scale > 0 {
			x = max(x/scale, -1)
		}
		out[i][k] = float32(x)
	})
}

func (r *reader) indices(i, vertices int) ([]uint32, error) {
	a, err := r.accessor(i, 3*MaxTriangles)
	if err != nil {
		return nil, err
	}
	out, inside := make([]uint32, a.Count), a.Type == "SCALAR"
	err = r.values(a, func(i, _ int, x float64) { out[i], inside = uint32(x), inside && x >= 0 && x < float64(vertices) })
	if err == nil && !inside {
		err = fmt.Errorf("accessor %d is not a list of numbers below %d, the count of vertices", i, vertices)
	}
	return out, err
}
