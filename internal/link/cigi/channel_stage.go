package cigi

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

const (
	maxEntities = ig.MaxModels + ig.MaxEffects
	maxParts    = 64 // of an entity
	maxDepth    = 16 // of entities attached to one another
)

// stage is all that a host has said since the last reset.
type stage struct {
	gantry   bool
	greeted  time.Time // when the host last sent Hello, or else when it first spoke
	entities map[uint16]*entity
	list     []*entity // in the order that they were made; the next frame drops those that are gone
	views    map[uint16]*view
	groups   map[uint8]*view
	earth    wire.EarthModel
	date     time.Time // zero if the host has given none
	dated    time.Time // when it did
	running  bool
	sun      geom.Vec // for want of a date
	haze     float64
	requests []request
	respond  func(ig.Hit) // to the request whose ray is being cast
	ignore   wire.Ignore
	values   int // of all the entities
	serial   uint32
	shown    time.Time // zero until a frame has been
	pass     uint32    // counts the frames
}

func newStage() stage {
	return stage{entities: map[uint16]*entity{}, views: map[uint16]*view{}, groups: map[uint8]*view{}}
}

// sample is an entity's packet, and when the host sent it.
type sample struct {
	wire.EntityControl
	at float64
}

type entity struct {
	sample
	before sample // for its rates
	parent *entity
	gone   bool
	played bool // its effect
	parts  []part

	// Gantry's host tells these.
	model  wire.Model
	named  bool
	name   string
	values []float32

	// These are worked out once a frame.
	pass    uint32
	motion  ig.Motion
	visible bool
	alpha   uint8
}

type part struct {
	number uint8
	values wire.Freedoms
}

// view is a view or a group of them.
type view struct {
	entity  uint16
	group   uint8
	offset  wire.Freedoms
	frustum wire.Freedoms
}

// id is the entity's in a scene, where 0 is none.
func (e *entity) id() ig.ID {
	if e.named {
		return ig.ID(e.model.ID)
	}
	return ig.ID(e.Entity) + 1
}

func (e *entity) effect() bool { return e.Type >= firstEffect && e.Type < firstEffect+effectTypes }

// apply takes a packet if it is one of CIGI's that describe the scene.
func (c *Channel) apply(p wire.Packet, now time.Time) bool {
	switch p := p.(type) {
	case *wire.EntityControl:
		c.applyEntity(p)
	case *wire.Part:
		if values := c.part(p.Entity, p.Part); values != nil {
			values.Update(p.Values, p.Enabled)
		}
	case *wire.ShortPart:
		for i, code := range p.Select {
			if freedom := wire.Selected(code); freedom >= 0 {
				if values := c.part(p.Entity, p.Part[i]); values != nil {
					values[freedom] = p.Value[i]
				}
			}
		}
	case *wire.ViewControl:
		if v := c.viewOrGroup(p.View, p.Group); v != nil {
			v.entity = p.Entity
			v.offset.Update(p.Values, p.Enabled)
		}
	case *wire.ViewDefinition:
		c.define(p)
	case *wire.EarthModel:
		if p.Custom && (p.Radius < 1 || p.Radius > maxDistance || p.Flattening < 0 || p.Flattening > 0.2) {
			c.Fault(faultValue, fmt.Sprintf("an Earth model of radius %g m and flattening %g", p.Radius, p.Flattening))
		} else {
			c.earth = *p
		}
	case *wire.Celestial:
		c.setClock(p, now)
	case *wire.Atmosphere:
		if c.haze = max(float64(p.Visibility), 1); p.Visibility >= clearAir {
			c.haze = 0
		}
	default:
		return false
	}
	return true
}

func (c *Channel) applyEntity(p *wire.EntityControl) {
	e := c.entities[p.Entity]
	if p.State == wire.Destroyed {
		c.destroy(e)
		return
	}
	var parent *entity
	if p.Attached {
		if parent = c.entities[p.Parent]; parent == nil {
			c.Fault(faultEntity, fmt.Sprintf("entity %d is attached to %d, which does not exist", p.Entity, p.Parent))
			return
		}
		for above, depth := parent, 1; above != nil; above, depth = above.parent, depth+1 {
			if above == e || depth > maxDepth {
				c.Fault(faultValue, fmt.Sprintf("entity %d is attached to itself, or through more than %d others", p.Entity, maxDepth))
				return
			}
		}
	}
	switch {
	case !sound(p.At, p.Attached):
		c.Fault(faultValue, fmt.Sprintf("entity %d is at %g", p.Entity, p.At))
		return
	case e == nil && (len(c.entities) >= maxEntities || len(c.list) >= 2*maxEntities):
		c.Fault(faultFull, fmt.Sprintf("more than %d entities", maxEntities))
		return
	case e == nil:
		e = &entity{before: sample{*p, c.clock.at}}
		c.entities[p.Entity], c.list = e, append(c.list, e)
	case e.Type != p.Type || e.parent != parent || e.Clamp != p.Clamp: // its old place tells nothing of its speed
		if e.before = (sample{*p, c.clock.at}); e.Type != p.Type {
			e.parts, e.played = e.parts[:0], false
		}
	case c.clock.at > e.at:
		e.before = e.sample
	}
	if p.Animation == wire.Stop || p.Animation == wire.Play && e.At != p.At && !c.gantry && e.Animation != wire.Play {
		e.played = false
	}
	e.sample, e.parent = sample{*p, c.clock.at}, parent
}

// destroy ends an entity, which may be nil. Its children go when the next frame finds it gone.
func (c *Channel) destroy(e *entity) {
	if e != nil && !e.gone {
		delete(c.entities, e.Entity)
		c.values -= len(e.values)
		e.gone, e.values = true, nil
	}
}

func (c *Channel) part(number uint16, which uint8) *wire.Freedoms {
	e := c.entities[number]
	if e == nil {
		c.Fault(faultEntity, fmt.Sprintf("part %d of entity %d, which does not exist", which, number))
		return nil
	}
	i := slices.IndexFunc(e.parts, func(p part) bool { return p.number == which })
	if i < 0 {
		if i = len(e.parts); i == maxParts {
			c.Fault(faultFull, fmt.Sprintf("entity %d has more than %d parts", number, maxParts))
			return nil
		}
		e.parts = append(e.parts, part{number: which})
	}
	return &e.parts[i].values
}

func (c *Channel) viewOrGroup(number uint16, group uint8) *view {
	if group != 0 {
		if c.groups[group] == nil {
			c.groups[group] = new(view)
		}
		return c.groups[group]
	}
	if c.views[number] == nil {
		if len(c.views) >= ig.MaxViews && int(number) != c.screen.ID() {
			c.Fault(faultFull, fmt.Sprintf("more than %d views", ig.MaxViews))
			return nil
		}
		c.views[number] = new(view)
	}
	return c.views[number]
}

func (c *Channel) define(p *wire.ViewDefinition) {
	v := c.viewOrGroup(p.View, 0)
	if v == nil {
		return
	}
	f := v.frustum
	f.Update(p.Frustum, p.Enabled)
	// Some hosts give all four half-angles as sizes.
	if f[wire.Left] == f[wire.Right] {
		f[wire.Left] = -f[wire.Right]
	}
	if f[wire.Bottom] == f[wire.Top] {
		f[wire.Bottom] = -f[wire.Top]
	}
	tooWide := slices.ContainsFunc(f[wire.Left:], func(angle float32) bool { return math.Abs(float64(angle)) >= 90 })
	if tooWide || f[wire.Left] > f[wire.Right] || f[wire.Bottom] > f[wire.Top] {
		c.Fault(faultValue, fmt.Sprintf("view %d has left, right, top and bottom at %v°", p.View, [4]float32(f[wire.Left:])))
		return
	}
	v.group, v.frustum = p.Group, f
}

func (c *Channel) setClock(p *wire.Celestial, now time.Time) {
	date, ok := dateOf(p)
	switch {
	case !p.DateValid:
		date = c.dateAt(now)
	case !ok:
		c.Fault(faultValue, fmt.Sprintf("the date %08d at %02d:%02d is not MMDDYYYY and a time", p.Date, p.Hour, p.Minute))
		return
	}
	c.date, c.dated, c.running = date, now, p.Running
}

func (s *stage) dateAt(now time.Time) time.Time {
	if s.running && !s.date.IsZero() {
		return s.date.Add(now.Sub(s.dated))
	}
	return s.date
}
