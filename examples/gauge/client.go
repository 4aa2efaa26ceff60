package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync/atomic"
	"time"
)

// patience is how long the client waits for a state before it looks for a server again.
const patience = time.Second

type client struct {
	conn    *net.UDPConn
	first   *net.UDPAddr                // where to announce unasked
	named   bool                        // the user chose the server, so others' announces go unanswered
	server  atomic.Pointer[net.UDPAddr] // the source of the last state
	flowing bool
	say     func(format string, args ...any)
}

func dial(o options, say func(string, ...any)) (*client, error) {
	server := cmp.Or(o.server, "127.0.0.1")
	if _, _, err := net.SplitHostPort(server); err != nil {
		server = net.JoinHostPort(server, strconv.Itoa(port))
	}
	first, err := net.ResolveUDPAddr("udp", server)
	if err != nil {
		return nil, fmt.Errorf("-server: %w", err)
	}
	c := &client{first: first, named: o.server != "", say: say}
	// Announces come to the server's own port. Listening there is not the default, because a
	// server that started later on this machine would find its port taken.
	if o.listen != "" {
		local, err := net.ResolveUDPAddr("udp", o.listen)
		if err != nil {
			return nil, fmt.Errorf("-listen: %w", err)
		}
		if c.conn, err = net.ListenUDP("udp", local); err != nil {
			say("cannot listen for announces (%v), so only asking %v", err, first)
		}
	}
	if c.conn == nil {
		local := &net.UDPAddr{}
		if first.IP.IsLoopback() {
			local.IP = net.IPv6loopback
			if first.IP.To4() != nil {
				local.IP = net.IPv4(127, 0, 0, 1)
			}
		}
		if c.conn, err = net.ListenUDP("udp", local); err != nil {
			return nil, err
		}
	}
	say("looking for a server at %v, listening on %v", first, c.conn.LocalAddr())
	return c, nil
}

// nextState waits for a state. While none comes it announces itself, because the server may
// not be up yet, or may have restarted and forgotten it.
func (c *client) nextState(timeout time.Duration) (state, error) {
	for start := time.Now(); ; {
		wait := patience
		if timeout > 0 {
			if wait = min(wait, timeout-time.Since(start)); wait <= 0 {
				return state{}, fmt.Errorf(`no state in %v: is "gantry serve" running, with a vessel in flight?`, timeout)
			}
		}
		if !c.flowing {
			c.announce(c.first)
		}
		s, err := c.read(time.Now().Add(wait))
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return s, err
		}
		if c.flowing {
			c.say("no state: the flight or the server has ended; waiting")
		}
		c.flowing = false
	}
}

func (c *client) read(deadline time.Time) (state, error) {
	if err := c.conn.SetReadDeadline(deadline); err != nil {
		return state{}, err
	}
	var buf [1500]byte
	for {
		n, from, err := c.conn.ReadFromUDP(buf[:])
		if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, net.ErrClosed) {
			return state{}, err
		} else if err != nil {
			continue // Windows reports an absent server or an oversized datagram here
		}
		if c.flowing && from.AddrPort() != c.server.Load().AddrPort() {
			continue // one server at a time
		}
		switch kind, body := split(buf[:n]); kind {
		case serverAnnounce:
			if !c.named || c.flowing {
				c.announce(from)
			}
		case stateUpdate:
			if s, ok := parseState(body); ok {
				if !c.flowing {
					c.say("server %v; type %s", from, help)
				}
				c.flowing = true
				c.server.Store(from)
				return s, nil
			}
		}
	}
}

// announce ignores failure, since it is repeated until it works.
func (c *client) announce(to *net.UDPAddr) {
	_, _ = c.conn.WriteToUDP(message(clientAnnounce, nil), to)
}

func (c *client) send(messages ...[]byte) {
	for _, m := range messages {
		if _, err := c.conn.WriteToUDP(m, c.server.Load()); err != nil {
			c.say("%v", err)
		}
	}
}

// obey sends each typed line.
func (c *client) obey(keyboard io.Reader) {
	lines := bufio.NewScanner(keyboard)
	for lines.Scan() {
		messages, err := parseCommand(lines.Text())
		if err != nil {
			c.say("%v", err)
		}
		c.send(messages...)
	}
	if err := lines.Err(); err != nil {
		c.say("no longer reading typed lines: %v", err)
	}
}
