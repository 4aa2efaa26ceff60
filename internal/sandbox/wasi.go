package sandbox

// The part of WASI that languages' runtimes need in order to start. It has no files and no sockets;
// its clocks show the world's time, and its random bytes are the same in every run.

const (
	errnoBadFile = 8
	maxPrinted   = 16 << 10
	maxWaits     = 100
	maxVectors   = 1024
)

var wasiFunctions = map[string]hostFunction{
	"args_sizes_get":    {"ii", "i", noStrings},
	"environ_sizes_get": {"ii", "i", noStrings},
	"args_get":          {"ii", "i", answer(0)},
	"environ_get":       {"ii", "i", answer(0)},
	"sched_yield":       {"", "i", answer(0)},
	"clock_res_get":     {"ii", "i", func(g *guest, s []uint64) { le.PutUint64(g.bytes(s[1], 8), 1); s[0] = 0 }},
	"clock_time_get":    {"iIi", "i", clockTime},
	"random_get":        {"ii", "i", randomBytes},
	"poll_oneoff":       {"iiii", "i", wait},
	"proc_exit":         {"i", "", func(g *guest, s []uint64) { g.failf("it exited with status %d", int32(s[0])) }},
	"fd_write":          {"iiii", "i", write},

	"fd_close":            {"i", "i", answer(errnoBadFile)},
	"fd_read":             {"iiii", "i", answer(errnoBadFile)},
	"fd_seek":             {"iIii", "i", answer(errnoBadFile)},
	"fd_fdstat_get":       {"ii", "i", answer(errnoBadFile)},
	"fd_fdstat_set_flags": {"ii", "i", answer(errnoBadFile)},
	"fd_filestat_get":     {"ii", "i", answer(errnoBadFile)},
	"fd_prestat_get":      {"ii", "i", answer(errnoBadFile)},
	"fd_prestat_dir_name": {"iii", "i", answer(errnoBadFile)},
}

func answer(errno uint64) func(*guest, []uint64) {
	return func(_ *guest, s []uint64) { s[0] = errno }
}

func noStrings(g *guest, s []uint64) {
	clear(g.bytes(s[0], 4))
	clear(g.bytes(s[1], 4))
	s[0] = 0
}

// wait returns at once. The clock stands still during a call, so waiting for it would never end; but
// Go's runtime pauses a few times before it reports a panic.
func wait(g *guest, s []uint64) {
	if g.waits++; g.waits > maxWaits {
		g.failf("it waited, as for a timer or a goroutine; a hook must return")
	}
	clear(g.bytes(s[3], 4))
	s[0] = 0
}

// clockTime is never 0, which Go's runtime takes for a broken clock.
func clockTime(g *guest, s []uint64) {
	now := 0.0
	if g.runner != nil {
		now = min(g.runner.now, 9e9)
	}
	le.PutUint64(g.bytes(s[2], 8), max(1, uint64(now*1e9+0.5)))
	s[0] = 0
}

func randomBytes(g *guest, s []uint64) {
	b := g.bytes(s[0], s[1])
	g.charge(len(b))
	for i := range b {
		g.entropy++
		b[i] = byte(mix(g.entropy))
	}
	s[0] = 0
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// write keeps standard output and error, for the log or to explain a trap.
func write(g *guest, s []uint64) {
	if fd := uint32(s[0]); fd != 1 && fd != 2 || uint32(s[2]) > maxVectors {
		s[0] = errnoBadFile
		return
	}
	total := 0
	for vectors := g.bytes(s[1], 8*s[2]); len(vectors) > 0; vectors = vectors[8:] {
		b := g.bytes(uint64(le.Uint32(vectors)), uint64(le.Uint32(vectors[4:])))
		g.printed, total = append(g.printed, b[:min(len(b), maxPrinted-len(g.printed))]...), total+len(b)
	}
	le.PutUint32(g.bytes(s[3], 4), uint32(total))
	s[0] = 0
}
