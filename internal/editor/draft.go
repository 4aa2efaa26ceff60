package editor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// draft is one craft and its history. A version, once kept, never changes, so versions share their nodes.
type draft struct {
	id       string
	catalog  *gamedata.Catalog // its own, since an uploaded file may bring parts
	home     *body.Body
	warnings []string // about the file that it came from

	versions []*part.Blueprint // each lists parents before their children
	now      int
	sheet    *Sheet
	revision int // counts the sheets, so unlike now it never goes back
}

// maxWarnings is how many faults in an uploaded file are told.
const maxWarnings = 5

func (d *draft) blueprint() *part.Blueprint { return d.versions[d.now] }

func (d *draft) load(from Source) (*part.Blueprint, error) {
	switch {
	case from.Part != "":
		def, err := d.catalog.Part(from.Part)
		if err != nil {
			return nil, err
		}
		root := def.Fit(part.Placement{ID: stemOf(def), Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Stage: -1})
		if def.Stages {
			root.Stage = 0
		}
		return &part.Blueprint{Name: "Untitled", Parts: []part.Placement{root}}, nil
	case from.Craft != "":
		return d.catalog.NamedCraft(from.Craft)
	case from.Vessel != nil:
		return d.copyOf(from.Vessel)
	}
	b, warnings, err := d.catalog.ParseCraft("upload", from.File, MaxParts)
	for _, w := range warnings[:min(len(warnings), maxWarnings)] {
		d.warnings = append(d.warnings, w.String())
	}
	return b, err
}

// commit makes b the newest version, if it builds.
func (d *draft) commit(b *part.Blueprint) error {
	if len(b.Parts) > MaxParts {
		return errTooMany
	}
	b = gamedata.Tidy(b)
	sheet, err := d.survey(b)
	if err != nil {
		return err
	}
	if d.versions != nil {
		d.versions = slices.Delete(d.versions, d.now+1, len(d.versions))
	}
	d.versions = append(d.versions, b)
	total := 0
	for _, v := range d.versions {
		total += len(v.Parts)
	}
	for len(d.versions) > maxUndo+1 || total > maxHistory {
		total -= len(d.versions[0].Parts)
		d.versions = slices.Delete(d.versions, 0, 1)
	}
	d.show(len(d.versions)-1, sheet)
	return nil
}

var errTooMany = fmt.Errorf("a draft may have %d parts", MaxParts)

// travel goes back or forward in the history.
func (d *draft) travel(by int) error {
	to := d.now + by
	if to < 0 {
		return errors.New("there is nothing to undo")
	} else if to >= len(d.versions) {
		return errors.New("there is nothing to redo")
	}
	sheet, err := d.survey(d.versions[to])
	if err == nil {
		d.show(to, sheet)
	}
	return err
}

func (d *draft) show(version int, sheet *Sheet) {
	d.now, d.sheet, d.revision = version, sheet, d.revision+1
	sheet.Revision = d.revision
	sheet.Undo, sheet.Redo = version, len(d.versions)-1-version
}
