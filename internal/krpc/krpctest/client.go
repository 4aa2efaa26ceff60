package krpctest

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// patience is how long a test waits before it calls a silence a hang.
const patience = time.Minute

// Object is an object's id.
type Object = wire.Object

// Conn is one TCP connection.
type Conn struct {
	net.Conn
	in       *bufio.Reader
	got, out []byte
}

// Connect opens the port for wire.ForCalls or wire.ForStreams, and says nothing.
func (s *Server) Connect(tb testing.TB, kind uint16) *Conn {
	tb.Helper()
	socket, err := net.Dial("tcp", netip.AddrPortFrom(s.Link.Addr().Addr(), s.Link.Addr().Port()+kind).String())
	must(tb, err)
	tb.Cleanup(func() { _ = socket.Close() })
	must(tb, socket.SetDeadline(time.Now().Add(5*patience)))
	return &Conn{Conn: socket, in: bufio.NewReader(socket)}
}

// Send sends a message.
func (c *Conn) Send(message []byte) error {
	c.out = wire.AppendString(c.out[:0], message)
	_, err := c.Write(c.out)
	return err
}

// Receive returns the next message, which lasts until the one after.
func (c *Conn) Receive() ([]byte, error) {
	size, err := binary.ReadUvarint(c.in)
	if err == nil {
		c.got = append(c.got[:0], make([]byte, size)...)
		_, err = io.ReadFull(c.in, c.got)
	}
	return c.got, err
}

// Exchange sends a message and returns the answer.
func (c *Conn) Exchange(message []byte) ([]byte, error) {
	if err := c.Send(message); err != nil {
		return nil, err
	}
	return c.Receive()
}

// Client is a client with both connections. It is for one goroutine at a time.
type Client struct {
	*Server
	Calls, Streams *Conn
	ID             []byte

	tb      testing.TB
	kinds   map[uint64]wire.Type
	updates []wire.Update
}

// Dial connects a client.
func (s *Server) Dial(tb testing.TB, name string) *Client {
	tb.Helper()
	c := &Client{Server: s, tb: tb, kinds: map[uint64]wire.Type{}, Calls: s.Connect(tb, wire.ForCalls), Streams: s.Connect(tb, wire.ForStreams)}
	for kind, conn := range []*Conn{c.Calls, c.Streams} {
		answer, err := conn.Exchange(wire.Hello{Kind: uint64(kind), Name: []byte(name), ID: c.ID}.Append(nil))
		must(tb, err)
		var w wire.Welcome
		if err := w.Unmarshal(answer); err != nil || w.Status != wire.OK {
			tb.Fatalf("refused: %s, %v", w.Message, err)
		}
		c.ID = append(c.ID, w.ID...)
	}
	return c
}

// Close leaves, and returns once the server has cleaned up.
func (c *Client) Close() {
	c.tb.Helper()
	_, _ = c.Calls.Close(), c.Streams.Close()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		here := false
		for _, s := range c.Link.Sessions() {
			here = here || string(s.ID[:]) == string(c.ID)
		}
		if !here {
			return
		}
	}
	c.tb.Fatal("the server has not seen the client leave")
}

// Procedure finds a procedure by a name such as "KRPC.GetStatus". "SpaceCenter." may be left out.
func (c *Client) Procedure(name string) *service.Procedure {
	c.tb.Helper()
	in, procedure, ok := strings.Cut(name, ".")
	if !ok {
		in, procedure = "SpaceCenter", name
	}
	p, err := c.registry.Find(&wire.Call{Service: []byte(in), Procedure: []byte(procedure)})
	must(c.tb, err)
	return p
}

// Build returns a call without making it, to be an argument of AddStream or Expression.Call.
func (c *Client) Build(name string, arguments ...any) wire.Call {
	c.tb.Helper()
	p := c.Procedure(name)
	if len(arguments) > len(p.Parameters) {
		c.tb.Fatalf("%d arguments for %s", len(arguments), p.Signature())
	}
	call := wire.Call{Service: []byte(p.Service.Name), Procedure: []byte(p.Name)}
	for i, a := range arguments {
		if _, skip := a.(defaulted); !skip {
			value, err := c.encode(p.Parameters[i].Type, reflect.ValueOf(a))
			if err != nil {
				c.tb.Fatalf("%s: %v", p.Signature(), err)
			}
			call.Arguments = append(call.Arguments, wire.Argument{Position: uint32(i), Value: value, Null: a == nil})
		}
	}
	return call
}

// Request makes calls as they are given. The response lasts until the next.
func (c *Client) Request(calls ...wire.Call) (r wire.Response) {
	c.tb.Helper()
	answer, err := c.Calls.Exchange(wire.Request{Calls: calls}.Append(nil))
	must(c.tb, err)
	must(c.tb, r.Unmarshal(answer))
	return r
}

// Try makes a call. The server's error is a *wire.Error.
func (c *Client) Try(name string, arguments ...any) (any, error) {
	c.tb.Helper()
	r := c.Request(c.Build(name, arguments...))
	if r.Error != nil {
		return nil, r.Error
	}
	return decode(c.Procedure(name).Result, r.Results[0])
}

func decode(t wire.Type, r wire.Result) (any, error) {
	switch {
	case r.Error != nil:
		return nil, r.Error
	case r.Null || t.Code == wire.TypeNone:
		return nil, nil
	}
	return wire.Decode(t, append([]byte{}, r.Value...))
}

// Call makes a call that must succeed.
func (c *Client) Call(name string, arguments ...any) any {
	c.tb.Helper()
	value, err := c.Try(name, arguments...)
	if err != nil {
		c.tb.Fatalf("%s%v: %v", name, arguments, err)
	}
	return value
}

// Number is Call for a number of any type.
func (c *Client) Number(name string, arguments ...any) float64 {
	c.tb.Helper()
	return reflect.ValueOf(c.Call(name, arguments...)).Convert(reflect.TypeFor[float64]()).Float()
}

// List is Call for a collection.
func (c *Client) List(name string, arguments ...any) []any {
	c.tb.Helper()
	return c.Call(name, arguments...).([]any)
}

// Numbers is Call for a vector, a rotation or another collection of numbers.
func (c *Client) Numbers(name string, arguments ...any) (numbers []float64) {
	c.tb.Helper()
	for _, v := range c.List(name, arguments...) {
		numbers = append(numbers, reflect.ValueOf(v).Convert(reflect.TypeFor[float64]()).Float())
	}
	return numbers
}

// Enum is Call for the name of an enumeration's value.
func (c *Client) Enum(name string, arguments ...any) string {
	c.tb.Helper()
	value := c.Call(name, arguments...)
	for _, v := range c.enum(c.Procedure(name).Result) {
		if v.Value == value {
			return v.Name
		}
	}
	return fmt.Sprint(value)
}

// Stream adds and starts a stream, and returns its id.
func (c *Client) Stream(name string, arguments ...any) uint64 {
	c.tb.Helper()
	id := c.Call("KRPC.AddStream", c.Build(name, arguments...)).(uint64)
	c.kinds[id] = c.Procedure(name).Result
	return id
}

// Event adds and starts an event, and returns its stream's id.
func (c *Client) Event(condition any) uint64 {
	c.tb.Helper()
	id := c.Call("KRPC.AddEvent", condition).(uint64)
	c.kinds[id] = wire.Type{Code: wire.TypeBool}
	c.Call("KRPC.StartStream", id)
	return id
}

// Next waits for a stream's next result, and keeps those of others for later.
func (c *Client) Next(id uint64) (any, error) {
	c.tb.Helper()
	for i := 0; ; i++ {
		for i == len(c.updates) {
			message, err := c.Streams.Receive()
			must(c.tb, err)
			c.updates, err = wire.Updates(c.updates, append([]byte{}, message...))
			must(c.tb, err)
		}
		if u := c.updates[i]; u.ID == id {
			c.updates = append(c.updates[:i], c.updates[i+1:]...)
			return decode(c.kinds[id], u.Result)
		}
	}
}
