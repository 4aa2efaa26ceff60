package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/uart"
	"github.com/gantry-sim/gantry/internal/serialport"
)

var serialKeys = slices.Concat(uart.Keys, uart2Keys, simpitKeys)

// serialLink is a link on serial ports, which it opens when it runs.
type serialLink interface {
	host.Link
	Ports() []serialport.Address
}

// serialPorts are those that links have taken.
type serialPorts []string

func openSerial(w *wiring) error {
	var taken serialPorts
	desk, err := uart.New(w.settings, tellText)
	if desk != nil {
		err = taken.add(w, desk, "Desk", "UART v1")
	}
	if err == nil {
		err = openUART2(w, &taken)
	}
	if err != nil {
		return err
	}
	return openSimpit(w, &taken)
}

func tellText(message string) { tell("%s", message) }

func (taken *serialPorts) add(w *wiring, l serialLink, label, protocol string) error {
	var names []string
	for _, port := range l.Ports() {
		if slices.ContainsFunc(*taken, func(other string) bool { return serialport.Same(other, port.Name) }) {
			return fmt.Errorf("the port %s is named twice in the settings; give each device a port of its own", port.Name)
		}
		*taken, names = append(*taken, port.Name), append(names, port.Name)
	}
	w.add(l, label, "%s on %s", protocol, strings.Join(names, ", "))
	return nil
}
