package proxy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// What reaches a universe, written apart from the proxy's own table.
func TestWhoMaySendWhat(t *testing.T) {
	for _, tc := range []struct {
		who  string
		bits wire.Privileges
		as   wire.As
		want string
	}{
		{"banned here", 0, wire.AsPlayer, ""},
		{"player", wire.MayJoin, wire.AsPlayer, "0B 64 6C B0 B1 B2 B4 B5 B6 B8 B9"},
		{"editor", wire.MayEditUnits, wire.AsPlayer, "60 61 62 63 64 6B 6C 84 85"},
		{"planner", wire.MayEditRegions, wire.AsPlayer, "64 68 69 6A 6C"},
		{"manager", wire.MayManage | wire.MayJoin, wire.AsObserver, "64 6C 6D"},
		{"admin", 0, wire.AsObserver, "60 61 62 63 64 68 69 6A 6B 6C 6D 84 85"},
		{"spectator", 0, wire.AsSpectator, "68 6B 6C 84 85"},
	} {
		bubble(t, func(r *rig, u *end) {
			role := map[bool]wire.Role{true: wire.AdminRole, false: wire.PlayerRole}[tc.who == "admin"]
			must(0, r.store.SetPrivileges(r.account("Ada", role).ID, 1, tc.bits))
			ada := r.login(r.Pipe(), wire.Credentials{As: tc.as, Name: "Ada"})
			var got []string
			for command := range 256 {
				r.mu.Lock()
				r.players[ada.id].strikes = 0
				r.mu.Unlock()
				if c := wire.Command(command); c != wire.Part && c != wire.SetPrivileges {
					ada.send(wire.Packet{Command: c, Base: 1, HasSession: true, Session: uint8(command)})
				}
			}
			time.Sleep(time.Second)
			for _, p := range u.take() {
				got = append(got, fmt.Sprintf("%02X", uint8(p.Command)))
			}
			answers := slices.DeleteFunc(ada.take(), func(p wire.Packet) bool { return !p.HasSession })
			if strings.Join(got, " ") != tc.want || len(got)+len(answers) != 254 {
				t.Errorf("%s: %v went through and %d were answered; want %s, and the rest", tc.who, got, len(answers), tc.want)
			}
		})
	}
}

// Players send anything at all, in any order, to universes that answer, refuse or go away.
func TestNoPlayerIsForwardedAsAnotherAndEverySessionEnds(t *testing.T) {
	var known []wire.Command
	for c, r := range rules {
		if r.handle != nil && wire.Command(c)&0xF0 != 0x40 {
			known = append(known, wire.Command(c))
		}
	}
	commands := rapid.OneOf(rapid.SampledFrom(known), rapid.SampledFrom([]wire.Command{wire.Join, wire.Join, wire.Part, wire.StartViewing, wire.NewPlayer, wire.PlayerRemoved}),
		rapid.Map(rapid.Byte(), func(b byte) wire.Command { return wire.Command(b) }))
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := start(t, Options{})
			universes := []*end{r.universe(1, ordinary), r.universe(2, ordinary)}
			players := []*end{r.admin(), r.player("Ada"), r.player("Bob")}
			names := []string{"Root", "Ada", "Bob"}
			open := []map[uint8]bool{{}, {}, {}}
			waiting := make([][]wire.Packet, len(universes))
			collect := func() {
				for i, p := range players {
					for _, got := range p.take() {
						if got.HasSession && !open[i][got.Session] {
							t.Fatalf("%s got %s, which it did not wait for", names[i], show(got))
						} else if got.HasSession {
							delete(open[i], got.Session)
						}
					}
				}
			}
			for step := range 40 {
				i, j := rapid.IntRange(0, 2).Draw(t, "player"), rapid.IntRange(0, 1).Draw(t, "universe")
				switch act := rapid.IntRange(0, 19).Draw(t, "act"); {
				case act == 19:
					universes[j], waiting[j] = r.universe(uint16(j+1), ordinary), nil
				case act == 18:
					universes[j].send(wire.Packet{Command: wire.PlayerRemoved, Base: players[i].id})
				case act >= 12 && len(waiting[j]) > 0:
					answer := waiting[j][0].Answer()
					if act == 12 {
						answer = refuse(wire.WrongState).To(&waiting[j][0])
					}
					universes[j].send(answer)
					waiting[j] = waiting[j][1:]
				default:
					p := wire.Packet{
						Command: commands.Draw(t, "command"), HasSession: act%4 != 3, Session: uint8(step), Base: rapid.Uint16Range(0, 3).Draw(t, "base"),
						Sub: rapid.Uint8Range(0, 2).Draw(t, "sub"), ID: rapid.Uint32Range(0, 3).Draw(t, "id"), Payload: text(rapid.SampledFrom(names).Draw(t, "name")),
					}
					if p.Command == wire.SetRole || p.Command == wire.SetPrivileges {
						continue
					}
					if players[i].send(p); p.HasSession {
						open[i][p.Session] = true
					}
					for k, u := range universes {
						for _, got := range u.take() {
							joins := got.Command == wire.NewPlayer
							if got.Base != players[i].id || joins && (got.ID != uint32(i+1) || string(got.Payload) != string(text(names[i]))) || !joins && got.ID != 0 {
								t.Fatalf("%s sent %s, which arrived as %s %q", names[i], show(p), show(got), got.Payload)
							}
							if got.HasSession {
								waiting[k] = append(waiting[k], got)
							}
						}
					}
				}
				collect()
			}
			for j, u := range universes {
				for _, request := range waiting[j] {
					u.send(request.Answer())
				}
			}
			if collect(); len(open[0])+len(open[1])+len(open[2]) > 0 {
				t.Fatalf("these sessions hang: %v", open)
			}
			for _, p := range players {
				p.Close()
			}
			for _, u := range universes {
				u.send(u.take()...) // each is a PlayerRemoved, which goes back as it came
			}
			if settle(); r.Status().Clients != 0 {
				t.Fatalf("players are left: %+v", r.Status().Sessions)
			}
		})
	})
}

func TestAccountsOverTheWire(t *testing.T) {
	bubble(t, func(r *rig, _ *end) {
		root := r.admin()
		r.Trace().Frames.Store(true)
		root.ask(wire.Packet{Command: wire.CreateAccount, Payload: text("Ada", password)}).wants("48 s7 i2")
		root.ask(wire.Packet{Command: wire.CreateAccount, Payload: text("ADA", password)}).wants("FF s7 hFB")
		root.ask(wire.Packet{Command: wire.CreateAccount, Payload: text("<b>", password)}).wants("FF s7 hFB")
		ada := r.login(r.pipeFrom("127.0.0.1", entrance{}), wire.Credentials{Name: "ada", Password: password})
		for _, line := range r.Trace().Lines(0) {
			if strings.Contains(strings.ReplaceAll(line.Text, " ", ""), "70617373") {
				t.Errorf("a password is in the trace: %s", line.Text)
			}
		}
		for _, p := range []wire.Packet{{Command: wire.CreateAccount}, {Command: wire.SetRole, ID: 2, Helper: 4}, {Command: wire.SetPassword, ID: 1}} {
			ada.ask(p).wants("FF s7 h4")
		}
		ada.ask(wire.Packet{Command: wire.SetPrivileges, Base: 1, ID: 2, Helper: 31}).wants("FF s7 b1 u10 h5")
		if got := ada.ask(wire.Packet{Command: wire.QueryAccount, Payload: text("root")}).wants("40 s7 i1"); string(got[0].Payload) != "\x01\x00\x00\x00\x04Root\x04"+strings.Repeat("\x00", 10) {
			t.Errorf("Root is %q", got[0].Payload)
		}
		ada.ask(wire.Packet{Command: wire.QueryAccount, ID: 9}).wants("40 s7")
		if got := ada.ask(wire.Packet{Command: wire.FindAccounts, Payload: append(text("a*"), 1)}).wants("41 s7"); string(got[0].Payload) != "\x02\x00\x00\x00" {
			t.Errorf("found %x", got[0].Payload)
		}

		page := r.login(r.Pipe(), wire.Credentials{As: wire.AsObserver, Name: "Ada"})
		ada.ask(wire.Packet{Command: wire.SetPassword, Payload: text("a new one", "a guess")}).wants("FF s7 hFB")
		ada.ask(wire.Packet{Command: wire.SetPassword, Payload: text("a new one", password)}).wants("42 s7 i2")
		page.dropped(wire.WrongLogin)
		must(r.store.Login(context.Background(), accounts.Attempt{Name: "Ada", Password: "a new one"}))

		root.take()
		root.ask(wire.Packet{Command: wire.SetRole, ID: 1}).wants("FF s7 hFD")
		root.ask(wire.Packet{Command: wire.SetRole, ID: 9}).wants("FF s7 h3")
		root.ask(wire.Packet{Command: wire.SetRole, ID: 2}).wants("0A b2, 49 s7 i2")
		ada.dropped(wire.Banned)
	})
}

func TestALostPrivilegeTakesEffectAtOnce(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		ada, root := r.player("Ada"), r.admin()
		root.ask(wire.Packet{Command: wire.SetPrivileges, Base: 1, ID: 1, Helper: 3}).wants("45 s7 b1 i1")
		if got := root.ask(wire.Packet{Command: wire.ListPrivileges, Base: 1}).wants("44 s7 b1"); string(got[0].Payload) != "\x01\x00\x00\x00\x03" {
			t.Errorf("the list is %x", got[0].Payload)
		}
		ada.ask(wire.Packet{Command: wire.StartViewing, Base: 1}).take()
		u.agree()
		u.send(wire.Packet{Command: wire.NewUnit, Base: 1, ID: 5}, wire.Packet{Command: wire.Heartbeat})
		ada.wants("84 s7 b1, 88 i5, 80")
		root.ask(wire.Packet{Command: wire.SetPrivileges, Base: 1, ID: 1, Helper: 0xFF}).wants("45 s7 b1 i1")
		u.send(u.wants("0A b1")[0], wire.Packet{Command: wire.NewUnit, Base: 1}, wire.Packet{Command: wire.Heartbeat})
		ada.wants("FF hFD, 0E b1")

		must(0, r.store.SetRole(1, wire.BannedRole)) // as the command line would
		time.Sleep(round)
		ada.dropped(wire.Banned)
	})
}
