package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// manual returns the text of every page, by its path.
func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Clean(path)] = string(text)
	}
	return pages
}

func TestEverySettingAndCommandIsInTheManual(t *testing.T) {
	pages, all := manual(t), ""
	for _, text := range pages {
		all += text
	}
	for _, key := range keys {
		if !strings.Contains(all, "`"+key.Name) {
			t.Errorf("no page has the setting %s", key.Name)
		}
	}
	for _, c := range newRoot().Commands() {
		if !strings.Contains(pages[filepath.Clean("../../docs/commands.md")], "`gantry "+c.Name()) {
			t.Errorf("docs/commands.md lacks %s", c.Name())
		}
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	links, headings, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for path, text := range pages {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.ContainsFunc(headings.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == link[2]
			}) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
