package udp

import (
	"fmt"

	"github.com/gantry-sim/gantry/internal/settings"
)

// MaxEntries bounds the values of a setting that is a list.
const MaxEntries = 256

// ReadListen reads a setting with ParseListen. If the user has not given it, it is unset.
func ReadListen(s *settings.Settings, key string, defaultPort uint16, unset Address) (Address, error) {
	if !s.IsSet(key) {
		return unset, nil
	}
	a, err := ParseListen(s.Get(key), defaultPort)
	if err != nil {
		return Address{}, fmt.Errorf("%s: %s %.80q: %w", s.Where(key), key, s.Get(key), err)
	}
	return a, nil
}

// ReadSend reads a list with ParseSend, and leaves out "off". If the user has not given it, it is unset.
func ReadSend(s *settings.Settings, key string, defaultPort uint16, unset ...Address) ([]Address, error) {
	if !s.IsSet(key) {
		return unset, nil
	}
	var list []Address
	err := EachEntry(s, key, func(value string) error {
		to, err := ParseSend(value, defaultPort)
		if to.IsValid() {
			list = append(list, to)
		}
		return err
	})
	return list, err
}

// EachEntry calls add with each value of a setting, and puts the place and the value before its error.
func EachEntry(s *settings.Settings, key string, add func(string) error) error {
	for i, e := range s.Entries(key) {
		if i == MaxEntries {
			return fmt.Errorf("%s: %s is over the limit of %d values", e.Where, key, MaxEntries)
		}
		if err := add(e.Value); err != nil {
			return fmt.Errorf("%s: %s %.80q: %w", e.Where, key, e.Value, err)
		}
	}
	return nil
}

// Defaults are where a link with shared ports listens and sends unless it is told: among the
// programs on this machine, or with lan, on every subnet.
func Defaults(lan bool, listenPort, sendPort uint16) (listen, send Address) {
	if lan {
		return Everywhere(listenPort), Broadcast(sendPort)
	}
	return Loopback(listenPort), Local(sendPort)
}
