package dis

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
)

// The most that a status lists.
const (
	maxSessions = 64
	maxDetails  = 16
)

// Addr says where the link listens and sends.
func (l *Link) Addr() string {
	var words []string
	if at := l.config.port.Listen; at.IsValid() {
		words = append(words, at.String())
	}
	for _, to := range l.config.port.Send {
		words = append(words, "to "+to.String())
	}
	return strings.Join(words, ", ")
}

// Identity says who Gantry is in the exercise.
func (l *Link) Identity() string {
	c := &l.config
	if l.out == nil {
		return fmt.Sprintf("exercise %d, listening only", c.header.Exercise)
	}
	return fmt.Sprintf("exercise %d, version %d, site %d, application %d", c.header.Exercise, c.header.Version, c.own.Site, c.own.Application)
}

// Status has a session for Gantry's vessels, and one for each other application that has entities.
func (l *Link) Status() monitor.Status {
	s := l.Report(name, "listening", l.Addr())
	if n := l.port.Dropped(); n > 0 {
		s.Errors[overflow] = n
	}
	if l.out != nil {
		s.State, s.Sessions = "sending", []monitor.Session{l.fleet.session()}
	}
	applications := l.table.Applications(time.Now())
	if s.Clients = len(applications); s.Clients > 0 {
		s.State = "connected"
	}
	for _, a := range applications[:min(len(applications), maxSessions)] {
		s.Sessions = append(s.Sessions, monitor.Session{
			ID: fmt.Sprintf("%d:%d", a.ID.Site, a.ID.Application), Name: a.From.String(), State: "heard",
			Details: []monitor.Detail{{Name: "entities", Value: strconv.Itoa(a.Entities)}, {Name: "version", Value: strconv.Itoa(int(a.Version))}},
		})
	}
	return s
}

func (f *fleet) session() monitor.Session {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := monitor.Session{
		ID: fmt.Sprintf("%d:%d", f.config.own.Site, f.config.own.Application), Name: "Gantry", State: "sending",
		Details: []monitor.Detail{{Name: "entities", Value: strconv.Itoa(len(f.list))}},
	}
	for _, v := range f.list[:min(len(f.list), maxDetails)] {
		s.Details = append(s.Details, monitor.Detail{Name: v.state.ID.String(), Value: fmt.Sprintf("%s, type %v", v.name, v.state.Type)})
	}
	return s
}
