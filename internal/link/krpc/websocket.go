package krpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// webSocket carries one message in each of its own. Closing the socket beneath it ends a wait.
type webSocket struct{ *websocket.Conn }

func (w webSocket) read(buffer []byte, limit int) ([]byte, error) {
	_, r, err := w.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	message := bytes.NewBuffer(buffer[:0])
	if _, err = message.ReadFrom(io.LimitReader(r, int64(limit)+1)); message.Len() > limit {
		return nil, errTooLong
	}
	return message.Bytes(), err
}

func (w webSocket) write(message []byte) error {
	return w.Write(context.Background(), websocket.MessageBinary, message)
}

// upgrade serves a socket that has begun with an HTTP request.
func (l *Link) upgrade(ctx context.Context, socket net.Conn, in *bufio.Reader, kind uint64) {
	w := &reply{socket: socket, in: in, header: http.Header{}}
	refuse := func(status int, cause, why string) {
		l.refused(socket.RemoteAddr(), cause, why)
		http.Error(w, why, status)
		linger(socket)
	}
	r, err := http.ReadRequest(in)
	if err != nil {
		refuse(http.StatusBadRequest, "handshake", "that is neither a WebSocket's request nor a connection request. "+versions)
		return
	}
	_ = socket.SetReadDeadline(time.Time{})
	query := r.URL.Query()
	// Clients do not escape the id, so its plus signs arrive as spaces.
	id, _ := base64.StdEncoding.DecodeString(strings.ReplaceAll(query.Get("id"), " ", "+"))
	switch origin, protocol := r.Header.Get("Origin"), query.Get("protocol_version"); {
	case !l.allows(origin, r.Host):
		refuse(http.StatusForbidden, "origin", fmt.Sprintf("a page from %.100q may not connect; name it in the setting %s to let it", origin, keyOrigin))
	case !strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		refuse(http.StatusBadRequest, "handshake", "this is Gantry's port for kRPC clients, and has no pages")
	case protocol != "" && protocol != "1":
		refuse(http.StatusBadRequest, "handshake", fmt.Sprintf("this client speaks protocol %.10s. %s", protocol, versions))
	default:
		var conn *websocket.Conn
		err := l.serve(ctx, socket, "WebSocket", wire.Hello{Kind: kind, Name: []byte(query.Get("name")), ID: id}, func([]byte) (_ pipe, err error) {
			if conn, err = websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err != nil { // allows has seen the origin
				l.refused(socket.RemoteAddr(), "handshake", err.Error())
				return nil, err
			}
			conn.SetReadLimit(-1)
			return webSocket{conn}, nil
		})
		if conn != nil {
			_ = conn.CloseNow()
		} else if err != nil {
			refuse(http.StatusBadRequest, "handshake", err.Error())
		}
	}
}

// allows reports whether a request is no web page's, or one's that the user has named. Some
// libraries give the server itself as their origin. So can a site that points its name at this
// machine, so that goes only for an address.
func (l *Link) allows(origin, server string) bool {
	if origin == "" || slices.ContainsFunc(l.options.Origins, func(o string) bool { return strings.EqualFold(o, origin) }) {
		return true
	}
	u, err := url.Parse(origin)
	if err != nil || !strings.EqualFold(u.Host, server) {
		return false
	}
	_, err = netip.ParseAddr(u.Hostname())
	return err == nil || strings.EqualFold(u.Hostname(), "localhost")
}

// reply answers one HTTP request on a bare socket.
type reply struct {
	socket net.Conn
	in     *bufio.Reader
	header http.Header
}

func (w *reply) Header() http.Header         { return w.header }
func (w *reply) Write(b []byte) (int, error) { return w.socket.Write(b) }

func (w *reply) WriteHeader(status int) {
	head := bytes.NewBufferString(fmt.Sprintf("HTTP/1.1 %d %s\r\n", status, http.StatusText(status)))
	_ = w.header.Write(head)
	_, _ = w.Write(append(head.Bytes(), "\r\n"...)) // the next read or write fails too
}

func (w *reply) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return w.socket, bufio.NewReadWriter(w.in, bufio.NewWriter(w.socket)), nil
}
