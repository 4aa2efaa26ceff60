package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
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

	RailStart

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

	Underway *Underway // if it comes from one of the game's saves
}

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
	v.Wind, v.Aircraft = w.wind, craft.Hangar
	if v.ID = cmp.Or(s.ID, fmt.Sprint("vessel", len(w.Vessels)+1)); !signal.ValidID(v.ID) || v.ID == Active {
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
	if err := w.build(v, w.unique(craft, v.ID), s); err != nil {
		return nil, err
	}
	if !v.Landed {
		v.Aloft = 2 * hop
	}
	if v.gearPosition() > 0.5 {
		v.Controls.Groups |= control.Gear
	}
	v.Flight.Input = v.Controls
	w.enter(v)
	v.locate()
	v.brief(0)
	v.captureTargets()
	if err := v.preset(s.Controls); err != nil {
		return nil, err
	}
	if !v.Landed {
		v.Finish()
	}
	if s.Pilot == "" {
		return v, nil
	}
	return v, v.engage(s.Pilot, s.PilotSettings)
}

// build gives a vessel its assembly, its place and its motion.
func (w *World) build(v *Vessel, craft *part.Blueprint, s *Start) (err error) {
	if s.Underway != nil {
		return w.resume(v, craft, s)
	}
	onRails := RunsOnRails(craft)
	switch {
	case onRails:
		v.Landed = true
	case s.RailStart != RailStart{}:
		return fmt.Errorf("track, position, reversed, coupling and cold are for a rail vehicle, but %s has no ModuleRailBogie", craft.Name)
	default:
		if err := v.place(s, craft.Hangar, w.Time()); err != nil {
			return err
		}
	}
	if v.Assembly, err = part.BuildIn(w.rack, craft, v.startState()); err != nil {
		return err
	}
	v.Name = cmp.Or(s.Name, v.Name)
	free := new(motion.Free)
	if v.motion = free; onRails {
		return w.setOnRails(v, s)
	}
	if v.Landed {
		v.setDown(craft, w.Time())
		if free.Park(&v.Rigid, w.Time()); len(v.Wheels) > 0 || w.wind.Blows() { // let it find its own balance
			v.motion = free.Fork(&v.Rigid, w.Time())
		}
	}
	return nil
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
