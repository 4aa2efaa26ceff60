package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"
)

// maxEntries bounds the walk of a folder, counting what is passed over.
const maxEntries = 16 * MaxFiles

// Disk is the real folder, PluginData/NAME. Its methods are safe for use from any goroutine.
type Disk struct {
	parent, name string

	io     sync.Mutex // held while the folder is read or written
	stamps map[string]stamp

	mu    sync.Mutex // never held for long, since a tick may wait for it
	files *Files     // what the folder holds, or will once it is flushed
}

type stamp struct {
	size     int64
	modified time.Time
}

// Open reads the folder of the plug-in with a name, in the folder parent. It need not exist.
func Open(parent, name string) (*Disk, error) {
	d := &Disk{parent: parent, name: name, files: new(Files)}
	_, err := d.Refresh()
	return d, err
}

// Path is where the folder is, or would be.
func (d *Disk) Path() string { return filepath.Join(d.parent, "PluginData", d.name) }

// Files returns a copy of its contents.
func (d *Disk) Files() *Files {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.files.Clone()
}

// Take moves what has changed in f here, for the next Flush.
func (d *Disk) Take(f *Files) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for name := range f.changed {
		data, exists := f.files[name]
		d.files.put(name, data, exists)
		d.files.mark(name)
	}
	clear(f.changed)
}

// root opens the folder. A link in place of it could hand a plug-in any folder at all.
func (d *Disk) root(create bool) (*os.Root, error) {
	root, err := os.OpenRoot(d.parent)
	for _, step := range []string{"PluginData", d.name} {
		if err != nil {
			return nil, err
		}
		outer := root
		if create {
			_ = outer.Mkdir(step, 0o755) // if it is not there afterwards, Lstat says so
		}
		var info fs.FileInfo
		if info, err = outer.Lstat(step); err == nil && !info.IsDir() {
			err = fmt.Errorf("%s must be a plain folder, not a link or a file", filepath.Join(outer.Name(), step))
		} else if err == nil {
			root, err = outer.OpenRoot(step)
		}
		_ = outer.Close() // it was only read
	}
	return root, err
}

// Refresh takes in what others have done to the folder, and reports whether that was anything.
// After an error nothing has changed.
func (d *Disk) Refresh() (changed bool, err error) {
	d.io.Lock()
	defer d.io.Unlock()
	stamps, fresh, err := d.scan()
	if err != nil || maps.Equal(stamps, d.stamps) {
		return false, err
	}
	if data, ok := fresh[SettingsFile]; ok {
		trial := Files{files: map[string][]byte{SettingsFile: data}}
		if err := trial.CheckSettings(filepath.Join(d.Path(), SettingsFile)); err != nil {
			return false, err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for name := range d.stamps {
		if _, ok := stamps[name]; !ok && !d.files.changed[name] {
			d.files.put(name, nil, false)
			changed = true
		}
	}
	for name, data := range fresh {
		if old, ok := d.files.files[name]; !d.files.changed[name] && (!ok || !bytes.Equal(old, data)) {
			d.files.put(name, data, true)
			changed = true
		}
	}
	d.stamps = stamps
	return changed, nil
}

// scan lists the folder, and reads the files that are not as they were.
func (d *Disk) scan() (stamps map[string]stamp, fresh map[string][]byte, err error) {
	stamps, fresh = map[string]stamp{}, map[string][]byte{}
	root, err := d.root(false)
	if errors.Is(err, fs.ErrNotExist) {
		return stamps, fresh, nil
	} else if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	entries, total := 0, int64(0)
	err = fs.WalkDir(root.FS(), ".", func(name string, e fs.DirEntry, err error) error {
		if entries++; err != nil || name == "." {
			return err
		}
		info, err := e.Info()
		switch {
		case err != nil:
			return err
		case entries > maxEntries || len(stamps) >= MaxFiles && !e.IsDir() || e.Type().IsRegular() && total+info.Size() > MaxBytes:
			return fmt.Errorf("it is over the limit of %d files or %d MB", MaxFiles, MaxBytes>>20)
		case CheckName(name) != nil && e.IsDir():
			return fs.SkipDir
		case CheckName(name) != nil || e.IsDir():
			return nil
		case !e.Type().IsRegular():
			return fmt.Errorf("%s is a link or a device; a plug-in's folder may hold only files and folders", name)
		}
		total += info.Size()
		if stamps[name] = (stamp{info.Size(), info.ModTime()}); stamps[name] != d.stamps[name] {
			fresh[name], err = readFile(root, name, info.Size())
		}
		return err
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", d.Path(), err)
	}
	return stamps, fresh, nil
}

func readFile(root *os.Root, name string, size int64) ([]byte, error) {
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

// Flush writes what Take has brought. What fails is tried again by the next one.
func (d *Disk) Flush() error {
	d.io.Lock()
	defer d.io.Unlock()
	d.mu.Lock()
	changed, files := d.files.changed, maps.Clone(d.files.files)
	d.files.changed = nil
	d.mu.Unlock()
	if len(changed) == 0 {
		return nil
	}
	err := d.write(changed, files)
	if err == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for name := range changed {
		d.files.mark(name)
	}
	return fmt.Errorf("%s: %w", d.Path(), err)
}

// write takes each name that it has dealt with out of changed.
func (d *Disk) write(changed map[string]bool, files map[string][]byte) error {
	root, err := d.root(true)
	if err != nil {
		return err
	}
	defer root.Close()
	if d.stamps == nil {
		d.stamps = map[string]stamp{}
	}
	for name := range changed { // first, since a folder may be taking a file's name
		if _, exists := files[name]; exists {
			continue
		}
		if err := root.Remove(name); err != nil && d.stamps[name] != (stamp{}) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; { // while they are empty
			dir = path.Dir(dir)
		}
		delete(d.stamps, name)
		delete(changed, name)
	}
	for name := range changed {
		info, err := replace(root, name, files[name])
		if err != nil {
			return err
		}
		d.stamps[name] = stamp{info.Size(), info.ModTime()}
		delete(changed, name)
	}
	return nil
}

// replace writes beside the file and then renames, so that a crash leaves the old or the new, and
// so that a link which has taken the file's place is not followed.
func replace(root *os.Root, name string, data []byte) (fs.FileInfo, error) {
	const draft = ".writing"
	_ = root.Remove(draft) // it is seldom there
	f, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return nil, err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close(), root.MkdirAll(path.Dir(name), 0o755)); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // the first error is the one that matters
		return nil, err
	}
	return root.Lstat(name)
}
