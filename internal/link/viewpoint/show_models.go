package viewpoint

import (
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// A model that has stopped is placed once more soon, and then now and then, in case a datagram was lost.
const (
	settleAfter  = 100 * time.Millisecond
	refreshEvery = time.Second
	refreshRate  = 2000 // models/s at most, so that a large scene stretches refreshEvery
	maxRefreshes = 256  // in a frame
)

type sentModel struct {
	kind   ig.Type
	name   string
	figure *ig.Figure
	create *item
	placed wire.Placement
	due    time.Time // of its next placement, changed or not
	frame  uint64    // the last that had it
}

// createModels tells of the models that have come, changed shape or gone.
func (h *Host) createModels(models []ig.Model, now time.Time) {
	seen := 0
	for i := range models {
		m := &models[i]
		if m.ID.Remote() || m.ID == ig.None {
			continue
		}
		s := h.sent.models[m.ID]
		if s == nil {
			s = new(sentModel)
			h.sent.models[m.ID] = s
		}
		if s.frame == h.sent.frame {
			continue
		}
		s.frame = h.sent.frame
		seen++
		if s.create != nil && s.kind == m.Type && s.name == m.Name && s.figure == m.Figure {
			continue
		}
		create := wire.CreateModel{ID: uint32(m.ID), Type: wire.EntityType(m.Type), Parts: []uint32{0}, Name: []byte(m.Name)}
		if m.Figure != nil {
			create.Figure = igbytes.AppendFigure(nil, m.Figure)
		}
		h.post.drop(s.create)
		s.kind, s.name, s.figure, s.create = m.Type, m.Name, m.Figure, h.keep(wire.TypeCreateModel, 0, h.encode(&create))
		s.create.model = s
	}
	if seen == len(h.sent.models) {
		return
	}
	for id, s := range h.sent.models {
		if s.frame != h.sent.frame {
			h.post.drop(s.create)
			delete(h.sent.models, id)
			h.announce(wire.TypeRemoveModel, 0, &wire.RemoveModel{ID: uint32(id)}, now)
		}
	}
}

// placeModels sends the state of each model that has changed, as many to a message as fit.
func (h *Host) placeModels(scene *ig.Scene, now time.Time) {
	batch := &h.sent.place
	batch.Time, batch.Models = scene.Time, batch.Models[:0]
	size, refreshes := wire.PlaceModelsSize, 0
	rest := max(refreshEvery, time.Duration(len(h.sent.models))*time.Second/refreshRate)
	for i := range scene.Models {
		m := &scene.Models[i]
		s := h.sent.models[m.ID]
		if s == nil {
			continue
		}
		moving := scene.Time != h.sent.time && (!m.Vel.IsZero() || !m.Acc.IsZero() || !m.Spin.IsZero())
		switch changed := s.take(m); {
		case s.create.sent == 0 && s.due.IsZero():
			continue // no channel has heard of it yet
		case changed || moving || s.due.IsZero():
			s.due = now.Add(settleAfter)
		case now.Before(s.due) || refreshes == maxRefreshes:
			continue
		default:
			s.due = now.Add(rest)
			refreshes++
		}
		if size += s.placed.Size(); size > wire.MaxBody && len(batch.Models) > 0 {
			h.send(wire.TypePlaceModels, wire.Fixed, batch)
			batch.Models, size = batch.Models[:0], wire.PlaceModelsSize+s.placed.Size()
		}
		batch.Models = append(batch.Models, s.placed)
	}
	if len(batch.Models) > 0 {
		h.send(wire.TypePlaceModels, wire.Fixed, batch)
	}
}

// take notes a model's state, and reports whether it differs from the last.
func (s *sentModel) take(m *ig.Model) (changed bool) {
	p, motion := &s.placed, narrow(&m.Motion)
	joints := m.Joints[:min(len(m.Joints), maxJoints)]
	changed = motion != p.Motion || m.Appearance != p.Appearance || len(joints) != len(p.Joints) || !slices.Equal(m.Levels, p.Levels)
	p.ID, p.Appearance, p.Motion = uint32(m.ID), m.Appearance, motion
	p.Levels = append(p.Levels[:0], m.Levels...)
	p.Joints = slices.Grow(p.Joints[:0], len(joints))[:len(joints)]
	for i, j := range joints {
		joint := wire.Joint{Class: j.Class, Position: float32(j.Position), Values: [6]float32{
			float32(j.Offset.X), float32(j.Offset.Y), float32(j.Offset.Z), float32(j.Azimuth), float32(j.Elevation), float32(j.Roll),
		}}
		changed, p.Joints[i] = changed || joint != p.Joints[i], joint
	}
	return changed
}

// sendRoster lists the models, so that a channel that missed a RemoveModel keeps no ghost.
func (h *Host) sendRoster() {
	ids := h.sent.ids[:0]
	for id := range h.sent.models {
		ids = append(ids, uint32(id))
	}
	slices.Sort(ids)
	h.sent.ids = ids
	first := uint32(0)
	for ; len(ids) > wire.MaxRoster; ids = ids[wire.MaxRoster:] {
		last := ids[wire.MaxRoster-1]
		h.send(wire.TypeRoster, 0, &wire.Roster{First: first, Last: last, IDs: ids[:wire.MaxRoster]})
		first = last + 1
	}
	h.send(wire.TypeRoster, 0, &wire.Roster{First: first, Last: math.MaxUint32, IDs: ids})
}
