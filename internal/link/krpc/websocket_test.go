package krpc_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"github.com/gantry-sim/gantry/internal/link/krpc"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

func TestWebSocket(t *testing.T) {
	c := start(t)
	dial := func(port uint16, query string) *websocket.Conn {
		conn, _, err := websocket.Dial(t.Context(), fmt.Sprintf("ws://127.0.0.1:%d/?%s", c.Link.Addr().Port()+port, query), nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.CloseNow() })
		return conn
	}
	read := func(conn *websocket.Conn) string {
		_, b, err := conn.Read(t.Context())
		return fmt.Sprint(text(b, err))
	}
	calls := dial(0, "name=J%C3%B6b")
	ask := func(name string, arguments ...any) string {
		_ = calls.Write(t.Context(), websocket.MessageBinary, wire.Request{Calls: []wire.Call{c.Build(name, arguments...)}}.Append(nil))
		return read(calls)
	}
	is(t, ask("KRPC.GetClientName"), "\x12\x07\x12\x05\x04Jöb")
	streams := dial(1, "id="+base64.StdEncoding.EncodeToString([]byte(ask("KRPC.GetClientID")[5:])))
	is(t, ask("KRPC.AddStream", c.Build("Probe.Tick")), "\x12\x04\x12\x02\x08\x01")
	is(t, read(streams), "\x0a\x07\x08\x01\x12\x03\x12\x01\x00")
	is(t, ask("Probe.Sleep", 2), "\x12\x00")
	is(t, ask("Probe.Length", make([]byte, 1<<19)), "\x12\x05\x12\x03\x80\x80\x40")
	has(t, ask("Probe.Length", make([]byte, 4<<20)), "over the limit")
}

func TestWhoMayOpenAWebSocket(t *testing.T) {
	s := serve(t, true, krpc.Options{Origins: []string{"http://localhost:8080"}})
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
	for _, tc := range []struct {
		port                     uint16
		line, host, origin, want string
	}{
		{0, "GET /", "127.0.0.1:1", "", "101 "},
		{0, "GET /", "127.0.0.1:1", "http://127.0.0.1:1", "101 "},
		{0, "GET /", "127.0.0.1:1", "http://localhost:8080", "101 "},
		{0, "GET /", "127.0.0.1:1", "http://127.0.0.1:2", "403 "},
		{0, "GET /", "127.0.0.1:1", "https://site.example", "krpc.origin"},
		{1, "GET /", "127.0.0.1:1", "null", "403 "},
		{0, "GET /", "site.example:1", "http://site.example:1", "403 "},
		{0, "GET /?protocol_version=2", "127.0.0.1:1", "", "0.5.4, 0.6 or 0.7"},
		{1, "GET /?id=AAAA", "127.0.0.1:1", "", "no client has that identifier"},
		{0, "POST /", "127.0.0.1:1", "", "405 "},
		{0, "HELLO", "", "", "400 "},
	} {
		conn := s.Connect(t, tc.port)
		_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\n%s\r\n", tc.line, tc.host, tc.origin, upgrade)
		_ = conn.Conn.(interface{ CloseWrite() error }).CloseWrite()
		has(t, text(io.ReadAll(conn)), tc.want)
	}
	answer, err := http.Get("http://" + s.Link.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	has(t, text(io.ReadAll(answer.Body)), "has no pages")
}
