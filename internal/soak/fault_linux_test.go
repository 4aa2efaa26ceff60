package soak

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"time"
)

// fault is a set of things that are wrong with a client.
type fault uint32

const (
	lossy    fault = 1 << iota // it loses a third of the messages, each way
	flooding                   // it sends good messages in bursts
	garbling                   // it sends damaged ones and noise in bursts
	deaf                       // it does not read
	mute                       // it does not send
	gone                       // it is killed, reset or unplugged, and comes back
)

// spells are dealt to each client like cards. In the soak, the longest outlast every timeout of the server's.
var spells = []struct {
	name    string
	fault   fault
	longest time.Duration
}{
	{"loss", lossy, 15 * time.Second},
	{"a flood", flooding, 6 * time.Second},
	{"garbage", garbling, 6 * time.Second},
	{"not reading", deaf, 45 * time.Second},
	{"a flood with no reading", deaf | flooding, 6 * time.Second},
	{"a freeze", deaf | mute, 45 * time.Second},
	{"vanishing", gone, 0},
}

const (
	longestCalm = 10 * time.Second
	burst       = 1500 // messages, once a second: past every link's limit of rate
)

func (c *client) is(f fault) bool { return fault(c.fault.Load())&f != 0 }

// afflict deals spells until ctx ends, none longer than limit, and wants the link to work after each.
func (c *client) afflict(ctx context.Context, random *rand.Rand, limit time.Duration) (dealt int, err error) {
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Float64() * float64(min(d, limit))) }
	for {
		for _, i := range random.Perm(len(spells)) {
			if !pause(ctx, upTo(longestCalm)) {
				return dealt, nil
			}
			spell := spells[i]
			length := upTo(spell.longest)
			if c.fault.Store(uint32(spell.fault)); spell.fault == gone {
				c.last.Load().end(errVanished)
			}
			pause(ctx, length)
			c.fault.Store(0)
			dealt++
			if err := c.prove(); err != nil {
				return dealt, fmt.Errorf("after %s for %v: %w", spell.name, length, err)
			}
		}
	}
}

func (c *client) roll(n int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.random.IntN(n)
}

// loses decides the fate of one message.
func (c *client) loses() bool { return c.is(lossy) && c.roll(3) == 0 }

// garble returns noise, or a message that is cut short or has a few wrong bytes.
func (c *client) garble(message []byte) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, wrong := bytes.Clone(message), 1+c.random.IntN(4)
	switch kind := c.random.IntN(4); {
	case kind == 0 || len(b) == 0:
		b = make([]byte, 1+c.random.IntN(300))
		wrong = 2 * len(b)
	case kind == 1:
		return b[:c.random.IntN(len(b))]
	}
	for range wrong {
		b[c.random.IntN(len(b))] = byte(c.random.Uint32())
	}
	return b
}

// sender puts a client's faults on what it sends.
type sender struct {
	*session
	send    func([]byte) error
	rested  time.Time // when it may send the next burst
	bursted fault
}

// say sends what next returns, if anything: once, or not at all, or in a burst.
func (s *sender) say(next func() []byte) error {
	now, count := fault(s.fault.Load()), 1
	switch {
	case now&mute != 0 || s.loses():
		return nil
	case now&(flooding|garbling) != 0 && (now != s.bursted || time.Now().After(s.rested)):
		count, s.rested, s.bursted = burst, time.Now().Add(time.Second), now
	}
	for range count {
		b := next()
		if count > 1 && now&garbling != 0 {
			b, s.garbled = s.garble(b), true
		}
		if len(b) > 0 {
			if err := s.send(b); err != nil {
				return err
			}
		}
	}
	return nil
}
