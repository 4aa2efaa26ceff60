package cfg

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
)

// CurveKey is a point of a [FloatCurve], with the slopes dy/dx at which the curve arrives and leaves.
type CurveKey struct {
	X, Y, In, Out float64
	Auto          bool // the slopes come from the neighbouring keys
}

// FloatCurve is a cubic Hermite spline through keys, constant beyond the first and the last.
// Of two keys with the same x, the first is kept.
//
// The zero value is empty and evaluates to 0. Changing a curve never affects its copies.
type FloatCurve struct {
	keys []CurveKey // sorted by X, and never written once set
}

// Len returns the number of keys.
func (c FloatCurve) Len() int { return len(c.keys) }

// Keys returns a copy of the keys, in order of x.
func (c FloatCurve) Keys() []CurveKey { return slices.Clone(c.keys) }

// Add adds a key whose slope is the mean of the slopes of the lines to its neighbours.
func (c *FloatCurve) Add(x, y float64) {
	c.set(append(slices.Clip(c.keys), CurveKey{X: x, Y: y, Auto: true}))
}

// AddKey adds a key with the given slopes.
func (c *FloatCurve) AddKey(x, y, in, out float64) {
	c.set(append(slices.Clip(c.keys), CurveKey{X: x, Y: y, In: in, Out: out}))
}

// set takes keys over.
func (c *FloatCurve) set(keys []CurveKey) {
	slices.SortStableFunc(keys, func(a, b CurveKey) int { return cmp.Compare(a.X, b.X) })
	keys = slices.CompactFunc(keys, func(a, b CurveKey) bool { return a.X == b.X })
	slope := func(i int) float64 { return (keys[i+1].Y - keys[i].Y) / (keys[i+1].X - keys[i].X) }
	for i := range keys {
		if k := &keys[i]; k.Auto && len(keys) > 1 {
			k.In = (slope(max(i-1, 0)) + slope(min(i, len(keys)-2))) / 2
			k.Out = k.In
		}
	}
	c.keys = keys
}

// Evaluate returns y at x. It does not allocate, and many goroutines may call it at once.
func (c FloatCurve) Evaluate(x float64) float64 {
	keys := c.keys
	lo, hi := 0, len(keys)-1
	switch {
	case hi < 0:
		return 0
	case hi == 0 || x <= keys[0].X:
		return keys[0].Y
	case x >= keys[hi].X:
		return keys[hi].Y
	}
	for hi-lo > 1 {
		if mid := (lo + hi) >> 1; keys[mid].X <= x {
			lo = mid
		} else {
			hi = mid
		}
	}
	// Horner's form. The conversions forbid fused multiply-add, so every processor gives the same bits.
	a, b := &keys[lo], &keys[hi]
	h, rise := b.X-a.X, b.Y-a.Y
	t := (x - a.X) / h
	leave, arrive := float64(h*a.Out), float64(h*b.In)
	cubic := (leave - rise) + (arrive - rise)
	square := (rise - leave) - cubic
	return a.Y + float64(t*(leave+float64(t*(square+float64(t*cubic)))))
}

// Load replaces the keys with n's lines "key = x y" and "key = x y in out". The numbers may be
// separated by spaces, tabs, commas or semicolons. On an error the curve is unchanged.
func (c *FloatCurve) Load(n *Node) error {
	if n == nil {
		n = new(Node)
	}
	var keys []CurveKey
	for i, v := range n.Values {
		if !strings.EqualFold(v.Key, "key") {
			continue
		}
		k, err := parseCurveKey(v.Text)
		if err != nil {
			return Errorf(n.posOf(&n.Values[i]), "%s: %v, found %s", strings.TrimSpace(n.Name+" key"), err, quote(v.Text))
		}
		keys = append(keys, k)
	}
	var loaded FloatCurve
	loaded.set(keys)
	for _, k := range loaded.keys {
		if !(max(math.Abs(k.X), math.Abs(k.Y), math.Abs(k.In), math.Abs(k.Out)) <= maxCurveNumber) {
			return Errorf(n.Pos, "%s at x = %g: a number or slope is over the limit of %g", strings.TrimSpace(n.Name+" key"), k.X, maxCurveNumber)
		}
	}
	*c = loaded
	return nil
}

// maxCurveNumber is above any 32-bit float, which the game uses, and far enough below overflow.
const maxCurveNumber = 1e39

var errCurveKey = errors.New(`expected the numbers "x y" or "x y in out"`)

func parseCurveKey(text string) (CurveKey, error) {
	var f [4]float64
	pieces := splitNumbers(text, len(f))
	if len(pieces) != 2 && len(pieces) != 4 {
		return CurveKey{}, errCurveKey
	}
	for i, p := range pieces {
		var err error
		if f[i], err = parseFloat(p, 64); err != nil {
			return CurveKey{}, errCurveKey
		}
	}
	return CurveKey{f[0], f[1], f[2], f[3], len(pieces) == 2}, nil
}

// Save appends the keys to n, such that Load gives the same curve bit for bit.
func (c FloatCurve) Save(n *Node) {
	for _, k := range c.keys {
		text := FormatFloat(k.X) + " " + FormatFloat(k.Y)
		if !k.Auto {
			text += " " + FormatFloat(k.In) + " " + FormatFloat(k.Out)
		}
		n.Add("key", text)
	}
}
