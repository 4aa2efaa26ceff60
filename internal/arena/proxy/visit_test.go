package proxy

import (
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/gamedata"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// The bytes on the protocol's page were worked out by hand, and are played here against the real rules.
func TestTheDocumentedConversation(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| (send|read until|at each) \\| `([0-9A-F ]+)`").FindAllStringSubmatch(string(must(os.ReadFile("../../../docs/arena-protocol.md"))), -1)
	m := must(chart.Parse("test.xml", []byte(`<Universe Name="Test"><Team Name="Red" Color="#FF0000"/><Galaxy Name="Home" Spawn="true"/></Universe>`)))
	g := must(game.New(game.Setup{Map: m, Ship: must(must(gamedata.Load()).Craft("dart"))}))
	bubble(t, func(r *rig, u *end) {
		r.account("Ada", wire.PlayerRole)
		ada := r.attach(r.pipeFrom("127.0.0.1", entrance{}))
		var state wire.State
		for _, row := range append(rows, []string{"", "at each", "80 80"}) {
			bytes := must(hex.DecodeString(strings.ReplaceAll(row[2], " ", "")))
			if row[1] == "send" {
				must(ada.Write(bytes))
				continue
			}
			for _, p := range u.take() {
				g.Handle(&p)
			}
			g.Step()
			packets, _ := g.Take()
			must(u.Write(packets))
			found, got := false, ada.take()
			for _, p := range got {
				if found = found || string(p.Append(nil)) == string(bytes); p.Command == wire.ShipState {
					reader := wire.Read(p.Payload)
					state = reader.State()
				}
			}
			if !found {
				r.t.Fatalf("%s never came, among %s", row[2], show(got...))
			}
		}
		if state.Engine != 0.05 || state.Hull <= 0 {
			r.t.Fatalf("after %d rows, the ship is %+v", len(rows), state)
		}
	})
}

func TestANewcomerIsToldEverythingBeforeItsVerdict(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		ada := r.joined(u, "Ada")[0]
		bob := r.attach(r.Pipe())
		bob.send((&wire.Credentials{Name: "Bob"}).Packet())
		bob.wants("10 b1, 11 b1, 11 b1 u1, 12 b1, 0B b1 i1, 0E b1, 0B b2 i2, 0F b2")
		ada.wants("0B b2 i2")

		bob.ask(wire.Packet{Command: wire.Join, Base: 1, Helper: wire.AnyTeam})
		join := u.wants("0B s7 b2 u1 i2")[0]
		u.send(wire.Packet{Command: wire.ScoresUpdate, Base: 2, Payload: wire.Scores{Kills: 3}.Append(nil)}, join.Answer())
		bob.wants("0E b2, 09 b2, 09 b1, 1A s7 b1 u1")
		if got := ada.wants("0E b2, 09 b2"); string(got[0].Payload) != "\x01\x00\x01" || string(got[1].Payload[:3]) != "\x00\x03\x00" {
			r.t.Fatalf("Ada was told %v", got)
		}
	})
}

func TestEveryReasonToRefuseAJoinOrAPart(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		small := ordinary
		small.MaxPlayers, small.MaxTeamPlayers = 2, 1
		u2 := r.universe(2, small)
		ada, bob, cy := r.player("Ada"), r.player("Bob"), r.player("Cyd")
		refused := func(who *end, command wire.Command, universe uint16, team uint8, want string) {
			r.t.Helper()
			who.take()
			who.send(wire.Packet{Command: command, HasSession: true, Base: universe, Sub: team})
			who.wants(want)
		}
		refused(ada, wire.Join, 9, 0, "FF s0 b9 h20")
		refused(ada, wire.Part, 2, 0, "FF s0 b2 u1 h11")
		refused(ada, wire.Join, 2, 200, "FF s0 b2 u2 h10")
		ada.ask(wire.Packet{Command: wire.Join, Base: 2})
		refused(ada, wire.Part, 2, 0, "FF s0 b2 u3 h11")
		refused(bob, wire.Join, 2, 0, "FF s0 b2 u4 h10") // a place is taken as soon as it is asked for
		bob.ask(wire.Packet{Command: wire.Join, Base: 2, Sub: 1})
		u2.agree()
		refused(ada, wire.Join, 1, 0, "FF s0 b1 u1 h10")
		refused(ada, wire.Part, 1, 0, "FF s0 b1 u2 h11")
		refused(cy, wire.Join, 2, 0, "FF s0 b2 u3 h10")
		ada.ask(wire.Packet{Command: wire.Part, Base: 2})
		refused(ada, wire.Join, 1, 0, "FF s0 b1 u8 h10")

		cy.ask(wire.Packet{Command: wire.Join, Base: 1})
		u.send((&wire.Exception{Code: wire.JoinRefused, Sub: 6}).To(&u.take()[0]))
		cy.wants("FF s7 b1 u6 h10")
		small.Status = wire.Maintenance
		u.send(announcement(small)...)
		refused(cy, wire.Join, 1, 0, "FF s0 b1 u7 h10")
		small.Status, small.Privileges = wire.Online, 0
		u.send(announcement(small)...)
		refused(cy, wire.Join, 1, 0, "FF s0 b1 u5 h10")
	})
}

func TestAPartLingersAndReturnsInItsSession(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		both := r.joined(u, "Ada", "Bob")
		ada, bob := both[0], both[1]
		ada.ask(wire.Packet{Command: wire.Part, Base: 1, Sub: 0xFF})
		part := u.wants("0A s7 b1")[0]
		u.send(wire.Packet{Command: wire.Heartbeat, Helper: 1})
		ada.wants("80 h1")
		ada.send(wire.Packet{Command: wire.Heartbeat}, wire.Packet{Command: wire.SetEngine})
		u.wants("80 b1")
		u.send(wire.Packet{Command: wire.ShipGone, Base: 1}, part.Answer(), wire.Packet{Command: wire.Heartbeat})
		ada.wants("C2, 0E b1, 0A s7 b1")
		bob.wants("80 h1, 0E b1, 80")

		u.send(invalid("the match is over").To(&wire.Packet{Base: 2}), wire.Packet{Command: wire.PlayerRemoved, Base: 2})
		bob.wants("FF hFD, 0E b2")
		bob.ask(wire.Packet{Command: wire.Join, Base: 1})
		u.wants("0B s7 b2 i2")
	})
}

func TestABotThatIsStartedAgainGetsInWhenItsShipsHaveGone(t *testing.T) {
	for _, vanished := range []bool{true, false} {
		bubble(t, func(r *rig, u *end) {
			both := r.joined(u, "Ada", "Bob")
			if vanished {
				both[0].Close()
			}
			again := r.attach(r.Pipe())
			again.send((&wire.Credentials{Name: "ADA"}).Packet())
			u.wants("0A b1")
			if again.wants(""); !vanished {
				both[0].dropped(wire.Replaced)
			}
			time.Sleep(lingerTime)
			again.dropped(wire.ShipsLinger)

			again = r.attach(r.Pipe())
			again.send((&wire.Credentials{Name: "Ada"}).Packet())
			both[1].wants("")
			u.send(wire.Packet{Command: wire.PlayerRemoved, Base: 1})
			both[1].wants("0E b1, 0A b1, 0B b3 i1")
			again.wants("10 b1, 11 b1, 11 b1 u1, 12 b1, 0B b2 i2, 0E b2, 0B b3 i1, 0F b3")
		})
	}
}

// The first of them may be a bot that was killed while it waited.
func TestOfTwoThatWaitTheLaterWins(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		first, second := r.attach(r.Pipe()), r.player("Ada")
		first.send((&wire.Credentials{Name: "Ada"}).Packet())
		first.dropped(wire.Replaced)
		second.ask(wire.Packet{Command: wire.Join, Base: 1})
		u.wants("0B s7 b1 i1")
	})
}

func TestAUniverseThatGoesEndsEverySession(t *testing.T) {
	for name, fail := range map[string]func(*rig, *end){
		"closes":  func(_ *rig, u *end) { u.Close() },
		"babbles": func(_ *rig, u *end) { must(u.Write([]byte{0xFF})); u.dropped(wire.BadPacket) },
		"hangs": func(_ *rig, u *end) {
			u.pause()
			time.Sleep((hungRounds + 1) * round)
			u.resume()
			u.dropped(wire.TooSlow)
		},
		"is replaced": func(r *rig, u *end) {
			r.login(r.Pipe(), wire.Credentials{As: wire.AsUniverse, Slot: 1})
			u.dropped(wire.Replaced)
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig, u *end) {
				other := r.universe(2, ordinary)
				players := r.joined(u, "Ada", "Bob")
				ada := players[0].ask(wire.Packet{Command: wire.RegisterShip})
				ada.send(wire.Packet{Command: wire.QueryScores, Base: 2, HasSession: true, Session: 8})
				players[1].Close()
				time.Sleep(time.Hour) // an idle universe that answers echoes has not hung
				ada.wants("")

				fail(r, u)
				if got := ada.wants("10 b1, FF s7 h22, 0E b1, 0E b2, 0A b2"); got[0].Payload[len(got[0].Payload)-2] != wire.Offline {
					t.Errorf("the universe is not offline: %x", got[0].Payload)
				}
				other.agree()
				ada.wants("6C s8 b2")
				ada.ask(wire.Packet{Command: wire.QueryScores, Base: 1}).wants("FF s7 b1 h21")

				u = r.login(r.Pipe(), wire.Credentials{As: wire.AsUniverse, Slot: 1})
				u.send(append(announcement(ordinary)[:1], announcement(ordinary)[2:]...)...)
				if got := ada.wants("10 b1, 11 b1, 11 b1 u1, 12 b1"); got[2].Payload != nil {
					t.Error("the team that the new map lacks was not deleted")
				}
				ada.ask(wire.Packet{Command: wire.Join, Base: 1})
				u.wants("0B s7 b1 i1")
			})
		})
	}
}

func TestAUniverseSpeaksOnlyToItsOwn(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		other := r.universe(2, ordinary)
		ada := r.joined(u, "Ada")[0].ask(wire.Packet{Command: wire.RegisterShip})
		other.send(wire.Packet{Command: wire.NewUnit, Base: 1}, wire.Packet{Command: wire.Heartbeat}, wire.Packet{Command: wire.PlayerRemoved, Base: 1}, u.take()[0].Answer())
		u.send(wire.Packet{Command: wire.Verdict, Base: 1, Helper: 4}, wire.Packet{Command: wire.ChatPlayer, Base: 1}, wire.Packet{HasSession: true, Session: 9, Base: 1})
		ada.wants("")
	})
}

func TestChat(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		out := r.player("Out")
		in := r.joined(u, "Ada", "Bob", "Cyd")
		out.take()
		say := func(who *end, command wire.Command, base uint16, team uint8, line string) *end {
			return who.ask(wire.Packet{Command: command, Base: base, Sub: team, Payload: text(line)})
		}
		say(in[0], wire.SayTeam, 1, 0, "<b>hi</b>").wants("83 b2, 67 s7 b1")
		say(in[0], wire.SayUniverse, 1, 0, strings.Repeat("é", wire.MaxChat)).wants("82 b2, 66 s7 b1")
		say(out, wire.SayPlayer, in[1].id, 0, "psst").wants("65 s7 b3")
		in[1].wants("82 b2, 81 b1")
		if got := in[2].wants("83 b2, 82 b2"); string(got[0].Payload) != "\x09<b>hi</b>" {
			t.Errorf("Cyd heard %q", got[0].Payload)
		}
		say(out, wire.SayUniverse, 1, 0, "hello").wants("FF s7 b1 h8")
		say(out, wire.SayPlayer, 99, 0, "hello").wants("FF s7 b63 hFB")
		for _, bad := range []string{"", "\x1b[2J", "\xff", strings.Repeat("a", wire.MaxChat+1)} {
			say(out, wire.SayPlayer, 2, 0, bad).wants("FF s7 b2 hFB")
		}
		for range 1000 {
			in[1].send(wire.Packet{Command: wire.SayPlayer, Base: out.id, Payload: text("spam")})
		}
		if n := len(out.take()); n != mostLines {
			t.Errorf("%d lines of a flood came through", n)
		}
	})
}

func TestAPingIsMeasuredAndTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ada := start(t, Options{}).player("Ada")
		ada.pause()
		time.Sleep(round - longestHold + 40*time.Millisecond)
		ada.resume()
		time.Sleep(round)
		got := ada.take()
		if len(got) != 1 || got[0].Command != wire.Ping || string(got[0].Payload) != string(wire.AppendF32(nil, 40)) {
			t.Errorf("got %v; want a ping of 40 ms", got)
		}
	})
}

func TestClosingEndsSessionsAndSaysWhy(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		players := r.joined(u, "Ada", "Deaf")
		players[1].pause()
		u.send(wire.Packet{Command: wire.Heartbeat})
		players[0].ask(wire.Packet{Command: wire.RegisterShip}).take()
		r.attach(r.pipeFrom("127.0.0.1", entrance{}))
		began := time.Now()
		r.Close()
		if took := time.Since(began); took > closingTime {
			t.Errorf("closing took %v", took)
		}
		players[0].wants("10 b1, FF s7 h22, 0E b1, 0E b2, 0F hC")
		u.dropped(wire.Closing)
	})
}

func TestAForgottenSlotDoesNotStopTheArenasOwnUniverse(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		ada := r.joined(u, "Ada")[0]
		claim := func(slot uint16) *end {
			e := r.attach(r.pipeFrom("127.0.0.1", entrance{}))
			e.send((&wire.Credentials{As: wire.AsUniverse, Slot: slot, Password: secret}).Packet())
			return e
		}
		if why := claim(1).dropped(wire.AlreadyOnline); !strings.Contains(why, "--slot") {
			t.Errorf("it was told %q", why)
		}
		u.send(wire.Packet{Command: wire.Heartbeat})
		ada.wants("80")

		stale := claim(2)
		stale.wants("0F b2")
		claim(2).wants("0F b2")
		stale.dropped(wire.Replaced)
	})
}
