package proxy

import (
	"context"
	"log/slog"
	"math"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// The proxy's only clock is a round of chores.
const (
	round      = 2 * time.Second
	hungRounds = 5  // of silence, and a universe is dropped; rounds and not seconds, since this machine may sleep
	pingRounds = 5  // between echoes to a player
	maxPings   = 32 // told to everyone in one round
)

func (s *Proxy) keepHouse() {
	rounds := time.NewTicker(round)
	defer rounds.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.holding.C:
			s.mu.Lock()
			s.release()
			s.unlock()
		case <-rounds.C:
			s.mu.Lock()
			s.checkUniverses()
			s.checkPlayers()
			s.unlock()
		}
	}
}

func (s *Proxy) checkUniverses() {
	for _, u := range s.links {
		if u.silence++; u.silence > hungRounds {
			s.dropUniverse(u, hung)
		} else {
			s.echo(&u.peer)
		}
	}
}

func (s *Proxy) checkPlayers() {
	told := 0
	for _, p := range s.players {
		if p.ended {
			continue
		}
		if p.rounds++; p.rounds%pingRounds == 1 && p.echoed.IsZero() {
			s.echo(&p.peer)
		}
		// Everyone is told of everyone, so only a change that matters is worth it.
		ping := float32(p.roundTrip.Seconds() * 1000)
		change := math.Abs(float64(ping - p.ping))
		if p.listed() && told < maxPings && ping > 0 && (p.ping == 0 || change > max(5, float64(p.ping)/4)) {
			told, p.ping = told+1, ping
			s.tellAll(&wire.Packet{Command: wire.Ping, Base: p.id, Payload: wire.AppendF32(nil, ping)})
		}
	}
}

func (s *Proxy) echo(to *peer) {
	to.echoes++
	to.echoed = time.Now()
	s.send(to, &wire.Packet{Command: wire.Echo, ID: to.echoes})
}

// heardEcho takes an echo that has come back.
func (q *peer) heardEcho(echo *wire.Packet) {
	if echo.ID == q.echoes && !q.echoed.IsZero() {
		q.roundTrip, q.echoed = time.Since(q.echoed), time.Time{}
	}
}

// watchAccounts puts in force what other processes change, such as a ban from the command line.
// It has a goroutine of its own because it waits for the disk.
func (s *Proxy) watchAccounts() {
	rounds := time.NewTicker(round)
	defer rounds.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-rounds.C:
			s.refresh()
		}
	}
}

// maxNotes is how many lines may wait for the log. More are lost.
const maxNotes = 1024

// note logs without waiting: a terminal that is stopped must not stop the game.
func (s *Proxy) note(level slog.Level, message string, args ...any) {
	r := slog.NewRecord(time.Now(), level, message, 0)
	r.Add(args...)
	select {
	case s.notes <- r:
	default:
	}
}

func (s *Proxy) writeNotes() {
	for {
		var r slog.Record
		select {
		case r = <-s.notes:
		case <-s.ctx.Done():
			if len(s.notes) == 0 {
				return
			}
			continue
		}
		if s.log.Enabled(context.Background(), r.Level) {
			_ = s.log.Handler().Handle(context.Background(), r) // there is nowhere else to say so
		}
	}
}
