package viewpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	maxCalls  = 64                     // at a time
	askWindow = 8 * wire.MaxQuestions  // questions of one call that are on their way
	askAfter  = 100 * time.Millisecond // without an answer, they are asked again
	askTries  = 20
)

// call is a list of questions that wait for answers. Their ids count up from first.
type call struct {
	first    uint32
	answered []bool
	left     int
	hits     []ig.Hit
	heights  []float64
	progress chan struct{}
}

// Cast implements ig.Generator.
func (h *Host) Cast(ctx context.Context, rays []ig.Ray) ([]ig.Hit, error) {
	c := &call{hits: make([]ig.Hit, len(rays))}
	return c.hits, h.ask(ctx, c, len(rays), nil, func(indices []int, channel uint16) {
		m := new(wire.SightRequest)
		for _, i := range indices {
			m.Rays = append(m.Rays, wire.Ray{Question: c.question(i, channel), From: rays[i].From.Array(), To: rays[i].To.Array(), Ignore: uint32(rays[i].Ignore)})
		}
		h.send(wire.TypeSightRequest, wire.Fixed, m)
	})
}

// Laser implements ig.Generator.
func (h *Host) Laser(ctx context.Context, pixels []ig.Pixel) ([]ig.Hit, error) {
	c := &call{hits: make([]ig.Hit, len(pixels))}
	return c.hits, h.ask(ctx, c, len(pixels), func(i int) int { return pixels[i].Channel }, func(indices []int, _ uint16) {
		m := new(wire.LosRequest)
		for _, i := range indices {
			p := pixels[i]
			m.Pixels = append(m.Pixels, wire.Pixel{Question: c.question(i, uint16(p.Channel)), Azimuth: float32(p.Azimuth), Elevation: float32(p.Elevation)})
		}
		h.send(wire.TypeLosRequest, wire.Fixed, m)
	})
}

// Ground implements ig.Generator.
func (h *Host) Ground(ctx context.Context, points []geom.Vec) ([]float64, error) {
	c := &call{heights: make([]float64, len(points))}
	return c.heights, h.ask(ctx, c, len(points), nil, func(indices []int, channel uint16) {
		m := new(wire.TerrainRequest)
		for _, i := range indices {
			m.Spots = append(m.Spots, wire.Spot{Question: c.question(i, channel), At: points[i].Array()})
		}
		h.send(wire.TypeTerrainRequest, wire.Fixed, m)
	})
}

func (c *call) question(i int, channel uint16) wire.Question {
	return wire.Question{ID: c.first + uint32(i), Channel: channel}
}

// ask puts n questions until each has its answer. whom names the channel for each, or is nil if any
// will do. put sends a message's worth, with the lock held.
func (h *Host) ask(ctx context.Context, c *call, n int, whom func(int) int, put func(indices []int, channel uint16)) error {
	if err := h.begin(c, n, whom); err != nil {
		return err
	}
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.calls = slices.DeleteFunc(h.calls, func(other *call) bool { return other == c })
	}()
	wait := time.NewTimer(askAfter)
	defer wait.Stop()
	var open []int // asked, and not yet answered
	for next, tries, turn, lapsed := 0, 0, 0, false; ; {
		h.mu.Lock()
		open = slices.DeleteFunc(open, func(i int) bool { return c.answered[i] })
		from := len(open)
		if lapsed {
			from = 0
		}
		if ready := h.informed(); len(ready) > 0 {
			for ; next < n && len(open) < askWindow; next++ {
				open = append(open, next)
			}
			for indices := range slices.Chunk(open[from:], wire.MaxQuestions) {
				put(indices, ready[turn%len(ready)].Channel)
			}
			h.flush()
		}
		done := c.left == 0
		h.mu.Unlock()
		if done {
			return nil
		}
		wait.Reset(askAfter)
		select {
		case <-c.progress:
			tries, lapsed = 0, false
		case <-wait.C:
			if tries, turn, lapsed = tries+1, turn+1, true; tries == askTries {
				return fmt.Errorf("%w: there was no answer in %v", ig.ErrNoChannel, askTries*askAfter)
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// begin lists a call, unless it is plain that no one will answer.
func (h *Host) begin(c *call, n int, whom func(int) int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case !h.listens:
		return fmt.Errorf("%w: %s is off, so answers cannot be heard", ig.ErrNoChannel, keyListen)
	case h.order != ig.Start || h.coupled() == 0:
		return ig.ErrNoChannel
	case len(h.calls) == maxCalls:
		return errors.New("too many questions are waiting for the channels; ask again")
	}
	for i := 0; whom != nil && i < n; i++ {
		if !slices.ContainsFunc(h.peers[:], func(p *peer) bool { return p != nil && p.state == wire.Coupled && int(p.Channel) == whom(i) }) {
			return fmt.Errorf("%w as number %d", ig.ErrNoChannel, whom(i))
		}
	}
	c.first, c.answered, c.left, c.progress = h.asked+1, make([]bool, n), n, make(chan struct{}, 1)
	h.asked += uint32(n)
	h.calls = append(h.calls, c)
	return nil
}

// informed lists the channels that have the host's ground, by their numbers.
func (h *Host) informed() (peers []*peer) {
	for _, p := range h.peers {
		if world := h.sent.worldItem; p != nil && p.state == wire.Coupled && (world == nil || world.has&p.bit != 0) {
			peers = append(peers, p)
		}
	}
	slices.SortFunc(peers, func(a, b *peer) int { return cmp.Compare(a.Channel, b.Channel) })
	return peers
}

// answer finds the question that has an id, and if it is open, calls store with its place.
func (h *Host) answer(id uint32, store func(c *call, i int) bool) {
	for _, c := range h.calls {
		if i := int64(id - c.first); i < int64(len(c.answered)) && !c.answered[i] && store(c, int(i)) {
			c.answered[i], c.left = true, c.left-1
			select {
			case c.progress <- struct{}{}:
			default:
			}
		}
	}
}

func (h *Host) ranged(m *wire.Ranges) {
	for _, r := range m.Ranges {
		h.answer(r.ID, func(c *call, i int) bool {
			if c.hits != nil && r.Hit != 0 {
				c.hits[i] = ig.Hit{Hit: true, Range: r.Distance, At: vec(r.At), Normal: igbytes.Widen(r.Normal), Model: ig.ID(r.Model)}
			}
			return c.hits != nil
		})
	}
}

func (h *Host) sounded(m *wire.TerrainReply) {
	for _, r := range m.Heights {
		h.answer(r.ID, func(c *call, i int) bool {
			if c.heights != nil {
				c.heights[i] = r.Height
			}
			return c.heights != nil
		})
	}
}
