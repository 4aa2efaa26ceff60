package plugin

import "unsafe"

// Module is a pointer to a struct whose first field is Base or Engine.
type Module interface{ base() *Base }

// Base is what every module has: its link to its part.
type Base struct {
	record record // first, since Gantry finds it at the module's address
	slot   int32
	events []declared
	taps   []Tap
}

func (b *Base) base() *Base { return b }

// Flight returns the vessel's controls and surroundings. It is valid until the hook returns.
func (b *Base) Flight() *Flight { return &frame.flight }

// Active reports whether the part has been staged, or has nothing to stage.
func (b *Base) Active() bool { return b.record.active }

// ActivatePart turns on the part's OnUpdate and OnFixedUpdate hooks, as staging does.
func (b *Base) ActivatePart() {
	b.record.active = true
	hostActivate(b.slot)
}

// DestroyPart has the part vanish at the end of the tick.
func (b *Base) DestroyPart() { hostDestroy(b.slot) }

// Temperature is that of the part's inside, in K.
func (b *Base) Temperature() float64 { return b.record.temperature }

// SkinTemperature is in K.
func (b *Base) SkinTemperature() float64 { return b.record.skin }

// MaxTemperature is where the part's inside burns up, in K.
func (b *Base) MaxTemperature() float64 { return b.record.maxTemperature }

// PartMass includes the contents of its tanks, in kg.
func (b *Base) PartMass() float64 { return hostMeasure(b.slot, measureMass) }

// RadarAltitude is the vessel's height above the ground, in m.
func (b *Base) RadarAltitude() float64 { return hostMeasure(b.slot, measureClearance) }

// Random returns a number in [0, 1). It follows from the part and the time, so unlike those of
// math/rand its numbers are the same after a save.
func (b *Base) Random() float64 { return hostMeasure(b.slot, measureRandom) }

// AddForce pushes the vessel for this tick, in N at a point. Only the tick's hooks can.
func (b *Base) AddForce(force, at Vec) {
	b.record.force = b.record.force.Add(force)
	b.AddTorque(at.Sub(frame.flight.Center).Cross(force))
}

// AddTorque turns the vessel for this tick, in N·m.
func (b *Base) AddTorque(torque Vec) { b.record.torque = b.record.torque.Add(torque) }

// AddHeat warms the inside of the part, in J.
func (b *Base) AddHeat(joules float64) { b.record.heat += joules }

// Log adds a line to the flight log. So does whatever a plug-in prints.
func (b *Base) Log(line string) { hostLog(b.slot, line) }

// Transform is a place on a part, in the vessel's frame.
type Transform struct{ Pos, Forward, Up Vec }

// Transforms returns the part's TRANSFORMs of that name. If it has none, the one result is its
// origin, facing its nose, with its top up. Ask in OnLayout, since the vessel's frame can change.
func (b *Base) Transforms(name string) []Transform {
	var found []Transform
	for count := int32(1); int32(len(found)) < count; {
		var t Transform
		count = hostTransform(b.slot, name, int32(len(found)), unsafe.Pointer(&t))
		found = append(found, t)
	}
	return found
}

// Engine is the Base of a module that staging, delta-v, the autopilots and gimbals take for an
// engine. The module needs a method Burn(dt float64), which calls Take and then Push.
type Engine struct{ Base }

func (*Engine) engine() {}

// AddPropellant has Take draw rate units of a resource for each of its own. Call it in OnLoad; a
// second call for one resource replaces the first.
func (e *Engine) AddPropellant(resource string, rate float64) error {
	return result(min(0, hostPropellant(e.slot, resource, rate)))
}

// Take draws amount times each propellant's rate, or as much of that as the scarcest allows, and
// returns the share that it got. It is 0 while the engine has failed.
func (e *Engine) Take(amount float64) float64 { return hostTake(e.slot, amount) }

// SetNozzles names the transforms that share the thrust. Call it in OnLoad. Without any, the engine
// pushes from the part's foot towards its nose.
func (e *Engine) SetNozzles(transform string) { hostNozzles(e.slot, transform) }

// Push gives this tick's thrust, in N.
func (e *Engine) Push(thrust float64) { e.record.thrust += thrust }

// SetLit says whether the engine runs, whatever the throttle. It is saved.
func (e *Engine) SetLit(lit bool) { e.record.lit = lit }

// Lit is what SetLit last said.
func (e *Engine) Lit() bool { return e.record.lit }

// SetFullThrust says what it would push at full throttle in the present air, in N. Call it in
// OnLoad, and in Burn if it varies.
func (e *Engine) SetFullThrust(thrust float64) { e.record.fullThrust = thrust }
