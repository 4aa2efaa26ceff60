package gauge

import (
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestStreamActsAgainOnOtherControls(t *testing.T) {
	const panel = "192.168.1.7:5000"
	centred, pulled := input(0x9, 0, 0, 0, 20), input(0x9, 0.5, 0, 0, 20)
	for _, tc := range []struct {
		name, data string
		change     func(*rig)
		want       string
	}{
		{"nothing", centred, func(*rig) {}, ""},
		{"a load", centred, func(r *rig) { r.loads++ }, "pitch=0 throttle=0.2"},
		{"another vessel", centred, func(r *rig) { r.vessel = "b" }, "pitch=0 throttle=0.2"},
		{"a load with an autopilot", pulled, func(r *rig) { r.loads, r.piloted = 1, true }, ""},
		{"a vessel with an autopilot", pulled, func(r *rig) { r.vessel, r.piloted = "b", true }, "centre a control.pitch"},
	} {
		withRig(t, nil, func(r *rig) {
			r.with(func() { r.vessel = "a" })
			r.stream(panel, tc.data, time.Second)
			r.takePosted()
			r.with(func() { tc.change(r) })
			r.stream(panel, tc.data, time.Second)
			r.wantPosted(tc.name, tc.want)
		})
	}
}

func TestHeldStickOutlastsACockpitsCentring(t *testing.T) {
	const panel = "192.168.1.7:5000"
	withRig(t, nil, func(r *rig) {
		r.stream(panel, input(0x1, 0.5), time.Second)
		r.with(func() { r.loads++ })
		r.stream(panel, input(0x1, 0.5), 300*time.Millisecond)
		r.takePosted()
		r.stream(panel, input(0x1, 0.5), 300*time.Millisecond)
		if got := strings.Join(r.takePosted(), " "); !strings.HasPrefix(got, "pitch=0.5") {
			r.t.Errorf("posted %q from 300 ms after a load", got)
		}
		r.stream(panel, input(0x1, 0.5), time.Second)
		r.wantPosted("later", "")
	})
}

func TestStreamActsAfterARevertOverUDP(t *testing.T) {
	c, _, h := connect(t, "pad")
	streamUntilShown := func() {
		for shown := 0; shown < 3; {
			if c.write(input(0x8, 0, 0, 0, 25)); c.state()[7] == 25 {
				shown++
			}
		}
	}
	streamUntilShown()
	if err := h.Do(t.Context(), sim.Command{Name: sim.Revert, Value: signal.Flag(true)}); err != nil {
		t.Fatal(err)
	}
	streamUntilShown()
	if got := read(t, h, "control.throttle").Num; got != 0.25 {
		t.Errorf("the throttle is %g", got)
	}
}
