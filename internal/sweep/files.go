package sweep

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits of a script's files.
const (
	maxFiles     = 10000
	maxFileBytes = 256 << 20 // in all
)

// File is a file that a script needs. Data is its content if it lies under the working folder. Otherwise it
// cannot be sent, and Data is the SHA-256 that a worker's own file of that path must have.
type File struct {
	Path       string // with forward slashes
	Executable bool
	Data       []byte
}

// ReadFiles reads each word of a command that is a file, and then more files and folders, which must be there.
func ReadFiles(command, more []string) ([]File, error) {
	var list fileList
	for _, word := range command {
		if err := list.add(word); err != nil {
			return nil, err
		}
	}
	for _, root := range more {
		if !filepath.IsLocal(root) {
			return nil, fmt.Errorf("%s is not a path under the working folder", root)
		}
		if err := filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
			if err == nil && path != root && e.IsDir() && (strings.HasPrefix(e.Name(), ".") || e.Name() == "__pycache__") {
				return fs.SkipDir
			}
			return cmp.Or(err, list.add(path))
		}); err != nil {
			return nil, err
		}
	}
	return list.files, nil
}

type fileList struct {
	files []File
	size  int64
}

// add passes over a path that is not an ordinary file's.
func (l *fileList) add(path string) error {
	f := File{Path: filepath.ToSlash(filepath.Clean(path))}
	info, err := os.Stat(path)
	if err != nil || info.Mode().Type()&^fs.ModeIrregular != 0 || slices.ContainsFunc(l.files, func(old File) bool { return old.Path == f.Path }) {
		return nil
	}
	if l.size += info.Size(); l.size > maxFileBytes || len(l.files) == maxFiles {
		return fmt.Errorf("with %s, the script's files are over the limit of %d, or of %d MB in all", path, maxFiles, maxFileBytes>>20)
	}
	if f.Data, err = os.ReadFile(path); !filepath.IsLocal(path) {
		sum := sha256.Sum256(f.Data)
		f.Data = sum[:]
	}
	f.Executable = info.Mode()&0o100 != 0
	l.files = append(l.files, f)
	return err
}

// WriteFiles lays out a script's files in a folder, and writes nowhere else.
func WriteFiles(dir string, files []File) error {
	size := 0
	for _, f := range files {
		size += len(f.Data)
	}
	if len(files) > maxFiles || size > maxFileBytes+maxFiles*sha256.Size {
		return fmt.Errorf("the script's files are over the limit of %d, or of %d MB in all", maxFiles, maxFileBytes>>20)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		path, mode := filepath.FromSlash(f.Path), map[bool]fs.FileMode{false: 0o600, true: 0o700}[f.Executable]
		if filepath.IsLocal(path) {
			if err := cmp.Or(root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, f.Data, mode)); err != nil {
				return err
			}
			continue
		}
		var own fileList
		if !filepath.IsAbs(path) || own.add(path) != nil || own.files == nil || !bytes.Equal(own.files[0].Data, f.Data) {
			return fmt.Errorf("%s is not the same on the worker; name it by a path under the sweep's working folder, and it will be sent", f.Path)
		}
	}
	return nil
}
