package sim

import (
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// GoLive marks the world as the one that the user flies, whose plug-ins may write to their folders.
func (w *World) GoLive() { w.rack.Live = true }

// Plugged reports whether any plug-in has run in the world.
func (w *World) Plugged() bool { return len(w.rack.Runners) > 0 }

// Instruments implements part.Instruments.
func (v *Vessel) Instruments() part.Readings {
	return part.Readings{Time: v.world.Time(), Altitude: v.Altitude, Spin: v.Spin, Up: v.Attitude.Unrotate(v.Up)}
}

// Checkpoint calls take, which must take a snapshot, and then starts the plug-ins afresh from what
// they saved. From then on the world goes exactly as one that is restored from that snapshot and
// given Hush, even if a plug-in keeps state that it does not save, or runs out of work to the step.
func (w *World) Checkpoint(take func()) {
	if !w.Plugged() {
		take()
		return
	}
	for _, v := range w.Vessels {
		w.journal.collect(w.Time(), v)
	}
	take()
	moves := make([]*part.Move, len(w.Vessels))
	for i, v := range w.Vessels {
		moves[i] = v.PackUp()
	}
	for _, r := range w.rack.Runners { // they share nothing, so the order does not matter
		r.Reset()
	}
	for i, v := range w.Vessels {
		if v.Plugged {
			moves[i].Unpack(w.rack, v.startState())
		}
	}
	w.Hush()
}

// Hush drops what plug-ins have logged as they started.
func (w *World) Hush() {
	if w.Plugged() {
		for _, v := range w.Vessels {
			v.Notes = v.Notes[:0]
		}
	}
}

// flyPlugged steps the vessels that have plug-in modules, in order since they share the plug-ins'
// memory, and returns the others.
func (w *World) flyPlugged(t, dt float64) []*Vessel {
	w.unplugged = w.unplugged[:0]
	for _, v := range w.Vessels {
		if v.Plugged {
			v.step(t, dt)
		} else {
			w.unplugged = append(w.unplugged, v)
		}
	}
	return w.unplugged
}
