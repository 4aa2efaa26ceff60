package cigi

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

const (
	maxQuestions = 4096 // that await an answer
	batch        = 256  // in a frame, and of one call at a time
	askAgain     = 100 * time.Millisecond
	patience     = 2 * time.Second // with no answer to any of a call's questions
	laserRange   = 100e3           // m
	// A ray that ends on the model that it should ignore is sent again from passStep metres further on.
	passStep  = 1
	maxPasses = 16
)

var errNoGround = errors.New("the image generator has no terrain there")

type questionKind uint8

const (
	castQuestion questionKind = iota
	laserQuestion
	groundQuestion
)

// question is a request that awaits its response. A point on the ground is its ray's start.
type question struct {
	kind   questionKind
	ray    ig.Ray
	pixel  ig.Pixel
	passed float64 // m of the ray that lie behind the model that it ignores
	passes int

	id        uint16
	generator *generator
	body      *body.Body // that it was asked about; nil until it is sent
	sent      time.Time
	responses int     // so far, of the several that one request may get
	beyond    float64 // the range of the furthest of them that is to be ignored

	hit    ig.Hit
	height float64
	err    error
	done   chan struct{}
}

// Cast implements ig.Generator, with LOS Segment Requests.
func (h *Host) Cast(ctx context.Context, rays []ig.Ray) ([]ig.Hit, error) {
	for _, r := range rays {
		if !(r.From.Len() <= maxDistance && r.To.Len() <= maxDistance) {
			return nil, errors.New("a ray's ends must be finite, and within 1e12 m")
		}
	}
	return ask(ctx, h, rays, func(r ig.Ray) question { return question{kind: castQuestion, ray: r} }, func(q *question) ig.Hit { return q.hit })
}

// Laser implements ig.Generator, with LOS Vector Requests in the ownship's axes.
func (h *Host) Laser(ctx context.Context, pixels []ig.Pixel) ([]ig.Hit, error) {
	for _, p := range pixels {
		if (p.Azimuth+p.Elevation)*0 != 0 {
			return nil, errors.New("a pixel's angles must be finite")
		}
	}
	return ask(ctx, h, pixels, func(p ig.Pixel) question { return question{kind: laserQuestion, pixel: p} }, func(q *question) ig.Hit { return q.hit })
}

// Ground implements ig.Generator, with HAT/HOT Requests.
func (h *Host) Ground(ctx context.Context, points []geom.Vec) ([]float64, error) {
	for _, p := range points {
		if !(p.Len() <= maxDistance) {
			return nil, errors.New("a point must be finite, and within 1e12 m")
		}
	}
	return ask(ctx, h, points, func(p geom.Vec) question { return question{kind: groundQuestion, ray: ig.Ray{From: p}} },
		func(q *question) float64 { return q.height })
}

func ask[In, Out any](ctx context.Context, h *Host, items []In, pose func(In) question, answer func(*question) Out) ([]Out, error) {
	answers := make([]Out, 0, len(items))
	for len(answers) < len(items) {
		questions := make([]question, min(batch, len(items)-len(answers)))
		for i := range questions {
			questions[i] = pose(items[len(answers)+i])
		}
		if err := h.await(ctx, questions); err != nil {
			return nil, err
		}
		for i := range questions {
			answers = append(answers, answer(&questions[i]))
		}
	}
	return answers, nil
}

func (h *Host) await(ctx context.Context, questions []question) error {
	done := make(chan struct{}, len(questions))
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for i := range questions {
			if q := &questions[i]; h.questions[q.id] == q {
				delete(h.questions, q.id)
			}
		}
	}()
	if err := h.enqueue(questions, done); err != nil {
		return err
	}
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for range questions {
		select {
		case <-done:
			timeout.Reset(patience)
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout.C:
			err := fmt.Errorf("the image generator did not answer within %v", patience)
			h.Fault(faultTimeout, err.Error())
			return err
		}
	}
	for i := range questions {
		if err := questions[i].err; err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) enqueue(questions []question, done chan struct{}) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.questions)+len(questions) > maxQuestions {
		return fmt.Errorf("%d questions are waiting for the image generators already", len(h.questions))
	}
	now := time.Now()
	for i := range questions {
		q := &questions[i]
		// Any generator can follow any view's ray, but the view's own is best.
		for _, g := range h.generators {
			if g.operating(now) && !h.stopped && (q.generator == nil || q.kind == laserQuestion && g.gantry && g.channel == q.pixel.Channel) {
				q.generator = g
			}
		}
		if q.done = done; q.generator == nil {
			return ig.ErrNoChannel
		}
		h.number(q)
	}
	return nil
}

// number gives a question a request id of its own, and makes it due.
func (h *Host) number(q *question) {
	h.request++
	for h.questions[h.request] != nil {
		h.request++
	}
	q.id, q.sent, h.questions[h.request] = h.request, time.Time{}, q
}

func (h *Host) sendQuestions(g *generator, now time.Time) {
	b, count := h.scene.World.Body, 0
	for id, q := range h.questions {
		if q.generator != g || now.Sub(q.sent) < askAgain {
			continue
		}
		if count++; count > batch {
			return
		}
		q.body, q.sent, q.responses, q.beyond, q.hit = b, now, 0, -1, ig.Hit{}
		switch q.kind {
		case groundQuestion:
			at, _ := geodetic(b, q.ray.From)
			put(&h.end, wire.HeightRequest{Request: id, Kind: wire.HOT, At: at})
		case castQuestion:
			p := wire.SegmentRequest{Request: id, Extended: true, Materials: math.MaxUint32}
			p.From, _ = geodetic(b, q.ray.From.Along(q.ray.To.Sub(q.ray.From).Unit(), q.passed))
			p.To, _ = geodetic(b, q.ray.To)
			if g.gantry && q.ray.Ignore != ig.None {
				put(&h.end, wire.Ignore{Request: id, ID: uint32(q.ray.Ignore)})
				join(&h.end, p)
			} else {
				put(&h.end, p)
			}
		case laserQuestion:
			view := viewPose(h.view(q.pixel.Channel))
			local, way := g.eye.Mul(view), direction(q.pixel.Azimuth, q.pixel.Elevation)
			p := wire.VectorRequest{
				Request: id, Extended: true, FromInEntity: true, From: local.Pos.Array(),
				MinRange: float32(q.passed), MaxRange: laserRange, Materials: math.MaxUint32,
			}
			p.Azimuth, p.Elevation = bearing(local.Rot.Rotate(way))
			eye := pose(h.scene.Eye).Mul(view)
			q.ray = ig.Ray{From: eye.Pos, To: eye.Point(way.Scale(laserRange)), Ignore: h.scene.Own}
			put(&h.end, p)
		}
	}
}

// answered takes a packet if it is a response. One to a question that is no longer open is dropped.
func (h *Host) answered(g *generator, p wire.Packet) bool {
	open := func(id uint16, ground bool) *question {
		if q := h.questions[id]; q != nil && q.generator == g && !q.sent.IsZero() && ground == (q.kind == groundQuestion) {
			return q
		}
		return nil
	}
	switch p := p.(type) {
	case *wire.HeightResponse:
		if q := open(p.Request, true); q != nil {
			if q.height = p.Height; !p.OfTerrain {
				altitude, _ := q.body.Locate(q.ray.From)
				q.height = altitude - p.Height
			}
			h.settleGround(q, p.Valid)
		}
	case *wire.HeightExtended:
		if q := open(p.Request, true); q != nil {
			q.height = p.HOT
			h.settleGround(q, p.Valid)
		}
	case *wire.SightResponse:
		if q := open(p.Request, false); q != nil {
			way := q.ray.To.Sub(q.ray.From).Unit()
			hit := ig.Hit{Hit: p.Valid && p.Range >= 0 && p.Range <= maxDistance, Range: p.Range, Normal: way.Neg()}
			if q.kind == castQuestion {
				hit.Hit, hit.Range = hit.Hit && !p.Visible, hit.Range+q.passed
			}
			hit.At = q.ray.From.Along(way, hit.Range)
			h.sighted(q, hit, p.EntityValid, p.Entity, p.Count)
		}
	case *wire.SightExtended:
		if q := open(p.Request, false); q != nil {
			up := upAt(p.At)
			hit := ig.Hit{Hit: p.Valid && sound(p.At, false) && (!p.Visible || q.kind == laserQuestion), At: q.body.Place(up, p.At[2])}
			hit.Normal = body.Horizon(up).Rotate(direction(radians(p.Azimuth), radians(p.Elevation)))
			if hit.Range = hit.At.Sub(q.ray.From).Len(); p.RangeValid && q.kind == laserQuestion {
				hit.Range = p.Range // the ownship may have moved since
			}
			h.sighted(q, hit, p.EntityValid, p.Entity, p.Count)
		}
	default:
		return false
	}
	return true
}

func (h *Host) settleGround(q *question, valid bool) {
	if !valid {
		q.err = errNoGround
	}
	h.settle(q)
}

// sighted takes one of count responses, and keeps the nearest that is not to be ignored.
func (h *Host) sighted(q *question, hit ig.Hit, onEntity bool, entity uint16, count uint8) {
	if onEntity {
		hit.Model = q.generator.owners[entity]
	}
	switch {
	case !hit.Hit:
	case onEntity && (hit.Model == q.ray.Ignore || hit.Model == ig.None): // None is an effect, or the bare eye
		q.beyond = max(q.beyond, hit.Range)
	case !q.hit.Hit || hit.Range < q.hit.Range:
		q.hit = hit
	}
	if q.responses++; q.responses < int(count) {
		return
	}
	if q.passes++; !q.hit.Hit && q.beyond >= 0 && q.beyond+passStep < q.ray.To.Sub(q.ray.From).Len() {
		if q.passes <= maxPasses {
			delete(h.questions, q.id)
			q.passed = q.beyond + passStep
			h.number(q)
			return
		}
		q.err = fmt.Errorf("a ray met the model that it should pass through %d times", q.passes)
	}
	h.settle(q)
}

func (h *Host) settle(q *question) {
	delete(h.questions, q.id)
	q.done <- struct{}{}
}
