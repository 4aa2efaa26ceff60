package simpit

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
)

const (
	keyPort      = "simpit"
	keyRefresh   = "simpit.refresh"
	keyResources = "simpit.resources"

	defaultBaud = 115200
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: keyPort, List: true, Words: 2, Help: "a panel's port and baud rate (115200); up to 32"},
	{Name: keyRefresh, Default: "125", Help: "milliseconds in which each channel gets a turn, 20 to 10,000; raise it for a sketch with a slow loop"},
	{Name: keyResources, Help: "up to eight resources: four for channel 32, then four for 33"},
}

type config struct {
	ports     []serialport.Address
	refresh   time.Duration
	resources [8]string
}

func readConfig(s *settings.Settings) (c config, err error) {
	for _, e := range s.Entries(keyPort) {
		if !strings.EqualFold(e.Value, "off") {
			if err := e.Blame(keyPort, c.addPort(e.Value)); err != nil {
				return c, err
			}
		}
	}
	return c, errors.Join(s.Read(keyRefresh, c.readRefresh), s.Read(keyResources, c.readResources))
}

func (c *config) addPort(value string) (err error) {
	c.ports, err = serialport.AppendAddress(c.ports, value, defaultBaud, "panel")
	return err
}

func (c *config) readRefresh(value string) error {
	ms, err := settings.Number(value, 20, 10000)
	c.refresh = time.Duration(ms * float64(time.Millisecond))
	return err
}

func (c *config) readResources(value string) error {
	names := strings.Fields(strings.ReplaceAll(value, ",", " "))
	if copy(c.resources[:], names) < len(names) {
		return fmt.Errorf("the two custom channels hold %d resources, not %d", len(c.resources), len(names))
	}
	return nil
}
