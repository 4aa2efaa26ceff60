package gamedata

import (
	"fmt"
	"strings"
	"testing"
)

func TestScenarioPlacesItsVessels(t *testing.T) {
	w := must(must(Load()).Open("testdata/pebble.cfg"))
	if w.Rate != 20 || w.Find("").ID != "high" || w.Find("parked").PilotName != "ascent" {
		t.Errorf("%g Hz, with %q active", w.Rate, w.Find("").ID)
	}
	for vessel, signals := range map[string]map[string]float64{
		"high":   {"orbit.periapsis": 35000, "orbit.apoapsis": 65000, "orbit.inclination": 30},
		"parked": {"flight.latitude": 5, "flight.surfaceSpeed": 0},
		"thrown": {"flight.latitude": 10, "flight.longitude": 20, "flight.altitude": 3000, "flight.surfaceSpeed": 100, "flight.heading": 270, "flight.pitch": 15, "flight.rollRate": 5},
	} {
		for name, want := range signals {
			near(t, vessel+" "+name, read(w, vessel, name).Num, want, 0.02)
		}
	}
}

func TestScenarioFindsCraftsBesideIt(t *testing.T) {
	const fuelled = "RESOURCE_DEFINITION { name = Tea; density = 0.001 } CRAFT { name = Wren; PART { part = core; RESOURCE { name = Tea; amount = %d } } }"
	dir := t.TempDir()
	save(t, dir, "My Crafts/a.craft", fmt.Sprintf(fuelled, 3))
	save(t, dir, "b.craft", fmt.Sprintf(fuelled, 4))
	w := must(kit(t).Open(save(t, dir, "s.cfg", `scenario {
		vessel { ID = a; Craft = "My Crafts\a.craft" } VESSEL { id = b; craft = b.craft }
		VESSEL { id = builtIn; craft = wren } VESSEL { id = inside; craft = Mine } }
		CRAFT { name = mine; PART { part = box } }`)))
	near(t, "tea in a, though b defines it again", read(w, "a", "resource.Tea.amount").Num, 3, 0)
	near(t, "tea in b", read(w, "b", "resource.Tea.amount").Num, 4, 0)
	near(t, "parts of the built-in Wren", read(w, "builtIn", "vessel.parts").Num, float64(len(must(kit(t).Craft("wren")).Parts)), 0)
	near(t, "mass of the scenario's own craft", read(w, "inside", "vessel.mass").Num, 10, 1e-9)
}

func TestScenarioAndSystemFaults(t *testing.T) {
	for _, tc := range []struct{ old, replacement, line, cause string }{
		{"tickRate = 20", "tickRate = 0", "tickRate", "tickRate"},
		{"tickRate = 20", "tickrat = 20", "tickrat", `did you mean "tickRate"`},
		{"system = tiny", "system = huge", "huge", "earth, kerbol, tiny"},
		{"craft = plover", "craft = gone.craft", "gone", "neither a file nor"},
		{"craft = plover", "craft = // none", "// none", "craft is empty"},
		{"speed = 100", "speed = fast", "fast", "fast"},
		{"speed = 100", "speed = NaN", "NaN", "NaN"},
		{"speed = 100", "pitch = 100", "pitch = 15", "already given"},
		{"inclination = 30", "inclinaton = 30", "inclinaton", `did you mean "inclination"`},
		{"heading = 45", "headng = 45", "headng", `did you mean "heading"`},
		{"pilot = ascent", "", "PILOT", "add pilot = ascent"},
		{"site = beach", "PILOT { }", "PILOT\n", "already given"},
		{"semiMajorAxis = 150000", "semiMajorAxis = 50000", "VESSEL", "counts from the centre"},
		{"rotationPeriod", "rotationPeriode", "rotationPeriode", `did you mean "rotationPeriod"`},
		{"altitude = 12", "height = 12", "height", "unknown key"},
		{"depth = 10000", "depth = deep", "deep", "deep"},
		{"home = Pebble", "home = Rock", "Rock", `no body "Rock"`},
	} {
		text := strings.Replace(sample("pebble.cfg"), tc.old, tc.replacement, 1)
		before, _, _ := strings.Cut(text, tc.line)
		_, err := must(Load()).Open(save(t, t.TempDir(), "s.cfg", text))
		mentions(t, err, fmt.Sprintf("s.cfg:%d:", 1+strings.Count(before, "\n")), tc.cause)
	}
	for text, cause := range map[string]string{"": "expected a SCENARIO", "VESSEL { craft = wren }": "expected a SCENARIO", "SCENARIO { }": "needs a VESSEL"} {
		_, err := must(Load()).Open(save(t, t.TempDir(), "s.cfg", text))
		mentions(t, err, "s.cfg", cause)
	}
}

func TestScenarioWithTooManyParts(t *testing.T) {
	_, err := kit(t).Scenario(save(t, t.TempDir(), "s.cfg", "SCENARIO {"+strings.Repeat("VESSEL { craft = big }", 500)+"}"+
		"CRAFT { name = big; PART { part = long_tank }"+strings.Repeat("PART { part = long_tank; symmetry = 64 }", 2)+"}"))
	mentions(t, err, "2000000 parts")
}
