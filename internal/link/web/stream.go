package web

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// heartbeat is how often a frame is repeated while the world is paused, so that silence always means a fault.
const heartbeat = 500 * time.Millisecond

// An extra is a message of its own, read at most once in its interval and sent only when it has changed.
type extra struct {
	name  string
	every time.Duration
	read  func(*stream, sim.View) any

	due  time.Time
	sent []byte
}

// A vessel that is gone has no stages and no map, which is not an error.
var extras = []extra{
	{name: "vessels", every: 250 * time.Millisecond, read: func(_ *stream, v sim.View) any { return v.Vessels() }},
	{name: "stages", every: time.Second, read: func(st *stream, v sim.View) any {
		stages, _ := v.Stages(st.vessel)
		return stages
	}},
	{name: "map", every: 200 * time.Millisecond, read: func(st *stream, v sim.View) any {
		if m, err := v.Map(st.vessel); err == nil {
			return m
		}
		return nil
	}},
	{name: "log", every: 200 * time.Millisecond, read: func(st *stream, v sim.View) any {
		lines := v.Log(st.logged)
		if len(lines) > 0 {
			st.logged = lines[len(lines)-1].Seq
		}
		return lines
	}},
}

// extraNames lists what a client may ask for. Markers travel inside each frame, to stay in step with the attitude.
func extraNames() []string {
	names := []string{"markers"}
	for _, e := range extras {
		names = append(names, e.name)
	}
	return names
}

// A stream is what one subscription sends.
type stream struct {
	sub     *host.Subscription
	vessel  string
	names   []string
	period  time.Duration
	markers bool
	extras  []extra

	frame  host.Frame
	logged uint64 // the last log line sent
	shape  shape
}

// shape changes when the extras should not wait for their turn.
type shape struct {
	vessel string
	stage  signal.Value
}

type frameMessage struct {
	Type    string                  `json:"type"`
	Clock   float64                 `json:"clock"` // real seconds since the socket opened
	Tick    int64                   `json:"tick"`
	Time    float64                 `json:"time"`
	Vessel  string                  `json:"vessel"`
	Flying  bool                    `json:"flying"`
	Loads   uint64                  `json:"loads"` // quickloads and reverts so far
	Dropped uint64                  `json:"dropped"`
	Signals map[string]signal.Value `json:"signals"`
	Pinned  []string                `json:"pinned,omitempty"`
	Markers []sim.Marker            `json:"markers,omitempty"`
}

func newStream(h *host.Host, req *request) (*stream, error) {
	sub, err := h.Subscribe(req.Vessel, append(slices.Clip(req.Signals), "vessel.stage")...)
	if err != nil {
		return nil, err
	}
	st := &stream{
		sub: sub, vessel: req.Vessel, names: req.Signals,
		period:  time.Duration(float64(time.Second) / req.Rate),
		markers: slices.Contains(req.Extras, "markers"),
	}
	for _, e := range extras {
		if slices.Contains(req.Extras, e.name) {
			st.extras = append(st.extras, e)
		}
	}
	return st, nil
}

func (st *stream) close() { st.sub.Close() }

// follow sends st's frames until another stream replaces it, which it returns, or the socket ends.
// A frame leaves just after a tick, not on a timer of its own, so that its clock is true enough to interpolate by.
func (k *socket) follow(ctx context.Context, st *stream) *stream {
	fallback := time.NewTimer(0)
	defer fallback.Stop()
	due := time.Now()
	for {
		select {
		case <-ctx.Done():
			return nil
		case next := <-k.streams:
			return next
		case <-fallback.C:
		case <-st.sub.Ready():
			if early := time.Until(due); early > st.period/4 {
				fallback.Reset(early + st.period/2) // in case no tick follows this one
				continue
			}
		}
		messages := st.messages(k.host, time.Since(k.opened), k.dropped.Load())
		start := time.Now()
		for _, m := range messages {
			if k.sendBytes(ctx, m) != nil {
				return nil
			}
		}
		lost := uint64(time.Since(start) / st.period)
		k.dropped.Add(lost)
		for range lost {
			k.fail(droppedFrames, string(k.peer)+" reads too slowly")
		}
		if due = due.Add(st.period); due.Before(start) {
			due = start.Add(st.period)
		}
		fallback.Reset(max(heartbeat, time.Until(due)+st.period/4))
	}
}

// messages returns the newest frame, and the extras that are due and have changed.
func (st *stream) messages(h *host.Host, clock time.Duration, dropped uint64) [][]byte {
	f := &st.frame
	st.sub.Latest(f)
	frame := frameMessage{
		Type: "frame", Clock: clock.Round(time.Microsecond).Seconds(), Tick: f.Tick, Time: f.Time,
		Vessel: f.Vessel, Flying: f.Flying, Loads: f.Loads, Dropped: dropped, Pinned: f.Pinned,
		Signals: make(map[string]signal.Value, len(st.names)),
	}
	for i, name := range st.names {
		frame.Signals[name] = f.Values[i]
	}

	now, was := time.Now(), st.shape
	st.shape = shape{f.Vessel, f.Values[len(st.names)]}
	var due []*extra
	for i := range st.extras {
		if e := &st.extras[i]; st.shape != was || !now.Before(e.due) {
			e.due = now.Add(e.every)
			due = append(due, e)
		}
	}
	values := make([]any, len(due))
	if st.markers || len(due) > 0 {
		h.View(func(v sim.View) {
			if st.markers {
				frame.Markers, _ = v.Markers(st.vessel) // none, if the vessel is gone
			}
			for i, e := range due {
				values[i] = e.read(st, v)
			}
		})
	}

	messages := [][]byte{encode(frame)}
	for i, e := range due {
		if lines, ok := values[i].([]sim.LogLine); ok && len(lines) == 0 {
			continue
		}
		if data := encode(map[string]any{"type": e.name, e.name: values[i]}); !bytes.Equal(data, e.sent) {
			e.sent = data
			messages = append(messages, data)
		}
	}
	return messages
}
