package terrain

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// relief is procedural ground. A save holds only its Spec, so a change to what it gives would move
// the ground under saved vessels: other shapes need another kind.
type relief struct {
	radius, height, finest float64 // m
	seed                   uint64
	cratered               bool
	tide                   float64 // taken from the continents' noise, to drown the share that was asked for
	coastSlope             float64 // per m: more than coast ever changes
	land, sea, ranges      []band
}

// band is a Stroke as a chord of the unit sphere.
type band struct {
	from, along, middle geom.Vec
	perLength2, reach   float64
	within              float64 // the least cosine from middle at which it has any effect
}

const (
	inland      = 0.35 // the value of coast far from the shore
	shoreWidth  = 0.14 // and where hills reach their full height
	fray        = 0.35 // the most that a band's edge wanders, as a share of its reach
	ridgeLength = 2.4  // the longest ridges' wavelength, in peak heights
	hillLength  = 1.6
)

func newRelief(s *Spec, radius, cell float64) *relief {
	r := &relief{
		radius: radius, height: s.Height, finest: 3 * cell, seed: scramble(uint64(s.Seed) + spreadX), cratered: s.Kind == craters,
		tide: 0.31 * math.Sqrt2 * math.Erfinv(2*s.SeaShare-1), land: bands(s.Land), sea: bands(s.Sea), ranges: bands(s.Ranges),
	}
	r.boundCoastSlope()
	return r
}

func bands(strokes []Stroke) (list []band) {
	for _, s := range strokes {
		from, to := upAt(s[0], s[1]), upAt(s[2], s[3])
		b := band{from: from, along: to.Sub(from), middle: from.Add(to).Unit(), reach: s[4] * geom.Degree}
		b.perLength2 = 1 / max(b.along.Dot(b.along), 1e-20)
		b.within = math.Cos(min(from.Angle(to)/2+1.6*b.reach/(1-fray), math.Pi))
		list = append(list, b)
	}
	return list
}

// cover is 1 in the middle of any band, and a half at about its reach. Noise frays the edge.
func (r *relief) cover(list []band, up geom.Vec) (most float64) {
	for i := range list {
		b := &list[i]
		if up.Dot(b.middle) <= b.within {
			continue
		}
		nearest := b.from.Along(b.along, geom.Clamp(up.Sub(b.from).Dot(b.along)*b.perLength2, 0, 1)).Unit()
		d := up.Sub(nearest).Len() / b.reach
		if d*(1+fray) <= 0.5 {
			return 1
		}
		if d*(1-fray) < 1.5 {
			o := r.series(up, 1.5*b.reach*r.radius, 7)
			most += (1 - most) * smooth(1.5-d*(1+geom.Clamp(0.55*o.sum(o.length/5, 0.55, 0), -fray, fray)))
		}
	}
	return most
}

func (r *relief) series(up geom.Vec, length float64, stream uint64) octave {
	return octave{up.Scale(r.radius / length).Add(geom.V(0.37, 0.61, 0.19)), length, r.seed + stream<<8}
}

// at is the height without detail finer than spacing. It is negative under the sea.
func (r *relief) at(up geom.Vec, spacing float64) float64 {
	sea := r.cover(r.sea, up)
	coast := r.coast(up, sea, spacing)
	if r.cratered {
		return min(r.moonscape(up, coast, spacing)*(1-sea), r.height)
	}
	if coast <= 0 {
		return coast * r.height
	}
	return min(r.landscape(up, coast, spacing), r.height)
}

// coast is positive on land. The strokes replace its broad shapes, and leave its fine ones.
func (r *relief) coast(up geom.Vec, sea, spacing float64) float64 {
	o := r.series(up, 0.9*r.radius, 1)
	broad := geom.Clamp(o.sum(0.2*r.radius, 0.55, 0)-r.tide, -inland, inland)
	broad = geom.Lerp(geom.Lerp(broad, inland, r.cover(r.land, up)), -inland, sea)
	return broad + 0.22*o.sum(max(12*r.finest, r.radius/5000), 0.62, spacing)
}

func (r *relief) landscape(up geom.Vec, coast, spacing float64) float64 {
	// Ranges follow the lines where one broad noise is zero, and another breaks them up.
	o := r.series(up, min(0.45*r.radius, 250*r.height), 2)
	upland := noise(o.p, o.seed+100)
	mountains := smooth(1-math.Abs(o.sum(o.length/5, 0.45, 0))/0.2) * smooth(0.35+2.5*upland)
	if len(r.ranges) > 0 {
		mountains = geom.Lerp(0.7*mountains, 1, r.cover(r.ranges, up))
	}
	o = r.series(up, hillLength*r.height, 3)
	h := (0.025 + 0.075*smooth(0.5+2*upland)) * math.Abs(0.55+o.sum(r.finest, 0.46, spacing))
	if mountains > 0 {
		h += mountains * (0.05 + 0.8*r.ridges(up, spacing))
	}
	return r.height * (0.1*coast + h*smooth(coast/shoreWidth))
}

// ridges is from 0 to about 1. Each octave is folded into crests, and is strongest on those of the last.
func (r *relief) ridges(up geom.Vec, spacing float64) (sum float64) {
	const mean = 0.53 // of a crest, which stands in for one too fine to show
	o, strength, weight := r.series(up, ridgeLength*r.height, 4), 0.56, 1.0
	for ; o.length >= r.finest; strength *= 0.45 {
		crest := mean
		if share := o.share(spacing); share > 0 {
			n := noise(o.p, o.seed)
			fold := max(0, 1.03-1.35*math.Sqrt(n*n+0.0006))
			crest += share * (fold*fold - mean)
		}
		sum += strength * weight * crest
		weight = 0.15 + 0.85*min(1, 1.25*weight*crest)
		o.next()
	}
	return sum
}

// moonscape is highlands and level lowlands, under craters of every size.
func (r *relief) moonscape(up geom.Vec, coast, spacing float64) float64 {
	o := r.series(up, 12*r.height, 5)
	h := r.height * smooth(coast/inland) * (0.48 + 0.25*o.sum(r.finest, 0.48, spacing))
	deepest := 0.3 * r.height
	for o = r.series(up, 0.7*r.radius, 6); o.length >= 3*r.finest && o.length > 3*spacing; o.next() {
		share := o.length * o.share(2*spacing)
		for _, shift := range [...]float64{0, 0.5} {
			size, shape := crater(o.p.Add(geom.V(shift, shift, shift)), o.seed+uint64(64*shift))
			depth := 0.25 * size * share
			h += shape * depth * deepest / (depth + deepest)
		}
	}
	return h
}

// crater puts a ball in each cell of a grid, wholly inside it, so that no neighbour need be asked. The
// ground cuts it in a circle: a bowl within a rim. It returns the ball's radius, and the height in depths.
func crater(p geom.Vec, seed uint64) (size, shape float64) {
	key, x, y, z := cellOf(p, seed)
	h := scramble(scramble(key))
	draw := func(shift uint) float64 { return float64(uint8(h>>shift)) / 255 }
	if draw(24) < 0.4 {
		return 0, 0
	}
	size = 0.2 + 0.28*draw(56)
	room := 1 - 2*size
	d := geom.V(x-size-room*draw(48), y-size-room*draw(40), z-size-room*draw(32)).Len() / size
	const rim, rimHeight = 0.68, 0.3
	if d < rim {
		return size, -1 + (1+rimHeight)*smooth((d-0.3)/(rim-0.3))
	}
	return size, rimHeight * smooth((1-d)/(1-rim))
}

// steepest is a generous bound on the slope of the ground.
func (r *relief) steepest() float64 { return 3*noiseSlope + r.coastSlope*r.height*1.5/shoreWidth }

// boundCoastSlope allows for the noise, and for the narrowest band's edge.
func (r *relief) boundCoastSlope() {
	edges := 0.0
	for _, b := range slices.Concat(r.land, r.sea, r.ranges) {
		edges = max(edges, 8/b.reach)
	}
	r.coastSlope = (30*noiseSlope + edges*inland) / r.radius
}
