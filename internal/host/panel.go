package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/monitor"
)

// ErrNoLink is the error for a link or a session that is not there.
var ErrNoLink = errors.New("no such link or session")

func (h *Host) link(name string) (Link, LinkStatus, error) {
	for _, m := range h.meters() {
		if s := m.link.Status(); s.Name == name {
			return m.link, s, nil
		}
	}
	return nil, LinkStatus{}, fmt.Errorf("%w: no link called %.64q is on", ErrNoLink, name)
}

// Trace returns a link's trace.
func (h *Host) Trace(link string) (*monitor.Trace, error) {
	l, _, err := h.link(link)
	if err != nil {
		return nil, err
	}
	traced, ok := l.(monitor.Traced)
	if !ok {
		return nil, fmt.Errorf("the %s link keeps no trace", link)
	}
	return traced.Trace(), nil
}

// Act carries out an action of one of a link's sessions.
func (h *Host) Act(link, session, action string) error {
	l, status, err := h.link(link)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(status.Sessions, func(s monitor.Session) bool { return s.ID == session }) {
		return fmt.Errorf("%w: the %s link has no session %.64q", ErrNoLink, link, session)
	}
	actor, ok := l.(monitor.Actor)
	if !ok {
		return fmt.Errorf("the %s link has no actions", link)
	}
	return actor.Act(session, action)
}
