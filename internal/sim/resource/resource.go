// Package resource holds propellants and charge in tanks, and moves them to and from their users.
package resource

import (
	"fmt"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Def is a RESOURCE_DEFINITION.
type Def struct {
	Name     string   `cfg:"name,required"`
	Density  float64  `cfg:"density,t" range:"0,1e9"` // kg per unit
	UnitCost float64  `cfg:"unitCost"`
	Flow     FlowMode `cfg:"flowMode"`
}

// LoadDef reads a RESOURCE_DEFINITION. Without a flowMode the resource follows crossfeed.
func LoadDef(n *cfg.Node) (*Def, error) {
	d := new(Def)
	if err := cfg.Unmarshal(n, d); err != nil {
		return nil, err
	}
	if d.Flow == Usual {
		d.Flow = Stack
	}
	return d, nil
}

// FlowMode says which tanks a request reaches.
type FlowMode uint8

// The flow modes.
const (
	Usual FlowMode = iota // whichever the resource's definition names
	Own                   // the asking part only
	All                   // every part, all together
	Stage                 // every part, highest priority first
	Stack                 // the parts that crossfeed reaches, highest priority first
)

var flowNames = []struct {
	name string
	mode FlowMode
}{
	{"NULL", Usual}, {"NO_FLOW", Own}, {"ALL_VESSEL", All}, {"STAGE_PRIORITY_FLOW", Stage}, {"STACK_PRIORITY_SEARCH", Stack},
	{"ALL_VESSEL_BALANCE", All}, {"STAGE_PRIORITY_FLOW_BALANCE", Stage}, {"STAGE_STACK_FLOW", Stack}, {"STAGE_STACK_FLOW_BALANCE", Stack},
}

// MarshalText gives the game's name for the mode.
func (m FlowMode) MarshalText() ([]byte, error) { return []byte(flowNames[m].name), nil }

// UnmarshalText reads any of the game's names.
func (m *FlowMode) UnmarshalText(text []byte) error {
	for _, f := range flowNames {
		if strings.EqualFold(f.name, string(text)) {
			*m = f.mode
			return nil
		}
	}
	return fmt.Errorf("expected NO_FLOW, ALL_VESSEL, STAGE_PRIORITY_FLOW or STACK_PRIORITY_SEARCH")
}

// Tank is one part's store of one resource, in units. With no capacity it is a pipe: it lets that
// resource through a part that blocks the rest.
type Tank struct {
	Def    *Def
	Amount float64 // as of the last Network.Settle
	Max    float64
	Locked bool
	Leak   float64 // units/s lost overboard, unless it is locked
}
