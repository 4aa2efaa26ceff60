package part

import (
	"math"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Shape stands in for a part's model: a cut cone along the part's x axis, or a box.
type Shape struct {
	Center      geom.Vec
	Size        geom.Vec // of the bounding box
	Box         bool
	Top, Bottom float64 // the radii of a cone
}

// shapeSpec is a SHAPE node, in metres and the game's axes.
type shapeSpec struct {
	Length   float64  `cfg:"length" range:"0,1e5"`
	Diameter float64  `cfg:"diameter" range:"0,1e5"`
	Top      float64  `cfg:"topDiameter" range:"0,1e5"`
	Width    float64  `cfg:"width" range:"0,1e5"`
	Depth    float64  `cfg:"depth" range:"0,1e5"`
	Center   geom.Vec `cfg:"center"`
	Inertia  geom.Vec `cfg:"inertia"` // t·m² when dry; worked out from the shape if zero
}

// minSize keeps every part's inertia above zero, in m.
const minSize = 0.02

func cone(center geom.Vec, length, top, bottom float64) Shape {
	d := max(minSize, 2*top, 2*bottom)
	return Shape{Center: center, Size: geom.V(max(minSize, length), d, d), Top: top, Bottom: bottom}
}

func box(center, size geom.Vec) Shape {
	return Shape{Center: center, Size: geom.V(max(minSize, size.X), max(minSize, size.Y), max(minSize, size.Z)), Box: true}
}

// Shape makes the best guess that the file allows. nodes are the part's attach nodes, which a
// craft may place better than the part file does.
func (d *Def) Shape(nodes []AttachNode) Shape {
	if s := d.shape; s != nil {
		if s.Diameter == 0 {
			return box(FromGame(s.Center), geom.V(s.Length, s.Width, s.Depth))
		}
		top := s.Top
		if !d.Config.Child("SHAPE").Has("topDiameter") {
			top = s.Diameter
		}
		return cone(FromGame(s.Center), s.Length, top/2, s.Diameter/2)
	}
	if len(d.Cubes) > 0 {
		return box(d.Cubes[0].Center, d.Cubes[0].Size)
	}
	var top, bottom *AttachNode
	for i := range nodes {
		n := &nodes[i]
		if math.Abs(n.Dir.X) < 0.9 || math.Hypot(n.Pos.Y, n.Pos.Z) > 0.1 {
			continue
		}
		if top == nil || n.Pos.X > top.Pos.X {
			top = n
		}
		if bottom == nil || n.Pos.X < bottom.Pos.X {
			bottom = n
		}
	}
	switch {
	case top == nil:
		return d.lump()
	case top.Pos.X-bottom.Pos.X > minSize:
		return cone(geom.V((top.Pos.X+bottom.Pos.X)/2, 0, 0), top.Pos.X-bottom.Pos.X, d.radius(top, bottom), d.radius(bottom, top))
	}
	// With one node, the part reaches away from it: upward as a nose, downward as an engine or foot.
	r := d.radius(top, top)
	length := max(2*math.Abs(top.Pos.X), 1.5*r)
	if strings.Contains(top.ID, "bottom") || !strings.Contains(top.ID, "top") && top.Dir.X < 0 {
		return cone(geom.V(top.Pos.X+length/2, 0, 0), length, r/4, r)
	}
	return cone(geom.V(top.Pos.X-length/2, 0, 0), length, r, r)
}

// radius is the part's radius at a node. Node sizes are coarse, so on a part that does not taper
// the surface attach point, which lies on the skin, is better evidence.
func (d *Def) radius(at, other *AttachNode) float64 {
	r := diameter(at.Size) / 2
	if skin := math.Hypot(d.Surface.Pos.Y, d.Surface.Pos.Z); at.Size == other.Size && skin > r/3 && skin < 3*r {
		return skin
	}
	if profile, ok := strings.CutPrefix(d.Profiles, "size"); ok && at.Size == other.Size {
		profile, _, _ = strings.Cut(strings.Replace(profile, "p", ".", 1), ",")
		if size, err := strconv.ParseFloat(strings.TrimSpace(profile), 64); err == nil && size > 0 && math.Abs(size-at.Size) < 1 {
			return diameter(size) / 2
		}
	}
	return r
}

// lump shapes a part with no stack nodes by its mass, at the density of water.
func (d *Def) lump() Shape {
	volume := max(d.FullMass(), 1) / 1000
	if skin := math.Hypot(d.Surface.Pos.Y, d.Surface.Pos.Z); skin > 0.1 && volume > math.Pi*skin*skin*skin {
		return cone(geom.Vec{}, volume/(math.Pi*skin*skin), skin, skin)
	}
	side := math.Cbrt(volume)
	return cone(geom.Vec{}, side, side*0.56, side*0.56)
}

// gyration is the inertia of each kilogram about the shape's own axes, in m².
func (s *Shape) gyration() geom.Vec {
	q := s.Size.Mul(s.Size)
	if s.Box {
		return geom.V(q.Y+q.Z, q.X+q.Z, q.X+q.Y).Scale(1.0 / 12)
	}
	r2 := max(minSize*minSize, (s.Top*s.Top+s.Bottom*s.Bottom)/2)
	return geom.V(r2/2, r2/4+q.X/12, r2/4+q.X/12)
}

// faces gives the shape a drag cube, with coefficients like those that the game finds for models.
func (s *Shape) faces() [6]aero.Face {
	const flat, round, sharp = 0.95, 0.75, 0.3
	if s.Box {
		x, y, z := aero.Face{Area: s.Size.Y * s.Size.Z, Cd: flat}, aero.Face{Area: s.Size.X * s.Size.Z, Cd: flat}, aero.Face{Area: s.Size.X * s.Size.Y, Cd: flat}
		return [6]aero.Face{x, x, y, y, z, z}
	}
	wide := s.Size.Y / 2
	end := func(r float64) aero.Face {
		slope := geom.Lerp(sharp, flat, (wide-r)/math.Hypot(wide-r, s.Size.X))
		return aero.Face{Area: math.Pi * wide * wide, Cd: geom.Lerp(slope, flat, r*r/(wide*wide))}
	}
	side := aero.Face{Area: s.Size.X * (s.Top + s.Bottom), Cd: round}
	return [6]aero.Face{end(s.Top), end(s.Bottom), side, side, side, side}
}

// Corners are the points that can touch the ground, in the part's frame.
func (s *Shape) Corners() (points [8]geom.Vec) {
	for i := range points {
		x, y, z := float64(i&1)-0.5, float64(i>>1&1)-0.5, float64(i>>2)-0.5
		size := s.Size
		if !s.Box {
			r := s.Bottom
			if x > 0 {
				r = s.Top
			}
			size.Y, size.Z = r*math.Sqrt2, r*math.Sqrt2
		}
		points[i] = s.Center.Add(geom.V(x, y, z).Mul(size))
	}
	return points
}
