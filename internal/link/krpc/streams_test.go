package krpc_test

import (
	"testing"

	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

func TestAStreamSendsItsFirstValueThenChanges(t *testing.T) {
	c := start(t)
	tick, tens := c.Stream("Probe.Tick"), c.Stream("Probe.Tick", 10)
	for i := range 21 {
		is(t, either(c.Next(tick)), i)
		if i%10 == 0 {
			is(t, either(c.Next(tens)), i/10)
		}
		c.Step(1)
	}
	is(t, either(c.Next(tick)), 21)
	is(t, c.Stream("Probe.Tick", 1), tick) // its default, written out
	is(t, either(c.Next(tick)), 21)

	c.Call("KRPC.RemoveStream", tick)
	c.Call("KRPC.RemoveStream", tick)
	has(t, either(c.Try("KRPC.StartStream", tick)), "no stream with the id 1")
	is(t, c.Stream("Probe.Tick"), 3)
}

func TestAStreamThatFailsSaysSoOnceAndEnds(t *testing.T) {
	c := start(t)
	has(t, either(c.Next(c.Stream("Probe.Brake"))), "can only read")
	has(t, either(c.Next(c.Stream("Probe.Tick", 0))), "divide by zero")
	has(t, either(c.Next(c.Stream("KRPC.AddStream", c.Build("Probe.Tick")))), "can only read")
	has(t, c.Link.Status().Sessions, "{streams 0}")
	is(t, c.Call("Probe.get_Braking"), false)

	has(t, either(c.Try("KRPC.AddStream", c.Build("Probe.Sleep", 1))), "returns nothing")
	has(t, either(c.Try("KRPC.AddStream", c.Build("Probe.Length"))), "needs the argument data")
	has(t, either(c.Try("KRPC.SetStreamRate", c.Stream("Probe.Tick"), -1)), "cannot be -1")

	c.Calls = c.Connect(t, wire.ForCalls)
	_, _ = c.Calls.Exchange(nil)
	has(t, either(c.Try("KRPC.AddStream", c.Build("Probe.Tick"))), "no stream connection")
}

func TestTooManyStreams(t *testing.T) {
	c := start(t)
	calls := make([]wire.Call, 4096)
	for i := range calls {
		calls[i] = c.Build("KRPC.AddStream", c.Build("Probe.Tick", i+1), false)
	}
	is(t, c.Request(calls...).Results[4095].Error == nil, true)
	has(t, either(c.Try("KRPC.AddStream", c.Build("Probe.Big"))), "4096 streams")
}

// sent steps the world, and lists the ticks on which a pulled client's streams have news.
func sent(c *krpctest.Client, ticks int) (at []int64) {
	for range ticks {
		c.Host.View(func(v sim.View) {
			s := c.Link.Sessions()[0]
			if len(s.Collect(v, nil)) > 0 && len(s.Collect(v, nil)) == 0 {
				at = append(at, v.Tick())
			}
		})
		c.Step(1)
	}
	return at
}

func pulled(t *testing.T) *krpctest.Client {
	c := start(t)
	c.Host.View(func(sim.View) { c.Link.Sessions()[0].Pull() })
	return c
}

func TestRates(t *testing.T) {
	c := pulled(t)
	id := c.Call("KRPC.AddStream", c.Build("Probe.Tick"), false)
	c.Call("KRPC.SetStreamRate", id, 10)
	is(t, sent(c, 2), "[]")
	c.Call("KRPC.StartStream", id)
	is(t, sent(c, 18), "[2 7 12 17]")
	c.Call("KRPC.SetStreamRate", id, 20)
	is(t, sent(c, 11), "[20 23 25 28 30]")
	c.Call("KRPC.SetStreamRate", id, 0)
	is(t, sent(c, 3), "[31 32 33]")
}

func oddTick(c *krpctest.Client) any {
	const e = "KRPC.Expression_static_"
	rest := c.Call(e+"Modulo", c.Call(e+"Call", c.Build("Probe.Tick")), c.Call(e+"ConstantInt", 2))
	return c.Call(e+"Equal", rest, c.Call(e+"ConstantInt", 1))
}

func TestAnEventFiresOnEachTickThatItHolds(t *testing.T) {
	c := pulled(t)
	c.Event(oddTick(c))
	is(t, sent(c, 6), "[1 3 5]")
	has(t, either(c.Try("KRPC.AddEvent", c.Call("KRPC.Expression_static_ConstantInt", 1))), "of the type bool")

	c = start(t)
	c.Step(1)
	is(t, either(c.Next(c.Event(oddTick(c)))), true) // though no frame follows
}

func TestHeldTicks(t *testing.T) {
	c := start(t)
	other := c.Dial(t, "other")
	for i := range 3 {
		c.Call("KRPC.HoldTick")
		is(t, c.Call("Probe.Tick"), i)
		c.Call("KRPC.ReleaseTick")
	}
	c.Call("KRPC.NextTick")
	is(t, c.Call("Probe.Tick"), 3)
	has(t, either(c.Try("KRPC.HoldTick")), "holding the tick already")
	other.Call("KRPC.ReleaseTick")
	has(t, either(other.Try("KRPC.NextTick")), "another client")
	c.Call("Probe.Sleep", 1) // a wait ends the hold
	other.Call("KRPC.HoldTick")
	other.Close()
	c.Call("KRPC.HoldTick")
}

func TestAHoldStopsTheClockForASecond(t *testing.T) {
	t.Parallel()
	c := serve(t, false, krpc.Options{}).Dial(t, "test")
	c.Call("KRPC.HoldTick")
	held := c.Number("Probe.Tick")
	for range 5 {
		c.Call("KRPC.NextTick")
		c.Call("Probe.Brake") // commands still apply
	}
	if now := c.Number("Probe.Tick"); c.Link.Status().Errors["hold"] == 0 { // unless this machine stalled
		is(t, now, held+5)
	}
	c.Step(1)
	is(t, c.Link.Status().Errors["hold"] > 0, true)

	c.Call("KRPC.set_Paused", true)
	c.Call("KRPC.NextTick") // it does not hang
	is(t, c.Call("KRPC.get_Paused"), true)
}
