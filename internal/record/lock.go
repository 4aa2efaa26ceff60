package record

import "os"

// LockedByAnother tries to lock a file until it is closed or the process ends, and never waits.
func LockedByAnother(f *os.File) bool { return lockedByAnother(f) }
