// Package journal keeps a sweep's rows as they come, so that it can go on after it is cut short.
//
// A journal is lines of JSON. The first says which sweep it is, and each of the others is a row:
//
//	{"gantrySweep":1,"build":"…","inputs":"…","plan":{…}}
//	{"crc":CRC-32 of the row's text,"row":{…}}
//
// It is only ever added to. A row that is torn or damaged is passed over, and its run is flown again.
package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sweep"
)

// Version is the newest format that this build reads, and the one that it writes.
const Version = 1

// maxLine is in bytes. It is room for the longest plan that a command line can hold.
const maxLine = 16 << 20

const magic = `{"gantrySweep":`

// ErrBusy is the error for a journal that another sweep has open.
var ErrBusy = errors.New("another sweep is writing to it")

// Header says which sweep a journal is of. How many runs it has is no part of that.
type Header struct {
	Version int        `json:"gantrySweep"`
	Build   string     `json:"build"`
	Inputs  string     `json:"inputs"` // SHA-256 of the kit and the script's files
	Plan    sweep.Plan `json:"plan"`
}

// NewHeader describes a sweep that a build flies.
func NewHeader(in *sweep.Inputs, build string) Header {
	hash := sha256.New()
	for _, f := range append([]sweep.File{{Data: in.Kit}}, in.Files...) {
		fmt.Fprintf(hash, "%q %d\n", f.Path, len(f.Data))
		hash.Write(f.Data)
	}
	return Header{Version, build, fmt.Sprintf("%x", hash.Sum(nil)), in.Plan}
}

// ID is a short name that differs between any two sweeps.
func (h *Header) ID() string {
	sum := sha256.Sum256(encode(h))
	return fmt.Sprintf("%x", sum[:12])
}

func encode(v any) []byte {
	text, _ := json.Marshal(v) // it has only text and finite numbers
	return text
}

// differs says how another sweep is not this one, or is empty.
func (h *Header) differs(old *Header) string {
	var now, then map[string]json.RawMessage
	_, _ = json.Unmarshal(encode(h.Plan), &now), json.Unmarshal(encode(old.Plan), &then)
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if !bytes.Equal(now[key], then[key]) {
			return fmt.Sprintf("its %q was %.200s", key, then[key])
		}
	}
	switch {
	case h.Build != old.Build:
		return fmt.Sprintf("it was flown by %.200s, whose results may differ", old.Build)
	case h.Inputs != old.Inputs:
		return "the scenario, a craft, a part or a script has changed"
	}
	return ""
}

type entry struct {
	CRC uint32          `json:"crc"`
	Row json.RawMessage `json:"row"`
}

// Journal is an open file. It is for one goroutine at a time. A nil one keeps nothing.
type Journal struct {
	Path string
	file *os.File
}

// Open begins a journal, or goes on with one and gives keep its rows. With fresh, it empties a journal of any sweep.
// It never changes a file that is not a journal.
func Open(path string, h Header, fresh bool, keep func(sweep.Row)) (*Journal, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().Type()&^fs.ModeIrregular != 0 {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	j := &Journal{Path: path, file: f}
	if err := j.begin(&h, fresh, keep); err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return j, nil
}

func (j *Journal) begin(h *Header, fresh bool, keep func(sweep.Row)) error {
	if record.LockedByAnother(j.file) {
		return ErrBusy
	}
	lines := bufio.NewScanner(j.file)
	lines.Buffer(nil, maxLine)
	lines.Scan()
	first := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
	if err := lines.Err(); err != nil || len(first) > 0 && !bytes.HasPrefix(first, []byte(magic)) {
		return errors.New("this is not a sweep's journal, so it is left alone; name another file")
	}
	torn := !json.Valid(first)
	if torn && lines.Scan() && (!fresh || len(first) == 0) {
		return errors.New("its first line is damaged or missing, so it is left alone; name another file")
	}
	if torn || fresh {
		_, err := j.file.Seek(0, io.SeekStart)
		if err = cmp.Or(err, j.file.Truncate(0)); err != nil {
			return err
		}
		return j.write(encode(h))
	}
	if err := h.check(first); err != nil {
		return err
	}
	for lines.Scan() {
		if row, ok := decodeRow(lines.Bytes()); ok {
			keep(row)
		}
	}
	return cmp.Or(lines.Err(), j.endLine())
}

func (h *Header) check(line []byte) error {
	var old Header
	err := json.Unmarshal(line, &old)
	if old.Version > Version { // first, since a later format may be laid out otherwise
		return fmt.Errorf("this journal has version %d, and this Gantry reads up to %d; get a newer Gantry", old.Version, Version)
	}
	if err != nil {
		return fmt.Errorf("its first line is damaged (%w); add --fresh to begin again", err)
	}
	if why := h.differs(&old); why != "" {
		return fmt.Errorf("this is the journal of another sweep: %s; name another file, or add --fresh to begin it again", why)
	}
	return nil
}

func decodeRow(line []byte) (row sweep.Row, ok bool) {
	var e entry
	ok = json.Unmarshal(line, &e) == nil && crc32.ChecksumIEEE(e.Row) == e.CRC && json.Unmarshal(e.Row, &row) == nil
	return row, ok
}

// endLine keeps a torn row from taking the next one with it.
func (j *Journal) endLine() error {
	last := []byte{0}
	if _, err := j.file.Seek(-1, io.SeekEnd); err != nil {
		return err
	}
	if _, err := j.file.Read(last); err != nil || last[0] == '\n' {
		return err
	}
	return j.write(nil)
}

func (j *Journal) write(line []byte) error {
	_, err := j.file.Write(append(line, '\n'))
	return err
}

// Add writes a row at once, so that it outlives the process however that ends.
func (j *Journal) Add(row sweep.Row) error {
	if j == nil {
		return nil
	}
	text := encode(row)
	return j.write(fmt.Appendf(nil, `{"crc":%d,"row":%s}`, crc32.ChecksumIEEE(text), text))
}

// Close ends the writing.
func (j *Journal) Close() error {
	if j == nil {
		return nil
	}
	return errors.Join(j.file.Sync(), j.file.Close())
}
