package cigi

import (
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// wideScreen is the shape that is assumed where a view leaves its height to the screen.
const wideScreen = 16.0 / 9

// sentView is one view as a generator has it.
type sentView struct {
	control    latest[wire.ViewControl]
	definition latest[wire.ViewDefinition]
}

func (h *Host) view(channel int) *ig.View {
	for i := range h.scene.Views {
		if v := &h.scene.Views[i]; v.Channel == channel {
			return v
		}
	}
	return nil
}

func viewPose(v *ig.View) geom.Pose {
	if v == nil {
		return geom.Pose{Rot: geom.Identity()}
	}
	return geom.Pose{Pos: v.Offset, Rot: geom.Euler(v.Yaw, v.Pitch, v.Roll)}
}

// steady rounds away the noise of a pose that was worked out from two that move, so that it is not
// sent in every frame.
func steady(f wire.Freedoms) wire.Freedoms {
	const steps = 1 << 16 // in a metre or a degree
	for i, value := range f {
		f[i] = float32(math.Round(float64(value)*steps) / steps)
	}
	if f[wire.Yaw] == 360 {
		f[wire.Yaw] = 0
	}
	return f
}

// sendViews fixes a view to the ownship for each channel, with the channel's number. CIGI cannot
// remove a view, so one that has left the scene looks straight ahead.
func (h *Host) sendViews(g *generator, now time.Time) {
	add := func(channel int) {
		if g.views[channel] == nil && len(g.views) <= ig.MaxViews && channel >= 0 && channel <= math.MaxUint16 {
			g.views[channel] = new(sentView)
		}
	}
	for i := range h.scene.Views {
		add(h.scene.Views[i].Channel)
	}
	if len(g.views) == 0 {
		add(0)
	}
	for channel, sent := range g.views {
		v := h.view(channel)
		at := viewPose(v)
		if !g.gantry { // which is told where the eye is, with more digits
			at = g.eye.Mul(at)
		}
		sent.control.offer(h, g, wire.ViewControl{View: uint16(channel), Enabled: wire.All, Values: steady(freedoms(at))}, now)
		if v == nil || v.Left == v.Right && !g.gantry {
			continue
		}
		top, bottom := v.Top, v.Bottom
		if top == 0 && bottom == 0 && !g.gantry {
			top = math.Atan((math.Tan(v.Right) - math.Tan(v.Left)) / 2 / wideScreen)
			bottom = -top
		}
		// The clipping planes are left to the generator.
		sent.definition.offer(h, g, wire.ViewDefinition{
			View: uint16(channel), Enabled: wire.All &^ (1<<wire.Near | 1<<wire.Far),
			Frustum: wire.Freedoms{wire.Left: degrees(v.Left), degrees(v.Right), degrees(top), degrees(bottom)},
		}, now)
	}
}
