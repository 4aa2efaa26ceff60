// Package editor keeps drafts: crafts that are being edited. A draft is a blueprint and its history;
// every edit makes a new blueprint, and is refused unless that builds. Nothing here touches a world.
//
// Lengths are in metres and angles in degrees, in the craft's frame: x to the nose, y right, z to the belly.
package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The limits on drafts. docs/http.md lists them: change both together.
const (
	MaxDrafts = 16
	MaxParts  = 2000     // in one draft
	MaxFile   = 16 << 20 // bytes in an uploaded craft

	maxUndo    = 100   // edits
	maxHistory = 50000 // parts, over all the versions that one draft keeps
	maxName    = 128   // bytes
)

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrFull     = fmt.Errorf("there are already %d drafts; save one and discard it", MaxDrafts)
)

// Editor holds the drafts. Its methods are safe for use from any goroutine: they take turns, and give up
// waiting when their context ends.
type Editor struct {
	turn    chan struct{}
	catalog *gamedata.Catalog
	home    *body.Body
	stock   []Stock
	drafts  []*draft
	last    int // the newest draft's number
}

// New returns an editor with no drafts. Nothing else may use the catalogue while one of its
// methods runs. Without a catalogue, as in a replay, it loads the built-in content when first used.
func New(catalog *gamedata.Catalog) *Editor {
	return &Editor{turn: make(chan struct{}, 1), catalog: catalog}
}

// inTurn runs work while no other method does.
func inTurn[T any](ctx context.Context, e *Editor, work func() (T, error)) (none T, err error) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
		if e.catalog == nil {
			if e.catalog, err = gamedata.Load(); err != nil {
				return none, err
			}
		}
		return work()
	case <-ctx.Done():
		return none, fmt.Errorf("the editor is busy: %w", ctx.Err())
	}
}

func onDraft[T any](ctx context.Context, e *Editor, id string, work func(*draft) (T, error)) (T, error) {
	return inTurn(ctx, e, func() (none T, _ error) {
		i := slices.IndexFunc(e.drafts, func(d *draft) bool { return d.id == id })
		if i < 0 {
			return none, fmt.Errorf("draft %q: %w; drafts last until they are discarded or Gantry stops", id, ErrNotFound)
		}
		return work(e.drafts[i])
	})
}

// Source is what a draft starts from: exactly one of these.
type Source struct {
	Part   string // the first part of a new craft
	Craft  string // one of the catalogue's; never a file
	Vessel *inspect.Copy
	File   []byte // a craft in either format
}

// Open makes a draft.
func (e *Editor) Open(ctx context.Context, from Source) (*Sheet, error) {
	return inTurn(ctx, e, func() (*Sheet, error) {
		if len(e.drafts) >= MaxDrafts {
			return nil, ErrFull
		}
		if e.home == nil {
			system, err := e.catalog.System("")
			if err != nil {
				return nil, err
			}
			e.home = system.Home
		}
		d := &draft{id: strconv.Itoa(e.last + 1), catalog: e.catalog.Share(), home: e.home}
		b, err := d.load(from)
		if err == nil {
			err = d.commit(b)
		}
		if err != nil {
			return nil, err
		}
		e.last, e.drafts = e.last+1, append(e.drafts, d)
		return d.sheet, nil
	})
}

// Entry names a draft.
type Entry struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Parts    int    `json:"parts"`
	Revision int    `json:"revision"`
}

// Drafts lists the drafts, oldest first.
func (e *Editor) Drafts(ctx context.Context) ([]Entry, error) {
	return inTurn(ctx, e, func() ([]Entry, error) {
		list := []Entry{}
		for _, d := range e.drafts {
			list = append(list, Entry{d.id, d.sheet.Name, len(d.sheet.Parts), d.revision})
		}
		return list, nil
	})
}

// Sheet returns a draft's drawing and figures. The caller must not change them.
func (e *Editor) Sheet(ctx context.Context, id string) (*Sheet, error) {
	return onDraft(ctx, e, id, func(d *draft) (*Sheet, error) { return d.sheet, nil })
}

// Apply makes one edit, or refuses it and leaves the draft as it was.
func (e *Editor) Apply(ctx context.Context, id string, edit *Edit) (*Sheet, error) {
	return onDraft(ctx, e, id, func(d *draft) (*Sheet, error) {
		if err := d.apply(edit); err != nil {
			return nil, err
		}
		return d.sheet, nil
	})
}

// Menu returns the tanks and settings of a draft's part.
func (e *Editor) Menu(ctx context.Context, id, partID string) (*inspect.Menu, error) {
	return onDraft(ctx, e, id, func(d *draft) (*inspect.Menu, error) {
		b := d.blueprint()
		i := slices.IndexFunc(b.Parts, func(p part.Placement) bool { return p.ID == partID })
		if i < 0 {
			return nil, fmt.Errorf("part %q: %w", partID, ErrNotFound)
		}
		p, err := alone(b.Parts[i])
		if err != nil {
			return nil, err
		}
		defer p.Assembly.Close()
		return inspect.OpenForEditing(p), nil
	})
}

// File is a saved craft.
type File struct {
	Name string // the craft's
	Text []byte
}

// Save writes a draft as a craft file.
func (e *Editor) Save(ctx context.Context, id string) (File, error) {
	return onDraft(ctx, e, id, func(d *draft) (File, error) {
		root, err := d.catalog.WriteCraft(d.blueprint())
		if err != nil {
			return File{}, err
		}
		return File{d.blueprint().Name, root.Append(nil)}, nil
	})
}

// Discard forgets a draft.
func (e *Editor) Discard(ctx context.Context, id string) error {
	_, err := onDraft(ctx, e, id, func(gone *draft) (any, error) {
		e.drafts = slices.DeleteFunc(e.drafts, func(d *draft) bool { return d == gone })
		return nil, nil
	})
	return err
}
