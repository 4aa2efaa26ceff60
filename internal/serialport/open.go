package serialport

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"go.bug.st/serial"
)

var errNotPort = errors.New("not a serial port, or one that cannot take this baud rate")

// explain turns the system's error into one that says what to do.
func explain(name string, err error) error {
	is := func(code serial.PortErrorCode) bool {
		e, ok := errors.AsType[*serial.PortError](err)
		return ok && e.Code() == code
	}
	switch {
	case is(serial.PortNotFound), errors.Is(err, fs.ErrNotExist):
		if runtime.GOOS != "windows" && comName.MatchString(name) {
			return fmt.Errorf("%w (%s is a Windows name)", ErrMissing, name)
		}
		return ErrMissing
	case is(serial.PortBusy), errors.Is(err, syscall.EBUSY), errors.Is(err, syscall.EWOULDBLOCK):
		return ErrBusy
	case is(serial.PermissionDenied), errors.Is(err, fs.ErrPermission):
		return errors.New("permission denied; join the group that owns the port (often dialout or uucp), and log in again")
	case is(serial.InvalidSerialPort), is(serial.InvalidSpeed):
		return errNotPort
	}
	return err
}
