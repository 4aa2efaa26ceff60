package main

import (
	"strconv"

	"github.com/gantry-sim/gantry/plugin"
)

// Logbook uses the plug-in's folder: it keeps a record height in config.xml, and a line for each entry in logbook.csv.
type Logbook struct {
	plugin.Base
	Record float64 `field:"record" unit:"m" gui:"Record height" format:"N0"`
}

// OnAwake declares the event.
func (l *Logbook) OnAwake() {
	l.AddEvent(plugin.EventSpec{Name: "Enter", Label: "Make an entry"}, func() {
		if err := l.enter(l.Flight()); err != nil {
			l.Log("The logbook failed: " + err.Error())
		}
	})
}

// OnStart reads the setting.
func (l *Logbook) OnStart(plugin.StartState) { l.Record = plugin.Setting("record", 0.0) }

func (l *Logbook) enter(f *plugin.Flight) error {
	line := strconv.FormatFloat(f.Time, 'f', 2, 64) + "," + strconv.FormatFloat(f.Altitude, 'f', 0, 64) + "\n"
	if err := plugin.AppendFile("logbook.csv", []byte(line)); err != nil || f.Altitude <= l.Record {
		return err
	}
	l.Record = f.Altitude
	l.Log("A new record")
	return plugin.SetSetting("record", l.Record)
}
