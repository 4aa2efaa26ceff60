package soak

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

// api is a script on the HTTP API, with the link panel and the workshop open beside it.
func api(s *session) error {
	conn, err := s.dial(s.page)
	if err != nil {
		return err
	}
	others := []string{"links", "vessels/active/parts", "vessels", "vessels/active/signals", "railway", "dis/entities"}
	in := bufio.NewReader(conn)
	return s.converse(talk{
		every: 40 * time.Millisecond, send: writeTo(conn), pipelined: true,
		speak: func() []byte {
			method, route, body := "GET", "vessels/active/signals?names=control.trim", ""
			switch s.speaks % 5 {
			case 0:
				route = others[s.speaks/5%len(others)]
			case 1, 3:
				method, route, body = "POST", "vessels/active/controls", fmt.Sprintf(`{"control.trim": %g}`, s.stick())
			}
			return fmt.Appendf(nil, "%s /api/v1/%s HTTP/1.1\r\nHost: %v\r\nContent-Length: %d\r\n\r\n%s", method, route, s.page, len(body), body)
		},
		ears: []ear{{
			receive: func() ([]byte, error) {
				response, err := http.ReadResponse(in, nil)
				if err != nil {
					return nil, err
				}
				defer response.Body.Close()
				return io.ReadAll(response.Body)
			},
			hear: func(b []byte) {
				var signals map[string]float64
				if bytes.HasPrefix(b, []byte(`{"control.trim"`)) && json.Unmarshal(b, &signals) == nil {
					s.saw(signals["control.trim"])
				}
			},
		}},
	})
}

// cockpit is the page's socket: its instruments, every extra, and a gamepad.
func cockpit(s *session) error {
	const subscribe = `{"type": "subscribe", "rate": 50, "extras": ["markers", "vessels", "stages", "map", "log"], "signals": [
		"control.roll", "control.pitch", "control.yaw", "control.throttle", "control.sas", "flight.altitude", "flight.radarAltitude",
		"flight.ias", "flight.mach", "flight.pitch", "flight.roll", "flight.heading", "flight.verticalSpeed", "flight.surfaceSpeed",
		"flight.gForce", "orbit.apoapsis", "orbit.periapsis", "orbit.speed", "orbit.body", "vessel.name", "vessel.situation"]}`
	socket, err := s.webSocket(s.page, "/api/v1/frames", websocket.MessageText)
	if err == nil {
		err = socket.send([]byte(subscribe))
	}
	if err != nil {
		return err
	}
	return s.converse(talk{
		every: stickPeriod, send: socket.send,
		speak: func() []byte {
			if s.speaks%500 == 0 {
				return []byte(subscribe)
			}
			return fmt.Appendf(nil, `{"type": "controls", "controls": {"control.roll": %g}}`, s.stick())
		},
		ears: []ear{{socket.receive, func(b []byte) {
			var frame struct {
				Signals struct {
					Roll float64 `json:"control.roll"`
				}
			}
			if json.Unmarshal(b, &frame) == nil {
				s.saw(frame.Signals.Roll)
			}
		}}},
	})
}

// window is the cockpit's outside view. It takes no commands, so a trip is a run of frames that it acknowledges.
func window(s *session) error {
	socket, err := s.webSocket(s.page, "/api/v1/channel/stream", websocket.MessageText)
	if err != nil {
		return err
	}
	const frameMessage = 1
	var frames atomic.Int64
	return s.converse(talk{
		every: stickPeriod, send: socket.send,
		speak: func() []byte { return fmt.Appendf(nil, `{"type": "seen", "frames": %d}`, frames.Load()) },
		ears: []ear{{func() ([]byte, error) {
			b, err := socket.receive()
			// Three trips take more frames than the server sends unacknowledged.
			if len(b) > 0 && b[0] == frameMessage && frames.Add(1)%9 == 0 {
				s.trips.Add(1)
			}
			return b, err
		}, func([]byte) {}}},
	})
}
