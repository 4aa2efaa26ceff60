package main

import (
	"strconv"

	"github.com/gantry-sim/gantry/plugin"
)

// Test has every hook, and shows when each runs.
type Test struct {
	plugin.Base
	Updates int     `field:"updates,persist" gui:"Updates"`
	Seconds float64 `field:"seconds,persist" unit:"s" gui:"Active for" format:"F1"`
	Label   string  `cfg:"label" field:",persist,control" gui:"Label"`

	marks []float64 // a field cannot hold a list, so OnSave and OnLoad see to it
}

// OnAwake declares the events.
func (t *Test) OnAwake() {
	t.AddEvent(plugin.EventSpec{Name: "Mark", Label: "Mark the time"}, func() {
		t.marks = append(t.marks, t.Flight().Time)
		t.Log("Mark " + strconv.Itoa(len(t.marks)))
	})
}

// OnLoad is given the part file's node, and then a craft's or a save's.
func (t *Test) OnLoad(n *plugin.Node) error {
	t.marks = nil
	for _, mark := range n.Children("MARK") {
		time, err := mark.Float("time", 0)
		if err != nil {
			return err
		}
		t.marks = append(t.marks, time)
	}
	return nil
}

// OnStart runs when the vessel is whole.
func (t *Test) OnStart(state plugin.StartState) {
	if state&plugin.PreLaunch != 0 {
		t.Log("Ready for launch")
	}
}

// OnUpdate runs every tick while the part is active, before any fixed hook.
func (t *Test) OnUpdate(float64) { t.Updates++ }

// OnFixedUpdate is where forces belong.
func (t *Test) OnFixedUpdate(dt float64) { t.Seconds += dt }

// OnChange hears of commands.
func (t *Test) OnChange(field string) { t.Log(field + " is now " + t.Label) }

// OnSave writes what OnLoad reads.
func (t *Test) OnSave(n *plugin.Node) {
	for _, time := range t.marks {
		n.AddNode("MARK").AddFloat("time", time)
	}
}

// OnDestroy runs when the part is lost.
func (t *Test) OnDestroy() { t.Log("Lost after " + strconv.Itoa(t.Updates) + " updates") }
