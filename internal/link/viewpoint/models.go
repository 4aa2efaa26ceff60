package viewpoint

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	maxJoints  = 255       // of a model, as in DIS
	maxFigures = 256 << 20 // bytes of all figures
	// patience is how long after part of a scene has come that news of an unknown model is no fault:
	// its CreateModel may be on the way.
	patience = 2 * time.Second
)

// model is one of the host's, at a channel.
type model struct {
	ig.Model
	hash    uint64 // of its CreateModel
	size    int    // of its figure, in bytes
	created uint32
	parts   []uint32

	shown  bool    // it has been placed in the fixed frame
	time   float64 // of that
	placed uint32

	flat *flatModel // it has been updated in the flat frame
}

type flatModel struct {
	at       wire.Point
	attitude [3]float32
	set      [32]uint32 // by bit of the change mask, the message that set the value
	follower
}

func (s *scene) find(id uint32) (int, bool) {
	return slices.BinarySearchFunc(s.models, ig.ID(id), func(m *model, id ig.ID) int { return cmp.Compare(m.ID, id) })
}

// create makes or replaces a model. It reports false if there is no room.
func (c *Channel) create(sequence uint32, m *wire.CreateModel, hash uint64, now time.Time) bool {
	s := &c.scene
	if id := ig.ID(m.ID); id == ig.None || id.Remote() {
		c.Fault("id", fmt.Sprintf("CreateModel %d: an id must be from 1 to 2147483647", m.ID))
		return true
	}
	i, found := s.find(m.ID)
	old := new(model)
	if found {
		old = s.models[i]
	}
	if !newer(sequence, max(old.created, s.removed.get(m.ID))) {
		return true
	}
	if found && hash == old.hash {
		old.created = sequence
		return true
	}
	if !found && len(s.models) == ig.MaxModels || s.size-old.size+len(m.Figure) > maxFigures {
		c.Fault("full", fmt.Sprintf("model %d is past the limit of %d models, or of 256 MiB of figures", m.ID, ig.MaxModels))
		return false
	}
	made := &model{hash: hash, size: len(m.Figure), created: sequence, parts: slices.Clone(m.Parts)}
	made.ID, made.Type, made.Name = ig.ID(m.ID), ig.Type(m.Type), igbytes.Text(m.Name)
	if len(m.Figure) > 0 {
		var err error
		if made.Figure, err = igbytes.Figure(m.Figure); err != nil {
			c.Fault("figure", fmt.Sprintf("model %d: %v; it is drawn by its type", m.ID, err))
		}
	}
	if n := igbytes.Moving(made.Figure); n > 0 {
		made.Levels = make([]float32, n)
	}
	// A vessel that sheds a stage must not blink if the datagram that places it anew is lost.
	if old.shown && old.flat == nil {
		made.Motion, made.Appearance, made.shown, made.time, made.placed = old.Motion, old.Appearance, true, old.time, old.placed
	}
	if s.size, s.busy = s.size-old.size+made.size, now; found {
		s.models[i] = made
	} else {
		s.models = slices.Insert(s.models, i, made)
	}
	return true
}

// known returns the model that a message is about, or nil.
func (c *Channel) known(t wire.Type, sequence, id uint32, now time.Time) *model {
	s := &c.scene
	if i, found := s.find(id); found {
		return s.models[i]
	}
	if sequence == 0 || s.removed.get(id) == 0 && now.Sub(s.busy) > patience {
		c.Fault("id", fmt.Sprintf("%v names model %d, which has not been created", t, id))
	}
	return nil
}

func (c *Channel) update(sequence uint32, batch *wire.UpdateModel, now time.Time) {
	for i := range batch.Models {
		u := &batch.Models[i]
		m := c.known(wire.TypeUpdateModel, sequence, u.ID, now)
		if m == nil || !newer(sequence, max(m.created, m.placed)) {
			continue
		}
		if m.flat == nil {
			m.flat, m.Joints = new(flatModel), nil
			for _, part := range m.parts[1:] {
				m.Joints = append(m.Joints, ig.Joint{Class: part &^ 31})
			}
		}
		if (u.Mask&^wire.AppearanceBit)>>(6*len(m.parts)) != 0 {
			c.Fault("id", fmt.Sprintf("UpdateModel moves a part that model %d lacks: it has %d", u.ID, len(m.parts)))
		}
		fresh := func(bit int) bool {
			if u.Mask>>bit&1 == 0 || !newer(sequence, m.flat.set[bit]) {
				return false
			}
			m.flat.set[bit] = sequence
			return true
		}
		for bit := range 6 * len(m.parts) {
			if fresh(bit) {
				m.set(bit/6, bit%6, u.Values[bit], &batch.Origin)
			}
		}
		if fresh(31) {
			m.Appearance = u.Appearance
		}
	}
}

// positionMetric, added to a part's class, makes its x a position between retracted and extended, as in DIS.
const positionMetric = 1

// set sets one of a part's x, y, z, azimuth, elevation and roll.
func (m *model) set(part, k int, value float32, origin *wire.Point) {
	switch {
	case part == 0 && k < 3:
		m.flat.at[k] = origin[k] + float64(value)
	case part == 0:
		m.flat.attitude[k-3] = value
	case k == 0 && m.parts[part]&31 == positionMetric:
		m.Joints[part-1].Position = float64(value)
	default:
		j := &m.Joints[part-1]
		*[...]*float64{&j.Offset.X, &j.Offset.Y, &j.Offset.Z, &j.Azimuth, &j.Elevation, &j.Roll}[k] = float64(value)
	}
}

func (c *Channel) place(sequence uint32, batch *wire.PlaceModels, now time.Time) {
	for i := range batch.Models {
		p := &batch.Models[i]
		m := c.known(wire.TypePlaceModels, sequence, p.ID, now)
		if m == nil || !newer(sequence, m.placed) {
			continue
		}
		m.Motion, m.Appearance, m.shown, m.time, m.placed, m.flat = widen(&p.Motion), p.Appearance, true, batch.Time, sequence, nil
		if len(p.Joints) > maxJoints {
			c.Fault("full", fmt.Sprintf("model %d has more than %d joints", p.ID, maxJoints))
		}
		m.Joints = m.Joints[:0]
		for _, j := range p.Joints[:min(len(p.Joints), maxJoints)] {
			m.Joints = append(m.Joints, ig.Joint{
				Class: j.Class, Offset: igbytes.Widen([3]float32(j.Values[:3])), Position: float64(j.Position),
				Azimuth: float64(j.Values[3]), Elevation: float64(j.Values[4]), Roll: float64(j.Values[5]),
			})
		}
		if len(p.Levels) == len(m.Levels) { // or else they are another figure's, which is on its way or just gone
			copy(m.Levels, p.Levels)
		}
	}
}

func (c *Channel) remove(sequence, id uint32, now time.Time) {
	s := &c.scene
	if m := c.known(wire.TypeRemoveModel, sequence, id, now); m != nil && newer(sequence, m.created) {
		i, _ := s.find(id)
		s.models, s.size = slices.Delete(s.models, i, i+1), s.size-m.size
	}
	s.removed.set(id, max(sequence, s.removed.get(id)))
}

// muster removes the models that a roster leaves out.
func (s *scene) muster(sequence uint32, r *wire.Roster) {
	from, _ := s.find(r.First)
	to, found := s.find(r.Last)
	if found {
		to++
	}
	kept := slices.DeleteFunc(s.models[from:to], func(m *model) bool {
		if _, listed := slices.BinarySearch(r.IDs, uint32(m.ID)); listed || !newer(sequence, m.created) {
			return false
		}
		s.size -= m.size
		s.removed.set(uint32(m.ID), sequence)
		return true
	})
	s.models = slices.Delete(s.models, from+len(kept), to)
}
