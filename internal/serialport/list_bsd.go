//go:build unix && !linux

package serialport

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"go.bug.st/serial"
)

const lsofTimeout = 3 * time.Second

// systemPorts leaves out /dev/tty.X, the twin of /dev/cu.X that is for calls coming in.
func systemPorts() ([]Info, error) {
	names, err := serial.GetPortsList()
	var ports []Info
	for _, name := range names {
		if !strings.HasPrefix(name, "/dev/tty.") {
			ports = append(ports, Info{Name: name})
		}
	}
	return ports, err
}

// holder asks lsof, which comes with macOS, about both twins.
func holder(path string) string {
	ctx, cancel := context.WithTimeout(context.Background(), lsofTimeout)
	defer cancel()
	twin := strings.Replace(path, "/dev/cu.", "/dev/tty.", 1)
	out, _ := exec.CommandContext(ctx, "lsof", "-F", "pc", "--", path, twin).Output() // it fails if either is free
	lines := strings.Split(string(out), "\n")
	if len(lines) < 2 {
		return ""
	}
	return fmt.Sprintf("%s, process %s", strings.TrimPrefix(lines[1], "c"), strings.TrimPrefix(lines[0], "p"))
}
