package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/uart"
	"github.com/gantry-sim/gantry/internal/serialport"
)

// serialLink is a link on serial ports, which it opens when it runs.
type serialLink interface {
	host.Link
	Ports() []serialport.Address
}

func openUART(w *wiring) error {
	desk, err := uart.New(w.settings, tellText)
	if desk == nil {
		return err
	}
	return w.addSerial(desk, "Desk", "UART v1")
}

func tellText(message string) { tell("%s", message) }

// addSerial is add for a link whose ports no other may have.
func (w *wiring) addSerial(l serialLink, label, protocol string) error {
	var names []string
	for _, port := range l.Ports() {
		if slices.ContainsFunc(w.ports, func(other string) bool { return serialport.Same(other, port.Name) }) {
			return fmt.Errorf("the port %s is named twice in the settings; give each device a port of its own", port.Name)
		}
		w.ports, names = append(w.ports, port.Name), append(names, port.Name)
	}
	w.add(l, label, "%s on %s", protocol, strings.Join(names, ", "))
	return nil
}
