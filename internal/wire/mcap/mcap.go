// Package mcap reads and writes the part of MCAP (https://mcap.dev/spec) that recordings need:
// schemas, channels, messages and metadata, in chunks that are not compressed.
//
//	file    magic, Header, data section, DataEnd, summary, summary offsets, Footer, magic
//	record  opcode u8, length u64, content
//	string  length u32, UTF-8
//	map     length in bytes u32, then keys and values in turn
//
// Integers are little-endian, times are in nanoseconds, and checksums are IEEE CRC-32.
package mcap

// Magic begins a file, and ends one that was closed.
const Magic = "\x89MCAP0\r\n"

// Limits of the reader, which the writer keeps to.
const (
	MaxRecord = 512 << 20 // bytes in one record or chunk
	// maxDefinitions bounds the bytes of schemas and channels, which a reader must keep.
	maxDefinitions = 64 << 20
)

const (
	opHeader        = 0x01
	opFooter        = 0x02
	opSchema        = 0x03
	opChannel       = 0x04
	opMessage       = 0x05
	opChunk         = 0x06
	opMessageIndex  = 0x07
	opChunkIndex    = 0x08
	opStatistics    = 0x0B
	opMetadata      = 0x0C
	opMetadataIndex = 0x0D
	opSummaryOffset = 0x0E
	opDataEnd       = 0x0F
)

const (
	prefixSize = 1 + 8 // a record's opcode and length
	footerSize = 8 + 8 + 4
)

// Schema describes the messages of a channel.
type Schema struct {
	Name, Encoding string
	Data           []byte
}

// Channel is a stream of messages.
type Channel struct {
	Topic, Encoding string
	Schema          Schema // zero if it has none
}

// Message is one item of a channel.
type Message struct {
	Channel *Channel
	Time    uint64 // its log time
	Data    []byte
}

// Metadata is a named set of facts about the file.
type Metadata struct {
	Name   string
	Values map[string]string
}
