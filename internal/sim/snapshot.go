package sim

import (
	"errors"
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/motion"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
)

// Snapshot returns the whole world, exactly, with the system, resources and parts that it uses.
// The result shares definitions with the world, so neither may be changed through it.
func (w *World) Snapshot() (*cfg.Node, error) {
	n := &cfg.Node{Name: "WORLD"}
	if w.active != nil {
		n.Add("active", w.active.ID)
	}
	n.Nodes = append(n.Nodes, w.System.Config)
	err := errors.Join(cfg.Marshal(n, &w.clock), cfg.Marshal(n.AddNode("WIND"), w.wind), w.Library.Save(n))
	w.rack.Save(n, w.Library)
	w.railway.save(n)
	defs := map[string]*part.Def{}
	for _, p := range w.parts {
		defs[p.Def.Name] = p.Def
	}
	for _, name := range slices.Sorted(maps.Keys(defs)) {
		n.Nodes = append(n.Nodes, defs[name].Config)
	}
	for _, v := range w.Vessels {
		err = errors.Join(err, v.save(n.AddNode("VESSEL")))
	}
	return n, errors.Join(err, cfg.Marshal(n.AddNode("LOG"), &w.journal))
}

// onTrack is the motion of a rail vehicle.
const onTrack = "track"

func (v *Vessel) save(n *cfg.Node) error {
	err := cfg.Marshal(n, &v.vesselState)
	n.Add("name", v.Name)
	n.Add("body", v.Body.Name)
	kind, moving := v.motion.Kind(), any(v.motion)
	if v.locate(); v.car != nil {
		kind, moving = onTrack, &v.car.State
	}
	n.Add("motion", kind)
	err = errors.Join(err, cfg.Marshal(n, &v.Kinematics), cfg.Marshal(n.AddNode("MOTION"), moving),
		cfg.Marshal(n.AddNode("INPUT"), &v.Flight.Input), cfg.Marshal(n.AddNode("OUTPUT"), &v.Flight.Output))
	if v.pilot != nil {
		err = errors.Join(err, cfg.Marshal(n.AddNode("PILOT"), v.pilot))
	}
	if v.saveNotes(n); v.Destroyed() {
		return err
	}
	return errors.Join(err, v.Save(n.AddNode("ASSEMBLY")))
}

// Restore makes a world that goes on bit for bit as the one that gave the snapshot would have.
func Restore(n *cfg.Node, types part.Types) (*World, error) {
	return RestoreWith(n, part.NewLibrary(types))
}

// RestoreWith is Restore with a library's types of module, and its way to open plug-ins.
func RestoreWith(n *cfg.Node, like *part.Library) (*World, error) {
	if n.Child("SYSTEM") == nil {
		return nil, cfg.Errorf(n.Pos, "there is no SYSTEM")
	}
	system, err := body.LoadSystem(n.Child("SYSTEM"))
	if err != nil {
		return nil, err
	}
	w := NewWorld(system, part.NewLibrary(like.Types), DefaultRate)
	w.Library.Open = like.Open
	if err := errors.Join(cfg.Unmarshal(n, &w.clock), unmarshalChild(n, "LOG", &w.journal), unmarshalChild(n, "WIND", w.wind)); err != nil {
		return nil, err
	}
	w.wind.Update()
	if err := w.rack.Open(n, w.Library); err != nil {
		return nil, err
	}
	for _, c := range n.Nodes {
		if err := w.Library.Load(c); err != nil {
			return nil, err
		}
	}
	defs := map[string]*part.Def{}
	for _, c := range n.Children("PART") {
		if defs[c.Get("name")], err = part.LoadDef(c, w.Library); err != nil {
			return nil, err
		}
	}
	if layout := n.Child("RAILWAY"); layout != nil {
		if err := w.LayRailway(layout, n.All("diverging")); err != nil {
			return nil, err
		}
	}
	for _, c := range n.Children("VESSEL") {
		if err := w.restoreVessel(c, defs); err != nil {
			return nil, err
		}
	}
	if w.railway != nil {
		if err := w.railway.Relink(); err != nil {
			return nil, cfg.Errorf(n.Pos, "%v", err)
		}
	}
	if w.active = w.byID[n.Get("active")]; w.active == nil {
		return nil, cfg.Errorf(n.At("active"), "the active vessel %q is not there", n.Get("active"))
	}
	return w, nil
}

func (w *World) restoreVessel(n *cfg.Node, defs map[string]*part.Def) (err error) {
	v := &Vessel{}
	v.Wind = w.wind
	if err := errors.Join(cfg.Unmarshal(n, &v.vesselState), cfg.Unmarshal(n, &v.Kinematics)); err != nil {
		return err
	}
	if w.byID[v.ID] != nil || !v.Attitude.IsUnit() || v.Pos.Len() < 1e-3 || !v.Sound() {
		return cfg.Errorf(n.Pos, "vessel %q is there twice, or its position, speed or attitude is not valid", v.ID)
	}
	if v.Body, err = w.System.Body(n.Get("body")); err != nil {
		return cfg.Errorf(n.At("body"), "%v", err)
	}
	onRails := n.Get("motion") == onTrack
	if onRails {
		v.motion = new(motion.Free) // for when it leaves them
	} else if v.motion, err = motion.New(n.Get("motion")); err != nil {
		return cfg.Errorf(n.At("motion"), "%v", err)
	}
	if v.PilotName != "" {
		if v.pilot, err = pilot.New(v.PilotName); err != nil {
			return cfg.Errorf(n.At("pilot"), "%v", err)
		}
		if err := unmarshalChild(n, "PILOT", v.pilot); err != nil {
			return err
		}
	}
	v.Sense()
	if v.Assembly = part.Wreckage(n.Get("name")); n.Child("ASSEMBLY") != nil {
		if v.Assembly, err = part.RestoreIn(w.rack, n.Child("ASSEMBLY"), defs, v.startState()); err != nil {
			return err
		}
	}
	for _, p := range v.Parts {
		if w.parts[p.ID] != nil {
			return cfg.Errorf(p.Source, "the part id %q is used by another vessel too", p.ID)
		}
	}
	if onRails {
		err = w.restoreCar(v, n)
	} else {
		err = unmarshalChild(n, "MOTION", v.motion)
	}
	if err == nil && v.pilot != nil && v.suits(v.PilotName) != nil {
		err = cfg.Errorf(n.At("pilot"), "%v", v.suits(v.PilotName))
	}
	v.restoreNotes(n)
	w.enter(v)
	v.brief(0)
	return errors.Join(err, unmarshalChild(n, "INPUT", &v.Flight.Input), unmarshalChild(n, "OUTPUT", &v.Flight.Output))
}

func unmarshalChild(n *cfg.Node, name string, v any) error {
	child := n.Child(name)
	if child == nil {
		return cfg.Errorf(n.Pos, "%s has no %s", n.Name, name)
	}
	return cfg.Unmarshal(child, v)
}
