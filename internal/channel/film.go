package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/coder/websocket"

	"github.com/gantry-sim/gantry/internal/channel/scenery"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/model"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// What one page is sent. docs/channel.md lists the limits.
const (
	maxShown  = 1024 // models in a frame, the nearest to its camera
	maxLooks  = 4096 // that it holds
	lookLife  = 10.0 // s for which it keeps a look that is not in use
	maxRoster = 50   // models that a stealth viewer can pick from
)

// A reel is what a page has been sent so far.
type reel struct {
	frames  uint32
	stamp   float64
	state   state
	world   *ig.World
	overlay *ig.Overlay
	effects uint64
	looks   map[*model.Look]*sentLook
	lookIDs uint32
	chores  float64 // the stamp at which they were last done

	near  nearest
	poses []float32
	// What is to be sent next, in this order.
	notes []any
	fresh []*model.Look
	frame []byte
}

type sentLook struct {
	id   uint32
	used float64 // stamp
}

// state is what a page is told whenever it changes.
type state struct {
	Type   string  `json:"type"`
	ID     int     `json:"id"`
	Mode   ig.Mode `json:"mode"`
	Window bool    `json:"window"`
	// Spacecraft says that the host's platform is one, whose window mostly shows sky.
	Spacecraft bool `json:"spacecraft"`
}

type note map[string]any

// film sends a frame whenever there is a new one that the page is ready for.
func (p *page) film(ctx context.Context) {
	r := &reel{looks: map[*model.Look]*sentLook{}}
	p.mu.Lock()
	p.refresh()
	r.effects = p.effects.count
	p.mu.Unlock()
	r.notes = append(r.notes, note{"type": "effects", "table": json.RawMessage(p.library.Effects())})
	beat := time.NewTicker(time.Second / idleRate)
	defer beat.Stop()
	for {
		p.survey(r)
		if p.shoot(r); p.deliver(ctx, r) != nil || !pause(ctx, shortestFrame) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-p.waker:
		case <-beat.C:
		}
	}
}

// survey lays out a new world's scenery, which for a long railway takes too long to do under the lock.
func (p *page) survey(r *reel) {
	world := p.World()
	if world == r.world {
		return
	}
	s := scenery.New(world)
	p.mu.Lock()
	p.serial++
	p.scenery, p.camera, r.world = s, geom.Vec{}, world
	serial := p.serial
	p.mu.Unlock()
	r.notes = append(r.notes, note{"type": "world", "serial": serial, "plan": s.Plan()})
}

// shoot fills the reel with what is new.
func (p *page) shoot(r *reel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := &p.host
	now := state{Type: "state", ID: p.options.ID, Mode: p.mode, Window: p.options.Window}
	for i := range h.Models {
		if h.Models[i].ID == h.Own {
			now.Spacecraft = h.Models[i].Type == ig.SpacecraftType
			break
		}
	}
	if now != r.state {
		r.state, r.notes = now, append(r.notes, now)
	}
	// Until the host's first frame there is nothing true to show.
	if p.mode == ig.Dashboard || p.mode == ig.Coupled && p.frames == 0 || h.World != r.world || h.World == nil {
		r.effects = p.effects.count
		return
	}
	if p.refresh(); p.clock.stamp == r.stamp || r.frames-p.seen >= maxUnseen {
		return
	}
	r.frames, r.stamp = r.frames+1, p.clock.stamp

	view := p.view()
	if view.Overlay != r.overlay {
		r.overlay, r.notes = view.Overlay, append(r.notes, note{"type": "overlay", "marks": marksOf(view.Overlay)})
	}
	if r.effects != p.effects.count {
		r.notes = append(r.notes, note{"type": "begin", "effects": p.effects.since(r.effects), "time": p.clock.time, "scene": p.clock.scene})
		r.effects = p.effects.count
	}
	camera := cmp.Or(p.camera, h.Eye.Pos)
	from, keep := h.Eye.Pos, h.Own // at speed the eye is fresher than what the page reports
	if p.mode == ig.Stealth {
		from, keep = camera, p.follow
	}
	r.near.choose(p.models(), from, maxShown, keep)
	p.appendFrame(r, view, camera)
	if r.stamp-r.chores >= 1 || len(r.looks) > maxLooks-maxShown {
		p.doChores(r, from)
	}
}

// look returns a model's look, and the number by which the page knows it.
func (p *page) look(r *reel, m *ig.Model) (*model.Look, uint32) {
	look := p.library.Look(m)
	sent := r.looks[look]
	if sent == nil {
		r.lookIDs++
		sent = &sentLook{id: r.lookIDs}
		r.looks[look], r.fresh = sent, append(r.fresh, look)
	}
	sent.used = r.stamp
	return look, sent.id
}

// doChores has the page forget old looks, and tells a stealth viewer what is about.
func (p *page) doChores(r *reel, from geom.Vec) {
	r.chores = r.stamp
	var old []uint32
	crowded := len(r.looks) > maxLooks-maxShown
	for look, sent := range r.looks {
		if r.stamp-sent.used > lookLife || crowded && sent.used != r.stamp {
			old = append(old, sent.id)
			delete(r.looks, look)
		}
	}
	if old != nil {
		r.notes = append(r.notes, note{"type": "forget", "looks": old})
	}
	if p.mode != ig.Stealth {
		return
	}
	r.near.sort()
	roster := []note{}
	for _, n := range r.near[:min(len(r.near), maxRoster)] {
		m := n.model
		roster = append(roster, note{"id": m.ID, "name": m.Name, "type": m.Type.String(), "range": math.Round(m.Pos.Sub(from).Len())})
	}
	r.notes = append(r.notes, note{"type": "roster", "models": roster, "count": len(p.remote.Models)})
}

func (p *page) deliver(ctx context.Context, r *reel) error {
	for _, n := range r.notes {
		data, err := json.Marshal(n)
		if err != nil {
			p.Fault("badScene", err.Error())
		} else if err := p.send(ctx, websocket.MessageText, data); err != nil {
			return err
		}
	}
	for _, look := range r.fresh {
		if err := p.send(ctx, websocket.MessageBinary, append(appendWords(nil, lookMessage, r.looks[look].id), look.Bytes()...)); err != nil {
			return err
		}
	}
	frame := r.frame
	r.notes, r.fresh, r.frame = nil, nil, frame[:0]
	if len(frame) == 0 {
		return nil
	}
	return p.send(ctx, websocket.MessageBinary, frame)
}
