package universe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// maxQueued bounds the bytes that a player may send ahead of the match.
const maxQueued = 1 << 20

// Match is a game in lock-step. A tick is played when every player has answered the last heartbeat
// with its own, and their packets count in the order of their names. So the result depends on the
// setup and on what the players send, and not on when they send it. Nothing is stored.
type Match struct {
	Options
	Players  int      // it begins when so many have joined
	Reserved []string // the accounts that some of those places are kept for
	Ticks    int64
	Wait     time.Duration // for a player in each tick; 0 is for ever
	Pace     time.Duration // the least that a tick takes

	// Either may be nil. They must not wait.
	Joined   func(name string)
	Progress func(ticks int64)
}

// seat is a player's place in a match.
type seat struct {
	id    uint16
	name  string
	queue []byte // its packets that the game has not had
	turns int    // how many ticks those complete
}

type referee struct {
	core
	rules  *Match
	seats  []*seat // those still in, by name
	byID   map[uint16]*seat
	begun  bool
	played int64
	left   map[string]string // why, by name
}

// Run plays the match, and returns its table.
func (m *Match) Run(ctx context.Context) (*Table, error) {
	r := &referee{core: core{Options: m.Options}, rules: m, byID: map[uint16]*seat{}, left: map[string]string{}}
	if most := r.places(); m.Players > most {
		return nil, fmt.Errorf("the map has room for %d players, not %d", most, m.Players)
	}
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	defer r.disconnect()
	if err := r.play(ctx); err != nil {
		r.dismissAll(func(string) string { return "the match was called off" })
		return nil, err
	}
	table := NewTable(r.Game.Map(), r.Game.Standings(), r.played)
	for i := range table.Lines {
		table.Lines[i].Left = r.left[table.Lines[i].Name]
	}
	r.dismissAll(table.verdict)
	return table, nil
}

func (r *referee) places() int {
	m := r.Game.Map()
	return min(int(m.MaxPlayers), int(m.MaxTeamPlayers)*len(m.Teams))
}

func (r *referee) play(ctx context.Context) error {
	if err := r.listen(ctx, nil, func() bool { return len(r.seats) == r.rules.Players }); err != nil {
		return err
	}
	r.begun = true
	r.handle(&wire.Packet{Command: wire.ResetScores}) // which forgets those who came and went
	r.out = append(r.out, summons...)
	limit := time.NewTimer(r.rules.Wait)
	defer limit.Stop()
	for next := time.Now(); r.played < r.rules.Ticks; {
		if r.rules.Pace > 0 {
			if next = next.Add(r.rules.Pace); time.Until(next) < -r.rules.Pace {
				next = time.Now()
			}
			if err := r.listen(ctx, time.After(time.Until(next)), func() bool { return false }); err != nil {
				return err
			}
		}
		if limit.Stop(); r.rules.Wait > 0 {
			limit.Reset(r.rules.Wait)
		}
		if err := r.listen(ctx, limit.C, r.allDone); err != nil {
			return err
		}
		for _, s := range slices.Clone(r.seats) {
			r.turn(s)
		}
		if len(r.seats) == 0 && r.Game.Deserted() { // no score can change now
			return nil
		}
		r.step()
		r.summon()
		if r.played++; r.rules.Progress != nil {
			r.rules.Progress(r.played)
		}
	}
	return nil
}

func (r *referee) allDone() bool {
	return !slices.ContainsFunc(r.seats, func(s *seat) bool { return s.turns == 0 })
}

// listen sends what waits, and takes packets until enough says so or a limit passes.
func (r *referee) listen(ctx context.Context, limit <-chan time.Time, enough func() bool) error {
	for r.flush(); !enough(); r.flush() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-limit:
			for range len(r.link.in) { // if this process was the one held up, the answers are here
				r.each(<-r.link.in, r.take)
			}
			return nil
		case batch, open := <-r.link.in:
			if !open {
				return fmt.Errorf("the match is called off after %d ticks, since the proxy was lost: %w", r.played, r.link.err)
			}
			r.each(batch, r.take)
		}
	}
	return context.Cause(ctx)
}

func (r *referee) take(p *wire.Packet) {
	s := r.byID[p.Base]
	switch {
	case p.Command == wire.NewPlayer:
		r.admit(p)
	case s == nil:
		r.pass(p)
	case p.Command == wire.PlayerRemoved && !r.begun:
		r.remove(s, p)
		r.notify("%s has left.", s.name)
	case len(s.queue) > maxQueued && p.Command != wire.PlayerRemoved:
		r.leaveBehind(s, fmt.Sprintf("it sent over %d KiB ahead of tick %d", maxQueued>>10, r.played+1))
		r.pass(p)
	default:
		if s.queue = p.Append(s.queue); p.Command == wire.Heartbeat || p.Command == wire.PlayerRemoved {
			s.turns++
		}
	}
}

// pass gives the game a packet, unless it would change the map or the table.
func (r *referee) pass(p *wire.Packet) {
	switch p.Command {
	case wire.Heartbeat:
		r.refuse(p, invalid("a heartbeat has no session"))
	case wire.UpdateUnit, wire.DeleteUnit, wire.UpdateRegion, wire.DeleteRegion, wire.ResetScores:
		r.refuse(p, invalid("the map and the scores cannot be changed during a match"))
	default:
		r.handle(p)
	}
}

func (r *referee) reserved(name string) bool { return slices.Contains(r.rules.Reserved, name) }

func (r *referee) admit(p *wire.Packet) {
	payload := wire.Read(p.Payload)
	s, open := &seat{id: p.Base, name: payload.Text()}, r.rules.Players-len(r.rules.Reserved)
	for _, other := range r.seats {
		if !r.reserved(other.name) {
			open--
		}
	}
	const tournamentRule = 6
	if r.begun || open <= 0 && !r.reserved(s.name) {
		r.refuse(p, &wire.Exception{Code: wire.JoinRefused, Sub: tournamentRule})
		return
	}
	if refused(r.handle(p)) {
		return
	}
	r.seats, r.byID[s.id] = append(r.seats, s), s
	slices.SortFunc(r.seats, func(a, b *seat) int { return byName(a.name, b.name) })
	if r.notify("%s has joined: %d of %d.", s.name, len(r.seats), r.rules.Players); r.rules.Joined != nil {
		r.rules.Joined(s.name)
	}
}

func byName(a, b string) int {
	return cmp.Or(strings.Compare(chart.Key(a), chart.Key(b)), strings.Compare(a, b))
}

// turn gives the game one tick's packets of a player.
func (r *referee) turn(s *seat) {
	if s.turns == 0 {
		r.leaveBehind(s, fmt.Sprintf("it did not finish tick %d within %v", r.played+1, r.rules.Wait))
		return
	}
	s.turns--
	for p := range recording.Packets(s.queue) {
		if s.queue = s.queue[len(p.Bytes):]; p.Command == wire.PlayerRemoved {
			r.left[s.name] = fmt.Sprintf("it left in tick %d", r.played+1)
			r.notify("%s is out: %s.", s.name, r.left[s.name])
			r.remove(s, &p.Packet)
			return
		}
		if r.pass(&p.Packet); p.Command == wire.Heartbeat {
			return
		}
	}
}

// remove parts a player. The game then refuses what it had queued, so none of its sessions is left open.
func (r *referee) remove(s *seat, parting *wire.Packet) {
	r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
	delete(r.byID, s.id)
	r.handle(parting)
	for p := range recording.Packets(s.queue) {
		if p.HasSession {
			r.pass(&p.Packet)
		}
	}
}

func (r *referee) leaveBehind(s *seat, why string) {
	if r.begun {
		r.left[s.name] = why
	}
	r.notify("%s is left behind: %s.", s.name, why)
	r.send(invalid("left behind: %s", why).To(&wire.Packet{Base: s.id}))
	r.remove(s, &wire.Packet{Command: wire.PlayerRemoved, Base: s.id})
}

// dismissAll tells each player why the match has ended. The game, and so the recording, stays as it is.
func (r *referee) dismissAll(why func(name string) string) {
	for _, s := range r.seats {
		r.send(invalid("%s", why(s.name)).To(&wire.Packet{Base: s.id}))
		r.send(wire.Packet{Command: wire.PlayerRemoved, Base: s.id})
	}
}
