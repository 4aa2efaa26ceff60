package lockstep

// loop tells from a client's reads when it is going round a loop, and at which read a lap begins.
// One repeat is not enough: a walk over parts reads some things again and again, but learns
// something new each time. The Python shim has the same rule for streams.
type loop struct {
	seen map[uint64]int // each read of this tick, and how many had been seen when it was last made
	idle bool           // the last read had been made before, with nothing new in between

	first uint64 // the read that begins a lap
	size  int    // how many a lap has; 0 while no loop is known
	ended bool   // this tick has had its lap
}

// read notes a read, and reports whether it begins another lap.
func (l *loop) read(key uint64) bool {
	before, again := l.seen[key]
	if again && (l.idle || l.size > 0 && key == l.first && len(l.seen) >= l.size) {
		l.first, l.size, l.ended = key, len(l.seen), true
		return true
	}
	l.seen[key] = 0
	l.seen[key], l.idle = len(l.seen), again && before == len(l.seen)
	return false
}

// tick starts a new tick. The read that asked for it counts as its first.
func (l *loop) tick() {
	if l.seen == nil {
		l.seen = map[uint64]int{}
	}
	if clear(l.seen); l.ended {
		l.seen[l.first] = 1
	} else {
		l.size = 0
	}
	l.idle, l.ended = false, false
}
