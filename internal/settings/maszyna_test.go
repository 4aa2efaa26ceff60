package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var deskKeys = []Key{{Name: "uart", Words: 3}, {Name: "uarttune", Words: 6}, {Name: "uartdebug", Words: 1}, {Name: "uart2", List: true, Words: 2}, {Name: "pins"}}

func TestMaSzynasFileIsReadByWords(t *testing.T) {
	for text, want := range map[string]string{
		"uart COM3 115200 0.03 // port\nwidth 800":                       "COM3 115200 0.03|||",
		"uarttune 0 1023 // brake\n\n // gauges\n 1.4 1400\n.8 800 9\n7": "|0 1023 1.4 1400 .8 800||",
		"uart2 COM4\nwidth 800\nuart2\n COM5\n 9600\nuart2 COM6 uart2 X": "|||COM4,COM5 9600,COM6,X",
		"uartdebug yes width 800\nuart COM3 9600 1 uarttune 1":           "COM3 9600 1|1|yes|",
		"/* uart COM1 1 1\nuart2 COM2 */ uartdebug /* no */ yes":         "||yes|",
		"//* not a block\nuartdebug\nyes // nor /* this\nuart2 COM4":     "||yes|COM4",
		"uart2 \"My Port\" 9600 x\nuartdebug = no\nuart =\nwidth 800":    `||no|"My Port" 9600`,
		"width 800 uartdebug yes":                                        "||yes|",
	} {
		s := newSettings(deskKeys)
		err := s.parse("EU07.INI", []byte(text))
		if got := strings.Join([]string{s.Get("uart"), s.Get("uarttune"), s.Get("uartdebug"), strings.Join(s.List("uart2"), ",")}, "|"); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	if err := newSettings(deskKeys).parse("eu07.ini", []byte("\nuart\nuartdebug no")); err == nil || err.Error() != "eu07.ini:2: uart needs a value" {
		t.Errorf("a key alone gave %v", err)
	}
}

func TestLinesAndPaths(t *testing.T) {
	file := filepath.Join(t.TempDir(), "gantry.ini")
	if err := os.WriteFile(file, []byte("\xEF\xBB\xBFpins \t desk.ini // one\r\n; two\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if lines, err := Lines(file); err != nil || !slices.Equal(lines, []string{"pins desk.ini", "", ""}) {
		t.Errorf("got %q, %v", lines, err)
	}
	for want, sets := range map[string][]string{filepath.Join(filepath.Dir(file), "desk.ini"): nil, "here.ini": {"pins=here.ini"}} {
		if s, err := Load(deskKeys, file, sets); err != nil || s.Path("pins") != want {
			t.Errorf("with %q: got %q, %v", sets, s.Path("pins"), err)
		}
	}
}

func FuzzMaSzynasFile(f *testing.F) {
	f.Add("uart COM3\n115200 /* a */ 0.03 uart2 \"x y\"\nwidth 1 uartdebug = no")
	f.Fuzz(func(t *testing.T, text string) {
		s := newSettings(deskKeys)
		if err := s.parse("eu07.ini", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "eu07.ini:") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
