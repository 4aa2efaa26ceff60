package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

var testKeys = []Key{
	{Name: "gauge.listen", Default: "127.0.0.1:37868"},
	{Name: "gamedata", List: true},
	{Name: "module.alias", List: true},
	{Name: "gauge.send", Default: "somewhere", List: true},
	{Name: "uart"},
}

// load saves text under name in an empty working folder, and loads it.
func load(t *testing.T, name, text string, sets ...string) (*Settings, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(testKeys, name, sets)
}

func mustLoad(t *testing.T, name, text string, sets ...string) *Settings {
	t.Helper()
	s, err := load(t, name, text, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestLines(t *testing.T) {
	for line, want := range map[string]string{
		"uart COM3 115200 0.1":           "COM3 115200 0.1",
		"uart=COM3":                      "COM3",
		"\t UART \t=  COM3  ":            "COM3",
		"uart a = b=c":                   "a = b=c",
		"uart == a":                      "= a",
		"uart COM3 // the desk":          "COM3",
		"uart COM3# the 19\" desk":       "COM3",
		"uart tcp://desk:23 // a bridge": "tcp://desk:23",
		`uart "D:\C# mods\" # quoted`:    `D:\C# mods\`,
		`uart "a b" "c d"`:               `"a b" "c d"`,
		`uart \\.\COM12`:                 `\\.\COM12`,
		"uart\u00a0COM3\u200b":           "COM3",
		"uart =":                         "",
		"uart a\n; uart b\n#uart c\n//d": "a",
	} {
		s := mustLoad(t, "a.ini", line)
		equal(t, line, s.Get("uart"), want)
		equal(t, line, s.IsSet("uart"), true)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# desk\ngamedata Café\n\ngauge.listen off\n"
	wide := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(u), byte(u>>8))
	}
	for name, text := range map[string]string{
		"clean":   clean,
		"BOM":     "\ufeff" + clean,
		"CRLF":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":      strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":  string(wide),
		"ANSI":    strings.ReplaceAll(clean, "é", "\xe9"),
		"DOS end": clean + "\x1a",
	} {
		s := mustLoad(t, "a.ini", text)
		equal(t, name, s.Entries("gamedata"), []Entry{{"Café", "a.ini:2"}})
		equal(t, name, s.Entries("gauge.listen"), []Entry{{"off", "a.ini:4"}})
	}
}

func TestSetWinsOverFileAndFileOverDefault(t *testing.T) {
	s := mustLoad(t, "a.ini", "gamedata a\ngamedata b\nmodule.alias A B\nmodule.alias C D\nuart COM1\n",
		"GameData=c#1", "gamedata = d=e", "uart=COM2", "uart=COM3", "gauge.send=")
	equal(t, "replaced list", s.List("gamedata"), []string{"c#1", "d=e"})
	equal(t, "kept list", s.Entries("Module.Alias"), []Entry{{"A B", "a.ini:3"}, {"C D", "a.ini:4"}})
	equal(t, "emptied list", s.List("gauge.send"), nil)
	equal(t, "last --set", s.Get("uart")+" "+s.Where("uart"), "COM3 --set")
	equal(t, "default", s.Get("gauge.listen")+" "+s.Where("gauge.listen"), "127.0.0.1:37868 default")
	equal(t, "IsSet", []bool{s.IsSet("gauge.send"), s.IsSet("gauge.listen")}, []bool{true, false})
	equal(t, "notices", s.Notices(), nil)
}

func TestRepeatedKey(t *testing.T) {
	s := mustLoad(t, "a.ini", "uart a\nuart b\nuart c\n")
	equal(t, "value", s.List("uart"), []string{"c"})
	equal(t, "notices", s.Notices(), []string{"a.ini:2: uart was already set at a.ini:1; the last value is used"})
}

func TestMaSzynaFile(t *testing.T) {
	s := mustLoad(t, "EU07.INI", "width 1280 // szeroko\x9c\xe6\nuart COM3 115200 0.1\nlang \"pl\nWidth 800\n\x1b[2J\n")
	equal(t, "value", s.Get("uart"), "COM3 115200 0.1")
	equal(t, "notices", s.Notices(), []string{`EU07.INI: Gantry does not use width, lang, "\x1b[2j"`})

	var many strings.Builder
	for i := range maxListed + 5 {
		fmt.Fprintf(&many, "k%d 1\n", i)
	}
	if n := mustLoad(t, "eu07.ini", many.String()).Notices()[0]; !strings.HasSuffix(n, "k399 and others") {
		t.Errorf("the notice is not cut short: %s", n)
	}
}

func TestErrors(t *testing.T) {
	for _, tc := range []struct{ text, set, want string }{
		{text: "\n\ngauge.lisen off", want: `a.ini:3: unknown setting "gauge.lisen" (did you mean "gauge.listen"?)`},
		{text: "gauge.listen: off", want: `a.ini:1: unknown setting "gauge.listen:" (did you mean "gauge.listen"?)`},
		{text: "width 800", want: `a.ini:1: unknown setting "width"; the settings are gamedata, gauge.listen,`},
		{text: strings.Repeat("x", 500), want: `a.ini:1: unknown setting "` + strings.Repeat("x", 60) + `…";`},
		{text: "[gauge]", want: "a.ini:1: settings have no [sections]"},
		{text: "= 3", want: "a.ini:1: the line needs a key"},
		{text: "uart // later", want: "a.ini:1: uart needs a value"},
		{text: `uart "COM3`, want: "a.ini:1: uart has a quotation mark that is not closed"},
		{text: "PK\x03\x04\x14\x00\x00\x00", want: "a.ini: this is not text"},
		{text: "uart " + strings.Repeat("x", maxLineBytes), want: "a.ini:1: the line is over the limit of 8192 bytes"},
		{text: strings.Repeat("\n", maxFileBytes+1), want: "a.ini is over the limit of 1 MiB"},
		{set: "uart", want: `--set takes key=value, not "uart"`},
		{set: "urat=1", want: `--set: unknown setting "urat" (did you mean "uart"?)`},
	} {
		_, err := load(t, "a.ini", tc.text, strings.Fields(tc.set)...)
		if err == nil || !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("got %v; want %s", err, tc.want)
		}
	}
}

func TestFindingTheFile(t *testing.T) {
	mustLoad(t, "gantry.ini.txt", "uart COM3")
	s, err := Load(testKeys, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "notices", s.Notices(), []string{"gantry.ini.txt is not read: rename it to gantry.ini"})
	for file, want := range map[string]string{"gantry.ini": "cannot read settings from gantry.ini", ".": ". is a folder"} {
		if _, err := Load(testKeys, file, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
	if err := os.Rename("gantry.ini.txt", "gantry.ini"); err != nil {
		t.Fatal(err)
	}
	if s, err = Load(testKeys, "", nil); err != nil {
		t.Fatal(err)
	}
	equal(t, "value", s.Entries("uart"), []Entry{{"COM3", "gantry.ini:1"}})
}

func TestQuotedValuesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.StringMatching(`[a-zé #/=:;\\]{1,20}`)).Draw(t, "values")
		var text strings.Builder
		for _, v := range values {
			text.WriteString(rapid.StringMatching(` ?(?:gamedata|GameData)( |\t|=| = )`).Draw(t, "key"))
			text.WriteString(`"` + v + `"`)
			text.WriteString(rapid.StringMatching(` ?((#|//)[a-z"]*)?(\n|\r\n)`).Draw(t, "end"))
		}
		s := newSettings(testKeys)
		if err := s.parse("a.ini", []byte(text.String())); err != nil || !slices.Equal(s.List("gamedata"), values) {
			t.Fatalf("read %q, %v from %q", s.List("gamedata"), err, text.String())
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("uart COM3 // c\ngamedata = \"a#b\"\r\n[x]\n"), false)
	f.Add([]byte("\xff\xfeu\x00a\x00r\x00t\x00=\x001\x00\n\x00x\x00"), true)
	f.Fuzz(func(t *testing.T, data []byte, foreign bool) {
		file := map[bool]string{false: DefaultFile, true: foreignFile}[foreign]
		s := newSettings(testKeys)
		err := s.parse(file, data)
		messages := s.Notices()
		if err != nil {
			messages = append(messages, err.Error())
		}
		for _, m := range messages {
			if !strings.HasPrefix(m, file+":") || strings.ContainsFunc(m, unicode.IsControl) {
				t.Errorf("not one clean line that names the file: %q", m)
			}
		}
		if len(s.List("uart")) > 1 {
			t.Errorf("a single key holds %q", s.List("uart"))
		}
	})
}
