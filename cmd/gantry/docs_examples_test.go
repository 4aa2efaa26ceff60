package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/settings"
)

// example is a block of a page, or the commands in one row of the README's tables.
type example struct {
	line       int // of its first line
	kind, text string
}

func examples(path, page string) (all []example) {
	for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
		all = append(all, example{strings.Count(page[:at[4]], "\n") + 1, page[at[2]:at[3]], page[at[4]:at[5]]})
	}
	for i, line := range strings.Split(page, "\n") {
		if filepath.Base(path) != "README.md" || !strings.HasPrefix(line, "|") {
			continue
		}
		text := ""
		for _, span := range quoted.FindAllStringSubmatch(line, -1) {
			if len(strings.Fields(span[1])) > 1 && !placeholder.MatchString(span[1]) {
				text += span[1] + "\n"
			}
		}
		all = append(all, example{i + 1, "row", text})
	}
	return all
}

// typed is one line of an example that runs gantry.
type typed struct {
	args  []string
	note  string // its comment
	shown bool   // it starts with "$", and the rest of its block is its output
}

var (
	gantryLine  = regexp.MustCompile(`^\s*(\$ )?(?:\w+=\S+ )*(?:gantry|go run \./cmd/gantry)( .*)?$`)
	shellWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	shellQuotes = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	placeholder = regexp.MustCompile(` \[?[A-Z]{2,}\b|…| -- `)
)

// readLine splits a line as shells do, up to a pipe or a comment.
func readLine(line string) (c typed, ok bool) {
	m := gantryLine.FindStringSubmatch(line)
	if m == nil {
		return c, false
	}
	c.shown = m[1] != ""
	words := shellWord.FindAllString(m[2], -1)
	if i := slices.Index(words, "#"); i >= 0 {
		words, c.note = words[:i], strings.Join(words[i+1:], " ")
	}
	for _, word := range words {
		if slices.Contains([]string{"|", ">", "&&", "&"}, word) {
			break
		}
		c.args = append(c.args, shellQuotes.ReplaceAllString(word, "$1$2"))
	}
	return c, true
}

// runnable is false for a line whose comment says what it needs: a device, another machine, a program.
func (c typed) runnable() bool { return !strings.HasPrefix(c.note, "needs ") }

// parse takes a command line as far as it goes without running.
func parse(args []string) (*cobra.Command, error) {
	root := newRoot()
	root.InitDefaultCompletionCmd()
	c, rest, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	c.InitDefaultHelpFlag()
	c.InitDefaultVersionFlag()
	if err := c.ParseFlags(rest); err != nil || c.Flags().Changed("help") {
		return c, err
	}
	sets, _ := c.Flags().GetStringArray("set") // every command has it
	_, err = settings.Load(keys, os.DevNull, sets)
	return c, errors.Join(err, c.ValidateArgs(c.Flags().Args()), c.ValidateFlagGroups())
}

// portable refuses what Windows' shells would read otherwise than the rest do.
func portable(line string) error {
	line, _, _ = strings.Cut(line, " # ")
	if bare := regexp.MustCompile(`"[^"]*"`).ReplaceAllString(line, ""); strings.ContainsAny(bare, "'()") || strings.HasSuffix(bare, `\`) {
		return errors.New("put text in double quotes, and the command on one line, so that it works on Windows too")
	}
	return nil
}

func TestExamplesParse(t *testing.T) {
	lines := map[string]string{} // by where they are
	for path, page := range manual(t) {
		for _, e := range examples(path, page) {
			for i, line := range strings.Split(e.text, "\n") {
				lines[fmt.Sprintf("%s:%d", path, e.line+i)] = line
			}
		}
	}
	for _, c := range append(allCommands(newRoot()), newRoot()) {
		for i, line := range strings.Split(c.Example, "\n") {
			lines[fmt.Sprintf("%s --help, example %d", c.CommandPath(), i+1)] = line
		}
	}
	for where, line := range lines {
		if c, ok := readLine(line); ok {
			if _, err := parse(c.args); errors.Join(err, portable(line)) != nil {
				t.Errorf("%s: %s\n%v", where, line, errors.Join(err, portable(line)))
			}
		}
	}
}

func TestCommandsInProseExist(t *testing.T) {
	root := newRoot()
	root.InitDefaultCompletionCmd()
	for path, page := range manual(t) {
		for _, span := range quoted.FindAllStringSubmatch(page, -1) {
			words := strings.Fields(span[1])
			if len(words) < 2 || words[0] != "gantry" || !regexp.MustCompile(`^[a-z]+$`).MatchString(words[1]) {
				continue
			}
			c, _, err := root.Find(words[1:])
			if err != nil {
				t.Errorf("%s: %s: %v", path, span[0], err)
				continue
			}
			own, _, _ := strings.Cut(span[1], " -- ")
			for _, name := range flagName.FindAllString(own, -1) {
				if name, isFlag := strings.CutPrefix(name, "--"); isFlag && name != "help" && c.Flag(name) == nil {
					t.Errorf("%s: %s: there is no flag --%s", path, span[0], name)
				}
			}
		}
	}
}
