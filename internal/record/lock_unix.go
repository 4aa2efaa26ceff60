//go:build unix

package record

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockedByAnother tries to lock a file until it is closed or the process ends, and never waits.
// On a file system that has no locks, the recording goes ahead without one.
func lockedByAnother(f *os.File) bool {
	return errors.Is(unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
