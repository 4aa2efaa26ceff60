//go:build !linux

package serialport

import (
	"io"
	"time"

	"go.bug.st/serial"
)

func openPort(name string, baud int) (io.ReadWriteCloser, error) {
	p, err := serial.Open(name, &serial.Mode{BaudRate: baud})
	if err != nil {
		return nil, explain(name, err)
	}
	return port{p}, nil
}

type port struct{ serial.Port }

// Close gives the last frame time to leave, and then drops the rest, which frees a Write that waits.
func (p port) Close() error {
	time.Sleep(lastWords)
	_ = p.ResetOutputBuffer() // an unplugged port refuses
	return p.Port.Close()
}
