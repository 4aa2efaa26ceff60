package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// freeType's licence asks for this credit in the documentation of a program that has it.
const freeType = "This program is based in part on the work of the FreeType Team (https://freetype.org), under the FreeType License.\n"

var licenceName = regexp.MustCompile(`(?i)licen[cs]e|^copying|^notice|^patents`)

// module is someone else's code in the program.
type module struct {
	dir      string
	packages []string // the folders of those that are linked
}

// notices gathers the licences of all that a build links, Go's own library included.
func notices(env []string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	list, err := output(env, "go", "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	toolchain, err := output(env, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(toolchain), "\n")
	modules := map[string]module{"Go's library " + version: {dir: root}}
	for line := range strings.SplitSeq(list, "\n") {
		if f := strings.Split(line, "\t"); len(f) == 3 {
			modules[f[0]] = module{f[1], append(modules[f[0]].packages, f[2])}
		}
	}
	text := []byte("Gantry's program contains the work of others, under the licences below.\n")
	if strings.Contains(list, "golang/freetype ") {
		text = append(text, freeType...)
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		paths := modules[name].licences()
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, modules[name].dir)
		}
		for _, path := range paths {
			licence, err := os.ReadFile(filepath.Join(modules[name].dir, path))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n%s\n%s: %s\n\n%s", strings.Repeat("=", 78), name, filepath.ToSlash(path), licence)
		}
	}
	return text, nil
}

// licences lists those at the module's top and on the way down to each linked package, since code
// that a module has borrowed keeps its licence beside it.
func (m module) licences() (paths []string) {
	dirs := map[string]bool{m.dir: true}
	for _, dir := range m.packages {
		for ; len(dir) > len(m.dir); dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	var add func(dir string, all bool)
	add = func(dir string, all bool) {
		entries, _ := os.ReadDir(dir) // the caller refuses a module with none
		for _, e := range entries {
			switch path := filepath.Join(dir, e.Name()); {
			case !all && !licenceName.MatchString(e.Name()), filepath.Ext(path) == ".go":
			case e.IsDir():
				add(path, true)
			default:
				paths = append(paths, path[len(m.dir)+1:])
			}
		}
	}
	for dir := range dirs {
		add(dir, false)
	}
	slices.Sort(paths)
	return paths
}
