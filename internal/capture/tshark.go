// Package capture lets tests read captured datagrams, and have tshark judge their own.
package capture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Program finds an outside program. Without it the test is skipped aloud, or fails if
// $GANTRY_REQUIRE_DATA is set.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("GANTRY_REQUIRE_DATA") != "" {
			tb.Fatalf("%s is required: %v", name, err)
		}
		tb.Skipf("SKIPPED: %s is not installed", name)
	}
	return path
}

// Fields is what tshark made of one datagram. A field that occurs again has its values joined by commas.
type Fields map[string]string

// Tshark returns the named fields of each payload, and fails the test unless it takes each for a
// well-formed datagram of the protocol, "dis" or "cigi". It is slow to start, so give it many at once.
func Tshark(tb testing.TB, protocol string, payloads [][]byte, fields ...string) []Fields {
	tb.Helper()
	port := uint16(8004) // CIGI is recognised by its first packet, but DIS by its port
	if protocol == "dis" {
		port = 3000
	}
	fields = append([]string{"frame.protocols", "_ws.malformed"}, fields...)
	args := []string{"-n", "-r", "-", "-T", "fields"}
	for _, f := range fields {
		args = append(args, "-e", f)
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), Program(tb, "tshark"), args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(pcapOf(payloads, port)), &complaints
	out, err := cmd.Output()
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(string(out), "\r", ""), "\n"), "\n")
	if err != nil || len(lines) != len(payloads) {
		tb.Fatalf("tshark gave %d lines for %d datagrams: %v\n%s", len(lines), len(payloads), err, &complaints)
	}
	var rows []Fields
	for i, line := range lines {
		row := Fields{}
		for k, value := range strings.SplitN(line, "\t", len(fields)) {
			row[fields[k]] = value
		}
		if !strings.HasSuffix(row["frame.protocols"], ":"+protocol) || row["_ws.malformed"] != "" {
			tb.Errorf("tshark takes datagram %d for %s %s: % x", i, row["frame.protocols"], row["_ws.malformed"], payloads[i])
		}
		rows = append(rows, row)
	}
	return rows
}

// Number reads a field's first value, which may be in hex.
func (f Fields) Number(tb testing.TB, name string) (x float64) {
	tb.Helper()
	text, _, _ := strings.Cut(f[name], ",")
	var n uint64
	if _, err := fmt.Sscanf(text, "0x%x", &n); err == nil {
		return float64(n)
	}
	if _, err := fmt.Sscan(text, &x); err != nil {
		tb.Fatalf("%s is %q, not a number", name, f[name])
	}
	return x
}

// pcapOf wraps each payload in UDP and IPv4, from loopback to loopback.
func pcapOf(payloads [][]byte, port uint16) []byte {
	b := appendWords(nil, pcapMicros, 2<<16|4, 0, 0, 1<<18, linkRaw)
	for i, p := range payloads {
		size := uint32(len(p) + 28)
		b = appendWords(b, uint32(i), 0, size, size)
		b = appendWords(b, 0x4500<<16|size, 0, 64<<24|protocolUDP<<16, 0x7f000001, 0x7f000001)
		b = appendWords(b, uint32(port)<<16|uint32(port), (size-20)<<16)
		b = append(b, p...)
	}
	return b
}

func appendWords(b []byte, words ...uint32) []byte {
	for _, w := range words {
		b = binary.BigEndian.AppendUint32(b, w)
	}
	return b
}
