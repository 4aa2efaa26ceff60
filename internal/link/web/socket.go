package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/monitor"
	"golang.org/x/time/rate"
)

// A socket is one client of /api/v1/frames. It has three goroutines: read, write and ping.
type socket struct {
	*server
	conn    *websocket.Conn
	opened  time.Time
	streams chan *stream // from read to write, which closes them
	held    heldAxes
	peer    monitor.Name

	dropped   atomic.Uint64 // frames
	roundTrip atomic.Int64  // ns
}

// A reply answers a request that was refused, or that had an id.
type reply struct {
	Type  string `json:"type"`
	ID    *int64 `json:"id,omitempty"`
	Error string `json:"error,omitempty"`
}

func (s *server) frames(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		s.refuse(w, jsonapi.Errorf(http.StatusUpgradeRequired, "%s is a WebSocket", r.URL.Path))
		return
	}
	s.running.Add(1) // net/http forgets a connection once it is hijacked
	defer s.running.Done()
	defer s.counters.sockets.Add(-1)
	if s.counters.sockets.Add(1) > maxSockets {
		s.refuse(w, jsonapi.Errorf(http.StatusServiceUnavailable, "%d sockets are open already: close one", maxSockets))
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil { // Accept has answered
		s.fail(badRequest, err.Error())
		return
	}
	conn.SetReadLimit(maxBody)
	k := &socket{server: s, conn: conn, opened: time.Now(), streams: make(chan *stream), peer: monitor.Name(r.RemoteAddr)}
	s.counters.open.Store(k, nil)
	defer s.counters.open.Delete(k)

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var tasks sync.WaitGroup
	for _, task := range []func(context.Context){k.read, k.write, k.ping} {
		tasks.Go(func() {
			defer cancel()
			task(ctx)
		})
	}
	tasks.Wait()
	k.held.release(s.host)
	_ = conn.CloseNow() // it may be closed already
}

func (k *socket) read(ctx context.Context) {
	allowance := rate.NewLimiter(messageRate, messageRate)
	for {
		_, data, err := k.conn.Read(ctx)
		if err != nil {
			if errors.Is(err, websocket.ErrMessageTooBig) {
				k.fail(overLimit, string(k.peer)+" sent too long a message")
			}
			return
		}
		k.traceMessage(monitor.In, &k.peer, data)
		req, err := decodeRequest(data)
		cost := 1
		if req.Type == "subscribe" {
			cost = costlyWork
		}
		if !allowance.AllowN(time.Now(), cost) {
			k.fail(overLimit, string(k.peer)+" sent too many messages a second")
			_ = k.conn.Close(websocket.StatusPolicyViolation, "too many messages a second") // the socket ends either way
			return
		}
		if err == nil {
			err = k.carryOut(ctx, &req)
		}
		switch {
		case err != nil:
			k.fail(failureOf(err), err.Error())
			err = k.send(ctx, reply{Type: "error", ID: req.ID, Error: err.Error()})
		case req.ID != nil:
			err = k.send(ctx, reply{Type: "done", ID: req.ID})
		}
		if err != nil {
			return
		}
	}
}

func (k *socket) carryOut(ctx context.Context, req *request) error {
	if req.Type == "subscribe" {
		st, err := newStream(k.host, req)
		if err != nil {
			return err
		}
		select {
		case k.streams <- st:
		case <-ctx.Done():
			st.close()
		}
		return nil
	}
	err := k.address(req.commands, req.Vessel)
	if err == nil {
		err = k.apply(ctx, req.commands)
	}
	if err == nil {
		k.held.note(k.host, req.commands)
	}
	return err
}

func (k *socket) write(ctx context.Context) {
	var st *stream
	select {
	case st = <-k.streams:
	case <-ctx.Done():
	}
	for st != nil {
		next := k.follow(ctx, st)
		st.close()
		st = next
	}
}

// ping measures the round trip, and ends a socket whose client has gone without a word, as when Wi-Fi drops.
func (k *socket) ping(ctx context.Context) {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		start := time.Now()
		// Whether an axis is held is asked when the time is up: it may have been set since the ping left.
		wait, cancel := context.WithTimeout(ctx, pongTimeout)
		impatient := time.AfterFunc(holdTimeout, func() {
			if k.held.any() {
				cancel()
			}
		})
		err := k.conn.Ping(wait)
		late := wait.Err() != nil && ctx.Err() == nil
		impatient.Stop()
		cancel()
		if err != nil {
			if late {
				k.fail(timedOut, string(k.peer)+" did not answer a ping")
			}
			return
		}
		k.roundTrip.Store(int64(time.Since(start)))
		k.counters.roundTrip.Store(k.roundTrip.Load())
	}
}

func (k *socket) send(ctx context.Context, message any) error {
	return k.sendBytes(ctx, encode(message))
}

func (k *socket) sendBytes(ctx context.Context, data []byte) error {
	k.traceMessage(monitor.Out, &k.peer, data)
	return k.conn.Write(ctx, websocket.MessageText, data)
}

// encode turns a message that JSON cannot hold into an error message, so that the stream goes on.
func encode(message any) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		return encode(reply{Type: "error", Error: "cannot write a message: " + err.Error()})
	}
	return data
}
