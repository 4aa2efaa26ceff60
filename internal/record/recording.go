package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// Recording is a file that has been read through and found sound.
type Recording struct {
	io.Closer
	Build    Build
	Length   float64 // simulated seconds
	CutShort bool    // it was never closed, or is still being written
	// Inexact is why this build cannot fly it again bit for bit, or nil if it can.
	Inexact error

	name string
	data io.ReaderAt
	size int64 // when it was opened, so that every pass ends at the same place
}

// stepsPerLook is how many steps pass between looks at the outside world.
const stepsPerLook = 4096

// Open reads a recording to its end, flying it against its digests. So damage is found before
// anything plays, and a replay is exact wherever it can be, whatever build made it. progress is told
// the seconds that have been checked, now and then.
func Open(ctx context.Context, path string, progress func(seconds float64)) (*Recording, error) {
	r, err := openFile(path)
	if err != nil {
		return nil, err
	}
	if err := r.verify(ctx, progress); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Recording) verify(ctx context.Context, progress func(float64)) error {
	p, err := r.player(verifying)
	for step := 0; err == nil; step++ {
		if _, err = p.Advance(); step%stepsPerLook == 0 && err == nil {
			progress(p.Elapsed())
			err = ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	r.Length, r.CutShort, r.Inexact = p.Elapsed(), p.cutShort, p.inexact
	return nil
}

// SameBuild reports whether this very program made the recording, on a machine of this kind.
func (r *Recording) SameBuild() bool { return r.Build.Binary != "" && r.Build == ThisBuild() }

// Play starts from the beginning: flying if that is exact, and otherwise from the stored signals.
func (r *Recording) Play() (*Player, error) {
	if r.Inexact != nil {
		return r.player(storedOnly)
	}
	return r.player(exact)
}

// PlayLive is Play for a host, which needs a world. Beside stored signals, that is flown as nearly as it can be.
func (r *Recording) PlayLive() (*Player, error) {
	if r.Inexact == nil {
		return r.player(exact)
	}
	p, err := r.player(storedAndFlown)
	if err == nil && p.World == nil {
		return nil, fmt.Errorf("%s: it cannot be served, since %w; its stored signals play without --serve", r.name, p.inexact)
	}
	return p, err
}

var (
	errNotOurs = errors.New("this is not a Gantry recording")
	errNoStart = errors.New("this recording was cut short before its start was written")
)

// identify reads the metadata, which comes before the first message.
func (r *Recording) identify(records []mcap.Metadata) error {
	for _, m := range records {
		if m.Name != metadataName {
			continue
		}
		switch version, err := strconv.Atoi(m.Values["version"]); {
		case err != nil || version < 1:
			return fmt.Errorf("%w: its version is %.20q", mcap.ErrDamaged, m.Values["version"])
		case version > Version:
			return fmt.Errorf("this recording has version %d, and this Gantry reads up to %d; get a newer Gantry", version, Version)
		}
		r.Build = Build{m.Values["program"], m.Values["binary"], m.Values["machine"]}
		return nil
	}
	return errNotOurs
}
