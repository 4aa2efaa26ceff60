package director

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const (
	maxQuestions = 256 // rays, pixels or points in one request
	answerTime   = 2 * time.Second
	highestPlace = 1e9 // m

	// viaHost asks the host's own terrain, which knows no models.
	viaHost = "host"
)

var errNoGenerator = jsonapi.Errorf(http.StatusServiceUnavailable, "no channels are set up; set viewpoint.send or cigi.send")

func unavailable(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no channel answered within %v", answerTime)
	}
	return jsonapi.Errorf(http.StatusServiceUnavailable, "%v", err)
}

func patience(r *http.Request) (context.Context, context.CancelFunc) {
	return context.WithTimeout(r.Context(), answerTime)
}

// place is a point as users give it: by its altitude above sea level, or else its height above the ground.
type place struct {
	Latitude  *float64 `json:"latitude"`
	Longitude *float64 `json:"longitude"`
	Altitude  *float64 `json:"altitude,omitempty"`
	Height    float64  `json:"height,omitempty"`
}

func (p *place) on(b *body.Body) (geom.Vec, error) {
	if p.Latitude == nil || p.Longitude == nil || math.Abs(*p.Latitude) > 90 || math.Abs(*p.Longitude) > 360 {
		return geom.Vec{}, errors.New("a place needs a latitude from -90 to 90 and a longitude from -360 to 360, in degrees")
	}
	up := body.Up(*p.Latitude*geom.Degree, *p.Longitude*geom.Degree)
	altitude := b.Terrain.Height(up) + p.Height
	if p.Altitude != nil {
		altitude = *p.Altitude
	}
	if p.Altitude != nil && p.Height != 0 || altitude < -b.Radius/2 || altitude > highestPlace {
		return geom.Vec{}, fmt.Errorf("a place takes an altitude or a height above the ground, not both, of up to %g m", highestPlace)
	}
	return b.Place(up, altitude), nil
}

func placeAt(b *body.Body, at geom.Vec) *place {
	altitude, up := b.Locate(at)
	latitude, longitude := math.Atan2(up.Z, math.Hypot(up.X, up.Y))/geom.Degree, math.Atan2(up.Y, up.X)/geom.Degree
	return &place{Latitude: &latitude, Longitude: &longitude, Altitude: &altitude}
}

// standpoint is where the active vessel's eyepoint is.
type standpoint struct {
	body *body.Body
	eye  geom.Vec
}

func (d *Director) standpoint() (s standpoint, err error) {
	d.mu.Lock()
	h, eye := d.host, d.wishes.eye
	d.mu.Unlock()
	if h == nil {
		return s, unavailable(host.ErrBusy)
	}
	h.View(func(view sim.View) {
		own := view.Sight()
		s = standpoint{own.Body, eye.on(&own).Pos}
	})
	return s, nil
}

// inquiry is a request's questions, and who is to answer them: a generator, or the host if that is nil.
type inquiry struct {
	standpoint
	via string
	ig.Generator
}

func (d *Director) inquire(r *http.Request, questions int) (q inquiry, err error) {
	if questions == 0 || questions > maxQuestions {
		return q, fmt.Errorf("ask from 1 to %d questions at once, not %d", maxQuestions, questions)
	}
	if q.standpoint, err = d.standpoint(); err != nil {
		return q, err
	}
	via := strings.ToLower(r.URL.Query().Get("via"))
	i := slices.IndexFunc(d.generators, func(g generator) bool { return g.name == via || via == "" && g.Watching() })
	switch {
	case i >= 0:
		q.via, q.Generator = d.generators[i].name, d.generators[i].Generator
	case via == "" || via == viaHost:
		q.via = viaHost
	default:
		return q, fmt.Errorf("via must be one of %s, not %.20q", strings.Join(append(d.names(), viaHost), ", "), via)
	}
	return q, nil
}

// answer is a Hit as users read it.
type answer struct {
	Hit   bool     `json:"hit"`
	Range *float64 `json:"range,omitempty"`
	At    *place   `json:"at,omitempty"`
	Model ig.ID    `json:"model,omitempty"`
}

func (q *inquiry) hits(hits []ig.Hit, err error) (any, error) {
	if err != nil {
		return nil, unavailable(err)
	}
	answers := make([]answer, len(hits))
	for i, h := range hits {
		if h.Hit {
			answers[i] = answer{true, &h.Range, placeAt(q.body, h.At), h.Model}
		}
	}
	return map[string]any{"via": q.via, "answers": answers}, nil
}

type sightRequest struct {
	Rays []struct {
		From *place `json:"from"` // or else the eyepoint
		To   place  `json:"to"`
	} `json:"rays"`
}

func (d *Director) sight(r *http.Request, s *sightRequest) (any, error) {
	q, err := d.inquire(r, len(s.Rays))
	if err != nil {
		return nil, err
	}
	rays := make([]ig.Ray, len(s.Rays))
	for i, asked := range s.Rays {
		ray := &rays[i]
		if ray.To, err = asked.To.on(q.body); asked.From == nil {
			ray.From, ray.Ignore = q.eye, ig.ID(d.own.Load())
		} else if err == nil {
			ray.From, err = asked.From.on(q.body)
		}
		if err != nil {
			return nil, fmt.Errorf("rays[%d]: %w", i, err)
		}
	}
	ctx, cancel := patience(r)
	defer cancel()
	if q.Generator != nil {
		return q.hits(q.Cast(ctx, rays))
	}
	hits := make([]ig.Hit, len(rays))
	for i, ray := range rays {
		if err := r.Context().Err(); err != nil { // rays over new ground are slow, and no one waits for these
			return nil, unavailable(err)
		}
		h := &hits[i]
		h.Range, h.Normal, h.Hit = q.body.Cast(ray.From, ray.To)
		h.At = ray.From.Along(ray.To.Sub(ray.From).Unit(), h.Range)
	}
	return q.hits(hits, nil)
}

type laserRequest struct {
	Pixels []ig.Pixel `json:"pixels"` // in degrees, as they arrive
}

func (d *Director) laser(r *http.Request, l *laserRequest) (any, error) {
	q, err := d.inquire(r, len(l.Pixels))
	switch {
	case err != nil:
		return nil, err
	case len(d.generators) == 0:
		return nil, errNoGenerator
	case q.Generator == nil:
		return nil, unavailable(ig.ErrNoChannel)
	}
	for i := range l.Pixels {
		p := &l.Pixels[i]
		if p.Channel < 0 || p.Channel >= ig.MaxViews || math.Abs(p.Azimuth) > 180 || math.Abs(p.Elevation) > 90 {
			return nil, fmt.Errorf("pixels[%d]: %w, the azimuth from -180 to 180 degrees and the elevation from -90 to 90", i, errChannel)
		}
		p.Azimuth, p.Elevation = p.Azimuth*geom.Degree, p.Elevation*geom.Degree
	}
	ctx, cancel := patience(r)
	defer cancel()
	return q.hits(q.Laser(ctx, l.Pixels))
}

type groundRequest struct {
	Points []place `json:"points"`
}

func (d *Director) ground(r *http.Request, g *groundRequest) (any, error) {
	q, err := d.inquire(r, len(g.Points))
	if err != nil {
		return nil, err
	}
	points, altitudes := make([]geom.Vec, len(g.Points)), make([]float64, len(g.Points))
	for i := range points {
		if points[i], err = g.Points[i].on(q.body); err != nil {
			return nil, fmt.Errorf("points[%d]: %w", i, err)
		}
		_, up := q.body.Locate(points[i])
		altitudes[i] = q.body.Terrain.Height(up)
	}
	if q.Generator != nil {
		ctx, cancel := patience(r)
		defer cancel()
		if altitudes, err = q.Ground(ctx, points); err != nil {
			return nil, unavailable(err)
		}
	}
	return map[string]any{"via": q.via, "altitudes": altitudes}, nil
}
