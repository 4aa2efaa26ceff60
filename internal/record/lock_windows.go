package record

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lockedByAnother tries to lock a file until it is closed or the process ends, and never waits.
// On a file system that has no locks, the recording goes ahead without one.
func lockedByAnother(f *os.File) bool {
	// Windows keeps readers out of a locked range, so this is one byte far past the end of any file.
	at := windows.Overlapped{OffsetHigh: math.MaxInt32}
	err := windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &at)
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
