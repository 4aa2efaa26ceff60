package desk

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

type seat struct {
	*Driver
	t *testing.T
}

func sit(t *testing.T, scenario string, test func(seat)) {
	synctest.Test(t, func(t *testing.T) {
		d, err := NewDriver(hosttest.Start(t, scenario), "test")
		if err != nil {
			t.Fatal(err)
		}
		test(seat{d, t})
	})
}

// work does "command", "command=value" and "-command", which releases it.
func (s seat) work(commands string) {
	s.t.Helper()
	for word := range strings.FieldsSeq(commands) {
		name, number, _ := strings.Cut(word, "=")
		value, _ := strconv.ParseFloat(number, 64)
		action := Press
		if name[0] == '-' {
			name, action = name[1:], Release
		}
		s.Refresh()
		if err := s.Do(Commands[name], action, value); err != nil {
			s.t.Fatalf("%s: %v", word, err)
		}
	}
}

// other is someone else's hand.
func (s seat) other(vessel, name, value string) {
	s.t.Helper()
	if err := s.host.Do(s.t.Context(), sim.Command{Vessel: vessel, Name: name, Value: signal.Str(value)}); err != nil {
		s.t.Fatal(err)
	}
}

func (s seat) expect(vessel, pairs string) {
	s.t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		name, want, _ := strings.Cut(pair, "=")
		var got signal.Value
		if s.host.View(func(v sim.View) { got, _ = v.Read(vessel, name) }); got.String() != want {
			s.t.Errorf("%s is %v; want %s", name, got, want)
		}
	}
}

func TestCommandsOnATrain(t *testing.T) {
	sit(t, "shunting", func(s seat) {
		for _, step := range [][2]string{
			{"reverserincrease -reverserincrease reverserincrease", "cab.reverser=1"},
			{"reverserdecrease", "cab.reverser=0"},
			{"mastercontrollerset=28 mastercontrollerincrease", "cab.controller=29"},
			{"mastercontrollerset=255 secondcontrollerset=-3", "cab.controller=43 cab.shunt=0"},
			{"mastercontrollersetpercent=0.5 secondcontrollerincreasefast", "cab.controller=22 cab.shunt=6"},
			{"mastercontrollersetpercent=0.01", "cab.controller=0"},
			{"jointcontrollerset=1", "cab.controller=43 cab.localBrake=0"},
			{"jointcontrollerset=0.25", "cab.controller=0 cab.localBrake=0.5"},
			{"trainbrakeemergency trainbrakeincrease", "cab.trainBrake=1"},
			{"trainbrakerelease trainbrakeincrease", "cab.trainBrake=0.375"},
			{"brakeactingspeedsetcargo", "cab.brakeMode=goods"},
			{"brakeactingspeedincrease brakeactingspeedincrease brakeactingspeedincrease", "cab.brakeMode=rapid"},
			{"pantographlowerall pantographtogglerear -pantographtogglerear", "cab.pantographFront=false cab.pantographRear=true"},
			{"linebreakeropen -linebreakeropen", "cab.lineBreaker=false"},
			{"hornlowactivate sandboxactivate -sandboxactivate", "cab.hornLow=true cab.sander=false"},
			{"headlightenableleft headlightenableupper headlightdisableleft", "control.lights=true"},
			{"headlighttoggleupper radiochannelset=7", "control.lights=false cab.radioChannel=7"},
		} {
			s.work(step[0])
			s.expect("", step[1])
		}
	})
}

func TestCommandsOnAnAircraft(t *testing.T) {
	sit(t, "runway", func(s seat) {
		for _, step := range [][2]string{
			{"mastercontrollerset=43 secondcontrollerset=3", "control.throttle=1 control.flaps=0.5"},
			{"mastercontrollersetpercent=0.3 hornlowactivate reverserbackward", "control.throttle=0.3"},
			{"trainbrakeset=0.5 independentbrakeset=0", "control.brakes=true"},
			{"independentbrakeset=1 trainbrakeset=0.25", "control.brakes=true"},
			{"independentbrakedecrease", "control.brakes=false"},
			{"headlightenableleft generictoggle0 converterenable", "control.lights=true control.custom01=true control.sas=true"},
			{"linebreakerclose", "vessel.stage=0"},
		} {
			s.work(step[0])
			s.expect("", step[1])
		}
	})
}

// Every name in the tables must be a signal that takes what it is given.
func TestEveryCommandRuns(t *testing.T) {
	for _, scenario := range []string{"shunting", "runway"} {
		sit(t, scenario, func(s seat) {
			for _, name := range slices.Sorted(maps.Keys(Commands)) {
				s.work(name + "=1 -" + name)
			}
		})
	}
}

func TestStates(t *testing.T) {
	for scenario, want := range map[string]map[string]float64{
		"shunting": {"pipe_pressure": 5, "pantograph_pressure": 4.5, "lv_voltage": 110, "battery": 1, "converter_off": 0, "dir_forward": 0, "recorder_power": 0, "velocity": 0, "shp": -1},
		"freight":  {"dir_forward": 1, "dir_backward": 0, "recorder_power": 1, "motor_resistors": 1, "motor_connectors": 0, "recorder_braking": 0},
		"orbit":    {"line_breaker": 1, "battery": 1, "hv_current_1": 600, "pipe_pressure": -1, "time_month_of_era": 1999 * 12, "time_millisecond_of_day": 8000},
	} {
		sit(t, scenario, func(s seat) {
			time.Sleep(8*time.Second + time.Millisecond)
			s.Refresh()
			s.epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
			for name, want := range want {
				if got, ok := s.Read(States[name]); ok != (want >= 0) || ok && math.Abs(got-want) > 1e-3*want {
					t.Errorf("%s: %s is %v, %v; want %v", scenario, name, got, ok, want)
				}
			}
		})
	}
}

func TestSafeState(t *testing.T) {
	sit(t, "shunting", func(s seat) {
		s.work("reverserforward mastercontrollerset=5 trainbrakeset=0.25 independentbrakeset=0.5 hornhighactivate heatingenable")
		if moved := s.LetGo(); !slices.Equal(moved, []string{"cab.controller", "cab.hornHigh", "cab.trainBrake"}) {
			t.Errorf("it moved %v", moved)
		}
		s.expect("", "cab.controller=0 cab.trainBrake=0.875 cab.hornHigh=false cab.localBrake=0.5 cab.heating=true cab.reverser=1")

		s.work("trainbrakeemergency mastercontrollerset=5")
		s.other("", "cab.controller", "3")
		s.LetGo()
		s.expect("", "cab.controller=3 cab.trainBrake=1") // one is someone else's now, and no brake is eased

		s.work("mastercontrollerset=4")
		s.other("stork2", "vessel.focus", "true")
		s.Refresh()
		s.expect("stork", "cab.controller=0")
	})
	sit(t, "cruise", func(s seat) {
		steer := func() {
			s.work("mastercontrollersetpercent=0.8")
			if s.Set("control.roll", signal.Num(0.5)) != nil || s.Push("control.lights", true) != nil {
				t.Fatal("refused")
			}
		}
		steer()
		s.LetGo()
		s.expect("", "control.throttle=0 control.roll=0 control.lights=false")
		steer()
		s.other("", "control.pilot", "hold")
		s.LetGo()
		s.expect("", "control.pilot=hold control.lights=false")
	})
}
