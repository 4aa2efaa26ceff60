package cfg

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
)

func TestText(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":             "a=é€\r\n",
		"UTF-8, marked":     "\xef\xbb\xbfa=é€\r\n",
		"UTF-16 LE":         "a\x00=\x00\xe9\x00\xac\x20\r\x00\n\x00",
		"UTF-16 LE, marked": "\xff\xfea\x00=\x00\xe9\x00\xac\x20\r\x00\n\x00",
		"UTF-16 BE":         "\x00a\x00=\x00\xe9\x20\xac\x00\r\x00\n",
		"UTF-16 BE, marked": "\xfe\xff\x00a\x00=\x00\xe9\x20\xac\x00\r\x00\n",
		"Windows-1252":      "a=\xe9\x80\r\n",
	} {
		if got, err := Text([]byte(data)); got != "a=é€\r\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, _ := Text([]byte("\xef\xbb\xbfé\xff")); got != "é\uFFFD" {
		t.Errorf("damaged UTF-8: got %q", got)
	}
	for _, data := range []string{"\x00\x00\x00\x00", "a = 1\n\x00\x00", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if got, err := Text([]byte(data)); err == nil {
			t.Errorf("%q was read as %q", data, got)
		}
	}
}

func TestReadFileRefusals(t *testing.T) {
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge.sfs")
	if _, _, err := ReadFile(huge); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if err := errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, maxSize+1)); err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{dir: "is a folder", huge: "limit of 256 MiB"}
	if runtime.GOOS != "windows" {
		cases[os.DevNull] = "pipe or a device"
	}
	for path, want := range cases {
		if _, _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", path, err, want)
		}
	}
}

func realFiles(tb testing.TB, folder string) []string {
	var paths []string
	err := filepath.WalkDir(outside.Path(tb, "ksp", folder), func(path string, _ fs.DirEntry, err error) error {
		switch filepath.Ext(path) {
		case ".cfg", ".craft", ".sfs":
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		tb.Fatalf("%d files in %s: %v", len(paths), folder, err)
	}
	return paths
}

var realFolders = []string{"GameData", "crafts", "saves", "bodies"}

func TestRealFiles(t *testing.T) {
	parts, curves, surplus := 0, 0, 0
	var loadCurves func(n *Node)
	loadCurves = func(n *Node) {
		if n.Has("key") && strings.HasSuffix(n.Name, "Curve") {
			curves++
			if err := new(FloatCurve).Load(n); err != nil {
				t.Error(err)
			}
		}
		for _, c := range n.Nodes {
			loadCurves(c)
		}
	}
	for _, folder := range realFolders {
		for _, path := range realFiles(t, folder) {
			n, warnings, err := ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkRoundTrip(t, n)
			loadCurves(n)
			if folder == "GameData" {
				parts += len(n.Children("PART"))
			}
			for _, w := range warnings {
				t.Log(w)
				if w.Rule == "surplus-brace" && filepath.Base(path) == "GhidorahRCS_S2.cfg" {
					surplus++
				}
			}
		}
	}
	if files := len(realFiles(t, "GameData")); files != 563 || parts != 426 || surplus != 1 || curves == 0 {
		t.Errorf("%d files, %d parts, %d known surplus braces, %d curves", files, parts, surplus, curves)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, folder := range realFolders {
		b.Run(folder, func(b *testing.B) {
			var files [][]byte
			size := 0
			for _, path := range realFiles(b, folder) {
				data, err := os.ReadFile(path)
				if err != nil {
					b.Fatal(err)
				}
				files, size = append(files, data), size+len(data)
			}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, data := range files {
					if _, _, err := Parse("f", data); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
