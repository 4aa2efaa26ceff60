package channel

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// A binary message starts with its kind, as a u32. All are little-endian.
const (
	frameMessage = 1 + iota
	lookMessage
	tileMessage
	propMessage
)

var messageNames = [...]string{frameMessage: "frame", lookMessage: "look", tileMessage: "tile", propMessage: "prop"}

// appendFrame writes the reel's frame, which web/channel/shots.js reads:
//
//	10 u32  kind, number, scene, own model, models, ambient, diffuse, zenith, fog, 1 if the view is inside its own model
//	26 f64  stamp, time; the eye's place and rotation; the view's offset, rotation, left, right,
//	        top and bottom; the sun; the body's turn; visibility; the height of the ground under the camera
//	then for each model:
//	4 u32   id, look, appearance, length of its pose
//	3 f64   place
//	10 f32  rotation, velocity, radius with and without plumes, 0
//	f32     its pose, padded to an even length
func (p *page) appendFrame(r *reel, view ig.View, camera geom.Vec) {
	h, sky := &p.host, &p.host.Sky
	b := appendWords(r.frame[:0], frameMessage, r.frames, p.clock.scene, uint32(h.Own), uint32(len(r.near)),
		uint32(sky.Ambient), uint32(sky.Diffuse), uint32(sky.Zenith), uint32(sky.Fog), p.indoors(r, view))
	var ground float64
	if _, up := h.World.Body.Locate(camera); up.Finite() && !up.IsZero() {
		ground = h.World.Body.Terrain.Height(up)
	}
	eye, turn, sun := h.Eye.Rot.Unit(), geom.Euler(finite(view.Yaw), finite(view.Pitch), finite(view.Roll)), sky.Sun.Unit()
	b = appendDoubles(b, p.clock.stamp, p.clock.time, h.Eye.Pos.X, h.Eye.Pos.Y, h.Eye.Pos.Z, eye.X, eye.Y, eye.Z, eye.W,
		view.Offset.X, view.Offset.Y, view.Offset.Z, turn.X, turn.Y, turn.Z, turn.W, view.Left, view.Right, view.Top, view.Bottom,
		sun.X, sun.Y, sun.Z, sky.Turn, sky.Visibility, ground)
	for _, n := range r.near {
		m := n.model
		look, id := p.look(r, m)
		r.poses = look.Pose(r.poses[:0], m)
		b = appendWords(b, uint32(m.ID), id, m.Appearance, uint32(len(r.poses)))
		b = appendDoubles(b, m.Pos.X, m.Pos.Y, m.Pos.Z)
		for _, v := range [10]float64{m.Rot.X, m.Rot.Y, m.Rot.Z, m.Rot.W, m.Vel.X, m.Vel.Y, m.Vel.Z, look.Radius(), look.Size()} {
			b = appendWords(b, math.Float32bits(float32(finite(v))))
		}
		for _, v := range r.poses {
			b = appendWords(b, math.Float32bits(v))
		}
		if len(r.poses)%2 == 1 {
			b = appendWords(b, 0)
		}
	}
	r.frame = b
}

// indoors is 1 if the platform's model is all round the view, which would then see nothing else.
func (p *page) indoors(r *reel, view ig.View) uint32 {
	i := slices.IndexFunc(r.near, func(n neighbour) bool { return n.model.ID == p.host.Own })
	if i < 0 {
		return 0
	}
	m := r.near[i].model
	look, eye := p.library.Look(m), m.Rot.Unrotate(p.host.Eye.Pos.Add(p.host.Eye.Rot.Rotate(view.Offset)).Sub(m.Pos))
	for _, way := range [4]geom.Vec{{Z: -1}, {Z: 1}, {Y: -1}, {Y: 1}} {
		if _, _, ok := look.Cast(m, eye.Along(way, 2*look.Size()), eye); !ok {
			return 0
		}
	}
	return 1
}

func appendWords(b []byte, words ...uint32) []byte {
	for _, w := range words {
		b = binary.LittleEndian.AppendUint32(b, w)
	}
	return b
}

func appendDoubles(b []byte, values ...float64) []byte {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(finite(v)))
	}
	return b
}
