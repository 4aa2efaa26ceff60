package save_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/save"
)

// wantOnly checks a file's content, and that nothing has been left beside it.
func wantOnly(t *testing.T, path string, want []byte) {
	t.Helper()
	if !bytes.Equal(must(os.ReadFile(path)), want) {
		t.Errorf("%s has other bytes", path)
	}
	if entries := must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 {
		t.Errorf("its folder holds %v", entries)
	}
}

// halfway writes half of what it is given, looks round, and fails.
type halfway struct {
	file io.Writer
	look func()
}

func (h halfway) Write(b []byte) (int, error) {
	n, _ := h.file.Write(b[:len(b)/2])
	h.look()
	return n, errors.New("no space left")
}

func TestFailedWriteLeavesTheOldSave(t *testing.T) {
	path, old, next := filepath.Join(t.TempDir(), "a.cfg"), take(flown("probe", 1)), take(flown("probe", 2))
	check(t, old.Write(path))
	err := save.WriteThrough(next, path, func(f *os.File) io.Writer {
		return halfway{f, func() { // where a kill would leave it
			if !bytes.Equal(must(os.ReadFile(path)), old.Encode()) {
				t.Error("the old save changed before the new one was whole")
			}
		}}
	})
	if err == nil || !strings.Contains(err.Error(), "cannot write "+path+": no space left") {
		t.Error(err)
	}
	wantOnly(t, path, old.Encode())
	check(t, errors.Join(save.CheckTarget(path), next.Write(path)))
	wantOnly(t, path, next.Encode())
}

func TestOnlyASoundSaveIsReplaced(t *testing.T) {
	s := take(flown("probe", 1))
	good := string(s.Encode())
	for want, text := range map[string]string{
		"not a Gantry save": "my notes",
		"cut short":         good[:len(good)/2],
		"version 2":         strings.Replace(good, "version = 1", "version = 2", 1),
		"is not there":      strings.Replace(good, "active = wren", "active = lark", 1),
	} {
		path := filepath.Join(t.TempDir(), "a.cfg")
		check(t, os.WriteFile(path, []byte(text), 0o666))
		for _, err := range []error{save.CheckTarget(path), s.Write(path)} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path+" is left as it is") {
				t.Errorf("got %v; want %q", err, want)
			}
		}
		wantOnly(t, path, []byte(text))
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "no", "a.cfg")} {
		if err := save.CheckTarget(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSaveThatCannotLoadIsNotWritten(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "a.cfg"), take(flown("probe", 1))
	check(t, os.WriteFile(path, nil, 0o666))
	s.World.Set("active", "lark")
	if err := s.Write(path); err == nil || !strings.Contains(err.Error(), "could not be loaded again") {
		t.Error(err)
	}
	wantOnly(t, path, nil)
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has other links and permissions")
	}
	path, link, s := filepath.Join(t.TempDir(), "a.cfg"), filepath.Join(t.TempDir(), "link.cfg"), take(flown("probe", 1))
	check(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink(path, link), s.Write(link)))
	wantOnly(t, path, s.Encode())
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("the mode is now %v", mode)
	}
	check(t, os.Chmod(path, 0o400))
	if err := s.Write(path); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Error(err)
	}
}
