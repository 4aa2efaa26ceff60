package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/inspect"
)

// ErrNoPart is the error for an id that names none of a vessel's parts.
var ErrNoPart = errors.New("no such part")

// Drawing returns a vessel's parts, forces and centre of mass.
func (view View) Drawing(id string) (*inspect.Drawing, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	d := inspect.Draw(v.Assembly)
	if v.Aircraft {
		d.Type = "aircraft"
	}
	return d, nil
}

// PartMenu is a part's action menu, with its lines of the flight log.
type PartMenu struct {
	*inspect.Menu
	Log []LogLine `json:"log"`
}

// Menu returns the action menu of one of a vessel's parts.
func (view View) Menu(id, partID string) (*PartMenu, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	p := view.w.parts[partID]
	if p == nil || p.Assembly != v.Assembly {
		return nil, fmt.Errorf("%w: %q is not on %s", ErrNoPart, partID, v.Name)
	}
	return &PartMenu{inspect.Open(p), slices.DeleteFunc(view.Log(0), func(l LogLine) bool { return l.Part != partID })}, nil
}

// Copy returns a vessel's parts and their settings, for an editor.
func (view View) Copy(id string) (*inspect.Copy, error) {
	v, err := view.w.Vessel(id)
	if err != nil {
		return nil, err
	}
	if v.Destroyed() {
		return nil, fmt.Errorf("%s is destroyed, so there is nothing to copy", v.Name)
	}
	c := inspect.Take(v.Assembly)
	c.Blueprint.Hangar = v.Aircraft
	return c, nil
}
