// Package savetest keeps the frozen samples of stored formats, for tests.
package savetest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
)

var (
	write = flag.Bool("write-samples", false, "write the frozen sample of the present format, if there is none")
	force = flag.Bool("force", false, "with -write-samples, replace a sample: only while its version is unreleased")
)

// Samples returns the paths of the samples of versions 1 to newest, whose name has a %d for the version.
// With -write-samples it first has create write the newest.
func Samples(t *testing.T, name string, newest int, create func(path string)) (paths []string) {
	t.Helper()
	for version := 1; version <= newest; version++ {
		paths = append(paths, filepath.Join("testdata", fmt.Sprintf(name, version)))
	}
	if path := paths[newest-1]; *write {
		if _, err := os.Stat(path); err == nil && !*force {
			t.Fatalf("%s is frozen: users have files like it. Raise the version, or add -force if it was never released", path)
		}
		_ = os.Remove(path) // create reports what matters
		create(path)
	}
	return paths
}

// Lost names the first value or node of old that now lacks, or returns "". now may have more of both.
func Lost(old, now *cfg.Node) string {
	for _, v := range old.Values {
		if !slices.Contains(now.All(v.Key), v.Text) {
			return fmt.Sprintf("line %d, %s = %s", v.Line, v.Key, v.Text)
		}
	}
	seen := map[string]int{}
	for _, child := range old.Nodes {
		peers, i := now.Children(child.Name), seen[child.Name]
		if seen[child.Name]++; i >= len(peers) {
			return fmt.Sprintf("line %d, %s", child.Pos.Line, child.Name)
		}
		if lost := Lost(child, peers[i]); lost != "" {
			return lost
		}
	}
	return ""
}
