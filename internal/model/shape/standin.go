package shape

import (
	"maps"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// standIns are at life size. What stands on land has its origin on the ground, and a ship on its waterline.
var standIns = map[string]func(pen){
	"jet": jet, "airliner": airliner, "helicopter": helicopter, "missile": missile, "spacecraft": spacecraft,
	"tank": tank, "truck": truck, "ship": ship, "person": person, "debris": debris, "marker": marker,
	"locomotive": func(b pen) {
		onBogies(b, 8.5, locomotive)
		collector(b.At(-4.5, 0, -4.05), func(*ig.Model) float64 { return 1 })
	},
	"wagon": func(b pen) { onBogies(b, 6.5, boxcar) },
}

// Names lists the stand-ins.
func Names() []string { return slices.Sorted(maps.Keys(standIns)) }

// StandIn draws the stand-in of that name, if there is one.
func StandIn(b mesh.Builder, name string) bool {
	draw, ok := standIns[name]
	if ok {
		draw(b)
	}
	return ok
}

// Joint reads one value of a model's articulated part, or 0 if it has none of that class.
func Joint(class uint32, value func(*ig.Joint) float64) mesh.Drive {
	return func(m *ig.Model) float64 {
		if j := jointOf(m, class); j != nil {
			return value(j)
		}
		return 0
	}
}

func jointOf(m *ig.Model, class uint32) *ig.Joint {
	for i := range m.Joints {
		if m.Joints[i].Class == class {
			return &m.Joints[i]
		}
	}
	return nil
}

// The angles of a joint.
func azimuth(j *ig.Joint) float64   { return j.Azimuth }
func elevation(j *ig.Joint) float64 { return j.Elevation }

// Shows is 1 while a model has any of some bits in its appearance, unless it is destroyed.
func Shows(bits uint32) mesh.Drive {
	return func(m *ig.Model) float64 {
		if m.Appearance&bits == 0 || m.Appearance&ig.Destroyed == ig.Destroyed {
			return 0
		}
		return 1
	}
}

// Gear draws what folds back about a pivot. It goes by the joint, or without one by the appearance.
func Gear(b mesh.Builder, pivot geom.Vec) mesh.Builder {
	return stowing(b, pivot, right, -math.Pi/2, 1.5, func(m *ig.Model) float64 {
		if j := jointOf(m, ig.LandingGear); j != nil {
			return j.Position
		}
		return float64(m.Appearance / ig.GearDown & 1)
	})
}

// Rotor draws what spins by itself while the model has power or moves, unless a joint says where it is.
func Rotor(b mesh.Builder, class uint32, hub, axis geom.Vec) mesh.Builder {
	rate := 23.0 // rad/s: slower than life, so that the blades do not strobe
	if class == ig.TailRotor {
		rate = 41
	}
	return b.On(mesh.Bone{Op: mesh.Spin, Pivot: hub, Axis: axis.Scale(rate), Drive: func(m *ig.Model) float64 {
		if jointOf(m, class) != nil || m.Appearance&ig.Destroyed == ig.Destroyed || m.Appearance&ig.PowerOn == 0 && m.Vel.IsZero() {
			return 0
		}
		return 1
	}})
}

func turning(b pen, pivot, axis vec, d mesh.Drive) pen {
	return b.On(mesh.Bone{Op: mesh.Turn, Pivot: pivot, Axis: axis, Drive: d})
}

func onBogies(b pen, l float64, draw stock) {
	draw(b.At(0, 0, -1.05), l, 1.5, 3)
	for _, end := range ends(b) {
		bogie(end.At(0.62*l, 0, 0), 1.6, 1.1, 1.05)
		buffers(end.At(l+0.3, 0, -1.05), 0.3)
	}
}

// marker is an arrowhead with a fin, which shows which way an unknown thing faces.
func marker(b pen) {
	pink := mesh.RGB(0xE0309A, 0.3)
	b.Coarse(4).Lathe(at(-1.5, 0, white), at(-0.7, 1, pink), at(2, 0, pink))
	b.Block(white, deck{Z: -0.5, Back: -1.2, Front: 0, Half: 0.05}, deck{Z: -1.7, Back: -1.5, Front: -1.1, Half: 0.05})
}

// debris is a spent stage.
func debris(b pen) {
	b.Lathe(at(-1.4, 0.62, dark), at(-1, 0.62, light), ring{X: 1, Radius: 0.62, Trim: quartered}, at(1.8, 0.62, black), at(1.5, 0.55, black))
	bell(b.At(-2.3, 0, 0), 0.5, 0.9)
}

func spacecraft(b pen) {
	capsule(b.At(1.2, 0, 0), func(t float64, paint mesh.Paint) ring { return at(2.4*t, 1.8-1.25*t, paint) })
	b.Lathe(at(-2.6, 1.2, dark), at(-2.2, 1.8, foil), at(-1, 1.8, white), at(1.2, 1.8, white))
	bell(b.At(-4, 0, 0), 0.8, 1.5)
	b.Plume(v(-4, 0, 0), ahead.Neg(), 0.8, mesh.Liquid, Shows(ig.Afterburner|ig.Trailing))
	for _, side := range b.Both() {
		side.Bar(v(-1.2, 1.7, 0), v(-1.2, 9, 0), 0.06, steel)
		for i := range 4 {
			side.Box(v(-1.2, 3.3+1.65*float64(i), 0), v(2, 1.55, 0.04), cell)
		}
	}
}
