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
	check(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		check(t, err)
		pages[filepath.Clean(path)] = string(text)
	}
	return pages
}

var (
	fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	quoted = regexp.MustCompile("`([^`\n]+)`")
)

// anchors are those that GitHub gives a page's headings.
func anchors(page string) (all []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, h := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return all
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	pages, links, reached := manual(t), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), map[string]bool{}
	for path, text := range pages {
		for _, link := range links.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			reached[target] = reached[target] || target != path
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
	for path := range pages {
		if !reached[path] && filepath.Base(path) != "README.md" {
			t.Errorf("no other page leads to %s", path)
		}
	}
}
