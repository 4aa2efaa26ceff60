package simpit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// The states of an open port.
const (
	waiting   = "waiting"
	greeting  = "greeting" // SYN has been answered
	connected = "connected"
	idle      = "idle" // and still served, since a panel of displays has nothing to say

	idleAfter = 10 * time.Second
	keptLines = 8  // of a panel's log
	keptGaps  = 16 // of what it asked for in vain
)

// status is what the link panel shows of a panel. The port's goroutine changes it, under the lock.
type status struct {
	state       string
	version     string // of its library; empty if it has not shaken hands
	trouble     string
	heard       time.Time
	channels    []wire.Reading
	unsimulated []string
	log         []logLine // oldest first
}

type logLine struct {
	at    time.Time
	text  string
	times int
}

func (p *port) change(do func(*status)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do(&p.status)
}

func (s *status) addLog(at time.Time, text string) {
	if n := len(s.log); n > 0 && s.log[n-1].text == text {
		s.log[n-1] = logLine{at, text, s.log[n-1].times + 1}
		return
	}
	s.log = append(slices.Delete(s.log, 0, max(0, len(s.log)+1-keptLines)), logLine{at, text, 1})
}

func (s *status) addUnsimulated(what string) {
	if len(s.unsimulated) < keptGaps && !slices.Contains(s.unsimulated, what) {
		s.unsimulated = append(s.unsimulated, what)
	}
}

func (p *port) describe() monitor.Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := &p.status
	session := monitor.Session{State: s.state}
	add := func(name, value string) {
		if value != "" {
			session.Details = append(session.Details, monitor.Detail{Name: name, Value: value})
		}
	}
	switch {
	case s.state == "":
		session.State = waiting
	case s.state == connected && time.Since(s.heard) >= idleAfter:
		session.State = idle
	}
	if s.state != "" {
		session.Name = strings.TrimSpace("Simpit " + s.version)
	}
	var channels []string
	for _, channel := range s.channels {
		channels = append(channels, channel.String())
	}
	add("Trouble", s.trouble)
	add("Subscribed", strings.Join(channels, ", "))
	add("Not simulated", strings.Join(s.unsimulated, ", "))
	for _, line := range s.log {
		if line.times > 1 {
			line.text += fmt.Sprintf(" (%d times)", line.times)
		}
		add("Log "+line.at.Format(time.TimeOnly), line.text)
	}
	return session
}
