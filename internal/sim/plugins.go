package sim

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// GoLive marks the world as the one that the user flies, whose plug-ins may write to their folders.
func (w *World) GoLive() {
	w.rack.Live = true
	for _, r := range w.rack.Runners {
		r.Publish()
	}
}

// PluginFailure names the first plug-in that has stopped, or is nil.
func (w *World) PluginFailure() error { return w.rack.Failure() }

// Plugged reports whether any plug-in has run in the world.
func (w *World) Plugged() bool { return len(w.rack.Runners) > 0 }

// Instruments implements part.Instruments.
func (v *Vessel) Instruments() part.Readings {
	return part.Readings{Time: v.world.Time(), Altitude: v.Altitude, Spin: v.Spin, Up: v.Attitude.Unrotate(v.Up)}
}

// RestartPlugins starts the plug-ins afresh from what they would save. From then on the world goes
// exactly as one restored from a snapshot taken just before, even if a plug-in keeps state that it
// does not save, or runs out of fuel.
func (w *World) RestartPlugins() {
	if !w.Plugged() {
		return
	}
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
}

// saveNotes keeps the lines that plug-ins logged as they started, which wait for the first tick.
// Restoring does not repeat them.
func (v *Vessel) saveNotes(n *cfg.Node) {
	if !v.world.Plugged() {
		return
	}
	for _, note := range v.Notes {
		saved := n.AddNode("NOTE")
		saved.Add("part", note.Part)
		saved.Add("text", note.Text)
	}
}

func (v *Vessel) restoreNotes(n *cfg.Node) {
	var notes []part.Note
	for _, saved := range n.Children("NOTE") {
		notes = append(notes, part.Note{Part: saved.Get("part"), Text: saved.Get("text")})
	}
	v.Notes = append(notes, v.Notes...)
}
