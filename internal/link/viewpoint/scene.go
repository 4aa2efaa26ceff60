package viewpoint

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// scene is what a channel has been told by its host. Beside each part is the number of the message that set it.
type scene struct {
	began, busy time.Time // busy is when it last had a sign that more of it is on its way

	own, world *ig.World
	flat       flat
	worldHash  uint64
	grounded   uint32

	sky      wire.TimeOfDay
	skyFixed bool
	lit      uint32

	views   []ig.View
	viewed  uint32
	overlay *ig.Overlay
	drawn   uint32

	models  []*model // by id
	size    int      // of their figures, in bytes
	removed recent   // by id
	effects []ig.Effect

	frame  ig.Scene // the last that was shown
	framed uint32
	eye    follower
}

func (s *scene) begin(own *ig.World, now time.Time) {
	*s = scene{began: now, busy: now, own: own, world: own, flat: newFlat(own)}
	// Until it is told, the sun is half-way up in the south-east.
	s.sky = wire.TimeOfDay{Ambient: wire.Natural, Diffuse: wire.Natural, Sky: wire.Natural, Fog: wire.Natural, Light: [3]float32{3 * math.Pi / 4, math.Pi / 4}}
}

// point brings a message's point into the fixed frame.
func (f *flat) point(flags wire.Flags, p wire.Point) geom.Vec {
	if flags&wire.Fixed != 0 {
		return vec(p)
	}
	at, _ := f.place(p)
	return at
}

// apply acts on a message of the channel's host. It reports false if a repeat might fare better.
func (c *Channel) apply(h wire.Header, m wire.Message, body []byte, now time.Time) bool {
	s := &c.scene
	switch m := m.(type) {
	case *wire.ClientUpdate:
		c.showFlat(h.Sequence, m, now)
	case *wire.FixedUpdate:
		c.showFixed(h.Sequence, m)
	case *wire.TimeOfDay:
		if newer(h.Sequence, s.lit) {
			s.sky, s.skyFixed, s.lit = *m, h.Flags&wire.Fixed != 0, h.Sequence
		}
	case *wire.World:
		c.setWorld(h.Sequence, body)
	case *wire.Views:
		c.setViews(h.Sequence, m)
	case *wire.OverlayCommand:
		c.draw(h.Sequence, m.Buffer)
	case *wire.ShowEffect:
		return c.play(h, m)
	case *wire.CreateModel:
		return c.create(h.Sequence, m, xxhash.Sum64(body), now)
	case *wire.UpdateModel:
		c.update(h.Sequence, m, now)
	case *wire.PlaceModels:
		c.place(h.Sequence, m, now)
	case *wire.RemoveModel:
		c.remove(h.Sequence, m.ID, now)
	case *wire.Roster:
		s.muster(h.Sequence, m)
	case *wire.LosRequest, *wire.SightRequest, *wire.TerrainRequest:
		c.inquire(h, m, now)
	}
	return true
}

func (c *Channel) setWorld(sequence uint32, bytes []byte) {
	s := &c.scene
	if !newer(sequence, s.grounded) {
		return
	}
	hash := xxhash.Sum64(bytes)
	if s.grounded = sequence; hash == s.worldHash {
		return
	}
	w, err := igbytes.World(bytes, append([]*body.Body{s.own.Body}, c.Bodies...))
	if errors.Is(err, body.ErrNoMap) {
		c.Fault("heightMap", err.Error())
	} else if err != nil {
		c.Fault("world", err.Error())
		return
	}
	s.world, s.worldHash, s.flat = w, hash, newFlat(w)
}

func (c *Channel) setViews(sequence uint32, m *wire.Views) {
	s := &c.scene
	if !newer(sequence, s.viewed) {
		return
	}
	if len(m.Views) > ig.MaxViews {
		c.Fault("full", fmt.Sprintf("%d views; the most is %d", len(m.Views), ig.MaxViews))
	}
	s.views, s.viewed = s.views[:0], sequence
	for _, v := range m.Views[:min(len(m.Views), ig.MaxViews)] {
		if slices.ContainsFunc(v.Frustum[:], func(angle float32) bool { return math.Abs(float64(angle)) >= math.Pi/2 }) {
			c.Fault("value", fmt.Sprintf("channel %d's view has the half-angles %v, which must be in radians and under a right angle", v.Channel, v.Frustum))
			continue
		}
		s.views = append(s.views, ig.View{
			Channel: int(v.Channel), Offset: igbytes.Widen(v.Offset),
			Yaw: float64(v.Attitude[0]), Pitch: float64(v.Attitude[1]), Roll: float64(v.Attitude[2]),
			Left: float64(v.Frustum[0]), Right: float64(v.Frustum[1]), Top: float64(v.Frustum[2]), Bottom: float64(v.Frustum[3]),
		})
	}
}

// play keeps an effect for the next frame.
func (c *Channel) play(h wire.Header, m *wire.ShowEffect) bool {
	s := &c.scene
	switch {
	case c.host.played.get(h.Sequence) != 0:
	case len(s.effects) == ig.MaxEffects:
		c.Fault("full", fmt.Sprintf("more than %d effects in one frame", ig.MaxEffects))
		return false
	default:
		c.host.played.set(h.Sequence, h.Sequence)
		s.effects = append(s.effects, ig.Effect{Index: int(m.Index), At: s.flat.point(h.Flags, m.At), Size: float64(m.Size)})
	}
	return true
}
