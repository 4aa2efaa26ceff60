package sim

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Correct names the command that stands for a Correction in a recording. It is not a signal.
const Correct = "sim.correct"

// Correction brings a world into line with its host's. The fields act in their order, so the
// composition is right before anything is moved.
type Correction struct {
	Pace    *Pace    `json:",omitzero"`
	Setting *Setting `json:",omitzero"`
	// Vessels is VESSEL nodes, and PART nodes for any parts that the world lacks. Each takes the place
	// of the vessels that have its id or any of its parts.
	Vessels   string       `json:",omitzero"`
	Pieces    int          `json:",omitzero"`
	Remove    []string     `json:",omitzero"`
	Couplings []Recoupling `json:",omitzero"`
	States    []Shared     `json:",omitzero"`
	Active    string       `json:",omitzero"`
	Log       []string     `json:",omitzero"`
}

// Pace is how the host's clock runs.
type Pace struct {
	Warp   float64
	Paused bool
}

// Recoupling forces one end of a rail vehicle to be joined as To says, whatever its buffers are doing.
type Recoupling struct {
	Vessel string
	End    int
	To     SharedEnd
}

// Empty reports whether it would change nothing.
func (c *Correction) Empty() bool {
	return c.Pace == nil && c.Setting == nil && c.Vessels == "" && c.Active == "" &&
		len(c.Remove)+len(c.Couplings)+len(c.States)+len(c.Log) == 0
}

// Correct carries out what it can of a correction, and reports the rest. The witness hears of it as a command.
func (w *World) Correct(c *Correction) error {
	if c.Empty() {
		return nil
	}
	if w.Witness != nil {
		text, err := json.Marshal(c)
		if err != nil {
			return err
		}
		w.Witness.Applied(w.Tick, []Command{{Name: Correct, Value: signal.Str(string(text)), Source: "multiplayer"}})
	}
	var errs []error
	if p := c.Pace; p != nil {
		w.Warp, w.Paused = max(1, min(p.Warp, MaxWarp)), p.Paused
	}
	if c.Setting != nil {
		errs = append(errs, w.imposeSetting(c.Setting))
	}
	if c.Vessels != "" {
		errs = append(errs, w.takeVessels(c.Vessels))
		w.Pieces = max(0, c.Pieces)
	}
	for _, id := range c.Remove {
		if v := w.byID[id]; v != nil && len(w.Vessels) > 1 {
			w.remove(v)
		}
	}
	for i := range c.Couplings {
		errs = append(errs, w.recouple(&c.Couplings[i]))
	}
	for i := range c.States {
		if v := w.byID[c.States[i].ID]; v != nil {
			if err := v.impose(&c.States[i]); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", v.ID, err))
			}
		}
	}
	if v := w.byID[c.Active]; v != nil {
		w.active = v
	}
	for _, line := range c.Log {
		w.active.logf("%s", line)
		w.journal.collect(w.Time(), w.active)
	}
	return errors.Join(errs...)
}

func (w *World) replayCorrection(text string) error {
	var c Correction
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return fmt.Errorf("%s is for recordings of shared worlds: %w", Correct, err)
	}
	_ = w.Correct(&c) // whatever fails now failed alike then
	return nil
}

// remove takes a vessel out of the world. If it was the active one, the first takes its place.
func (w *World) remove(v *Vessel) {
	if v.car != nil {
		v.derail(false)
	}
	for _, p := range v.Parts {
		delete(w.parts, p.ID)
	}
	v.Close() // so that its parts' signals read None
	delete(w.byID, v.ID)
	if w.Vessels = slices.DeleteFunc(w.Vessels, func(other *Vessel) bool { return other == v }); w.active == v {
		if w.active = nil; len(w.Vessels) > 0 {
			w.active = w.Vessels[0]
		}
	}
}

// Jump sets the clock to a tick, and moves nothing. The witness hears of it as of a quickload.
func (w *World) Jump(tick int64) {
	from := w.Tick
	w.Tick = tick
	for _, v := range w.Vessels {
		v.sun = sunlight{}
	}
	if witness, ok := w.Witness.(ReplacementWitness); ok {
		witness.Replaced(from)
	}
}
