package viewpoint

import (
	"fmt"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// A ray over new ground takes milliseconds, so questions are answered beside the frames, not between them.
const (
	maxWaiting = 1 << 16               // questions
	turnTime   = 10 * time.Millisecond // after which a request lets the next have a turn
	staleAfter = askTries * askAfter   // by when a host has given up on a question
)

// question is of any kind. A repeat equals the first.
type question struct {
	reply wire.Type
	fixed wire.Flags
	wire.Question
	azimuth, elevation float32
	from, to           wire.Point
	ignore             uint32
}

// request is what is left to answer of one message.
type request struct {
	wire.Header
	questions []question
	flat      flat
	life      uint16
	heard     time.Time
}

// backlog is the requests that wait, in turn.
type backlog struct {
	requests []request
	waiting  map[question]bool
	wake     chan struct{}
}

// inquire queues the questions of a message that are for this channel, and are not waiting already.
func (c *Channel) inquire(h wire.Header, m wire.Message, now time.Time) {
	b, r := &c.backlog, request{Header: h, flat: c.scene.flat, life: c.self.Life, heard: now}
	add := func(q question) {
		switch q.fixed = h.Flags & wire.Fixed; {
		case !c.addressed(q.Channel) || b.waiting[q]:
		case len(b.waiting) == maxWaiting:
			c.Fault("full", "too many questions wait for their answers")
		default:
			b.waiting[q], r.questions = true, append(r.questions, q)
		}
	}
	switch m := m.(type) {
	case *wire.LosRequest:
		for _, p := range m.Pixels {
			add(question{reply: wire.TypeLaserRange, Question: p.Question, azimuth: p.Azimuth, elevation: p.Elevation})
		}
	case *wire.SightRequest:
		for _, ray := range m.Rays {
			add(question{reply: wire.TypeSightReply, Question: ray.Question, from: ray.From, to: ray.To, ignore: ray.Ignore})
		}
	case *wire.TerrainRequest:
		for _, spot := range m.Spots {
			add(question{reply: wire.TypeTerrainReply, Question: spot.Question, from: spot.At})
		}
	}
	if len(r.questions) > 0 {
		b.requests = append(b.requests, r)
		select {
		case b.wake <- struct{}{}:
		default:
		}
	}
}

// answer works through the backlog until done is closed.
func (c *Channel) answer(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
		}
		if !c.takeTurn() {
			select {
			case <-done:
			case <-c.backlog.wake:
			}
		}
	}
}

// takeTurn answers some of the first request, and reports false if there is none.
func (c *Channel) takeTurn() bool {
	b := &c.backlog
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(b.requests) == 0 {
		return false
	}
	r := b.requests[0]
	b.requests[0], b.requests = request{}, b.requests[1:]
	settled := len(r.questions)
	switch {
	case r.life != c.self.Life: // they were about another scene
	case time.Since(r.heard) > staleAfter:
		c.Fault("dropped", fmt.Sprintf("%d questions had waited for %v", settled, staleAfter))
	default:
		sender := c.self
		c.mu.Unlock()
		var reply wire.Message
		reply, settled = r.work(c.Screen, sender)
		c.mu.Lock()
		if q := r.questions[0]; r.life == c.self.Life {
			c.put(wire.Header{Type: q.reply, Flags: q.fixed, Sequence: r.Sequence, Session: r.Session}, c.encode(reply))
			c.flush()
		}
	}
	for _, q := range r.questions[:settled] {
		delete(b.waiting, q)
	}
	if r.questions = r.questions[settled:]; len(r.questions) > 0 {
		b.requests = append(b.requests, r)
	}
	return true
}

// work answers the first n questions: as many as fit in one turn and one reply.
func (r *request) work(screen ig.Screen, sender wire.Sender) (reply wire.Message, n int) {
	var ranges []wire.Range
	var heights []wire.Height
	for end := time.Now().Add(turnTime); n < min(len(r.questions), wire.MaxQuestions) && (n == 0 || time.Now().Before(end)); n++ {
		switch q := &r.questions[n]; q.reply {
		case wire.TypeLaserRange:
			pixel := ig.Pixel{Channel: int(sender.Channel), Azimuth: float64(q.azimuth), Elevation: float64(q.elevation)}
			ranges = append(ranges, r.rangeOf(q, screen.Laser(pixel)))
		case wire.TypeSightReply:
			ray := ig.Ray{From: r.flat.point(q.fixed, q.from), To: r.flat.point(q.fixed, q.to), Ignore: ig.ID(q.ignore)}
			ranges = append(ranges, r.rangeOf(q, screen.Cast(ray)))
		default:
			height, normal := ground(r.flat.body, r.flat.point(q.fixed, q.from))
			if q.fixed == 0 {
				normal = r.flat.direction(q.from, normal)
			}
			heights = append(heights, wire.Height{ID: q.ID, Height: height, Normal: igbytes.Narrow(normal)})
		}
	}
	if heights != nil {
		return &wire.TerrainReply{Sender: sender, Heights: heights}, n
	}
	return &wire.Ranges{Sender: sender, Ranges: ranges}, n
}

// rangeOf gives a hit in the frame of its question.
func (r *request) rangeOf(q *question, hit ig.Hit) wire.Range {
	if !hit.Hit {
		return wire.Range{ID: q.ID}
	}
	at, normal := wire.Point(hit.At.Array()), hit.Normal
	if q.fixed == 0 {
		at = r.flat.locate(hit.At)
		normal = r.flat.direction(at, normal)
	}
	return wire.Range{ID: q.ID, Hit: 1, Distance: hit.Range, At: at, Normal: igbytes.Narrow(normal), Model: uint32(hit.Model)}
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
