package share

import (
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/suggest"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// member is someone in the session, or whose seat is being kept.
type member struct {
	wire.Seat
	token string
	since time.Duration // when it went away
}

// CheckName returns why a member may not be called name, or nil.
func CheckName(name string) error {
	n := utf8.RuneCountInString(name)
	if strings.TrimSpace(name) == "" || n > MaxName || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return fmt.Errorf("a name takes 1 to %d printable characters", MaxName)
	}
	return nil
}

func (h *Host) join(c Conn, j *wire.Join) {
	w := h.world
	if err := CheckName(j.Name); err != nil {
		h.Drop(c, "join", err.Error())
		return
	}
	if j.Ground != h.ground {
		h.Drop(c, "join", fmt.Sprintf("the host's world has %s, and yours has %.200s; load the host's scenario", h.ground, j.Ground))
		return
	}
	m, verb := h.returning(j.Token), "is back"
	if m == nil {
		if m, verb = h.enrol(j.Name), "joined"; m == nil {
			h.Drop(c, "join", fmt.Sprintf("the session is full, with %d peers", MaxPeers))
			return
		}
	}
	h.sessions, m.Away = append(h.sessions, newSession(c, m, h.now)), false
	var refusal error
	if m.Vehicle == "" {
		m.Vehicle, refusal = h.choose(m, j.Drive)
	}
	if w.Warp > MaxWarp {
		_ = w.Correct(&sim.Correction{Pace: &sim.Pace{Warp: MaxWarp, Paused: w.Paused}}) // a pace cannot fail
	}
	note(w, "%s %s, and %s", m.Name, verb, doing(m.Vehicle))
	if h.announce(); refusal != nil {
		h.send(c, &wire.Notice{Text: refusal.Error()})
	}
	h.snapshot()
}

func doing(vehicle string) string {
	if vehicle == "" {
		return "watches"
	}
	return "drives " + vehicle
}

// returning finds the member with a token, and cuts off its old connection if that still seems alive.
func (h *Host) returning(token string) *member {
	for _, m := range h.members[1:] {
		if subtle.ConstantTimeCompare([]byte(m.token), []byte(token)) != 1 {
			continue
		}
		if i := slices.IndexFunc(h.sessions, func(s *session) bool { return s.member == m }); i >= 0 {
			h.sessions[i].conn.Close("you have joined again from elsewhere", true)
			h.end(h.sessions[i])
		}
		return m
	}
	return nil
}

// enrol adds a member under a name that no other has. A full session gives up the seat that it has kept longest.
func (h *Host) enrol(name string) *member {
	if len(h.members) > MaxPeers {
		i := slices.IndexFunc(h.members, func(m *member) bool { return m.Away })
		if i < 0 {
			return nil
		}
		for k, m := range h.members {
			if m.Away && m.since < h.members[i].since {
				i = k
			}
		}
		h.members = slices.Delete(h.members, i, i+1)
	}
	m := &member{Seat: wire.Seat{Name: name}, token: h.options.Token()}
	for n := 2; slices.ContainsFunc(h.members, func(other *member) bool { return other.Name == m.Name }); n++ {
		m.Name = fmt.Sprint(name, " ", n)
	}
	h.members = append(h.members, m)
	h.rules.seats = h.Seats()
	return m
}

func (h *Host) expireSeats() {
	before := len(h.members)
	h.members = slices.DeleteFunc(h.members, func(m *member) bool { return m.Away && h.now-m.since >= SeatKept })
	if len(h.members) < before {
		h.announce()
	}
}

// Seats lists who holds what. The host is first.
func (h *Host) Seats() []wire.Seat {
	seats := make([]wire.Seat, len(h.members))
	for i, m := range h.members {
		seats[i] = m.Seat
	}
	return seats
}

// You is the host's place among the seats.
func (*Host) You() int { return 0 }

func (h *Host) announce() {
	h.rules.seats = h.Seats()
	for _, s := range h.sessions {
		h.send(s.conn, &wire.Seats{You: slices.Index(h.members, s.member), Token: s.member.token, List: h.rules.seats})
	}
}

// Claim moves the host's own seat to a vehicle, Any or None.
func (h *Host) Claim(vehicle string) error {
	if err := h.claim(h.members[0], vehicle); err != nil {
		return err
	}
	return h.world.Correct(&sim.Correction{Active: h.members[0].Vehicle})
}

func (h *Host) claim(m *member, wanted string) error {
	vehicle, err := h.choose(m, wanted)
	if err != nil || vehicle == m.Vehicle {
		return err
	}
	h.makeSafe(m.Vehicle)
	m.Vehicle = vehicle
	note(h.world, "%s %s", m.Name, doing(vehicle))
	h.announce()
	return nil
}

// choose returns the id of the vehicle that a member may have, of those that it wants.
func (h *Host) choose(m *member, wanted string) (string, error) {
	me := slices.Index(h.members, m)
	if wanted == None {
		return "", nil
	}
	if wanted != Any && wanted != "" {
		v := h.world.Find(wanted)
		if v == nil {
			return "", fmt.Errorf("there is no vehicle %.64q%s", wanted, suggest.Hint(wanted, h.rules.vacant(me)))
		}
		if err := h.rules.mayHold(me, v); err != nil {
			return "", err
		}
		return v.ID, nil
	}
	if m.Vehicle != "" {
		return m.Vehicle, nil
	}
	if v := h.world.Find(sim.Active); h.rules.mayHold(me, v) == nil {
		return v.ID, nil
	}
	return append(h.rules.vacant(me), "")[0], nil
}

// makeSafe leaves a vehicle so that it does no harm with no one at its controls.
func (h *Host) makeSafe(id string) {
	if v := h.world.Find(id); id != "" && v != nil {
		for _, c := range safeState(v) {
			c.Vessel, c.Source = id, "multiplayer"
			_ = h.world.Apply(c) // one by one, since it may lack some of them
		}
	}
}
