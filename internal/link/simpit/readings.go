package simpit

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// writer appends a channel's payload, or returns nil while there is none.
type writer func(*connection, wire.Writer) wire.Writer

// reading is a channel to the panel. As in the game, some are sent on every turn, and the rest when they change.
type reading struct {
	write  writer
	always bool
}

var readings = [256]reading{
	wire.Altitude:      {floats("flight.altitude", "flight.radarAltitude"), true},
	wire.Velocity:      {floats("orbit.speed", "flight.surfaceSpeed", "flight.verticalSpeed"), true},
	wire.Airspeed:      {floats("flight.ias", "flight.mach", "flight.gForce"), true},
	wire.Attitude:      {attitude, true},
	wire.Apsides:       {apsides, true},
	wire.ApsidesTime:   {apsidesTime, true},
	wire.Orbit:         {orbit, true},
	wire.Maneuver:      {floats("node.timeTo", "node.deltaV", "node.burnTime", "node.totalDeltaV", "node.heading", "node.pitch"), true},
	wire.Target:        {target, true},
	wire.DeltaV:        {deltaV, true},
	wire.DeltaVByPlace: {deltaVByPlace, true},
	wire.BurnTime:      {burnTime, true},
	wire.Heat:          {heat, true},

	wire.LiquidFuel:      {write: held("LiquidFuel")},
	wire.LiquidFuelStage: {write: heldByStage("LiquidFuel")},
	wire.Oxidizer:        {write: held("Oxidizer")},
	wire.OxidizerStage:   {write: heldByStage("Oxidizer")},
	wire.SolidFuel:       {write: held("SolidFuel")},
	wire.SolidFuelStage:  {write: heldByStage("SolidFuel")},
	wire.Ablator:         {write: held("Ablator")},
	wire.AblatorStage:    {write: heldByStage("Ablator")},
	wire.Xenon:           {write: held("XenonGas")},
	wire.XenonStage:      {write: heldByStage("XenonGas")},
	wire.MonoPropellant:  {write: held("MonoPropellant")},
	wire.Charge:          {write: held("ElectricCharge")},
	wire.Ore:             {write: held("Ore")},
	wire.IntakeAir:       {write: held("IntakeAir")},
	wire.EVAPropellant:   {write: func(_ *connection, w wire.Writer) wire.Writer { return w.F32(0, 0) }}, // no one is outside
	wire.LifeSupport:     {write: floats(amounts("Food", "Water", "Oxygen")...)},
	wire.Waste:           {write: floats(amounts("Waste", "WasteWater", "CarbonDioxide")...)},
	wire.Custom1:         {write: customResources(0)},
	wire.Custom2:         {write: customResources(1)},

	wire.BodyName:       {write: text("orbit.body")},
	wire.VesselName:     {write: text("vessel.name")},
	wire.FlightStatus:   {write: flightStatus},
	wire.Atmosphere:     {write: atmosphere},
	wire.SASInfo:        {write: sasInfo},
	wire.Groups:         {write: groupMask},
	wire.CustomGroups:   {write: customMask},
	wire.GroupStates:    {write: states(groups)},
	wire.CustomStates:   {write: states(customs)},
	wire.RotationNow:    {write: rotationNow},
	wire.TranslationNow: {write: translationNow},
	wire.WheelsNow:      {write: wheelsNow},
	wire.ThrottleNow:    {write: func(c *connection, w wire.Writer) wire.Writer { return w.Axis(c.lever(throttle)) }},
}

func floats(signals ...string) writer {
	return func(c *connection, w wire.Writer) wire.Writer { return c.floats(w, signals...) }
}

func (c *connection) floats(w wire.Writer, signals ...string) wire.Writer {
	for _, name := range signals {
		w = w.F32(c.num(name))
	}
	return w
}

func text(signal string) writer {
	return func(c *connection, w wire.Writer) wire.Writer { return w.Text(c.text(signal)) }
}

// attitude has the game's roll, which is positive to the left.
func attitude(c *connection, w wire.Writer) wire.Writer {
	w = w.F32(c.num("flight.heading"), c.num("flight.pitch"), -c.num("flight.roll"))
	return c.floats(w, "orbit.heading", "orbit.pathAngle", "flight.track", "flight.pathAngle")
}

// apsides gives an open path a negative apoapsis, as the game does: panels tell an escape by it.
func apsides(c *connection, w wire.Writer) wire.Writer {
	low, high := c.num("orbit.periapsis"), c.num("orbit.apoapsis")
	if math.IsInf(high, 0) {
		high = low + 2*c.num("orbit.semiMajorAxis")*c.num("orbit.eccentricity")
	}
	return w.F32(low, high)
}

func apsidesTime(c *connection, w wire.Writer) wire.Writer {
	return w.I32(c.num("orbit.timeToPeriapsis")).I32(c.num("orbit.timeToApoapsis"))
}

func orbit(c *connection, w wire.Writer) wire.Writer {
	w = c.floats(w, "orbit.eccentricity", "orbit.semiMajorAxis", "orbit.inclination", "orbit.ascendingNode", "orbit.argumentOfPeriapsis")
	return w.F32(c.num("orbit.trueAnomaly")*geom.Degree, c.num("orbit.meanAnomaly")*geom.Degree, c.num("orbit.period"))
}

func (c *connection) hasTarget() bool { return c.has("target.distance") }

func target(c *connection, w wire.Writer) wire.Writer {
	if !c.hasTarget() {
		return nil
	}
	return c.floats(w, "target.distance", "target.speed", "target.heading", "target.pitch", "target.velocityHeading", "target.velocityPitch")
}

func heat(c *connection, w wire.Writer) wire.Writer {
	return w.U8(100 * c.num("vessel.heat")).U8(100 * c.num("vessel.skinHeat"))
}

func bit(on bool, mask byte) byte {
	if on {
		return mask
	}
	return 0
}

var situations = map[string]byte{
	"prelaunch": wire.Prelaunch, "landed": wire.Landed, "destroyed": wire.Landed, "flying": wire.Flying,
	"suborbital": wire.Suborbital, "orbiting": wire.Orbiting, "escaping": wire.Escaping,
}

func flightStatus(c *connection, w wire.Writer) wire.Writer {
	situation, seats, controllable := c.text("vessel.situation"), c.num("vessel.seats"), c.flag("vessel.controllable")
	var home, debris bool
	c.host.View(func(view sim.View) {
		if v := view.Borrow().Find(""); v != nil {
			home, debris = v.Body == view.Borrow().System.Home, v.Debris
		}
	})
	kind := byte(wire.Ship)
	switch vessel := c.text("vessel.type"); {
	case debris || situation == "destroyed":
		kind = wire.Debris
	case vessel == "aircraft":
		kind = wire.Plane
	case vessel == "train":
		kind = wire.Rover
	case seats == 0:
		kind = wire.Probe
	}
	_, rate, physics := warpStep(c.num("sim.warp"), situation)
	flags := wire.InFlight | bit(physics, wire.PhysicsWarp) | bit(controllable, wire.FullControl) | bit(c.hasTarget(), wire.HasTarget) |
		bit(home && (situation == "landed" || situation == "prelaunch"), wire.Recoverable)
	// Commands need no antenna here, so the signal is full whenever they are heard.
	return w.Byte(flags).Byte(situations[situation]).Byte(byte(rate)).U8(seats).U8(seats).Byte(bit(controllable, 100)).U8(c.num("vessel.stage")).Byte(kind)
}

func atmosphere(c *connection, w wire.Writer) wire.Writer {
	var flags byte
	altitude := c.num("flight.altitude")
	c.inspect(func(v *sim.Vessel) {
		if air := v.Body.Air; air != nil {
			flags = wire.HasAir | bit(air.Oxygen, wire.HasOxygen) | bit(altitude <= air.Depth, wire.InAir)
		}
	})
	const pascalsPerKilo = 1000
	return w.Byte(flags).F32(c.num("air.density"), c.num("air.temperature"), c.num("air.pressure")/pascalsPerKilo)
}

func sasInfo(c *connection, w wire.Writer) wire.Writer {
	mode := byte(wire.SASOff)
	if c.flag("control.sas") {
		mode = byte(slices.Index(sasModes, c.text("control.sasMode")))
	}
	return w.Byte(mode).U16(c.availableModes())
}

func (c *connection) bits(signals []string) (mask uint16) {
	for i, name := range signals {
		if name != "" && c.flag(name) {
			mask |= 1 << i
		}
	}
	return mask
}

func groupMask(c *connection, w wire.Writer) wire.Writer {
	return w.Byte(byte(c.bits(groups)) | bit(c.staged, 1<<wire.GroupStage))
}

func customMask(c *connection, w wire.Writer) wire.Writer {
	return append(w.U16(c.bits(customs)), make([]byte, wire.MaxPayload-2)...)
}

func states(signals []string) writer {
	return func(c *connection, w wire.Writer) wire.Writer {
		var all uint32
		for i, name := range signals {
			switch {
			case name == "":
			case c.flag(name):
				all |= uint32(wire.On) << (2 * i)
			default:
				all |= uint32(wire.Off) << (2 * i)
			}
		}
		return w.U32(all)
	}
}

// lever is a control as the game's axis has it.
func (c *connection) lever(axis int) float64 { return levers[axis].sign * c.num(levers[axis].signal) }

// rotationNow includes what SAS does with an axis that is centred.
func rotationNow(c *connection, w wire.Writer) wire.Writer {
	var assisted [3]float64
	if c.flag("control.sas") || c.flag("attitude.hold") {
		c.inspect(func(v *sim.Vessel) {
			turn := v.Flight.Input.Turn
			assisted = [3]float64{pitch: turn.Y, roll: turn.X, yaw: turn.Z}
		})
	}
	for axis, value := range assisted {
		if stick := c.lever(axis); stick != 0 || c.pinned(levers[axis].signal) {
			value = stick
		}
		w = w.Axis(value)
	}
	return w.Byte(0)
}

func translationNow(c *connection, w wire.Writer) wire.Writer {
	return w.Axis(c.lever(shiftX)).Axis(c.lever(shiftY)).Axis(c.lever(shiftZ)).Byte(0)
}

func wheelsNow(c *connection, w wire.Writer) wire.Writer {
	return w.Axis(-c.lever(yaw)).Axis(0).Byte(0)
}
