package capture

import (
	"encoding/binary"
	"os"
	"testing"
	"time"
)

const (
	pcapMicros = 0xa1b2c3d4

	// The blocks of pcapng.
	blockSection   = 0x0a0d0d0a
	blockInterface = 1
	blockPacket    = 6
	sectionMagic   = 0x1a2b3c4d

	linkEthernet = 1
	linkRaw      = 101
	linkCooked   = 113

	protocolUDP = 17
)

// Datagram is one UDP datagram of a capture.
type Datagram struct {
	Time     time.Duration // since the first
	From, To uint16        // ports
	Payload  []byte
}

// Read returns the UDP datagrams over IPv4 in a pcap or pcapng file whose clock counts microseconds.
func Read(tb testing.TB, path string) []Datagram {
	tb.Helper()
	b, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	var all []Datagram
	var start uint64
	add := func(link uint32, micros uint64, frame []byte) {
		header, known := map[uint32]int{linkEthernet: 14, linkRaw: 0, linkCooked: 16}[link]
		if !known {
			tb.Fatalf("%s: unknown link type %d", path, link)
		}
		be, ip := binary.BigEndian, frame[header:]
		if header > 0 && be.Uint16(frame[header-2:]) != 0x0800 || ip[9] != protocolUDP {
			return
		}
		if all == nil {
			start = micros
		}
		udp := ip[4*(ip[0]&15):]
		all = append(all, Datagram{time.Duration(micros-start) * time.Microsecond, be.Uint16(udp), be.Uint16(udp[2:]), udp[8:be.Uint16(udp[4:])]})
	}
	if binary.BigEndian.Uint32(b) == blockSection {
		readBlocks(b, orderOf(tb, b[8:], sectionMagic), add)
		return all
	}
	order := orderOf(tb, b, pcapMicros)
	for rest := b[24:]; len(rest) > 0; {
		end := 16 + order.Uint32(rest[8:])
		add(order.Uint32(b[20:]), uint64(order.Uint32(rest))*1e6+uint64(order.Uint32(rest[4:])), rest[16:end])
		rest = rest[end:]
	}
	return all
}

func readBlocks(b []byte, order binary.ByteOrder, add func(link uint32, micros uint64, frame []byte)) {
	var links []uint32
	for ; len(b) > 0; b = b[order.Uint32(b[4:]):] {
		switch order.Uint32(b) {
		case blockInterface:
			links = append(links, uint32(order.Uint16(b[8:])))
		case blockPacket:
			add(links[order.Uint32(b[8:])], uint64(order.Uint32(b[12:]))<<32|uint64(order.Uint32(b[16:])), b[28:28+order.Uint32(b[20:])])
		}
	}
}

func orderOf(tb testing.TB, b []byte, magic uint32) binary.ByteOrder {
	for _, order := range []binary.ByteOrder{binary.BigEndian, binary.LittleEndian} {
		if order.Uint32(b) == magic {
			return order
		}
	}
	tb.Fatalf("not a capture: it has % x for %x", b[:4], magic)
	return nil
}
