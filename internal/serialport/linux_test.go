//go:build linux

package serialport

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealPort(t *testing.T) {
	device, tty, err := pty.Open()
	must(t, err)
	defer device.Close()
	name := tty.Name()
	must(t, tty.Close())
	state := func() Info {
		ports, err := List(name)
		must(t, err)
		return ports[len(ports)-1]
	}
	if got := state(); got.State != free {
		t.Errorf("before it is opened: %+v", got)
	}

	p, err := openPort(name, 57600)
	must(t, err)
	if _, err := openPort(name, 9600); !errors.Is(err, ErrBusy) {
		t.Errorf("a second opening gave %v", err)
	}
	if got := state(); got.State != busy || !strings.HasSuffix(got.Holder, fmt.Sprint("process ", os.Getpid())) {
		t.Errorf("while it is open: %+v", got)
	}
	if mode, err := unix.IoctlGetTermios(int(device.Fd()), unix.TCGETS); err != nil || mode.Cflag&unix.CBAUD != unix.B57600 {
		t.Errorf("its holder's speed was disturbed: %+v, %v", mode, err)
	}

	every, got := make([]byte, 256), make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	for _, way := range [][2]io.ReadWriter{{device, p}, {p, device}} {
		_, err := way[0].Write(every)
		must(t, err)
		if _, err = io.ReadFull(way[1], got); err != nil || !slices.Equal(got, every) {
			t.Fatalf("the line is not raw: % X, %v", got, err)
		}
	}

	ended := make(chan error)
	go func() { _, err := p.Write(make([]byte, 1<<20)); ended <- err }()
	go func() { _, err := p.Read(make([]byte, 1)); ended <- err }()
	_, err = device.Read(got) // the write has begun, and will never finish
	must(t, err)
	must(t, p.Close())
	if slices.Contains([]error{<-ended, <-ended}, nil) {
		t.Error("closing did not interrupt a read and a write")
	}
	p, err = openPort(name, 250000)
	must(t, err)
	must(t, p.Close())
}

func TestOpenErrors(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes")
	must(t, os.WriteFile(file, nil, 0o600))
	for name, want := range map[string]error{file + "2": ErrMissing, "COM3": ErrMissing, file: errNotPort, os.DevNull: errNotPort} {
		if _, err := openPort(name, 9600); !errors.Is(err, want) {
			t.Errorf("%s: got %v; want %v", name, err, want)
		}
	}
}

func TestSysfs(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"usb/1-2/idVendor": "2341\n", "usb/1-2/idProduct": "0043\n", "usb/1-2/product": "Uno\n", "usb/1-2/1-2:1.0/x": "", "platform/x": "",
		"sys/class/tty/ttyACM0/x": "", "sys/class/tty/tty1/x": "", "sys/class/tty/ttyS0/type": "4\n", "sys/class/tty/ttyS1/type": "0\n",
		"dev/ttyACM0": "", "dev/serial/by-id/.keep": "",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	for link, target := range map[string]string{
		"sys/class/tty/ttyACM0/device": "usb/1-2/1-2:1.0", "sys/class/tty/ttyS0/device": "platform", "sys/class/tty/ttyS1/device": "platform", "dev/serial/by-id/uno": "dev/ttyACM0",
	} {
		must(t, os.Symlink(filepath.Join(root, target), filepath.Join(root, link)))
	}
	want := []Info{{Name: root + "/dev/ttyACM0", Description: "Uno (USB 2341:0043)", StableName: root + "/dev/serial/by-id/uno"}, {Name: root + "/dev/ttyS0"}}
	if got := portsUnder(root); !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
