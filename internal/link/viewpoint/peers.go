package viewpoint

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	maxPeers    = 64 // each has a bit of a uint64
	peerTimeout = 3 * time.Second
)

// peer is a channel that has answered.
type peer struct {
	wire.Sender
	bit       uint64
	addr      netip.AddrPort
	state     wire.State
	heard     time.Time
	roundTrip time.Duration
	ordered   uint32 // the last order that it acknowledged
}

type ping struct {
	sequence uint32
	at       time.Time
}

func (h *Host) acknowledged(m *wire.Ack, now time.Time) {
	p, known := h.peer(m.Sender)
	if p == nil || int16(m.Life-p.Life) < 0 {
		return // there is no room, or it is from before the channel last forgot its scene
	}
	if !known || m.Life != p.Life {
		for _, it := range h.post.items {
			it.has &^= p.bit
			it.hurry(now)
		}
		if m.State == wire.Coupled && h.OnJoin != nil {
			h.OnJoin()
		}
	}
	p.Sender, p.addr, p.state, p.heard = m.Sender, h.from, m.State, now
	for _, sequence := range m.Sequences {
		if it := h.post.items[sequence]; it != nil && m.State == wire.Coupled {
			it.has |= p.bit
		}
		if sequence == h.ordered {
			p.ordered = sequence
		}
		for _, ping := range h.pings {
			if ping.sequence == sequence && sequence != 0 {
				p.roundTrip = now.Sub(ping.at)
			}
		}
	}
}

// peer finds a channel, or adds it if there is room.
func (h *Host) peer(s wire.Sender) (p *peer, known bool) {
	for _, p := range h.peers {
		if p != nil && p.Run == s.Run && p.Channel == s.Channel {
			return p, true
		}
	}
	i := slices.Index(h.peers[:], nil)
	if i < 0 {
		h.Fault("full", fmt.Sprintf("channel %d at %v is past the %d that a host lists", s.Channel, h.from, maxPeers))
		h.post.crowded = true
		return nil, false
	}
	h.peers[i] = &peer{Sender: s, bit: 1 << i}
	return h.peers[i], false
}

func (h *Host) dropSilent(now time.Time) {
	for i, p := range h.peers {
		if p != nil && now.Sub(p.heard) > peerTimeout {
			h.peers[i], h.post.crowded = nil, false
		}
	}
}

// coupled has the bit of each channel that this host drives.
func (h *Host) coupled() (bits uint64) {
	for _, p := range h.peers {
		if p != nil && p.state == wire.Coupled {
			bits |= p.bit
		}
	}
	return bits
}

// Status implements host.Link.
func (h *Host) Status() monitor.Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	state := "waiting"
	switch {
	case h.order != ig.Start:
		state = "stopped"
	case h.coupled() != 0:
		state = "connected"
	case !h.listens:
		state = "sending"
	}
	s := h.Report("viewpoint", state, h.address)
	peers := slices.DeleteFunc(slices.Clone(h.peers[:]), func(p *peer) bool { return p == nil })
	slices.SortFunc(peers, func(a, b *peer) int { return cmp.Or(cmp.Compare(a.Channel, b.Channel), a.addr.Compare(b.addr)) })
	for _, p := range peers {
		session := monitor.Session{
			ID: p.addr.String(), Name: fmt.Sprintf("channel %d", p.Channel), RoundTrip: p.roundTrip.Seconds(),
			State: [...]string{wire.Waiting: "dashboard", wire.Coupled: "coupled", wire.Taken: "another host's"}[p.state],
		}
		if p.state == wire.Coupled {
			s.Clients++
			session.Details = []monitor.Detail{{Name: "unacknowledged", Value: strconv.Itoa(h.post.lacking(p.bit))}}
		}
		s.Sessions, s.RoundTrip = append(s.Sessions, session), max(s.RoundTrip, session.RoundTrip)
	}
	return s
}
