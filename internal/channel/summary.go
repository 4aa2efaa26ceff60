package channel

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// maxListed is how many models a summary lists.
const maxListed = 100

// Summary is the scene as scripts read it: SI, with angles in degrees.
type Summary struct {
	ID     int     `json:"id"`
	Mode   ig.Mode `json:"mode"`
	Pages  int     `json:"pages"`
	Frames uint64  `json:"frames"` // that the host has shown since it started the channel
	Time   float64 `json:"time"`
	Rate   float64 `json:"rate"`
	Body   string  `json:"body"`
	Eye    Place   `json:"eye"`
	Own    ig.ID   `json:"own"`
	View   View    `json:"view"`
	Sky    Sky     `json:"sky"`
	Marks  []Mark  `json:"overlay"`

	ModelCount  int      `json:"modelCount"`
	Models      []Model  `json:"models"` // the nearest to the eye first
	EffectCount uint64   `json:"effectCount"`
	Effects     []Effect `json:"effects"` // the latest last
}

// Place is a pose, in the fixed frame and over the ground.
type Place struct {
	Position  [3]float64 `json:"position"`
	Latitude  float64    `json:"latitude"`
	Longitude float64    `json:"longitude"`
	Altitude  float64    `json:"altitude"`
	Heading   float64    `json:"heading"`
	Pitch     float64    `json:"pitch"`
	Roll      float64    `json:"roll"`
}

// Model is an ig.Model in brief.
type Model struct {
	ID         ig.ID   `json:"id"`
	Name       string  `json:"name"`
	Type       string  `json:"type"`
	Remote     bool    `json:"remote"`
	Appearance uint32  `json:"appearance"`
	Pieces     int     `json:"pieces"`
	Joints     int     `json:"joints"`
	Range      float64 `json:"range"`
	Place
}

// View is an ig.View, in degrees.
type View struct {
	Offset [3]float64 `json:"offset"`
	Yaw    float64    `json:"yaw"`
	Pitch  float64    `json:"pitch"`
	Roll   float64    `json:"roll"`
	Left   float64    `json:"left"`
	Right  float64    `json:"right"`
	Top    float64    `json:"top"`
	Bottom float64    `json:"bottom"`
}

// Sky is an ig.Sky. A colour that is left to the channel is empty.
type Sky struct {
	Sun        [3]float64 `json:"sun"`
	Visibility float64    `json:"visibility"`
	Ambient    string     `json:"ambient"`
	Diffuse    string     `json:"diffuse"`
	Zenith     string     `json:"zenith"`
	Fog        string     `json:"fog"`
}

// Effect is an ig.Effect.
type Effect struct {
	Index int        `json:"index"`
	At    [3]float64 `json:"at"`
	Size  float64    `json:"size"`
}

// Summary describes the latest frame.
func (c *Channel) Summary() Summary {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refresh()
	h, view := &c.host, c.view()
	s := Summary{
		ID: c.options.ID, Mode: c.mode, Pages: int(c.pages.Load()), Frames: c.frames,
		Time: finite(h.Time), Rate: finite(h.Rate), Own: h.Own, View: viewOf(view), Sky: skyOf(h.Sky), Marks: marksOf(view.Overlay),
		Models: []Model{}, EffectCount: c.effects.count, Effects: c.effects.since(0),
	}
	if h.World == nil {
		return s
	}
	s.Body, s.Eye = h.World.Body.Name, placeOf(h.World.Body, &h.Eye)
	var near nearest
	s.ModelCount = near.choose(c.models(), h.Eye.Pos, maxListed, ig.None)
	near.sort()
	for _, n := range near {
		m := n.model
		brief := Model{
			ID: m.ID, Name: m.Name, Type: m.Type.String(), Remote: m.ID.Remote(), Appearance: m.Appearance,
			Joints: len(m.Joints), Range: math.Sqrt(n.square), Place: placeOf(h.World.Body, &m.Motion),
		}
		if m.Figure != nil {
			brief.Pieces = len(m.Figure.Pieces)
		}
		s.Models = append(s.Models, brief)
	}
	return s
}

func placeOf(b *body.Body, m *ig.Motion) Place {
	altitude, up := b.Locate(m.Pos)
	heading, pitch, roll := body.Horizon(up).Inverse().Mul(m.Rot).Euler()
	return Place{
		m.Pos.Array(), degrees(math.Asin(up.Z)), degrees(math.Atan2(up.Y, up.X)), finite(altitude),
		degrees(heading), degrees(pitch), degrees(roll),
	}
}

func viewOf(v ig.View) View {
	return View{
		[3]float64{finite(v.Offset.X), finite(v.Offset.Y), finite(v.Offset.Z)},
		degrees(v.Yaw), degrees(v.Pitch), degrees(v.Roll), degrees(v.Left), degrees(v.Right), degrees(v.Top), degrees(v.Bottom),
	}
}

func skyOf(s ig.Sky) Sky {
	return Sky{s.Sun.Unit().Array(), max(0, finite(s.Visibility)), hex(s.Ambient), hex(s.Diffuse), hex(s.Zenith), hex(s.Fog)}
}

func degrees(angle float64) float64 { return finite(angle / geom.Degree) }

// finite makes a number fit for JSON.
func finite(x float64) float64 {
	if x*0 != 0 {
		return 0
	}
	return x
}
