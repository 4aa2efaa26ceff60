package proxy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// knowledge is what a strict client knows, by topic.
type knowledge map[string]string

func (k knowledge) learn(t tester, p *wire.Packet) {
	needs := func(key string, known bool) string {
		if _, has := k[key]; has != known {
			t.Fatalf("%s came for %q, of which the client knew: %v", show(*p), key, has)
		}
		return key
	}
	r, player := wire.Read(p.Payload), fmt.Sprint("player ", p.Base)
	switch p.Command {
	case wire.NewUnit, wire.ChangedUnit:
		k[needs(string(wire.UnitName(p.Payload)), p.Command == wire.ChangedUnit)] = string(p.Payload)
	case wire.GoneUnit:
		delete(k, needs(r.Text(), true))
	case wire.NewPlayer:
		k[needs(player, false)] = string(p.Payload)
	case wire.PlayerRemoved:
		needs(player, true)
		maps.DeleteFunc(k, func(key, _ string) bool { return strings.HasPrefix(key, player) })
	case wire.Assignment:
		delete(k, player+" 9")
		fallthrough
	case wire.ScoresUpdate, wire.Ping:
		k[fmt.Sprint(needs(player, true), " ", p.Command)] = string(p.Payload)
	case wire.ShipState, wire.ShipStructure, wire.Heartbeat:
		k[fmt.Sprint(p.Command, p.Sub)] = string(p.Payload)
	default:
	}
}

func TestABacklogLeadsToTheSameKnowledge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prompt, late := knowledge{}, knowledge{}
		b := &backlog{stories: map[topic]*story{}}
		pause := rapid.IntRange(0, 50).Draw(t, "pause")
		for i := range 200 {
			n := rapid.IntRange(1, 3).Draw(t, "topic")
			name, p := fmt.Sprint("unit ", n), wire.Packet{Payload: []byte{byte(i)}}
			pick := func(commands ...wire.Command) { p.Command = rapid.SampledFrom(commands).Draw(t, "command") }
			switch rapid.IntRange(0, 2).Draw(t, "kind") {
			case 0:
				if p.Command, p.Payload = wire.NewUnit, append(append([]byte{0, 0}, text(name)...), byte(i)); prompt[name] != "" {
					if pick(wire.ChangedUnit, wire.GoneUnit); p.Command == wire.GoneUnit {
						p.Payload = text(name)
					}
				}
			case 1:
				if p.Command, p.Base = wire.NewPlayer, uint16(n); prompt[fmt.Sprint("player ", n)] != "" {
					pick(wire.PlayerRemoved, wire.Assignment, wire.ScoresUpdate, wire.Ping)
				}
			default:
				if pick(wire.ShipState, wire.ShipStructure, wire.Heartbeat); p.Command != wire.Heartbeat {
					p.Sub = uint8(n)
				}
			}
			if prompt.learn(t, &p); i < pause {
				late.learn(t, &p)
			} else {
				b.merge(&p)
			}
		}
		sent := 0
		b.replay(func(p *wire.Packet) { late.learn(t, p); sent++ })
		if !maps.Equal(prompt, late) || sent > 3*(2+5+2)+2 {
			t.Fatalf("after %d packets the client knows\n%q\nand not\n%q", sent, late, prompt)
		}
	})
}

func TestAPausedBotResumes(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		players := r.joined(u, "Ada", "Bob")
		ada, bob := players[0].ask(wire.Packet{Command: wire.RegisterShip}), players[1]
		register := u.take()[0]
		ada.pause()
		const ticks = 10 * 60 * wire.TickRate
		truth := knowledge{}
		for tick := range ticks {
			unit := func(command wire.Command, n int) wire.Packet {
				return wire.Packet{Command: command, Base: ada.id, Payload: append(append([]byte{0, 0}, text(fmt.Sprint("shot ", n))...), fmt.Sprintf("%200d", tick)...)}
			}
			packets := []wire.Packet{unit(wire.NewUnit, tick), {Command: wire.ShipState, Base: ada.id, Payload: wire.AppendU32(nil, uint32(tick))}}
			if tick >= 5 {
				packets = append(packets, unit(wire.ChangedUnit, tick-2), wire.Packet{Command: wire.GoneUnit, Base: ada.id, Payload: text(fmt.Sprint("shot ", tick-5))})
			}
			if packets = append(packets, wire.Packet{Command: wire.Heartbeat}); tick == ticks/2 {
				u.send(register.Answer())
			}
			for i := range packets {
				truth.learn(t, &packets[i])
			}
			u.send(packets...)
			time.Sleep(time.Second / wire.TickRate)
		}
		if n := len(slices.DeleteFunc(bob.take(), func(p wire.Packet) bool { return p.Command != wire.Heartbeat })); n != ticks {
			t.Errorf("Bob had %d heartbeats of %d", n, ticks)
		}
		ada.resume()
		known, counted, answers, bytes := knowledge{}, 0, 0, 0
		for _, p := range ada.take() {
			switch bytes += len(p.Payload); {
			case p.HasSession:
				answers++
			case p.Command == wire.Skipped:
				counted += int(p.ID)
			case p.Command == wire.Heartbeat:
				counted++
			}
			if p.Command != wire.Ping {
				known.learn(t, &p)
			}
		}
		if !maps.Equal(known, truth) || counted != ticks || answers != 1 || bytes > 2*behindAt {
			t.Errorf("Ada knows %d things of %d, after %d ticks, %d answers and %d bytes", len(known), len(truth), counted, answers, bytes)
		}
	})
}

func TestAClientThatAsksAndNeverReadsIsToldWhyItWasDropped(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		root := r.admin()
		root.pause()
		for i := range 200 {
			root.send(wire.Packet{Command: wire.QueryMap, Base: 1, HasSession: true, Session: uint8(i)})
		}
		for _, request := range u.take() {
			answer := request.Answer()
			answer.Payload = make([]byte, wire.MaxPayload)
			u.send(answer)
			settle()
		}
		root.resume()
		if root.dropped(wire.TooSlow); r.Status().Clients != 0 {
			t.Error("it is still listed")
		}
	})
}

func TestAFloodIsSlowedAndLosesNothing(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		players := r.joined(u, "Ada", "Bob")
		const flood = 20000
		players[0].pause() // or its echo would wait for a mutex, which stops the fake clock
		go func() { _ = players[0].Send(slices.Repeat([]wire.Packet{{Command: wire.SetEngine}}, flood)...) }()
		time.Sleep(10 * time.Second)
		first := len(u.take())
		if most := mostCredit + int((10*time.Second+longestHold).Seconds()*creditPerSecond); first > most || first < most-100 {
			t.Errorf("%d packets came through in 10 s; want about %d", first, most)
		}
		players[1].ask(wire.Packet{Command: wire.RegisterShip})
		time.Sleep(time.Minute)
		if rest := u.take(); first+len(rest) != flood+1 || rest[0].Base != 2 {
			t.Errorf("%d packets came in all, or Bob's waited behind them", first+len(rest))
		}
	})
}

func TestLockStepTakesNoTimeOnTheClock(t *testing.T) {
	bubble(t, func(r *rig, u *end) {
		ada := r.joined(u, "Ada")[0]
		turn := append(slices.Repeat([]wire.Packet{{Command: wire.SetEngine}}, 200), wire.Packet{Command: wire.Heartbeat})
		began := time.Now()
		for range 100 {
			u.send(wire.Packet{Command: wire.Heartbeat, Helper: 1})
			synctest.Wait()
			ada.send(turn...)
		}
		if took, n := time.Since(began), len(u.take()); took != 0 || n != 100*len(turn) {
			t.Errorf("%d packets took %v", n, took)
		}
	})
}

func TestRubbishIsDroppedWithAReason(t *testing.T) {
	for want, rubbish := range map[string]string{
		"two lengths":     "\xF0",
		"session 3":       "\xC0\xB0\x03\xC0\xB0\x03",
		"no command 0x0b": strings.Repeat("\x80\x0B", maxStrikes+1),
		"needs a session": strings.Repeat("\x80\x1A", maxStrikes+1),
	} {
		bubble(t, func(r *rig, u *end) {
			ada := r.joined(u, "Ada")[0]
			must(ada.Write([]byte(rubbish)))
			time.Sleep(time.Second) // for credit
			if why := ada.dropped(wire.BadPacket); !strings.Contains(why, want) {
				t.Errorf("the reason is %q; want %q", why, want)
			}
			if got := show(u.take()...); !strings.HasSuffix(got, "0A b1") {
				t.Errorf("the universe got %s", got)
			}
		})
	}
}
