package soak

import (
	"os"
	"path/filepath"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// port is the name by which the server knows a device: a link, as in /dev/serial/by-id.
func (r *rig) port(name string) string { return filepath.Join(r.dir, name) }

// plugged is a device on a new pty.
type plugged struct {
	name        string
	board, port *os.File
}

// Close unplugs it. The name goes first, since the pty's number may pass to another program.
func (p *plugged) Close() error {
	_ = os.Remove(p.name)
	_ = p.port.Close()
	return p.board.Close()
}

// onSerial plugs in a device, which hears bytes as they come. Under loss, it also cuts messages short.
// censor, if set, has the last word on what goes.
func (s *session) onSerial(t talk, hear func([]byte), censor func([]byte) []byte) error {
	board, port, err := pty.Open()
	if err != nil {
		return err
	}
	p := &plugged{name: s.port(s.name), port: port}
	p.board, err = pollable(board)
	if s.own(p); err != nil {
		return err
	}
	// Until the server sets the port up, it would echo.
	if err := unix.IoctlSetTermios(int(port.Fd()), unix.TCSETS, &unix.Termios{Cflag: unix.CS8 | unix.CREAD | unix.B115200}); err != nil {
		return err
	}
	if err := os.Symlink(port.Name(), p.name); err != nil {
		return err
	}
	t.ears, t.send = []ear{{readFrom(p.board), hear}}, func(b []byte) error {
		if s.loses() {
			b = b[:s.roll(len(b))]
		}
		if censor != nil {
			b = censor(b)
		}
		_, err := p.board.Write(b)
		return err
	}
	return s.converse(t)
}

// pollable swaps a file for one whose reads and writes end when it is closed.
func pollable(f *os.File) (*os.File, error) {
	defer f.Close()
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), f.Name()), err
}
