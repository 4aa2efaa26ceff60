package model

import (
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// maxJoints bounds a file's articulated nodes, each of which takes up to eight bones.
const maxJoints = 64

// classes are the names by which a node is an articulated part.
var classes = map[string]uint32{
	"rudder": ig.Rudder, "leftflap": ig.LeftFlap, "rightflap": ig.RightFlap, "leftaileron": ig.LeftAileron, "rightaileron": ig.RightAileron,
	"mainrotor": ig.MainRotor, "tailrotor": ig.TailRotor, "elevator": ig.Elevator, "landinggear": ig.LandingGear,
	"speedbrake": ig.SpeedBrake, "turret": ig.Turret, "gun": ig.Gun,
}

// exhausts are the names by which a node is a nozzle, and burning the appearances that light it.
var (
	exhausts = map[string]mesh.Fuel{"jetexhaust": mesh.Jet, "rocketexhaust": mesh.Solid}
	burning  = map[mesh.Fuel]uint32{mesh.Jet: ig.Afterburner, mesh.Solid: ig.PowerOn | ig.Afterburner | ig.Trailing}
)

// plainName drops case, spacing, and the ".001" by which modelling programs tell copies apart.
func plainName(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), ".")
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)
}

// classOf knows the names above, dis_4096 for any class, and part_3 for one of CIGI's parts.
func classOf(name string) (uint32, bool) {
	name = plainName(name)
	for prefix, step := range map[string]uint32{"dis": 1, "part": 32} {
		if digits, ok := strings.CutPrefix(name, prefix); ok {
			n, err := strconv.ParseUint(digits, 10, 16)
			return uint32(n) * step, err == nil && uint32(n)*step%32 == 0
		}
	}
	class, ok := classes[name]
	return class, ok
}

// articulate hangs a joint on b: it slides by up to reach, and then turns in azimuth, elevation and roll.
func articulate(b mesh.Builder, class uint32, axes mesh.Affine, reach float64) mesh.Builder {
	x, y, z := geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)
	b.Frame, reach = axes, max(reach, 1)
	on := func(op mesh.Op, axis geom.Vec, value func(*ig.Joint) float64) {
		b = b.On(mesh.Bone{Op: op, Axis: axis, Drive: shape.Joint(class, value)})
	}
	for _, axis := range [...]geom.Vec{x, y, z} {
		on(mesh.Slide, axis.Scale(reach), func(j *ig.Joint) float64 { return j.Offset.Dot(axis) / reach })
	}
	on(mesh.Turn, z, func(j *ig.Joint) float64 { return j.Azimuth })
	on(mesh.Turn, y, func(j *ig.Joint) float64 { return j.Elevation })
	on(mesh.Turn, x, func(j *ig.Joint) float64 { return j.Roll })
	switch class {
	case ig.LandingGear:
		b = shape.Gear(b, geom.Vec{})
	case ig.SpeedBrake:
		on(mesh.Turn, y.Neg(), func(j *ig.Joint) float64 { return geom.Clamp(j.Position, 0, 1) * 50 * geom.Degree })
	case ig.MainRotor:
		b = shape.Rotor(b, class, geom.Vec{}, z)
	case ig.TailRotor:
		b = shape.Rotor(b, class, geom.Vec{}, y)
	}
	return b
}
