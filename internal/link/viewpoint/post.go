package viewpoint

import (
	"cmp"
	"maps"
	"slices"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// Pacing, of each lane.
const (
	laneRate  = 2 << 20  // bytes/s
	blindRate = 1 << 18  // bytes/s of repeats that no channel has asked for
	laneBurst = 48 << 10 // bytes

	reviewEvery = 40 * time.Millisecond
	resendAfter = 200 * time.Millisecond // while a channel has not acknowledged it
	repeatAfter = time.Second            // while no channel replies
	eventAfter  = 30 * time.Millisecond
	eventLife   = 500 * time.Millisecond
)

// item is a message that is sent until the channels have it.
type item struct {
	header wire.Header
	body   []byte
	has    uint64    // the channels that have acknowledged it
	sent   int       // times, in whole
	due    time.Time // of the next
	queued bool
	next   int       // piece, while it is queued
	until  time.Time // an event's end; zero for what lasts
	gone   bool
	model  *sentModel // that it creates
}

// hurry brings a repeat forward, for a channel that has just started.
func (it *item) hurry(now time.Time) {
	if it.until.IsZero() && it.sent > 0 && it.due.Sub(now) > resendAfter {
		it.due = now
	}
}

// lane is a paced queue. An item is in it at most once.
type lane struct {
	queue  []*item
	credit float64 // bytes
	filled time.Time
}

// post holds the items. Small and large ones have a lane each, so that a long railway on its way
// delays no effect. New items go before repeats.
type post struct {
	items        map[uint32]*item // by sequence number
	brief, bulky lane
	repeats      lane
	reviewAt     time.Time
	crowded      bool // there are more channels than can be listed
}

// keep sends a new message until it is replaced or dropped.
func (h *Host) keep(t wire.Type, flags wire.Flags, body []byte) *item {
	it := &item{header: h.number(t, flags|wire.WantAck), body: slices.Clone(body), queued: true}
	h.post.items[it.header.Sequence] = it
	l := &h.post.brief
	if t == wire.TypeWorld || t == wire.TypeCreateModel {
		l = &h.post.bulky
	}
	l.queue = append(l.queue, it)
	return it
}

// announce sends news of an event for a short while.
func (h *Host) announce(t wire.Type, flags wire.Flags, m wire.Message, now time.Time) {
	h.keep(t, flags, h.encode(m)).until = now.Add(eventLife)
}

// drop stops sending an item, which may be nil.
func (p *post) drop(it *item) {
	if it != nil {
		it.gone, it.body = true, nil
		delete(p.items, it.header.Sequence)
	}
}

// lacking counts what a channel has yet to acknowledge.
func (p *post) lacking(bit uint64) (n int) {
	for _, it := range p.items {
		if it.has&bit == 0 && it.until.IsZero() {
			n++
		}
	}
	return n
}

// blind reports whether there may be channels whose replies the host does not hear.
func (h *Host) blind() bool { return h.coupled() == 0 || h.post.crowded }

// review queues the repeats that are due, and ends old events.
func (h *Host) review(now time.Time) {
	p := &h.post
	if now.Before(p.reviewAt) {
		return
	}
	p.reviewAt = now.Add(reviewEvery)
	for _, l := range [...]*lane{&p.brief, &p.bulky, &p.repeats} {
		l.queue = slices.DeleteFunc(l.queue, func(it *item) bool { return it.gone })
	}
	all, blind, brief, repeats := h.coupled(), h.blind(), len(p.brief.queue), len(p.repeats.queue)
	for _, it := range p.items {
		event, had := !it.until.IsZero(), it.has&all == all
		switch {
		case event && (now.After(it.until) || had && (!blind || it.sent >= leastTries) && it.sent > 0):
			p.drop(it)
		case it.queued || now.Before(it.due) || had && !blind:
		case event:
			it.queued, p.brief.queue = true, append(p.brief.queue, it)
		default:
			it.queued, p.repeats.queue = true, append(p.repeats.queue, it)
		}
	}
	slices.SortFunc(p.brief.queue[brief:], bySequence)
	slices.SortFunc(p.repeats.queue[repeats:], bySequence)
}

func bySequence(a, b *item) int { return cmp.Compare(a.header.Sequence, b.header.Sequence) }

// pump sends what the lanes' pace allows.
func (h *Host) pump(now time.Time) {
	wait, rate := resendAfter, float64(laneRate)
	if h.coupled() == 0 {
		wait, rate = repeatAfter, blindRate
	}
	h.drain(&h.post.brief, laneRate, wait, now)
	h.drain(&h.post.bulky, laneRate, wait, now)
	h.drain(&h.post.repeats, rate, wait, now)
}

func (h *Host) drain(l *lane, rate float64, wait time.Duration, now time.Time) {
	l.credit, l.filled = min(l.credit+now.Sub(l.filled).Seconds()*rate, laneBurst), now
	done := 0
	for l.credit > 0 && done < len(l.queue) {
		it := l.queue[done]
		if !it.gone {
			l.credit -= float64(h.putPiece(it.header, it.body, it.next))
			if it.next++; it.next < pieces(it.body) {
				continue
			}
			it.sent, it.next, it.queued, it.due = it.sent+1, 0, false, now.Add(wait)
			if !it.until.IsZero() {
				it.due = now.Add(eventAfter)
			}
			if it.model != nil {
				it.model.due = time.Time{} // a channel draws no model until it has been placed
			}
		}
		done++
	}
	l.queue = slices.Delete(l.queue, 0, done)
}

// renumber makes new messages of all that lasts, and forgets events.
func (h *Host) renumber() {
	old := slices.SortedFunc(maps.Values(h.post.items), bySequence)
	h.post = post{items: map[uint32]*item{}}
	for _, it := range old {
		if it.until.IsZero() {
			*it = item{header: h.number(it.header.Type, it.header.Flags), body: it.body, model: it.model, queued: true}
			h.post.items[it.header.Sequence], h.post.bulky.queue = it, append(h.post.bulky.queue, it)
		}
	}
}
