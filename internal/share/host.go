package share

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// HostOptions is what a host is told once.
type HostOptions struct {
	Name  string
	Drive string // the host's own seat: an id, Any or None
	// Token makes a secret that wins a seat back.
	Token   func() string
	Monitor *monitor.Monitor
}

// Host is the authority of a shared world. Call Beat often, and Ticked after every tick.
type Host struct {
	line
	world    *sim.World
	options  HostOptions
	ground   string
	now      time.Duration
	members  []*member // the host first
	sessions []*session
	rules    rules

	table     *table
	delta     delta
	outgoing  wire.Snapshot
	packer    packer
	copying   *rate.Limiter // parts, for all peers together
	captured  time.Duration
	wasPaused bool
}

// NewHost shares a world, and becomes its arbiter.
func NewHost(w *sim.World, o HostOptions) (*Host, error) {
	h := &Host{line: line{monitor: o.Monitor}, world: w, options: o, ground: w.Ground(), table: newTable(), members: []*member{{Seat: wire.Seat{Name: o.Name}}}}
	h.copying = rate.NewLimiter(partsPerSecond, partsPerSecond/4)
	h.rules = rules{world: w, next: w.Arbiter, actor: nobody}
	vehicle, err := h.choose(h.members[0], o.Drive)
	if err != nil {
		return nil, err
	}
	h.members[0].Vehicle, w.Arbiter = vehicle, &h.rules
	h.announce()
	return h, w.Correct(&sim.Correction{Active: vehicle})
}

// Submit applies the commands of the host's own links, which may not drive what a peer holds.
func (h *Host) Submit(commands []sim.Command) error { return h.rules.apply(0, commands) }

// SetTime comes before the Receives of a beat.
func (h *Host) SetTime(now time.Duration) { h.now = now }

// Has reports whether a connection has joined, and not been dropped.
func (h *Host) Has(c Conn) bool { return h.session(c) != nil }

// Beat drops the silent, frees old seats, and keeps a paused world's snapshots coming.
func (h *Host) Beat() {
	for i := len(h.sessions) - 1; i >= 0; i-- {
		if s := h.sessions[i]; h.now-s.heard > Silence {
			h.Drop(s.conn, "stall", fmt.Sprintf("nothing was heard from it for %v", Silence))
		}
	}
	h.expireSeats()
	h.applyDue()
	if len(h.sessions) > 0 && (h.world.Paused != h.wasPaused || h.now-h.captured >= idleBeat) {
		h.snapshot()
	}
}

// Ticked sends the snapshot that is due, and applies the commands that were stamped for this tick.
func (h *Host) Ticked() {
	if len(h.sessions) > 0 && h.world.Tick%snapshotTicks(h.world) == 0 {
		h.snapshot()
	}
	h.applyDue()
}

// Replaced starts every peer afresh, after a quickload.
func (h *Host) Replaced() {
	for _, s := range h.sessions {
		s.restart = true
	}
	h.snapshot()
}

// Receive takes a message from a peer that has been welcomed.
func (h *Host) Receive(from Conn, message []byte) {
	m, err := h.decode(from, message)
	if err != nil {
		h.Drop(from, "rubbish", "it sent "+err.Error())
		return
	}
	s := h.session(from)
	if s == nil {
		if join, ok := m.(*wire.Join); ok {
			h.join(from, join)
		} else {
			h.Drop(from, "rubbish", "it spoke before it had joined")
		}
		return
	}
	s.heard = h.now
	var flood floodError
	switch err := h.handle(s, m); {
	case errors.As(err, &flood):
		h.Drop(from, "flood", err.Error())
	case err != nil:
		h.Drop(from, "rubbish", err.Error())
	}
}

// floodError says what a peer sent too much of.
type floodError string

func (e floodError) Error() string { return "it sent too many " + string(e) }

func (h *Host) handle(s *session, m wire.Message) error {
	switch m := m.(type) {
	case *wire.Ack:
		return s.confirm(m, h.now)
	case *wire.Commands:
		return h.queue(s, m)
	case *wire.Claim:
		if !s.requests.AllowN(at(h.now), 1) {
			return floodError("claims")
		}
		if err := h.claim(s.member, m.Vehicle); err != nil {
			h.send(s.conn, &wire.Notice{Text: err.Error()})
		}
	case *wire.Want:
		if !s.requests.AllowN(at(h.now), 1) || len(m.IDs) > maxWanted {
			return floodError("requests for vessels")
		}
		if len(m.IDs) == 0 {
			s.restart = true
			break
		}
		if h.copying.TokensAt(at(h.now)) < 1 {
			m.IDs = nil // it will ask again
		}
		h.send(s.conn, h.vessels(s, m.IDs))
	default:
		return errors.New("it sent a message that is not a peer's to send")
	}
	return nil
}

func (h *Host) session(c Conn) *session {
	if i := slices.IndexFunc(h.sessions, func(s *session) bool { return s.conn == c }); i >= 0 {
		return h.sessions[i]
	}
	return nil
}

// Drop closes a connection, counts the cause, and makes safe what its peer drove. The seat is kept a while.
func (h *Host) Drop(c Conn, cause, reason string) {
	h.monitor.Fault(cause, fmt.Sprintf("%v: %s", c, reason))
	c.Close(reason, cause != "stall" && cause != "lost")
	if s := h.session(c); s != nil {
		h.end(s)
		note(h.world, "%s was dropped: %s", s.member.Name, reason)
		h.announce()
	}
}

// Left is for a peer that has said goodbye. Its seat is free at once.
func (h *Host) Left(c Conn) {
	if s := h.session(c); s != nil {
		h.dismiss(s, "%s left")
	}
}

func (h *Host) dismiss(s *session, format string) {
	h.end(s)
	h.members = slices.DeleteFunc(h.members, func(m *member) bool { return m == s.member })
	note(h.world, format, s.member.Name)
	h.announce()
}

func (h *Host) end(s *session) {
	h.sessions = slices.DeleteFunc(h.sessions, func(other *session) bool { return other == s })
	s.member.Away, s.member.since = true, h.now
	h.makeSafe(s.member.Vehicle)
}

// OwnSession is the id of the host's own seat among its sessions.
const OwnSession = "this host"

// Sessions describes the host's own seat, the peers, and the seats that are being kept.
func (h *Host) Sessions() []monitor.Session {
	own := h.members[0]
	list := []monitor.Session{{
		ID: OwnSession, Name: own.Name, State: seatState(own.Vehicle), Actions: h.rules.offers(0),
		Details: []monitor.Detail{{Name: "vehicle", Value: cmp.Or(own.Vehicle, None)}},
	}}
	for _, s := range h.sessions {
		list = append(list, monitor.Session{
			ID: s.conn.String(), Name: s.member.Name, State: seatState(s.member.Vehicle), RoundTrip: s.report.RoundTrip.Seconds(),
			Actions: []string{"drop"},
			Details: []monitor.Detail{
				{Name: "vehicle", Value: cmp.Or(s.member.Vehicle, None)},
				{Name: "lead", Value: millis(s.report.Lead)},
				{Name: "corrections", Value: fmt.Sprint(s.report.Corrections)},
				{Name: "late commands", Value: fmt.Sprintf("%d of %d", s.late, s.batches)},
			},
		})
	}
	for _, m := range h.members {
		if m.Away {
			list = append(list, monitor.Session{
				ID: m.Name, Name: m.Name, State: "away", Actions: []string{"free"},
				Details: []monitor.Detail{{Name: "vehicle", Value: cmp.Or(m.Vehicle, None)}},
			})
		}
	}
	return list
}

func seatState(vehicle string) string {
	if vehicle == "" {
		return "watching"
	}
	return "driving"
}

// Act carries out an action that Sessions has offered.
func (h *Host) Act(id, action string) error {
	for _, s := range h.sessions {
		if action == "drop" && s.conn.String() == id {
			s.conn.Close("the host has dropped you", true)
			h.dismiss(s, "%s was dropped by the host")
			return nil
		}
	}
	for _, m := range h.members {
		if action == "free" && m.Away && m.Name == id {
			m.since = h.now - SeatKept
			h.expireSeats()
			return nil
		}
	}
	return fmt.Errorf("no session %q has the action %q", id, action)
}

// Limits on one peer, besides commandRate.
const (
	requestRate = 10 // claims and wants a second, and twice that in a burst
	refusalRate = 20 // a second; each costs a search for the nearest name
	refusalRoom = 200
	maxQueued   = 2048 // batches that wait for their ticks
)

func newSession(c Conn, m *member, now time.Duration) *session {
	return &session{
		conn: c, member: m, heard: now, restart: true,
		commands: rate.NewLimiter(commandRate, 2*commandRate), requests: rate.NewLimiter(requestRate, 2*requestRate),
		refusals: rate.NewLimiter(refusalRate, refusalRoom), notices: rate.NewLimiter(1, 5),
	}
}
