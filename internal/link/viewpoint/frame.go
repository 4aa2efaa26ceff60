package viewpoint

import (
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// showFlat ends a frame of the flat kind.
func (c *Channel) showFlat(sequence uint32, m *wire.ClientUpdate, now time.Time) {
	s := &c.scene
	if !newer(sequence, s.framed) {
		return
	}
	t, rate := m.Time, 1.0
	switch t {
	case 0:
		t = now.Sub(s.began).Seconds()
	case s.frame.Time:
		rate = 0
	}
	at, rot := s.flat.pose(m.At, m.Attitude)
	s.framed, s.frame.Time, s.frame.Rate, s.frame.Own, s.frame.Eye = sequence, t, rate, ig.ID(m.Own), s.eye.follow(at, rot, t)
	c.show()
}

// showFixed ends a frame of the fixed kind, unless its ground has yet to come.
func (c *Channel) showFixed(sequence uint32, m *wire.FixedUpdate) {
	s := &c.scene
	if !newer(sequence, s.framed) || m.World != 0 && m.World != s.grounded {
		return
	}
	s.framed, s.frame.Time, s.frame.Rate, s.frame.Own, s.frame.Eye = sequence, m.Time, float64(m.Rate), ig.ID(m.Own), widen(&m.Eye)
	c.show()
}

func (c *Channel) show() {
	s, f := &c.scene, &c.scene.frame
	f.World, f.Sky, f.Effects = s.world, s.light(), s.effects
	f.Views = append(f.Views[:0], s.views...)
	if i := slices.IndexFunc(f.Views, func(v ig.View) bool { return v.Channel == int(c.self.Channel) }); i >= 0 {
		f.Views[i].Overlay = s.overlay
	} else if s.overlay != nil {
		f.Views = append(f.Views, ig.View{Channel: int(c.self.Channel), Overlay: s.overlay}) // the screen gives it a frustum
	}
	f.Models = f.Models[:0]
	for _, m := range s.models {
		switch {
		case m.flat != nil:
			f.Models = append(f.Models, m.Model)
			at, rot := s.flat.pose(m.flat.at, m.flat.attitude)
			f.Models[len(f.Models)-1].Motion = m.flat.follow(at, rot, f.Time)
		case m.shown:
			f.Models = append(f.Models, m.Model)
			// After a lost or overtaken datagram, the model is brought to the frame's time. Without that
			// it would jump by a frame's travel, which in orbit is over a hundred metres.
			if dt := f.Time - m.time; dt != 0 && math.Abs(dt) <= maxReckoning*max(1, f.Rate) {
				reckon(&f.Models[len(f.Models)-1].Motion, dt)
			}
		}
	}
	c.Screen.Show(f)
	s.effects = s.effects[:0]
}

// maxReckoning is the longest that a model is moved on without news, in real seconds.
const maxReckoning = 1

func reckon(m *ig.Motion, dt float64) {
	m.Pos, m.Vel = m.Pos.Along(m.Vel, dt).Along(m.Acc, dt*dt/2), m.Vel.Along(m.Acc, dt)
	if rate := m.Spin.Len(); rate > 0 {
		m.Rot = m.Rot.Mul(geom.AxisAngle(m.Spin.Unit(), rate*dt))
	}
}

// light is the sky at the frame's eye. A flat host's light angle counts from the horizon there.
func (s *scene) light() ig.Sky {
	colour := func(c uint32) ig.Color {
		if c == wire.Natural {
			return ig.Natural
		}
		return ig.Color(c & 0xFFFFFF)
	}
	m := &s.sky
	sun := igbytes.Widen(m.Light).Unit()
	if !s.skyFixed {
		_, towards := s.flat.pose(s.flat.locate(s.frame.Eye.Pos), m.Light)
		sun = towards.Rotate(geom.V(1, 0, 0))
	}
	return ig.Sky{
		Sun: sun, Turn: m.Turn, Visibility: float64(m.Visibility),
		Ambient: colour(m.Ambient), Diffuse: colour(m.Diffuse), Zenith: colour(m.Sky), Fog: colour(m.Fog),
	}
}

// follower works out the rates that the flat frame's messages leave out.
type follower struct {
	last  ig.Motion
	time  float64
	begun bool
}

// shortestStep is the least time over which a rate is worked out, in s: datagrams come in bunches.
const shortestStep = 0.002

func (f *follower) follow(at geom.Vec, rot geom.Quat, t float64) ig.Motion {
	m, dt := ig.Motion{Pos: at, Rot: rot}, t-f.time
	switch {
	case !f.begun || dt < 0:
	case dt < shortestStep:
		m.Vel, m.Spin = f.last.Vel, f.last.Spin
		return m
	default:
		m.Vel, m.Spin = at.Sub(f.last.Pos).Scale(1/dt), f.last.Rot.Inverse().Mul(rot).RotationVector().Scale(1/dt)
	}
	f.last, f.time, f.begun = m, t, true
	return m
}

func widen(m *wire.Motion) ig.Motion {
	return ig.Motion{
		Pos: vec(m.At), Rot: igbytes.WidenQuat(m.Rotation),
		Vel: igbytes.Widen(m.Velocity), Acc: igbytes.Widen(m.Acceleration), Spin: igbytes.Widen(m.Spin),
	}
}
