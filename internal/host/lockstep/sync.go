package lockstep

import (
	"maps"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// syncing is the state of a client that takes its clock and its streams from Sync.
type syncing struct {
	on       bool
	spinning bool  // it should let a tick pass
	stale    bool  // a call may have changed a stream since they were last read
	tick     int64 // when that was

	latest  map[uint64][]byte // each stream's part of the next answer
	update  []byte
	updates []wire.Update
}

// sync waits, unless until is 0, for the last tick by that time on the script's clock, or for news
// of a watched stream. It answers with the clock and a tick's length as doubles, a byte that says
// whether the client is spinning, and a StreamUpdate.
func (l *Link) sync(c *service.Call, until float64, watched []uint64) ([]byte, error) {
	if err := c.Active(); err != nil {
		return nil, err
	}
	if err := checkWait(until); err != nil {
		return nil, err
	}
	session := krpc.SessionOf(c)
	s := &clientOf(session).sync
	if !s.on {
		s.on, s.latest = true, map[uint64][]byte{}
		session.Pull()
		l.synced.Store(true)
	}
	slices.Sort(watched)
	if news := s.collect(session, c.View, watched); until > 0 && !news {
		if err := l.wait(c, until, func() bool { return s.collect(session, c.View, watched) }); err != nil {
			return nil, err
		}
	}
	answer := wire.AppendDouble(make([]byte, 0, 256), l.clock.read(c.View))
	answer = wire.AppendBool(wire.AppendDouble(answer, 1/c.View.Borrow().Rate), s.spinning)
	for _, id := range slices.Sorted(maps.Keys(s.latest)) {
		answer = append(answer, s.latest[id]...)
	}
	s.spinning = false
	clear(s.latest)
	return answer, nil
}

// wait may return early, and the shim then asks again.
func (l *Link) wait(c *service.Call, until float64, news func() bool) error {
	if paused(c.View) { // a script's time goes on through a pause, as in the game
		frame := time.Duration(float64(time.Second) / c.View.Borrow().Rate)
		l.clock.frames++
		return c.Unlocked(func() error { time.Sleep(frame); return nil })
	}
	tick := l.clock.lastTickBy(c.View, until)
	warp := l.clock.warp
	return c.UntilTick(tick, func() bool {
		l.clock.read(c.View)
		return news() || l.clock.warp != warp || paused(c.View)
	})
}

// collect reads the streams if they may have changed, and reports whether a watched one has.
func (s *syncing) collect(session *krpc.Session, v sim.View, watched []uint64) (news bool) {
	if !s.stale && s.tick == v.Tick() {
		return false
	}
	s.stale, s.tick = false, v.Tick()
	s.update = session.Collect(v, s.update[:0])
	s.updates, _ = wire.Updates(s.updates[:0], s.update) // the link has just written it
	for _, u := range s.updates {
		s.latest[u.ID] = wire.AppendUpdate(s.latest[u.ID][:0], u.ID, u.Result)
		_, found := slices.BinarySearch(watched, u.ID)
		news = news || found
	}
	return news
}
