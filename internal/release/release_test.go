package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestLicencesOfLinkedPackagesAreFound(t *testing.T) {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for _, name := range []string{"LICENSE", "NOTICE.txt", "README", "license.go", "licenses/ftl.txt", "a/COPYING", "a/b/SQLITE-LICENSE", "unlinked/LICENSE"} {
		tree[name] = &fstest.MapFile{}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	got := module{dir, []string{filepath.Join(dir, "a", "b")}}.licences()
	for i := range got {
		got[i] = filepath.ToSlash(got[i])
	}
	if diff := cmp.Diff([]string{"LICENSE", "NOTICE.txt", "a/COPYING", "a/b/SQLITE-LICENSE", "licenses/ftl.txt"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestZipHasItsFilesAtTheTop(t *testing.T) {
	data, err := packZip("gantry-v1", []file{{"gantry.exe", 0o755, []byte("MZ")}, {"docs/a.md", 0o644, []byte("# A")}}, time.Unix(1e9, 0))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"gantry.exe": "MZ", "docs/a.md": "# A"} {
		if got, err := fs.ReadFile(archive, name); string(got) != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}
