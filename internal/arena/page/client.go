package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// client is a connection to the proxy, on which one goroutine asks one thing at a time.
type client struct {
	conn    *stream.Conn
	ctx     context.Context // ends with the connection
	end     context.CancelCauseFunc
	answers chan wire.Packet
	read    chan struct{} // closed when the reader has finished
}

var spectator = wire.Credentials{As: wire.AsSpectator}

// connect logs in, for as long as ctx lasts. What is not an answer goes to event.
func (s *Server) connect(ctx context.Context, who wire.Credentials, event func(*wire.Packet)) (*client, error) {
	conn := stream.New(s.options.Proxy.Pipe())
	if _, err := conn.Login(ctx, who, event); err != nil {
		return nil, err
	}
	c := &client{conn: conn, answers: make(chan wire.Packet, 1), read: make(chan struct{})}
	c.ctx, c.end = context.WithCancelCause(ctx)
	context.AfterFunc(c.ctx, func() { conn.Close() })
	go func() {
		defer close(c.read)
		c.end(c.listen(event))
	}()
	return c, nil
}

func (c *client) listen(event func(*wire.Packet)) error {
	for p := new(wire.Packet); ; {
		switch err := c.conn.Receive(p); {
		case err != nil:
			return fmt.Errorf("the proxy was lost: %w", err)
		case p.Refusal() != nil:
			return p.Refusal()
		case p.HasSession:
			p.Payload = slices.Clone(p.Payload)
			select {
			case c.answers <- *p:
			default:
				return errors.New("the proxy answered what was not asked")
			}
		default:
			event(p)
		}
	}
}

func (c *client) close() {
	c.end(nil)
	c.conn.Close()
	<-c.read
}

// ask returns a request's answer. A refusal is a *wire.Exception.
func (c *client) ask(request wire.Packet) (wire.Reader, error) {
	request.HasSession = true
	if err := c.conn.Send(request); err != nil {
		c.end(err)
	}
	select {
	case answer := <-c.answers:
		if refusal := answer.Exception(); refusal != nil {
			return wire.Reader{}, refusal
		}
		return wire.Read(answer.Payload), nil
	case <-c.ctx.Done():
		return wire.Reader{}, context.Cause(c.ctx)
	}
}

func (c *client) standings(universe uint16) ([]wire.Standing, error) {
	r, err := c.ask(wire.Packet{Command: wire.QueryScores, Base: universe})
	var list []wire.Standing
	for r.More() {
		list = append(list, r.Standing())
	}
	return list, errors.Join(err, r.Err())
}

func (c *client) mapPiece(universe uint16, offset []byte) (wire.MapPiece, error) {
	r, err := c.ask(wire.Packet{Command: wire.QueryMap, Base: universe, Payload: offset})
	if err != nil {
		return wire.MapPiece{}, err
	}
	return r.MapPiece(), r.Err()
}

// mapFile fetches a universe's map, and starts again if it is edited meanwhile.
func (c *client) mapFile(universe uint16) (file []byte, revision uint32, err error) {
	for tries := 0; tries < 10; {
		piece, err := c.mapPiece(universe, wire.AppendU32(nil, uint32(len(file))))
		switch {
		case err != nil:
			return nil, 0, err
		case file != nil && piece.Revision != revision:
			file, tries = nil, tries+1
			continue
		case len(piece.Bytes) == 0 || len(file) > chart.MaxFile:
			return nil, 0, errors.New("the universe sent a broken map")
		}
		if file, revision = append(file, piece.Bytes...), piece.Revision; len(file) >= int(piece.Size) {
			return file, revision, nil
		}
	}
	return nil, 0, errors.New("the map keeps changing; try again")
}

// statusOf gives an error from the proxy its HTTP status.
func statusOf(err error) error {
	var exception *wire.Exception
	var refusal *wire.Refusal
	status := 0
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return jsonapi.Errorf(http.StatusGatewayTimeout, "the universe gave no answer in %v", patience)
	case errors.As(err, &exception):
		status = statuses[exception.Code]
	case !errors.As(err, &refusal):
	case refusal.Reason == wire.TryLater:
		status = http.StatusTooManyRequests
	case refusal.Passing():
		status = http.StatusServiceUnavailable
	default:
		status = http.StatusForbidden
	}
	if status == 0 {
		return err
	}
	return jsonapi.Errorf(status, "%v", err)
}

var statuses = map[wire.Code]int{
	wire.AdminsOnly: http.StatusForbidden, wire.Denied: http.StatusForbidden,
	wire.NoUniverse: http.StatusNotFound, wire.NoGalaxy: http.StatusNotFound, wire.NoUnit: http.StatusNotFound,
	wire.UniverseOffline: http.StatusServiceUnavailable, wire.UniverseLeft: http.StatusServiceUnavailable,
}
