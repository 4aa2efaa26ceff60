package part

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Def is a PART as its file defines it. Every Part made from it shares it, unchanged.
type Def struct {
	Name           string   `cfg:"name,required"`
	Title          string   `cfg:"title"`
	Description    string   `cfg:"description"`
	Category       string   `cfg:"category"`
	Class          string   `cfg:"module"`
	Mass           float64  `cfg:"mass,t" range:"0,1e15"`   // dry
	Cost           float64  `cfg:"cost" range:"-1e15,1e15"` // with full tanks
	Seats          int      `cfg:"CrewCapacity" range:"0,1000000"`
	Crossfeed      bool     `cfg:"fuelCrossFeed"`
	NoCrossfeedKey string   `cfg:"NoCrossFeedNodeKey"`
	CrashTolerance float64  `cfg:"crashTolerance" range:"0,"` // m/s
	MaxTemp        float64  `cfg:"maxTemp" range:"1,"`        // K
	SkinMaxTemp    float64  `cfg:"skinMaxTemp"`               // as MaxTemp, unless above 0
	Emissivity     float64  `cfg:"emissiveConstant" range:"0,10"`
	Conductivity   float64  `cfg:"heatConductivity" range:"0,1000"`
	HeatCapacity   float64  `cfg:"thermalMassModifier" range:"0,1e6"`
	Physicsless    int      `cfg:"PhysicsSignificance"` // 1 moves its mass to its parent
	DragModel      string   `cfg:"dragModelType"`
	Profiles       string   `cfg:"bulkheadProfiles"`
	Scale          float64  `cfg:"scale" range:"0,1000"`
	Rescale        float64  `cfg:"rescaleFactor" range:"0,1000"`
	MassOffset     geom.Vec `cfg:"CoMOffset"`
	DragOffset     geom.Vec `cfg:"CoPOffset"`
	LiftOffset     geom.Vec `cfg:"CoLOffset"`

	Nodes      []AttachNode
	Surface    AttachNode // where it attaches to the side of another part
	Transforms []Transform
	Cubes      []aero.Cube
	Tanks      []resource.Tank
	Modules    []*cfg.Node
	Stages     bool // it has something to fire when staged
	Outfit     Outfit
	Propels    bool // it has an engine, built in or a plug-in's
	Config     *cfg.Node
	Library    *Library

	shape *shapeSpec
}

// LoadDef reads a PART node, and proves that its modules load.
func LoadDef(n *cfg.Node, lib *Library) (*Def, error) {
	d := &Def{
		Crossfeed: true, CrashTolerance: 9, MaxTemp: 2000, Emissivity: 0.4, Conductivity: usualConductivity, HeatCapacity: 1,
		Scale: 1, Rescale: 1.25, Config: n, Library: lib, Modules: n.Children("MODULE"),
	}
	if err := cfg.Unmarshal(n, d); err != nil {
		return nil, err
	}
	if d.Title == "" {
		d.Title = d.Name
	}
	if d.SkinMaxTemp <= 0 {
		d.SkinMaxTemp = d.MaxTemp
	}
	for _, v := range []*geom.Vec{&d.MassOffset, &d.DragOffset, &d.LiftOffset} {
		if *v = FromGame(*v); v.Len() > MaxSize {
			return nil, cfg.Errorf(n.Pos, "an offset is over the limit of %g m", MaxSize)
		}
	}
	if err := d.loadGeometry(n); err != nil {
		return nil, err
	}
	var err error
	if d.Tanks, err = loadTanks(nil, n, lib); err != nil {
		return nil, err
	}
	if max(len(d.Modules), len(d.Nodes), len(d.Transforms)) > MaxEntries {
		return nil, cfg.Errorf(n.Pos, "a part may have %d modules, %[1]d attach nodes and %[1]d transforms", MaxEntries)
	}
	trial := new(Part)
	err = trial.load(&Placement{Def: d}, new(Rack))
	if err != nil {
		return nil, err
	}
	d.Stages = trial.StagingEvent() != nil
	d.Propels = roles[Propulsor](trial) != nil
	trial.unplug()
	return d, nil
}

// FullMass is the mass with the tanks as the part file fills them, in kg.
func (d *Def) FullMass() float64 { return d.Mass + tankMass(d.Tanks) }

// Unsimulated names the part's modules that do nothing in Gantry.
func (d *Def) Unsimulated() []string {
	var names []string
	if d.Class != "" && !slices.Contains([]string{"Part", "CompoundPart", "Strut"}, d.Class) {
		names = append(names, d.Class) // before modules, behaviour came from the part's class
	}
	for _, m := range d.Modules {
		if name := m.Get("name"); name != "" && !d.Library.Simulates(name) && !switchesOnlyTanks(m) {
			names = append(names, name)
		}
	}
	return names
}

// Cube finds a drag cube by name.
func (d *Def) Cube(name string) *aero.Cube {
	for i := range d.Cubes {
		if strings.EqualFold(d.Cubes[i].Name, name) {
			return &d.Cubes[i]
		}
	}
	return nil
}
