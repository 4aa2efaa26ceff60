// Package bot flies ships in a Gantry arena.
//
// [Fly] is all that most bots need: it logs in, joins, keeps one ship alive, calls a function in every
// tick, and carries on when the arena returns from an outage. [Connect] and [Bot.Next] are the steps
// beneath it, for fleets and for admins' tools.
//
// A Bot and its ships are for one goroutine at a time. Methods that return no error never wait: their
// commands leave with the next [Bot.Next], and a refusal comes back as an [Event]. The others wait for
// an answer. A bot runs unchanged in real time and in a lock-step match.
//
// Lengths are metres, angles are degrees from +x towards +y, and rates are per tick, of which a second
// has 20. The tutorial is docs/bots.md.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"strings"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Options say where to play, and as whom.
type Options struct {
	Address    string // as the arena prints it, with its fingerprint; empty is 127.0.0.1:8390
	Name       string // the first login makes the account, if the host allows that
	Password   string // of 8 characters or more
	Invitation string // the host's code for new accounts, if it has one

	Universe string // which one Fly joins; empty is the first that is online
	Team     string // likewise; empty is the one with the fewest players

	// Observer logs in beside the account's bot, not in its place. An observer cannot join or chat.
	Observer bool
	// Logf, if set, is told by Fly of outages, and of each event.
	Logf func(format string, args ...any)
	// Dial, if set, makes the connection, and Address is not used.
	Dial func(context.Context) (net.Conn, error)
}

// Env returns the options in GANTRY_ARENA, GANTRY_NAME, GANTRY_PASSWORD, GANTRY_INVITATION,
// GANTRY_UNIVERSE and GANTRY_TEAM, which is how a match tells a bot that it starts. They log to the
// standard logger.
func Env() Options {
	return Options{
		Address: os.Getenv("GANTRY_ARENA"), Name: os.Getenv("GANTRY_NAME"), Password: os.Getenv("GANTRY_PASSWORD"),
		Invitation: os.Getenv("GANTRY_INVITATION"), Universe: os.Getenv("GANTRY_UNIVERSE"), Team: os.Getenv("GANTRY_TEAM"), Logf: log.Printf,
	}
}

// Errors to test for with [errors.Is]. The error that is returned says more.
var (
	// ErrDisconnected means that the connection has failed or ended, and that a new one may work.
	ErrDisconnected = errors.New("no connection to the arena")
	// ErrOffline means that the universe is away. The Bot can join it again when it returns.
	ErrOffline = errors.New("the universe is offline")
	// ErrMatchOver means that a match has been played to its end.
	ErrMatchOver = errors.New("the match is over")
)

// Bot is a connection to an arena. Its fields, and its ships', change only in Next; Register also adds to Ships.
type Bot struct {
	Tick   int     // counts ticks since the login, skipped ones too
	Team   int     // its own, which Join sets
	Ships  []*Ship // its own, in the order of registering
	Units  []Unit  // what its ships see, or its view; the next tick reuses the slice
	Events []Event // since the last tick, up to the newest 1,024; likewise

	id      uint16
	link    *link
	world   world
	open    [256]*request // by session
	session uint8         // the last one used
	owed    bool          // a lock-step universe waits for this bot
	shown   bool          // Next has returned the last heartbeat's tick
	payload []byte        // scratch
}

// Connect logs in. The connection lasts until Close, or until ctx ends, which also ends any call that waits.
func Connect(ctx context.Context, o Options) (*Bot, error) {
	if o.Name == "" {
		return nil, errors.New("the bot has no name: set GANTRY_NAME and GANTRY_PASSWORD, or the same in its Options")
	}
	dial := o.Dial
	if dial == nil {
		if _, err := stream.ParseAddress(o.Address); err != nil {
			return nil, err
		}
		dial = func(ctx context.Context) (net.Conn, error) { return stream.Dial(ctx, o.Address) }
	}
	logging, cancel := context.WithTimeout(ctx, loginTime)
	defer cancel()
	c, err := dial(logging)
	if errors.Is(err, stream.ErrImpostor) {
		return nil, err
	} else if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w (is gantry arena running there?): %w", ErrDisconnected, err))
	}
	b, conn := &Bot{world: newWorld()}, stream.New(c)
	who := wire.Credentials{Name: o.Name, Password: o.Password, Invitation: o.Invitation}
	if o.Observer {
		who.As = wire.AsObserver
	}
	if b.id, err = conn.Login(logging, who, b.world.followLobby); err != nil {
		return nil, cmp.Or(ctx.Err(), ended(err))
	}
	b.link = newLink(ctx, conn)
	return b, nil
}

// Close sends the commands that wait, and disconnects. Live ships drift for two seconds more.
func (b *Bot) Close() { b.link.close() }

// Next ends the bot's turn and waits for a tick. A bot that has fallen behind skips to the newest
// one and gets the events of all. In a match, the universe waits for the bot instead.
//
// It fails when the bot is in no universe, or no longer: see [ErrOffline] and [ErrMatchOver].
func (b *Bot) Next() error {
	if b.shown {
		b.done()
	}
	b.link.flush()
	b.link.take()
	for !b.owed && b.world.in != 0 {
		var p wire.Packet
		if err := b.link.next(&p); err != nil {
			b.Events = b.Events[:0]
			return err
		}
		if b.follow(&p); p.Command == wire.Heartbeat && b.link.beats == 0 {
			break
		}
	}
	b.show()
	if b.world.in == 0 {
		return b.world.whyOut()
	}
	return nil
}

// done lets a lock-step universe go on.
func (b *Bot) done() {
	if b.owed {
		b.owed = false
		b.link.conn.Queue(wire.Packet{Command: wire.Heartbeat})
	}
}

// show copies what the packets have built to where the bot reads it.
func (b *Bot) show() {
	w := &b.world
	b.Tick, b.shown = w.tick, true
	b.Units, b.Events, w.events = append(b.Units[:0], w.units...), w.events, b.Events[:0]
	for _, s := range b.Ships {
		s.Status = s.latest
	}
	b.Ships = append(b.Ships[:0], w.ships...)
}

// Join enters a universe and a team, by their names in any letter case. An empty name is the first
// universe that is online, or the team with the fewest players.
func (b *Bot) Join(universe, team string) error {
	u, err := b.universe(universe)
	if err != nil {
		return err
	}
	p := wire.Packet{Command: wire.Join, Base: u.id, Helper: wire.AnyTeam}
	if team != "" {
		i, err := find("team", team, u.Teams)
		if err != nil {
			return err
		}
		p.Sub, p.Helper = uint8(i), 0
	}
	answer, err := b.askProxy("join "+u.Name, p)
	if err == nil {
		b.Team = int(answer.Sub)
	}
	return err
}

// Part leaves the universe, and waits until the bot's ships have gone.
func (b *Bot) Part() error {
	_, err := b.askUniverse("part", wire.Packet{Command: wire.Part, Base: b.world.in})
	return err
}

// Say sends a line of up to 256 characters to everyone in the universe.
func (b *Bot) Say(text string) {
	b.chat(wire.Packet{Command: wire.SayUniverse, Base: b.world.in}, text)
}

// SayTeam sends a line to the bot's team.
func (b *Bot) SayTeam(text string) {
	b.chat(wire.Packet{Command: wire.SayTeam, Base: b.world.in, Sub: uint8(b.Team)}, text)
}

// SayTo sends a line to one player.
func (b *Bot) SayTo(player, text string) {
	for id, p := range b.world.players {
		if strings.EqualFold(p.Name, player) {
			b.chat(wire.Packet{Command: wire.SayPlayer, Base: id}, text)
			return
		}
	}
	b.world.note(Event{Kind: Refused, Text: fmt.Sprintf("cannot chat: no player %q is online", player)})
}

func (b *Bot) chat(p wire.Packet, text string) {
	p.Payload = wire.AppendString(nil, text)
	b.post(p, &request{what: "chat"})
}
