package serialport

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// The baud rates that a setting may name.
const (
	minBaud = 300
	maxBaud = 12_000_000
)

// Address is a port and its speed, with 8 data bits, no parity, 1 stop bit and no flow control.
type Address struct {
	Name string
	Baud int
}

// ParseAddress reads "PORT [BAUD]" from the start of a setting, and returns the words after it.
// A name with spaces goes in double quotes.
func ParseAddress(text string, defaultBaud int) (Address, []string, error) {
	words := strings.Fields(text)
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		name, rest, _ := strings.Cut(quoted, `"`)
		words = append([]string{name}, strings.Fields(rest)...)
	}
	if len(words) == 0 || words[0] == "" {
		return Address{}, nil, errors.New(`name a port, such as COM3 or /dev/ttyACM0; "gantry ports" lists them`)
	}
	a := Address{Name: Canonical(words[0]), Baud: defaultBaud}
	if len(words) == 1 {
		return a, nil, nil
	}
	var err error
	if a.Baud, err = strconv.Atoi(words[1]); err != nil || a.Baud < minBaud || a.Baud > maxBaud {
		return Address{}, nil, fmt.Errorf("the baud rate must be a whole number from %d to %d, such as 115200, not %.40q", minBaud, maxBaud, words[1])
	}
	return a, words[2:], nil
}

// MaxPorts bounds the ports of one link.
const MaxPorts = 32

// AppendAddress adds a setting that is just "PORT [BAUD]" to a link's ports. device is the link's
// word for what is on a port.
func AppendAddress(ports []Address, text string, defaultBaud int, device string) ([]Address, error) {
	port, rest, err := ParseAddress(text, defaultBaud)
	switch {
	case err != nil:
		return ports, err
	case len(rest) > 0:
		return ports, fmt.Errorf(`write a port and a baud rate, such as "COM4 115200"; another %s takes another line`, device)
	case len(ports) == MaxPorts:
		return ports, fmt.Errorf("over the limit of %d ports", MaxPorts)
	}
	return append(ports, port), nil
}

// comName matches the ways to write one of Windows' ports: COM10, com10, COM10: and \\.\COM10.
var comName = regexp.MustCompile(`^(?:[\\/]{1,4}\.[\\/]{1,2})?(?i:com)(\d+):?$`)

// Canonical gives a port the one spelling that lists and sessions use.
func Canonical(name string) string {
	if m := comName.FindStringSubmatch(name); m != nil {
		return "COM" + m[1]
	}
	return name
}

// Same reports whether two canonical names lead to one port.
func Same(a, b string) bool { return device(a) == device(b) }

// device follows a link such as /dev/serial/by-id/….
func device(name string) string {
	if runtime.GOOS != "windows" {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			return target
		}
	}
	return name
}
