package lockstep

import (
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const (
	serviceName = "Gantry"
	serviceID   = 8370
	syncName    = "Sync"

	longestWait = 1e9 // s
)

func (l *Link) register(r *service.Registry) {
	const vessel = `vessel="active")`
	s := r.Service(serviceName, serviceID, "What only Gantry has: its signals by name, and its clock.")
	s.Method("Signals("+vessel, "The names of a vessel's signals.", signalNames)
	s.Method("Read(name, "+vessel, "A signal's number: 1 or 0 for true or false, and NaN while it has no value.", read)
	s.Method("ReadText(name, "+vessel, "Any signal, as text.", func(c *service.Call, name, vessel string) (string, error) {
		value, err := readValue(c, name, vessel)
		return value.String(), err
	})
	s.Method("Write(name, value, "+vessel, "Sets a control to a number. 1 is true, and fires an event.", func(c *service.Call, name string, value float64, vessel string) error {
		return write(c, sim.Command{Vessel: vessel, Name: name, Value: signal.Num(value)})
	})
	s.Method("WriteText(name, value, "+vessel, "Sets any control from text.", func(c *service.Call, name, value, vessel string) error {
		return write(c, sim.Command{Vessel: vessel, Name: name, Value: signal.Str(value)})
	})
	s.Get("Lockstep", "Whether the world advances only as its clients wait on it.", func() bool { return l.host.Lockstep() })
	s.Method("Sleep(seconds)", "Returns when so much of the world's time has passed, or the world is paused.", sleep)
	s.Method(syncName+"(until=0, watched=null)", "For the Python shim of \"gantry run\" alone. Its form may change.", l.sync)
}

func signalNames(c *service.Call, vessel string) (names []string, err error) {
	list, err := c.View.Catalog(vessel)
	if err != nil {
		return nil, service.Argument("%v", err)
	}
	for _, info := range list {
		names = append(names, info.Name)
	}
	return names, nil
}

func readValue(c *service.Call, name, vessel string) (signal.Value, error) {
	value, err := c.View.Read(vessel, name)
	if err != nil {
		return value, service.Argument("%v", err)
	}
	return value, nil
}

func read(c *service.Call, name, vessel string) (float64, error) {
	value, err := readValue(c, name, vessel)
	switch value.Kind {
	case signal.None:
		return math.NaN(), err
	case signal.Text:
		return 0, service.Argument("%s is text; use ReadText", name)
	}
	return value.Num, nil
}

func write(c *service.Call, command sim.Command) error {
	if _, err := c.View.Describe(command.Name); err != nil {
		return service.Argument("%v", err)
	}
	return c.Do(command)
}

func checkWait(seconds float64) error {
	if !(seconds >= 0 && seconds <= longestWait) {
		return service.OutOfRange("a wait takes 0 to %g seconds, not %g", float64(longestWait), seconds)
	}
	return nil
}

func sleep(c *service.Call, seconds float64) error {
	if err := checkWait(seconds); err != nil {
		return err
	}
	return c.UntilTick(c.View.Tick()+c.View.Borrow().TickAt(seconds), func() bool { return paused(c.View) })
}
