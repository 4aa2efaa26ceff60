// Package terrain is the ground of one body: its height, its slope, and where a ray meets it.
//
// The ground is bilinear between the posts of a lattice. Procedural posts lie on a cube round the
// body. Height maps lie on a sheet of latitude and longitude, so that their posts are kept exactly.
// Each of the two sinks where the other serves, and the ground is the highest of them and the sea.
//
// Every vector is in the body's fixed frame, and `up` is the unit normal of its sea-level shape.
package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Globe is the shape that the ground lies on.
type Globe struct {
	Radius, Flattening float64
	Locate             func(pos geom.Vec) (altitude float64, up geom.Vec)
}

// Ground is safe for use from many goroutines.
type Ground struct {
	globe         Globe
	plains        plains
	relief        *relief // nil if flat
	plain         float64 // m round the sites where the plains stand in for the relief
	wet           bool
	cube          lattice
	half, cell    float64 // cells from the middle of a face to its edge, and the widest one's width in m
	sheet         *sheet  // nil with no height map
	top, steepest float64
}

const (
	cellWidth  = 40.0   // m, unless the body is tiny or huge
	leastSkirt = 1500.0 // m in which the ground leaves a site's level
	sunk       = -1.0   // m: under the sea, so out of the way
)

// New makes the ground that a TERRAIN node describes. With a nil spec it is flat.
func New(spec *Spec, globe Globe, sites []Site) (*Ground, error) {
	g := &Ground{globe: globe, plains: plains{globe.Radius, sites}}
	g.half = tileCells * math.Ceil(geom.Clamp(globe.Radius/cellWidth, 2000, 200000)/tileCells)
	g.cell = globe.Radius / g.half
	g.cube.chart, g.cube.cell = &cube{g, g.half}, g.cell*0.45 // cells shrink towards the cube's corners
	low, high := g.plains.span()
	g.top, g.steepest = high, 2*(high-low)/g.cube.cell+1.5*high/skirtRadius
	if spec == nil {
		return g, nil
	}
	if err := spec.check(globe.Radius); err != nil {
		return nil, err
	}
	if spec.Kind != flat {
		g.relief, g.plain, g.top = newRelief(spec, globe.Radius, g.cell), spec.Plain, max(g.top, spec.Height)
		g.wet = spec.Kind == continents && spec.SeaShare > 0
		if g.steepest += g.relief.steepest(); len(sites) > 0 {
			g.steepest += 1.5 * (g.top + spec.Height/2) / g.skirt()
		}
	}
	if len(spec.Maps) > 0 {
		return g, g.lay(spec)
	}
	return g, nil
}

// Top is a height that the ground never exceeds, in m.
func (g *Ground) Top() float64 { return g.top }

// Flat reports whether there is nothing but the plains round the sites. Physics takes those as level.
func (g *Ground) Flat() bool { return g.relief == nil && g.sheet == nil }

// Steepest is a slope, as rise over run, that the ground never exceeds.
func (g *Ground) Steepest() float64 { return g.steepest }

// Lowland returns a distance round up, in m, within which there is only sea and the plain round the
// sites, and a height that those never exceed. The distance is 0 or less among hills.
func (g *Ground) Lowland(up geom.Vec) (within, top float64) {
	_, top = g.plains.span()
	_, distance := g.plains.at(up)
	if within = g.plain - distance; within <= 0 && g.wet {
		within = -g.relief.coast(up, g.relief.cover(g.relief.sea, up), 0) / g.relief.coastSlope
	}
	if g.sheet != nil {
		within = min(within, g.sheet.outside(g.sheet.project(0, up))/2)
	}
	return within - 2*g.cell, top
}

// Height is in metres above sea level. The sea is solid, so it is never negative.
func (g *Ground) Height(up geom.Vec) float64 {
	if g.Flat() {
		height, _ := g.plains.at(up)
		return height
	}
	return max(0, g.find(nil, up).height)
}

// Sample is the ground for a picture whose points are spacing metres apart: its height with finer detail
// left out, and the depth of the sea there, or 0 on land. At a spacing under 40 m the height is Height's.
func (g *Ground) Sample(up geom.Vec, spacing float64) (height, depth float64) {
	mapped := g.sheet != nil && g.sheet.covers(up)
	switch {
	case g.Flat():
		return g.Height(up), 0
	case spacing < max(g.cell, cellWidth):
		height = g.find(nil, up).height
	case mapped:
		height = g.sheet.sample(up, spacing)
	default:
		height = g.natural(up, spacing)
	}
	if height > 0 || !g.wet {
		return max(0, height), 0
	}
	const shallowest = 1 // m; height maps give the sea as 0
	return 0, max(-height, shallowest)
}

func (g *Ground) skirt() float64 { return max(leastSkirt, 0.8*g.plain) }

// natural is the height with no height map and no lattice.
func (g *Ground) natural(up geom.Vec, spacing float64) float64 {
	level, distance := g.plains.at(up)
	if g.relief == nil || distance <= g.plain {
		return level
	}
	return geom.Lerp(level, g.relief.at(up, spacing), smooth((distance-g.plain)/g.skirt()))
}

// spot is a point of a lattice, with its rise per cell.
type spot struct {
	lattice                *lattice
	face                   int
	height, alongU, alongV float64
}

// find returns the higher of the lattices at up, which may be under the sea. p may be nil.
func (g *Ground) find(p *Probe, up geom.Vec) spot {
	if g.sheet != nil {
		if u, v := g.sheet.project(0, up); g.sheet.outside(u, v) <= 0 {
			s := p.spot(&g.sheet.lattice, 0, u, v)
			if g.sheet.outside(u, v) < -2*g.sheet.hem { // the cube is sunk all round
				return s
			}
			if other := g.onCube(p, up); other.height > s.height {
				return other
			}
			return s
		}
	}
	return g.onCube(p, up)
}

func (g *Ground) onCube(p *Probe, up geom.Vec) spot {
	face := faceOf(up)
	u, v := g.cube.project(face, up)
	return p.spot(&g.cube, face, u, v)
}

// normal is the unit normal of the ground at a spot. Where the ground is level, it is exactly up.
func (g *Ground) normal(s spot, up geom.Vec) geom.Vec {
	if s.lattice == nil || s.alongU == 0 && s.alongV == 0 {
		return up
	}
	// On a flattened body, a radian northward is shorter than one eastward.
	e2 := g.globe.Flattening * (2 - g.globe.Flattening)
	slope := s.lattice.gradient(s.face, up, s.alongU, s.alongV)
	slope = slope.Along(geom.V(0, 0, 1).Across(up), slope.Z*e2/(1-e2))
	return up.Along(slope, -1/(g.globe.Radius/math.Sqrt(1-e2*up.Z*up.Z)+s.height)).Unit()
}
