package patch

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/cfg"
	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func parse(tb testing.TB, text string) []*cfg.Node {
	root, _, err := cfg.Parse("p.cfg", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		tb.Fatal(err)
	}
	return root.Nodes
}

// brief writes a node on one line.
func brief(n *cfg.Node) string {
	var pieces []string
	for _, v := range n.Values {
		pieces = append(pieces, v.Key+"="+v.Text)
	}
	for _, c := range n.Nodes {
		pieces = append(pieces, brief(c))
	}
	return n.Name + "{" + strings.Join(pieces, " ") + "}"
}

func all(r *Result) (text string) {
	for _, n := range r.Nodes {
		text += brief(n.Node)
	}
	return text
}

const (
	parts = `PART { name = a; mass = 2; tag = x; tag = y; v = 1,2,3; MODULE { name = E; t = 10 } MODULE { name = E; t = 20 } MODULE { name = G } } PART { name = b; mass = 5 }`
	e1    = "MODULE{name=E t=10}"
	e2    = "MODULE{name=E t=20}"
	g     = "MODULE{name=G}"
	a     = "PART{name=a mass=2 tag=x tag=y v=1,2,3 " + e1 + " " + e2 + " " + g + "}"
	b     = "PART{name=b mass=5}"
)

// Each case is a patch (by default the body of @PART[a]), the edits that it makes to the brief form
// as old→new, and the rule of its problem after "!" for an error or "?" for a warning.
var cases = [][3]string{
	{"@mass = 3", "mass=2→mass=3"}, {"@cost = 9", ""},
	{"@mass += 1", "mass=2→mass=3"}, {"@mass -= 1", "mass=2→mass=1"}, {"@mass *= 1.5", "mass=2→mass=3"}, {"@mass /= 4", "mass=2→mass=0.5"}, {"@mass != 3", "mass=2→mass=8"},
	{"@mass /= 3", "mass=2→mass=0.666666666666667"}, {"@mass *= 1e15", "mass=2→mass=2E+15"}, {"@mass /= 200000", "mass=2→mass=1E-05"}, {"@mass /= 0", "mass=2→mass=Infinity", "?value"},
	{"@mass*= 2", "", "?ignored"}, {"@tag *= 2", "", "!value"}, {"@mass *= two", "", "!syntax"}, {"@mass *= 0x2", "", "!syntax"},
	{"%cost = 9", "2,3→2,3 cost=9"}, {"%tag = z", "tag=x tag=y v=1,2,3→v=1,2,3 tag=z"}, {"%tag,1 = z", "", "!syntax"}, {"%mass *= 3", "mass=2 tag=x tag=y v=1,2,3→tag=x tag=y v=1,2,3 mass=3", "?ignored"},
	{"&mass = 9", ""}, {"&cost = 9", "2,3→2,3 cost=9"},
	{"tag = z", "2,3→2,3 tag=z"}, {"tag,0 = z", "tag=x tag=y v=1,2,3→v=1,2,3 tag=z tag=x tag=y"},
	{"@tag = z", "tag=x→tag=z"}, {"@tag,1 = z", "tag=y→tag=z"}, {"@tag,* = z", "tag=x tag=y→tag=z tag=z"}, {"@tag,5 = z", ""}, {"@t?g = z", "", "?ignored"},
	{"!tag = _", "tag=x tag=y →"}, {"!tag,* = _", "tag=x tag=y →"}, {"-tag,0 = _", "tag=x →"}, {"!tag", ""}, {"!*a* = _", "name=a mass=2 tag=x tag=y →"},
	{"+mass *= 2", "2,3→2,3 mass=4"}, {"+tag,* ^= :$:!:", "2,3→2,3 tag=x! tag=y!"},
	{"@v[1] = 9", "1,2,3→1,9,3"}, {"@v[*] *= 2", "1,2,3→2,4,6"}, {"@v[3] = 9", "", "!value"}, {"k = 0 1  2; @k,0[2, ] += 1", "2,3→2,3 k=0 1 3"},
	{"@tag ^= :(.):$1$1:", "tag=x→tag=xx"}, {`@v ^= /(?<=,)(?<n>\d)(?=,)/[$1]/`, "1,2,3→1,[2],3"}, {"@tag ^= :(:x:", "", "!syntax"}, {"@tag ^= x", "", "!syntax"},
	{"@MODULE[E] { @t += 1 }", "t=10→t=11"}, {"@MODULE[E],1 { @t += 1 }", "t=20→t=21"}, {"@MODULE[E],-1 { @t += 1 }", "t=20→t=21"},
	{"@MODULE[E],9 { @t += 1 }", "t=20→t=21"}, {"@MODULE[E],-9 { @t += 1 }", "t=10→t=11"}, {"@MODULE[E],* { @t += 1 }", "t=10→t=11|t=20→t=21"},
	{"@MODULE:HAS[#t[>5]] { @t += 1 }", "t=10→t=11|t=20→t=21"}, {"@MOD*,2 { k = 1 }", "name=G→name=G k=1"}, {"@MODULE[E|G] { k = 1 }", "", "?ignored"},
	{"!MODULE[E] { }", e1 + " →"}, {"!MODULE[E],* { }", e1 + " " + e2 + " →"}, {"!MODULE[E]", ""}, {"-MODULE:HAS[~t[]] { }", " " + g + "→"},
	{"%MODULE[H] { k = 1 }", g + "→" + g + " MODULE{name=H k=1}"}, {"%MODULE[G] { k = 1 }", "name=G→name=G k=1"}, {"&MODULE[G] { k = 1 }", ""}, {"&X { k = 1 }", g + "→" + g + " X{k=1}"},
	{"+MODULE[G] { @name = H }", g + "→" + g + " MODULE{name=H}"}, {"$MODULE[G] { }", g + "→" + g + " " + g}, {"MODULE,0 { name = H }", e1 + "→MODULE{name=H} " + e1},
	{"@MODULE[G] { |_ = THING }", g + "→THING{name=G}"}, {"|_ = X", "", "!syntax"}, {"@MODULE[a b] { }", "", "!syntax"},
	{"@MODULE[G] { k = #$../mass$ } @mass = 7", "mass=2→mass=7|name=G→name=G k=7"}, {"X { Y { k = #$/mass$ } }", g + "→" + g + " X{Y{k=2}}"},
	{"k = #$mass$t", "2,3→2,3 k=2t"}, {"k = #$MODULE[E],1/t$", "2,3→2,3 k=20"}, {"k = #$v[2]$", "2,3→2,3 k=3"}, {"k = #$tag,1$", "2,3→2,3 k=y"}, {"k = #$nope$", "", "!variable"},
	{"k = #<$MODULE:HAS[#t[>15]]/t$ $tag,7$$v[9]$>", "2,3→2,3 k=<20 y>"}, {"k = #$a$b$", "", "!syntax"}, {"k = #LOC_x", "2,3→2,3 k=#LOC_x"},
	{"@mass = 7; k = #$@PART[a]/mass$", "mass=2→mass=7|2,3→2,3 k=2"},
	{"@mass *= #$@PART[b]/mass$", "mass=2→mass=10"}, {"*@PART[b]/mass = 7", "mass=5→mass=7"}, {"@MODULE[E],* { *@PART[b]/mass += 1; *../../mass *= 2 }", "mass=5→mass=7|mass=2→mass=8"},
	{"k:NEEDS[Absent] = 1; j:NEEDS[!Absent] = 2", "2,3→2,3 j=2"}, {"@mass:needs[mymod,Absent|Folder/Sub] *= 2", "mass=2→mass=4"}, {"X:NEEDS[Folder/Other] { }", ""},
	{"\n@PART[b] { #@PART[a]/MODULE[G] { } }", "mass=5→mass=5 " + g}, {"#@PART[z]/MODULE { }", "", "!variable"},
	{"\nT { X { k = #$../mass$ } } @PART[b] { #@T/X { } } !T { }", "mass=5→mass=5 X{k=5}"},
	{"\n+PART[a] { @name = c }", b + "→" + strings.Replace(a, "name=a", "name=c", 1) + b}, {"\n+PART[a] { }", "", "!value"}, {"\n!PART[b] { }", b + "→"},
	{"\n+PART[b] { @name = c } +PART[b] { @name = d } @PART[c] { k = 1 }", b + "→" + b + "PART{name=d mass=5}PART{name=c mass=5 k=1}"},
	{"\n@PART[a] { @name = z } @PART[a] { k = 1 } @PART[z] { j = 1 }", "name=a→name=z|2,3→2,3 j=1"},
	{"\n@PART[a|b] { @mass = 0 }", "mass=2→mass=0|mass=5→mass=0"}, {"\n@PART[a,b,a] { @mass += 1 }", "mass=2→mass=3|mass=5→mass=6"}, {"\n@PART[*] { @mass = 0 }", "mass=2→mass=0|mass=5→mass=0"},
	{"\n@PART[?] { @mass = 0 }", "mass=2→mass=0|mass=5→mass=0"}, {"\n@PART { @mass = 0 }", "mass=2→mass=0|mass=5→mass=0"}, {"\n@PART[A] { @mass = 0 }", ""},
	{"\n@PART:HAS[@MODULE[E]:HAS[#t[20]],!RESOURCE[*]] { @mass = 0 }", "mass=2→mass=0"}, {"\n@PART:HAS[@MODULE[E]&#mass[5]] { @mass = 0 }", ""},
	{"\n@PART:HAS[#mass[<3]] { @mass = 0 }", "mass=2→mass=0"}, {"\n@PART:HAS[#tag[y]] { @mass = 0 }", "mass=2→mass=0"},
	{"\n@PART:HAS[~mass[2]] { @mass = 0 }", "mass=5→mass=0"}, {"\n@PART:HAS[~tag[]] { @mass = 0 }", "mass=5→mass=0"}, {"\n@PART:HAS[MODULE[E]] { @mass = 0 }", "", "?ignored"},
	{"\n@PART:HAS[#k[1]] { j = 1 } @PART[b] { k = 1 } @PART:HAS[#k[1]] { j = 2 }", "mass=5→mass=5 k=1 j=2"},
	{"\n@PART[a]:HAS[#mass[<10]] { @mass *= 2; MM_PATCH_LOOP { } }", "mass=2→mass=16"},
	{"\n@PART[a]:FINAL { @mass += 1 } @PART[a]:FOR[Z] { @mass *= 10 } @PART[a]:BEFORE[Z] { @mass -= 1 } @PART[a] { @mass = 4 }", "mass=2→mass=31"},
	{"\n@PART[b]:LAST[a] { o = 6 } @PART[b]:for[Zed] { o = 5 } @PART[b]:AFTER[MyMod] { o = 4 } @PART[b]:BEFORE[mymod] { o = 3 } @PART[b] { o = 2 } @PART[b]:FIRST { o = 1 }", "mass=5→mass=5 o=1 o=2 o=3 o=4 o=5 o=6"},
	{"\n@PART[a]:AFTER[Absent] { @mass = 9 }", ""}, {"\n@PART[a]:LAST[Absent] { @mass = 9 }", "mass=2→mass=9"},
	{"\n@X:FOR[Q]:NEEDS[Absent] { } @PART[a]:NEEDS[q] { @mass = 9 }", "mass=2→mass=9"}, {"\nX:NEEDS[MyMod] { k:NEEDS[Absent] = 1; Y:NEEDS[MyMod] { } } Z:NEEDS[Absent] { }", b + "→" + b + "X{Y{}}"},
	{"\nX:FOR[Q] { }", "", "!syntax"}, {"\nX[n] { }", "", "!syntax"}, {"\nX:HAS[#a] { }", "", "!syntax"}, {"\n%PART[a] { k = 1 }", "", "!syntax"}, {"\n@PART[a]:NEEDS[] { k = 1 }", "", "!syntax"},
	{"\n@PART[a]:FIRST:FINAL { @mass = 9 }", "mass=2→mass=9", "?ignored"}, {"\n@PART[a],1:SOON { @mass = 9 }", "mass=2→mass=9", "?ignored"},
	{"k = 1; MM_PATCH_LOOP { }", "", "!runaway"}, {"@mass += 1; MM_PATCH_LOOP { }", "", "!runaway"}, {"@tag = #$tag$$tag$; MM_PATCH_LOOP { }", "", "!runaway"},
	{"+MODULE,* { } MM_PATCH_LOOP { }", "", "!runaway"}, {"X { #/X { } } !X,0 { } #/MODULE { } MM_PATCH_LOOP { }", "", "!runaway"},
	{"k = " + strings.Repeat("a", 60) + "!; @k ^= :^(a|aa)+$:b:", "", "!runaway"},
}

func TestCases(t *testing.T) {
	options := Options{Mods: []string{"My Mod"}, HasFolder: func(path []string) bool { return strings.Join(path, "/") == "Folder/Sub" }}
	for _, c := range cases {
		text, want := c[0], a+b
		if !strings.HasPrefix(text, "\n") {
			text = "@PART[a] { " + text + "; }"
		}
		for edit := range strings.SplitSeq(c[1], "|") {
			if old, now, ok := strings.Cut(edit, "→"); ok {
				want = strings.Replace(want, old, now, 1)
			}
		}
		nodes := parse(t, parts+text)
		r, problem := Apply(nodes, options), ""
		for _, p := range r.Problems {
			if problem = map[bool]string{true: "!", false: "?"}[p.Error] + strings.TrimPrefix(p.Rule, "patch-"); p.Pos.Line == 0 {
				t.Errorf("%s: %v has no line", c[0], p)
			}
			if problem == c[2] {
				break
			}
		}
		if got := all(r); got != want || problem != c[2] {
			t.Errorf("%s:\n got %.300s %v\nwant %s %s", c[0], got, r.Problems, want, c[2])
		}
		if brief(nodes[0])+brief(nodes[1]) != a+b {
			t.Errorf("%s changed its input", c[0])
		}
	}
}

func TestHistory(t *testing.T) {
	r := Apply(parse(t, parts+"; @PART[a] { @MODULE[E],1 { @t *= 2 } !tag,0 = _ }; +PART[a] { @name = c; X { k = 1 } }; @PART[b] { *@PART[c]/mass = 1 }"), Options{Trace: true})
	var got []string
	for _, c := range r.Nodes[1].History {
		got = append(got, fmt.Sprintf("%d %s %s %s %s→%s", c.Pos.Line, c.Patch, c.Verb, c.Path, c.Old, c.New))
	}
	want := "10 @PART[a] remove tag x→|10 @PART[a] set MODULE[E]/t 20→40|11 +PART[a] copy  a→|11 +PART[a] set name a→c|12 +PART[a] add X →|13 @PART[b] set mass 2→1"
	if strings.Join(got, "|") != want || len(r.Nodes[0].History) != 2 || r.Nodes[1].Origin != 0 || r.Patches[2].Matched != 1 {
		t.Errorf("got %q", got)
	}
}

func TestLikeAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text, pattern := rapid.StringOfN(rapid.RuneFrom([]rune("aé")), 0, 6, -1).Draw(t, "text"), rapid.StringOfN(rapid.RuneFrom([]rune("aé*?")), 0, 5, -1).Draw(t, "pattern")
			if want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$").MatchString(text); like(text, pattern) != want {
				t.Fatalf("%q like %q should be %v", text, pattern, want)
			}
		}
	})
}

// install is a modded game: parts of 30 lines and 5 modules in mods of 50, and four patches a part.
// Nine in ten name a part, and the rest search by a name's start, a module or a value. Ten change every part.
func install(parts int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	mods := parts / 50
	for i := range parts {
		fmt.Fprintf(&b, "PART { name = m%04d_part%d; mass = 1; manufacturer = maker%d;", i/50, i, i/50)
		for k := range 27 {
			fmt.Fprintf(&b, "key%d = %d;", k, random.IntN(1000))
		}
		for range 4 {
			fmt.Fprintf(&b, "MODULE { name = Module%d; a = 1; b = 2; c = 3; d = 4; CURVE { key = 0 1; key = 1 2 } }", random.IntN(4*mods))
		}
		b.WriteString("MODULE { name = Common; a = 1 } }\n")
	}
	for i := range 4 * parts {
		part, pass := random.IntN(parts), fmt.Sprintf(":FOR[mod%d]", random.IntN(mods))
		switch {
		case i%(parts*2/5) == 0:
			fmt.Fprintf(&b, "@PART[*]:HAS[@MODULE[Common],~done[]]:FINAL { @mass *= 1.01 }\n")
		case i%30 == 1:
			fmt.Fprintf(&b, "@PART[m%04d_*]%s { %%cost = #$mass$ }\n", part/50, pass)
		case i%30 == 2:
			fmt.Fprintf(&b, "@PART[*]:HAS[@MODULE[Module%d]]%s { @MODULE[Module%[1]d] { @a += 1 } }\n", random.IntN(4*mods), pass)
		case i%30 == 3:
			fmt.Fprintf(&b, "@PART:HAS[#manufacturer[maker%d],!MODULE[Extra]]%s { MODULE { name = Extra } }\n", part/50, pass)
		default:
			fmt.Fprintf(&b, "@PART[m%04d_part%d]:NEEDS[mod1]%s { @mass *= 1.1; @key3 ^= :^:1:; @MODULE,1 { @CURVE { @key,1[1, ] *= 2 } } %%MODULE[New] { %%a = #$../mass$ } }\n", part/50, part, pass)
		}
	}
	return b.String()
}

// The index must only save time.
func TestIndexLosesNoMatch(t *testing.T) {
	text := install(300)
	unindexed := strings.NewReplacer("@PART[m", "@PART[?", "@MODULE[Module", "@MODULE[?odule", "[maker", "[?aker").Replace(text)
	if r := Apply(parse(t, text), Options{}); all(r) != all(Apply(parse(t, unindexed), Options{})) || len(r.Problems) > 0 || !strings.Contains(all(r), "Extra") {
		t.Errorf("the results differ, or there are problems: %v", r.Problems)
	}
}

func FuzzApply(f *testing.F) {
	for _, c := range cases {
		if c[2] != "!runaway" {
			f.Add(c[0])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, _, err := cfg.Parse("p.cfg", []byte(strings.ReplaceAll(parts+"@PART[a] { "+text+"; }"+text, ";", "\n")))
		if err != nil {
			return
		}
		before := brief(root)
		if Apply(root.Nodes, Options{Trace: true, Watch: Watch{"PART", "a"}, Texts: map[string]string{"#t": "x"}}); brief(root) != before {
			t.Error("the input changed")
		}
	})
}
