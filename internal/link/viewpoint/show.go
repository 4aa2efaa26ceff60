package viewpoint

import (
	"bytes"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// sent is the scene as the channels have been told it.
type sent struct {
	frame     uint64
	time      float64
	world     *ig.World
	worldItem *item
	viewsItem *item
	overlays  map[uint16]*sentOverlay // by channel
	sky       wire.TimeOfDay
	skyDue    time.Time
	models    map[ig.ID]*sentModel

	// Messages that are used again.
	views  wire.Views
	place  wire.PlaceModels
	update wire.FixedUpdate
	ids    []uint32
}

func newSent() sent { return sent{overlays: map[uint16]*sentOverlay{}, models: map[ig.ID]*sentModel{}} }

type sentOverlay struct {
	overlay *ig.Overlay
	item    *item
	frame   uint64 // the last with a view for its channel
}

// skyEvery is how soon a lost TimeOfDay is made good, if the light stands still.
const skyEvery = 250 * time.Millisecond

// Show implements ig.Audience.
func (h *Host) Show(s *ig.Scene) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.order != ig.Start {
		return
	}
	now := time.Now()
	h.sent.frame++
	h.showWorld(s.World)
	h.showViews(s.Views[:min(len(s.Views), ig.MaxViews)])
	h.createModels(s.Models, now)
	for _, e := range s.Effects[:min(len(s.Effects), ig.MaxEffects)] {
		if !e.Remote {
			h.announce(wire.TypeShowEffect, wire.Fixed, &wire.ShowEffect{At: e.At.Array(), Index: uint32(e.Index), Size: float32(e.Size)}, now)
		}
	}
	h.pump(now)
	h.showSky(&s.Sky, now)
	h.placeModels(s, now)

	h.sent.update = wire.FixedUpdate{Time: s.Time, Eye: narrow(&s.Eye), Rate: float32(s.Rate), Own: uint32(s.Own)}
	if it := h.sent.worldItem; it != nil {
		h.sent.update.World = it.header.Sequence
	}
	h.send(wire.TypeFixedUpdate, wire.Fixed, &h.sent.update)
	h.flush()
	h.sent.time = s.Time
}

func (h *Host) showWorld(w *ig.World) {
	if w == h.sent.world {
		return
	}
	h.post.drop(h.sent.worldItem)
	if h.sent.world, h.sent.worldItem = w, nil; w == nil {
		return
	}
	body, err := igbytes.AppendWorld(nil, w)
	if err != nil {
		h.Fault("world", err.Error()+"; the channels draw their own ground")
		return
	}
	h.sent.worldItem = h.keep(wire.TypeWorld, 0, body)
}

func (h *Host) showSky(s *ig.Sky, now time.Time) {
	sky := wire.TimeOfDay{
		Ambient: uint32(s.Ambient), Diffuse: uint32(s.Diffuse), Sky: uint32(s.Zenith), Fog: uint32(s.Fog),
		Visibility: float32(s.Visibility), Light: igbytes.Narrow(s.Sun), Turn: s.Turn,
	}
	if sky != h.sent.sky || !now.Before(h.sent.skyDue) {
		h.sent.sky, h.sent.skyDue = sky, now.Add(skyEvery)
		h.send(wire.TypeTimeOfDay, wire.Fixed, &h.sent.sky)
	}
}

func (h *Host) showViews(views []ig.View) {
	m := &h.sent.views
	m.Views = m.Views[:0]
	for i := range views {
		v := &views[i]
		m.Views = append(m.Views, wire.View{
			Channel: uint16(v.Channel), Offset: igbytes.Narrow(v.Offset),
			Attitude: [3]float32{float32(v.Yaw), float32(v.Pitch), float32(v.Roll)},
			Frustum:  [4]float32{float32(v.Left), float32(v.Right), float32(v.Top), float32(v.Bottom)},
		})
		o := h.sent.overlays[uint16(v.Channel)]
		if o == nil {
			o = new(sentOverlay)
			h.sent.overlays[uint16(v.Channel)] = o
		}
		o.frame = h.sent.frame
		h.showOverlay(uint16(v.Channel), o, v.Overlay)
	}
	for channel, o := range h.sent.overlays {
		if o.frame != h.sent.frame {
			h.showOverlay(channel, o, nil)
		}
	}
	if body, old := h.encode(m), h.sent.viewsItem; old == nil || !bytes.Equal(body, old.body) {
		h.post.drop(old)
		h.sent.viewsItem = h.keep(wire.TypeViews, 0, body)
	}
}

func (h *Host) showOverlay(channel uint16, o *sentOverlay, overlay *ig.Overlay) {
	// One that is still on its way is let through, or a long one that changed in every frame would never arrive.
	if overlay == o.overlay || o.item != nil && o.item.sent == 0 {
		return
	}
	h.post.drop(o.item)
	o.overlay, o.item = overlay, h.keep(wire.TypeOverlayCommand, 0, appendOverlay(nil, channel, overlay))
}

func narrow(m *ig.Motion) wire.Motion {
	return wire.Motion{
		At: m.Pos.Array(), Rotation: igbytes.NarrowQuat(m.Rot),
		Velocity: igbytes.Narrow(m.Vel), Acceleration: igbytes.Narrow(m.Acc), Spin: igbytes.Narrow(m.Spin),
	}
}
