package spacecenter

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// separator is a module that breaks joints.
type separator interface {
	part.Module
	part.Separator
}

// across returns the parts at the other ends of some of a part's joints.
func across(p *part.Part, joints []*part.Part) []*part.Part {
	if i := slices.Index(joints, p); i >= 0 {
		joints[i] = p.Parent
	}
	return joints
}

func firstAcross(p *part.Part, joints []*part.Part) *part.Part {
	if len(joints) == 0 {
		return nil
	}
	return across(p, joints)[0]
}

// separate fires a separator and returns the vessel that has left. A separator that parts from both
// sides is a vessel too, which counts only if there is no other.
func separate(c *service.Call, s separator, event string) (*sim.Vessel, error) {
	own, was := s.Common().Part, carrier(s.Common().Part).ID
	var ids []string
	for _, p := range append(across(own, s.Joints()), own) {
		ids = append(ids, p.ID)
	}
	if err := carryOut(c, fireEvent(s, event)); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if _, v := world(c).Part(id); v != nil && v.ID != was {
			return v, nil
		}
	}
	return nil, service.InvalidOperation("part %s had nothing attached, so no vessel has left", ids[len(ids)-1])
}

func (t *partTables) addJoints() {
	type decoupler = *module.Decoupler
	m := addKind(t, "Decoupler", "Decouplers", "A decoupler or separator.", firstModule[decoupler])
	m.Method("Decouple()", "Fires it, and returns the vessel that leaves.", func(c *service.Call, d decoupler) (*sim.Vessel, error) {
		if d.Fired {
			return nil, service.InvalidOperation("Decoupler has already fired")
		}
		return separate(c, d, "Decouple")
	})
	m.Get("Decoupled", "Whether it has fired.", func(d decoupler) bool { return d.Fired })
	m.Get("Staged", "Whether its stage fires it.", func(d decoupler) bool { return d.Staged })
	m.Get("Impulse", "Ten times its part file's ejectionForce, as in kRPC. Gantry pushes each side with twice this, in N·s.", func(d decoupler) float32 { return float32(d.Force / 100) })
	m.Get("IsOmniDecoupler", "Whether it lets go on every side.", func(d decoupler) bool { return d.Omni })
	m.Get("AttachedPart?", "The part that it lets go of, or null.", func(d decoupler) *part.Part {
		return firstAcross(d.Part, d.Part.Joints(d.Node))
	})

	m = addKind(t, "LaunchClamp", "LaunchClamps", "A clamp that holds a vessel to the ground.", firstModule[*module.Clamp])
	m.Method("Release()", "Lets go.", firing[*module.Clamp]("Release"))

	m = addKind(t, "Fairing", "Fairings", "A fairing. In Gantry its shell has mass, but shields nothing.", firstModule[*module.Fairing])
	m.Method("Jettison()", "Drops the shell.", firing[*module.Fairing]("DeployFairing"))
	m.Get("Jettisoned", "Whether the shell is gone.", (*module.Fairing).Jettisoned)
	t.addDockingPorts()
}

type portState int32

const (
	portReady     portState = 0
	portDocked    portState = 1
	portUndocking portState = 3
)

func (t *partTables) addDockingPorts() {
	type port = *module.DockingPort
	service.NewEnum[portState](t.Service, "DockingPortState", "What a docking port is doing.", "Ready", "Docked", "Docking", "Undocking", "Shielded", "Moving")
	m := addKind(t, "DockingPort", "DockingPorts", "A docking port.", firstModule[port])
	m.Get("State", "Ports join at once, so none is ever Docking. One is Undocking until it has left the other's range.", func(d port) portState {
		switch {
		case d.Docked:
			return portDocked
		case d.Shy:
			return portUndocking
		}
		return portReady
	})
	m.Get("DockedPart?", "The part that it is joined to, or null.", func(d port) *part.Part { return firstAcross(d.Part, d.Joints()) })
	m.Method("Undock()", "Lets go, and returns the vessel that leaves.", func(c *service.Call, d port) (*sim.Vessel, error) {
		if !d.Docked {
			return nil, service.InvalidOperation("The docking port is not docked")
		}
		return separate(c, d, "Undock")
	})
	m.Get("ReengageDistance", "How far it must get from the other port before it can dock again, in m.", func(d port) float32 { return float32(d.Range) })
	m.Get("HasShield", "False: in Gantry every port is open.", func(port) bool { return false })
	m.Prop("Shielded", "False: in Gantry every port is open, and setting this does nothing.", func(port) bool { return false }, func(port, bool) {})
	m.Get("CanRotate", "False: in Gantry no port turns.", func(port) bool { return false })
	addPortGeometry(m)
	t.Prop("TargetDockingPort?", "The active vessel's target, if that is a docking port.",
		func(c *service.Call) port {
			if p := target(c).Part; p != nil {
				return firstModule[port](p)
			}
			return nil
		},
		func(c *service.Call, d port) error {
			if d == nil {
				return setTarget(c, "")
			}
			return setTarget(c, d.Part.ID)
		})
}
