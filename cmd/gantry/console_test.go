package main

import (
	"slices"
	"strings"
	"testing"
)

func TestAClickServes(t *testing.T) {
	for given, want := range map[string]string{"": "serve", `C:\Ships\my.craft`: `serve C:\Ships\my.craft`, "--lan": "serve --lan", "arena --lan": "arena --lan"} {
		if got := strings.Join(clicked(strings.Fields(given)), " "); got != want {
			t.Errorf("%q runs %q; want %q", given, got, want)
		}
	}
}

func TestOnlyAFolderLosesItsStrayQuote(t *testing.T) {
	args := []string{`testdata"`, `orbit.body == "Mun"`, `absent"`}
	if mendFolders(args); !slices.Equal(args, []string{"testdata", `orbit.body == "Mun"`, `absent"`}) {
		t.Errorf("got %q", args)
	}
}
