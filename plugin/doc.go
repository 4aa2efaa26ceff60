// Package plugin is for writing part modules that Gantry runs in its sandbox.
//
// A module is a struct whose first field is [Base], or [Engine]. It declares its fields with tags, has
// whichever hooks it needs, and is given to [Register] in an init function of a main package.
// "gantry plugin new NAME" writes a working start. Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o NAME.wasm
//
// and put the result anywhere under a --gamedata folder.
//
// # Fields
//
//	cfg:"key[,unit]"                   read from part files, crafts and saves; the unit is t, kN, kPa, atm, deg or percent
//	field:"[name][,persist][,control]" its signal's name, if not the key; saved; settable by command
//	unit:"N"  range:"0,100"            the signal's unit ("deg" is held in radians) and limits
//	gui:"Thrust" format:"F1" category:"Engine"  how the action menu shows it
//
// Either of the first two tags declares it. A field is a float64, an int, a bool, a string, a [Vec],
// an array of two to four float64s or a [Curve]. The first four are also signals.
//
// # Hooks
//
//	OnAwake()                      declare events, and do nothing else
//	OnLoad(*Node) error            after the fields are read: for the part file, then for a craft or save
//	OnStart(StartState)            every part is loaded and joined
//	OnLayout()                     now, and whenever the vessel's parts or frame change
//	Update(dt), OnUpdate(dt)       every tick, for all modules, and then
//	FixedUpdate(dt), OnFixedUpdate(dt)  every tick; the On… pair only while the part is active
//	Burn(dt)                       an Engine's: every tick after those, and for delta-v
//	OnChange(field string)         a command has set a field
//	OnSave(*Node)                  add what the persistent fields do not hold
//	OnDestroy()                    the part is lost
//
// All that changes in flight must be persistent or written by OnSave, and OnStart and OnLayout may
// only derive from it. Package variables do not survive a save. Goroutines do not run between hooks.
//
// Units are SI and angles radians. Vectors are in the vessel's frame: x to the nose, y right, z to the belly.
package plugin
