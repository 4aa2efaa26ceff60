package gamedata

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// source is a file or folder that the user named, seen as part of the game's GameData folder.
type source struct {
	files   []File
	mods    []string
	plugins []string
	folders []string // from GameData, with slashes
	cache   string   // a ConfigCache that lies in it, and is not used
}

func isGameData(name string) bool { return strings.EqualFold(name, "GameData") }

// readSource takes a GameData folder, one mod's folder, a folder that holds a GameData, or one file.
func readSource(path string) (*source, error) {
	w, err := list(path)
	if err != nil {
		return nil, err
	}
	s := &source{cache: w.cache}
	if len(w.paths) == 0 && w.cache != "" {
		return readSource(w.cache)
	}
	s.files = readFiles(w.paths)
	if len(s.files) == 1 && isCache(s.files[0].Root) {
		s.unpackCache(s.files[0])
		return s, nil
	}
	place, holds := w.placer(path)
	for i := range s.files {
		f := &s.files[i]
		f.Spare = holds && place(f.Path) == nil
	}
	// What the game would load comes first, and so stands.
	slices.SortStableFunc(s.files, func(a, b File) int { return btoi(a.Spare) - btoi(b.Spare) })
	for _, dir := range w.dirs {
		if names := place(dir); len(names) > 0 {
			s.addFolder(names)
		}
	}
	if w.dirs == nil { // a file by itself
		if names := place(path); len(names) > 1 {
			s.addFolder(names[:1])
		}
	} else if names := place(path); !holds && len(names) == 0 && !isGameData(filepath.Base(absolute(path))) {
		s.mods = append(s.mods, filepath.Base(absolute(path))) // it may be a mod that is made of others
	}
	s.plugins = slices.DeleteFunc(w.plugins, func(path string) bool { return holds && place(path) == nil })
	for _, dll := range slices.Concat(w.libraries, s.plugins) {
		if name := filepath.Base(dll); place(dll) != nil {
			s.mods = append(s.mods, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	return s, nil
}

func (s *source) addFolder(names []string) {
	if !slices.Contains(s.mods, names[0]) {
		s.mods = append(s.mods, names[0])
	}
	for i := range names {
		s.folders = append(s.folders, strings.Join(names[:i+1], "/"))
	}
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

func components(path string) []string {
	return slices.DeleteFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool { return name == "" || name == "." })
}

// placer returns a function that gives the path from GameData of anything under root, or nil for
// what is outside GameData; and whether root holds a GameData, as a mod's repository or the game's folder does.
func (w *walker) placer(root string) (place func(path string) []string, holds bool) {
	above := components(absolute(root))
	var prefix []string
	switch i := lastGameData(above); {
	case i >= 0 && i == len(above)-1:
	case slices.ContainsFunc(w.dirs, func(dir string) bool {
		return isGameData(filepath.Base(dir)) && filepath.Dir(dir) == filepath.Clean(root)
	}):
		holds = true
	case i >= 0:
		prefix = above[i+1:]
	case w.dirs != nil && len(above) > 0 && looksLikeMod(root):
		prefix = above[len(above)-1:]
	}
	inGameData := lastGameData(above) >= 0
	return func(path string) []string {
		rest, _ := filepath.Rel(root, path) // the walker made it by joining
		names := components(rest)
		switch i := slices.IndexFunc(names, isGameData); {
		case holds && i != 0:
			return nil
		case holds || i >= 0 && !inGameData: // or a folder of several mods' repositories
			return names[i+1:]
		}
		return slices.Concat(prefix, names)
	}, holds
}

func lastGameData(names []string) int {
	for i, name := range slices.Backward(names) {
		if isGameData(name) {
			return i
		}
	}
	return -1
}

// looksLikeMod tells one mod's folder from a folder of mods that is not called GameData.
func looksLikeMod(dir string) (mod bool) {
	entries, _ := os.ReadDir(dir) // it has just been walked
	for _, e := range entries {
		name := strings.ToLower(e.Name())
		if name == "squad" || strings.HasPrefix(name, "modulemanager") {
			return false
		}
		mod = mod || slices.Contains([]string{"parts", "patches", "plugins", "localization"}, name) || filepath.Ext(name) == ".version"
	}
	return mod
}
