package peer

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/share"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// linkName is the link's name on the panel and in the metrics.
const linkName = "multiplayer"

// member is what a host and a peer both are.
type member interface {
	Claim(vehicle string) error
	Seats() []wire.Seat
	You() int
	Sessions() []monitor.Session
}

// postGap is how stale the posted sessions may be.
const postGap = 100 * time.Millisecond

// desk is where other goroutines meet a member, which only the world's goroutine may touch.
type desk struct {
	monitor.Monitor
	member  member
	calls   chan func()
	stopped chan struct{}
	posted  time.Duration

	mu       sync.Mutex
	sessions []monitor.Session
	roster   roster
}

type roster struct {
	You   int         `json:"you"`
	Seats []wire.Seat `json:"seats"`
}

func (d *desk) open() { d.calls, d.stopped = make(chan func(), 16), make(chan struct{}) }

// attend runs the calls that wait, and posts the sessions. It is for the world's goroutine.
func (d *desk) attend(now time.Duration) (called bool) {
	for range len(d.calls) {
		(<-d.calls)()
		called = true
	}
	if now-d.posted >= postGap {
		d.posted = now
		d.post()
	}
	return called
}

func (d *desk) post() {
	sessions, r := d.member.Sessions(), roster{d.member.You(), append([]wire.Seat{}, d.member.Seats()...)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sessions, d.roster = sessions, r
}

func (d *desk) call(work func() error) error {
	done := make(chan error, 1)
	select {
	case d.calls <- func() { err := work(); d.post(); done <- err }:
	default:
		return host.ErrBusy
	}
	select {
	case err := <-done:
		return err
	case <-d.stopped:
		return host.ErrStopped
	}
}

// Claim moves this side's seat to a vehicle, "any" or "none".
func (d *desk) Claim(vehicle string) error {
	return d.call(func() error { return d.member.Claim(vehicle) })
}

// seatAction returns the vehicle that an action of the panel's claims.
func seatAction(action string) (vehicle string, ok bool) {
	if action == "leave" {
		return share.None, true
	}
	return strings.CutPrefix(action, "drive ")
}

func (d *desk) status(state, address string) monitor.Status {
	s := d.Report(linkName, state, address)
	d.mu.Lock()
	defer d.mu.Unlock()
	s.Sessions = d.sessions
	for _, session := range s.Sessions {
		s.RoundTrip = max(s.RoundTrip, session.RoundTrip)
	}
	for _, seat := range d.roster.Seats[min(1, len(d.roster.Seats)):] {
		if !seat.Away {
			s.Clients++
		}
	}
	return s
}

// Routes lists the seats, and moves this side's.
func (d *desk) Routes() map[string]http.Handler {
	type claim struct {
		Vehicle string `json:"vehicle"`
	}
	return map[string]http.Handler{
		"GET /api/v1/seats": jsonapi.Get(func(*http.Request) (any, error) {
			d.mu.Lock()
			defer d.mu.Unlock()
			return d.roster, nil
		}),
		"POST /api/v1/seats": jsonapi.Post(`{"vehicle": "any"}`, func(_ *http.Request, c *claim) (any, error) {
			if c.Vehicle == "" {
				return nil, jsonapi.Errorf(http.StatusBadRequest, `vehicle takes an id, "any" or "none"`)
			}
			return c, d.Claim(c.Vehicle)
		}),
	}
}
