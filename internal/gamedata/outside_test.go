package gamedata

import (
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
)

func published(tb testing.TB) *Catalog {
	tb.Helper()
	return must(Load(outside.Path(tb, "ksp", "GameData")))
}

func publishedCraft(tb testing.TB, name string) string {
	tb.Helper()
	return outside.Path(tb, "ksp", "crafts", name+".craft")
}

func TestEveryPublishedPartCompiles(t *testing.T) {
	c, count := published(t), 0
	for _, n := range Merge(must(ReadDir(outside.Path(t, "ksp", "GameData")))) {
		if n.Name != "PART" {
			continue
		}
		count++
		if _, err := c.Part(partName(n)); err != nil {
			t.Error(err)
		}
	}
	if count != 426 {
		t.Errorf("%d parts; want 426", count)
	}
	mentions(t, c.Warnings, "GhidorahRCS_S2.cfg")
}

// The figures are arithmetic on the files, done apart from Gantry.
func TestPublishedCraftMasses(t *testing.T) {
	c := published(t)
	plain := must(LoadWith([]string{outside.Path(t, "ksp", "GameData")}, Options{NoPatches: true}))
	// These two have patches marked :FOR[RealismOverhaul], which therefore run without it, as in the game.
	heavier := map[string]float64{"Grid Fin M Titanium": 450 - 100, "KRE-FalconLegMk2-M": 850 - 250}
	for name, want := range map[string]struct{ parts, mass float64 }{
		"TundraExploration/Mothra One":               {8, 12189},
		"TantaresSP/[Luna Sample Return] KSP 1_11_X": {30, 2188},
		"TantaresSP/[Lunokhod] KSP 1_11_X":           {34, 2823.5},
		"TantaresSP/[Fobos] KSP 1_10_1 1F":           {47, 1705},
		"TantaresSP/[Venera] 3mv ":                   {13, 880},
		"TantaresSP/[Luna 3] KSP 1_12":               {15, 497.5},
		"TundraExploration/Ghidorah 9 - Fairing":     {23, 1171950},
		"TundraExploration/Ghidorah 9 + Fairing":     {19, 1171947.5},
		"TundraExploration/Ghidorah 9 - Crew Rodan":  {26, 1176830},
		"TundraExploration/Ghidorah Heavy - Fairing": {53, 1446672},
	} {
		near(t, name+" mass without patches", built(must(plain.Craft(publishedCraft(t, name)))).Mass.Total, want.mass, 0.05)
		a := built(must(c.Craft(publishedCraft(t, name))))
		for _, p := range a.Parts {
			want.mass += heavier[p.Def.Name]
		}
		near(t, name+" parts", float64(len(a.Parts)), want.parts, 0)
		near(t, name+" mass", a.Mass.Total, want.mass, 0.05)
	}
}

func TestMothraOneStages(t *testing.T) {
	stages := burns(must(published(t).Craft(publishedCraft(t, "TundraExploration/Mothra One"))))
	if len(stages) != 2 {
		t.Fatalf("stages: %+v", stages)
	}
	for i, want := range [][5]float64{{12189, 4189, 198000, 120.06, 3173.7}, {2171, 571, 26000, 191.31, 4151.8}} {
		near(t, "start mass", stages[i].StartMass, want[0], 0.05)
		near(t, "end mass", stages[i].EndMass, want[1], 0.05)
		near(t, "thrust", stages[i].Thrust, want[2], 0.05)
		near(t, "burn time", stages[i].BurnTime, want[3], 0.005)
		near(t, "delta-v", stages[i].DeltaV, want[4], 0.05)
	}
}

func TestPublishedCraftsOfModAndStockParts(t *testing.T) {
	c := published(t)
	for _, name := range []string{"Freyja launcher", "Delta II", "Wobbly Rockets Lift Vehicle+", "Odin CSM"} {
		if b, err := c.Craft(publishedCraft(t, "NovaPunch/NP - "+name)); err != nil || len(burns(b)) == 0 {
			t.Errorf("%s: %v, or nothing burns", name, err)
		}
	}
	_, err := must(Load()).Craft(publishedCraft(t, "NovaPunch/NP - Odin CSM"))
	if mentions(t, err, "NP.OdinSM"); strings.Contains(err.Error(), "solarPanels4") {
		t.Errorf("only the mod's parts are missing: %v", err)
	}
}

func TestPublishedCraftsReachOrbit(t *testing.T) {
	c := published(t)
	for name, actsAs := range map[string]string{"ModuleTundraDecoupler": "ModuleDecouple", "ModuleTundraAnchoredDecoupler": "ModuleAnchoredDecoupler"} {
		if err := c.Library.Alias(name, actsAs); err != nil {
			t.Fatal(err)
		}
	}
	for name, body := range map[string]string{
		"TundraExploration/Mothra One":               "Kerbin",
		"TantaresSP/[Luna Sample Return] KSP 1_11_X": "Mun",
		"TundraExploration/Ghidorah 9 - Fairing":     "Kerbin",
		"TundraExploration/Ghidorah 9 + Fairing":     "Kerbin",
		"TundraExploration/Ghidorah 9 - Crew Rodan":  "Kerbin",
		"TundraExploration/Ghidorah Heavy - Fairing": "Kerbin",
	} {
		t.Run(name, func(t *testing.T) {
			s := must(c.Scenario(publishedCraft(t, name)))
			s.Vessels[0].Body, s.Vessels[0].Pilot = body, "ascent"
			w := must(c.World(s))
			v := w.Find(sim.Active)
			if !v.Landed {
				t.Fatal("it does not start on the ground")
			}
			for v.PilotName != "" && !v.Destroyed() && w.Time() < 3600 {
				w.Advance(1)
			}
			least := map[string]float64{"Kerbin": 70000, "Mun": 15000}[body]
			if periapsis := read(w, "", "orbit.periapsis").Num; v.Situation() != "orbiting" || v.Body.Name != body || periapsis < least {
				t.Errorf("%s at %s with a periapsis of %.0f m: %v", v.Situation(), v.Body.Name, periapsis, w.Log(0))
			}
		})
	}
}

func BenchmarkLoadPublished(b *testing.B) {
	for b.Loop() {
		published(b)
	}
}
