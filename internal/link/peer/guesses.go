package peer

import (
	"maps"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// An address may give freeGuesses wrong passwords, and then one every guessGap.
const (
	freeGuesses = 5
	guessGap    = 10 * time.Second
	maxGuessers = 1024
)

// guesses slows whoever guesses at the password, and no one else.
type guesses struct {
	mu sync.Mutex
	by map[netip.Prefix]*rate.Limiter
}

// judge returns the refusal for a guess, or nil. One that comes too soon is refused even if it is right.
func (g *guesses) judge(from net.Addr, right bool) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	addr := from.(*net.UDPAddr).AddrPort().Addr().Unmap()
	who, _ := addr.Prefix(min(addr.BitLen(), 64)) // one machine may have a whole IPv6 network
	maps.DeleteFunc(g.by, func(_ netip.Prefix, l *rate.Limiter) bool { return l.Tokens() >= freeGuesses })
	if g.by[who] == nil && len(g.by) >= maxGuessers {
		who = netip.Prefix{} // the rest share one allowance
	}
	l := g.by[who]
	switch {
	case l != nil && l.Tokens() < 1:
		return refusal("password", "too many wrong passwords; try again in %v", guessGap)
	case right:
		return nil
	case l == nil:
		l = rate.NewLimiter(rate.Every(guessGap), freeGuesses)
		g.by[who] = l
	}
	l.Allow()
	return refusal("password", "the password is wrong; check %s", keyPassword)
}
