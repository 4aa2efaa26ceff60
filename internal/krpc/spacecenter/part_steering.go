package spacecenter

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const forceDoc = "In N, along the right, nose and belly axes: the most in the positive direction, then in the negative. Zero unless RCS is on."

func wheelIsOn(w *module.ReactionWheel) bool { return w.State == "Active" }

func wheelTorque(w *module.ReactionWheel) reach {
	if !w.Enabled || !wheelIsOn(w) {
		return reach{}
	}
	return eitherWay(geom.V(w.Roll, w.Pitch, w.Yaw).Scale(w.Limit / 100))
}

func surfaceTorque(s *module.ControlSurface) reach {
	if !s.Enabled {
		return reach{}
	}
	return eitherWay(s.Authority())
}

func rcsIsOn(r *module.RCS) bool {
	return r.Enabled && r.On && carrier(r.Part).Controls.Groups.Has(control.RCS)
}

// rcsThrust is that of one nozzle.
func rcsThrust(r *module.RCS) float64 {
	if !r.Feeds().Stocked(false) {
		return 0
	}
	return r.ThrustAt(r.Limit/100, ambient(r))
}

// rcsReach sums an effect over the nozzles. Its vectors are in the game's axes, from the centre of mass.
func rcsReach(r *module.RCS, effect func(at, push geom.Vec) geom.Vec) (sum reach) {
	if !rcsIsOn(r) {
		return sum
	}
	thrust := rcsThrust(r)
	for _, n := range r.Nozzles() {
		at := part.FromGame(n.Pos.Sub(r.Part.Assembly.Mass.Center))
		sum = sum.add(oneWay(effect(at, part.FromGame(n.Forward).Scale(-thrust))))
	}
	return sum
}

func rcsForce(r *module.RCS) reach {
	return rcsReach(r, func(_, push geom.Vec) geom.Vec { return push })
}

func rcsTorque(r *module.RCS) reach {
	serves := geom.V(signal.Flag(r.Pitch).Num, signal.Flag(r.Roll).Num, signal.Flag(r.Yaw).Num)
	return rcsReach(r, func(at, push geom.Vec) geom.Vec { return at.Cross(push).Mul(serves) })
}

func (t *partTables) addSteering() {
	t.addReactionWheels()
	t.addRCS()
	t.addControlSurfaces()
}

func (t *partTables) addReactionWheels() {
	type wheel = *module.ReactionWheel
	m := addKind(t, "ReactionWheel", "ReactionWheels", "A reaction wheel.", firstModule[wheel])
	active := eventToggle("Activate", "Deactivate", wheelIsOn)
	active.add(m, "Active", "Whether it is switched on.")
	active.addToControl(t, "ReactionWheels", "Whether every reaction wheel is switched on.", firstModule)
	m.Get("Broken", "Whether its craft or save says that it is.", func(w wheel) bool { return w.State == "Broken" })
	m.Prop("AuthorityLimiter", "From 0 to 1.", func(w wheel) float32 { return float32(w.Limit / 100) }, settingNumber[wheel]("authorityLimiter", 100))
	m.Get("AvailableTorque", "With its limit, if it is on. "+torqueDoc, wheelTorque)
	m.Get("MaxTorque", "Its rating. "+torqueDoc, func(w wheel) reach { return eitherWay(geom.V(w.Roll, w.Pitch, w.Yaw)) })
}

func (t *partTables) addRCS() {
	type block = *module.RCS
	m := addKind(t, "RCS", "RCS", "A block of thrusters. Its thrusts are those of one nozzle.", firstModule[block])
	addMotor[block](m)
	m.Get("Active", "Whether it is enabled and the vessel's RCS is on.", rcsIsOn)
	fieldToggle("rcsEnabled", func(r block) bool { return r.On }).add(m, "Enabled", "Whether it fires at all.")
	fieldToggle("enablePitch", func(r block) bool { return r.Pitch }).add(m, "PitchEnabled", "Whether it fires for pitch.")
	fieldToggle("enableYaw", func(r block) bool { return r.Yaw }).add(m, "YawEnabled", "Whether it fires for yaw.")
	fieldToggle("enableRoll", func(r block) bool { return r.Roll }).add(m, "RollEnabled", "Whether it fires for roll.")
	fieldToggle("enableZ", func(r block) bool { return r.Forward }).add(m, "ForwardEnabled", "Whether it fires to move forward and back.")
	fieldToggle("enableY", func(r block) bool { return r.Vertical }).add(m, "UpEnabled", "Whether it fires to move up and down.")
	fieldToggle("enableX", func(r block) bool { return r.Sideways }).add(m, "RightEnabled", "Whether it fires to move sideways.")
	m.Get("AvailableTorque", "Zero unless it is active. "+torqueDoc, rcsTorque)
	m.Get("AvailableForce", forceDoc, rcsForce)
	m.Get("AvailableThrust", "With its limit, in the present air, in N; 0 with no propellant.", func(r block) float32 { return float32(rcsThrust(r)) })
	m.Get("MaxVacuumThrust", "Its rating, in N.", func(r block) float32 { return float32(r.Power) })
	m.Prop("ThrustLimit", "From 0 to 1.", func(r block) float32 { return float32(r.Limit / 100) }, settingNumber[block]("thrustPercentage", 100))
	m.Get("Propellants", "What it burns.", func(r block) []string { return feedNames(r.Feeds()) })
	m.Get("HasFuel", "Whether it can reach some of every propellant.", func(r block) bool { return r.Feeds().Stocked(false) })
	m.Get("Thrusters", "Its nozzles.", func(r block) []nozzle { return nozzlesOf(r) })
}

func (t *partTables) addControlSurfaces() {
	type surface = *module.ControlSurface
	m := addKind(t, "ControlSurface", "ControlSurfaces", "A wing that moves with the stick.", firstModule[surface])
	serves := func(name, field string, ignores func(surface) bool) toggle[surface] {
		s := toggle[surface]{
			func(s surface) bool { return !ignores(s) },
			func(s surface, on bool) []sim.Command { return setField(s, field, signal.Flag(!on)) },
		}
		s.add(m, name, "Whether it moves for that axis.")
		return s
	}
	pitch := serves("PitchEnabled", "ignorePitch", func(s surface) bool { return s.IgnorePitch })
	yaw := serves("YawEnabled", "ignoreYaw", func(s surface) bool { return s.IgnoreYaw })
	roll := serves("RollEnabled", "ignoreRoll", func(s surface) bool { return s.IgnoreRoll })
	toggle[surface]{
		func(s surface) bool { return pitch.on(s) && yaw.on(s) && roll.on(s) },
		func(s surface, on bool) []sim.Command {
			return slices.Concat(pitch.order(s, on), yaw.order(s, on), roll.order(s, on))
		},
	}.addToControl(t, "AeroSurfaces", "Whether every control surface moves for every axis.", firstModule)
	m.Prop("AuthorityLimiter", "The percentage of its range that it may use.", func(s surface) float32 { return float32(s.Limit) }, settingNumber[surface]("authorityLimiter", 1))
	m.Get("SurfaceArea", "Its part file's ctrlSurfaceArea: the share of the wing that moves.", func(s surface) float32 { return float32(s.Share) })
	m.Get("AvailableTorque", "In the present airflow. "+torqueDoc, surfaceTorque)
}
