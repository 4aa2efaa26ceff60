package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// The bytes are those of the Arduino library 2.4.0.
func TestASimpitPanelOnAPty(t *testing.T) {
	board, port, err := pty.Open()
	check(t, err)
	defer board.Close()
	defer port.Close()
	defer time.AfterFunc(time.Minute, func() { board.Close() }).Stop()
	s := startServer(t, "gantry", "pad", "--set", "simpit="+port.Name())
	s.await(t, "Panels:  Kerbal Simpit on "+port.Name())
	s.await(t, "opened at 115200 baud")

	frames := bufio.NewReader(board)
	exchange := func(send, want string) {
		t.Helper()
		b, err := hex.DecodeString(strings.ReplaceAll(send, " ", ""))
		check(t, err)
		_, err = board.Write(b)
		check(t, err)
		got, err := frames.ReadBytes(0)
		if check(t, err); fmt.Sprintf("% X", got) != want {
			t.Fatalf("%s was answered with % X; want %s", send, got, want)
		}
	}
	exchange("01 01 06 32 2E 34 2E 30 02 36 00", "01 04 01 37 36 00")
	exchange("01 07 02 32 2E 34 2E 30 02 34 00  04 08 32 3A 00", "02 32 01 02 32 00") // subscribes to the throttle
	exchange("05 13 FF 7F 93 00  04 0D 01 0C 00", "05 32 FF 7F B2 00")                // full throttle, and stage
	s.await(t, "Stage 3")

	if listed, _ := run(t, 0, "ports", "--set", "simpit="+port.Name()); !strings.Contains(listed, port.Name()) {
		t.Errorf("gantry ports lists %q", listed)
	}
	if _, said := run(t, exitUsage, "serve", "--http", "off", "--set", "gauge.listen=off", "--set", "simpit=COM3", "--set", "uart=com3"); !strings.Contains(said, "named twice") {
		t.Errorf("one port for two links gave %q", said)
	}
}
