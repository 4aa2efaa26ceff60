package mcap

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// Errors of a Reader. Those for damage wrap ErrDamaged, and say where it is.
var (
	ErrNotMCAP  = errors.New("this is not an MCAP file")
	ErrCutShort = errors.New("the file was cut short")
	ErrDamaged  = errors.New("the file is damaged")
)

// maxMetadata bounds the bytes of metadata that a reader keeps.
const maxMetadata = 1 << 20

// Reader reads a file from its start, so it needs no index. It checks every checksum.
type Reader struct {
	// Metadata holds the metadata records that have been passed so far.
	Metadata []Metadata

	file         io.ReaderAt
	in           *bufio.Reader
	size         int64
	start, end   int64  // of the record being read
	crc          uint32 // of the section so far
	summary      bool   // DataEnd has been passed
	record       []byte
	chunk        fields // what is left of the open chunk
	schemas      map[uint16]Schema
	channels     map[uint16]*Channel
	definitions  int // bytes
	metadataSize int
}

// NewReader reads the first size bytes of a file.
func NewReader(file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{
		file: file, size: size, in: bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 64<<10),
		schemas: map[uint16]Schema{0: {}}, channels: map[uint16]*Channel{},
	}
	if size < int64(len(Magic)) {
		return nil, ErrNotMCAP
	}
	magic, err := r.read(uint64(len(Magic)))
	switch {
	case err != nil:
		return nil, err
	case string(magic) == Magic:
		return r, nil
	case string(magic[:5]) == Magic[:5]:
		return nil, fmt.Errorf("this is a newer version of MCAP, or a copy made as text has changed it: it starts with %q", magic)
	}
	return nil, ErrNotMCAP
}

func (r *Reader) damaged(format string, args ...any) error {
	return fmt.Errorf("%w near byte %d: %s", ErrDamaged, r.start, fmt.Sprintf(format, args...))
}

// read returns the next n bytes, which last until the next call.
func (r *Reader) read(n uint64) ([]byte, error) {
	switch {
	case n > uint64(r.size-r.end) && r.closed():
		return nil, r.damaged("a record runs past the end")
	case n > MaxRecord:
		return nil, r.damaged("a record is over the limit of %d MiB", MaxRecord>>20)
	case n > uint64(r.size-r.end):
		return nil, ErrCutShort
	}
	r.record = slices.Grow(r.record[:0], int(n))[:n]
	if _, err := io.ReadFull(r.in, r.record); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, r.damaged("it has shrunk since it was opened")
	} else if err != nil {
		return nil, err
	}
	r.end += int64(n)
	r.crc = crc32.Update(r.crc, crc32.IEEETable, r.record)
	return r.record, nil
}

// closed reports whether the file ends as a whole one does, which tells a wrong length from a cut.
func (r *Reader) closed() bool {
	tail := make([]byte, len(Magic))
	n, _ := r.file.ReadAt(tail, r.size-int64(len(tail)))
	return r.size > int64(len(Magic)) && string(tail[:n]) == Magic
}

// Next returns the next message in the file's order; its Data lasts until the next call. After the
// last one it returns io.EOF, or ErrCutShort if the file was never closed. Any error ends the reading.
func (r *Reader) Next() (m Message, err error) {
	for m.Channel == nil && err == nil {
		if len(r.chunk.rest) == 0 {
			m, err = r.nextInFile()
			continue
		}
		op := byte(r.chunk.uint(1))
		content := r.chunk.take(r.chunk.uint(8))
		if r.chunk.short {
			return m, r.damaged("a record runs past the end of its chunk")
		}
		m, err = r.data(op, content)
	}
	return m, err
}

// nextInFile reads one record outside the chunks. The message is zero unless the record is one.
func (r *Reader) nextInFile() (m Message, err error) {
	r.start = r.end
	before := r.crc
	prefix, err := r.read(prefixSize)
	if err != nil {
		return m, err
	}
	f := fields{rest: prefix}
	op, length := byte(f.uint(1)), f.uint(8)
	if first := r.start == int64(len(Magic)); op == 0 || first != (op == opHeader) {
		return m, r.damaged("a record of type %#02x cannot be here", op)
	}
	if op == opFooter {
		return m, r.footer(length)
	}
	if f.rest, err = r.read(length); err != nil || r.summary {
		return m, err
	}
	switch op {
	case opChunk:
		return m, r.openChunk(&f)
	case opDataEnd:
		r.summary, r.crc = true, 0
		return m, r.check("the data", &f, before)
	}
	return r.data(op, f.rest)
}

// check compares a checksum field, in which 0 means that there is none.
func (r *Reader) check(what string, f *fields, want uint32) error {
	if crc := uint32(f.uint(4)); f.short || crc != 0 && crc != want {
		return r.damaged("the checksum of %s is wrong", what)
	}
	return nil
}

func (r *Reader) openChunk(f *fields) error {
	f.take(8 + 8) // the span of times
	size, crc, compression := f.uint(8), fields{rest: f.take(4)}, f.str()
	records := f.take(f.uint(8))
	switch {
	case f.short || compression == "" && size != uint64(len(records)):
		return r.damaged("a chunk has the wrong length")
	case compression != "":
		return fmt.Errorf("its chunks are compressed with %.20q; write it again without compression", compression)
	}
	r.chunk = fields{rest: records}
	return r.check("a chunk", &crc, crc32.ChecksumIEEE(records))
}

func (r *Reader) footer(length uint64) error {
	if length != footerSize || !r.summary {
		return r.damaged("the footer is not valid, or no end of the data came before it")
	}
	if _, err := r.read(footerSize - 4); err != nil {
		return err
	}
	want := r.crc
	rest, err := r.read(uint64(4 + len(Magic)))
	if err != nil {
		return err
	}
	f := fields{rest: rest}
	if err := r.check("the summary", &f, want); err != nil {
		return err
	}
	if string(f.rest) != Magic || r.end != r.size {
		return r.damaged("the footer is not at the end")
	}
	return io.EOF
}

// data takes in a record of the data section. As the spec asks, it ignores unknown records and fields.
func (r *Reader) data(op byte, content []byte) (m Message, err error) {
	f, known := fields{rest: content}, true
	switch op {
	case opSchema:
		id := uint16(f.uint(2))
		if _, repeat := r.schemas[id]; !repeat {
			r.schemas[id] = Schema{Name: f.str(), Encoding: f.str(), Data: bytes.Clone(f.sized())}
			r.definitions += len(content)
		}
	case opChannel:
		if id := uint16(f.uint(2)); r.channels[id] == nil {
			c := new(Channel)
			c.Schema, known = r.schemas[uint16(f.uint(2))]
			c.Topic, c.Encoding = f.str(), f.str()
			r.channels[id] = c
			r.definitions += len(content)
		}
	case opMetadata:
		if r.metadataSize += len(content); r.metadataSize <= maxMetadata {
			r.Metadata = append(r.Metadata, Metadata{Name: f.str(), Values: f.stringMap()})
		}
	case opMessage:
		m.Channel, known = r.channels[uint16(f.uint(2))]
		f.take(4) // the sequence number
		m.Time = f.uint(8)
		f.take(8) // the publish time
		m.Data = f.rest
	}
	switch {
	case f.short:
		return Message{}, r.damaged("a record of type %#02x is too short", op)
	case !known:
		return Message{}, r.damaged("a record names a channel or schema that has not been defined")
	case r.definitions > maxDefinitions || r.metadataSize > maxMetadata:
		return Message{}, fmt.Errorf("it is over the limit of %d MiB of schemas or %d MiB of metadata", maxDefinitions>>20, maxMetadata>>20)
	}
	return m, nil
}
