package krpc_test

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// FuzzConnections sends anything to either port: a hello or a WebSocket's request, and what follows.
// The server must hang up when the client does, and go on serving another.
func FuzzConnections(f *testing.F) {
	const upgrade = "GET /?name=t HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
	f.Add(false, "\x03\x12\x01t\x17\x0a\x15\x0a\x04KRPC\x12\x0dGetClientName")
	f.Add(false, "\x02\x20\x01\x0e\x0a\x0c\x20\x01\x28\x05\x1a\x06\x12\x04\x20\x01\x28\x02") // AddStream, by ids
	f.Add(false, "\x04\x22\x02\x20\x02")
	f.Add(false, upgrade+"\x82\x86\x00\x00\x00\x00\x0a\x04\x20\x01\x28\x02")
	f.Add(true, "\x05\x08\x01\x1a\x01x")
	f.Add(true, upgrade)
	s := serve(f, true, krpc.Options{Register: func(*service.Registry) {}})
	s.Link.Trace().Messages.Store(true)
	other := s.Dial(f, "other")
	getName := wire.Request{Calls: []wire.Call{other.Build("KRPC.GetClientName")}}.Append(nil)
	f.Fuzz(func(t *testing.T, streams bool, sent string) {
		port := uint16(wire.ForCalls)
		if streams {
			port = wire.ForStreams
		}
		conn := s.Connect(t, port)
		_, _ = io.WriteString(conn, sent)
		_ = conn.Conn.(*net.TCPConn).CloseWrite()
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("the server did not hang up")
		}
		_ = other.Calls.SetDeadline(time.Now().Add(time.Minute))
		has(t, text(other.Calls.Exchange(getName)), "other")
		is(t, s.Link.Status().Errors["panic"], 0)
	})
}
