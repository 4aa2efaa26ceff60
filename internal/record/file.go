package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// createFile opens a file for a new recording. Of what is there, it replaces only an empty file or
// a sound recording that this build can read.
func createFile(path string) (io.WriteCloser, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil: // creating it will tell, unless it is simply new
	case info.Mode()&fs.ModeCharDevice != 0: // such as /dev/null, which cannot be synced
		return os.OpenFile(path, os.O_WRONLY, 0)
	case !info.Mode().IsRegular() || info.Size() > 0:
		if err := checkOld(path); err != nil {
			return nil, fmt.Errorf("%w\n%s is left as it is; move it away, or choose another name", err, path)
		}
	}
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return syncedFile{f}, nil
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
	// Windows calls some ordinary files irregular, such as those that OneDrive manages.
	if info, err := os.Stat(path); err == nil && info.Mode().Type()&^fs.ModeIrregular != 0 {
		return nil, fmt.Errorf("%s: this is a folder, a pipe or a device, not a file", path)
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
