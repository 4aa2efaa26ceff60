package uart2

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

const (
	maxFeeds  = 128
	minPeriod = 10 * time.Millisecond
	maxPeriod = time.Minute
)

// feed is one of the device's subscriptions.
type feed struct {
	handle   uint16
	mode     uint8
	period   time.Duration
	deadBand float64

	sub   *host.Subscription // of one of Gantry's signals
	frame host.Frame

	sent wire.Value
	due  time.Time
}

func (f *feed) close() {
	if f.sub != nil {
		f.sub.Close()
	}
}

func readFeed(r *wire.Reader) feed {
	return feed{
		handle: r.U16(), mode: r.U8(), period: min(max(time.Duration(r.U16())*time.Millisecond, minPeriod), maxPeriod), deadBand: float64(r.F32()),
	}
}

func (c *connection) subscribe(r *wire.Reader) {
	tx, n, ok := c.list(wire.Subscribe, r, func(r *wire.Reader) { readFeed(r) }, 4)
	if !ok {
		return
	}
	w := c.writer().U32(tx).U8(n)
	for range n {
		f := readFeed(r)
		code := c.addFeed(f)
		if code != wire.OK {
			c.fault(wire.Subscribe, code, "")
		}
		w = w.U16(f.handle).U16(uint16(code))
	}
	c.send(wire.SubscribeResult, wire.Response, w)
	c.driver.Refresh()
	c.update(wire.Snapshot)
}

func (c *connection) addFeed(f feed) wire.Code {
	s, at := c.symbol(f.handle), c.feedAt(f.handle)
	switch {
	case s == nil:
		return wire.UnknownHandle
	case s.access&wire.Readable == 0:
		return wire.Denied
	case f.mode > wire.Either || !finite(f.deadBand) || f.deadBand < 0:
		return wire.BadField
	case at >= 0:
		f.sub, c.feeds[at].sub = c.feeds[at].sub, nil
		c.feeds[at] = f
		return wire.OK
	case len(c.feeds) == maxFeeds:
		return wire.Busy
	case s.state == nil && !c.lookups.AllowN(c.now, 1):
		return wire.OverRate
	case s.state == nil:
		var err error
		if f.sub, err = c.host.Subscribe(sim.Active, s.name); err != nil {
			return wire.UnknownSymbol // its part has gone since
		}
	}
	c.feeds = append(c.feeds, f)
	return wire.OK
}

func (c *connection) feedAt(handle uint16) int {
	return slices.IndexFunc(c.feeds, func(f feed) bool { return f.handle == handle })
}

func (c *connection) unsubscribe(r *wire.Reader) {
	tx, n, ok := c.list(wire.Unsubscribe, r, func(r *wire.Reader) { r.U16() }, 0)
	if !ok {
		return
	}
	for range n {
		if at := c.feedAt(r.U16()); at >= 0 {
			c.feeds[at].close()
			c.feeds = slices.Delete(c.feeds, at, at+1)
		}
	}
	c.answer(tx, wire.Unsubscribe, wire.OK)
}

// feed sends what is due, and returns when more will be. While the line is busy it sends nothing,
// so a device that asks for too much gets fewer values, not older ones.
func (c *connection) feed() time.Time {
	if free := c.conn.Free(); c.now.Before(free) {
		return free
	}
	c.update(0)
	next := c.now.Add(maxPeriod)
	for i := range c.feeds {
		if f := &c.feeds[i]; f.mode != wire.OnChange {
			next = earliest(next, f.due)
		}
	}
	return next
}

// update sends the values that are due, or all of them as a snapshot, in as many frames as they need.
func (c *connection) update(flags wire.Flags) {
	const countSize, itemHead = 2, 5 // with a string's length
	var (
		item  [itemHead + wire.MaxString]byte
		count uint16
	)
	w := c.writer().U16(0)
	flush := func() {
		if count > 0 {
			binary.LittleEndian.PutUint16(w, count)
			c.send(wire.StateUpdate, flags, w)
		}
		w, count = w[:countSize], 0
	}
	for i := range c.feeds {
		f := &c.feeds[i]
		v := c.read(f)
		v.Text = wire.Clip(v.Text, c.room()-countSize-itemHead)
		periodic := f.mode != wire.OnChange && !c.now.Before(f.due)
		changed := f.mode != wire.Periodic && (v.Quality != f.sent.Quality || v.Text != f.sent.Text || math.Abs(v.Num-f.sent.Num) > f.deadBand)
		if flags&wire.Snapshot == 0 && !periodic && !changed {
			continue
		}
		// Counting from when it was due keeps the rate true, however late this is.
		if f.sent, f.due = v, f.due.Add(f.period); !periodic || !f.due.After(c.now) {
			f.due = c.now.Add(f.period)
		}
		encoded := wire.Writer(item[:0]).Item(f.handle, v)
		if len(w)+len(encoded) > c.room() {
			flush()
		}
		w, count = append(w, encoded...), count+1
	}
	flush()
}

func (c *connection) read(f *feed) wire.Value {
	s := c.symbol(f.handle)
	v, has := wire.Value{Type: s.form}, false
	if f.sub == nil {
		v.Num, has = c.driver.Read(s.state)
	} else {
		f.sub.Latest(&f.frame)
		value := f.frame.Values[0]
		v.Num, v.Text, has = value.Num, value.Text, value.Kind != signal.None
	}
	switch {
	case c.driver.Vessel() == "":
		v.Quality = wire.Unavailable
	case !has:
		v.Quality = wire.NotApplicable
	case !finite(v.Num) || math.Abs(v.Num) > math.MaxFloat32:
		v.Quality, v.Num = wire.Invalid, 0
	}
	return v
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
