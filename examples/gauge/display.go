package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// Terminal control sequences. The panel fills the top four rows, and typing scrolls below it.
const (
	openPanel  = "\x1b[2J\x1b[6r\x1b[6H"
	closePanel = "\x1b7\x1b[r\x1b8"
	toPanel    = "\x1b7\x1b[H"
	endRow     = "\x1b[K\n"
	toTyping   = "\x1b8"
)

// display draws a panel on a terminal, and elsewhere prints a line for each state.
type display struct {
	out, log io.Writer
	panel    bool
}

func newDisplay(out, log io.Writer) *display {
	d := &display{out: out, log: log, panel: isTerminal(out)}
	if d.panel {
		_, _ = io.WriteString(out, openPanel)
	}
	return d
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	if runtime.GOOS == "windows" && os.Getenv("WT_SESSION")+os.Getenv("TERM_PROGRAM") == "" {
		return false // the old console would print the sequences as text
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (d *display) close() {
	if d.panel {
		_, _ = io.WriteString(d.out, closePanel)
	}
}

func (d *display) say(format string, args ...any) { _, _ = fmt.Fprintf(d.log, format+"\n", args...) }

func (d *display) show(s state) error {
	var cells []string
	for i, g := range gauges {
		text := strconv.FormatFloat(s[i], 'f', g.decimals, 64)
		for word, code := range g.positions {
			if s[i] == code {
				text = word
			}
		}
		if d.panel {
			cells = append(cells, fmt.Sprintf("%-8s %6s %-3s", g.name, text, g.unit))
		} else {
			cells = append(cells, g.name+"="+text)
		}
	}
	text := strings.Join(cells, " ") + "\n"
	if d.panel {
		text = toPanel
		for row := range 4 {
			text += strings.Join([]string{cells[row], cells[row+4], cells[row+8], cells[row+12]}, " ") + endRow
		}
		text += toTyping
	}
	_, err := io.WriteString(d.out, text)
	return err
}
