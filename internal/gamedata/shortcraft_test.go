package gamedata

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// stack is a core 1 m long on a tank 2 m long and 1 m across. What follows it starts at line 2.
const stack = "CRAFT { PART { part = core } PART { part = long_tank } ;"

// Positions are x to the nose, y to the right and z to the belly.
func TestWrittenPositions(t *testing.T) {
	type places = map[string]geom.Vec
	c, across := kit(t), 0.6*math.Sqrt(3)/2
	for name, tc := range map[string]struct {
		parts string
		want  places
	}{
		"stack":       {"PART { part = motor }", places{"p1": {}, "p2": {X: -1.5}, "p3": {X: -2.75}}},
		"on top":      {"PART { part = long_tank; parent = p1; at = top }", places{"p3": {X: 1.5}}},
		"upside down": {"PART { part = long_tank; by = bottom } PART { part = motor; at = top }", places{"p3": {X: -3.5}, "p4": {X: -4.75}}},
		"surface":     {"PART { part = box; height = 0.5; angle = 90 }", places{"p3": geom.V(-1, 0, 0.6)}},
		"radial": {"PART { id = b; part = box; symmetry = 3 }",
			places{"b_1": geom.V(-1.5, 0.6, 0), "b_2": geom.V(-1.5, -0.3, across), "b_3": geom.V(-1.5, -0.3, -across)}},
		"mirror": {"PART { id = b; part = box; angle = 30; symmetry = mirror }",
			places{"b_1": geom.V(-1.5, across, 0.3), "b_2": geom.V(-1.5, -across, 0.3)}},
		"children of radial twins": {"PART { id = s; part = long_tank; symmetry = 2 } PART { id = m; part = motor } PART { id = b; part = box; parent = s; angle = 90 }",
			places{"s_2": geom.V(-1.5, -1, 0), "m_1": geom.V(-2.75, 1, 0), "m_2": geom.V(-2.75, -1, 0), "b_1": geom.V(-1.5, 1, 0.6), "b_2": geom.V(-1.5, -1, -0.6)}},
		"children of mirror twins": {"PART { id = s; part = long_tank; symmetry = mirror } PART { id = o; part = box } PART { id = b; part = box; parent = s; angle = 90 }",
			places{"o_1": geom.V(-1.5, 1.6, 0), "o_2": geom.V(-1.5, -1.6, 0), "b_1": geom.V(-1.5, 1, 0.6), "b_2": geom.V(-1.5, -1, 0.6)}},
		"twist at a node":      {"PART { part = long_tank; twist = 90 } PART { part = box }", places{"p4": geom.V(-3.5, 0, -0.6)}},
		"twist at the surface": {"PART { part = long_tank; at = surface; twist = 90 } PART { part = motor }", places{"p4": geom.V(-1.5, 1, 1.25)}},
		"offset":               {"PART { part = long_tank; offset = 0.1, 0.2, 0.3 } PART { part = motor }", places{"p3": geom.V(-3.3, 0.1, 0.3), "p4": geom.V(-4.55, 0.1, 0.3)}},
		"letter case":          {"part { Part = box; AT = Surface; Height = 1 }", places{"p3": geom.V(-0.5, 0.6, 0)}},
	} {
		t.Run(name, func(t *testing.T) {
			b := must(craft(t, c, stack+tc.parts+"}"))
			for id, want := range tc.want {
				nearVec(t, id, placed(t, b, id).Pos, want)
			}
		})
	}
}

func TestRadialSymmetryIsBalanced(t *testing.T) {
	c := kit(t)
	rapid.Check(t, func(r *rapid.T) {
		count, angle := rapid.IntRange(2, MaxSymmetry).Draw(r, "count"), rapid.Float64Range(-360, 360)
		b := must(craft(t, c, stack+fmt.Sprintf("PART { part = long_tank; symmetry = %d; angle = %g; twist = %g } PART { part = box; angle = %g } }",
			count, angle.Draw(r, "angle"), angle.Draw(r, "twist"), angle.Draw(r, "child"))))
		var sum geom.Vec
		for _, p := range b.Parts[2:] {
			if sum = sum.Add(p.Pos); len(p.Symmetry) != count-1 || slices.Contains(p.Symmetry, p.ID) {
				r.Fatalf("%s has the twins %v", p.ID, p.Symmetry)
			}
		}
		if len(b.Parts) != 2+2*count || math.Hypot(sum.Y, sum.Z) > 1e-9 {
			r.Fatalf("%d parts, whose positions sum to %v", len(b.Parts), sum)
		}
	})
}

func TestWrittenDropTanksDrainFirst(t *testing.T) {
	c := kit(t)
	stages := burns(must(c.Craft("testdata/written.craft")))
	if len(stages) != 2 || c.Warnings != nil {
		t.Fatalf("stages %+v, warnings %v", stages, c.Warnings)
	}
	near(t, "kg from the two half-full drop tanks", stages[0].StartMass-stages[0].EndMass, 1000, 0.01)
	near(t, "delta-v of the core", stages[1].DeltaV, 300*9.80665*math.Log(1420.0/420), 0.01)
}

func TestWrittenCraftFaults(t *testing.T) {
	c := kit(t)
	for parts, cause := range map[string]string{
		"PART { part = box; hight = 1 }":                                          `did you mean "height"`,
		"PART { part = box; height = tall }":                                      "tall",
		"PART { part = box; angle = NaN }":                                        "NaN",
		"PART { part = box; Part = motor }":                                       "already given at line 2",
		"PART { part = box; id = p1 }":                                            "used once",
		"PART { part = box; id = a.b }":                                           "letters, digits",
		"PART { part = box; parent = p3 }":                                        "cycle",
		"PART { part = box; parent = p4 } PART { part = box }":                    "cycle",
		"PART { part = box; symmetry = 1000000000 }":                              "1 to 64",
		"PART { part = box; symmetry = 0 }":                                       "1 to 64",
		"PART { part = box; offset = 0, 1e300, 0 }":                               "over the limit",
		"PART { part = box; by = top }":                                           "no meaning",
		"PART { part = fuelLine; target = p9 }":                                   `no part has the id "p9"`,
		"PART { part = motor; at = side }":                                        "it has: surface, top, bottom",
		"PART { part = motor; height = 1; at = bottom }":                          "no meaning",
		"PART { part = motor; symmetry = mirror; at = bottom }":                   "at the surface",
		";PART { part = motor; at = top }":                                        "already used",
		"PART { part = motor; MODULE { name = ModuleEngine } }":                   `did you mean "ModuleEngines"`,
		"PART { part = box; RESOURCE { name = Gold } }":                           "unknown resource",
		"PART { part = box; RESOURCE { amout = 1 } }":                             `did you mean "amount"`,
		"PART { part = long_tank; RESOURCE { amount = 201; name = LiquidFuel } }": "holds 200",
	} {
		_, err := craft(t, c, stack+parts+"}")
		mentions(t, err, "x.craft:3:", cause)
	}
	_, err := craft(t, c, "CRAFT { PART { part = core; symmetry = 2 } }")
	mentions(t, err, "x.craft:2:", "first part")
	_, err = craft(t, c, "CRAFT { type = boat }")
	mentions(t, err, "x.craft:1:", "VAB")
}

func TestWrittenCraftWarnings(t *testing.T) {
	c := kit(t)
	must(craft(t, c, stack+"PART { part = motor; MODULE { name = ModuleEngines; thrustPercentge = 5 } } };CRAFT { }"))
	mentions(t, c.Warnings, "x.craft:2: motor has no stage", "x.craft:4", `did you mean "thrustPercentage"`, "x.craft:5: only the file's first CRAFT")

	c = kit(t)
	if must(craft(t, c, stack+"PART { part = motor; Stage = -1; MODULE { Name = ModuleEngines; thrustPercentage = 5; stagingEnabled = false } } }")); c.Warnings != nil {
		t.Error(c.Warnings)
	}
}

func TestWrittenCraftLimits(t *testing.T) {
	c := kit(t)
	_, err := craft(t, c, stack+strings.Repeat("PART { part = long_tank; symmetry = 64 }", 50)+"}")
	mentions(t, err, "x.craft:4:", "over 20000 parts")
	_, err = craft(t, c, stack+strings.Repeat("PART { part = long_tank }", 19999)+"}")
	mentions(t, err, "1 to 20000")
	b := must(craft(t, c, stack+strings.Repeat("PART { part = long_tank }", 19998)+"}"))
	nearVec(t, "the end of the longest chain", b.Parts[19999].Pos, geom.V(-1.5-2*19998, 0, 0))
}
