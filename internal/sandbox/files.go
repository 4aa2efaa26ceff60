package sandbox

import (
	"errors"
	"strings"

	"github.com/gantry-sim/gantry/internal/sandbox/folder"
)

// The host functions for a plug-in's folder.

const (
	fileCost = 2000 // steps
	xmlCost  = 20   // steps a byte
)

var errReadOnly = errors.New("files cannot be changed in OnSave, or before a module is loaded")

// files returns what the present call may read. While the code is initialised, that is nothing.
func (g *guest) files() *folder.Files {
	g.charge(fileCost)
	switch {
	case g.runner == nil:
		return new(folder.Files)
	case g.stage == looking: // even the parsed settings must stay as they are, since parsing costs fuel
		g.charge(100 * fileCost)
		return g.runner.files.Clone()
	}
	return g.runner.files
}

func file(g *guest, s []uint64) {
	const read, write, add, remove, list = 0, 1, 2, 3, 4
	files, name := g.files(), g.text(s[1], s[2])
	var err error
	switch what := uint32(s[0]); {
	case what == read:
		g.input, err = files.Read(name)
	case what == list:
		g.charge(100 * fileCost)
		g.input = []byte(strings.Join(files.Names(), "\x00"))
	case g.stage == looking:
		err = errReadOnly
	case what == write:
		g.charge(10 * fileCost)
		err = files.Write(name, g.bytes(s[3], s[4]))
	case what == add:
		err = files.Append(name, g.bytes(s[3], s[4]))
	case what == remove:
		g.charge(10 * fileCost)
		err = files.Remove(name)
	default:
		g.failf("it asked for the file operation %d, which this Gantry does not have", what)
	}
	if err != nil {
		g.charge(10 * fileCost)
	}
	s[0] = g.status(err)
}

func setting(g *guest, s []uint64) {
	files := g.files()
	g.charge(xmlCost * files.Unparsed())
	text, err := files.Setting(g.text(s[0], s[1]))
	g.charge(xmlCost * len(text))
	g.input = []byte(text)
	s[0] = g.status(err)
}

func setSetting(g *guest, s []uint64) {
	files, err := g.files(), errReadOnly
	if g.stage != looking {
		data, _ := files.Read(folder.SettingsFile) // then it costs nothing
		g.charge(10*fileCost + 2*xmlCost*len(data))
		err = files.SetSetting(g.text(s[0], s[1]), g.text(s[2], s[3]), g.text(s[4], s[5]))
	}
	s[0] = g.status(err)
}
