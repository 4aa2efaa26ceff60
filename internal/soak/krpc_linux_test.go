package soak

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

func (r *rig) krpcPort(kind uint16) netip.AddrPort {
	return netip.AddrPortFrom(r.krpc.Addr(), r.krpc.Port()+kind)
}

func scriptOnTCP(s *session) error {
	var both [2]messages
	var welcome wire.Welcome
	for kind := range both {
		conn, err := s.dial(s.krpcPort(uint16(kind)))
		if err != nil {
			return err
		}
		in := bufio.NewReader(conn)
		both[kind] = messages{
			send: func(b []byte) error {
				if s.garbled && s.roll(200) == 0 { // with no length before it
					return writeTo(conn)(b)
				}
				return writeTo(conn)(wire.AppendString(nil, b))
			},
			receive: func() ([]byte, error) {
				size, err := binary.ReadUvarint(in)
				b := make([]byte, size)
				if err == nil {
					_, err = io.ReadFull(in, b)
				}
				return b, err
			},
		}
		answer, err := both[kind].exchange(wire.Hello{Kind: uint64(kind), Name: []byte(s.name), ID: welcome.ID}.Append(nil))
		if err != nil {
			return err
		}
		if err := welcome.Unmarshal(answer); err != nil || welcome.Status != wire.OK {
			return fmt.Errorf("not welcome: %q", answer)
		}
	}
	return (&script{calls: both[wire.ForCalls]}).fly(s, both[wire.ForStreams], "Yaw")
}

func scriptOnWebSocket(s *session) error {
	calls, err := s.webSocket(s.krpcPort(wire.ForCalls), "/?name="+s.name, websocket.MessageBinary)
	k := &script{calls: calls, err: err}
	id, _ := wire.String(k.ask("KRPC.GetClientID"))
	if k.err != nil {
		return k.err
	}
	streams, err := s.webSocket(s.krpcPort(wire.ForStreams), "/?id="+url.QueryEscape(base64.StdEncoding.EncodeToString(id)), websocket.MessageBinary)
	if err != nil {
		return err
	}
	return k.fly(s, streams, "Forward")
}

func (m messages) exchange(b []byte) ([]byte, error) {
	if err := m.send(b); err != nil {
		return nil, err
	}
	return m.receive()
}

func procedure(name string, arguments ...[]byte) wire.Call {
	service, name, _ := strings.Cut(name, ".")
	call := wire.Call{Service: []byte(service), Procedure: []byte(name)}
	for i, a := range arguments {
		call.Arguments = append(call.Arguments, wire.Argument{Position: uint32(i), Value: a})
	}
	return call
}

func request(calls ...wire.Call) []byte { return wire.Request{Calls: calls}.Append(nil) }

// script keeps its first error.
type script struct {
	calls messages
	err   error
}

func (k *script) ask(name string, arguments ...[]byte) []byte {
	var answer []byte
	var r wire.Response
	if k.err == nil {
		answer, k.err = k.calls.exchange(request(procedure(name, arguments...)))
	}
	if k.err == nil && (r.Unmarshal(answer) != nil || len(r.Results) != 1 || r.Results[0].Error != nil) {
		k.err = fmt.Errorf("%s: %q", name, answer)
	}
	if k.err != nil {
		return nil
	}
	return r.Results[0].Value
}

func (k *script) stream(name string, object []byte) (id uint64) {
	fields := wire.Read(k.ask("KRPC.AddStream", procedure(name, object).Append(nil)))
	fields.Next()
	return fields.Uint
}

// fly sets an axis by calls, and reads it back from one of a dozen streams.
func (k *script) fly(s *session, streams messages, axis string) error {
	vessel := k.ask("SpaceCenter.get_ActiveVessel")
	control, flight := k.ask("SpaceCenter.Vessel_get_Control", vessel), k.ask("SpaceCenter.Vessel_Flight", vessel)
	for name := range strings.FieldsSeq("MeanAltitude SurfaceAltitude Latitude Longitude Pitch Roll Heading Direction Rotation GForce DynamicPressure") {
		k.stream("SpaceCenter.Flight_get_"+name, flight)
	}
	echo := k.stream("SpaceCenter.Control_get_"+axis, control)
	if k.err != nil {
		return k.err
	}
	return s.converse(talk{
		every: stickPeriod, send: k.calls.send, pipelined: true,
		speak: func() []byte {
			return request(procedure("SpaceCenter.Control_set_"+axis, control, wire.AppendFloat(nil, float32(s.stick()))),
				procedure("SpaceCenter.Vessel_get_Mass", vessel), procedure("SpaceCenter.Vessel_Flight", vessel))
		},
		ears: []ear{{k.calls.receive, func([]byte) {}}, {streams.receive, func(b []byte) {
			updates, _ := wire.Updates(nil, b)
			for _, u := range updates {
				if value, err := wire.Float(u.Value); u.ID == echo && err == nil {
					s.saw(float64(value))
				}
			}
		}}},
	})
}
