//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

func TestCtrlCEndsARunAndItsScript(t *testing.T) {
	// The script would outlast the test's patience, and tells how it was ended.
	const script = `trap 'echo asked to end >&2; exit' TERM; echo ready >&2; while :; do sleep 0.05; done`
	d := startDaemon(t, t.TempDir(), "run", "krpc-hop", "--set", "krpc.listen=127.0.0.1:0", "--", "sh", "-c", script)
	d.await(t, "ready")
	check(t, d.Process.Signal(os.Interrupt))
	if got := d.status(t); got != exitInterrupted || !strings.Contains(d.text(), "asked to end") {
		t.Errorf("exit status %d; want %d, and the script ended\n%s", got, exitInterrupted, d.text())
	}
}
