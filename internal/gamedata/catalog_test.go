package gamedata

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func TestBuiltInContentLoadsCleanly(t *testing.T) {
	c := must(Load())
	for _, name := range c.PartNames() {
		if def, err := c.Part(name); err != nil || def.Unsimulated() != nil {
			t.Errorf("%s: %v, or it has a module that is not simulated", name, err)
		}
	}
	for _, name := range append(c.Names("CRAFT"), c.Names("SCENARIO")...) {
		if _, err := c.Open(name); err != nil {
			t.Error(err)
		}
	}
	for _, name := range c.Names("SYSTEM") {
		if _, err := c.System(name); err != nil {
			t.Error(err)
		}
	}
	if c.Warnings != nil {
		t.Error(c.Warnings)
	}
}

func TestBarePartFile(t *testing.T) {
	c := kit(t)
	def := must(c.Part("kettle"))
	if def.Title != "Kettle Rocket" || def.Mass != 500 || def.FullMass() != 1000 {
		t.Errorf("%q weighs %g kg dry and %g kg full", def.Title, def.Mass, def.FullMass())
	}
	nearVec(t, "the node, at the default scale of 1.25", def.Nodes[0].Pos, geom.V(0.5, 0, 0))
	// 2 units/s of 5 kg for 25 kN is an exhaust speed of 2,500 m/s.
	burn := burns(must(craft(t, c, "CRAFT { PART { part = core } PART { part = kettle; stage = 0 } }")))[0]
	near(t, "thrust", burn.Thrust, 25000, 1e-6)
	near(t, "burn time", burn.BurnTime, 50, 1e-4)
	near(t, "delta-v", burn.DeltaV, 2500*math.Log(1100.0/600), 0.01)
}

func TestPartFilesAsPeopleTypeThem(t *testing.T) {
	c := kit(t, "Name = loud; MASS = 2", "PART { name = noted # my first part }")
	near(t, "a bare part with keys in capitals", must(c.Part("loud")).Mass, 2000, 0)
	_, err := c.Part("noted")
	mentions(t, err, "mod.cfg:1", "only // starts a comment")
}

func TestLocalisation(t *testing.T) {
	c := kit(t, "PART { name = a; title = #LOC_a // a comment; description = #autoLOC_1 }",
		"Localization { de-de { #LOC_a = Kessel } en-us { #LOC_a = Boiler; #LOC_ship = Steamer } }")
	if def := must(c.Part("a")); def.Title != "Boiler" || def.Description != "#autoLOC_1" {
		t.Errorf("title %q, description %q", def.Title, def.Description)
	}
	if b := must(craft(t, c, "ship = #LOC_ship; PART { part = a_1; pos = 0,0,0 }")); b.Name != "Steamer" {
		t.Errorf("the craft is called %q", b.Name)
	}
}

func TestPartDatabaseGivesCubesToPartsWithoutTheirOwn(t *testing.T) {
	cube := func(size string) string {
		return "DRAG_CUBE { cube = Default, " + strings.Repeat("1,0.8,0.1, ", 6) + "0,0,0, " + size + " }"
	}
	dir := t.TempDir()
	save(t, dir, "GameData/M/p.cfg", "PART { name = plain_one } PART { name = own;"+cube("7,7,7")+"}")
	save(t, dir, "PartDatabase.cfg", "PART { url = M/p/plain_one;"+cube("1,2,3")+"} PART { url = M/p/own;"+cube("1,2,3")+"}")
	c := must(Load(filepath.Join(dir, "GameData")))
	nearVec(t, "from the database", must(c.Part("plain.one")).Shape(nil).Size, geom.V(2, 1, 3))
	nearVec(t, "its own", must(c.Part("own")).Shape(nil).Size, geom.V(7, 7, 7))
}

func TestLaterFoldersReplaceEarlierOnes(t *testing.T) {
	c := kit(t, "PART { name = launchClamp1; mass = 7 };PART { name = launchClamp1; mass = 8 }")
	near(t, "the user's first clamp", must(c.Part("launchClamp1")).Mass, 7000, 0)
	mentions(t, c.Warnings, "mod.cfg:3", "already defined")

	c = kit(t, "RESOURCE_DEFINITION { name = LiquidFuel; density = 0.001 } RESOURCE_DEFINITION { name = LiquidFuel; density = 0.002 }")
	near(t, "a tank of the user's first LiquidFuel", must(c.Part("long_tank")).FullMass(), 400, 1e-9)
}

func TestModuleAlias(t *testing.T) {
	const text = "CRAFT { PART { part = core } PART { part = latch; stage = 0 } PART { part = long_tank } }"
	for alias, pieces := range map[string]int{"": 1, "MODULE_ALIAS { name = ModuleLatch; actsAs = ModuleDecouple }": 2} {
		b := must(craft(t, kit(t, alias), text))
		if listed := slices.Equal(Unsimulated(b, b), []string{"ModuleLatch"}); listed != (alias == "") {
			t.Errorf("with %q, unsimulated: %v", alias, Unsimulated(b, b))
		}
		a, got := built(b), 1
		if a.FireStage(); a.Breaking() {
			got = len(a.Separate())
		}
		if got != pieces {
			t.Errorf("with %q, staging leaves %d pieces; want %d", alias, got, pieces)
		}
	}
}

func TestLoadingGoesOnPastFaults(t *testing.T) {
	for text, want := range map[string][]string{
		"PART { name = a };};PART { name = b }":              {"mod.cfg:2", "}"},
		"PART {;name = a":                                    {"mod.cfg:1", "PART"},
		"PART { mass = 1 }":                                  {"mod.cfg:1", "no name"},
		"Part { name = a }":                                  {"mod.cfg:1", "write PART"},
		"PART { name = a;Resource { name = Ore } }":          {"mod.cfg:2", "write RESOURCE"},
		"\x00\x01\x02 binary":                                {"mod.cfg", "left out"},
		"CRAFT { name = a;PART { part = motor;stage 1;} }":   {"mod.cfg:3", "stage 1"},
		"RESOURCE_DEFINITION { name = A;density = heavy }":   {"mod.cfg:2", "heavy"},
		"MODULE_ALIAS { name = A;actsAs = ModuleDecoupler }": {"mod.cfg:2", `did you mean "ModuleDecouple"`},
	} {
		mentions(t, kit(t, text).Warnings, want...)
	}
}

func TestBrokenPartStopsOnlyItsCrafts(t *testing.T) {
	for line, cause := range map[string]string{
		"mass = heavy":                     "heavy",
		"mass = NaN":                       "NaN",
		"mass = 1e999":                     "1e999",
		"mass = 1,5":                       "1,5",
		"mass = -1":                        "mass",
		"node_stack_top = 0, 1":            "six numbers",
		"node_stack_top = 0,NaN,0,0,1,0":   "NaN",
		"RESOURCE { name = LiquidFule }":   `unknown resource "LiquidFule" (did you mean "LiquidFuel"?)`,
		"RESOURCE { name = Unobtainable }": "--gamedata",
	} {
		c := kit(t, "PART { name = bad;"+line+";}")
		_, err := craft(t, c, "CRAFT { PART { part = core };PART { part = bad } }")
		mentions(t, err, "mod.cfg:2", cause, `in the part "bad"`, "x.craft:2")
		if _, err := c.Craft("testdata/saved.craft"); err != nil {
			t.Errorf("%s: stopped another craft: %v", line, err)
		}
	}
}

func TestFolderIsReadInTheGamesOrder(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b/2.CFG", "_/4.cfg", "a/z/3.cfg", "a/1.cfg", "c.cfg", "a/notes.txt", "a/PluginData/x.cfg", ".git/x.cfg", "a/._1.cfg"} {
		save(t, dir, name, "A { }")
	}
	var got []string
	for _, f := range must(ReadDir(dir)) {
		got = append(got, filepath.Base(f.Path))
	}
	if want := []string{"c.cfg", "1.cfg", "3.cfg", "2.CFG", "4.cfg"}; !slices.Equal(got, want) {
		t.Errorf("read %v; want %v", got, want)
	}
}

func TestFolderWithLoopsOfLinks(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "a/1.cfg", "PART { name = once }")
	for link, to := range map[string]string{"a/up": dir, "self.cfg": "self.cfg", "gone": "nowhere"} {
		if err := os.Symlink(to, filepath.Join(dir, link)); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	c := must(Load(dir))
	if _, err := c.Part("once"); err != nil || len(c.Warnings) != 1 {
		t.Errorf("%v; warnings: %v", err, c.Warnings)
	}
	mentions(t, c.Warnings, "self.cfg")
}

func TestFolderLimits(t *testing.T) {
	deep := t.TempDir()
	save(t, deep, strings.Repeat("d/", maxDepth+1)+"x.cfg", "")
	_, err := Load(deep)
	mentions(t, err, "64 folders deep")

	full := t.TempDir()
	save(t, full, "x.cfg", "A { }")
	w := walker{seen: map[string]bool{}, bytes: maxBytes - 1}
	mentions(t, w.walk(full, 0), "2048 MB")

	_, err = Load(filepath.Join(deep, "absent"))
	mentions(t, err, "absent: no such file or folder")
	mentions(t, must(Load(t.TempDir())).Warnings, "no .cfg file")
}
