package uart

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const (
	// resendAfter is how long a frame may go unanswered. An Arduino restarts when its port opens, and so loses the first.
	resendAfter = time.Second
	// silentAfter, and two polls, is how long a desk may send no frame and keep its controls.
	silentAfter = 2 * time.Second
	// pauseAfter is a gap that no USB adapter leaves inside a frame.
	pauseAfter = 50 * time.Millisecond

	maxFrames = 1000 // a second; a desk answers at most 200
)

// session serves an open port. Like MaSzyna it plays ping-pong, since an Arduino's buffer holds one frame.
type session struct {
	*Link
	conn    *serialport.Conn
	driver  *desk.Driver
	scanner wire.Scanner
	budget  serialport.Budget
	frame   [wire.StateSize]byte

	sent, heard time.Time // the last frame each way
	answered    bool
	active      bool   // the desk has controls
	noise       uint64 // bytes skipped since its last frame
}

func (s *session) serve(ctx context.Context) error {
	s.budget.Limit, s.heard = maxFrames, time.Now()
	s.report(deskStatus{})
	poll, pause := time.NewTicker(s.config.poll), time.NewTimer(pauseAfter)
	defer poll.Stop()
	defer pause.Stop()
	defer s.letGo("")
	for now := time.Now(); !s.budget.Flooded(); {
		select {
		case <-ctx.Done():
			s.send(wire.State{}, now) // drops the needles
			return nil
		case data := <-s.conn.In():
			s.receive(data)
			if s.scanner.InDoubt() {
				pause.Reset(pauseAfter)
			}
		case <-pause.C:
			s.take(s.scanner.Pause())
		case now = <-poll.C:
			s.poll(now)
		}
	}
	return fmt.Errorf("%w: over %d frames a second", serialport.ErrFlood, 2*maxFrames)
}

func (s *session) receive(data []byte) {
	for len(data) > 0 {
		var frame *[wire.InputSize]byte
		frame, data = s.scanner.Next(data)
		if s.scanner.Skipped > 0 && s.noise == 0 {
			s.Fault("sync", s.line.Name+": bytes that are no part of a frame")
		}
		s.noise, s.scanner.Skipped = s.noise+s.scanner.Skipped, 0
		s.take(frame)
	}
}

func (s *session) take(frame *[wire.InputSize]byte) {
	if frame == nil {
		return
	}
	now := time.Now()
	s.Received(s.line, frame[:])
	if s.heard, s.noise = now, 0; !s.budget.Spend(now, 1) {
		s.Fault("rate", "")
		return
	}
	in := wire.DecodeInput(frame)
	if s.Decoding() {
		s.Message(monitor.In, s.line, "INPUT %s", describeInput(in))
	}
	if !s.active {
		s.line.Say("the desk is connected")
	}
	s.driver.Refresh()
	s.workSwitches(s.driver, in.Switches)
	s.workLevers(s.driver, in)

	s.mu.Lock()
	s.desk.active, s.desk.input = true, in
	if !s.answered && !s.sent.IsZero() {
		s.desk.roundTrip = now.Sub(s.sent)
	}
	s.mu.Unlock()
	s.answered, s.active = true, true
}

func (s *session) poll(now time.Time) {
	if limit := silentAfter + 2*s.config.poll; now.Sub(s.heard) >= limit {
		switch s.heard = now; {
		case s.noise >= wire.InputSize:
			s.drop("rubbish", "it sends bytes but no frames; check the baud rate, and that it speaks UART v1")
		case s.active:
			s.drop("silent", fmt.Sprintf("silent for %.3g s", limit.Seconds()))
		}
		s.noise = 0
	}
	if (s.answered || now.Sub(s.sent) >= resendAfter) && !now.Before(s.conn.Free()) {
		s.driver.Refresh()
		s.send(s.config.state(s.driver), now)
	}
}

func (s *session) send(state wire.State, now time.Time) {
	frame := state.Append(s.frame[:0])
	s.conn.Send(frame)
	s.Sent(s.line, frame)
	if s.Decoding() {
		s.Message(monitor.Out, s.line, "%s", describeState(state))
	}
	s.sent, s.answered = now, false
}

// drop takes the desk's controls away. The port stays open, and its next frame brings it back.
func (s *session) drop(cause, reason string) {
	s.Fault(cause, s.line.Name+": "+reason)
	s.line.Say("the desk is dropped: %s", reason)
	s.letGo(reason)
}

func (s *session) letGo(reason string) {
	if moved := s.driver.LetGo(); moved != nil {
		s.line.Say("made safe: %s", strings.Join(moved, ", "))
	}
	s.active, s.hands.letGo = false, true
	s.report(deskStatus{dropped: reason})
}

func (s *session) report(d deskStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.desk = d
}
