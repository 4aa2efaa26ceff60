package krpc

import (
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/expr"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// version is what GetStatus reports. Clients parse it as three numbers.
const version = "0.7.0"

type gameScene int32

const flightScene gameScene = 1

type clientInfo struct {
	ID            []byte
	Name, Address string
}

// registerCore adds the service KRPC. The first procedures are in kRPC's order, since clients that
// call by id count on it.
func (l *Link) registerCore(r *service.Registry) {
	s := r.Service("KRPC", 1, "The server itself: its clients, streams, events and clock.")
	s.Method("GetClientID()", "The 16 bytes that identify the caller.", func(c *service.Call) []byte { return c.Client.ID[:] })
	s.Method("GetClientName()", "The name that the caller connected under.", func(c *service.Call) string { return c.Client.Name })
	s.Method("GetStatus()", "The newest version of kRPC that is served, and counts of traffic.", l.status)
	s.Method("GetServices()", "Every service, with its procedures and types.", func() service.Services {
		if l.services == nil {
			l.services = r.Describe().Append(nil)
		}
		return l.services
	})
	s.Method("AddStream(call, start=true)", "Has a call's result sent whenever it changes. The same call gives the same stream.", l.addCallStream)
	s.Method("StartStream(id)", "Starts a stream or an event.", func(c *service.Call, id uint64) error {
		t, err := SessionOf(c).stream(id)
		if err == nil {
			SessionOf(c).start(t)
		}
		return err
	})
	s.Method("SetStreamRate(id, rate)", "Limits a stream to so many updates a second; 0 is no limit.", setStreamRate)
	s.Method("RemoveStream(id)", "Ends a stream or an event.", func(c *service.Call, id uint64) {
		SessionOf(c).removeStreams(func(t *stream) bool { return t.id == id })
	})
	s.Method("AddEvent(expression)", "A stream that sends true on every tick on which the expression holds.", addEvent)
	s.Get("Clients", "Each client's identifier, name and address.", func() (list []clientInfo) {
		for _, other := range l.Sessions() {
			list = append(list, clientInfo{other.ID[:], other.Name, other.Address})
		}
		return list
	})
	service.NewEnum[gameScene](s, "GameScene", "The game's screens. Gantry is always in flight.", "SpaceCenter", "Flight", "TrackingStation",
		"EditorVAB", "EditorSPH", "MissionBuilder", "AstronautComplex", "MissionControl", "ResearchAndDevelopment", "Administration")
	scene := func() gameScene { return flightScene }
	s.Get("CurrentGameScene", "Always Flight.", scene)
	s.Prop("Paused", "Whether the world's clock is stopped.",
		func(c *service.Call) bool { return c.View.Borrow().Paused },
		func(c *service.Call, paused bool) error {
			return c.Do(sim.Command{Name: "sim.paused", Value: signal.Flag(paused)})
		})
	s.Prop("GameScene", "Always Flight, and cannot be set to anything else.", scene, func(to gameScene) error {
		if to != flightScene {
			return service.InvalidOperation("Gantry has only the flight scene")
		}
		return nil
	})
	s.Method("HoldTick()", "Stops the world on a tick that has not been held yet, for a second at most.", l.holdTick)
	s.Method("ReleaseTick()", "Lets the world go on.", func(c *service.Call) { l.hold.release(SessionOf(c)) })
	s.Method("NextTick()", "Lets the world take one tick, and holds it there.", l.nextTick)
	expr.Register(r, s)
}

func (l *Link) addCallStream(c *service.Call, call service.ProcedureCall, start bool) (service.Stream, error) {
	bound, err := l.registry.Bind(c, call)
	if err != nil {
		return nil, err
	}
	s := SessionOf(c)
	t, err := s.addStream(&stream{key: bound.Key(), kind: bound.Procedure.Result, read: bound.Invoke})
	if err != nil {
		return nil, err
	}
	if start {
		s.start(t)
	}
	return wire.AppendStream(nil, t.id), nil
}

func addEvent(c *service.Call, condition *expr.Expression) (service.Event, error) {
	if err := c.Active(); err != nil {
		return nil, err
	}
	if err := condition.CheckCondition(); err != nil {
		return nil, err
	}
	t, err := SessionOf(c).addStream(&stream{kind: wire.Type{Code: wire.TypeBool}, read: func(c *service.Call, b []byte) (wire.Result, error) {
		holds, err := condition.Holds(c)
		return wire.Result{Value: wire.AppendBool(b, holds)}, err
	}})
	if err != nil {
		return nil, err
	}
	return wire.AppendEvent(nil, t.id), nil
}

func setStreamRate(c *service.Call, id uint64, rate float32) error {
	t, err := SessionOf(c).stream(id)
	switch {
	case err != nil:
		return err
	case rate < 0 || math.IsNaN(float64(rate)):
		return service.OutOfRange("a stream's rate cannot be %v; 0 is every update", rate)
	case rate == 0:
		t.period = 0
	default:
		t.period = 1 / float64(rate)
	}
	t.due = math.Inf(-1)
	return nil
}

// meter works out GetStatus's rates, over the time since it last did so, or a second if that is more.
type meter struct {
	began, at time.Time
	status    wire.Status
}

func (l *Link) status() service.Status {
	traffic, old := l.Report("", "", ""), l.meter.status
	s := old
	s.Version, s.BytesRead, s.BytesWritten = version, traffic.BytesIn, traffic.BytesOut
	s.Calls, s.StreamCalls = l.calls.Load(), l.streamCalls.Load()
	if seconds := float32(time.Since(l.meter.at).Seconds()); seconds >= 1 {
		s.BytesReadRate, s.BytesWrittenRate = float32(s.BytesRead-old.BytesRead)/seconds, float32(s.BytesWritten-old.BytesWritten)/seconds
		s.CallRate, s.StreamCallRate = float32(s.Calls-old.Calls)/seconds, float32(s.StreamCalls-old.StreamCalls)/seconds
		l.meter.at, l.meter.status = time.Now(), s
	}
	for _, client := range l.Sessions() {
		s.Streams += uint32(client.streamCount.Load())
	}
	return s.Append(nil)
}
