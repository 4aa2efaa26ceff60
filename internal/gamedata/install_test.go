package gamedata

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		save(t, dir, name, text)
	}
	return dir
}

func TestWhichModsExist(t *testing.T) {
	dir := tree(t, map[string]string{
		"repo/GameData/My Mod/Parts/a.cfg":  "A { } @B:FOR[Named] { }",
		"repo/GameData/My Mod/Plugin.dll":   "",
		"repo/GameData/Other/Sub/x.txt":     "",
		"repo/Extras/Option/b.cfg":          "@A:FOR[Option] { }",
		"repo/Source/Tool.dll":              "",
		"loose/Solo/Parts/a.cfg":            "A { }",
		"loose/Solo/RealPlume/a.cfg":        "A { }",
		"downloads/x/GameData/Inner/a.cfg":  "A { }",
		"downloads/Plain/PluginData/no.dll": "",
	})
	for path, want := range map[string]string{
		"repo":                             "mymod named other plugin",
		"repo/GameData":                    "mymod named other plugin",
		"repo/GameData/My Mod":             "mymod named plugin",
		"repo/GameData/My Mod/Parts":       "mymod named",
		"repo/GameData/My Mod/Parts/a.cfg": "mymod named",
		"loose/Solo":                       "solo",
		"loose":                            "loose solo",
		"downloads":                        "downloads inner plain x",
	} {
		mods := must(ReadInstall([]string{filepath.Join(dir, path)}, Options{})).Mods
		if got := strings.Join(slices.DeleteFunc(mods, func(m string) bool { return m == "modulemanager" }), " "); got != want {
			t.Errorf("%s has the mods %q; want %q", path, got, want)
		}
	}
}

func TestFoldersArePatchedAsOne(t *testing.T) {
	dir := tree(t, map[string]string{
		"one/GameData/A/Sub/p.cfg": "@PART[p]:NEEDS[B,A/Sub] { @mass *= 2 } @PART[p]:NEEDS[Absent] { @mass += 100 }",
		"one/Extras/e.cfg":         "@PART[p] { @mass += 10 } PART { name = extra }",
		"two/GameData/B/p.cfg":     "PART { name = p;mass = 1 }",
	})
	for _, c := range []struct {
		dirs []string
		o    Options
		mass float64
	}{
		{[]string{"one", "two"}, Options{}, 2},
		{[]string{"two/GameData/B", "one", "one/GameData/A"}, Options{}, 2},
		{[]string{"one", "two", "one/Extras"}, Options{}, 12},
		{[]string{"one", "two"}, Options{Mods: []string{"absent"}}, 102},
		{[]string{"one", "two"}, Options{NoPatches: true}, 1},
	} {
		for i := range c.dirs {
			c.dirs[i] = filepath.Join(dir, c.dirs[i])
		}
		catalog := must(LoadWith(c.dirs, c.o))
		near(t, fmt.Sprint(c), must(catalog.Part("p")).Mass, 1000*c.mass, 0)
		must(catalog.Part("extra"))
	}
}

func TestBuiltInPartsAreReachedOnlyByName(t *testing.T) {
	plain := must(Load())
	c := kit(t, `@PART[*] { @mass *= 9 } !PART[gantry*] { } !RESOURCE_DEFINITION[*] { } @CRAFT { !PART,* { } } @PART[gantry-pod] { @mass += 1 }
		+PART[gantry-fin] { @name = big;@mass = #$@RESOURCE_DEFINITION[LiquidFuel]/density$ }`)
	near(t, "heron", built(must(c.Craft("heron"))).Mass.Total, built(must(plain.Craft("heron"))).Mass.Total+1000, 1e-6)
	near(t, "core", must(c.Part("core")).Mass, 900, 1e-9)
	near(t, "big", must(c.Part("big")).Mass, 5, 1e-9)
}

func TestPatchesGroundNoCraft(t *testing.T) {
	want := built(must(kit(t).Craft("testdata/saved.craft"))).Mass.Total
	for text, cause := range map[string]string{
		"@PART[core] { RESOURCE { name = Unobtainable } }":                "without its patches",
		"@PART[core] { @mass = heavy }":                                   "heavy",
		"!PART[core] { }":                                                 "removes or renames",
		"@PART[core] { @name = other }":                                   "removes or renames",
		"!RESOURCE_DEFINITION[LiquidFuel] { } @PART[core] {;@mass *= x }": "mod.cfg:2",
	} {
		c := kit(t, text)
		near(t, text, built(must(c.Craft("testdata/saved.craft"))).Mass.Total, want, 0)
		mentions(t, c.Warnings, cause)
		if strings.Contains(cause, "removes") && slices.Contains(c.PartNames(), "core") {
			t.Errorf("%s: the part is still listed", text)
		}
	}
}

func TestPatchErrorsAreFew(t *testing.T) {
	c := kit(t, "@PART[core]:NEEDS[Absent] { @mass *= unseen };"+strings.Repeat("@PART[core] { @mass *= x };", 30))
	if mentions(t, c.Warnings, "mod.cfg:2", "25 more"); len(c.Warnings) != maxPatchErrors+1 || strings.Contains(fmt.Sprint(c.Warnings), "unseen") {
		t.Errorf("got %v", c.Warnings)
	}
}

func TestPatchesSeeEnglish(t *testing.T) {
	c := kit(t, `Localization { en-us { #t = Tank;#m = Acme } } PART { name = p;title = #t;manufacturer = #m }
		@PART:HAS[#manufacturer[Acme]] { @title ^= :$: Mk2:;description = #By $manufacturer$ }`)
	if p := must(c.Part("p")); p.Title != "Tank Mk2" || p.Description != "By Acme" {
		t.Errorf("got %q, %q", p.Title, p.Description)
	}
}

func TestConfigCache(t *testing.T) {
	const cache = `patchedNodeCount = 1;UrlConfig { parentUrl = A/Parts/p.cfg;PART { name = p;mass = 7;description = a\tb } }`
	dir := tree(t, map[string]string{
		"GameData/" + "ModuleManager.ConfigCache": cache, "GameData/A/p.cfg": "PART { name = p;mass = 1 } @PART[p] { @mass += 1 }",
		"alone/ModuleManager.ConfigCache": cache, "mine/x.cfg": "@PART[p]:NEEDS[A/Parts] { @mass += 3 }",
	})
	named := filepath.Join(dir, "GameData", "ModuleManager.ConfigCache")
	c := must(Load(filepath.Dir(named)))
	mentions(t, c.Warnings, "ConfigCache", "name it")
	near(t, "from the files", must(c.Part("p")).Mass, 2000, 0)
	if p := must(must(Load(named)).Part("p")); p.Mass != 7000 || p.Description != "a\tb" {
		t.Errorf("from the cache: %g kg, %q", p.Mass, p.Description)
	}
	var why strings.Builder
	if err := must(must(ReadInstall([]string{named}, Options{})).Why("p")).Write(&why); err != nil || strings.Contains(why.String(), "No patch") {
		t.Errorf("a cache cannot tell that no patch changed a part: %v, %s", err, &why)
	}
	mentions(t, why.String(), "already patched")
	near(t, "a folder with only a cache", must(must(Load(filepath.Join(dir, "alone"))).Part("p")).Mass, 7000, 0)
	near(t, "a mod over the cache", must(must(Load(named, filepath.Join(dir, "mine"))).Part("p")).Mass, 10000, 0)
}

func TestWhy(t *testing.T) {
	in := must(ReadInstall([]string{tree(t, map[string]string{"m.cfg": `PART { name = a_b;mass = 1 }
		@PART[a_b] { @mass *= 2 }
		@PART[a*]:HAS[#mass,@MODULE[X]] { @mass = 9 }
		@PART[*]:HAS[@MODULE[X]] { @mass = 9 }
		@PART[*]:NEEDS[Absent] { @mass = 9 }
		@PART[a_b]:AFTER[Absent] { @mass = 9 }
		@PART[a_b] { @cost = 9 }
		@PART[a_b] { @mass = #$nope$ }
		@PART[c]:FIRST { @mass = 9 }
		+PART[a_b] { @name = c }
		!PART[a_b]:FINAL { }`})}, Options{}))
	var text strings.Builder
	for _, name := range []string{"a.b", "c"} {
		if err := must(in.Why(name)).Write(&text); err != nil {
			t.Fatal(err)
		}
	}
	mentions(t, text.String(), "m.cfg:3: mass: 1 -> 2", "@MODULE[X] does not hold", "it needs Absent", "Absent, which is not installed", "m.cfg:8: @PART[a_b]: it matches, but changes nothing",
		"m.cfg:9: error: there is no $nope$", "nothing has this name", "copied from a_b", "m.cfg:12: removes the part")
	if _, err := in.Why("a_c"); strings.Contains(text.String(), "m.cfg:5:") || !strings.Contains(fmt.Sprint(err), "a_b") {
		t.Errorf("got %v and\n%s", err, &text)
	}
}

func TestWhyGivesAFaultyPatchItsCause(t *testing.T) {
	in := must(ReadInstall([]string{tree(t, map[string]string{"m.cfg": `PART { name = p;mass = 1 }
		@PART[p] { @mass += 1;MM_PATCH_LOOP { } }
		@PART[p] { @mass ^= :(:x: }
		@PART[p] { @mass*= 2 }`})}, Options{}))
	var text strings.Builder
	if err := must(in.Why("p")).Write(&text); err != nil {
		t.Fatal(err)
	}
	mentions(t, text.String(), "it was stopped: it still matches", "error: cannot read the regular expression: missing closing )", "an operator needs a space")
}
