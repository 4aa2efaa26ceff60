package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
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
	w, err := catalog.Open("pad")
	if err != nil {
		t.Fatal(err)
	}
	const heading = "## Of every vessel\n\n"
	old := readDoc(t, "signals.md")
	page, _, _ := strings.Cut(old, heading)
	page += heading + "| Name | Type | Unit | Set | Meaning |\n|---|---|---|---|---|\n"
	for _, s := range w.Catalog(w.Find(sim.Active)) {
		if row := NewSignal(&s.Info); !s.OfPart() && !strings.HasPrefix(s.Name, "resource.") {
			page += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", row.Name, row.Type, row.Unit, row.settable(), row.meaning())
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
	pages := readDoc(t, "parts.md") + readDoc(t, "networks.md")
	for name := range module.Types() {
		if !strings.Contains(pages, "`"+name+"`") {
			t.Errorf("%s is in neither docs/parts.md nor docs/networks.md", name)
		}
	}
}
