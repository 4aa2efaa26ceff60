package spacecenter

import (
	"reflect"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// A module that renames a field or an event must not leave the game's name for it dangling.
func TestGameNamesLeadSomewhere(t *testing.T) {
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[reflect.Type]bool{}
	for _, name := range catalog.PartNames() {
		def, err := catalog.Part(name)
		if err != nil {
			t.Fatal(err)
		}
		a, err := part.Build(&part.Blueprint{Parts: []part.Placement{{ID: "p", Def: def, Rot: geom.Identity(), Mirror: geom.V(1, 1, 1)}}}, part.Editor)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range a.Parts[0].Modules {
			if menu := menuOf(m); menu != nil && !seen[reflect.TypeOf(m)] {
				seen[reflect.TypeOf(m)] = true
				checkMenu(t, m.Common(), menu)
			}
		}
	}
	if len(seen) != len(gameMenus) {
		t.Errorf("the built-in parts have %d of the %d modules", len(seen), len(gameMenus))
	}
}

func checkMenu(t *testing.T, b *part.Base, menu *gameMenu) {
	for _, f := range fieldsOf(b) {
		if f.own == nil && f.read == nil {
			t.Errorf("%s has no field for %s", b.Name, f.id)
		}
	}
	var events []string
	for _, e := range menu.events {
		events = append(events, e.own)
	}
	for _, a := range actionsOf(b) {
		events = append(events, a.on, a.off)
	}
	for _, name := range events {
		if b.Event(name) == nil && !slices.Contains([]string{controlHere, gearDown, gearUp}, name) {
			t.Errorf("%s has no event %s", b.Name, name)
		}
	}
}
