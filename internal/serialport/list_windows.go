package serialport

import (
	"errors"
	"fmt"

	"go.bug.st/serial"
	"go.bug.st/serial/enumerator"
	"golang.org/x/sys/windows"
)

func systemPorts() ([]Info, error) {
	names, err := serial.GetPortsList()
	details, _ := enumerator.GetDetailedPortsList() // the names will do without them
	var ports []Info
	for _, name := range names {
		p := Info{Name: Canonical(name)}
		for _, d := range details {
			if d.Name == name && d.IsUSB {
				p.Description = fmt.Sprintf("%s (USB %s:%s)", d.Product, d.VID, d.PID)
			}
		}
		ports = append(ports, p)
	}
	return ports, err
}

// findStates tries each port, as Windows offers no other way. A busy one refuses without its holder
// noticing, and a free one is closed again without a call that raises DTR, which resets an Arduino.
func findStates(ports []Info) {
	for i := range ports {
		p := &ports[i]
		p.State = missing
		path, err := windows.UTF16PtrFromString(`\\.\` + p.Name)
		if err != nil {
			continue
		}
		switch h, err := windows.CreateFile(path, 0, 0, nil, windows.OPEN_EXISTING, 0, 0); {
		case err == nil:
			p.State = free
			_ = windows.CloseHandle(h)
		case errors.Is(err, windows.ERROR_ACCESS_DENIED), errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			p.State = busy
		}
	}
}
