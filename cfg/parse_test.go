package cfg

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// outline shows a node's contents without positions: <key|text> and Name{…}.
func outline(n *Node) string {
	var b strings.Builder
	for _, v := range n.Values {
		fmt.Fprintf(&b, "<%s|%s>", v.Key, v.Text)
	}
	for _, c := range n.Nodes {
		fmt.Fprintf(&b, "%s{%s}", c.Name, outline(c))
	}
	return b.String()
}

type fataler interface{ Fatalf(string, ...any) }

func mustParse(t fataler, text string) *Node {
	n, _, err := Parse("f", []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return n
}

func checkRoundTrip(t fataler, n *Node) {
	if got, want := outline(mustParse(t, string(n.Append(nil)))), outline(n); got != want {
		t.Fatalf("%s: wrote %.200q, read %.200q", n.Pos, want, got)
	}
}

var syntaxCases = []struct{ text, want, warnings string }{
	{"", "", ""},
	{"url = http://x.org", "<url|http:>", ""},
	{"a = # ; /* b */ c/", "<a|# ; /* b */ c/>", ""},
	{"a = b = c\nd =\n= e", "<a|b = c><d|><|e>", ""},
	{` my key = "x  y" `, `<my key|"x  y">`, ""},
	{"A { x = 1 } B { }", "A{<x|1>}B{}", ""},
	{"A { x = 1 y = 2 }", "A{<x|1 y = 2>}", ""},
	{"t = a {b} c", "<t|a>{}", "1:unnamed-node 1:dropped-line 1:dropped-line"},
	{"A =\n{ x = 1 }", "<A|>{<x|1>}", "2:unnamed-node"},
	{"mass 2\nx = 1", "<x|1>", "1:dropped-line"},
	{"A // b = {\n\n// }\n{ }", "A{}", ""},
	{"A\nB\n{ }", "B{}", "1:dropped-line"},
	{"A { } { }", "A{}{}", "1:unnamed-node"},
	{"A B { }\nA(1) { }\n@PART[a b] { }", "A{}A{}@PART[a{}", "1:cut-name 2:cut-name 3:cut-name"},
	{"A {\nB { }\nC { }", "A{B{}C{}}", "1:missing-brace"},
	{"A { }\n}\nB { }", "A{}", "2:surplus-brace"},
	{"a = 1\nA { }\na = 2", "<a|1><a|2>A{}", ""},
	{"\uFEFFa = 1\r\nb = 2\rc = 3\nlost", "<a|1><b|2><c|3>", "4:dropped-line"},
	{"\u00a0a\t=\t1\u3000\n\u00a0\n\uFEFFA { }", "<a|1>A{}", ""},
}

func TestSyntax(t *testing.T) {
	for _, tc := range syntaxCases {
		n, warnings, err := Parse("f", []byte(tc.text))
		if err != nil {
			t.Fatal(err)
		}
		var rules []string
		for _, w := range warnings {
			rules = append(rules, fmt.Sprint(w.Pos.Line, ":", w.Rule))
		}
		if got := strings.Join(rules, " "); outline(n) != tc.want || got != tc.warnings {
			t.Errorf("%q: got %s with %q; want %s with %q", tc.text, outline(n), got, tc.want, tc.warnings)
		}
		checkRoundTrip(t, n)
	}
}

func TestLimits(t *testing.T) {
	mustParse(t, strings.Repeat("A{", maxDepth))
	for _, tc := range []struct{ text, want string }{
		{strings.Repeat("A{", maxDepth+1), "f:1: nodes are nested deeper than the limit of 200"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "f: this is not text"},
	} {
		if _, _, err := Parse("f", []byte(tc.text)); err == nil || !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("got %v; want %s", err, tc.want)
		}
	}
	// Starting at the counts spares the test a gigabyte.
	for _, text := range []string{"a = 1", "A {"} {
		p := parser{open: []openNode{{node: new(Node)}}, valueCount: maxValues, nodeCount: maxNodes}
		if err := p.read(text); err == nil || !strings.Contains(err.Error(), "more than the limit") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWarningsAreBounded(t *testing.T) {
	_, w, _ := Parse("f", []byte(strings.Repeat(strings.Repeat("x", 999)+"\n", 999)+"}"))
	if len(w) != maxWarnings+2 || w[maxWarnings].Rule != "too-many-warnings" || w[maxWarnings+1].Rule != "surplus-brace" || len(w[0].Msg) > 150 {
		t.Errorf("got %d warnings, ending %v", len(w), w[len(w)-2:])
	}
}

func TestNodeMethods(t *testing.T) {
	root := mustParse(t, "A\n{\na = 1\nb = 2\na = 3\nX { }\n}\nA { c = 4\nY { } }")
	a, before := root.Child("A"), root.Clone()
	if a.Get("a") != "1" || !slices.Equal(a.All("a"), []string{"1", "3"}) || a.Has("A") || len(root.Children("A")) != 2 {
		t.Errorf("look-ups in %s failed", outline(root))
	}
	if a.At("b") != (Pos{"f", 4}) || a.At("z") != (Pos{"f", 1}) {
		t.Errorf("positions: %v, %v", a.At("b"), a.At("z"))
	}
	a.Add("d", "5") // the neighbour shares a slab, and must not change
	a.AddNode("Z")
	a.Set("a", "6")
	a.Set("e", "7")
	a.Remove("b")
	if got := outline(root); got != "A{<a|6><d|5><e|7>X{}Z{}}A{<c|4>Y{}}" {
		t.Errorf("edited: %s", got)
	}
	if got := outline(before); got != "A{<a|1><b|2><a|3>X{}}A{<c|4>Y{}}" {
		t.Errorf("the clone changed: %s", got)
	}
	var none *Node
	if none.Get("a") != "" || none.Has("a") || none.All("a") != nil || none.At("a") != (Pos{}) ||
		none.Child("a") != nil || none.Children("a") != nil || none.Clone() != nil || none.Append(nil) != nil {
		t.Error("a nil node is not empty")
	}
}

func TestWrite(t *testing.T) {
	n := new(Node)
	n.AddNode("A b").AddNode("C").Add("k={}", "{a}=\nb://c")
	n.Add("x", "1")
	const want = "x = 1\nA_b\n{\n\tC\n\t{\n\t\tk-[] = [a]= b:/ /c\n\t}\n}\n"
	var b bytes.Buffer
	if count, err := n.WriteTo(&b); b.String() != want || int(count) != len(want) || err != nil {
		t.Errorf("got %q, %d, %v", &b, count, err)
	}
	got, err := json.Marshal(mustParse(t, "a = 1\nB { }"))
	if string(got) != `{"name":"","values":[["a","1"]],"nodes":[{"name":"B","values":[],"nodes":[]}]}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestNoTextAltersTheStructure(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a{}=/ (\r\n\t\x00"))))
	rapid.Check(t, func(t *rapid.T) {
		n := new(Node)
		c := n.AddNode(text.Draw(t, "name"))
		c.Add(text.Draw(t, "key"), text.Draw(t, "text"))
		c.Add("last", "é")
		got := mustParse(t, string(n.Append(nil)))
		if len(got.Values) != 0 || len(got.Nodes) != 1 || len(got.Nodes[0].Values) != 2 || got.Nodes[0].Values[1].Text != "é" {
			t.Fatalf("read %q", outline(got))
		}
		checkRoundTrip(t, got)
	})
}

func FuzzParse(f *testing.F) {
	for _, tc := range syntaxCases {
		f.Add([]byte(tc.text))
	}
	f.Add([]byte("\xff\xfea\x00=\x001\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, _, err := Parse("f", data); err == nil {
			checkRoundTrip(t, n)
		}
	})
}
