package gamedata

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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
	Spare    bool // it lies outside the GameData of the folder that was named, so its patches do not run
	Cached   bool // it is a ConfigCache, whose nodes have been patched
}

// ReadDir reads every .cfg file under a folder, in the game's order. Like the game, it
// follows links and passes over PluginData folders. A file that cannot be read has its Err set.
func ReadDir(dir string) ([]File, error) {
	w, err := list(dir)
	if err != nil {
		return nil, err
	}
	return readFiles(w.paths), nil
}

// list finds what is under a folder. A file stands for itself.
func list(dir string) (*walker, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder", dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return &walker{paths: []string{dir}}, nil
	}
	w := &walker{seen: map[string]bool{}}
	return w, w.walk(dir, 0)
}

type walker struct {
	paths     []string // of config files
	dirs      []string
	libraries []string
	plugins   []string
	cache     string
	seen      map[string]bool // folders by their real path, so that a loop of links ends
	entries   int
	bytes     int64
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
	w.dirs = append(w.dirs, dir)
	// The game takes a folder's files before its folders, and Windows lists names by their capitals.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
		return strings.Compare(strings.ToUpper(a.Name()), strings.ToUpper(b.Name()))
	})
	var inner []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") || strings.EqualFold(e.Name(), "PluginData") {
			continue
		}
		if path := filepath.Join(dir, e.Name()); w.take(path, e) {
			inner = append(inner, path)
		}
		if w.bytes > maxBytes {
			return tooLarge(dir)
		}
	}
	for _, path := range inner {
		if err := w.walk(path, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// take notes a file, or else reports that it is a folder.
func (w *walker) take(path string, e fs.DirEntry) (isDir bool) {
	kind := strings.ToLower(filepath.Ext(path))
	if !e.Type().IsRegular() || kind == ".cfg" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return true
		} else if err == nil && kind == ".cfg" {
			w.bytes += info.Size()
		}
	}
	switch {
	case kind == ".cfg":
		w.paths = append(w.paths, path)
	case kind == ".wasm":
		w.plugins = append(w.plugins, path)
	case kind == ".dll":
		w.libraries = append(w.libraries, path)
	case w.cache == "" && IsCacheName(path):
		w.cache = path
	}
	return false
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
			words := interner{}
			for i := int(next.Add(1)) - 1; i < len(paths); i = int(next.Add(1)) - 1 {
				f := &files[i]
				f.Path = paths[i]
				f.Root, f.Warnings, f.Err = cfg.ReadFile(f.Path)
				if f.Err == nil && len(paths) > 1 {
					words.share(f.Root)
				}
			}
		})
	}
	group.Wait()
	return files
}

// interner makes equal keys and names share their bytes. Patches compare them millions of times, and
// would otherwise wait on memory for each file's own copy.
type interner map[string]string

func (words interner) share(n *cfg.Node) {
	words.swap(&n.Name)
	for i := range n.Values {
		v := &n.Values[i]
		if words.swap(&v.Key); v.Key == "name" && n.Name == "MODULE" {
			words.swap(&v.Text)
		}
	}
	for _, c := range n.Nodes {
		words.share(c)
	}
}

func (words interner) swap(s *string) {
	if shared, ok := words[*s]; ok {
		*s = shared
	} else if len(words) < 1<<16 {
		*s = strings.Clone(*s)
		words[*s] = *s
	}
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
