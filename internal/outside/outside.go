// Package outside finds, for tests, the files by other people that are kept out of this repository.
package outside

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns a path inside the outside data: $GANTRY_DATA, or ../shared/data beside the checkout.
// Without that data the test is skipped aloud, or fails if $GANTRY_REQUIRE_DATA is set.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := os.Getenv("GANTRY_DATA")
	if root == "" {
		_, self, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(self), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(append([]string{root}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("GANTRY_REQUIRE_DATA") != "" {
			tb.Fatalf("outside data is required: %v", err)
		}
		tb.Skipf("SKIPPED: no outside data at %s; set GANTRY_DATA to its folder", path)
	}
	return path
}
