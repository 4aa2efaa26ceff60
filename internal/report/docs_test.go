package report

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

var update = flag.Bool("update", false, "remake the table of docs/signals.md")

func readDoc(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSignalsPageIsCurrent(t *testing.T) {
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	const heading = "## Of every vessel\n"
	old := readDoc(t, "signals.md")
	page, _, _ := strings.Cut(old, heading)
	listed := map[string]bool{}
	for _, section := range [][2]string{{"pad", heading}, {"freight", "\n## Of rail vehicles\n"}} {
		w, err := catalog.Open(section[0])
		if err != nil {
			t.Fatal(err)
		}
		// These signals are listed only while they have a value.
		for _, set := range [][2]string{{"control.target", "Mun"}, {"node.add", "60 1"}, {"attitude.hold", "true"}} {
			if section[0] == "pad" {
				if err := w.Apply(sim.Command{Name: set[0], Value: signal.Str(set[1])}); err != nil {
					t.Fatal(err)
				}
			}
		}
		page += section[1] + "\n| Name | Type | Unit | Set | Meaning |\n|---|---|---|---|---|\n"
		for _, s := range w.Catalog(w.Find(sim.Active)) {
			group, _, _ := strings.Cut(s.Name, ".")
			if row := NewSignal(&s.Info); !listed[s.Name] && !slices.Contains([]string{"part", "resource", "switch"}, group) {
				listed[s.Name] = true
				page += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", row.Name, row.Type, row.Unit, row.settable(), row.meaning())
			}
		}
	}
	if *update {
		if err := os.WriteFile("../../docs/signals.md", []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != old {
		t.Error("docs/signals.md is out of date; run: go test ./internal/report -update")
	}
}

func TestEveryModuleIsDocumented(t *testing.T) {
	pages := readDoc(t, "parts.md") + readDoc(t, "networks.md") + readDoc(t, "trains.md") + readDoc(t, "arena-rules.md")
	for name := range module.Types() {
		if !strings.Contains(pages, "`"+name+"`") {
			t.Errorf("%s is in none of the pages on modules", name)
		}
	}
}
