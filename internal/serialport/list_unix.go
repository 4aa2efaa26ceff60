//go:build unix

package serialport

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// findStates looks for each port's holder. Opening the port to see would reset an Arduino.
func findStates(ports []Info) {
	for i := range ports {
		p := &ports[i]
		switch err := unix.Access(p.Name, unix.R_OK|unix.W_OK); {
		case errors.Is(err, fs.ErrPermission):
			p.State = denied
		case err != nil:
			p.State = missing
			continue
		default:
			p.State = free
		}
		if p.Holder = holder(device(p.Name)); p.Holder != "" {
			p.State = busy
		}
	}
}
