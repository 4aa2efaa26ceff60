package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// createFile opens a file for a new recording, and locks it until it is closed. Of what is there,
// it replaces only an empty file or a sound recording that this build can read and no run is writing.
func createFile(path string) (io.WriteCloser, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil: // creating it will tell, unless it is simply new
	case info.Mode()&fs.ModeCharDevice != 0: // such as /dev/null, which cannot be synced
		return os.OpenFile(path, os.O_WRONLY, 0)
	case !isFile(info):
		return nil, leftAlone(path, notAFile(path))
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := claim(f, path); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return syncedFile{f}, nil
}

// claim locks a file before it looks inside, so that of two runs that start together one wins.
func claim(f *os.File, path string) error {
	if lockedByAnother(f) {
		return fmt.Errorf("another run is recording in %s; stop that one, or choose another name", path)
	}
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	if err := checkOld(path); err != nil {
		return leftAlone(path, err)
	}
	return f.Truncate(0)
}

func leftAlone(path string, why error) error {
	return fmt.Errorf("%w\n%s is left as it is; move it away, or choose another name", why, path)
}

// isFile allows for Windows, which calls some ordinary files irregular, such as those that OneDrive manages.
func isFile(info fs.FileInfo) bool { return info.Mode().Type()&^fs.ModeIrregular == 0 }

func notAFile(path string) error {
	return fmt.Errorf("%s: this is a folder, a pipe or a device, not a file", path)
}

func checkOld(path string) error {
	r, err := openFile(path)
	if err != nil {
		return err
	}
	defer r.Close()
	p, err := r.player(storedOnly)
	for err == nil {
		_, err = p.Advance()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// syncedFile reaches the disk before Close returns.
type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return errors.Join(f.Sync(), f.File.Close()) }

// openFile refuses a pipe without opening it, since that could wait for ever.
func openFile(path string) (*Recording, error) {
	if info, err := os.Stat(path); err == nil && !isFile(info) {
		return nil, notAFile(path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Recording{name: path, data: f, size: info.Size(), Closer: f}, nil
}
