package uart

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/settings"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

// install writes an eu07.ini and a pin file beside it, and reads the first.
func install(t *testing.T, ini, pins string) *settings.Settings {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"eu07.ini": ini, pinFile: pins} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := settings.Load(Keys, filepath.Join(dir, "eu07.ini"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStateInTheDesksCounts(t *testing.T) {
	states := map[string]float64{
		"velocity": 60, "dir_forward": 1, "battery": 1, "line_breaker": 1, "recorder_power": 1, "pipe_pressure": 5, "reservoir_pressure": 8, "brake_pressure": -0.01,
		"hv_voltage": 3000, "hv_current_1": 300, "hv_current_2": 300, "distance": 1500, "lv_voltage": 110, "radio_channel": 1, "pantograph_pressure": 4.5,
	}
	for ini, want := range map[string]string{ // worked out by hand
		"": "EF EF EF EF 3C 00 20 40 00 20 10 00 00 CC 0C 7A 14 AE 07 AE 07 AE 07 00 00 D9 5E AE 51 8C 3C 98 3A 00 00 BB BB 01 85 0B",
		"uarttachoscale 2.5\nuarttune 0 1023 0 1023 1.6 1600 0.8 800 1 1000 0 0 2000 255 600 600 150 150": "" +
			"EF EF EF EF 96 00 20 40 00 20 10 00 00 F4 01 20 03 FF 00 2C 01 2C 01 00 00 D9 5E AE 51 8C 3C 98 3A 00 00 6E 00 01 00 00",
	} {
		c, err := readConfig(install(t, "uart COM3 115200 0.1\n"+ini, ""))
		s := wire.State{Clock: wire.ClockAt(time.Date(2024, 6, 15, 12, 30, 15, 5e8, time.UTC))}
		c.fill(&s, func(name string) float64 {
			if desk.States[name] == nil {
				t.Errorf("no state is called %s", name)
			}
			return states[name]
		})
		if got := fmt.Sprintf("% X", s.Append(nil)); err != nil || got != want+strings.Repeat(" 00", 12) {
			t.Errorf("%q: %v\n got %s\nwant %s", ini, err, got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	for ini, want := range map[string][6]bool{
		"": {true, true, true, true}, "uartfeature none": {}, "uartfeature yes no 0 true": {true, false, false, true},
		"uartfeature Train|radiovolume": {2: true, 5: true}, "uartfeature radiochannel\nwidth 800": {4: true},
	} {
		if c, err := readConfig(install(t, "uart com10 57600 0\n"+ini, "")); err != nil || c.levers != want || c.port.Name != "COM10" || c.poll != minPoll {
			t.Errorf("%q: got %+v, %v", ini, c, err)
		}
	}
	for ini, want := range map[string]string{
		"uart COM3 fast 1":      `eu07.ini:2: uart "COM3 fast 1": the baud rate`,
		"uart COM3 9600 0,03":   "write a point for decimals",
		"uart COM3 9600 30":     "is not from 0 to 10",
		"uarttune 0 1023":       "it has 2 numbers, and needs 18",
		"uarttachoscale NaN":    "is not from 0 to",
		"uartfeature main|trin": `did you mean "train"`,
		"uartdebug maybe":       "write yes or no",
	} {
		if _, err := readConfig(install(t, "uart COM3 9600 1\n"+ini, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", ini, err, want)
		}
	}
}

func TestPinFile(t *testing.T) {
	p, err := findPins(install(t, "", "\xEF\xBB\xBF1 Impulse LineBreakerOpen // \xB3\r\n\r\n/* 2 impulse hornlowactivate\r\n*/ 9\ttoggle converterenable converterdisable\r\n"+
		"3 value radiocall3send\n4 toggle radiocall3send batterydisabel\n48 impulse sandboxactivate\n5 pulse sandboxactivate\n6 impulse\n7 impulse flux"))
	var pins []int
	for _, b := range p.bindings {
		pins = append(pins, b.pin)
	}
	if err != nil || !slices.Equal(pins, []int{1, 9, 3, 4}) || !slices.Equal(p.unsimulated, []string{"radiocall3send"}) {
		t.Errorf("got pins %v, %v, %v", pins, p.unsimulated, err)
	}
	want := []string{`:6: unknown command "batterydisabel" (did you mean "batterydisable"?)`, ":7: a line starts with a pin from 0 to 47", ":8: write PIN", ":9: a command is missing", ":10: unknown"}
	if !slices.EqualFunc(p.problems, want, strings.Contains) {
		t.Errorf("told %q", p.problems)
	}
	if _, err := findPins(install(t, "", strings.Repeat("1 impulse hornlowactivate\n", maxBindings+1))); err == nil {
		t.Error("there is no limit")
	}
	if _, err := findPins(install(t, "uart.pins absent.ini", "")); err == nil || !strings.Contains(err.Error(), "absent.ini") {
		t.Errorf("a named file that is missing gave %v", err)
	}
}

func TestPinFileInTheWorkingFolder(t *testing.T) {
	s := install(t, "", "1 impulse hornlowactivate")
	t.Chdir(t.TempDir())
	if err := os.Rename(filepath.Join(s.Dir(), pinFile), pinFile); err != nil {
		t.Fatal(err)
	}
	if p, err := findPins(s); err != nil || len(p.bindings) != 1 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func FuzzPinFile(f *testing.F) {
	f.Add("1 impulse linebreakeropen\n9 toggle converterenable x\n47 value")
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := parsePins("pins", strings.Split(text, "\n"))
		for _, b := range p.bindings {
			if b.pin < 0 || b.pin >= wire.Pins || len(p.problems) > maxProblems+1 {
				t.Fatalf("%+v", p)
			}
		}
	})
}
