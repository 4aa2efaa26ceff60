package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/plugin"
)

// pluginStart is a new plug-in's files. Each name has .txt added, to keep Go's tools away.
//
//go:embed plugin_start
var pluginStart embed.FS

// newName must serve as the name of a Go module, a file, a part and a Go type.
var newName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,20}([_-][A-Za-z0-9]{1,10}){0,3}$`)

func pluginCommand() *cobra.Command {
	c := &cobra.Command{
		Use: "plugin", Short: "Write part modules of your own", Args: arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(&cobra.Command{
		Use:   "new NAME",
		Short: "Start a plug-in in a new folder, with a part and a craft that use it",
		Args:  arguments(1, 1),
		RunE:  func(_ *cobra.Command, args []string) error { return newPlugin(args[0]) },
	})
	return c
}

func newPlugin(dir string) error {
	name := filepath.Base(dir)
	if !newName.MatchString(name) {
		return fmt.Errorf("%q cannot name a plug-in; start with a letter, and use letters and digits, with _ or - between words", name)
	}
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%s is the name of a device on Windows; choose another", name)
	}
	title := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	moduleName := "Module" + title
	if module.Types()[moduleName] != nil {
		moduleName = "ModuleMy" + title
	}
	files, err := startFiles(strings.NewReplacer("NAME", name, "TITLE", title, "MODULE_ID", moduleName))
	if err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is there already, and is not empty; choose another name", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		to := filepath.Join(dir, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(to, []byte(files[file]), 0o644); err != nil {
			return err
		}
	}
	tell(`Started the plug-in %[1]s. With Go installed, type:

  cd %[2]s
  go run build.go
  gantry fly %[1]s.craft --gamedata . --pilot ascent --for 30
  gantry serve %[1]s.craft --gamedata .

While it is served, edit main.go and build again, or edit parts.cfg: it reloads and flies on.`, name, dir)
	return nil
}

// startFiles includes a copy of package plugin, so that building needs no network.
func startFiles(fill *strings.Replacer) (map[string]string, error) {
	files := map[string]string{"gantry/go.mod": "module github.com/gantry-sim/gantry\n\ngo 1.24\n"}
	own, _ := fs.Glob(pluginStart, "plugin_start/*") // the patterns are sound
	for _, file := range own {
		text, err := pluginStart.ReadFile(file)
		if err != nil {
			return nil, err
		}
		files[fill.Replace(strings.TrimSuffix(path.Base(file), ".txt"))] = fill.Replace(string(text))
	}
	copied, _ := fs.Glob(plugin.Source, "*.go")
	for _, file := range copied {
		text, err := plugin.Source.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if !strings.HasSuffix(file, "_test.go") {
			files["gantry/plugin/"+file] = string(text)
		}
	}
	return files, nil
}
