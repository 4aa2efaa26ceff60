package mcap

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

// worked is a file laid out from the spec's tables, with zlib's checksums, and not by Writer.
var worked = unhex(
	// 0: magic
	"894d434150300d0a",
	// 8: Header
	"01 0900000000000000 000000000100000067",
	// 26: Metadata
	"0c 1300000000000000 010000006d0a000000010000006b0100000076",
	// 54: Schema
	"03 1100000000000000 0100010000005301000000650100000064",
	// 80: Channel
	"04 1200000000000000 010001000100000074010000006a00000000",
	// 107: Chunk with one Message
	"06 4900000000000000 070000000000000007000000000000002100000000000000a69bbc65000000002100000000000000051800000000000000010001000000070000000000000007000000000000006869",
	// 189: MessageIndex
	"07 1600000000000000 01001000000007000000000000000000000000000000",
	// 220: DataEnd
	"0f 0400000000000000 cb726fee",
	// 233: Schema
	"03 1100000000000000 0100010000005301000000650100000064",
	// 259: Channel
	"04 1200000000000000 010001000100000074010000006a00000000",
	// 286: Statistics
	"0b 3800000000000000 0100000000000000010001000000000000000100000001000000070000000000000007000000000000000a00000001000100000000000000",
	// 351: ChunkIndex
	"08 4a00000000000000 070000000000000007000000000000006b0000000000000052000000000000000a0000000100bd000000000000001f000000000000000000000021000000000000002100000000000000",
	// 434: MetadataIndex
	"0d 1500000000000000 1a000000000000001c00000000000000010000006d",
	// 464: SummaryOffset
	"0e 1100000000000000 03e9000000000000001a00000000000000",
	// 490: SummaryOffset
	"0e 1100000000000000 0403010000000000001b00000000000000",
	// 516: SummaryOffset
	"0e 1100000000000000 0b1e010000000000004100000000000000",
	// 542: SummaryOffset
	"0e 1100000000000000 085f010000000000005300000000000000",
	// 568: SummaryOffset
	"0e 1100000000000000 0db2010000000000001e00000000000000",
	// 594: Footer
	"02 1400000000000000 e900000000000000d001000000000000b7107775",
	// 623: magic
	"894d434150300d0a",
)

const workedChunkEnd = 189

var workedChannel = Channel{Topic: "t", Encoding: "j", Schema: Schema{Name: "S", Encoding: "e", Data: []byte("d")}}

func unhex(pieces ...string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(strings.Join(pieces, ""), " ", ""))
	if err != nil {
		panic(err)
	}
	return b
}

func readAll(file []byte) (messages []Message, metadata []Metadata, err error) {
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, nil, err
	}
	for {
		m, err := r.Next()
		if err != nil {
			return messages, r.Metadata, err
		}
		m.Data = bytes.Clone(m.Data)
		messages = append(messages, m)
	}
}

func TestWorkedFile(t *testing.T) {
	facts := Metadata{"m", map[string]string{"k": "v"}}
	var out bytes.Buffer
	w := NewWriter(&out, "g")
	w.Metadata(facts)
	if err := errors.Join(w.Message(w.Channel(workedChannel), 7, []byte("hi")), w.Close()); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(out.Bytes(), worked) {
		t.Errorf("wrote\n%x; want\n%x", out.Bytes(), worked)
	}
	messages, metadata, err := readAll(worked)
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
	if diff := cmp.Diff([]Message{{&workedChannel, 7, []byte("hi")}}, messages) + cmp.Diff([]Metadata{facts}, metadata); diff != "" {
		t.Error(diff)
	}
}

func TestCutFileGivesItsWholeChunks(t *testing.T) {
	for size := len(Magic); size < len(worked); size++ {
		messages, _, err := readAll(worked[:size])
		if !errors.Is(err, ErrCutShort) || (len(messages) == 1) != (size >= workedChunkEnd) {
			t.Errorf("%d bytes: %d messages, %v", size, len(messages), err)
		}
	}
}

func TestEveryFlippedBitIsFound(t *testing.T) {
	for bit := range 8 * len(worked) {
		file := bytes.Clone(worked)
		file[bit/8] ^= 1 << (bit % 8)
		if _, _, err := readAll(file); errors.Is(err, io.EOF) || errors.Is(err, ErrCutShort) {
			t.Errorf("byte %d, bit %d: %v", bit/8, bit%8, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	start := builder(Magic).record(opHeader, builder{}.str("").str(""))
	after := func(op byte, content builder) []byte { return builder(bytes.Clone(start)).record(op, content) }
	for want, file := range map[string][]byte{
		"not an MCAP file":       []byte("SCENARIO {}"),
		"newer version of MCAP":  []byte("\x89MCAP1\r\n"),
		"cannot be here":         builder(Magic).record(opDataEnd, builder{}.u32(0)),
		"has not been defined":   after(opMessage, make(builder, 22)),
		"too short":              after(opSchema, builder{}.u16(1).u32(1000)),
		`compressed with "zstd"`: after(opChunk, builder{}.u64(0).u64(0).u64(9).u32(0).str("zstd").u64(0)),
		"end of its chunk":       after(opChunk, builder{}.u64(0).u64(0).u64(9).u32(0).str("").u64(9).prefix(opMessage, 50)),
		"limit of 512 MiB":       builder(bytes.Clone(start)).prefix(opChunk, MaxRecord+1),
		"1 MiB of metadata":      after(opMetadata, make(builder, maxMetadata+1)),
		"not at the end":         append(bytes.Clone(worked), 0),
	} {
		if _, _, err := readAll(file); !strings.Contains(err.Error(), want) {
			t.Errorf("got %q; want %q", err, want)
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var out bytes.Buffer
		var want []Message
		var channels []*Channel
		w := NewWriter(&out, "test")
		for range rapid.IntRange(1, 30).Draw(t, "messages") {
			i := rapid.IntRange(0, len(channels)).Draw(t, "channel")
			if i == len(channels) {
				channels = append(channels, &Channel{Topic: rapid.String().Draw(t, "topic"), Schema: workedChannel.Schema})
				w.Channel(*channels[i])
			}
			size := rapid.SampledFrom([]int{0, 1, 90, chunkSize / 8}).Draw(t, "size")
			m := Message{channels[i], rapid.Uint64().Draw(t, "time"), bytes.Repeat([]byte{byte(len(want))}, size)}
			want = append(want, m)
			_ = w.Message(uint16(i+1), m.Time, m.Data) // Close repeats any error
			if rapid.Bool().Draw(t, "flush") {
				_ = w.Flush()
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		got, _, err := readAll(out.Bytes())
		if !errors.Is(err, io.EOF) || !cmp.Equal(got, want, cmp.Comparer(bytes.Equal)) {
			t.Fatalf("read %d of %d messages, or other ones: %v", len(got), len(want), err)
		}
	})
}

// failing fails its first write only.
type failing struct{ writes int }

func (f *failing) Write(b []byte) (int, error) {
	if f.writes++; f.writes == 1 {
		return 3, io.ErrShortWrite
	}
	return len(b), nil
}

func TestNothingFollowsAFailedWrite(t *testing.T) {
	out := new(failing)
	w := NewWriter(out, "")
	id := w.Channel(workedChannel)
	for i, err := range []error{w.Flush(), w.Message(id, 0, nil), w.Close()} {
		if !errors.Is(err, io.ErrShortWrite) || out.writes != 1 {
			t.Errorf("call %d: %v, after %d writes", i, err, out.writes)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(worked)
	// With no checksums, changes get past them.
	f.Add([]byte(append(builder(bytes.Clone(worked[:107])).record(opChunk,
		append(builder{}.u64(7).u64(7).u64(33).u32(0).str("").u64(33), worked[156:workedChunkEnd]...)), worked[156:workedChunkEnd]...)))
	f.Fuzz(func(t *testing.T, file []byte) {
		messages, _, _ := readAll(file)
		size := 0
		for _, m := range messages {
			size += prefixSize + 22 + len(m.Data)
		}
		if size > len(file) {
			t.Errorf("%d bytes gave %d of messages", len(file), size)
		}
	})
}

func BenchmarkMessage(b *testing.B) {
	w, data := NewWriter(io.Discard, ""), make([]byte, 2000)
	id := w.Channel(workedChannel)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		_ = w.Message(id, 0, data)
	}
}
