package uart

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/serialport/serialtest"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const (
	poll     = 30 * time.Millisecond
	testPins = `0 impulse reverserincrease
1 impulse reverserdecrease
2 impulse hornlowactivate
3 value heatingtoggle
17 toggle pantographraiserear pantographlowerrear`
	runningPosition = 0x4000 // of the train brake, to within a count
)

type rig struct {
	*Link
	t    *testing.T
	port *serialtest.Port
	host *host.Host
}

func withDesk(t *testing.T, scenario, ini string, test func(rig)) {
	s := install(t, "uart COM3 115200 0.03\n"+ini, testPins)
	synctest.Test(t, func(t *testing.T) {
		port := serialtest.New()
		l, err := newLink(s, func(string) {}, port.Open)
		if err != nil {
			t.Fatal(err)
		}
		r := rig{l, t, port, hosttest.Start(t, scenario, l)}
		r.wait(time.Millisecond)
		test(r)
	})
}

func input(pins uint32, notch uint8, brake uint16) []byte {
	b := binary.LittleEndian.AppendUint32([]byte{0xEF, 0xEF, 0xEF, 0xEF}, pins)
	return append(binary.LittleEndian.AppendUint16(append(b, 0, 0, notch, 0), brake), 0, 0, 0x81, 0, 0, 0)
}

func (r rig) wait(d time.Duration) []byte {
	time.Sleep(d)
	synctest.Wait()
	return r.port.Take()
}

// play sends a frame at every poll, and returns the last answer.
func (r rig) play(frame []byte, d time.Duration) (state []byte) {
	r.t.Helper()
	for range max(1, d/poll) {
		r.port.Send(frame)
		if state = r.wait(poll); len(state) != wire.StateSize {
			r.t.Fatalf("the answer is % X", state)
		}
	}
	return state[4:]
}

func (r rig) read(name string) (v signal.Value) {
	r.host.View(func(view sim.View) { v, _ = view.Read("", name) })
	return v
}

func (r rig) expect(pairs string) {
	r.t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		if name, want, _ := strings.Cut(pair, "="); r.read(name).String() != want {
			r.t.Errorf("%s is %v; want %s", name, r.read(name), want)
		}
	}
}

func (r rig) is(state, cause string) {
	r.t.Helper()
	if s := r.Status(); s.Sessions[0].State != state || cause != "" && s.Errors[cause] == 0 {
		r.t.Fatalf("the link is %+v; want %s, %s", s, state, cause)
	}
}

func TestDrivingATrain(t *testing.T) {
	withDesk(t, "shunting", "uartfeature main|train|local|radiovolume\nuartdebug yes", func(r rig) {
		state := r.play(input(1<<0|1<<3|1<<17, 3, runningPosition), 9*time.Second)
		r.expect("cab.reverser=1 cab.controller=3 cab.pantographRear=true cab.heating=true cab.localBrake=0 cab.radioVolume=0.5333333333333333")
		speed := r.read("train.speed").Num * 3.6
		if got := float64(binary.LittleEndian.Uint16(state)); speed < 5 || got > speed || got < speed-1.1 || state[2] != 0x20 || state[6] != 0x10 {
			t.Errorf("at %.1f km/h the desk has % X", speed, state)
		}
		r.play(input(0, 3, runningPosition), 0)
		r.expect("cab.reverser=1 cab.pantographRear=false cab.heating=false")
		r.is("connected", "")

		for name, value := range map[string]string{"cab.controller": "9", "sim.paused": "true"} {
			if err := r.host.Do(r.t.Context(), sim.Command{Name: name, Value: signal.Str(value)}); err != nil {
				t.Fatal(err)
			}
		}
		if state := r.play(input(0, 3, runningPosition), 0); state[0] != 0 {
			t.Errorf("paused, it shows %d km/h", state[0])
		}
		r.expect("cab.controller=3") // the desk has the last word
		if s, lines := r.Status(), r.Trace().Lines(0); len(s.Errors) > 0 || s.RoundTrip <= 0 || !strings.HasPrefix(lines[len(lines)-1].Text, "STATE speed=0") {
			t.Errorf("the link is %+v, and its trace ends with %+v", s, lines[len(lines)-1])
		}
	})
}

func TestPingPong(t *testing.T) {
	withDesk(t, "shunting", "", func(r rig) {
		for i, want := range []int{1, 0, 1} { // the first frame, patience, and one more
			if got := len(r.wait(400 * time.Millisecond)); got != want*wire.StateSize {
				t.Errorf("wait %d: %d bytes", i, got)
			}
		}
		r.port.Send(bytes.Repeat(append(input(1<<3, 0, 0), input(0, 0, 0)...), 3))
		r.port.Send(input(1<<3, 0, 0))
		if got := len(r.wait(400 * time.Millisecond)); got != wire.StateSize {
			t.Errorf("a burst was answered with %d bytes", got)
		}
		r.expect("cab.heating=true") // none of its seven changes was lost
	})
}

func TestNoiseAndCutFrames(t *testing.T) {
	withDesk(t, "shunting", "", func(r rig) {
		for size := range wire.InputSize {
			r.port.Send(bytes.Join([][]byte{[]byte("boot\xEF\xEF\n"), input(1<<1, 40, 0xFFFF)[:size], input(0, uint8(size), 0)}, nil))
			if r.wait(poll); r.read("cab.controller").Num != float64(size) {
				t.Errorf("after %d bytes of a frame, the next was lost", size)
			}
		}
		r.expect("cab.reverser=0 cab.trainBrake=0")
		r.port.Send(input(0xEFEFEFEF&^0xF, 7, 0xEFEF)[:14])
		r.port.Send([]byte{0xEF, 0xEF, 0, 0, 0, 0}) // with the train brake, a preamble
		r.wait(pauseAfter)
		r.expect("cab.controller=7")
		r.is("connected", "sync")
	})
}

func TestLosingTheDesk(t *testing.T) {
	for cause, c := range map[string]struct {
		state string
		fail  func(rig)
	}{
		"silent":  {"dropped", func(r rig) { r.wait(silentAfter + 3*poll) }},
		"rubbish": {"dropped", func(r rig) { r.port.Send(bytes.Repeat([]byte("junk"), 500)); r.wait(silentAfter + 3*poll) }},
		"lost":    {"disconnected", func(r rig) { r.port.Unplug(); r.wait(0) }},
		"": {"released", func(r rig) {
			if err := r.Act("com3", serialport.Release); err != nil || !bytes.Equal(r.wait(time.Minute), new(wire.State).Append(nil)) || r.port.IsOpen() {
				r.t.Errorf("the needles did not drop, or the port is still open: %v", err)
			}
		}},
		"stall": {"dropped", func(r rig) {
			r.port.Stall()
			r.port.Send(input(1<<0|1<<2, 2, runningPosition))
			r.wait(2500 * time.Millisecond)
		}},
		"flood": {"dropped", func(r rig) {
			for range 28 {
				r.port.Send(bytes.Repeat(input(1<<0|1<<2, 2, runningPosition), maxFrames/2))
				r.wait(100 * time.Millisecond)
			}
		}},
	} {
		withDesk(t, "shunting", "", func(r rig) {
			driving := input(1<<0|1<<2, 2, runningPosition)
			r.play(driving, time.Second)
			r.expect("cab.controller=2 cab.hornLow=true cab.reverser=1")
			c.fail(r)
			r.is(c.state, cause)
			r.expect("cab.controller=0 cab.trainBrake=0.875 cab.hornLow=false")
			if err := r.host.Do(r.t.Context(), sim.Command{Name: "cab.reverser", Value: signal.Num(0)}); err != nil {
				t.Fatal(err)
			}

			if r.port.Plug(); cause == "" {
				_ = r.Act("COM3", serialport.Reconnect)
			}
			r.wait(retry + 2*poll)
			r.port.Send(driving)
			r.wait(poll)
			r.is("connected", "")
			r.expect("cab.controller=2 cab.hornLow=true cab.reverser=0") // a button that is still down is not pressed again
		})
	}
}

func TestOnlyAMovedLeverDismissesTheAutopilot(t *testing.T) {
	withDesk(t, "orbit", "uartmainpercentage yes", func(r rig) {
		state := r.play(input(0, 1, runningPosition), 5*time.Second)
		if r.expect("control.pilot=ascent"); state[0] == 0 {
			t.Errorf("a climbing rocket shows % X", state)
		}
		r.play(input(0, 60, runningPosition), 0)
		r.expect("control.pilot=none control.throttle=0.6")
	})
}
