package channel

import (
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// laserReach is the longest range that a laser returns, in m.
const laserReach = 1e7

// Cast implements ig.Screen.
func (c *Channel) Cast(r ig.Ray) ig.Hit {
	if !(r.From.Dot(r.From) < farthest*farthest && r.To.Dot(r.To) < farthest*farthest) || r.From == r.To {
		return ig.Hit{}
	}
	hit := castGround(c.World(), r)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refresh()
	way, reach := r.To.Sub(r.From).Unit(), r.To.Sub(r.From).Len()
	if hit.Hit {
		reach = hit.Range
	}
	for m := range c.models() {
		if m.ID == r.Ignore && m.ID != ig.None {
			continue
		}
		offset := m.Pos.Sub(r.From)
		along := geom.Clamp(offset.Dot(way), 0, reach)
		miss := offset.Along(way, -along)
		if miss.Dot(miss) > largestModel*largestModel {
			continue
		}
		look := c.library.Look(m)
		radius := look.Size()
		if miss.Dot(miss) > radius*radius {
			continue
		}
		// Only the stretch beside the model is cast, which keeps a mesh's float32 precise.
		near, far := max(0, along-radius), min(reach, along+radius)
		local := func(d float64) geom.Vec { return m.Rot.Unrotate(way.Scale(d).Sub(offset)) }
		if fraction, normal, ok := look.Cast(m, local(near), local(far)); ok {
			reach = geom.Lerp(near, far, fraction)
			hit = ig.Hit{Hit: true, Range: reach, At: r.From.Along(way, reach), Normal: m.Rot.Rotate(normal), Model: m.ID}
		}
	}
	return hit
}

// largestModel is the radius, in m, beyond which a model is not hit. It spares a look-up for the many that are far off.
const largestModel = 1000.0

// Laser implements ig.Screen.
func (c *Channel) Laser(p ig.Pixel) ig.Hit {
	c.mu.Lock()
	eye, own, view := c.host.Eye, c.host.Own, c.view()
	c.mu.Unlock()
	from := eye.Pos.Add(eye.Rot.Rotate(view.Offset))
	way := eye.Rot.Mul(geom.Euler(view.Yaw, view.Pitch, view.Roll)).Mul(geom.Euler(p.Azimuth, p.Elevation, 0)).Rotate(geom.V(1, 0, 0))
	return c.Cast(ig.Ray{From: from, To: from.Along(way, laserReach), Ignore: own})
}

func castGround(w *ig.World, r ig.Ray) ig.Hit {
	if w == nil {
		return ig.Hit{}
	}
	distance, normal, ok := w.Body.Cast(r.From, r.To)
	if !ok {
		return ig.Hit{}
	}
	return ig.Hit{Hit: true, Range: distance, At: r.From.Along(r.To.Sub(r.From).Unit(), distance), Normal: normal}
}
