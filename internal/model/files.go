package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/wire/gltf"
)

// find spells a path as its folder does, since maps and models made on Windows ignore case.
func find(root *os.Root, name string) (string, error) {
	if _, err := root.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return name, err
	}
	found := "."
next:
	for word := range strings.SplitSeq(name, "/") {
		if info, err := root.Stat(found); err == nil && info.IsDir() {
			entries, _ := fs.ReadDir(root.FS(), found) // what cannot be listed is not found
			for _, e := range entries {
				if strings.EqualFold(e.Name(), word) {
					found = path.Join(found, e.Name())
					continue next
				}
			}
		}
		return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return found, nil
}

// readFile reads a plain file of bounded size. The root keeps links from leading out of the folder.
func readFile(root *os.Root, name string, limit int64) ([]byte, error) {
	name, err := find(root, name)
	if err != nil {
		return nil, err
	}
	if info, err := root.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", name, limit>>20)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// load reads a model file, whose side files must be in its own folder or below it.
func load(root *os.Root, s source) (*mesh.Mesh, error) {
	name, err := find(root, s.name)
	if err != nil {
		return nil, err
	}
	folder, err := root.OpenRoot(path.Dir(name))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	open := func(name string) ([]byte, error) { return readFile(folder, name, gltf.MaxBytes) }
	data, err := open(path.Base(name))
	if err != nil {
		return nil, err
	}
	model, err := gltf.Read(data, open)
	if err != nil {
		return nil, err
	}
	return convert(model, s.frame())
}
