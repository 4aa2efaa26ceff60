package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// curve is a quadratic in the distance along a leg of a ray.
type curve struct{ c0, c1, c2 float64 }

// fit passes a curve through the values at the start, middle and end of a leg.
func fit(start, middle, end, length float64) curve {
	return curve{start, (4*(middle-start) - (end - start)) / length, 2 * (end - 2*middle + start) / (length * length)}
}

func (c curve) at(t float64) (value, slope float64) { return c.c0 + t*(c.c1+t*c.c2), c.c1 + 2*t*c.c2 }

// root is the least t from 0 to limit at which the curve is not positive.
func (c curve) root(limit float64) (t float64, found bool) {
	if c.c0 <= 0 {
		return 0, true
	}
	if c.c0 > limit*(math.Abs(c.c1)+limit*math.Abs(c.c2)) {
		return limit, false
	}
	if d := c.c1*c.c1 - 4*c.c0*c.c2; d >= 0 {
		if q := math.Sqrt(d) - c.c1; 2*c.c0 <= q*limit {
			return 2 * c.c0 / q, true
		}
	}
	return limit, false
}

// leg is a piece of a ray, so short that its altitude and its place on a chart are quadratics to
// within a few millimetres.
type leg struct {
	length   float64
	altitude curve
	ups      [3]geom.Vec // at its start, middle and end
	bend     float64     // 1/m: a step of x along a tangent on the chart may fall short by bend·x²
}

func (l *leg) on(c chart, face int) (u, v curve) {
	u0, v0 := c.project(face, l.ups[0])
	u1, v1 := c.project(face, l.ups[1])
	u2, v2 := c.project(face, l.ups[2])
	return fit(u0, u1, u2, l.length), fit(v0, v1, v2, l.length)
}

// Cast finds where the segment between two points first meets ground or sea: how far along, in m, and
// the unit normal there. A start under the ground hits at 0. Points that are not finite hit nothing.
func (g *Ground) Cast(from, to geom.Vec) (distance float64, normal geom.Vec, hit bool) {
	length, dir := to.Sub(from).Len(), to.Sub(from).Unit()
	// Only the part inside a sphere round the highest ground can hit.
	nearest := -from.Dot(dir)
	miss, shell := from.Along(dir, nearest).Len(), g.globe.Radius+g.top+1
	if !(miss < shell && length < math.MaxFloat64) {
		return 0, geom.Vec{}, false
	}
	half := math.Sqrt((shell - miss) * (shell + miss))
	if distance = max(0, nearest-half); distance > min(length, nearest+half) {
		return 0, geom.Vec{}, false
	}
	from, length = from.Along(dir, distance), min(length-distance, 2*half, nearest+half-distance)
	for done := 0.0; ; {
		start := from.Along(dir, done)
		t, s, hit := g.castLeg(start, dir, length-done)
		if done += t; hit {
			_, up := g.globe.Locate(start.Along(dir, t))
			if !up.Finite() { // at the very centre
				up = geom.V(0, 0, 1)
			}
			return distance + done, g.normal(s, up), true
		}
		if !(done < length-nudge) {
			return 0, geom.Vec{}, false
		}
	}
}

// nudge is the least step along a ray, in m.
const nudge = 1e-4

// castLeg follows a ray for one leg of at most limit metres, and returns how far it got.
func (g *Ground) castLeg(start, dir geom.Vec, limit float64) (t float64, s spot, hit bool) {
	var l leg
	var first, middle, last float64
	first, l.ups[0] = g.globe.Locate(start)
	if !(first > 0) {
		return 0, spot{}, true
	}
	radius := g.globe.Radius + first
	l.length = min(math.Cbrt(radius*radius/4), radius/64)
	mapped := g.sheet != nil && g.sheet.outside(g.sheet.project(0, l.ups[0])) < l.length
	if mapped { // meridians converge, so the sheet bends more
		radius *= g.sheet.narrowest
		l.length = min(math.Cbrt(radius*radius/8), radius/64)
	}
	l.length, l.bend = max(min(l.length, limit), nudge), 1/radius
	middle, l.ups[1] = g.globe.Locate(start.Along(dir, l.length/2))
	last, l.ups[2] = g.globe.Locate(start.Along(dir, l.length))
	l.altitude = fit(first, middle, last, l.length)

	// Stop just past the edge of the cube's face, so that the next leg is surely on the next one.
	face, edge := faceOf(l.ups[0]), g.half+1e-4
	u, v := l.on(g.cube.chart, face)
	t = l.length
	for _, c := range [...]curve{u, v} {
		t, _ = curve{edge - c.c0, -c.c1, -c.c2}.root(t)
		t, _ = curve{edge + c.c0, c.c1, c.c2}.root(t)
	}
	t, hit = l.altitude.root(max(t, nudge)) // the sea
	if low, slope := l.altitude.at(0); g.top == 0 || low+min(0, slope*t) > g.top {
		return t, spot{}, hit
	}
	buried := false // whether the cube is sunk all along the leg
	if mapped {
		su, sv := l.on(g.sheet, 0)
		if at, found, ok := g.sheet.walk(0, su, sv, &l, t); ok {
			t, s, hit = at, found, true
		}
		buried = g.sheet.outside(su.c0, sv.c0) < -2*g.sheet.hem-t
	}
	if !buried {
		if at, found, ok := g.cube.walk(face, u, v, &l, t); ok {
			return at, found, true
		}
	}
	return t, s, hit
}

// walk steps a leg over whole tiles and blocks that it clears, and cell by cell through the others.
func (l *lattice) walk(face int, u, v curve, leg *leg, limit float64) (t float64, s spot, hit bool) {
	// A step follows the tangent and goes a little too far, so it may stray this many cells, times its square.
	stray := math.Abs(u.c2) + math.Abs(v.c2) + leg.bend*(math.Abs(u.c1)+math.Abs(v.c1))
	var here *tile
	var lastI, lastJ int64
	shift := uint(tileShift)
	for t <= limit {
		x, dx := u.at(t)
		y, dy := v.at(t)
		altitude, climb := leg.altitude.at(t)
		i, j := int64(math.Floor(x)), int64(math.Floor(y))
		if moved := (i ^ lastI) | (j ^ lastJ); here == nil || moved>>tileShift != 0 {
			here, shift = l.tile(index{face, i >> tileShift, j >> tileShift}), tileShift
		} else if moved>>blockShift != 0 {
			shift = max(shift, blockShift)
		}
		lastI, lastJ = i, j
		size := float64(int64(1) << (shift & 7))
		x, y = x-float64(i>>(shift&7)<<(shift&7)), y-float64(j>>(shift&7)<<(shift&7))
		step := lesser(lesser(exit(x, dx, size), exit(y, dy, size)), limit-t)
		step += nudge + leg.bend*step*step
		i, j = i&(tileCells-1), j&(tileCells-1)

		if shift == 0 {
			south, north := &here.posts[j], &here.posts[j+1]
			cell := patchOf(float64(south[i]), float64(south[i+1]), float64(north[i]), float64(north[i+1]))
			height, alongU, alongV := cell.at(x, y)
			gap := curve{altitude - height, climb - alongU*dx - alongV*dy, leg.altitude.c2 - cell.twist*dx*dy - alongU*u.c2 - alongV*v.c2}
			if on, found := gap.root(lesser(step, limit-t)); found {
				s = spot{lattice: l, face: face}
				s.height, s.alongU, s.alongV = cell.at(x+dx*on, y+dy*on)
				return t + on, s, true
			}
			t += step
			continue
		}
		top := here.top
		if shift == blockShift {
			top = here.blocks[j>>blockShift][i>>blockShift]
		}
		// Altitude curves upward, so its tangent is the safe side of it.
		switch room := altitude - float64(top) - float64(here.rise)*stray*step*step; {
		case room <= 0:
			shift -= blockShift
		case room+climb*step > 0:
			t += step
		default:
			t, shift = t-room/climb, shift-blockShift
		}
	}
	return limit, spot{}, false
}

// exit is how far it is from x to either end of 0…size, at a rate of dx.
func exit(x, dx, size float64) float64 {
	if dx > 0 {
		x = size - x
	}
	return (x + 1e-12) / math.Abs(dx)
}

// lesser is cheaper than the built-in min, which orders NaN and ±0.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}
