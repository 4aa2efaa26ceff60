package sim

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// View answers questions about a world without changing it. What it returns is the caller's to keep.
// Wherever it takes an id, Active will do.
type View struct{ w *World }

// View returns a read-only view, for use between ticks.
func (w *World) View() View { return View{w} }

// Time is in seconds since the start.
func (view View) Time() float64 { return view.w.Time() }

// Tick is the number of ticks since the start.
func (view View) Tick() int64 { return view.w.Tick }

// Borrow lends the world itself, to a link whose protocol asks more than signals can say. The
// borrower must change nothing, and keep no pointer once the view has ended.
func (view View) Borrow() *World { return view.w }

// Part returns the part with an id and the vessel that it is on, or nils.
func (w *World) Part(id string) (*part.Part, *Vessel) {
	p := w.parts[id]
	if p == nil || p.Assembly == nil {
		return nil, nil
	}
	v := w.carrier(p)
	v.locate()
	return p, v
}

// Log returns the flight log's lines after a sequence number.
func (view View) Log(after uint64) []LogLine { return view.w.Log(after) }

// VesselInfo names a vessel.
type VesselInfo struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Situation string `json:"situation"`
	Active    bool   `json:"active"`
}

// Vessels lists the vessels, oldest first.
func (view View) Vessels() []VesselInfo {
	list := make([]VesselInfo, len(view.w.Vessels))
	for i, v := range view.w.Vessels {
		list[i] = VesselInfo{v.ID, v.Name, v.Situation(), v == view.w.active}
	}
	return list
}

// Catalog describes every signal of a vessel.
func (view View) Catalog(id string) ([]signal.Info, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	var list []signal.Info
	for _, s := range view.w.Catalog(v) {
		list = append(list, s.Info)
	}
	return list, nil
}

// Signals reads every signal of a vessel that has a value.
func (view View) Signals(id string) (map[string]signal.Value, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	values := map[string]signal.Value{}
	for _, s := range view.w.Catalog(v) {
		if s.Kind != signal.Event {
			values[s.Name] = s.Read(v)
		}
	}
	return values, nil
}

// Read reads one signal.
func (view View) Read(id, name string) (signal.Value, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return signal.Value{}, err
	}
	s, err := view.w.Resolve(name)
	if err != nil {
		return signal.Value{}, err
	}
	return s.Read(v), nil
}

// StageInfo is one row of the staging stack.
type StageInfo struct {
	Stage    int         `json:"stage"`
	Current  bool        `json:"current"`  // it has fired, and its engines are still aboard
	DeltaV   float64     `json:"deltaV"`   // m/s left, in vacuum
	BurnTime float64     `json:"burnTime"` // s
	Parts    []StagePart `json:"parts"`
}

// StagePart is a part that a stage fires.
type StagePart struct {
	ID    string  `json:"id"`
	Title string  `json:"title"`
	Kind  string  `json:"kind"` // engine, decoupler, clamp, parachute or other
	Fuel  float64 `json:"fuel"` // 0…1 for an engine, else −1
}

// maxLiveParts is the largest vessel whose delta-v is worked out while the world waits.
const maxLiveParts = 300

// Stages returns the stage that is burning and those still to fire, first fired first. It burns a
// copy of the vessel, which takes about a millisecond for 30 parts; past maxLiveParts, delta-v reads 0.
func (view View) Stages(id string) ([]StageInfo, error) {
	v, err := view.w.Vessel(id)
	if err != nil || v.Destroyed() {
		return []StageInfo{}, err
	}
	var burns []part.StageBurn
	if len(v.Parts) <= maxLiveParts {
		burns, err = v.DeltaV(body.Vacuum())
	}
	stages := []StageInfo{}
	for _, p := range v.Parts {
		e, fuel := p.StagingEvent(), fuelLeft(p)
		if e == nil || p.Stage < 0 || p.Stage >= v.Stage && fuel < 0 {
			continue
		}
		number := min(p.Stage, v.Stage)
		i := slices.IndexFunc(stages, func(s StageInfo) bool { return s.Stage == number })
		if i < 0 {
			i, stages = len(stages), append(stages, StageInfo{Stage: number, Current: number == v.Stage})
		}
		kind := e.GUIIcon
		if !slices.Contains([]string{"engine", "decoupler", "clamp", "parachute"}, kind) {
			kind = "other"
		}
		stages[i].Parts = append(stages[i].Parts, StagePart{p.ID, p.Def.Title, kind, fuel})
	}
	slices.SortFunc(stages, func(a, b StageInfo) int { return cmp.Compare(b.Stage, a.Stage) })
	for _, b := range burns {
		if i := slices.IndexFunc(stages, func(s StageInfo) bool { return s.Stage == b.Stage }); i >= 0 {
			stages[i].DeltaV, stages[i].BurnTime = b.DeltaV, b.BurnTime
		}
	}
	return stages, err
}

// fuelLeft is how full the emptiest propellant of a part's engine is, or −1 if it has no engine.
func fuelLeft(p *part.Part) float64 {
	for _, m := range p.Modules {
		if e, ok := m.(part.Propulsor); ok && m.Common().Enabled {
			left := 1.0
			for _, t := range e.Taps() {
				if t.Def.Density > 0 {
					left = min(left, t.Available()/max(t.Capacity(), resource.Trace))
				}
			}
			return left
		}
	}
	return -1
}

// Marker is a direction on the navball, in degrees.
type Marker struct {
	Name    string  `json:"name"`
	Pitch   float64 `json:"pitch"`
	Heading float64 `json:"heading"`
}

// Markers returns the directions of the SAS hold modes that are defined now.
func (view View) Markers(id string) ([]Marker, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	markers := []Marker{}
	for i, name := range control.HoldNames {
		if dir := v.Aim(control.Hold(i)); !dir.IsZero() {
			heading, pitch := nav.Bearing(body.Horizon(v.Up).Unrotate(dir))
			markers = append(markers, Marker{name, pitch / geom.Degree, heading / geom.Degree})
		}
	}
	return markers, nil
}
