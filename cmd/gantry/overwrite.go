package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// headSize is how many bytes of a file are read to tell its kind.
const headSize = 64 << 10

// spareFlights refuses to let a flag write over a save or a recording, whole or damaged.
// A path that cannot be read is left for the write to report.
func spareFlights(flag, path string) error {
	// Reading a pipe could wait for ever. Windows calls some ordinary files irregular.
	if info, err := os.Stat(path); path == "-" || err != nil || info.Mode().Type()&^fs.ModeIrregular != 0 {
		return nil
	}
	if kind := flightKind(path); kind != "" {
		return fmt.Errorf("%s would overwrite the %s %s; move it away, or choose another name", flag, kind, path)
	}
	return nil
}

func flightKind(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	head, _ := io.ReadAll(io.LimitReader(f, headSize))
	if bytes.HasPrefix(head, []byte(mcap.Magic)) {
		return "recording"
	}
	if root, _, err := cfg.Parse(path, head); err == nil && save.Is(root) {
		return "save"
	}
	return ""
}
