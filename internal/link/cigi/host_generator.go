package cigi

import (
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

const (
	// CIGI acknowledges nothing. So whatever changes is sent in this many frames, which also tells a
	// generator that extrapolates that it has stopped, and then once in every refresh.
	repeats = 3
	refresh = time.Second
	// resetWait is how long a generator is given to report standby.
	resetWait = 500 * time.Millisecond
	// A generator that has drawn fewer frames than this holds nothing from an earlier host.
	newborn = 10
	// maxLead bounds extrapolation, in real seconds.
	maxLead = 0.25
)

// generator is one image generator, and what it has been told.
type generator struct {
	addr    netip.AddrPort
	start   wire.StartOfFrame // its latest
	order   wire.Order
	heard   time.Time
	gantry  bool
	channel int
	wants   []wire.Want

	frame     uint32
	sent      time.Time
	sentAt    [64]time.Time // by frame, for the round trip
	roundTrip float64
	resetting bool
	resetAt   time.Time
	// epoch counts the times that it may have lost everything, which makes everything due.
	epoch int

	earth      latest[wire.EarthModel]
	celestial  latest[wire.Celestial]
	atmosphere latest[wire.Atmosphere]
	views      map[int]*sentView
	eye        geom.Pose // in the ownship's axes
	roster
}

// schedule says when something is to be sent.
type schedule struct {
	left, epoch int
	again       time.Time
}

// due reports whether to send now, and whether because the generator may lack all of it.
func (s *schedule) due(g *generator, changed bool, now time.Time) (send, whole bool) {
	if whole = s.epoch != g.epoch || !now.Before(s.again); whole {
		s.again = now.Add(refresh)
	}
	if changed || s.epoch != g.epoch {
		s.left, s.epoch = repeats, g.epoch
	}
	send, s.left = whole || s.left > 0, max(s.left-1, 0)
	return send, whole
}

// latest is a packet that is sent when it changes.
type latest[P interface {
	comparable
	Append([]byte, wire.Order) []byte
}] struct {
	packet P
	schedule
}

func (l *latest[P]) offer(h *Host, g *generator, p P, now time.Time) {
	if send, _ := l.due(g, p != l.packet, now); send {
		l.packet = p
		put(&h.end, p)
	}
}

func (g *generator) alive(now time.Time) bool { return now.Sub(g.heard) < silence }

// operating reports whether the generator says that it is drawing what it is sent.
func (g *generator) operating(now time.Time) bool {
	return g.alive(now) && !g.resetting && (g.start.Mode == wire.Operate || g.start.Mode == wire.Debug) && g.start.Database >= 0
}

// reset has a generator forget all entities, those of an earlier host too.
func (h *Host) reset(g *generator) {
	g.resetting, g.resetAt = true, time.Time{}
	g.epoch++
	g.roster, g.views = newRoster(&h.tables), map[int]*sentView{}
}

// started takes a Start of Frame, and reports whether it begins a frame or only carries more responses.
func (h *Host) started(g *generator, p *wire.StartOfFrame, now time.Time) (fresh bool) {
	was := g.operating(now)
	switch {
	case p.Mode == wire.Standby:
		g.resetting = false
	case g.heard.IsZero() && p.Frame >= newborn:
		h.reset(g) // it may have missed the first
	}
	fresh = p.Frame != g.start.Frame || now.Sub(g.heard) > refresh/10
	back := int32(p.Frame-g.start.Frame) < 0
	if age := g.frame - p.LastFrame; p.LastFrame != g.start.LastFrame && age < uint32(len(g.sentAt)) && p.LastFrame != 0 {
		g.roundTrip = now.Sub(g.sentAt[p.LastFrame%uint32(len(g.sentAt))]).Seconds()
	}
	g.start, g.order, g.heard = *p, h.reader.Order(), now
	if back || !was {
		g.epoch++
	}
	if fresh {
		g.wants = g.wants[:0]
	}
	return fresh
}

// frame sends a generator one frame.
func (h *Host) frame(g *generator, now time.Time) {
	if g.resetting && g.resetAt.IsZero() {
		g.resetAt = now
	}
	g.resetting = g.resetting && now.Sub(g.resetAt) < resetWait
	g.frame++
	g.sent, g.sentAt[g.frame%uint32(len(g.sentAt))] = now, now
	control := wire.IGControl{Extrapolate: !h.synchronous, Header: wire.Header{
		Minor: wire.Minor, Mode: wire.Operate, TimestampValid: true, Frame: g.frame, Timestamp: h.timestamp(now), LastFrame: g.start.Frame,
	}}
	if g.resetting || h.stopped {
		control.Mode = wire.Standby
	} else if database := int8(h.database); g.start.Database != database && g.start.Database != -database {
		control.Database = database
	}
	h.begin(g.addr)
	h.out.b = control.Append(h.out.b, h.order)
	if g.gantry {
		h.out.b = wire.Hello{}.Append(h.out.b, h.order)
	}
	h.headed()
	// One that has never spoken may be listening all the same.
	if control.Mode == wire.Operate && h.scene.World != nil && (g.operating(now) || !g.alive(now) && !h.synchronous) {
		h.sendScene(g, now)
	}
	h.finish()
}

func (h *Host) sendScene(g *generator, now time.Time) {
	s := &h.scene.Scene
	// Gantry's channel is told the scene's own time. Any other draws what it gets as the present.
	lead := 0.0
	if !g.gantry {
		lead = min(now.Sub(h.scene.at).Seconds(), maxLead) * s.Rate
	}
	h.sendEnvironment(g, now)
	eye := pose(ahead(s.Eye, lead))
	own := h.sendEntities(g, lead, now)
	g.eye = own.Inverse().Mul(eye)
	h.sendViews(g, now)
	h.sendQuestions(g, now)
	if g.gantry {
		h.sendWanted(g)
		h.sendEnd(g, now)
	}
}

func (h *Host) sendEnvironment(g *generator, now time.Time) {
	b, sky := h.scene.World.Body, h.scene.Sky
	g.earth.offer(h, g, wire.EarthModel{Custom: !hasShape(b, earthRadius, earthFlattening), Radius: b.Radius, Flattening: b.Flattening}, now)
	g.celestial.offer(h, g, celestial(sky.Sun), now)
	air := wire.Atmosphere{Visibility: clearAir}
	if sky.Visibility > 0 {
		air.Visibility = float32(sky.Visibility)
	}
	const freezing = 273.15 // K
	if air.Temperature = -freezing; b.Air != nil {
		seaLevel := b.Air.Sample(0)
		air.Temperature, air.Pressure = float32(seaLevel.Temperature-freezing), float32(seaLevel.Pressure/100)
	}
	g.atmosphere.offer(h, g, air, now)
}

// sendEnd tells Gantry's channel that the frame is whole.
func (h *Host) sendEnd(g *generator, now time.Time) {
	s := &h.scene.Scene
	q := s.Eye.Rot
	put(&h.end, wire.Scene{
		Viewed: h.view(g.channel) != nil, Serial: h.serial, World: h.worldBlob(s.World, now), Time: s.Time, Rate: s.Rate,
		Sun: s.Sky.Sun.Array(), Turn: s.Sky.Turn, Visibility: float32(s.Sky.Visibility),
		Colors: [4]uint32{uint32(s.Sky.Ambient), uint32(s.Sky.Diffuse), uint32(s.Sky.Zenith), uint32(s.Sky.Fog)},
		Eye:    s.Eye.Pos.Array(), EyeRot: [4]float64{q.X, q.Y, q.Z, q.W}, EyeRates: ratesOf(s.Eye), Own: uint32(s.Own),
	})
}

func (g *generator) session(now time.Time) monitor.Session {
	s := monitor.Session{ID: g.addr.String(), Name: "image generator", State: "silent"}
	if !g.alive(now) {
		return s
	}
	if s.State, s.RoundTrip = modeNames[g.start.Mode], g.roundTrip; g.start.Database < 0 {
		s.State = "loading"
	}
	if g.gantry {
		s.Name = fmt.Sprint("Gantry channel ", g.channel)
	}
	s.Details = []monitor.Detail{
		{Name: "version", Value: fmt.Sprintf("3.%d, %s", g.start.Minor, orderName(g.order))},
		{Name: "frame", Value: fmt.Sprint(g.start.Frame)},
		{Name: "database", Value: fmt.Sprint(g.start.Database)},
		{Name: "status", Value: fmt.Sprint(g.start.Status)},
		{Name: "entities", Value: strconv.Itoa(len(g.entities))},
	}
	return s
}
