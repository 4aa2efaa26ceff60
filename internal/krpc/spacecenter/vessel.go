package spacecenter

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

type (
	situation  int32
	vesselType int32
)

// situations are the core's, in kRPC's order.
var situations = []string{"prelaunch", "orbiting", "suborbital", "escaping", "flying", "landed"}

const (
	debris vesselType = 1
	plane  vesselType = 3
	probe  vesselType = 4
	ship   vesselType = 7
)

func findVessel(c *service.Call, id string) (*sim.Vessel, error) {
	switch v := world(c).Find(id); {
	case v == nil:
		return nil, service.Argument("the vessel %q is gone: it was destroyed, has docked, or came after a quicksave", id)
	case v.Destroyed():
		return nil, service.Argument("%s has been destroyed", v.Name)
	default:
		return v, nil
	}
}

// partOf adds a class of which each vessel has one object.
func partOf[T ~struct{ *sim.Vessel }](s *center, name, doc string) *service.Members {
	s.vessel.Get(name, doc, func(v *sim.Vessel) T { return T{v} })
	return service.NewClass(s.Service, name, doc,
		func(t T) string { return struct{ *sim.Vessel }(t).ID },
		func(c *service.Call, id string) (T, error) { v, err := findVessel(c, id); return T{v}, err })
}

func (s *center) typeOf(v *sim.Vessel) vesselType {
	switch chosen, ok := s.types[v.ID]; {
	case ok:
		return chosen
	case v.Debris:
		return debris
	case v.Aircraft:
		return plane
	case v.Seats() == 0:
		return probe
	}
	return ship
}

func (s *center) addVessels() {
	service.NewEnum[situation](s.Service, "VesselSituation", "Where a vessel is. The sea is solid, so none is Splashed.",
		"PreLaunch", "Orbiting", "SubOrbital", "Escaping", "Flying", "Landed", "Splashed", "Docked")
	service.NewEnum[vesselType](s.Service, "VesselType", "A vessel's label.",
		"Base", "Debris", "Lander", "Plane", "Probe", "Relay", "Rover", "Ship", "Station", "SpaceObject", "Unknown", "EVA", "Flag",
		"DeployedScienceController", "DeployedSciencePart", "DroppedPart", "DeployedGroundPart")
	class := service.NewClass(s.Service, "Vessel", "An assembly of parts that moves.", func(v *sim.Vessel) string { return v.ID }, findVessel)
	s.vessel = class

	class.Prop("Name", "Its name.", func(v *sim.Vessel) string { return v.Name },
		func(c *service.Call, v *sim.Vessel, name string) error { return set(c, v.ID, "vessel.name", name) })
	class.Prop("Type", "Its label, which changes nothing.", s.typeOf, func(v *sim.Vessel, t vesselType) { s.types[v.ID] = t })
	class.Get("Situation", "Where it is.", func(v *sim.Vessel) situation { return situation(slices.Index(situations, v.Situation())) })
	class.Get("Recoverable", "Whether it stands on the home planet.", func(c *service.Call, v *sim.Vessel) bool { return v.Landed && v.Body == world(c).System.Home })
	class.Get("MET", "Seconds since it left its site.", (*sim.Vessel).MissionTime)
	class.Get("Loaded", "Always true: every vessel is simulated in full, however far away.", func(*sim.Vessel) bool { return true })
	class.Get("Packed", "Always false.", func(*sim.Vessel) bool { return false })
	class.Get("CrewCapacity", "Its seats. Each counts as taken.", func(v *sim.Vessel) int32 { return int32(v.Seats()) }).Alias("CrewCount")
	class.Get("Orbit", "Its present orbit.", func(v *sim.Vessel) *conic { return &conic{conicKey: conicKey{vessel: v.ID}} })
	class.Method("Flight(referenceFrame=null)", "Its telemetry in a frame: its own surface frame, unless given.", func(v *sim.Vessel, from *frame) *flight {
		return &flight{flightKey: flightKey{v.ID, *cmp.Or(from, new(vesselFrame(v, "surface")))}}
	})

	class.Get("Mass", "In kg, without the launch clamps that hold it.", func(v *sim.Vessel) float32 { return flownMass(v, (*part.Part).Mass) })
	class.Get("DryMass", "Mass with empty tanks, in kg.", func(v *sim.Vessel) float32 { return flownMass(v, (*part.Part).DryMass) })
	class.Get("MomentOfInertia", "In pitch, roll and yaw, in kg·m².", func(v *sim.Vessel) vector {
		return vector{v.Mass.Inertia.YY, v.Mass.Inertia.XX, v.Mass.Inertia.ZZ}
	})
	class.Get("InertiaTensor", "In its own frame, row by row, in kg·m².", func(v *sim.Vessel) []float64 {
		m := &v.Mass.Inertia
		return []float64{m.YY, m.XY, m.YZ, m.XY, m.XX, m.XZ, m.YZ, m.XZ, m.ZZ}
	})

	for _, f := range []struct{ name, kind, doc string }{
		{"", "vessel", "Turns with it: x right, y to the nose, z to the belly."},
		{"Orbital", "orbit", "x anti-radial, y prograde, z normal."},
		{"Surface", "surface", "x up, y north, z east."},
		{"SurfaceVelocity", "surfaceVelocity", "y along its velocity over the ground, z level."},
	} {
		class.Get(f.name+"ReferenceFrame", f.doc, func(v *sim.Vessel) frame { return vesselFrame(v, f.kind) })
	}
	for _, f := range [][2]string{{"Orbit", "orbit"}, {"Surface", "surfaceVelocity"}, {"Target", "targetVelocity"}} {
		class.Get(f[0]+"SpeedReferenceFrame", "Its velocity in this frame lies along y, and is the navball's in that mode.", func(v *sim.Vessel) frame { return speedFrame(v, f[1]) })
	}
	class.Method("Position(referenceFrame)", "Of its centre of mass, in m.", seen(func(p *placed, v *sim.Vessel) vector { return p.point(v.Path()) }))
	class.Method("Velocity(referenceFrame)", "Of its centre of mass, in m/s.", seen(func(p *placed, v *sim.Vessel) vector { return p.velocity(v.Path()) }))
	class.Method("Rotation(referenceFrame)", "Of its own frame.", seen(func(p *placed, v *sim.Vessel) rotation { return p.rotationOn(v, geom.Identity()) }))
	class.Method("Direction(referenceFrame)", "Of its nose.", seen(func(p *placed, v *sim.Vessel) vector { return p.directionOn(v, nose) }))
	class.Method("AngularVelocity(referenceFrame)", "In rad/s.", seen(func(p *placed, v *sim.Vessel) vector { return p.spin(v.Attitude.Rotate(v.Spin)) }))
	class.Method("BoundingBox(referenceFrame)", "The least and the greatest corner of a box round its parts.",
		seen(func(p *placed, v *sim.Vessel) [2]vector { return p.boxOn(v, v.Parts...) }))
}

// nose is ahead, in any of the core's axes.
var nose = geom.V(1, 0, 0)
