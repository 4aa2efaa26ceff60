package lint

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// write saves a file, with a line break for each "¶".
func write(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "¶", "\n")), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func check(tb testing.TB, o Options, paths ...string) *Report {
	tb.Helper()
	r, err := Check(paths, o)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// brief gives each problem as its line, E or W, and its rule.
func brief(r *Report) string {
	var words []string
	for _, p := range r.Problems {
		words = append(words, fmt.Sprintf("%d%c %s", p.Line, p.Severity[0]-'a'+'A', p.Rule))
	}
	return strings.Join(words, ", ")
}

// inPart and inEngine put text on line 2.
func inPart(text string) string { return "PART { name = a¶" + text + "¶}" }
func inEngine(text string) string {
	return "@PART[x] { MODULE { name = ModuleEnginesFX¶" + text + "¶} }"
}

var cases = []struct{ text, want, says string }{
	{"PART¶{¶\tname = a¶\tMODULE¶\t{¶\t\tname = M¶}", "1E missing-brace", "line 5"},
	{"PART¶{¶\tname = a¶\tX¶\t{¶\tY¶\t{¶\t}¶}", "1E missing-brace", "line 5"},
	{"PART¶{¶\tname = a¶\t}¶}¶B { }", "5E surplus-brace", "line 4"},
	{inPart("mass 2"), "2E dropped-line", ""},
	{inPart("title Big tank"), "2E dropped-line", ""},
	{inPart("and so the description goes on"), "2W dropped-line", ""},
	{inPart("# a comment"), "2W dropped-line", "only //"},
	{inPart("----¶----¶/+"), "2W dropped-line", "2 more"},
	{"@PART[x] {¶!MODULE[M]¶}", "2E dropped-line", `"{ }"`},
	{inPart("THING =¶{ }"), "3E unnamed-node", ""},
	{"@PART[big tank] { }", "1E cut-name", "write ?"},
	{"@PART[x] :NEEDS[A] { }", "1E cut-name", ""},
	{"x = 1¶y = 2¶A { }", "1W stray-value", "2 such"},
	{inPart("; mass = 2"), "2W odd-name", "only //"},
	{inPart("= 2"), "2W odd-name", ""},
	{"A\"B { }", "1W odd-name", ""},
	{"@PART:HAS[!#RESOURCE[*]] { }", "1W odd-name", ""},
	{"PART { name = a }¶MODULE { name = M }", "2E misplaced-node", ""},
	{inPart("PART { name = b }"), "2E misplaced-node", ""},
	{inEngine("MODULE { name = M }"), "2E misplaced-node", ""},

	{"@PART[x:FINAL { }", "1E patch-syntax", ""},
	{"@PART[x]:NEEDS[Absent] {¶@mass *= two¶}", "2E patch-syntax", ""},
	{"@PART[x]:NEED[A] { }", "1W patch-ignored", ""},
	{"@PART[x]:FOR[A,B] { }", "1W patch-ignored", "one mod"},
	{"@PART[x]:NEEDS[A,,B] { }", "1W patch-ignored", ""},
	{inPart("@mass = 2"), "2E patch-ignored", "not in a patch"},
	{inPart("@MODULE[M] { }"), "2E patch-ignored", "not in a patch"},
	{inPart("") + "¶@PART[a] { x = #$nope$ }", "4W patch-variable", ""},
	{inPart("") + "¶+PART[a] { }", "4E patch-value", ""},
	{inPart("") + "¶@PART[a] { MM_PATCH_LOOP { } }", "4E patch-runaway", ""},
	{"PART { name = big_tank }¶@PART[big.tank] { }", "2W patch-unmatched", `"big_tank"`},
	{"PART { name = bigTank }¶@PART[bigtank]:NEEDS[Absent] { }", "2W patch-unmatched", `"bigTank"`},
	{"PART { name = tank1 }¶@PART[tank2] { }¶@PART[theirs] { }", "", ""},
	{"@PART:HAS[@MODULE[M],!MODULE[M]] { }", "1E patch-unmatched", ""},
	{"@PART:NEEDS[A,!a] { }", "1E patch-unmatched", ""},
	{"@Part[x] { }", "1E letter-case", `"PART"`},
	{"@PART:HAS[@MODULE[ModuleEngines*]:HAS[#a[1]],#crewCapacity[>0]] { }", "1E letter-case", `"CrewCapacity"`},

	{"PART { mass = 1 }", "1E missing-name", ""},
	{inPart("MODULE { x = 1 }"), "2E missing-name", ""},
	{"PART { name = a_b }¶PART { name = a.b }", "2E repeated-part", "a.cfg:1"},
	{"PART:NEEDS[A] { name = a }¶PART:NEEDS[!A] { name = a }", "", ""},
	{inPart("") + "¶PART { name = b }¶+PART[a] { @name = b }", "4E repeated-part", ""},
	{inPart("mass = 1¶mass = 2¶cost = 1¶cost = 1.0"), "3W repeated-key", "line 2"},
	{inEngine("PROPELLANT { name = Liquidfuel }"), "2E unknown-resource", `"LiquidFuel"`},
	{inEngine("PROPELLANT { name = Oxidiser }"), "2W unknown-resource", `"Oxidizer"`},
	{inEngine("PROPELLANT { name = Lox }¶PROPELLANT { name = Lox }"), "2W unknown-resource", "1 more"},
	{inEngine("PROPELLANT:NEEDS[A] { name = Lox }"), "", ""},
	{inEngine("PROPELLANT { name = Lox }") + "¶RESOURCE_DEFINITION:NEEDS[A] { name = Lox }", "", ""},
	{inPart("title = #LOC_M_titel") + "¶Localization { en-us { #LOC_M_title = T } }", "2W missing-localization", `"#LOC_M_title"`},
	{inPart("title = #LOC_M_a") + "¶Localization { de-de { #LOC_M_a = T } }", "2W missing-localization", ""},
	{inPart("title = #autoLOC_500¶tint = #ffaa00¶tags = #1 tank"), "", ""},

	{inEngine("maxthrust = 2"), "2E letter-case", `"maxThrust"`},
	{inEngine("maxThurst = 2"), "2W misspelt-name", `"maxThrust"`},
	{inEngine("somethingElse = 2¶maxThrust2 = x"), "", ""},
	{"@PART[x] { @MODULE[ModuleGimbal] {¶@gimbalRnage *= 2 } }", "2W misspelt-name", ""},
	{inPart("MODULE { name = ModuleGimble }"), "2W misspelt-name", `"ModuleGimbal"`},
	{inPart("MODULE { name = ModuleEnginesRF¶maxthrust = x }¶MODULE { name = USModuleJettison }"), "", ""},
	{inPart("Module { name = M }"), "2E letter-case", ""},
	{inPart("mass = 0,5"), "2E bad-number", "point"},
	{inPart("mass = 1 cost = 2"), "2E bad-number", "line of its own"},
	{inPart("mass = 0.5f"), "2E bad-number", ""},
	{inPart("CoMOffset = 0, 1"), "2E bad-number", ""},
	{"@PART[x] { @mass = #$cost$¶@CoMOffset[1] = 2¶!cost = x¶@maxTemp *= 2 }", "", ""},
	{inEngine("throttleLocked = yes"), "2E bad-value", ""},
	{inEngine("PROPELLANT { name = Ore¶resourceFlowMode = NOFLOW }"), "3E bad-value", "NO_FLOW"},
	{inEngine("minThrust = 3¶maxThrust = 2"), "2W bad-value", ""},
	{inEngine("atmosphereCurve { key = 0 3OO }"), "2E curve-key", "3OO"},
	{inEngine("atmosphereCurve { key = 0 300 1 }"), "2W curve-key", ""},
	{inEngine("atmosphereCurve { key = 0 3¶key = 6 1¶key = 1 2 }"), "4W curve-order", ""},
	{inEngine("atmosphereCurve { key = 0 3¶key = 0 1 }"), "3W curve-order", "lost"},
	{inEngine("thrustCurve { key = 1 1¶key = 0.5 1¶key = 0 0 }"), "", ""},
	{inPart("node_stack_top = 0, 1, 0, 0, 1"), "2E attach-node", ""},
	{inPart("node_stack_top = 0, 1, 0. 0, 1, 0, 1"), "2E attach-node", `"0. 0"`},
	{inPart("node_attach = 0, 1, 0, 0, 0, 0"), "2W attach-node", "nowhere"},
	{inPart("node_stack_a = 0,1,0,0,1,0¶node_stack_a = 0,2,0,0,1,0"), "3W attach-node", ""},
	{inPart("attachRules = 1,0,1"), "2E attach-node", ""},
	{inPart("MODULE { name = ModuleDecouple¶explosiveNodeID = top }"), "2W attach-node", `"top"`},
	{inPart("rescaleFactor = 5000"), "2W unloadable-part", ""},

	{inPart("mass = x // gantry:ignore bad-number¶cost = x"), "3E bad-number", ""},
	{inPart("// gantry:ignore bad-value, bad-number // why¶¶mass = x¶cost = x"), "5E bad-number", ""},
	{inPart("mass = x¶cost = x") + "// gantry:ignore-file bad-number", "", ""},
	{inPart("mass = x // gantry:ignore bad-numbr"), "2E bad-number, 2W bad-comment", `"bad-number"`},
}

func TestRules(t *testing.T) {
	path, raised := filepath.Join(t.TempDir(), "a.cfg"), ""
	for _, tc := range cases {
		r := check(t, Options{}, write(t, path, tc.text))
		says := slices.ContainsFunc(r.Problems, func(p Problem) bool { return strings.Contains(p.Message, tc.says) })
		if brief(r) != tc.want || tc.says != "" && !says {
			t.Errorf("%s\n got %v\nwant %s, saying %s", tc.text, r.Problems, tc.want, tc.says)
		}
		raised += tc.want
	}
	manual, err := os.ReadFile("../../docs/check.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules {
		if want := fmt.Sprintf("%c %s", rule.Severity[0]-'a'+'A', rule.Name); !strings.Contains(raised, want) && !slices.Contains([]string{ruleUnreadable, ruleTooMany, ruleResource, "patch-variable"}, rule.Name) {
			t.Errorf("no case raises %s", want)
		}
		if !strings.Contains(string(manual), "| `"+rule.Name+"` |") {
			t.Errorf("docs/check.md lacks %s", rule.Name)
		}
	}
}

func TestAbsenceIsAnErrorOnlyBesideTheGame(t *testing.T) {
	dir := t.TempDir()
	mod := write(t, filepath.Join(dir, "a.cfg"), inPart("RESOURCE { name = Lox }")+"¶@PART[theirs]:FOR[Squad] { }¶@PART[a] { x = #$@PART[theirs]/mass$ }")
	write(t, filepath.Join(dir, "GameData", "Squad", "b.cfg"), "PART { name = stock¶mass 2 }")
	if got, want := brief(check(t, Options{}, mod)), "2W unknown-resource, 5W patch-variable"; got != want {
		t.Errorf("alone: %s; want %s", got, want)
	}
	r := check(t, Options{Context: []string{filepath.Join(dir, "GameData")}}, mod)
	if got, want := brief(r), "2E unknown-resource, 4W patch-unmatched, 5E patch-variable"; got != want || r.Files != 1 {
		t.Errorf("beside the game: %s in %d files; want %s in 1", got, r.Files, want)
	}
}

func TestOnePartInTwoPlaces(t *testing.T) {
	dir := t.TempDir()
	a, b := write(t, filepath.Join(dir, "A", "a.cfg"), inPart("")), write(t, filepath.Join(dir, "B", "a.cfg"), inPart(""))
	for name, tc := range map[string]struct {
		context, paths []string
		want           string
	}{
		"two paths":            {nil, []string{a, b}, "1E repeated-part"},
		"one path twice":       {nil, []string{a, filepath.Dir(a)}, ""},
		"an installed copy":    {[]string{a}, []string{b}, ""},
		"first in its install": {[]string{dir}, []string{a}, "1E repeated-part"},
	} {
		if got := brief(check(t, Options{Context: tc.context}, tc.paths...)); got != tc.want {
			t.Errorf("%s: %q; want %q", name, got, tc.want)
		}
	}
}

func TestFilesOutsideGameDataOnlyWarn(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "GameData", "M", "a.cfg"), inPart(""))
	extra := write(t, filepath.Join(dir, "Extras", "a.cfg"), inPart("mass = %mass%"))
	if got := brief(check(t, Options{}, dir)); got != "2W bad-number" {
		t.Errorf("in a repository: %s", got)
	}
	if got := brief(check(t, Options{}, filepath.Dir(extra))); got != "2E bad-number" {
		t.Errorf("named: %s", got)
	}
}

func TestWarningsDoNotCrowdOutErrors(t *testing.T) {
	r := check(t, Options{}, write(t, filepath.Join(t.TempDir(), "a.cfg"), inPart(strings.Repeat("titel = x¶", 3*maxProblems)+"cost = x")))
	if len(r.Problems) != maxProblems+2 || r.Count(Error) != 1 || r.Problems[maxProblems].Rule != ruleTooMany {
		t.Errorf("%d problems, %d of them errors", len(r.Problems), r.Count(Error))
	}
}

func TestOwnContentIsClean(t *testing.T) {
	if r := check(t, Options{}, "../../content", "../../examples/nesc"); len(r.Problems) > 0 {
		t.Error(r.Problems)
	}
}

func TestSARIFNamesFilesFromTheRoot(t *testing.T) {
	root := t.TempDir()
	r := &Report{Problems: []Problem{{File: filepath.Join(root, "My Mod", "#1.cfg"), Line: 3, Severity: Error, Rule: "surplus-brace", Message: "a }"}}}
	text, err := json.Marshal(r.SARIF(root, "v1"))
	var log struct{ Runs []struct{ Results []any } }
	if err != nil || json.Unmarshal(text, &log) != nil {
		t.Fatal(err)
	}
	place := object{"artifactLocation": object{"uri": "My%20Mod/%231.cfg"}, "region": object{"startLine": 3.0}}
	want := []any{object{"ruleId": "surplus-brace", "ruleIndex": 1.0, "level": "error", "message": object{"text": "a }}"}, "locations": []any{object{"physicalLocation": place}}}}
	if diff := cmp.Diff(want, log.Runs[0].Results); diff != "" {
		t.Error(diff)
	}
	if uri := fileURI(filepath.Join(root, "inner"), r.Problems[0].File); !strings.HasPrefix(uri, "file:///") {
		t.Errorf("a file outside the root is %s", uri)
	}
}
