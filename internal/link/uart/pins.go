package uart

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/suggest"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const (
	pinFile = "eu07_input-uart.ini"

	maxBindings = 1024
	maxProblems = 20 // that are told
)

// binding is one line of the pin file. A command is nil if the line's was unknown.
type binding struct {
	pin            int
	impulse        bool // the command is pressed while the pin is set; otherwise each change presses one
	ifSet, ifClear *desk.Command
}

// pins is what a desk's switches mean.
type pins struct {
	file        string
	bindings    []binding
	unsimulated []string // their commands that do nothing in Gantry
	problems    []string // the lines that were skipped, up to maxProblems
	skipped     int
}

// findPins reads the file that uart.pins names, or else the first in MaSzyna's usual places.
func findPins(s *settings.Settings) (pins, error) {
	if s.Get(keyPins) != "" {
		p, err := readPins(s.Path(keyPins))
		if err != nil {
			err = fmt.Errorf("%s: %s: %w", s.Where(keyPins), keyPins, err)
		}
		return p, err
	}
	dirs := slices.Compact([]string{s.Dir(), ".", maszynaDir()})
	for _, dir := range dirs {
		if p, err := readPins(filepath.Join(dir, pinFile)); !errors.Is(err, fs.ErrNotExist) {
			return p, err
		}
	}
	return pins{problems: []string{fmt.Sprintf(
		"the desk's switches will do nothing: %s is not beside the settings, in the working folder or in %s", pinFile, maszynaDir())}}, nil
}

// maszynaDir is where MaSzyna keeps a user's files.
func maszynaDir() string {
	dir, _ := os.UserConfigDir()
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "linux" {
		dir = filepath.Join(home, ".config") // whatever XDG_CONFIG_HOME says
	}
	return filepath.Join(dir, "MaSzyna")
}

func readPins(file string) (pins, error) {
	lines, err := settings.Lines(file)
	if err != nil {
		return pins{}, err
	}
	return parsePins(file, lines)
}

// parsePins goes on past a bad line, as MaSzyna does.
func parsePins(file string, lines []string) (pins, error) {
	p := pins{file: file}
	for i, line := range lines {
		words := strings.Fields(strings.ToLower(line))
		if len(words) == 0 {
			continue
		}
		if len(p.bindings) == maxBindings {
			return pins{}, fmt.Errorf("%s:%d: over the limit of %d lines that bind a pin", file, i+1, maxBindings)
		}
		if err := p.add(words); err != nil {
			if p.skipped++; p.skipped <= maxProblems {
				p.problems = append(p.problems, fmt.Sprintf("%s:%d: %v; skipped", file, i+1, err))
			}
		}
	}
	if p.skipped > maxProblems {
		p.problems = append(p.problems, fmt.Sprintf("%s: and %d more", file, p.skipped-maxProblems))
	}
	return p, nil
}

func (p *pins) add(words []string) error {
	pin, err := strconv.Atoi(words[0])
	if err != nil || pin < 0 || pin >= wire.Pins {
		return fmt.Errorf("a line starts with a pin from 0 to %d, not %.40q", wire.Pins-1, words[0])
	}
	b := binding{pin: pin}
	switch words = append(words, "", ""); {
	case words[1] == "toggle" && words[2] != "":
		var other error
		b.ifSet, err = p.command(words[2])
		if b.ifClear, other = p.command(words[3]); err == nil {
			err = other
		}
	case words[1] == "impulse", words[1] == "value":
		b.ifSet, err = p.command(words[2])
		b.ifClear, b.impulse = b.ifSet, words[1] == "impulse"
	default:
		return errors.New("write PIN impulse COMMAND, PIN toggle IF_SET IF_CLEAR, or PIN value COMMAND")
	}
	if b.ifSet != nil || b.ifClear != nil {
		p.bindings = append(p.bindings, b)
	}
	return err
}

func (p *pins) command(name string) (*desk.Command, error) {
	c := desk.Commands[name]
	switch {
	case name == "":
		return nil, errors.New("a command is missing")
	case c == nil && p.skipped >= maxProblems:
		return nil, errors.New("unknown command") // it will not be told, so needs no hint
	case c == nil:
		return nil, fmt.Errorf("unknown command %.60q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(desk.Commands))))
	case !c.Simulated() && !slices.Contains(p.unsimulated, name):
		p.unsimulated = append(p.unsimulated, name)
	}
	return c, nil
}
