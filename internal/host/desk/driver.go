// Package desk is what both of MaSzyna's desk protocols share: its names for states and commands, as
// Gantry's signals on any kind of vehicle, and the safe state of a device's controls. See docs/desks.md.
package desk

import (
	"context"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// point is one of the signals that states and commands use, by its place in a frame.
type point int

// watched lists their names. The tables fill it as the package starts.
var watched []string

func watch(name string) point {
	for i, known := range watched {
		if known == name {
			return point(i)
		}
	}
	watched = append(watched, name)
	return point(len(watched) - 1)
}

// Driver is one device's seat in the active vessel. One goroutine may use it.
type Driver struct {
	host   *host.Host
	source string
	sub    *host.Subscription
	frame  host.Frame
	infos  []signal.Info // by point
	epoch  time.Time     // the desk's clock at time 0

	held       map[string]hold // by signal
	headlights uint8           // which of the device's switches are on; Gantry has one for all
	braking    uint8           // likewise its brake handles, on a vessel that has only wheel brakes
}

// NewDriver follows the active vessel. source names the link in its commands.
func NewDriver(h *host.Host, source string) (*Driver, error) {
	sub, err := h.Subscribe(sim.Active, watched...)
	if err != nil {
		return nil, err
	}
	d := &Driver{host: h, source: source, sub: sub, infos: make([]signal.Info, len(watched)), held: map[string]hold{}}
	h.View(func(view sim.View) {
		for i, name := range watched {
			d.infos[i], _ = view.Describe(name) // Subscribe has found it
		}
	})
	sub.Latest(&d.frame)
	d.epoch = time.Now().Add(-seconds(d.frame.Time))
	return d, nil
}

// Close stops following.
func (d *Driver) Close() { d.sub.Close() }

// Changed receives when the world has moved on.
func (d *Driver) Changed() <-chan struct{} { return d.sub.Ready() }

// Refresh takes the newest frame. If another vessel has become active, it lets go of the old one.
func (d *Driver) Refresh() {
	vessel := d.frame.Vessel
	if d.sub.Latest(&d.frame); d.frame.Vessel != vessel {
		d.letGo(vessel)
		d.headlights = 0
	}
}

// Vessel is the id of the vessel that is driven; empty if there is none.
func (d *Driver) Vessel() string { return d.frame.Vessel }

// Piloted reports whether an autopilot has it.
func (d *Driver) Piloted() bool { return d.frame.Piloted }

// Paused reports whether the world is.
func (d *Driver) Paused() bool { return d.on(paused) }

// Clock is the computer's time when the link started, moved on by the world's.
func (d *Driver) Clock() time.Time { return d.epoch.Add(seconds(d.frame.Time)) }

func seconds(s float64) time.Duration { return time.Duration(min(s, 1e9) * float64(time.Second)) }

func (d *Driver) has(p point) bool    { return d.frame.Values[p].Kind != signal.None }
func (d *Driver) num(p point) float64 { return d.frame.Values[p].Num }
func (d *Driver) on(p point) bool     { return d.frame.Values[p].True() }
func (d *Driver) onRails() bool       { return d.has(wheelSpeed) }

// Set sets any control, or fires an event, and waits for the world's answer.
func (d *Driver) Set(name string, value signal.Value) error {
	if err := d.do(d.frame.Vessel, name, value); err != nil {
		return err
	}
	delete(d.held, name)
	if safe, ok := safeValues[name]; ok {
		d.held[name] = hold{value, safe}
		d.host.View(func(view sim.View) { // the world may have rounded it
			if now, err := view.Read(d.frame.Vessel, name); err == nil {
				d.held[name] = hold{now, safe}
			}
		})
	}
	d.Refresh()
	return nil
}

// Push works a flag as a button: it is on until the device releases it or falls silent.
func (d *Driver) Push(name string, down bool) error {
	err := d.Set(name, signal.Flag(down))
	if err == nil && down {
		d.held[name] = hold{signal.Flag(true), signal.Flag(false)}
	}
	return err
}

// do needs no context: the host answers at the next tick's edge, or stops.
func (d *Driver) do(vessel, name string, value signal.Value) error {
	return d.host.Do(context.Background(), sim.Command{Vessel: vessel, Name: name, Value: value, Source: d.source})
}

// put is Set for the tables. It keeps a number in range, passes over a control that the vessel lacks,
// and leaves one alone that is there already, since a desk repeats its levers in every frame.
func (d *Driver) put(p point, value signal.Value) error {
	info := &d.infos[p]
	if info.Kind == signal.Number && info.Min < info.Max {
		value.Num = min(max(value.Num, info.Min), info.Max)
	}
	switch {
	case !d.has(p):
		return nil
	case d.frame.Values[p] != value:
		return d.Set(info.Name, value)
	}
	if safe, ok := safeValues[info.Name]; ok {
		d.held[info.Name] = hold{value, safe}
	}
	return nil
}
