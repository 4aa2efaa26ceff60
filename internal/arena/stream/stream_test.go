package stream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const sum = "00112233445566778899aabbccddeeff"

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"":                            {"127.0.0.1", "8390", false, ""},
		"\tLocalHost:1\r\n":           {"localhost", "1", false, ""},
		"[::1]":                       {"::1", "8390", false, ""},
		"tls://127.0.0.1:9":           {"127.0.0.1", "9", true, ""},
		"club.example":                {"club.example", "8390", true, ""},
		"10.0.0.2:9/":                 {"10.0.0.2", "9", true, ""},
		"::1/" + strings.ToUpper(sum): {"::1", "8390", true, sum},
	} {
		if got, err := ParseAddress(text); got != want || err != nil {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"tcp://10.0.0.2": "loopback only", "http://127.0.0.1:8391/": "as the proxy prints it", "host:0": "port", "host:http": "port",
		":8390": "needs a host", "a:b:c": "needs a host", "host/" + sum[1:]: "32 hexadecimal",
	} {
		if _, err := ParseAddress(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("tls://[::1]:9/" + sum)
	f.Add("tcp://localhost")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := ParseAddress(text)
		if again, _ := ParseAddress(a.String()); err == nil && (again != a || !a.TLS && !loopbackName(a.Host)) {
			t.Errorf("%q is %+v, and then %+v", text, a, again)
		}
	})
}

// trickle gives its bytes a few at a time, and claims to be on another machine.
type trickle struct {
	net.Conn
	data []byte
	most int
}

func (c *trickle) Read(b []byte) (int, error) {
	if len(c.data) == 0 {
		return 0, io.EOF
	}
	n := copy(b[:min(len(b), c.most)], c.data)
	c.data = c.data[n:]
	return n, nil
}

func (*trickle) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestPlainTCPStaysOnLoopbackWhateverAResolverSays(t *testing.T) {
	if _, err := (Address{Host: "localhost"}).secure(t.Context(), new(trickle)); err == nil {
		t.Error("it was let through")
	}
}

// However a stream is cut into reads, it holds the same packets.
func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x80\x80\x32UU\x94\x03\xB5\x01\xCD\xCC\x4C\x3D\xD0"), uint16(0))
	f.Add([]byte("\x80\x80\xF0"), uint16(2))
	f.Add(bytes.Repeat((&wire.Packet{ID: 1, Payload: make([]byte, wire.MaxPayload)}).Append(nil), 3), uint16(5000))
	f.Fuzz(func(t *testing.T, data []byte, most uint16) {
		c := New(&trickle{data: data, most: int(most) + 1})
		for {
			var got, want wire.Packet
			n, ok, bad := want.Next(data)
			if data = data[n:]; !ok && bad == nil {
				bad = map[bool]error{true: io.EOF, false: io.ErrUnexpectedEOF}[len(data) == 0]
			}
			if err := c.Receive(&got); !errors.Is(err, bad) || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, %v; want %v, %v", got, err, want, bad)
			}
			if !ok {
				return
			}
		}
	})
}

func TestALoginEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := New(near).Login(ctx, wire.Credentials{}, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
	})
}
