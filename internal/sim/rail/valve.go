package rail

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// DriverBrake is a locomotive's main reservoir, compressor, and two brake valves.
type DriverBrake struct {
	Volume float64 `cfg:"mainVolume" unit:"m³" range:"0.05,100"`
	CutIn  float64 `cfg:"compressorOn,kPa" unit:"Pa" range:"0,2e6"`
	CutOut float64 `cfg:"compressorOff,kPa" unit:"Pa" range:"0,2e6"`
	Pump   float64 `cfg:"compressorFlow" unit:"kg/s" range:"0,10"`
}

// Places of the train brake's handle, as shares of its travel. Like an FV4a's it has nine, an eighth apart.
const (
	CutOff      = 0.0
	Filling     = 0.125
	Running     = 0.25
	FirstStep   = 0.375
	FullService = 0.75
	Emergency   = 1.0
)

// steps are the pipe's pressures from Running on.
var steps = [...]float64{releasedPipe, 4.6 * bar, 4.2 * bar, 3.8 * bar, 3.4 * bar, 2.8 * bar}

// halfStep is how near a place the handle must be to count as there.
const halfStep = 1.0 / 16

func pipeFor(handle float64) float64 {
	at := geom.Clamp((handle-Running)*8, 0, float64(len(steps)-1))
	i := min(int(at), len(steps)-2)
	return geom.Lerp(steps[i], steps[i+1], at-float64(i))
}

const (
	serviceRate = 0.22 * bar // Pa/s: a full service takes 7 s, too slow to open the emergency vents
	releaseRate = 0.5 * bar
	relayTime   = 0.03 // s in which the valve brings its own vehicle's pipe to the pilot pressure
	feedFlow    = 0.15 // kg/s at most, and twice that while filling
	localRate   = 1.3 * bar
	localVolume = 0.03    // m³ of cylinders
	antiSlip    = 1 * bar // in the cylinders
)

// InEmergency reports whether the handle, the alerter or a sharp fall has the brake pipe open to the air.
func (c *Car) InEmergency() bool {
	return c.Cab.TrainBrake > Emergency-halfStep || c.Drive.Unheeded > brakeAfter || c.Air.Dumping > 0 || c.Air.Locked
}

// driverBrake steps a locomotive's valves and compressor.
func (r *Railway) driverBrake(c *Car, dt float64) {
	a, cab, v := &c.Air, &c.Cab, c.Valve
	powered := c.Drive.Compressor || c.Motors == nil && cab.Compressor
	if a.Pumping = powered && (a.Main < v.CutIn || a.Pumping && a.Main < v.CutOut); a.Pumping {
		a.Main += v.Pump * airStiffness / v.Volume * dt
	}
	// Feeding a burst pipe would hold off the brakes at the front of the train.
	a.Locked = a.Dumping > 0 || a.Locked && c.leaks()
	relay := dt / (relayTime + dt)
	switch {
	case cab.TrainBrake > Emergency-halfStep || c.Drive.Unheeded > brakeAfter:
		a.Pipe -= a.Pipe * relay
		a.Pilot = a.Pipe
	case cab.TrainBrake < CutOff+halfStep || a.Locked:
		a.Pilot = a.Pipe
	default:
		a.Pilot = geom.Clamp(pipeFor(cab.TrainBrake), a.Pilot-serviceRate*dt, a.Pilot+releaseRate*dt)
		change := (a.Pilot - a.Pipe) * relay
		if change > 0 {
			most := feedFlow * airStiffness / c.pipeVolume() * dt
			if cab.TrainBrake < Filling+halfStep {
				most *= 2
			}
			change = max(0, min(change, most, (a.Main-a.Pipe)*relay))
			a.Main = max(0, a.Main-change*c.pipeVolume()/v.Volume)
		}
		a.Pipe += change
	}

	want := cab.LocalBrake * fullCylinder
	if cab.AntiSlip {
		want = max(want, antiSlip)
	}
	change := geom.Clamp(min(want, a.Main)-a.Local, -localRate*dt, localRate*dt)
	a.Local, a.Main = max(0, a.Local+change), max(0, a.Main-max(0, change)*localVolume/v.Volume)
	if cab.BailOff {
		a.Release()
		a.Cylinder = max(0, a.Cylinder-localRate*dt)
	}
}
