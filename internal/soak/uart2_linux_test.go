package soak

import (
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

// device is a panel on Hardware Protocol v2, with a flap lever and some gauges.
func device(s *session) error {
	const lever = 1 // the handle of the first name
	names := []string{"control.flaps", "state.velocity", "flight.altitude", "flight.pitch", "flight.roll", "flight.heading", "orbit.speed"}
	resolve, subscribe := wire.Writer{}.U32(1).U8(uint8(len(names))), wire.Writer{}.U32(2).U8(uint8(len(names)))
	for i, name := range names {
		resolve, subscribe = resolve.Str(name), subscribe.U16(uint16(lever+i)).U8(wire.Periodic).U16(20).F32(0)
	}
	// Each step is repeated until its answer comes.
	steps := []struct {
		send    wire.Type
		payload wire.Writer
		answer  wire.Type
	}{
		{wire.Hello, wire.Writer{}.U8(wire.Major).U8(wire.Minor).U16(0).U32(0).Str("soak").Str("cab"), wire.Welcome},
		{wire.ResolveSymbols, resolve, wire.SymbolsResolved},
		{wire.Subscribe, subscribe, wire.SubscribeResult},
		{wire.DeviceReady, nil, wire.StateUpdate},
	}
	in := wire.Scanner{Limit: wire.MaxFrame}
	header := wire.Header{Major: wire.Major}
	step, asked, answered := 0, time.Time{}, time.Now()
	return s.onSerial(talk{every: stickPeriod, speak: func() []byte {
		if time.Since(answered) > 3*time.Second { // the server has dropped it
			step, answered = 0, time.Now()
		}
		header.Type, header.Sequence = wire.ControlSet, header.Sequence+1
		payload := wire.Writer{}.U16(lever).U32(header.Sequence).F32(s.stick()).U32(0)
		switch {
		case step < len(steps) && time.Since(asked) < 250*time.Millisecond:
			return nil
		case step < len(steps):
			header.Type, payload, asked = steps[step].send, steps[step].payload, time.Now()
		case s.speaks%25 == 0: // in case the first was lost
			header.Type, payload = wire.DeviceReady, nil
		}
		return new(wire.Encoder).Encode(wire.Packet{Header: header, Payload: payload})
	}}, func(b []byte) {
		for len(b) > 0 {
			var found wire.Found
			if found, b = in.Next(b); found.Wire == nil || found.Fault != nil {
				continue
			}
			p := found.Packet
			if p.Type == wire.Welcome {
				step, header.Session = 0, p.Session
			}
			if step < len(steps) && p.Type == steps[step].answer {
				step, asked, answered = step+1, time.Time{}, time.Now()
			}
			if r := (wire.Reader{Rest: p.Payload}); p.Type == wire.StateUpdate {
				answered = time.Now()
				for range r.U16() {
					if handle, v := r.Item(); handle == lever {
						s.saw(v.Num)
					}
				}
			}
		}
	}, nil)
}
