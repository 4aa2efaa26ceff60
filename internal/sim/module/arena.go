package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// powered is a module of an arena ship, which runs on the resources that its RESOURCE nodes name.
type powered struct {
	part.Base
	Needs Supply `cfg:"RESOURCE"`
}

// OnLoad finds the resources.
func (p *powered) OnLoad(*cfg.Node) error { return p.Needs.resolve(p.Part) }

// OnStart connects them.
func (p *powered) OnStart(part.StartState) { p.Needs.connect(p.Part) }

// ArenaEngine pushes its assembly ahead, through the centre of mass. Its rates are those of full throttle.
type ArenaEngine struct {
	powered
	MaxThrust float64 `cfg:"maxThrust,kN" unit:"N" range:"0,1e9"`
}

func newArenaEngine() part.Module { return &ArenaEngine{MaxThrust: 25e3} }

// FixedUpdate follows the throttle.
func (e *ArenaEngine) FixedUpdate(dt float64) {
	if f := e.Part.Flight(); f.Input.Throttle > 0 {
		thrust := e.MaxThrust * f.Input.Throttle * e.Needs.take(f.Input.Throttle*dt, false)
		f.Force.X, f.Thrust = f.Force.X+thrust, f.Thrust+thrust
	}
}

// ArenaThrusters yaw their assembly. Their rates are those of full stick.
type ArenaThrusters struct {
	powered
	MaxTorque float64 `cfg:"maxTorque,kN" unit:"N·m" range:"0,1e10"`
}

func newArenaThrusters() part.Module { return &ArenaThrusters{MaxTorque: 100e3} }

// FixedUpdate follows the stick.
func (t *ArenaThrusters) FixedUpdate(dt float64) {
	if f := t.Part.Flight(); f.Input.Turn.Z != 0 {
		f.Torque.Z += t.MaxTorque * f.Input.Turn.Z * t.Needs.take(math.Abs(f.Input.Turn.Z)*dt, false)
	}
}

// ArenaHull is what a ship can take, and its size to others. Its rates are those of repair.
type ArenaHull struct {
	powered
	Radius   float64 `cfg:"radius" unit:"m" range:"1,100"`
	Strength float64 `cfg:"strength" range:"1,1e6"`
	Repair   float64 `cfg:"repair" unit:"1/s" range:"0,1e6"`
	Damage   float64 `cfg:"damage" field:",persist" range:"0,1e7" gui:"Damage" format:"F1" category:"Arena"`
}

func newArenaHull() part.Module { return &ArenaHull{Radius: 8, Strength: 20} }

// FixedUpdate repairs it.
func (h *ArenaHull) FixedUpdate(dt float64) {
	if h.Damage > 0 && h.Repair > 0 {
		h.Damage = max(0, h.Damage-h.Repair*dt*h.Needs.take(dt, false))
	}
}

// ArenaScanner sees all round for a short way, and while it is on, much further in a beam.
type ArenaScanner struct {
	powered
	Near      float64 `cfg:"nearRange" unit:"m" range:"0,5000"`
	Far       float64 `cfg:"beamRange" unit:"m" range:"0,5000"`
	Width     float64 `cfg:"beamWidth,deg" unit:"deg" range:"0,3.1416"`
	Slew      float64 `cfg:"slewRate,deg" unit:"rad/s" range:"0,1000"`
	On        bool    `cfg:"on" field:",persist,control" gui:"Scanner" category:"Arena"`
	Goal      float64 `cfg:"goal,deg" field:",persist,control" unit:"deg" range:"0,6.2832"`
	Direction float64 `cfg:"direction,deg" field:",persist" unit:"deg" range:"0,6.2832"`
	Scanning  bool    `cfg:"scanning" field:",persist"` // it is on, and has its resources
}

func newArenaScanner() part.Module {
	return &ArenaScanner{Near: 300, Far: 900, Width: 90 * geom.Degree, Slew: 200 * geom.Degree}
}

// FixedUpdate turns the beam towards its goal.
func (s *ArenaScanner) FixedUpdate(dt float64) {
	if s.Scanning = s.On && s.Needs.take(dt, false) > 0.99; s.Scanning {
		s.Direction = geom.Wrap(s.Direction + geom.Clamp(math.Remainder(s.Goal-s.Direction, 2*math.Pi), -s.Slew*dt, s.Slew*dt))
	}
}

// ArenaLauncher fires shots. Its rates are what one shot takes.
type ArenaLauncher struct {
	powered
	Astern  bool    `cfg:"astern"`
	Speed   float64 `cfg:"shotSpeed" unit:"m/s" range:"1,1000"`
	Blast   float64 `cfg:"blastRadius" unit:"m" range:"1,200"`
	Damage  float64 `cfg:"blastDamage" range:"0,1e6"`
	Reload  float64 `cfg:"reloadTime" unit:"s" range:"0.2,1000"`
	Loading float64 `cfg:"loading" field:",persist" unit:"s" range:"0,1000"`
}

func newArenaLauncher() part.Module {
	return &ArenaLauncher{Speed: 120, Blast: 30, Damage: 6, Reload: 0.5}
}

// FixedUpdate reloads.
func (l *ArenaLauncher) FixedUpdate(dt float64) {
	if l.Loading -= dt; l.Loading < 1e-9 {
		l.Loading = 0
	}
}

// Fire takes what a shot needs, if there is enough, and starts to reload. It must be loaded.
func (l *ArenaLauncher) Fire() bool {
	for i := range l.Needs {
		if f := &l.Needs[i]; f.tap.Share(f.Rate) < 1 {
			return false
		}
	}
	l.Needs.take(1, false)
	l.Loading = l.Reload
	return true
}
