package gauge

import (
	"net/netip"
	"time"
)

const tableSize = 256

// table remembers a bounded number of addresses. Nothing leaves it until it is full, because a
// gauge may announce once and then listen for days.
type table[T any] struct {
	index map[netip.AddrPort]int
	rows  []row[T]
}

type row[T any] struct {
	addr  netip.AddrPort
	heard time.Time
	value T
}

// touch notes that addr was heard, and returns its value, or nil if it is not in the table.
func (t *table[T]) touch(addr netip.AddrPort, now time.Time) *T {
	i, ok := t.index[addr]
	if !ok {
		return nil
	}
	t.rows[i].heard = now
	return &t.rows[i].value
}

// admit is touch, but makes room for a new address. The value is valid until the next admit.
func (t *table[T]) admit(addr netip.AddrPort, now time.Time) (value *T, evicted bool) {
	if v := t.touch(addr, now); v != nil {
		return v, false
	}
	if t.index == nil {
		t.index = map[netip.AddrPort]int{}
	}
	i := len(t.rows)
	if evicted = i == tableSize; evicted {
		i = t.victim(addr.Addr())
		delete(t.index, t.rows[i].addr)
	} else {
		t.rows = append(t.rows, row[T]{})
	}
	t.index[addr], t.rows[i] = i, row[T]{addr: addr, heard: now}
	return &t.rows[i].value, evicted
}

// victim picks the longest-silent row. A machine that holds half the table gives up one of its
// own, so that a program which opens a socket per packet cannot push out other machines.
func (t *table[T]) victim(newcomer netip.Addr) int {
	oldest, oldestOwn, own := 0, 0, 0
	for i := range t.rows {
		r := &t.rows[i]
		if r.heard.Before(t.rows[oldest].heard) {
			oldest = i
		}
		if r.addr.Addr() == newcomer {
			if own == 0 || r.heard.Before(t.rows[oldestOwn].heard) {
				oldestOwn = i
			}
			own++
		}
	}
	if own >= tableSize/2 {
		return oldestOwn
	}
	return oldest
}
