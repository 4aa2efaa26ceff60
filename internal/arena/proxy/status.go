package proxy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// trace counts a packet that has arrived. A password never reaches the trace.
func (s *Proxy) trace(from *peer, p *wire.Packet) {
	frame := from.conn.Frame()
	if p.Command == wire.SetPassword || p.Command == wire.CreateAccount {
		frame = append(slices.Clone(frame[:len(frame)-len(p.Payload)]), make([]byte, len(p.Payload))...)
	}
	s.Received(from, frame)
	s.traceMessage(monitor.In, from, p)
}

func (s *Proxy) traceMessage(way monitor.Direction, q *peer, p *wire.Packet) {
	if !s.Decoding() {
		return
	}
	session := ""
	if p.HasSession {
		session = fmt.Sprint(" session ", p.Session)
	}
	s.Message(way, q, "command %02X%s base %d sub %d id %d helper %d, %d bytes", uint8(p.Command), session, p.Base, p.Sub, p.ID, p.Helper, len(p.Payload))
}

var stages = [...]string{outside: "online", joining: "joining", joined: "playing", parting: "parting"}

// Status reports the counters, with a session for each universe and each player.
func (s *Proxy) Status() monitor.Status {
	status := s.Report("proxy", "listening", "")
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.listeners) > 0 {
		status.Address = s.listeners[0].Addr.String()
	}
	for _, slot := range slices.Sorted(maps.Keys(s.universes)) {
		u, state := s.universes[slot], "online"
		if u.ended {
			state = "offline"
		}
		status.Sessions = append(status.Sessions, monitor.Session{ID: u.label, Name: u.info.Name, State: state, RoundTrip: u.roundTrip.Seconds()})
	}
	for _, id := range slices.Sorted(maps.Keys(s.players)) {
		p := s.players[id]
		state := stages[p.stage]
		switch {
		case p.ended:
			state = "lingering"
		case p.backlog != nil:
			state = "behind"
		case !p.listed():
			state = "watching"
		}
		status.Sessions = append(status.Sessions, monitor.Session{ID: fmt.Sprint("player ", id), Name: p.label, State: state, RoundTrip: p.roundTrip.Seconds()})
	}
	status.Clients = len(s.players)
	return status
}
