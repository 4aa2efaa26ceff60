package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// ErrNotOurs is the error for a file that is no recording of an arena.
var ErrNotOurs = errors.New("this is not a recording of an arena")

// File is an open recording.
type File struct {
	Setup Setup
	Build record.Build
	io.Closer

	name string
	data io.ReaderAt
	size int64
}

// Open reads a recording's setup. It refuses a pipe without opening it, since that could wait for ever.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode().Type()&^fs.ModeIrregular != 0 { // Windows calls some ordinary files irregular
		return nil, errors.Join(ErrNotOurs, err)
	}
	data, err := os.Open(path)
	if err != nil {
		return nil, errors.Join(ErrNotOurs, err)
	}
	f := &File{Closer: data, name: path, data: data, size: info.Size()}
	if err := f.readSetup(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), data.Close())
	}
	return f, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", mcap.ErrDamaged, fmt.Sprintf(format, args...))
}

// begin returns a reader that has passed the setup, and that message.
func (f *File) begin() (*mcap.Reader, []byte, error) {
	r, err := mcap.NewReader(f.data, f.size)
	if err != nil {
		return nil, nil, ErrNotOurs
	}
	m, err := r.Next()
	i := slices.IndexFunc(r.Metadata, func(m mcap.Metadata) bool { return m.Name == metadataName })
	if i < 0 {
		return nil, nil, ErrNotOurs
	}
	facts := r.Metadata[i].Values
	f.Build = record.Build{Program: facts["program"], Binary: facts["binary"], Machine: facts["machine"]}
	switch version, bad := strconv.Atoi(facts["version"]); {
	case bad != nil || version < 1:
		return nil, nil, damaged("its version is %.20q", facts["version"])
	case version > Version:
		return nil, nil, fmt.Errorf("this recording has version %d, and this Gantry reads up to %d; get a newer Gantry", version, Version)
	case errors.Is(err, io.EOF) || errors.Is(err, mcap.ErrCutShort):
		return nil, nil, errors.New("this recording was cut short before its start was written")
	case err != nil:
		return nil, nil, err
	case m.Channel.Topic != topicSetup:
		return nil, nil, damaged("it does not begin with its setup")
	}
	return r, m.Data, nil
}

func (f *File) readSetup() error {
	_, data, err := f.begin()
	if err != nil {
		return err
	}
	var m setupMessage
	if err := json.Unmarshal(data, &m); err != nil || m.Tick < 0 || m.Tick > maxTick {
		return damaged("its setup cannot be read")
	}
	f.Setup = Setup{Ship: m.Ship, Seed: m.Seed, Tick: m.Tick}
	for _, line := range m.Scores {
		f.Setup.Standings = append(f.Setup.Standings, line.standing())
	}
	f.Setup.Map, err = chart.Parse("its map", []byte(m.Map))
	return err
}

// SameBuild reports whether this very program made the recording, and so owes it the same bytes.
func (f *File) SameBuild() bool { return f.Build == record.ThisBuild() && f.Build.Binary != "" }
