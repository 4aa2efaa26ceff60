package monitor

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Limits of a trace.
const (
	keptLines = 512
	maxText   = 1024 // bytes in a line
	maxBytes  = 256  // of a frame that are shown
)

// Direction is the way that a packet went.
type Direction string

// The directions.
const (
	In  Direction = "in"
	Out Direction = "out"
)

// Line is one packet or message of a trace.
type Line struct {
	Seq       uint64    `json:"seq"`
	Time      time.Time `json:"time"`
	Direction Direction `json:"direction"`
	Peer      string    `json:"peer"`
	Frame     bool      `json:"frame"` // Text is its bytes in hex, not its meaning
	Text      string    `json:"text"`
}

// Trace keeps a link's latest traffic while either of its switches is on.
type Trace struct {
	Messages atomic.Bool // decoded
	Frames   atomic.Bool // as bytes

	mu    sync.Mutex
	last  uint64
	lines []Line // a ring, indexed by Seq
}

// Traced is a link that has a trace.
type Traced interface{ Trace() *Trace }

// Decoding reports whether messages are being traced. Ask before Message on a busy path, since
// its arguments allocate.
func (m *Monitor) Decoding() bool { return m.trace.Messages.Load() }

// Message traces what a packet meant.
func (m *Monitor) Message(way Direction, peer fmt.Stringer, format string, args ...any) {
	if m.Decoding() {
		m.trace.add(Line{Direction: way, Peer: peer.String(), Text: clip(fmt.Sprintf(format, args...))})
	}
}

func (t *Trace) frame(way Direction, peer fmt.Stringer, packet []byte) {
	if !t.Frames.Load() {
		return
	}
	text := fmt.Sprintf("% X", packet[:min(len(packet), maxBytes)])
	if len(packet) > maxBytes {
		text += fmt.Sprintf(" … (%d bytes)", len(packet))
	}
	t.add(Line{Direction: way, Peer: peer.String(), Frame: true, Text: text})
}

func (t *Trace) add(l Line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines == nil {
		t.lines = make([]Line, keptLines)
	}
	t.last++
	l.Seq, l.Time = t.last, time.Now()
	t.lines[t.last%keptLines] = l
}

// Lines returns the kept lines whose Seq is above after, oldest first.
func (t *Trace) Lines(after uint64) []Line {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := []Line{}
	for seq := max(after, t.last-min(t.last, keptLines)); seq < t.last; seq++ {
		lines = append(lines, t.lines[(seq+1)%keptLines])
	}
	return lines
}

// clip bounds text that may have come from outside.
func clip(text string) string {
	if len(text) > maxText {
		text = text[:maxText] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
