package viewpoint

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

func (c *Channel) laser(h wire.Header, m *wire.LosRequest) {
	var ranges []wire.Range
	for _, p := range m.Pixels {
		if c.addressed(p.Channel) {
			hit := c.Screen.Laser(ig.Pixel{Channel: int(c.self.Channel), Azimuth: float64(p.Azimuth), Elevation: float64(p.Elevation)})
			ranges = append(ranges, c.scene.rangeOf(h.Flags, p.ID, hit))
		}
	}
	for some := range slices.Chunk(ranges, wire.MaxQuestions) {
		c.reply(h, wire.TypeLaserRange, &wire.Ranges{Sender: c.self, Ranges: some})
	}
}

func (c *Channel) sight(h wire.Header, m *wire.SightRequest) {
	var ranges []wire.Range
	for _, r := range m.Rays {
		if s := &c.scene; c.addressed(r.Channel) {
			hit := c.Screen.Cast(ig.Ray{From: s.point(h.Flags, r.From), To: s.point(h.Flags, r.To), Ignore: ig.ID(r.Ignore)})
			ranges = append(ranges, s.rangeOf(h.Flags, r.ID, hit))
		}
	}
	for some := range slices.Chunk(ranges, wire.MaxQuestions) {
		c.reply(h, wire.TypeSightReply, &wire.Ranges{Sender: c.self, Ranges: some})
	}
}

// rangeOf gives a hit in the frame of its question.
func (s *scene) rangeOf(flags wire.Flags, id uint32, hit ig.Hit) wire.Range {
	if !hit.Hit {
		return wire.Range{ID: id}
	}
	at, normal := wire.Point(hit.At.Array()), hit.Normal
	if flags&wire.Fixed == 0 {
		at = s.flat.locate(hit.At)
		normal = s.flat.direction(at, normal)
	}
	return wire.Range{ID: id, Hit: 1, Distance: hit.Range, At: at, Normal: igbytes.Narrow(normal), Model: uint32(hit.Model)}
}

func (c *Channel) sound(h wire.Header, m *wire.TerrainRequest) {
	var heights []wire.Height
	for _, spot := range m.Spots {
		if s := &c.scene; c.addressed(spot.Channel) {
			height, normal := ground(s.world.Body, s.point(h.Flags, spot.At))
			if h.Flags&wire.Fixed == 0 {
				normal = s.flat.direction(spot.At, normal)
			}
			heights = append(heights, wire.Height{ID: spot.ID, Height: height, Normal: igbytes.Narrow(normal)})
		}
	}
	for some := range slices.Chunk(heights, wire.MaxQuestions) {
		c.reply(h, wire.TypeTerrainReply, &wire.TerrainReply{Sender: c.self, Heights: some})
	}
}

// ground returns the height of the ground under a point, and its normal over the next metre.
func ground(b *body.Body, at geom.Vec) (height float64, normal geom.Vec) {
	_, up := b.Locate(at)
	if at.IsZero() || !up.Finite() {
		up = geom.V(1, 0, 0)
	}
	height, normal = b.Terrain.Height(up), up
	across := up.Perpendicular()
	for _, way := range [...]geom.Vec{across, up.Cross(across)} {
		normal = normal.Along(way, height-b.Terrain.Height(up.Along(way, 1/b.Radius).Unit()))
	}
	return height, normal.Unit()
}

func (c *Channel) reply(to wire.Header, t wire.Type, m wire.Message) {
	c.put(wire.Header{Type: t, Flags: to.Flags & wire.Fixed, Sequence: to.Sequence, Session: to.Session}, c.encode(m))
}
