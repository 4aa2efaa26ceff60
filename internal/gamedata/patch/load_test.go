//go:build unix

package patch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
)

// writeInstall gives each part a file, and each twenty patches one.
func writeInstall(b *testing.B, parts int) string {
	dir := filepath.Join(b.TempDir(), "GameData")
	lines := strings.Split(patch.Install(parts), "\n")
	write := func(mod int, name string, nodes ...string) {
		folder := filepath.Join(dir, fmt.Sprint("mod", mod))
		if err := os.MkdirAll(folder, 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name+".cfg"), []byte(strings.ReplaceAll(strings.Join(nodes, "\n"), ";", "\n")), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for i, part := range lines[:parts] {
		write(i/50, fmt.Sprint("part", i), part)
	}
	for i, patches := range slices.Collect(slices.Chunk(lines[parts:], 20)) {
		write(i/10, fmt.Sprint("patch", i), patches...)
	}
	return dir
}

// processorTime is in seconds, on all cores.
func processorTime(b *testing.B) float64 {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9
}

// BenchmarkLoad goes from files to a catalogue with every part compiled.
func BenchmarkLoad(b *testing.B) {
	for _, parts := range []int{5000, 50000} {
		b.Run(fmt.Sprint(parts, "parts"), func(b *testing.B) {
			if testing.Short() {
				parts /= 50
			}
			dir := writeInstall(b, parts)
			before := processorTime(b)
			for b.Loop() {
				c, err := gamedata.Load(dir)
				if err != nil || len(c.Warnings) > 0 {
					b.Fatal(err, c.Warnings)
				}
				patched := 0
				for _, name := range c.PartNames() {
					if def, err := c.Part(name); err == nil && strings.Contains(name, "_part") && def.Mass > 1000 {
						patched++
					}
				}
				if patched < parts {
					b.Fatalf("%d of %d parts are patched", patched, parts)
				}
			}
			b.ReportMetric((processorTime(b)-before)/float64(b.N), "cpu-s/op")
		})
	}
}
