package serialport

import (
	"io"
	"io/fs"
	"os"
	"time"

	"go.bug.st/serial"
	"golang.org/x/sys/unix"
)

// openPort has the library set the port up, but reads and writes through Go's poller: the library's
// Write cannot be interrupted, and would hang on a device that has stopped reading.
func openPort(name string, baud int) (io.ReadWriteCloser, error) {
	if info, err := os.Stat(name); err == nil && info.Mode()&fs.ModeCharDevice == 0 {
		return nil, errNotPort
	}
	f, err := os.OpenFile(name, os.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, explain(name, err)
	}
	p := port{f}
	if err := p.setUp(name, baud); err != nil {
		_ = f.Close()
		return nil, explain(name, err)
	}
	return p, nil
}

type port struct{ *os.File }

func (p port) setUp(name string, baud int) error {
	// The lock comes first, so that a holder's settings are left alone. Unlike TIOCEXCL it binds root too.
	if err := p.control(func(fd int) error { return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) }); err != nil {
		return err
	}
	configured, err := serial.Open(name, &serial.Mode{BaudRate: baud})
	if err != nil {
		return err
	}
	if err := configured.Close(); err != nil {
		return err
	}
	return p.control(func(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCEXCL, 0) })
}

// Close drops what the device does not take soon, or the kernel would wait half a minute for it.
func (p port) Close() error {
	const step = 10 * time.Millisecond
	_ = p.control(func(fd int) error { // an unplugged port refuses all of this
		for waited := time.Duration(0); ; waited += step {
			if queued, err := unix.IoctlGetInt(fd, unix.TIOCOUTQ); err != nil || queued == 0 {
				break
			}
			if waited >= lastWords {
				_ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCOFLUSH)
				break
			}
			time.Sleep(step)
		}
		return unix.IoctlSetInt(fd, unix.TIOCNXCL, 0)
	})
	return p.File.Close()
}

// control spares the file from Fd, which would take it off the poller.
func (p port) control(use func(fd int) error) error {
	raw, err := p.SyscallConn()
	if err != nil {
		return err
	}
	if failed := raw.Control(func(fd uintptr) { err = use(int(fd)) }); failed != nil {
		return failed
	}
	return err
}
