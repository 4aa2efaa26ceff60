package save

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// CheckTarget says why Write would refuse a path: a save replaces only an empty file or a save that
// this build can load, and needs a folder that takes new files.
func CheckTarget(path string) error {
	if err := checkOld(path); err != nil {
		return err
	}
	f, err := createBeside(followLinks(path))
	if err != nil {
		return writeError(path, err)
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

func checkOld(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return writeError(path, err)
	case info.Mode().Perm()&0o200 == 0: // renaming would get round it
		return fmt.Errorf("%s is read-only; choose another name", path)
	case info.Mode().IsRegular() && info.Size() == 0:
		return nil
	}
	old, err := Read(path)
	if err == nil {
		_, err = old.Restore()
	}
	if err != nil {
		return fmt.Errorf("%w\n%s is left as it is; move it away, or choose another name", err, path)
	}
	return nil
}

// Write puts the save in a file. Whatever fails, and whenever, the file is the old save or the new one.
func (s *Save) Write(path string) error {
	return s.write(path, func(f *os.File) io.Writer { return f })
}

// write sends the bytes through a writer of the caller's, so that tests can make it fail.
func (s *Save) write(path string, through func(*os.File) io.Writer) error {
	if err := checkOld(path); err != nil {
		return err
	}
	data := s.Encode()
	// A good save must never give way to one that cannot be loaded, such as one over the reader's limits.
	again, err := Decode("", data)
	if err == nil {
		_, err = again.Restore()
	}
	if err != nil {
		return fmt.Errorf("%s was not written, since it could not be loaded again: %w", path, err)
	}
	if err := replace(followLinks(path), data, through); err != nil {
		return writeError(path, err)
	}
	return nil
}

// followLinks gives the file that a link names, so that the link stays one.
func followLinks(path string) string {
	actual, _ := filepath.EvalSymlinks(path) // empty for a new file
	return cmp.Or(actual, path)
}

// createBeside is os.CreateTemp with the permissions of an ordinary new file.
func createBeside(path string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".gantry-"+rand.Text()[:10]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func replace(path string, data []byte, through func(*os.File) io.Writer) error {
	f, err := createBeside(path)
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err = through(f).Write(data); err == nil {
		err = f.Sync()
	}
	if err = cmp.Or(err, f.Close()); err == nil {
		err = rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return err
	}
	// This makes the rename last through a power cut. Windows cannot sync a folder.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

// rename tries for a second on Windows, which refuses while a virus scanner or an indexer has either file open.
func rename(from, to string) error {
	err := os.Rename(from, to)
	for tries := 0; err != nil && runtime.GOOS == "windows" && tries < 20; tries++ {
		time.Sleep(50 * time.Millisecond)
		err = os.Rename(from, to)
	}
	return err
}

// writeError names the user's file in place of the temporary one.
func writeError(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w; any save that was there is unchanged", path, err)
}
