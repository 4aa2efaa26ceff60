package script

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed shim/*.py
var shim embed.FS

// unpackShim writes the Python shim to a new folder, which the caller removes.
func unpackShim() (dir string, err error) {
	files, err := fs.Sub(shim, "shim")
	if err == nil {
		dir, err = os.MkdirTemp("", "gantry-shim-")
	}
	if err == nil {
		if err = os.CopyFS(dir, files); err != nil {
			_ = os.RemoveAll(dir) // the first error is the one to tell
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the shim for Python scripts: %w", err)
	}
	return dir, nil
}

// askForStacks has the shim in a folder, if there is one, print where the script is as it ends it.
func askForStacks(dir string) {
	if dir != "" {
		_ = os.WriteFile(filepath.Join(dir, "late"), nil, 0o600) // the verdict stands without them
	}
}

// withShim adds to an environment what makes Python load the shim. Of two entries, the later counts.
func withShim(env []string, dir string, worldClock bool) []string {
	for _, entry := range slices.Backward(env) {
		if name, paths, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PYTHONPATH") {
			if paths != "" {
				dir += string(filepath.ListSeparator) + paths
			}
			break
		}
	}
	// Sets of strings keep one order, and no output is lost when the script is ended.
	defaults := []string{"PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1"}
	clock := map[bool]string{false: "wall", true: "world"}[worldClock]
	return slices.Concat(defaults, env, []string{"PYTHONPATH=" + dir, "GANTRY_CLOCK=" + clock})
}

var pythonWord = regexp.MustCompile(`(?i)^(pythonw?|pypy|py|pytest)[\d.]*(\.exe)?$|\.pyw?$`)

// looksLikePython reports whether the shim is expected to take hold.
func looksLikePython(command []string) bool {
	return slices.ContainsFunc(command, func(word string) bool { return pythonWord.MatchString(filepath.Base(word)) })
}
