package krpc

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"slices"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

const versions = "Gantry speaks kRPC's protocol 1: use a client of version 0.5.4, 0.6 or 0.7"

var errTooLong = errors.New("the message is too long")

// pipe carries whole messages. One goroutine may read while another writes.
type pipe interface {
	// read puts the next message in buffer, which it may grow.
	read(buffer []byte, limit int) ([]byte, error)
	write(message []byte) error
}

// tcp puts a varint of its length before each message.
type tcp struct {
	socket net.Conn
	in     *bufio.Reader
	out    []byte
}

func (t *tcp) read(buffer []byte, limit int) ([]byte, error) {
	size, err := binary.ReadUvarint(t.in)
	if size > uint64(limit) {
		return nil, errTooLong
	} else if err != nil {
		return nil, err
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err = io.ReadFull(t.in, buffer)
	return buffer, err
}

func (t *tcp) write(message []byte) error {
	t.out = wire.AppendString(t.out[:0], message)
	_, err := t.socket.Write(t.out)
	return err
}

// linger lets a client finish what it is sending. Closing on unread bytes would reset the
// connection, and lose the last answer.
func linger(socket net.Conn) {
	if s, ok := socket.(*net.TCPConn); ok {
		_ = s.CloseWrite()
	}
	_ = socket.SetReadDeadline(time.Now().Add(helloTime))
	_, _ = io.Copy(io.Discard, socket)
}

// greet serves one socket, from its hello to its end.
func (l *Link) greet(ctx context.Context, socket net.Conn, kind uint64) {
	_ = socket.SetReadDeadline(time.Now().Add(helloTime))
	limited := &io.LimitedReader{R: socket, N: 2 * maxHello}
	t := &tcp{socket: socket, in: bufio.NewReader(limited)}
	if isHTTP(t.in) {
		l.upgrade(ctx, socket, t.in, kind)
		return
	}
	var hello wire.Hello
	answer := func(w wire.Welcome) error {
		w.Protocol, w.Wrapped = min(hello.Protocol, 1), hello.Wrapped
		return l.send(t, socket.RemoteAddr(), w.Append(nil))
	}
	refuse := func(status uint64, why string) {
		l.refused(socket.RemoteAddr(), "handshake", why)
		if answer(wire.Welcome{Status: status, Message: []byte(why)}) == nil && status != wire.Timeout {
			linger(socket)
		}
	}
	message, err := t.read(nil, maxHello)
	if err == nil {
		l.Received(socket.RemoteAddr(), message)
		err = hello.Unmarshal(message)
	}
	limited.N = math.MaxInt64
	_ = socket.SetReadDeadline(time.Time{})
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, net.ErrClosed): // it only asked whether the port is open
	case errors.Is(err, os.ErrDeadlineExceeded):
		refuse(wire.Timeout, fmt.Sprintf("no connection request came within %v", helloTime))
	case err != nil:
		refuse(wire.Malformed, fmt.Sprintf("that is not a connection request (%v). %s", err, versions))
	case hello.Protocol > 1, hello.Wrapped:
		refuse(wire.WrongProtocol, "this client is too new. "+versions)
	case hello.Kind != kind:
		port := l.Addr().Port()
		refuse(wire.WrongKind, fmt.Sprintf("wrong port: calls go to port %d, and streams to port %d", port, port+1))
	default:
		err = l.serve(ctx, socket, "TCP", hello, func(id []byte) (pipe, error) { return t, answer(wire.Welcome{ID: id}) })
		if err != nil {
			refuse(wire.Malformed, err.Error())
		}
	}
}

// isHTTP looks for two capital letters. The second byte of a hello is never one.
func isHTTP(in *bufio.Reader) bool {
	for n := 1; n <= 2; n++ {
		if b, err := in.Peek(n); err != nil || b[n-1] < 'A' || b[n-1] > 'Z' {
			return false
		}
	}
	return true
}
