package channel

import (
	"fmt"
	"iter"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// farthest bounds a position, in m, so that its square and its float32 are finite.
const farthest = 1e15

// store holds the joints and levels of all the host's models, so that keeping a frame allocates nothing.
type store struct {
	joints []ig.Joint
	levels []float32
}

// keep copies a host's frame.
func (c *Channel) keep(s *ig.Scene) {
	h, st := &c.host, &c.store
	if s.World != nil {
		h.World = s.World
	}
	h.Time, h.Rate, h.Eye, h.Own = s.Time, s.Rate, s.Eye, s.Own
	if h.Sky = s.Sky; !s.Sky.Sun.Finite() || s.Sky.Sun.IsZero() {
		h.Sky.Sun = opening(h.World).Sky.Sun
	}
	h.Views = h.Views[:0]
	for _, v := range s.Views {
		if v.Channel == c.options.ID {
			h.Views = append(h.Views[:0], v)
		}
	}
	h.Models = append(h.Models[:0], s.Models[:min(len(s.Models), ig.MaxModels)]...)
	st.joints, st.levels = st.joints[:0], st.levels[:0]
	for i := range h.Models {
		m, j, l := &h.Models[i], len(st.joints), len(st.levels)
		st.joints, st.levels = append(st.joints, m.Joints...), append(st.levels, m.Levels...)
		m.Joints, m.Levels = st.joints[j:], st.levels[l:]
	}
	if len(s.Models) > ig.MaxModels {
		c.Fault("tooManyModels", fmt.Sprintf("a frame had %d; the limit is %d", len(s.Models), ig.MaxModels))
	}
	c.begin(s.Effects)
}

// models yields the host's models, then the sources'. It skips those that are nowhere.
func (c *Channel) models() iter.Seq[*ig.Model] {
	return func(yield func(*ig.Model) bool) {
		for _, list := range [][]ig.Model{c.host.Models, c.remote.Models} {
			for i := range list {
				if m := &list[i]; sound(&m.Motion) && !yield(m) {
					return
				}
			}
		}
	}
}

func sound(m *ig.Motion) bool {
	q := m.Rot
	length := q.X*q.X + q.Y*q.Y + q.Z*q.Z + q.W*q.W
	return m.Pos.Dot(m.Pos) < farthest*farthest && length > 0.9 && length < 1.1
}

// view is where the channel looks. A host's view with no frustum takes the channel's own.
func (c *Channel) view() ig.View {
	v := ig.View{Channel: c.options.ID}
	if c.options.View != nil {
		v = *c.options.View
	}
	if len(c.host.Views) > 0 {
		own := v
		if v = c.host.Views[0]; !opens(v) {
			v.Left, v.Right, v.Top, v.Bottom = own.Left, own.Right, own.Top, own.Bottom
		}
	}
	if !opens(v) {
		v.Left, v.Right, v.Top, v.Bottom = -defaultHalfWidth, defaultHalfWidth, 0, 0
	}
	return v
}

const (
	defaultHalfWidth = 30 * geom.Degree
	widestHalf       = 89 * geom.Degree
)

// opens reports whether a view has a frustum that can be drawn.
func opens(v ig.View) bool {
	within := func(lo, hi float64) bool { return -widestHalf <= lo && lo < hi && hi <= widestHalf }
	return within(v.Left, v.Right) && (within(v.Bottom, v.Top) || v.Top == 0 && v.Bottom == 0)
}

// opening is the scene before any host has spoken: a morning, above the body's runway or first site.
// If the body has height maps, it is on them.
func opening(w *ig.World) ig.Scene {
	if w == nil {
		return ig.Scene{Sky: ig.NaturalSky(geom.V(1, 0, 0)), Eye: ig.Motion{Rot: geom.Identity()}}
	}
	var site body.Site
	var mapped, found bool
	site.Latitude, site.Longitude, mapped = w.Body.Terrain.Middle()
	for _, s := range w.Body.Sites {
		if up, _ := s.Axes(); (!mapped || w.Body.Terrain.Mapped(up)) && (!found || s.Length > site.Length) {
			site, found = s, true
		}
	}
	up, ahead := site.Axes()
	north, east := body.Compass(up)
	over := up.Along(ahead, -400/w.Body.Radius).Unit()
	return ig.Scene{
		World: w, Rate: 1,
		Sky: ig.NaturalSky(up.Along(east, 0.5).Along(north, -0.9).Unit()),
		Eye: ig.Motion{
			Pos: w.Body.Place(over, max(0, w.Body.Terrain.Height(over))+80),
			Rot: body.Horizon(over).Mul(geom.Euler(site.Heading, -5*geom.Degree, 0)),
		},
	}
}

// effects remembers the latest effects, so that each page can catch up at its own pace.
type effects struct {
	ring  [ig.MaxEffects]ig.Effect
	count uint64
}

func (c *Channel) begin(list []ig.Effect) {
	e := &c.effects
	for _, effect := range list {
		if c.library.HasEffect(effect.Index) && effect.At.Dot(effect.At) < farthest*farthest && effect.Size >= 0 && effect.Size < farthest {
			e.ring[e.count%ig.MaxEffects] = effect
			e.count++
		}
	}
}

// since returns the effects after the first seen, as far as they are remembered.
func (e *effects) since(seen uint64) []Effect {
	list := []Effect{}
	for i := max(seen, e.count-min(e.count, ig.MaxEffects)); i < e.count; i++ {
		effect := e.ring[i%ig.MaxEffects]
		list = append(list, Effect{effect.Index, effect.At.Array(), effect.Size})
	}
	return list
}
