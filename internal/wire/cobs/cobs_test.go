package cobs

import (
	"bytes"
	"slices"
	"testing"
)

func count(from, to int) (b []byte) {
	for i := from; i <= to; i++ {
		b = append(b, byte(i))
	}
	return b
}

// The usual examples of COBS, with those at the edge of its longest run.
func TestCOBS(t *testing.T) {
	for _, c := range [][2][]byte{
		{{0}, {1, 1}}, {{0, 0}, {1, 1, 1}}, {{0, 0x11, 0}, {1, 2, 0x11, 1}}, {{0x11, 0x22, 0, 0x33}, {3, 0x11, 0x22, 2, 0x33}},
		{count(1, 254), slices.Concat([]byte{255}, count(1, 254))},
		{count(0, 254), slices.Concat([]byte{1, 255}, count(1, 254))},
		{count(1, 255), slices.Concat([]byte{255}, count(1, 254), []byte{2, 255})},
		{count(2, 256), slices.Concat([]byte{255}, count(2, 255), []byte{1, 1})},
		{count(3, 257), slices.Concat([]byte{254}, count(3, 255), []byte{2, 1})},
	} {
		if back, ok := Decode(nil, c[1]); !bytes.Equal(Encode(nil, c[0]), c[1]) || !ok || !bytes.Equal(back, c[0]) {
			t.Errorf("% X: wrote % X, read % X", c[0], Encode(nil, c[0]), back)
		}
	}
}
