package record

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/cpu"
)

// Build says what made a recording. Two runs with equal Builds owe each other the same bits.
type Build struct {
	Program string // its version, for people
	// Binary is a hash of the program's file, or empty if that could not be read. A version would
	// not do: "go run" gives none, and it misses uncommitted changes and the compiler.
	Binary  string
	Machine string
}

func (b Build) String() string {
	return fmt.Sprintf("%s, build %s, on %s", b.Program, b.Binary, b.Machine)
}

// ThisBuild describes the running program.
var ThisBuild = sync.OnceValue(func() Build {
	b := Build{Program: "gantry", Binary: hashProgram(), Machine: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		b.Program += " " + info.Main.Version
	}
	// Go's math.Exp picks its code by the processor, and the two round differently.
	if runtime.GOARCH == "amd64" && !cpu.X86.HasFMA {
		b.Machine += " without FMA"
	}
	return b
})

func hashProgram() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	hash := xxhash.New()
	if _, err := io.Copy(hash, f); err != nil {
		return ""
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
