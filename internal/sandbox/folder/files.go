// Package folder is a plug-in's PluginData folder.
//
// A plug-in never touches the disk. It works on Files, a copy in memory that is part of its world and
// goes into saves and recordings; a Disk fills that copy, and takes back what the user's own flight wrote.
package folder

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Limits on one folder.
const (
	MaxBytes = 4 << 20
	MaxFiles = 256
	maxName  = 200
	maxDepth = 8
)

// ErrMissing is the error for a file or a setting that is not there.
var ErrMissing = errors.New("no such file")

// Names must mean the same on every system, or a save would not.
var (
	plainName  = regexp.MustCompile(`^[\p{L}\p{N}_]([\p{L}\p{N}_ .+()-]*[\p{L}\p{N}_+()-])?$`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)
)

// CheckName refuses a name that could lead out of the folder, or that some system could not hold.
func CheckName(name string) error {
	steps := strings.Split(name[:min(len(name), maxName+1)], "/")
	if len(name) > maxName || len(steps) > maxDepth {
		return fmt.Errorf("a file's name may have %d bytes and %d folders", maxName, maxDepth-1)
	}
	for _, step := range steps {
		if !plainName.MatchString(step) || deviceName.MatchString(step) {
			return fmt.Errorf("%q is not a plain name inside the plug-in's folder", name)
		}
	}
	return nil
}

// Files is a folder in memory. The zero value is empty.
type Files struct {
	files    map[string][]byte // bytes that have been stored never change, so copies share them
	bytes    int
	changed  map[string]bool
	settings *settings // config.xml, once it has been parsed
}

// Clone returns an independent copy, with nothing marked as changed.
func (f *Files) Clone() *Files {
	c := &Files{files: make(map[string][]byte, len(f.files)), bytes: f.bytes}
	for name, data := range f.files {
		c.files[name] = slices.Clip(data)
	}
	return c
}

// Names lists the files in order.
func (f *Files) Names() []string { return slices.Sorted(maps.Keys(f.files)) }

// Changed reports whether there is anything for Disk.Take.
func (f *Files) Changed() bool { return len(f.changed) > 0 }

// Read returns a file's contents, which must not be changed.
func (f *Files) Read(name string) ([]byte, error) {
	if data, ok := f.files[name]; ok {
		return data, nil
	}
	if err := CheckName(name); err != nil {
		return nil, err
	}
	return nil, ErrMissing
}

// Write makes or replaces a file with a copy of data.
func (f *Files) Write(name string, data []byte) error { return f.write(name, nil, data) }

// Append adds to a file, which it makes if need be.
func (f *Files) Append(name string, data []byte) error { return f.write(name, f.files[name], data) }

func (f *Files) write(name string, start, data []byte) error {
	old, exists := f.files[name]
	if !exists {
		if err := f.checkNew(name); err != nil {
			return err
		}
	}
	if f.bytes-len(old)+len(start)+len(data) > MaxBytes {
		return fmt.Errorf("%s would take the plug-in's folder over its limit of %d MB", name, MaxBytes>>20)
	}
	f.put(name, append(start, data...), true)
	f.mark(name)
	return nil
}

func (f *Files) checkNew(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if len(f.files) >= MaxFiles {
		return fmt.Errorf("%s would take the plug-in's folder over its limit of %d files", name, MaxFiles)
	}
	a := strings.ToLower(name) + "/"
	for other := range f.files {
		if b := strings.ToLower(other) + "/"; strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
			return fmt.Errorf("%s clashes with a name that is there: one is a folder, or they differ only in case", name)
		}
	}
	return nil
}

// Remove deletes a file.
func (f *Files) Remove(name string) error {
	_, err := f.Read(name)
	if err == nil {
		f.put(name, nil, false)
		f.mark(name)
	}
	return err
}

func (f *Files) put(name string, data []byte, exists bool) {
	if f.files == nil {
		f.files = map[string][]byte{}
	}
	f.bytes += len(data) - len(f.files[name])
	if f.files[name] = data; !exists {
		delete(f.files, name)
	}
	if name == SettingsFile {
		f.settings = nil
	}
}

// mark notes a change. A plug-in that makes and removes files without end must not grow the notes so.
func (f *Files) mark(name string) {
	if f.changed == nil {
		f.changed = map[string]bool{}
	}
	if _, exists := f.files[name]; !exists && len(f.changed) > 4*MaxFiles {
		delete(f.changed, name)
	} else {
		f.changed[name] = true
	}
}
