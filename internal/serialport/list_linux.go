package serialport

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

func systemPorts() ([]Info, error) { return portsUnder("/"), nil }

// portsUnder reads sysfs. The library's own list opens some ports and changes their speed.
func portsUnder(root string) []Info {
	var ports []Info
	stable := glob(root, "dev/serial/by-id/*")
	for _, class := range glob(root, "sys/class/tty/*") {
		name := filepath.Base(class)
		hardware, err := filepath.EvalSymlinks(filepath.Join(class, "device"))
		if err != nil && !strings.HasPrefix(name, "rfcomm") || firstLine(class, "type") == "0" {
			continue // a console, or a place for a UART that is not fitted
		}
		p := Info{Name: filepath.Join(root, "dev", name), Description: usbDescription(hardware)}
		for _, link := range stable {
			if Same(link, p.Name) {
				p.StableName = link
			}
		}
		ports = append(ports, p)
	}
	return ports
}

// usbDescription climbs from a port's device to the USB device that it is part of.
func usbDescription(dir string) string {
	for ; len(dir) > 1; dir = filepath.Dir(dir) {
		if vendor := firstLine(dir, "idVendor"); vendor != "" {
			text := fmt.Sprintf("%s %s (USB %s:%s)", firstLine(dir, "manufacturer"), firstLine(dir, "product"), vendor, firstLine(dir, "idProduct"))
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return ""
}

// holder names a process that has the device open. Of another user's, only a lock shows.
func holder(path string) string {
	for _, fd := range glob("/proc", "[0-9]*/fd/*") {
		if target, _ := os.Readlink(fd); target == path {
			return process(strings.Split(fd, "/")[2])
		}
	}
	var st unix.Stat_t
	if unix.Stat(path, &st) == nil {
		file := fmt.Sprintf("%02x:%02x:%d", unix.Major(uint64(st.Dev)), unix.Minor(uint64(st.Dev)), st.Ino) //nolint:unconvert // narrower on MIPS
		locks, _ := os.ReadFile("/proc/locks")
		for line := range strings.Lines(string(locks)) {
			if f := strings.Fields(line); len(f) > 5 && f[5] == file {
				return process(f[4])
			}
		}
	}
	if pid := firstLine("/var/lock", "LCK.."+filepath.Base(path)); pid != "" { // as minicom and its kind leave
		return process(pid)
	}
	return ""
}

// process is empty for one that has ended.
func process(pid string) string {
	if name := firstLine("/proc", pid, "comm"); name != "" {
		return fmt.Sprintf("%s, process %s", name, pid)
	}
	return ""
}

func glob(dir, pattern string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, pattern)) // the patterns are fixed and sound
	return names
}

// firstLine is empty for a file that cannot be read.
func firstLine(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}
