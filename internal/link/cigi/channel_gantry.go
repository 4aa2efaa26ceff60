package cigi

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

const (
	maxBlobs     = 4096
	maxBlobBytes = 64 << 20 // of them all
	maxValues    = 4 << 20  // levels and joints' values, of all the entities
)

// store has the blobs that a channel holds or wants. It outlasts a reset, as a name is a hash.
type store struct {
	blobs map[uint64]*download
	bytes int
}

type download struct {
	isWorld bool
	bytes   []byte // so far
	size    int
	done    bool
	figure  *ig.Figure
	levels  int
	world   *ig.World
	pass    bool // a frame has used it since the last sweep
	used    time.Time
}

// need returns a blob as far as it has come, and asks for it if it is new.
func (c *Channel) need(name uint64, isWorld bool) *download {
	d := c.store.blobs[name]
	if d == nil {
		if len(c.store.blobs) >= maxBlobs && !isWorld || len(c.store.blobs) >= 2*maxBlobs {
			c.Fault(faultFull, "too many figures")
			return &download{}
		}
		if c.store.blobs == nil {
			c.store.blobs = map[uint64]*download{}
		}
		d = &download{isWorld: isWorld}
		c.store.blobs[name] = d
	}
	d.pass = true
	return d
}

// sendWants asks for the blobs that are not whole, and drops those that no frame has used of late.
func (c *Channel) sendWants(now time.Time) {
	count := 0
	for name, d := range c.store.blobs {
		if d.pass {
			d.pass, d.used = false, now
		}
		if now.Sub(d.used) > blobLife {
			delete(c.store.blobs, name)
			c.store.bytes -= d.size
		} else if !d.done && c.gantry && count < maxWants {
			count++
			put(&c.end, wire.Want{Blob: name, Offset: uint32(len(d.bytes))})
		}
	}
}

// applyGantry takes a packet if it is one of Gantry's own.
func (c *Channel) applyGantry(p wire.Packet, now time.Time) bool {
	switch p := p.(type) {
	case *wire.Model:
		c.applyModel(p)
	case *wire.Values:
		// Those that do not fit belong to a Model that was lost.
		if e := c.entities[p.Entity]; e != nil && int(p.First)+int(p.Count) <= len(e.values) {
			copy(e.values[p.First:], p.Values[:p.Count])
		}
	case *wire.Chunk:
		c.applyChunk(p)
	case *wire.Ignore:
		c.ignore = *p
	case *wire.Scene:
		c.showGantry(p, now)
	default:
		return false
	}
	return true
}

func (c *Channel) applyModel(p *wire.Model) {
	e := c.entities[p.Entity]
	count := int(p.Levels) + jointFloats*int(p.Joints)
	switch {
	case e == nil:
		c.Fault(faultEntity, fmt.Sprintf("the model of entity %d, which does not exist", p.Entity))
		return
	case p.Levels > ig.MaxPieces || c.values-len(e.values)+count > maxValues:
		c.Fault(faultFull, fmt.Sprintf("entity %d has %d levels", p.Entity, p.Levels))
		return
	case count != len(e.values):
		c.values += count - len(e.values)
		e.values = make([]float32, count)
	}
	if p.Name != e.model.Name {
		e.name = strings.ToValidUTF8(string(p.Name[:p.NameLength]), "\uFFFD")
	}
	e.played = e.played && (!e.named || p.ID == e.model.ID)
	e.model, e.named = *p, true
}

func (c *Channel) applyChunk(p *wire.Chunk) {
	d := c.store.blobs[p.Blob]
	if d == nil || d.done || int64(p.Offset) != int64(len(d.bytes)) {
		return // a repeat, or past a gap; the next Want says where to go on from
	}
	if p.Total > igbytes.MaxSize || c.store.bytes+int(p.Length) > maxBlobBytes {
		d.done, d.bytes = true, nil
		c.Fault(faultFull, fmt.Sprintf("no room for a figure or a world of %d bytes", p.Total))
		return
	}
	d.bytes = append(d.bytes, p.Bytes[:p.Length]...)
	d.size, c.store.bytes = d.size+int(p.Length), c.store.bytes+int(p.Length)
	if len(d.bytes) < int(p.Total) {
		return
	}
	var err error
	switch d.done = true; {
	case blobName(d.bytes) != p.Blob:
		err, c.store.bytes, d.size, d.done = errors.New("a figure or a world does not match its hash"), c.store.bytes-d.size, 0, false
	case d.isWorld:
		if d.world, err = igbytes.World(d.bytes, c.bodies); err != nil && !errors.Is(err, body.ErrNoMap) {
			d.world = nil
		}
	default:
		if d.figure, err = igbytes.Figure(d.bytes); err == nil {
			d.levels = igbytes.Moving(d.figure)
		} else {
			d.figure = nil
		}
	}
	if d.bytes = nil; err != nil {
		c.Fault(faultBlob, err.Error())
	}
}

// showGantry shows the frame that Gantry's host has just finished.
func (c *Channel) showGantry(p *wire.Scene, now time.Time) {
	s := &c.scene
	eye := geom.Pose{Pos: vec(p.Eye), Rot: geom.Quat{X: p.EyeRot[0], Y: p.EyeRot[1], Z: p.EyeRot[2], W: p.EyeRot[3]}}
	if !sound(p.Eye, true) || !eye.Rot.IsUnit() || !sound(p.Sun, true) || p.Rate < 0 || p.Rate > 1e9 || math.Abs(p.Time) > 1e15 {
		c.Fault(faultValue, "a scene's eye, sun or time is out of range")
		return
	}
	world := c.need(p.World, true).world
	// A repeated scene is shown now and then, for what may have been lost from it.
	if world == nil || p.Serial == c.serial && now.Sub(c.shown) < refresh/10 {
		return
	}
	c.gantry, c.serial, c.shown = true, p.Serial, now
	s.Time, s.Rate, s.World, s.Eye, s.Own = p.Time, p.Rate, world, moving(eye, p.EyeRates), ig.ID(p.Own)
	s.Sky = ig.Sky{
		Sun: vec(p.Sun), Turn: p.Turn, Visibility: max(float64(p.Visibility), 0),
		Ambient: ig.Color(p.Colors[0]), Diffuse: ig.Color(p.Colors[1]), Zenith: ig.Color(p.Colors[2]), Fog: ig.Color(p.Colors[3]),
	}
	if s.Views = s.Views[:0]; p.Viewed {
		v := c.ownView()
		s.Views = append(s.Views, c.viewOf(poseOf(v.offset), v))
	}
	c.gather()
	c.screen.Show(s)
}

// gantryModel is an entity with all that Gantry's host has said of it. Until its figure has come, it
// is drawn by its type.
func (c *Channel) gantryModel(e *entity) ig.Model {
	m := ig.Model{ID: e.id(), Type: unpackType(e.model.Type), Name: e.name, Motion: e.motion, Appearance: e.model.Appearance}
	if e.model.Figure != 0 {
		if d := c.need(e.model.Figure, false); d.figure != nil && d.levels == int(e.model.Levels) {
			m.Figure, m.Levels = d.figure, e.values[:d.levels]
		}
	}
	first := len(c.joints)
	for v := e.values[e.model.Levels:]; len(v) > 0; v = v[jointFloats:] {
		c.joints = append(c.joints, readJoint(v))
	}
	m.Joints = c.joints[first:]
	return m
}
