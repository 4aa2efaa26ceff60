package part

import (
	"fmt"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Module is behaviour that a part file adds to a part: a struct that embeds Base, declares its
// fields with tags (see Field), and has whichever hooks below it needs. They run in this order:
//
//	OnAwake                     declare events; the part is not in an assembly yet
//	OnLoad                      after the fields are read: for the part file, then for a craft or save
//	OnStart                     every part is loaded and joined
//	OnLayout                    now, and whenever the assembly's parts or frame change
//	Update, OnUpdate            every tick, for all modules, and then
//	FixedUpdate, OnFixedUpdate  every tick; the On… pair only while the part is active
//	OnSave                      after the persistent fields are written
//	OnDestroy                   once, when the part is lost or its assembly closed
//
// All that changes in flight must be persistent or written by OnSave, and OnStart and OnLayout
// may only derive from it. That is what lets a restored world go on bit for bit.
type Module interface{ Common() *Base }

// The hooks.
type (
	awaker         interface{ OnAwake() }
	loader         interface{ OnLoad(*cfg.Node) error }
	starter        interface{ OnStart(StartState) }
	arranger       interface{ OnLayout() }
	updater        interface{ Update(dt float64) }
	activeUpdater  interface{ OnUpdate(dt float64) }
	stepper        interface{ FixedUpdate(dt float64) }
	activeStepper  interface{ OnFixedUpdate(dt float64) }
	saver          interface{ OnSave(*cfg.Node) }
	destroyer      interface{ OnDestroy() }
	finisher       interface{ OnFinish() }             // complete at once any slow move that the starting controls began
	changeListener interface{ OnChange(field string) } // a command set one of its fields
)

// The roles that a module can take in its assembly.
type (
	// Commander can make the assembly controllable.
	Commander interface{ InCommand() bool }
	// Stabilizer provides SAS, up to a service level.
	Stabilizer interface{ SASLevel() int }
	// Separator breaks joints when it is staged. A joint is named by the part on its child side.
	Separator interface{ Joints() []*Part }
	// Anchor holds the assembly to the ground.
	Anchor interface{ Anchored() }
	// Valve overrides the part's fuelCrossFeed.
	Valve interface{ Crossfeed() bool }
	// Conduit carries fuel from the part's parent to its target.
	Conduit interface{ Conducts() }
	// AirLoad adds a force that depends on the airflow. It is called at every stage of the
	// integrator, so it must not change the module.
	AirLoad interface{ AirLoad(*aero.Flow) }
	// Heated is called whenever heat is stepped, which is less often than every tick.
	Heated interface{ OnHeat(dt float64) }
	// Faulty can fail on demand. Fault returns its kind, "engine" or "surface", and its switch.
	Faulty interface {
		Fault() (kind string, failed *bool)
	}
	// Port is a docking port.
	Port interface {
		Module
		// Dock returns where it meets another, in the assembly's frame, or nil if it is in use.
		Dock() *Dock
	}
	// Propulsor is an engine, as staging, delta-v and autopilots see it.
	Propulsor interface {
		Module
		// Burn draws dt seconds of propellant and pushes the part.
		Burn(dt float64)
		// Burning reports whether it is lit and has propellant, whatever the throttle.
		Burning() bool
		// FullThrust is its push at full throttle in the present air, in N.
		FullThrust() float64
		Taps() []*resource.Tap
	}
)

// StartState tells OnStart where the assembly begins.
type StartState uint16

// The flags of a StartState. An assembly that is not a vessel starts in Editor.
const (
	Editor StartState = 1 << iota
	PreLaunch
	Landed
	Docked
	Flying
	Splashed
	SubOrbital
	Orbital
)

// Base is what every module has.
type Base struct {
	Enabled bool `cfg:"isEnabled" field:",persist"`
	// Staged says whether the module's staging events fire with its part's stage.
	Staged bool `cfg:"stagingEnabled" field:",persist"`

	Part *Part
	Name string // as the part file has it
	Key  string // Name, with _2, _3… on repeats

	self   Module
	events []*Event
	own    *ownTables // nil in most modules
	kept   *cfg.Node  // what a craft or save said, so that keys not understood are saved again
}

// binding puts an event in action groups.
type binding struct {
	event  *Event
	groups control.Groups
}

// Common implements Module.
func (b *Base) Common() *Base { return b }

// Logf adds a line to the flight log.
func (b *Base) Logf(format string, args ...any) {
	a := b.Part.Assembly
	if len(a.Notes) < maxNotes {
		a.Notes = append(a.Notes, Note{b.Part.ID, fmt.Sprintf(format, args...)})
	}
}

// maxNotes bounds the lines that wait for the world to collect them.
const maxNotes = 256

// Note is a line for the flight log.
type Note struct{ Part, Text string }

// Inert is a module that Gantry does not simulate. It only keeps what was saved with it.
type Inert struct{ Base }

// ownTables are what a module has only if it or its craft asked for them.
type ownTables struct {
	fields  []Field // a copy of its type's, with attributes of its own
	actions []binding
}

func (b *Base) tables() *ownTables {
	if b.own == nil {
		b.own = new(ownTables)
	}
	return b.own
}

func (b *Base) bindings() []binding {
	if b.own == nil {
		return nil
	}
	return b.own.actions
}
