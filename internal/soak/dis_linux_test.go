package soak

import (
	"math"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

// exercise sends 100 entities at 5 Hz, and in a flood, new ones too. Entities do not act on the
// world, so a trip is the server's own PDU coming, and its list showing the first entity's speed.
func exercise(s *session) error {
	const entities, perDatagram = 100, 10
	heard := make(chan struct{}, 1)
	asking := make(chan struct{})
	defer func() { <-asking }()
	go func() {
		defer close(asking)
		for pause(s.ctx, 250*time.Millisecond) {
			var list []struct {
				ID       string
				Velocity [3]float64
			}
			if len(heard) > 0 && s.call(s.url("api/v1/dis/entities"), "", &list) {
				<-heard
				for _, e := range list {
					if e.ID == "2:1:1" {
						s.saw(e.Velocity[0])
					}
				}
			}
		}
	}()
	return s.converse(talk{
		every: stickPeriod, send: sendTo(s.exercise, s.dis),
		speak: func() (b []byte) {
			now := time.Duration(time.Now().UnixNano())
			for i := range perDatagram {
				n := (s.speaks*perDatagram + i) % entities
				id := wire.ID{Site: 2, Application: 1, Number: uint16(1 + n)}
				if s.is(flooding) && i == 1 && s.speaks%10 == 0 {
					id = wire.ID{Site: 3, Application: uint16(1 + s.roll(1000)), Number: uint16(1 + s.roll(1000))}
				}
				y, x := math.Sincos(float64(n) / 100)
				b = (&wire.EntityState{
					Header: wire.Header{Version: 7, Exercise: 1, Time: wire.StampAt(now)}, ID: id, Type: wire.Type{Kind: 1, Domain: 2},
					Position: wire.Point{605e3 * x, 605e3 * y, 0}, Velocity: wire.Vector{float32(s.level()), 0, 0}, Model: wire.FPW,
				}).Append(b)
				if s.is(garbling) { // or each datagram would add ten entities
					break
				}
			}
			return b
		},
		ears: []ear{{readFrom(s.borrow(s.exercise)), func(b []byte) {
			if new(wire.EntityState).Unmarshal(b) == nil && len(heard) == 0 {
				heard <- struct{}{}
			}
		}}},
	})
}
