package main

import (
	"bytes"
	"encoding/binary"
)

// The message types that this host uses.
const (
	startClient    = 129
	clientUpdate   = 130
	restart        = 132
	overlayCommand = 133
	showEffect     = 134
	losRequest     = 135
	timeOfDay      = 136
	createModel    = 137
	updateModel    = 138
	terrainRequest = 141
	laserRange     = 193
	terrainReply   = 195
)

const (
	allChannels uint16 = 0xFFFF
	natural     uint32 = 0xFF000000
	padding     uint16 = 0
)

// pack lays values of fixed size end to end, little-endian.
func pack(values ...any) (b []byte) {
	for _, v := range values {
		var err error
		if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return b
}

// message makes an unnumbered message of session 0, which asks for no acknowledgement.
func message(kind byte, values ...any) []byte {
	body := pack(values...)
	return pack([4]byte{4, 0, kind, 200}, uint32(0), uint16(12+len(body)), uint16(0), body)
}

// op makes an instruction for the overlay processor.
func op(code uint16, values ...any) []byte {
	operands := pack(values...)
	return pack(code, uint16(len(operands)), operands)
}

// reply is the start of a datagram that holds answers.
type reply struct {
	Version, Flags, Type, Family byte
	Sequence                     uint32
	Length, Session              uint16
	Channel, Life                uint16
	Run, Count                   uint32
}

type rangeAnswer struct {
	ID, Hit  uint32
	Distance float64
	At       [3]float64
	Normal   [3]float32
	Model    uint32
}

type heightAnswer struct {
	ID     uint32
	Normal [3]float32
	Height float64
}

// firstAnswer reads the first answer of a datagram, if it is of that type.
func firstAnswer(datagram []byte, kind byte, answer any) (channel uint16, ok bool) {
	var head reply
	r := bytes.NewReader(datagram)
	if binary.Read(r, binary.LittleEndian, &head) != nil || head.Family != 200 || head.Type != kind {
		return 0, false
	}
	return head.Channel, binary.Read(r, binary.LittleEndian, answer) == nil
}
