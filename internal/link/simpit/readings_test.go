package simpit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// Channels are given by number, and payloads follow the library's structs, so that the codec's
// tables are checked too.

func TestPinsShowInTheLibrarysLayouts(t *testing.T) {
	withPanels(t, "pad", "simpit.resources Oxidizer Nothing ElectricCharge LiquidFuel MonoPropellant", func(r *rig) {
		p := r.a.greet()
		r.pin("flight.altitude=1000 flight.radarAltitude=930")
		p.Send(unhex("03 08 08 01 00"))
		wait(setUpTime)
		if got := fmt.Sprintf("% X", p.Take()); got != "02 08 01 03 7A 44 05 80 68 44 9A 00" {
			t.Errorf("the altitude came as %s", got)
		}
		r.pin(`orbit.periapsis=1 orbit.apoapsis=2 orbit.timeToPeriapsis=3.9 orbit.timeToApoapsis=260 orbit.speed=4 flight.surfaceSpeed=5
			flight.verticalSpeed=-6 flight.ias=7 flight.mach=8 flight.gForce=9 flight.heading=10 flight.pitch=11 flight.roll=12 orbit.heading=13
			orbit.pathAngle=14 flight.track=15 flight.pathAngle=16 orbit.eccentricity=0.5 orbit.semiMajorAxis=17 orbit.inclination=18
			orbit.ascendingNode=19 orbit.argumentOfPeriapsis=20 orbit.trueAnomaly=180 orbit.meanAnomaly=90 orbit.period=21 node.timeTo=22
			node.deltaV=23 node.burnTime=24 node.totalDeltaV=25 node.heading=26 node.pitch=27 target.distance=28 target.speed=29
			target.heading=30 target.pitch=31 target.velocityHeading=32 target.velocityPitch=33 resource.LiquidFuel.amount=34
			resource.Oxidizer.amount=35 vessel.heat=0.5 vessel.skinHeat=0.254 air.density=1 air.temperature=256 air.pressure=2000
			control.pitch=1 control.roll=-1 control.yaw=0.5 control.right=1 control.up=0.5 control.forward=-0.25 control.throttle=1
			control.gear=true control.sas=true control.sasMode=radialOut control.custom01=true control.custom10=true vessel.name=Mün`)
		for channel, want := range map[byte]string{
			9: "1 2", 22: "4 5 -6", 27: "7 8 9", 45: "10 11 -12 13 14 15 16", 36: "0.5 17 18 19 20 3.1416 1.5708 21",
			34: "22 23 24 25 26 27", 25: "28 29 30 31 32 33", 10: "900 34", 11: "900 34", 12: "1100 35", 14: "0 0", 16: "50 50", 18: "0 0",
			30: "0 0 0 0 0 0", 32: "35 1100 0 0 _ 300 34 900", 33: "50 50 0 0 0 0 0 0",
		} {
			p.floats(channel, want)
		}
		for channel, want := range map[byte]string{
			24: "03000000 04010000", 42: "32 19", 44: "07 0000803F 00008043 00000040", 26: "4B 65 72 62 69 6E", 46: "4D 3F 6E",
			47: "FF7F 0180 0040 00", 48: "0180 0040 0020 00", 49: "00C0 0000 00", 50: "FF7F", 35: "05 7F00", 37: "12",
			41: "0204" + strings.Repeat("00", 30), 56: "A4290000", 57: "A4AA1A00", 43: "75 04 00 01 01 64 04 07", 3: "00000000",
		} {
			p.shows(channel, want)
		}
		r.said(`simpit.resources: unknown signal "resource.Nothing.amount"`)
	})
}

// A misspelt name would read as 0.
func TestEverySignalExists(t *testing.T) {
	withPanels(t, "probe", "", func(r *rig) {
		r.set("", "control.target", "Mun")
		c := newConnection(r.Link, r.ports[0], nil, r.host)
		defer c.stopReading()
		for channel := range readings {
			c.read(&feed{channel: wire.Reading(channel)})
		}
		var missing []string
		for name, i := range c.index {
			if i < 0 && !strings.HasSuffix(name, ".max") {
				missing = append(missing, strings.TrimSuffix(strings.TrimPrefix(name, "resource."), ".amount"))
			}
		}
		ofMods := []string{"", "CarbonDioxide", "Food", "Oxygen", "Waste", "WasteWater", "Water"}
		if slices.Sort(missing); !slices.Equal(missing, ofMods) {
			t.Errorf("these are unknown: %q", missing)
		}
	})
}

func TestAnOrbitReadsAsKeplerHasIt(t *testing.T) {
	const mu = 3.5316e12
	withPanels(t, "probe", "", func(r *rig) {
		p := r.a.greet()
		p.floats(9, "100000 100000")
		p.floats(22, fmt.Sprint(math.Sqrt(mu/7e5), " _ _"))
		p.floats(36, fmt.Sprint("0 700000 6 0 _ _ _ ", 2*math.Pi*math.Sqrt(7e5*7e5*7e5/mu)))
		p.shows(43, "31 20 00 00 00 64 01 03")
		p.shows(44, "03 00000000 00008040 00000000")
		p.shows(35, "FF 7F00")
		p.shows(25, "")
		p.floats(34, "0 0 0 0 0 0")
		r.set("", "node.add", "900 30 40")
		p.floats(34, "_ 50 0 50 _ _")
	})
	escape := file(t, "s.cfg", "SCENARIO { VESSEL { craft = wren\n ORBIT { semiMajorAxis = -1e6\n eccentricity = 2 } } }")
	withPanels(t, escape, "", func(r *rig) {
		p := r.a.greet()
		p.floats(9, "400000 -3600000")
		p.floats(36, "2 -1e6 _ _ _ _ _ 0")
		p.shows(24, "00000000 00000000")
	})
}

// The figures are those of "gantry craft heron".
func TestStages(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a.greet()
		p.floats(39, "2133.0 2851.7 2415.3 4649.9")
		p.floats(40, "100.68 208.87")
		p.floats(11, "720 720")
		if here := wire.F32(unhex(p.ask(38))); here <= 2133.1 || here > 2140 {
			t.Errorf("79 m up, the first stage has %v m/s", here)
		}
		p.say(13, "01")
		p.say(13, "01")
		p.floats(11, "180 180")
		p.floats(40, "108.19 108.19")
	})
}

func TestSomeChannelsAreSentOnlyOnAChange(t *testing.T) {
	withPanels(t, "pad", "", func(r *rig) {
		p := r.a.greet()
		p.subscribe(8, 37, 46)
		counts := func(when string, altitudes, groups, names int) {
			t.Helper()
			if got := p.heard(time.Second); len(got[8]) != altitudes || len(got[37]) != groups || len(got[46]) != names {
				t.Errorf("%s: heard %v", when, got)
			}
		}
		counts("at first", 8, 1, 1)
		counts("later", 8, 0, 0)
		r.set("", "control.gear", "true")
		counts("after a change", 8, 1, 0)
		p.say(9, "08")
		p.Take()
		p.say(29, "2E")
		counts("on request", 0, 0, 1)
		p.say(29, "00")
		counts("on request for all", 0, 1, 1)
	})
}

// The panel here is the library's stress test: it has every channel, and an Uno's buffer.
func TestThePanelsBufferHolds(t *testing.T) {
	withPanels(t, "orbit", "", func(r *rig) {
		r.set("", "control.target", "Mun")
		wait(6 * time.Second)
		for _, p := range []*panel{r.a.greet(), r.b.greet()} {
			for channel := range byte(129) {
				p.subscribe(channel)
			}
		}
		const step, span = 100 * time.Microsecond, 2 * time.Second
		var (
			arrivals   []time.Duration // of each byte
			line       time.Duration
			fast, slow []byte
		)
		for now := time.Duration(0); now < span; now += step {
			wait(step)
			data := r.a.Take()
			for range data {
				line = max(line, now) + 10*time.Second/115200
				arrivals = append(arrivals, line)
			}
			fast, slow = append(fast, data...), append(slow, r.b.Take()...)
		}
		for i := 63; i < len(arrivals); i++ {
			if took := arrivals[i] - arrivals[i-63]; took < 12*time.Millisecond-step {
				t.Fatalf("64 bytes came within %v", took)
			}
		}
		altitudes := func(data []byte) (n int) {
			for s := new(wire.Scanner); len(data) > 0; {
				var found wire.Found
				if found, data = s.Next(data); found.Channel == 8 {
					n++
				}
			}
			return n
		}
		if n := altitudes(fast); n < 14 {
			t.Errorf("%d turns in %v, with %d bytes", n, span, len(fast))
		}
		if len(slow) > 2*960+wire.MaxFrame || altitudes(slow) < 3 {
			t.Errorf("at 9600 baud, %d bytes and %d turns in %v", len(slow), altitudes(slow), span)
		}
	})
}

func TestTurnsAreSpreadOverThePeriod(t *testing.T) {
	withPanels(t, "pad", "simpit.refresh 400", func(r *rig) {
		p := r.a.greet()
		p.subscribe(8, 9, 22, 27)
		wait(setUpTime / 2)
		for _, channel := range []byte{8, 9, 22, 27, 8} {
			if got := p.heard(100 * time.Millisecond); len(got) != 1 || len(got[channel]) != 1 {
				t.Errorf("heard %v; want only %d", got, channel)
			}
		}
	})
}

func TestEvents(t *testing.T) {
	pair := file(t, "s.cfg", "SCENARIO { VESSEL { id = one\n craft = heron }\n VESSEL { id = two\n craft = wren\n ORBIT { semiMajorAxis = 700000 } } }")
	withPanels(t, pair, "", func(r *rig) {
		p := r.a.greet()
		p.subscribe(3, 46, 51)
		p.say(16, "0040 0000 0000 01")
		p.say(19, "0040")
		p.heard(turn)
		r.set("two", "vessel.focus", "true")
		if got := fmt.Sprint(p.heard(turn)); got != "map[46:[5772656E] 51:[01]]" {
			t.Errorf("a switch was told as %s", got)
		}
		r.expect("control.pitch=0.5 control.throttle=0")
		p.say(16, "0000 0000 0000 01")
		r.set("one", "vessel.focus", "true")
		r.expect("control.pitch=0 control.throttle=0.5")

		p.say(26, "00 7400") // F5
		r.set("", "control.gear", "true")
		p.heard(turn)
		p.say(26, "08 7800") // F9 down, and up
		p.say(26, "10 7800")
		if got := fmt.Sprint(p.heard(turn)); got != "map[3:[01000000 00000000] 46:[4865726F6E]]" {
			t.Errorf("a quickload was told as %s", got)
		}
		r.expect("control.gear=false")
	})
}

func TestDockingIsTold(t *testing.T) {
	craft := func(id string) string {
		return file(t, id+".craft", fmt.Sprintf("CRAFT { PART { id = %s\n part = gantry-pod }\n PART { id = %[1]sPort\n part = gantry-port\n at = top } }", id))
	}
	scenario := file(t, "s.cfg", fmt.Sprintf(`SCENARIO {
		VESSEL { id = low
			craft = %s
			altitude = 200000
			pitch = 90 }
		VESSEL { id = high
			craft = %s
			altitude = 200003
			speed = 0.3
			pitch = -90 } }`, craft("a"), craft("b")))
	withPanels(t, scenario, "", func(r *rig) {
		p := r.a.greet()
		p.subscribe(51)
		docked := p.heard(10 * time.Second)[51]
		r.set("", "part.aPort.ModuleDockingNode.Undock", "true")
		if got := fmt.Sprint(docked, p.heard(turn)[51]); got != "[02] [03]" {
			t.Errorf("docking and undocking were told as %s", got)
		}
	})
}
