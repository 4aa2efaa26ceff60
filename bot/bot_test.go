package bot_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/bot"
)

func inArena(t *testing.T, test func(*testing.T, *arena)) {
	dart()
	synctest.Test(t, func(t *testing.T) { test(t, newArena(t)) })
}

func TestAVisit(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ada, bob := a.connect("ada"), a.connect("bob")
		refused(t, ada.Join("", ""), "offline")
		a.live()
		refused(t, ada.Next(), "join or view one first")
		refused(t, ada.Join("Yarn", ""), `no universe "Yarn"; there are: Yard`)
		refused(t, ada.Join("yard", "Green"), "there are: Red, Blue")
		launch(bob, "red")
		ship := launch(ada, "blue")
		if enemy, _ := ship.Enemy(); enemy.Name != "bob:one" || ada.Team != 1 {
			t.Errorf("in team %d, the enemy is %+v", ada.Team, enemy)
		}
		ship.SetEngine(math.Inf(1))
		if e := await(ada, bot.Scored); e.String() != "one: reached Near" || ship.Goal != 1 {
			t.Errorf("%v, and the goal is %d", e, ship.Goal)
		}
		ship.Shoot(1000, 0)
		refused(t, errors.New(await(ada, bot.Refused).Text), "cannot shoot: the fuse must be from 1 to 200")
		ship.SetThrusters(math.NaN())
		refused(t, errors.New(await(ada, bot.Refused).Text), "not a number")
		for kind, say := range map[bot.EventKind]func(string){bot.Chat: bob.Say, bot.PrivateChat: func(text string) { bob.SayTo("Ada", text) }} {
			say("hello")
			check(t, bob.Next())
			if e := await(ada, kind); e.String() != `bob says "hello"` {
				t.Error(e)
			}
		}
		want := []bot.Player{{Name: "ada", Team: 1, Score: bot.Score{Mission: 1}}, {Name: "bob"}}
		if table := must(ada.Table("")); !slices.Equal(ada.Players(), want) || !slices.Equal(table, want) {
			t.Errorf("the players are %v, and the table %v", ada.Players(), table)
		}
		before := ship.Status
		check(t, ada.Part())
		if ship.Status != before {
			t.Error("the ship changed outside Next")
		}
		if refused(t, ada.Next(), "in no universe"); ship.Alive() || len(ada.Ships)+len(ada.Units) > 0 {
			t.Errorf("after parting, it has %v and %v", ada.Ships, ada.Units)
		}
	})
}

func TestAPausedBotResumesAtTheNewestTick(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		a.live()
		b := a.connect("ada")
		launch(b, "").SetEngine(1)
		check(t, b.Next())
		from := b.Tick
		time.Sleep(time.Minute + time.Millisecond)
		check(t, b.Next())
		if skipped := b.Tick - from; skipped != 1200 || len(b.Events) == 0 || b.Events[0].Kind != bot.Scored {
			t.Errorf("it skipped %d ticks, and has the events %v", skipped, b.Events)
		}
	})
}

func TestFlyCarriesOnAfterOutages(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		stop := a.live()
		ctx, cancel := context.WithCancel(t.Context())
		ships, result := make(chan *bot.Ship, 8), make(chan error)
		var last *bot.Ship
		go func() {
			result <- bot.Fly(ctx, a.options("ada"), func(_ *bot.Bot, ship *bot.Ship) {
				if ship != last {
					last = ship
					ships <- ship
				}
			})
		}()
		<-ships
		stop()
		time.Sleep(time.Minute) // in which a proxy with no game is not taken for dead
		a.live()
		<-ships
		a.restartProxy()
		<-ships
		cancel()
		if err := <-result; !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
}

func TestNoCallHangs(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		stop := a.live()
		b := a.connect("ada")
		ship := launch(b, "")
		time.AfterFunc(time.Second, stop)
		if err := ship.Unregister(); !errors.Is(err, bot.ErrOffline) {
			t.Errorf("unregistering while the universe goes: %v", err)
		}
		if err := b.Next(); !errors.Is(err, bot.ErrOffline) {
			t.Errorf("the next tick: %v", err)
		}
		time.Sleep(time.Minute)
		must(b.Account("ada")) // an idle connection lasts
		a.connect("ada")
		if err := b.Join("", ""); errors.Is(err, bot.ErrDisconnected) { // two copies would take turns for ever
			t.Errorf("a replaced bot may try again: %v", err)
		} else {
			refused(t, err, "newer login")
		}

		near, far := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, far) }()
		go func() { _, _ = far.Write([]byte{0x88, 0x0F, 1, 0}) }() // the verdict, and then silence
		mute := must(bot.Connect(t.Context(), bot.Options{Name: "ada", Dial: func(context.Context) (net.Conn, error) { return near, nil }}))
		defer mute.Close()
		refused(t, mute.Join("", ""), "silent")
	})
}

func TestWaitingCallsInAMatchDoNotDependOnTiming(t *testing.T) {
	play := func(think time.Duration) (ticks []int) {
		inArena(t, func(t *testing.T, a *arena) {
			a.match(2, 100)
			var other sync.WaitGroup
			defer other.Wait()
			other.Go(func() {
				if err := bot.Fly(t.Context(), a.options("bob"), func(*bot.Bot, *bot.Ship) { time.Sleep(time.Second - think) }); err != nil {
					t.Error(err)
				}
			})
			b := a.connect("ada")
			ship := launch(b, "")
			for _, call := range []func(){
				func() { must(b.Account("bob")) }, func() { must(b.Register("two")); must(b.Account("bob")) },
				func() { must(b.Table("")) }, func() { check(t, ship.Unregister()) },
			} {
				from := b.Tick
				time.Sleep(think)
				call()
				time.Sleep(think)
				check(t, b.Next())
				ticks = append(ticks, b.Tick-from)
			}
			var err error
			for err == nil {
				err = b.Next()
			}
			if !errors.Is(err, bot.ErrMatchOver) {
				t.Error(err)
			}
		})
		return ticks
	}
	for _, think := range []time.Duration{0, time.Second} {
		if got, want := play(think), []int{1, 1, 1, 40}; !slices.Equal(got, want) {
			t.Errorf("thinking for %v, the calls took %v ticks; want %v", think, got, want)
		}
	}
}

func TestAnAdminsTools(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		a.live()
		boss := a.connect("boss")
		admin := must(boss.Admin(""))
		const rock = `<Planet Name="Rock" PositionY="900" Radius="50" Resource="Iron"/>`
		check(t, admin.SetUnit(0, rock))
		if xml := must(admin.Unit(0, "rock")); xml != must(admin.CheckUnit(rock)) || must(admin.NameFree("ROCK")) || !strings.Contains(must(admin.Map()), xml) {
			t.Errorf("the map does not have %s", xml)
		}
		refused(t, admin.SetUnit(0, `<Planet Name="Bad" Radius="NaN"/>`), "Radius")
		refused(t, admin.SetUnit(0, strings.Repeat("x", 70000)), "too long")
		refused(t, admin.SetUnit(256, rock), "no galaxy 256")
		check(t, admin.View(0))
		check(t, boss.Next())
		if i := slices.IndexFunc(boss.Units, func(u bot.Unit) bool { return u.Kind == bot.Planet }); i < 0 || boss.Units[i].Resource != "Iron" || boss.Units[i].Position != (bot.Vec{Y: 900}) {
			t.Errorf("it views %+v", boss.Units)
		}
		check(t, admin.StopView(0))
		refused(t, boss.Next(), "in no universe")
		check(t, admin.DeleteUnit(0, "Rock"))
		refused(t, admin.DeleteUnit(0, "Rock"), "no such unit")

		region := bot.Region{ID: 7, Name: "Dock", Team: bot.NoTeam, Left: 1, Top: 2, Right: 3, Bottom: 4}
		check(t, admin.SetRegion(0, region))
		check(t, admin.DeleteRegion(0, 0))
		if got := must(admin.Regions(0)); !slices.Equal(got, []bot.Region{region}) {
			t.Errorf("the regions are %v", got)
		}
		check(t, admin.ResetScores())

		check(t, boss.AddAccount("ada", "password"))
		ada := a.connect("ada")
		refused(t, must(ada.Admin("")).SetUnit(0, rock), "privilege")
		check(t, admin.SetPrivileges("ada", bot.MayEditUnits))
		check(t, must(ada.Admin("")).SetUnit(0, rock))
		if got := must(admin.Privileges())[must(boss.Account("ada")).ID]; got != bot.MayEditUnits {
			t.Errorf("her privileges are %d", got)
		}
		refused(t, ada.SetPassword("ada", "not the old one", "another one"), "password")
		check(t, ada.SetPassword("ada", "password", "another one"))
		check(t, boss.SetRole("ada", bot.BannedRole))
		if list := must(boss.Accounts("a*")); len(list) != 1 || list[0].Role != bot.BannedRole {
			t.Errorf("the accounts are %v", list)
		}
		refused(t, boss.SetRole("nobody", bot.AdminRole), "there is none")
	})
}

// FuzzAnyBytes has a server say anything after its verdict.
func FuzzAnyBytes(f *testing.F) {
	f.Add([]byte("\x98\x02\x0E\x01\x00\x01\x00\x00\x90\x02\xC0\x02Ab\x81\x80\x01\x90\x02\x90\x02Ab\x80\xC2\x80\x80\x88\x0E\x01\x00"))
	f.Fuzz(func(t *testing.T, said []byte) {
		near, far := net.Pipe()
		var server sync.WaitGroup
		defer server.Wait()
		server.Go(func() {
			_, _ = far.Read(make([]byte, 100)) // the login
			server.Go(func() { _, _ = io.Copy(io.Discard, far) })
			_, _ = far.Write(append([]byte{0x88, 0x0F, 1, 0}, said...))
			far.Close()
		})
		b := must(bot.Connect(t.Context(), bot.Options{Name: "ada", Dial: func(context.Context) (net.Conn, error) { return near, nil }}))
		defer b.Close()
		_ = b.Join("", "") // any answer will do, as long as there is one
		for range len(said) + 1 {
			if b.Next() != nil {
				return
			}
		}
		t.Error("it has had more ticks than bytes")
	})
}
