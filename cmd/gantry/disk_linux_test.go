package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// onSmallDisk runs a shell script in dir, where small/ is a 256 KiB disk that only the script sees.
func onSmallDisk(t *testing.T, dir, script string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), "sh", "-c", "mkdir small && mount -t tmpfs -o size=256k none small && echo mounted || exit\n"+script)
	c.Dir, c.SysProcAttr = dir, &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if os.Getuid() != 0 {
		c.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		c.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		c.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	out, err := c.CombinedOutput()
	if !bytes.HasPrefix(out, []byte("mounted")) {
		t.Skipf("this user cannot mount a disk of its own: %v %s", err, out)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestFullDiskLeavesTheOldSaveWhole(t *testing.T) {
	dir := t.TempDir()
	out := onSmallDisk(t, dir, `
		gantry fly probe --for 1 --save small/a.cfg && cp small/a.cfg before.cfg
		head -c 8192 /dev/zero >small/room; cat /dev/zero >small/filler 2>/dev/null; rm small/room
		gantry fly small/a.cfg --for 1 --save small/a.cfg
		echo "status $?; left:" $(ls -A small).
		cp small/a.cfg after.cfg`)
	if !strings.Contains(out, "cannot write small/a.cfg: no space left") || !strings.Contains(out, "status 2; left: a.cfg filler.") {
		t.Error(out)
	}
	if !bytes.Equal(read(t, filepath.Join(dir, "after.cfg")), read(t, filepath.Join(dir, "before.cfg"))) {
		t.Error("the old save has changed")
	}
}

func TestFullDiskStopsTheRecordingButNotTheFlight(t *testing.T) {
	out := onSmallDisk(t, t.TempDir(), `
		mkfifo messages
		gantry serve probe --http off --set gauge.listen=off --record small/r.mcap 2>messages &
		exec 3<messages
		grep -m 1 "Ctrl-C stops" <&3
		cat /dev/zero >small/filler 2>/dev/null
		grep -m 1 "cannot write" <&3
		kill $!; wait $!; echo "served with status $?"
		gantry replay small/r.mcap`)
	for _, want := range []string{"no space left on device; the flight goes on unrecorded", "served with status 2", "was cut short"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is not in:\n%s", want, out)
		}
	}
}
