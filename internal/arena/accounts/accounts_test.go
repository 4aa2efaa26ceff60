package accounts

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const password = "password"

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *Store {
	s := must(Open(path))
	s.Cost = Cost{KiB: 8, Passes: 1}
	t.Cleanup(func() { s.Close() })
	return s
}

func address(n int) netip.Addr { return netip.AddrFrom4([4]byte{10, 0, byte(n >> 8), byte(n)}) }

func TestAHashOfTheReferenceImplementation(t *testing.T) {
	const hash = "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4"
	if s := open(t, ""); !s.opens(password, hash) || s.opens("Password", hash) {
		t.Error("it opens to the wrong passwords")
	}
}

func FuzzHash(f *testing.F) {
	f.Add("$argon2id$v=19$m=8,t=1,p=1$c29tZXNhbHQ$AAAA")
	f.Add("$argon2id$v=19$m=4000000000,t=0,p=1$$")
	f.Fuzz(func(t *testing.T, hash string) {
		cost, _, ok := parseHash(hash)
		if ok && (cost.KiB > mostCost.KiB || cost.Passes == 0) || cost.KiB < 64 && (&Store{Cost: Cost{8, 1}}).opens(password, hash) {
			t.Errorf("%q was taken", hash)
		}
	})
}

// testdata/v1.db must never be made anew: it stands for the files that users have.
func TestTheFrozenDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arena.db")
	must(0, os.WriteFile(path, must(os.ReadFile("testdata/v1.db")), 0o600))
	s := open(t, path)
	var got []string
	for _, a := range must(s.All()) {
		got = append(got, fmt.Sprint(a.ID, " ", a.Name, " ", a.Role, " ", a.Privileges))
	}
	if want := "1 Root admin map[]; 2 Zoë player map[1:3 2:0]; 3 Outlaw banned map[]"; strings.Join(got, "; ") != want {
		t.Errorf("it holds %q", got)
	}
	must(s.Login(ctx, Attempt{Name: "ZOË", Password: "frozen sample"}))
	if len(must(s.Secret())) != 26 || must(s.Add(ctx, "New", password, wire.PlayerRole)).ID != 4 {
		t.Error("its secret or its next id is wrong")
	}
}

func TestFindTakesPatternsAsText(t *testing.T) {
	s := open(t, "")
	for _, name := range []string{"a_b", "Axb", "Örjan"} {
		must(s.Ensure(name))
	}
	for pattern, want := range map[string]int{"a_b": 1, "A?b": 2, "%": 3, "ö*": 1, `\`: 0, "' OR 1=1 --": 0} {
		if got := len(must(s.Find(pattern))); got != want {
			t.Errorf("%q finds %d; want %d", pattern, got, want)
		}
	}
}

func TestARememberedPasswordLapsesWhenAnotherProcessChangesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arena.db")
	proxy, tool := open(t, path), open(t, path)
	a := must(proxy.Login(ctx, Attempt{Name: "Ada", Password: password, Register: true}))
	if !proxy.recalls(a, password) || proxy.recalls(a, "another") {
		t.Error("the password is not remembered")
	}
	must(0, tool.SetPassword(ctx, a.ID, "another one"))
	if _, err := proxy.Login(ctx, Attempt{Name: "Ada", Password: password, Register: true}); !errors.Is(err, ErrWrong) || must(proxy.Revision()) != 1 {
		t.Errorf("the old password gave %v", err)
	}
}

// The work is told by what Argon2 allocates, since a test must not time it.
func TestEveryNoTakesTheSameWork(t *testing.T) {
	s := open(t, "")
	s.Cost.KiB = 4 << 10
	must(s.Add(ctx, "Chosen", password, wire.PlayerRole))
	must(s.Ensure("Sparring"))
	issued := must(s.Issue("Issued", wire.PlayerRole))
	hashes := func(name, password string, want error) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := s.Login(ctx, Attempt{Name: name, Password: password}); !errors.Is(err, want) {
			t.Errorf("%s: %v", name, err)
		}
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) >> 10 / uint64(s.Cost.KiB)
	}
	if got := fmt.Sprint(hashes("Chosen", password, nil), hashes("Chosen", password, nil), hashes("Issued", issued, nil)); got != "1 0 0" {
		t.Errorf("right passwords took %s hashes", got)
	}
	for _, name := range []string{"Chosen", "Sparring", "Issued", "Nobody"} {
		if n := hashes(name, "a guess", ErrWrong); n != 1 {
			t.Errorf("a guess at %s took %d hashes", name, n)
		}
	}
	must(s.Login(ctx, Attempt{Name: "Chosen", Password: must(s.Reissue(1))}))
}

// guess tries wrong passwords from many connections for a time, and counts those that were looked at.
func guess(g *guard, d time.Duration, connections int, who func(connection, try int) (netip.Addr, string)) (wait func() int) {
	ctx, cancel := context.WithTimeout(ctx, d)
	var looked atomic.Int64
	var all sync.WaitGroup
	for c := range connections {
		all.Go(func() {
			for try := 0; ctx.Err() == nil; try++ {
				from, name := who(c, try)
				if errors.Is(g.try(ctx, from, name, func() (bool, error) { looked.Add(1); return false, nil }), ErrBusy) {
					time.Sleep(time.Second / 10)
				}
			}
		})
	}
	return func() int {
		all.Wait()
		cancel()
		return int(looked.Load())
	}
}

func TestGuessingIsSlowedAndLocksNoOneOut(t *testing.T) {
	const home, elsewhere = 1000, 1001
	for name, tc := range map[string]struct {
		who  func(connection, try int) (netip.Addr, string)
		most int // in a minute
	}{
		"one name from one address": {func(int, int) (netip.Addr, string) { return address(1), "ada" }, 40},
		"many names from Ada's own": {func(c, try int) (netip.Addr, string) { return address(home), fmt.Sprint(c, " ", try) }, 160},
		"one name from twenty":      {func(c, _ int) (netip.Addr, string) { return address(c), "ada" }, 20 * 13},
		"many names from one IPv6 /64": {func(c, try int) (netip.Addr, string) {
			return netip.AddrFrom16([16]byte{0xFD, 14: byte(try), 15: byte(c)}), fmt.Sprint(c, " ", try)
		}, 160},
	} {
		synctest.Test(t, func(t *testing.T) {
			g, right := newGuard(), func() (bool, error) { return true, nil }
			must(0, g.try(ctx, address(home), "ada", right))
			looked := guess(g, time.Minute, 20, tc.who)
			time.Sleep(50 * time.Second)
			for _, from := range []int{home, elsewhere} {
				if began := time.Now(); g.try(ctx, address(from), "ada", right) != nil || time.Since(began) != 0 {
					t.Errorf("%s: Ada was held up at address %d", name, from)
				}
			}
			if n := looked(); n > tc.most || n < 10 {
				t.Errorf("%s: %d guesses in a minute; want up to %d", name, n, tc.most)
			}
		})
	}
}

func TestTheOwnerGetsInBesideAGuesserAtItsOwnAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "")
		must(s.Add(ctx, "Ada", password, wire.PlayerRole))
		for range 50 {
			if _, err := s.Login(ctx, Attempt{Name: "Ada", Password: "a guess"}); !errors.Is(err, ErrWrong) {
				t.Fatal(err)
			}
		}
		began := time.Now()
		if must(s.Login(ctx, Attempt{Name: "Ada", Password: password})); time.Since(began) > 7*time.Second {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}

func TestHashingAndTheTablesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGuard()
		var inside atomic.Int64
		var all sync.WaitGroup
		for i := range 500 {
			all.Go(func() {
				must(0, g.try(ctx, address(1), fmt.Sprint(i), func() (bool, error) {
					if n := inside.Add(1); n > maxHashing {
						t.Errorf("%d hash at once", n)
					}
					time.Sleep(time.Millisecond)
					inside.Add(-1)
					return true, nil
				}))
			})
		}
		all.Wait()
		for i := range maxDebtors + 1000 {
			g.settle(debtor{name: fmt.Sprint(i)}, true)
		}
		made := 0
		for g.mayRegister(address(1)) {
			made++
		}
		if len(g.paidAt) > maxDebtors || len(g.familiar) > maxDebtors || made != 1024 {
			t.Errorf("the tables hold %d and %d, and one address made %d accounts", len(g.paidAt), len(g.familiar), made)
		}
	})
}
