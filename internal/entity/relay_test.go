package entity

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// bank is a host with a range of a kilometre, and a channel behind it.
type bank struct {
	*rig
	channel *rig
	lose    int // of the next PDUs
	relayed int
}

func newBank(t testing.TB, timeout time.Duration) *bank {
	b := &bank{rig: newRig(t, Options{Range: 1000, Timeout: timeout}), channel: newRig(t, Options{})}
	b.Focus(geom.Vec{})
	b.Relay(func(pdu []byte) {
		if b.relayed++; b.lose > 0 {
			b.lose--
		} else {
			b.channel.Feed(pdu, sender, b.now)
		}
	})
	return b
}

func (b *bank) run(d time.Duration) {
	for ; d > 0; d -= SweepEvery {
		b.wait(SweepEvery)
		b.Sweep(b.now)
	}
	b.channel.now = b.now
}

func TestAParkedEntityEntersAndLeavesTheRange(t *testing.T) {
	b := newBank(t, time.Minute)
	b.hear(car(1500, 0, 0))
	b.hear(&dis.Fire{Header: car(0, 0, 0).Header, Position: dis.Point{1500}})
	if b.run(time.Second); b.relayed != 0 {
		t.Fatalf("relayed %d from out of range", b.relayed)
	}
	for _, step := range []struct {
		ownship float64
		want    int
	}{{501, 1}, {460, 1}, {440, 0}, {490, 0}, {1500, 1}} {
		b.Focus(geom.V(step.ownship, 0, 0))
		b.run(SweepEvery)
		b.channel.wantModels(step.want)
	}
	b.run(50 * time.Second) // far past the channel's own timeout
	b.channel.wantX(1500, 0)
	b.lose = 1
	b.run(8*time.Second + 2*SweepEvery)
	b.channel.wantModels(0)
	b.channel.wantFaults(nil)
}

func TestAMovingEntityEntersBetweenItsPDUs(t *testing.T) {
	b := newBank(t, 0)
	b.hear(car(1300, -100, 0))
	b.run(4 * time.Second)
	b.channel.wantX(900, 1e-6)
	b.hear(car(900, -100, 0)) // its clock is stopped, and yet this must not seem late
	b.run(time.Second)
	b.channel.wantX(800, 1e-6)
	b.channel.wantFaults(nil)
}

func TestAnUpdateIsRelayedWhole(t *testing.T) {
	b, e := newBank(t, 0), car(1, 0, 0)
	b.lose = 1
	b.hear(e)
	b.hear(&dis.Update{Header: e.Header, ID: e.ID, Position: dis.Point{2}})
	b.channel.wantX(2, 0)
	b.hear(&dis.Update{Header: e.Header, ID: e.ID, Appearance: ig.Deactivated})
	b.channel.wantModels(0)
}

func TestALateChannelCatchesUp(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		b, e := newBank(t, 0), car(0, 0, 0)
		e.Model, e.Angles, e.Spin = dis.Model(rapid.IntRange(1, 9).Draw(rt, "model")), drawVector(rt, "angle", 3), drawVector(rt, "spin", 1)
		e.Velocity, e.Acceleration = drawVector(rt, "velocity", 20), drawVector(rt, "acceleration", 2)
		e.Records = []dis.Record{record(4107, 1), record(4108, 0.5)}
		b.hear(e)
		b.run(2 * time.Second)
		b.channel.Clear()
		b.Resend(b.now)
		b.run(3 * time.Second)
		got, want := b.channel.model(), b.model()
		if got.Pos.Sub(want.Pos).Len() > 1e-3 || got.Rot.Inverse().Mul(want.Rot).RotationVector().Len() > 1e-5 || got.Joints[0] != want.Joints[0] {
			rt.Fatalf("the channel has %+v\nand the host %+v", got, want)
		}
	})
}
