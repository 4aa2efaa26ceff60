package director

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Routes are the director's share of the HTTP API; docs/visual.md describes them.
func (d *Director) Routes() map[string]http.Handler {
	const root = "/api/v1/visual"
	return map[string]http.Handler{
		"GET " + root:                                  jsonapi.Get(d.describe),
		"POST " + root + "/sky":                        jsonapi.Post(`{"hour": 17.5, "visibility": 3000}`, d.setSky),
		"POST " + root + "/effects":                    jsonapi.Post(`{"index": 0, "at": {"latitude": 0, "longitude": -74.6}}`, d.showEffect),
		"POST " + root + "/channels/{channel}/view":    jsonapi.Post(`{"yaw": 45, "width": 45}`, d.setView),
		"POST " + root + "/channels/{channel}/overlay": jsonapi.Post(`{"marks": [{"shape": "circle", "points": [[0, 0]], "size": 0.1}]}`, d.setOverlay),
		"POST " + root + "/laser":                      jsonapi.Post(`{"pixels": [{"channel": 0, "azimuth": 0, "elevation": -5}]}`, d.laser),
		"POST " + root + "/sight":                      jsonapi.Post(`{"rays": [{"to": {"latitude": 0, "longitude": -75, "height": 2}}]}`, d.sight),
		"POST " + root + "/ground":                     jsonapi.Post(`{"points": [{"latitude": 0, "longitude": -75}]}`, d.ground),
		"POST " + root + "/order":                      jsonapi.Post(`{"order": "restart"}`, d.order),
	}
}

// done is the answer to a request that has nothing to tell.
type done struct{}

func (d *Director) describe(*http.Request) (any, error) {
	type channel struct {
		Channel int `json:"channel"`
		aim
		Marks int `json:"marks"`
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	channels := []channel{}
	for _, v := range d.wishes.views {
		const degrees = 1 / geom.Degree
		c := channel{Channel: v.Channel, aim: aim{
			v.Yaw * degrees, v.Pitch * degrees, v.Roll * degrees, (v.Right - v.Left) * degrees, (v.Top - v.Bottom) * degrees, v.Offset.Array(),
		}}
		if v.Overlay != nil {
			c.Marks = len(v.Overlay.Marks)
		}
		channels = append(channels, c)
	}
	return map[string]any{"generators": d.names(), "sky": d.wishes.sky, "channels": channels}, nil
}

func (d *Director) names() []string {
	names := []string{}
	for _, g := range d.generators {
		names = append(names, g.name)
	}
	return names
}

func (d *Director) setSky(_ *http.Request, sky *weather) (any, error) {
	if err := sky.check(); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wishes.sky = *sky
	return done{}, nil
}

const (
	maxEffectIndex = 65535
	maxEffectSize  = 1e4 // m
)

type effectRequest struct {
	Index int     `json:"index"`
	At    place   `json:"at"`
	Size  float64 `json:"size"`
}

func (d *Director) showEffect(_ *http.Request, e *effectRequest) (any, error) {
	if e.Index < 0 || e.Index > maxEffectIndex || e.Size < 0 || e.Size > maxEffectSize {
		return nil, fmt.Errorf("the index must be from 0 to %d, and the size from 0 to %g m", maxEffectIndex, maxEffectSize)
	}
	here, err := d.standpoint()
	if err != nil {
		return nil, err
	}
	at, err := e.At.on(here.body)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.audiences, ig.Audience.Watching) {
		return nil, unavailable(ig.ErrNoChannel)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.wishes.effects) == ig.MaxEffects {
		return nil, jsonapi.Errorf(http.StatusTooManyRequests, "over %d effects in one frame", ig.MaxEffects)
	}
	d.wishes.effects = append(d.wishes.effects, ig.Effect{Index: e.Index, At: at, Size: e.Size})
	return done{}, nil
}

func channelOf(r *http.Request) (int, error) {
	channel, err := strconv.Atoi(r.PathValue("channel"))
	if err != nil || channel < 0 || channel >= ig.MaxViews {
		return 0, jsonapi.Errorf(http.StatusNotFound, "%v", errChannel)
	}
	return channel, nil
}

func (d *Director) setView(r *http.Request, a *aim) (any, error) {
	channel, err := channelOf(r)
	if err != nil {
		return nil, err
	}
	if a.Width == 0 {
		a.Width = defaultWidth
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return done{}, d.wishes.aim(channel, *a)
}

func (d *Director) setOverlay(r *http.Request, o *overlayRequest) (any, error) {
	channel, err := channelOf(r)
	if err != nil {
		return nil, err
	}
	overlay, err := o.overlay()
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wishes.view(channel).Overlay = overlay
	return done{}, nil
}

type orderRequest struct {
	Order string `json:"order"`
}

func (d *Director) order(r *http.Request, o *orderRequest) (any, error) {
	order := ig.Order(strings.ToLower(o.Order))
	if order != ig.Start && order != ig.Restart && order != ig.Exit {
		return nil, fmt.Errorf("the order must be %s, %s or %s, not %.40q", ig.Start, ig.Restart, ig.Exit, o.Order)
	}
	if len(d.generators) == 0 {
		return nil, errNoGenerator
	}
	ctx, cancel := patience(r)
	defer cancel()
	var first error
	for _, g := range d.generators {
		if err := g.Order(ctx, order); err != nil && first == nil {
			first = unavailable(fmt.Errorf("%s: %w", g.name, err))
		}
	}
	return done{}, first
}
