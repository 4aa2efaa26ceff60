package web

import (
	"slices"
	"sync"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
)

// springAxes return to the centre when the hand lets go. The throttle does not.
var springAxes = []string{
	"control.pitch", "control.roll", "control.yaw", "control.forward", "control.right", "control.up",
}

// heldAxes are the axes that one socket has left off centre. A page that has lost its socket cannot centre them.
type heldAxes struct {
	mu   sync.Mutex
	axes map[string]sim.Command // by name
}

func (a *heldAxes) note(h *host.Host, cmds []sim.Command) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range cmds {
		if !slices.Contains(springAxes, c.Name) {
			continue
		}
		if old, ok := a.axes[c.Name]; ok && old.Vessel != c.Vessel {
			h.Centre(old) // the client has moved on to another vessel
		}
		delete(a.axes, c.Name)
		if c.Value.String() != "0" {
			if a.axes == nil {
				a.axes = map[string]sim.Command{}
			}
			a.axes[c.Name] = c
		}
	}
}

func (a *heldAxes) any() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.axes) > 0
}

func (a *heldAxes) release(h *host.Host) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, name := range springAxes {
		if c, ok := a.axes[name]; ok {
			h.Centre(c)
		}
	}
	clear(a.axes)
}
