package simpit

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

func TestButtonsAndAxes(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a.greet()
		for _, c := range []struct {
			channel       byte
			payload, want string
		}{
			{13, "1A", "control.gear=true control.rcs=true control.sas=true control.lights=false"},
			{14, "08", "control.gear=true control.rcs=false"},
			{15, "66", "control.gear=false control.lights=true control.brakes=true control.abort=true"},
			{58, "0A", "control.lights=false"}, {58, "07", "control.gear=true"}, {58, "04", "control.gear=true"},
			{10, "01 0A", "control.custom01=true control.custom10=true"}, {11, "0A", "control.custom10=false"},
			{12, "01 02", "control.custom01=false control.custom02=true"}, {59, "0D", "control.custom03=true"},
			{20, "02", "control.sasMode=retrograde"}, {20, "05", "control.sasMode=radialOut"}, {20, "07", "control.sasMode=radialOut"},
			{28, "00", "flight.speedMode=orbit"}, {28, "00", "flight.speedMode=surface"},
			{16, "FF7F 0080 0040 07", "control.pitch=1 control.roll=-1 control.yaw=0.5"},
			{16, "1234 0000 0000 06", "control.pitch=1 control.roll=0 control.yaw=0"},
			{17, "0040 0020 0080 07", "control.right=-0.5 control.up=0.25 control.forward=1"},
			{18, "0040 0000 03", "control.yaw=-0.5"}, {16, "0000 0000 0020 04", "control.yaw=0.25"},
			{19, "FF7F 0000", "control.throttle=1"}, {19, "00F0", "control.throttle=0"},
			{14, "01", "vessel.stage=4"}, {13, "01", "vessel.stage=3"}, {15, "01", "vessel.stage=2"},
		} {
			p.say(c.channel, c.payload)
			r.expect(c.want)
		}
		r.faults("refused", 1)
		p.say(10, "0B")
		p.say(21, "01")
		p.subscribe(60)
		if details := p.is(connected); !strings.Contains(details, "Not simulated: custom group 11, camera mode, intersects") {
			t.Error(details)
		}
	})
}

func TestWheelsDoNotSteerInFlight(t *testing.T) {
	withPanels(t, "probe", "", func(r *rig) {
		r.a.greet().say(18, "0040 0000 03")
		r.expect("control.yaw=0")
	})
}

func TestRotationShowsWhatSASDoes(t *testing.T) {
	withPanels(t, "probe", "", func(r *rig) {
		p := r.a.greet()
		p.shows(47, "0000 0000 0000 00")
		p.say(13, "10")
		p.say(20, "03")
		r.expect("control.yaw=0")
		if got := unhex(p.ask(47)); wire.Axis(got[4:]) >= 0 {
			t.Errorf("turning left to the orbit's normal, the stick is % X", got)
		}
	})
}

func TestWarp(t *testing.T) {
	withPanels(t, "probe", "", func(r *rig) {
		p := r.a.greet()
		r.set("", "sim.paused", "true")
		for _, c := range [][2]string{
			{"0D", "1"}, {"0C", "5"}, {"0C", "10"}, {"07", "100000"}, {"0C", "100000"}, {"0D", "10000"}, {"FF", "1"}, {"0A", "3"}, {"0C", "4"}, {"0C", "4"},
		} {
			p.say(24, c[0])
			r.expect("sim.warp=" + c[1])
		}
		p.shows(43, "39 20 03 00 00 64 01 03")
		p.say(24, "00")

		r.set("", "node.add", "900 30")
		p.say(30, "01 000020C1") // 10 s before the node
		r.expect("sim.warpTo=890")
		p.say(24, "FF")
		r.expect("sim.warpTo=0 sim.warp=1")
		for _, never := range []string{"03 00000000", "06 00000000", "00 000020C1", "00 0000C07F"} {
			p.say(30, never)
		}
		r.faults("refused", 4)
		r.expect("sim.warpTo=0")
	})
}

func TestWarpToMorning(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		r.a.greet().say(30, "06 00000000")
		wait(10 * time.Second)
		height := func() (sine float64) {
			r.host.View(func(view sim.View) {
				v := view.Borrow().Find("")
				sun, _ := v.Sunlight()
				sine = v.Attitude.Rotate(sun).Dot(v.Up)
			})
			return sine
		}
		first := height()
		wait(2 * time.Second)
		if r.expect("sim.warp=1"); math.Abs(first) > 0.005 || height() <= first {
			t.Errorf("at %v s, the sun's height goes from %v to %v", r.read("time"), first, height())
		}
	})
}

func TestAnIdlePanelLeavesTheAutopilotAlone(t *testing.T) {
	withPanels(t, "orbit", "", func(r *rig) {
		wait(6 * time.Second)
		for range 2 {
			p := r.a.greet()
			p.say(16, "0000 0000 0000 07")
			p.say(16, "1F00 C0FF 0002 07") // as centred potentiometers read
			p.say(16, "0000 0000 0000 07")
			p.say(17, "0000 0000 0000 07")
			p.say(18, "0000 0000 03")
			p.say(19, "2000")
			p.say(19, "0000")
			p.say(14, "10") // SAS off, as it is
			p.say(20, "01")
		}
		r.a.Unplug()
		wait(turn)
		if r.expect("control.pilot=ascent"); r.read("control.throttle").Num == 0 {
			t.Error("the throttle was closed")
		}
	})
}

func TestALeverAtRestDoesNotTakeItsControlBack(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a.greet()
		p.say(19, "0040")
		r.set("", "control.throttle", "0.2")
		p.say(19, "4040")
		r.expect("control.throttle=0.2")
		r.set("", "control.pilot", "ascent")
		p.greet().say(16, "1000 0000 0000 07")
		p.say(19, "2040")
		r.expect("control.pilot=ascent")
		p.say(19, "0060")
		r.expect("control.pilot=none control.throttle=0.75")
		p.say(19, "4060")
		r.expect("control.throttle=0.752")
	})
}

func TestSticksAreLetGoAndTheThrottleStays(t *testing.T) {
	for name, end := range map[string]func(*panel){
		"unplugged": func(p *panel) { p.Unplug() },
		"released":  func(p *panel) { _ = p.Act("A", "release") },
		"closed":    func(p *panel) { p.say(7, "00") },
		"reset":     func(p *panel) { p.greet().say(19, "0000"); p.say(16, "0000 0000 0000 07") },
	} {
		t.Run(name, func(t *testing.T) {
			withPanels(t, "pad", "", func(r *rig) {
				r.a.greet().say(16, "0040 0040 0040 07")
				r.a.say(17, "0040 0000 0000 01")
				r.a.say(19, "0040")
				r.b.greet().say(16, "0000 0020 0000 07")
				r.expect("control.pitch=0.5 control.roll=0.25 control.right=-0.5")
				end(r.a)
				wait(turn)
				r.expect("control.pitch=0 control.roll=0.25 control.yaw=0 control.right=0 control.throttle=0.5")
			})
		})
	}
}

func TestAStreamOfAxesIsMergedAndHidesNoButton(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p, commands := r.a.greet(), &counter{}
		r.host.View(func(view sim.View) { view.Borrow().Witness = commands })
		for i := range 5000 {
			p.Send(wire.AppendFrame(nil, 19, wire.Writer{}.Axis(float64(i+1)/5000)))
			p.Send(wire.AppendFrame(nil, 14, []byte{0x7E}))
			wait(200 * time.Microsecond)
		}
		p.Send(unhex("04 0D 01 0C 00"))
		wait(0)
		r.expect("control.throttle=1 vessel.stage=3")
		if r.faults("rate", 0); commands.batches > 53 {
			t.Errorf("%d batches in a second", commands.batches)
		}
		wait(time.Second)
		p.Send(bytes.Repeat(wire.AppendFrame(nil, 15, []byte{2}), maxCommands+7))
		wait(0)
		r.faults("rate", 7)
	})
}

type counter struct {
	sim.Witness
	batches int
}

func (c *counter) Applied(int64, []sim.Command) { c.batches++ }

func TestSASModesThatNeedSomethingToPointAt(t *testing.T) {
	craft := file(t, "pod.craft", "CRAFT { PART { part = mk1pod } }")
	withPanels(t, file(t, "s.cfg", "SCENARIO { VESSEL { craft = "+craft+"\n ORBIT { semiMajorAxis = 700000 } } }"), "", func(r *rig) {
		p := r.a.greet()
		p.say(13, "10")
		p.say(20, "07")
		p.say(20, "09")
		r.faults("refused", 2)
		p.shows(35, "00 7F00")
		r.set("", "control.target", "Mun")
		p.say(20, "08")
		p.shows(35, "08 FF01")
		r.set("", "node.add", "900 30")
		p.say(20, "09")
		p.shows(35, "09 FF03")
		p.say(28, "00")
		p.say(28, "00")
		r.expect("control.sasMode=maneuver flight.speedMode=target")
	})
}
