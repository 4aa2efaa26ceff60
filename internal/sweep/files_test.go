package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAScriptsFilesTravel(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "shared.py")
	t.Chdir(t.TempDir())
	put := func(path, text string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal(path, err)
		}
	}
	for _, path := range []string{"fly.py", "lib/pid.py", "lib/__pycache__/pid.pyc", "lib/.git/HEAD", "unnamed.py", outside} {
		put(path, path)
	}
	files, err := ReadFiles([]string{"python3", "-u", "./fly.py", "lib", outside}, []string{"lib", "fly.py"})
	dir := t.TempDir()
	if err != nil || WriteFiles(dir, files) != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "lib/pid.py")); string(text) != "lib/pid.py" || !slices.Equal(paths, []string{"fly.py", filepath.ToSlash(outside), "lib/pid.py"}) {
		t.Errorf("sent %q, and lib/pid.py has %q", paths, text)
	}

	put(outside, "edited")
	for _, list := range [][]File{files, {{Path: "../beside"}}} {
		if err := WriteFiles(dir, list); err == nil || !strings.Contains(err.Error(), "not the same on the worker") {
			t.Errorf("%s: %v", list[0].Path, err)
		}
	}
	for _, with := range []string{"absent", ".."} {
		if _, err := ReadFiles(nil, []string{with}); err == nil {
			t.Errorf("%s was taken", with)
		}
	}
}

func FuzzWriteFiles(f *testing.F) {
	f.Add("lib/pid.py", "lib")
	f.Add("a/../b", "../beside")
	f.Fuzz(func(t *testing.T, first, second string) {
		if filepath.IsAbs(first) || filepath.IsAbs(second) { // it would be read, from outside the test's folder
			return
		}
		parent := t.TempDir()
		dir := filepath.Join(parent, "script")
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		_ = WriteFiles(dir, []File{{Path: first, Data: []byte("1")}, {Path: second, Executable: true}})
		if beside, err := os.ReadDir(parent); err != nil || len(beside) != 1 {
			t.Fatalf("the folder's parent has %v: %v", beside, err)
		}
	})
}
