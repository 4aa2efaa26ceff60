package mcap

import (
	"fmt"
	"hash/crc32"
	"io"
)

// chunkSize is how many bytes of messages wait before they are written unasked.
const chunkSize = 512 << 10

// Writer writes an indexed file. All that has been flushed can be read even if Close never comes.
// After a failure it writes nothing more, and every method that returns an error returns that one.
type Writer struct {
	out    io.Writer
	err    error
	offset uint64 // of the end of pending
	crc    uint32 // of what has been written

	pending builder // whole records outside chunks
	chunk   builder
	span    span // of the chunk's messages
	streams []stream

	// The summary so far.
	schemas, channels, chunkIndex, metadataIndex builder
	chunks, metadata                             uint32
	whole                                        span
}

// stream is a channel's count of messages, and its index of the open chunk.
type stream struct {
	count uint64
	index builder
}

// span is the times of some messages.
type span struct{ count, first, last uint64 }

func (s *span) add(time uint64) {
	if s.count++; s.count == 1 {
		s.first = time
	}
	s.first, s.last = min(s.first, time), max(s.last, time)
}

// NewWriter begins a file. library names the program that writes it.
func NewWriter(out io.Writer, library string) *Writer {
	w := &Writer{out: out, pending: builder(Magic), offset: uint64(len(Magic))}
	w.add(opHeader, builder{}.str("").str(library))
	return w
}

// add queues a record, and returns where it starts and its whole length.
func (w *Writer) add(op byte, content builder) (start, length uint64) {
	start, length = w.offset, uint64(prefixSize+len(content))
	w.pending, w.offset = w.pending.record(op, content), start+length
	return start, length
}

// Metadata adds a metadata record.
func (w *Writer) Metadata(m Metadata) {
	start, length := w.add(opMetadata, builder{}.str(m.Name).stringMap(m.Values))
	w.metadataIndex = w.metadataIndex.record(opMetadataIndex, builder{}.u64(start).u64(length).str(m.Name))
	w.metadata++
}

// Channel adds a channel with a schema of its own, and returns its id. Ids count up from 1.
func (w *Writer) Channel(c Channel) uint16 {
	w.streams = append(w.streams, stream{})
	id := uint16(len(w.streams))
	schema := builder{}.u16(id).str(c.Schema.Name).str(c.Schema.Encoding).sized(c.Schema.Data)
	channel := builder{}.u16(id).u16(id).str(c.Topic).str(c.Encoding).stringMap(nil)
	w.add(opSchema, schema)
	w.add(opChannel, channel)
	w.schemas, w.channels = w.schemas.record(opSchema, schema), w.channels.record(opChannel, channel)
	return id
}

// Message adds a message to a channel that Channel returned. It keeps no reference to data.
func (w *Writer) Message(channel uint16, time uint64, data []byte) error {
	if w.err == nil && len(data) > MaxRecord-2*chunkSize {
		w.err = fmt.Errorf("a message of %d MiB is too large", len(data)>>20)
	}
	if w.err != nil {
		return w.err
	}
	s := &w.streams[channel-1]
	s.count++
	s.index = s.index.u64(time).u64(uint64(len(w.chunk)))
	w.chunk = append(w.chunk.prefix(opMessage, 2+4+8+8+len(data)).u16(channel).u32(uint32(s.count)).u64(time).u64(time), data...)
	w.span.add(time)
	w.whole.add(time)
	if len(w.chunk) >= chunkSize {
		return w.Flush()
	}
	return nil
}

// Flush ends the open chunk, and passes all that waits to the output in one write.
func (w *Writer) Flush() error {
	if len(w.chunk) > 0 {
		w.endChunk()
	}
	if w.err == nil && len(w.pending) > 0 {
		w.crc = crc32.Update(w.crc, crc32.IEEETable, w.pending)
		_, w.err = w.out.Write(w.pending)
	}
	w.pending = w.pending[:0]
	return w.err
}

func (w *Writer) endChunk() {
	size := uint64(len(w.chunk))
	head := builder{}.u64(w.span.first).u64(w.span.last).u64(size).u32(crc32.ChecksumIEEE(w.chunk)).str("").u64(size)
	start, length := w.offset, uint64(prefixSize+len(head))+size
	w.pending = append(append(w.pending.prefix(opChunk, len(head)+len(w.chunk)), head...), w.chunk...)
	w.offset += length

	var offsets builder
	for i := range w.streams {
		if s, id := &w.streams[i], uint16(i+1); len(s.index) > 0 {
			at, _ := w.add(opMessageIndex, builder{}.u16(id).sized(s.index))
			offsets, s.index = offsets.u16(id).u64(at), s.index[:0]
		}
	}
	w.chunkIndex = w.chunkIndex.record(opChunkIndex, builder{}.u64(w.span.first).u64(w.span.last).u64(start).u64(length).
		sized(offsets).u64(w.offset-start-length).str("").u64(size).u64(size))
	w.chunks++
	w.chunk, w.span = w.chunk[:0], span{}
}

// Close writes the summary and the footer. It does not close the output.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	w.add(opDataEnd, builder{}.u32(w.crc))
	var summary, offsets builder
	for _, group := range []builder{w.schemas, w.channels, w.statistics(), w.chunkIndex, w.metadataIndex} {
		if len(group) > 0 {
			offsets = offsets.record(opSummaryOffset, builder{group[0]}.u64(w.offset+uint64(len(summary))).u64(uint64(len(group))))
			summary = append(summary, group...)
		}
	}
	offsetsStart := w.offset + uint64(len(summary))
	summary = append(summary, offsets...).prefix(opFooter, footerSize).u64(w.offset).u64(offsetsStart)
	w.pending = append(append(w.pending, summary...).u32(crc32.ChecksumIEEE(summary)), Magic...)
	return w.Flush()
}

func (w *Writer) statistics() builder {
	var counts builder
	for i, s := range w.streams {
		counts = counts.u16(uint16(i + 1)).u64(s.count)
	}
	const attachments = 0
	return builder{}.record(opStatistics, builder{}.u64(w.whole.count).u16(uint16(len(w.streams))).u32(uint32(len(w.streams))).
		u32(attachments).u32(w.metadata).u32(w.chunks).u64(w.whole.first).u64(w.whole.last).sized(counts))
}
