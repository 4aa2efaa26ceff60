package share

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// session is the host's side of one connected peer.
type session struct {
	conn   Conn
	member *member
	heard  time.Duration

	epoch   uint64
	restart bool // it is due a Start
	started time.Duration

	base      uint64 // the snapshot that it has, or will have from the stream
	sent      uint64
	sentAt    time.Duration
	shown     uint64 // applied, as of the last snapshot
	pace      sim.Pace
	report    wire.Ack // its newest
	reportAt  time.Duration
	confirmed uint64

	queued            []*wire.Commands
	received, applied uint64
	batches, late     uint64

	commands, requests, refusals, notices *rate.Limiter
}

func (s *session) confirm(m *wire.Ack, now time.Duration) error {
	if m.Seq > s.sent {
		return errors.New("it confirmed a snapshot that was never sent")
	}
	s.base, s.confirmed = max(s.base, m.Seq), max(s.confirmed, m.Seq)
	if m.Clock >= s.report.Clock {
		s.report, s.reportAt = *m, now
	}
	return nil
}

func (h *Host) queue(s *session, m *wire.Commands) error {
	if !s.commands.AllowN(at(h.now), max(1, len(m.List))) || len(s.queued) == maxQueued {
		return floodError("commands")
	}
	if m.Epoch != s.epoch {
		return nil // it was meant for a world that has been replaced
	}
	if s.received++; m.Seq != s.received {
		return errors.New("it sent commands out of order")
	}
	w := h.world
	if s.batches++; m.Tick < w.Tick {
		s.late++
	}
	m.Tick = min(m.Tick, w.Tick+int64(Silence.Seconds()*w.Rate*w.Warp))
	s.queued = append(s.queued, m)
	return nil
}

// applyDue applies each peer's batches whose ticks have come, in the order in which the peers joined.
func (h *Host) applyDue() {
	for i := 0; i < len(h.sessions); i++ {
		s := h.sessions[i]
		err := h.applyQueued(s)
		if err == nil {
			continue
		}
		h.monitor.Fault("refused", fmt.Sprintf("%s: %v", s.member.Name, err))
		if !s.refusals.AllowN(at(h.now), 1) {
			h.Drop(s.conn, "flood", floodError("commands that were refused").Error())
			i--
		} else if s.notices.AllowN(at(h.now), 1) {
			h.send(s.conn, &wire.Notice{Text: err.Error()})
		}
	}
}

// applyQueued stops at a refusal, so that a run of them, which are costly, is spread over many ticks.
func (h *Host) applyQueued(s *session) error {
	for len(s.queued) > 0 && s.queued[0].Tick <= h.world.Tick {
		m := s.queued[0]
		s.queued, s.applied = s.queued[1:], m.Seq
		if err := h.rules.apply(slices.Index(h.members, s.member), fromWire(m.List, "peer:"+s.member.Name)); err != nil {
			return err
		}
	}
	return nil
}

func fromWire(list []wire.Command, source string) []sim.Command {
	commands := make([]sim.Command, len(list))
	for i, c := range list {
		if commands[i] = (sim.Command{Vessel: c.Vessel, Name: c.Name, Value: signal.Num(c.Number), Source: source}); c.IsText {
			commands[i].Value = signal.Str(c.Text)
		}
	}
	return commands
}

func toWire(commands []sim.Command) []wire.Command {
	list := make([]wire.Command, len(commands))
	for i, c := range commands {
		list[i] = wire.Command{Vessel: c.Vessel, Name: c.Name, IsText: c.Value.Kind == signal.Text, Text: c.Value.Text, Number: c.Value.Num}
	}
	return list
}

// restartGap is the least time between one peer's Starts, each of which copies the world.
const restartGap = time.Second

// snapshot captures the world, and sends each peer what it lacks.
func (h *Host) snapshot() {
	w := h.world
	h.table.capture(w)
	h.captured, h.wasPaused = h.now, w.Paused
	pace := sim.Pace{Warp: w.Warp, Paused: w.Paused}
	for _, s := range h.sessions {
		switch {
		case s.restart:
			if s.epoch == 0 || h.now-s.started >= restartGap {
				h.start(s)
			}
		case h.table.changed > s.base || s.applied != s.shown || s.pace != pace || h.now-s.sentAt >= idleBeat:
			h.update(s)
		}
	}
}

// header notes that a snapshot is about to be sent.
func (h *Host) header(s *session) wire.Snapshot {
	w := h.world
	m := wire.Snapshot{Epoch: s.epoch, Seq: h.table.seq, Base: s.base, Tick: w.Tick, Applied: s.applied, Warp: w.Warp, Paused: w.Paused}
	if s.report.Clock > 0 {
		m.Echo = s.report.Clock + h.now - s.reportAt
	}
	s.sent, s.sentAt, s.shown, s.pace = m.Seq, h.now, s.applied, sim.Pace{Warp: w.Warp, Paused: w.Paused}
	return m
}

func (h *Host) update(s *session) {
	d := &h.delta
	h.table.since(s.base, d)
	if len(d.cuts) == 0 && s.confirmed < s.base {
		return // the last large one is still on the stream
	}
	m := &h.outgoing
	if *m = h.header(s); len(d.cuts) == 0 {
		m.Records, s.base = d.records, m.Seq
		h.send(s.conn, m)
	}
	from := 0
	for i, to := range d.cuts {
		m.Part, m.Last, m.Records, from = i, len(d.cuts)-1, d.records[from:to], to
		h.sendDatagram(s.conn, m)
	}
}

// start sends the whole state. The snapshot has just been captured.
func (h *Host) start(s *session) {
	s.epoch++
	s.restart, s.started, s.base, s.queued, s.received, s.applied = false, h.now, 0, nil, 0, 0
	h.table.since(0, &h.delta)
	var free []string
	for _, v := range h.world.Vessels {
		if !v.OnRails() {
			free = append(free, v.ID)
		}
	}
	if i := slices.Index(free, s.member.Vehicle); i > 0 { // its own must be among those that fit
		free[0], free[i] = free[i], free[0]
	}
	m := &wire.Start{Snapshot: h.header(s), Vessels: *h.vessels(s, free)}
	m.Snapshot.Records, s.base = h.delta.records, m.Snapshot.Seq
	h.send(s.conn, m)
}
