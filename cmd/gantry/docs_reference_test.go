package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/settings"
)

var update = flag.Bool("update", false, "remake the generated parts of the manual")

// guides are the pages that explain commands. Any other command has a section of commands.md.
var guides = map[string]string{
	"arena": "arena.md", "channel": "viewpoint.md", "check": "check.md", "join": "multiplayer.md", "plugin": "plugins.md",
	"ports": "desks.md", "proxy": "arena-proxy.md", "run": "scripts.md", "sweep": "sweeps.md", "worker": "sweeps.md",
	"universe": "arena.md#many-processes-and-machines",
}

func TestReferenceIsCurrent(t *testing.T) {
	const begin, end = "<!-- generated -->\n", "<!-- end -->\n"
	for name, made := range map[string]string{"commands.md": commandIndex(), "flags.md": flagReference(), "settings.md": keyReference(t)} {
		path := "../../docs/" + name
		page, err := os.ReadFile(path)
		check(t, err)
		before, rest, _ := strings.Cut(string(page), begin)
		old, after, found := strings.Cut(rest, end)
		switch made = "\n" + strings.TrimSpace(made) + "\n\n"; {
		case !found:
			t.Errorf("docs/%s has lost its marks %q and %q", name, begin, end)
		case *update:
			check(t, os.WriteFile(path, []byte(before+begin+made+end+after), 0o644))
		case old != made:
			t.Errorf("docs/%s is out of date; run: go test ./cmd/gantry -run Reference -update", name)
		}
	}
}

func row(cells ...string) string {
	for i, c := range cells {
		cells[i] = strings.ReplaceAll(c, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// sentence starts with a capital, unless its first word is a name such as kRPC.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); word != strings.ToLower(word) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func usage(c *cobra.Command) string {
	return "`" + strings.Replace(c.UseLine(), " [flags]", "", 1) + "`"
}

func commandIndex() string {
	page := "| Command | Job | |\n|---|---|---|\n"
	for _, c := range newRoot().Commands() {
		page += row(fmt.Sprintf("[%s](%s)", usage(c), cmp.Or(guides[c.Name()], "#"+c.Name())), c.Short, "[Flags](flags.md#gantry-"+c.Name()+")")
	}
	return page
}

// allCommands lists what is under c, each command before its own.
func allCommands(c *cobra.Command) (all []*cobra.Command) {
	for _, sub := range c.Commands() {
		all = append(append(all, sub), allCommands(sub)...)
	}
	return all
}

func flagReference() string {
	root := newRoot()
	page := "## Of every command\n\n" + flagTable(root.PersistentFlags())
	for _, c := range allCommands(root) {
		path := c.CommandPath()
		page += fmt.Sprintf("%s %s\n\n", strings.Repeat("#", len(strings.Fields(path))), path)
		if usage(c) != "`"+path+"`" {
			page += usage(c) + ": "
		}
		page += c.Short + ".\n\n" + flagTable(c.LocalFlags())
	}
	return page
}

// machineDefaults differ from one machine to the next.
var machineDefaults = map[string]string{"jobs": "one for each core"}

var flagName = regexp.MustCompile(`--[a-z][a-z-]*|\$[A-Z_]+`)

func flagTable(flags *pflag.FlagSet) string {
	if !flags.HasAvailableFlags() {
		return ""
	}
	table := "| Flag | Meaning |\n|---|---|\n"
	flags.VisitAll(func(f *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(f)
		meaning := sentence(flagName.ReplaceAllString(f.Usage, "`$0`"))
		if varies := machineDefaults[f.Name]; varies != "" && !strings.Contains(meaning, "default") {
			meaning += " (default " + varies + ")"
		} else if varies == "" && !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			meaning += " (default " + f.DefValue + ")"
		}
		if !f.Hidden {
			table += row("`"+strings.TrimSpace("--"+f.Name+" "+value)+"`", meaning)
		}
	})
	return table + "\n"
}

// keyReference gives the kinds of link that share a title one section.
func keyReference(t *testing.T) string {
	titles := []string{"General"}
	see := map[string][]string{"General": {"patches.md", "plugins.md", "check.md", "saves.md#quicksave-quickload-and-revert"}}
	rows := map[string]string{"General": keyRows(generalKeys)}
	for _, kind := range linkKinds {
		if see[kind.title] == nil {
			titles = append(titles, kind.title)
		}
		see[kind.title] = append(see[kind.title], kind.page)
		rows[kind.title] += keyRows(kind.keys)
	}
	pages, page := manual(t), ""
	for _, title := range titles {
		var links []string
		for _, target := range see[title] {
			file, _, _ := strings.Cut(target, "#")
			heading, _, _ := strings.Cut(pages[filepath.Join("../../docs", file)], "\n")
			links = append(links, fmt.Sprintf("[%s](%s)", strings.TrimPrefix(heading, "# "), target))
		}
		page += fmt.Sprintf("### %s\n\nSee %s.\n\n| Key | Default | Meaning |\n|---|---|---|\n%s\n", title, strings.Join(links, "; "), rows[title])
	}
	return page
}

func keyRows(keys []settings.Key) (rows string) {
	for _, k := range keys {
		name, value := "`"+k.Name+"`", ""
		if k.List {
			name += " (list)"
		}
		if k.Default != "" {
			value = "`" + k.Default + "`"
		}
		rows += row(name, value, sentence(k.Help))
	}
	return rows
}
