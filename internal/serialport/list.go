package serialport

import (
	"cmp"
	"slices"
)

// Info describes a port.
type Info struct {
	Name        string `json:"name"`
	State       string `json:"state"`                 // free, busy, denied or missing
	Holder      string `json:"holder,omitempty"`      // the program that has it open, if the system tells
	Description string `json:"description,omitempty"` // of the device
	StableName  string `json:"stableName,omitempty"`  // one that survives replugging
}

// The states of a port.
const (
	free    = "free"
	busy    = "busy"
	denied  = "denied"
	missing = "missing"
)

// List describes the system's ports, and then those of also that are not among them.
// It changes no port's settings and sends nothing; only on Windows does it open them.
func List(also ...string) ([]Info, error) {
	ports, err := systemPorts()
	if err != nil {
		return nil, err
	}
	// COM10 comes after COM9.
	slices.SortFunc(ports, func(a, b Info) int { return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name)) })
	for _, name := range also {
		name = Canonical(name)
		if !slices.ContainsFunc(ports, func(p Info) bool { return Same(p.Name, name) }) {
			ports = append(ports, Info{Name: name})
		}
	}
	findStates(ports)
	return ports, nil
}
