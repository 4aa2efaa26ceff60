package kit

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pack returns a scenario's kit, and its world as the catalogue makes it.
func pack(name string) (*Kit, *sim.World) {
	c := must(gamedata.Load())
	s := must(c.Scenario(name))
	w := must(c.World(s))
	return must(Unpack(must(Pack(s, w, map[string]*part.Blueprint{"wren": must(c.Craft("wren"))})))), w
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "scenario.cfg")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// build takes NAME=VALUE and NAME*=VALUE.
func build(k *Kit, settings string) (*sim.World, error) {
	var knobs []*Knob
	var values []string
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		knob, err := k.Knob(strings.CutSuffix(name, "*"))
		if err != nil {
			return nil, err
		}
		knobs, values = append(knobs, knob), append(values, value)
	}
	return k.World(knobs, values)
}

// flown is a digest of every vessel after some more ticks.
func flown(w *sim.World, ticks int) (digest string) {
	for range ticks {
		w.Advance(1)
	}
	for _, n := range must(w.Snapshot()).Children("VESSEL") {
		digest += save.Digest(n)
	}
	return digest
}

func TestAKitsWorldFliesAsTheScenariosDoes(t *testing.T) {
	_, midway := pack("orbit")
	flown(midway, 400)
	saved := file(t, string(must(save.Take(midway, save.Scenario{})).Encode()))
	for _, name := range []string{"orbit", "mun", "probe", "circuit", "cruise", "freight", "shunting", "gull", saved} {
		k, want := pack(name)
		if flown(must(k.World(nil, nil)), 200) != flown(want, 200) {
			t.Errorf("%s flies otherwise", name)
		}
	}
}

const pair = `SCENARIO { TOP
	VESSEL { id = a
		craft = heron
		pilot = ascent
		FIRST
	}
	VESSEL { id = b
		craft = CRAFT
		ORBIT { semiMajorAxis = AXIS }
	}
}`

func TestAKnobIsAsGoodAsEditingTheFile(t *testing.T) {
	edit := func(changes ...string) string {
		return file(t, strings.NewReplacer(append(changes, "TOP", "", "FIRST", "", "CRAFT", "heron", "AXIS", "900000")...).Replace(pair))
	}
	k, _ := pack(edit())
	usual := flown(must(build(k, "")), 300)
	for settings, changes := range map[string][]string{
		"wind.speed=9 wind.direction=-10":            {"TOP", "WIND { speed = 9\ndirection = 350 }"},
		"tickRate=20":                                {"TOP", "tickRate = 20"},
		"Wind.Speed=9 wind.seed=4 wind.turbulence=2": {"TOP", "WIND { speed = 9\nseed = 4\nturbulence = 2 }"},
		"body.kerbin.gravParameter=3e12":             {"TOP", "BODY { name = Kerbin\ngravParameter = 3e12 }"},
		"vessel.heading=10 pilot.countdown=1":        {"FIRST", "heading = 10\nPILOT { countdown = 1 }"},
		"vessel.a.site=runway":                       {"FIRST", "site = runway"},
		"vessel.b.orbit.semiMajorAxis*=2":            {"AXIS", "1800000"},
		"vessel.b.craft=wren":                        {"CRAFT", "wren"},
		"vessel.latitude=1 vessel.longitude=2 vessel.altitude=9000 vessel.velocity.x=3 vessel.velocity.z=4 vessel.heading=0": {
			"FIRST", "latitude = 1\nlongitude = 2\naltitude = 9000\nvelocity = 3, 0, 4\nheading = 0",
		},
	} {
		_, want := pack(edit(changes...))
		if got := flown(must(build(k, settings)), 300); got != flown(want, 300) || got == usual {
			t.Errorf("%s is not the same as %q", settings, changes)
		}
	}
	if flown(must(build(k, "")), 300) != usual {
		t.Error("the knobs have changed the kit")
	}
}

func TestPartsFieldsAndSignals(t *testing.T) {
	k, _ := pack(file(t, strings.NewReplacer("TOP", "", "FIRST", "", "CRAFT", "heron", "AXIS", "900000").Replace(pair)))
	read := func(w *sim.World, name string) float64 { return must(flatout.Flown(w)(name)).Value().Num }
	usual := must(build(k, ""))
	flown(usual, 100)
	for settings, change := range map[string]string{ // NAME, then what is added to it or multiplies it
		"part.mainEngine.mass=1.5":                         "part.mainEngine.mass + 200 part.b_mainEngine.mass + 0",
		"part.b_mainEngine.mass*=2":                        "part.mainEngine.mass + 0 part.b_mainEngine.mass + 1300",
		"part.gantry-engine-main.mass=1":                   "part.mainEngine.mass + -300 part.b_mainEngine.mass + -300",
		"part.upperTank.LiquidFuel.amount*=0.25":           "part.upperTank.LiquidFuel.amount * 0.25",
		"part.mainEngine.ModuleEngines.maxThrust=264":      "vessel.thrust * 1.1",
		"part.mainEngine.ModuleEngines.atmosphereCurve*=2": "part.mainEngine.ModuleEngines.isp * 2",
		"part.upperTank.Oxidizer.leak=3":                   "part.upperTank.Oxidizer.amount + -6",
		"vessel.latitude=5":                                "flight.longitude * 1",
	} {
		w := must(build(k, settings))
		flown(w, 100)
		for words := strings.Fields(change); len(words) > 0; words = words[3:] {
			want, by := read(usual, words[0]), must(strconv.ParseFloat(words[2], 64))
			if want += by; words[1] == "*" {
				want = (want - by) * by
			}
			if got := read(w, words[0]); want == 0 || math.Abs(got/want-1) > 1e-3 {
				t.Errorf("with %s, %s is %g; want %g", settings, words[0], got, want)
			}
		}
		// A recording or a save of the run must hold the change.
		restored := must(must(save.Decode("", must(save.Take(w, save.Scenario{})).Encode())).Restore())
		if flown(restored, 50) != flown(w, 50) {
			t.Errorf("with %s, a save flies otherwise", settings)
		}
	}
}

func TestSlipsAreExplained(t *testing.T) {
	k, _ := pack("orbit")
	for settings, want := range map[string]string{
		"wind.sped=1": `"wind.speed"`, "heading=1": `"pilot.heading"`, "throttle=1": `"control.throttle"`,
		"pilot.altitud=1": `"pilot.altitude"`, "control.throtle=1": `"control.throttle"`,
		"vessel.herron.roll=1": `"vessel.heron.roll"`, "body.Kerbn.radius=1": `"body.Kerbin.radius"`, "part.mainEngin.mass=1": `"part.mainEngine.mass"`,
		"part.mainEngine.maxThrust=1":                     `"part.mainEngine.ModuleEngines.maxThrust"`,
		"part.mainEngine.ModuleEngine.maxThrust=1":        `"part.mainEngine.ModuleEngines.maxThrust"`,
		"part.mainEngine.ModuleEngines.atmosphereCurve=1": "only be multiplied",
		"flight.mach=1": "read but not set", "sim.paused=true": "no clock", "wind.speed*=2": "usual value", "wind.speed.x=1": "not a vector",
		"wind.speed=-1": "speed", "vessel.craft=nothing": "no craft", "control.throttle=2": "0 to 1",
	} {
		if _, err := build(k, settings); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "line") {
			t.Errorf("%s: %v; want %s", settings, err, want)
		}
	}
}

func FuzzKnobs(f *testing.F) {
	k, _ := pack("orbit")
	for _, settings := range []string{
		"vessel.heron.velocity.x=1 vessel.altitude=900", "part.mainEngine.ModuleEngines.atmosphereCurve*=2", "body.Mun.orbit.eccentricity=0.5",
		"part.pod.mass=1 control.stage=true", "vessel.craft=wren vessel.pilot=hold pilot.heading=-5",
	} {
		f.Add(settings)
	}
	f.Fuzz(func(_ *testing.T, settings string) {
		if w, err := build(k, settings); err == nil {
			w.Advance(1)
		}
	})
}

// FuzzUnpack changes only the START node: the rest is a save, which has its own.
func FuzzUnpack(f *testing.F) {
	k, _ := pack("probe")
	text := string(k.saved.Encode())
	from, to := strings.Index(text, "\tSTART"), strings.LastIndex(text, "}\nEND")
	f.Add(text[from:to])
	f.Fuzz(func(_ *testing.T, start string) {
		if k, err := Unpack([]byte(text[:from] + start + text[to:])); err == nil {
			_, _ = build(k, "wind.speed=1 vessel.roll=1 part.core.mass=1")
			_, _ = build(k, "")
		}
	})
}
