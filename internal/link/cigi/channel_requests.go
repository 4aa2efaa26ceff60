package cigi

import (
	"fmt"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// maxRequests bounds those that await the next frame, and the periodic ones with them.
const maxRequests = 1024

// request is one of the three kinds, until it has been answered for the last time.
type request struct {
	id           uint16
	period, wait uint8
	packet       wire.Packet
	ignore       ig.ID
}

func (r *request) ofHeight() bool {
	_, ok := r.packet.(*wire.HeightRequest)
	return ok
}

// applyRequest takes a packet if it is a request. It replaces one with the same id, which is how a
// host ends a periodic one.
func (c *Channel) applyRequest(p wire.Packet) bool {
	var r request
	switch p := p.(type) {
	case *wire.HeightRequest:
		r = request{id: p.Request, period: p.Period, packet: new(*p)}
	case *wire.VectorRequest:
		r = request{id: p.Request, period: p.Period, packet: new(*p)}
	case *wire.SegmentRequest:
		if r = (request{id: p.Request, period: p.Period, packet: new(*p)}); c.ignore.Request == p.Request {
			r.ignore = ig.ID(c.ignore.ID)
		}
		c.ignore = wire.Ignore{}
	default:
		return false
	}
	if i := slices.IndexFunc(c.requests, func(old request) bool { return old.id == r.id && old.ofHeight() == r.ofHeight() }); i >= 0 {
		c.requests[i] = r
	} else if len(c.requests) < maxRequests {
		c.requests = append(c.requests, r)
	} else {
		c.Fault(faultFull, fmt.Sprintf("more than %d requests", maxRequests))
	}
	return true
}

// sendResponses answers the requests that are due, from the frame that was last shown.
func (c *Channel) sendResponses() {
	if len(c.requests) == 0 && c.respond == nil {
		return
	}
	if c.shown.IsZero() {
		if c.gantry { // its world is on the way
			return
		}
		if c.scene.World = c.foreignWorld(); c.scene.World == nil {
			return
		}
	}
	c.land(time.Now())
	// Long rays over new ground are slow. Those that half a frame has no time for go first in the next.
	kept, deadline := c.requests[:0], time.Now().Add(time.Second/time.Duration(2*c.rate))
	for i, r := range c.requests {
		if i > 0 && time.Now().After(deadline) {
			c.requests = slices.Concat(c.requests[i:], kept)
			return
		}
		if r.wait > 1 {
			r.wait--
			kept = append(kept, r)
			continue
		}
		if c.flight != nil && !r.ofHeight() {
			kept = append(kept, r)
			continue
		}
		var ok bool
		switch p := r.packet.(type) {
		case *wire.HeightRequest:
			ok = c.answerHeight(p)
		case *wire.SegmentRequest:
			ok = c.answerSegment(p, r.ignore)
		case *wire.VectorRequest:
			ok = c.answerVector(p)
		}
		if !r.ofHeight() {
			c.land(deadline)
		}
		// A periodic request ends with its entity.
		if r.wait = r.period; ok && r.period > 0 {
			kept = append(kept, r)
		}
	}
	clear(c.requests[len(kept):])
	c.requests = kept
}

// locate returns a point of a request in the fixed frame, with the axes that angles count from
// there, and the model that it is fixed to.
func (c *Channel) locate(at wire.Point, inEntity bool, number uint16) (p geom.Pose, model ig.ID, ok bool) {
	if !sound(at, inEntity) {
		c.Fault(faultValue, fmt.Sprintf("a request is at %g", at))
		return p, ig.None, false
	}
	if !inEntity {
		up := upAt(at)
		return geom.Pose{Pos: c.scene.World.Body.Place(up, at[2]), Rot: body.Horizon(up)}, ig.None, true
	}
	e := c.entities[number]
	if e == nil {
		c.Fault(faultEntity, fmt.Sprintf("a request is in the axes of entity %d, which does not exist", number))
		return p, ig.None, false
	}
	if e.pass == 0 { // it is newer than the frame
		c.pass = max(c.pass, 1)
		c.place(e, 0)
	}
	return geom.Pose{Pos: pose(e.motion).Point(vec(at)), Rot: e.motion.Rot}, e.id(), true
}

func (c *Channel) hostFrame() uint8 {
	if c.control.Minor < 2 { // those bits had other uses
		return 0
	}
	return uint8(c.control.Frame & 15)
}

func (c *Channel) answerHeight(p *wire.HeightRequest) bool {
	answer := wire.HeightExtended{Request: p.Request, Frame: c.hostFrame()}
	var at geom.Pose
	if at, _, answer.Valid = c.locate(p.At, p.InEntity, p.Entity); answer.Valid {
		b := c.scene.World.Body
		point, up := geodetic(b, at.Pos)
		answer.HOT = b.Terrain.Height(up)
		if answer.HAT = point[2] - answer.HOT; p.Kind == wire.Extended {
			answer.Azimuth, answer.Elevation = bearing(body.Horizon(up).Unrotate(slope(b, up)))
		}
	}
	plain := wire.HeightResponse{Request: p.Request, Valid: answer.Valid, Frame: answer.Frame, Height: answer.HAT}
	switch p.Kind {
	case wire.Extended:
		put(&c.end, answer)
	case wire.HOT:
		plain.OfTerrain, plain.Height = true, answer.HOT
		fallthrough
	default:
		put(&c.end, plain)
	}
	return answer.Valid
}

// answerSegment passes through the entity that the segment starts from. If it meets the one that it
// ends on, that is visible.
func (c *Channel) answerSegment(p *wire.SegmentRequest, ignore ig.ID) bool {
	target := p.Entity
	if p.ToEntityValid {
		target = p.ToEntity
	}
	from, source, fromOK := c.locate(p.From, p.FromInEntity, p.Entity)
	to, destination, toOK := c.locate(p.To, p.ToInEntity, target)
	if !fromOK || !toOK {
		c.answerSight(p.Request, ig.Hit{}, false, p.Extended, p.AnswerInEntity)
		return false
	}
	c.cast(ig.Ray{From: from.Pos, To: to.Pos, Ignore: max(ignore, source)}, func(hit ig.Hit) {
		c.answerSight(p.Request, hit, !hit.Hit || destination != ig.None && hit.Model == destination, p.Extended, p.AnswerInEntity)
	})
	return true
}

func (c *Channel) answerVector(p *wire.VectorRequest) bool {
	from, source, ok := c.locate(p.From, p.FromInEntity, p.Entity)
	near, far := float64(p.MinRange), min(float64(p.MaxRange), maxDistance)
	if ok && (near < 0 || far < near) {
		c.Fault(faultValue, fmt.Sprintf("a request for ranges from %g to %g m", near, far))
		ok = false
	}
	if !ok {
		c.answerSight(p.Request, ig.Hit{}, false, p.Extended, p.AnswerInEntity)
		return false
	}
	way := from.Rot.Rotate(direction(radians(p.Azimuth), radians(p.Elevation)))
	c.cast(ig.Ray{From: from.Pos.Along(way, near), To: from.Pos.Along(way, far), Ignore: source}, func(hit ig.Hit) {
		hit.Range += near
		c.answerSight(p.Request, hit, false, p.Extended, p.AnswerInEntity)
	})
	return true
}

// cast follows a ray on a goroutine of its own, since one alone can take a second. There is one at a
// time, and land passes its hit to respond.
func (c *Channel) cast(ray ig.Ray, respond func(ig.Hit)) {
	flight, shown, b := make(chan ig.Hit, 1), !c.shown.IsZero(), c.scene.World.Body
	c.flight, c.respond = flight, respond
	go func() {
		if shown {
			flight <- c.screen.Cast(ray)
			return
		}
		// A host may ask before it has given the screen anywhere to look from.
		distance, normal, hit := b.Cast(ray.From, ray.To)
		flight <- ig.Hit{Hit: hit, Range: distance, Normal: normal, At: ray.From.Along(ray.To.Sub(ray.From).Unit(), distance)}
	}()
}

// land responds for the ray that is being cast, if it ends by the deadline.
func (c *Channel) land(deadline time.Time) {
	if c.flight == nil {
		return
	}
	var hit ig.Hit
	if len(c.flight) > 0 {
		hit = <-c.flight
	} else {
		select {
		case hit = <-c.flight:
		case <-time.After(time.Until(deadline)):
			return
		}
	}
	if c.respond != nil {
		c.respond(hit)
	}
	c.flight, c.respond = nil, nil
}

func (c *Channel) answerSight(id uint16, hit ig.Hit, visible, extended, inEntity bool) {
	answer := wire.SightExtended{Request: id, Valid: hit.Hit, RangeValid: hit.Hit, Visible: visible, Frame: c.hostFrame(), Count: 1}
	if hit.Hit {
		var up geom.Vec
		answer.At, up = geodetic(c.scene.World.Body, hit.At)
		answer.Azimuth, answer.Elevation = bearing(body.Horizon(up).Unrotate(hit.Normal))
		answer.Range, answer.Color[3] = hit.Range, opaque
	}
	if hit.Hit && hit.Model != ig.None {
		if i := slices.IndexFunc(c.list, func(e *entity) bool { return !e.gone && !e.effect() && e.id() == hit.Model }); i >= 0 {
			e := c.list[i]
			if answer.EntityValid, answer.Entity = true, e.Entity; inEntity {
				answer.At = pose(e.motion).Inverse().Point(hit.At).Array()
			}
		}
	}
	if extended {
		put(&c.end, answer)
		return
	}
	put(&c.end, wire.SightResponse{
		Request: id, Valid: answer.Valid, EntityValid: answer.EntityValid, Visible: visible,
		Frame: answer.Frame, Count: 1, Entity: answer.Entity, Range: answer.Range,
	})
}
