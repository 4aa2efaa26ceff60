package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// ModeSwitch is MultiModeEngine: of two engines on its part, one runs at a time.
type ModeSwitch struct {
	part.Base
	PrimaryID   string `cfg:"primaryEngineID"`
	SecondaryID string `cfg:"secondaryEngineID"`
	CanAuto     bool   `cfg:"autoSwitchAvailable"`
	Auto        bool   `cfg:"autoSwitch" field:",persist,control" gui:"Switch by itself" category:"Engine"`
	Primary     bool   `cfg:"runningPrimary" field:",persist"`
	Mode        string `field:"mode" gui:"Mode" category:"Engine"`

	running, resting *Engine
}

func newModeSwitch() part.Module { return &ModeSwitch{CanAuto: true, Auto: true, Primary: true} }

// OnAwake declares the event.
func (s *ModeSwitch) OnAwake() {
	s.AddEvent("ModeEvent", "Switch mode", s.swap, "ModeAction").Category = "Engine"
}

// OnLoad checks that the part has both engines.
func (s *ModeSwitch) OnLoad(n *cfg.Node) error {
	for _, id := range []string{s.PrimaryID, s.SecondaryID} {
		found := false
		for _, m := range s.Part.Def.Modules {
			found = found || m.Get("engineID") == id
		}
		if !found || s.PrimaryID == s.SecondaryID {
			return cfg.Errorf(n.Pos, "MultiModeEngine needs two engines on its part, with the engineIDs %q and %q", s.PrimaryID, s.SecondaryID)
		}
	}
	return nil
}

// OnStart finds the engines, and disables the one at rest.
func (s *ModeSwitch) OnStart(part.StartState) {
	for _, m := range s.Part.Modules {
		if e, ok := m.(*Engine); ok && (e.ID == s.PrimaryID || e.ID == s.SecondaryID) {
			if e.Enabled = (e.ID == s.PrimaryID) == s.Primary; e.Enabled {
				s.running, s.Mode = e, e.ID
			} else {
				s.resting = e
			}
		}
	}
}

func (s *ModeSwitch) swap() {
	old, next := s.running, s.resting
	if old == nil || next == nil {
		return
	}
	if old.Lit {
		next.light(true)
		next.Throttle = old.Throttle
		old.light(false)
	}
	old.Stopped, old.Enabled, next.Enabled, next.Failed = false, false, true, old.Failed
	old.offer()
	s.running, s.resting, s.Primary, s.Mode = next, old, !s.Primary, next.ID
	s.Part.Assembly.Rearrange()
}

// Update switches when the running engine has flamed out and the other could burn.
func (s *ModeSwitch) Update(float64) {
	if s.CanAuto && s.Auto && s.running != nil && s.resting != nil && s.running.Flameout && !s.running.Failed && s.resting.able(false) {
		s.swap()
		s.Logf("%s switched to %s", s.Part.Def.Title, s.Mode)
	}
}
