package cigi

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

const (
	// frameBudget is the most bytes of entities in a frame. The next frame goes on from there.
	frameBudget = 96 << 10
	// burials is how many unused numbers are declared destroyed again in each frame, at most.
	burials = 8
	// effectLife is how long an effect's entity lasts.
	effectLife = 10 * time.Second
	opaque     = 255
)

// builtin are the tables for Gantry's own channels, whatever the user has set for others.
var builtin tables

func (h *Host) tablesFor(g *generator) *tables {
	if g.gantry {
		return &builtin
	}
	return &h.tables
}

// sendEntities sends the models and effects, and returns the pose that it gave the ownship.
func (h *Host) sendEntities(g *generator, lead float64, now time.Time) geom.Pose {
	s := &h.scene.Scene
	// Views need an entity 0. With no platform, it is the eye itself, and cannot be seen.
	own := &ig.Model{Motion: s.Eye}
	for i := range s.Models {
		if m := &s.Models[i]; m.ID == s.Own && m.ID != ig.None {
			own = m
		} else if e := g.entities[m.ID]; e != nil && e.number != 0 {
			e.seen = g.frame
		}
	}
	for id, e := range g.entities {
		if e.seen != g.frame && (id != own.ID || e.number != 0) {
			delete(g.entities, id)
			g.release(e.number, now)
		}
	}
	if g.entities[own.ID] == nil {
		g.entities[own.ID], g.owners[0] = new(sentEntity), own.ID
	}
	h.sendEntity(g, g.entities[own.ID], own, lead, now)
	h.sendEffects(g, now)
	h.sendGraves(g, now)
	for range s.Models {
		if h.out.sent >= frameBudget {
			break
		}
		g.cursor %= len(s.Models)
		m := &s.Models[g.cursor]
		if g.cursor++; m.ID == own.ID || m.ID == ig.None {
			continue
		}
		e := g.entities[m.ID]
		if e == nil {
			pinned, _ := h.tables.pinned(m)
			number := g.take(m.ID, pinned, now)
			if number == 0 {
				h.Fault(faultFull, "no entity number is free")
				break
			}
			e = &sentEntity{number: number}
			g.entities[m.ID] = e
		}
		h.sendEntity(g, e, m, lead, now)
	}
	return pose(ahead(own.Motion, lead))
}

func (h *Host) sendEntity(g *generator, e *sentEntity, m *ig.Model, lead float64, now time.Time) {
	at := ahead(m.Motion, lead)
	control := wire.EntityControl{Entity: e.number, State: wire.Active, Alpha: opaque, Extrapolate: !h.synchronous, Type: h.tablesFor(g).typeOf(m.Type)}
	if m.ID == ig.None {
		control.Alpha = 0
	}
	var up geom.Vec
	control.At, up = geodetic(h.scene.World.Body, at.Pos)
	control.Roll, control.Pitch, control.Yaw = angles(body.Horizon(up).Inverse().Mul(at.Rot))
	if !sound(control.At, false) || control.Pitch*0 != 0 {
		h.Fault(faultValue, fmt.Sprintf("model %d is nowhere", m.ID))
		return
	}
	changed := control != e.control
	e.control = control
	if g.gantry {
		h.sendModel(g, e, m, changed, now)
	} else {
		h.sendParts(g, e, m, changed, now)
	}
}

// sendParts sends an entity and its joints in CIGI's own packets: a short one for a joint that moves
// in one or two ways, and a whole one otherwise and at each refresh.
func (h *Host) sendParts(g *generator, e *sentEntity, m *ig.Model, changed bool, now time.Time) {
	for i := range e.parts {
		e.parts[i].present = false
	}
	for _, j := range m.Joints {
		i := slices.IndexFunc(e.parts, func(p sentPart) bool { return p.class == j.Class })
		if i < 0 && len(e.parts) < math.MaxUint8 {
			i, e.parts, e.epoch = len(e.parts), append(e.parts, sentPart{class: j.Class}), 0
		}
		if i >= 0 {
			changed = e.parts[i].set(jointValues(j)) || changed
			e.parts[i].present = true
		}
	}
	// A generator keeps a part where it was last put, so one that has left the model goes back to rest.
	for i := range e.parts {
		if p := &e.parts[i]; !p.present {
			changed = p.set(wire.Freedoms{}) || changed
		}
	}
	send, whole := e.due(g, changed, now)
	if !send {
		return
	}
	put(&h.end, e.control)
	for i := range e.parts {
		p := &e.parts[i]
		number, ok := h.tables.partOf(p.class)
		short := wire.ShortPart{Entity: e.number, Part: [2]uint8{number, number}, Shown: [2]bool{true, true}}
		count := 0
		for k, value := range p.values {
			if p.pending>>k&1 != 0 {
				short.Select[count%2], short.Value[count%2] = wire.Select(k), value
				count++
			}
		}
		switch {
		case !ok:
		case whole || count > 2:
			put(&h.end, wire.Part{Entity: e.number, Part: number, Shown: true, Enabled: wire.All, Values: p.values})
		case count > 0:
			put(&h.end, short)
		}
		if whole || e.left == 0 {
			p.pending = 0
		}
	}
}

// sendGraves declares entities destroyed: at once, and then for as long as their numbers are unused,
// since a generator that missed it would draw them for ever.
func (h *Host) sendGraves(g *generator, now time.Time) {
	bury := func(grave *grave) {
		put(&h.end, wire.EntityControl{Entity: grave.number, State: wire.Destroyed})
		grave.told, grave.again = grave.told+1, now.Add(refresh)
	}
	for i := range g.graves {
		if grave := &g.graves[i]; grave.told < repeats && h.out.sent < frameBudget/2 {
			bury(grave)
		}
	}
	for range min(burials, len(g.graves)) {
		if g.sweep = (g.sweep + 1) % len(g.graves); now.After(g.graves[g.sweep].again) {
			bury(&g.graves[g.sweep])
		}
	}
}

func (h *Host) beginEffect(g *generator, e ig.Effect, now time.Time) {
	if _, ok := h.tablesFor(g).effectOf(e.Index); !ok || !e.At.Finite() {
		h.Fault(faultValue, fmt.Sprintf("effect %d has no entity type, or no place", e.Index))
		return
	}
	if len(g.effects) == ig.MaxEffects {
		g.release(g.effects[0].number, now)
		g.effects = slices.Delete(g.effects, 0, 1)
	}
	if number := g.take(ig.None, 0, now); number != 0 {
		g.serial++
		g.effects = append(g.effects, sentEffect{Effect: e, number: number, serial: g.serial, began: now})
	}
}

// sendEffects makes an entity of each new effect. It is not refreshed, or a generator that started
// late would play it late.
func (h *Host) sendEffects(g *generator, now time.Time) {
	for len(g.effects) > 0 && now.Sub(g.effects[0].began) > effectLife {
		g.release(g.effects[0].number, now)
		g.effects = slices.Delete(g.effects, 0, 1)
	}
	for i := range g.effects {
		e := &g.effects[i]
		if e.frames >= 2*repeats || now.Sub(e.began) > refresh {
			continue
		}
		control := wire.EntityControl{Entity: e.number, State: wire.Active, Alpha: opaque, Animation: wire.Continue}
		if e.frames++; e.frames == 1 {
			control.Animation = wire.Play
		}
		control.Type, _ = h.tablesFor(g).effectOf(e.Index)
		control.At, _ = geodetic(h.scene.World.Body, e.At)
		if put(&h.end, control); g.gantry {
			id := ig.ID(e.serial) &^ ig.RemoteIDs
			if e.Remote {
				id |= ig.RemoteIDs
			}
			join(&h.end, wire.Model{Entity: e.number, ID: uint32(id), Size: float32(e.Size)})
		}
	}
}
