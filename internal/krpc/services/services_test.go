package services_test

import (
	"encoding/xml"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
)

var update = flag.Bool("update", false, "remake testdata/signatures.txt and docs/krpc-coverage.md")

func registry(t *testing.T) *service.Registry {
	r, err := krpc.Registry(krpc.Options{Register: services.Register})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// stored returns a file's text, after writing the given one under -update.
func stored(t *testing.T, path, text string) string {
	if *update && text != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Packaged clients ignore the server's signatures, so a changed one sends them wrong numbers and no
// error. The listing was compared with kRPC's sources; compare a new line before adding it.
func TestSignaturesAreFrozen(t *testing.T) {
	now := registry(t).Listing()
	for line := range strings.Lines(stored(t, "testdata/signatures.txt", strings.Join(now, "\n")+"\n")) {
		if _, found := slices.BinarySearch(now, strings.TrimSpace(line)); !found {
			t.Errorf("changed or gone: %s", line)
		}
	}
}

func TestEverythingIsDocumented(t *testing.T) {
	for _, s := range registry(t).Describe() {
		for _, p := range s.Procedures {
			var doc struct {
				Summary string `xml:"summary"`
			}
			if err := xml.Unmarshal([]byte(p.Doc), &doc); err != nil || doc.Summary == "" {
				t.Errorf("%s.%s: %q: %v", s.Name, p.Name, p.Doc, err)
			}
		}
	}
}

const preface = `# kRPC coverage

What Gantry's [kRPC server](krpc.md) has: %d of kRPC's %d procedures in the services KRPC, SpaceCenter, UI and Drawing. kRPC's counts take versions 0.5.4, 0.6 and 0.7 before its release together. A getter and a setter count as one each.

A name in **bold** can be set, and one with brackets is a method. Python writes them all in snake case. ` +
	"`go test ./internal/krpc/services -update`" + ` makes this page from the server's own tables.

| Class | Procedures | Members |
|---|---|---|
`

func TestCoveragePageIsCurrent(t *testing.T) {
	totals := map[string]int{}
	for line := range strings.Lines(stored(t, "testdata/totals.txt", "")) {
		var class string
		var n int
		if _, err := fmt.Sscan(line, &class, &n); err != nil {
			t.Fatal(err)
		}
		totals[class] = n
	}
	counts, members := map[string]int{}, map[string]map[string]string{}
	for _, s := range registry(t).Services {
		for _, p := range s.Procedures {
			class := strings.TrimSuffix(s.Name+"."+p.Class, ".")
			if counts[class]++; members[class] == nil {
				members[class] = map[string]string{}
			}
			switch {
			case p.Sets():
				members[class][p.Member] = "**" + p.Member + "**"
			case !strings.Contains(p.Name, "get_"):
				members[class][p.Member+"()"] = p.Member + "()"
			case members[class][p.Member] == "":
				members[class][p.Member] = p.Member
			}
		}
	}
	var rows, absent []string
	have, all := 0, 0
	for _, class := range slices.Sorted(maps.Keys(totals)) {
		have, all = have+counts[class], all+totals[class]
		var names []string
		for _, name := range slices.Sorted(maps.Keys(members[class])) {
			names = append(names, members[class][name])
		}
		if names == nil {
			absent = append(absent, fmt.Sprintf("%s (%d)", strings.TrimPrefix(class, "SpaceCenter."), totals[class]))
		} else {
			rows = append(rows, fmt.Sprintf("| %s | %d of %d | %s |\n", class, counts[class], totals[class], strings.Join(names, ", ")))
		}
	}
	for class, n := range counts {
		if n > totals[class] {
			t.Errorf("%s has %d procedures, but kRPC's has %d", class, n, totals[class])
		}
	}
	page := fmt.Sprintf(preface, have, all) + strings.Join(rows, "") + "\n## Classes that are not there\n\n" + strings.Join(absent, ", ") + ".\n"
	if stored(t, "../../../docs/krpc-coverage.md", page) != page {
		t.Error("docs/krpc-coverage.md is out of date: run go test ./internal/krpc/services -update")
	}
}
