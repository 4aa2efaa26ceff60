package scenery

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// What grows on the ground is only drawn: it stops no wheel and no ray.
const (
	broadestWood = 9000.0 // m: the wavelengths of the noise that lays out woods
	finestWood   = 150.0
	treeLine     = 0.72  // of the snow line
	siteClearing = 450.0 // m round a site with no trees
	lineClearing = 16.0  // and beside a railway
)

// dryness runs from 0 for lush land to 1 for desert, or on a bare body from its dark plains to its highlands.
func (s *Scenery) dryness(up geom.Vec) float64 {
	d := 0.42 + 0.42*noise(up.Scale(4.3)) + 0.25*noise(up.Scale(11.7)) + 0.14*noise(up.Scale(37)) + 0.08*noise(up.Scale(103))
	for i := range s.sites { // farmland shows speed and height best
		if off := up.Sub(s.sites[i].up); s.living && off.Dot(off) < 0.04 {
			d = geom.Lerp(d, 0.3, smooth(1-off.Len()/0.2))
		}
	}
	return geom.Clamp(d, 0, 1)
}

// wood is positive where trees grow. It leaves out detail finer than spacing.
func (s *Scenery) wood(p *sample, spacing float64) float64 {
	line := s.body.Look.SnowLine * (1 - p.up.Z*p.up.Z) * treeLine
	w := 0.05 - 0.75*s.dryness(p.up) + 0.45*smooth(p.height/700) - 1.5*smooth((p.height-line)/400+0.5) - 0.6*smooth(1-p.height/4)
	weight := 0.45
	for wave := broadestWood; wave > max(finestWood, 2*spacing); wave /= 2.7 {
		w += weight * noise(p.up.Scale(s.body.Radius/wave))
		weight *= 0.8
	}
	for i := range s.sites {
		if d := s.sites[i].distance(p.pos); d < 2*siteClearing {
			w -= 1.5 * smooth(2-d/siteClearing)
		}
	}
	return w
}

// appendTrees plants at most one tree in each cell of the map: thickly in woods, and here and there outside.
func (g *grid) appendTrees(dst []byte, s *Scenery, k Key, centre geom.Vec) []byte {
	lines := s.linesNear(centre, s.width(k.Level))
	for y := range Texels {
		for x := range Texels {
			random := hash(int64(k.X*Texels+x), int64(k.Y*Texels+y), int64(k.Face))
			draw := func() float64 { random = random>>10 | random<<54; return float64(random&1023) / 1024 }
			corner, chance := g.at(x, y), 0.012
			if corner.wood > 0.015 {
				chance = 0.9
			}
			if east, north := g.slope(x, y); corner.wood < -0.6 || draw() > chance || math.Hypot(east, north) > 0.7 {
				continue
			}
			up := corner.up.Along(g.at(x+1, y).up.Sub(corner.up), draw()).Along(g.at(x, y+1).up.Sub(corner.up), draw()).Unit()
			height := s.body.Terrain.Height(up)
			pos := s.body.Place(up, height)
			if height < 1 || beside(lines, pos, lineClearing) {
				continue
			}
			size := 11 + 10*draw()
			if draw() < 0.15+height/900 {
				size *= -1.15
			}
			pos = pos.Sub(centre)
			dst = appendFloats(dst, pos.X, pos.Y, pos.Z, size)
		}
	}
	return dst
}

func (s *Scenery) linesNear(pos geom.Vec, reach float64) (near []*stretch) {
	for i := range s.stretches {
		if t := &s.stretches[i]; t.centre.Sub(pos).Len() < reach+t.radius {
			near = append(near, t)
		}
	}
	return near
}

// beside reports whether pos is within reach of a line, seen from above.
func beside(lines []*stretch, pos geom.Vec, reach float64) bool {
	for _, t := range lines {
		if t.centre.Sub(pos).Len() > t.radius+3*lineClearing {
			continue
		}
		for i := 1; i < len(t.points); i++ {
			a, along := t.points[i-1].pos, t.points[i].pos.Sub(t.points[i-1].pos)
			off := pos.Sub(a)
			off = off.Along(along, -geom.Clamp(off.Dot(along)/along.Dot(along), 0, 1))
			if off.Across(t.points[i].up).Len() < reach {
				return true
			}
		}
	}
	return false
}

func hasLife(b *body.Body) bool { return b.Air != nil && b.Air.Oxygen }

func smooth(x float64) float64 {
	x = geom.Clamp(x, 0, 1)
	return x * x * (3 - 2*x)
}

func hash(x, y, z int64) uint64 {
	h := uint64(x)*0x9E3779B97F4A7C15 + uint64(y)*0xC2B2AE3D27D4EB4F + uint64(z)*0x165667B19E3779F9
	h = (h ^ h>>31) * 0xD6E8FEB86659FD93
	return h ^ h>>29
}

// noise is smooth, within ±1, and varies over a distance of 1. Its lattice is askew, so as not to show.
func noise(p geom.Vec) float64 {
	p = geom.V(0.8*p.Y+0.6*p.Z, -0.8*p.X+0.36*p.Y-0.48*p.Z, -0.6*p.X-0.48*p.Y+0.64*p.Z)
	fx, fy, fz := math.Floor(p.X), math.Floor(p.Y), math.Floor(p.Z)
	x, y, z := int64(fx), int64(fy), int64(fz)
	u, v, w := smooth(p.X-fx), smooth(p.Y-fy), smooth(p.Z-fz)
	edge := func(y, z int64) float64 {
		return geom.Lerp(float64(int32(hash(x, y, z))), float64(int32(hash(x+1, y, z))), u)
	}
	return geom.Lerp(geom.Lerp(edge(y, z), edge(y+1, z), v), geom.Lerp(edge(y, z+1), edge(y+1, z+1), v), w) / (1 << 31)
}
