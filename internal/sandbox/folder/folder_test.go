package folder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	check(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	check(tb, os.WriteFile(path, []byte(text), 0o644))
}

func link(t *testing.T, target, path string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	if err := os.Symlink(target, path); err != nil {
		t.Skip("SKIPPED: links cannot be made here: ", err)
	}
}

func TestNamesAndLimits(t *testing.T) {
	var f Files
	check(t, f.Write("dir/Größe (1).txt", nil))
	for _, name := range []string{"", ".", "..", "../x", "/x", "a//b", "a/", `a\b`, "c:", ".hidden", "x.", "x ", "NUL", "com1.txt", "a\x00", "a\n",
		strings.Repeat("a", 201), strings.Repeat("a/", 8) + "b", "dir", "DIR/größe (1).txt", "dir/Größe (1).txt/x"} {
		if f.Write(name, nil) == nil {
			t.Errorf("%q was taken", name)
		}
	}
	for i := 1; i < MaxFiles; i++ {
		check(t, f.Write(strconv.Itoa(i), nil))
	}
	check(t, f.Write("1", make([]byte, MaxBytes)))
	if f.Write("more", nil) == nil || f.Append("2", []byte{0}) == nil || f.Write("1", make([]byte, MaxBytes)) != nil {
		t.Error("the limits do not hold")
	}
}

func TestLinksAreRefused(t *testing.T) {
	for _, at := range []string{"PluginData", "PluginData/p", "PluginData/p/sub", "PluginData/p/sub/x"} {
		dir, outside := t.TempDir(), t.TempDir()
		write(t, outside+"/x", "private")
		d, err := Open(dir, "p")
		check(t, err)
		target := outside
		if strings.HasSuffix(at, "x") {
			target += "/x"
		}
		link(t, target, filepath.Join(dir, at))
		if _, err := Open(dir, "p"); err == nil || !strings.Contains(err.Error(), "link") {
			t.Errorf("%s: opening gave %v", at, err)
		}
		// This one was opened before the link was made.
		f := d.Files()
		check(t, f.Write("sub/x", []byte("mine")))
		d.Take(f)
		_ = d.Flush() // it may refuse, or replace the link
		data, _ := os.ReadFile(outside + "/x")
		if entries, _ := os.ReadDir(outside); len(entries) != 1 || string(data) != "private" {
			t.Errorf("%s: outside there is now %v, with %q", at, entries, data)
		}
	}
}

func TestDiskFollowsTheCopy(t *testing.T) {
	base, runs := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		name := "p" + strconv.Itoa(runs)
		d, _ := Open(base, name)
		f := d.Files()
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			file := rapid.SampledFrom([]string{"a", "a/b", "a/c/d", "e"}).Draw(t, "file")
			switch rapid.IntRange(0, 3).Draw(t, "step") { // some are refused, and change nothing
			case 0:
				_ = f.Write(file, []byte("w"))
			case 1:
				_ = f.Append(file, []byte("a"))
			case 2:
				_ = f.Remove(file)
			default:
				d.Take(f)
				_ = d.Flush() // the last one is checked
			}
		}
		d.Take(f)
		err := d.Flush()
		changed, _ := d.Refresh()
		again, _ := Open(base, name)
		got := again.Files()
		if err != nil || changed || !slices.EqualFunc(got.Names(), f.Names(), func(a, b string) bool { return a == b && slices.Equal(got.files[a], f.files[b]) }) {
			t.Fatalf("the disk has %q, not %q: %v, %v", got.files, f.files, err, changed)
		}
	})
}

const sample = `<?xml version="1.0" encoding="utf-8"?>
<config>
  <bool name="on">1</bool>
  <float name="gain"> 1.5 </float>
  <string name="who"> Zoë &amp; co</string>
  <vector3 name="aim">
    <x>1</x> <y>-2</y> <z>3e2</z>
  </vector3>
  <rect name="window"><xmin>1</xmin><xmax>2</xmax></rect>
</config>
`

func TestSettings(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.Replace(sample, "utf-8", "utf-16", 1))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), string(wide), strings.Replace(sample, "ë", "\xeb", 1)} {
		var f Files
		check(t, f.Write(SettingsFile, []byte(text)))
		check(t, f.SetSetting("n", "int", "7"))
		check(t, f.SetSetting("on", "bool", "false"))
		for key, want := range map[string]string{"on": "0", "gain": "1.5", "who": " Zoë & co", "aim": "1,-2,3e2", "window": "1,2", "n": "7"} {
			if got, err := f.Clone().Setting(key); got != want || err != nil {
				t.Errorf("%s is %q, %v; want %q", key, got, err, want)
			}
		}
		if _, err := f.Setting("none"); !errors.Is(err, ErrMissing) || f.SetSetting("x", "double", "NaN") == nil || f.SetSetting("x", "<", "") == nil {
			t.Error("a bad setting was taken")
		}
	}
	dir := t.TempDir()
	write(t, dir+"/PluginData/p/config.xml", strings.Replace(sample, "</float>", "</flaot>", 1))
	if _, err := Open(dir, "p"); err == nil || !strings.Contains(err.Error(), "config.xml:4: element <float> closed by </flaot>") {
		t.Errorf("got %v", err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(sample, "aim")
	f.Fuzz(func(t *testing.T, text, key string) {
		var f Files
		check(t, f.Write(SettingsFile, []byte(text)))
		_, _ = f.Setting(key) // it must only not panic
		if f.SetSetting("k", "int", "7") == nil {
			if got, err := f.Setting("k"); got != "7" {
				t.Fatalf("got %q, %v from %q", got, err, f.files[SettingsFile])
			}
		}
	})
}
