package uart2

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

// The bytes here were worked out from the protocol's tables.
func TestSessionByteForByte(t *testing.T) {
	withDevices(t, "shunting", "", func(r *rig) {
		d := r.a
		reply := func(want ...string) {
			t.Helper()
			var got []string
			for _, p := range d.packets() {
				d.session = p.Session
				id := fmt.Sprintf("% X", []byte(payload{}.U32(p.Session)))
				got = append(got, strings.Replace(fmt.Sprintf("%02X/%d: % X", uint16(p.Type), p.Flags, p.Payload), id, "ID", 1))
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q\nwant %q", got, want)
			}
		}
		send := func(kind wire.Type, bytes string) { d.Send(d.frame(kind, wire.WantsAck, payload(bytes))) }
		d.Send([]byte("boot noise\x04M2\x02\x01\x03\x18\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x02\x11\x01\x01\x02\x02\x01\x03\x01\x07\x01\x01\x0E\x04desk\x03cab\x83\xA8\xA8\xB6\x00"))
		reply("02/2: 02 00 ID 00 01 F4 01 06 47 61 6E 74 72 79")
		send(wire.ResolveSymbols, "\x01\x00\x00\x00\x04\x13state.pipe_pressure\x04nope\x0Dstate.battery\x15command.trainbrakeset")
		reply("21/2: 01 00 00 00 04 01 00 00 0A 01 00 00 00 00 00 02 00 00 01 01 03 00 01 0A 02")
		send(wire.QuerySymbol, "\x02\x00\x00\x00\x01\x00")
		reply(fmt.Sprintf("23/2: 02 00 00 00 01 00 00 0A 01 03 00 00 00 00 00 00 80 41 13 % X 03 62 61 72", "state.pipe_pressure"))
		send(wire.Subscribe, "\x03\x00\x00\x00\x03"+"\x01\x00\x01\x00\x00\x00\x00\x80\x3F"+"\x02\x00\x01\x00\x00\x00\x00\x00\x00"+"\x03\x00\x01\x00\x00\x00\x00\x00\x00")
		reply("31/2: 03 00 00 00 03 01 00 00 00 02 00 00 00 03 00 09 00", "33/16: 02 00 01 00 0A 00 00 00 A0 40 02 00 01 00 01")
		press := "\x00\x00\x00\x03\x00\x00\x00\x00\x00\x3F\x00\x00\x00\x00\x00\x00\x00\x00"
		send(wire.CommandEvent, "\x04"+press)
		reply("05/6: 04 00 00 00 40 00 0C 00")
		send(wire.DeviceReady, "")
		send(wire.CommandEvent, "\x05"+press)
		reply("04/2: 05 00 00 00 40 00")
		r.expect("cab.trainBrake=0.5")
		send(wire.ControlSet, "\x03\x00\x01\x00\x00\x00\x00\x00\x80\x3E\x00\x00\x00\x00")
		send(wire.Ping, "\x07\x00\x00\x01")
		reply("07/2: 07 00 00 01")
		r.expect("cab.trainBrake=0.25")
		time.Sleep(500 * time.Millisecond)
		reply("03/0: F4 01 00 00 08 00 00 00 03 00", "06/0: 01 00 00 00")
	})
}

func TestRefusals(t *testing.T) {
	withDevices(t, "shunting", "", func(r *rig) {
		d := r.a
		d.ask(wire.Heartbeat, nil, "NACK tx=0 of=HEARTBEAT error=session")
		d.ask(wire.Ping, payload{}.U32(9), "PONG token=9")
		d.ask(wire.Hello, helloOf("", 0), "NACK tx=0 of=HELLO error=field")
		d.ask(wire.Hello, helloOf("x", 0)[:9], "NACK tx=0 of=HELLO error=length")
		d.ask(wire.Hello, append(payload{3}, helloOf("x", 0)[1:]...), "NACK tx=0 of=HELLO error=version")
		d.is(waiting, "version")
		d.join("state.velocity", "command.trainbrakeset", "command.heatingtoggle", "cab.controller", "command.radiocall3send")
		d.ask(0x99, nil, "NACK tx=0 of=0x99 error=message")
		d.ask(wire.ControlClaim, nil, "NACK tx=0 of=CONTROL_CLAIM error=unsupported")
		d.ask(wire.ResolveSymbols, payload{}.U32(2).U8(65), "NACK tx=2 of=RESOLVE_SYMBOLS error=field")
		d.ask(wire.ResolveSymbols, names("time", "state.cab")[:12], "NACK tx=1 of=RESOLVE_SYMBOLS error=length")
		d.ask(wire.QuerySymbol, payload{}.U32(3).U16(6), "NACK tx=3 of=QUERY_SYMBOL error=handle")
		d.ask(wire.Subscribe, subscription(1, 3, 0, 0), "SUBSCRIBE_RESULT tx=1; handle=1 result=field")
		d.ask(wire.Subscribe, subscription(1, 0, 0, math.NaN()), "SUBSCRIBE_RESULT tx=1; handle=1 result=field")
		d.ask(wire.CommandEvent, event(4, 1, wire.Press, 0), "NACK tx=4 of=COMMAND_EVENT error=access")
		d.ask(wire.CommandEvent, event(5, 3, 3, 0), "NACK tx=5 of=COMMAND_EVENT error=field")
		d.ask(wire.CommandEvent, event(6, 5, wire.Press, 0), "ACK tx=6 of=COMMAND_EVENT")
		for want, c := range map[string][2]float64{"handle": {0, 0}, "access": {4, 44}, "type": {3, 1}, "range": {2, 1.01}, "field": {2, math.Inf(1)}} {
			d.control(uint16(c[0]), c[1], "NACK tx=0 of=CONTROL_SET error="+want)
		}
		r.expect("cab.trainBrake=0.25 cab.controller=0 cab.heating=false")
		d.session++
		d.control(2, 1, "NACK tx=0 of=CONTROL_SET error=session")
		if d.join("command.radiocall3send"); strings.Count(r.told, "not simulated: radiocall3send") != 1 {
			t.Errorf("told:\n%s", r.told)
		}
	})
}

func TestRepeatsAndLateControls(t *testing.T) {
	withDevices(t, "shunting", "", func(r *rig) {
		d := r.a
		d.join("command.mastercontrollerincrease", "cab.localBrake")
		for _, tx := range []uint32{7, 7, 8, 7, 0, 0} {
			d.ask(wire.CommandEvent, event(tx, 1, wire.Press, 0), fmt.Sprintf("ACK tx=%d of=COMMAND_EVENT", tx))
		}
		r.expect("cab.controller=4")
		for i, sequence := range []uint32{math.MaxUint32, 1, 0, 1} { // it wraps, and then goes back
			d.ask(wire.ControlSet, payload{}.U16(2).U32(sequence).F32(0.2+0.1*float64(i)).U32(0), "")
		}
		r.expect("cab.localBrake=0.3")
	})
}

func TestGantrysOwnSignals(t *testing.T) {
	withDevices(t, "pad", "", func(r *rig) {
		d := r.a
		d.join("control.throttle", "control.stage", "control.lights", "control.pilot", "vessel.situation", "train.speed", "resource.Oxidizer.max")
		d.ask(wire.Subscribe, subscription(5, wire.OnChange, 0, 0), "SUBSCRIBE_RESULT tx=1; handle=5 result=ok\n"+`STATE_UPDATE 5="prelaunch"`)
		d.ask(wire.Subscribe, subscription(6, wire.OnChange, 0, 0), "SUBSCRIBE_RESULT tx=1; handle=6 result=ok\n"+`STATE_UPDATE 5="prelaunch" 6=none`)
		d.control(1, 1, "")
		d.ask(wire.CommandEvent, event(1, 3, wire.Press, 0), "ACK tx=1 of=COMMAND_EVENT")
		d.ask(wire.CommandEvent, event(2, 2, wire.Press, 0), "ACK tx=2 of=COMMAND_EVENT")
		if d.live(2 * time.Second); !strings.HasSuffix(d.heard(), `STATE_UPDATE 5="flying"`) {
			t.Errorf("the rocket is %v", r.read("vessel.situation"))
		}
		d.control(5, 0, "NACK tx=0 of=CONTROL_SET error=access")
		d.control(4, 0, "")
		r.expect("control.lights=true control.pilot=ascent")
	})
}

func TestSubscriptions(t *testing.T) {
	withDevices(t, "freight", "", func(r *rig) {
		updates := func(d *device, span time.Duration) int {
			d.heard()
			d.live(span)
			return strings.Count(d.heard(), "STATE_UPDATE")
		}
		d := r.a
		d.join("time")
		for want, p := range map[int]payload{20: subscription(1, wire.Periodic, 100, 0), 200: subscription(1, wire.Periodic, 1, 0), 4: subscription(1, wire.OnChange, 10, 0.49)} {
			d.Send(d.frame(wire.Subscribe, 0, p))
			if got := updates(d, 2*time.Second); got < want-2 || got > want {
				t.Errorf("% X: %d updates in 2 s; want %d", []byte(p), got, want)
			}
		}
		d.ask(wire.Unsubscribe, payload{}.U32(4).U8(1).U16(1), "ACK tx=4 of=UNSUBSCRIBE")
		if got := updates(d, time.Second); got != 0 {
			t.Errorf("%d updates after UNSUBSCRIBE", got)
		}
		r.set("van1", "vessel.focus", "true")
		if d.live(100 * time.Millisecond); d.heard() != "SYMBOL_CONTEXT_CHANGED context=1" {
			t.Error("the change of vehicle was not told")
		}
	})
}

func TestSmallFramesOnASlowLine(t *testing.T) {
	withDevices(t, "freight", "", func(r *rig) {
		d := r.a
		d.hello(10)
		list := []string{"time", "vessel.name", "train.speed", "train.mass", "train.current", "train.voltage", "state.distance", "state.velocity", "state.reservoir_pressure"}
		for i, name := range list {
			d.Send(d.frame(wire.ResolveSymbols, 0, names(name)))
			d.Send(d.frame(wire.QuerySymbol, 0, payload{}.U32(1).U16(uint16(i+1))))
			d.Send(d.frame(wire.Subscribe, 0, subscription(uint16(i+1), wire.Periodic, 10, 0)))
		}
		d.live(time.Second)
		d.heard()
		before := r.Status().BytesOut
		d.live(2 * time.Second)
		heard := d.heard()
		if sent := r.Status().BytesOut - before; d.largest > wire.MinFrame || sent > 2*11520+200 || sent < 2*10000 || strings.Count(heard, " 1=") != strings.Count(heard, " 9=") {
			t.Errorf("%d bytes in 2 s, in frames of up to %d", sent, d.largest)
		}
	})
}

func TestDiagnosticsAndHealth(t *testing.T) {
	withDevices(t, "shunting", "uart2heartbeat 100\nuart2debug yes", func(r *rig) {
		d := r.a
		d.hello(0)
		d.is(greeted, "")
		d.ask(wire.DeviceReady, nil, "")
		d.ask(wire.Diagnostics, payload{}.U32(61500).F32(4.9).F32(math.NaN()).U32(3), "")
		time.Sleep(130 * time.Millisecond)
		d.ask(wire.Pong, payload{}.U32(1), "")
		s := d.is(healthy, "")
		want := []monitor.Detail{{Name: "Uptime", Value: "1m1.5s"}, {Name: "Supply", Value: "4.90 V"}, {Name: "Receive overflows", Value: "3"}}
		if s.Name != "desk" || s.RoundTrip != 0.03 || !slices.Equal(s.Details[len(s.Details)-3:], want) {
			t.Errorf("the session is %+v", s)
		}
		if lines := r.Trace().Lines(0); lines[len(lines)-1].Text != "PONG token=1" || slices.ContainsFunc(lines, func(l monitor.Line) bool { return l.Frame }) {
			t.Errorf("the trace is %+v", lines)
		}
		for _, state := range []string{healthy, healthy, degraded, degraded, dropped} {
			time.Sleep(100 * time.Millisecond)
			d.is(state, "")
		}
	})
}

func TestRateLimits(t *testing.T) {
	withDevices(t, "shunting", "uart2ratelimit 20 1000 3", func(r *rig) {
		d := r.a
		d.join("command.mastercontrollerincrease")
		for range 5 {
			d.Send(d.frame(wire.CommandEvent, wire.WantsAck, event(0, 1, wire.Press, 0)))
		}
		if got := d.heard(); strings.Count(got, "error=rate") != 2 {
			t.Errorf("got %s", got)
		}
		r.expect("cab.controller=3")
		for want, size := range map[int]int{20: 4, 2: 400} {
			for range 5 { // over the limit, but short of a flood
				time.Sleep(time.Second)
				for range 2 * want {
					d.Send(d.frame(wire.Ping, 0, make(payload, size)))
				}
				if got := strings.Count(d.heard(), "PONG"); got != want {
					t.Errorf("%d pings of %d bytes were answered; want %d", got, size, want)
				}
			}
		}
		d.is(healthy, "rate")
	})
}

func TestLosingOneDeviceOfTwo(t *testing.T) {
	for cause, c := range map[string]struct {
		state string
		each  func(*device) // tenth of a second
	}{
		"silent":  {dropped, func(*device) {}},
		"rubbish": {dropped, func(d *device) { d.Send(bytes.Repeat([]byte("\xFE\x01M2\x00"), 50)) }},
		"lost":    {"disconnected", func(d *device) { d.Unplug() }},
		"stall":   {dropped, func(d *device) { d.Stall(); d.Send(d.frame(wire.Heartbeat, 0, nil)) }},
		"flood":   {dropped, func(d *device) { d.Send(bytes.Repeat(d.frame(wire.Heartbeat, 0, nil), 300)) }},
		"":        {"released", func(d *device) { _ = d.Act("A", serialport.Release) }},
	} {
		withDevices(t, "shunting", "", func(r *rig) {
			drive := func() {
				r.a.join("command.mastercontrollerset", "command.trainbrakeset", "command.sandboxactivate")
				r.a.control(1, 4, "")
				r.a.control(2, 0.25, "")
				r.a.ask(wire.CommandEvent, event(1, 3, wire.Press, 0), "ACK tx=1 of=COMMAND_EVENT")
				r.expect("cab.controller=4 cab.trainBrake=0.25 cab.sander=true")
			}
			drive()
			r.b.join("cab.hornLow")
			r.b.control(1, 1, "")
			for range 29 {
				c.each(r.a)
				r.b.live(100 * time.Millisecond)
			}
			if s := r.a.is(c.state, cause); cause != "" && s.Details[1].Name != "Reason" {
				t.Errorf("%s: no reason in %+v", cause, s)
			}
			r.b.is(healthy, "")
			r.expect("cab.controller=0 cab.trainBrake=0.875 cab.sander=false cab.hornLow=true")

			if r.a.Plug(); cause == "" {
				_ = r.Act("A", serialport.Reconnect)
			}
			r.b.live(1100 * time.Millisecond)
			drive()
			r.a.hello(0) // it has restarted
			r.expect("cab.controller=0 cab.sander=false")
		})
	}
}

func TestSettings(t *testing.T) {
	var told []string
	c, err := readConfig(load(t, "uart2 com4\nuart2 /dev/ttyUSB0 57600\nuart2framesize 9000\nuart2heartbeat 200\nuart2timeout 1\nuart2pollinterval 20\nuart2reconnect 0.5"),
		func(m string) { told = append(told, m) })
	if err != nil || !slices.Equal(c.ports, []serialport.Address{{Name: "COM4", Baud: 115200}, {Name: "/dev/ttyUSB0", Baud: 57600}}) || len(told) != 2 ||
		c.frameSize != 4096 || c.timeout != 400*time.Millisecond || c.poll != 20*time.Millisecond || c.reconnect != time.Second/2 {
		t.Errorf("got %+v, %v, %q", c, err, told)
	}
	for ini, want := range map[string]string{
		"uart2 B 9600 C": "gantry.ini:2: uart2", "uart2heartbeat 1s": "is not a number", "uart2ratelimit 500": "write the frames", "uart2ratelimit 1 0 1": "is not from 1",
		strings.Repeat("uart2 B\n", serialport.MaxPorts): "limit of 32",
	} {
		if _, err := readConfig(load(t, "uart2 A\n"+ini), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v; want %s", ini, err, want)
		}
	}
}

// FuzzSession sends well-framed messages, each as a type, a length and a payload. Whatever they are,
// every answer must be a sound frame of the agreed size, and a HELLO must be welcome.
func FuzzSession(f *testing.F) {
	message := func(t wire.Type, p payload) []byte { return append([]byte{byte(t), byte(len(p))}, p...) }
	f.Add(slices.Concat(
		message(wire.Subscribe, subscription(4, wire.Either, 10, 0)), message(wire.CommandEvent, event(1, 2, wire.Press, 3)), message(wire.ResolveSymbols, names("vessel.name")),
		message(wire.ControlSet, payload{}.U16(4).U32(1).F32(1).U32(0)), message(wire.QuerySymbol, payload{}.U32(1).U16(1)), message(wire.Diagnostics, make(payload, 25)),
	))
	f.Fuzz(func(t *testing.T, script []byte) {
		withDevices(t, "probe", "uart2framesize 128\nuart2debug yes", func(r *rig) {
			r.a.join("state.velocity", "command.mastercontrollerset", "control.stage", "control.sasMode", "control.rcs")
			for sent := 0; len(script) >= 2 && sent < 200; sent++ {
				end := min(len(script), 2+int(script[1]))
				r.a.Send(r.a.frame(wire.Type(script[0]), wire.WantsAck, script[2:end]))
				script = script[end:]
			}
			time.Sleep(20 * time.Millisecond)
			if r.a.hello(0); r.a.largest > 128 {
				t.Errorf("a frame of %d bytes", r.a.largest)
			}
		})
	})
}
