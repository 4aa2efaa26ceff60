// Package sandbox runs plug-ins: part modules compiled to WebAssembly. docs/plugin-abi.md is its contract.
//
// Each rack, and so each world, has an instance of its own. After every call the modules' fields are
// copied out, so that signals and saves never call into it: what a plug-in does, and the step at
// which it runs out of fuel, follow from the world's start and commands alone.
package sandbox

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gantry-sim/gantry/internal/sandbox/folder"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// ABI is the newest version of the contract that this build runs.
const ABI = 1

// The limits on a plug-in. Work is in steps: see package meter.
const (
	maxCode   = 32 << 20 // bytes
	maxMemory = 64 << 20

	workPerTick   = 2_000_000 // and the same for each hook outside the tick
	workPerModule = 20_000    // more, each tick
	// What is not used adds up to this, since a collector does its work in bursts.
	workReserve = 200_000_000

	maxText    = 4096    // bytes of a field or a name
	maxMessage = 1 << 20 // of a manifest, or of what OnSave adds
	maxLine    = 300     // of a line in the log
	maxSent    = 256     // events that one call may lead to
)

// onFirstUse spares every start the megabytes that a counted run of any alphabet's letters compiles to.
func onFirstUse(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// validName matches the names of plug-ins, which are also those of their folders.
var validName = onFirstUse(`^[\p{L}\p{N}_]([\p{L}\p{N}_.-]{0,62}[\p{L}\p{N}_])?$`)

// Plugin is a compiled plug-in. It is safe for use from any goroutine.
type Plugin struct {
	Name string
	Path string // empty if a save carried it
	// Disk is its folder, or nil if a save carried it. It may be replaced until a part uses the plug-in.
	Disk *folder.Disk
	// Warn, if set, hears of faults that may not touch the flight, such as one in OnSave.
	Warn func(message string)

	program *program
	carried *folder.Files
}

// Load reads a .wasm file, and the folder PluginData/NAME beside it.
func Load(path string) (*Plugin, error) {
	p := &Plugin{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Path: path}
	if !validName().MatchString(p.Name) {
		return nil, fmt.Errorf("%s: a plug-in's name may have up to 64 letters, digits, _, - and dots; rename the file", path)
	}
	code, err := readCode(path)
	if err == nil {
		p.program, err = programOf(code, true)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.Disk, err = folder.Open(filepath.Dir(path), p.Name)
	return p, err
}

func readCode(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxCode) {
		return nil, fmt.Errorf("a plug-in must be a plain file of up to %d MB", maxCode>>20)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxCode))
}

// Digest identifies its code.
func (p *Plugin) Digest() string { return p.program.digest }

// Types returns its modules.
func (p *Plugin) Types() part.Types {
	types := part.Types{}
	for _, k := range p.program.kinds {
		types[k.Name] = func() part.Module { return newModule(p, k) }
	}
	return types
}

func (p *Plugin) files() *folder.Files {
	if p.Disk != nil {
		return p.Disk.Files()
	}
	return p.carried.Clone()
}
