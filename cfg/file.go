package cfg

import (
	"bytes"
	"io"
	"io/fs"
	"os"
)

// ReadFile reads and parses a file; see [Parse]. It refuses folders, pipes and devices, since even
// opening a pipe can wait for ever. Errors from the system, such as [fs.ErrNotExist], are passed on.
func ReadFile(path string) (*Node, []Warning, error) {
	info, err := os.Stat(path)
	if err != nil {
		if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // os.Stat does not wrap it
			pathErr.Op = "open" // users know nothing of "stat"
		}
		return nil, nil, err
	}
	switch {
	case info.IsDir():
		return nil, nil, Errorf(Pos{File: path}, "this is a folder, not a file")
	// Windows calls some ordinary files irregular, such as those that OneDrive manages.
	case info.Mode().Type()&^fs.ModeIrregular != 0:
		return nil, nil, Errorf(Pos{File: path}, "this is a pipe or a device, not a file: save the text to a file first")
	case info.Size() > maxSize:
		return nil, nil, tooLarge(path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = f.Close() }()
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, maxSize+1)); err != nil { // the file may be growing
		return nil, nil, err
	}
	return Parse(path, buf.Bytes())
}
