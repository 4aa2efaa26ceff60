package accounts

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	random "math/rand/v2"
	"net/netip"
	"runtime"
	"sync"
	"time"
)

// A wrong password puts its address, its name, and the pair of them in debt, which time pays off.
// An attempt waits while its pair or its address owes more than is allowed. A name's debt stops no
// one, or anyone could lock its owner out: it only makes failures dearer.
const (
	pairFine, pairAllowance       = 2 * time.Second, 8 * time.Second
	addressFine, addressAllowance = time.Second / 2, 15 * time.Second
	nameFine, nameAllowance       = 2 * time.Second, 20 * time.Second
	dearFine                      = 6 * time.Second        // a stranger's pair pays this while the name is over its allowance
	loginFee                      = 100 * time.Millisecond // a pair pays this for a success, which every player is told of
	signUpFee, signUpAllowance    = 10 * time.Second, 1024 * signUpFee

	patience   = 10 * time.Second // the longest wait for debts
	maxHashing = 4                // at once, which bounds Argon2's memory
	maxDebtors = 1 << 16          // entries in each table
)

// debtor is an address, a name or a pair, or an address as it makes accounts.
type debtor struct {
	from   netip.Addr
	name   string
	signUp bool
	anyone bool
}

// guard slows guessing, and bounds the hashing.
type guard struct {
	hashing chan struct{}
	pepper  string

	mu       sync.Mutex
	paidAt   map[debtor]time.Time
	familiar map[debtor]bool   // pairs that have logged in: their address's debt is not theirs
	opened   map[uint32][]byte // by account: a quick digest of the password that last opened it
}

func newGuard() *guard {
	return &guard{
		hashing: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxHashing)), pepper: rand.Text(),
		paidAt: map[debtor]time.Time{}, familiar: map[debtor]bool{}, opened: map[uint32][]byte{},
	}
}

func (g *guard) enter(ctx context.Context) error {
	select {
	case g.hashing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ErrBusy
	}
}

func (g *guard) leave() { <-g.hashing }

// Network returns what counts as one address: in IPv6, one machine has a whole /64.
func Network(from netip.Addr) netip.Addr {
	if from = from.Unmap(); from.Is6() && !from.IsLoopback() {
		return netip.PrefixFrom(from, 64).Masked().Addr()
	}
	return from
}

// try runs check in its turn. Debts are looked at and fines paid inside that turn, so that
// guesses gain nothing by arriving together, and right passwords lose nothing.
func (g *guard) try(ctx context.Context, from netip.Addr, name string, check func() (bool, error)) error {
	const longestName = 128 // bytes; more than any account's
	pair := debtor{from: Network(from), name: name[:min(len(name), longestName)]}
	for waited := time.Duration(0); ; {
		if err := g.enter(ctx); err != nil {
			return err
		}
		wait := g.wait(pair)
		if wait <= 0 {
			break
		}
		g.leave()
		if waited += wait; waited > patience {
			return ErrBusy
		}
		select {
		case <-time.After(wait + random.N(wait/8+1)): // by lot, so that a guesser is not always first
		case <-ctx.Done():
			return ErrBusy
		}
	}
	defer g.leave()
	right, err := check()
	if err != nil {
		return err
	}
	if g.settle(pair, right); !right {
		return ErrWrong
	}
	return nil
}

func (g *guard) owes(d debtor) time.Duration { return max(time.Until(g.paidAt[d]), 0) }

func (g *guard) wait(pair debtor) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	wait := g.owes(pair) - pairAllowance
	if !g.familiar[pair] {
		wait = max(wait, g.owes(debtor{from: pair.from, anyone: true})-addressAllowance)
	}
	return wait
}

func (g *guard) settle(pair debtor, right bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if right {
		makeRoom(g.familiar)
		g.familiar[pair] = true
		g.charge(pair, loginFee)
		return
	}
	name := debtor{name: pair.name, anyone: true}
	hot := g.owes(name) > nameAllowance
	if hot && !g.familiar[pair] {
		g.charge(pair, dearFine)
	} else {
		g.charge(pair, pairFine)
	}
	if g.owes(name) < 3*nameAllowance {
		g.charge(name, nameFine)
	}
	if !g.familiar[pair] {
		g.charge(debtor{from: pair.from, anyone: true}, addressFine)
	}
}

func (g *guard) mayRegister(from netip.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	d := debtor{from: Network(from), signUp: true}
	if g.owes(d) >= signUpAllowance {
		return false
	}
	g.charge(d, signUpFee)
	return true
}

func (g *guard) charge(d debtor, fine time.Duration) {
	now := time.Now()
	if len(g.paidAt) >= maxDebtors {
		maps.DeleteFunc(g.paidAt, func(_ debtor, at time.Time) bool { return at.Before(now) })
		makeRoom(g.paidAt)
	}
	g.paidAt[d] = now.Add(g.owes(d) + fine)
}

// makeRoom forgets entries by lot, until a table has room for many more.
func makeRoom[V any](table map[debtor]V) {
	for d := range table {
		if len(table) < maxDebtors*3/4 {
			return
		}
		delete(table, d)
	}
}

// digest covers the hash too, so that it lapses when any process changes the password.
func (g *guard) digest(a Account, password string) []byte {
	h := hmac.New(sha256.New, []byte(g.pepper))
	h.Write([]byte(a.Hash + "\n" + password))
	return h.Sum(nil)
}

func (g *guard) recalls(a Account, password string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return hmac.Equal(g.opened[a.ID], g.digest(a, password))
}

func (g *guard) remember(a Account, password string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.opened[a.ID] = g.digest(a, password)
}
