package gamedata

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/content"
)

// Limits on one folder of config files. A heavily modded game has about 20,000, in 100 MB.
const (
	maxEntries = 1000000 // files and folders of any kind
	maxDepth   = 64
	maxBytes   = 2 << 30 // of config text
)

// File is one config file as read.
type File struct {
	Path     string
	Root     *cfg.Node // nil if Err is set
	Warnings []cfg.Warning
	Err      error
}

// ReadDir reads every .cfg file under a folder, in the order of their paths. Like the game, it
// follows links and passes over PluginData folders. A file that cannot be read has its Err set.
func ReadDir(dir string) ([]File, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder", dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return readFiles([]string{dir}), nil
	}
	w := walker{seen: map[string]bool{}}
	if err := w.walk(dir, 0); err != nil {
		return nil, err
	}
	return readFiles(w.paths), nil
}

type walker struct {
	paths   []string
	seen    map[string]bool // folders by their real path, so that a loop of links ends
	entries int
	bytes   int64
}

func (w *walker) walk(dir string, depth int) error {
	actual, err := filepath.EvalSymlinks(dir)
	if err == nil {
		actual, err = filepath.Abs(actual)
	}
	if err != nil || w.seen[actual] {
		return err
	}
	w.seen[actual] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if w.entries += len(entries); w.entries > maxEntries || depth > maxDepth {
		return tooLarge(dir)
	}
	for _, e := range entries {
		path, isConfig := filepath.Join(dir, e.Name()), strings.EqualFold(filepath.Ext(e.Name()), ".cfg")
		if strings.HasPrefix(e.Name(), ".") || strings.EqualFold(e.Name(), "PluginData") || e.Type().IsRegular() && !isConfig {
			continue
		}
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			if err := w.walk(path, depth+1); err != nil {
				return err
			}
		case isConfig:
			if w.paths = append(w.paths, path); err == nil {
				w.bytes += info.Size()
			}
			if w.bytes > maxBytes {
				return tooLarge(dir)
			}
		}
	}
	return nil
}

func tooLarge(dir string) error {
	return fmt.Errorf("%s: past the limit of %d files, %d folders deep or %d MB of config; name the GameData folder itself", dir, maxEntries, maxDepth, maxBytes>>20)
}

// readFiles reads in parallel, and keeps the order.
func readFiles(paths []string) []File {
	files := make([]File, len(paths))
	var next atomic.Int64
	var group sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(paths); i = int(next.Add(1)) - 1 {
				f := &files[i]
				f.Path = paths[i]
				f.Root, f.Warnings, f.Err = cfg.ReadFile(f.Path)
			}
		})
	}
	group.Wait()
	return files
}

// builtinFiles reads the embedded content. Its paths start with "builtin:".
func builtinFiles() (files []File, err error) {
	err = fs.WalkDir(content.Files, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := content.Files.ReadFile(path)
		f := File{Path: "builtin:" + path}
		f.Root, f.Warnings, f.Err = cfg.Parse(f.Path, data)
		files = append(files, f)
		return err
	})
	return files, err
}
