package gamedata

import (
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
)

func choose(id, name string) string {
	return "MODULE { name = ModuleB9PartSwitch;moduleID = " + id + ";currentSubtype = " + name + " };"
}

func TestSubtypes(t *testing.T) {
	const game = "ship = s;PART { part = tank_1;pos = 0,0,0;"
	short := func(text string) string { return "CRAFT { PART { part = tank;" + text + "} }" }
	fuel := "RESOURCE { name = LiquidFuel;amount = 10;maxAmount = 40 };RESOURCE { name = Oxidizer;amount = 0;maxAmount = 60 };"
	for _, c := range []struct {
		what, text string
		dry, wet   float64
	}{
		{"the one that fits the file's tanks", short(""), 1100, 1600},
		{"no tank", short(choose("fuel", "Empty")), 900, 900},
		{"with no moduleID", short("MODULE { name = ModuleB9PartSwitch;currentSubtype = Empty }"), 900, 900},
		{"a child's volume", short(choose("length", "Long")), 1170, 1920},
		{"its own resource, half full", short(choose("fuel", "Ore")), 1000, 1105},
		{"a craft's own amount", short("RESOURCE { name = Oxidizer;amount = 30 }"), 1100, 1450},
		{"the game's outcome", game + "modMass = 0.1;" + choose("length", "Short") + choose("fuel", "Full") + fuel + "}", 1100, 1150},
		{"saved before the mod came", game + "modMass = 0;" + fuel + "}", 1100, 1150},
		{"only a choice", game + choose("fuel", "Ore") + "}", 1000, 1105},
		{"a subtype that is gone", game + "modMass = 0.3;" + choose("fuel", "Gone") + fuel + "}", 1300, 1350},
		{"a tank type that is absent", game + "modMass = 0.3;" + choose("fuel", "Lost") + fuel + "}", 1300, 1350},
	} {
		catalog := kit(t, sample("switches.txt"))
		b := must(craft(t, catalog, c.text))
		written := must(craft(t, catalog, string(must(catalog.WriteCraft(b)).Append(nil))))
		w := must(catalog.World(must(around(b, nil))))
		restored := must(sim.Restore(must(w.Snapshot()), module.Types()))
		near(t, c.what+", dry", b.Parts[0].DryMass(), c.dry, 1e-9)
		near(t, c.what, built(b).Mass.Total, c.wet, 1e-9)
		near(t, c.what+", written and read", built(written).Mass.Total, c.wet, 1e-9)
		near(t, c.what+", saved and restored", restored.Vessels[0].Mass.Total, c.wet, 1e-9)
	}
}

func TestUsualSubtypeIsListed(t *testing.T) {
	def := must(kit(t, sample("switches.txt")).Part("tank")).Fitted()
	near(t, "mass", def.FullMass(), 1600, 1e-9)
	near(t, "cost", def.Cost, 10+100*2+5+40*0.8+60*0.18, 1e-9)
	def = must(kit(t, sample("switches.txt"), "@PART[tank] { !RESOURCE,* { } }").Part("tank")).Fitted()
	near(t, "with no tank in its file", def.FullMass(), 900, 1e-9)
}

func TestBadSubtypes(t *testing.T) {
	c := kit(t, sample("switches.txt"))
	_, err := craft(t, c, "CRAFT { PART { part = tank;"+choose("fuel", "Ful")+"} }")
	mentions(t, err, "x.craft:4", `did you mean "Full"`)
	_, err = craft(t, c, "CRAFT { PART { part = tank;RESOURCE { name = Oxidizer;amount = 61 } } }")
	mentions(t, err, "holds 60")
	must(craft(t, c, "CRAFT { PART { part = tank;"+choose("fuel", "Lost")+"} }"))
	mentions(t, c.Warnings, `unknown tank type "Absent"`)
}

// The game worked out the tanks and modMass in this craft. Without them, Gantry must come to the same.
func TestSubtypesAgreeWithTheGame(t *testing.T) {
	c := published(t)
	root := must(ReadDir(outside.Path(t, "ksp", "crafts", "TundraExploration", "Mothra One.craft")))[0].Root
	stripped := 0
	for _, p := range root.Children("PART") {
		if strings.Contains(p.Get("part"), "Tank") {
			p.Remove("modMass")
			p.Nodes, stripped = p.Children("MODULE"), stripped+1
		}
	}
	near(t, "tanks", float64(stripped), 2, 0)
	near(t, "mass", built(must(c.gameCraft(root))).Mass.Total, 12189, 0.05)
}
