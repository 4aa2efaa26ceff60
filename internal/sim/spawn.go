package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Start says where and how a vessel begins. It is a scenario's VESSEL node, less the craft.
type Start struct {
	Pos  cfg.Pos `cfg:",pos"`
	ID   string  `cfg:"id"`
	Name string  `cfg:"name"`
	Body string  `cfg:"body"`

	// One of: a site; a latitude and longitude, on the ground unless there is an altitude; an orbit.
	Site      string          `cfg:"site"`
	Latitude  *float64        `cfg:"latitude,deg" range:"-1.5707963268,1.5707963268"`
	Longitude *float64        `cfg:"longitude,deg"`
	Altitude  *float64        `cfg:"altitude" range:"0,1e13"`
	Orbit     *orbit.Elements `cfg:"ORBIT"`

	Speed     float64  `cfg:"speed" range:"0,1e6"` // over the ground, along the nose
	Velocity  geom.Vec `cfg:"velocity"`            // more of it: north, east and down
	Heading   *float64 `cfg:"heading,deg"`
	Pitch     *float64 `cfg:"pitch,deg"`
	Roll      float64  `cfg:"roll,deg"`
	RollRate  float64  `cfg:"rollRate,deg" range:"-100,100"`
	PitchRate float64  `cfg:"pitchRate,deg" range:"-100,100"`
	YawRate   float64  `cfg:"yawRate,deg" range:"-100,100"`

	// Controls are set before the first tick, in order. A name with no dot is one of control.*.
	Controls      *cfg.Node `cfg:"CONTROLS"`
	Pilot         string    `cfg:"pilot"`
	PilotSettings *cfg.Node `cfg:"PILOT"`
}

// ValidID matches the ids that users may give vessels and parts. They appear in signal names and URLs.
var ValidID = regexp.MustCompile(`^[\p{L}\p{N}_-]{1,64}$`)

// clampHeight is how far launch clamps hold a craft off the ground, in m.
const clampHeight = 0.25

// Spawn builds a craft and puts it in the world. The first vessel becomes the active one.
func (w *World) Spawn(craft *part.Blueprint, s *Start) (*Vessel, error) {
	v, err := w.spawn(craft, s)
	if placed := (*cfg.Error)(nil); err != nil && !errors.As(err, &placed) {
		err = cfg.Errorf(s.Pos, "%v", err)
	}
	return v, err
}

func (w *World) spawn(craft *part.Blueprint, s *Start) (*Vessel, error) {
	v := &Vessel{}
	v.Wind, v.Aircraft = &w.wind, craft.Hangar
	if v.ID = cmp.Or(s.ID, fmt.Sprint("vessel", len(w.Vessels)+1)); !ValidID.MatchString(v.ID) || v.ID == Active {
		return nil, fmt.Errorf("the id %q must be up to 64 letters, digits, _ or -, and not %q", v.ID, Active)
	}
	if w.byID[v.ID] != nil {
		return nil, fmt.Errorf("there is already a vessel with the id %q", v.ID)
	}
	if len(w.Vessels) >= MaxVessels {
		return nil, fmt.Errorf("a world may start with %d vessels", MaxVessels)
	}
	var err error
	if v.Body, err = w.System.Body(cmp.Or(s.Body, w.System.Home.Name)); err != nil {
		return nil, err
	}
	if err := v.place(s, craft.Hangar, w.Time()); err != nil {
		return nil, err
	}
	craft = w.unique(craft, v.ID)
	if v.Assembly, err = part.Build(craft, v.startState()); err != nil {
		return nil, err
	}
	v.Name = cmp.Or(s.Name, v.Name)
	free := new(motion.Free)
	if v.motion = free; v.Landed {
		v.setDown(craft)
		free.Park(&v.Rigid, w.Time())
	}
	if !v.Landed {
		v.Aloft = 2 * hop
	}
	if v.gearPosition() > 0.5 && len(v.Wheels) > 0 {
		v.Controls.Groups |= control.Gear
	}
	v.Flight.Input = v.Controls
	w.enter(v)
	v.brief(0)
	if err := v.preset(s.Controls); err != nil {
		return nil, err
	}
	if s.Pilot == "" {
		return v, nil
	}
	return v, v.engage(s.Pilot, s.PilotSettings)
}

func (v *Vessel) preset(controls *cfg.Node) error {
	if controls == nil {
		return nil
	}
	for _, c := range controls.Values {
		name := c.Key
		if !strings.Contains(name, ".") {
			name = "control." + name
		}
		if err := v.world.Apply(Command{Vessel: v.ID, Name: name, Value: signal.Str(c.Text), Source: "scenario"}); err != nil {
			return cfg.Errorf(cfg.Pos{File: controls.Pos.File, Line: c.Line}, "%v", err)
		}
	}
	return nil
}

// place sets the vessel's state. On the ground, that is the spot that it will stand on.
func (v *Vessel) place(s *Start, hangar bool, t float64) error {
	b, located := v.Body, s.Latitude != nil || s.Longitude != nil || s.Altitude != nil
	v.Spin = geom.V(s.RollRate, s.PitchRate, s.YawRate)
	if s.Orbit != nil {
		if s.Site != "" || located {
			return errors.New("give a vessel an ORBIT or a place, not both")
		}
		return v.placeInOrbit(s, t)
	}
	site, pitch := body.Site{Heading: math.Pi / 2}, math.Pi/2
	if hangar || s.Altitude != nil {
		pitch = 0
	}
	switch name := s.Site; {
	case name != "" && located:
		return errors.New("give a vessel a site or a latitude, longitude and altitude, not both")
	case located:
		site.Latitude, site.Longitude = or(s.Latitude, 0), or(s.Longitude, 0)
	case name != "" || len(b.Sites) > 0:
		if name == "" {
			name = map[bool]string{false: "launchpad", true: "runway"}[hangar]
		}
		found, err := b.Site(name)
		if err != nil {
			return err
		}
		site.Latitude, site.Longitude, site.Heading, v.Prelaunch = found.Latitude, found.Longitude, found.Heading, true
	}
	up := body.Up(site.Latitude, site.Longitude)
	ground, turn := b.Terrain.Height(up), b.Turn(t)
	if altitude := or(s.Altitude, ground); altitude < ground {
		return fmt.Errorf("the altitude %g m is under the ground, which is at %.1f m there; leave it out to start on the ground", altitude, ground)
	}
	v.Landed = s.Altitude == nil
	if v.Landed && (s.Speed != 0 || !s.Velocity.IsZero()) || s.Velocity.Len() > 1e6 {
		return errors.New("a vessel with a speed or velocity needs an altitude too, and may not pass 1000 km/s")
	}
	v.Pos = turn.Rotate(b.Place(up, or(s.Altitude, ground)))
	v.Attitude = turn.Mul(body.Horizon(up)).Mul(geom.Euler(or(s.Heading, site.Heading), or(s.Pitch, pitch), s.Roll))
	v.Vel = b.GroundVelocity(v.Pos).Add(v.Attitude.Rotate(geom.V(s.Speed, 0, 0))).Add(turn.Mul(body.Horizon(up)).Rotate(s.Velocity))
	v.Sense()
	return nil
}

// placeInOrbit points the nose prograde and the belly down, unless the start says otherwise.
func (v *Vessel) placeInOrbit(s *Start, t float64) error {
	if err := s.Orbit.Check(); err != nil {
		return err
	}
	v.State = s.Orbit.At(v.Body.Mu, t)
	if v.Sense(); v.Altitude < v.Body.Terrain.Top() || !(v.Pos.Len() < v.Body.SOI) {
		return fmt.Errorf("this ORBIT starts %.0f m from the centre of %s, whose radius is %.0f m and sphere of influence %.0f m; semiMajorAxis counts from the centre",
			v.Pos.Len(), v.Body.Name, v.Body.Radius, v.Body.SOI)
	}
	horizon := body.Horizon(v.Up)
	heading, pitch := bearing(horizon.Unrotate(v.Vel))
	v.Attitude = horizon.Mul(geom.Euler(or(s.Heading, heading), or(s.Pitch, pitch), s.Roll))
	return nil
}

// bearing is the heading and pitch of a direction given as north, east and down.
func bearing(dir geom.Vec) (heading, pitch float64) {
	return geom.Wrap(math.Atan2(dir.Y, dir.X)), math.Atan2(-dir.Z, math.Hypot(dir.X, dir.Y))
}

// setDown stands the craft on the ground the way up that it was built, however its reference part lies.
func (v *Vessel) setDown(craft *part.Blueprint) {
	i := slices.IndexFunc(craft.Parts, func(p part.Placement) bool { return p.ID == v.Reference.ID })
	v.Attitude = v.Attitude.Mul(craft.Parts[i].Rot).Unit()
	height := v.Depth(v.Attitude.Unrotate(v.Up))
	if v.Anchored {
		height += clampHeight
	}
	v.Pos = v.Pos.Along(v.Up, height)
}

// unique returns the craft with its part ids prefixed by the vessel's, if any is already in use.
func (w *World) unique(craft *part.Blueprint, vessel string) *part.Blueprint {
	for slices.ContainsFunc(craft.Parts, func(p part.Placement) bool { return w.parts[p.ID] != nil }) {
		craft = craft.Prefixed(vessel + "_")
	}
	return craft
}

func or(value *float64, otherwise float64) float64 {
	if value != nil {
		return *value
	}
	return otherwise
}
