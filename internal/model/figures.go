package model

import (
	"hash/maphash"
	"maps"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
)

const (
	// A vessel that stages should not blink, so so many pieces may be drawn at once in each spell.
	// The rest wait for the loader.
	piecesAtOnce = 150
	spell        = 100 * time.Millisecond
	forgetAfter  = 10 * time.Second
	maxFigures   = 2 * ig.MaxModels
)

// figures remembers the looks of vessels. Those that are built alike, as a train's wagons are, share one.
type figures struct {
	seed      maphash.Seed
	byPointer map[*ig.Figure]*sighting
	byContent map[uint64]*slot
	spellEnds time.Time
	spent     int // pieces in this spell
	sweepAt   time.Time
}

type sighting struct {
	*slot
	last time.Time
}

func newFigures() figures {
	return figures{seed: maphash.MakeSeed(), byPointer: map[*ig.Figure]*sighting{}, byContent: map[uint64]*slot{}}
}

// figure returns a vessel's look, or nil.
func (l *Library) figure(f *ig.Figure) *Look {
	now, s := time.Now(), l.byPointer[f]
	if s != nil {
		s.last = now
	}
	if now.After(l.sweepAt) {
		l.sweep(now)
	}
	if s == nil {
		if len(l.byPointer) >= maxFigures || len(f.Pieces) == 0 {
			return nil
		}
		s = &sighting{l.slotFor(f), now}
		l.byPointer[f] = s
	}
	if s.begun {
		return s.look
	}
	if now.After(l.spellEnds) {
		l.spellEnds, l.spent = now.Add(spell), 0
	}
	if l.spent+len(f.Pieces) > piecesAtOnce {
		l.later(s.slot, "a vessel", func() (*mesh.Mesh, error) { return shape.Figure(f) })
		return nil
	}
	l.spent += len(f.Pieces)
	m, err := shape.Figure(f)
	l.fill(s.slot, "a vessel", newLook(m), err)
	return s.look
}

func (l *Library) slotFor(f *ig.Figure) *slot {
	var h maphash.Hash
	h.SetSeed(l.seed)
	for i := range f.Pieces {
		maphash.WriteComparable(&h, f.Pieces[i])
	}
	key := h.Sum64()
	if l.byContent[key] == nil {
		l.byContent[key] = &slot{}
	}
	return l.byContent[key]
}

// sweep forgets the figures that have not been seen for a while, and counts the memory afresh.
func (l *Library) sweep(now time.Time) {
	l.sweepAt = now.Add(forgetAfter / 2)
	maps.DeleteFunc(l.byPointer, func(_ *ig.Figure, s *sighting) bool { return now.Sub(s.last) > forgetAfter })
	used := map[*slot]bool{}
	for _, s := range l.byPointer {
		used[s.slot] = true
	}
	maps.DeleteFunc(l.byContent, func(_ uint64, at *slot) bool { return !used[at] })
	l.memory = 0
	for at := range used {
		l.memory += at.bytes
	}
	for _, at := range l.sources {
		l.memory += at.bytes
	}
}
