package monitor

import (
	"strings"
	"testing"
)

func TestCountsAndNamesFaults(t *testing.T) {
	var m Monitor
	m.Received(Name("a"), make([]byte, 3))
	m.Sent(Name("a"), make([]byte, 5))
	m.Fault("type", "1:2:3")
	m.Fault("type", "")
	m.Fault("text", strings.Repeat("é", maxText))
	s := m.Report("n", "up", "here")
	if s.PacketsIn != 1 || s.BytesIn != 3 || s.BytesOut != 5 || s.Errors["type"] != 2 || s.Latest["type"] != "1:2:3" || len(s.Latest["text"]) > maxText+6 {
		t.Errorf("got %+v", s)
	}
}

func TestTraceKeepsTheLatestLinesOnlyWhileOn(t *testing.T) {
	var m Monitor
	packet := []byte{0xEF, 1}
	if n := testing.AllocsPerRun(10, func() { m.Received(Name("desk"), packet) }); n != 0 || len(m.Trace().Lines(0)) != 0 {
		t.Fatalf("a trace that is off made %v allocations and %d lines", n, len(m.Trace().Lines(0)))
	}
	m.Trace().Frames.Store(true)
	m.Trace().Messages.Store(true)
	for i := range keptLines {
		m.Received(Name("desk"), packet)
		m.Message(In, Name("desk"), "number %d", i)
	}
	lines := m.Trace().Lines(0)
	if len(lines) != keptLines || lines[0].Seq != keptLines+1 || lines[0].Text != "EF 01" || lines[keptLines-1].Text != "number 511" {
		t.Errorf("got %d lines, from %+v to %+v", len(lines), lines[0], lines[len(lines)-1])
	}
	if got := m.Trace().Lines(2*keptLines - 1); len(got) != 1 || len(m.Trace().Lines(1<<63)) != 0 {
		t.Errorf("after the last but one: %v", got)
	}
}
