package spacecenter

import (
	"fmt"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/module"
)

// converter stands for all the converters of its part.
type converter = *module.Converter

type converterState int32

const (
	converterRunning converterState = iota
	converterIdle
	converterStarved
	converterFull
)

func convertersBeside(first converter) (list []converter) {
	for _, m := range first.Part.Modules {
		if c, ok := m.(converter); ok {
			list = append(list, c)
		}
	}
	return list
}

func converterAt(first converter, index int) (converter, error) {
	list := convertersBeside(first)
	if index < 0 || index >= len(list) {
		return nil, service.Argument("the part has converters 0 to %d, and no %d", len(list)-1, index)
	}
	return list[index], nil
}

func byIndex[T any](get func(converter) T) func(converter, int) (T, error) {
	return func(first converter, index int) (none T, _ error) {
		c, err := converterAt(first, index)
		if err != nil {
			return none, err
		}
		return get(c), nil
	}
}

func converterStatus(c converter) (converterState, string) {
	switch name, full := c.Obstacle(); {
	case !c.On:
		return converterIdle, "Inactive"
	case full:
		return converterFull, name + " full"
	case name != "":
		return converterStarved, "Missing " + name
	}
	return converterRunning, fmt.Sprintf("%.2f%% load", 100*c.Load)
}

func (t *partTables) addConverters() {
	service.NewEnum[converterState](t.Service, "ResourceConverterState", "What a converter is doing.",
		"Running", "Idle", "MissingResource", "StorageFull", "Capacity", "Unknown")
	m := addKind(t, "ResourceConverter", "ResourceConverters", "The converters of one part, such as a fuel cell, numbered from 0.", firstModule[converter])
	run := func(event string) func(*service.Call, converter, int) error {
		return func(c *service.Call, first converter, index int) error {
			chosen, err := converterAt(first, index)
			if err != nil {
				return err
			}
			return carryOut(c, fireEvent(chosen, event))
		}
	}
	m.Get("Count", "How many there are.", func(first converter) int { return len(convertersBeside(first)) })
	m.Method("Active(index)", "Whether one is switched on.", byIndex(func(c converter) bool { return c.On }))
	m.Method("Name(index)", "One's name.", byIndex(func(c converter) string { return c.Title }))
	m.Method("Start(index)", "Switches one on.", run("StartResourceConverter"))
	m.Method("Stop(index)", "Switches one off.", run("StopResourceConverter"))
	m.Method("State(index)", "What one is doing.", byIndex(func(c converter) converterState { state, _ := converterStatus(c); return state }))
	m.Method("StatusInfo(index)", "The same in words.", byIndex(func(c converter) string { _, words := converterStatus(c); return words }))
	m.Method("Inputs(index)", "The resources that one uses.", byIndex(func(c converter) []string { return feedNames(c.Inputs) }))
	m.Method("Outputs(index)", "The resources that one makes.", byIndex(func(c converter) []string { return feedNames(c.Outputs) }))
}
