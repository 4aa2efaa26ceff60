package serialport

import "time"

// Budget is what a device may send in a second: frames, bytes or commands. It refills each second.
type Budget struct {
	Limit int

	ends    time.Time
	asked   int
	strikes int // seconds in a row in which over twice the limit was asked
}

// Spend reports whether n more fit in this second.
func (b *Budget) Spend(now time.Time, n int) bool {
	if !now.Before(b.ends) {
		if b.asked <= 2*b.Limit || now.Sub(b.ends) > time.Second {
			b.strikes = 0
		}
		b.ends, b.asked = now.Add(time.Second), 0
	}
	if b.asked <= 2*b.Limit && b.asked+n > 2*b.Limit {
		b.strikes++
	}
	b.asked += n
	return b.asked <= b.Limit
}

// Flooded reports whether the device has asked for over twice its limit in FloodSeconds running.
func (b *Budget) Flooded() bool { return b.strikes >= FloodSeconds }
